//! Says a verdict in a client's own grammar. An allowed call prints nothing unless the client needs it to, because an
//! explicit allow makes most of them skip the person's own permission prompt.

use serde_json::{Value, json};

use super::payload::Payload;
use super::{Agent, Dialect, Moment, Quirk};
use crate::model::Verdict;
use crate::util::text::listed;

const CANNOT_ASK: &str = "This client cannot prompt here, so this is refused.";
/// Cline's own tools, each of which fails on an empty input.
const CLINE_TOOLS: &str =
    "run_commands editor apply_patch read_files search_codebase fetch_web_content";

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
            // First, since a reason ends with the way to lift it.
            (Verdict::Block, format!("{CANNOT_ASK}\n{reason}"))
        }
        _ => (verdict, reason.to_owned()),
    };
    let exchange = Exchange {
        agent,
        dialect,
        moment,
        payload,
    };
    let json = match verdict {
        Verdict::Block | Verdict::Ask => exchange.refusal(verdict == Verdict::Ask, &reason),
        Verdict::Warn => exchange.warning(&reason).or_else(|| exchange.allowance()),
        Verdict::Allow => exchange.allowance(),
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

fn extend(object: &mut Value, fields: &Value) {
    for (key, value) in fields.as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
}

/// Who is answered, and to what.
struct Exchange<'a> {
    agent: &'a Agent,
    dialect: Dialect,
    moment: Moment,
    payload: &'a Payload,
}

impl Exchange<'_> {
    fn has(&self, quirk: Quirk) -> bool {
        self.agent.hooks.is_some_and(|hooks| hooks.is(quirk))
    }

    /// Clients drop a nested reply that names another event than the one they fired.
    fn nested(&self, fields: &Value) -> Value {
        let events = self.agent.hooks.map_or(&[][..], |hooks| hooks.events);
        let names = || {
            events
                .iter()
                .filter(|(_, at)| *at == self.moment)
                .map(|(name, _)| *name)
        };
        let fired = names().find(|name| self.payload.event() == Some(name));
        let mut inner = json!({"hookEventName": fired.or_else(|| names().next())});
        extend(&mut inner, fields);
        json!({"hookSpecificOutput": inner})
    }

    fn refusal(&self, asks: bool, reason: &str) -> Option<Value> {
        let word = |refuses| if asks { "ask" } else { refuses };
        let decision = |word: &str| json!({"decision": word, "reason": reason});
        let permission =
            json!({"permissionDecision": word("deny"), "permissionDecisionReason": reason});
        // VS Code reads the nested form and the CLI the top-level one.
        let both = |fields: &Value| {
            let mut reply = self.nested(fields);
            extend(&mut reply, fields);
            reply
        };
        let cline_tool = self.payload.text(&["/tool_call/name"]);
        Some(match (self.dialect, self.moment) {
            (Dialect::Nested, Moment::PreTool) | (Dialect::Kimi, _) => self.nested(&permission),
            (Dialect::Copilot, Moment::PreTool) if self.payload.has("toolArgs") => permission,
            (Dialect::Copilot, Moment::PreTool) => both(&permission),
            (Dialect::Copilot, Moment::Stop) => both(&decision("block")),
            (Dialect::Nested, Moment::Prompt) if self.has(Quirk::EchoesRefusedPrompt) => {
                let mut reply = self.nested(&json!({"suppressOriginalPrompt": true}));
                extend(&mut reply, &decision("block"));
                reply
            }
            (Dialect::Nested | Dialect::Copilot | Dialect::Script, _) => decision(word("block")),
            // Its dialog shows the warning, and not the reason.
            (
                Dialect::Flat {
                    warning: Some(key), ..
                },
                _,
            ) if asks => {
                json!({"decision": "ask", "reason": reason, key: reason})
            }
            (Dialect::Flat { deny, .. }, Moment::PreTool) => decision(word(deny)),
            (Dialect::Flat { block, .. }, _) => decision(block),
            (Dialect::Antigravity, Moment::Stop) => decision("continue"),
            (Dialect::Antigravity, _) => decision(word("deny")),
            (Dialect::Cursor, Moment::Stop) => json!({"followup_message": reason}),
            (Dialect::Cursor, Moment::Prompt) => json!({"continue": false, "user_message": reason}),
            (Dialect::Cursor, _) => {
                json!({"permission": word("deny"), "user_message": reason, "agent_message": reason})
            }
            // In the CLI a cancel ends the whole run and tells nobody why. An emptied call fails alone.
            (Dialect::Cline, _) if cline_tool.is_some_and(|tool| listed(CLINE_TOOLS, tool)) => {
                json!({"cancel": false, "overrideInput": {}, "context": reason})
            }
            (Dialect::Cline, _) => json!({"cancel": true, "errorMessage": reason}),
            (Dialect::ExitCode, _) => return None,
        })
    }

    /// Nothing where the client has no way to show a warning, which then goes to standard error and the log alone.
    fn warning(&self, reason: &str) -> Option<Value> {
        let mut for_model = self.nested(&json!({"additionalContext": reason}));
        match (self.dialect, self.moment) {
            (Dialect::Nested | Dialect::Copilot, Moment::Stop) => {
                Some(json!({"systemMessage": reason}))
            }
            (Dialect::Nested, Moment::PreTool) => {
                self.has(Quirk::TakesNoteBeforeCall).then_some(for_model)
            }
            (Dialect::Nested | Dialect::Copilot, Moment::SessionStart) => Some(for_model),
            (Dialect::Nested | Dialect::Copilot, Moment::Prompt | Moment::PostTool) => {
                for_model["systemMessage"] = reason.into();
                Some(for_model)
            }
            (Dialect::Cursor, Moment::SessionStart | Moment::PostTool)
                if !self.payload.is_early_result() =>
            {
                Some(json!({"additional_context": reason}))
            }
            (
                Dialect::Flat {
                    warning: Some(key), ..
                },
                Moment::Prompt,
            ) => {
                for_model[key] = reason.into();
                Some(for_model)
            }
            (
                Dialect::Flat {
                    warning: Some(key), ..
                },
                _,
            ) => Some(json!({key: reason})),
            (Dialect::Script, Moment::Prompt) => {
                Some(json!({"decision": "allow", "reason": reason}))
            }
            _ => None,
        }
    }

    fn allowance(&self) -> Option<Value> {
        match (self.dialect, self.moment) {
            (Dialect::Cline, _) => Some(json!({"cancel": false})),
            (Dialect::Script, _) => Some(json!({"decision": "allow"})),
            (Dialect::Cursor, moment)
                if moment == Moment::PreTool || self.payload.is_early_result() =>
            {
                Some(json!({"permission": "allow"}))
            }
            (_, Moment::PostTool | Moment::SessionStart) => None,
            (Dialect::Antigravity, Moment::Stop) => Some(json!({"decision": "stop"})),
            (Dialect::Flat { .. }, Moment::Stop) if self.has(Quirk::SilentAtTurnEnd) => None,
            (
                Dialect::Antigravity
                | Dialect::Flat {
                    says_allow: true, ..
                },
                _,
            ) => Some(json!({"decision": "allow"})),
            (Dialect::Cursor, Moment::Prompt) => Some(json!({"continue": true})),
            _ => None,
        }
    }
}
