//! One tokenizer for Java, Kotlin, Groovy, Python and JavaScript, which reads fragments and broken code too.
//!
//! It evens out the languages, so that one shape serves them all: an interpolated string becomes a concatenation, a
//! line break that ends a statement becomes `;`, and the `=` of a Python keyword argument becomes `:`.

use super::tokens::{Code, ESCAPED_BREAK, Kind, Language, Token};
use crate::model::File;
use crate::util::text::listed;

/// Strings nested deeper than this within each other's holes are read as plain text.
const MAX_NESTED_STRINGS: usize = 32;
const LONG_SIGNS: &str = "=== !== ... -> :: == != <= >= && || += -= *= /= ++ -- => ** :=";

pub fn read(file: &File, language: Language) -> Code<'_> {
    let mut lexer = Lexer {
        code: Code {
            file,
            language,
            tokens: Vec::with_capacity(file.text().len() / 5),
            comments: Vec::new(),
            unclosed: None,
        },
        text: file.text(),
        at: 0,
        open: Vec::new(),
        unquoted_until: 0,
    };
    lexer.run(0);
    lexer.push(Kind::Sign, ";", lexer.text.len());
    let last = lexer.code.tokens.len() - 1;
    for opener in std::mem::take(&mut lexer.open) {
        lexer.abandon(opener, last);
    }
    lexer.code
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

struct Lexer<'f> {
    code: Code<'f>,
    text: &'f str,
    at: usize,
    /// The brackets that are open, as indices of tokens.
    open: Vec<usize>,
    /// The end of a line on which a `/` opened nothing, so that the line is searched only once.
    unquoted_until: usize,
}

impl<'f> Lexer<'f> {
    fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    fn has(&self, offset: usize, wanted: &str) -> bool {
        let rest = self.text.as_bytes().get(offset..);
        rest.is_some_and(|rest| rest.starts_with(wanted.as_bytes()))
    }

    fn end_of(&self, from: usize, belongs: fn(u8) -> bool) -> usize {
        let (bytes, mut end) = (self.text.as_bytes(), from);
        while end < bytes.len() && belongs(bytes[end]) {
            end += 1;
        }
        end
    }

    fn push(&mut self, kind: Kind, text: &'f str, start: usize) {
        let partner = self.code.tokens.len();
        self.code.tokens.push(Token {
            kind,
            text,
            start,
            partner,
        });
    }

    fn take(&mut self, kind: Kind, end: usize) {
        self.push(kind, &self.text[self.at..end], self.at);
        self.at = end;
    }

    fn abandon(&mut self, opener: usize, at: usize) {
        self.code.tokens[opener].partner = at;
        self.stray(self.code.tokens[opener].start);
    }

    /// Reads to the end of the text or, within `depth` strings, to the end of the innermost one's hole.
    fn run(&mut self, depth: usize) {
        let (language, floor) = (self.code.language, self.open.len());
        let is_python = language == Language::Python;
        let mut line_break = None;
        while self.at < self.text.len() {
            let (at, byte, next) = (self.at, self.byte(self.at), self.byte(self.at + 1));
            if byte <= b' ' {
                if matches!(byte, b'\n' | b'\r') && language != Language::Java && depth == 0 {
                    line_break.get_or_insert(at);
                }
                self.at += 1;
                continue;
            }
            if let Some(end) = self.comment(byte, next) {
                self.code.comments.push(at..end);
                self.at = end;
                continue;
            }
            if let Some(offset) = line_break.take().filter(|_| self.ends_statement(byte)) {
                self.push(Kind::Sign, ";", offset);
            }
            let is_format = is_python && (byte == b':' || (byte == b'!' && next != b'='));
            if depth > 0 && self.open.len() <= floor && (byte == b'}' || is_format) {
                self.at = (self.end_of(at, |byte| byte != b'}') + 1).min(self.text.len());
                return;
            }
            match byte {
                b'\''
                    if language == Language::Java
                        && (next == b'\\' || self.byte(at + 2) == byte) =>
                {
                    let end = self.end_of(at + 2 + usize::from(next == b'\\'), |byte| {
                        !b"'\r\n".contains(&byte)
                    });
                    self.take(Kind::Number, (end + 1).min(self.text.len()));
                }
                b'`' if language == Language::Kotlin => {
                    let end = self.end_of(at + 1, |byte| !b"`\r\n".contains(&byte));
                    self.push(Kind::Word, &self.text[at + 1..end], at);
                    self.at = end + 1;
                }
                b'"' | b'\'' => self.string("", depth),
                b'`' if language == Language::JavaScript => self.string("", depth),
                b'/' if language == Language::JavaScript && self.regex() => {}
                b'\\' => self.at = self.end_of(at + 1, |byte| matches!(byte, b'\r' | b'\n')),
                b'0'..=b'9' => {
                    let end = self.end_of(at, |byte| is_in_word(byte) || byte == b'.');
                    self.take(Kind::Number, end);
                }
                _ if is_in_word(byte) => {
                    let end = self.end_of(at, is_in_word);
                    let word = &self.text[at..end];
                    let is_quoted = is_python && matches!(self.byte(end), b'"' | b'\'');
                    if is_quoted && listed("r b u f t rb br fr rf", &word.to_ascii_lowercase()) {
                        self.at = end;
                        self.string(word, depth);
                    } else {
                        self.take(Kind::Word, end);
                    }
                }
                b'?' if next == b'.' => self.at += 1,
                b'!' if next == b'!' => self.at += 2,
                _ => self.sign(byte, next),
            }
        }
    }

    fn comment(&mut self, byte: u8, next: u8) -> Option<usize> {
        let language = self.code.language;
        match (byte, next, language == Language::Python) {
            (b'/', b'/', false) if language == Language::Java => {
                Some(self.end_of(self.at, |byte| {
                    !matches!(byte as char, '\r' | '\n' | ESCAPED_BREAK)
                }))
            }
            (b'#', _, true) | (b'/', b'/', false) => {
                Some(self.end_of(self.at, |byte| !matches!(byte, b'\r' | b'\n')))
            }
            (b'/', b'*', false) => Some(self.block_comment()),
            _ => None,
        }
    }

    /// Only Kotlin's comments nest.
    fn block_comment(&mut self) -> usize {
        let (mut end, mut depth) = (self.at + 2, 1);
        while let Some(length) = self.text[end..].find('*') {
            let star = end + length;
            if self.code.language == Language::Kotlin && star > end && self.byte(star - 1) == b'/' {
                (end, depth) = (star + 1, depth + 1);
            } else if self.byte(star + 1) == b'/' {
                (end, depth) = (star + 2, depth - 1);
            } else {
                end = star + 1;
            }
            if depth == 0 {
                return end;
            }
        }
        self.code.unclosed.get_or_insert(self.at);
        self.text.len()
    }

    /// The prose of JSX and the slashy strings of Groovy are read as code, so a stray quote or bracket is no flaw there.
    fn stray(&mut self, at: usize) {
        if !matches!(self.code.language, Language::JavaScript | Language::Groovy) {
            self.code.unclosed.get_or_insert(at);
        }
    }

    /// Whether a line break before this byte ends a statement.
    fn ends_statement(&self, next: u8) -> bool {
        let (tokens, is_python) = (&self.code.tokens, self.code.language == Language::Python);
        let is_in_block = |opener: &usize| tokens[*opener].text == "{" && !is_python;
        let is_whole =
            |last: &Token| last.kind != Kind::Sign || last.closes() || last.is("> ++ -- ?");
        self.open.last().is_none_or(is_in_block)
            && tokens.last().is_some_and(is_whole)
            && !b".?:+&|{}".contains(&next)
    }

    fn sign(&mut self, byte: u8, next: u8) {
        let (at, index) = (self.at, self.code.tokens.len());
        let may_be_long = b"=.>:&|+-*".contains(&next);
        let long = may_be_long.then(|| LONG_SIGNS.split(' ').find(|sign| self.has(at, sign)));
        self.take(Kind::Sign, at + long.flatten().map_or(1, str::len));
        let tokens = &mut self.code.tokens;
        let opener = match byte {
            b'(' | b'[' | b'{' => return self.open.push(index),
            b')' => "(",
            b']' => "[",
            b'}' => "{",
            b'=' if self.code.language == Language::Python && self.at == at + 1 => {
                let is_call = |opener: &usize| *opener < 2 || !tokens[opener - 2].is("def");
                if self.open.last().is_some_and(is_call) {
                    tokens[index].text = ":";
                }
                return;
            }
            _ => return,
        };
        // A few brackets that were left open inside this group end with it.
        let mut nearest = self.open.iter().rev().take(3);
        let Some(skipped) = nearest.position(|open| tokens[*open].text == opener) else {
            return self.stray(at);
        };
        let first = self.open.len() - 1 - skipped;
        (tokens[self.open[first]].partner, tokens[index].partner) = (index, self.open[first]);
        for inner in first + 1..self.open.len() {
            self.abandon(self.open[inner], index - 1);
        }
        self.open.truncate(first);
    }

    /// Takes a regular expression as a string, if one starts here.
    fn regex(&mut self) -> bool {
        let last = self.code.tokens.last();
        if self.at < self.unquoted_until
            || last.is_some_and(|last| !last.is("( , = : [ ! && || ? ; => return"))
        {
            return false;
        }
        let (mut end, mut is_in_class) = (self.at + 1, false);
        loop {
            match self.byte(end) {
                0 | b'\r' | b'\n' => {
                    self.unquoted_until = end;
                    return false;
                }
                b'/' if !is_in_class => break,
                b'\\' => end += 1,
                byte @ (b'[' | b']') => is_in_class = byte == b'[',
                _ => {}
            }
            end += 1;
        }
        self.take(Kind::Text, end + 1);
        true
    }

    fn string(&mut self, prefix: &str, depth: usize) {
        let (language, opened, mark) = (self.code.language, self.at, self.byte(self.at));
        let is_long = language != Language::JavaScript
            && self.byte(opened + 1) == mark
            && self.byte(opened + 2) == mark;
        let quote = &self.text[opened..opened + if is_long { 3 } else { 1 }];
        let hole = match (language, mark) {
            _ if depth >= MAX_NESTED_STRINGS => None,
            (Language::Python, _) if prefix.contains(['f', 'F']) => Some("{"),
            (Language::Kotlin | Language::Groovy, b'"') | (_, b'`') => Some("${"),
            _ => None,
        };
        // A tag receives the holes one by one, as a call would.
        let is_tagged = mark == b'`' && opened > 0 && is_in_word(self.byte(opened - 1));
        let joint = if is_tagged { "," } else { "+" };
        let (mut start, mut part) = (opened, opened + quote.len());
        self.at = part;
        while self.at < self.text.len() && !(self.byte(self.at) == mark && self.has(self.at, quote))
        {
            let (at, byte, next) = (self.at, self.byte(self.at), self.byte(self.at + 1));
            let is_name =
                byte == b'$' && mark == b'"' && (next.is_ascii_alphabetic() || next == b'_');
            match hole {
                _ if matches!(byte, b'\r' | b'\n') && !is_long && mark != b'`' => break,
                _ if byte == b'\\' && !(is_long && language == Language::Kotlin) => {
                    self.at += if self.has(at + 1, "\r\n") {
                        3
                    } else if next == b'{' {
                        1
                    } else {
                        2
                    };
                }
                Some("{") if byte == b'{' && next == b'{' => self.at += 2,
                Some(opener) if self.has(at, opener) || (is_name && opener != "{") => {
                    self.push(Kind::Text, &self.text[part..at], start);
                    self.push(Kind::Sign, joint, at);
                    if is_name {
                        self.at += 1;
                        self.take(
                            Kind::Word,
                            self.end_of(at + 1, |byte| is_in_word(byte) && byte != b'$'),
                        );
                    } else {
                        self.at += opener.len();
                        self.run(depth + 1);
                    }
                    self.push(Kind::Sign, joint, self.at);
                    (start, part) = (self.at, self.at);
                }
                _ => self.at += 1,
            }
        }
        self.at = self.at.min(self.text.len());
        self.push(Kind::Text, &self.text[part..self.at], start);
        if self.has(self.at, quote) {
            // Kotlin's long strings may end in more quotes than three.
            self.at += quote.len();
            while is_long && language == Language::Kotlin && self.byte(self.at) == mark {
                self.at += 1;
            }
        } else if is_long || mark == b'`' {
            self.code.unclosed.get_or_insert(opened);
        } else {
            self.stray(opened);
        }
    }
}
