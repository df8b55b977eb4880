//! Printing. Colour goes only to a terminal and respects `NO_COLOR`; a closed pipe never changes an exit code.

use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use super::Exit;
use crate::secrets::redact;
use crate::util::text;

macro_rules! say {
    ($($argument:tt)*) => {
        $crate::cli::out::line(&format!($($argument)*))
    };
}

/// The first failure to print, such as a full disk, which must not end in success.
pub static LOST: OnceLock<std::io::Error> = OnceLock::new();

fn note(printed: std::io::Result<()>) {
    if let Some(cause) = printed
        .err()
        .filter(|cause| cause.kind() != ErrorKind::BrokenPipe)
    {
        LOST.get_or_init(|| cause);
    }
}

pub fn line(text: &str) {
    note(writeln!(anstream::stdout(), "{}", redact::outgoing(text)));
}

pub fn json(value: &impl serde::Serialize) -> Result<Exit> {
    let mut value = serde_json::to_value(value)?;
    redact::outgoing_strings(&mut value);
    note(std::io::stdout().write_all(text::pretty(&value)?.as_bytes()));
    Ok(Exit::Success)
}

/// A status word in its colour.
pub fn tag(word: &str) -> String {
    let colour = match word {
        "PASS" => AnsiColor::Green,
        "FAIL" | "ERROR" | "ERR" | "STOPPED" => AnsiColor::Red,
        "WARN" | "ROLLOUT" => AnsiColor::Yellow,
        _ => return word.to_owned(),
    };
    let style = Style::new().fg_color(Some(colour.into())).bold();
    format!("{style}{word}{style:#}")
}

fn diagnostic(level: &str, message: &str) {
    for line in redact::outgoing(message).lines().map(text::printable) {
        let prefix = if line.starts_with(' ') {
            String::new()
        } else {
            format!("[{}] ", tag(level))
        };
        let _ = writeln!(anstream::stderr(), "{prefix}{line}");
    }
}

pub fn error(message: &str) {
    diagnostic("ERROR", message);
}

pub fn warn(message: &str) {
    diagnostic("WARN", message);
}

/// To standard error, so that it stays out of piped output.
pub fn aside(message: &str) {
    let _ = writeln!(anstream::stderr(), "{}", redact::outgoing(message));
}

pub fn table<C: AsRef<str>>(rows: impl IntoIterator<Item = impl IntoIterator<Item = C>>) {
    let mut aligned = tabwriter::TabWriter::new(Vec::new());
    for row in rows {
        let _ = writeln!(
            aligned,
            "{}",
            row.into_iter()
                .map(|cell| text::printable(cell.as_ref()))
                .collect::<Vec<_>>()
                .join("\t")
        );
    }
    line(text::decode(&aligned.into_inner().unwrap_or_default()).trim_end());
}

/// A header row from space-separated names, with `_` for a space.
pub fn header(names: &str) -> Vec<String> {
    names
        .split(' ')
        .map(|name| name.replace('_', " "))
        .collect()
}

/// One line on a terminal that counts a long run along, and is gone when the run is.
pub fn progress(done: usize, total: usize, noun: &str) {
    if std::io::stderr().is_terminal() {
        let count = if done < total {
            format!("{done} of {total} {noun}")
        } else {
            String::new()
        };
        let _ = write!(std::io::stderr(), "\r{count:40}\r");
    }
}

/// Whether a person is there to type an answer.
pub fn is_interactive() -> bool {
    std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
}

pub fn ask(question: &str) -> Result<String> {
    line(question);
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(answer.trim().to_owned())
}

pub fn confirm(question: &str) -> Result<bool> {
    Ok(text::listed(
        "y yes",
        &ask(&format!("{question} [y/N]"))?.to_lowercase(),
    ))
}
