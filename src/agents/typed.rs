//! What a shell line does on an agent's behalf that its command guards would not see.

use anyhow::Result;

use super::effect::{Effect, Step};
use super::patch;
use crate::shell::{self, Command, CommandLine, Place, RedirectKind, Word};

/// Codex puts a program of this name on the `PATH` of its shell.
const PATCH_PROGRAMS: &str = "apply_patch applypatch";

/// Whether the line is worth parsing for `patches`.
pub fn may_patch(line: &str) -> bool {
    line.contains(patch::BEGIN)
}

/// The changes that the line hands to the patch program, as an argument or on its input.
pub fn patches(line: &CommandLine) -> Result<Vec<Effect>> {
    let mut effects = Vec::new();
    let is_patcher =
        |command: &&Command| command.is(PATCH_PROGRAMS) && command.place == Place::Local;
    for command in line.commands.iter().filter(is_patcher) {
        let mut given = command.args.iter().chain(command.stdin.as_deref());
        let Some(text) = given.find(|word| may_patch(&word.text)) else {
            continue;
        };
        // Where the folder is unknown, the name still tells which gates apply.
        let placed = |path: String| match command.dir {
            Some(_) => command.path(&Word::literal(path)),
            None => path,
        };
        for (path, step) in patch::parse(&text.text)? {
            let step = match step {
                Step::MoveTo(destination) => Step::MoveTo(placed(destination)),
                step => step,
            };
            let path = placed(path);
            effects.push(Effect::Change { path, step });
        }
    }
    Ok(effects)
}

/// A shell on this line that has nothing to run, and so waits for whatever is typed into it later.
pub fn waiting_shell(line: &CommandLine) -> Option<&Command> {
    let is_mode = |arg: &Word| match arg.text.strip_prefix("--") {
        Some(name) => !matches!(name, "version" | "help"),
        None => arg.text.starts_with('-') && !arg.text.contains(['c', 'n']),
    };
    let has_input = |command: &Command| {
        command.stdin.is_some()
            || !command.piped_from.is_empty()
            || command
                .redirects
                .iter()
                .any(|it| it.kind == RedirectKind::Read)
    };
    line.commands.iter().find(|command| {
        shell::is_shell(&command.name)
            && command.args.iter().all(is_mode)
            && !has_input(command)
            && !line.launchers(command).any(has_input)
    })
}
