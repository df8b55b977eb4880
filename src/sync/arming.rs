//! Sets one clone up, and takes its records away again. None of this changes a committed file.

use std::fs;

use anyhow::{Context, Result};

use super::edit::Edits;
use super::git_hooks;
use crate::git::Git;
use crate::model::Actor;
use crate::state::clone::{self, SESSIONS, lock, own_dir, this_binary};
use crate::state::undo;
use crate::util::{paths, text};

pub fn note_written_by_person(git: &Git, edits: &Edits) -> Result<()> {
    let committed = edits
        .changes()
        .filter(|edit| !paths::is_absolute(&edit.path));
    let hashes = committed.map(|edit| {
        (
            edit.path.clone(),
            edit.after
                .as_ref()
                .map(|content| text::sha256(content.bytes())),
        )
    });
    clone::note_written_by_person(git, hashes)
}

/// An agent may wire a clone, but only a person lets it loosen the machine's policies.
pub fn note_who_syncs(git: &Git, actor: &Actor, edits: &mut Edits) -> Result<()> {
    match clone::agents_mark(git).map(|mark| paths::slashed(&mark)) {
        Some(mark) if *actor == Actor::Person => edits.delete(&mark),
        Some(mark) if !clone::is_armed(git) => edits.write(&mark, b"\n", false),
        _ => Ok(()),
    }
}

pub fn record_binary(git: &Git, edits: &mut Edits) -> Result<()> {
    let Some(record) = clone::binary_record(git) else {
        return Ok(());
    };
    let stand_in = "IFS= read -r chock <.git/chock/binary && [ -x \"$chock\" ] && exec \"$chock\" hook \"$@\"\n";
    edits.write(
        &paths::slashed(&record.with_file_name(text::base_name(paths::STAND_IN))),
        stand_in.as_bytes(),
        false,
    )?;
    edits.write(
        &paths::slashed(&record),
        format!("{}\n", this_binary()?).as_bytes(),
        false,
    )
}

/// Installs the git hooks of a clone that lacks them, changing no committed file. True when there was anything to do.
pub fn arm(git: &Git) -> Result<bool> {
    let git = Git::at(&git.root);
    if !paths::is_adopted(&git.root) {
        return Ok(false);
    }
    let _held = lock(&git)?;
    let mut edits = Edits::new(&git.root);
    let warning = git_hooks::install(&git, git_hooks::Reach::Untracked, &mut edits)?;
    let installed = edits.changes().next().is_some();
    record_binary(&git, &mut edits)?;
    edits.apply()?;
    warning.map_or(Ok(installed), |warning| Err(anyhow::anyhow!(warning)))
}

/// Drops this clone's records but the undo store and personal exceptions, unless its hooks stay for another work tree.
pub fn forget(git: &Git) -> Result<()> {
    let snapshots = git
        .git_dir()
        .map(|dir| dir.join(SESSIONS))
        .filter(|_| own_dir(git).is_some());
    let records = if git_hooks::serves_another_work_tree(git)? {
        None
    } else {
        own_dir(git)
    };
    // Saved work may be someone's only copy, and so are their own exceptions.
    let kept = [undo::FOLDER, crate::state::exceptions::PERSONAL];
    let records: Vec<_> = match records {
        Some(dir) if kept.iter().any(|name| dir.join(name).exists()) => fs::read_dir(dir)?
            .flatten()
            .filter(|entry| kept.iter().all(|name| entry.file_name() != *name))
            .map(|entry| entry.path())
            .collect(),
        records => records.into_iter().collect(),
    };
    snapshots
        .into_iter()
        .chain(records)
        .filter(|dir| dir.exists())
        .try_for_each(|path| {
            if path.is_dir() {
                fs::remove_dir_all(path)
            } else {
                fs::remove_file(path)
            }
            .context("cannot remove chock's records")
        })
}

/// A repository's own launcher that had to search for this binary says so, and is spared the search next time.
pub fn note_found() {
    let here = std::env::current_dir().ok().filter(|here| {
        crate::util::env::var("CHOCK_FOUND_BY").is_some_and(|by| by == "launcher")
            && here.join(paths::LAUNCHER).exists()
    });
    if let Some(root) = here {
        let mut edits = Edits::new(&root);
        let _ = record_binary(&Git::at(root), &mut edits).and_then(|()| edits.apply());
    }
}
