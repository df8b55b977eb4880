//! The edge that git and agents call: `chock hook <agent> <moment>` and `chock hook git <hook>`. It runs before any
//! argument parser, and always ends in a reply, since a crash or a time-out would let most clients run the call.

mod agent;
pub mod changes;
pub mod git;
mod reentry;
mod route;
mod session_start;
mod snapshot;
mod turn_end;

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use crate::agents::reply::Reply;
use crate::agents::{self, Moment};
use crate::checks::BUDGET;

/// Stands where a policy's id would when chock itself could not judge.
pub const ITSELF: &str = "chock";

/// `args` are those after `hook`.
pub fn run(args: &[String]) -> Reply {
    let words: Vec<&str> = args.iter().map(String::as_str).collect();
    match words[..] {
        // The launcher asks this of a `chock` on PATH, which may be another program of the same name.
        ["ping"] => Reply::default(),
        ["git", hook, ..] => git::run(hook, &args[2..]),
        [agent, moment, ..] if let (Ok(agent), Some(moment)) = (agents::named(agent), Moment::named(moment)) => {
            agent::run(agent, moment, &args[2..])
        }
        _ => Reply {
            stderr: "chock: this hook entry is not one that this chock writes; run `chock sync`\n".into(),
            code: 2,
            ..Reply::default()
        },
    }
}

/// Writes the reply and gives the exit code. The first caller wins, and a second waits for the process to end.
pub fn deliver(reply: &Reply) -> u8 {
    static DELIVERED: OnceLock<u8> = OnceLock::new();
    *DELIVERED.get_or_init(|| {
        let _ = std::io::stderr().write_all(reply.stderr.as_bytes());
        let mut stdout = std::io::stdout();
        // A verdict that could not be delivered must not look like silence, which allows.
        stdout.write_all(reply.stdout.as_bytes()).and_then(|()| stdout.flush()).map_or(2, |()| reply.code)
    })
}

/// Runs `work`, and has `fault` answer instead when it fails, panics or runs past the budget. The work stays on this
/// thread, whose allocator grows in large steps where a second thread's makes a system call for each page.
fn guarded(
    work: impl FnOnce() -> Result<Reply>,
    fault: impl Fn(&anyhow::Error) -> Reply + Clone + Send + 'static,
) -> Reply {
    std::panic::set_hook(Box::new(|_| {}));
    let too_late = fault.clone();
    let watchdog = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(BUDGET);
        let code = deliver(&too_late(&anyhow!("judging took over {} s; make the change smaller", BUDGET.as_secs())));
        #[expect(clippy::exit, reason = "the thread that would return from main is the one that is stuck")]
        std::process::exit(code.into());
    });
    let crashed = |_| Err(anyhow!("chock failed inside; please report this with the input that caused it"));
    let outcome =
        watchdog.map_err(Into::into).and_then(|_| catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(crashed));
    outcome.unwrap_or_else(|cause| fault(&cause))
}
