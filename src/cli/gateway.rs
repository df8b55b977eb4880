//! `chock gateway`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};

use super::{Exit, Refusal, Repo, out, refusal};
use crate::gateway::{self, Screen, wrap};
use crate::git::Git;
use crate::state::clone;
use crate::sync::edit::Edits;
use crate::util::{paths, text};

#[derive(Args)]
pub struct Gateway {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    repo: Repo,
}

#[derive(Subcommand)]
enum Action {
    /// Run one stdio server behind the gateway
    #[command(after_help = "Example:\n  chock gateway run -- my-mcp-server --stdio")]
    Run {
        /// The server's command
        #[arg(required = true, trailing_var_arg = true)]
        server: Vec<String>,
    },
    /// Put the gateway in front of each stdio server of a JSON or TOML config
    #[command(after_help = "Example:\n  chock gateway wrap .mcp.json")]
    Wrap {
        /// The MCP config file
        file: PathBuf,
    },
    /// Take the gateway out of that config again
    #[command(after_help = "Example:\n  chock gateway unwrap .mcp.json")]
    Unwrap {
        /// The MCP config file
        file: PathBuf,
    },
}

impl Gateway {
    pub fn run(self) -> Result<Exit> {
        let root = self.repo.root()?;
        let needs_policies = !matches!(self.action, Action::Unwrap { .. });
        let advice = "chock is not set up here; run `chock init`, or name the repository whose policies apply with --repo";
        ensure!(
            !needs_policies || paths::is_adopted(&root),
            Refusal(advice.into())
        );
        match self.action {
            Action::Run { server } => {
                let screen = Screen::load(&root).map_err(refusal)?;
                out::aside(&format!(
                    "chock gateway: {} loaded",
                    text::count(screen.gate_count, "gate")
                ));
                gateway::run(screen, &server[0], &server[1..])
                    .map(Exit::Child)
                    .map_err(refusal)
            }
            Action::Wrap { file } => edit(&root, &file, true),
            Action::Unwrap { file } => edit(&root, &file, false),
        }
    }
}

fn edit(root: &Path, file: &Path, wanted: bool) -> Result<Exit> {
    let location = std::path::absolute(file)?;
    let location = location
        .with_file_name("")
        .canonicalize()
        .ok()
        .map(|dir| dir.join(location.file_name().unwrap_or_default()))
        .filter(|file| file.is_file());
    let location = location.with_context(|| format!("{} does not exist", file.display()))?;
    // A file in the repository may be committed, so it names no path; one outside is read from any folder, so it must.
    let (path, launch) = match location.strip_prefix(root) {
        Ok(inside) => (
            paths::slashed(inside),
            ["chock", "gateway", "run", "--"]
                .map(str::to_owned)
                .to_vec(),
        ),
        Err(_) => (
            paths::slashed(&location),
            [
                &clone::this_binary()?,
                "gateway",
                "run",
                "--repo",
                &paths::slashed(root),
                "--",
            ]
            .map(str::to_owned)
            .to_vec(),
        ),
    };
    let _held = clone::lock(&Git::at(root))?;
    let (mut edits, config) = (Edits::new(root), wrap::file(path.clone(), wanted, launch));
    config.reconcile(&mut edits)?;
    edits.apply()?;
    match (edits.changes().next(), wanted) {
        (None, _) => say!("Nothing to change in {}.", text::printable(&path)),
        (_, true) => say!(
            "The stdio servers of {} now run behind the gateway. Restart the client{}.",
            text::printable(&path),
            if paths::is_absolute(&path) {
                ""
            } else {
                ", which needs `chock` on its PATH"
            }
        ),
        (_, false) => say!(
            "The servers of {} run directly again.",
            text::printable(&path)
        ),
    }
    if wanted
        && let Ok(skipped) = wrap::unwrapped(&path, &edits.text(&path)?.unwrap_or_default())
        && !skipped.is_empty()
    {
        out::warn(&format!(
            "not judged, being remote or having no plain `command`: {}",
            text::printable(&skipped.join(", "))
        ));
    }
    Ok(Exit::Success)
}
