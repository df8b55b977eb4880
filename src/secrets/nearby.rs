//! Finds the files that a project keeps its secrets in, without walking its whole tree: this runs on ordinary calls.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crate::util::text::listed;

const MAX_FOLDERS: usize = 48;
/// Of a folder below the top. One with more holds data or output, and is no place for settings.
const MAX_ENTRIES: usize = 256;
/// Each folder in one of these is a project, or an environment, of its own.
const GROUPS: &str = "apps packages services config deploy infra envs environments";
const HIDDEN: &str = ".streamlit";
const FIXTURES: &str = "test tests testdata test-data spec __tests__ fixture fixtures __fixtures__ example examples samples doc docs";
const BUILT: &str = "node_modules vendor target dist build out venv __pycache__";

/// Whether a path from the repository's root lies among tests or examples.
pub fn is_fixture(path: &str) -> bool {
    path.rsplit('/')
        .skip(1)
        .any(|folder| listed(FIXTURES, folder))
}

/// The files in `top`, in its folders and in those of its groups, whose names `is_wanted` takes.
pub fn files(top: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let (mut files, mut pending) = (Vec::new(), VecDeque::from([(top.to_owned(), true)]));
    for visited in 0..MAX_FOLDERS {
        let Some((folder, goes_deeper)) = pending.pop_front() else {
            break;
        };
        let limit = if visited == 0 {
            MAX_ENTRIES * 16
        } else {
            MAX_ENTRIES
        };
        for entry in folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .take(limit)
        {
            let Ok(name) = entry.file_name().into_string() else {
                continue;
            };
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.extend(is_wanted(&name).then(|| entry.path()));
            } else if visited == 0 && listed(GROUPS, &name) {
                pending.push_front((entry.path(), true));
            } else if goes_deeper && is_searched(&name) {
                pending.push_back((entry.path(), false));
            }
        }
    }
    files
}

fn is_searched(name: &str) -> bool {
    listed(HIDDEN, name)
        || !(name.starts_with('.') || listed(FIXTURES, name) || listed(BUILT, name))
}
