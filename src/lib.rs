//! chock compiles one policy into git hooks, a CI gate, coding agents' own hooks, rule text and an MCP gateway.
//!
//! The library exists for the binary, its tests and its fuzzers; it is not a stable interface. Modules stand here in
//! layers, and each imports only from the groups above its own. `docs/architecture.md` has the map.

mod util;

mod model;

mod git;
mod pattern;
mod secrets;
mod shell;

mod agents;
mod formats;
mod plan;
mod policy;

mod state;
mod syntax;

mod check;

mod checks;

mod compile;
mod engine;

mod sync;

mod plugin;

mod enforce;

mod eval;
mod gateway;
mod hook;
mod lint;

mod cli;

#[doc(hidden)]
pub mod testing;

/// Runs the command line and gives the exit code. Hooks take a path that skips the argument parser.
pub fn run() -> u8 {
    let mut args = std::env::args_os()
        .skip(1)
        .map(|arg| arg.to_string_lossy().into_owned());
    let is_hook = args.next().is_some_and(|command| command == "hook");
    if is_hook {
        hook::deliver(&hook::run(&args.collect::<Vec<_>>()))
    } else {
        cli::run()
    }
}
