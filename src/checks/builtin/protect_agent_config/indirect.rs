//! Ways to a protected file that show no write: git settings that run code, and code that cannot be read.

use super::names::{Breach, Level, worst};
use super::{Judge, MANAGER, managers};
use crate::check::Hit;
use crate::checks::builtin::inline_reads::only_reads;
use crate::shell::{
    Command, CommandLine, Place, RedirectKind, Wildcards, Word, inline_code, is_shell, path_words,
};
use crate::util::globs::Glob;
use crate::util::text::listed;

/// In an alias, each of these makes git start another program.
const ALIAS_RUNNERS: &str = "--exec --extcmd --upload-pack --receive-pack --exec-path --config-env --open-files-in-pager foreach run filter-branch";

/// How the settings start that can decide which hooks run.
const HOOK_SETTINGS: [&str; 5] = ["core.hookspath", "include", "hook.", "edit", "$"];

impl Judge<'_> {
    /// The rule for the first protected path that these words name anywhere in their text.
    pub(super) fn named_in<'w>(
        &self,
        command: &Command,
        words: impl IntoIterator<Item = &'w Word>,
    ) -> Option<(Breach, &'w str)> {
        let named = words
            .into_iter()
            .flat_map(|word| path_words(&word.text))
            .filter_map(|text| {
                let path = command.path(&Word::literal(text));
                let of_manager = || managers::is_wired(&path).then_some(Breach::own(MANAGER));
                Some((
                    self.by_name(&path, Wildcards::Telling)
                        .or_else(of_manager)?,
                    text,
                ))
            });
        worst(named)
    }

    fn alias_runs_code(&self, command: &Command, body: &Word) -> bool {
        body.text.trim_start().starts_with('!')
            || body.text.trim_start().starts_with("-c")
            || (body.text.contains(" -x")
                && (body.text.contains("rebase") || body.text.contains("difftool")))
            || !body.is_literal()
            || body
                .text
                .split([' ', '='])
                .any(|word| listed(ALIAS_RUNNERS, word))
            || self.named_in(command, [body]).is_some()
    }

    pub(super) fn through_git<'c>(&self, command: &'c Command) -> Option<(Breach, &'c str)> {
        let args = command.is("git").then(|| command.parsed())?;
        let is_alias = |key: &str| key.to_lowercase().starts_with("alias.");
        let runs_code = |key: &str| {
            self.lists
                .git_code_settings
                .iter()
                .any(|glob| Glob::matches_once(glob, &key.to_lowercase()))
        };
        // A setting for one call, such as a pager, lasts no longer than a command that the agent could run itself.
        let mut for_one_call = args
            .options
            .iter()
            .filter(|option| option.position == 0 && option.name == "-c");
        let passed = for_one_call.find_map(|option| {
            let (key, value) = option.value.as_ref()?.split_once('=')?;
            let applies = (is_alias(key) && self.alias_runs_code(command, &value))
                || key.eq_ignore_ascii_case("core.hookspath")
                || (runs_code(key) && self.named_in(command, [&value]).is_some());
            applies.then_some(key)
        });
        let stored = || match args.after(1 + usize::from(args.operand(1) == "set")) {
            _ if args.operand(0) != "config"
                || args.has("--get --get-all --get-regexp --unset --unset-all") =>
            {
                None
            }
            _ if args.has("-e --edit") || args.operand(1) == "edit" => Some("edit"),
            [key, value, ..] => {
                let applies = runs_code(&key.text)
                    || key.sole_expansion().is_some()
                    || (is_alias(&key.text) && self.alias_runs_code(command, value));
                applies.then_some(key.text.as_str())
            }
            _ => None,
        };
        if let Some(key) = passed.or_else(stored) {
            let key_in = |starts: &[&str]| {
                starts
                    .iter()
                    .any(|start| key.to_lowercase().starts_with(start))
            };
            return Some((Breach::own_if(key_in(&HOOK_SETTINGS), "git-runs-code"), key));
        }
        let is_unread = !self.lists.git_subcommands.has(args.operand(0));
        let runs = args.has("--upload-pack --receive-pack --exec --extcmd");
        let values = args
            .options
            .iter()
            .filter(|option| option.position > 0)
            .filter_map(|option| option.value.as_ref());
        let (breach, path) = (is_unread || runs)
            .then(|| self.named_in(command, args.after(1).iter().chain(values)))??;
        Some((breach.under("unread-code"), path))
    }

    /// The Windows commands that make a link.
    pub(super) fn through_link<'c>(&self, command: &'c Command) -> Option<(Breach, &'c str)> {
        let is_link_type =
            |word: &Word| listed("symboliclink hardlink junction", &word.text.to_lowercase());
        (command.is("mklink")
            || (command.is("new-item ni") && command.args.iter().any(is_link_type)))
        .then(|| self.named_in(command, &command.args))?
    }

    /// A protected path within `${name:-default}` or its kin, on a line that writes to such an expansion.
    pub(super) fn through_default(&self, script: &CommandLine) -> Option<(Level, Hit)> {
        let writes_to_unknown = |command: &&Command| {
            command
                .accesses()
                .iter()
                .any(|access| access.changes() && !access.word.is_literal())
        };
        let writer = script.commands.iter().find(writes_to_unknown)?;
        let defaults = script
            .text
            .split("${")
            .skip(1)
            .filter_map(|rest| rest.split_once('}')?.0.split_once(['-', '=', '+']));
        let defaults: Vec<Word> = defaults
            .map(|(_, default)| Word::literal(default))
            .collect();
        let (breach, path) = self.named_in(writer, &defaults)?;
        Some(breach.in_command(writer, path))
    }

    /// A protected path on a line that runs code whose effect cannot be told.
    pub(super) fn beside_unread_code(&self, script: &CommandLine) -> Option<(Level, Hit)> {
        if let Some(why) = script.unread {
            let hit =
                Hit::new("unread-code").detail(format!("the line could not be read whole: {why}"));
            return Some((
                Level::ChocksOwn,
                hit.advice("Split it into simpler commands.")
                    .protecting_chock(),
            ));
        }
        let local = || {
            script
                .commands
                .iter()
                .filter(|command| command.place != Place::Remote)
        };
        let runner = local().find(|command| runs_unread_code(script, command))?;
        let is_prose = |command: &&Command| {
            command.launches
                || command.is("gh chock")
                || (command.is("git") && listed("commit tag", command.parsed().operand(0)))
        };
        let named = local()
            .filter(|command| !is_prose(command))
            .filter_map(|command| {
                let values = command.sets.iter().map(|(_, value)| value);
                let targets = command.redirects.iter().map(|redirect| &redirect.target);
                // What `cat` passes on is looked at where it arrives, unless it goes to a file that may be run next.
                let input = command
                    .stdin
                    .as_deref()
                    .filter(|_| !command.is("cat") || !command.redirects.is_empty());
                let call = Some(&command.program).filter(|program| program.text.contains("::"));
                self.named_in(
                    command,
                    command
                        .args
                        .iter()
                        .chain(values)
                        .chain(targets)
                        .chain(input)
                        .chain(call),
                )
            });
        let (breach, path) = worst(named)?;
        Some(breach.under("unread-code").in_command(runner, path))
    }
}

fn runs_unread_code(script: &CommandLine, command: &Command) -> bool {
    let is_built = |word: &Word| !word.is_literal() || word.was_expanded;
    let is_fed = || {
        command.stdin.is_some()
            || !command.piped_from.is_empty()
            || command
                .redirects
                .iter()
                .any(|redirect| redirect.kind == RedirectKind::Read)
    };
    let script_file = || command.parsed().operands.first();
    let is_stream =
        |word: &Word| word.sole_expansion().is_some() || listed("- /dev/stdin", &word.text);
    match command.name.as_str() {
        "trap" => true,
        "eval" | "iex" | "invoke-expression" => command.code.as_deref().is_none_or(is_built),
        "source" | "." => script_file().is_some_and(is_stream),
        name if is_shell(name) => {
            command.code.as_deref().is_some_and(is_built)
                || script
                    .launchers(command)
                    .any(|outer| outer.is("xargs parallel"))
                || script_file().map_or_else(is_fed, is_stream)
                || (command.parsed().has("-s") && is_fed())
        }
        name => {
            (name.contains('$') && !command.program.is_literal())
                || (!inline_code(command).is_empty() && !only_reads(command))
        }
    }
}
