//! Says a verdict in a client's own grammar. An allowed call prints nothing unless the client needs it to, because an
//! explicit allow makes most of them skip the person's own permission prompt.

use serde_json::{Value, json};

use super::payload::Payload;
use super::{Agent, Dialect, Moment, Quirk};
use crate::model::Verdict;

const CANNOT_ASK: &str = "This client cannot prompt here, so this is refused.";

/// What a hook process leaves behind.
#[derive(Debug, Default)]
pub struct Reply {
    pub stdout: String,
    pub stderr: String,
    pub code: u8,
}

pub fn render(
    agent: &Agent,
    moment: Moment,
    payload: &Payload,
    verdict: Verdict,
    reason: &str,
) -> Reply {
    let dialect = agent.hooks.map_or(Dialect::ExitCode, |hooks| hooks.dialect);
    let (verdict, reason) = match verdict {
        Verdict::Ask if moment != Moment::PreTool || !payload.can_ask(agent) => {
            (Verdict::Block, format!("{CANNOT_ASK}\n{reason}"))
        }
        _ => (verdict, reason.to_owned()),
    };
    let json = match moment {
        _ if verdict >= Verdict::Ask => {
            refusal(dialect, moment, payload, verdict == Verdict::Ask, &reason)
        }
        _ if verdict == Verdict::Warn => {
            warning(agent, dialect, moment, &reason).or_else(|| allowance(agent, dialect, moment))
        }
        _ => allowance(agent, dialect, moment),
    };
    Reply {
        stdout: json.map(|json| format!("{json}\n")).unwrap_or_default(),
        stderr: if reason.is_empty() {
            reason
        } else {
            reason + "\n"
        },
        code: if dialect == Dialect::ExitCode && verdict >= Verdict::Ask {
            2
        } else {
            0
        },
    }
}

fn has(agent: &Agent, quirk: Quirk) -> bool {
    agent.hooks.is_some_and(|hooks| hooks.is(quirk))
}

fn event_name(moment: Moment) -> &'static str {
    match moment {
        Moment::PreTool => "PreToolUse",
        Moment::PostTool => "PostToolUse",
        Moment::Stop => "Stop",
        Moment::Prompt => "UserPromptSubmit",
        Moment::SessionStart => "SessionStart",
    }
}

fn refusal(
    dialect: Dialect,
    moment: Moment,
    payload: &Payload,
    asks: bool,
    reason: &str,
) -> Option<Value> {
    let word = |refuses| if asks { "ask" } else { refuses };
    let decision = |word: &str| json!({"decision": word, "reason": reason});
    let permission =
        json!({"permissionDecision": word("deny"), "permissionDecisionReason": reason});
    let nested = |fields: &Value| {
        let mut inner = json!({"hookEventName": event_name(moment)});
        extend(&mut inner, fields);
        json!({"hookSpecificOutput": inner})
    };
    // VS Code reads the nested form and the CLI the top-level one.
    let both = |fields: &Value| {
        let mut reply = nested(fields);
        extend(&mut reply, fields);
        reply
    };
    Some(match (dialect, moment) {
        (Dialect::Nested, Moment::PreTool) | (Dialect::Kimi, _) => nested(&permission),
        (Dialect::Copilot, Moment::PreTool) if payload.has("toolArgs") => permission,
        (Dialect::Copilot, Moment::PreTool) => both(&permission),
        (Dialect::Copilot, Moment::Stop) => both(&decision("block")),
        (Dialect::Nested | Dialect::Copilot | Dialect::Script, _) => decision(word("block")),
        (Dialect::Flat { deny, .. }, Moment::PreTool) => decision(word(deny)),
        (Dialect::Flat { block, .. }, _) => decision(block),
        (Dialect::Antigravity, Moment::Stop) => decision("continue"),
        (Dialect::Antigravity, _) => decision(word("deny")),
        (Dialect::Cursor, Moment::Stop) => json!({"followup_message": reason}),
        (Dialect::Cursor, Moment::Prompt) => json!({"continue": false, "user_message": reason}),
        (Dialect::Cursor, _) => {
            json!({"permission": word("deny"), "user_message": reason, "agent_message": reason})
        }
        (Dialect::Cline, _) => json!({"cancel": true, "errorMessage": reason}),
        (Dialect::ExitCode, _) => return None,
    })
}

fn extend(object: &mut Value, fields: &Value) {
    for (key, value) in fields.as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
}

/// Nothing where the client has no way to show a warning, which then goes to standard error and the log alone.
fn warning(agent: &Agent, dialect: Dialect, moment: Moment, reason: &str) -> Option<Value> {
    let context = || json!({"hookSpecificOutput": {"hookEventName": event_name(moment), "additionalContext": reason}});
    match (dialect, moment) {
        (Dialect::Nested | Dialect::Copilot, Moment::Stop) => {
            Some(json!({"systemMessage": reason}))
        }
        (Dialect::Nested, Moment::PreTool) => has(agent, Quirk::TakesNoteBeforeCall).then(context),
        (Dialect::Nested | Dialect::Copilot, Moment::SessionStart | Moment::Prompt) => {
            Some(context())
        }
        (Dialect::Cursor, Moment::SessionStart) => Some(json!({"additional_context": reason})),
        (
            Dialect::Flat {
                warning: Some(key), ..
            },
            _,
        ) => Some(json!({key: reason})),
        _ => None,
    }
}

fn allowance(agent: &Agent, dialect: Dialect, moment: Moment) -> Option<Value> {
    match (dialect, moment) {
        (Dialect::Cline, _) => Some(json!({"cancel": false})),
        (Dialect::Script, _) => Some(json!({"decision": "allow"})),
        (_, Moment::PostTool | Moment::SessionStart) => None,
        (Dialect::Antigravity, Moment::Stop) => Some(json!({"decision": "stop"})),
        (Dialect::Flat { .. }, Moment::Stop) if has(agent, Quirk::SilentAtTurnEnd) => None,
        (
            Dialect::Antigravity
            | Dialect::Flat {
                says_allow: true, ..
            },
            _,
        ) => Some(json!({"decision": "allow"})),
        (Dialect::Cursor, Moment::PreTool) => Some(json!({"permission": "allow"})),
        (Dialect::Cursor, Moment::Prompt) => Some(json!({"continue": true})),
        _ => None,
    }
}
