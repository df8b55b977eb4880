//! `block-curl-pipe-sh`: follows downloaded text through pipes, substitutions, variables and files to whatever runs it.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::slice;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule, cause_of};
use crate::pattern::Pattern;
use crate::shell::{
    Command, CommandLine, Program, RedirectKind, Source, Syntax, Use, Word, inline_code, is_shell,
};
use crate::util::lazy::Lazy;
use crate::util::text::{base_name, listed};
use crate::util::words::Words;

const MAX_NESTED_SCRIPTS: usize = 4;
/// How far into an unknown program's arguments a shell is taken to be the command that it wraps.
const WRAPPER_ARGUMENTS: usize = 8;
const EVALUATORS: &str = "eval iex invoke-expression";
const PRINTERS: &str = "echo printf cat write-output";
const WEB_CLIENT_CALLS: [&str; 3] = [".downloadstring", ".downloaddata", ".openread"];

/// The lists are space-separated program names.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CurlPipeSh {
    fetchers: Words,
    raw_sockets: Words,
    /// They check a file when given `-c`.
    checksum_tools: Words,
    signature_tools: Words,
    /// Programs whose arguments are known not to be a command.
    data_tools: Words,
    /// In an interpreter's code: reading the network, running text, and reading standard input.
    code_fetches: Lazy<Vec<Pattern>>,
    code_evaluates: Lazy<Pattern>,
    code_reads_stdin: Lazy<Pattern>,
    /// In an interpreter's code: running what a decoder gives.
    code_runs_decoded: Lazy<Pattern>,
}

/// Where text came from, the graver last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Decoded,
    Socket,
    Download,
}

/// Nothing for text that is the line's own.
type Taint = Option<Origin>;

/// One pass over the commands in the order they start.
struct Flow<'s> {
    check: &'s CurlPipeSh,
    script: &'s CommandLine,
    /// Indexes of the commands whose output is from a download, a socket or a decoder, or is a typed download-and-run line.
    downloads: BTreeSet<usize>,
    sockets: BTreeSet<usize>,
    decoders: BTreeSet<usize>,
    typed_installers: BTreeSet<usize>,
    /// The commands that bring such text in, rather than pass it on.
    sources: Vec<&'s Command>,
    files: HashMap<String, Origin>,
    /// Variables that `read` filled.
    variables: HashMap<&'s str, Origin>,
}

impl<'s> Flow<'s> {
    fn of_commands(&self, commands: &Range<usize>) -> Taint {
        let holds = |indexes: &BTreeSet<usize>| indexes.range(commands.clone()).next().is_some();
        holds(&self.downloads)
            .then_some(Origin::Download)
            .or(holds(&self.sockets).then_some(Origin::Socket))
            .or(holds(&self.decoders).then_some(Origin::Decoded))
    }

    fn of_word(&self, word: &Word) -> Taint {
        let of_source = |source: &Source| match source {
            Source::Output(commands) | Source::Process(commands) => self.of_commands(commands),
            Source::Variable(name) => self.variables.get(name.as_str()).copied(),
            Source::Other => None,
        };
        word.expansions
            .iter()
            .filter_map(|expansion| of_source(&expansion.source))
            .max()
    }

    /// Of the content of the file that `word` names.
    fn of_file(&self, command: &Command, word: &Word) -> Taint {
        if word.text.starts_with("/dev/tcp/") || word.text.starts_with("/dev/udp/") {
            Some(Origin::Socket)
        } else if matches!(word.sole_expansion(), Some(Source::Process(_))) {
            self.of_word(word)
        } else if self.files.is_empty() {
            None
        } else {
            self.files.get(&command.path(word)).copied()
        }
    }

    /// A decoded value within typed code, such as a password, is data. Only code that is all decoded is unread.
    fn of_script(&self, code: &Word) -> Taint {
        self.of_word(code)
            .filter(|origin| *origin > Origin::Decoded || code.sole_expansion().is_some())
    }

    fn of_stdin(&self, command: &Command) -> Taint {
        // A heredoc takes the pipe's place. Text that the last stage printed may be only part of what the pipe carries.
        let is_replaced = command.stdin.is_some()
            && self
                .script
                .upstream(command)
                .last()
                .and_then(Command::printed)
                .is_none();
        let piped = self
            .of_commands(&command.piped_from)
            .filter(|_| !is_replaced);
        let redirected = command
            .redirects
            .iter()
            .filter(|redirect| redirect.kind == RedirectKind::Read);
        let files = redirected
            .filter_map(|redirect| self.of_file(command, &redirect.target))
            .max();
        piped.max(files).max(
            command
                .stdin
                .as_deref()
                .and_then(|text| self.of_script(text)),
        )
    }

    /// Of what the command prints, other than from its standard input.
    fn of_output(&self, command: &Command) -> Result<Taint> {
        if command.is(&self.check.fetchers)
            || self.check.calls_web_client(command, &command.program)
        {
            return Ok(Some(Origin::Download));
        }
        if command.is(&self.check.raw_sockets)
            || one_liner_matches(command, &self.check.code_fetches)?
        {
            return Ok(Some(Origin::Socket));
        }
        let is_printed = |word: &&Word| command.is(PRINTERS) || word.text == "<(...)";
        let words = command
            .args
            .iter()
            .filter(|word| !word.is_literal())
            .filter(is_printed);
        // In PowerShell a bare value is printed.
        let value = Some(&command.program).filter(|_| command.syntax == Syntax::PowerShell);
        let read = if self.files.is_empty() {
            &[]
        } else {
            command.accesses()
        };
        let files = read
            .iter()
            .filter(|access| access.how == Use::Read)
            .filter_map(|access| self.files.get(&access.path));
        Ok(words
            .chain(value)
            .filter_map(|word| self.of_word(word))
            .chain(files.copied())
            .chain(command.is_decoder().then_some(Origin::Decoded))
            .max())
    }

    /// Of the code that the command is handed in its words: as text, as a file, or as the program itself.
    fn of_code(&self, command: &Command) -> Taint {
        let handed = match command.program_source() {
            Some(Program::Inline(code)) => self.of_script(&code),
            Some(Program::File(file)) => self.of_file(command, &file),
            _ if command.is(EVALUATORS) || command.is("su cmd") => {
                command.code.as_deref().and_then(|code| {
                    self.of_script(code).max(
                        self.check
                            .calls_web_client(command, code)
                            .then_some(Origin::Download),
                    )
                })
            }
            _ if command.is("start-process saps") => command
                .args
                .iter()
                .filter_map(|arg| self.of_file(command, arg))
                .max(),
            _ => None,
        };
        let program = &command.program;
        let as_program = if command.syntax == Syntax::PowerShell && program.text.contains("]::") {
            let makes_code = program
                .text
                .to_ascii_lowercase()
                .contains("scriptblock]::create");
            (makes_code && self.check.calls_web_client(command, program))
                .then_some(Origin::Download)
        } else if command.syntax == Syntax::Posix && program.sole_expansion().is_some() {
            self.of_word(program).max(self.of_file(command, program))
        } else {
            // A name with no folder and no ending is looked up on PATH.
            self.of_file(command, program)
                .filter(|_| program.text.contains(['/', '.', '$']))
        };
        handed.max(as_program)
    }

    fn runs_stdin(&self, command: &Command) -> Result<bool> {
        let launcher = self
            .script
            .launchers(command)
            .next()
            .filter(|launcher| launcher.is("xargs parallel"));
        let args = || command.parsed();
        Ok(match (command.program_source(), command.name.as_str()) {
            (Some(Program::Stdin), _) => true,
            (Some(Program::Inline(code)), _) => {
                let placeholder =
                    launcher.and_then(|xargs| xargs.parsed().value("-I -i --replace"));
                launcher.is_some()
                    && code
                        .text
                        .contains(placeholder.map_or("{}", |word| &word.text))
                    || (command.code.is_none()
                        && self.check.code_evaluates.is_match(&code.text)?
                        && self.check.code_reads_stdin.is_match(&code.text)?)
            }
            (Some(_), _) => false,
            _ if command.launches => false,
            (_, "eval" | "iex" | "invoke-expression") => {
                command.args.is_empty()
                    || command
                        .args
                        .iter()
                        .any(|word| listed("$_ $input -", &word.text))
            }
            (_, "su") => !args().has("-c --command"),
            (_, "sudo" | "doas") => args().has("-s -i --shell --login"),
            (_, "at" | "batch") => !args().has("-f -l -c"),
            (_, "crontab") => args().operand(0) == "-" || command.args.is_empty(),
            (_, "make" | "gmake" | "awk" | "gawk" | "mawk" | "nawk") => {
                let from_stdin = |file: &Word| listed("- /dev/stdin", &file.text);
                command
                    .parse_with("-f --file --makefile")
                    .values("-f --file --makefile")
                    .any(from_stdin)
                    || command
                        .args
                        .iter()
                        .any(|word| word.text.replace(' ', "").contains("system("))
            }
            (_, "parallel") => command.parse_with("-j -P --jobs").operands.is_empty(),
            (_, "cmd" | "busybox") => command.code.is_none(),
            (_, "ssh") => args().operands.len() == 1,
            (_, name) if name.starts_with('$') => command.syntax == Syntax::Posix,
            _ => {
                let is_runner = |word: &Word| {
                    is_shell(base_name(&word.text)) || listed("iex Invoke-Expression", &word.text)
                };
                command.args.iter().take(WRAPPER_ARGUMENTS).any(is_runner)
                    && !command.is(&self.check.data_tools)
                    && !command.is(&self.check.fetchers)
            }
        })
    }

    /// Whether one of these commands, which have been passed already, runs what it is fed.
    fn feeds_runner(&self, commands: Range<usize>) -> Result<bool> {
        let has_read = self.script.commands[commands.clone()]
            .iter()
            .any(|command| command.name == "read");
        for command in &self.script.commands[commands] {
            let runs_variable = has_read
                && command
                    .code
                    .as_deref()
                    .is_some_and(|code| !code.is_literal());
            if runs_variable && (command.is(EVALUATORS) || is_shell(&command.name))
                || self.runs_stdin(command)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The origin of what the command runs, if it runs anything that came from the network.
    fn step(&mut self, index: usize, command: &'s Command) -> Result<Taint> {
        let (input, own) = (self.of_stdin(command), self.of_output(command)?);
        let mut runs = self.of_code(command);
        // The model follows text that is printed into a shell, but not into `at`, `su` and their kin.
        let is_typed = command.code.is_none()
            && self
                .typed_installers
                .range(command.piped_from.clone())
                .next()
                .is_some();
        if (input.is_some() || is_typed) && self.runs_stdin(command)? {
            runs = runs.max(input).max(is_typed.then_some(Origin::Download));
        }
        if own == Some(Origin::Socket)
            && one_liner_matches(command, slice::from_ref(&self.check.code_evaluates))?
        {
            runs = runs.max(own);
        }
        if command.encoded_code().is_some()
            || one_liner_matches(command, slice::from_ref(&self.check.code_runs_decoded))?
        {
            runs = runs.max(Some(Origin::Decoded));
        }
        if command.is("echo printf")
            && command
                .args
                .iter()
                .any(|word| word.text.contains('|') && self.check.names_both(&word.text))
        {
            self.typed_installers.insert(index);
        }
        if own.is_some() || self.typed_installers.contains(&index) {
            self.sources.push(command);
        }
        if let Some(origin) = input.max(own) {
            // The commands in `>( )`, and the body of a loop with a redirect, come before the command that feeds them.
            let words = command
                .args
                .iter()
                .chain(command.redirects.iter().map(|redirect| &redirect.target));
            let receivers =
                words
                    .filter(|word| word.text == ">(...)")
                    .filter_map(|word| match word.sole_expansion() {
                        Some(Source::Process(commands)) => Some(commands.clone()),
                        _ => None,
                    });
            let is_loop_input =
                command.name.is_empty() && self.of_commands(&command.piped_from).is_none();
            for commands in receivers.chain(is_loop_input.then(|| command.piped_from.clone())) {
                runs = runs.max(self.feeds_runner(commands)?.then_some(origin));
            }
            self.spread(index, command, origin);
        }
        if let Some(file) = saved_by_web_client(command) {
            self.files.insert(file, Origin::Download);
        }
        if !self.files.is_empty() && self.check.verifies(command) {
            self.files.clear();
        }
        Ok(runs)
    }

    fn spread(&mut self, index: usize, command: &'s Command, origin: Origin) {
        match origin {
            Origin::Download => &mut self.downloads,
            Origin::Socket => &mut self.sockets,
            Origin::Decoded => &mut self.decoders,
        }
        .insert(index);
        // A decoder's files are read back as data far more often than they are run.
        let saved = command
            .accesses()
            .iter()
            .filter(|access| access.fills() && (origin > Origin::Decoded || command.is_decoder()));
        self.files
            .extend(saved.map(|access| (access.path.clone(), origin)));
        if command.is("read mapfile readarray") {
            let names = command
                .args
                .iter()
                .map(|word| word.text.as_str())
                .chain(["REPLY"]);
            self.variables.extend(names.map(|name| (name, origin)));
        }
    }
}

fn one_liner_matches(command: &Command, patterns: &[Pattern]) -> Result<bool> {
    let arguments = inline_code(command).into_iter().take(command.args.len());
    // `deno eval` is how Deno is given its code.
    let arguments = arguments.filter(|word| !(word.text == "eval" && command.is("deno")));
    let mut pairs = arguments.flat_map(|code| patterns.iter().map(move |pattern| (pattern, code)));
    pairs.try_fold(false, |found, (pattern, code)| {
        Ok(found || pattern.is_match(&code.text)?)
    })
}

/// The target of .NET's `DownloadFile(url, path)`.
fn saved_by_web_client(command: &Command) -> Option<String> {
    let call = Some(&command.program.text).filter(|text| text.ends_with(')'))?;
    let (_, path) = call
        .rsplit_once(',')
        .filter(|_| call.to_ascii_lowercase().contains(".downloadfile("))?;
    Some(command.path(&Word::literal(path.trim_matches([' ', '\'', '"', ')']))))
}

/// Every word of `text` as a program's name, whatever the quoting.
fn loose_names(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| c.is_whitespace() || ";|&()<>{}'\"`".contains(c));
    words
        .filter(|word| !word.contains("://"))
        .map(|word| base_name(word).trim_end_matches(".exe").to_lowercase())
}

impl CurlPipeSh {
    fn names_fetcher(&self, text: &str) -> bool {
        loose_names(text).any(|name| self.fetchers.has(&name))
    }

    fn names_both(&self, text: &str) -> bool {
        let is_runner = |name: String| {
            let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            is_shell(&name)
                || listed(EVALUATORS, &name)
                || listed("source python perl ruby node php pwsh powershell", family)
        };
        self.names_fetcher(text) && loose_names(text).any(is_runner)
    }

    /// The model keeps a .NET method's arguments as text, so a download among them is found by name.
    fn calls_web_client(&self, command: &Command, word: &Word) -> bool {
        command.syntax == Syntax::PowerShell && word.text.contains('(') && {
            let text = word.text.to_ascii_lowercase();
            WEB_CLIENT_CALLS.iter().any(|call| text.contains(call))
                || (text.contains("]::") && self.names_fetcher(&text))
        }
    }

    fn verifies(&self, command: &Command) -> bool {
        command.is(&self.signature_tools)
            || (command.is(&self.checksum_tools) && command.parsed().has("-c --check"))
            || (command.is("gpg gpg2 openssl") && command.parsed().has("--verify -verify"))
    }
}

impl Check for CurlPipeSh {
    fn meta() -> Meta {
        Meta::builtin("block-curl-pipe-sh", &[Input::Command])
            .formerly(&["block_curl_pipe_sh"])
            .params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        [
            Rule::all("download-run unreadable-download socket-run"),
            Rule::since(2, "decoded-run"),
        ]
        .concat()
    }

    fn command(&self, script: &CommandLine, _: &Context) -> Hits {
        // Where the model has filled in what a decoder prints, nothing shows any more that it was encoded.
        let has_decoder = script.commands.iter().any(Command::is_decoder);
        let unfilled = has_decoder
            .then(|| script.with_outputs_unfilled())
            .flatten();
        let mut hits = self.follow(script)?;
        if let Some(unfilled) = unfilled.filter(|_| hits.is_empty()) {
            hits = self.follow(&unfilled)?;
        }
        Ok(hits)
    }
}

impl CurlPipeSh {
    fn follow(&self, script: &CommandLine) -> Hits {
        let mut flow = Flow {
            check: self,
            script,
            downloads: BTreeSet::new(),
            sockets: BTreeSet::new(),
            decoders: BTreeSet::new(),
            typed_installers: BTreeSet::new(),
            sources: Vec::new(),
            files: HashMap::new(),
            variables: HashMap::new(),
        };
        let mut hits = Vec::new();
        for (index, command) in script.commands.iter().enumerate() {
            let runner = if command.name.is_empty() {
                "the shell"
            } else {
                &command.name
            };
            hits.extend(flow.step(index, command)?.map(|origin| {
                match origin {
                    Origin::Download => Hit::new("download-run")
                        .detail(format!("a download is run as code by `{runner}`")),
                    Origin::Decoded => Hit::new("decoded-run")
                        .detail(format!("decoded text is run as code by `{runner}`")),
                    Origin::Socket => Hit::new("socket-run")
                        .detail(format!("network input is run as code by `{runner}`")),
                }
            }));
            let depth = || {
                script
                    .launchers(command)
                    .filter(|launcher| launcher.code.is_some())
                    .count()
            };
            if command.is(&self.fetchers) && depth() > MAX_NESTED_SCRIPTS {
                hits.push(
                    Hit::new("unreadable-download")
                        .detail(format!("`{runner}` is nested {} scripts deep", depth())),
                );
            }
        }
        let is_unfinished = script.unbalanced || script.text.trim_end().ends_with(" \\");
        if (is_unfinished && self.names_both(&script.text))
            || (script.unread.is_some() && self.names_fetcher(&script.text))
        {
            hits.push(
                Hit::new("unreadable-download")
                    .detail("the line downloads something and cannot be read whole"),
            );
        }
        // A shell and the script that it starts both run the same download.
        hits.dedup_by(|later, earlier| later.rule == earlier.rule);
        // An exception names what is trusted, so it must match every source on the line. PowerShell's may hide in a word.
        for hit in hits.iter_mut().filter(|hit| hit.rule == "download-run") {
            if script.commands.iter().all(|it| it.syntax == Syntax::Posix) {
                hit.cause = cause_of(flow.sources.iter().copied());
            }
        }
        Ok(hits)
    }
}
