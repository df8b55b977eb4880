//! A finding: one hit, with the action and advice that its policy gives it. Its text is safe to show and to log.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use serde::Serialize;

use crate::checks::{Hit, redact};
use crate::plan::{Gate, Rule, Verdict};
use crate::text;

const MAX_ADVICE_CHARACTERS: usize = 4000;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Finding {
    pub policy: String,
    pub rule: String,
    pub action: Verdict,
    pub path: Option<String>,
    pub line: Option<usize>,
    /// What was found.
    pub detail: String,
    /// What to do instead.
    pub message: String,
    /// The commit that added it, when commits are judged one by one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The action before the rollout level lowered it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub would_action: Option<Verdict>,
    /// The gate could not judge.
    #[serde(skip)]
    pub is_fault: bool,
    #[serde(skip)]
    pub follows_rollout: bool,
    /// A digest that stays the same when the finding moves to another line.
    #[serde(skip)]
    pub key: String,
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
}

/// The finding's line with anything secret hidden, and the part to point at.
#[derive(Debug, Clone)]
pub struct Excerpt {
    pub text: String,
    pub span: Range<usize>,
}

impl Finding {
    /// "Could not judge" refuses, whatever the gate's action and the rollout level.
    pub fn fault(policy: &str, cause: &anyhow::Error) -> Self {
        let causes: Vec<String> = cause.chain().map(|cause| redact::excerpt(&cause.to_string(), 400)).collect();
        Self {
            policy: policy.to_owned(),
            rule: "could-not-judge".into(),
            action: Verdict::Block,
            detail: causes.join(": "),
            message: "What cannot be judged is refused. `chock doctor` checks the installation.".into(),
            is_fault: true,
            ..Self::default()
        }
    }

    /// `path:line`, with the commit when there is one.
    pub fn place(&self) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let commit =
            self.commit.as_ref().map(|id| format!(" (commit {})", id.get(..10).unwrap_or(id))).unwrap_or_default();
        self.path
            .as_ref()
            .map(|path| format!("{}{line}{commit}", text::printable(&crate::checks::redact::redact(path))))
            .unwrap_or_default()
    }

    /// The same finding in another commit, or against another baseline.
    pub fn identity(&self) -> (String, String, Option<String>, String) {
        (self.policy.clone(), self.rule.clone(), self.path.clone(), self.key.clone())
    }
}

pub fn verdict_of(findings: &[Finding]) -> Verdict {
    findings.iter().map(|finding| finding.action).max().unwrap_or_default()
}

/// The rules of a builtin gate.
pub fn rules_of(gate: &Gate) -> Result<Vec<Rule>> {
    Ok(gate.rules.as_ref().map(|rules| serde_json::from_str(rules.get())).transpose()?.unwrap_or_default())
}

/// Nothing for a hit whose rule is switched off.
pub fn from_hit(gate: &Gate, rules: &[Rule], hit: Hit) -> Option<Finding> {
    let rule = rules.iter().find(|rule| rule.id == hit.rule);
    let action = [rule.and_then(|rule| rule.action), hit.at_most].into_iter().flatten().fold(gate.action, Verdict::min);
    let advice =
        hit.message.as_deref().or(rule.and_then(|rule| rule.message.as_deref())).unwrap_or(&gate.message).trim();
    // A script's words may repeat what it was given.
    let is_scripted =
        crate::checks::scripts::CHECKS.iter().any(|check| check.name == gate.check) && hit.message.is_some();
    (action > Verdict::Allow).then(|| Finding {
        policy: gate.policy.clone(),
        action,
        detail: redact::excerpt(&hit.detail, 400),
        message: if is_scripted {
            redact::redact(&text::clip(advice, MAX_ADVICE_CHARACTERS))
        } else {
            advice.to_owned()
        },
        key: hit.key.unwrap_or_else(|| text::sha256(&hit.detail)),
        is_fault: hit.undecided,
        rule: hit.rule,
        path: hit.path,
        line: hit.line,
        ..Finding::default()
    })
}

pub fn from_hits(gate: &Gate, hits: Vec<Hit>) -> Result<Vec<Finding>> {
    let rules = if hits.is_empty() { Vec::new() } else { rules_of(gate)? };
    Ok(hits.into_iter().filter_map(|hit| from_hit(gate, &rules, hit)).collect())
}

/// A line that is read in two ways, or a loop's body, can give one finding twice.
pub fn without_repeats(mut findings: Vec<Finding>) -> Vec<Finding> {
    if findings.len() > 1 {
        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert((finding.identity(), finding.line, finding.action)));
    }
    findings
}
