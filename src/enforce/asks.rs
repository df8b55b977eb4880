//! What becomes of a question where there is no client to put it.

use serde_json::json;

use super::{Case, Edge, record};
use crate::model::{Actor, Finding, Point, Verdict, verdict_of};
use crate::state::log;

pub(super) fn answer(case: &mut Case) {
    if case.cx.point == Point::TurnEnd {
        for finding in case
            .findings
            .iter_mut()
            .filter(|finding| finding.action == Verdict::Ask)
        {
            finding.action = Verdict::Warn;
        }
    }
    if case.request.edge == Edge::Git {
        by_variable(case);
        case.note += &footnote(&case.findings, &case.cx.actor);
    }
}

/// Drops the asks that a person has answered with `CHOCK_ALLOW`. It lifts no block.
fn by_variable(case: &mut Case) {
    let allowed = case.cx.persons_variable("CHOCK_ALLOW").unwrap_or_default();
    let is_answered = |finding: &mut Finding| {
        finding.action == Verdict::Ask && allowed.split(',').any(|id| id.trim() == finding.policy)
    };
    let answered: Vec<Finding> = case.findings.extract_if(.., is_answered).collect();
    if !answered.is_empty() {
        let approver = case.cx.git.config("user.email").ok().flatten();
        let fields = json!({"verdict": "allow", "reason": "override", "override": "CHOCK_ALLOW", "approver": approver});
        case.lines
            .extend(record::lines(&case.cx, &answered, &log::record(fields)));
    }
}

fn footnote(findings: &[Finding], actor: &Actor) -> String {
    let mut asking: Vec<&str> = findings
        .iter()
        .filter(|finding| finding.action == Verdict::Ask)
        .map(|finding| finding.policy.as_str())
        .collect();
    asking.dedup();
    match actor {
        Actor::Agent(marker) if verdict_of(findings) >= Verdict::Ask => {
            format!(
                "\n{marker} is set, so this is judged as an agent's work: new waivers and CHOCK_ALLOW do not count. Fix it, or ask a person."
            )
        }
        Actor::Person if !asking.is_empty() => {
            format!(
                "\nTo approve what is only asked, run the same command with CHOCK_ALLOW={}",
                asking.join(",")
            )
        }
        _ => String::new(),
    }
}
