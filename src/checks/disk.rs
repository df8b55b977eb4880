//! What only the disk tells about the paths of one shell line: where links lead, and what a glob matches now.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::Path;

use crate::check::Hit;
use crate::shell::MAX_PATH_BYTES;
use crate::util::globs::Glob;
use crate::util::paths;

/// In names read from folders. A check that has spent it must say so, or padding a line would hide a link.
const BUDGET: usize = 2_000_000;
/// What one system call counts as.
const CALL: usize = 10;

#[derive(Default)]
pub struct Disk {
    /// Each folder without links. With it, most paths cost one call.
    folders: RefCell<HashMap<String, String>>,
    spent: Cell<usize>,
}

impl Disk {
    fn affords(&self, cost: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(cost));
        self.spent.get() <= BUDGET
    }

    /// Whether `path` can name a file, and one more question about it is within the budget.
    pub fn may_ask(&self, path: &str) -> bool {
        paths::is_absolute(path) && path.len() <= MAX_PATH_BYTES && self.affords(CALL)
    }

    /// Whether one more name may be read from a folder.
    pub fn may_list(&self) -> bool {
        self.affords(1)
    }

    pub fn is_spent(&self) -> bool {
        self.spent.get() > BUDGET
    }

    pub fn may_start_git(&self) -> bool {
        self.affords(BUDGET / 200)
    }

    /// Where a write to `path` would land.
    pub fn real(&self, path: &str) -> Option<String> {
        let (folder, name) = path.rsplit_once('/').filter(|_| self.may_ask(path))?;
        let mut folders = self.folders.borrow_mut();
        if !folders.contains_key(folder) {
            if !self.affords(CALL * folder.split('/').count()) {
                return None;
            }
            folders.insert(folder.to_owned(), paths::real(folder));
        }
        let path = format!("{}/{name}", folders[folder].trim_end_matches('/'));
        // Windows also has short names.
        Some(if cfg!(windows) || Path::new(&path).is_symlink() {
            paths::real(&path)
        } else {
            path
        })
    }

    /// What the shell would make of `glob`, when that lies below `top`.
    pub fn matches(&self, top: &str, glob: &str) -> Option<Vec<String>> {
        let pattern = paths::below(top, glob).filter(|_| self.may_ask(glob))?;
        let mut found = vec![top.trim_end_matches('/').to_owned()];
        for segment in pattern.split('/') {
            let (wanted, mut next) = (Glob::from(segment.replace("[^", "[!")), Vec::new());
            for folder in found.iter().take_while(|_| self.affords(CALL)) {
                if !segment.contains(['*', '?', '[']) {
                    let path = format!("{folder}/{segment}");
                    next.extend(Path::new(&path).symlink_metadata().map(|_| path.clone()));
                    continue;
                }
                let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
                for entry in entries.take_while(|_| self.may_list()) {
                    let name = entry.file_name().to_string_lossy().into_owned();
                    let is_hidden = name.starts_with('.') && !segment.starts_with('.');
                    if !is_hidden && wanted.matches(&name) {
                        next.push(format!("{folder}/{name}"));
                    }
                }
            }
            found = next;
        }
        Some(found)
    }

    /// A hit under `rule` when some path was judged by its name alone.
    pub fn shortfall(&self, rule: &str) -> Option<Hit> {
        self.is_spent().then(|| {
            Hit::new(rule)
                .detail("the line reaches more paths than can be looked up on disk")
                .advice("Split it into commands that each reach fewer files.")
        })
    }
}
