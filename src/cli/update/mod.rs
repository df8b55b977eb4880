//! `chock update`: the baseline and each pack, refreshed from where it came from.

pub mod baseline;
pub mod origins;
mod preview;

use anyhow::Result;
use clap::Args;

use super::toggle::installed;
use super::workspace::Workspace;
use super::{Exit, Repo, accept, out, stop};
use crate::policy::Policy;
use crate::policy::config::Config;
use crate::policy::lock::Locked;
use crate::sync::Options;

#[derive(Args)]
pub struct Update {
    /// Only these policies [default: all, and the baseline]
    ids: Vec<String>,
    /// Write nothing; name what is behind, and exit 1 if anything is
    #[arg(long)]
    check: bool,
    /// Replace a policy even where it was edited by hand
    #[arg(long, conflicts_with = "check")]
    force: bool,
    /// Accept a policy's scripts with this hash without being asked
    #[arg(long, value_name = "ID=HASH")]
    trust_local: Vec<String>,
    /// The policies that protect every folder
    #[arg(long)]
    global: bool,
    #[command(flatten)]
    repo: Repo,
}

/// What a person has agreed to in advance.
#[derive(Default, Clone, Copy)]
pub struct Consent<'a> {
    pub drops_edits: bool,
    /// The policies that `drops_edits` is about; all when empty.
    pub only: &'a [String],
    pub trust_local: &'a [String],
}

/// One policy that its origin has differently.
pub struct Newer {
    pub id: String,
    /// Nothing when the baseline has dropped it.
    pub policy: Option<(Policy, Locked)>,
    /// Taking it would drop a hand edit.
    pub is_edited: bool,
}

impl Update {
    fn name_what_is_behind(
        &self,
        config: &Config,
        fetched: Option<&baseline::Fetched>,
        own: &[Newer],
    ) -> Exit {
        let taken = config.baseline.as_ref().map(|taken| &taken.commit);
        let newest = fetched.map(|fetched| &fetched.baseline.commit);
        if let Some(commit) = newest.filter(|_| newest != taken || config.lacks_baseline()) {
            say!("The baseline is behind: its newest commit is {commit}.");
        }
        let all = fetched.iter().flat_map(|fetched| &fetched.newer).chain(own);
        for newer in all.filter(|newer| self.ids.is_empty() || self.ids.contains(&newer.id)) {
            let edited = if newer.is_edited {
                ", and edited by hand"
            } else {
                ""
            };
            say!("{} is behind{edited}.", newer.id);
        }
        say!("Run `chock update`.");
        Exit::Failure
    }

    pub fn run(self) -> Result<Exit> {
        let root = self.repo.root_or_global(self.global)?;
        if !self.check {
            stop::ensure_person(&root, "update")?;
        }
        let mut workspace = if self.check {
            Workspace::to_compare(&root)?
        } else {
            Workspace::open(&root, &[])?
        };
        let project = &workspace.project;
        let is_baselines = |id: &String| {
            project
                .config
                .baseline
                .as_ref()
                .is_some_and(|baseline| baseline.packs.contains_key(id))
        };
        self.ids
            .iter()
            .filter(|id| !is_baselines(id))
            .try_for_each(|id| installed(project, id).map(drop))?;
        let fetched = if self.ids.is_empty() || self.ids.iter().any(is_baselines) {
            baseline::fetch(&workspace)?
        } else {
            None
        };
        let is_taken = |id: &str| {
            is_baselines(&id.to_owned())
                || fetched
                    .as_ref()
                    .is_some_and(|fetched| fetched.baseline.packs.contains_key(id))
        };
        let own = project.policies.iter().filter(|policy| {
            !is_taken(policy.id())
                && (self.ids.is_empty() || self.ids.iter().any(|id| id == policy.id()))
        });
        let (newer, unreachable) = origins::newer(&workspace, own);
        unreachable
            .iter()
            .for_each(|cause| out::error(&format!("{cause:#}")));
        let fetched = fetched.filter(|fetched| {
            fetched.is_behind(&workspace)
                && (self.ids.is_empty()
                    || fetched
                        .newer
                        .iter()
                        .any(|newer| self.ids.contains(&newer.id)))
        });
        if fetched.is_none() && newer.is_empty() {
            if unreachable.is_empty() {
                say!("Everything is current.");
            }
            // An update that was cut off may have written the packs and not yet the plan.
            let exit = if self.check {
                Exit::Success
            } else {
                workspace.sync(Options::default())?
            };
            return Ok(exit.max(Exit::failing_if(!unreachable.is_empty())));
        }
        if self.check {
            return Ok(self.name_what_is_behind(&project.config, fetched.as_ref(), &newer));
        }
        if let Some(fetched) = fetched.as_ref().filter(|_| !self.ids.is_empty()) {
            fetched.ensure_only(&self.ids, &project.config)?;
        }
        let config = project.config.clone();
        let (before, consent) = (
            project.plan().unwrap_or_default(),
            Consent {
                drops_edits: self.force,
                only: &self.ids,
                trust_local: &self.trust_local,
            },
        );
        let mut kept = fetched.map_or(Ok(0), |fetched| fetched.take(&mut workspace, consent))?;
        kept += take(&mut workspace, newer, consent)?;
        preview::exceptions(&config, &workspace.project.config);
        preview::show(&workspace.git, &before, &workspace.project.plan()?)?;
        Ok(workspace
            .sync(Options::default())?
            .max(Exit::failing_if(kept > 0 || !unreachable.is_empty())))
    }
}

/// Gives the number of policies that stay behind for their hand edits.
fn take(workspace: &mut Workspace, newer: Vec<Newer>, consent: Consent) -> Result<usize> {
    // Nothing is said to be done while a script may still be refused.
    let (mut kept, mut done) = (0, Vec::new());
    for Newer {
        id,
        policy,
        is_edited,
    } in newer
    {
        let question = format!("{id} was edited by hand. Replace it, and drop those edits?");
        let is_named = consent.only.is_empty() || consent.only.contains(&id);
        let agrees = || {
            Ok::<_, anyhow::Error>(
                consent.drops_edits || (out::is_interactive() && out::confirm(&question)?),
            )
        };
        if is_edited && !(is_named && agrees()?) {
            if policy.is_none() {
                workspace
                    .project
                    .lock
                    .packs
                    .retain(|origin| origin.id != id);
                done.push(format!("The baseline no longer has {id}. You edited it, so it stays as your own; `chock remove {id}` drops it."));
                continue;
            }
            out::warn(&format!(
                "{id} was edited by hand, so it is kept as it is. Move the edits to `policies.overrides` in the config, then run `chock update {id} --force`"
            ));
            kept += 1;
            continue;
        }
        let current = workspace
            .project
            .policies
            .extract_if(.., |policy| policy.id() == id)
            .next();
        let Some((policy, origin)) = policy else {
            current.map_or(Ok(()), |current| workspace.edits.delete_tree(&current.dir))?;
            done.push(format!("Removed {id}, which the baseline no longer has."));
            continue;
        };
        if current
            .as_ref()
            .is_none_or(|current| current.pack != policy.pack)
            && accept::has_scripts(&policy)?
        {
            accept::ensure_accepted(&policy, "a policy with scripts", consent.trust_local)?;
        }
        let verb = if current.is_some() {
            "Updated"
        } else {
            "Added"
        };
        done.push(format!("{verb} {id}."));
        workspace.project.lock.packs.push(origin);
        super::add::install(workspace, policy.dir, policy.pack)?;
    }
    done.iter().for_each(|line| out::line(line));
    Ok(kept)
}
