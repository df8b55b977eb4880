//! A repository that a command is changing. Whatever it edits lands together with the sync that follows, or not at all.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

use super::{Exit, out, refusal};
use crate::agents::{self, Agent};
use crate::compile::Descriptions;
use crate::compile::{Project, index};
use crate::git::Git;
use crate::model::Actor;
use crate::policy::config::{self, Config};
use crate::policy::exception::Exception;
use crate::policy::source::Source;
use crate::policy::suite;
use crate::policy::{Pack, Policy, catalog};
use crate::state::clone;
use crate::sync::edit::{Edit, Edits};
use crate::sync::git_hooks::{self, Reach};
use crate::sync::{self, Options, settings};
use crate::util::{paths, text};
use crate::{enforce, plugin};

pub struct Workspace {
    pub git: Git,
    pub project: Project,
    pub edits: Edits,
    /// This command sets the pin, which an older binary may do.
    pub is_pinning: bool,
    /// A read-only checkout has none, and can still be compared.
    lock: Result<std::fs::File>,
}

pub fn agents_named(names: &[String]) -> Result<Vec<&'static Agent>> {
    agents::select(names).map_err(refusal)
}

/// There a repository's settings files are the user's own, which serve every project.
pub fn ensure_not_home(root: &Path) -> Result<()> {
    let advice = "this is your home folder; run chock in a repository, or use `chock init --global` for every folder";
    if paths::is_home(root) && !root.join(".git").exists() && !paths::is_global(root) {
        Err(refusal(advice))
    } else {
        Ok(())
    }
}

impl Workspace {
    /// The policies named in `except` are about to be replaced or removed, and are not read.
    pub fn open(root: &Path, except: &[String]) -> Result<Self> {
        ensure_not_home(root)?;
        // Paths are handled as text, and such a name would come back as another folder's.
        if root.to_str().is_none() {
            return Err(refusal(
                "a folder on the way to this repository has a name that is not UTF-8; rename it",
            ));
        }
        Self::with_lock(root, except, clone::lock(&Git::at(root)))
    }

    /// For a command that writes nothing, not even chock's lock.
    pub fn to_compare(root: &Path) -> Result<Self> {
        Self::with_lock(root, &[], Err(anyhow!("this command only compares")))
    }

    fn with_lock(root: &Path, except: &[String], lock: Result<std::fs::File>) -> Result<Self> {
        let git = Git::at(root);
        Ok(Self {
            project: Project::load_except(root, except)?,
            edits: Edits::new(root),
            is_pinning: false,
            git,
            lock,
        })
    }

    pub fn write_config(&mut self, text: &str) -> Result<()> {
        let config = Config::parse(text.as_bytes())?;
        let baseline = self
            .project
            .config
            .baseline
            .take()
            .filter(|_| config.settings.extends.is_some());
        self.project.config = config.with_baseline(baseline)?;
        self.edits.write(paths::CONFIG, text.as_bytes(), false)
    }

    pub fn write_first_config(&mut self, agents: &[&str]) -> Result<()> {
        self.write_config(&config::first_text(
            agents,
            Source::built_from()
                .map(|source| source.to_string())
                .as_deref(),
        ))
    }

    /// For a repository that has never seen chock, where no config would mean wiring every agent there is.
    pub fn ensure_set_up(&mut self) -> Result<()> {
        if paths::is_adopted(&self.git.root) || self.edits.text(paths::CONFIG)?.is_some() {
            return Ok(());
        }
        let defaults = agents::DEFAULTS.map(|agent| agent.row().id);
        let found = agents::AGENTS
            .iter()
            .filter(|agent| !defaults.contains(&agent.id));
        let found: Vec<&str> = found
            .filter(|agent| {
                agent
                    .traces
                    .iter()
                    .any(|trace| self.git.root.join(trace).exists())
            })
            .filter(|agent| {
                let left_out = |cause: &anyhow::Error| {
                    out::warn(&format!("{} is left out: {cause:#}", agent.id))
                };
                sync::wiring_edits(agent, &self.git.root)
                    .inspect_err(left_out)
                    .is_ok()
            })
            .map(|agent| agent.id)
            .collect();
        if !found.is_empty() {
            say!(
                "Found the files of {} here, so added to the default agents.",
                found.join(", ")
            );
        }
        self.write_first_config(&[&defaults[..], &found].concat())
    }

    pub fn set(&mut self, path: &[&str], value: &Value) -> Result<()> {
        let text = self.edits.text(paths::CONFIG)?.unwrap_or_default();
        self.write_config(
            &settings::set(&text, path, value)
                .map_err(|cause| anyhow!("{}:{cause}", paths::CONFIG))?,
        )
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
        pack.0.iter().try_for_each(|(name, bytes)| {
            self.edits
                .write(&format!("{dir}/{name}"), bytes, bytes.starts_with(b"#!"))
        })
    }

    pub fn install(&mut self, policy: Policy) -> Result<()> {
        self.write_pack(&policy.dir, &policy.pack)?;
        self.project.policies.push(policy);
        self.project.policies.sort_by(|a, b| a.id().cmp(b.id()));
        Ok(())
    }

    /// Drops the suites of unedited catalog packs, and the compiled files that no hook reads.
    pub fn slim(&mut self) -> Result<()> {
        self.set(&["chock", "layout"], &"slim".into())?;
        self.project.descriptions = Descriptions::None;
        for policy in self
            .project
            .policies
            .iter_mut()
            .filter(|policy| catalog::holds(policy))
        {
            policy.pack = catalog::without_suite(std::mem::take(&mut policy.pack));
            self.edits
                .delete(&format!("{}/{}", policy.dir, suite::FILE))?;
        }
        Ok(())
    }

    /// Marks the conflicts in chock's own files as resolved, now that they have been written afresh.
    fn resolve_conflicts(&self) -> Result<()> {
        let had_markers = |edit: &Edit| {
            edit.before
                .as_ref()
                .is_some_and(|before| text::conflict_sides(&text::decode(before.bytes())).is_some())
        };
        if self.git.incoming().is_empty() && !self.edits.changes().any(had_markers) {
            return Ok(());
        }
        let own: Vec<String> = self
            .git
            .unmerged()
            .into_iter()
            .filter(|path| sync::is_owned(path))
            .collect();
        if !own.is_empty() {
            self.git.feed(
                &["update-index", "--add", "--remove", "-z", "--stdin"],
                (own.join("\0") + "\0").as_bytes(),
            )?;
            say!(
                "Resolved the conflicts in {} of chock's own.",
                text::count(own.len(), "file")
            );
        }
        Ok(())
    }

    /// Adds a whole sync to the pending edits. Gives a warning when git will not run the hooks.
    pub fn plan_sync(&mut self, options: Options) -> Result<Option<String>> {
        self.project.agents().map_err(refusal)?;
        let output = self
            .project
            .compile()
            .context("nothing was changed, and what was compiled before still applies")?;
        if paths::is_global(&self.git.root) {
            return sync::global::edits(&self.project, &output, &mut self.edits).map(|()| None);
        }
        sync::arming::note_who_syncs(&self.git, &enforce::actor(&self.git.root), &mut self.edits)?;
        // Before the entries that rely on it.
        sync::arming::record_binary(&self.git, &mut self.edits)?;
        sync::committed_edits(&self.project, &output, options, &mut self.edits)?;
        let (tokens, budget) = (
            index::tokens(&output.files[index::FILE]),
            self.project.config.settings.chock.index.max_tokens,
        );
        if output.files.contains_key(index::EXTENDED_FILE)
            && self
                .edits
                .changes()
                .any(|edit| edit.path == index::EXTENDED_FILE)
        {
            out::warn(&format!(
                "INDEX.md is at {tokens} of {budget} tokens, so some entries are in INDEX-extended.md"
            ));
        }
        let reach = if options.shared_hooks {
            Reach::Shared
        } else {
            Reach::WorkTree
        };
        if options.skip_hooks {
            Ok(None)
        } else {
            git_hooks::install(&self.git, reach, &mut self.edits)
        }
    }

    pub fn apply(&self) -> Result<()> {
        self.lock.as_ref().map_err(|cause| anyhow!("{cause:#}"))?;
        self.edits.apply()?;
        if self.edits.changes().next().is_some() && enforce::actor(&self.git.root) == Actor::Person
        {
            sync::arming::note_written_by_person(&self.git, &self.edits)?;
        }
        Ok(())
    }

    pub fn show_diff(&self) -> Result<Exit> {
        show_diff(&self.edits)
    }

    /// New files that teammates need, and that git would not offer to add.
    fn ignored_files(&self) -> Option<String> {
        let is_new = |edit: &&Edit| {
            edit.before.is_none()
                && !paths::is_absolute(&edit.path)
                && !edit.path.starts_with(".git/")
        };
        let created: String = self
            .edits
            .changes()
            .filter(is_new)
            .flat_map(|edit| [&edit.path, "\n"])
            .collect();
        let args = ["--no-literal-pathspecs", "check-ignore", "--stdin"];
        let ignored = Some(created)
            .filter(|created| !created.is_empty())
            .and_then(|created| self.git.feed(&args, created.as_bytes()).ok())?;
        let names = text::clip(
            &text::decode(&ignored)
                .lines()
                .collect::<Vec<_>>()
                .join(", "),
            200,
        )
        .into_owned();
        Some(format!(
            "git ignores {names}, so teammates will not get it; change .gitignore, or use `git add -f`"
        ))
    }

    /// Settings that someone meant to have an effect, and that have none.
    fn idle_settings(&self) -> Vec<String> {
        let Project {
            config, policies, ..
        } = &self.project;
        let toggles = &config.settings.policies;
        let mut idle: Vec<(Vec<&str>, String)> = Vec::new();
        let named = toggles
            .disabled
            .iter()
            .map(|id| (id, vec!["policies", "disabled"]));
        for (id, path) in named.chain(
            toggles
                .overrides
                .keys()
                .map(|id| (id, vec!["policies", "overrides", id])),
        ) {
            let hint = text::did_you_mean(id, policies.iter().map(Policy::id));
            match self.project.policy(id) {
                Some(policy)
                    if policy.manifest.mandatory.0
                        && (path.len() == 2 || toggles.overrides[id].narrows()) =>
                {
                    idle.push((path, format!("{id} is mandatory, so it stays on")))
                }
                None if !hint.is_empty() && !catalog::ids().contains(&id.as_str()) => {
                    idle.push((path, format!("no policy is named {id}{hint}")))
                }
                _ => {}
            }
        }
        let unknown = config
            .settings
            .exceptions
            .iter()
            .enumerate()
            .filter(|(_, exception)| self.project.policy(&exception.policy).is_none());
        let unknown = unknown.map(|(index, Exception { policy, .. })| {
            let hint = text::did_you_mean(policy, policies.iter().map(Policy::id));
            config.exception_error(
                index,
                &format!("no installed policy is named {policy}{hint}"),
            )
        });
        let idle = idle
            .iter()
            .map(|(path, message)| config.document.error(path, message));
        idle.chain(unknown)
            .map(|problem| problem.to_string())
            .chain(crate::lint::validate::idle_hosts(&self.project))
            .collect()
    }

    /// Fails, after doing everything else, when a git repository is left without working hooks.
    pub fn sync(&mut self, options: Options) -> Result<Exit> {
        let pin = self
            .project
            .config
            .settings
            .pin
            .as_ref()
            .filter(|_| !self.is_pinning);
        pin.map(crate::policy::pin::Pin::ensure_met).transpose()?;
        let warning = self.plan_sync(options)?;
        self.apply()?;
        self.resolve_conflicts()?;
        plugin::toggles::adopt_if_published(&self.git)?;
        let agents = self.project.agents()?;
        for (agent, hooks) in agents
            .iter()
            .filter(|_| !options.skip_hooks)
            .filter_map(|agent| Some((agent, agent.hooks?)))
        {
            let is_new = self
                .edits
                .changes()
                .any(|edit| edit.path.contains(hooks.file.trim_start_matches("~/")));
            match hooks.trust {
                _ if hooks.is_users()
                    && !options.user
                    && !paths::is_global(&self.git.root)
                    && !sync::is_wired(agent, &self.git.root) =>
                {
                    out::warn(&format!(
                        "{} reads hooks only from {}; run `chock sync --user` to write there",
                        agent.title, hooks.file
                    ));
                }
                Some(step)
                    if is_new && !(step.contains("folder") && paths::is_global(&self.git.root)) =>
                {
                    say!("{} runs the hooks only after you {step}.", agent.title)
                }
                _ => {}
            }
        }
        warning
            .iter()
            .chain(&self.ignored_files())
            .chain(&self.idle_settings())
            .for_each(|warning| out::warn(warning));
        if paths::global_root().is_some_and(|home| home != self.git.root)
            && !clone::is_vouched_for(&self.git)
        {
            say!("The machine's policies hold here as they are, until a person runs `chock sync`.");
        }
        let (enabled, changed) = (self.project.enabled().count(), self.edits.changes().count());
        let changed = if changed == 0 {
            "nothing changed".to_owned()
        } else {
            format!("{} changed", text::count(changed, "file"))
        };
        say!(
            "Synced {} for {}; {changed}.",
            text::count(enabled, "policy"),
            text::count(agents.len(), "agent")
        );
        Ok(Exit::failing_if(
            warning.is_some() && self.git.root.join(".git").exists(),
        ))
    }
}

pub fn show_diff(edits: &Edits) -> Result<Exit> {
    for edit in edits.changes() {
        say!("{}", edit.diff()?.trim_end());
    }
    say!(
        "Dry run: {} would change.",
        text::count(edits.changes().count(), "file")
    );
    Ok(Exit::Success)
}
