//! A repository that a command is changing. Whatever it edits lands together with the sync that follows, or not at all.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

use super::{Exit, out, refusal};
use crate::agents::{self, Agent};
use crate::checks::Actor;
use crate::compile::{Project, index};
use crate::git::Git;
use crate::policy::config::{self, Config};
use crate::policy::source::Source;
use crate::policy::{Pack, Policy};
use crate::sync::edit::Edits;
use crate::sync::git_hooks::{self, Reach};
use crate::sync::{self, Options, clone, settings};
use crate::{hook, paths, plugin, text};

pub struct Workspace {
    pub git: Git,
    pub project: Project,
    pub edits: Edits,
    _lock: std::fs::File,
}

pub fn agents_named(names: &[String]) -> Result<Vec<&'static Agent>> {
    agents::select(names).map_err(refusal)
}

impl Workspace {
    /// The policies named in `except` are about to be replaced or removed, and are not read.
    pub fn open(root: &Path, except: &[String]) -> Result<Self> {
        let git = Git::at(root);
        let lock = clone::lock(&git)?;
        Ok(Self { project: Project::load_except(root, except)?, edits: Edits::new(root), git, _lock: lock })
    }

    pub fn write_config(&mut self, text: &str) -> Result<()> {
        self.project.config = Config::parse(text.as_bytes())?;
        self.edits.write(paths::CONFIG, text.as_bytes(), false)
    }

    pub fn write_first_config(&mut self, agents: &[&str]) -> Result<()> {
        self.write_config(&config::first_text(agents, Source::built_from().map(|source| source.to_string()).as_deref()))
    }

    /// For a repository that has never seen chock, where no config would mean wiring every agent there is.
    pub fn ensure_set_up(&mut self) -> Result<()> {
        if paths::is_adopted(&self.git.root) || self.edits.text(paths::CONFIG)?.is_some() {
            return Ok(());
        }
        let found = agents::AGENTS.iter().filter(|agent| !agents::DEFAULTS.contains(&agent.id));
        let found: Vec<&str> = found
            .filter(|agent| agent.traces.iter().any(|trace| self.git.root.join(trace).exists()))
            .map(|agent| agent.id)
            .collect();
        if !found.is_empty() {
            say!("Found the files of {} here, so added to the default agents.", found.join(", "));
        }
        self.write_first_config(&[&agents::DEFAULTS[..], &found].concat())
    }

    pub fn set(&mut self, path: &[&str], value: &Value) -> Result<()> {
        let text = self.edits.text(paths::CONFIG)?.unwrap_or_default();
        self.write_config(&settings::set(&text, path, value).map_err(|cause| anyhow!("{}:{cause}", paths::CONFIG))?)
    }

    pub fn select_agents(&mut self, agents: &[&Agent]) -> Result<()> {
        let ids: Vec<&str> = agents.iter().map(|agent| agent.id).collect();
        if self.edits.text(paths::CONFIG)?.is_none() {
            self.write_first_config(&ids)
        } else {
            self.set(&["chock", "supported_agents"], &ids.into())
        }
    }

    /// Makes `dir` hold exactly this pack.
    pub fn write_pack(&mut self, dir: &str, pack: &Pack) -> Result<()> {
        self.edits.delete_tree(dir)?;
        pack.0
            .iter()
            .try_for_each(|(name, bytes)| self.edits.write(&format!("{dir}/{name}"), bytes, bytes.starts_with(b"#!")))
    }

    pub fn install(&mut self, policy: Policy) -> Result<()> {
        self.write_pack(&policy.dir, &policy.pack)?;
        self.project.policies.push(policy);
        self.project.policies.sort_by(|a, b| a.id().cmp(b.id()));
        Ok(())
    }

    /// Adds a whole sync to the pending edits. Gives a warning when git will not run the hooks.
    pub fn plan_sync(&mut self, options: Options) -> Result<Option<String>> {
        self.project.agents().map_err(refusal)?;
        let output =
            self.project.compile().context("nothing was changed, and what was compiled before still applies")?;
        // Before the entries that rely on it.
        clone::record_binary(&self.git, &mut self.edits)?;
        sync::committed_edits(&self.project, &output, options, &mut self.edits)?;
        let (tokens, budget) =
            (index::tokens(&output.files[index::FILE]), self.project.config.settings.chock.index.max_tokens);
        if output.files.contains_key(index::EXTENDED_FILE)
            && self.edits.changes().any(|edit| edit.path == index::EXTENDED_FILE)
        {
            out::warn(&format!("INDEX.md is at {tokens} of {budget} tokens, so some entries are in INDEX-extended.md"));
        }
        let reach = if options.shared_hooks { Reach::Shared } else { Reach::WorkTree };
        if options.skip_hooks { Ok(None) } else { git_hooks::install(&self.git, reach, &mut self.edits) }
    }

    pub fn apply(&self) -> Result<()> {
        self.edits.apply()?;
        if self.edits.changes().next().is_some() && hook::git::actor(&self.git) == Actor::Person {
            clone::note_written_by_person(&self.git, &self.edits)?;
        }
        Ok(())
    }

    pub fn show_diff(&self) -> Result<Exit> {
        show_diff(&self.edits)
    }

    /// Fails, after doing everything else, when a git repository is left without working hooks.
    pub fn sync(&mut self, options: Options) -> Result<Exit> {
        let warning = self.plan_sync(options)?;
        self.apply()?;
        plugin::toggles::adopt_if_published(&self.git)?;
        let agents = self.project.agents()?;
        for (agent, hooks) in
            agents.iter().filter(|_| !options.skip_hooks).filter_map(|agent| Some((agent, agent.hooks?)))
        {
            let is_new = self.edits.changes().any(|edit| edit.path.contains(hooks.file.trim_start_matches('~')));
            match hooks.trust {
                _ if hooks.is_users() && !options.user && !sync::is_wired(agent, &self.git.root) => {
                    out::warn(&format!(
                        "{} reads hooks only from {}; run `chock sync --user` to write there",
                        agent.title, hooks.file
                    ));
                }
                Some(step) if is_new => say!("{} runs the hooks only after you {step}.", agent.title),
                _ => {}
            }
        }
        warning.iter().for_each(|warning| out::warn(warning));
        let (enabled, changed) = (self.project.enabled().count(), self.edits.changes().count());
        let changed = if changed == 0 {
            "nothing changed".to_owned()
        } else {
            format!("{} changed", text::count(changed, "file"))
        };
        say!("Synced {} for {}; {changed}.", text::count(enabled, "policy"), text::count(agents.len(), "agent"));
        Ok(Exit::failing_if(warning.is_some() && self.git.root.join(".git").exists()))
    }
}

pub fn show_diff(edits: &Edits) -> Result<Exit> {
    for edit in edits.changes() {
        say!("{}", edit.diff()?.trim_end());
    }
    say!("Dry run: {} would change.", text::count(edits.changes().count(), "file"));
    Ok(Exit::Success)
}
