//! What a command in a settings file does: fetch, hide, start an agent, or run a file of the repository.

use super::AgentDevenvAutoexec;
use crate::checks::builtin::settings::{globbed, option_among};
use crate::shell::{self, Command, CommandLine};
use crate::util::paths;
use crate::util::text::listed;

/// How settings name the repository's root.
const ROOTS: [&str; 6] = [
    "$CLAUDE_PROJECT_DIR",
    "$GEMINI_PROJECT_DIR",
    "$workspaceFolder",
    "$workspaceRoot",
    "$containerWorkspaceFolder",
    "$PWD",
];

/// Whether the line starts chock's hook and does nothing else.
pub fn is_our_launcher(line: &str) -> bool {
    if !line.contains(".chock/bin/") {
        return false;
    }
    let is_ours = |path: &str| paths::join("", path).starts_with(".chock/bin/");
    let powershell_tail = "; if ($null -eq $LASTEXITCODE) { exit 2 }; exit $LASTEXITCODE";
    let script = CommandLine::embedded(
        line.strip_prefix("& ")
            .and_then(|rest| rest.strip_suffix(powershell_tail))
            .unwrap_or(line),
    );
    let is_plumbing = |command: &Command| match command.name.as_str() {
        "" | "cd" | "[" | "test" | "echo" | "exit" | "set" => true,
        "git" => {
            let args = command.parsed();
            args.operand(0) == "chock-hook"
                && args
                    .values("-c")
                    .all(|setting| setting.text.starts_with("alias.chock-hook="))
        }
        "sh" | "." => {
            command.code.is_some() || command.args.first().is_some_and(|file| is_ours(&file.text))
        }
        _ => is_ours(&command.program.text),
    };
    let changes_nothing = |command: &Command| {
        command.sets.is_empty() && !command.accesses().iter().any(shell::Access::changes)
    };
    !script.unbalanced
        && script
            .commands
            .iter()
            .all(|command| is_plumbing(command) && changes_nothing(command))
}

pub fn is_encoded(script: &CommandLine) -> bool {
    script
        .text
        .to_ascii_lowercase()
        .contains("frombase64string")
        || script
            .commands
            .iter()
            .any(|command| match command.name.as_str() {
                "base64" | "base32" | "openssl" => command.parsed().has("-d -D --decode"),
                "xxd" => command.parsed().has("-r"),
                "pwsh" | "powershell" => command
                    .args
                    .iter()
                    .any(|arg| globbed("-e -ec -enc*", &arg.text.to_ascii_lowercase())),
                _ => false,
            })
}

impl AgentDevenvAutoexec {
    fn runs_code(&self, command: &Command) -> bool {
        shell::is_shell(&command.name) || self.interpreters.matches(&command.name)
    }

    pub(super) fn fetches(&self, script: &CommandLine) -> bool {
        script.commands.iter().any(|command| {
            command.is(&self.fetchers)
                || (command.is("git") && listed("clone fetch pull", command.parsed().operand(0)))
        })
    }

    /// A download with anything after it, or around it, that runs code.
    pub(super) fn fetches_and_runs(&self, script: &CommandLine) -> bool {
        let Some(first) = script
            .commands
            .iter()
            .position(|command| command.is(&self.fetchers))
        else {
            return false;
        };
        script.commands[first..]
            .iter()
            .any(|command| self.runs_code(command) || command.program.text.starts_with(['.', '/']))
    }

    pub(super) fn files_run(&self, script: &CommandLine) -> Vec<String> {
        let files = script.commands.iter().filter_map(|command| {
            let file = if self.runs_code(command) {
                command.parsed().operand(0)
            } else {
                &command.program.text
            };
            let from_root = ROOTS
                .iter()
                .find_map(|root| file.strip_prefix(root)?.strip_prefix('/'));
            let path = paths::join("", from_root.unwrap_or(file));
            let is_inside = !paths::is_absolute(&path)
                && !path.starts_with(['~', '$'])
                && !path.starts_with("..");
            (is_inside && !path.is_empty() && file.contains(['/', '.'])).then_some(path)
        });
        let mut files: Vec<_> = files.collect();
        files.dedup();
        files
    }

    /// Each agent that the text starts with its safety off, and the option that does it.
    pub(super) fn unsafe_spawns(&self, text: &str) -> Vec<(String, String)> {
        let lowered = text.to_ascii_lowercase();
        let is_named = |program: &str| {
            lowered
                .match_indices(program)
                .any(|(at, _)| !lowered[..at].ends_with(char::is_alphanumeric))
        };
        if !self
            .unsafe_options
            .keys()
            .flat_map(|programs| programs.split(' '))
            .any(is_named)
        {
            return Vec::new();
        }
        let script = CommandLine::embedded(text);
        let spawns = script.commands.iter().filter_map(|command| {
            let (_, options) = self
                .unsafe_options
                .iter()
                .find(|(programs, _)| command.is(programs))?;
            let words: Vec<_> = command.args.iter().map(|arg| arg.text.as_str()).collect();
            Some((
                command.name.clone(),
                option_among(options, &words)?.to_owned(),
            ))
        });
        spawns.collect()
    }
}
