//! Policies that ship their own bash or Python, run by the protocols that they were written for.

mod gate;
mod git_event;
mod guard;
mod process;

use super::Registered;

const GATE: &str = "script";
pub const GUARD: &str = "guard-script";
pub const GIT_EVENT: &str = "git-script";

pub static CHECKS: &[Registered] = &[
    Registered::of::<gate::ScriptGate>(),
    Registered::of::<guard::Guard>(),
    Registered::of::<git_event::GitEvent>(),
];
