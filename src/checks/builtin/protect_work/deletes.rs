//! Deletes: where each target lies, and which of its files git could not give back.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;

use super::reckoning::Reckoning;
use super::trees::unfollowed;
use super::walk::{self, Met, Walk};
use crate::git::Standing;
use crate::model::Occasion;
use crate::shell::harm::{self, Pick, Target};
use crate::util::globs::Glob;
use crate::util::paths;
use crate::util::text::base_name;

pub const EARLIER_WORK: &str = "earlier-work";
/// Git compares every entry of its index with each path that it is given.
const MAX_NAMED: usize = 32;

/// A folder of source with a build folder's name has fewer entries.
const MAX_SOURCE_ENTRIES: usize = 200;

/// As `src/build` may be: below the top, named with a plain word, and small.
fn may_be_source(top: &str, folder: &str) -> bool {
    let mut entries = walkdir::WalkDir::new(paths::join(top, folder)).into_iter();
    folder.contains('/')
        && base_name(folder)
            .bytes()
            .all(|byte| byte.is_ascii_lowercase())
        && entries.nth(MAX_SOURCE_ENTRIES).is_none()
}

/// A path that a target stands for, and the top of its tree.
struct Start<'t> {
    top: String,
    path: String,
    target: &'t Target,
}

impl Reckoning<'_> {
    pub fn delete(&mut self, targets: &[Target]) -> Result<()> {
        let moved_there: Vec<Target> = targets
            .iter()
            .flat_map(|target| self.destroy_carried(target))
            .collect();
        let linked = self.linked_trees_in(targets);
        let mut starts = Vec::new();
        for target in targets.iter().chain(&moved_there).chain(&linked) {
            if self.is_within_reach(target) {
                for path in walk::expanded(target, self.worth)? {
                    // With a slash at its end, a link's name means the folder behind it.
                    let path = if target.word.text.ends_with(['/', '.']) {
                        paths::real(&path)
                    } else {
                        unfollowed(&path)
                    };
                    starts.extend(self.top_of(&path, target).map(|top| Start {
                        top,
                        path,
                        target,
                    }));
                }
            }
        }
        if starts.is_empty() {
            return Ok(());
        }
        self.before_asking_git()?;
        for (top, met) in self.survey(&starts)? {
            self.weigh(&top, &met)?;
        }
        Ok(())
    }

    /// The linked trees that lie inside a target which is itself in none, such as a temporary folder.
    fn linked_trees_in(&self, targets: &[Target]) -> Vec<Target> {
        let is_taken = |top: &String| {
            targets
                .iter()
                .filter(|target| {
                    target.is_known && paths::below(&self.trees.here, &target.path).is_none()
                })
                .any(|target| {
                    let fixed = walk::fixed_part(target);
                    let whole = format!("{}{}", paths::real(fixed), &target.path[fixed.len()..]);
                    let start = std::iter::once(top.as_str())
                        .chain(paths::folders_above(top))
                        .find(|folder| *folder == whole || Glob::matches_once(&whole, folder));
                    start
                        .and_then(|start| paths::below(start, top))
                        .is_some_and(|below| walk::takes(target, below, 'd'))
                })
        };
        self.trees
            .linked()
            .into_iter()
            .filter(is_taken)
            .map(|top| Target::at(&top, Pick::Tree))
            .collect()
    }

    /// Marks the line's copies and moves that the target takes, and gives the moved files where they still are now.
    pub fn destroy_carried(&mut self, target: &Target) -> Vec<Target> {
        let mut origins = Vec::new();
        let is_start = |folder: &&str| {
            *folder == target.path
                || (target.word.is_glob && Glob::matches_once(&target.path, folder))
        };
        for carried in &mut self.past.carried {
            let kind = super::trees::kind_at(&carried.from).unwrap_or('f');
            let start = std::iter::once(carried.to.as_str())
                .chain(paths::folders_above(&carried.to))
                .find(is_start);
            let origin = match start.and_then(|start| paths::below(start, &carried.to)) {
                Some(below) if walk::takes(target, below, kind) => {
                    Target::at(&carried.from, Pick::Tree)
                }
                Some(_) if kind == 'd' && matches!(target.pick, Pick::Found { .. } | Pick::Any) => {
                    Target::at(&carried.from, target.pick.clone())
                }
                _ => {
                    match paths::below(&carried.to, &target.path).filter(|rest| !rest.is_empty()) {
                        Some(rest) => Target {
                            path: paths::join(&carried.from, rest),
                            is_known: true,
                            ..target.clone()
                        },
                        None => continue,
                    }
                }
            };
            carried.is_destroyed = true;
            origins.extend(carried.is_move.then_some(origin));
        }
        origins
    }

    /// Whether the target is known and lies in one of the trees. If not, that is a doubt, except in a temporary folder.
    fn is_within_reach(&mut self, target: &Target) -> bool {
        if !target.is_known {
            if !self.is_temporary(target) {
                self.doubt(
                    "unknown-target",
                    &format!(
                        "what `{}` stands for is not known until it runs",
                        target.word.text
                    ),
                );
            }
            return false;
        }
        let fixed = walk::fixed_part(target);
        let whole = if fixed == target.path {
            unfollowed(fixed)
        } else {
            format!("{}{}", paths::real(fixed), &target.path[fixed.len()..])
        };
        self.top_of(&whole, target).is_some()
    }

    /// Gives whether the path is in git's own folder, of which only some parts raise a doubt.
    pub fn doubt_in_git_folder(&mut self, path: &str, target: &Target) -> bool {
        let inner = paths::below(&self.trees.common, path);
        if inner.is_some_and(|inner| harm::is_vital_to_git(inner, target)) {
            self.doubt(
                "git-folder",
                &format!("`{}` is part of git's own folder", target.word.text),
            );
        }
        inner.is_some()
    }

    fn top_of(&mut self, path: &str, target: &Target) -> Option<String> {
        if self.doubt_in_git_folder(path, target) {
            return None;
        }
        let top = self.trees.top_of(path);
        if top.is_none() && !self.is_temporary(target) {
            self.doubt(
                "outside-repository",
                &format!("`{}` is outside the repository", target.word.text),
            );
        }
        top
    }

    /// Walks again for as long as a folder that was passed over turns out to hold work.
    fn survey(&mut self, starts: &[Start]) -> Result<BTreeMap<Rc<str>, Met>> {
        let mut verdicts = HashMap::new();
        loop {
            let mut walk = Walk {
                worth: self.worth,
                trees: &self.trees,
                verdicts: &verdicts,
                met: BTreeMap::new(),
                takes_git_folder: false,
                visits: 0,
            };
            starts
                .iter()
                .try_for_each(|start| walk.from(&start.top, &start.path, start.target))?;
            let Walk {
                met,
                takes_git_folder,
                ..
            } = walk;
            let mut is_complete = true;
            for (top, met) in &met {
                let (git, folders) = (
                    self.git_at(top),
                    met.passed_over
                        .iter()
                        .map(String::as_str)
                        .collect::<Vec<_>>(),
                );
                let tracked = git.indexed(&folders)?;
                let holds_tracked = |folder: &str| {
                    let prefix = format!("{folder}/");
                    tracked.contains_key(folder)
                        || tracked
                            .range(prefix.clone()..)
                            .next()
                            .is_some_and(|(path, _)| path.starts_with(&prefix))
                };
                let is_build = |folder: &str| self.worth.is_rebuildable_folder(base_name(folder));
                let is_sure = |folder: &str| is_build(folder) && !may_be_source(top, folder);
                let ignored = git.ignored(
                    &folders
                        .iter()
                        .copied()
                        .filter(|folder| !is_sure(folder) && !holds_tracked(folder))
                        .collect::<Vec<_>>(),
                )?;
                for folder in folders {
                    let is_rebuildable =
                        !holds_tracked(folder) && (is_sure(folder) || ignored.contains(folder));
                    if !is_rebuildable && is_build(folder) && !holds_tracked(folder) {
                        self.doubtful_products.push(paths::join(top, folder));
                    }
                    is_complete &= is_rebuildable;
                    verdicts.insert(paths::join(top, folder), is_rebuildable);
                }
            }
            if is_complete {
                if takes_git_folder {
                    self.doubt("git-folder", "it reaches git's own folder");
                }
                return Ok(met);
            }
        }
    }

    fn weigh(&mut self, top: &str, met: &Met) -> Result<()> {
        let (git, is_submodule) = (self.git_at(top), self.trees.is_submodule(top));
        let scope = scope_of(met);
        let indexed = git.indexed(&scope)?;
        let is_asked =
            met.loses_its_link || met.files.keys().any(|path| indexed.contains_key(path));
        let changed = if is_asked {
            git.changed(if met.loses_its_link { &[] } else { &scope }, true)?
        } else {
            Vec::new()
        };
        let changed: HashMap<&str, &Standing> = changed
            .iter()
            .map(|file| (file.path.as_str(), file))
            .collect();
        let is_suspect = |path: &&str| {
            !indexed.contains_key(*path)
                && path
                    .split('/')
                    .any(|name| self.worth.is_rebuildable_if_ignored(name))
        };
        let ignored = git.ignored(
            &met.files
                .keys()
                .map(String::as_str)
                .filter(is_suspect)
                .collect::<Vec<_>>(),
        )?;
        // Where there is no room for one file, the rest are still saved.
        let mut outcome = Ok(());
        for (path, is_sure) in &met.files {
            let (entry, standing) = (indexed.get(path), changed.get(path.as_str()));
            let clean = entry.and_then(|entry| {
                let version = entry
                    .versions
                    .first()
                    .filter(|_| standing.is_none_or(|file| !file.is_edited))?;
                (!entry.is_unwatched || version.is_of(&Path::new(top).join(path)))
                    .then_some(version)
            });
            // A staged version outlives its file, unless the index goes too.
            let is_staged = standing.is_some_and(|file| file.is_staged);
            if let Some(version) = clean.filter(|_| !(is_staged && met.loses_its_link)) {
                if *is_sure {
                    let blob = Some(version.id.clone()).filter(|_| !is_staged && !is_submodule);
                    outcome = outcome.and(self.hold(top, path, blob, Occasion::Delete));
                }
            } else if entry.is_some()
                || path.contains(".git/")
                || !(self.worth.is_rebuildable_file(path) || ignored.contains(path))
            {
                let held = self.hold(top, path, None, Occasion::Delete);
                let file = paths::join(top, path);
                let mut products = self.doubtful_products.iter();
                let is_product = products.any(|folder| paths::below(folder, &file).is_some());
                if entry.is_some() || !(is_product || self.worth.is_disposable(path)) {
                    let head = standing
                        .map_or_else(|| entry?.versions.first(), |file| file.head.as_ref())
                        .map(|version| version.id.clone());
                    self.lose_file(EARLIER_WORK, top, path, entry.is_some(), head);
                    outcome = outcome.and(held);
                }
            }
        }
        for folder in met.folders.iter().filter(|folder| !folder.is_empty()) {
            outcome = outcome.and(self.hold(top, folder, None, Occasion::Delete));
        }
        if met.loses_its_link && is_submodule {
            self.hold(top, ".git", None, Occasion::Delete)?;
        } else if met.loses_its_link {
            self.remove_tree(top, changed.into_values())?;
        }
        outcome
    }
}

/// The files, or where they are too many to name, the nearest folders that are few enough.
fn scope_of(met: &Met) -> Vec<&str> {
    let mut scope: BTreeSet<&str> = met.files.keys().map(String::as_str).collect();
    while scope.len() > MAX_NAMED {
        let depth = |path: &str| path.matches('/').count();
        let deepest = scope.iter().map(|path| depth(path)).max();
        scope = scope
            .into_iter()
            .map(|path| {
                if Some(depth(path)) == deepest {
                    paths::folder(path)
                } else {
                    path
                }
            })
            .collect();
    }
    scope.into_iter().collect()
}
