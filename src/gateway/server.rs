//! The server's processes. They are a group of their own, so that one behind a launcher such as `npx` ends too.

use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};

use anyhow::{Context, Result};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

use crate::util::text;

pub struct Server(Child);

impl Server {
    pub fn start(program: &str, args: &[String]) -> Result<(Self, ChildStdin, ChildStdout)> {
        let mut command = Command::new(program);
        command.args(args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().with_context(|| {
            format!("cannot start the MCP server `{}`", text::printable(program))
        })?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.context("cannot talk to the MCP server")?;
        Ok((Self(child), input, output))
    }

    /// Of the process that was started, once it has ended.
    pub fn status(&mut self) -> Result<Option<ExitStatus>> {
        Ok(self.0.try_wait()?)
    }

    /// Whether any process of the group is left. Windows has no such groups.
    pub fn has_survivors(&self) -> bool {
        #[cfg(unix)]
        return test_kill_process_group(Pid::from_child(&self.0)).is_ok();
        #[cfg(not(unix))]
        false
    }

    /// Signals fail only when the group is gone already.
    pub fn ask_to_end(&self) {
        #[cfg(unix)]
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::TERM);
    }

    pub fn kill(&mut self) -> Option<ExitStatus> {
        #[cfg(unix)]
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.kill();
        self.0.wait().ok()
    }
}
