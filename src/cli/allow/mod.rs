//! `chock allow`: a person's ways past a refusal, from once to for good.

mod exceptions;
mod host;
mod once;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, ValueEnum};

use super::stop::ensure_person;
use super::{Exit, Repo, refusal};
use crate::model::Verdict;
use crate::util::paths;
pub use once::lasting;

#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "command-line switches")]
#[command(group = ArgGroup::new("subject").args(["target", "host"]))]
#[command(group = ArgGroup::new("terms").multiple(true).args(["path", "command", "until", "action", "personal"]).conflicts_with_all(["host", "list"]))]
pub struct Allow {
    /// A refusal's code, or a policy to write an exception for [default: show the latest refusals]
    #[arg(value_name = "CODE | POLICY[/RULE]")]
    target: Option<String>,
    /// Only in the files that match
    #[arg(long, value_name = "GLOB", requires = "target")]
    path: Vec<String>,
    /// Only for the commands that match
    #[arg(
        long,
        value_name = "GLOB",
        requires = "target",
        allow_hyphen_values = true
    )]
    command: Option<String>,
    /// Why, for whoever reads it later
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// The last day on which it holds, such as 2027-03-01
    #[arg(long, value_name = "DATE", requires = "target")]
    until: Option<String>,
    /// Warn or ask instead of letting it pass
    #[arg(long, value_name = "ACTION", requires = "target")]
    #[arg(value_parser = PossibleValuesParser::new(["allow", "warn", "ask"]).try_map(|name| Verdict::from_str(&name, false)))]
    action: Option<Verdict>,
    /// For this clone only: it is not committed, and CI ignores it
    #[arg(long, requires = "target")]
    personal: bool,
    /// List one of your team's servers for the egress guard
    #[arg(long, value_name = "NAME", conflicts_with_all = ["target", "list"])]
    host: Vec<String>,
    /// Show the exceptions, and which have expired or never match
    #[arg(long, conflicts_with_all = ["target", "reason", "remove"])]
    list: bool,
    /// Print the list as JSON
    #[arg(long, requires = "list", conflicts_with = "subject")]
    json: bool,
    /// Delete the exceptions that match, the one with this number in the list, or a host
    #[arg(long, requires = "subject", conflicts_with_all = ["until", "action"])]
    remove: bool,
    /// For the policies that protect every folder
    #[arg(long, conflicts_with = "personal")]
    global: bool,
    #[command(flatten)]
    repo: Repo,
}

impl Allow {
    /// The repository, or the home folder where only the machine has the policy.
    fn owner(&self) -> Result<PathBuf> {
        let root = self.repo.root_or_global(self.global)?;
        let named = self
            .target
            .as_deref()
            .and_then(|target| target.split('/').next());
        let has = |root: &Path, id: &str| root.join(paths::policies_in(root)).join(id).exists();
        let is_machines = |home: &PathBuf| {
            !paths::is_adopted(&root) || named.is_some_and(|id| has(home, id) && !has(&root, id))
        };
        Ok(paths::global_root().filter(is_machines).unwrap_or(root))
    }

    pub fn run(mut self) -> Result<Exit> {
        let (here, root) = (self.repo.root()?, self.owner()?);
        if self.list {
            return exceptions::list(&root, self.json);
        }
        ensure_person(&root, "allow")?;
        if !paths::is_global(&root) {
            let typed_in = paths::real(&paths::slashed(&std::env::current_dir()?));
            for glob in &mut self.path {
                *glob = exceptions::from_root(glob, &paths::slashed(&root), &typed_in)
                    .unwrap_or(glob.clone());
            }
        }
        let is_bare = self.reason.is_none()
            && self.path.is_empty()
            && self.command.is_none()
            && !self.personal;
        match self.target.as_deref() {
            None if self.host.is_empty() => Ok(once::show_latest(&here)),
            None if self.remove => host::remove(&root, &self.host),
            None => host::list(&root, &self.host, self.reason.as_deref()),
            Some(target) if self.remove => exceptions::remove(&root, target, &self),
            Some(code) if is_bare && once::is_code(&root, code) => {
                ensure!(
                    self.until.is_none() && self.action.is_none(),
                    refusal("a code passes once; --until and --action are for an exception")
                );
                once::grant(&here, code)
            }
            Some(target) => exceptions::add(&root, target, &self),
        }
    }
}
