//! Whose policies judge a request, which also decides where its state and its log are.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::checks::builtin::guard_chock;
use crate::compile::Project;
use crate::engine::{self, Engine};
use crate::git::Git;
use crate::model::{Point, Session};
use crate::plan::{Part, Plan, Trait};
use crate::plugin::bundle::Listing;
use crate::plugin::toggles;
use crate::state::baseline::Records;
use crate::state::clone;
use crate::state::log::{Log, Record};
use crate::sync::generated::Generated;
use crate::util::paths;

pub enum Source {
    /// The plan that `sync` installed, reached by the repository's own hooks.
    Repository,
    /// The same plan, reached by an entry in the user's own config, which fires in any folder.
    User,
    /// Only the machine's own policies, in a folder that has no chock or is not trusted.
    Global,
    /// A plugin's folder.
    Package(PathBuf),
    /// Plans that the edge has at hand, judged in turn.
    Given(Vec<Engine>),
}

pub struct Route {
    pub source: Source,
    /// The work tree that is judged.
    pub root: PathBuf,
    /// The agent's working directory.
    pub directory: PathBuf,
    pub git: Git,
    pub(super) generated: Generated,
    /// By `Part`, each read at most once.
    loaded: [OnceLock<(Engine, Vec<String>)>; 2],
    switched_off: OnceLock<Vec<String>>,
    is_idle: OnceLock<bool>,
    /// The home folder, when the machine's policies judge too, and their plan by `Part`.
    pub global_root: Option<PathBuf>,
    global: [OnceLock<Engine>; 2],
}

impl Route {
    pub fn new(source: Source, git: Git) -> Self {
        Self {
            source,
            root: git.root.clone(),
            directory: git.root.clone(),
            generated: Generated::in_repository(&git.root),
            git,
            loaded: Default::default(),
            switched_off: OnceLock::new(),
            is_idle: OnceLock::new(),
            global_root: None,
            global: Default::default(),
        }
    }

    pub fn given(plan: Plan, root: &Path) -> Self {
        Self::new(Source::Given(vec![plan.into()]), Git::at(root))
    }

    /// For an agent's calls, which the policies of `chock init --global` judge as well.
    pub fn with_global(self) -> Self {
        Self {
            global_root: paths::global_root().filter(|home| {
                self.package().is_none()
                    && (matches!(self.source, Source::Global)
                        || home.join(paths::COMPILED).exists())
            }),
            ..self
        }
    }

    /// Whether its state and log are kept in the user's folder rather than the repository's.
    fn is_users(&self) -> bool {
        matches!(self.source, Source::Package(_) | Source::Global)
    }

    pub fn working_in(self, directory: PathBuf) -> Self {
        Self { directory, ..self }
    }

    /// There is nothing to enforce for a user's entry in a folder without chock, or on a branch from before adoption.
    pub fn is_idle(&self) -> bool {
        let is_committed = || {
            clone::is_armed(&self.git)
                && !self
                    .git
                    .committed(paths::LOCK)
                    .is_ok_and(|lock| lock.is_none())
        };
        *self.is_idle.get_or_init(|| match self.source {
            Source::User => !paths::is_adopted(&self.root),
            Source::Repository => !paths::is_adopted(&self.root) && !is_committed(),
            Source::Global => self.global_root.is_none(),
            _ => false,
        })
    }

    pub fn package(&self) -> Option<&Path> {
        if let Source::Package(package) = &self.source {
            Some(package)
        } else {
            None
        }
    }

    /// The members of a bundle that a person has switched off.
    pub fn switched_off(&self, session: Option<&Session>) -> &[String] {
        let of_package = |package| {
            toggles::switched_off(package, &self.root, session.unwrap_or(&Session::default()))
        };
        self.switched_off
            .get_or_init(|| self.package().map(of_package).unwrap_or_default())
    }

    /// The repository's first. Of a policy that the machine has too, the repository's version holds.
    pub fn engines(&self, part: Part, session: Option<&Session>) -> Result<Vec<Engine>> {
        let mut engines = match &self.source {
            Source::Given(engines) => engines.clone(),
            _ => vec![self.load(part, session)?.0.clone()],
        };
        if let Some(home) = &self.global_root {
            let slot = &self.global[part as usize];
            if slot.get().is_none() {
                let plan = engine::read_plan(&home.join(paths::COMPILED), home, part)
                    .context("run `chock sync --global` to compile the machine's policies again")?;
                let mut engine = Engine::from(
                    plan.only(|gate| !engines.iter().any(|own| own.has_policy(&gate.policy))),
                );
                engine.is_global = true;
                let _ = slot.set(engine);
            }
            engines.extend(slot.get().cloned());
        }
        Ok(engines)
    }

    pub fn reads_session_log(&self, session: &Session) -> bool {
        let engines = self.engines(Part::Calls, Some(session)).unwrap_or_default();
        engines.iter().any(|engine| {
            engine
                .at(Point::ToolCall)
                .any(|gate| gate.is(Trait::ReadsSessionLog))
        })
    }

    /// The variables that the plan names as an agent's. A plan that cannot be read refuses whoever is acting.
    pub(super) fn agent_variables(&self) -> Vec<String> {
        self.load(Part::Changes, None)
            .map(|(_, variables)| variables.clone())
            .unwrap_or_default()
    }

    fn load(&self, part: Part, session: Option<&Session>) -> Result<&(Engine, Vec<String>)> {
        let slot = &self.loaded[part as usize];
        if let Some(loaded) = slot.get() {
            return Ok(loaded);
        }
        let mut plan = self.plan(part, session)?;
        plan.gates.splice(..0, guard_chock::gates()?);
        let variables = std::mem::take(&mut plan.agent_variables);
        Ok(slot.get_or_init(|| (plan.into(), variables)))
    }

    fn plan(&self, part: Part, session: Option<&Session>) -> Result<Plan> {
        if matches!(self.source, Source::Global) {
            return Ok(Plan::default());
        }
        if let Some(package) = self.package() {
            let scripts = package.join("scripts");
            let mut plan = engine::read_plan(&scripts, &scripts, part)
                .context("the plugin is damaged; install it again")?;
            plan.gates
                .retain(|gate| !self.switched_off(session).contains(&gate.policy));
            return Ok(plan);
        }
        // A branch from before the takeover from the Python implementation has policies but no plan.
        let is_pythons = || {
            self.root.join(".chock/bin/gate.py").exists()
                && !self.root.join(paths::LAUNCHER).exists()
        };
        let plan = match engine::installed_plan(&self.root, part) {
            Err(_) if is_pythons() => Project::load(&self.root)?.plan()?,
            plan => plan?,
        };
        plan.needs
            .as_deref()
            .map(crate::util::version::ensure_at_least)
            .transpose()?;
        Ok(plan)
    }

    pub fn state_dir(&self) -> Result<PathBuf> {
        if self.is_users() {
            clone::user_records_dir()
        } else {
            Ok(self.root.join(paths::STATE))
        }
    }

    /// Where grants and personal exceptions are.
    pub fn records_dir(&self) -> Result<PathBuf> {
        if self.is_users() {
            clone::user_records_dir()
        } else {
            clone::records_dir(&self.git)
        }
    }

    /// Copies are kept in git's own folder, out of the agent's searches.
    pub fn session_records(&self, session: &Session) -> Result<Records> {
        let folder = match (self.is_users(), self.git.git_dir()) {
            (false, Some(git_dir)) => git_dir.join(clone::SESSIONS),
            _ => self.state_dir()?.with_file_name("sessions"),
        };
        Ok(Records::new(folder, self.git.clone(), session))
    }

    pub fn log(&self, client: &str) -> Option<Log> {
        match self.source {
            Source::Package(_) | Source::Global => Log::of_plugin(client, &self.root),
            _ => (!self.is_idle()).then(|| Log::of_repository(&self.root)),
        }
    }

    /// What the log says of a plugin.
    pub(super) fn fields(&self, session: Option<&Session>) -> Record {
        let Some(package) = self.package() else {
            return Record::new();
        };
        let folder = || Some(package.file_name()?.to_string_lossy().into_owned());
        let name = Listing::of(package)
            .map(|listing| listing.bundle)
            .or_else(folder);
        let off = Some(self.switched_off(session)).filter(|off| !off.is_empty());
        let name = name.map(|name| ("plugin".to_owned(), name.into()));
        name.into_iter()
            .chain(off.map(|off| ("switched_off".to_owned(), off.into())))
            .collect()
    }
}
