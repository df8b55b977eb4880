//! Decides on one line from the MCP client.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use serde_json::{Value, json};

use crate::agents::action::{self, Action};
use crate::agents::payload::parse_json;
use crate::change::{Change, File};
use crate::checks::{Actor, Context, ToolCall, redact};
use crate::engine::log::{self, Log};
use crate::engine::{self, Event, Finding, report, stop};
use crate::git::Git;
use crate::hook::ITSELF;
use crate::plan::{Part, Plan, Point, Verdict};

pub const SERVER_ERROR: i32 = -32000;
const PARSE_ERROR: i32 = -32700;
const CLIENT: &str = "mcp-gateway";

pub enum Outcome {
    /// With the ids, as JSON, of the requests in it and of those that it cancels.
    Forward { requests: Vec<String>, cancelled: Vec<String> },
    /// A refused notification gets no reply.
    Refuse(Option<Value>),
}

pub fn error_reply(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

pub struct Screen {
    root: PathBuf,
    guards: Plan,
    of_writes: Plan,
    /// Gates that apply to any call's text. The rest judge only writes, or a search for `eval(` would be refused.
    of_text: Plan,
    of_hosts: Plan,
    log: Log,
}

impl Screen {
    pub fn load(root: &Path) -> Result<Self> {
        let mut gates = Plan::installed(root, Part::Changes)?.only(|gate| gate.at.contains(&Point::Gateway));
        // No person reviews what passes here, so no waiver counts.
        gates.gates.iter_mut().for_each(|gate| gate.waiver = None);
        let is_unscoped = |gate: &crate::plan::Gate| gate.paths.is_empty() && gate.files.is_empty();
        Ok(Self {
            root: root.to_owned(),
            guards: Plan::installed(root, Part::Calls)?.only(|gate| gate.at.contains(&Point::Shell)),
            of_writes: gates.only(|gate| gate.check != "egress_allowlist"),
            of_text: gates.only(|gate| is_unscoped(gate) && engine::finds_secrets(gate)),
            of_hosts: gates.only(|gate| gate.check == "egress_allowlist"),
            log: Log::of_repository(root),
        })
    }

    pub fn gate_count(&self) -> usize {
        self.guards.gates.len() + self.of_writes.gates.len() + self.of_hosts.gates.len()
    }

    /// Calls `act` before it logs, so that the log adds nothing to a call's latency.
    pub fn judge(&self, line: &[u8], act: impl FnOnce(Outcome)) {
        let cx = Context::new(Git::at(&self.root), Point::Gateway, Actor::Agent(CLIENT.into()));
        let parsed = match parse(line) {
            Ok(parsed) => parsed,
            Err(cause) => {
                let fault = [Finding::fault(ITSELF, &cause)];
                let envelope =
                    serde_json::from_slice::<super::Envelope>(line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line));
                let id = envelope.ok().and_then(|envelope| envelope.id).unwrap_or_default();
                act(Outcome::Refuse(Some(error_reply(&id, PARSE_ERROR, &report::render(&fault, "this message", 1)))));
                return self.log.decisions(&cx, &fault, &log::Record::new());
            }
        };
        let messages = parsed.as_array().map_or(std::slice::from_ref(&parsed), Vec::as_slice);
        let calls: Vec<(&Value, Vec<Finding>)> = messages
            .iter()
            .filter(|message| message["method"] == "tools/call")
            .map(|call| (call, self.findings(&call["params"], &cx)))
            .collect();
        let all: Vec<Finding> = calls.iter().flat_map(|(_, findings)| findings.clone()).collect();
        let requests =
            messages.iter().filter(|message| message.get("method").is_some()).filter_map(|message| message.get("id"));
        let said = all
            .iter()
            .find(|finding| finding.policy == stop::POLICY)
            .map_or_else(|| report::render(&all, "this call", report::AGENT_LIMIT), |stop| stop.message.clone());
        if engine::verdict_of(&all) >= Verdict::Ask {
            let mut replies: Vec<Value> = requests.map(|id| error_reply(id, SERVER_ERROR, &said)).collect();
            act(Outcome::Refuse(if parsed.is_array() && !replies.is_empty() {
                Some(replies.into())
            } else {
                replies.pop()
            }));
        } else {
            let cancelled = messages
                .iter()
                .filter(|message| message["method"] == "notifications/cancelled")
                .map(|message| message["params"]["requestId"].to_string());
            act(Outcome::Forward {
                requests: requests.map(Value::to_string).collect(),
                cancelled: cancelled.collect(),
            });
        }
        if !said.is_empty() {
            let _ = writeln!(std::io::stderr(), "{said}");
        }
        for (call, findings) in calls {
            let tool = redact::excerpt(call["params"]["name"].as_str().unwrap_or_default(), 100);
            self.log.decisions(&cx, &findings, &log::record(json!({"agent": CLIENT, "tool": tool, "target": tool})));
        }
    }

    fn findings(&self, params: &Value, cx: &Context) -> Vec<Finding> {
        let judged = catch_unwind(AssertUnwindSafe(|| self.judge_call(params, cx)))
            .unwrap_or_else(|_| Err(anyhow!("chock failed inside")));
        judged.unwrap_or_else(|cause| vec![Finding::fault(ITSELF, &cause)])
    }

    fn judge_call(&self, params: &Value, cx: &Context) -> Result<Vec<Finding>> {
        ensure!(params.is_object(), "a tools/call needs an object as its params");
        let call = ToolCall {
            tool: params["name"].as_str().unwrap_or_default().to_owned(),
            input: params["arguments"].clone(),
        };
        if let Some(stop) = stop::in_force(CLIENT, &[&self.root], &call.input) {
            return Ok(vec![stop.finding()]);
        }
        let for_tool = |plan: &Plan| plan.only(|gate| gate.tools.is_empty() || gate.tools.matches(&call.tool));
        let mut findings = engine::judge(&self.of_hosts, Event::ToolCall(&call), cx);
        let mut baseline = None;
        // A tool of unknown shape that merely shares a name with an agent's own is still judged by its text.
        match action::of(&call).unwrap_or(Action::Other) {
            Action::Shell { lines, directory } => {
                for line in lines {
                    let script =
                        engine::read_command(&line, &self.root.join(directory.as_deref().unwrap_or_default()), cx)?;
                    findings.extend(engine::judge(&self.guards, Event::Command(&script), &cx.at(Point::Shell)));
                }
            }
            Action::Files(steps) => {
                let changes = action::changes(&steps, &self.root, &self.root, true)?;
                findings.extend(engine::judge(&self.of_writes, Event::Files(&changes), cx));
                // Text that an edit quotes from the file, in order to remove it, is not new.
                baseline =
                    changes.into_iter().find_map(|change| change.old).map(|old| File::new(ARGUMENTS, old.text()));
            }
            Action::Other => {}
        }
        let text = action::strings_in(&call.input);
        let mut in_text = engine::judge(
            &for_tool(&self.of_text),
            Event::Files(&[Change::new(baseline, Some(File::new(ARGUMENTS, text)))]),
            cx,
        );
        in_text.retain(|finding| {
            (finding.line.is_some() || finding.is_fault) && !findings.iter().any(|known| known.policy == finding.policy)
        });
        Ok([findings, in_text].concat())
    }
}

/// The name that a call's strings are judged under.
const ARGUMENTS: &str = "arguments";

/// Refuses what the server might read differently from us. A blank line is null.
fn parse(line: &[u8]) -> Result<Value> {
    let line = line.trim_ascii();
    if line.is_empty() {
        return Ok(Value::Null);
    }
    let parsed: Value = parse_json(line).context("the message is not one line of JSON in UTF-8, at most 128 deep")?;
    // Some servers read keys in any case.
    let is_exact = |object: &Value, known: &[&str]| {
        let mut keys = object.as_object().into_iter().flat_map(serde_json::Map::keys);
        keys.all(|key| known.iter().all(|name| key == name || !unicase::eq(key.as_str(), name)))
    };
    let is_message = |message: &Value| {
        message.is_object()
            && is_exact(message, &["method", "params"])
            && is_exact(&message["params"], &["name", "arguments"])
    };
    ensure!(
        parsed.as_array().map_or(is_message(&parsed), |batch| batch.iter().all(is_message)),
        "the message is not a JSON-RPC object"
    );
    ensure!(!line.contains(&b'\r'), "the message holds a bare carriage return");
    ensure!(keys_in(&parsed) == keys_written(line), "the message repeats a key");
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
