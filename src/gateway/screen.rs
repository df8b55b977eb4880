//! Decides on one line from the MCP client.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};
use serde_json::{Value, json};

use crate::agents::payload::parse_json;
use crate::enforce::{self, Decision, Edge, Request, Route, Subject, report};
use crate::engine;
use crate::model::{Actor, Point, ToolCall, Verdict};
use crate::plan::Part;
use crate::state::log;

pub const SERVER_ERROR: i32 = -32000;
const PARSE_ERROR: i32 = -32700;
const POINTS: [Point; 5] = [
    Point::Gateway,
    Point::Shell,
    Point::Read,
    Point::Send,
    Point::Result,
];
const CLIENT: &str = "mcp-gateway";

pub enum Outcome {
    /// With the ids, as JSON, of the requests in it and of those that it cancels.
    Forward {
        requests: Vec<String>,
        cancelled: Vec<String>,
    },
    /// A refused notification gets no reply.
    Refuse(Option<Value>),
}

pub fn error_reply(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

pub struct Screen {
    route: Route,
    pub gate_count: usize,
}

impl Screen {
    pub fn load(root: &Path) -> Result<Self> {
        let mut plan = engine::installed_plan(root, Part::Changes)?;
        plan.gates
            .extend(engine::installed_plan(root, Part::Calls)?.gates);
        plan.gates
            .retain(|gate| POINTS.iter().any(|point| gate.runs_at(*point)));
        Ok(Self {
            gate_count: plan.gates.len(),
            route: Route::given(plan, root),
        })
    }

    /// Calls `act` before the decisions are logged, so that the log adds nothing to a call's latency.
    pub fn judge(&self, line: &[u8], act: impl FnOnce(Outcome)) {
        let parsed = match parse(line) {
            Ok(parsed) => parsed,
            Err(cause) => {
                let decision = self.decide(Subject::Unjudged(Point::Gateway, &cause));
                let envelope = serde_json::from_slice::<super::Envelope>(
                    line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line),
                );
                let id = envelope
                    .ok()
                    .and_then(|envelope| envelope.id)
                    .unwrap_or_default();
                return act(Outcome::Refuse(Some(error_reply(
                    &id,
                    PARSE_ERROR,
                    &decision.words(1),
                ))));
            }
        };
        let messages = parsed
            .as_array()
            .map_or(std::slice::from_ref(&parsed), Vec::as_slice);
        let with_method = |method: &'static str| {
            messages
                .iter()
                .filter(move |message| message["method"] == method)
        };
        let decisions: Vec<Decision> = with_method("tools/call")
            .map(|call| self.decide_call(&call["params"]))
            .collect();
        let requests = messages
            .iter()
            .filter(|message| message.get("method").is_some())
            .filter_map(|message| message.get("id"));
        let reports = decisions
            .iter()
            .map(|decision| decision.words(report::AGENT_LIMIT));
        let said = reports
            .filter(|words| !words.is_empty())
            .collect::<Vec<_>>()
            .join("\n");
        if decisions
            .iter()
            .any(|decision| decision.verdict() >= Verdict::Ask)
        {
            let mut replies: Vec<Value> = requests
                .map(|id| error_reply(id, SERVER_ERROR, &said))
                .collect();
            act(Outcome::Refuse(
                if parsed.is_array() && !replies.is_empty() {
                    Some(replies.into())
                } else {
                    replies.pop()
                },
            ));
        } else {
            let cancelled = with_method("notifications/cancelled")
                .map(|message| message["params"]["requestId"].to_string());
            act(Outcome::Forward {
                requests: requests.map(Value::to_string).collect(),
                cancelled: cancelled.collect(),
            });
        }
        if !said.is_empty() {
            let _ = writeln!(std::io::stderr(), "{said}");
        }
    }

    fn decide(&self, subject: Subject) -> Decision {
        let request = Request::new(
            Edge::Gateway,
            &self.route,
            Actor::Agent(CLIENT.into()),
            subject,
        );
        enforce::decide(&Request {
            fields: log::record(json!({"agent": CLIENT})),
            ..request
        })
    }

    fn decide_call(&self, params: &Value) -> Decision {
        let unjudged =
            |cause: anyhow::Error| self.decide(Subject::Unjudged(Point::Gateway, &cause));
        if !params.is_object() {
            return unjudged(anyhow!("a tools/call needs an object as its params"));
        }
        let call = ToolCall {
            tool: params["name"].as_str().unwrap_or_default().to_owned(),
            input: params["arguments"].clone(),
        };
        catch_unwind(AssertUnwindSafe(|| {
            self.decide(Subject::Call {
                call: &call,
                is_remote: false,
            })
        }))
        .unwrap_or_else(|_| unjudged(anyhow!("chock failed inside")))
    }
}

/// Refuses what the server might read differently from us. A blank line is null.
fn parse(line: &[u8]) -> Result<Value> {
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
            && is_exact(&message["params"], &["name", "arguments"])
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
