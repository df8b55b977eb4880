//! The start of an agent's session: arms a fresh clone, leaves a heartbeat, and notes what was already uncommitted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::agent::{Answer, Call};
use crate::change::File;
use crate::checks::session_log;
use crate::git::Git;
use crate::plan::{Part, Point, Verdict};
use crate::plugin::toggles;
use crate::{private, sync, text};

/// Of larger files, and of all past the total, only a hash is kept: an edit to one is then compared with HEAD.
const MAX_COPY_BYTES: usize = 4 << 20;
const MAX_COPIES_BYTES: usize = 64 << 20;

pub(super) fn begin(call: &Call) -> Answer {
    let git = Git::at(&call.route.root);
    if let Some(log) = call.route.log(call.sender.id) {
        log.note(json!({"event": "session_start", "agent": call.sender.id, "session_id": session_log::file_stem(&call.session)}));
    }
    let mut notes = Vec::new();
    if call.route.is_repositorys() && git.is_repository() {
        match sync::clone::arm(&git) {
            Ok(armed) => notes.extend(armed.then(|| "chock installed this clone's git hooks.".to_owned())),
            Err(cause) => notes.push(format!("chock could not install the git hooks: {cause:#}. Run `chock sync`.")),
        }
    }
    if let Some(package) = call.route.package() {
        let off = toggles::switched_off(package, &call.route.root, &call.session);
        notes.extend((!off.is_empty()).then(|| format!("These chock policies are switched off: {}.", off.join(", "))));
    }
    let recorded = call.plan(Part::Changes).and_then(|plan| {
        if plan.has(Point::TurnEnd) && git.is_repository() { Snapshot::take(call, &git) } else { Ok(()) }
    });
    notes.extend(recorded.err().map(|cause| format!("chock could not start this session properly: {cause:#}")));
    (if notes.is_empty() { Verdict::Allow } else { Verdict::Warn }, notes.join("\n"))
}

/// The files that were uncommitted when a session began. Copies are kept in git's own folder, out of the agent's searches.
pub struct Snapshot {
    /// Content hashes by path; nothing for a deleted file.
    hashes: BTreeMap<String, Option<String>>,
    /// Files as a person's chock commands last wrote them, which are no agent's work whenever that was.
    by_person: BTreeMap<String, Option<String>>,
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

impl Snapshot {
    /// A session that resumes keeps its first snapshot, or the agent's own work would become old.
    fn take(call: &Call, git: &Git) -> Result<()> {
        let (copies, listing) = (folder(call, git)?, listing(call, git)?);
        private::expire(&copies, &[".json", ".copy"]);
        private::expire(&call.route.state_dir()?, &[".jsonl", ".session.json"]);
        if listing.exists() || call.session.id.is_empty() {
            return Ok(());
        }
        let (mut hashes, mut room) = (BTreeMap::new(), MAX_COPIES_BYTES);
        for dirty in git.dirty()? {
            let Ok(file) = File::read(&dirty.location, &dirty.path) else { continue };
            let hash = file.as_ref().map(|file| text::sha256(file.bytes()));
            if let Some((file, hash)) =
                file.zip(hash.as_ref()).filter(|(file, _)| file.bytes().len() <= MAX_COPY_BYTES.min(room))
            {
                room -= file.bytes().len();
                private::write(&copies.join(format!("{hash}.copy")), file.bytes())?;
            }
            hashes.insert(dirty.path, hash);
        }
        private::write(&listing, &serde_json::to_vec(&hashes)?)
    }

    /// Empty when the session's start was not seen.
    pub(super) fn load(call: &Call, git: &Git) -> Result<Self> {
        let hashes = private::read(&listing(call, git)?).and_then(|json| serde_json::from_str(&json).ok());
        Ok(Self {
            hashes: hashes.unwrap_or_default(),
            by_person: sync::clone::written_by_person(git),
            copies: folder(call, git)?,
        })
    }

    pub fn had(&self, path: &str, now: Option<&File>) -> bool {
        let mut known = [&self.hashes, &self.by_person].into_iter().filter_map(|hashes| hashes.get(path)).peekable();
        let hash = known.peek().and(now).map(|file| text::sha256(file.bytes()));
        known.any(|earlier| *earlier == hash)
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
