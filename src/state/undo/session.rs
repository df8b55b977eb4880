//! What one session knows of one work tree: which work came before it, and how its current turn began.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::checkpoint::{Checkpoint, Seen};
use super::disk::{self, Stamp, Time};
use super::store::{SESSIONS, Store, hash_of};
use crate::git::Git;
use crate::model::Session;
use crate::util::{paths, text};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub version: u32,
    pub tree: String,
    pub started: Time,
    /// What was uncommitted when the session began, and what a person changed between its turns.
    pub earlier: BTreeMap<String, Seen>,
    pub earlier_folders: Vec<String>,
    /// The branches and stashes that the session began with.
    pub tips: BTreeSet<String>,
    #[serde(default)]
    pub stashes: BTreeSet<String>,
    pub turn: Checkpoint,
    /// The uncommitted files as the turn left them, once it has ended.
    pub left: Option<BTreeMap<String, Stamp>>,
    /// What this turn's end has already reported as gone.
    pub told: BTreeSet<String>,
}

fn prefix(session: &Session) -> String {
    text::sha256(&session.id)[..16].to_owned()
}

impl Store {
    pub(super) fn record_file(&self, session: &Session, top: &Path) -> PathBuf {
        let name = format!(
            "{}.{}.json",
            prefix(session),
            &text::sha256(self.name_of(top))[..12]
        );
        self.folder.join(SESSIONS).join(name)
    }

    /// For a linked tree that was made during the session, in which nothing is earlier work.
    pub(super) fn for_a_new_tree(&self, session: &Session, top: &Path) -> Option<Record> {
        let is_own = |file: &PathBuf| {
            file.file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(&prefix(session)))
        };
        let link = Some(top.join(".git")).filter(|link| link.is_file())?;
        let Record { started, tips, .. } =
            Self::read_json(&self.files_in(SESSIONS).find(is_own)?).ok()??;
        (Stamp::of(&link).changed >= started).then(|| Record {
            started,
            tips,
            ..Record::default()
        })
    }
}

/// Tells a session's own work in one tree from what came before it.
pub struct Earlier {
    top: PathBuf,
    /// Nothing where no start was recorded, so that all work is earlier.
    record: Option<Record>,
    popped: OnceCell<BTreeSet<String>>,
}

impl Earlier {
    pub fn load(store: Option<&Store>, session: Option<&Session>, top: &Path) -> Self {
        // With no id, one session cannot be told from the next.
        let record = store
            .zip(session.filter(|session| !session.id.is_empty()))
            .and_then(|(store, session)| {
                let own = Store::read_json(&store.record_file(session, top)).ok()?;
                own.or_else(|| store.for_a_new_tree(session, top))
            });
        Self {
            top: top.to_owned(),
            record,
            popped: OnceCell::new(),
        }
    }

    /// Whether this uncommitted file holds any earlier work. `head` is HEAD's blob for it.
    pub fn has_file(&self, path: &str, head: Option<&str>) -> bool {
        let Some(record) = &self.record else {
            return true;
        };
        let file = self.top.join(path);
        let (stamp, hash) = (
            Stamp::of(&file),
            std::cell::LazyCell::new(|| hash_of(&file)),
        );
        let is_same = |seen: &Seen| {
            seen.stamp.size == stamp.size
                && seen
                    .node
                    .as_ref()
                    .and_then(|node| node.hash())
                    .is_none_or(|known| Some(known) == hash.as_deref())
        };
        // Once HEAD's version has changed, what the file held has been committed.
        let is_in_place = record.earlier.get(path).is_some_and(|seen| {
            seen.stamp != Stamp::default() && (seen.head.as_deref() == head || is_same(seen))
        });
        let was_moved_here = || {
            stamp.size > 0
                && record
                    .earlier
                    .iter()
                    .filter(|(old, seen)| {
                        is_same(seen)
                            || (seen.head.is_none()
                                && text::base_name(old) == text::base_name(path))
                    })
                    .any(|(old, _)| !self.top.join(old).exists())
        };
        let is_unlisted = || {
            let born = file
                .symlink_metadata()
                .and_then(|found| found.created())
                .map_or(0, disk::time);
            born < record.started
                && record
                    .earlier_folders
                    .iter()
                    .any(|folder| paths::below(folder, path).is_some())
        };
        is_in_place
            || (stamp != Stamp::default() && stamp.changed < record.started)
            || was_moved_here()
            || is_unlisted()
            || self
                .popped
                .get_or_init(|| self.popped(record).unwrap_or_default())
                .contains(path)
    }

    /// The paths in the stashes that the session began with, and has since taken off the list.
    fn popped(&self, record: &Record) -> Result<BTreeSet<String>> {
        if record.stashes.is_empty() {
            return Ok(BTreeSet::new());
        }
        let git = Git::at(&self.top);
        let left: BTreeSet<String> = git.stashes()?.into_iter().map(|stash| stash.id).collect();
        let ids = git.only_from(record.stashes.difference(&left), git.refs(false)?.values())?;
        let commits = git.commits(&ids)?;
        let entries = commits
            .iter()
            .filter_map(|commit| commit.against_parents.first());
        Ok(entries
            .flatten()
            .map(|entry| entry.path().to_owned())
            .collect())
    }

    /// Whether earlier work was uncommitted at this path, so that a commit or a stash of it may hold some.
    pub fn had_path(&self, path: &str) -> bool {
        self.record
            .as_ref()
            .is_none_or(|record| record.earlier.contains_key(path))
    }

    /// The commits that the session began with. Nothing when all are earlier.
    pub fn tips(&self) -> Option<&BTreeSet<String>> {
        self.record.as_ref().map(|record| &record.tips)
    }
}
