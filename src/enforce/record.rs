//! A decision as lines of the log. They hold no file content and no command text.

use std::collections::BTreeMap;
use std::time::Instant;

use serde_json::json;

use crate::check::{BUDGET, Context};
use crate::model::{Actor, Finding, Point, Verdict, verdict_of};
use crate::secrets::redact;
use crate::state::halt;
use crate::state::log::{self, Record};

const MAX_MATCHES: usize = 20;

/// One line for each policy with findings, or one that names none when there are no findings.
pub fn lines(cx: &Context, findings: &[Finding], extra: &Record) -> Vec<Record> {
    let elapsed = BUDGET.saturating_sub(cx.deadline.saturating_duration_since(Instant::now()));
    let actor = if let Actor::Agent(name) = &cx.actor {
        format!("agent:{name}")
    } else {
        "person".into()
    };
    let mut common = log::record(
        json!({"surface": cx.point.logged_surface(), "event": cx.event_name(), "actor": actor, "duration_ms": elapsed.as_millis()}),
    );
    common.extend(
        cx.session
            .iter()
            .map(|session| ("session_id".to_owned(), session.file_stem().into())),
    );
    let mut by_policy: BTreeMap<&str, Vec<Finding>> = BTreeMap::new();
    for finding in findings {
        by_policy
            .entry(&finding.policy)
            .or_default()
            .push(finding.clone());
    }
    let allowed = findings
        .is_empty()
        .then(|| log::record(json!({"policy_id": null, "verdict": "allow", "reason": "no-rule"})));
    let mut groups: Vec<_> = by_policy.into_values().collect();
    groups.sort_by_key(|findings| std::cmp::Reverse(verdict_of(findings)));
    let decided = groups
        .iter()
        .map(|findings| decision(findings, cx.point))
        .chain(allowed);
    // A call has a line for each policy, and is counted by its first, which is the strictest.
    decided
        .enumerate()
        .map(|(index, own)| {
            own.into_iter()
                .chain((index > 0).then(|| ("also".to_owned(), true.into())))
                .chain(common.clone())
                .chain(extra.clone())
                .collect()
        })
        .collect()
}

fn decision(findings: &[Finding], point: Point) -> Record {
    let verdict = verdict_of(findings);
    let mut rules: BTreeMap<String, usize> = BTreeMap::new();
    for finding in findings {
        if rules.len() < MAX_MATCHES || rules.contains_key(&finding.rule) {
            *rules.entry(redact::excerpt(&finding.rule, 64)).or_default() += 1;
        }
    }
    let places = findings.iter().filter_map(|finding| {
        Some(format!(
            "{}:{}",
            log::file_target(finding.path.as_ref()?),
            finding.line.unwrap_or(1)
        ))
    });
    let reason = match verdict {
        _ if findings.iter().any(|finding| finding.is_fault) => "fault".into(),
        _ if findings[0].policy == halt::POLICY => "stopped".into(),
        Verdict::Block if point == Point::Shell => "guard-blocked".into(),
        Verdict::Ask if point == Point::Shell => "guard-asked".into(),
        _ => format!("gate-{}", verdict.as_str()),
    };
    let mut fields = log::record(json!({
        "policy_id": findings[0].policy,
        "verdict": verdict,
        "reason": reason,
        "match_count": findings.len(),
        "matches": places.take(MAX_MATCHES).collect::<Vec<_>>(),
        "rules": rules,
    }));
    if let Some(would) = findings
        .iter()
        .filter_map(|finding| finding.would_action)
        .max()
    {
        fields.extend(log::record(
            json!({"would_action": would, "would_block": would == Verdict::Block}),
        ));
    }
    fields
}
