//! A forgiving reader for PowerShell, cmd, and bash that the real parser turns down. One pass, no recursion.
//!
//! It knows words, quotes, redirects, heredocs and pipes. Any other structure only separates commands.

mod statements;

use super::tree::{self, Node, Piece, Redirection, Token};
use super::{RedirectKind, Syntax};
use super::{Word, decode};
use crate::util::text::listed;
use statements::Nesting;
pub use statements::{Statement, Statements, bracket_depth};

const KEYWORDS: &str = "if then elif else fi while until do done esac ! { } try catch finally";

/// The commands, and whether quotes and brackets balance.
pub fn parse(source: &str, syntax: Syntax) -> (Vec<Node>, bool) {
    let mut reader = Reader::new(source, syntax);
    let mut nodes = Vec::new();
    let mut stages = Vec::new();
    while !reader.rest.is_empty() {
        let (command, separator) = reader.command();
        let continues = separator == Some('|') || (command.is_none() && separator == Some('\n'));
        stages.extend(command);
        if !(continues && !reader.rest.is_empty() || stages.is_empty()) {
            let pipeline = if stages.len() == 1 {
                stages.remove(0)
            } else {
                Node::Pipeline(std::mem::take(&mut stages))
            };
            nodes.push(if separator == Some('&') {
                Node::Background(Box::new(pipeline))
            } else {
                pipeline
            });
        }
    }
    (nodes, reader.balanced)
}

/// All of `source` as one POSIX word.
pub fn word(source: &str) -> Token {
    let mut reader = Reader::new(source, Syntax::Posix);
    let mut token = Token::new();
    while let Some(c) = reader.next() {
        reader.unquoted(c, &mut token);
    }
    token
}

pub fn heredoc(body: &str, expands: bool, strip_tabs: bool) -> Token {
    let stripped = strip_tabs.then(|| {
        body.split_inclusive('\n')
            .map(|line| line.trim_start_matches('\t'))
            .collect::<String>()
    });
    let body = stripped.as_deref().unwrap_or(body);
    let mut token = vec![Piece::Quoted(if expands { "" } else { body }.into())];
    if expands {
        Reader::new(body, Syntax::Posix).interpolated(None, &mut token);
    }
    token
}

struct Reader<'s> {
    rest: &'s str,
    syntax: Syntax,
    balanced: bool,
    /// Once this line has had a heredoc: the length of the text after that line, and the text after the bodies.
    after_heredocs: Option<(usize, &'s str)>,
    nesting: Nesting,
}

impl<'s> Reader<'s> {
    fn new(source: &'s str, syntax: Syntax) -> Self {
        Self {
            rest: source,
            syntax,
            balanced: true,
            after_heredocs: None,
            nesting: Nesting::default(),
        }
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'s str {
        let (taken, rest) = self
            .rest
            .split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn skip_blanks(&mut self) {
        self.take_while(|c| c.is_whitespace() && c != '\n');
    }

    /// One simple command, and what ended it: `|`, `&`, a newline, or `;` for any other separator.
    fn command(&mut self) -> (Option<Node>, Option<char>) {
        let (mut words, mut redirects) = (Vec::new(), Vec::new());
        let powershell = self.syntax == Syntax::PowerShell;
        let separator = loop {
            self.skip_blanks();
            if powershell && words.is_empty() {
                words.extend(self.powershell_assignment().into_iter().flatten());
            }
            let after_descriptor = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
            if self.eat("&&") || self.eat("||") || self.eat(";") {
                break Some(';');
            } else if self.eat("|&") || self.eat("|") {
                break Some('|');
            } else if self.eat("\n") {
                if let Some((_, after)) = self
                    .after_heredocs
                    .take()
                    .filter(|(line_end, _)| self.rest.len() == *line_end)
                {
                    self.rest = after;
                }
                break Some('\n');
            } else if self.rest.is_empty() {
                break None;
            } else if powershell && self.eat("<#") {
                self.rest = self.rest.split_once("#>").map_or("", |(_, after)| after);
            } else if self.rest.starts_with('#') && self.syntax != Syntax::Cmd {
                self.take_while(|c| c != '\n');
            } else if self.rest.starts_with("&>")
                || (after_descriptor.starts_with(['<', '>'])
                    && !after_descriptor[1..].starts_with('('))
            {
                self.rest = after_descriptor.trim_start_matches('&');
                redirects.extend(self.redirect());
            } else if self.eat("&") {
                // Before a command, PowerShell's `&` calls it.
                if !(powershell && words.is_empty()) {
                    break Some(if self.syntax == Syntax::Cmd { ';' } else { '&' });
                }
            } else if self.rest.starts_with(if powershell {
                &['{', '}', ')'][..]
            } else {
                &['(', ')'][..]
            }) {
                self.nesting.note(&self.rest[..1]);
                self.next();
                break Some(';');
            } else {
                let token = self.token();
                if let [Piece::Bare(word)] = &token[..]
                    && (words.is_empty() || (words.len() == 2 && word == "{"))
                {
                    self.nesting.note(word);
                }
                let is_keyword = words.is_empty()
                    && matches!(&token[..], [Piece::Bare(word)] if listed(KEYWORDS, word));
                if !is_keyword && !token.is_empty() {
                    words.push(token);
                }
            }
        };
        (
            (!words.is_empty() || !redirects.is_empty())
                .then_some(Node::Simple { words, redirects }),
            separator,
        )
    }

    /// `$env:X = v` as `export X=v`, and `$x = Get-Thing` as `x=$(Get-Thing)`.
    fn powershell_assignment(&mut self) -> Option<Vec<Token>> {
        let rest = self.rest.strip_prefix('$')?;
        let (name, rest) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_:".contains(c))?);
        self.rest = rest
            .trim_start_matches([' ', '+'])
            .strip_prefix('=')?
            .trim_start_matches(' ');
        let in_environment = name
            .get(..4)
            .filter(|scope| scope.eq_ignore_ascii_case("env:"))
            .map(|_| name[4..].to_uppercase());
        let mut assignment = vec![Piece::Bare(format!(
            "{}=",
            in_environment.as_deref().unwrap_or(name)
        ))];
        if self.rest.starts_with(char::is_alphabetic) {
            assignment.push(Piece::Substitution {
                code: self.take_while(|c| c != ';' && c != '\n').into(),
                quoted: true,
            });
        } else {
            assignment.extend(self.token());
        }
        Some(
            in_environment
                .map(|_| vec![Piece::Bare("export".into())])
                .into_iter()
                .chain([assignment])
                .collect(),
        )
    }

    fn redirect(&mut self) -> Option<Redirection> {
        let operator = self.take_while(|c| matches!(c, '<' | '>'));
        let (duplicates, strip_tabs) = (self.eat("&"), operator == "<<" && self.eat("-"));
        self.eat("|");
        self.skip_blanks();
        let target = self.token();
        match operator {
            "<<" => Some(Redirection::Text(self.heredoc_body(&target, strip_tabs))),
            "<<<" => Some(Redirection::Text(target)),
            _ if duplicates && matches!(&target[..], [Piece::Bare(word)] if word.len() == 1) => {
                None
            }
            "<" => Some(Redirection::File(RedirectKind::Read, target)),
            ">" => Some(Redirection::File(RedirectKind::Write, target)),
            _ => Some(Redirection::File(RedirectKind::Append, target)),
        }
    }

    fn heredoc_body(&mut self, delimiter: &Token, strip_tabs: bool) -> Token {
        let text_of = |piece: &Piece| match piece {
            Piece::Bare(text) | Piece::Quoted(text) => text.clone(),
            Piece::Escaped(c) => c.to_string(),
            _ => String::new(),
        };
        let terminator: String = delimiter.iter().map(text_of).collect();
        let (line_end, text) = self.after_heredocs.unwrap_or_else(|| {
            let text = self.rest.split_once('\n').map_or("", |(_, text)| text);
            (text.len(), text)
        });
        let ends = |line: &&str| {
            line.trim_start_matches(if strip_tabs { &['\t'][..] } else { &[] })
                .trim_end_matches(['\r', '\n'])
                == terminator
        };
        let (body, rest) = text.split_at(
            text.split_inclusive('\n')
                .take_while(|line| !ends(line))
                .map(str::len)
                .sum(),
        );
        self.after_heredocs = Some((
            line_end,
            rest.split_once('\n').map_or("", |(_, after)| after),
        ));
        heredoc(body, matches!(&delimiter[..], [Piece::Bare(_)]), strip_tabs)
    }

    fn token(&mut self) -> Token {
        let mut token = Token::new();
        while let Some(c) = self.rest.chars().next() {
            let powershell = self.syntax == Syntax::PowerShell;
            if matches!(c, '<' | '>') && self.rest[1..].starts_with('(') {
                self.rest = &self.rest[2..];
                token.push(Piece::Process {
                    code: self.bracketed('(', ')').into(),
                    receives: c == '>',
                });
            } else if c == '(' && powershell {
                let is_method =
                    matches!(token.last(), Some(Piece::Bare(name)) if name.contains(['.', ':']));
                if !is_method && !token.is_empty() {
                    break;
                }
                self.next();
                let code = self.bracketed('(', ')');
                token.push(if is_method {
                    Piece::Quoted(format!("({code})"))
                } else {
                    Piece::Substitution {
                        code: code.into(),
                        quoted: true,
                    }
                });
            } else if powershell && self.eat("@{") {
                // A hashtable is one argument, of which only the substitutions and variables matter.
                let table = self.bracketed('{', '}');
                Reader::new(table, Syntax::PowerShell).interpolated(None, &mut token);
            } else if c.is_whitespace() || ";&|<>()".contains(c) || (powershell && "{}".contains(c))
            {
                break;
            } else {
                self.next();
                self.unquoted(c, &mut token);
            }
        }
        token
    }

    fn unquoted(&mut self, c: char, token: &mut Token) {
        match (c, self.syntax) {
            ('\'', Syntax::Posix | Syntax::PowerShell) => {
                let text = self.take_while(|c| c != '\'');
                self.balanced &= self.eat("'");
                tree::push_text(
                    token,
                    &if self.syntax == Syntax::Posix {
                        text.into()
                    } else {
                        text.replace('\\', "/")
                    },
                    true,
                );
            }
            ('"', _) => self.interpolated(Some('"'), token),
            ('$', Syntax::Posix) if self.rest.starts_with('\'') => self.escaped_string(token),
            _ => self.character(c, false, token),
        }
    }

    /// `$'...'`, from its opening quote.
    fn escaped_string(&mut self, token: &mut Token) {
        let body = &self.rest[1..];
        let mut is_escaped = false;
        let end = body.find(|c| {
            let closes = c == '\'' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            closes
        });
        self.balanced &= end.is_some();
        self.rest = end.map_or("", |end| &body[end + 1..]);
        let text = decode::unescaped(Word::literal(&body[..end.unwrap_or(body.len())]));
        tree::push_text(token, &text.text, true);
    }

    fn interpolated(&mut self, closer: Option<char>, token: &mut Token) {
        tree::push_text(token, "", true);
        while let Some(c) = self.next() {
            if Some(c) == closer {
                return;
            }
            self.character(c, true, token);
        }
        self.balanced &= closer.is_none();
    }

    /// What means the same inside and outside double quotes.
    fn character(&mut self, c: char, quoted: bool, token: &mut Token) {
        match (c, self.syntax) {
            ('\\', Syntax::Posix) => tree::push_escape(token, self.next().unwrap_or('\\'), quoted),
            ('\\', _) => tree::push_text(token, "/", quoted),
            ('`', Syntax::PowerShell) | ('^', Syntax::Cmd) => {
                self.eat("\r");
                token.extend(
                    self.next()
                        .filter(|c| *c != '\n')
                        .map(|c| Piece::Quoted(c.into())),
                );
            }
            ('`', Syntax::Posix) => token.push(Piece::Substitution {
                code: tree::backticked(self.bracketed('`', '`')),
                quoted,
            }),
            ('$', Syntax::Posix | Syntax::PowerShell) => self.dollar(quoted, token),
            ('%', Syntax::Cmd)
                if self
                    .rest
                    .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
                    .starts_with('%') =>
            {
                token.push(Piece::Variable {
                    name: self.take_while(|c| c != '%').to_uppercase(),
                    quoted,
                });
                self.next();
            }
            _ => tree::push_text(token, c.encode_utf8(&mut [0; 4]), quoted),
        }
    }

    fn dollar(&mut self, quoted: bool, token: &mut Token) {
        let name_character = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if self.eat("(") {
            let code = self.bracketed('(', ')');
            let is_arithmetic = code.starts_with('(') && code.ends_with(')') && !code.contains(';');
            token.push(if is_arithmetic {
                Piece::Opaque(format!("$({code})"))
            } else {
                Piece::Substitution {
                    code: code.into(),
                    quoted,
                }
            });
        } else if self.eat("{") {
            token.push(tree::parameter(
                &format!("${{{}}}", self.bracketed('{', '}')),
                quoted,
            ));
        } else if self.syntax == Syntax::PowerShell
            && self
                .rest
                .get(..4)
                .is_some_and(|scope| scope.eq_ignore_ascii_case("env:"))
        {
            self.rest = &self.rest[4..];
            token.push(Piece::Variable {
                name: self.take_while(name_character).to_uppercase(),
                quoted,
            });
        } else if self.rest.starts_with(name_character) {
            token.push(Piece::Variable {
                name: self.take_while(name_character).into(),
                quoted,
            });
        } else {
            tree::push_text(token, "$", true);
        }
    }

    /// The text up to the bracket that closes one already read.
    fn bracketed(&mut self, open: char, close: char) -> &'s str {
        let start = self.rest;
        let (mut depth, mut quote) = (1usize, None);
        while let Some(c) = self.next() {
            match (c, quote) {
                ('\\', None | Some('"')) if self.syntax == Syntax::Posix => drop(self.next()),
                (_, Some(opened)) => quote = Some(opened).filter(|opened| *opened != c),
                ('\'' | '"', None) if open != close => quote = Some(c),
                ('<', None) if self.rest.starts_with("<'") || self.rest.starts_with("<\"") => {
                    self.skip_quoted_heredoc()
                }
                _ if c == close && depth == 1 => {
                    return &start[..start.len() - self.rest.len() - 1];
                }
                _ if c == close => depth -= 1,
                _ if c == open => depth += 1,
                _ => {}
            }
        }
        self.balanced = false;
        start
    }

    /// A heredoc's body may hold lone quotes and brackets.
    fn skip_quoted_heredoc(&mut self) {
        self.rest = &self.rest[2..];
        let terminator = self.take_while(|c| !"'\"\n".contains(c));
        self.rest = self
            .rest
            .split_once(&format!("\n{terminator}"))
            .map_or("", |(_, after)| after);
    }
}
