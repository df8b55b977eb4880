//! What a call would delete, overwrite or discard. A check reports it, and the decision saves it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Why something was saved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Occasion {
    #[default]
    Edit,
    Delete,
    Discard,
    Turn,
    Undo,
}

#[derive(Debug, Default)]
pub struct Stake {
    pub occasion: Occasion,
    /// The commands or the tool, safe to show.
    pub what: String,
    /// By the top of each work tree.
    pub trees: BTreeMap<PathBuf, Holdings>,
    /// The commands, as `Command::shown` has them, of which every loss is known and listed here.
    pub settled: BTreeSet<String>,
    /// The rules that have no say on those commands once this is saved, each as `policy/rule`.
    pub replaces: crate::util::words::Words,
}

/// The parts of one work tree to record. Paths are from its top.
#[derive(Debug, Default)]
pub struct Holdings {
    /// Files, links and folders, there or not, each with the id of a blob when git has the same content.
    pub files: BTreeMap<String, Option<String>>,
    /// The paths whose index entries change.
    pub index: BTreeSet<String>,
    /// Blobs that only the index holds.
    pub staged: BTreeSet<String>,
    /// Full names.
    pub refs: BTreeSet<String>,
    /// Commits that stay reachable afterwards, whose history needs no copy.
    pub kept: BTreeSet<String>,
    pub stashes: BTreeSet<String>,
    /// HEAD changes its branch or commit.
    pub head: bool,
    /// The tree is a linked one, and goes away whole.
    pub is_removed: bool,
}

impl Holdings {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
            && self.index.is_empty()
            && self.refs.is_empty()
            && self.stashes.is_empty()
            && !self.head
    }
}
