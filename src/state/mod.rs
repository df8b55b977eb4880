//! All that is stored outside commits: the log, session records, halts and what belongs to one clone.

pub mod baseline;
pub mod clone;
pub mod exceptions;
pub mod grants;
pub mod halt;
pub mod kept;
pub mod log;
pub mod session_log;
pub mod undo;
