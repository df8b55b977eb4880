//! Brings a save back. What it would replace is saved first, and each file is replaced in one step.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::capture::index_of;
use super::disk;
use super::save::{Node, Part, Save};
use super::store::{STAGING, Store, digest, hash_of};
use crate::git::{Git, Stash};
use crate::model::{Holdings, Occasion, Stake};
use crate::util::paths;

/// No hook of the repository's has anything to say about putting things back.
const WITHOUT_HOOKS: [&str; 2] = ["-c", "core.hooksPath=/dev/null"];

/// The right to restore, which one process has at a time.
pub struct Restorer<'s> {
    store: &'s Store,
    _locks: [File; 2],
}

/// Whether a folder on the way to this path is a file or a link now. Nothing is read or written through one.
fn blocker<'p>(top: &Path, path: &'p str) -> Option<&'p str> {
    let folders: Vec<&str> = paths::folders_above(path)
        .filter(|folder| !folder.is_empty())
        .collect();
    folders.into_iter().rev().find(|folder| {
        top.join(folder)
            .symlink_metadata()
            .is_ok_and(|found| !found.is_dir())
    })
}

fn is_in_place(top: &Path, path: &str, node: &Node) -> bool {
    let file = top.join(path);
    let Some(found) = file
        .symlink_metadata()
        .ok()
        .filter(|_| blocker(top, path).is_none())
    else {
        return *node == Node::Absent;
    };
    match node {
        Node::Absent => false,
        Node::Folder { mode } => found.is_dir() && disk::mode(&found) == *mode,
        Node::Link { target } => file.read_link().is_ok_and(|now| now == Path::new(target)),
        Node::File { mode, hash } => {
            disk::mode(&found) == *mode && hash_of(&file).as_ref() == Some(hash)
        }
        Node::Committed { mode, version } => {
            found.is_file() && *mode == Some(disk::mode(&found)) && version.is_of(&file)
        }
    }
}

impl<'s> Restorer<'s> {
    pub fn new(store: &'s Store) -> Result<Self> {
        let (writing, alone) = (store.begin_writing()?, store.lock_file("restoring")?);
        alone.lock().context("cannot lock the undo store")?;
        Ok(Self {
            store,
            _locks: [writing, alone],
        })
    }

    /// The part without all that is already as it has it. Every file that remains has its content in the store.
    pub fn differing(&self, mut part: Part) -> Result<Part> {
        let top = self.store.tree(&part.tree);
        for path in part.files.keys().chain(part.index.keys()) {
            let is_inside = paths::join("", path) == *path
                && !paths::is_absolute(path)
                && !path.starts_with("../")
                && !path.starts_with(".git/");
            ensure!(is_inside, "the save names a path outside its work tree");
        }
        part.was_removed &= !top.join(".git").exists();
        // Until a removed tree is back, any other reaches the same objects and refs.
        let git = Git::at(if top.join(".git").exists() {
            top.clone()
        } else {
            self.store.tree("")
        });
        part.files
            .retain(|path, node| !is_in_place(&top, path, node));
        self.fetch_committed(&git, &mut part.files)?;
        part.files
            .retain(|path, node| !is_in_place(&top, path, node));
        if git.root != top {
            return Ok(part);
        }
        let (index, intended) = index_of(&git, &part.index.keys().cloned().collect())?;
        part.index.retain(|path, versions| {
            index.get(path) != Some(versions)
                || intended.contains(path) != part.intended.contains(path)
        });
        if !part.refs.is_empty() || part.head.is_some() {
            let refs = git.refs(true)?;
            part.refs.retain(|name, id| refs.get(name) != Some(id));
            let head = git
                .branch()?
                .map(|name| format!("refs/heads/{name}"))
                .or_else(|| refs.get("HEAD").cloned());
            part.head = part.head.filter(|saved| Some(saved) != head.as_ref());
        }
        if !part.stashes.is_empty() {
            let stashes = git.stashes()?;
            part.stashes
                .retain(|saved| stashes.iter().all(|stash| stash.id != saved.id));
        }
        Ok(part)
    }

    /// Has git write the files that were left to it, and stores them like any other.
    fn fetch_committed(&self, git: &Git, files: &mut BTreeMap<String, Node>) -> Result<()> {
        let version_of = |(path, node): (&String, &Node)| {
            if let Node::Committed { version, .. } = node {
                Some((path.clone(), version.clone()))
            } else {
                None
            }
        };
        let versions: BTreeMap<_, _> = files.iter().filter_map(version_of).collect();
        if versions.is_empty() {
            return Ok(());
        }
        let scratch = tempfile::tempdir_in(self.store.folder.join(STAGING))?;
        let folder = scratch.path().join("files");
        git.check_out(&versions, &folder)
            .context("git no longer has a committed file of this save")?;
        for (path, node) in files {
            if let Node::Committed { mode: saved, .. } = *node {
                *node = self.store.node(&folder.join(path))?;
                if let Node::File { mode, .. } = node {
                    *mode = saved.unwrap_or(*mode);
                }
            }
        }
        Ok(())
    }

    /// Restores parts that `differing` gave. Gives the save of what they replaced.
    pub fn restore(&self, parts: &[Part], what: String, from: &Path) -> Result<Option<Save>> {
        let mut stake = Stake {
            occasion: Occasion::Undo,
            what,
            ..Stake::default()
        };
        for part in parts {
            let top = self.store.tree(&part.tree);
            for hash in part
                .files
                .values()
                .filter_map(Node::hash)
                .chain(part.pack.as_deref())
            {
                let stored = self
                    .store
                    .content(hash)
                    .and_then(|content| digest(content, std::io::sink()));
                ensure!(
                    stored.is_ok_and(|stored| stored == hash),
                    "the stored copy is damaged, so nothing was changed"
                );
            }
            if let Some(pack) = &part.pack {
                let git = Git::at(if top.join(".git").exists() {
                    top.clone()
                } else {
                    self.store.tree("")
                });
                let mut objects = Vec::new();
                self.store.content(pack)?.read_to_end(&mut objects)?;
                git.feed(&["unpack-objects", "-q"], &objects)?;
            }
            stake.trees.insert(top.clone(), replaced(&top, part)?);
        }
        let before = self
            .store
            .prepare(&stake, from)?
            .map(|(save, prepared)| prepared.keep().map(|()| save))
            .transpose()?;
        parts.iter().try_for_each(|part| self.apply(part))?;
        Ok(before)
    }

    fn apply(&self, part: &Part) -> Result<()> {
        let top = self.store.tree(&part.tree);
        if let Some(head) = part.head.as_ref().filter(|_| part.was_removed) {
            let (place, start) = (paths::slashed(&top), head.trim_start_matches("refs/heads/"));
            let added = Git::at(self.store.tree("")).run(
                &[
                    &WITHOUT_HOOKS[..],
                    &["worktree", "add", "--force", "--", &place, start],
                ]
                .concat(),
            );
            // Its branch may be gone since. The files matter more, and still come back.
            drop(added);
        }
        let (absent, present): (Vec<_>, Vec<_>) = part
            .files
            .iter()
            .partition(|(_, node)| **node == Node::Absent);
        for (path, _) in absent
            .iter()
            .rev()
            .filter(|(path, _)| blocker(&top, path).is_none())
        {
            remove(&top.join(path))?;
            let emptied = paths::folders_above(path)
                .take_while(|folder| !folder.is_empty() && !part.files.contains_key(*folder));
            let _ = emptied
                .map(|folder| top.join(folder))
                .try_for_each(fs::remove_dir);
        }
        for (path, node) in &present {
            self.place(&top, path, node)
                .with_context(|| format!("cannot restore {path}"))?;
        }
        // Last, since a folder's own mode may forbid writing in it.
        for (path, node) in present.iter().rev() {
            if let Node::Folder { mode } = node {
                disk::set_mode(&top.join(path), *mode)?;
            }
        }
        if top.join(".git").exists() {
            restore_git(&Git::at(top), part)
        } else {
            Ok(())
        }
    }

    fn place(&self, top: &Path, path: &str, node: &Node) -> Result<()> {
        let file = top.join(path);
        if let Some(blocker) = blocker(top, path) {
            remove(&top.join(blocker))?;
        }
        let folder = file.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let is_folder = matches!(node, Node::Folder { .. });
        if file
            .symlink_metadata()
            .is_ok_and(|found| found.is_dir() != is_folder)
        {
            remove(&file)?;
        }
        // Made in the store, so that a kill leaves no stray file in the tree, unless that is on another file system.
        let made_in = |staging: &Path| -> Result<()> {
            let staged = match node {
                Node::Link { target } => tempfile::Builder::new()
                    .make_in(staging, |link| disk::make_link(target, link))?
                    .into_temp_path(),
                Node::File { mode, hash } => {
                    let mut staged = tempfile::NamedTempFile::new_in(staging)?;
                    digest(self.store.content(hash)?, &mut staged)?;
                    disk::set_mode(staged.path(), *mode)?;
                    staged.into_temp_path()
                }
                _ => return Ok(fs::create_dir_all(&file)?),
            };
            Ok(staged.persist(&file)?)
        };
        made_in(&self.store.folder.join(STAGING)).or_else(|_| made_in(folder))
    }
}

fn remove(file: &Path) -> Result<()> {
    let removed = match file.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(file),
        Ok(_) => fs::remove_file(file),
        Err(_) => Ok(()),
    };
    removed.with_context(|| format!("cannot remove {}", file.display()))
}

/// All that restoring the part would change.
fn replaced(top: &Path, part: &Part) -> Result<Holdings> {
    let mut holdings = Holdings {
        index: part.index.keys().cloned().collect(),
        refs: part.refs.keys().cloned().collect(),
        ..Holdings::default()
    };
    for (path, node) in &part.files {
        let path = blocker(top, path).unwrap_or(path);
        holdings.files.insert(path.to_owned(), None);
        if !matches!(node, Node::Folder { .. })
            && top
                .join(path)
                .symlink_metadata()
                .is_ok_and(|found| found.is_dir())
        {
            for entry in walkdir::WalkDir::new(top.join(path)) {
                let entry = entry?;
                let inner = entry.path().strip_prefix(top)?;
                inner.to_str().with_context(|| {
                    format!("cannot save {}, whose name is not UTF-8", inner.display())
                })?;
                holdings.files.insert(paths::slashed(inner), None);
            }
        }
    }
    if top.join(".git").exists() {
        let git = Git::at(top);
        let (index, intended) = index_of(&git, &holdings.index)?;
        let staged = index
            .into_iter()
            .filter(|(path, _)| !intended.contains(path))
            .flat_map(|(_, versions)| versions);
        holdings.staged = staged
            .filter(|version| !version.is_submodule())
            .map(|version| version.id)
            .collect();
        holdings.head = part.head.is_some();
        for id in part.refs.values() {
            holdings.kept.insert(
                git.commit_id(id)?
                    .context("git no longer has a commit of this save")?,
            );
        }
    }
    Ok(holdings)
}

fn restore_git(git: &Git, part: &Part) -> Result<()> {
    let run = |args: &[&str]| git.run(&[&WITHOUT_HOOKS[..], args].concat()).map(drop);
    for (name, id) in &part.refs {
        run(&["update-ref", "-m", "chock undo", "--", name, id])?;
    }
    match &part.head {
        Some(branch) if branch.starts_with("refs/") => {
            run(&["symbolic-ref", "-m", "chock undo", "HEAD", branch])?
        }
        Some(commit) => run(&[
            "update-ref",
            "--no-deref",
            "-m",
            "chock undo",
            "--",
            "HEAD",
            commit,
        ])?,
        None => {}
    }
    if !part.index.is_empty() {
        let entries = part.index.iter().map(|(path, versions)| {
            (
                path,
                if part.intended.contains(path) {
                    &[]
                } else {
                    &versions[..]
                },
            )
        });
        git.set_index(entries, None)?;
        let intended: BTreeSet<&String> = part
            .intended
            .iter()
            .filter(|path| part.index.contains_key(*path) && git.root.join(path).exists())
            .collect();
        intended
            .into_iter()
            .try_for_each(|path| run(&["add", "--force", "--intent-to-add", "--", path]))?;
    }
    if !part.stashes.is_empty() {
        restore_stashes(&git.stashes()?, &part.stashes, run)?;
    }
    Ok(())
}

/// Git only adds at the top. So the newer ones are stored again above the restored, and then their first entries are
/// dropped: at no moment is any missing.
fn restore_stashes(
    present: &[Stash],
    missing: &[Stash],
    run: impl Fn(&[&str]) -> Result<()>,
) -> Result<()> {
    let mut wanted: Vec<&Stash> = present.iter().collect();
    for stash in missing {
        wanted.insert(stash.depth.min(wanted.len()), stash);
    }
    let same = present
        .iter()
        .zip(&wanted)
        .take_while(|(now, wanted)| now.id == wanted.id)
        .count();
    for stash in &wanted[same..] {
        run(&["stash", "store", "-q", "-m", &stash.message, &stash.id])?;
    }
    let first_entry = format!("stash@{{{}}}", wanted.len() - same);
    (same..present.len()).try_for_each(|_| run(&["stash", "drop", "-q", &first_entry]))
}
