//! The first allowlist of verify-dependency-exists: the packages that the project's manifests already name.

use std::collections::BTreeSet;

use anyhow::Result;

use super::workspace::Workspace;
use crate::enforce;
use crate::formats::packages::Format;
use crate::model::{Actor, File};
use crate::sync::block;
use crate::util::{paths, text};

/// Appends the names that the list at `path` lacks. An agent's `chock add` approves nothing.
pub fn dependencies(workspace: &mut Workspace, path: &str) -> Result<()> {
    let root = &workspace.git.root;
    if enforce::actor(root) != Actor::Person {
        return Ok(());
    }
    let mut list = workspace.edits.text(path)?.unwrap_or_default();
    let mut missing = BTreeSet::new();
    for location in workspace.git.visible_files(&[])? {
        let name = paths::slashed(&location);
        let Some(format) = Format::of(&name).filter(|format| !format.is_lock) else {
            continue;
        };
        let read =
            File::read(&root.join(location), &name)?.and_then(|file| format.read(&file).ok());
        let entries = list.lines().map(text::uncommented);
        let known: BTreeSet<String> = entries.map(|entry| format.ecosystem.fold(entry)).collect();
        let fetched = read
            .unwrap_or_default()
            .packages
            .into_iter()
            .filter(|package| !package.source.is_local());
        let names = fetched.map(|package| format.ecosystem.fold(&package.name));
        missing.extend(
            names.filter(|name| !known.contains(name) && !name.contains(char::is_whitespace)),
        );
    }
    if missing.is_empty() {
        return Ok(());
    }
    let newline = block::newline(&list);
    if !list.is_empty() && !list.ends_with('\n') {
        list.push_str(newline);
    }
    list.extend(missing.iter().flat_map(|name| [name, newline]));
    say!(
        "{path} will list the {} that this project already uses. Check it before you commit.",
        text::count(missing.len(), "package")
    );
    workspace.edits.write(path, list.as_bytes(), false)
}
