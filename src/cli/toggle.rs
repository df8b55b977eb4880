//! `chock enable`, `disable` and `remove`.

use anyhow::{Result, ensure};
use clap::Args;

use super::workspace::Workspace;
use super::{Exit, Refusal, Repo, refusal};
use crate::compile::Project;
use crate::policy::Policy;
use crate::sync::Options;
use crate::util::text;

#[derive(Args)]
pub struct Target {
    /// An installed policy
    id: String,
    /// For every folder on this machine
    #[arg(long)]
    global: bool,
    #[command(flatten)]
    repo: Repo,
}

pub fn installed<'p>(project: &'p Project, id: &str) -> Result<&'p Policy> {
    let hint = || text::did_you_mean(id, project.policies.iter().map(Policy::id));
    project.policy(id).ok_or_else(|| {
        refusal(format!(
            "`{id}` is not an installed policy{}; `chock status` lists them",
            hint()
        ))
    })
}

impl Target {
    fn list_as_disabled(&self, workspace: &mut Workspace, disabled: bool) -> Result<()> {
        let mut ids = workspace.project.config.settings.policies.disabled.to_vec();
        if ids.contains(&self.id) == disabled {
            return Ok(());
        }
        ids.retain(|id| *id != self.id);
        ids.extend(disabled.then(|| self.id.clone()));
        workspace.set(&["policies", "disabled"], &ids.into())
    }

    pub fn switch(self, on: bool) -> Result<Exit> {
        let mut workspace = Workspace::open(&self.repo.root_or_global(self.global)?, &[])?;
        if on {
            super::draft::adopt(&mut workspace, &self.id)?;
        }
        let is_mandatory = installed(&workspace.project, &self.id)?
            .manifest
            .mandatory
            .0;
        ensure!(
            on || !is_mandatory,
            Refusal(format!(
                "{} is mandatory, so it cannot be disabled",
                self.id
            ))
        );
        workspace.ensure_set_up()?;
        self.list_as_disabled(&mut workspace, !on)?;
        workspace.sync(Options::default())?;
        say!("{} {}.", if on { "Enabled" } else { "Disabled" }, self.id);
        Ok(Exit::Success)
    }

    pub fn remove(self) -> Result<Exit> {
        let mut workspace =
            Workspace::open(&self.repo.root_or_global(self.global)?, &[]).map_err(refusal)?;
        let policy = installed(&workspace.project, &self.id)?.clone();
        ensure!(
            !policy.manifest.mandatory.0,
            Refusal(format!("{} is mandatory, so it cannot be removed", self.id))
        );
        let nested = workspace
            .project
            .policies
            .iter()
            .find(|other| other.dir.starts_with(&format!("{}/", policy.dir)));
        ensure!(
            nested.is_none(),
            Refusal(format!(
                "{} holds another policy; move that out first",
                policy.dir
            ))
        );
        workspace
            .project
            .policies
            .retain(|other| other.id() != self.id);
        workspace.edits.delete_tree(&policy.dir)?;
        self.list_as_disabled(&mut workspace, false)?;
        workspace.sync(Options::default())?;
        say!("Removed {}.", self.id);
        Ok(Exit::Success)
    }
}
