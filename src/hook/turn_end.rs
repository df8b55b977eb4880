//! The end of an agent's turn: whatever is uncommitted now and was not when the session began, however it was written.

use anyhow::Result;

use super::agent::{Answer, Call};
use super::snapshot::{self, Hashes, Snapshot};
use super::{changes, reentry};
use crate::change::{self, Change};
use crate::engine::{self, Event, rollout};
use crate::git::{Dirty, Git};
use crate::plan::{Part, Point, Verdict};
use crate::sync::generated::Generated;

pub fn judge(call: &Call) -> Result<Answer> {
    let (cx, plan) = (call.context(Point::TurnEnd), call.plan(Part::Changes)?);
    let (mut findings, mut left) = (Vec::new(), Hashes::new());
    let is_judged = plan.has(Point::TurnEnd) && cx.git.is_repository();
    if is_judged {
        let snapshot = Snapshot::load(call, &cx.git)?;
        let generated = Generated::in_repository(cx.root());
        let mut dirty = cx.git.dirty()?;
        // Deleted files first, so that a rename's two halves meet in one batch.
        dirty.sort_by_cached_key(|file| file.location.symlink_metadata().is_ok());
        for batch in dirty.chunks(changes::BATCH_FILES) {
            let mut changes = since(&snapshot, batch, &cx.git, &mut left)?;
            changes.retain(|change| !generated.explains(change));
            findings.extend(engine::judge(&plan, Event::Files(&change::pair_renames(changes)), &cx));
        }
    }
    findings.extend(call.route.package().and_then(|package| crate::plugin::toggles::tampering(package, cx.root())));
    let fields = call.roll_out(&mut findings, &cx);
    rollout::asks_to_warnings(&mut findings);
    let answer = reentry::conclude(call, &cx, findings, false, fields);
    if is_judged && answer.0 != Verdict::Block && !call.session.id.is_empty() {
        // Like the log, this never changes the verdict.
        let _ = Snapshot::note_end_of_turn(call, &cx.git, &left);
    }
    Ok(answer)
}

/// Each file against its state at the session's start where that is known, else against HEAD.
fn since(snapshot: &Snapshot, dirty: &[Dirty], git: &Git, seen: &mut Hashes) -> Result<Vec<Change>> {
    let mut touched = Vec::new();
    for file in dirty {
        let (now, hash) = snapshot::look_at(file);
        if !snapshot.had(&file.path, hash.as_deref()) {
            touched.push((file, now?));
        }
        seen.insert(file.path.clone(), hash);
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
