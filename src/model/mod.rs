//! The types that every layer shares.

mod access;
pub mod binary;
pub mod change;
mod finding;
mod input;
mod moment;
mod stake;
mod trigrams;
mod verdict;
mod word;

pub use access::{Access, Reach, Search, Use};
pub use change::{Change, File, Hunk, Line};
pub use finding::{Cause, Excerpt, Finding, ITSELF, Redaction, verdict_of};
pub use input::{Actor, CommitMessage, RefUpdate, Role, Session, ToolCall};
pub use moment::{CaseEvent, Moment, Point, Surface, Trigger};
pub use stake::{Holdings, Occasion, Stake};
pub use verdict::{Rollout, Verdict};
pub use word::{Source, Word};
