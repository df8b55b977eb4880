//! chock as its users meet it: the built binary, real git and the installed hooks, in throw-away repositories.
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod adoption;
mod agents;
mod analysers;
mod catalog;
mod ci;
mod contracts;
mod dialects;
mod docs;
mod exceptions;
mod faults;
mod fleet;
mod gateway;
mod git;
mod grants;
mod guard;
mod guest;
mod input;
mod install;
mod layers;
mod lockouts;
mod log;
mod long_lines;
mod managers;
mod paths;
mod plugins;
mod policies;
mod released;
mod replay;
mod sandbox;
mod secrets;
mod side_commands;
mod team;
mod trust;
mod tuning;
mod undo;
// It compares modes and kills process groups.
#[cfg(unix)]
mod undo_properties;
mod windows;
