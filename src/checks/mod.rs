//! Checks: the code behind every gate. A check is given parsed input and returns hits; it never prints or exits.
//!
//! A check's struct is its params. `compile` reads them from the manifest and writes them to the plan, so a `Pattern`
//! among them is validated and gains its prefilter once. To add a builtin, write one file under `command/` or
//! `content/` and add one line to that folder's `CHECKS`.

pub mod command;
pub mod content;
mod context;
mod hit;
pub mod kinds;
pub mod redact;
pub mod scripts;
pub mod session_log;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::change::{Change, File};
use crate::shell::Script;
pub use context::{Actor, BUDGET, CommitMessage, Context, RefUpdate, Session, ToolCall};
pub use hit::{Hit, Waivable};

pub type Hits = Result<Vec<Hit>>;

/// An error means "could not judge", which refuses. Input that a check can tell is malformed is a hit, or nothing.
#[expect(unused_variables, reason = "the defaults name their parameters for those who implement them")]
pub trait Check: Send + Sync {
    /// A shell line that an agent is about to run.
    fn command(&self, script: &Script, cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    /// Narrows the gate's scope: a change that this turns down reaches none of `file`, `change` and `changes`.
    fn wants(&self, change: &Change) -> bool {
        true
    }

    /// One whole file. The engine runs this on the baseline too, and keeps only the hits that are new.
    fn file(&self, file: &File, cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    /// Both sides of one file's change, deletions included. Every hit counts.
    fn change(&self, change: &Change, cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    /// All changes in scope together. Every hit counts, and names its own path.
    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    /// A commit about to be made, or a pull request, on this branch.
    fn commit(&self, branch: Option<&str>, cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    fn commit_message(&self, message: &CommitMessage, cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    fn push(&self, updates: &[RefUpdate], cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    fn tool_call(&self, call: &ToolCall, cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    fn prompt(&self, prompt: &str, cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    /// Whether what this check finds may be a secret. If so it is never quoted, is looked for in each commit of a push
    /// or pull request rather than in their sum, and in every call through the gateway rather than only in writes.
    fn finds_secrets(&self) -> bool {
        false
    }

    /// Faults in the params that their types cannot express. Runs at compile time.
    fn validate(&self) -> Result<()> {
        Ok(())
    }
}

/// Where in a gate's params a fault lies, and what it is.
pub type ParamsError = (Vec<String>, String);

/// One row of the registry.
pub struct Registered {
    pub name: &'static str,
    pub load: fn(&RawValue) -> Result<Box<dyn Check>>,
    /// Checks a manifest's params and gives their form in the plan.
    pub compile: fn(&Value) -> Result<&'static RawValue, ParamsError>,
}

impl Registered {
    pub const fn of<C: Check + Serialize + DeserializeOwned + 'static>(name: &'static str) -> Self {
        Self {
            name,
            load: |params| Ok(Box::new(serde_json::from_str::<C>(params.get())?)),
            compile: |params| {
                let check: C = crate::yaml::typed(params)?;
                check.validate().map_err(|cause| (Vec::new(), format!("{cause:#}")))?;
                crate::plan::unparsed(&check).map_err(|cause| (Vec::new(), cause.to_string()))
            },
        }
    }
}

/// The checks that `kind: builtin` can name.
pub fn builtins() -> impl Iterator<Item = &'static Registered> {
    command::CHECKS.iter().chain(content::CHECKS)
}

pub fn named(name: &str) -> Option<&'static Registered> {
    kinds::CHECKS.iter().chain(scripts::CHECKS).chain(builtins()).find(|check| check.name == name)
}
