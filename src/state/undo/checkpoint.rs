//! The uncommitted state of a work tree at a turn's start, from one `git status`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::disk::{self, Stamp, Time};
use super::save::{self, Node};
use super::store::{Store, hash_of};
use super::worth::Worth;
use crate::git::{Git, Standing, Stash, Tracking, Version};
use crate::util::paths;
use crate::util::text::base_name;

/// A turn's start must stay quick, so beyond these a file is noted and not copied.
const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_COPIED_BYTES: u64 = 64 << 20;
const MAX_COPIED_FILES: usize = 5000;
/// An ignored folder with more entries is not listed at all.
const MAX_FOLDER_ENTRIES: usize = 500;
/// A file's times may be as coarse as this, so one that changed more recently is read again.
const CLOCK_STEP: Time = 2_000_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Seen {
    pub stamp: Stamp,
    /// Nothing for a file that was not copied.
    pub node: Option<Node>,
    /// HEAD's blob for the path.
    pub head: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    pub id: String,
    pub at: Time,
    pub files: BTreeMap<String, Seen>,
    /// The entries that differ from HEAD.
    pub index: BTreeMap<String, Vec<Version>>,
    pub pack: Option<String>,
    /// HEAD and the branches.
    pub refs: BTreeMap<String, String>,
    pub stashes: Vec<Stash>,
    /// Folders whose files were not listed.
    pub unlisted: Vec<String>,
}

/// A work tree as git lists it now.
pub(super) struct Listing {
    /// Files only, without what tools make again, the tracked first and the ignored last.
    pub files: Vec<Standing>,
    pub refs: BTreeMap<String, String>,
    pub stashes: Vec<Stash>,
    unlisted: Vec<String>,
}

impl Listing {
    pub fn of(git: &Git, top: &Path, worth: &Worth) -> Result<Self> {
        let (standings, history) = std::thread::scope(|scope| {
            let history = scope.spawn(|| anyhow::Ok((git.refs(true)?, git.stashes()?)));
            (git.standings(), history.join())
        });
        let (mut standings, (refs, stashes)) = (
            standings?,
            history.map_err(|_| anyhow!("cannot list the branches"))??,
        );
        let mut listing = Self {
            files: Vec::new(),
            refs,
            stashes,
            unlisted: Vec::new(),
        };
        let built = build_folders(&Git::at(top), &standings, worth)?;
        standings.sort_by_key(|file| file.tracking as u8);
        for file in standings {
            let path = file.path.trim_end_matches('/');
            let is_built = match file.tracking {
                Tracking::Tracked => false,
                Tracking::Untracked => {
                    paths::folders_above(&file.path).any(|folder| built.contains(folder))
                }
                Tracking::Ignored => path
                    .split('/')
                    .any(|name| worth.is_rebuildable_if_ignored(name)),
            };
            if is_built
                || (file.tracking != Tracking::Tracked
                    && (worth.is_rebuildable_file(&file.path) || worth.is_disposable(path)))
            {
                continue;
            }
            if !file.path.ends_with('/') {
                listing.files.push(file);
            } else if let Some(inner) = files_below(top, path, worth) {
                listing.files.extend(inner.into_iter().map(|path| Standing {
                    path,
                    ..file.clone()
                }));
            } else {
                listing.unlisted.push(path.to_owned());
            }
        }
        Ok(listing)
    }

    pub fn stamps(&self, top: &Path) -> BTreeMap<String, Stamp> {
        self.files
            .iter()
            .map(|file| (file.path.clone(), Stamp::of(&top.join(&file.path))))
            .collect()
    }
}

/// The folders of untracked files that are named like a build's and hold nothing tracked.
fn build_folders(git: &Git, standings: &[Standing], worth: &Worth) -> Result<BTreeSet<String>> {
    let untracked = standings
        .iter()
        .filter(|file| file.tracking == Tracking::Untracked);
    let folders: BTreeSet<&str> = untracked
        .flat_map(|file| paths::folders_above(&file.path))
        .collect();
    let mut named: BTreeSet<&str> = folders
        .into_iter()
        .filter(|folder| worth.is_rebuildable_folder(base_name(folder)))
        .collect();
    let tracked = git.indexed(&named.iter().copied().collect::<Vec<_>>())?;
    for folder in tracked.keys().flat_map(|path| paths::folders_above(path)) {
        named.remove(folder);
    }
    Ok(named.into_iter().map(str::to_owned).collect())
}

/// Nothing for a folder that is too large, a cache, or a repository of its own.
fn files_below(top: &Path, folder: &str, worth: &Worth) -> Option<Vec<String>> {
    let start = top.join(folder);
    if Worth::is_marked_as_cache(&start) {
        return None;
    }
    let is_wanted = |entry: &walkdir::DirEntry| {
        !entry.file_type().is_dir()
            || !worth.is_rebuildable_folder(&entry.file_name().to_string_lossy())
    };
    let mut files = Vec::new();
    for (count, entry) in walkdir::WalkDir::new(start)
        .into_iter()
        .filter_entry(is_wanted)
        .enumerate()
    {
        let entry = entry
            .ok()
            .filter(|entry| count < MAX_FOLDER_ENTRIES && entry.file_name() != ".git")?;
        let path = paths::slashed(entry.path().strip_prefix(top).ok()?);
        if !entry.file_type().is_dir()
            && !worth.is_rebuildable_file(&path)
            && !worth.is_disposable(&path)
        {
            files.push(path);
        }
    }
    Some(files)
}

impl Checkpoint {
    /// Only what has changed since `previous` is read.
    pub(super) fn take(
        store: &Store,
        top: &Path,
        listing: &Listing,
        previous: &Self,
    ) -> Result<Self> {
        let at = disk::now();
        let (refs, stashes, unlisted) = (
            listing.refs.clone(),
            listing.stashes.clone(),
            listing.unlisted.clone(),
        );
        let mut taken = Self {
            id: save::new_id(at),
            at,
            refs,
            stashes,
            unlisted,
            ..Self::default()
        };
        let mut room = MAX_COPIED_BYTES;
        for standing in &listing.files {
            // A file that was removed from the index is listed twice, and first with what HEAD has.
            if taken.files.contains_key(&standing.path) {
                continue;
            }
            let file = top.join(&standing.path);
            let stamp = Stamp::of(&file);
            let fits =
                stamp.size <= MAX_FILE_BYTES.min(room) && taken.files.len() < MAX_COPIED_FILES;
            let known = previous
                .files
                .get(&standing.path)
                .filter(|seen| previous.is_settled(seen, stamp))
                .and_then(|seen| seen.node.clone());
            // One file that cannot be read should not cost the others their copies.
            let node = known.or_else(|| fits.then(|| store.node(&file).ok()).flatten());
            room = room.saturating_sub(if node.is_some() { stamp.size } else { 0 });
            taken.files.insert(
                standing.path.clone(),
                Seen {
                    stamp,
                    node,
                    head: standing.head.as_ref().map(|head| head.id.clone()),
                },
            );
            if standing.is_staged {
                taken
                    .index
                    .insert(standing.path.clone(), standing.index.clone());
            }
        }
        let staged = taken
            .index
            .values()
            .flatten()
            .filter(|version| !version.is_submodule())
            .map(|version| version.id.clone());
        taken.pack = if taken.index == previous.index {
            previous.pack.clone()
        } else {
            store.pack(&Git::at(top), &staged.collect(), &BTreeSet::new())?
        };
        Ok(taken)
    }

    fn is_settled(&self, seen: &Seen, now: Stamp) -> bool {
        seen.stamp == now && now.changed + CLOCK_STEP < self.at
    }

    /// Whether the file is still as it was seen.
    pub(super) fn still_has(&self, seen: &Seen, file: &Path) -> bool {
        let now = Stamp::of(file);
        match &seen.node {
            _ if self.is_settled(seen, now) => true,
            Some(Node::File { hash, mode }) => {
                now.size == seen.stamp.size
                    && file
                        .symlink_metadata()
                        .is_ok_and(|found| disk::mode(&found) == *mode)
                    && hash_of(file).as_ref() == Some(hash)
            }
            Some(Node::Link { target }) => {
                file.read_link().is_ok_and(|now| now == Path::new(target))
            }
            _ => seen.stamp == now,
        }
    }

    pub(super) fn tips(&self) -> impl Iterator<Item = &String> {
        self.refs
            .values()
            .chain(self.stashes.iter().map(|stash| &stash.id))
    }

    pub(super) fn hashes(&self) -> impl Iterator<Item = &str> {
        self.files
            .values()
            .filter_map(|seen| seen.node.as_ref()?.hash())
            .chain(self.pack.as_deref())
    }
}
