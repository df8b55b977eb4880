//! Findings as the plain text that a hook shows to a person or hands to an agent.

use std::fmt::Write;

use crate::model::{Actor, Finding, Point, Verdict, verdict_of};
use crate::secrets::redact;
use crate::util::text;

/// An agent's context is finite, and it learns nothing new from further findings of the same kinds.
pub const AGENT_LIMIT: usize = 100;

pub(super) fn about(point: Point) -> &'static str {
    match point {
        Point::Shell => "this command",
        Point::Write => "this write",
        Point::Prompt => "this prompt",
        Point::Result => "this result",
        Point::TurnEnd => "the changes of this turn",
        Point::Commit | Point::CommitMsg => "this commit",
        Point::Push => "this push",
        Point::Ci => "this pull request",
        Point::Scan => "these files",
        Point::ToolCall | Point::Read | Point::Send | Point::Gateway => "this call",
    }
}

/// `path:line`, with the commit when there is one.
fn place(finding: &Finding) -> String {
    let Some(path) = &finding.path else {
        return String::new();
    };
    let line = finding
        .line
        .map(|line| format!(":{line}"))
        .unwrap_or_default();
    let commit = finding
        .commit
        .as_ref()
        .map(|id| format!(" (commit {})", id.get(..10).unwrap_or(id)));
    format!(
        "{}{line}{}",
        text::printable(&redact::redact(path)),
        commit.unwrap_or_default()
    )
}

/// One line: policy, rule, place and what was found.
pub fn headline(finding: &Finding) -> String {
    let parts = [
        text::printable(&finding.rule),
        place(finding),
        text::printable(&finding.detail),
    ];
    format!(
        "[{}] {}",
        finding.policy,
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(": ")
    )
}

/// A report on a result that is handed over after all. Told of a refusal, a model would try again.
pub(super) fn as_redaction(report: &str) -> String {
    let findings = report.split_once('\n').map_or("", |(_, rest)| rest);
    format!("chock took secrets out of this result:\n{findings}")
}

/// `subject` is what was judged, such as "this commit". The strictest findings come first, each group with its advice.
pub fn render(findings: &[Finding], subject: &str, limit: usize) -> String {
    let verdict = verdict_of(findings);
    let mut report = match verdict {
        Verdict::Allow => return String::new(),
        Verdict::Warn => format!("chock has a warning about {subject}:"),
        Verdict::Ask => format!("chock needs a person's approval for {subject}:"),
        Verdict::Block => format!("chock refused {subject}:"),
    };
    let mut sorted: Vec<&Finding> = findings.iter().collect();
    sorted.sort_by_key(|finding| {
        (
            std::cmp::Reverse(finding.action),
            &finding.policy,
            &finding.message,
        )
    });
    sorted.truncate(limit);
    for group in sorted
        .chunk_by(|a, b| (a.action, &a.policy, &a.message) == (b.action, &b.policy, &b.message))
    {
        for finding in group {
            let note = match finding.would_action {
                Some(would) => format!(" (would {} but for the rollout level)", would.as_str()),
                None if finding.action < verdict => format!(" (only {}s)", finding.action.as_str()),
                None => String::new(),
            };
            let _ = write!(report, "\n  {}{note}", headline(finding));
        }
        for line in group[0].message.lines() {
            let _ = write!(report, "\n    {}", text::printable(line));
        }
    }
    if findings.len() > limit {
        let _ = write!(report, "\n  and {} more", findings.len() - limit);
    }
    report
}

/// The last line of a refusal that a person may lift.
pub(super) fn way_past(code: &str, actor: &Actor) -> String {
    let how = match actor {
        Actor::Person => "you can let it through once. Run this, then try again",
        Actor::Agent(_) => {
            "only the person can let it through once, by sending this as their whole message or running it in a terminal"
        }
    };
    format!("\nIf this is wrong, {how}: chock allow {code}")
}
