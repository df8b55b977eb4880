//! A save as it is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::disk::{self, Time};
use crate::git::{Stash, Version};
use crate::model::Occasion;
use crate::util::text;

pub(super) const VERSION: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Save {
    pub version: u32,
    pub id: String,
    pub at: Time,
    pub occasion: Occasion,
    /// The command or tool, with no secret in it.
    pub what: String,
    /// The work tree that the agent or the person was in, as `Store::name_of` has it.
    pub from: String,
    pub parts: Vec<Part>,
}

/// What a save holds of one work tree. Paths are from its top.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Part {
    pub tree: String,
    pub files: BTreeMap<String, Node>,
    /// No versions for a path that the index lacked.
    pub index: BTreeMap<String, Vec<Version>>,
    /// Those of the index's paths that were added with `git add -N`.
    pub intended: BTreeSet<String>,
    pub refs: BTreeMap<String, String>,
    pub stashes: Vec<Stash>,
    /// A branch's full name, or a commit's id.
    pub head: Option<String>,
    /// A linked tree that was removed whole.
    pub was_removed: bool,
    /// The stored pack of the commits and blobs that git might drop.
    pub pack: Option<String>,
    /// Of a turn: the files whose uncommitted content is now nowhere else.
    pub vanished: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Node {
    Absent,
    Folder {
        mode: u32,
    },
    Link {
        target: String,
    },
    File {
        mode: u32,
        hash: String,
    },
    /// Git has the content. With no mode, the file gets the one that a checkout gives it.
    Committed {
        mode: Option<u32>,
        version: Version,
    },
}

impl Node {
    pub fn has_content(&self) -> bool {
        !matches!(self, Self::Absent | Self::Folder { .. })
    }

    pub fn hash(&self) -> Option<&str> {
        if let Self::File { hash, .. } = self {
            Some(hash)
        } else {
            None
        }
    }
}

impl Part {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
            && self.index.is_empty()
            && self.refs.is_empty()
            && self.stashes.is_empty()
            && self.head.is_none()
    }

    /// Its files, branches and stashes by name.
    pub fn names(&self) -> Vec<String> {
        let files = self
            .files
            .iter()
            .filter(|(_, node)| !matches!(node, Node::Folder { .. }))
            .map(|(path, _)| path);
        let paths: BTreeSet<&String> = files.chain(self.index.keys()).collect();
        let branches = self
            .refs
            .keys()
            .map(|name| format!("branch {}", name.trim_start_matches("refs/heads/")));
        let stashes = self
            .stashes
            .iter()
            .map(|stash| format!("stash \"{}\"", stash.message));
        branches
            .chain(stashes)
            .chain(paths.into_iter().cloned())
            .collect()
    }
}

pub(super) fn new_id(at: Time) -> String {
    text::sha256(format!("{at} {}", std::process::id()))[..8].to_owned()
}

impl Save {
    pub fn new(occasion: Occasion, what: String, from: String, parts: Vec<Part>) -> Self {
        let at = disk::now();
        Self {
            version: VERSION,
            id: new_id(at),
            at,
            occasion,
            what,
            from,
            parts,
        }
    }

    pub fn time(&self) -> SystemTime {
        // A damaged file may hold a time that no calendar shows.
        const YEAR_9999: u64 = 253_370_764_800_000_000;
        UNIX_EPOCH + Duration::from_micros(self.at.min(YEAR_9999))
    }

    pub fn names(&self) -> Vec<String> {
        self.parts.iter().flat_map(Part::names).collect()
    }

    /// The stored content that it needs.
    pub(super) fn hashes(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|part| {
            part.files
                .values()
                .filter_map(Node::hash)
                .chain(part.pack.as_deref())
        })
    }
}
