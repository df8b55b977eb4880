//! `chock sync`.

use anyhow::{Result, ensure};
use clap::Args;

use super::Refusal;
use super::stop::ensure_person;
use super::workspace::{Workspace, agents_named};
use super::{Exit, Repo, new, out, refusal};
use crate::git::Git;
use crate::lint::validate::drift_word;
use crate::policy::config::Config;
use crate::policy::pin::Pin;
use crate::policy::source::Source;
use crate::sync::workflow::Host;
use crate::sync::{self, Options, git_hooks, workflow};
use crate::util::paths;
use crate::util::text;

#[derive(Args, Default)]
#[expect(clippy::struct_excessive_bools, reason = "command-line switches")]
pub struct Sync {
    /// Write nothing; exit 1 if a committed file is missing, stale or different
    #[arg(long)]
    pub check: bool,
    /// Write nothing, and show the diff
    #[arg(long, conflicts_with = "check")]
    pub dry_run: bool,
    /// Also write the CI workflow
    #[arg(long)]
    pub ci: bool,
    /// Whose CI that is [default: the one that is wired, else github]
    #[arg(long, value_name = "HOST", requires = "ci")]
    pub ci_host: Option<Host>,
    /// Pin the release in this folder or at this URL, and write its install script
    #[arg(long, value_name = "LOCATION")]
    pub pin: Option<String>,
    /// Have cloud agents install the pinned release as they start
    #[arg(long)]
    pub cloud: bool,
    /// With no pin, where CI and teammates build chock from; kept in the config
    #[arg(long, value_name = "URL[@REV]")]
    pub source: Option<String>,
    /// Wire exactly these agents from now on; kept in the config
    #[arg(long, num_args = 1.., value_name = "AGENT")]
    pub agents: Vec<String>,
    /// Also wire agents that read only your own config
    #[arg(long)]
    pub user: bool,
    /// Write to a core.hooksPath that other repositories share
    #[arg(long)]
    pub shared_hooks: bool,
    /// Leave git's and the agents' hooks as they are
    #[arg(long)]
    pub skip_hooks: bool,
    /// Commit only the manifests and what hooks read from now on; kept in the config
    #[arg(long)]
    pub slim: bool,
    /// Accept a baseline's scripts with this hash without being asked
    #[arg(long, value_name = "ID=HASH")]
    pub trust_local: Vec<String>,
    /// The policies that protect every folder
    #[arg(long, conflicts_with_all = ["ci", "pin", "cloud", "source", "user", "shared_hooks", "skip_hooks", "skills"])]
    pub global: bool,
    /// Also install the authoring skill
    #[arg(long)]
    pub skills: bool,
    #[command(flatten)]
    pub repo: Repo,
}

impl Sync {
    pub fn run(self) -> Result<Exit> {
        let root = self.repo.root_or_global(self.global)?;
        let source = self
            .source
            .as_deref()
            .map(Source::parse)
            .transpose()
            .map_err(refusal)?;
        ensure!(
            self.check || paths::is_adopted(&root) || paths::is_global(&root) || !Git::at(&root).is_before_adoption(),
            Refusal("this branch has no chock and another has, so nothing was written; merge that branch, or run `chock init` to set this one up".into())
        );
        if self.skills && !self.check && !self.dry_run {
            new::write_skill(&root)?;
        }
        let mut workspace = Workspace::open(&root, &[])?;
        let has_policies = !workspace.project.policies.is_empty();
        ensure!(has_policies || paths::is_global(&root) || paths::is_adopted(&root) || workspace.git.is_repository(), Refusal("this folder is no repository, so nothing was written; run `chock init` to make it one, or `chock init --global` to protect every folder".into()));
        if self.agents.is_empty() {
            workspace.ensure_set_up()?
        } else {
            workspace.select_agents(&agents_named(&self.agents)?)?
        }
        if let Some(source) = &source {
            workspace.set(&["ci", "source"], &source.to_string().into())?;
        }
        if !self.check {
            super::update::baseline::ensure_taken(&mut workspace, &self.trust_local)?;
        }
        if self.slim {
            workspace.slim()?;
        }
        if let Some(location) = &self.pin {
            pin(&mut workspace, location)?;
        }
        ensure!(
            !self.cloud || workspace.project.config.settings.pin.is_some(),
            Refusal("cloud agents need a release to install; add `--pin LOCATION`".into())
        );
        let wired =
            Host::installed(&root).filter(|_| self.ci || source.is_some() || self.pin.is_some());
        let ci = self.ci_host.or(wired).or(self.ci.then_some(Host::Github));
        let options = Options {
            skip_hooks: self.skip_hooks,
            ci,
            cloud: self.cloud,
            user: self.user,
            shared_hooks: self.shared_hooks,
        };
        if self.check {
            return check(&mut workspace, options);
        }
        if self.dry_run {
            workspace
                .plan_sync(options)?
                .iter()
                .for_each(|warning| out::warn(warning));
            return workspace.show_diff();
        }
        let exit = workspace.sync(options)?;
        if !workspace.project.config.is_slim()
            && workspace
                .edits
                .changes()
                .any(|edit| edit.path.starts_with(paths::COMPILED))
        {
            say!(
                "This repository commits more files than hooks need. `chock sync --slim` takes the rest out."
            );
        }
        if let Some(host) = ci.or(workspace
            .edits
            .changes()
            .any(|edit| edit.path == workflow::FILE)
            .then_some(Host::Github))
        {
            report_ci(host, &workspace.project.config)?;
        }
        if self.cloud {
            say!(
                "The cloud agents of Copilot, Cursor and Claude Code will install chock, once this is on the default branch."
            );
            say!(
                "For Codex, put this line in the environment's setup script: {}",
                paths::INSTALL
            );
        }
        Ok(exit)
    }
}

fn pin(workspace: &mut Workspace, location: &str) -> Result<()> {
    ensure_person(&workspace.git.root, "sync --pin")?;
    let pin = Pin::of_release(location, &workspace.git.root).map_err(refusal)?;
    workspace.set(&["pin"], &serde_json::to_value(&pin)?)?;
    workspace.is_pinning = true;
    say!(
        "Pinned chock {} for {}. Anyone installs it with `{}`.",
        pin.version,
        pin.sha256.keys().cloned().collect::<Vec<_>>().join(", "),
        paths::INSTALL
    );
    if pin.is_on_this_machine() {
        out::warn(
            "that folder is outside the repository, so other machines need it at the same path, or its place in CHOCK_RELEASE",
        );
    }
    pin.ensure_met()
        .err()
        .iter()
        .for_each(|cause| out::warn(&cause.to_string()));
    Ok(())
}

fn report_ci(host: Host, config: &Config) -> Result<()> {
    say!(
        "{} is current. Make `chock-gate` a required check.",
        host.file()
    );
    match workflow::source(config)? {
        _ if config.settings.pin.is_some() => {}
        None => out::warn(
            "no source for chock is known, so the workflow reads the repository variable CHOCK_SOURCE; set that, or run `chock sync --ci --source URL@REV`",
        ),
        Some(Source { revision: None, .. }) => out::warn(
            "the source names no revision, so CI builds whatever is newest when its cache is empty; add @REV",
        ),
        Some(_) => say!(
            "CI builds chock from source. With `chock sync --pin LOCATION` it starts in seconds."
        ),
    }
    Ok(())
}

/// Git's hooks are not committed and a CI checkout has none, so they are mentioned and left to `doctor`.
fn check(workspace: &mut Workspace, options: Options) -> Result<Exit> {
    workspace.project.agents().map_err(refusal)?;
    let output = workspace.project.compile()?;
    if paths::is_global(&workspace.git.root) {
        sync::global::edits(&workspace.project, &output, &mut workspace.edits)?;
    } else {
        sync::committed_edits(&workspace.project, &output, options, &mut workspace.edits)?;
    }
    let drifted = workspace
        .edits
        .changes()
        .inspect(|edit| say!("{}: {}", drift_word(edit), text::printable(&edit.path)))
        .count();
    match drifted {
        0 => say!("The generated files are current."),
        _ => say!(
            "Run `chock sync{}`.",
            if options.ci.is_some() { " --ci" } else { "" }
        ),
    }
    if !options.skip_hooks
        && paths::is_adopted(&workspace.git.root)
        && crate::util::env::var("CI").is_none()
        && git_hooks::health(&workspace.git)?
            .iter()
            .any(|health| health.state.is_err())
    {
        out::warn("this clone's git hooks do not run chock; `chock doctor` says why");
    }
    Ok(Exit::failing_if(drifted > 0))
}
