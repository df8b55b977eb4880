//! Drafts: policies that an agent may write and test, and that only a person switches on.

use std::path::Path;

use anyhow::{Result, ensure};

use super::workspace::Workspace;
use super::{Exit, Refusal};
use crate::enforce;
use crate::model::Actor;
use crate::policy::{self, Pack, Policy};
use crate::util::paths;

pub fn folder(id: &str) -> String {
    format!("{}/{id}", paths::DRAFTS)
}

pub fn exists(root: &Path, id: &str) -> bool {
    policy::is_valid_id(id) && root.join(folder(id)).join(policy::MANIFEST).exists()
}

pub fn write(workspace: &mut Workspace, id: &str, pack: &Pack) -> Result<Exit> {
    workspace.write_pack(&folder(id), pack)?;
    workspace.apply()?;
    say!(
        "Wrote the draft {}, which enforces nothing yet. Edit it and run `chock eval {id}`. A person switches it on with `chock enable {id}`.",
        folder(id)
    );
    Ok(Exit::Success)
}

/// Moves the draft among the policies, when `id` names one and no policy.
pub fn adopt(workspace: &mut Workspace, id: &str) -> Result<()> {
    let root = workspace.git.root.clone();
    if workspace.project.policy(id).is_some() || !exists(&root, id) {
        return Ok(());
    }
    ensure!(
        enforce::actor(&root) == Actor::Person,
        Refusal(format!(
            "{id} is a draft, and only a person may switch one on"
        ))
    );
    let Policy { dir, pack, .. } = Policy::read(&root, &folder(id))?;
    workspace.edits.delete_tree(&dir)?;
    workspace.install(Policy::new(
        format!("{}/{id}", paths::policies_in(&root)),
        pack,
    )?)
}
