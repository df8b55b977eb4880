//! `--global`: one set of policies for every folder on this machine.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::doctor::Row;
use super::workspace::{Workspace, show_diff};
use super::{Exit, Refusal, out, stop};
use crate::agents::{Agent, global};
use crate::compile::Project;
use crate::lint::validate;
use crate::policy::config;
use crate::sync;
use crate::sync::edit::Edits;
use crate::util::{env, paths, private, text};

const SYNC: &str = "chock sync --global";

/// Opens the machine's set-up, and starts it if need be.
pub fn open(chosen: Option<Vec<&'static Agent>>) -> Result<Workspace> {
    let home = paths::resolve_links(&env::home().context("there is no home folder")?);
    stop::ensure_person(&home, "init --global")?;
    ensure!(
        !paths::is_adopted(&home),
        Refusal(
            "your home folder is a repository with chock of its own, which `~/.chock` belongs to"
                .into()
        )
    );
    if let Some(agent) = chosen
        .iter()
        .flatten()
        .find(|agent| agent.global_file().is_none())
    {
        return Err(Refusal(format!("{} is not known to read hooks for every folder; run `chock init` in each repository for it", agent.id)).into());
    }
    if !paths::is_global(&home) {
        let ids: Vec<&str> = chosen
            .clone()
            .unwrap_or_else(global::found)
            .iter()
            .map(|agent| agent.id)
            .collect();
        ensure!(
            !ids.is_empty(),
            Refusal("no agent was found on this machine; name yours with --agents".into())
        );
        private::write(
            &home.join(paths::CONFIG),
            config::first_text(&ids, None)
                .replace("chock sync", SYNC)
                .as_bytes(),
        )?;
    }
    let mut workspace = Workspace::open(&home, &[])?;
    chosen
        .map(|agents| workspace.select_agents(&agents))
        .transpose()?;
    Ok(workspace)
}

pub fn is_wired(agent: &'static Agent, home: &Path) -> bool {
    let mut edits = Edits::new(home);
    agent.global_file().is_some()
        && sync::global::wire_one(agent, true, &mut edits).is_ok()
        && edits.changes().next().is_none()
}

pub fn health(home: &Path) -> Vec<Row> {
    let rows = |project: Project| {
        let is_current = !validate::drift(&project, true)?
            .changes()
            .any(|edit| edit.path.starts_with(paths::COMPILED));
        let compiled = Row::either(
            is_current,
            "compiled",
            format!(
                "current, for {}",
                text::count(project.enabled().count(), "policy")
            ),
            "missing or stale".into(),
            SYNC,
        );
        let of_agent = |agent: &'static Agent| {
            let file = agent.global_file().unwrap_or_default();
            let row = Row::either(
                is_wired(agent, home),
                agent.id,
                format!("{file} runs this chock"),
                format!("{file} does not run this chock"),
                SYNC,
            );
            std::iter::once(row).chain(super::doctor::switched_off(agent, home))
        };
        Ok(std::iter::once(compiled)
            .chain(project.agents()?.into_iter().flat_map(of_agent))
            .collect())
    };
    Project::load(home).and_then(rows).unwrap_or_else(|cause| {
        vec![Row::fail(
            "policies",
            text::one_line(&format!("{cause:#}")),
            "mend that file, then chock sync --global",
        )]
    })
}

pub fn status(home: &Path) -> Result<()> {
    let project = Project::load(home)?;
    say!(
        "In every folder, from ~/.chock/config.yaml (rollout: {}):",
        project.config.settings.rollout.as_str()
    );
    super::status::overview(&project)?;
    for agent in project.agents()? {
        say!(
            "{}: {}",
            agent.id,
            if is_wired(agent, home) {
                "wired".to_owned()
            } else {
                format!("not wired; run `{SYNC}`")
            }
        );
    }
    Ok(())
}

pub fn uninstall(purge: bool, dry_run: bool) -> Result<Exit> {
    let home = paths::resolve_links(&env::home().context("there is no home folder")?);
    stop::ensure_person(&home, "uninstall --global")?;
    let mut edits = Edits::new(&home);
    sync::global::wire(&[], &mut edits)?;
    if paths::is_global(&home) {
        edits.delete_tree(paths::COMPILED)?;
        let own = [
            paths::policies_in(&home),
            paths::lock_in(&home),
            paths::BASELINE,
            ".chock/undo",
            paths::CONFIG,
        ];
        own.into_iter()
            .filter(|_| purge)
            .try_for_each(|path| edits.delete_tree(path))?;
    }
    if dry_run {
        return show_diff(&edits);
    }
    edits.apply()?;
    say!(
        "Uninstalled from every folder: {} changed.",
        text::count(edits.changes().count(), "file")
    );
    if !purge {
        out::aside(
            "The policies, the config and any saved work are kept in ~/.chock; `chock sync --global` puts it all back.",
        );
    }
    Ok(Exit::Success)
}
