//! What a repository has and how it stands, as data: for `status --json` and for reports.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::status;
use super::update::origins;
use crate::compile::Project;
use crate::git::Git;
use crate::policy::Policy;
use crate::sync::{self, git_hooks, workflow};
use crate::util::{paths, text};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inventory {
    pub name: String,
    pub chock_version: String,
    pub pinned: Option<String>,
    pub rollout: String,
    pub baseline: Option<BaselineState>,
    pub policies: Vec<PolicyState>,
    /// Neither their globs nor their reasons, which are the team's own text.
    pub exceptions: Vec<ExceptionState>,
    /// Whether each agent's hooks, git's and CI are in place, and the plan is current.
    pub wired: BTreeMap<String, bool>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BaselineState {
    pub extends: String,
    pub commit: String,
    pub committed_at: u64,
    pub digest: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[expect(clippy::struct_excessive_bools, reason = "the columns of a table")]
pub struct PolicyState {
    pub id: String,
    pub version: String,
    pub source: String,
    pub enabled: bool,
    pub mandatory: bool,
    pub edited: bool,
    pub tuned: bool,
    /// The catalog in this binary has it differently. Other origins are not asked.
    pub behind: bool,
    /// What it does at each hook point.
    pub does: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ExceptionState {
    pub target: String,
    pub until: Option<String>,
}

/// The last part of its remote's URL, so that all clones agree; else its folder's name.
pub fn name_of(root: &Path) -> String {
    let remote = Git::at(root)
        .config("remote.origin.url")
        .ok()
        .flatten()
        .filter(|_| root.join(".git").exists());
    let place = remote.unwrap_or_else(|| paths::slashed(root));
    let name = place
        .split(['?', '#'])
        .next()
        .unwrap_or_default()
        .trim_end_matches('/')
        .trim_end_matches(".git")
        .trim_end_matches('/');
    if paths::is_global(root) {
        "every folder".into()
    } else {
        crate::secrets::redact::excerpt(text::base_name(name), 100)
    }
}

impl Inventory {
    pub fn of(project: &Project) -> Result<Self> {
        let Project {
            root, config, lock, ..
        } = project;
        let mut does = status::cells(project)?;
        let state = |policy: &Policy| {
            let origin = lock.entry_for(policy, None);
            PolicyState {
                id: policy.id().to_owned(),
                version: policy.manifest.version().to_owned(),
                enabled: config.is_enabled(policy),
                mandatory: policy.manifest.mandatory.0,
                edited: !origin.came_as(&policy.pack),
                tuned: config.overrides_of(policy.id()).next().is_some(),
                behind: origins::is_behind_catalog(&origin),
                does: does.remove(policy.id()).unwrap_or_default(),
                source: origin.source,
            }
        };
        let agents = project
            .agents()?
            .into_iter()
            .filter(|agent| agent.hooks.is_some());
        let mut wired: BTreeMap<String, bool> = agents
            .map(|agent| {
                (
                    agent.id.to_owned(),
                    status::is_wired(agent, root) && sync::switched_off(agent, root).is_none(),
                )
            })
            .collect();
        let drift = crate::lint::validate::drift(project, true);
        wired.insert(
            "plan".into(),
            drift.is_ok_and(|edits| {
                !edits
                    .changes()
                    .any(|edit| edit.path.starts_with(paths::COMPILED))
            }),
        );
        if !paths::is_global(root) {
            wired.insert(
                "git".into(),
                git_hooks::health(&Git::at(root))?
                    .iter()
                    .all(|health| health.state.is_ok()),
            );
            wired.insert("ci".into(), workflow::is_installed(root));
        }
        Ok(Self {
            name: name_of(root),
            chock_version: env!("CARGO_PKG_VERSION").into(),
            pinned: config.settings.pin.as_ref().map(|pin| pin.version.clone()),
            rollout: config.settings.rollout.as_str().into(),
            baseline: config.baseline.as_ref().map(|baseline| BaselineState {
                extends: baseline.extends.clone(),
                commit: baseline.commit.clone(),
                committed_at: baseline.committed_at,
                digest: baseline.digest(),
            }),
            policies: project.policies.iter().map(state).collect(),
            exceptions: config
                .exceptions()
                .map(|exception| ExceptionState {
                    target: exception.target(),
                    until: exception.until.clone(),
                })
                .collect(),
            wired,
        })
    }
}
