//! `guardrails.json`: which members of a bundle a person has switched off. Whenever in doubt, every member is on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::bundle::{Listing, PROTECT};
use crate::git::Git;
use crate::model::{Finding, Session, Verdict};
use crate::util::{env, private, text};

pub const REPOSITORY_FILE: &str = ".chock/guardrails.json";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Switch {
    On,
    Off,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Switches {
    pub bundles: BTreeMap<String, BTreeMap<String, Switch>>,
    version: u8,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            bundles: BTreeMap::new(),
            version: 1,
        }
    }
}

impl Switches {
    pub fn parse(text: &str) -> Result<Self> {
        let switches: Self = serde_json::from_str(text)?;
        ensure!(switches.version == 1, "its version is not 1");
        Ok(switches)
    }

    pub fn off(&self, bundle: &str) -> Vec<String> {
        let members = self.bundles.get(bundle).into_iter().flatten();
        members
            .filter(|(id, switch)| **switch == Switch::Off && *id != PROTECT)
            .map(|(id, _)| id.clone())
            .collect()
    }
}

/// A repository's toggle file, or the user's.
pub struct ToggleFile {
    pub location: PathBuf,
    repository: Option<PathBuf>,
}

impl ToggleFile {
    pub fn of_repository(root: &Path) -> Self {
        Self {
            location: root.join(REPOSITORY_FILE),
            repository: Some(root.to_owned()),
        }
    }

    pub fn of_user() -> Result<Self> {
        Ok(Self {
            location: env::user_dir()
                .context("there is no home folder")?
                .join("guardrails.json"),
            repository: None,
        })
    }

    /// A repository's file hides the user's entirely.
    pub fn in_force(root: &Path) -> Option<Self> {
        let repositorys = root
            .join(".git")
            .exists()
            .then(|| Self::of_repository(root));
        repositorys
            .into_iter()
            .chain(Self::of_user().ok())
            .find(|file| file.location.symlink_metadata().is_ok())
    }

    fn name(&self) -> String {
        format!(
            "{}{REPOSITORY_FILE}",
            if self.repository.is_some() { "" } else { "~/" }
        )
    }

    fn record_file(&self) -> PathBuf {
        self.location
            .with_file_name("state")
            .join("guardrails.sha256")
    }

    pub fn text(&self) -> Option<String> {
        private::read(&self.location)
    }

    /// Whether a person's command is what last wrote or adopted this file.
    pub fn is_recorded(&self) -> bool {
        self.text()
            .zip(private::read(&self.record_file()))
            .is_some_and(|(text, record)| record.trim() == text::sha256(text))
    }

    pub fn record(&self, text: &str) -> Result<()> {
        private::write(
            &self.record_file(),
            format!("{}\n", text::sha256(text)).as_bytes(),
        )
    }

    fn committed(&self) -> Option<String> {
        Some(
            Git::at(self.repository.as_ref()?)
                .committed(REPOSITORY_FILE)
                .ok()??
                .text()
                .to_owned(),
        )
    }

    /// The members that are off for a new session.
    pub fn off(&self, bundle: &str) -> Vec<String> {
        let off_in = |text: Option<String>| {
            text.and_then(|text| Switches::parse(&text).ok())
                .map(|switches| switches.off(bundle))
                .unwrap_or_default()
        };
        let mut off = off_in(self.text().filter(|_| self.is_recorded()));
        if self.repository.is_some() && !off.is_empty() {
            let committed = off_in(self.committed());
            off.retain(|id| committed.contains(id));
        }
        off
    }
}

/// What is off now and was already off when this session first met the bundle.
pub fn switched_off(package: &Path, root: &Path, session: &Session) -> Vec<String> {
    let (Some(listing), Some(user_dir)) = (Listing::of(package), env::user_dir()) else {
        return Vec::new();
    };
    let mut off = ToggleFile::in_force(root)
        .map(|file| file.off(&listing.bundle))
        .unwrap_or_default();
    let binding = user_dir.join("state").join(format!(
        "{}.{}.session.json",
        session.file_stem(),
        listing.bundle
    ));
    let bind = || {
        private::write(&binding, off.join("\n").as_bytes())
            .ok()
            .map(|()| off.join("\n"))
    };
    let at_start = private::read(&binding).or_else(bind).unwrap_or_default();
    off.retain(|id| at_start.lines().any(|earlier| earlier == id));
    off
}

/// What a session is told when the toggle file in force counts for nothing.
pub fn distrust(package: &Path, root: &Path) -> Option<String> {
    Listing::of(package)?;
    let file = ToggleFile::in_force(root).filter(|file| !file.is_recorded())?;
    Some(format!(
        "`chock bundle` did not write {}, so every policy stays on. A person can review it and run `chock bundle status --adopt`.",
        file.name()
    ))
}

/// A toggle file that no person's command wrote and no commit holds.
pub fn tampering(package: &Path, root: &Path) -> Option<Finding> {
    Listing::of(package)?;
    let file = ToggleFile::in_force(root).filter(|file| {
        !file.is_recorded() && (file.text().is_none() || file.text() != file.committed())
    })?;
    Some(Finding {
        policy: PROTECT.into(),
        rule: "switches-changed".into(),
        action: Verdict::Block,
        detail: file.name(),
        message: "This file was changed outside `chock bundle`, so every policy stays on. Tell the person: they can restore it, or adopt it.".into(),
        ..Finding::default()
    })
}

/// Trusts the repository's file when it is the one on the remote's default branch, as in a teammate's fresh clone.
pub fn adopt_if_published(git: &Git) -> Result<()> {
    let file = ToggleFile::of_repository(&git.root);
    let Some(text) = file
        .text()
        .filter(|_| !file.is_recorded() && git.is_repository())
    else {
        return Ok(());
    };
    let is_published = git
        .file_at("refs/remotes/origin/HEAD", REPOSITORY_FILE)?
        .is_some_and(|published| published.text() == text);
    if is_published {
        file.record(&text)
    } else {
        Ok(())
    }
}
