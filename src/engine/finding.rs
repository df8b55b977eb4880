//! Makes findings of hits and errors, by the gate's rule table.

use std::collections::HashSet;

use anyhow::Result;

use crate::check::{Hit, Undecided};
use crate::model::{Finding, Verdict};
use crate::plan::{Gate, Rule, Trait};
use crate::secrets::redact;
use crate::util::text;

const MAX_ADVICE_CHARACTERS: usize = 4000;
const MAX_DETAIL_CHARACTERS: usize = 400;
pub const COULD_NOT_JUDGE: &str = "could-not-judge";

/// "Could not judge" refuses, whatever the gate's action and the rollout level.
pub fn fault(policy: &str, cause: &anyhow::Error) -> Finding {
    let causes: Vec<String> = cause
        .chain()
        .map(|cause| redact::excerpt(&cause.to_string(), MAX_DETAIL_CHARACTERS))
        .collect();
    Finding {
        policy: policy.to_owned(),
        rule: COULD_NOT_JUDGE.into(),
        action: Verdict::Block,
        detail: causes.join(": "),
        message: "What cannot be judged is refused. `chock doctor` checks the installation.".into(),
        is_fault: true,
        ..Finding::default()
    }
}

pub fn of_error(gate: &Gate, cause: &anyhow::Error) -> Finding {
    let fault = fault(&gate.policy, cause);
    let Some(undecided) = cause.downcast_ref::<Undecided>() else {
        return fault;
    };
    Finding {
        rule: "could-not-check".into(),
        action: gate.action.min(undecided.at_most),
        message: "The policy's script gave no verdict. A person should run it by hand and fix it."
            .into(),
        ..fault
    }
}

/// Nothing for a hit whose rule is switched off.
pub fn from_hit(gate: &Gate, rules: &[Rule], hit: Hit) -> Option<Finding> {
    let rule = rules
        .iter()
        .filter(|rule| rule.id == hit.rule)
        .nth(hit.twin);
    let is_scripted = gate.is(Trait::RunsScript);
    debug_assert!(
        rule.is_some() || is_scripted || gate.policy == crate::model::ITSELF,
        "{} does not declare its rule {}",
        gate.check,
        hit.rule
    );
    let action = rule
        .and_then(|rule| rule.action)
        .unwrap_or(gate.action)
        .min(hit.at_most.unwrap_or(Verdict::Block));
    (action > Verdict::Allow || hit.stake.is_some()).then(|| Finding {
        policy: gate.policy.clone(),
        action,
        line: hit.line_number(),
        detail: redact::excerpt(&hit.detail, MAX_DETAIL_CHARACTERS),
        message: match hit.advice {
            // A script's words may repeat what it was given.
            Some(advice) if is_scripted => {
                redact::redact(&text::clip(advice.trim(), MAX_ADVICE_CHARACTERS))
            }
            Some(advice) => advice,
            None => rule
                .and_then(|rule| rule.message.as_deref())
                .unwrap_or(&gate.message)
                .trim()
                .to_owned(),
        },
        key: hit.key.unwrap_or_else(|| text::sha256(&hit.detail)),
        redaction: hit.redaction,
        protects_chock: hit.protects_chock,
        is_mandatory: gate.is(Trait::Mandatory),
        cause: hit.cause,
        stake: hit.stake,
        rule: hit.rule,
        path: hit.path,
        moved_from: hit.moved_from,
        ..Finding::default()
    })
}

pub fn from_hits(gate: &Gate, hits: Vec<Hit>) -> Result<Vec<Finding>> {
    let rules = if hits.is_empty() {
        Vec::new()
    } else {
        gate.rules()?
    };
    Ok(hits
        .into_iter()
        .filter_map(|hit| from_hit(gate, &rules, hit))
        .collect())
}

/// A line that is read in two ways, or a loop's body, can give one finding twice.
pub fn without_repeats(mut findings: Vec<Finding>) -> Vec<Finding> {
    if findings.len() > 1 {
        let mut seen = HashSet::new();
        findings.retain(|finding| {
            seen.insert((
                finding.identity(),
                finding.line,
                finding.action,
                finding.cause.commands.clone(),
            ))
        });
    }
    findings
}
