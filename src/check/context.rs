//! What a check may know beyond its input: where it runs, who is acting, and the repository around it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::git::Git;
use crate::model::{Actor, File, Point, Session, Verdict};
use crate::plan::Rule;
use crate::shell::{self, CommandLine, Origin, Syntax};
use crate::util::{env, paths};

/// For one whole hook call. Agents are told to wait longer, so that the refusal is ours and not their time-out's pass.
pub const BUDGET: Duration = Duration::from_secs(30);

#[derive(Debug, Clone)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Context {
    pub git: Git,
    pub point: Point,
    pub actor: Actor,
    /// Whether the client can put a question to the person.
    pub can_ask: bool,
    /// The name of the agent's tool, at a shell call.
    pub tool: String,
    pub session: Option<Session>,
    /// The folder that the paths of policy scripts start from.
    pub script_root: PathBuf,
    pub deadline: Instant,
    /// An eval, in which nothing of the real environment may answer for anyone.
    pub is_trial: bool,
    /// No waiver counts where no person reviews what passes.
    pub takes_waivers: bool,
    /// See `clone::is_trusted`.
    pub runs_scripts: bool,
    /// The rules that are switched off, for a check that has a tuning file.
    off: Vec<String>,
    committed: Arc<Mutex<HashMap<String, Option<Arc<File>>>>>,
}

impl Context {
    pub fn new(git: Git, point: Point, actor: Actor) -> Self {
        Self {
            script_root: git.root.clone(),
            git,
            point,
            actor,
            can_ask: true,
            tool: String::new(),
            session: None,
            deadline: Instant::now() + BUDGET,
            is_trial: false,
            takes_waivers: true,
            runs_scripts: false,
            off: Vec::new(),
            committed: Arc::default(),
        }
    }

    pub fn at(&self, point: Point) -> Self {
        Self {
            point,
            ..self.clone()
        }
    }

    pub fn with_scripts_in(&self, script_root: &Path) -> Self {
        Self {
            script_root: script_root.to_owned(),
            ..self.clone()
        }
    }

    pub fn under(&self, rules: &[Rule]) -> Self {
        let off = rules
            .iter()
            .filter(|rule| rule.action == Some(Verdict::Allow));
        Self {
            off: off.map(|rule| rule.id.clone()).collect(),
            ..self.clone()
        }
    }

    pub fn is_on(&self, rule: &str) -> bool {
        self.off.iter().all(|off| off != rule)
    }

    pub fn root(&self) -> &Path {
        &self.git.root
    }

    pub fn is_agent(&self) -> bool {
        self.actor != Actor::Person
    }

    pub fn event_name(&self) -> &'static str {
        self.point.event_name(self.is_agent())
    }

    /// Where a shell line that runs in `dir` starts.
    pub fn origin(&self, dir: &Path) -> Origin {
        // A suite's commands get the same verdicts whatever the home folder of whoever runs it holds.
        let home = if self.is_trial && self.point == Point::Shell {
            Some("/home/chock-eval".into())
        } else {
            env::home()
        };
        let home = home.map_or_else(|| "~".into(), |home| paths::slashed(&home));
        Origin {
            dir: paths::slashed(dir),
            root: paths::slashed(self.root()),
            home,
        }
    }

    /// Reads a shell line that starts in `dir`, in the syntax of the agent's tool.
    pub fn read_command(&self, line: &str, dir: &Path) -> Result<CommandLine> {
        ensure!(
            line.len() <= shell::MAX_LINE_BYTES,
            "the command is over the limit of {} MiB; write its data to a file first",
            shell::MAX_LINE_BYTES >> 20
        );
        let is_powershell = ["powershell", "pwsh"]
            .iter()
            .any(|name| self.tool.to_lowercase().contains(name));
        Ok(CommandLine::parse(
            line,
            if is_powershell {
                Syntax::PowerShell
            } else {
                Syntax::Posix
            },
            &self.origin(dir),
        ))
    }

    /// A variable by which a person answers a gate. An agent's environment answers nothing.
    pub fn persons_variable(&self, name: &str) -> Option<String> {
        env::var(name).filter(|_| !self.is_agent() && !self.is_trial)
    }

    /// The file as HEAD has it, read at most once.
    pub fn committed(&self, path: &str) -> Result<Option<Arc<File>>> {
        let mut known = self
            .committed
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(path) {
            known.insert(path.to_owned(), self.git.committed(path)?.map(Arc::new));
        }
        Ok(known[path].clone())
    }

    /// The file in the working tree, through any link.
    pub fn on_disk(&self, path: &str) -> Result<Option<File>> {
        File::read(&paths::resolve_links(&self.root().join(path)), path)
    }

    /// An allowlist as this actor may rely on it: a person's from disk, an agent's only as committed.
    pub fn trusted(&self, path: &str) -> Result<Option<Arc<File>>> {
        if self.is_agent() {
            self.committed(path)
        } else {
            Ok(self.on_disk(path)?.map(Arc::new))
        }
    }

    /// For a check that reads waivers itself: whether this line of `file` counts. It always does for a person, and for an
    /// agent when HEAD's file at `committed_path` has the very same line at least as often.
    pub fn honours_waiver(&self, file: &File, committed_path: &str, line: &str) -> Result<bool> {
        let copies = |file: &File| file.lines().filter(|other| other.text == line).count();
        let is_committed = || {
            Ok(self
                .committed(committed_path)?
                .is_some_and(|head| copies(&head) >= copies(file).max(1)))
        };
        if self.takes_waivers && self.is_agent() {
            is_committed()
        } else {
            Ok(self.takes_waivers)
        }
    }
}
