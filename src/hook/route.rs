//! How a hook was reached, which decides where its plan, state and log are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::agents::action;
use crate::agents::entry::USER_FLAG;
use crate::agents::payload::Payload;
use crate::checks::{Session, scripts};
use crate::engine::log::Log;
use crate::git::Git;
use crate::plan::{Part, Plan};
use crate::plugin::toggles;
use crate::{env, paths, sync};

enum Source {
    Repository,
    /// An entry in the user's own config, which fires in any folder.
    User,
    /// A plugin's folder.
    Package(PathBuf),
}

pub struct Route {
    source: Source,
    /// The work tree that is judged.
    pub root: PathBuf,
    /// The agent's working directory.
    pub directory: PathBuf,
}

impl Route {
    pub fn new(flags: &[String], payload: &Payload) -> Result<Self> {
        let here = std::env::current_dir().context("the hook's working directory is gone")?;
        let directory = payload.directory().map_or_else(|| here.clone(), |given| here.join(given));
        let directory = if directory.starts_with(&here) { directory } else { paths::resolve_links(&directory) };
        let source = match flags {
            [flag, package, ..] if flag == "--package" => Source::Package(here.join(package)),
            [flag, ..] if flag == USER_FLAG => Source::User,
            _ => Source::Repository,
        };
        // A repository's launcher starts in its root. Any other entry starts wherever the client likes.
        let start = match source {
            Source::Repository => here,
            // A project may be a mere folder of repositories, and then the one that the agent is in counts.
            _ => env::project_dir()
                .map(|dir| paths::resolve_links(&dir))
                .filter(|dir| paths::git_root(dir).is_some() || paths::git_root(&directory).is_none())
                .unwrap_or_else(|| directory.clone()),
        };
        // An agent that walks into another repository stays under its project's policies, but a linked work tree of the
        // same one is judged by its own.
        let project = paths::project_root(&start).unwrap_or(&start);
        let is_package = matches!(source, Source::Package(_));
        let is_linked = |top: &&Path| {
            *top != project
                && (is_package || paths::is_adopted(top))
                && Git::at(top).common_dir() == Git::at(project).common_dir()
        };
        let mut root = paths::git_root(&directory).filter(is_linked).unwrap_or(project).to_owned();
        // A package's policies belong to no one repository, so they follow a write into any.
        if is_package
            && let Some(file) = payload.call().ok().and_then(|call| Some(directory.join(action::path_of(&call.input)?)))
        {
            let file = paths::resolve_links(&file);
            let other = paths::git_root(&file)
                .filter(|top| !file.starts_with(&root) && env::home().is_none_or(|home| home != *top));
            root = other.map_or(root, Path::to_owned);
        }
        Ok(Self { source, root, directory })
    }

    /// A user's entry in a folder without chock has nothing to enforce.
    pub fn is_idle(&self) -> bool {
        matches!(self.source, Source::User) && !self.root.join(paths::COMPILED).exists()
    }

    pub fn is_repositorys(&self) -> bool {
        matches!(self.source, Source::Repository)
    }

    pub fn package(&self) -> Option<&Path> {
        if let Source::Package(package) = &self.source { Some(package) } else { None }
    }

    pub fn plan(&self, part: Part, session: &Session) -> Result<Plan> {
        if let Some(package) = self.package() {
            let scripts = package.join("scripts");
            let mut plan = Plan::read(&scripts, &scripts, part).context("the plugin is damaged; install it again")?;
            let off = toggles::switched_off(package, &self.root, session);
            plan.gates.retain(|gate| !off.contains(&gate.policy));
            return Ok(plan);
        }
        let plan = Plan::installed(&self.root, part)?;
        let has_scripts = || plan.gates.iter().any(|gate| scripts::CHECKS.iter().any(|check| check.name == gate.check));
        let may_run = self.is_repositorys() || !has_scripts() || sync::clone::is_armed(&Git::at(&self.root));
        ensure!(
            may_run,
            "this repository's policies ship scripts, which run only once a person has run `chock sync` here"
        );
        Ok(plan)
    }

    pub fn state_dir(&self) -> Result<PathBuf> {
        match self.source {
            Source::Package(_) => Ok(env::user_dir().context("there is no home folder")?.join("state")),
            _ => Ok(self.root.join(paths::STATE)),
        }
    }

    pub fn log(&self, agent: &str) -> Option<Log> {
        match self.source {
            Source::Package(_) => Log::of_plugin(agent, &self.root),
            _ => (!self.is_idle()).then(|| Log::of_repository(&self.root)),
        }
    }
}
