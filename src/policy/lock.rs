//! `chock.lock`: each pack's hash and origin, and the hash of its compiled output.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Policy, catalog};
use crate::util::{paths, text, version};

const VERSION: u32 = 2;
const LOCAL: &str = "local";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Lock {
    pub lockfile_version: serde_json::Value,
    pub engine: String,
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
}

impl Lock {
    pub fn load(root: &Path) -> Result<Self> {
        match std::fs::read(root.join(paths::LOCK)) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            bytes => {
                let damaged = || {
                    format!(
                        "{} is damaged; restore it, or delete it and sync",
                        paths::LOCK
                    )
                };
                let whole: serde_json::Value =
                    serde_json::from_str(&text::decode(&bytes?)).with_context(damaged)?;
                version::ensure_known(paths::LOCK, &whole["lockfile_version"], VERSION)?;
                serde_json::from_value(whole).with_context(damaged)
            }
        }
    }

    pub fn get(&self, id: &str) -> Option<&Locked> {
        self.packs.iter().find(|locked| locked.id == id)
    }

    /// The entry for a policy as it is now. Its origin is kept for as long as its files are the ones that came from there.
    pub fn entry_for(&self, policy: &Policy, artifacts_sha256: Option<String>) -> Locked {
        let origin = self
            .packs
            .iter()
            .rfind(|locked| locked.id == policy.id())
            .filter(|locked| policy.pack.hashes_to(&locked.sha256));
        let origin = origin.cloned().unwrap_or_else(|| Locked {
            source: if catalog::holds(policy) {
                catalog::SOURCE
            } else {
                LOCAL
            }
            .into(),
            ..Locked::default()
        });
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

    pub fn render(packs: Vec<Locked>) -> Result<String> {
        let engine = format!(
            ">={}.{},<1",
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR")
        );
        Ok(serde_json::to_string_pretty(&Self {
            lockfile_version: VERSION.to_string().into(),
            engine,
            packs,
        })? + "\n")
    }
}
