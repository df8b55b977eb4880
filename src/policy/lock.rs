//! `chock.lock`: each pack's hash and origin, and the hash of its compiled output.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Pack;
use super::baseline::Baseline;
use super::{Policy, catalog};
use crate::util::private;
use crate::util::{paths, text, version};

const VERSION: u32 = 2;
pub const LOCAL: &str = "local";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Lock {
    pub lockfile_version: serde_json::Value,
    pub engine: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<serde_json::Value>,
    pub packs: Vec<Locked>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Locked {
    pub id: String,
    pub version: String,
    pub managed: bool,
    pub sha256: String,
    pub source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifacts_sha256: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_ref: Option<String>,
    /// The hash that it came with, once it has been edited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin_sha256: Option<String>,
}

impl Locked {
    /// Whether `pack` is what came from its origin.
    pub fn came_as(&self, pack: &Pack) -> bool {
        pack.hashes_to(self.origin_sha256.as_ref().unwrap_or(&self.sha256))
    }
}

impl Lock {
    pub fn load(root: &Path) -> Result<Self> {
        let Some(bytes) = private::read_own(root, paths::lock_in(root))? else {
            return Ok(Self::default());
        };
        let text = text::decode(&bytes);
        // All that a lock adds to the packs themselves is their origins, so both sides of a conflict are kept.
        let Some([ours, theirs]) = text::conflict_sides(&text) else {
            return Self::parse(&text);
        };
        let ours = Self::parse(&ours)?;
        Ok(Self {
            packs: [Self::parse(&theirs)?.packs, ours.packs.clone()].concat(),
            ..ours
        })
    }

    fn parse(text: &str) -> Result<Self> {
        let damaged = || {
            format!(
                "{} is damaged; run `git restore {0}`, or delete it and sync",
                paths::LOCK
            )
        };
        let whole: serde_json::Value = serde_json::from_str(text).with_context(damaged)?;
        version::ensure_known(paths::LOCK, &whole["lockfile_version"], VERSION)?;
        crate::util::yaml::typed(&whole).with_context(damaged)
    }

    pub fn get(&self, id: &str) -> Option<&Locked> {
        self.packs.iter().find(|locked| locked.id == id)
    }

    /// The entry for a policy as it is now. An edit keeps its origin, so that an update knows where to look.
    pub fn entry_for(&self, policy: &Policy, artifacts_sha256: Option<String>) -> Locked {
        let earlier = || {
            self.packs
                .iter()
                .rev()
                .filter(|locked| locked.id == policy.id())
        };
        let plain = |source: &str| Locked {
            source: source.into(),
            ..Locked::default()
        };
        let origin = match (
            earlier().find(|locked| policy.pack.hashes_to(&locked.sha256)),
            earlier().next(),
        ) {
            (Some(unchanged), _) => unchanged.clone(),
            _ if catalog::holds(policy) => plain(catalog::SOURCE),
            (_, Some(edited)) if edited.source != LOCAL => Locked {
                origin_sha256: Some(
                    edited
                        .origin_sha256
                        .as_ref()
                        .unwrap_or(&edited.sha256)
                        .clone(),
                )
                .filter(|hash| !policy.pack.hashes_to(hash)),
                ..edited.clone()
            },
            _ => plain(LOCAL),
        };
        Locked {
            id: policy.id().to_owned(),
            version: policy.manifest.version().to_owned(),
            sha256: policy.pack.hash(),
            path: Some(policy.dir.clone())
                .filter(|dir| *dir != format!("{}/{}", paths::POLICIES, policy.id())),
            artifacts_sha256,
            ..origin
        }
    }

    pub fn render(packs: Vec<Locked>, baseline: Option<&Baseline>) -> Result<String> {
        let engine = format!(
            ">={}.{},<1",
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR")
        );
        Ok(serde_json::to_string_pretty(&Self {
            lockfile_version: VERSION.to_string().into(),
            engine, baseline: baseline.map(|baseline| serde_json::json!({"source": baseline.extends, "commit": baseline.commit})), packs,
        })? + "\n")
    }
}
