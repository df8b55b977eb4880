//! `chock add`.

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::update::origins;
use super::workspace::Workspace;
use super::{Exit, Refusal, Repo, out, refusal};
use crate::checks::builtin::registry_hosts;
use crate::formats::hosts::Host;
use crate::model::File;
use crate::policy::catalog::{self, Preset};
use crate::policy::remote::{self, Remote};
use crate::policy::{self, Pack, Policy};
use crate::sync::{Options, block};
use crate::util::{paths, text};

#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "command-line switches")]
pub struct Add {
    /// Policy ids; `chock list` shows them
    #[arg(required_unless_present_any = ["preset", "all"])]
    ids: Vec<String>,
    /// Every policy of this preset that is not installed yet
    #[arg(long, value_name = "NAME")]
    preset: Vec<String>,
    /// Every policy that is not installed yet
    #[arg(long)]
    all: bool,
    /// Another catalog: a folder or a git URL [default: the one in this binary]
    #[arg(long, value_name = "SOURCE")]
    from: Option<String>,
    /// A full commit id, branch or tag of that catalog
    #[arg(
        long = "ref",
        value_name = "REF",
        requires = "from",
        allow_hyphen_values = true
    )]
    revision: Option<String>,
    /// Refuse the policy unless it has this hash
    #[arg(long, value_name = "HEX")]
    verify_sha: Option<String>,
    /// Replace what is already installed
    #[arg(long)]
    force: bool,
    /// Copy each policy's eval suite too, as a start for editing it
    #[arg(long)]
    with_suite: bool,
    /// Copy the files and do not sync
    #[arg(long)]
    skip_compile: bool,
    /// For every folder on this machine
    #[arg(long)]
    global: bool,
    #[command(flatten)]
    repo: Repo,
}

impl Add {
    pub fn run(self) -> Result<Exit> {
        let root = self.repo.root_or_global(self.global)?;
        let remote = self
            .from
            .as_deref()
            .map(|source| Remote::fetch(source, self.revision.as_deref()))
            .transpose()?;
        if let Some(name) = self
            .revision
            .as_deref()
            .filter(|revision| !remote::is_commit_id(revision))
        {
            out::warn(&format!(
                "`{name}` can move; pin a full commit id with --ref, or the content with --verify-sha"
            ));
        }
        let ids = self.wanted(remote.as_ref())?;
        ensure!(
            self.verify_sha.is_none() || ids.len() == 1,
            Refusal("--verify-sha pins one policy; add it alone".into())
        );
        let mut workspace = Workspace::open(&root, if self.force { &ids } else { &[] })?;
        workspace.ensure_set_up()?;

        let (mut added, was_synced) = (
            Vec::new(),
            self.force
                || !self
                    .ids
                    .iter()
                    .any(|id| workspace.project.policy(id).is_some())
                || is_synced(&workspace),
        );
        for id in &ids {
            added.extend(self.add_one(
                &mut workspace,
                id,
                remote.as_ref(),
                was_synced,
                ids.len() == 1,
            )?);
        }
        if self.skip_compile {
            workspace.apply()?;
            out::warn("nothing new is enforced until `chock sync`");
        } else {
            workspace.sync(Options::default())?;
        }
        // Skills are listed from disk, so the sync that wrote one has not listed it yet.
        if workspace
            .edits
            .changes()
            .any(|edit| edit.path.starts_with(paths::SKILLS))
            && !self.skip_compile
        {
            drop(workspace);
            Workspace::open(&root, &[])?.sync(Options::default())?;
        }
        added.iter().for_each(|line| say!("{line}"));
        Ok(Exit::Success)
    }

    /// Gives the line that says so. Nothing for a preset's member that is there already.
    fn add_one(
        &self,
        workspace: &mut Workspace,
        id: &str,
        remote: Option<&Remote>,
        was_synced: bool,
        is_alone: bool,
    ) -> Result<Option<String>> {
        let root = workspace.project.root.clone();
        let existing = policy::discover(&root, paths::policies_in(&root))?;
        // With no --from, a policy is replaced from where it came from.
        let locked = workspace
            .project
            .lock
            .get(id)
            .filter(|_| self.force)
            .cloned();
        let recorded = locked
            .as_ref()
            .filter(|_| remote.is_none())
            .map(|locked| origins::fetch(&workspace.git, locked))
            .transpose()?
            .flatten();
        let revision = if recorded.is_some() {
            locked
                .as_ref()
                .and_then(|locked| locked.source_ref.as_deref())
        } else {
            self.revision.as_deref()
        };
        let remote = remote.or(recorded.as_ref());
        ensure!(
            remote.is_some() || id != "rtk-dangerous-actions-blocker",
            "{id} is withdrawn; add block-destructive-commands and block-secret-store-reads instead"
        );
        let (origin, pack) = remote::pack(remote, id)?;
        let is_skill = pack.get(policy::MANIFEST).is_none() && pack.get("SKILL.md").is_some();
        let usual = format!(
            "{}/{id}",
            if is_skill || origin.starts_with("skills/") {
                paths::SKILLS
            } else {
                paths::policies_in(&root)
            }
        );
        let dir = existing
            .iter()
            .find(|dir| text::base_name(dir) == id)
            .cloned()
            .unwrap_or(usual);
        let current = Pack::read(&root.join(&dir), &dir)
            .ok()
            .filter(|_| is_taken(&root, &dir));
        // An `add` that was cut off has written the pack, and not yet all that follows from it.
        let is_resumed = current.as_ref().is_some_and(|current| {
            *current == pack || *current == as_installed(workspace, pack.clone())
        }) && !was_synced;
        if is_taken(&root, &dir) && !self.force && !is_resumed {
            ensure!(
                !self.ids.iter().any(|named| named == id),
                "{dir} already exists, so nothing was added; `chock update` refreshes it, and --force replaces it"
            );
            return Ok(None);
        }
        workspace
            .project
            .policies
            .retain(|policy| policy.id() != id);
        if current
            .zip(locked.as_ref())
            .is_some_and(|(current, locked)| {
                !locked.came_as(&current) && !catalog::is_unedited(id, &current)
            })
        {
            out::warn(&format!(
                "{id} was edited by hand, and those edits are dropped. Tuning that should last goes under `policies.overrides` in the config"
            ));
        }
        self.verify(id, &pack, remote.is_none())?;
        let pack = if remote.is_none() && !self.with_suite {
            as_installed(workspace, pack)
        } else {
            pack
        };
        let details = if remote.is_some() || is_alone {
            details(&pack, remote)
        } else {
            String::new()
        };
        let added = format!("Added {id} to {dir}{details}");
        if let Some(remote) = remote {
            workspace.project.lock.packs.push(origins::locked(
                &workspace.git,
                id,
                &pack,
                remote,
                revision,
            )?);
        }
        if dir.starts_with(paths::SKILLS) {
            workspace.write_pack(&dir, &pack)?
        } else {
            install(workspace, dir, pack)?
        }
        Ok(Some(added))
    }

    fn verify(&self, id: &str, pack: &Pack, is_built_in: bool) -> Result<()> {
        let matches = self.verify_sha.as_ref().is_none_or(|expected| {
            pack.hashes_to(expected)
                || (is_built_in && catalog::without_suite(pack.clone()).hashes_to(expected))
        });
        ensure!(
            matches,
            "{id} has the hash {}, not the one given, so nothing was added",
            pack.hash()
        );
        Ok(())
    }

    fn wanted(&self, remote: Option<&Remote>) -> Result<Vec<String>> {
        let mut ids = self.ids.clone();
        for name in &self.preset {
            ids.extend(catalog::preset(name).map_err(refusal)?.members);
        }
        match remote.filter(|_| self.all) {
            Some(remote) => ids.extend(
                remote
                    .listing()?
                    .into_iter()
                    .filter(|(_, dir)| !dir.starts_with("skills/"))
                    .map(|(id, _)| id),
            ),
            None => ids.extend(
                catalog::ids()
                    .into_iter()
                    .filter(|_| self.all)
                    .map(str::to_owned),
            ),
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }
}

fn is_synced(workspace: &Workspace) -> bool {
    crate::lint::validate::drift(&workspace.project, true)
        .is_ok_and(|edits| edits.changes().next().is_none())
}

/// A folder with no file but a suite is what an interrupted `add` leaves.
fn is_taken(root: &std::path::Path, dir: &str) -> bool {
    let is_leftover = || {
        Pack::read(&root.join(dir), dir).is_ok_and(|pack| catalog::without_suite(pack).0.is_empty())
    };
    root.join(dir).symlink_metadata().is_ok() && !is_leftover()
}

/// A pack of the built-in catalog, as this repository keeps it.
pub fn as_installed(workspace: &Workspace, pack: Pack) -> Pack {
    if workspace.project.config.is_slim() {
        catalog::without_suite(pack)
    } else {
        pack
    }
}

pub fn install(workspace: &mut Workspace, dir: String, pack: Pack) -> Result<()> {
    let policy = Policy::new(dir, pack).context("nothing was added")?;
    for (_, gate) in policy.manifest.gates() {
        let param = |name| gate.params.get(name).and_then(serde_json::Value::as_str);
        // The path comes from the pack, which may not choose a file of the project's own.
        let is_ours =
            |list: &&str| paths::folder(list) == ".chock" && list.strip_suffix(".txt").is_some();
        if let (Some("lockfile-integrity" | "registry-config"), Some(list)) =
            (param("check"), param("allowlist_file").filter(is_ours))
        {
            learn_registries(workspace, list)?;
        }
        if let (Some("verify-dependency-exists"), Some(list)) =
            (param("check"), param("allowlist_file").filter(is_ours))
        {
            super::seed::dependencies(workspace, list)?;
        }
    }
    workspace.install(policy)
}

/// Appends the registries that the repository already uses to the list at `path`.
fn learn_registries(workspace: &mut Workspace, path: &str) -> Result<()> {
    let mut list = workspace.edits.text(path)?.unwrap_or_default();
    let known = registry_hosts::listed(Some(&File::new(path, list.as_str())));
    let used = registry_hosts::in_use(&workspace.git)?;
    let missing: Vec<&str> = used
        .iter()
        .filter(|host| !known.allows(host))
        .map(Host::as_str)
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    let newline = block::newline(&list);
    if !list.is_empty() && !list.ends_with('\n') {
        list.push_str(newline);
    }
    list.extend(missing.iter().flat_map(|host| [host, newline]));
    say!(
        "This repository already uses {}, so {path} will list that. Check it before you commit.",
        missing.join(", ")
    );
    workspace.edits.write(path, list.as_bytes(), false)
}

/// Installs the members that the repository lacks.
pub fn from_presets(workspace: &mut Workspace, presets: &[Preset]) -> Result<()> {
    for id in presets.iter().flat_map(|preset| &preset.members) {
        let dir = format!("{}/{id}", paths::policies_in(&workspace.git.root));
        if workspace.project.policy(id).is_none() {
            ensure!(
                !is_taken(&workspace.git.root, &dir),
                "{dir} is in the way of that policy; move it"
            );
            let pack = as_installed(workspace, remote::pack(None, id)?.1);
            install(workspace, dir, pack)?;
        }
    }
    Ok(())
}

/// What pins this very pack.
fn details(pack: &Pack, remote: Option<&Remote>) -> String {
    let commit = remote.and_then(|remote| remote.commit.as_ref());
    let commit = commit
        .map(|commit| format!("\n  commit {commit}"))
        .unwrap_or_default();
    format!("{commit}\n  sha256 {}", pack.hash())
}
