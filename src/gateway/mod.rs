//! The MCP gateway: a stdio proxy that judges `tools/call` and passes everything else through byte for byte.

mod screen;
pub mod wrap;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use signal_hook::consts::{SIGINT, SIGTERM};

pub use screen::Screen;
use screen::{Outcome, SERVER_ERROR, error_reply};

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

/// How many requests with each id, as JSON, await an answer. Nothing once the server is gone.
type Pending = Arc<Mutex<Option<std::collections::HashMap<String, usize>>>>;

/// A message without its body, which is skipped however large or deep it is.
#[derive(Deserialize)]
struct Envelope {
    id: Option<Value>,
    method: Option<serde::de::IgnoredAny>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whole lines under one lock, so that our replies never land inside one of the server's.
fn to_client(line: &[u8]) {
    let mut stdout = std::io::stdout().lock();
    // A client that has gone away also closes our input, which ends the session.
    let _ = stdout.write_all(line).and_then(|()| stdout.flush());
}

fn answer_for_dead_server(id: &str) {
    let id = serde_json::from_str(id).unwrap_or_default();
    to_client(
        format!(
            "{}\n",
            error_reply(
                &id,
                SERVER_ERROR,
                "the MCP server exited before it answered"
            )
        )
        .as_bytes(),
    );
}

/// Runs until either side closes, and gives the exit code.
pub fn run(screen: Screen, program: &str, args: &[String]) -> Result<u8> {
    // A client ends its servers by signal, and must not leave the real one running.
    let is_signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGTERM, SIGINT] {
        signal_hook::flag::register(signal, Arc::clone(&is_signalled))?;
    }
    let spawned = Command::new(program)
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn();
    let mut server = spawned.with_context(|| {
        format!(
            "cannot start the MCP server `{}`",
            crate::util::text::printable(program)
        )
    })?;
    let (input, output) = server
        .stdin
        .take()
        .zip(server.stdout.take())
        .context("cannot talk to the MCP server")?;
    let pending: Pending = Arc::new(Mutex::new(Some(std::collections::HashMap::new())));
    let (sender, client_closed) = mpsc::channel();
    let (for_client, for_server) = (Arc::clone(&pending), Arc::clone(&pending));
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            from_client(&screen, input, &for_client);
            sender.send(Instant::now())
        })?;
    let replies = std::thread::spawn(move || from_server(output, &for_server));
    let (mut closed_at, mut ended_at, mut asked_at) = (None, None, None);
    let is_past = |since: Option<Instant>, limit: Duration| {
        since.is_some_and(|since| since.elapsed() > limit)
    };
    let status = loop {
        closed_at = closed_at.or(client_closed.try_recv().ok());
        let status = server.try_wait()?;
        if status.is_some() || replies.is_finished() {
            ended_at.get_or_insert_with(Instant::now);
        }
        let is_busy = locked(&pending)
            .as_ref()
            .is_some_and(|pending| !pending.is_empty());
        let overstayed = is_signalled.load(Ordering::Relaxed)
            || is_past(closed_at, if is_busy { DRAIN } else { LINGER })
            || is_past(ended_at, LINGER);
        match status {
            // A child of the server may keep its output open, so the end of that is not waited for without bound.
            Some(_)
                if replies.is_finished()
                    || (is_past(ended_at, LINGER) && std::io::stdout().lock().flush().is_ok()) =>
            {
                break status;
            }
            None if is_past(asked_at, GRACE) => {
                break server.kill().and_then(|()| server.wait()).ok();
            }
            None if overstayed && asked_at.is_none() => {
                #[cfg(unix)]
                rustix::process::kill_process(
                    rustix::process::Pid::from_child(&server),
                    rustix::process::Signal::TERM,
                )?;
                asked_at = Some(Instant::now());
            }
            _ => std::thread::sleep(POLL),
        }
    };
    let unanswered = locked(&pending).take().unwrap_or_default();
    for (id, copies) in &unanswered {
        (0..*copies).for_each(|_| answer_for_dead_server(id));
    }
    let by_signal = u8::from(asked_at.is_none() || is_past(asked_at, GRACE));
    let code = status
        .and_then(|status| status.code())
        .map_or(by_signal, |code| u8::try_from(code).unwrap_or(1));
    Ok(code.max(u8::from(!unanswered.is_empty())))
}

fn from_client(screen: &Screen, mut server: ChildStdin, pending: &Pending) {
    let (mut stdin, mut line) = (std::io::stdin().lock(), Vec::new());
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
        screen.judge(&line, |outcome| match outcome {
            Outcome::Refuse(reply) => reply
                .iter()
                .for_each(|reply| to_client(format!("{reply}\n").as_bytes())),
            Outcome::Forward {
                requests,
                cancelled,
            } => {
                match locked(pending).as_mut() {
                    Some(pending) => {
                        requests
                            .into_iter()
                            .for_each(|id| *pending.entry(id).or_default() += 1);
                        cancelled.iter().for_each(|id| _ = pending.remove(id));
                    }
                    None => requests.iter().for_each(|id| answer_for_dead_server(id)),
                }
                // When this fails the server is gone, and what is pending gets its answer then.
                let _ = server.write_all(&line);
            }
        });
        line.clear();
    }
}

fn from_server(output: ChildStdout, pending: &Pending) {
    let (mut output, mut line) = (BufReader::with_capacity(1 << 16, output), Vec::new());
    while output
        .read_until(b'\n', &mut line)
        .is_ok_and(|read| read > 0)
    {
        to_client(&line);
        let is_batch = line.trim_ascii_start().starts_with(b"[");
        let messages: Vec<Envelope> = if is_batch {
            serde_json::from_slice(&line)
        } else {
            serde_json::from_slice(&line).map(|one| vec![one])
        }
        .unwrap_or_default();
        if let Some(pending) = locked(pending).as_mut() {
            for id in messages
                .iter()
                .filter(|message| message.method.is_none())
                .filter_map(|reply| Some(reply.id.as_ref()?.to_string()))
            {
                pending
                    .remove(&id)
                    .filter(|copies| *copies > 1)
                    .map(|copies| pending.insert(id, copies - 1));
            }
            // A server that died in mid-line must not run into the error replies that follow.
            if !line.ends_with(b"\n") && !pending.is_empty() {
                to_client(b"\n");
            }
        }
        line.clear();
    }
}
