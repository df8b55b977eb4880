//! The binary: hooks take a path that skips the argument parser; everything else is the command line.

use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_none_or(|command| command != "hook") {
        return ExitCode::from(chock::cli::run());
    }
    let reply = chock::hook::run(&args.map(|arg| arg.to_string_lossy().into_owned()).collect::<Vec<_>>());
    let _ = std::io::stderr().write_all(reply.stderr.as_bytes());
    let mut stdout = std::io::stdout();
    // A verdict that could not be delivered must not look like silence, which allows.
    let delivered = stdout.write_all(reply.stdout.as_bytes()).and_then(|()| stdout.flush()).is_ok();
    ExitCode::from(if delivered { reply.code } else { 2 })
}
