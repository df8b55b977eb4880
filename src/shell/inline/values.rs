//! The value of an expression in a script, as far as its strings and its own variables tell.

use std::collections::HashMap;

use super::language::{Dialect, Language};
use super::lexer::{Text, Token};
use crate::shell::{Source, Word, decode};
use crate::util::text::listed;

/// Functions that leave a path or a command line as good as it was.
const TRANSPARENT: &str =
    "expanduser expandvars expand_path abspath realpath resolve Path PurePath str split";
/// Functions that join their arguments into one path.
const JOINERS: &str = "join resolve Path PurePath";
const HERE: &str = "cwd getcwd";
const HOME: &str = "home homedir";
/// A longer value is not built up further, which bounds `a = a + a`.
const MAX_VALUE_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 8;

#[derive(Clone)]
pub enum Value {
    One(Word),
    List(Vec<Word>),
}

pub fn unknown() -> Word {
    Word::unknown("${...}".into(), Source::Other)
}

/// Whether a call of this function is a path that its arguments tell.
pub fn keeps_value(function: &str) -> bool {
    function == "glob"
        || [TRANSPARENT, JOINERS, HOME, HERE]
            .iter()
            .any(|list| listed(list, function))
}

fn joined(parts: Vec<Word>) -> Word {
    let whole = parts.into_iter().reduce(|mut path, part| {
        path.push(&Word::literal("/"));
        path.push(&part);
        path
    });
    whole.unwrap_or_else(|| Word::literal("."))
}

pub struct Reader<'s> {
    pub code: &'s Word,
    pub language: &'static Language,
    pub tokens: &'s [Token<'s>],
    pub at: usize,
    pub variables: HashMap<&'s str, Value>,
    /// Bytes copied out of variables.
    pub copied: usize,
}

impl<'s> Reader<'s> {
    pub fn peek(&self) -> Option<&'s Token<'s>> {
        self.tokens.get(self.at)
    }

    pub fn eat(&mut self, marks: &str) -> bool {
        let found = matches!(self.peek(), Some(Token::Mark(mark)) if marks.contains(*mark));
        self.at += usize::from(found);
        found
    }

    pub fn skip_newlines(&mut self) {
        while self.eat("\n") {}
    }

    /// A string's text, with what it interpolates unknown unless it is one of the script's own variables.
    pub fn text(&mut self, text: &Text) -> Word {
        let (opener, mut from) = (self.language.interpolation, text.span.start);
        let mut word = Word::default();
        while text.interpolates
            && !opener.is_empty()
            && let Some((before, rest)) = self.code.text[from..text.span.end].split_once(opener)
            && let Some((inner, after)) = rest.split_once('}')
        {
            word.push(&decode::unescaped(
                self.code.slice(from..from + before.len()),
            ));
            word.push(&self.variable(inner.trim(), word.text.len()).into_word());
            from = text.span.end - after.len();
        }
        word.push(&decode::unescaped(self.code.slice(from..text.span.end)));
        word
    }

    fn variable(&mut self, name: &str, built: usize) -> Value {
        let value = self
            .variables
            .get(name)
            .filter(|_| built <= MAX_VALUE_BYTES && self.copied <= super::MAX_COPIED_BYTES);
        self.copied += value.map_or(0, Value::bytes);
        value.cloned().unwrap_or_else(|| Value::One(unknown()))
    }

    /// Terms joined by the language's operator. Stops at the first token that it cannot follow, which is left unread.
    pub fn expression(&mut self, depth: usize) -> Value {
        let mut value = self.term(depth, 0);
        loop {
            let is_dotted = matches!(
                self.language.dialect,
                Dialect::Perl | Dialect::Php | Dialect::Other
            );
            if let Value::One(path) = &mut value
                && self.language.dialect == Dialect::Python
                && self.eat("/")
            {
                let name = self.term(depth, path.text.len()).into_word();
                *path = joined(vec![std::mem::take(path), name]);
                continue;
            }
            let is_joined = self.eat(if is_dotted { "." } else { "+" });
            // Lua's operator is two dots.
            self.at += usize::from(is_joined && self.peek() == Some(&Token::Mark('.')));
            let is_adjacent = match self.peek() {
                Some(Token::Name(_)) => self.language.dialect == Dialect::Awk,
                next => matches!(next, Some(Token::Text(_))),
            };
            if !is_joined && !is_adjacent {
                return value;
            }
            let built = if let Value::One(word) = &value {
                word.text.len()
            } else {
                0
            };
            match (&mut value, self.term(depth, built)) {
                (Value::One(word), next) => word.push(&next.into_word()),
                (Value::List(words), Value::List(more)) => words.extend(more),
                (Value::List(words), Value::One(more)) => words.push(more),
            }
        }
    }

    fn term(&mut self, depth: usize, built: usize) -> Value {
        match self.peek() {
            Some(Token::Text(text)) => {
                self.at += 1;
                Value::One(self.text(text))
            }
            Some(Token::Mark('[' | '(')) if depth < MAX_DEPTH => self.list(depth + 1),
            Some(Token::Name(_)) => self.reference(depth, built),
            _ => Value::One(unknown()),
        }
    }

    /// From an opening bracket to its end. One item in round brackets is that item.
    fn list(&mut self, depth: usize) -> Value {
        let is_round = self.peek() == Some(&Token::Mark('('));
        self.at += 1;
        let mut items = Vec::new();
        self.skip_newlines();
        while !self.eat(")]") && self.peek().is_some() {
            let item = self.expression(depth);
            self.skip_argument();
            items.push(item);
        }
        match items.pop_if(|_| is_round) {
            Some(only) if items.is_empty() => only,
            last => Value::List(
                items
                    .into_iter()
                    .chain(last)
                    .map(Value::into_word)
                    .collect(),
            ),
        }
    }

    /// To just after the next comma, or to the bracket that ends the arguments.
    pub fn skip_argument(&mut self) {
        let mut depth = 0usize;
        while let Some(token) = self.peek() {
            match token {
                Token::Mark(')' | ']') if depth == 0 => return,
                Token::Mark(',') if depth == 0 => {
                    self.at += 1;
                    return self.skip_newlines();
                }
                Token::Mark('(' | '[' | '{') => depth += 1,
                Token::Mark(')' | ']' | '}') => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.at += 1;
        }
    }

    /// A variable, or a dotted name. Its call is left unread unless it is one that keeps its argument's value.
    fn reference(&mut self, depth: usize, built: usize) -> Value {
        let is_dotted = !matches!(self.language.dialect, Dialect::Perl | Dialect::Php);
        let (first, mut last) = (self.at, "");
        while let Some(Token::Name(name)) = self.peek() {
            (last, self.at) = (name, self.at + 1);
            if !(is_dotted
                && matches!(self.tokens.get(self.at + 1), Some(Token::Name(_)))
                && self.eat("."))
            {
                break;
            }
        }
        match self.peek() {
            Some(Token::Mark('(')) if depth < MAX_DEPTH && keeps_value(last) => {
                Value::One(match self.list(depth + 1) {
                    _ if listed(HOME, last) => Word::variable("HOME"),
                    _ if listed(HERE, last) => Word::literal("."),
                    Value::One(word) if last == "glob" => Word {
                        is_glob: true,
                        ..word
                    },
                    Value::One(word) if last != "join" => word,
                    Value::List(parts) if listed(JOINERS, last) => joined(parts),
                    _ => unknown(),
                })
            }
            Some(Token::Mark('(' | '[')) => Value::One(unknown()),
            _ if self.at == first + 1 => self.variable(last, built),
            _ if last == "HOME" => Value::One(Word::variable("HOME")),
            _ => Value::One(unknown()),
        }
    }
}

impl Value {
    pub fn into_word(self) -> Word {
        match self {
            Self::One(word) => word,
            Self::List(_) => unknown(),
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::One(word) => word.text.len() + size_of::<Word>(),
            Self::List(words) => words
                .iter()
                .map(|word| word.text.len() + size_of::<Word>())
                .sum(),
        }
    }
}
