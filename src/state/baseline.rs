//! Which uncommitted work is not the agent's: what was there when its session began, and what changed between its turns.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::clone;
use crate::git::{Dirty, Git};
use crate::model::{File, Session};
use crate::util::{private, text};

/// Of larger files, and of all past the total, only a hash is kept: an edit to one is then compared with HEAD.
const MAX_COPY_BYTES: usize = 4 << 20;
const MAX_COPIES_BYTES: usize = 64 << 20;

/// Content hashes by path; nothing for a deleted file.
pub type Hashes = BTreeMap<String, Option<String>>;

/// Copies are kept in git's own folder, out of the agent's searches.
pub struct SessionBaseline {
    hashes: Hashes,
    /// Files as a person's chock commands last wrote them, which are no agent's work whenever that was.
    by_person: Hashes,
    copies: PathBuf,
}

/// Where one session's records are.
pub struct Records {
    git: Git,
    copies: PathBuf,
    listing: PathBuf,
    /// Exists only from the end of a turn to the next prompt.
    as_left: PathBuf,
}

/// The file and its hash. One that is too large or unreadable is known by its size and time instead.
pub fn look_at(dirty: &Dirty) -> (Result<Option<File>>, Option<String>) {
    let file = File::read(&dirty.location, &dirty.path);
    let hash = match &file {
        Ok(file) => file.as_ref().map(|file| text::sha256(file.bytes())),
        Err(_) => Some(text::sha256(format!(
            "{:?}",
            dirty
                .location
                .metadata()
                .map(|found| (found.len(), found.modified()))
        ))),
    };
    (file, hash)
}

fn read(file: &Path) -> Option<Hashes> {
    serde_json::from_str(&private::read(file)?).ok()
}

impl Records {
    pub fn new(copies: PathBuf, git: Git, session: &Session) -> Self {
        let repository = &text::sha256(crate::util::paths::slashed(&git.root))[..12];
        let listing = copies.join(format!("{}.{repository}.json", session.file_stem()));
        Self {
            as_left: listing.with_extension("left.json"),
            git,
            copies,
            listing,
        }
    }

    /// A session that resumes keeps its first baseline, or the agent's own work would become old.
    pub fn begin(&self) -> Result<()> {
        private::expire(&self.copies, &[".json", ".copy"]);
        if self.listing.exists() {
            Ok(())
        } else {
            self.record_all_but(&Hashes::new())
        }
    }

    pub fn note_end_of_turn(&self, left: &Hashes) -> Result<()> {
        private::write(&self.as_left, &serde_json::to_vec(left)?)
    }

    /// The turn goes on after all, as when another hook refused its end.
    pub fn note_work(&self) -> Result<()> {
        private::remove(&self.as_left)
    }

    /// At a prompt: whatever differs from how the last turn left it is the person's. A turn that was cut off left no
    /// record, so its work stays the agent's.
    pub fn note_persons_edits(&self) -> Result<()> {
        let Some(left) = read(&self.as_left) else {
            return Ok(());
        };
        private::remove(&self.as_left)?;
        self.record_all_but(&left)
    }

    fn record_all_but(&self, agents: &Hashes) -> Result<()> {
        let Self {
            git,
            copies,
            listing,
            ..
        } = self;
        let (mut hashes, mut room) = (read(listing).unwrap_or_default(), MAX_COPIES_BYTES);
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
        private::write(listing, &serde_json::to_vec(&hashes)?)
    }

    /// Whether the session's start was seen, and no person has left an uncommitted file at `path` since.
    pub fn began_without(&self, path: &str) -> bool {
        read(&self.listing).is_some_and(|hashes| !hashes.contains_key(path))
            && !clone::written_by_person(&self.git).contains_key(path)
    }

    /// Empty when the session's start was not seen.
    pub fn load(&self) -> SessionBaseline {
        SessionBaseline {
            hashes: read(&self.listing).unwrap_or_default(),
            by_person: clone::written_by_person(&self.git),
            copies: self.copies.clone(),
        }
    }
}

impl SessionBaseline {
    pub fn had(&self, path: &str, hash: Option<&str>) -> bool {
        [&self.hashes, &self.by_person]
            .iter()
            .filter_map(|hashes| hashes.get(path))
            .any(|earlier| earlier.as_deref() == hash)
    }

    pub fn copy_of(&self, path: &str) -> Option<File> {
        let hash = self.hashes.get(path)?.as_ref()?;
        Some(File::new(
            path,
            std::fs::read(self.copies.join(format!("{hash}.copy"))).ok()?,
        ))
    }

    pub fn moved_from(&self, file: &File, root: &Path) -> Option<File> {
        let hash = Some(text::sha256(file.bytes())).filter(|hash| {
            !self.hashes.is_empty() && self.copies.join(format!("{hash}.copy")).exists()
        });
        let (path, _) = self
            .hashes
            .iter()
            .take_while(|_| hash.is_some())
            .find(|(path, earlier)| **earlier == hash && !root.join(path).exists())?;
        self.copy_of(path)
    }
}
