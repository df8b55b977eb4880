//! Whether the packs and their compiled output are the ones that the lock pins.

use std::path::Path;

use anyhow::Result;

use super::Problem;
use crate::policy::lock::Lock;
use crate::policy::{self, Pack};
use crate::util::{paths, text};

pub fn run(root: &Path) -> Result<Vec<Problem>> {
    let (lock, dirs) = (Lock::load(root)?, policy::discover(root, paths::POLICIES)?);
    let problem = |path: &str, message: &str| {
        Problem::error(
            path,
            "verify",
            format!("{message}; review it, then run `chock sync`"),
        )
    };
    let mut problems = Vec::new();
    for dir in &dirs {
        let Some(locked) = lock.get(text::base_name(dir)) else {
            problems.push(problem(dir, "is not in chock.lock"));
            continue;
        };
        if !Pack::verifies(&root.join(dir), dir, &locked.sha256)? {
            problems.push(problem(dir, "differs from its hash in chock.lock"));
        }
        let compiled = format!("{}/{}", paths::COMPILED, locked.id);
        if locked.artifacts_sha256.as_ref().is_some_and(|hash| {
            !Pack::read(&root.join(&compiled), &compiled).is_ok_and(|pack| pack.hashes_to(hash))
        }) {
            problems.push(problem(
                &compiled,
                "is missing, or differs from its hash in chock.lock",
            ));
        }
    }
    let gone = lock
        .packs
        .iter()
        .filter(|locked| !dirs.iter().any(|dir| text::base_name(dir) == locked.id));
    problems.extend(gone.map(|locked| {
        problem(
            &format!("{}/{}", paths::POLICIES, locked.id),
            "is in chock.lock but not in the repository",
        )
    }));
    // The plan and the launcher are what really runs, and no hash in the lock covers them.
    if problems.is_empty() && root.join(paths::LAUNCHER).exists() {
        let drift = super::validate::drift(&crate::compile::Project::load(root)?, true)?;
        let runs = |path: &str| path == paths::LAUNCHER || path.starts_with(paths::COMPILED);
        problems.extend(
            drift
                .changes()
                .filter(|edit| runs(&edit.path))
                .map(|edit| problem(&edit.path, "is not what the policies compile to")),
        );
    }
    Ok(problems)
}
