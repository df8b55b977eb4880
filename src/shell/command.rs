//! One command that a line would run.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::decode;
use super::variables::Variables;
use super::{Access, Args, Origin, Source, Syntax, Word, access, options};
use crate::util::paths;
use crate::util::text::listed;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Local,
    /// Inside `docker exec`, `kubectl exec` and their kin.
    Container,
    /// On the far side of `ssh`.
    Remote,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    Append,
}

#[derive(Debug, Clone)]
pub struct Redirect {
    pub kind: RedirectKind,
    pub target: Word,
}

#[derive(Debug)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "independent facts about one command"
)]
pub struct Command {
    // Every field is as small as it can be, since one line may hold 100,000 commands.
    /// The program's base name in lower case, without `.exe` and the like. Empty for a bare assignment or redirect.
    pub name: String,
    pub program: Word,
    pub args: Box<[Word]>,
    /// Variables that this command sets, by a prefix, `export`, `env` or any other form.
    pub sets: Box<[(String, Word)]>,
    pub unsets: Box<[String]>,
    /// What it sets reaches later commands' environments, as with `export`.
    pub exports: bool,
    /// It runs under `env -i`.
    pub env_wiped: bool,
    pub redirects: Box<[Redirect]>,
    /// The text on its standard input, when the line shows it: a heredoc, a here-string or an `echo` before the pipe.
    pub stdin: Option<Rc<Word>>,
    /// The text that it runs as shell code, as `eval` and `sh -c` do. The commands in that text follow in the script.
    pub code: Option<Box<Word>>,
    /// It only starts another command, which follows in the script.
    pub launches: bool,
    pub background: bool,
    pub place: Place,
    pub syntax: Syntax,
    /// The working directory; unknown after `cd` to an expansion, and off this machine.
    pub dir: Option<Rc<str>>,
    /// Indexes of `CommandLine::commands`; see `CommandLine::upstream` and `CommandLine::launchers`.
    pub piped_from: Range<usize>,
    pub parent: Option<usize>,
    pub(super) environment: Variables,
    pub(super) origin: Rc<Origin>,
    /// Whether it is in the table of interpreters, and in which row.
    pub(super) interpreter: OnceCell<Option<u8>>,
    pub(super) parsed: OnceCell<Box<Args>>,
    pub(super) accesses: OnceCell<Box<[Access]>>,
}

impl Command {
    /// Whether the program is one of these space-separated names.
    pub fn is(&self, names: &str) -> bool {
        listed(names, &self.name)
    }

    /// Options and operands, by what is known of this program's options.
    pub fn parsed(&self) -> &Args {
        self.parsed.get_or_init(|| {
            let mut args = self.parse_with("");
            (args.options, args.operands) =
                (fitted(args.options).into(), fitted(args.operands).into());
            Box::new(args)
        })
    }

    /// As `parsed`, where these space-separated options take a value too.
    pub fn parse_with(&self, value_options: &str) -> Args {
        options::parse(&self.name, &self.args, value_options, false)
    }

    /// The paths that it reads, writes and deletes, redirects included.
    pub fn accesses(&self) -> &[Access] {
        self.accesses.get_or_init(|| fitted(access::of(self)))
    }

    /// The value that the line gives this variable in the command's environment.
    pub fn var(&self, name: &str) -> Option<&Word> {
        self.vars()
            .find(|(exported, _)| *exported == name)
            .map(|(_, value)| value)
    }

    /// Every variable that the line puts in the command's environment.
    pub fn vars(&self) -> impl Iterator<Item = (&str, &Word)> {
        self.environment
            .all()
            .filter(|(.., is_exported)| *is_exported)
            .map(|(name, value, _)| (name, value))
    }

    /// As `vars`, with those that were only assigned: they reach the command if the session already exports them.
    pub fn possible_vars(&self) -> impl Iterator<Item = (&str, &Word)> {
        self.environment.all().map(|(name, value, _)| (name, value))
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// `word` as a path: absolute and folded, with `~`, `$HOME` and `$PWD` filled in. It starts with `$` when the word
    /// starts with another expansion, and with `$PWD` when the directory is unknown.
    pub fn path(&self, word: &Word) -> String {
        let dir = self.dir.as_deref().unwrap_or("$PWD");
        let text = word.text.replace('\\', "/");
        let leading = word
            .expansions
            .first()
            .filter(|expansion| expansion.span.start == 0);
        let (base, rest) =
            match leading.map(|expansion| (&expansion.source, &text[expansion.span.end..])) {
                Some((Source::Variable(name), rest)) if listed("HOME USERPROFILE home", name) => {
                    (self.origin.home.as_str(), rest)
                }
                Some((Source::Variable(name), rest)) if listed("PWD pwd", name) => (dir, rest),
                Some((Source::Variable(name), rest)) if name == "CLAUDE_PROJECT_DIR" => {
                    (self.origin.root.as_str(), rest)
                }
                Some(_) => return paths::join("", &text),
                None if text == "~" || text.starts_with("~/") => {
                    (self.origin.home.as_str(), &text[1..])
                }
                None if text.starts_with('~') => return paths::join("/home", &text[1..]),
                None => return paths::join(dir, &text),
            };
        paths::join("", &format!("{base}{rest}"))
    }

    /// What the command prints, when the line alone tells.
    pub fn printed(&self) -> Option<Word> {
        let texts: Vec<&str> = self
            .args
            .iter()
            .take(3)
            .map(|arg| arg.text.as_str())
            .collect();
        match (self.name.as_str(), &texts[..]) {
            ("echo" | "write-output", _) => {
                let flags = self
                    .args
                    .iter()
                    .take_while(|arg| listed("-n -e -E -ne -en", &arg.text))
                    .count();
                let text = Word::joined(&self.args[flags..]);
                Some(
                    if self.args[..flags]
                        .iter()
                        .any(|flag| flag.text.contains('e'))
                    {
                        decode::unescaped(text)
                    } else {
                        text
                    },
                )
            }
            ("which", [_]) | ("command", ["-v", _]) => self.args.last().cloned(),
            ("printf", [_, ..]) => decode::formatted(&self.args[0], &self.args[1..]),
            ("cat", [] | ["-"]) => self.stdin.as_deref().cloned(),
            ("pwd", _) => self.dir.as_deref().map(Word::literal),
            ("git", ["rev-parse", "--show-toplevel"]) => {
                paths::below(&self.origin.root, self.dir.as_deref()?)
                    .map(|_| Word::literal(&self.origin.root))
            }
            _ => self.decoded(),
        }
    }

    /// The command roughly as typed, for messages.
    pub fn shown(&self) -> String {
        let assignments = self
            .sets
            .iter()
            .filter(|_| self.name.is_empty())
            .map(|(name, _)| format!("{name}=..."));
        let quoted = |word: &Word| {
            if word.text.contains(char::is_whitespace) {
                format!("'{}'", word.text)
            } else {
                word.text.clone()
            }
        };
        let words = std::iter::once(&self.program)
            .filter(|_| !self.name.is_empty())
            .chain(&self.args)
            .map(quoted);
        let redirects = self.redirects.iter().map(|redirect| match redirect.kind {
            RedirectKind::Read => format!("< {}", redirect.target.text),
            RedirectKind::Write => format!("> {}", redirect.target.text),
            RedirectKind::Append => format!(">> {}", redirect.target.text),
        });
        assignments
            .chain(words)
            .chain(redirects)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// In an allocation of its own size. Shrinking the old one would leave gaps that little else fits.
pub(super) fn fitted<T>(items: Vec<T>) -> Box<[T]> {
    if items.len() == items.capacity() {
        return items.into();
    }
    let mut exact = Vec::with_capacity(items.len());
    exact.extend(items);
    exact.into()
}

pub(super) fn program_name(program: &str) -> String {
    // zsh needs no space after a group's brace.
    let name = program
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(program)
        .trim_start_matches('{')
        .to_lowercase();
    match name.rsplit_once('.') {
        Some((stem, "exe" | "cmd" | "bat" | "com" | "ps1")) => stem.to_owned(),
        _ => name,
    }
}
