//! The expression language of GitHub Actions, as far as needed to tell which values an expression reads.

use std::ops::Range;

/// Stands in a context's path for an index that is itself an expression.
pub const COMPUTED: &str = "?";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Token<'t> {
    /// The steps of a path such as `github.event['issue'].title`, in lower case.
    Context(Vec<String>),
    /// A function's name in lower case. Its `(` follows.
    Call(String),
    /// Without its quotes.
    Text(&'t str),
    /// An operator, a bracket, a number, a keyword, or a property of a call's result.
    Other(&'t str),
}

#[derive(Debug, Clone)]
pub struct Expression<'t> {
    /// In the text that it was found in, with its braces.
    pub span: Range<usize>,
    pub source: &'t str,
    pub tokens: Vec<Token<'t>>,
}

/// Each `${{ }}` of a text. One that is never closed runs to the end.
pub fn expressions(text: &str) -> Vec<Expression<'_>> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find("${{").map(|offset| from + offset) {
        let body = &text[start + 3..];
        let mut quoted = false;
        let close = body.bytes().enumerate().position(|(at, byte)| {
            quoted ^= byte == b'\'';
            !quoted && body.as_bytes()[at..].starts_with(b"}}")
        });
        from = close.map_or(text.len(), |close| start + close + 5);
        found.push(Expression {
            span: start..from,
            ..Expression::bare(&body[..close.unwrap_or(body.len())])
        });
    }
    found
}

/// The expressions of an `if`, where the braces are optional.
pub fn condition(text: &str) -> Vec<Expression<'_>> {
    if text.contains("${{") {
        expressions(text)
    } else {
        vec![Expression::bare(text)]
    }
}

impl<'t> Expression<'t> {
    fn bare(source: &'t str) -> Self {
        let (mut tokens, mut rest) = (Vec::new(), source.trim());
        while let Some(first) = rest.chars().next() {
            let (token, after) = if first == '\'' {
                let (text, after) = quoted(rest);
                (Token::Text(text), after)
            } else if first.is_ascii_alphabetic() || first == '_' {
                named(rest, tokens.last() == Some(&Token::Other(".")))
            } else {
                let is_pair = ["==", "!=", "<=", ">=", "&&", "||"]
                    .iter()
                    .any(|pair| rest.starts_with(pair));
                let (symbol, after) = rest.split_at(if is_pair {
                    2
                } else {
                    name(rest).0.len().max(first.len_utf8())
                });
                (Token::Other(symbol), after)
            };
            tokens.push(token);
            rest = after.trim_start();
        }
        Self {
            span: 0..source.len(),
            source: source.trim(),
            tokens,
        }
    }

    pub fn contexts(&self) -> impl Iterator<Item = &[String]> {
        self.tokens.iter().filter_map(|token| {
            if let Token::Context(path) = token {
                Some(&path[..])
            } else {
                None
            }
        })
    }

    /// Whether it gives the same in every run.
    pub fn is_constant(&self) -> bool {
        let varies = |token: &Token| match token {
            Token::Context(_) => true,
            Token::Call(name) => matches!(
                name.as_str(),
                "success" | "failure" | "always" | "cancelled" | "hashfiles" | "fromjson"
            ),
            Token::Text(_) | Token::Other(_) => false,
        };
        !self.tokens.is_empty() && !self.tokens.iter().any(varies)
    }

    /// Whether it can only give `true` or `false`: a comparison, a negation, or one call of a test.
    pub fn is_boolean(&self) -> bool {
        let wrapping = self
            .tokens
            .iter()
            .take_while(|token| **token == Token::Other("("))
            .count();
        let (mut depth, mut compares, mut ends_of_calls) = (0usize, false, Vec::new());
        for (index, token) in self.tokens.iter().enumerate() {
            match token {
                Token::Other("&&" | "||") => return false,
                Token::Other("(" | "[") => depth += 1,
                Token::Other(")" | "]") => {
                    depth = depth.saturating_sub(1);
                    ends_of_calls.extend((depth == wrapping).then_some(index));
                }
                Token::Other("==" | "!=" | "<" | ">" | "<=" | ">=") => {
                    compares |= depth <= wrapping
                }
                _ => {}
            }
        }
        compares
            || match self.tokens.get(wrapping) {
                Some(Token::Call(name)) => {
                    matches!(name.as_str(), "contains" | "startswith" | "endswith")
                        && ends_of_calls
                            .first()
                            .is_some_and(|end| end + wrapping + 1 == self.tokens.len())
                }
                first => first == Some(&Token::Other("!")),
            }
    }
}

fn name(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-')
            .unwrap_or(text.len()),
    )
}

/// The string that `text` starts with, in which `''` is a quote, and what follows it.
fn quoted(text: &str) -> (&str, &str) {
    let mut from = 1;
    while let Some(quote) = text[from..].find('\'').map(|offset| from + offset) {
        if !text[quote + 1..].starts_with('\'') {
            return (&text[1..quote], &text[quote + 1..]);
        }
        from = quote + 2;
    }
    (&text[1..], "")
}

fn named(text: &str, is_property: bool) -> (Token<'_>, &str) {
    let (head, mut rest) = name(text);
    let lowered = head.to_ascii_lowercase();
    if is_property || matches!(lowered.as_str(), "true" | "false" | "null") {
        return (Token::Other(head), rest);
    }
    if rest.trim_start().starts_with('(') {
        return (Token::Call(lowered), rest);
    }
    let mut path = vec![lowered];
    loop {
        let (step, after) = match rest
            .trim_start()
            .split_at_checked(1)
            .map(|(mark, after)| (mark, after.trim_start()))
        {
            Some((".", after)) => wildcard_or_name(after),
            Some(("[", inside)) => {
                let is_quoted = inside.starts_with('\'');
                let (index, after) = if is_quoted {
                    quoted(inside)
                } else {
                    wildcard_or_name(inside)
                };
                let is_fixed = is_quoted || index == "*" || index.parse::<u32>().is_ok();
                let Some(after) = after.trim_start().strip_prefix(']').filter(|_| is_fixed) else {
                    path.push(COMPUTED.to_owned());
                    break;
                };
                (index, after)
            }
            _ => break,
        };
        path.push(step.to_ascii_lowercase());
        rest = after;
    }
    (Token::Context(path), rest)
}

fn wildcard_or_name(text: &str) -> (&str, &str) {
    if text.starts_with('*') {
        text.split_at(1)
    } else {
        name(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn index_syntax_is_dots_and_strings_hide_braces() {
        let found =
            expressions("a ${{ format('}}''', GitHub['Event'].commits[0].*, env[matrix.x]).y }} b");
        let paths: Vec<_> = found[0].contexts().map(|path| path.join(".")).collect();
        assert_eq!(paths, ["github.event.commits.0.*", "env.?", "matrix.x"]);
    }

    #[test]
    fn only_tests_are_boolean() {
        for source in [
            "a == 'b'",
            "!a",
            "(a != b)",
            "contains(a, format('{0}', b))",
            "(startsWith(a, 'b'))",
        ] {
            assert!(Expression::bare(source).is_boolean(), "{source}");
        }
        for source in [
            "a",
            "a == b && c",
            "format('{0}', a, b == c)",
            "toJSON(!a)",
            "a['==']",
            "(format(a, b == c))",
        ] {
            assert!(!Expression::bare(source).is_boolean(), "{source}");
        }
    }

    #[test]
    fn any_text_gives_spans_that_lie_in_it() {
        let pieces = [
            "${{", "}}", "'", "a", ".", "[", "]", "(", ")", " ", "é", "*", "==", "1",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..14))
                .filter_map(|_| random.choice(pieces))
                .collect();
            for expression in expressions(&text) {
                expression.is_boolean();
                assert!(text[expression.span].starts_with("${{"), "{text}");
            }
        }
    }
}
