//! Runs a policy's eval suite: each case in a repository of its own, through the same engine as the hooks.

mod derived;
mod trial;

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::compile::gates;
use crate::enforce::report;
use crate::engine::Engine;
use crate::model::{Verdict, verdict_of};
use crate::plan::Plan;
use crate::policy::Policy;
use crate::policy::config::Config;
use crate::policy::suite::{self, Case};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Fail,
    Error,
    Pending,
    Skipped,
}

#[derive(Debug, Serialize)]
pub struct CaseResult {
    pub id: String,
    pub category: String,
    pub provenance: String,
    pub signal: &'static str,
    pub outcome: Outcome,
    pub detail: String,
}

#[derive(Debug, Serialize)]
pub struct SuiteResult {
    pub policy_id: String,
    pub mode: &'static str,
    /// Passes over cases that ran. Nothing when none did.
    pub score: Option<f64>,
    pub attestable: bool,
    pub cases: Vec<CaseResult>,
}

impl SuiteResult {
    pub fn count(&self, outcome: Outcome) -> usize {
        self.cases
            .iter()
            .filter(|case| case.outcome == outcome)
            .count()
    }

    pub fn failed(&self) -> bool {
        self.count(Outcome::Fail) + self.count(Outcome::Error) > 0
    }
}

/// Cases are written against the manifest, so the repository's config plays no part. `root` is where `policy.dir` starts.
pub fn run(policy: &Policy, root: &Path, is_trusted: bool) -> Result<SuiteResult> {
    run_through(policy, root, is_trusted, Plan::into_stored)
}

/// `stored` gives the plan that judges, from the one that was compiled.
pub fn run_through(
    policy: &Policy,
    root: &Path,
    is_trusted: bool,
    stored: fn(Plan) -> Result<Plan>,
) -> Result<SuiteResult> {
    let compiled = gates::of(policy, &Config::default())?;
    let may_run = is_trusted
        || !compiled
            .iter()
            .any(|compiled| compiled.gate.is(crate::plan::Trait::RunsScript));
    let mut cases = suite::cases_of(policy)?.unwrap_or_default();
    cases.extend(compiled.iter().flat_map(derived::cases));
    let engine = stored(Plan::new(
        compiled.into_iter().map(|compiled| compiled.gate).collect(),
        root,
    ))?
    .into();
    let cases: Vec<CaseResult> = cases
        .par_iter()
        .map(|case| run_case(case, may_run.then_some(&engine)))
        .collect();
    let mut result = SuiteResult {
        policy_id: policy.id().to_owned(),
        mode: "deterministic",
        score: None,
        attestable: false,
        cases,
    };
    let number = |outcome| f64::from(u32::try_from(result.count(outcome)).unwrap_or(u32::MAX));
    let ran = number(Outcome::Pass) + number(Outcome::Fail) + number(Outcome::Error);
    let score = (ran > 0.0).then(|| number(Outcome::Pass) / ran);
    let has_authored_pass = result
        .cases
        .iter()
        .any(|case| case.outcome == Outcome::Pass && case.provenance == "authored");
    (result.score, result.attestable) = (
        score,
        has_authored_pass && !result.failed() && result.count(Outcome::Pending) == 0,
    );
    Ok(result)
}

/// With no engine, the policy's scripts may not run.
fn run_case(case: &Case, engine: Option<&Engine>) -> CaseResult {
    let (outcome, detail) = match &case.execute {
        _ if case.status.as_deref() == Some("pending") => {
            (Outcome::Pending, "marked as pending".into())
        }
        None => (Outcome::Skipped, "no `execute` block".into()),
        Some(execute) => match engine
            .ok_or_else(|| anyhow::anyhow!(crate::engine::UNTRUSTED))
            .and_then(|engine| trial::findings(execute, engine))
        {
            Err(cause) => (Outcome::Error, format!("{cause:#}")),
            Ok(findings) => {
                let verdict = verdict_of(&findings);
                let telling = findings
                    .iter()
                    .max_by_key(|finding| (finding.is_fault, finding.action));
                let because = telling
                    .filter(|_| verdict > Verdict::Allow)
                    .map(|finding| format!(": {}", report::headline(finding)))
                    .unwrap_or_default();
                match telling {
                    Some(fault) if fault.is_fault => (Outcome::Error, report::headline(fault)),
                    _ if verdict == execute.expect => {
                        (Outcome::Pass, format!("{}{because}", verdict.as_str()))
                    }
                    _ => (
                        Outcome::Fail,
                        format!(
                            "expected {}, got {}{because}",
                            execute.expect.as_str(),
                            verdict.as_str()
                        ),
                    ),
                }
            }
        },
    };
    let provenance = case.provenance.clone().unwrap_or_else(|| "authored".into());
    CaseResult {
        id: case.id.clone(),
        category: case.category.clone(),
        provenance,
        signal: "deterministic",
        outcome,
        detail,
    }
}
