//! `chock init`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::workspace::{Workspace, agents_named, ensure_not_home};
use super::{Exit, Repo, add, live, refusal, status};
use crate::agents;
use crate::git::Git;
use crate::policy::catalog;
use crate::policy::config::OnMissing;
use crate::sync::Options;
use crate::util::paths;

#[derive(Args)]
pub struct Init {
    /// The repository; a new or empty folder becomes one
    dir: Option<PathBuf>,
    /// Also install this preset's policies
    #[arg(long, value_name = "NAME")]
    preset: Vec<String>,
    /// The agents to wire [default: claude copilot gemini, and any whose files are here]
    #[arg(long, num_args = 1.., value_name = "AGENT")]
    agents: Vec<String>,
    /// Wire every agent
    #[arg(long)]
    agent_agnostic: bool,
    /// Install no git or agent hook
    #[arg(long)]
    skip_hooks: bool,
    /// What hooks do on a machine without chock [default: block]
    #[arg(long, value_name = "WHAT", value_parser = ["block", "warn"])]
    on_missing: Option<String>,
    /// Start the config afresh
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    repo: Repo,
}

impl Init {
    pub fn run(self) -> Result<Exit> {
        let chosen = (self.agent_agnostic || !self.agents.is_empty())
            .then(|| {
                agents_named(if self.agent_agnostic {
                    &[]
                } else {
                    &self.agents
                })
            })
            .transpose()?;
        let presets = self
            .preset
            .iter()
            .map(|name| catalog::preset(name))
            .collect::<Result<Vec<_>>>()
            .map_err(refusal)?;
        let root = repository(self.dir.or(self.repo.repo).as_deref())?;
        let mut workspace = Workspace::open(&root, &[])?;
        if self.force {
            workspace.write_first_config(&agents::DEFAULTS.map(|agent| agent.row().id))?;
        }
        match chosen {
            Some(agents) => workspace.select_agents(&agents)?,
            None => workspace.ensure_set_up()?,
        }
        if let Some(choice) = self.on_missing {
            workspace.set(&["on_missing"], &choice.into())?;
        }
        add::from_presets(&mut workspace, &presets)?;
        let exit = workspace.sync(Options {
            skip_hooks: self.skip_hooks,
            ..Options::default()
        })?;
        let Workspace { project, .. } = { workspace };
        say!(
            "Set up {} for {}.\n",
            root.display(),
            project
                .agents()?
                .iter()
                .map(|agent| agent.id)
                .collect::<Vec<_>>()
                .join(", ")
        );
        status::overview(&project)?;
        if project.config.settings.on_missing == OnMissing::Block {
            say!(
                "\nA teammate without chock is refused until they install it. `chock sync --pin LOCATION` makes that one command,"
            );
            say!(
                "and `on_missing: warn` in {} lets them through with a warning instead.",
                paths::CONFIG
            );
        }
        if self.skip_hooks || project.policies.is_empty() {
            return Ok(exit);
        }
        say!("\nSending a canary through the installed hooks:");
        let rows = live::everywhere(&project)?;
        rows.iter().for_each(|row| say!("{row}"));
        say!(
            "\nCommit these files, so that your team gets the same. `chock status` has the details."
        );
        Ok(exit.max(Exit::failing_if(rows.iter().any(super::doctor::Row::fails))))
    }
}

/// A folder that is named and new, or empty and outside any chock repository, becomes a repository of its own.
fn repository(named: Option<&Path>) -> Result<PathBuf> {
    let given = named.unwrap_or(Path::new("."));
    let is_new = !given.exists();
    std::fs::create_dir_all(given).with_context(|| format!("cannot create {}", given.display()))?;
    let dir = given.canonicalize()?;
    let is_empty = named.is_some_and(|named| named != Path::new("."))
        && std::fs::read_dir(&dir)?.next().is_none();
    let root = paths::project_root(&dir)
        .filter(|root| !is_new && (!is_empty || paths::is_adopted(root)))
        .unwrap_or(&dir)
        .to_owned();
    if !root.join(".git").exists()
        && (root == dir && (is_new || is_empty) || paths::git_root(&root).is_none())
    {
        ensure_not_home(&root)?;
        let git = Git::at(&root);
        let has_default_branch = git.config("init.defaultBranch")?.is_some();
        git.run(if has_default_branch {
            &["init", "-q"]
        } else {
            &["init", "-q", "-b", "main"]
        })?;
        say!("Created a git repository in {}.", root.display());
    }
    Ok(root)
}
