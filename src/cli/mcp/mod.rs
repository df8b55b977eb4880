//! `chock mcp`: a stdio MCP server with one read-only tool, which tells an agent the rules that bear on its plan.

mod guidance;

use std::io::{BufRead, Read, Write};
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::Exit;

const MAX_MESSAGE_BYTES: u64 = 1 << 20;
/// Newest first.
const PROTOCOLS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const NO_SUCH_METHOD: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

/// Nothing for a notification, or for a response.
fn reply(root: &Path, line: &[u8]) -> Option<Value> {
    let Ok(message) = serde_json::from_slice::<Value>(line) else {
        return Some(error(&Value::Null, PARSE_ERROR, "the line is not JSON"));
    };
    let (Some(method), params) = (message["method"].as_str(), &message["params"]) else {
        let is_response = message.get("result").or(message.get("error")).is_some();
        return (!is_response).then(|| {
            error(
                &message["id"],
                INVALID_REQUEST,
                "a request is an object with a method",
            )
        });
    };
    let id = message.get("id")?;
    let result = match method {
        "initialize" => json!({
            "protocolVersion": PROTOCOLS.into_iter().find(|known| params["protocolVersion"] == *known).unwrap_or(PROTOCOLS[0]),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "chock", "version": env!("CARGO_PKG_VERSION")},
        }),
        "ping" => json!({}),
        "tools/list" => json!({"tools": [guidance::tool()]}),
        "tools/call" if params["name"] != guidance::NAME => {
            return Some(error(id, INVALID_PARAMS, "there is no such tool"));
        }
        "tools/call" => match guidance::call(root, &params["arguments"]) {
            Ok(found) => {
                json!({"content": [{"type": "text", "text": found.to_string()}], "structuredContent": found, "isError": false})
            }
            Err(cause) => {
                json!({"content": [{"type": "text", "text": cause.to_string()}], "isError": true})
            }
        },
        _ => return Some(error(id, NO_SUCH_METHOD, "there is no such method")),
    };
    Some(json!({"jsonrpc": "2.0", "id": id, "result": result}))
}

pub fn serve(root: &Path) -> Result<Exit> {
    let (mut input, mut output) = (std::io::stdin().lock(), std::io::stdout().lock());
    loop {
        let mut line = Vec::new();
        let length = input
            .by_ref()
            .take(MAX_MESSAGE_BYTES + 1)
            .read_until(b'\n', &mut line)?;
        let answer = match line.trim_ascii() {
            _ if length == 0 => return Ok(Exit::Success),
            _ if length as u64 > MAX_MESSAGE_BYTES && !line.ends_with(b"\n") => {
                input.skip_until(b'\n')?;
                Some(error(
                    &Value::Null,
                    INVALID_REQUEST,
                    "a message is at most 1 MiB",
                ))
            }
            [] => None,
            line => reply(root, line),
        };
        // A client that has gone needs no more answers.
        if answer.is_some_and(|answer| {
            writeln!(output, "{answer}")
                .and_then(|()| output.flush())
                .is_err()
        }) {
            return Ok(Exit::Success);
        }
    }
}
