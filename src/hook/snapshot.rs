//! Which uncommitted work is not the agent's: what was there when its session began, and what changed between its turns.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::agent::Call;
use crate::change::File;
use crate::checks::session_log;
use crate::git::{Dirty, Git};
use crate::{private, sync, text};

/// Of larger files, and of all past the total, only a hash is kept: an edit to one is then compared with HEAD.
const MAX_COPY_BYTES: usize = 4 << 20;
const MAX_COPIES_BYTES: usize = 64 << 20;

/// Content hashes by path; nothing for a deleted file.
pub type Hashes = BTreeMap<String, Option<String>>;

/// Copies are kept in git's own folder, out of the agent's searches.
pub struct Snapshot {
    hashes: Hashes,
    /// Files as a person's chock commands last wrote them, which are no agent's work whenever that was.
    by_person: Hashes,
    copies: PathBuf,
}

fn folder(call: &Call, git: &Git) -> Result<PathBuf> {
    match (call.route.package(), git.git_dir()) {
        (None, Some(git_dir)) => Ok(git_dir.join(sync::clone::SESSIONS)),
        _ => Ok(call.route.state_dir()?.with_file_name("sessions")),
    }
}

fn listing(call: &Call, git: &Git) -> Result<PathBuf> {
    let repository = &text::sha256(crate::paths::slashed(&git.root))[..12];
    Ok(folder(call, git)?.join(format!("{}.{repository}.json", session_log::file_stem(&call.session))))
}

/// Exists only from the end of a turn to the next prompt.
fn as_left(call: &Call, git: &Git) -> Result<PathBuf> {
    Ok(listing(call, git)?.with_extension("left.json"))
}

/// The file and its hash. One that is too large or unreadable is known by its size and time instead.
pub fn look_at(dirty: &Dirty) -> (Result<Option<File>>, Option<String>) {
    let file = File::read(&dirty.location, &dirty.path);
    let hash = match &file {
        Ok(file) => file.as_ref().map(|file| text::sha256(file.bytes())),
        Err(_) => {
            Some(text::sha256(format!("{:?}", dirty.location.metadata().map(|found| (found.len(), found.modified())))))
        }
    };
    (file, hash)
}

fn read(file: &Path) -> Option<Hashes> {
    serde_json::from_str(&private::read(file)?).ok()
}

impl Snapshot {
    /// A session that resumes keeps its first snapshot, or the agent's own work would become old.
    pub fn take(call: &Call, git: &Git) -> Result<()> {
        let (copies, listing) = (folder(call, git)?, listing(call, git)?);
        private::expire(&copies, &[".json", ".copy"]);
        private::expire(&call.route.state_dir()?, &[".jsonl", ".session.json"]);
        if listing.exists() || call.session.id.is_empty() {
            return Ok(());
        }
        Self::record_all_but(call, git, &Hashes::new())
    }

    pub fn note_end_of_turn(call: &Call, git: &Git, left: &Hashes) -> Result<()> {
        private::write(&as_left(call, git)?, &serde_json::to_vec(left)?)
    }

    /// The turn goes on after all, as when another hook refused its end.
    pub fn note_work(call: &Call) -> Result<()> {
        private::remove(&as_left(call, &Git::at(&call.route.root))?)
    }

    /// At a prompt: whatever differs from how the last turn left it is the person's. A turn that was cut off left no
    /// record, so its work stays the agent's.
    pub fn note_persons_edits(call: &Call) -> Result<()> {
        let git = Git::at(&call.route.root);
        let file = as_left(call, &git)?;
        let Some(left) = read(&file) else { return Ok(()) };
        private::remove(&file)?;
        Self::record_all_but(call, &git, &left)
    }

    fn record_all_but(call: &Call, git: &Git, agents: &Hashes) -> Result<()> {
        let (copies, listing) = (folder(call, git)?, listing(call, git)?);
        let (mut hashes, mut room) = (read(&listing).unwrap_or_default(), MAX_COPIES_BYTES);
        let all = git.dirty()?;
        // For a file that has been committed since, HEAD is the baseline again. One that is gone may have been moved.
        let paths: HashSet<&String> = all.iter().map(|dirty| &dirty.path).collect();
        hashes.retain(|path, _| paths.contains(path) || !git.root.join(path).exists());
        for dirty in all {
            let (file, hash) = look_at(&dirty);
            if agents.get(&dirty.path) == Some(&hash) {
                continue;
            }
            if let Some((file, hash)) = file
                .ok()
                .flatten()
                .zip(hash.as_ref())
                .filter(|(file, _)| file.bytes().len() <= MAX_COPY_BYTES.min(room))
            {
                room -= file.bytes().len();
                private::write(&copies.join(format!("{hash}.copy")), file.bytes())?;
            }
            hashes.insert(dirty.path, hash);
        }
        private::write(&listing, &serde_json::to_vec(&hashes)?)
    }

    /// Empty when the session's start was not seen.
    pub fn load(call: &Call, git: &Git) -> Result<Self> {
        Ok(Self {
            hashes: read(&listing(call, git)?).unwrap_or_default(),
            by_person: sync::clone::written_by_person(git),
            copies: folder(call, git)?,
        })
    }

    pub fn had(&self, path: &str, hash: Option<&str>) -> bool {
        [&self.hashes, &self.by_person]
            .iter()
            .filter_map(|hashes| hashes.get(path))
            .any(|earlier| earlier.as_deref() == hash)
    }

    pub fn copy_of(&self, path: &str) -> Option<File> {
        let hash = self.hashes.get(path)?.as_ref()?;
        Some(File::new(path, std::fs::read(self.copies.join(format!("{hash}.copy"))).ok()?))
    }

    pub fn moved_from(&self, file: &File, root: &Path) -> Option<File> {
        let hash = Some(text::sha256(file.bytes()))
            .filter(|hash| !self.hashes.is_empty() && self.copies.join(format!("{hash}.copy")).exists());
        let (path, _) = self
            .hashes
            .iter()
            .take_while(|_| hash.is_some())
            .find(|(path, earlier)| **earlier == hash && !root.join(path).exists())?;
        self.copy_of(path)
    }
}
