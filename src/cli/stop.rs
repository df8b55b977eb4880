//! `chock stop` and `chock resume`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use super::{Exit, Refusal, Repo, out, refusal};
use crate::checks::{Actor, redact};
use crate::compile::pretty;
use crate::engine::log::Log;
use crate::engine::stop::{self, EVERYONE};
use crate::git::Git;
use crate::{agents, env, hook, paths, private, text};

#[derive(Args)]
pub struct Stop {
    /// Only this agent
    #[arg(long, value_name = "AGENT", conflicts_with = "everywhere")]
    agent: Option<String>,
    /// What agents are told
    #[arg(long, value_name = "TEXT", default_value = "no reason was given")]
    reason: String,
    /// In every repository on this machine
    #[arg(long)]
    everywhere: bool,
    #[command(flatten)]
    repo: Repo,
}

#[derive(Args)]
pub struct Resume {
    /// Lift the stop that holds in every repository
    #[arg(long)]
    everywhere: bool,
    #[command(flatten)]
    repo: Repo,
}

/// Refuses a shell that an agent started.
pub fn ensure_person(root: &Path, command: &str) -> Result<()> {
    let Actor::Agent(marker) = hook::git::actor(&Git::at(root)) else { return Ok(()) };
    note(
        root,
        json!({"event": command, "verdict": "block", "reason": "agent-marker", "actor": format!("agent:{marker}")}),
    );
    Err(refusal(format!(
        "only a person may run `chock {command}`, and {marker} shows that an agent started this shell"
    )))
}

fn note(root: &Path, fields: serde_json::Value) {
    if paths::is_adopted(root) {
        Log::of_repository(root).note(fields);
    }
}

fn who(root: &Path) -> String {
    Git::at(root).config("user.email").ok().flatten().or_else(|| env::var("USER")).unwrap_or_else(|| "unknown".into())
}

/// A linked work tree's stop is its main checkout's, so that it holds in all of them.
fn main_checkout(repo: &Repo) -> Result<PathBuf> {
    let root = repo.root()?;
    let common = Git::at(&root).common_dir().filter(|common| common.ends_with(".git") && root.join(".git").is_file());
    Ok(common.and_then(|common| common.parent().map(Path::to_owned)).unwrap_or(root))
}

impl Stop {
    pub fn run(self) -> Result<Exit> {
        let root = main_checkout(&self.repo)?;
        ensure_person(&root, "stop")?;
        let (place, agent) = (
            (!self.everywhere).then_some(root.as_path()),
            self.agent.as_deref().map(agents::named).transpose().map_err(refusal)?,
        );
        let files = stop::files(place)?;
        let wanted = agent.map_or_else(|| EVERYONE.to_owned(), |agent| agent.id.replace('-', "_"));
        // A second stop never lifts the first: two different scopes make one that holds for all.
        let is_widened = files.iter().filter_map(|file| stop::Stop::read(file)).any(|earlier| earlier.scope != wanted);
        let scope = if is_widened { EVERYONE.to_owned() } else { wanted };
        let stop = stop::Stop {
            scope,
            reason: redact::excerpt(&self.reason, 200),
            who: who(&root),
            when: text::timestamp(),
            repo: place.map(paths::slashed),
        };
        for file in files.iter().filter(|file| {
            !file.starts_with(root.join(".chock"))
                || paths::is_adopted(&root)
                || env::user_dir().is_some_and(|dir| file.starts_with(dir))
        }) {
            private::write(file, pretty(&stop)?.as_bytes())?;
        }
        note(
            &root,
            json!({"event": "repo_stop", "scope": stop.scope, "who": stop.who, "everywhere": self.everywhere, "reason": stop.reason}),
        );
        say!("{}: {}", out::tag("STOPPED"), stop.summary());
        say!(
            "Processes that are already running are untouched. `chock resume{}` lifts this.",
            if self.everywhere { " --everywhere" } else { "" }
        );
        Ok(Exit::Success)
    }
}

impl Resume {
    pub fn run(self) -> Result<Exit> {
        let root = main_checkout(&self.repo)?;
        ensure_person(&root, "resume")?;
        let files = stop::files((!self.everywhere).then_some(&root))?;
        let Some(stop) = files.iter().find_map(|file| stop::Stop::read(file)) else {
            say!("No such stop is in force.");
            return Ok(Exit::Success);
        };
        ensure!(out::is_interactive(), Refusal("only a person may resume, so this needs a terminal".into()));
        let root_text = paths::slashed(&root);
        let word = if self.everywhere { "everywhere" } else { text::base_name(&root_text) };
        let answer = out::ask(&format!("Stopped: {}\nType `{}` to resume:", stop.summary(), text::printable(word)))?;
        ensure!(answer == word, Refusal("that was not it, so the stop stays".into()));
        files.iter().try_for_each(|file| private::remove(file))?;
        note(
            &root,
            json!({"event": "repo_resume", "scope": stop.scope, "who": who(&root), "everywhere": self.everywhere}),
        );
        say!("Resumed.");
        Ok(Exit::Success)
    }
}
