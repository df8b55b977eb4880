//! What a command starts in turn: wrappers, package launchers, nested shells, and commands on other machines.

mod fanout;
mod runners;

use super::options::{self, Args};
use super::variables::Variables;
use super::{Command, Place, Syntax, Word};
use crate::util::text::listed;

/// What follows one of these is the command that `fd` runs.
pub const FD_ACTIONS: &str = "-x -X --exec --exec-batch";

const SHELLS: &str = "sh bash zsh dash ksh ash mksh yash fish csh tcsh";

/// Programs whose first operand is a command.
const WRAPPERS: &str = "sudo doas pkexec runuser env exec nice ionice time stdbuf command builtin nohup setsid rtk busybox shx \
    caffeinate unbuffer chronic strace ltrace sshpass winpty cross-env corepack noglob";

/// Programs with one operand of their own before the command.
const WRAPPERS_WITH_OPERAND: &str = "timeout gtimeout flock chroot taskset chrt";

pub fn is_shell(name: &str) -> bool {
    listed(SHELLS, name)
}

pub enum Run {
    Words(Vec<Word>),
    Code(Word, Syntax),
}

#[expect(
    clippy::struct_excessive_bools,
    reason = "independent facts about one launch"
)]
pub struct Launch {
    pub run: Run,
    /// The launcher does nothing else, and its redirects are really the inner command's.
    pub replaces: bool,
    /// Variables and `cd` outlive it, as with `eval`.
    pub shares_scope: bool,
    pub consumes_stdin: bool,
    pub wipes_env: bool,
    pub place: Option<Place>,
    pub dir: Option<Word>,
    pub sets: Vec<(String, Word)>,
    pub unsets: Vec<String>,
    /// `$0`, `$1` and so on, for code.
    pub positional: Vec<Word>,
}

impl Launch {
    fn of(run: Run) -> Self {
        Self {
            replaces: matches!(run, Run::Words(_)),
            run,
            shares_scope: false,
            consumes_stdin: false,
            wipes_env: false,
            place: None,
            dir: None,
            sets: Vec::new(),
            unsets: Vec::new(),
            positional: Vec::new(),
        }
    }

    pub fn words(words: &[Word]) -> Option<Self> {
        (!words.is_empty()).then(|| Self::of(Run::Words(words.to_vec())))
    }

    fn code(words: &[Word], syntax: Syntax) -> Option<Self> {
        (!words.is_empty()).then(|| Self::of(Run::Code(Word::joined(words), syntax)))
    }

    pub fn script(code: &Word) -> Self {
        Self::of(Run::Code(code.clone(), Syntax::Posix))
    }

    fn from_stdin(command: &Command, syntax: Syntax) -> Option<Self> {
        Some(Self {
            consumes_stdin: true,
            ..Self::of(Run::Code(command.stdin.as_deref()?.clone(), syntax))
        })
    }

    /// Elsewhere, or beside work of the launcher's own.
    pub fn aside(self, place: Option<Place>) -> Self {
        Self {
            place,
            replaces: false,
            ..self
        }
    }
}

/// The program's own options, and everything from its first operand on.
fn leading(name: &str, words: &[Word]) -> Args {
    options::parse(name, words, "", true)
}

pub fn of(command: &Command) -> Vec<Launch> {
    let (name, words) = (command.name.as_str(), &command.args[..]);
    let single = match options::family(name) {
        "find" => return find_actions(words),
        "fd" | "fdfind" => {
            let action = words.iter().position(|word| listed(FD_ACTIONS, &word.text));
            action
                .and_then(|at| Launch::words(&words[at + 1..]))
                .map(|launch| launch.aside(None))
        }
        "git" => return git_scripts(command),
        "xargs" | "gxargs" => return fanout::xargs(command),
        "parallel" => return fanout::parallel(command),
        "watch" if leading(name, words).has("-x --exec") => {
            Launch::words(&leading(name, words).operands)
        }
        "pwsh" | "powershell" if let Some(code) = command.encoded_code() => {
            Launch::code(&[code], Syntax::PowerShell)
        }
        "php" | "ruby" | "node" => runners::console(command),
        "eval" => {
            Launch::code(&leading("eval", words).operands, Syntax::Posix).map(|launch| Launch {
                shares_scope: true,
                ..launch
            })
        }
        "iex" | "invoke-expression" => Launch::code(words, Syntax::PowerShell)
            .or_else(|| Launch::from_stdin(command, Syntax::PowerShell)),
        "source" | "." if words.first().is_some_and(|word| word.text == "/dev/stdin") => {
            Launch::from_stdin(command, Syntax::Posix)
        }
        "trap" => leading(name, words).operands.first().map(Launch::script),
        "watch" => Launch::code(&leading(name, words).operands, Syntax::Posix),
        "su" | "flock" | "script" | "npx"
            if command.parsed().has("-c --command --call")
                && (name != "npx" || leading(name, words).has("-c --call")) =>
        {
            command
                .parsed()
                .value("-c --command --call")
                .map(Launch::script)
        }
        "tmux" => tmux(command.parsed()),
        "pwsh" | "powershell" => {
            let is_command = |word: &Word| {
                word.text.len() > 1 && "-command".starts_with(&word.text.to_lowercase())
            };
            let start = words.iter().position(is_command).map(|at| at + 1).or(words
                .first()
                .filter(|word| word.text.contains(' '))
                .map(|_| 0));
            let code = start
                .map(|start| &words[start..])
                .filter(|code| !matches!(code, [dash] if dash.text == "-"));
            code.map_or_else(
                || Launch::from_stdin(command, Syntax::PowerShell),
                |code| Launch::code(code, Syntax::PowerShell),
            )
        }
        "cmd" => {
            let switch = words
                .iter()
                .position(|word| listed("/c /k //c", &word.text.to_lowercase()));
            switch.and_then(|at| Launch::code(&words[at + 1..], Syntax::Cmd))
        }
        "ssh" => {
            let remote = leading(name, leading(name, words).after(1)).operands;
            Launch::code(&remote, Syntax::Posix)
                .or_else(|| Launch::from_stdin(command, Syntax::Posix))
                .map(|launch| launch.aside(Some(Place::Remote)))
        }
        "docker" | "podman" | "nerdctl" | "docker-compose" | "kubectl" | "oc" => {
            container(command).map(|launch| launch.aside(Some(Place::Container)))
        }
        "python" | "pypy" | "py" => words
            .iter()
            .take_while(|word| word.text.starts_with('-'))
            .position(|word| word.text == "-m")
            .map_or_else(
                || runners::console(command),
                |at| runners::package(&words[at + 1..]),
            ),
        _ if is_shell(name) || name == "$shell" => shell(command),
        _ if listed(WRAPPERS, name) || listed(WRAPPERS_WITH_OPERAND, name) => wrapper(command),
        _ => return runners::of(command),
    };
    single.into_iter().collect()
}

fn shell(command: &Command) -> Option<Launch> {
    let (mut has_code, mut reads_stdin, mut rest) = (false, false, &command.args[..]);
    while let [word, after @ ..] = rest
        && word.text.starts_with(['-', '+'])
    {
        rest = after;
        match word.text.as_str() {
            "--" | "-" | "+" => break,
            "--rcfile" | "--init-file" => rest = rest.get(1..)?,
            long if long.starts_with("--") => has_code |= long == "--command",
            cluster
                if cluster.starts_with('-') && cluster.contains('n') && !cluster.contains('c') =>
            {
                return None;
            }
            cluster => {
                (has_code, reads_stdin) = (
                    has_code || cluster.contains('c'),
                    reads_stdin || cluster.contains('s'),
                );
                rest = rest.get(cluster.matches(['o', 'O']).count()..)?;
            }
        }
    }
    match rest {
        [code, positional @ ..] if has_code => Some(Launch {
            positional: positional.to_vec(),
            ..Launch::script(code)
        }),
        [script, ..] if !reads_stdin && script.text != "/dev/stdin" => {
            Launch::words(rest).map(|launch| launch.aside(None))
        }
        _ => Launch::from_stdin(command, Syntax::Posix),
    }
}

fn wrapper(command: &Command) -> Option<Launch> {
    let args = leading(&command.name, &command.args);
    let is_env = command.name == "env";
    let dash = usize::from(is_env && args.operand(0) == "-");
    let own_operands = usize::from(
        command.is(WRAPPERS_WITH_OPERAND) || (command.name == "rtk" && args.operand(0) == "proxy"),
    );
    let mut rest = args.after(dash + own_operands).to_vec();
    let sets: Vec<(String, Word)> = rest
        .iter()
        .map_while(|word| Variables::default().assignment(word))
        .collect();
    rest.drain(..sets.len());
    let launch = match command.name.as_str() {
        "command" if args.has("-v -V") => return None,
        "env" if args.has("-S --split-string") => Launch::code(
            &args
                .values("-S --split-string")
                .chain(&args.operands)
                .cloned()
                .collect::<Vec<_>>(),
            Syntax::Posix,
        ),
        "sudo" | "doas" if rest.is_empty() && args.has("-s -i --shell --login") => {
            Launch::from_stdin(command, Syntax::Posix)
        }
        _ => Launch::words(&rest),
    }?;
    Some(Launch {
        shares_scope: command.is("command builtin time"),
        wipes_env: (is_env && (dash > 0 || args.has("-i --ignore-env[ironment]")))
            || (command.name == "exec" && args.has("-c")),
        unsets: args
            .values("-u --unset")
            .filter(|_| is_env)
            .map(|name| name.text.clone())
            .collect(),
        dir: args
            .value(if is_env { "-C --chdir" } else { "-D --chdir" })
            .cloned(),
        sets,
        ..launch
    })
}

fn container(command: &Command) -> Option<Launch> {
    if command.is("kubectl oc") {
        let args =
            Some(command.parsed()).filter(|args| listed("exec run debug", args.operand(0)))?;
        return Launch::words(args.after(args.before_dashes.unwrap_or(2)));
    }
    let mut args = leading(&command.name, &command.args);
    if listed("compose container", args.operand(0)) {
        args = leading("docker-compose", args.after(1));
    }
    listed("exec run", args.operand(0))
        .then(|| Launch::words(leading("docker:run", args.after(1)).after(1)))?
}

fn tmux(args: &Args) -> Option<Launch> {
    let typed: Vec<Word> = args
        .after(1)
        .iter()
        .filter(|word| !listed("Enter C-m", &word.text))
        .cloned()
        .collect();
    listed(
        "new new-session new-window neww split-window send send-keys run-shell",
        args.operand(0),
    )
    .then(|| Launch::code(&typed, Syntax::Posix))?
}

fn find_actions(words: &[Word]) -> Vec<Launch> {
    let actions = words
        .split(|word| word.text == ";" || word.text == "+")
        .filter_map(|clause| {
            let start = clause
                .iter()
                .position(|word| listed("-exec -execdir -ok -okdir", &word.text))?;
            Launch::words(&clause[start + 1..])
        });
    actions.map(|launch| launch.aside(None)).collect()
}

/// Commands that git is told to run, now or through an alias that the line defines.
fn git_scripts(command: &Command) -> Vec<Launch> {
    let args = command.parsed();
    let alias = |body: &Word| {
        body.strip_prefix("!")
            .unwrap_or_else(|| Word::joined(&[Word::literal("git"), body.clone()]))
    };
    let is_alias = |key: &str| {
        key.get(..6)
            .is_some_and(|section| section.eq_ignore_ascii_case("alias."))
    };
    let inline = args
        .options
        .iter()
        .filter(|option| option.position == 0 && option.name == "-c")
        .filter_map(|option| {
            let (key, body) = option.value.as_ref()?.split_once('=')?;
            let arguments = command
                .args
                .iter()
                .skip_while(|word| !is_alias(key) || word.text != key[6..])
                .skip(1)
                .take(64);
            is_alias(key).then(|| {
                Word::joined(
                    &std::iter::once(alias(&body))
                        .chain(arguments.cloned())
                        .collect::<Vec<_>>(),
                )
            })
        });
    let mut scripts: Vec<Word> = inline.take(64).collect();
    let after = |marker: &str| {
        command
            .args
            .iter()
            .position(|word| word.text == marker)
            .map(|at| Word::joined(&leading("", &command.args[at + 1..]).operands))
    };
    match args.operand(0) {
        "config" => scripts.extend(
            args.operands
                .windows(2)
                .filter(|pair| is_alias(&pair[0].text))
                .map(|pair| alias(&pair[1])),
        ),
        "rebase" => scripts.extend(args.values("-x --exec").cloned()),
        "submodule" => scripts.extend(after("foreach")),
        "bisect" => scripts.extend(after("run")),
        _ => {}
    }
    scripts.iter().map(Launch::script).collect()
}
