//! Fetching a baseline, and taking what it has.

use anyhow::{Context, Result, ensure};

use super::{Consent, Newer};
use crate::cli::add::as_installed;
use crate::cli::refusal;
use crate::cli::workspace::Workspace;
use crate::compile::Project;
use crate::git::Git;
use crate::policy::baseline::{self, Baseline};
use crate::policy::config::Config;
use crate::policy::lock::Locked;
use crate::policy::remote::Remote;
use crate::policy::{Policy, catalog};
use crate::util::{paths, text};

pub struct Fetched {
    pub baseline: Baseline,
    pub newer: Vec<Newer>,
}

/// Takes the baseline that the config names, if that has not been done.
pub fn ensure_taken(workspace: &mut Workspace, trust_local: &[String]) -> Result<()> {
    if workspace.project.config.settings.extends.is_none() {
        return workspace.edits.delete(paths::BASELINE);
    }
    let fetched = if workspace.project.config.lacks_baseline() {
        fetch(workspace)?
    } else {
        None
    };
    fetched.map_or(Ok(()), |fetched| {
        fetched
            .take(
                workspace,
                Consent {
                    trust_local,
                    ..Consent::default()
                },
            )
            .map(drop)
    })
}

/// Nothing when the config names no baseline.
pub fn fetch(workspace: &Workspace) -> Result<Option<Fetched>> {
    let member = &workspace.project;
    let Some(extends) = &member.config.settings.extends else {
        return Ok(None);
    };
    let (url, revision) = baseline::split(extends)?;
    // A folder is cloned too, so that only what is committed there counts.
    let folder = member
        .root
        .join(url)
        .canonicalize()
        .map(|folder| format!("file://{}", paths::slashed(&folder)));
    let remote = Remote::fetch(folder.as_deref().unwrap_or(url), revision)?;
    ensure!(
        paths::is_adopted(&remote.root),
        "{} is no baseline: chock is not set up there",
        text::printable(url)
    );
    let theirs = Project::load(&remote.root)
        .and_then(|project| project.plan().map(|_| project))
        .context("the baseline's policies do not compile")?;
    let placed = |policy: &Policy| {
        let usual = || format!("{}/{}", paths::policies_in(&member.root), policy.id());
        let pack = if catalog::holds(policy) {
            as_installed(workspace, policy.pack.clone())
        } else {
            policy.pack.clone()
        };
        Policy::new(
            member
                .policy(policy.id())
                .map_or_else(usual, |own| own.dir.clone()),
            pack,
        )
    };
    let policies = theirs.enabled().map(placed).collect::<Result<Vec<_>>>()?;
    let committed_at = Git::at(&remote.root)
        .text(&["log", "-1", "--format=%ct"])?
        .parse()?;
    let baseline = Baseline::new(
        extends,
        remote.commit.clone().unwrap_or_default(),
        committed_at,
        &theirs.config,
        &policies,
    );
    let earlier = member
        .config
        .baseline
        .as_ref()
        .map(|earlier| earlier.packs.clone())
        .unwrap_or_default();
    let came_as = |policy: &Policy| {
        earlier
            .get(policy.id())
            .is_some_and(|taken| policy.pack.hashes_to(&taken.sha256))
    };
    let is_edited = |own: &Policy| !came_as(own) && !catalog::holds(own);
    let newer = |policy: Policy| {
        let own = member.policy(policy.id());
        let is_there = own.is_some_and(|own| own.pack == policy.pack);
        // What the member removed or edited stays so until the baseline changes it or demands it.
        let is_members_choice = !is_there
            && !policy.manifest.mandatory.0
            && earlier.contains_key(policy.id())
            && (own.is_none() || came_as(&policy));
        let origin = Locked {
            id: policy.id().to_owned(),
            sha256: policy.pack.hash(),
            source: url.to_owned(),
            source_commit: remote.commit.clone(),
            source_ref: revision.map(str::to_owned),
            ..Locked::default()
        };

        let is_recorded = member
            .lock
            .get(policy.id())
            .is_some_and(|locked| locked.source == url && locked.sha256 == origin.sha256);
        (!(is_members_choice || is_there && is_recorded)).then(|| Newer {
            id: origin.id.clone(),
            is_edited: !is_there && own.is_some_and(is_edited),
            policy: Some((policy, origin)),
        })
    };
    let dropped = member
        .policies
        .iter()
        .filter(|own| earlier.contains_key(own.id()) && !baseline.packs.contains_key(own.id()));
    let dropped = dropped.map(|own| Newer {
        id: own.id().to_owned(),
        policy: None,
        is_edited: !came_as(own),
    });
    let newer = policies
        .into_iter()
        .filter_map(newer)
        .chain(dropped)
        .collect();
    Ok(Some(Fetched { baseline, newer }))
}

impl Fetched {
    /// A commit that changes nothing for members is not worth a pull request in each of them.
    pub fn is_behind(&self, workspace: &Workspace) -> bool {
        let config = &workspace.project.config;
        !self.newer.is_empty()
            || config.lacks_baseline()
            || config.baseline.as_ref().map(Baseline::digest) != Some(self.baseline.digest())
    }

    /// The lock pins one commit of the baseline, so it cannot be taken in part.
    pub fn ensure_only(&self, ids: &[String], config: &Config) -> Result<()> {
        let stays = |newer: &Newer| newer.is_edited && newer.policy.is_some();
        let mut others: Vec<&str> = self
            .newer
            .iter()
            .filter(|newer| !ids.contains(&newer.id) && !stays(newer))
            .map(|newer| newer.id.as_str())
            .collect();
        if config
            .baseline
            .as_ref()
            .is_none_or(|taken| taken.settings != self.baseline.settings)
        {
            others.push("its settings");
        }
        ensure!(
            others.is_empty(),
            refusal(format!(
                "a baseline is taken whole, and this one also changes {}; run `chock update`",
                others.join(", ")
            ))
        );
        Ok(())
    }

    /// Gives the number of policies that stay behind for their hand edits.
    pub fn take(mut self, workspace: &mut Workspace, consent: Consent) -> Result<usize> {
        let edited: Vec<String> = self
            .newer
            .iter()
            .filter(|newer| newer.is_edited)
            .map(|newer| newer.id.clone())
            .collect();
        let kept = super::take(workspace, self.newer, consent)?;
        // A policy that was kept is still behind, so the copy goes on naming the version that it came as.
        for id in edited {
            let is_kept = |taken: &&mut baseline::Taken| {
                !taken.mandatory
                    && workspace
                        .project
                        .policy(&id)
                        .is_some_and(|own| !own.pack.hashes_to(&taken.sha256))
            };
            let earlier = workspace
                .project
                .config
                .baseline
                .as_ref()
                .and_then(|earlier| earlier.packs.get(&id));
            if let Some((taken, earlier)) = self
                .baseline
                .packs
                .get_mut(&id)
                .filter(is_kept)
                .zip(earlier)
            {
                taken.clone_from(earlier);
            }
        }
        workspace.edits.write(
            paths::BASELINE,
            text::pretty(&self.baseline)?.as_bytes(),
            false,
        )?;
        say!(
            "Took the baseline {} at {}.",
            text::printable(&self.baseline.extends),
            self.baseline.commit
        );
        workspace.project.config = workspace
            .project
            .config
            .clone()
            .with_baseline(Some(self.baseline))?;
        Ok(kept)
    }
}
