//! What a check is: the code behind a gate. It is given parsed input and returns hits; it never prints, writes or exits.
//!
//! A check's struct is its params. `compile` reads them from the manifest and writes them to the plan, so a `Pattern`
//! among them is validated and gains its prefilter once.

mod context;
mod event;
mod hit;
mod meta;
mod tuning;

use anyhow::Result;
use serde_json::{Map, Value};

use crate::model::{Access, Change, CommitMessage, File, RefUpdate, Role, ToolCall};
pub use crate::plan::{Input, Rule, Trait};
use crate::shell::CommandLine;
pub use context::{BUDGET, Context};
pub use event::Event;
pub use hit::{Hit, Location, Quote, Undecided, Waivable, cause_of};
pub use meta::{Family, Meta};
pub use tuning::{Packs, Tuning};

pub type Hits = Result<Vec<Hit>>;

/// An error means "could not judge", which refuses. Input that a check can tell is malformed is a hit, or nothing.
#[expect(
    unused_variables,
    reason = "the defaults name their parameters for those who implement them"
)]
pub trait Check: Send + Sync {
    fn meta() -> Meta
    where
        Self: Sized;

    /// Every rule that a hit may name, with the action and message that the params give it, if any.
    fn rules(&self) -> Vec<Rule>;

    /// Rewrites the params of an earlier `params_version`. A list that is merely new needs nothing: it comes from the catalog.
    fn upgrade(params: &mut Map<String, Value>, from: u32)
    where
        Self: Sized,
    {
    }

    /// A shell line that an agent is about to run.
    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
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

    /// A path or URL that a tool other than the shell is about to read. A shell line's accesses are its commands'.
    fn access(&self, access: &Access, cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    fn text(&self, role: Role, text: &str, cx: &Context) -> Hits {
        Ok(Vec::new())
    }

    /// The file that tunes its rules. A check that has one may ask `Context::is_on` to save the work of a rule.
    fn tuning(&self) -> Option<Tuning<'_>> {
        None
    }

    /// See `Trait::FindsSecrets`.
    fn finds_secrets(&self) -> bool {
        false
    }

    /// Faults in the params that their types cannot express. Runs at compile time.
    fn validate(&self) -> Result<()> {
        Ok(())
    }
}
