//! The MCP gateway: a stdio proxy that judges calls and their results, and passes all else through byte for byte.

mod message;
mod pending;
mod questions;
mod reply;
mod screen;
mod server;
pub mod wrap;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::Value;
use signal_hook::consts::signal;

use message::Envelope;
use pending::{Asked, Pending};
use questions::Questions;
use screen::Outcome;
pub use screen::Screen;
use server::Server;

/// A longer message from the client is refused. The server's have no limit.
const MAX_MESSAGE_BYTES: u64 = 128 << 20;
/// After the client closes: how long calls in flight get to finish, and how long an idle server gets to exit by itself.
const DRAIN: Duration = Duration::from_mins(1);
const LINGER: Duration = Duration::from_secs(2);
/// From asking the server to end until it is killed.
const GRACE: Duration = Duration::from_secs(5);
/// As the main thread has: parsers recurse, within their own depth limits.
const STACK_BYTES: usize = 8 << 20;
const POLL: Duration = Duration::from_millis(10);
/// A client ends its servers by signal, and must not leave the real one running.
const ENDING_SIGNALS: &[i32] = &[
    signal::SIGTERM,
    signal::SIGINT,
    #[cfg(unix)]
    signal::SIGHUP,
];

/// Whole lines under one lock, so that our replies never land inside one of the server's.
fn to_client(line: &[u8]) {
    let mut stdout = std::io::stdout().lock();
    // A client that has gone away also closes our input, which ends the session.
    let _ = stdout.write_all(line).and_then(|()| stdout.flush());
}

fn tell_client(message: &Value) {
    to_client(format!("{message}\n").as_bytes());
}

fn answer_for_dead_server(asked: &Asked) {
    tell_client(&asked.failure("the MCP server exited before it answered"));
}

/// Runs until either side closes, and gives the exit code.
pub fn run(screen: Screen, program: &str, args: &[String]) -> Result<u8> {
    let is_signalled = Arc::new(AtomicBool::new(false));
    for signal in ENDING_SIGNALS {
        signal_hook::flag::register(*signal, Arc::clone(&is_signalled))?;
    }
    let (mut server, input, output) = Server::start(program, args)?;
    let shared = Arc::new((screen, Pending::new()));
    let (for_client, for_server) = (Arc::clone(&shared), Arc::clone(&shared));
    let (sender, client_closed) = mpsc::channel();
    let thread = || std::thread::Builder::new().stack_size(STACK_BYTES);
    thread().spawn(move || {
        from_client(&for_client.0, &for_client.1, input);
        sender.send(Instant::now())
    })?;
    let replies = thread().spawn(move || from_server(&for_server.0, &for_server.1, output))?;
    let pending = &shared.1;
    let (mut closed_at, mut ended_at, mut asked_at) = (None, None, None);
    let is_past = |since: Option<Instant>, limit: Duration| {
        since.is_some_and(|since| since.elapsed() > limit)
    };
    let (status, was_killed) = loop {
        closed_at = closed_at.or(client_closed.try_recv().ok());
        let status = server.status()?;
        if status.is_some() || replies.is_finished() {
            ended_at.get_or_insert_with(Instant::now);
        }
        // A process that left the group may keep the output open, so the end of that is not waited for without bound.
        let is_drained = replies.is_finished()
            || (is_past(ended_at, LINGER) && std::io::stdout().lock().flush().is_ok());
        let is_over = status.is_some() && is_drained;
        let overstayed = is_over
            || is_signalled.load(Ordering::Relaxed)
            || is_past(closed_at, if pending.is_busy() { DRAIN } else { LINGER })
            || is_past(ended_at, LINGER);
        if is_over && !server.has_survivors() {
            break (status, false);
        } else if is_past(asked_at, GRACE) {
            break (server.kill(), status.is_none());
        } else if overstayed && asked_at.is_none() {
            server.ask_to_end();
            asked_at = Some(Instant::now());
        }
        std::thread::sleep(POLL);
    };
    let mut unanswered = pending.close();
    // A client that has closed expects no end to its subscriptions.
    unanswered.retain(|asked| asked.is_awaited() || closed_at.is_none());
    unanswered.iter().for_each(answer_for_dead_server);
    let by_signal = u8::from(asked_at.is_none() || was_killed);
    let code = status
        .and_then(|status| status.code())
        .map_or(by_signal, |code| u8::try_from(code).unwrap_or(1));
    Ok(code.max(u8::from(unanswered.iter().any(Asked::is_awaited))))
}

fn from_client(screen: &Screen, pending: &Pending, mut server: ChildStdin) {
    let (mut stdin, mut line) = (std::io::stdin().lock(), Vec::new());
    let mut questions = Questions::default();
    while stdin
        .by_ref()
        .take(MAX_MESSAGE_BYTES)
        .read_until(b'\n', &mut line)
        .is_ok_and(|read| read > 0)
    {
        // What is left of a line that is too long is dropped, and the part that was read fails to parse.
        if line.len() as u64 == MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
            let _ = stdin.skip_until(b'\n');
            line.truncate(1);
        }
        screen.judge(&line, &mut questions, |outcome| match outcome {
            Outcome::Answer(reply) => reply.iter().for_each(tell_client),
            Outcome::Forward { line, messages } => {
                for message in messages {
                    if message["method"] == "notifications/cancelled" {
                        pending.take(&message["params"]["requestId"]);
                    } else if let Some(too_late) = Asked::of(message).and_then(|it| pending.add(it))
                    {
                        answer_for_dead_server(&too_late);
                    }
                }
                // When this fails the server is gone, and what is pending gets its answer then.
                let _ = server.write_all(line);
            }
        });
        line.clear();
    }
}

fn from_server(screen: &Screen, pending: &Pending, output: ChildStdout) {
    let (mut output, mut line) = (BufReader::with_capacity(1 << 16, output), Vec::new());
    while output
        .read_until(b'\n', &mut line)
        .is_ok_and(|read| read > 0)
    {
        let answered = |message: &Envelope| {
            let id = message.id.as_ref().filter(|_| message.method.is_none());
            pending.take(id?)
        };
        let asked: Vec<_> = Envelope::all_in(&line).iter().map(answered).collect();
        if let Some(changed) = screen.results(&line, &asked) {
            tell_client(&changed);
        } else {
            to_client(&line);
            // A server that died in mid-line must not run into the error replies that follow.
            if !line.ends_with(b"\n") && pending.is_busy() {
                to_client(b"\n");
            }
        }
        line.clear();
    }
}
