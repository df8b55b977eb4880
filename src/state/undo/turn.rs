//! A turn's start and end: the checkpoint, and the save of whatever the turn deleted or overwrote by any means.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Context, Result};

use super::checkpoint::{Checkpoint, Listing};
use super::disk::{self, Stamp, Time};
use super::save::{Node, Part, Save, VERSION};
use super::session::Record;
use super::store::{SESSIONS, Store, hash_of};
use super::worth::Worth;
use crate::git::{Git, Tracking};
use crate::model::{Occasion, Session};
use crate::util::paths;
use crate::util::text::base_name;

/// The clock that stamps files may lag the system's by this much.
const CLOCK_LAG: Time = 10_000;
/// With more new commits, as after a pull, only the newest are searched for a file that has left the tree.
const MAX_COMMITS: usize = 200;

pub struct Turns<'a> {
    pub store: &'a Store,
    pub git: &'a Git,
    pub worth: &'a Worth,
}

impl Turns<'_> {
    fn top(&self) -> Result<&Path> {
        paths::git_root(&self.git.root).context("this is not a git repository")
    }

    /// Takes the checkpoint. Without `is_prompt` a session that is already known, as one that resumes is, keeps its own.
    pub fn begin(&self, session: &Session, is_prompt: bool) -> Result<()> {
        let (store, top) = (self.store, self.top()?);
        let (file, now) = (store.record_file(session, top), disk::now());
        if !is_prompt && file.exists() {
            return Ok(());
        }
        let writing = store.begin_writing()?;
        let known: Option<Record> = Store::read_json(&file)?;
        let listing = Listing::of(self.git, top, self.worth)?;
        let nothing = Checkpoint::default();
        let turn = Checkpoint::take(
            store,
            top,
            &listing,
            known.as_ref().map_or(&nothing, |known| &known.turn),
        )?;
        let mut record = if let Some(mut record) = known {
            match record.left.take() {
                Some(left) => record.earlier.extend(
                    turn.files
                        .iter()
                        .filter(|(path, seen)| left.get(*path) != Some(&seen.stamp))
                        .map(|(path, seen)| (path.clone(), seen.clone())),
                ),
                // The turn was cut off, or its end never reached a hook.
                None => self.keep(&self.changes(&record, &listing)?)?,
            }
            record
        } else if let Some(record) = store.for_a_new_tree(session, top) {
            record
        } else {
            Record {
                started: now - CLOCK_LAG,
                earlier: turn.files.clone(),
                earlier_folders: turn.unlisted.clone(),
                tips: turn.tips().cloned().collect(),
                stashes: turn.stashes.iter().map(|stash| stash.id.clone()).collect(),
                ..Record::default()
            }
        };
        (record.version, record.tree, record.turn, record.told) =
            (VERSION, store.name_of(top), turn, BTreeSet::new());
        store.write_json(&file, &record)?;
        drop(writing);
        store.tidy_if_due();
        Ok(())
    }

    /// Saves what the turn changed. Gives the save's id, and the work that is gone and has not been reported yet.
    pub fn end(&self, session: &Session) -> Result<Option<(String, Vec<String>)>> {
        let top = self.top()?;
        let file = self.store.record_file(session, top);
        let Some(mut record) = Store::read_json::<Record>(&file)? else {
            return Ok(None);
        };
        let _writing = self.store.begin_writing()?;
        let listing = Listing::of(self.git, top, self.worth)?;
        let save = self.changes(&record, &listing)?;
        self.keep(&save)?;
        let vanished = save.parts.iter().flat_map(|part| &part.vanished);
        let news: Vec<String> = vanished
            .filter(|path| record.told.insert((*path).clone()))
            .cloned()
            .collect();
        record.left = Some(listing.stamps(top));
        self.store.write_json(&file, &record)?;
        Ok((!news.is_empty()).then_some((save.id, news)))
    }

    /// What each turn that has not ended has changed so far.
    pub fn unfinished(&self) -> Result<Vec<Save>> {
        let top = self.top()?;
        let records = self
            .store
            .files_in(SESSIONS)
            .filter_map(|file| Store::read_json::<Record>(&file).transpose());
        let mut records: Vec<Record> = records.collect::<Result<_>>()?;
        records.retain(|record| record.tree == self.store.name_of(top));
        // A session that was opened and left would otherwise be charged with all that has happened since.
        let latest = records
            .iter()
            .max_by_key(|record| record.turn.at)
            .filter(|record| record.left.is_none());
        let save = latest
            .map(|record| self.changes(record, &Listing::of(self.git, top, self.worth)?))
            .transpose()?;
        Ok(save
            .into_iter()
            .filter(|save| !save.parts.is_empty())
            .collect())
    }

    /// A turn may end more than once, and each time its save is replaced.
    fn keep(&self, save: &Save) -> Result<()> {
        let file = self.store.save_file(&save.id);
        if save.parts.is_empty() {
            crate::util::private::remove(&file)
        } else {
            self.store.write_json(&file, save)
        }
    }

    fn changes(&self, record: &Record, now: &Listing) -> Result<Save> {
        let (top, then) = (self.top()?, &record.turn);
        let mut part = Part {
            tree: record.tree.clone(),
            ..Part::default()
        };
        // A running program keeps writing to its database, which is no part of the turn.
        let is_live = |path: &str| {
            [".db", ".sqlite"]
                .iter()
                .any(|ending| base_name(path).contains(ending))
                && Stamp::of(&top.join(path)).size > 0
        };
        for (path, seen) in then
            .files
            .iter()
            .filter(|(path, seen)| !then.still_has(seen, &top.join(path)) && !is_live(path))
        {
            part.files.extend(
                seen.node
                    .clone()
                    .filter(Node::has_content)
                    .map(|node| (path.clone(), node)),
            );
        }
        let mut committed: BTreeMap<String, _> = now
            .files
            .iter()
            .filter(|file| file.tracking == Tracking::Tracked)
            .map(|file| (file.path.clone(), file.head.clone()))
            .collect();
        let (old_head, head) = (then.refs.get("HEAD"), now.refs.get("HEAD"));
        if let Some((old, new)) = old_head.zip(head).filter(|(old, new)| old != new) {
            committed.extend(
                Git::at(top)
                    .differences(&["diff-tree", old, new], &[])
                    .unwrap_or_default()
                    .into_iter()
                    .map(|change| (change.path, change.old)),
            );
        }
        for (path, version) in committed
            .iter()
            .filter(|(path, _)| old_head.is_some() && !then.files.contains_key(*path))
        {
            let version = version.clone().filter(|version| !version.is_submodule());
            part.files.extend(version.map(|version| {
                (
                    path.clone(),
                    Node::Committed {
                        mode: None,
                        version,
                    },
                )
            }));
        }
        // After a commit, the old entries would stage its reversal.
        if old_head == head {
            let staged_now: BTreeMap<&String, _> = now
                .files
                .iter()
                .filter(|file| file.is_staged)
                .map(|file| (&file.path, &file.index))
                .collect();
            for path in part
                .files
                .keys()
                .filter(|path| then.index.get(*path) != staged_now.get(path).copied())
            {
                let in_head = || Vec::from_iter(committed.get(path).cloned().flatten());
                part.index.insert(
                    path.clone(),
                    then.index.get(path).cloned().unwrap_or_else(in_head),
                );
            }
            part.pack = then.pack.clone().filter(|_| !part.index.is_empty());
        }
        part.refs = then
            .refs
            .iter()
            .filter(|(name, _)| *name != "HEAD" && !now.refs.contains_key(*name))
            .map(|(name, id)| (name.clone(), id.clone()))
            .collect();
        part.stashes = then
            .stashes
            .iter()
            .filter(|old| now.stashes.iter().all(|stash| stash.id != old.id))
            .cloned()
            .collect();
        part.vanished = self.vanished(then, now, &part)?;
        let parts = Vec::from_iter(Some(part).filter(|part| !part.is_empty()));
        Ok(Save {
            id: then.id.clone(),
            at: then.at,
            ..Save::new(
                Occasion::Turn,
                "an agent's turn".into(),
                record.tree.clone(),
                parts,
            )
        })
    }

    /// The uncommitted files that are now gone or clean, and were not moved, committed or stashed.
    fn vanished(&self, then: &Checkpoint, now: &Listing, part: &Part) -> Result<BTreeSet<String>> {
        let top = self.top()?;
        let listed: HashSet<&String> = now.files.iter().map(|file| &file.path).collect();
        let is_gone = |path: &&String| {
            let size = Stamp::of(&top.join(path)).size;
            then.files.get(*path).is_some_and(|seen| {
                seen.stamp.size > 0
                    && (size == 0 || (seen.head.is_some() && !listed.contains(*path)))
            })
        };
        let mut gone: BTreeSet<String> = part.files.keys().filter(is_gone).cloned().collect();
        if gone.is_empty() {
            return Ok(gone);
        }
        let git = Git::at(top);
        let tips = now
            .refs
            .values()
            .chain(now.stashes.iter().map(|stash| &stash.id));
        let mut commits = git.only_from(tips, then.tips())?;
        commits.truncate(MAX_COMMITS);
        let commits = if commits.is_empty() {
            Vec::new()
        } else {
            git.commits(&commits)?
        };
        let in_commits = commits
            .iter()
            .filter_map(|commit| commit.against_parents.first())
            .flatten()
            .filter_map(|entry| Some(&entry.new.as_ref()?.path));
        let in_commits: HashSet<&String> = in_commits.collect();
        let arrived: Vec<&String> = listed
            .iter()
            .chain(&in_commits)
            .copied()
            .filter(|path| !then.files.contains_key(*path))
            .collect();
        let sizes: HashSet<u64> = gone
            .iter()
            .map(|path| then.files[path].stamp.size)
            .collect();
        let hashes: HashSet<String> = arrived
            .iter()
            .map(|path| top.join(path))
            .filter(|file| sizes.contains(&Stamp::of(file).size))
            .filter_map(|file| hash_of(&file))
            .collect();
        // One that was moved and then edited is known only by its name.
        let names: HashSet<&str> = arrived.iter().map(|path| base_name(path)).collect();
        gone.retain(|path| {
            !in_commits.contains(path)
                && (top.join(path).exists() || !names.contains(base_name(path)))
                && part.files[path]
                    .hash()
                    .is_none_or(|hash| !hashes.contains(hash))
        });
        Ok(gone)
    }
}
