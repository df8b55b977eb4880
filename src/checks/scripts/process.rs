//! Runs one policy script within the hook's deadline, and kills it with its children when that passes.

use std::collections::HashSet;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};

use crate::check::{Context, Undecided};
use crate::model::Verdict;
use crate::util::text;

const MAX_OUTPUT_BYTES: u64 = 16 << 20;
/// Kept back from the deadline, to answer in.
const TIME_TO_ANSWER: Duration = Duration::from_millis(500);
const PYTHONS: [&str; 3] = ["python3", "python", "py"];

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Standard error, then standard output.
    pub fn said(&self) -> String {
        format!("{}\n{}", self.stderr.trim(), self.stdout.trim())
            .trim()
            .to_owned()
    }

    /// The verdict that the exit code stands for. An interpreter that crashes also exits 1, but says so in its own words.
    pub fn verdict(&self) -> Result<Verdict> {
        let said = self.said();
        let first = said.lines().next().unwrap_or_default();
        let shell_error = first.contains(": line ")
            && (first.contains("syntax error") || first.contains("unexpected EOF"));
        let crashed = shell_error
            || first.starts_with("File \"")
            || self
                .stderr
                .lines()
                .any(|line| line == "Traceback (most recent call last):");
        match self.code {
            Some(0) => Ok(Verdict::Allow),
            Some(1) if crashed => bail!("it crashed: {}", said.lines().last().unwrap_or_default()),
            Some(1) if !said.is_empty() => Ok(Verdict::Block),
            Some(3) => Ok(Verdict::Ask),
            Some(4) => Ok(Verdict::Warn),
            Some(code) => bail!(
                "it exited {code} {}",
                if first.is_empty() {
                    "without a reason".into()
                } else {
                    format!("with: {first}")
                }
            ),
            None => bail!("it was killed by a signal"),
        }
    }
}

pub fn undecided(script: &str, cause: &anyhow::Error, at_most: Verdict) -> anyhow::Error {
    Undecided {
        what: format!("{}: {cause:#}", text::base_name(script)),
        at_most,
    }
    .into()
}

pub fn ensure_present(script: &str, cx: &Context) -> Result<()> {
    ensure!(
        cx.script_root.join(script).is_file(),
        "{script} is missing; restore it, or run `chock sync`"
    );
    Ok(())
}

pub fn run(
    script: &str,
    stdin: &[u8],
    cx: &Context,
    configure: impl Fn(&mut Command),
) -> Result<Finished> {
    ensure_present(script, cx)?;
    // Files rather than pipes: nothing to pump, and a grandchild that keeps them open holds nobody up.
    let (mut input, mut stdout, mut stderr) = (
        tempfile::tempfile()?,
        tempfile::tempfile()?,
        tempfile::tempfile()?,
    );
    input.write_all(stdin)?;
    input.rewind()?;
    let is_python = Path::new(script)
        .extension()
        .is_some_and(|extension| extension == "py");
    let spawn = |interpreter: &&str| -> std::io::Result<Child> {
        let mut command = cx.git.child(interpreter);
        // No bytecode in the pack, no PYTHON* variables or user packages, and UTF-8 whatever the locale.
        command
            .args(if is_python {
                &["-B", "-E", "-s", "-X", "utf8"][..]
            } else {
                &[]
            })
            .arg(cx.script_root.join(script));
        command
            .stdin(input.try_clone()?)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .env("PYTHONDONTWRITEBYTECODE", "1");
        for name in crate::agents::marker::actor_variables().filter(|_| cx.is_trial) {
            command.env_remove(name);
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        configure(&mut command);
        command.spawn()
    };
    let interpreters = if is_python { &PYTHONS[..] } else { &["bash"] };
    let mut attempts = interpreters.iter().map(spawn);
    let spawned = attempts.find(|attempt| {
        !attempt
            .as_ref()
            .is_err_and(|cause| cause.kind() == std::io::ErrorKind::NotFound)
    });
    let child = spawned
        .with_context(|| format!("it needs {} on PATH", interpreters[0]))?
        .context("it could not be started")?;
    let status = wait(child, cx.deadline)?;
    let read = |file: &mut std::fs::File| -> Result<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
        Ok(text::decode(&bytes).into_owned())
    };
    Ok(Finished {
        code: status.code(),
        stdout: read(&mut stdout)?,
        stderr: read(&mut stderr)?,
    })
}

fn wait(mut child: Child, deadline: Instant) -> Result<ExitStatus> {
    let id = child.id();
    let (sender, finished) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait()));
    running().insert(id);
    let outcome =
        finished.recv_timeout(deadline.saturating_duration_since(Instant::now() + TIME_TO_ANSWER));
    running().remove(&id);
    let Ok(status) = outcome else {
        kill_tree(id)?;
        bail!("it ran out of time and was killed");
    };
    Ok(status?)
}

/// The scripts that are running. Each has a process group of its own, which Ctrl-C does not reach, so it is passed on.
fn running() -> MutexGuard<'static, HashSet<u32>> {
    static RUNNING: LazyLock<Mutex<HashSet<u32>>> = LazyLock::new(|| {
        #[cfg(unix)]
        if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGINT])
        {
            std::thread::spawn(move || {
                let signal = signals.forever().next()?;
                // Held to the end, so that no script is taken to have finished.
                let scripts = running();
                scripts.iter().for_each(|id| drop(kill_tree(*id)));
                signal_hook::low_level::emulate_default_handler(signal).ok()
            });
        }
        Mutex::default()
    });
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn kill_tree(id: u32) -> Result<()> {
    let group = rustix::process::Pid::from_raw(id.try_into()?).context("no such process")?;
    Ok(rustix::process::kill_process_group(
        group,
        rustix::process::Signal::KILL,
    )?)
}

#[cfg(not(unix))]
fn kill_tree(id: u32) -> Result<()> {
    Command::new("taskkill")
        .args(["/T", "/F", "/PID", &id.to_string()])
        .output()?;
    Ok(())
}
