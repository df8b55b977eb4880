//! The edge that git and agents call: `chock hook <agent> <moment>` and `chock hook git <hook>`. It runs before any
//! argument parser, and always ends in a reply, since a crash or a time-out would let most clients run the call.

mod agent;
pub mod changes;
pub mod git;
mod reentry;
mod route;
mod session_start;
mod turn_end;

use std::sync::mpsc;

use anyhow::{Result, anyhow};

use crate::agents::reply::Reply;
use crate::agents::{self, Moment};
use crate::checks::BUDGET;

/// Parsers recurse; their own depth limits keep them well within this.
pub const STACK_BYTES: usize = 64 << 20;
/// Stands where a policy's id would when chock itself could not judge.
pub const ITSELF: &str = "chock";

/// `args` are those after `hook`.
pub fn run(args: &[String]) -> Reply {
    let words: Vec<&str> = args.iter().map(String::as_str).collect();
    match words[..] {
        // The launcher asks this of a `chock` on PATH, which may be another program of the same name.
        ["ping"] => Reply::default(),
        ["git", hook, ref rest @ ..] => git::run(hook, rest),
        [agent, moment, ref rest @ ..]
            if let (Ok(agent), Some(moment)) = (agents::named(agent), Moment::named(moment)) =>
        {
            agent::run(agent, moment, rest)
        }
        _ => Reply {
            stderr: "chock: this hook entry is not one that this chock writes; run `chock sync`\n".into(),
            code: 2,
            ..Reply::default()
        },
    }
}

/// Runs `work` with a deep stack, and makes an error of a panic or of running past the budget.
pub fn guarded<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    std::panic::set_hook(Box::new(|_| {}));
    let (sender, answer) = mpsc::channel();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work()))?;
    answer.recv_timeout(BUDGET).unwrap_or_else(|cause| {
        Err(match cause {
            mpsc::RecvTimeoutError::Timeout => {
                anyhow!("judging took over {} s; make the change smaller", BUDGET.as_secs())
            }
            mpsc::RecvTimeoutError::Disconnected => {
                anyhow!("chock failed inside; please report this with the input that caused it")
            }
        })
    })
}
