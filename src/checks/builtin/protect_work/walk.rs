//! Finds the files that a target takes, on the disk. It does not enter a folder that a tool makes again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use glob::{MatchOptions, Pattern};

use super::trees::{Trees, kind_at, kind_of};
use crate::shell::harm::{Pick, Target};
use crate::state::undo::Worth;
use crate::util::globs::Glob;
use crate::util::paths;
use crate::util::text::base_name;

const MAX_VISITS: usize = 400_000;
/// What a search would have to pass over to leave a git folder whole.
const IN_A_GIT_FOLDER: [&str; 7] = [
    "HEAD",
    "index",
    "config",
    "packed-refs",
    "refs/heads/main",
    "objects/pack/pack-0.pack",
    "objects/pack/pack-0.idx",
];

/// What a walk met in one work tree. Paths are from its top.
#[derive(Default)]
pub struct Met {
    /// Each with whether it is surely taken.
    pub files: BTreeMap<String, bool>,
    pub folders: BTreeSet<String>,
    /// Folders that were not entered, and that git has yet to confirm as rebuildable.
    pub passed_over: BTreeSet<String>,
    /// The file that links the tree to its git folder is taken.
    pub loses_its_link: bool,
}

pub struct Walk<'w> {
    pub worth: &'w Worth,
    pub trees: &'w Trees,
    /// Whether a folder is rebuildable, where git has been asked.
    pub verdicts: &'w HashMap<String, bool>,
    pub met: BTreeMap<Rc<str>, Met>,
    pub takes_git_folder: bool,
    pub visits: usize,
}

#[derive(Clone, Copy)]
struct Choice {
    is_taken: bool,
    /// With all that is in it.
    is_whole: bool,
    descends: bool,
}

const WHOLE: Choice = Choice {
    is_taken: true,
    is_whole: true,
    descends: true,
};

/// `below` is the path from where the target starts.
fn choose(target: &Target, below: &str, kind: char) -> Choice {
    let partly = |is_taken, descends| Choice {
        is_taken,
        is_whole: false,
        descends,
    };
    match &target.pick {
        Pick::File => partly(kind != 'd', false),
        Pick::Tree => WHOLE,
        Pick::Any => partly(kind != 'd', true),
        Pick::Found {
            search,
            is_recursive,
        } => {
            let outcome = search.meets_below(&target.word.text, below, kind);
            if outcome.may_select && *is_recursive {
                WHOLE
            } else {
                partly(outcome.may_select, outcome.descends)
            }
        }
        Pick::Unmatched { excluded, .. }
            if excluded.iter().any(|glob| {
                [below, base_name(below)]
                    .iter()
                    .any(|name| Glob::matches_once(glob, name))
            }) =>
        {
            partly(false, false)
        }
        Pick::Unmatched { source, .. } => match kind_at(&paths::join(source, below)) {
            _ if below.is_empty() => partly(false, true),
            Some(there) if (there == 'd') == (kind == 'd') => partly(false, true),
            _ => WHOLE,
        },
    }
}

/// Whether the target takes the file at `below` from its start, by itself or with a folder above it.
pub fn takes(target: &Target, below: &str, kind: char) -> bool {
    let folders: Vec<&str> = paths::folders_above(below)
        .filter(|_| !below.is_empty())
        .collect();
    for folder in folders.into_iter().rev() {
        let choice = choose(target, folder, 'd');
        if choice.is_whole || !choice.descends {
            return choice.is_whole;
        }
    }
    choose(target, below, kind).is_taken
}

/// Whether the target looks inside the folder at `below` from its start.
pub fn enters(target: &Target, below: &str) -> bool {
    std::iter::once(below)
        .chain(paths::folders_above(below))
        .all(|folder| choose(target, folder, 'd').descends)
}

fn entries(folder: &str) -> Result<Vec<(String, char)>> {
    let mut entries = Vec::new();
    for entry in std::fs::read_dir(if folder.is_empty() { "/" } else { folder })
        .with_context(|| format!("cannot read {folder}"))?
    {
        let entry = entry?;
        entries.extend(
            kind_of(entry.file_type()?)
                .map(|kind| (entry.file_name().to_string_lossy().into_owned(), kind)),
        );
    }
    Ok(entries)
}

/// The part of a path before its first segment with a wildcard.
pub fn fixed_part(target: &Target) -> &str {
    let wildcard = target
        .path
        .find(['*', '?', '['])
        .filter(|_| target.word.is_glob);
    wildcard.map_or(&target.path, |at| paths::folder(&target.path[..at]))
}

/// The paths that the target's word stands for now. `**` is read as zsh and most tools read it, which takes in bash's reading.
pub fn expanded(target: &Target, worth: &Worth) -> Result<Vec<String>> {
    let fixed = fixed_part(target);
    let (mut found, mut visits) = (vec![fixed.to_owned()], 0);
    let options = MatchOptions {
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    for segment in target.path[fixed.len()..]
        .split('/')
        .filter(|segment| !segment.is_empty())
    {
        let glob = Pattern::new(&segment.replace("**", "*").replace("[^", "[!"))
            .ok()
            .filter(|_| segment.contains(['*', '?', '[']));
        let mut next = Vec::new();
        while let Some(folder) = found.pop() {
            // A shell passes on a word that matches nothing as it is, as in `app/[id]`.
            next.push(if segment == "**" {
                folder.clone()
            } else {
                format!("{folder}/{segment}")
            });
            let Some(glob) = glob
                .as_ref()
                .filter(|_| folder.is_empty() || Path::new(&folder).is_dir())
            else {
                continue;
            };
            for (name, kind) in entries(&folder)? {
                visits += 1;
                if glob.matches_with(&name, options) {
                    let goes_on =
                        segment == "**" && kind == 'd' && !worth.is_rebuildable_folder(&name);
                    if goes_on { &mut found } else { &mut next }.push(format!("{folder}/{name}"));
                }
            }
            ensure!(
                visits <= MAX_VISITS,
                "its wildcards reach over {MAX_VISITS} files"
            );
        }
        found = next;
    }
    found.retain(|path| kind_at(path).is_some());
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

impl Walk<'_> {
    /// Notes a folder that seems rebuildable and has not turned out otherwise.
    fn passes_over(&mut self, top: &Rc<str>, folder: &str, is_marked: bool) -> bool {
        let path = paths::below(top, folder).unwrap_or_default();
        // Inside a git folder such names mean something else.
        let seems = !path.is_empty()
            && !path.contains(".git/")
            && (is_marked || self.worth.is_rebuildable_if_ignored(base_name(path)));
        let verdict = seems.then(|| self.verdicts.get(folder).copied());
        if verdict == Some(None) {
            self.met
                .entry(top.clone())
                .or_default()
                .passed_over
                .insert(path.to_owned());
        }
        verdict.is_some_and(|verdict| verdict != Some(false))
    }

    /// `start` is one of the paths that the target stands for, without links before its last name.
    pub fn from(&mut self, top: &str, start: &str, target: &Target) -> Result<()> {
        let top: Rc<str> = top.into();
        let above: Vec<&str> = paths::folders_above(start)
            .take_while(|folder| folder.len() > top.len())
            .collect();
        if above.into_iter().rev().any(|folder| {
            self.passes_over(&top, folder, Worth::is_marked_as_cache(Path::new(folder)))
        }) {
            return Ok(());
        }
        let mut pending =
            Vec::from_iter(kind_at(start).map(|kind| (top, start.to_owned(), kind, false)));
        while let Some((mut top, file, kind, is_in_whole)) = pending.pop() {
            self.visits += 1;
            ensure!(
                self.visits <= MAX_VISITS,
                "it reaches over {MAX_VISITS} files"
            );
            let below = paths::below(start, &file).unwrap_or_default();
            let choice = if is_in_whole {
                WHOLE
            } else {
                choose(target, below, kind)
            };
            let path = paths::below(&top, &file).unwrap_or_default().to_owned();
            let is_sure = !matches!(target.pick, Pick::Any);
            if path == ".git" && kind == 'd' {
                self.takes_git_folder |= is_sure
                    && (choice.is_whole
                        || IN_A_GIT_FOLDER
                            .iter()
                            .any(|inner| takes(target, &format!("{below}/{inner}"), 'f')));
            } else if path == ".git" {
                self.met.entry(top).or_default().loses_its_link |= is_sure && choice.is_taken;
            } else if kind != 'd' {
                if choice.is_taken {
                    *self
                        .met
                        .entry(top)
                        .or_default()
                        .files
                        .entry(path)
                        .or_default() |= is_sure;
                }
            } else if choice.descends && !self.passes_over(&top, &file, false) {
                let inner = entries(&file)?;
                if inner.iter().any(|(name, _)| Worth::is_cache_mark(name))
                    && self.passes_over(&top, &file, true)
                {
                    continue;
                }
                if inner.iter().any(|(name, _)| name == ".git") && self.trees.is_top(&file) {
                    top = file.as_str().into();
                } else if choice.is_taken {
                    self.met
                        .entry(top.clone())
                        .or_default()
                        .folders
                        .insert(path);
                }
                pending.extend(inner.into_iter().map(|(name, kind)| {
                    (top.clone(), format!("{file}/{name}"), kind, choice.is_whole)
                }));
            }
        }
        Ok(())
    }
}
