//! What an edge asks, and the table of how the edges differ.

use std::time::Duration;

use super::{Attempt, Route};
use crate::check::{BUDGET, Event};
use crate::model::{Actor, Point, RefUpdate, Rollout, Session, ToolCall};
use crate::policy::config::Config;
use crate::state::log::Record;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Agent,
    Git,
    Gateway,
    Ci,
    /// Shows what an agent's hook would say.
    Explain,
    Scan,
    Eval,
}

#[derive(Debug, Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "the columns of a table")]
pub(super) struct Mode {
    /// The call will really run: `chock stop` holds, and the log and the session's records are written.
    pub is_live: bool,
    pub takes_waivers: bool,
    pub follows_rollout: bool,
    /// Files equal to what chock itself writes are no findings.
    pub skips_own_files: bool,
    /// A call that lacks what its tool's name promises is a fault, rather than some other tool's.
    pub knows_the_tools: bool,
    /// It runs a clone's scripts only once that clone is trusted. The other edges are the clone's own hooks and its CI.
    pub needs_trust: bool,
    pub budget: Duration,
}

impl Edge {
    pub(super) fn mode(self) -> Mode {
        let hook = Mode {
            is_live: true,
            takes_waivers: true,
            follows_rollout: true,
            skips_own_files: true,
            knows_the_tools: true,
            needs_trust: false,
            budget: BUDGET,
        };
        let dry = Mode {
            is_live: false,
            ..hook
        };
        match self {
            Self::Agent | Self::Git => hook,
            // No person reviews what passes here, and a server may name its tools as it likes.
            Self::Gateway => Mode {
                needs_trust: true,
                takes_waivers: false,
                follows_rollout: false,
                knows_the_tools: false,
                ..hook
            },
            Self::Ci => Mode {
                budget: Duration::from_mins(20),
                ..dry
            },
            Self::Explain => Mode {
                needs_trust: true,
                ..dry
            },
            Self::Scan => Mode {
                needs_trust: true,
                follows_rollout: false,
                ..dry
            },
            Self::Eval => Mode {
                follows_rollout: false,
                skips_own_files: false,
                knows_the_tools: false,
                ..dry
            },
        }
    }
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Call {
        call: &'a ToolCall,
        /// The files that it writes are on another machine.
        is_remote: bool,
    },
    /// What a call returned, before the model sees it.
    Result {
        call: &'a ToolCall,
        result: &'a serde_json::Value,
    },
    Prompt(&'a str),
    /// Whatever the agent has left uncommitted.
    TurnEnd,
    /// Whatever is staged.
    Commit,
    Push(&'a [RefUpdate]),
    /// The commits that HEAD has and `base` lacks.
    PullRequest {
        base: &'a str,
        branch: Option<&'a str>,
    },
    /// The commits that `head` has and `base` lacks, whatever is checked out.
    Range {
        base: &'a str,
        head: &'a str,
    },
    /// An event that needs no gathering.
    Event(Point, Event<'a>),
    /// The edge itself failed.
    Unjudged(Point, &'a anyhow::Error),
}

impl Subject<'_> {
    pub(super) fn point(&self) -> Point {
        match self {
            Self::Call { .. } => Point::ToolCall,
            Self::Result { .. } => Point::Result,
            Self::Prompt(_) => Point::Prompt,
            Self::TurnEnd => Point::TurnEnd,
            Self::Commit => Point::Commit,
            Self::Push(_) => Point::Push,
            Self::PullRequest { .. } | Self::Range { .. } => Point::Ci,
            Self::Event(point, _) | Self::Unjudged(point, _) => *point,
        }
    }
}

pub struct Request<'a> {
    pub edge: Edge,
    pub route: &'a Route,
    pub subject: Subject<'a>,
    /// Nothing where only the environment can tell.
    pub actor: Option<Actor>,
    pub session: Option<Session>,
    /// Whether the client can put a question to the person.
    pub can_ask: bool,
    /// Whether the client tells chock of each call that has run.
    pub reports_calls: bool,
    /// Where a push goes.
    pub remote: Option<&'a str>,
    /// At the end of a real turn, what the client says of earlier tries.
    pub attempt: Option<Attempt>,
    /// A level that holds instead of the config's.
    pub rollout: Option<Rollout>,
    /// A config whose exceptions hold instead of the repository's and the person's.
    pub config: Option<&'a Config>,
    /// The edge's own fields for the log.
    pub fields: Record,
}

impl<'a> Request<'a> {
    pub fn new(
        edge: Edge,
        route: &'a Route,
        actor: impl Into<Option<Actor>>,
        subject: Subject<'a>,
    ) -> Self {
        Self {
            edge,
            route,
            subject,
            actor: actor.into(),
            session: None,
            can_ask: true,
            reports_calls: false,
            remote: None,
            config: None,
            attempt: None,
            rollout: None,
            fields: Record::new(),
        }
    }
}
