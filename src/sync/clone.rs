//! What belongs to one clone and is never committed. It is kept in git's own folder, where `git clean` does not reach.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use super::edit::Edits;
use super::git_hooks;
use crate::git::Git;
use crate::{paths, private, text};

/// The folder, in git's own, that holds what was uncommitted when each session began.
pub const SESSIONS: &str = "chock-sessions";
const BINARY: &str = "binary";
const ORIGINALS: &str = "originals.json";
const WRITTEN: &str = "written.json";

/// Text by path; nothing for a file that did not exist.
pub type Originals = BTreeMap<String, Option<String>>;

/// Shared by all linked work trees.
pub fn shared_dir(git: &Git) -> Option<PathBuf> {
    Some(git.common_dir()?.join("chock"))
}

/// This work tree's own.
pub fn own_dir(git: &Git) -> Option<PathBuf> {
    Some(git.git_dir()?.join("chock")).filter(|_| git.root.join(".git").exists())
}

/// Waits for any other chock that is changing this repository. Held until the result is dropped.
pub fn lock(git: &Git) -> Result<File> {
    let shared = shared_dir(git)
        .map(|dir| fs::create_dir_all(&dir).map(|()| dir.join("lock")))
        .transpose()
        .context("cannot write in git's folder")?;
    let path = shared.unwrap_or_else(|| {
        std::env::temp_dir().join(format!("chock-{}.lock", text::sha256(paths::slashed(&git.root))))
    });
    let file = File::options().append(true).create(true).open(path).context("cannot take chock's lock")?;
    file.lock().context("cannot take chock's lock")?;
    Ok(file)
}

/// An empty folder for new files to wait in, so that a killed sync leaves nothing in the work tree.
pub fn staging_dir(git: &Git) -> Option<PathBuf> {
    let dir = own_dir(git)?.join("staging");
    let _ = fs::remove_dir_all(&dir);
    fs::create_dir_all(&dir).ok().map(|()| dir)
}

fn load<T: DeserializeOwned + Default>(git: &Git, name: &str) -> T {
    own_dir(git).and_then(|dir| serde_json::from_str(&private::read(&dir.join(name))?).ok()).unwrap_or_default()
}

fn save(git: &Git, name: &str, value: &Originals) -> Result<()> {
    let changed = own_dir(git).filter(|_| *value != load(git, name));
    changed.map_or(Ok(()), |dir| private::write(&dir.join(name), &serde_json::to_vec(value)?))
}

pub fn originals(git: &Git) -> Originals {
    load(git, ORIGINALS)
}

pub fn save_originals(git: &Git, originals: &Originals) -> Result<()> {
    save(git, ORIGINALS, originals)
}

/// Content hashes of the files that a person's chock commands last wrote; nothing for those they deleted.
pub fn written_by_person(git: &Git) -> BTreeMap<String, Option<String>> {
    load(git, WRITTEN)
}

pub fn note_written_by_person(git: &Git, edits: &Edits) -> Result<()> {
    let mut written = written_by_person(git);
    let committed = edits.changes().filter(|edit| !paths::is_absolute(&edit.path));
    written.extend(
        committed.map(|edit| (edit.path.clone(), edit.after.as_ref().map(|content| text::sha256(content.bytes())))),
    );
    save(git, WRITTEN, &written)
}

pub fn this_binary() -> Result<String> {
    Ok(paths::slashed(&std::env::current_exe().context("cannot tell where the chock binary is")?))
}

pub fn recorded_binary(git: &Git) -> Option<String> {
    Some(private::read(&shared_dir(git)?.join(BINARY))?.trim_end().to_owned())
}

/// Whether a person has set this clone up, which is their consent to running its policies' scripts.
pub fn is_armed(git: &Git) -> bool {
    recorded_binary(git).is_some()
}

pub fn record_binary(git: &Git, edits: &mut Edits) -> Result<()> {
    let Some(dir) = shared_dir(git) else { return Ok(()) };
    edits.write(&paths::slashed(&dir.join(BINARY)), format!("{}\n", this_binary()?).as_bytes(), false)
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

/// Drops this clone's records, unless its hooks stay for another work tree.
pub fn forget(git: &Git) -> Result<()> {
    let snapshots = git.git_dir().map(|dir| dir.join(SESSIONS)).filter(|_| own_dir(git).is_some());
    let records = if git_hooks::serves_another_work_tree(git)? { None } else { own_dir(git) };
    snapshots
        .into_iter()
        .chain(records)
        .filter(|dir| dir.exists())
        .try_for_each(|dir| fs::remove_dir_all(dir).context("cannot remove chock's records"))
}
