//! `chock uninstall`.

use anyhow::{Result, ensure};
use clap::Args;

use super::workspace::show_diff;
use super::{Exit, Refusal, Repo};
use crate::git::Git;
use crate::policy::{self, Pack, catalog, skill};
use crate::state::clone;
use crate::state::undo::Store;
use crate::sync;
use crate::sync::edit::Edits;
use crate::util::{paths, text};
use anyhow::Context as _;

#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "command-line switches")]
pub struct Uninstall {
    /// Also delete the policies, the config, the lock, the logs and the saves of `chock undo`
    #[arg(long)]
    purge: bool,
    /// Delete even a policy that exists nowhere else, and your own files in .chock
    #[arg(long, requires = "purge")]
    force: bool,
    /// Also take chock out of your own agent config, which serves every repository
    #[arg(long)]
    user: bool,
    /// Take out the protection of every folder instead
    #[arg(long, conflicts_with_all = ["user", "force"])]
    global: bool,
    /// Write nothing, and show the diff
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    repo: Repo,
}

impl Uninstall {
    pub fn run(self) -> Result<Exit> {
        if self.global || paths::is_global(&self.repo.root()?) {
            return super::global::uninstall(self.purge, self.dry_run);
        }
        let git = Git::at(self.repo.root()?);
        let held = clone::lock(&git)?;
        let mut edits = Edits::new(&git.root);
        sync::removal_edits(&git.root, self.user, &mut edits)?;
        if self.purge {
            self.purge(&git, &mut edits)?;
        }
        if self.dry_run {
            return show_diff(&edits);
        }
        edits.apply()?;
        drop(held);
        let store = Store::of(&git).filter(|store| store.folder.exists());
        // It serves every work tree, so it stays while another has chock's hooks.
        let goes = |store: &&Store| store.usage().0 == 0 || self.purge;
        if let Some(store) = store.as_ref().filter(goes)
            && !sync::git_hooks::serves_another_work_tree(&git)?
        {
            std::fs::remove_dir_all(&store.folder).context("cannot remove the undo store")?;
        }
        if let Some(folder) = clone::own_dir(&git).filter(|_| self.purge) {
            crate::util::private::remove(&folder.join(crate::state::exceptions::PERSONAL))?;
        }
        sync::arming::forget(&git)?;
        let kept = if self.purge {
            ""
        } else {
            " The policies and the config are kept; `chock sync` puts it all back."
        };
        say!(
            "Uninstalled: {} changed.{kept}",
            text::count(edits.changes().count(), "file")
        );
        if let Some(store) = store.filter(|store| store.folder.exists()) {
            say!(
                "Saved work is kept in {} ({}). `chock undo --list` shows it, and `chock uninstall --purge` removes it.",
                store.folder.display(),
                super::undo::usage(&store)
            );
        }
        Ok(Exit::Success)
    }

    fn purge(&self, git: &Git, edits: &mut Edits) -> Result<()> {
        for dir in policy::discover(&git.root, paths::POLICIES)? {
            let is_catalogs = || {
                Pack::read(&git.root.join(&dir), &dir)
                    .is_ok_and(|pack| catalog::is_unedited(text::base_name(&dir), &pack))
            };
            let is_committed = || {
                git.text(&[
                    "status",
                    "--porcelain",
                    "--ignored",
                    "--untracked-files=all",
                    "--",
                    &dir,
                ])
                .is_ok_and(|changes| changes.lines().all(|line| line.contains("__pycache__")))
            };
            let reason = format!(
                "{dir} is neither committed nor the catalog's, so nothing was changed; commit or move it, or add --force"
            );
            ensure!(
                self.force || is_catalogs() || is_committed(),
                Refusal(reason)
            );
            edits.delete_tree(&dir)?;
        }
        let (name, text) = skill::AUTHORING;
        let skill = format!("{}/{name}/SKILL.md", paths::SKILLS);
        if edits
            .content(&skill)?
            .is_some_and(|content| content.bytes() == text.as_bytes())
        {
            edits.delete(&skill)?;
        }
        if policy::lock::Lock::load(&git.root).is_ok() || self.force {
            edits.delete(paths::LOCK)?;
        }
        // Its records, and the settings and lists that it or the catalog reads. Anything else in the folder is the user's.
        let manifests: String = catalog::policies()?
            .iter()
            .map(|policy| {
                text::decode(policy.pack.get(policy::MANIFEST).unwrap_or_default()).into_owned()
            })
            .collect();
        for entry in std::fs::read_dir(git.root.join(".chock"))
            .into_iter()
            .flatten()
        {
            let name = entry?.file_name().to_string_lossy().into_owned();
            let is_list = name.contains('.') && manifests.contains(&format!(".chock/{name}"));
            if self.force
                || is_list
                || text::listed(
                    "log state baseline.json config.yaml stop.json guardrails.json chock-log.json",
                    &name,
                )
            {
                edits.delete_tree(&format!(".chock/{name}"))?;
            }
        }
        Ok(())
    }
}
