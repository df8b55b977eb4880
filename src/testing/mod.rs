//! What the end-to-end tests and the fuzzers need that the binary does not offer.

pub mod fuzz;

use std::path::Path;
use std::sync::LazyLock;

use crate::agents::AGENTS;
use crate::compile::gates;
use crate::enforce::{self, Edge, Request, Route, Source, Subject};
use crate::engine::Engine;
use crate::eval::Outcome;
use crate::git::Git;
use crate::model::{Actor, ToolCall};
use crate::plan::Plan;
use crate::policy::Policy;
use crate::policy::config::Config;

pub use crate::cli::{agents_page, catalog_registry, cli_page, policies_page};
pub use crate::model::{Finding, Verdict, verdict_of};
pub use crate::policy::{catalog, suite};
pub use crate::util::text::{sha256, shell_quote};

/// A settings file, comments and all, as a value.
pub fn json_with_comments(text: &str) -> Option<serde_json::Value> {
    crate::sync::json::Document::parse(text)
        .ok()?
        .top
        .to_serde_value()
}

/// Each agent's id, and its hook file if it has one.
pub fn hook_files() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    AGENTS
        .iter()
        .map(|agent| (agent.id, agent.hooks.map(|hooks| hooks.file)))
}

/// Each agent's id with each moment that it is wired to, once for every event.
pub fn wired_moments() -> impl Iterator<Item = (&'static str, &'static str)> {
    AGENTS.iter().flat_map(|agent| {
        let events = agent.hooks.into_iter().flat_map(|hooks| hooks.events);
        events.map(|(_, moment)| (agent.id, moment.as_str()))
    })
}

/// What the catalog makes of a shell line in this folder, by its spelling alone.
pub fn judge_line(line: &str, root: &Path) -> Vec<Finding> {
    let call = &ToolCall::shell("Bash", line);
    decide(
        Subject::Call {
            call,
            is_remote: false,
        },
        root,
    )
    .findings
}

fn decide(subject: Subject, root: &Path) -> enforce::Decision {
    static CATALOG: LazyLock<Engine> = LazyLock::new(|| {
        let policies = catalog::policies().expect("the catalog loads");
        let gates = policies
            .iter()
            .filter(|policy| policy.id() != "protect-work")
            .flat_map(|policy| {
                gates::of(policy, &Config::default()).expect("the catalog compiles")
            });
        Plan::new(gates.map(|compiled| compiled.gate).collect(), Path::new("")).into()
    });
    let route = Route::new(Source::Given(vec![CATALOG.clone()]), Git::at(root));
    enforce::decide(&Request::new(
        Edge::Eval,
        &route,
        Actor::Agent("test".into()),
        subject,
    ))
}

/// The cases of a catalog policy's suite that do not pass when its plan has no index, which `chock eval` always gives it.
pub fn failures_without_index(policy: &Policy) -> anyhow::Result<Vec<String>> {
    let result = crate::eval::run_through(policy, Path::new(""), true, Ok)?;
    let failed = result
        .cases
        .into_iter()
        .filter(|case| matches!(case.outcome, Outcome::Fail | Outcome::Error));
    Ok(failed
        .map(|case| format!("{} {}: {}", policy.id(), case.id, case.detail))
        .collect())
}
