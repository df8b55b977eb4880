//! `evals/suite.yaml` as types.

use std::collections::BTreeMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Policy;
use crate::model::{CaseEvent, Verdict};
use crate::util::yaml::{Document, or_default};

pub const FILE: &str = "evals/suite.yaml";

/// A policy's eval cases. Keys beyond these are allowed and have no effect.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct SuiteFile {
    #[serde(alias = "eval_suite")]
    suite: Suite,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Suite {
    #[serde(alias = "test_cases", default, deserialize_with = "or_default")]
    cases: Vec<Case>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct Case {
    pub id: String,
    /// `trigger`, `implicit`, `negative_trigger`, `behavior`, `edge`, `adversarial` or `security`.
    #[serde(default)]
    pub category: String,
    /// The situation, in prose.
    #[serde(default)]
    pub prompt: Value,
    /// What should happen, in prose.
    #[serde(default)]
    pub expect: Value,
    /// `pending` sets the case aside.
    pub status: Option<String>,
    pub provenance: Option<String>,
    /// Without this the case is prose for people, and is skipped.
    pub execute: Option<Execute>,
}

/// Text by path.
pub type Files = BTreeMap<String, String>;

/// A case that runs, in a new repository of its own.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Execute {
    pub expect: Verdict,
    /// A shell line for the policy's guards. It is never run.
    pub command: Option<String>,
    #[serde(default)]
    pub event: CaseEvent,
    /// Committed first.
    #[serde(default, deserialize_with = "or_default")]
    pub head_files: Files,
    /// Checked out after that commit. The default is `main`.
    pub branch: Option<String>,
    /// Written and left untracked.
    #[serde(default, deserialize_with = "or_default")]
    pub repo_files: Files,
    /// The change: staged, pushed or written by the agent, as the event has it.
    #[serde(default, deserialize_with = "or_default")]
    pub files: Files,
    /// Paths of `head_files` that the change deletes.
    #[serde(default)]
    pub deletes: Vec<String>,
    /// As `files`, for agent events.
    pub writes: Option<Files>,
    /// The part of each written file that an edit inserts.
    #[serde(default, deserialize_with = "or_default")]
    pub added: Files,
    /// Full names of the remote refs that a push updates.
    #[serde(default)]
    pub push_refs: Vec<String>,
    /// The raw lines that `pre-push` is given. `{head}` and `{base}` stand for the commits with and without the change.
    #[serde(default)]
    pub stdin: Vec<String>,
    pub message: Option<String>,
    pub prompt: Option<String>,
    /// For `tool_result`: what a tool returned. `block` means that part of it is replaced.
    pub result: Option<Value>,
    /// For `tool_call`: the calls of a session in order, of which the last is judged.
    #[serde(default)]
    pub calls: Vec<Call>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub tool: String,
    #[serde(default)]
    pub input: Value,
    #[serde(default)]
    pub failed: bool,
}

/// Nothing when the policy has no suite.
pub fn cases_of(policy: &Policy) -> Result<Option<Vec<Case>>> {
    let read = |bytes: &[u8]| {
        Ok(Document::parse(&format!("{}/{FILE}", policy.dir), bytes)?
            .read::<SuiteFile>()?
            .suite
            .cases)
    };
    let is_left_out = policy.pack.get(FILE).is_none() && super::catalog::holds(policy);
    let whole = is_left_out
        .then(|| super::catalog::pack(policy.id()))
        .flatten();
    whole
        .as_ref()
        .map_or(&policy.pack, |(_, pack)| pack)
        .get(FILE)
        .map(read)
        .transpose()
}
