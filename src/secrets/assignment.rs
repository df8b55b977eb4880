//! A name and the value given to it on one line, in the syntax of most languages and settings files.

use super::anchors::Anchors;
use super::values::is_word;
use super::{ahead, behind, leading, trailing};
use crate::util::text::listed;

/// How far a value is read in order to judge it.
const REACH: usize = 400;
const MAX_NAME: usize = 96;
pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];
const BLANKS: [char; 2] = [' ', '\t'];

pub struct Assignment<'t> {
    pub name: &'t str,
    pub operator: &'static str,
    /// No quote, bracket or type stands between the name and the operator.
    pub is_direct: bool,
    /// Not even a space stands on either side of the operator.
    pub is_tight: bool,
    pub is_quoted: bool,
    /// The offset of the value, inside any quote.
    pub start: usize,
    /// Up to the closing quote; when bare, up to white space or any quote.
    pub value: &'t str,
    /// The line from the value on.
    pub rest: &'t str,
    before: &'t str,
}

impl<'t> Assignment<'t> {
    /// Where the name that holds the offset `at` ends, and what is assigned to it.
    pub fn around(text: &'t str, at: usize) -> (usize, Option<Self>) {
        let end = at + leading(&text[at..], is_in_name).len();
        (end, Self::after_name(text, end))
    }

    /// Calls `visit` with each assignment whose name holds a word such as `key` or `token`.
    pub fn each_telling(text: &'t str, mut visit: impl FnMut(Self)) {
        static WORDS: Anchors = Anchors::new(&[
            "pass",
            "pwd",
            "secret",
            "token",
            "credential",
            "key",
            "auth",
            "bearer",
            "dsn",
        ]);
        let mut name_end = 0;
        WORDS.scan(text, |_, _, at| {
            if at >= name_end {
                let assigned;
                (name_end, assigned) = Self::around(text, at);
                assigned.into_iter().for_each(&mut visit);
            }
            name_end
        });
    }

    fn after_name(text: &'t str, name_end: usize) -> Option<Self> {
        let next = text[name_end..].trim_start_matches(BLANKS).bytes().next()?;
        b"=:?\"'`\\[]s".contains(&next).then_some(())?;
        let line = ahead(text, name_end, REACH);
        let closed = line
            .trim_start_matches('\\')
            .trim_start_matches(QUOTES)
            .trim_start_matches(['[', ']']);
        let untyped = without_type(closed).unwrap_or(closed);
        let signed = untyped.trim_start_matches(BLANKS);
        let operator = [":=", "=>", "?=", "=", ":"]
            .into_iter()
            .find(|operator| signed.starts_with(operator))?;
        let spaced = &signed[operator.len()..];
        if spaced.starts_with(['=', ':']) || spaced.starts_with("//") {
            return None;
        }
        let name = trailing(behind(text, name_end, MAX_NAME), is_in_name);
        // In `${NAME:+word}` the word stands in for the value, and in `${NAME:?word}` it is an error message.
        if spaced.starts_with(['+', '?']) && text[..name_end - name.len()].ends_with("${") {
            return None;
        }
        let opened = spaced.trim_start_matches(BLANKS);
        let (quote, rest) =
            opening_quote(opened).map_or((None, opened), |(quote, rest)| (Some(quote), rest));
        let value = match quote {
            Some(quote) => rest.split(quote).next(),
            None => rest
                .split(|c: char| c.is_whitespace() || QUOTES.contains(&c))
                .next(),
        };
        Some(Self {
            name,
            operator,
            is_direct: untyped.len() == line.len(),
            is_tight: opened.len() + operator.len() == line.len(),
            is_quoted: quote.is_some(),
            start: name_end + line.len() - rest.len(),
            value: value?.trim_end_matches('\\'),
            rest,
            before: &text[..name_end + line.len() - rest.len()],
        })
    }

    /// The value as far as `length`, or to its true end when it goes on beyond what was read.
    pub fn span(&self, text: &str, length: usize) -> std::ops::Range<usize> {
        let end = self.start + length;
        let is_cut = length == self.rest.len();
        let unread = |byte: u8| !byte.is_ascii_whitespace() && !b"\0\"'`".contains(&byte);
        self.start
            ..end
                + if is_cut {
                    leading(&text[end..], unread).len()
                } else {
                    0
                }
    }

    /// In `${NAME:-word}` and `${NAME:=word}`, the word.
    pub fn shell_default(&self) -> Option<std::ops::Range<usize>> {
        let lead = self
            .before
            .strip_suffix(self.operator)?
            .strip_suffix(self.name)?;
        let word = if self.operator == ":=" {
            self.value
        } else {
            self.value.strip_prefix('-')?
        };
        let start = self.start + self.value.len() - word.len();
        lead.ends_with("${")
            .then(|| start..start + word.find('}').unwrap_or(word.len()))
    }

    /// Whether a bare value stands inside a string that opened earlier on its line.
    pub fn is_in_string(&self) -> bool {
        let (mut open, mut is_escaped) = (None, false);
        for c in behind(self.before, self.before.len(), REACH).chars() {
            if !is_escaped && QUOTES.contains(&c) && open.is_none_or(|quote| quote == c) {
                open = open.xor(Some(c));
            }
            is_escaped = c == '\\' && !is_escaped;
        }
        open.is_some_and(|quote| self.rest.contains(quote))
    }
}

pub(super) fn is_in_name(byte: u8) -> bool {
    is_word(byte) || byte == b'.'
}

/// The quote that opens a string, after a prefix such as `r#` or one backslash, and the text after it.
pub(super) fn opening_quote(text: &str) -> Option<(char, &str)> {
    let prefix = leading(text, |byte| b"bBfFrRuUL@#\\".contains(&byte)).len();
    let quote = text[prefix..]
        .chars()
        .next()
        .filter(|c| prefix <= 3 && QUOTES.contains(c))?;
    let inside = &text[prefix + 1..];
    Some((
        quote,
        inside
            .strip_prefix(quote)
            .and_then(|rest| rest.strip_prefix(quote))
            .unwrap_or(inside),
    ))
}

/// What follows a type such as `: Optional[str]`, when a string is assigned there.
fn without_type(text: &str) -> Option<&str> {
    let typed = text.trim_start_matches(BLANKS);
    let (annotation, value) = typed
        .strip_prefix(':')
        .or_else(|| typed.strip_prefix("string"))?
        .split_once('=')?;
    opening_quote(value.trim_start_matches(BLANKS))?;
    let joined = annotation
        .trim()
        .replace("'static ", "")
        .replace(" | ", "|")
        .replace(", ", ",");
    let is_type = joined
        .bytes()
        .all(|byte| is_in_name(byte) || b"&[]<>|,?:".contains(&byte));
    (is_type && joined.len() <= 40).then(|| &text[text.len() - value.len() - 1..])
}

/// A name's words in lower case, split at separators and at the humps of camel case.
pub fn words(name: &str) -> Vec<String> {
    let (bytes, mut words) = (name.as_bytes(), vec![String::new()]);
    for (index, byte) in bytes.iter().enumerate() {
        let follows_lower = index > 0 && bytes[index - 1].is_ascii_lowercase();
        let leads_lower = bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        if !byte.is_ascii_alphabetic()
            || (byte.is_ascii_uppercase() && (follows_lower || leads_lower))
        {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| byte.is_ascii_alphabetic()) {
            word.push(char::from(byte.to_ascii_lowercase()));
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether a name such as `stripeApiKey` holds a secret, unlike `token_url`, which describes one.
pub fn is_secret_name(name: &str) -> bool {
    const SECRETS: &str = "password passwords passwd pwd passphrase secret secrets token tokens credential credentials \
        apikey apikeys privatekey secretkey accesskey authtoken pgpassword bearer auth authorization dsn";
    const KINDS_OF_KEY: &str = "api access secret private signing encryption master client app session account storage \
        license webhook service";
    let words = words(name);
    let is_key = |pair: &[String]| listed("key keys", &pair[1]) && listed(KINDS_OF_KEY, &pair[0]);
    (words.iter().any(|word| listed(SECRETS, word)) || words.windows(2).any(is_key))
        && !is_description(name)
}

/// Whether a name's last word makes it a fact about something, as in `token_url`.
pub fn is_description(name: &str) -> bool {
    const DESCRIPTIONS: &str = "url urls uri endpoint host hostname domain port name names type types kind path paths \
        file files filename dir directory folder location length len size count limit min max ttl timeout expiry expires \
        expiration lifetime format version algorithm alg method mode scheme provider backend class header field label \
        prefix suffix pattern regex policy scope scopes issuer audience region arn ref env var enabled required id ids \
        user username email message error hint description";
    words(name)
        .last()
        .is_some_and(|last| listed(DESCRIPTIONS, last))
}
