//! The shell model: every command that a line would run, read once and shared by all guards. Nothing is executed.
//!
//! `bash` (a real parser) or `loose` (PowerShell, cmd and broken lines) turns text into a `tree`. `walk` follows it with
//! the line's variables and directory, `expand` makes words, and `launch` looks through wrappers and nested scripts.
//! `parts` feeds the parser long lines, and `inline` finds the commands in other languages' one-liners.

mod access;
mod bash;
mod command;
mod decode;
mod expand;
mod folders;
mod functions;
mod inline;
mod interpreter;
mod launch;
mod loose;
mod options;
mod parts;
mod path_set;
mod powershell;
mod rehearsal;
mod tree;
mod variables;
mod walk;

pub use crate::model::{Source, Word};
pub use access::{
    Access, MAX_PATH_BYTES, Reach, Use, harm, inline_code, is_scratch, is_scratch_path,
    is_temporary, path_words,
};
pub use command::{Command, Place, Redirect, RedirectKind};
pub use interpreter::Program;
pub use launch::is_shell;
pub use options::{Args, Opt, family, parse as parse_options};
pub use path_set::{PathSet, Wildcards};
use walk::Reading;

/// A longer line is refused unread.
pub const MAX_LINE_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Posix,
    PowerShell,
    Cmd,
}

/// Where a line starts. Paths are absolute and use `/`.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    pub dir: String,
    pub root: String,
    pub home: String,
}

#[derive(Debug, Default)]
pub struct CommandLine {
    /// The line as it was given.
    pub text: String,
    /// In the order they would start. A wrapper such as `sudo` comes just before the command that it runs.
    pub commands: Vec<Command>,
    /// Quotes or brackets do not balance. The commands then include a second reading with the quotes dropped.
    pub unbalanced: bool,
    /// Some of it is not valid bash, so its branches and groups were read as plain commands in a row.
    pub is_loose: bool,
    /// The command by which a function starts copies of itself that run side by side.
    pub forks_itself: Option<usize>,
    /// A limit was passed, so commands may be missing.
    pub unread: Option<&'static str>,
    has_filled_outputs: bool,
}

impl CommandLine {
    pub fn parse(text: &str, syntax: Syntax, origin: &Origin) -> Self {
        Self {
            text: text.to_owned(),
            ..walk::read(text, syntax, origin, Reading::AsWritten)
        }
    }

    /// The line read again with `$(pwd)`, `$(echo a)` and their like left as substitutions, when it has any.
    pub fn with_outputs_unfilled(&self) -> Option<Self> {
        self.has_filled_outputs
            .then(|| self.read_again(Reading::OutputsUnfilled))?
    }

    /// The line as it runs when a `cd` in it finds no folder, as in `cd build; rm -r *`. Nothing when none could fail unchecked.
    pub fn with_failing_cd(&self) -> Option<Self> {
        let misses = |command: &Command| {
            let is_absent = |word| !std::path::Path::new(&command.path(word)).is_dir();
            command.is("cd pushd")
                && command.syntax == Syntax::Posix
                && command.args.iter().any(is_absent)
        };
        let is_checked = || {
            let signs = ["exit", "return", "continue", "set -e", "if cd "];
            self.is_loose || signs.iter().any(|sign| self.text.contains(sign))
        };
        (self.commands.iter().any(misses) && !is_checked())
            .then(|| self.read_again(Reading::OnThisDisk))?
    }

    fn read_again(&self, reading: Reading) -> Option<Self> {
        let first = self.commands.first()?;
        Some(Self {
            text: self.text.clone(),
            ..walk::read(&self.text, first.syntax, first.origin(), reading)
        })
    }

    /// Shell that stands in a file, such as a Dockerfile's `RUN` or a package script.
    pub fn embedded(text: &str) -> Self {
        Self::parse(
            text,
            Syntax::Posix,
            &Origin {
                home: "~".into(),
                ..Origin::default()
            },
        )
    }

    /// The commands of the earlier pipeline stages, whose output may reach `command`.
    pub fn upstream(&self, command: &Command) -> &[Command] {
        &self.commands[command.piped_from.clone()]
    }

    /// The commands whose output is part of `word`.
    pub fn sources<'s>(&'s self, word: &'s Word) -> impl Iterator<Item = &'s Command> {
        word.expansions
            .iter()
            .flat_map(|expansion| match &expansion.source {
                Source::Output(commands) | Source::Process(commands) => {
                    &self.commands[commands.clone()]
                }
                Source::Variable(_) | Source::Other => &[],
            })
    }

    /// The wrappers, launchers and shells that start `command`, innermost first.
    pub fn launchers<'s>(&'s self, command: &'s Command) -> impl Iterator<Item = &'s Command> {
        std::iter::successors(Some(command), |inner| {
            inner.parent.map(|index| &self.commands[index])
        })
        .skip(1)
    }
}

#[cfg(test)]
mod tests;
