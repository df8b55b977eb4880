//! Splits a script into names, strings and marks: enough to tell a call from text that only spells one.

use std::ops::Range;

use super::language::{Dialect, Language};
use crate::util::text::listed;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Token<'s> {
    Name(&'s str),
    Text(Text),
    /// Backticks and their kin, whose text a shell runs.
    Shell(Text),
    Mark(char),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text {
    /// Between the quotes.
    pub span: Range<usize>,
    pub interpolates: bool,
}

pub struct Lexer<'s> {
    source: &'s str,
    at: usize,
    language: &'static Language,
    /// Whether a `/` here would divide, and not start a regular expression.
    after_value: bool,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s str, language: &'static Language) -> Self {
        Self {
            source,
            at: 0,
            language,
            after_value: false,
        }
    }

    fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    fn is(&self, dialects: &[Dialect]) -> bool {
        dialects.contains(&self.language.dialect)
    }

    /// Up to `closer`, which is passed. A string that a line ends too early hides nothing after that line.
    fn until(&mut self, opener: Option<char>, closer: &str, is_one_line: bool) -> Range<usize> {
        let (start, mut depth) = (self.at, 0usize);
        let mut chars = self.rest().char_indices();
        while let Some((offset, c)) = chars.next() {
            let closes = self.source[start + offset..].starts_with(closer);
            if (closes && depth == 0) || (is_one_line && c == '\n') {
                self.at = start + offset + if closes { closer.len() } else { 0 };
                return start..start + offset;
            } else if c == '\\' {
                chars.next();
            }
            depth = depth + usize::from(Some(c) == opener) - usize::from(closes);
        }
        self.at = self.source.len();
        start..self.at
    }

    /// Perl's and Ruby's text between delimiters of the writer's choice.
    fn delimited(&mut self) -> Range<usize> {
        let open = self.rest().chars().next().unwrap_or(' ');
        self.at = (self.at + open.len_utf8()).min(self.source.len());
        let close = "([{<"
            .find(open)
            .and_then(|index| ")]}>".chars().nth(index));
        self.until(
            close.map(|_| open),
            close.unwrap_or(open).encode_utf8(&mut [0; 4]),
            false,
        )
    }

    /// At the opening quote.
    fn string(&mut self, quote: char, prefix: &str) -> Text {
        let is_python = self.is(&[Dialect::Python]);
        let is_triple = is_python
            && ["'''", "\"\"\""]
                .iter()
                .any(|triple| self.rest().starts_with(triple));
        let closer = &self.rest()[..if is_triple { 3 } else { 1 }];
        self.at += closer.len();
        let is_one_line = !is_triple
            && quote != '`'
            && self.is(&[Dialect::Python, Dialect::JavaScript, Dialect::Awk]);
        Text {
            span: self.until(None, closer, is_one_line),
            interpolates: match self.language.dialect {
                Dialect::Python => prefix.contains(['f', 'F']),
                Dialect::JavaScript => quote == '`',
                _ => quote != '\'',
            },
        }
    }

    fn quote_operator(&mut self, name: &str) -> Token<'s> {
        let is_bracketed = self.rest().starts_with(['(', '[', '{', '<']);
        let text = Text {
            span: self.delimited(),
            interpolates: name != "q",
        };
        if listed("s y tr", name) {
            // The replacement starts at the pattern's closing delimiter, unless each has brackets of its own.
            self.at = if is_bracketed { self.at } else { text.span.end };
            self.delimited();
        }
        match name {
            "qx" | "x" => Token::Shell(text),
            "q" | "qq" | "Q" => Token::Text(text),
            _ => Token::Mark('/'),
        }
    }

    fn name(&mut self) -> Token<'s> {
        let rest = self.rest();
        let length = rest[1..]
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .map_or(rest.len(), |end| end + 1);
        let (name, after) = rest.split_at(length);
        self.at += length;
        match after.chars().next() {
            Some(quote @ ('"' | '\'')) if self.is(&[Dialect::Python]) && name.len() <= 2 => {
                Token::Text(self.string(quote, name))
            }
            // The tag of zx, Bun and execa.
            Some('`') if self.is(&[Dialect::JavaScript]) && name == "$" => {
                Token::Shell(self.string('`', ""))
            }
            Some(c)
                if self.is(&[Dialect::Perl])
                    && listed("s y tr m q qq qw qr qx", name)
                    && "/|#!~@%:'\"([{<".contains(c) =>
            {
                self.quote_operator(name)
            }
            // `$#`, `$'` and `$"` are variables.
            Some('#' | '\'' | '"' | '`' | '/')
                if name == "$" && self.is(&[Dialect::Perl, Dialect::Ruby]) =>
            {
                self.at += 1;
                Token::Name(name)
            }
            _ => Token::Name(name),
        }
    }

    fn token(&mut self) -> Option<Token<'s>> {
        loop {
            let rest = self.rest();
            let c = rest.chars().next()?;
            if rest.starts_with(self.language.comment) {
                self.at += rest.find('\n').unwrap_or(rest.len());
            } else if self.language.comment == "//" && rest.starts_with("/*") {
                self.until(None, "*/", false);
            } else if c.is_whitespace() && c != '\n' {
                self.at += c.len_utf8();
            } else {
                return Some(self.starting_with(c));
            }
        }
    }

    fn starting_with(&mut self, c: char) -> Token<'s> {
        let (rest, is_ruby) = (self.rest(), self.is(&[Dialect::Ruby]));
        match c {
            _ if c.is_ascii_alphanumeric() || c == '_' || c == '$' => self.name(),
            '`' if self.is(&[Dialect::Ruby, Dialect::Perl, Dialect::Php]) => {
                Token::Shell(self.string(c, ""))
            }
            '`' if self.is(&[Dialect::JavaScript]) => Token::Text(self.string(c, "")),
            '"' | '\'' if c == '"' || !self.is(&[Dialect::Awk]) => Token::Text(self.string(c, "")),
            '%' if is_ruby
                && rest[1..].starts_with(['x', 'q', 'Q', 'r', 'w'])
                && rest[2..].starts_with(['(', '[', '{', '<', '|', '/', '!']) =>
            {
                self.at += 2;
                self.quote_operator(&rest[1..2])
            }
            _ => {
                self.at += c.len_utf8();
                if c == '/'
                    && !self.after_value
                    && self.is(&[
                        Dialect::JavaScript,
                        Dialect::Ruby,
                        Dialect::Perl,
                        Dialect::Awk,
                    ])
                {
                    self.until(None, "/", true);
                }
                Token::Mark(c)
            }
        }
    }
}

impl<'s> Iterator for Lexer<'s> {
    type Item = Token<'s>;

    fn next(&mut self) -> Option<Token<'s>> {
        let token = self.token()?;
        self.after_value = match &token {
            Token::Mark(mark) => ")]".contains(*mark),
            Token::Name(name) => !listed("if unless while and or not return split when", name),
            Token::Text(_) | Token::Shell(_) => true,
        };
        Some(token)
    }
}
