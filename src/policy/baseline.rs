//! A baseline: another repository whose policies, overrides and exceptions this one takes. `.chock/baseline.json` is
//! the copy of what it settles, so that hooks and `sync --check` fetch nothing.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Policy;
use super::config::Config;
use crate::util::yaml::{self, Document};
use crate::util::{paths, text, version};

const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    /// As the config gave it.
    pub extends: String,
    pub commit: String,
    /// In seconds, by which a report tells the newer of two commits.
    pub committed_at: u64,
    pub packs: BTreeMap<String, Taken>,
    /// What its config says of policies, after what its own baseline's does.
    pub settings: Vec<Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Taken {
    pub sha256: String,
    pub mandatory: bool,
}

/// `URL` or `URL@REF`, as a URL and a revision.
pub fn split(extends: &str) -> Result<(&str, Option<&str>)> {
    let after_host = match extends.split_once("://") {
        Some((_, rest)) => rest.find('/').map_or("", |slash| &rest[slash..]),
        None => extends.split_once(':').map_or(extends, |(_, path)| path),
    };
    let host = &extends[..extends.len() - after_host.len()];
    let has_login = host.contains('@')
        && (host.starts_with("http")
            || host.split_once("://").is_some_and(|(_, rest)| {
                rest.split('@')
                    .next()
                    .is_some_and(|user| user.contains(':'))
            }));
    ensure!(
        !has_login,
        "a baseline's URL is committed, so it must not hold a login; use a credential helper"
    );
    ensure!(
        !extends.trim().is_empty() && !extends.starts_with('-'),
        "a baseline is a git URL, with an optional @REF"
    );
    Ok(after_host
        .split_once('@')
        .map_or((extends, None), |(path, revision)| {
            (&extends[..host.len() + path.len()], Some(revision))
        }))
}

impl Baseline {
    pub fn new(
        extends: &str,
        commit: String,
        committed_at: u64,
        config: &Config,
        policies: &[Policy],
    ) -> Self {
        let taken = |policy: &Policy| {
            (
                policy.id().to_owned(),
                Taken {
                    sha256: policy.pack.hash(),
                    mandatory: policy.manifest.mandatory.0,
                },
            )
        };
        let settled = |layer: &Config| {
            let value = &layer.document.value;
            json!({"rollout": value["rollout"], "policies": {"overrides": value["policies"]["overrides"]}, "exceptions": value["exceptions"]})
        };
        Self {
            version: VERSION,
            extends: extends.to_owned(),
            commit,
            committed_at,
            packs: policies.iter().map(taken).collect(),
            settings: config.layers().map(settled).collect(),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let damaged = || {
            format!(
                "{} is damaged; delete it and run `chock update`",
                paths::BASELINE
            )
        };
        let whole: Value = serde_json::from_str(&text::decode(bytes)).with_context(damaged)?;
        version::ensure_known(paths::BASELINE, &whole["version"], VERSION)?;
        yaml::typed(&whole).with_context(damaged)
    }

    pub fn configs(&self) -> Result<Vec<Config>> {
        let document = |value: &Value| Document {
            file: paths::BASELINE.into(),
            text: String::new(),
            value: value.clone(),
        };
        self.settings
            .iter()
            .map(|value| Config::of(document(value)))
            .collect()
    }

    /// The same for two commits that give a member the same.
    pub fn digest(&self) -> String {
        text::sha256(json!([self.packs, self.settings]).to_string())
    }

    pub fn demands(&self, id: &str) -> bool {
        self.packs.get(id).is_some_and(|taken| taken.mandatory)
    }

    /// A member can neither remove nor edit what the baseline marks mandatory.
    pub fn ensure_kept(&self, policies: &[Policy]) -> Result<()> {
        for (id, taken) in self.packs.iter().filter(|(_, taken)| taken.mandatory) {
            let is_kept = policies
                .iter()
                .any(|policy| policy.id() == id && policy.pack.hashes_to(&taken.sha256));
            ensure!(
                is_kept,
                "the baseline makes {id} mandatory, and it is missing or edited here; restore it, or have a person run `chock update --force`. `policies.overrides` can tighten it"
            );
        }
        Ok(())
    }
}
