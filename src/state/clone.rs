//! What belongs to one clone and is never committed. It is kept in git's own folder, where `git clean` does not reach.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use crate::git::Git;
use crate::util::{paths, private, text};

/// The folder, in git's own, that holds what was uncommitted when each session began.
pub const SESSIONS: &str = "chock-sessions";
const BINARY: &str = "binary";
const BY_AGENT: &str = "armed-by-agent";
const ORIGINALS: &str = "originals.json";
const ORIGINS: &str = "origins.json";
const WRITTEN: &str = "written.json";

/// Text by path; nothing for a file that did not exist.
pub type Originals = BTreeMap<String, Option<String>>;

/// Shared by all linked work trees.
pub fn shared_dir(git: &Git) -> Option<PathBuf> {
    Some(git.common_dir()?.join("chock"))
}

/// Where grants and personal exceptions are kept: in git's own folder, or for a folder with no git, in the user's.
pub fn records_dir(git: &Git) -> Result<PathBuf> {
    shared_dir(git).map_or_else(user_records_dir, Ok)
}

/// As `records_dir`, for what plugins refuse in any folder.
pub fn user_records_dir() -> Result<PathBuf> {
    Ok(crate::util::env::user_dir()
        .context("there is no home folder")?
        .join("state"))
}

/// This work tree's own.
pub fn own_dir(git: &Git) -> Option<PathBuf> {
    if paths::is_global(&git.root) {
        return user_records_dir().ok();
    }
    Some(git.git_dir()?.join("chock")).filter(|_| git.root.join(".git").exists())
}

/// Waits for any other chock that is changing this repository. Held until the result is dropped.
pub fn lock(git: &Git) -> Result<File> {
    let shared = shared_dir(git)
        .map(|dir| fs::create_dir_all(&dir).map(|()| dir.join("lock")))
        .transpose()
        .context("cannot write in git's folder")?;
    let path = shared.unwrap_or_else(|| {
        std::env::temp_dir().join(format!(
            "chock-{}.lock",
            text::sha256(paths::slashed(&git.root))
        ))
    });
    let file = File::options()
        .append(true)
        .create(true)
        .open(path)
        .context("cannot take chock's lock")?;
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
    own_dir(git)
        .and_then(|dir| serde_json::from_str(&private::read(&dir.join(name))?).ok())
        .unwrap_or_default()
}

fn save(git: &Git, name: &str, value: &Originals) -> Result<()> {
    let changed = own_dir(git).filter(|_| *value != load(git, name));
    changed.map_or(Ok(()), |dir| {
        private::write(&dir.join(name), &serde_json::to_vec(value)?)
    })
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

pub fn this_binary() -> Result<String> {
    Ok(paths::slashed(
        &std::env::current_exe().context("cannot tell where the chock binary is")?,
    ))
}

pub fn recorded_binary(git: &Git) -> Option<String> {
    Some(private::read(&binary_record(git)?)?.trim_end().to_owned())
}

/// Whether this clone has been set up, by `sync` or by a client that started its hooks.
pub fn is_armed(git: &Git) -> bool {
    recorded_binary(git).is_some()
}

/// Exists from an agent's first `sync` in a clone until a person's.
pub fn agents_mark(git: &Git) -> Option<PathBuf> {
    Some(binary_record(git)?.with_file_name(BY_AGENT))
}

/// Whether this clone's policies may stand in for the machine's: it is set up, and not by an agent alone.
pub fn is_vouched_for(git: &Git) -> bool {
    binary_record(git).is_some_and(|record| {
        record.symlink_metadata().is_ok_and(|found| found.is_file())
            && !record.with_file_name(BY_AGENT).exists()
    })
}

/// A folder with no git has its record among the user's.
pub fn binary_record(git: &Git) -> Option<PathBuf> {
    let of_folder = || {
        Some(user_records_dir().ok()?.join(format!(
            "folder-{}",
            text::sha256(paths::slashed(&git.root))
        )))
    };
    Some(shared_dir(git).or_else(of_folder)?.join(BINARY))
}

/// Whether code that came with this clone may run: a person has synced it, a client has started its hooks, or this is a
/// CI host's checkout, which is there to be run.
pub fn is_trusted(git: &Git) -> bool {
    is_armed(git)
        || paths::is_global(&git.root)
        || ["GITHUB_ACTIONS", "GITLAB_CI"]
            .into_iter()
            .any(crate::util::env::is_truthy)
}

pub fn note_written_by_person(
    git: &Git,
    hashes: impl Iterator<Item = (String, Option<String>)>,
) -> Result<()> {
    let mut written = written_by_person(git);
    written.extend(hashes);
    save(git, WRITTEN, &written)
}

/// The folder on this machine that a policy was added from.
pub fn origin_of(git: &Git, id: &str) -> Option<String> {
    load::<Originals>(git, ORIGINS).remove(id)?
}

pub fn note_origin(git: &Git, id: &str, folder: &str) -> Result<()> {
    let mut origins: Originals = load(git, ORIGINS);
    origins.insert(id.to_owned(), Some(folder.to_owned()));
    save(git, ORIGINS, &origins)
}
