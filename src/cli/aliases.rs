//! Older command names that scripts and generated hooks still call.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use super::check::{Check, Occasion, Target};
use super::sync::Sync;
use super::workspace::Workspace;
use super::{Exit, Repo, log, out, refusal};
use crate::lint::skills;
use crate::lint::{Severity, validate};
use crate::sync::managed::Managed;
use crate::sync::workflow;
use crate::util::paths;

#[derive(Args)]
pub struct Folder {
    dir: Option<PathBuf>,
    #[command(flatten)]
    repo: Repo,
}

impl Folder {
    pub fn repo(self) -> Repo {
        Repo {
            repo: self.dir.or(self.repo.repo),
        }
    }
}

#[derive(Subcommand)]
pub enum Alias {
    #[command(hide = true)]
    Validate {
        #[command(flatten)]
        folder: Folder,
        #[arg(long)]
        json: bool,
        #[arg(long)]
        event: Option<Occasion>,
        #[arg(long)]
        mode: Option<String>,
        /// These narrowed the Python implementation's lints, and only earn a warning here.
        #[arg(long, alias = "exclude")]
        include: Vec<String>,
        #[arg(long)]
        no_registry_check: bool,
    },
    #[command(hide = true)]
    Verify {
        #[arg(value_parser = ["init"])]
        action: Option<String>,
        #[command(flatten)]
        repo: Repo,
    },
    #[command(hide = true)]
    CheckMatrix(Repo),
    #[command(hide = true)]
    Refresh {
        #[arg(long)]
        check: bool,
        #[command(flatten)]
        repo: Repo,
    },
    #[command(hide = true)]
    InstallHooks(Folder),
    #[command(hide = true)]
    InstallCi {
        #[command(flatten)]
        folder: Folder,
        /// Where to write the workflow, from the root
        #[arg(long, value_name = "FILE")]
        path: Option<String>,
    },
    #[command(hide = true)]
    GateLog {
        #[command(flatten)]
        view: log::View,
        #[command(flatten)]
        repo: Repo,
    },
}

fn write_workflow(root: &Path, typed: &str) -> Result<Exit> {
    let top = paths::slashed(root);
    let path = paths::below(&top, &paths::join(&top, typed))
        .map(str::to_owned)
        .ok_or_else(|| refusal("--path must lie in the repository"))?;
    let mut workspace = Workspace::open(root, &[])?;
    for usual in workflow::files(
        root,
        &workspace.project.config,
        Some(workflow::Host::Github),
    )? {
        Managed {
            path: path.clone(),
            ..usual
        }
        .reconcile(&mut workspace.edits)?;
    }
    workspace.apply()?;
    say!("{path} is current. Make `chock-gate` a required status check.");
    Ok(Exit::Success)
}

impl Alias {
    pub fn run(self) -> Result<Exit> {
        let check = |target, event, repo| {
            Check {
                only: vec![target],
                event,
                repo,
                ..Check::default()
            }
            .run()
        };
        let sync = |skip_hooks, ci, repo| {
            Sync {
                ci,
                skip_hooks,
                repo,
                ..Sync::default()
            }
            .run()
        };
        if matches!(&self, Self::Validate { include, .. } if !include.is_empty()) {
            out::warn("--include and --exclude narrow nothing: every policy is validated");
        }
        match self {
            Self::Validate {
                folder,
                json: false,
                event,
                mode,
                ..
            } => Check {
                only: vec![Target::Validate],
                event,
                mode,
                repo: folder.repo(),
                ..Check::default()
            }
            .run(),
            Self::Validate {
                folder,
                event,
                mode,
                ..
            } => {
                let root = folder.repo().root()?;
                let mut problems = validate::run(&root, event.is_some());
                problems.extend(skills::run(&root, mode.as_deref()).map_err(refusal)?);
                let (errors, warnings): (Vec<_>, Vec<_>) = problems
                    .iter()
                    .partition(|problem| problem.severity == Severity::Error);
                out::json(
                    &json!({"valid": errors.is_empty(), "errors": errors, "warnings": warnings, "infos": []}),
                )?;
                Ok(Exit::failing_if(!errors.is_empty()))
            }
            Self::Verify { action: None, repo } => check(Target::Verify, None, repo),
            Self::CheckMatrix(repo) => check(Target::Matrix, None, repo),
            Self::Refresh { check: true, repo } => check(Target::Index, None, repo),
            Self::Verify { repo, .. } | Self::Refresh { repo, .. } => sync(true, false, repo),
            Self::InstallHooks(folder) => sync(false, false, folder.repo()),
            Self::InstallCi { folder, path: None } => sync(true, true, folder.repo()),
            Self::InstallCi {
                folder,
                path: Some(path),
            } => write_workflow(&folder.repo().root()?, &path),
            Self::GateLog { view, repo } => view.run(&repo.root()?),
        }
    }
}
