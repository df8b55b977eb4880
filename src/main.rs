//! The binary: hooks take a path that skips the argument parser; everything else is the command line.

use std::process::ExitCode;

use chock::{cli, hook};

fn main() -> ExitCode {
    let mut args = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    let is_hook = args.next().is_some_and(|command| command == "hook");
    ExitCode::from(if is_hook { hook::deliver(&hook::run(&args.collect::<Vec<_>>())) } else { cli::run() })
}
