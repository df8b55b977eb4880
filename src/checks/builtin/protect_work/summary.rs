//! Picks out the losses that are work from before the session, and words them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use anyhow::Result;

use super::reckoning::{Item, Loss, LostFile, Reckoning};
use crate::check::Hits;
use crate::git::Git;
use crate::model::{Change, File};
use crate::shell::harm::Extent;
use crate::state::undo::Store;
use crate::state::undo::session::Earlier;
use crate::util::text::count;

const NAMES_SHOWN: usize = 5;
/// Lines are counted only for so few files, of this size at most.
const COUNTED_FILES: usize = 200;
const COUNTED_BYTES: u64 = 1 << 20;
/// Of more commits, the newest are searched for earlier work.
const SEARCHED_COMMITS: usize = 200;

impl Reckoning<'_> {
    /// One hit for each step that loses any.
    pub fn earlier_work(&self) -> Hits {
        let mut by_step: BTreeMap<(usize, &str), Vec<&Loss>> = BTreeMap::new();
        let store = Store::of(&self.cx.git);
        for top in self
            .losses
            .iter()
            .map(|loss| &loss.top)
            .collect::<BTreeSet<_>>()
        {
            let (git, losses) = (
                self.git_at(top),
                self.losses.iter().filter(|loss| loss.top == *top),
            );
            let earlier = Earlier::load(store.as_ref(), self.cx.session.as_ref(), Path::new(top));
            let files = losses.clone().filter_map(|loss| {
                if let Item::File(file) = &loss.item {
                    Some(file)
                } else {
                    None
                }
            });
            let unsure: Vec<&str> = files
                .filter(|file| !file.is_tracked && file.set_aside == Some(Extent::Untracked))
                .map(|file| file.path.as_str())
                .collect();
            let (ignored, mut seen) = (git.ignored(&unsure)?, HashSet::new());
            for loss in losses {
                let counts = match &loss.item {
                    Item::File(file) => {
                        !self.is_elsewhere(file, &ignored)
                            && seen.insert(&file.path)
                            && earlier.has_file(&file.path, file.head.as_deref())
                    }
                    Item::Commits {
                        tip, others, ids, ..
                    } => holds_earlier_work(&git, &earlier, tip, others, ids)?,
                };
                if counts {
                    by_step
                        .entry((loss.step, loss.rule))
                        .or_default()
                        .push(loss);
                }
            }
        }
        Ok(by_step
            .into_iter()
            .map(|((step, rule), losses)| self.steps[step].hit(rule, &self.worded(&losses)))
            .collect())
    }

    /// Whether the line has first put the file where it survives.
    fn is_elsewhere(&self, file: &LostFile, ignored: &HashSet<String>) -> bool {
        let extent = match file {
            LostFile {
                is_tracked: true, ..
            } => Extent::Tracked,
            _ if ignored.contains(&file.path) => Extent::Ignored,
            _ => Extent::Untracked,
        };
        file.set_aside >= Some(extent)
            || file
                .carriers
                .iter()
                .any(|index| !self.past.carried[*index].is_destroyed)
    }

    /// As in "3 files, 120 lines: a.py, b.py, c.py".
    fn worded(&self, losses: &[&Loss]) -> String {
        let (mut files, mut parts) = (Vec::new(), Vec::new());
        for loss in losses {
            match &loss.item {
                Item::File(file) => files.push((&loss.top, file)),
                Item::Commits { name, .. } => parts.push(name.clone()),
            }
        }
        if !files.is_empty() {
            let lines: Option<usize> = files
                .iter()
                .map(|(top, file)| {
                    changed_lines(top, file).filter(|_| files.len() <= COUNTED_FILES)
                })
                .sum();
            let lines = lines
                .map(|lines| format!(", {}", count(lines, "line")))
                .unwrap_or_default();
            let name = |(top, file): &(&String, &LostFile)| {
                let whole = crate::util::paths::join(top, &file.path);
                crate::util::paths::below(&self.trees.here, &whole)
                    .unwrap_or(&whole)
                    .to_owned()
            };
            let mut names: Vec<String> = files.iter().take(NAMES_SHOWN).map(name).collect();
            names.extend((files.len() > NAMES_SHOWN).then(|| "...".to_owned()));
            parts.insert(
                0,
                format!(
                    "{}{lines}: {}",
                    count(files.len(), "file"),
                    names.join(", ")
                ),
            );
        }
        parts.join("; ")
    }
}

fn holds_earlier_work(
    git: &Git,
    earlier: &Earlier,
    tip: &String,
    others: &BTreeSet<String>,
    ids: &[String],
) -> Result<bool> {
    let Some(tips) = earlier.tips() else {
        return Ok(true);
    };
    if git.only_from([tip], others.iter().chain(tips))?.len() < ids.len() {
        return Ok(true);
    }
    // The session made them, perhaps of a person's uncommitted work.
    let commits = git.commits(&ids[..ids.len().min(SEARCHED_COMMITS)])?;
    Ok(commits
        .iter()
        .filter_map(|commit| commit.against_parents.first())
        .flatten()
        .any(|entry| earlier.had_path(entry.path())))
}

/// The lines that differ from HEAD's. Nothing when the file is too large to count.
fn changed_lines(top: &str, lost: &LostFile) -> Option<usize> {
    let location = Path::new(top).join(&lost.path);
    if location
        .symlink_metadata()
        .is_ok_and(|found| found.len() > COUNTED_BYTES)
    {
        return None;
    }
    let Some(now) = File::read(&location, &lost.path)
        .ok()?
        .filter(|now| !now.is_binary())
    else {
        return Some(0);
    };
    let committed = if lost.head.is_some() {
        Git::at(top).committed(&lost.path).ok()?
    } else {
        None
    };
    let change = Change::new(committed, Some(now));
    Some(
        change
            .hunks()
            .ok()?
            .iter()
            .map(|hunk| hunk.added.len().max(hunk.removed.len()))
            .sum(),
    )
}
