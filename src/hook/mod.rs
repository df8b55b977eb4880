//! The edge that git and agents call: `chock hook <agent> <moment>` and `chock hook git <hook>`. It runs before any
//! argument parser, and always ends in a reply, since a crash or a time-out would let most clients run the call.

mod agent;
mod git;
mod guard;
mod later;
mod once;
mod result;
mod route;
mod session_start;

use crate::agents;
use crate::agents::reply::Reply;
use crate::model::Moment;

pub use guard::deliver;

/// `args` are those after `hook`.
pub fn run(args: &[String]) -> Reply {
    let words: Vec<&str> = args.iter().map(String::as_str).collect();
    match words[..] {
        // The launcher asks this of a `chock` on PATH, which may be another program of the same name.
        ["ping"] => {
            crate::sync::arming::note_found();
            Reply::default()
        }
        ["git", hook, ..] => git::run(hook, &args[2..]),
        [agent, moment, ..]
            if let (Ok(agent), Some(moment)) = (agents::named(agent), Moment::named(moment)) =>
        {
            agent::run(agent, moment, &args[2..])
        }
        _ => Reply {
            stderr: "chock: this hook entry is not one that this chock writes; run `chock sync`\n"
                .into(),
            code: 2,
            ..Reply::default()
        },
    }
}
