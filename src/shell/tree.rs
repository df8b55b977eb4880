//! What both parsers produce. A substitution keeps its body as text and is parsed when it is followed, so nesting is
//! bounded in one place and a body that one parser drops cannot be lost.

use std::rc::Rc;

use super::RedirectKind;

#[derive(Debug)]
pub enum Node {
    /// Leading assignments are among the words.
    Simple {
        words: Vec<Token>,
        redirects: Vec<Redirection>,
    },
    Pipeline(Vec<Node>),
    Group {
        body: Vec<Node>,
        subshell: bool,
        redirects: Vec<Redirection>,
    },
    /// Joined by `&&` and `||`.
    Chain(Vec<Node>),
    /// Exactly one of these runs.
    OneOf(Vec<Node>),
    Background(Box<Node>),
    For {
        variable: String,
        values: Vec<Token>,
        body: Vec<Node>,
    },
    Function {
        name: String,
        body: Rc<Node>,
    },
    /// Words that are expanded but not run, such as the subject of a `case`.
    Words(Vec<Token>),
}

#[derive(Debug)]
pub enum Redirection {
    File(RedirectKind, Token),
    /// A heredoc or here-string.
    Text(Token),
}

pub type Token = Vec<Piece>;

#[derive(Debug, Clone)]
pub enum Piece {
    /// Unquoted text, in which braces, globs and a leading `~` are live.
    Bare(String),
    Quoted(String),
    /// An unquoted backslash and the name character after it: an escape, or a Windows path separator.
    Escaped(char),
    Variable {
        name: String,
        quoted: bool,
    },
    Substitution {
        code: String,
        quoted: bool,
    },
    /// `<(code)`, or `>(code)` when it `receives`.
    Process {
        code: String,
        receives: bool,
    },
    /// Arithmetic or `${name…}` with an operator, by its source text.
    Opaque(String),
}

/// Appends literal text, joining it to a previous piece of the same kind.
pub fn push_text(token: &mut Token, text: &str, quoted: bool) {
    match token.last_mut() {
        Some(Piece::Quoted(last)) if quoted => last.push_str(text),
        Some(Piece::Bare(last)) if !quoted => last.push_str(text),
        _ if quoted => token.push(Piece::Quoted(text.into())),
        _ => token.push(Piece::Bare(text.into())),
    }
}

/// Appends what a POSIX shell makes of a backslash before `escaped`.
pub fn push_escape(token: &mut Token, escaped: char, quoted: bool) {
    match escaped {
        '\n' => {}
        '$' | '`' | '"' | '\\' => push_text(token, escaped.encode_utf8(&mut [0; 4]), true),
        _ if quoted => push_text(token, &format!("\\{escaped}"), true),
        _ if escaped.is_ascii_alphanumeric() || matches!(escaped, '.' | '_') => {
            token.push(Piece::Escaped(escaped))
        }
        _ => push_text(token, escaped.encode_utf8(&mut [0; 4]), true),
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// `$name`, `${name}` or another expansion, from its source text.
pub fn parameter(source: &str, quoted: bool) -> Piece {
    let name = source
        .strip_prefix("${")
        .and_then(|rest| rest.strip_suffix('}'))
        .or(source.strip_prefix('$'))
        .unwrap_or(source);
    // `${name:?}` is the careful way to write `$name`.
    let name = name
        .split_once(":?")
        .filter(|(_, note)| !note.contains(['$', '`']))
        .map_or(name, |(name, _)| name);
    if is_name(name) || name.len() == 1 {
        Piece::Variable {
            name: name.into(),
            quoted,
        }
    } else {
        Piece::Opaque(source.into())
    }
}

/// The code between backticks, where a backslash quotes a nested backtick.
pub fn backticked(body: &str) -> String {
    body.split(r"\\")
        .map(|part| part.replace(r"\`", "`").replace(r"\$", "$"))
        .collect::<Vec<_>>()
        .join(r"\")
}
