//! One list of file globs, and whether an access reaches a file that it selects: by name, through a link or a wildcard,
//! or below a folder.

use std::path::Path;

use super::Output;
use crate::check::Context;
use crate::checks::builtin::protect_work;
use crate::checks::disk::Disk;
use crate::model::{Access, Reach, Use};
use crate::shell::Origin;
use crate::shell::harm::{Pick, Target};
use crate::util::globs::{Glob, Globs};
use crate::util::list::List;
use crate::util::paths;
use crate::util::text::base_name;

/// A larger file is taken to hold whatever is searched for.
const MAX_SEARCHED_BYTES: u64 = 16 << 20;

pub struct Scope<'a> {
    globs: &'a Globs,
    /// Those that start with `~/` or `/`. The others say nothing about a file outside the repository.
    rooted: Option<Globs>,
    origin: &'a Origin,
    cx: &'a Context,
    disk: &'a Disk,
}

fn is_rooted(glob: &str) -> bool {
    glob.starts_with("~/") || paths::is_absolute(glob)
}

impl<'a> Scope<'a> {
    pub fn new(globs: &'a Globs, origin: &'a Origin, cx: &'a Context, disk: &'a Disk) -> Self {
        let rooted = globs.iter().any(|glob| is_rooted(glob.as_str())).then(|| {
            let kept = globs
                .iter()
                .filter(|glob| is_rooted(glob.as_str()) || glob.as_str().starts_with('!'));
            List(
                kept.map(|glob| Glob::from(glob.as_str().to_owned()))
                    .collect(),
            )
        });
        Self {
            globs,
            rooted,
            origin,
            cx,
            disk,
        }
    }

    /// The name under which the globs select `path`. With `ending` `/`, they must select all that it could hold.
    fn selected(&self, path: &str, ending: &str) -> Option<String> {
        // Whatever a variable stands for, it may be the root.
        let after_unknown = || {
            path.starts_with('$')
                .then(|| Some(path.split_once('/')?.1))?
        };
        let inside = paths::below(&self.origin.root, path).or_else(after_unknown);
        if let Some(name) = inside
            .filter(|name| !name.is_empty() && self.globs.selects_file(&[name, ending].concat()))
        {
            return Some(name.to_owned());
        }
        let rooted = self.rooted.as_ref()?;
        let from_home = paths::below(&self.origin.home, path).map(|rest| format!("~/{rest}"));
        let mut names = from_home.into_iter().chain([path.to_owned()]);
        names.find(|name| rooted.selects_file(&[name, ending].concat()))
    }

    /// As spelt, or where its links lead.
    fn selected_or_linked(&self, path: &str, ending: &str) -> Option<String> {
        self.selected(path, ending).or_else(|| {
            let real = self.disk.real(path).filter(|real| real != path)?;
            let inside = paths::below(&paths::real(&self.origin.root), &real)
                .map(|rest| paths::join(&self.origin.root, rest));
            self.selected(&inside.unwrap_or(real), ending)
        })
    }

    /// For a file, or a folder that is selected whole.
    pub fn holding(&self, path: &str) -> Option<String> {
        let as_folder = || {
            self.selected_or_linked(path, "/")
                .filter(|_| Path::new(path).is_dir())
        };
        self.selected_or_linked(path, "").or_else(as_folder)
    }

    fn expanded(&self, path: &str, is_glob: bool) -> Vec<String> {
        let tops = [self.origin.root.as_str(), &self.origin.home, "/"];
        let matches = || tops.iter().find_map(|top| self.disk.matches(top, path));
        is_glob.then(matches).flatten().unwrap_or_default()
    }

    /// For a word that may be no path at all.
    pub fn existing(&self, path: &str, is_glob: bool) -> Option<String> {
        let mut files = self
            .expanded(path, is_glob)
            .into_iter()
            .chain([path.to_owned()]);
        files.find_map(|file| self.holding(&file).filter(|_| Path::new(&file).exists()))
    }

    /// What the access names outright.
    pub fn named(&self, access: &Access) -> Option<String> {
        let as_new_folder = || {
            let may_be_folder = access.reach != Reach::Itself && !Path::new(&access.path).is_file();
            self.selected(&access.path, "/").filter(|_| may_be_folder)
        };
        self.holding(&access.path)
            .or_else(as_new_folder)
            .or_else(|| {
                self.expanded(&access.path, access.word.is_glob)
                    .iter()
                    .find_map(|file| self.holding(file))
            })
    }

    /// Whether one glob's leading folders and `folder` lie on one line of descent.
    fn leads_through(&self, folder: &str) -> bool {
        self.globs.iter().any(|glob| {
            let glob = glob.as_str();
            let fixed = paths::folder(glob.split(['*', '?', '[']).next().unwrap_or_default());
            let base = if glob.starts_with("~/") {
                &self.origin.home
            } else {
                &self.origin.root
            };
            let fixed = paths::join(
                base,
                fixed
                    .trim_start_matches('~')
                    .trim_start_matches(|c| c == '/' && glob.starts_with('~')),
            );
            !glob.starts_with('!')
                && fixed != self.origin.root
                && paths::below(folder, &fixed)
                    .or(paths::below(&fixed, folder))
                    .is_some()
        })
    }

    /// The first selected file below the access's folder that `counts`. An ignored folder, such as `node_modules`, is
    /// entered only where a glob leads into it.
    fn below(
        &self,
        access: &Access,
        skips_ignored: bool,
        counts: impl Fn(&Path) -> bool,
    ) -> Option<String> {
        let mut folders = self.expanded(&access.path, access.word.is_glob);
        folders.push(access.path.clone());
        folders.retain(|folder| {
            access.reach != Reach::Itself && self.disk.may_ask(folder) && Path::new(folder).is_dir()
        });
        if folders.is_empty() {
            return None;
        }
        let (root, repository) = (
            &self.origin.root,
            git2::Repository::discover(self.cx.root()).ok(),
        );
        let is_ignored = |path: &Path| {
            path.starts_with(root)
                && repository
                    .as_ref()
                    .is_some_and(|git| git.is_path_ignored(path).unwrap_or(false))
        };
        let is_entered = |entry: &walkdir::DirEntry| {
            if entry.depth() == 0 || !entry.file_type().is_dir() {
                return true;
            }
            let folder = paths::slashed(entry.path());
            let is_aimed_at =
                || self.leads_through(&folder) || self.selected(&folder, "/").is_some();
            match paths::below(root, &folder) {
                _ if entry.file_name() == ".git" => false,
                Some(name) => {
                    name.is_empty()
                        || !is_ignored(entry.path())
                        || (!skips_ignored && is_aimed_at())
                }
                None => paths::below(&folder, root).is_some() || is_aimed_at(),
            }
        };
        let is_found = |path: &str| match &access.reach {
            Reach::Named(globs) => globs
                .iter()
                .any(|glob| Glob::matches_once(base_name(glob), base_name(path))),
            _ => true,
        };
        let entries = folders.iter().flat_map(|folder| {
            walkdir::WalkDir::new(folder)
                .into_iter()
                .filter_entry(is_entered)
        });
        let files = entries
            .flatten()
            .take_while(|_| self.disk.may_list())
            .filter(|entry| !entry.file_type().is_dir());
        files.into_iter().find_map(|entry| {
            let path = paths::slashed(entry.path());
            let is_skipped = || skips_ignored && is_ignored(entry.path());
            self.selected(&path, "")
                .filter(|_| is_found(&path) && !is_skipped() && counts(entry.path()))
        })
    }

    pub fn read_by(&self, access: &Access, output: &Output) -> Option<String> {
        self.shown_by(access, output, |_| true)
    }

    /// For the files that another command lists, as in `find ... | xargs cat`.
    pub fn picked(&self, target: &Target, output: &Output) -> Option<String> {
        let access = Access {
            reach: Reach::Tree,
            ..Access::reading(target.word.clone(), target.path.clone())
        };
        self.shown_by(&access, output, |file| match target.pick {
            Pick::Tree => true,
            Pick::Found { .. } => paths::below(&target.path, &paths::slashed(file))
                .is_some_and(|below| protect_work::takes(target, below, 'f')),
            _ => false,
        })
    }

    /// A search of a wider folder counts only when it would show a guarded line.
    fn shown_by(
        &self,
        access: &Access,
        output: &Output,
        is_taken: impl Fn(&Path) -> bool,
    ) -> Option<String> {
        self.named(access).or_else(|| match output {
            Output::Names => None,
            Output::Everything => self.below(access, false, is_taken),
            Output::Lines(query) => self.below(access, query.skips_ignored, |file| {
                let is_shown =
                    |text: String| query.shows_any(&text, std::slice::from_ref(&(0..text.len())));
                let is_small = file
                    .metadata()
                    .is_ok_and(|found| found.is_file() && found.len() <= MAX_SEARCHED_BYTES);
                let read = || {
                    std::fs::read(file).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
                };
                is_taken(file)
                    && query.takes(&access.path, &paths::slashed(file))
                    && (!is_small || read().is_ok_and(is_shown))
            }),
        })
    }

    /// A copy or a checkout into a wider folder may well leave the guarded files alone. A delete or a `find` does not.
    pub fn changed_by(&self, access: &Access) -> Option<String> {
        let takes_all = access.how == Use::Delete
            || (access.fills() && matches!(access.reach, Reach::Named(_)));
        self.named(access)
            .or_else(|| takes_all.then(|| self.below(access, false, |_| true))?)
    }
}
