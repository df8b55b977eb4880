//! Copies the present state of what is at stake into the store.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{Cursor, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::disk;
use super::save::{Node, Part, Save};
use super::store::{Prepared, Store};
use crate::git::{Git, Version};
use crate::model::{Holdings, Stake};

/// What one call may have saved. Clean files do not count, since git has them.
pub const MAX_SAVE_BYTES: u64 = 256 << 20;
pub const MAX_SAVE_FILES: usize = 20_000;
/// So few clean files are copied all the same, if small: a checkout's filters need not give back the very same bytes.
const COPIED_CLEAN_FILES: usize = 200;
const COPIED_CLEAN_BYTES: u64 = 256 << 10;
/// The store is tidied at once after a file of this size.
const LARGE_BYTES: u64 = 8 << 20;
/// An entry made by `git add -N` has the empty blob, whose ids start so.
const EMPTY_BLOBS: [&str; 2] = ["e69de29bb2d1d643", "473a0f4c3be8a936"];

type Entries = BTreeMap<String, Vec<Version>>;

impl Store {
    /// Nothing when the stake holds nothing.
    pub fn prepare(&self, stake: &Stake, from: &Path) -> Result<Option<(Save, Prepared)>> {
        let mut trees = stake
            .trees
            .iter()
            .filter(|(_, holdings)| !holdings.is_empty())
            .peekable();
        if trees.peek().is_none() {
            return Ok(None);
        }
        let writing = self.begin_writing()?;
        let parts = trees
            .map(|(top, holdings)| self.part(top, holdings))
            .collect::<Result<_>>()?;
        let save = Save::new(
            stake.occasion,
            stake.what.clone(),
            self.name_of(from),
            parts,
        );
        let prepared = self.prepared(&save, writing)?;
        Ok(Some((save, prepared)))
    }

    /// What is at this path, with any content stored. A pipe, socket or device counts as nothing.
    pub(super) fn node(&self, file: &Path) -> Result<Node> {
        let unreadable = || format!("cannot read {}", file.display());
        let found = match file.symlink_metadata() {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(Node::Absent);
            }
            other => other.with_context(unreadable)?,
        };
        let mode = disk::mode(&found);
        Ok(if found.is_symlink() {
            Node::Link {
                target: file
                    .read_link()?
                    .to_str()
                    .with_context(unreadable)?
                    .to_owned(),
            }
        } else if found.is_dir() {
            Node::Folder { mode }
        } else if found.is_file() {
            if found.len() > LARGE_BYTES {
                self.make_tidying_due();
            }
            Node::File {
                mode,
                hash: self.put(File::open(file).with_context(unreadable)?)?,
            }
        } else {
            Node::Absent
        })
    }

    fn part(&self, top: &Path, holdings: &Holdings) -> Result<Part> {
        let git = Git::at(top);
        let mut part = Part {
            tree: self.name_of(top),
            was_removed: holdings.is_removed,
            ..Part::default()
        };
        let copies_clean = holdings.files.values().flatten().count() <= COPIED_CLEAN_FILES;
        for (path, blob) in &holdings.files {
            let file = top.join(path);
            let is_left_to_git = |found: &std::fs::Metadata| {
                found.is_file() && !(copies_clean && found.len() <= COPIED_CLEAN_BYTES)
            };
            let node = match blob
                .as_ref()
                .and_then(|id| Some((id, file.symlink_metadata().ok().filter(is_left_to_git)?)))
            {
                Some((id, found)) => Node::Committed {
                    mode: Some(disk::mode(&found)),
                    version: Version::blob(id),
                },
                None => self.node(&file)?,
            };
            part.files.insert(path.clone(), node);
        }
        if !top.join(".git").exists() {
            return Ok(part);
        }
        (part.index, part.intended) = index_of(&git, &holdings.index)?;
        if !holdings.stashes.is_empty() {
            part.stashes = git
                .stashes()?
                .into_iter()
                .filter(|stash| holdings.stashes.contains(&stash.id))
                .collect();
        }
        let mut others = holdings.kept.clone();
        let mut tips: BTreeSet<String> = holdings
            .stashes
            .iter()
            .chain(&holdings.staged)
            .cloned()
            .collect();
        if holdings.head || !holdings.refs.is_empty() || !holdings.stashes.is_empty() {
            let mut refs = git.refs(false)?;
            let (commit, branch) = (
                refs.remove("HEAD"),
                git.branch()?.map(|name| format!("refs/heads/{name}")),
            );
            if holdings.head {
                tips.extend(commit.clone().filter(|_| branch.is_none()));
                part.head = branch.or(commit);
            }
            refs.remove("refs/stash");
            part.refs = refs
                .extract_if(.., |name, _| holdings.refs.contains(name))
                .collect();
            tips.extend(part.refs.values().cloned());
            others.extend(refs.into_values());
        }
        part.pack = self.pack(&git, &tips, &others)?;
        Ok(part)
    }

    /// Stores the objects that only `tips` reach, which a `git gc` could take once those are gone.
    pub(super) fn pack(
        &self,
        git: &Git,
        tips: &BTreeSet<String>,
        others: &BTreeSet<String>,
    ) -> Result<Option<String>> {
        let pack = if tips.is_empty() {
            None
        } else {
            git.pack(tips, others)?
        };
        let store = |pack: Vec<u8>| {
            ensure!(
                pack.len() as u64 <= MAX_SAVE_BYTES,
                "its commits are over the limit of {} MiB",
                MAX_SAVE_BYTES >> 20
            );
            self.put(Cursor::new(pack))
        };
        pack.map(store).transpose()
    }
}

/// The index entries of these paths, and which of them are only intended.
pub(super) fn index_of(git: &Git, paths: &BTreeSet<String>) -> Result<(Entries, BTreeSet<String>)> {
    let mut indexed = git.indexed(&paths.iter().map(String::as_str).collect::<Vec<_>>())?;
    let index: Entries = paths
        .iter()
        .map(|path| {
            (
                path.clone(),
                indexed.remove(path).unwrap_or_default().versions,
            )
        })
        .collect();
    let is_empty = |version: &Version| EMPTY_BLOBS.iter().any(|id| version.id.starts_with(id));
    let empty: Vec<&str> = index
        .iter()
        .filter(|(_, versions)| versions.iter().any(is_empty))
        .map(|(path, _)| path.as_str())
        .collect();
    let changed = if empty.is_empty() {
        Vec::new()
    } else {
        git.changed(&empty, true)?
    };
    let intended = changed
        .into_iter()
        .filter(|file| file.index.is_empty() && empty.contains(&file.path.as_str()))
        .map(|file| file.path)
        .collect();
    Ok((index, intended))
}
