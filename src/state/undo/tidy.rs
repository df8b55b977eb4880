//! Keeps the store within its limits of age and size.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::session::Record;
use super::store::{LOCK, OBJECTS, RESTORED, SAVES, SESSIONS, STAGING, Store};
use crate::model::Occasion;

pub const KEPT_DAYS: u64 = 14;
pub const MAX_STORE_BYTES: u64 = 1 << 30;
const MAX_SAVES: usize = 5000;
const KEPT_FOR: Duration = Duration::from_hours(KEPT_DAYS * 24);
/// Tidying reads every save, so it is done this often, and after any large one.
const EVERY: Duration = Duration::from_hours(1);
const LAST_TIDIED: &str = "tidied";

fn age(file: &Path) -> Option<Duration> {
    Some(
        file.symlink_metadata()
            .ok()?
            .modified()
            .ok()?
            .elapsed()
            .unwrap_or_default(),
    )
}

fn size(file: &Path) -> u64 {
    file.symlink_metadata().map_or(0, |found| found.len())
}

impl Store {
    /// The number of saves, and the bytes of all that is stored.
    pub fn usage(&self) -> (usize, u64) {
        let saves = self
            .files_in(SAVES)
            .filter(|file| file.extension().is_some_and(|ending| ending == "json"))
            .count();
        (
            saves,
            [OBJECTS, SAVES, SESSIONS]
                .into_iter()
                .flat_map(|name| self.files_in(name))
                .map(|file| size(&file))
                .sum(),
        )
    }

    pub(super) fn make_tidying_due(&self) {
        let _ = fs::remove_file(self.folder.join(LAST_TIDIED));
    }

    /// Does nothing while another hook is writing; the next one will. A failure only leaves the store larger.
    pub fn tidy_if_due(&self) {
        let mark = self.folder.join(LAST_TIDIED);
        if age(&mark).is_none_or(|age| age > EVERY)
            && self.folder.is_dir()
            && let Ok(lock) = self.lock_file(LOCK)
            && lock.try_lock().is_ok()
        {
            let _ = self.write_json(&mark, &());
            let _ = self.tidy();
        }
    }

    fn tidy(&self) -> Result<()> {
        let mut needed: HashSet<String> = HashSet::new();
        let mut room = MAX_STORE_BYTES;
        let mut admit = |hashes: Vec<&str>| {
            let new: HashSet<&str> = hashes
                .into_iter()
                .filter(|hash| !needed.contains(*hash))
                .collect();
            let left = room.checked_sub(new.iter().map(|hash| size(&self.object(hash))).sum());
            if let Some(left) = left {
                room = left;
                needed.extend(new.into_iter().map(str::to_owned));
            }
            left.is_some()
        };
        let mut sessions: Vec<_> = self.files_in(SESSIONS).collect();
        sessions.sort_by_cached_key(|file| age(file));
        let (recent, older): (Vec<_>, Vec<_>) = sessions
            .into_iter()
            .partition(|file| age(file).is_some_and(|age| age < EVERY * 24));
        let keep_sessions = |files: Vec<std::path::PathBuf>,
                             admit: &mut dyn FnMut(Vec<&str>) -> bool| {
            for file in files {
                let record = Self::read_json::<Record>(&file)?
                    .filter(|_| age(&file).is_some_and(|age| age < KEPT_FOR));
                if !record.is_some_and(|record| admit(record.turn.hashes().collect())) {
                    fs::remove_file(file)?;
                }
            }
            anyhow::Ok(())
        };
        keep_sessions(recent, &mut admit)?;
        // Where room is short, ordinary edits go before what was deleted, and the oldest first.
        let mut saves = self.saves()?;
        saves.sort_by_key(|save| save.occasion == Occasion::Edit);
        for (rank, save) in saves.iter().enumerate() {
            let file = self.save_file(&save.id);
            if rank >= MAX_SAVES
                || age(&file).is_none_or(|age| age > KEPT_FOR)
                || !admit(save.hashes().collect())
            {
                fs::remove_file(&file)?;
                let _ = fs::remove_file(file.with_extension(RESTORED));
            }
        }
        keep_sessions(older, &mut admit)?;
        let is_needed = |file: &Path| {
            file.file_name()
                .is_some_and(|name| needed.contains(&*name.to_string_lossy()))
        };
        // What waits in the staging folder now was left by a hook that was killed.
        for file in self
            .files_in(OBJECTS)
            .filter(|file| !is_needed(file))
            .chain(self.files_in(STAGING))
        {
            fs::remove_file(&file).or_else(|_| fs::remove_dir_all(&file))?;
        }
        Ok(())
    }
}
