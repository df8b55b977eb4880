//! Hands a tool's result back to the client without its secrets, in whichever way that client allows.

use serde_json::{Value, json};

use super::payload::Payload;
use super::reply::{self, Reply};
use super::sight::Handover;
use super::{Agent, Dialect};
use crate::model::{Moment, Verdict};

const WITHHELD: &str = "The call itself ran, so do not repeat it. Its result follows.";
/// A client checks these against the few words that it knows, and drops a replacement that fails the check.
const TAG_KEYS: [&str; 3] = ["type", "mode", "status"];

pub fn handover(agent: &Agent, payload: &Payload) -> Handover {
    agent.hooks.map_or(Handover::Warn, |hooks| {
        (hooks.sight.results_at)(payload).unwrap_or(hooks.sight.results)
    })
}

/// Has the model see `shown`, which has the result's own shape, and `note`.
pub fn render(agent: &Agent, payload: &Payload, shown: &Value, note: &str) -> Reply {
    let refuse =
        |reason: &str| reply::render(agent, Moment::PostTool, payload, Verdict::Block, reason);
    let mut reply = match (handover(agent, payload), agent.hooks) {
        (Handover::Replace, Some(hooks)) => Reply {
            stdout: format!("{}\n", replacement(hooks.dialect, shown, note)),
            ..Reply::default()
        },
        (Handover::Withhold, _) => refuse(&format!("{note}\n{WITHHELD}\n\n{}", text_of(shown))),
        _ => refuse(note),
    };
    reply.stderr = format!("{note}\n");
    reply
}

fn replacement(dialect: Dialect, shown: &Value, note: &str) -> Value {
    match dialect {
        Dialect::Copilot => {
            let text = format!("{}\n\n{note}", text_of(shown));
            json!({"modifiedResult": {"resultType": "success", "textResultForLlm": text}})
        }
        Dialect::Cursor => {
            // It sends JSON as text, and takes it back as JSON.
            let parsed = shown
                .as_str()
                .and_then(|json| serde_json::from_str::<Value>(json).ok());
            json!({"updated_mcp_tool_output": parsed.as_ref().unwrap_or(shown), "additional_context": note})
        }
        Dialect::Script => json!({"decision": "allow", "result": shown, "reason": note}),
        _ => {
            json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": shown, "additionalContext": note}})
        }
    }
}

/// A result as the model would read it: text as it is, MCP's blocks by their text, and anything else as JSON.
fn text_of(result: &Value) -> String {
    match result {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(text_of).collect::<Vec<_>>().join("\n"),
        _ if result["text"].is_string() => text_of(&result["text"]),
        _ if result["content"].get(0).is_some() => text_of(&result["content"]),
        _ if result["data"].is_string() => "[attachment left out]".into(),
        _ => result.to_string(),
    }
}

/// The same shape with nothing in it, for a result that could not be judged.
pub fn emptied(result: &Value) -> Value {
    let field = |(key, value): (&String, &Value)| {
        let is_tag = TAG_KEYS.contains(&key.as_str()) && value.is_string();
        (
            key.clone(),
            if is_tag {
                value.clone()
            } else {
                emptied(value)
            },
        )
    };
    match result {
        Value::String(_) => "[withheld]".into(),
        Value::Array(items) => items.iter().take(1).map(emptied).collect(),
        Value::Object(fields) => Value::Object(fields.iter().map(field).collect()),
        _ => result.clone(),
    }
}
