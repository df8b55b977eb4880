//! `chock stop` and `chock resume`.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use super::{Exit, Refusal, Repo, out, refusal};
use crate::agents;
use crate::git::Git;
use crate::model::Actor;
use crate::secrets::redact;
use crate::state::halt::{self, EVERYONE};
use crate::state::log::Log;
use crate::util::text::{self, pretty};
use crate::util::{env, paths, private};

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
    let Actor::Agent(marker) = crate::enforce::actor(root) else {
        return Ok(());
    };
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
    Git::at(root)
        .config("user.email")
        .ok()
        .flatten()
        .or_else(|| env::var("USER"))
        .unwrap_or_else(|| "unknown".into())
}

impl Stop {
    pub fn run(self) -> Result<Exit> {
        let root = halt::main_checkout(&self.repo.root()?);
        ensure_person(&root, "stop")?;
        let (place, agent) = (
            (!self.everywhere).then_some(root.as_path()),
            self.agent
                .as_deref()
                .map(agents::named)
                .transpose()
                .map_err(refusal)?,
        );
        let files = halt::files(place)?;
        let wanted = agent.map_or_else(|| EVERYONE.to_owned(), |agent| agent.id.replace('-', "_"));
        // A second stop never lifts the first: two different scopes make one that holds for all.
        let is_widened = files
            .iter()
            .filter_map(|file| halt::Stop::read(file))
            .any(|earlier| earlier.scope != wanted);
        let scope = if is_widened {
            EVERYONE.to_owned()
        } else {
            wanted
        };
        let stop = halt::Stop {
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
        if !self.everywhere && !paths::is_adopted(&root) {
            out::warn(
                "chock is not set up here, so only agents that have a chock plugin or user entry will stop",
            );
        }
        Ok(Exit::Success)
    }
}

impl Resume {
    pub fn run(self) -> Result<Exit> {
        let root = halt::main_checkout(&self.repo.root()?);
        ensure_person(&root, "resume")?;
        let files = halt::files((!self.everywhere).then_some(&root))?;
        let Some(stop) = files.iter().find_map(|file| halt::Stop::read(file)) else {
            say!("No such stop is in force.");
            return Ok(remaining(&root));
        };
        ensure!(
            out::is_interactive(),
            Refusal("only a person may resume, so this needs a terminal".into())
        );
        let root_text = paths::slashed(&root);
        let word = if self.everywhere {
            "everywhere"
        } else {
            text::base_name(&root_text)
        };
        let answer = out::ask(&format!(
            "Stopped: {}\nType `{}` to resume:",
            stop.summary(),
            text::printable(word)
        ))?;
        ensure!(
            answer == word,
            Refusal("that was not it, so the stop stays".into())
        );
        // A repository that was moved while stopped is registered under its old path.
        let former = stop
            .repo
            .as_deref()
            .map(Path::new)
            .filter(|former| !former.exists());
        let stale = former
            .map(|former| halt::files(Some(former)))
            .transpose()?
            .unwrap_or_default();
        files
            .iter()
            .chain(&stale)
            .try_for_each(|file| private::remove(file))?;
        note(
            &root,
            json!({"event": "repo_resume", "scope": stop.scope, "who": who(&root), "everywhere": self.everywhere}),
        );
        say!("Resumed.");
        Ok(remaining(&root))
    }
}

fn remaining(root: &Path) -> Exit {
    for stop in halt::holding(root) {
        let flag = if stop.repo.is_none() {
            " --everywhere"
        } else {
            ""
        };
        out::warn(&format!(
            "another stop still holds, until `chock resume{flag}`: {}",
            stop.summary()
        ));
    }
    Exit::Success
}
