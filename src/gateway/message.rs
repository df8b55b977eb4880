//! Reads JSON-RPC messages, and what an MCP request says of its client.

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::agents::payload::parse_json;

/// From this revision on, each request names its revision and its client's capabilities.
const STATELESS_REVISION: &str = "2026-07-28";
const REVISION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
const JUDGED_PARAMS: [&str; 5] = ["name", "arguments", "uri", "inputResponses", "requestState"];

/// A message without its body, which is skipped however large or deep it is.
#[derive(Deserialize)]
pub struct Envelope {
    pub id: Option<Value>,
    pub method: Option<serde::de::IgnoredAny>,
}

impl Envelope {
    /// One for each message of a line, and none if it is not JSON.
    pub fn all_in(line: &[u8]) -> Vec<Self> {
        let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line);
        if line.trim_ascii_start().starts_with(b"[") {
            serde_json::from_slice(line)
        } else {
            serde_json::from_slice(line).map(|one| vec![one])
        }
        .unwrap_or_default()
    }
}

/// The messages of a batch, or the one message.
pub fn each(parsed: &Value) -> &[Value] {
    parsed
        .as_array()
        .map_or(std::slice::from_ref(parsed), Vec::as_slice)
}

pub fn is_stateless(request: &Value) -> bool {
    let revision = request["params"]["_meta"][REVISION_KEY].as_str();
    revision.is_some_and(|revision| revision >= STATELESS_REVISION)
}

/// Whether the client can show a form. A capability that names no mode means that one.
pub fn can_ask(request: &Value) -> bool {
    let modes = request["params"]["_meta"][CAPABILITIES_KEY]["elicitation"].as_object();
    is_stateless(request)
        && request.get("id").is_some()
        && modes.is_some_and(|modes| modes.is_empty() || modes.contains_key("form"))
}

/// Refuses what the server might read differently from us. A blank line is null.
pub fn parse(line: &[u8]) -> Result<Value> {
    let line = line.trim_ascii();
    if line.is_empty() {
        return Ok(Value::Null);
    }
    let parsed: Value = parse_json(line)
        .context("the message is not one line of JSON in UTF-8, at most 128 deep")?;
    // Some servers read keys in any case.
    let is_exact = |object: &Value, known: &[&str]| {
        let mut keys = object
            .as_object()
            .into_iter()
            .flat_map(serde_json::Map::keys);
        keys.all(|key| {
            known
                .iter()
                .all(|name| key == name || !unicase::eq(key.as_str(), name))
        })
    };
    let is_message = |message: &Value| {
        message.is_object()
            && is_exact(message, &["method", "params"])
            && is_exact(&message["params"], &JUDGED_PARAMS)
    };
    ensure!(
        parsed
            .as_array()
            .map_or(is_message(&parsed), |batch| batch.iter().all(is_message)),
        "the message is not a JSON-RPC object"
    );
    ensure!(
        !line.contains(&b'\r'),
        "the message holds a bare carriage return"
    );
    ensure!(
        keys_in(&parsed) == keys_written(line),
        "the message repeats a key"
    );
    Ok(parsed)
}

fn keys_in(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(keys_in).sum(),
        Value::Object(fields) => fields.len() + fields.values().map(keys_in).sum::<usize>(),
        _ => 0,
    }
}

/// In valid JSON, each colon outside a string follows one key.
fn keys_written(json: &[u8]) -> usize {
    let (mut keys, mut in_string, mut escaped) = (0, false, false);
    for byte in json {
        keys += usize::from(*byte == b':' && !in_string);
        in_string ^= *byte == b'"' && !escaped;
        escaped = *byte == b'\\' && !escaped;
    }
    keys
}
