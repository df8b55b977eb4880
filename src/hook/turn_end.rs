//! The end of an agent's turn: whatever is uncommitted now and was not when the session began, however it was written.

use anyhow::Result;

use super::agent::{Answer, Call};
use super::session_start::Snapshot;
use super::{changes, reentry};
use crate::change::{self, Change, File};
use crate::engine::log::Record;
use crate::engine::{self, Event, rollout};
use crate::git::{Dirty, Git};
use crate::plan::{Part, Point};
use crate::sync::generated::Generated;

pub fn judge(call: &Call) -> Result<Answer> {
    let (cx, plan) = (call.context(Point::TurnEnd), call.plan(Part::Changes)?);
    let mut findings = Vec::new();
    if plan.has(Point::TurnEnd) && cx.git.is_repository() {
        let snapshot = Snapshot::load(call, &cx.git)?;
        let generated = Generated::in_repository(cx.root());
        let mut dirty = cx.git.dirty()?;
        // Deleted files first, so that a rename's two halves meet in one batch.
        dirty.sort_by_cached_key(|file| file.location.symlink_metadata().is_ok());
        for batch in dirty.chunks(changes::BATCH_FILES) {
            let mut changes = since(&snapshot, batch, &cx.git)?;
            changes.retain(|change| !generated.explains(change));
            findings.extend(engine::judge(&plan, Event::Files(&change::pair_renames(changes)), &cx));
        }
    }
    findings.extend(call.route.package().and_then(|package| crate::plugin::toggles::tampering(package, cx.root())));
    let level = rollout::apply(&mut findings, &cx);
    rollout::asks_to_warnings(&mut findings);
    Ok(reentry::conclude(call, &cx, findings, false, Record::from_iter(level.logged())))
}

/// Each file against its state at the session's start where that is known, else against HEAD.
fn since(snapshot: &Snapshot, dirty: &[Dirty], git: &Git) -> Result<Vec<Change>> {
    let mut touched = Vec::new();
    for file in dirty {
        let now = File::read(&file.location, &file.path)?;
        if !snapshot.had(&file.path, now.as_ref()) {
            touched.push((file, now));
        }
    }
    let mut committed =
        git.blobs(&touched.iter().filter_map(|(file, _)| file.committed.as_ref()).collect::<Vec<_>>())?.into_iter();
    let changes = touched.into_iter().map(|(file, now)| {
        let in_head = file.committed.as_ref().and_then(|_| committed.next());
        // A file that the agent only moved is found in the snapshot by its content.
        let moved = || now.as_ref().and_then(|now| snapshot.moved_from(now, &git.root));
        Change::new(snapshot.copy_of(&file.path).or(in_head).or_else(moved), now)
    });
    Ok(changes.filter(|change| change.old.is_some() || change.new.is_some()).collect())
}
