//! Works out, from a hook entry's flags and its payload, whose policies apply and in which work tree.

use std::path::Path;

use anyhow::{Context, Result};

use crate::agents::entry::{GLOBAL_FLAG, USER_FLAG};
use crate::agents::payload::Payload;
use crate::agents::{effect, marker};
use crate::enforce::{Route, Source};
use crate::git::Git;
use crate::state::clone;
use crate::util::{env, paths};

pub fn of(flags: &[String], payload: &Payload) -> Result<Route> {
    let here = std::env::current_dir().context("the hook's working directory is gone")?;
    let directory = payload
        .directory()
        .map_or_else(|| here.clone(), |given| here.join(given));
    let directory = if directory.starts_with(&here) {
        directory
    } else {
        paths::resolve_links(&directory)
    };
    let source = match flags {
        [flag, package, ..] if flag == "--package" => Source::Package(here.join(package)),
        [flag, ..] if flag == GLOBAL_FLAG => Source::Global,
        [flag, ..] if flag == USER_FLAG => Source::User,
        _ => Source::Repository,
    };
    // A repository's launcher starts in its root. Any other entry starts wherever the client likes.
    let start = match source {
        Source::Repository => here,
        // A project may be a mere folder of repositories, and then the one that the agent is in counts.
        _ => marker::project_dir()
            .map(|dir| paths::resolve_links(&dir))
            .filter(|dir| paths::git_root(dir).is_some() || paths::git_root(&directory).is_none())
            .unwrap_or_else(|| directory.clone()),
    };
    // An agent that walks into another repository stays under its project's policies, but a linked work tree of the
    // same one is judged by its own.
    let project = paths::project_root(&start).unwrap_or(&start);
    // The machine's entry answers for a trusted repository too, and makes none trusted.
    let is_trusted = || paths::is_adopted(project) && clone::is_vouched_for(&Git::at(project));
    let source = if matches!(source, Source::Global) && is_trusted() {
        Source::Repository
    } else {
        source
    };
    let is_package = matches!(source, Source::Package(_) | Source::Global);
    let is_linked = |top: &&Path| {
        *top != project
            && (is_package || paths::is_adopted(top))
            && Git::at(top).common_dir() == Git::at(project).common_dir()
    };
    let mut root = paths::git_root(&directory)
        .filter(is_linked)
        .unwrap_or(project)
        .to_owned();
    // A package's policies belong to no one repository, so they follow a write into any.
    if is_package
        && let Some(file) = payload
            .call()
            .ok()
            .and_then(|call| Some(directory.join(effect::path_of(&call.input)?)))
    {
        let file = paths::resolve_links(&file);
        let other = paths::git_root(&file)
            .filter(|top| !file.starts_with(&root) && env::home().is_none_or(|home| home != *top));
        root = other.map_or(root, Path::to_owned);
    }
    Ok(Route::new(source, Git::at(root).at_one_moment())
        .working_in(directory)
        .with_global())
}
