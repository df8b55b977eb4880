//! Values that stand apart from the name that tells of them: behind a fallback, on the next line, after a mere space,
//! in a call, or in the second half of a pair. Any string can stand in such places, so only a generated one counts.

use std::ops::Range;

use super::assignment::{self, Assignment, QUOTES, is_in_name, opening_quote};
use super::values::{self, is_word};
use super::{Language, Search, ahead, behind, context, leading, named, trailing};
use crate::util::text::listed;

const REACH: usize = 600;
const FALLBACKS: [&str; 8] = [
    "||=",
    "??=",
    "||",
    "??",
    "?:",
    "or ",
    ".unwrap_or(",
    ".orElse(",
];
/// What a method or an option that takes a secret may be called, apart from its last word. `getSecret` and
/// `--starting-token` take none.
const SETTER_WORDS: &str = "set with use api access secret private signing client consumer app auth oauth bearer bot \
    refresh session personal license store key proxy admin db deploy registry";

/// A value, and how many bytes there are from its start to the end of the window that it was found in.
type Value<'t> = (&'t str, usize);

fn window(text: &str, start: usize) -> &str {
    &text[start..text.floor_char_boundary(start + REACH)]
}

fn span(start: usize, window: &str, (value, left): Value) -> Range<usize> {
    let start = start + window.len() - left;
    start..start + value.len()
}

fn string(text: &str) -> Option<Value<'_>> {
    let (quote, inside) = opening_quote(text.trim_start())?;
    Some((
        inside.split_once(quote)?.0.trim_end_matches('\\'),
        inside.len(),
    ))
}

fn word(text: &str) -> Option<Value<'_>> {
    let value = leading(text, |byte| is_word(byte) || b"/+=~.".contains(&byte));
    let ends = |c: char| c.is_whitespace() || QUOTES.contains(&c) || c == '<';
    text[value.len()..]
        .chars()
        .next()
        .is_none_or(ends)
        .then_some((value, text.len()))
}

/// `|| "..."` and its kin, after the brackets that close a look-up.
fn fallback(text: &str) -> Option<Value<'_>> {
    let text = text.trim_start_matches(['"', '\'', ')', ']']).trim_start();
    string(
        FALLBACKS
            .iter()
            .find_map(|joint| text.strip_prefix(joint))?,
    )
}

/// C#'s `{ get; set; } = "..."`.
fn property(text: &str) -> Option<Value<'_>> {
    let (_, rest) = text.strip_prefix(" { get;")?.split_once('}')?;
    string(rest.trim_start().strip_prefix('=')?)
}

/// `#define NAME "..."`, `ENV NAME ...` and `--name ...`. In a sentence, what follows "token" is as often an id.
fn spaced<'t>(text: &'t str, name: &str, lead: &str, is_code: bool) -> Option<Value<'t>> {
    let rest = text
        .strip_prefix([' ', '\t'])?
        .trim_start_matches([' ', '\t']);
    let starts_line = || lead.trim().is_empty();
    if name.starts_with("--") {
        // `--secret` names one that is kept elsewhere.
        return string(rest)
            .or_else(|| word(rest))
            .filter(|_| name != "--secret" && takes_secret(name));
    }
    if rest.starts_with(QUOTES) || rest.starts_with("@\"") {
        string(rest)
            .filter(|_| starts_line() || name == "PASSWORD" || assignment::words(name).len() > 1)
    } else {
        let is_setting = || name.contains('_') && (values::is_upper_snake(name) || starts_line());
        word(rest).filter(|_| !is_code && is_setting())
    }
}

fn takes_secret(name: &str) -> bool {
    let words = assignment::words(name);
    words
        .iter()
        .rev()
        .skip(1)
        .all(|word| listed(SETTER_WORDS, word) || listed(context::SERVICES, word))
}

/// `</key><string>...` in a property list, and `</name><value>...`.
fn next_element(text: &str) -> Option<Value<'_>> {
    let pairs = [
        ("</key>", "<string>"),
        ("</key>", "<value>"),
        ("</name>", "<value>"),
        ("</param-name>", "<param-value>"),
    ];
    let rest = pairs
        .iter()
        .find_map(|(close, open)| text.strip_prefix(close)?.trim_start().strip_prefix(open))?
        .trim_start();
    Some((rest.split_once('<')?.0.trim_end(), rest.len()))
}

/// `<apiToken>...`, `name="apiToken" value="..."` or the same as two keys of a map, and `setenv("API_TOKEN", "...")`.
fn labelled<'t>(text: &'t str, lead: &str) -> Option<Value<'t>> {
    const LABELS: [&str; 7] = [
        "key=", "name=", "name:", "name\":", "key:", "key\":", "Name=",
    ];
    text.starts_with(['"', '\'', '`', '>', '\r', '\n'])
        .then_some(())?;
    let opened = text.trim_start_matches(QUOTES);
    let is_quoted = opened.len() < text.len();
    let lead = lead
        .strip_suffix(QUOTES)
        .filter(|_| is_quoted)
        .unwrap_or(lead);
    let is_named = || LABELS.iter().any(|label| lead.trim_end().ends_with(label));
    let rest = match opened.bytes().next()? {
        // With no end tag, `<token>` is a placeholder in a line of usage.
        b'>' if (lead.ends_with('<') && text.contains("</")) || (is_quoted && is_named()) => {
            opened[1..].trim_start()
        }
        _ if is_named() => opened
            .trim_start_matches([',', ' ', '\t', '\r', '\n', '"'])
            .trim_start_matches("android:")
            .strip_prefix("value")?
            .trim_start_matches('"')
            .strip_prefix([':', '='])?
            .trim_start_matches(' '),
        // In a list, the next string would be just another item.
        b',' if is_quoted && lead.trim_end().ends_with('(') => return string(&opened[1..]),
        _ => return None,
    };
    let bare = || {
        (
            leading(rest, |byte| byte > b' ' && !b"<\"'`".contains(&byte)),
            rest.len(),
        )
    };
    Some(string(rest).unwrap_or_else(bare))
}

/// The `default` in the block of a Terraform variable.
fn variable_default(text: &str) -> Option<Value<'_>> {
    let block = text.strip_prefix("\" {")?;
    let mut places = block.split('}').next()?.match_indices(" default");
    places.find_map(|(at, key)| string(block[at + key.len()..].trim_start().strip_prefix('=')?))
}

fn is_told(name: &str, value: &str) -> bool {
    context::tells(name, value) && !values::is_file_name(value)
}

/// The value of a name that no operator follows.
pub(super) fn unassigned(search: &Search, name_end: usize) -> Option<Range<usize>> {
    let text = search.text;
    b"\"'`<>( \t\r\n"
        .contains(text.as_bytes().get(name_end)?)
        .then_some(())?;
    let (line, rest) = (behind(text, name_end, 112), window(text, name_end));
    let name = trailing(line, is_in_name);
    let (lead, method) = (&line[..line.len() - name.len()], trailing(name, is_word));
    let found = if search.language == Language::Terraform && lead.ends_with("variable \"") {
        variable_default(rest)
            .filter(|(value, _)| is_told(name, value) || context::is_short_password(name, value))
    } else if let Some(arguments) = rest.strip_prefix('(') {
        // `setPassword("...")` and `.token("...")`. A function called `token` is a lexer's, or a coin's.
        string(arguments).filter(|(value, _)| {
            is_told(method, value) && takes_secret(method) && !name.eq_ignore_ascii_case("token")
        })
    } else {
        fallback(rest)
            .or_else(|| property(rest))
            .or_else(|| next_element(rest))
            .or_else(|| labelled(rest, lead))
            .or_else(|| spaced(rest, name, lead, search.language == Language::Code))
            .filter(|(value, _)| is_told(name, value))
    };
    Some(span(name_end, rest, found?))
}

/// The value of an assignment whose operator something else follows: a line break, or a look-up that may fail.
pub(super) fn deferred(text: &str, assigned: &Assignment) -> Option<Range<usize>> {
    (!assigned.is_quoted).then_some(())?;
    let rest = window(text, assigned.start);
    let found = if assigned.operator == ":" && listed("| |- > >-", assigned.rest) {
        word(rest.get(assigned.rest.len()..)?.trim_start())
    } else {
        let opened = rest.trim_start_matches(['(', '\\']).trim_start();
        let head = leading(opened, |byte| byte > b' ' && !b",;|".contains(&byte));
        let call = head
            .contains('(')
            .then(|| ahead(opened, 0, REACH).find(')'));
        string(opened).or_else(|| fallback(&opened[call.flatten().unwrap_or(head.len())..]))
    };
    found
        .filter(|(value, _)| is_told(assigned.name, value))
        .map(|value| span(assigned.start, rest, value))
}

/// Of a mailbox or a host.
fn is_address(value: &str) -> bool {
    value.matches(['.', '@']).count() > 1
}

/// The password that follows a user's name in a call such as `login("ada", "...")`.
pub(super) fn login_call(search: &mut Search, at: usize) -> usize {
    let line = ahead(search.text, at, REACH);
    let mut rest = line;
    while let Some(mark) = rest
        .find([',', ')'])
        .filter(|mark| rest[*mark..].starts_with(','))
    {
        rest = &rest[mark + 1..];
        // A UUID there names a tenant or a client.
        if let Some(found) = string(rest).filter(|(value, _)| {
            is_told("password", value) && !values::is_uuid(value) && !is_address(value)
        }) {
            return named::report(search, span(at, line, found));
        }
    }
    at + line.len() - rest.len()
}
