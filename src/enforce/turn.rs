//! The end of an agent's turn: whatever is uncommitted now and was not when the session began, however it was written.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::Case;
use super::batch::Batch;
use crate::check::Event;
use crate::engine;
use crate::git::{Dirty, Git};
use crate::model::{Change, File, Finding, ITSELF, Point, Verdict, change, verdict_of};
use crate::plugin::toggles;
use crate::state::baseline::{self, Hashes, SessionBaseline};

/// Past this many files, as with an install that nothing ignores, they are no longer judged together.
const BATCH_FILES: usize = 20_000;

pub(super) fn judge(case: &mut Case) -> Result<()> {
    let route = case.route;
    case.is_judged = true;
    case.findings.extend(
        route
            .package()
            .and_then(|package| toggles::tampering(package, &route.root)),
    );
    if !case
        .engines(Point::TurnEnd)?
        .iter()
        .any(|engine| engine.has(Point::TurnEnd))
        || !route.git.is_repository()
    {
        return Ok(());
    }
    let at_start = route
        .session_records(&case.cx.session.clone().unwrap_or_default())?
        .load();
    let (mut dirty, mut left) = (route.git.dirty()?, Hashes::new());
    // Deleted files first, so that each is known when the file that it was moved to comes.
    dirty.sort_by_cached_key(|file| file.location.symlink_metadata().is_ok());
    let (mut batch, mut deleted) = (Batch::default(), Vec::new());
    let size = |file: &Dirty| {
        file.location
            .symlink_metadata()
            .map_or(0, |found| found.len())
    };
    for files in change::batches(&dirty, BATCH_FILES, size) {
        let changes = since(&at_start, files, &route.git, &mut left, &mut case.findings)?;
        for change in changes
            .into_iter()
            .filter(|change| !route.generated.explains(change))
        {
            if change.new.is_none() {
                deleted.push(change);
            } else if let Some(full) = batch
                .push(change)
                .or_else(|| (batch.waiting() > BATCH_FILES).then(|| batch.finish()))
            {
                deleted.extend(full);
                let written: Vec<Change>;
                (written, deleted) = change::pair_renames(deleted)
                    .into_iter()
                    .partition(|change| change.new.is_some());
                case.event(Point::TurnEnd, Event::Files(&written))?;
            }
        }
    }
    deleted.extend(batch.finish());
    case.event(Point::TurnEnd, Event::Files(&change::pair_renames(deleted)))?;
    forgive_incoming(case)?;
    case.left = Some(left);
    Ok(())
}

/// What a merge under way brings in is not the agent's: a finding counts only when it is new to every side.
fn forgive_incoming(case: &mut Case) -> Result<()> {
    let paths: BTreeSet<String> = case
        .findings
        .iter()
        .filter(|finding| !finding.is_fault)
        .filter_map(|finding| finding.path.clone())
        .collect();
    if paths.is_empty() {
        return Ok(());
    }
    let (incoming, picked) = (case.cx.git.incoming(), case.cx.git.picked(&paths));
    let sides = incoming.iter().map(|revision| (revision.as_str(), &paths));
    for (revision, paths) in sides.chain([("AUTO_MERGE", &picked)]) {
        let mut changes = Vec::new();
        for path in paths {
            let (old, new) = (
                case.cx.git.file_at(revision, path)?,
                File::read(&case.route.root.join(path), path)?,
            );
            let text = |file: &Option<File>| file.as_ref().map(File::fingerprint);
            changes.extend((text(&old) != text(&new)).then(|| Change::new(old, new)));
        }
        let engines = case.engines(Point::TurnEnd)?;
        let found = engines
            .iter()
            .flat_map(|engine| engine.judge(Event::Files(&changes), &case.cx))
            .filter(|finding| finding.moved_from.is_none());
        let is_new: HashSet<_> = found.map(|finding| finding.identity()).collect();
        case.findings.retain(|finding| {
            let is_brought = finding
                .path
                .as_ref()
                .is_some_and(|path| paths.contains(path));
            finding.is_fault || !is_brought || is_new.contains(&finding.identity())
        });
    }
    Ok(())
}

/// Records how a turn that ends has left the files. Like the log, this never changes the verdict.
pub(super) fn note_end(case: &Case) {
    let session = case
        .cx
        .session
        .as_ref()
        .filter(|session| !session.id.is_empty());
    if let Some((left, session)) = case
        .left
        .as_ref()
        .zip(session)
        .filter(|_| verdict_of(&case.findings) != Verdict::Block)
    {
        let _ = case
            .route
            .session_records(session)
            .and_then(|records| records.note_end_of_turn(left));
    }
}

/// Each file against its state at the session's start where that is known, else against HEAD.
fn since(
    at_start: &SessionBaseline,
    dirty: &[Dirty],
    git: &Git,
    seen: &mut Hashes,
    faults: &mut Vec<Finding>,
) -> Result<Vec<Change>> {
    let mut touched = Vec::new();
    for file in dirty {
        let (now, hash) = baseline::look_at(file);
        if !at_start.had(&file.path, hash.as_deref()) {
            match now {
                Ok(now) => touched.push((file, now)),
                Err(cause) => faults.push(engine::fault(ITSELF, &cause)),
            }
        }
        seen.insert(file.path.clone(), hash);
    }
    let blobs: Vec<_> = touched
        .iter()
        .filter_map(|(file, _)| file.committed.as_ref())
        .collect();
    let mut committed = git.read(&git.measure(&blobs)?)?.into_iter();
    let changes = touched.into_iter().map(|(file, now)| {
        let in_head = file.committed.as_ref().and_then(|_| committed.next());
        // A file that the agent only moved is found in the baseline by its content.
        let moved = || {
            now.as_ref()
                .and_then(|now| at_start.moved_from(now, &git.root))
        };
        Change::new(at_start.copy_of(&file.path).or(in_head).or_else(moved), now)
    });
    Ok(changes
        .filter(|change| change.old.is_some() || change.new.is_some())
        .collect())
}
