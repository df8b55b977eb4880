//! The repository as it was before a change, for checks that trust what it already used.

use std::collections::HashSet;

use anyhow::Result;

use crate::check::Context;
use crate::git::Blob;
use crate::model::{Change, File, Point};

/// Visits each wanted file as HEAD has it. In CI HEAD already holds the change, so there a changed file counts as it was
/// before. A scan has no before.
pub fn each_file(
    changes: &[&Change],
    cx: &Context,
    is_wanted: impl Fn(&str) -> bool,
    mut visit: impl FnMut(&File),
) -> Result<()> {
    let git = &cx.git;
    if cx.point == Point::Scan || !git.is_repository() || git.commit_id("HEAD")?.is_none() {
        return Ok(());
    }
    let changes = if matches!(cx.point, Point::Ci | Point::Push) {
        changes
    } else {
        &[]
    };
    changes
        .iter()
        .flat_map(|change| &change.old)
        .filter(|file| is_wanted(&file.path))
        .for_each(&mut visit);
    let changed: HashSet<&str> = changes.iter().map(|change| change.path()).collect();
    let entries = git.between(&git.empty_tree()?, "HEAD")?;
    let blobs: Vec<&Blob> = entries
        .iter()
        .flat_map(|entry| &entry.new)
        .filter(|blob| is_wanted(&blob.path) && !changed.contains(&*blob.path))
        .collect();
    git.each_blob(&blobs, |_, file| {
        visit(&file);
        Ok(())
    })
}
