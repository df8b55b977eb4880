//! Older command names that scripts and generated hooks still call, and the commands that this chock does not have.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use super::check::{Check, Occasion, Target};
use super::sync::Sync;
use super::{Exit, Repo, log, out, refusal};
use crate::lint::{Severity, validate};

#[derive(Args)]
pub struct Anything {
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    rest: Vec<String>,
}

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
        /// These narrowed the Python implementation's lints, and change nothing here.
        #[arg(long, aliases = ["include", "exclude"])]
        mode: Vec<String>,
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
    InstallCi(Folder),
    #[command(hide = true)]
    GateLog {
        #[command(flatten)]
        view: log::View,
        #[command(flatten)]
        repo: Repo,
    },
    #[command(hide = true)]
    Review(Anything),
    #[command(hide = true)]
    Witness(Anything),
    #[command(hide = true)]
    Mcp(Anything),
}

pub fn lacks(command: &str) -> Result<Exit> {
    Err(refusal(format!(
        "`chock {command}` is a command of the Python implementation that this chock does not have"
    )))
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
        match self {
            Self::Validate {
                folder,
                json: false,
                event,
                ..
            } => check(Target::Validate, event, folder.repo()),
            Self::Validate { folder, event, .. } => {
                let problems = validate::run(&folder.repo().root()?, event.is_some());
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
            Self::InstallCi(folder) => sync(true, true, folder.repo()),
            Self::GateLog { view, repo } => view.run(&repo.root()?),
            Self::Review(_) => lacks("review"),
            Self::Witness(_) => lacks("witness"),
            Self::Mcp(_) => lacks("mcp"),
        }
    }
}
