//! chock compiles one policy into git hooks, a CI gate, coding agents' own hooks, rule text and an MCP gateway.
//!
//! The library exists for the binary and its tests; it is not a stable interface. `docs/architecture.md` has the map.

pub mod agents;
pub mod change;
pub mod checks;
pub mod cli;
pub mod compile;
pub mod engine;
pub mod env;
pub mod eval;
pub mod formats;
pub mod gateway;
pub mod git;
pub mod globs;
pub mod hook;
pub mod lint;
pub mod list;
pub mod paths;
pub mod pattern;
pub mod plan;
pub mod plugin;
pub mod policy;
pub mod private;
pub mod shell;
pub mod sync;
pub mod text;
pub mod yaml;
