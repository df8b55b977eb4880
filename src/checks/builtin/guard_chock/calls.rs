//! Finds the commands of a line that run chock or one of its hook entries, however they spell it.

use std::path::Path;

use crate::model::{Moment, Word};
use crate::shell::{
    Args, Command, CommandLine, RedirectKind, inline_code, is_shell, parse_options,
};
use crate::util::globs::Glob;
use crate::util::paths;
use crate::util::text::{base_name, listed};

const VALUE_OPTIONS: &str = "--repo --root --reason --path --command --until --host";
/// The subcommands for which a program of another name is worth a second look.
const TELLING: &str = "allow hook update disable uninstall";
/// Programs that take `chock` as text or as a name, and never run it.
const NEVER_RUN: &str = "echo printf write-output write-host write-warning say logger notify-send man info help tldr apropos which \
    whereis type command grep egrep fgrep rg ag ack pgrep select-string git gh ls cd mkdir touch test [ cat cp mv rm sed jq \
    find fd tree wc diff";
/// Functions of scripting languages that start a program.
const SPAWNERS: &str = "system popen run call check_call check_output getoutput getstatusoutput exec execsync execfile \
    execfilesync execv execvp execl execlp spawn spawnsync spawnlp execa shell_exec passthru execute qx command";
/// Hook entries that are files of their own.
const ENTRY_FILES: [&str; 3] = [
    paths::LAUNCHER,
    ".clinerules/hooks/pretooluse",
    ".clinerules/hooks/userpromptsubmit",
];

/// One run of chock.
pub struct Invocation {
    pub args: Args,
    /// Only running the line would tell its subcommand.
    pub is_open_ended: bool,
}

impl Invocation {
    fn new(words: &[Word], is_fed: bool) -> Self {
        let args = parse_options("chock", words, VALUE_OPTIONS, false);
        let is_open_ended = args.operands.first().map_or(is_fed, |first| {
            !first.is_literal()
                || first.is_glob
                || (is_fed && !first.text.starts_with(|c: char| c.is_ascii_lowercase()))
        });
        Self {
            args,
            is_open_ended,
        }
    }
}

fn is_chock(word: &str) -> bool {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.eq_ignore_ascii_case("chock") || name.eq_ignore_ascii_case("chock.exe")
}

fn words_of(command: &Command) -> impl Iterator<Item = &Word> {
    let values = command.sets.iter().map(|(_, value)| value);
    let targets = command.redirects.iter().map(|redirect| &redirect.target);
    std::iter::once(&command.program)
        .chain(&command.args)
        .chain(values)
        .chain(targets)
}

/// A variable, a glob, an alias, a link or a copy that stands for chock.
fn is_chock_in_disguise(script: &CommandLine, command: &Command) -> bool {
    let program = &command.program;
    let names_chock = |word: &Word| word.text.to_lowercase().contains("chock");
    if !program.is_literal() {
        return names_chock(program) || script.sources(program).flat_map(words_of).any(names_chock);
    }
    if program.is_glob {
        return Glob::matches_once(base_name(&program.text), "chock");
    }
    let is_made_here = |maker: &Command| {
        let names = |word: &Word| {
            base_name(&word.text) == command.name
                || word.text.split('=').next() == Some(&command.name)
        };
        let is_source = |word: &Word| word.text.split('=').any(is_chock);
        maker.is("cp ln install cat alias set-alias new-alias hash")
            && words_of(maker).any(names)
            && words_of(maker).any(is_source)
    };
    // A copy has the size of the binary, as a link to it does.
    let size = |path: &Path| path.metadata().ok().map(|found| found.len());
    let is_this_binary = || {
        let own = std::env::current_exe().ok().and_then(|own| size(&own));
        program.text.contains('/')
            && own.is_some()
            && own == size(Path::new(&command.path(program)))
    };
    script.commands.iter().take(1000).any(is_made_here) || is_this_binary()
}

/// The arguments that the command's own code hands to `program`, through a function such as `os.system`.
pub(super) fn spawned(command: &Command, program: &str) -> Vec<Vec<Word>> {
    let is_gap = |c: char| c.is_whitespace() || "\"'`[],\\".contains(c);
    let call_at = |code: &str, at: usize| {
        let before = code[..at].trim_end_matches(|c: char| !is_gap(c) && c != '(');
        let is_backticked = before.ends_with('`') && command.is("perl ruby php");
        let before = before.trim_end_matches(|c| is_gap(c) || c == '(');
        let function = before
            .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
            .next()?;
        let call = code[at..].split([')', ';', '\n', '{']).next()?;
        let mut words = call.split(is_gap).filter(|word| !word.is_empty());
        ((is_backticked || listed(SPAWNERS, &function.to_lowercase()))
            && words.next()?.trim_end_matches(".exe") == program)
            .then(|| words.take(64).map(Word::literal).collect())
    };
    let code = if command.is("expect awk gawk") {
        command.args.iter().collect()
    } else {
        inline_code(command)
    };
    let places = code.into_iter().flat_map(|code| {
        code.text
            .match_indices(program)
            .take(256)
            .map(|(at, _)| (&code.text, at))
    });
    places.filter_map(|(code, at)| call_at(code, at)).collect()
}

/// For most commands this compares a few words and finds nothing.
pub fn invocations(script: &CommandLine, command: &Command) -> Vec<Invocation> {
    let words = &command.args[..];
    if command.name == "chock" {
        let is_fed = script
            .launchers(command)
            .any(|outer| outer.is("xargs parallel"));
        return vec![Invocation::new(words, is_fed)];
    }
    if command.launches {
        return Vec::new();
    }
    if words
        .first()
        .is_some_and(|first| listed(TELLING, &first.text))
        && is_chock_in_disguise(script, command)
    {
        return vec![Invocation::new(words, false)];
    }
    let mut all = words.iter().chain(command.stdin.as_deref());
    if !all.any(|word| word.text.contains("chock") || is_chock(&word.text)) || command.is(NEVER_RUN)
    {
        return Vec::new();
    }
    // A wrapper that the shell model does not know. PowerShell's take the arguments as one list.
    let is_wrapper = !command.is("cargo") || command.parsed().operand(0) == "run";
    let wrapped = words
        .iter()
        .position(|word| is_wrapper && is_chock(&word.text))
        .map(|at| {
            let rest = words[at + 1..]
                .iter()
                .skip_while(|word| listed("-- ::: -argumentlist -args", &word.text.to_lowercase()));
            let is_list = command.is("start-process saps start");
            let items =
                rest.flat_map(|word| word.text.split(move |c| is_list && matches!(c, ',' | ' ')));
            items
                .filter(|item| !item.is_empty())
                .map(Word::literal)
                .collect()
        });
    let all = spawned(command, "chock").into_iter().chain(wrapped);
    all.map(|words| Invocation::new(&words, false)).collect()
}

pub fn runs_hook_entry(script: &CommandLine, command: &Command) -> bool {
    let is_entry = |command: &Command, word: &Word| {
        let path = command.path(word).to_lowercase();
        ENTRY_FILES.iter().any(|entry| path.ends_with(entry))
    };
    let program = &command.program;
    // A plugin's launcher, or a copy of the repository's, is known by what it is told.
    let is_told_a_moment = || {
        let source = || std::fs::read(paths::real(&command.path(program))).unwrap_or_default();
        matches!(&command.args[..], [_, moment, ..] if Moment::named(&moment.text).is_some())
            && (command.name == "hook.sh"
                || (program.text.contains(['/', '.'])
                    && Path::new(&command.path(program))
                        .metadata()
                        .is_ok_and(|found| found.is_file() && found.len() < 65_536)
                    && String::from_utf8_lossy(&source()).contains("\"$chock\" hook")))
    };
    if command.is("hook.sh pretooluse userpromptsubmit") && is_entry(command, program)
        || is_told_a_moment()
    {
        return true;
    }
    let is_source = command.is("source .");
    if !is_source && (!is_shell(&command.name) || command.parsed().has("-n")) {
        return false;
    }
    let fed = command
        .redirects
        .iter()
        .filter(|redirect| redirect.kind == RedirectKind::Read);
    let mut given = fed
        .map(|redirect| &redirect.target)
        .chain(command.args.first().filter(|_| is_source));
    let printers = command.args.iter().flat_map(|word| script.sources(word));
    let mut printers = script
        .upstream(command)
        .iter()
        .take(16)
        .chain(printers.take(16));
    given.any(|word| is_entry(command, word))
        || printers.any(|printer| {
            printer.is("cat") && printer.args.iter().any(|word| is_entry(printer, word))
        })
}
