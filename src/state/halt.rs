//! `chock stop`: while one is in force, every call of the agents in its scope is refused, whatever the policies.
//!
//! A stop is recorded twice, in the repository and under the user's home, so that deleting one file does not lift it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::git::Git;
use crate::model::{Finding, Verdict};
use crate::util::{env, paths, private, text};

/// Stands where a policy's id would in findings and the log.
pub const POLICY: &str = "chock-stop";
pub const EVERYONE: &str = "all";
const FILE: &str = ".chock/stop.json";
const EVERYWHERE: &str = "_everywhere.json";
const MAX_SCANNED_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Stop {
    /// `all`, or one client's id.
    pub scope: String,
    #[serde(default)]
    pub reason: String,
    #[serde(default)]
    pub who: String,
    #[serde(default)]
    pub when: String,
    /// Nothing for a stop that holds everywhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
}

fn registry() -> Option<PathBuf> {
    Some(env::user_dir()?.join("stops"))
}

/// The files that record a stop for this repository, or for every one.
pub fn files(root: Option<&Path>) -> Result<Vec<PathBuf>> {
    let registry = registry().context("there is no home folder to record the stop in")?;
    Ok(root.map_or_else(
        || vec![registry.join(EVERYWHERE)],
        |root| vec![root.join(FILE), registry.join(registered_name(root))],
    ))
}

/// A linked work tree's stop is its main checkout's, so that it holds in all of them.
pub fn main_checkout(root: &Path) -> PathBuf {
    let common = root
        .join(".git")
        .is_file()
        .then(|| Git::at(root).common_dir())
        .flatten();
    common
        .filter(|common| common.ends_with(".git"))
        .and_then(|common| common.parent().map(Path::to_owned))
        .unwrap_or_else(|| root.to_owned())
}

/// This repository's stop, then the one that holds everywhere, whatever their scopes.
pub fn holding(root: &Path) -> Vec<Stop> {
    let root = main_checkout(root);
    [Some(root.as_path()), None]
        .into_iter()
        .filter_map(|place| files(place).ok()?.iter().find_map(|file| Stop::read(file)))
        .collect()
}

fn registered_name(root: &Path) -> String {
    let path = paths::slashed(root);
    format!(
        "{}.json",
        text::sha256(if cfg!(any(target_os = "macos", windows)) {
            path.to_lowercase()
        } else {
            path
        })
    )
}

impl Stop {
    /// A file that is there but cannot be read stops everyone.
    pub fn read(file: &Path) -> Option<Self> {
        file.symlink_metadata().ok()?;
        let stop = private::read(file).and_then(|json| serde_json::from_str(&json).ok());
        Some(stop.unwrap_or_else(|| Self::unreadable(file)))
    }

    fn unreadable(file: &Path) -> Self {
        let reason = format!("{} cannot be read", text::base_name(&paths::slashed(file)));
        Self {
            scope: EVERYONE.into(),
            reason,
            who: String::new(),
            when: String::new(),
            repo: None,
        }
    }

    /// A client that chock does not know is always in scope.
    fn covers(&self, client: &str) -> bool {
        let fold = |name: &str| name.to_lowercase().replace('-', "_");
        let Ok(agent) = crate::agents::named(client) else {
            return true;
        };
        let (scope, client) = (fold(&self.scope), fold(agent.id));
        scope == EVERYONE
            || client.starts_with(&scope)
            || scope.starts_with(&format!("{client}_"))
            || crate::agents::named(&scope).is_ok_and(|named| named == agent)
    }

    pub fn summary(&self) -> String {
        let who = if self.scope == EVERYONE {
            "every agent"
        } else {
            &self.scope
        };
        if self.when.is_empty() {
            return text::printable(&format!("{who}: {}", text::clip(&self.reason, 200)));
        }
        let place = if self.repo.is_some() {
            "in this repository"
        } else {
            "everywhere"
        };
        text::printable(&format!(
            "{who} {place}, by {} at {}: {}",
            self.who,
            self.when,
            text::clip(&self.reason, 200)
        ))
    }

    pub fn refusal(&self) -> String {
        let reason = text::printable(&text::clip(&self.reason, 200));
        let place = self.repo.as_deref().map_or_else(
            || "here".into(),
            |repo| format!("in {}", text::printable(repo)),
        );
        format!(
            "stopped: {reason}\nA person stopped agents {place} with `chock stop`. End your turn; only they can resume."
        )
    }

    pub fn finding(&self) -> Finding {
        Finding {
            policy: POLICY.into(),
            rule: "stopped".into(),
            action: Verdict::Block,
            message: self.refusal(),
            protects_chock: true,
            ..Finding::default()
        }
    }
}

/// The stop that reaches this client, working in these folders with this tool input.
pub fn in_force(client: &str, dirs: &[&Path], input: &Value) -> Option<Stop> {
    let mut roots: Vec<PathBuf> = Vec::new();
    for dir in dirs {
        roots.extend(
            dir.ancestors()
                .map(Path::to_owned)
                .chain([main_checkout(dir)].into_iter().filter(|main| main != dir))
                .filter(|root| !roots.contains(root))
                .collect::<Vec<_>>(),
        );
    }
    let local = roots.iter().filter_map(|root| Stop::read(&root.join(FILE)));
    let registered =
        registry()
            .into_iter()
            .flat_map(|registry| match std::fs::read_dir(&registry) {
                Err(cause)
                    if matches!(
                        cause.kind(),
                        std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory
                    ) && !registry.exists() =>
                {
                    Vec::new()
                }
                Err(_) => vec![Stop::unreadable(&registry)],
                Ok(entries) => entries
                    .flatten()
                    .map(|entry| entry.path())
                    .filter(|file| file.extension().is_some_and(|ending| ending == "json"))
                    .filter_map(|file| Stop::read(&file))
                    .collect(),
            });
    let reaches = |stop: &Stop| {
        // A repository that was moved took its own record along.
        let is_named = |repo: &str| Path::new(repo).exists() && names_path_in(input, repo, dirs);
        stop.repo
            .as_ref()
            .is_none_or(|repo| roots.contains(&PathBuf::from(repo)) || is_named(repo))
    };
    local
        .filter(|stop| stop.covers(client))
        .chain(registered.filter(|stop| stop.covers(client) && reaches(stop)))
        .next()
}

/// Whether a tool's input names anything inside `repo`. One that is too large to search is taken to.
fn names_path_in(input: &Value, repo: &str, dirs: &[&Path]) -> bool {
    let (text, from) = (
        input.to_string().replace("\\n", " "),
        dirs.last()
            .map(|dir| paths::slashed(dir))
            .unwrap_or_default(),
    );
    let home = env::home()
        .map(|home| paths::slashed(&home))
        .unwrap_or_default();
    let mut words = text
        .split(|c: char| c.is_whitespace() || "\"'\\=;&|<>(),".contains(c))
        .filter(|word| word.contains('/') || word.starts_with('.'));
    text.len() > MAX_SCANNED_BYTES
        || text.contains(&format!("{repo}/"))
        || words.any(|word| {
            let decoded = percent_encoding::percent_decode_str(word.trim_start_matches("file://"))
                .decode_utf8_lossy();
            let path = decoded.strip_prefix("~/").map_or_else(
                || paths::join(&from, &decoded),
                |rest| paths::join(&home, rest),
            );
            paths::resolve_links(Path::new(&path)).starts_with(repo)
        })
}
