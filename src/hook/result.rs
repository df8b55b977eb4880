//! After a tool call: keeps the secrets in its result from the model, as far as the client allows.

use anyhow::Result;
use serde_json::Value;

use super::agent::Call;
use crate::agents::reply::Reply;
use crate::agents::result;
use crate::agents::sight::Handover;
use crate::enforce::{Decision, Subject, report};
use crate::model::{Moment, Point, Verdict};
use crate::plan::Part;

const TOO_LATE: &str = "This client lets no hook change this result, so the model is shown it as it is. Do not use or repeat a secret in it, and tell the person, who should replace that secret.";

/// The result, where a gate wants it. Without a plan every call is refused but its repair, whose output must be seen.
fn wanted(call: &Call) -> Option<&Value> {
    let engines = call
        .route
        .engines(Part::of(Point::Result), Some(&call.session));
    let has_gate = engines.is_ok_and(|all| all.iter().any(|engine| engine.has(Point::Result)));
    call.payload.result().filter(|_| has_gate)
}

/// Nothing for a result that goes to the model as it is, with nothing to say of it.
pub(super) fn screen(call: &Call) -> Result<Option<Reply>> {
    let Some(result) = wanted(call) else {
        return Ok(None);
    };
    let decision = call.decision(Subject::Result {
        call: &call.payload.call()?,
        result,
    });
    Ok(reply(call, result, &decision))
}

pub(super) fn unjudged(call: &Call, cause: &anyhow::Error) -> Option<Reply> {
    let result = wanted(call)?;
    reply(
        call,
        result,
        &call.decision(Subject::Unjudged(Point::Result, cause)),
    )
}

fn reply(call: &Call, result: &Value, decision: &Decision) -> Option<Reply> {
    let warn = |words: String| call.reply(Moment::PostTool, &(Verdict::Warn, words));
    let words = decision.words(report::AGENT_LIMIT);
    Some(match decision.verdict() {
        Verdict::Allow => return None,
        Verdict::Warn => warn(words),
        _ if result::handover(call.sender, &call.payload) == Handover::Warn => {
            let found = decision.findings.iter().take(report::AGENT_LIMIT);
            let found: Vec<String> = found.map(report::headline).collect();
            warn(format!(
                "chock has a warning about this result:\n  {}\n{TOO_LATE}",
                found.join("\n  ")
            ))
        }
        _ => {
            let redacted = decision.redacted.clone();
            let shown = redacted.unwrap_or_else(|| result::emptied(result));
            result::render(call.sender, &call.payload, &shown, &words)
        }
    })
}
