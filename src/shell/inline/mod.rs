//! The commands that a script written on the line would start, as in `python -c 'os.system("...")'`. A call that
//! deletes a path is given as the `rm` that does the same, so that every guard judges the two alike.

mod language;
mod lexer;
mod values;

use std::collections::HashMap;

use super::launch::Launch;
use super::{Command, Program, Source, Word, options};
use crate::util::text::listed;
use language::{Dialect, Language};
use lexer::{Lexer, Token};
use values::{Reader, Value};

/// Past this much text taken from the script's variables, they are unknown and the line counts as unread.
const MAX_COPIED_BYTES: usize = 8 << 20;

/// What the command's script starts, and whether all of it was followed.
pub fn launches(command: &Command) -> (Vec<Launch>, bool) {
    let script = Language::of(options::family(&command.name))
        .and_then(|language| Some((language, script(command, language)?)));
    let Some((language, code)) = script else {
        return (Vec::new(), true);
    };
    let tokens: Vec<Token> = Lexer::new(&code.text, language).collect();
    let mut calls = Calls {
        has_module: language
            .modules
            .iter()
            .any(|module| code.text.contains(module)),
        imports_from_os: code.text.contains("from os import"),
        reader: Reader {
            code: &code,
            language,
            tokens: &tokens,
            at: 0,
            variables: HashMap::new(),
            copied: 0,
        },
        dir: None,
        found: Vec::new(),
    };
    calls.bind_globs();
    while let Some(token) = calls.reader.peek() {
        calls.reader.at += 1;
        calls.step(token);
    }
    (calls.found, calls.reader.copied <= MAX_COPIED_BYTES)
}

fn script(command: &Command, language: &Language) -> Option<Word> {
    if language.dialect == Dialect::Awk {
        let args = Some(command.parsed()).filter(|args| !args.has("-f --file"))?;
        return args.operands.first().cloned();
    }
    match command.program_source()? {
        Program::Inline(code) => Some(code),
        Program::Stdin => command.stdin.as_deref().cloned(),
        Program::File(_) | Program::Other => None,
    }
}

struct Calls<'s> {
    reader: Reader<'s>,
    has_module: bool,
    imports_from_os: bool,
    /// Where the script has moved to.
    dir: Option<Word>,
    found: Vec<Launch>,
}

impl<'s> Calls<'s> {
    fn step(&mut self, token: &'s Token<'s>) {
        let (before, after) = self.reader.tokens.split_at(self.reader.at);
        let is_awk = self.reader.language.dialect == Dialect::Awk;
        match (before, token, after) {
            (_, Token::Text(text), [Token::Mark('|'), Token::Name("getline"), ..])
            | (_, Token::Shell(text), _) => {
                let line = self.reader.text(text);
                self.start(Value::One(line), None);
            }
            ([.., previous, _], Token::Mark('|'), [Token::Text(_), ..])
                if is_awk && *previous != Token::Mark('|') =>
            {
                let line = self.reader.expression(0);
                self.start(line, None);
            }
            (_, Token::Name(name), [Token::Mark('='), next, ..]) if *next != Token::Mark('=') => {
                self.assign(name)
            }
            (_, Token::Name("Path"), [Token::Mark('('), ..]) => self.path_method(),
            (
                [.., Token::Name(path), Token::Mark('.'), _],
                Token::Name("unlink"),
                [Token::Mark('('), ..],
            ) if let Some(Value::One(path)) = self.reader.variables.get(path) => {
                self.remove(path.clone(), false)
            }
            ([.., Token::Name(module), Token::Mark('.'), _], Token::Name(name), _) => {
                self.call(module, name)
            }
            (_, Token::Name(name), _) => self.call("", name),
            _ => {}
        }
    }

    fn assign(&mut self, name: &'s str) {
        self.reader.at += 1;
        if (matches!(self.reader.peek(), Some(Token::Text(_) | Token::Mark('[')))
            || self.is_path_call())
            && !self.is_comprehension()
        {
            let value = self.reader.expression(0);
            self.reader.variables.insert(name, value);
        } else {
            self.reader.variables.remove(name);
        }
    }

    /// As in `os.path.join("a", ...`. One with a call among its arguments is left to be read call by call.
    fn is_path_call(&self) -> bool {
        let rest = &self.reader.tokens[self.reader.at..];
        let name = rest
            .iter()
            .take(6)
            .take_while(|token| matches!(token, Token::Name(_) | Token::Mark('.')));
        matches!(
            &rest[name.count().saturating_sub(1)..],
            [Token::Name(function), Token::Mark('('), Token::Text(_), ..] if values::keeps_value(function)
        )
    }

    /// Python's `Path("a").unlink()`.
    fn path_method(&mut self) {
        self.reader.at -= 1;
        let (start, path) = (
            self.reader.at,
            self.is_path_call().then(|| self.reader.expression(0)),
        );
        self.reader.eat(")");
        match (path, &self.reader.tokens[self.reader.at..]) {
            (Some(path), [Token::Mark('.'), Token::Name("unlink"), ..]) => {
                self.remove(path.into_word(), false)
            }
            (None, _) => self.reader.at = start + 1,
            _ => {}
        }
    }

    /// Gives each variable of a `for name in glob(...)` its pattern. In a comprehension the loop comes after the call.
    fn bind_globs(&mut self) {
        let tokens = self.reader.tokens;
        for (at, loop_head) in tokens.windows(4).enumerate() {
            if let [
                Token::Name("for"),
                Token::Name(name),
                Token::Name("in"),
                Token::Name("glob"),
            ] = loop_head
                && at >= self.reader.at
            {
                self.reader.at = at + 3;
                let pattern = self.reader.expression(0);
                self.reader.variables.insert(name, pattern);
            }
        }
        self.reader.at = 0;
    }

    /// A list that starts with a name may hold calls, which reading it as a value would pass over.
    fn is_comprehension(&self) -> bool {
        matches!(
            self.reader.tokens[self.reader.at..],
            [Token::Mark('['), Token::Name(_), ..]
        )
    }

    fn call(&mut self, module: &str, name: &str) {
        let language = self.reader.language;
        let module = if module.is_empty() && self.imports_from_os {
            "os"
        } else {
            module
        };
        let is_in = |list: &str| {
            list.contains(name) && (listed(list, name) || listed(list, &format!("{module}.{name}")))
        };
        let starts =
            is_in(language.starts) || (self.has_module && is_in(language.starts_with_module));
        let removes_tree = is_in(language.removes_tree);
        if !(starts || removes_tree || is_in(language.removes_file) || name == "chdir") {
            return;
        }
        let is_bracketed = self.reader.eat("(");
        if !is_bracketed
            && matches!(
                language.dialect,
                Dialect::Python | Dialect::JavaScript | Dialect::Php | Dialect::Awk
            )
        {
            return;
        }
        let (mut values, dir) = self.arguments(is_bracketed);
        if starts {
            // `execl` and `execv` name the program twice.
            if listed("execl execlp execv execvp", name) && values.len() > 1 {
                values.remove(0);
            }
            return self.start(command_of(values), dir);
        }
        let Some(Value::One(path)) = values.into_iter().next() else {
            return;
        };
        if name == "chdir" {
            self.dir = Some(path);
        } else {
            self.remove(path, removes_tree);
        }
    }

    fn remove(&mut self, path: Word, removes_tree: bool) {
        if is_known(&path) {
            let flags = if removes_tree { "-rf" } else { "-f" };
            let words = ["rm", flags, "--"]
                .map(Word::literal)
                .into_iter()
                .chain([path]);
            self.start(Value::List(words.collect()), None);
        }
    }

    /// The leading arguments that are values, and the folder that an option names.
    fn arguments(&mut self, is_bracketed: bool) -> (Vec<Value>, Option<Word>) {
        let (reader, mut values, mut dir) = (&mut self.reader, Vec::new(), None);
        let is_perl_or_ruby = matches!(reader.language.dialect, Dialect::Perl | Dialect::Ruby);
        loop {
            reader.skip_newlines();
            match &reader.tokens[reader.at..] {
                [Token::Name(key), Token::Mark('=' | ':'), ..] => {
                    reader.at += 2;
                    let value = reader.expression(0);
                    match *key {
                        "args" | "cmd" | "path" => values.push(value),
                        "cwd" | "chdir" => dir = Some(value.into_word()),
                        _ => {}
                    }
                }
                // JavaScript's options, read like named arguments.
                [Token::Mark('{'), ..] => {
                    reader.at += 1;
                    continue;
                }
                [Token::Text(_) | Token::Mark('['), ..] => values.push(reader.expression(0)),
                // Further names are callbacks and settings, except where each argument is a word of the command.
                [Token::Name(_), ..] if values.is_empty() || is_perl_or_ruby => {
                    values.push(reader.expression(0))
                }
                [Token::Mark('('), ..] if values.is_empty() => values.push(reader.expression(0)),
                _ => break,
            }
            if is_bracketed && reader.peek() == Some(&Token::Mark('.')) {
                reader.skip_argument();
            } else if !reader.eat(",") {
                break;
            }
        }
        (values, dir)
    }

    fn start(&mut self, command: Value, dir: Option<Word>) {
        let names_program = |word: &Word| {
            word.expansions
                .first()
                .is_none_or(|first| first.span.start > 0 || first.source != Source::Other)
        };
        let launch = match command {
            Value::One(line) => names_program(&line).then(|| Launch::script(&line)),
            Value::List(words) => Launch::words(&words).filter(|_| names_program(&words[0])),
        };
        let dir = dir.or_else(|| self.dir.clone());
        self.reader.copied += dir.as_ref().map_or(0, |dir| dir.text.len());
        let is_within = self.reader.copied <= MAX_COPIED_BYTES;
        self.found
            .extend(launch.filter(|_| is_within).map(|launch| Launch {
                dir,
                consumes_stdin: true,
                ..launch.aside(None)
            }));
    }
}

/// The shell's own variables may stand in it, since guards know how to judge those.
fn is_known(path: &Word) -> bool {
    !path.text.is_empty()
        && path
            .expansions
            .iter()
            .all(|expansion| expansion.source != Source::Other)
}

/// One string is a line of shell, and so is one with spaces before a mode or a callback. Anything else is words.
fn command_of(mut values: Vec<Value>) -> Value {
    match values.first() {
        Some(Value::One(line)) if values.len() == 1 || line.text.contains(' ') => {
            values.swap_remove(0)
        }
        _ => Value::List(
            values
                .into_iter()
                .flat_map(|value| match value {
                    Value::One(word) => vec![word],
                    Value::List(words) => words,
                })
                .collect(),
        ),
    }
}
