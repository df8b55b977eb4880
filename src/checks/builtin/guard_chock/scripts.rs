//! The text of a script that a line starts, since a grant is as easily written to a file as typed.

use std::path::Path;

use crate::shell::{Command, CommandLine};

/// A larger file is more likely a program than a script.
const MAX_BYTES: u64 = 65_536;
/// How far back in the line the script's writer is looked for.
const MAX_EARLIER: usize = 256;

/// The commands of the file that `line.commands[index]` runs, when that mentions chock.
pub fn started_by(line: &CommandLine, index: usize) -> Option<CommandLine> {
    let command = &line.commands[index];
    let is_given_to_a_shell = || {
        line.launchers(command)
            .next()
            .is_some_and(|outer| crate::shell::is_shell(&outer.name) && outer.code.is_none())
    };
    let word = match command.args.first() {
        Some(file) if command.is("source .") => file,
        _ if command.program.text.contains('/') || is_given_to_a_shell() => &command.program,
        _ => return None,
    };
    let path = command.path(word);
    let written_by = |earlier: &Command| {
        earlier
            .accesses()
            .iter()
            .find(|access| access.fills() && access.path == path)?;
        earlier
            .printed()
            .or_else(|| earlier.stdin.as_deref().cloned())
            .map(|word| word.text)
    };
    let on_disk = || {
        Path::new(&path)
            .metadata()
            .ok()
            .filter(|found| found.is_file() && found.len() <= MAX_BYTES)?;
        std::fs::read_to_string(&path).ok()
    };
    let text = line.commands[..index]
        .iter()
        .rev()
        .take(MAX_EARLIER)
        .find_map(written_by)
        .or_else(on_disk)?;
    text.contains("chock").then(|| CommandLine::embedded(&text))
}
