//! What a check may know beyond its input: where it runs, who is acting, and the repository around it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::Value;

use crate::change::File;
use crate::git::Git;
use crate::plan::Point;

/// For one whole hook call. Agents are told to wait longer, so that the refusal is ours and not their time-out's pass.
pub const BUDGET: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Actor {
    Person,
    /// By its client's name, or the variable that gave it away.
    Agent(String),
}

#[derive(Debug, Clone, Default)]
pub struct Session {
    pub id: String,
    pub tool_use_id: Option<String>,
}

#[derive(Debug, Clone)]
pub struct ToolCall {
    pub tool: String,
    pub input: Value,
}

#[derive(Debug, Clone)]
pub struct CommitMessage {
    /// As git hands it over, comment lines included.
    pub text: String,
    pub file: PathBuf,
}

/// One line of what git tells `pre-push`.
#[derive(Debug, Clone)]
pub struct RefUpdate {
    pub local_ref: String,
    pub local_id: String,
    pub remote_ref: String,
    pub remote_id: String,
    /// The remote has no branch yet.
    pub first_push: bool,
}

impl RefUpdate {
    pub fn parse(line: &str) -> Option<Self> {
        // The local side is whatever was typed, and may hold spaces.
        let mut fields = line.trim().rsplitn(4, ' ').map(str::to_owned);
        Some(Self {
            remote_id: fields.next()?,
            remote_ref: fields.next()?,
            local_id: fields.next()?,
            local_ref: fields.next()?,
            first_push: false,
        })
    }

    pub fn deletes(&self) -> bool {
        self.local_id.bytes().all(|digit| digit == b'0')
    }

    pub fn creates(&self) -> bool {
        self.remote_id.bytes().all(|digit| digit == b'0')
    }
}

#[derive(Debug, Clone)]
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
            committed: Arc::default(),
        }
    }

    pub fn at(&self, point: Point) -> Self {
        Self { point, ..self.clone() }
    }

    pub fn with_scripts_in(&self, script_root: &Path) -> Self {
        Self { script_root: script_root.to_owned(), ..self.clone() }
    }

    pub fn root(&self) -> &Path {
        &self.git.root
    }

    pub fn is_agent(&self) -> bool {
        self.actor != Actor::Person
    }

    /// The event's name for scripts and in the log.
    pub fn event_name(&self) -> &'static str {
        match self.point {
            Point::Commit | Point::CommitMsg if self.is_agent() => "agent-commit",
            Point::Commit | Point::CommitMsg | Point::Scan => "commit",
            Point::Push => "push",
            Point::Ci => "ci",
            Point::Shell | Point::Write | Point::TurnEnd => "tool_use",
            Point::ToolCall | Point::Gateway => "tool_call",
            Point::Prompt => "prompt_submit",
        }
    }

    /// A variable by which a person answers a gate. An agent's environment answers nothing.
    pub fn persons_variable(&self, name: &str) -> Option<String> {
        crate::env::var(name).filter(|_| !self.is_agent() && !self.is_trial)
    }

    /// The file as HEAD has it, read at most once.
    pub fn committed(&self, path: &str) -> Result<Option<Arc<File>>> {
        let mut known = self.committed.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(path) {
            known.insert(path.to_owned(), self.git.committed(path)?.map(Arc::new));
        }
        Ok(known[path].clone())
    }

    /// The file in the working tree, through any link.
    pub fn on_disk(&self, path: &str) -> Result<Option<File>> {
        File::read(&crate::paths::resolve_links(&self.root().join(path)), path)
    }

    /// An allowlist as this actor may rely on it: a person's from disk, an agent's only as committed.
    pub fn trusted(&self, path: &str) -> Result<Option<Arc<File>>> {
        if self.is_agent() { self.committed(path) } else { Ok(self.on_disk(path)?.map(Arc::new)) }
    }

    /// Whether a waiver on this line of the file at `path` counts: always for a person, and for an agent only when HEAD
    /// has the very same line.
    pub fn honours_waiver(&self, path: &str, line: &str) -> Result<bool> {
        Ok(!self.is_agent()
            || self.committed(path)?.is_some_and(|file| file.lines().any(|committed| committed.text == line)))
    }
}
