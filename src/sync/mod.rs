//! Brings a repository in line with its policies. Everything is worked out as a list of edits first, so `sync`, its
//! dry run and the drift check are one comparison, and a fault in any file stops all of them before a byte changes.

mod agent_files;
pub mod arming;
pub mod block;
mod cloud;
pub mod edit;
mod formatters;
pub mod generated;
pub mod git_hooks;
pub mod global;
mod guidance;
mod husky;
pub mod json;
pub mod managed;
mod managers;
pub mod settings;
pub mod workflow;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::agents::{AGENTS, Agent, entry};
use crate::compile::{self, Output, Project, index};
use crate::git::Git;
use crate::policy;
use crate::policy::config::Config;
use crate::state::clone;
use crate::util::{paths, text};
use agent_files::hook_files;
pub use agent_files::switched_off;
use edit::Edits;
use formatters::Formatters;
use managed::Managed;

const RUNTIME: &str = ".chock/bin";
/// Folders of generated files, the Python implementation's among them.
const OWNED_FOLDERS: [&str; 3] = [paths::COMPILED, RUNTIME, ".chock/index"];
const OWNED_FILES: [&str; 4] = [
    index::FILE,
    index::EXTENDED_FILE,
    compile::coverage::FILE,
    compile::registry::FILE,
];

#[derive(Debug, Clone, Copy, Default)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "one for each of sync's switches"
)]
pub struct Options {
    /// Leave git's and the agents' hooks as they are.
    pub skip_hooks: bool,
    pub ci: Option<workflow::Host>,
    /// Also wire the install script into the set-up of cloud agents.
    pub cloud: bool,
    /// Also wire the clients that read only the user's own config.
    pub user: bool,
    /// Write to a `core.hooksPath` that other repositories share.
    pub shared_hooks: bool,
}

/// The user's files that chock has entries or a block in, and whether each should have them.
pub fn shared_files(root: &Path, config: &Config, options: Options) -> Result<Vec<Managed>> {
    let selected = &compile::agents_of(config)?;
    let formatters = Formatters::of(root);
    let mut files = agent_files::instructions(selected, config.is_slim(), formatters.markdownlint);
    files.extend(formatters.files(selected));
    if !options.skip_hooks {
        for agent in AGENTS.iter().filter(|agent| {
            agent
                .hooks
                .is_some_and(|hooks| options.user || !hooks.is_users())
        }) {
            // The user's own config serves other repositories too, so only the clone that added chock takes it out.
            let is_ours_to_change = |file: &Managed| {
                file.wanted
                    || !paths::is_absolute(&file.path)
                    || clone::originals(&Git::at(root)).contains_key(&file.path)
            };
            files.extend(
                hook_files(agent, selected.contains(&agent))?
                    .into_iter()
                    .filter(is_ours_to_change),
            );
        }
        files.extend(managers::files(root));
        files.extend(guidance::files(
            root,
            if config.settings.guidance_mcp == true {
                selected
            } else {
                &[]
            },
        ));
    }
    files.extend(workflow::files(root, config, options.ci)?);
    files.extend(cloud::files(true).into_iter().filter(|_| options.cloud));
    Ok(files
        .into_iter()
        .map(|file| formatters.fitted(file))
        .collect())
}

/// Whether an agent's hook files hold exactly the entries that this chock writes.
pub fn is_wired(agent: &'static Agent, root: &Path) -> bool {
    agent.hooks.is_some()
        && wiring_edits(agent, root).is_ok_and(|edits| edits.changes().next().is_none())
}

/// What it would take to wire this agent alone.
pub fn wiring_edits(agent: &'static Agent, root: &Path) -> Result<Edits> {
    let mut edits = Edits::new(root);
    hook_files(agent, true)?
        .iter()
        .try_for_each(|file| file.reconcile(&mut edits))?;
    Ok(edits)
}

/// The compiler's files as this repository has them, with those that its hook manager needs.
fn own_files(root: &Path, mut files: BTreeMap<String, String>) -> BTreeMap<String, String> {
    let has_linter = Formatters::of(root).markdownlint;
    for (_, page) in files
        .iter_mut()
        .filter(|(path, _)| has_linter && path.starts_with(paths::POLICIES))
    {
        *page = page.replacen('\n', "\n<!-- markdownlint-disable -->\n", 1);
    }
    files.extend(managers::own_files(root));
    files
}

/// Whether `sync` writes the whole of this file.
pub fn is_owned(path: &str) -> bool {
    OWNED_FOLDERS
        .iter()
        .any(|folder| paths::below(folder, path).is_some())
        || OWNED_FILES.contains(&path)
        || path == paths::LOCK
}

/// The edits to files that are committed: what `sync --check` compares.
pub fn committed_edits(
    project: &Project,
    output: &Output,
    options: Options,
    edits: &mut Edits,
) -> Result<()> {
    let files = own_files(&project.root, output.files.clone());
    replace_generated(&project.root, &files, |_| true, edits)?;
    let shared = shared_files(&project.root, &project.config, options)?;
    policy::collect_all(shared.iter().map(|file| file.reconcile(edits)))?;
    Ok(())
}

/// Writes `files`, and deletes every other generated file for which `in_reach` holds.
pub fn replace_generated(
    root: &Path,
    files: &BTreeMap<String, String>,
    in_reach: impl Fn(&str) -> bool,
    edits: &mut Edits,
) -> Result<()> {
    for (path, text) in files {
        let is_script = text.starts_with("#!");
        ensure!(
            !is_foreign(path, edits)?,
            "{path} was not written by chock, or has lost its first line; move or delete it"
        );
        let is_current = edits
            .content(path)?
            .is_some_and(|now| formatters::means_the_same(path, now.bytes(), text.as_bytes()));
        if !is_current {
            edits.write(path, text.as_bytes(), is_script)?;
        }
    }
    let mut existing: Vec<String> = OWNED_FILES.iter().map(|file| (*file).to_owned()).collect();
    for folder in OWNED_FOLDERS
        .iter()
        .map(|folder| root.join(folder))
        .filter(|folder| folder.is_dir())
    {
        for entry in walkdir::WalkDir::new(folder) {
            let entry = entry.context("cannot list chock's generated files")?;
            existing.extend(
                (!entry.file_type().is_dir())
                    .then(|| entry.path().strip_prefix(root).map(paths::slashed))
                    .transpose()?,
            );
        }
    }
    for path in existing
        .iter()
        .filter(|path| !files.contains_key(*path) && in_reach(path))
    {
        if !is_foreign(path, edits)? && paths::below(RUNTIME, path).is_none_or(is_runtime) {
            edits.delete(path)?;
        }
    }
    Ok(())
}

/// Whether a file with a name that people use too lacks chock's mark.
fn is_foreign(path: &str, edits: &mut Edits) -> Result<bool> {
    let marker = match path {
        index::FILE | index::EXTENDED_FILE => index::MARKER,
        _ if path.starts_with(".chock/bin/install.") => compile::emit::MARKER,
        _ => return Ok(false),
    };
    let is_marked = |text: &str| {
        text.trim_start_matches('\u{feff}')
            .lines()
            .take(2)
            .any(|line| line.starts_with(marker))
    };
    Ok(edits
        .text(path)?
        .is_some_and(|text| !is_marked(&text) && !text.trim().is_empty()))
}

/// What this chock or the Python one puts in `.chock/bin`, where people also keep scripts of their own.
fn is_runtime(name: &str) -> bool {
    text::listed(
        "install.sh install.ps1 launch.sh lefthook.yml gate.py chock_session.py",
        name,
    ) || name.starts_with("__pycache__/")
        || entry::is_ours(&format!("{RUNTIME}/{name}"))
}

/// Every edit that takes chock's hooks, entries, blocks and generated files out again.
pub fn removal_edits(root: &Path, user: bool, edits: &mut Edits) -> Result<()> {
    let mut files = agent_files::instructions(&[], false, false);
    files.extend(
        Formatters::default()
            .files(&[])
            .into_iter()
            .chain(cloud::files(false)),
    );
    for agent in AGENTS
        .iter()
        .filter(|agent| agent.hooks.is_some_and(|hooks| user || !hooks.is_users()))
    {
        files.extend(hook_files(agent, false)?);
    }
    files.extend(guidance::files(root, &[]));
    files.extend(
        managers::files(root)
            .into_iter()
            .chain(workflow::unwanted()),
    );
    policy::collect_all(files.into_iter().map(|file| {
        Managed {
            wanted: false,
            ..file
        }
        .reconcile(edits)
    }))?;
    git_hooks::remove(&Git::at(root), edits)?;
    replace_generated(root, &BTreeMap::new(), |_| true, edits)
}
