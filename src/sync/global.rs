//! The set-up that protects every folder: a plan under `~/.chock`, and each agent's user-level hooks.

use anyhow::{Context, Result};

use super::agent_files;
use super::edit::Edits;
use crate::agents::{AGENTS, Agent};
use crate::compile::{Output, Project};
use crate::util::paths;

pub fn edits(project: &Project, output: &Output, edits: &mut Edits) -> Result<()> {
    let is_needed = |path: &str| {
        path.starts_with(paths::COMPILED)
            || path == paths::lock_in(&project.root)
            || path.ends_with("chock_session.py")
    };
    for (path, text) in output.files.iter().filter(|(path, _)| is_needed(path)) {
        edits.write(path, text.as_bytes(), false)?;
    }
    let selected = project.agents()?;
    for agent in selected
        .iter()
        .filter(|_| !project.config.settings.chock.supported_agents.is_empty())
    {
        agent.global_file().with_context(|| format!("{} is not known to read hooks for every folder; run `chock init` in each repository for it", agent.id))?;
    }
    wire(&selected, edits)
}

/// Gives exactly these agents their entries.
pub fn wire(selected: &[&Agent], edits: &mut Edits) -> Result<()> {
    AGENTS
        .iter()
        .try_for_each(|agent| wire_one(agent, selected.contains(&agent), edits))
}

pub fn wire_one(agent: &'static Agent, wanted: bool, edits: &mut Edits) -> Result<()> {
    // `sync --user` may have written a client's only file for a repository's sake.
    let is_repositorys = |edits: &mut Edits, path: &str| {
        !wanted
            && edits
                .text(path)
                .ok()
                .flatten()
                .is_none_or(|text| !text.contains(crate::agents::entry::GLOBAL_FLAG))
    };
    for file in agent_files::global_files(agent, wanted)? {
        if !is_repositorys(edits, &file.path) {
            file.reconcile(edits)?;
        }
    }
    Ok(())
}
