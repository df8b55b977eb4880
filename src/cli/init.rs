//! `chock init`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::workspace::{Workspace, agents_named, ensure_not_home};
use super::{Exit, Repo, add, live, refusal, status};
use super::{global, stop, update};
use crate::agents;
use crate::git::Git;
use crate::policy::catalog;
use crate::policy::config::OnMissing;
use crate::sync::Options;
use crate::util::paths;

#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "command-line switches")]
pub struct Init {
    /// The repository; a new or empty folder becomes one
    dir: Option<PathBuf>,
    /// Also install this preset's policies
    #[arg(long, value_name = "NAME")]
    preset: Vec<String>,
    /// The agents to wire [default: claude copilot gemini, and any whose files are here]
    #[arg(long, num_args = 1.., value_name = "AGENT")]
    agents: Vec<String>,
    /// Take the policies, overrides and exceptions of this repository
    #[arg(long, value_name = "URL[@REF]")]
    extends: Option<String>,
    /// Accept a baseline's scripts with this hash without being asked
    #[arg(long, value_name = "ID=HASH")]
    trust_local: Vec<String>,
    /// Protect every folder on this machine instead, and write nothing here
    #[arg(long, conflicts_with_all = ["dir", "agent_agnostic", "skip_hooks", "force", "on_missing"])]
    global: bool,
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
    fn extend(&self, workspace: &mut Workspace) -> Result<()> {
        if let Some(extends) = &self.extends {
            stop::ensure_person(&workspace.git.root, "init --extends")?;
            crate::policy::baseline::split(extends).map_err(refusal)?;
            workspace.set(&["extends"], &extends.as_str().into())?;
        }
        update::baseline::ensure_taken(workspace, &self.trust_local)
    }

    /// With nothing else to go by, the machine gets `recommended`: an empty set-up would only look like protection.
    fn everywhere(
        &self,
        mut workspace: Workspace,
        mut presets: Vec<catalog::Preset>,
    ) -> Result<Exit> {
        self.extend(&mut workspace)?;
        if presets.is_empty() && workspace.project.policies.is_empty() {
            presets.push(catalog::preset("recommended")?);
        }
        add::from_presets(&mut workspace, &presets)?;
        let exit = workspace.sync(Options::default())?;
        global::status(&workspace.git.root).map(|()| exit)
    }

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
        if self.global {
            return self.everywhere(global::open(chosen)?, presets);
        }
        let root = repository(self.dir.as_deref().or(self.repo.repo.as_deref()))?;
        let mut workspace = Workspace::open(&root, &[])?;
        if self.force {
            workspace.write_first_config(&agents::DEFAULTS.map(|agent| agent.row().id))?;
        }
        match chosen {
            Some(agents) => workspace.select_agents(&agents)?,
            None => workspace.ensure_set_up()?,
        }
        if let Some(choice) = &self.on_missing {
            workspace.set(&["on_missing"], &choice.as_str().into())?;
        }
        self.extend(&mut workspace)?;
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
