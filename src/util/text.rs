//! Small text helpers that every layer shares.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

/// Bytes as text: a byte-order mark picks UTF-8 or UTF-16 and is dropped, and bad bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Text from a user or an agent, safe on one terminal line: controls and direction overrides are escaped.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{e0000}'..='\u{e0fff}')
        {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Every run of white space as one space, with none at the ends.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters, and an ellipsis where some were cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// The last segment of a `/`-separated path.
pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What follows the last dot of a path's last segment, in lower case. Empty when there is no dot.
pub fn extension(path: &str) -> String {
    base_name(path)
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase())
        .unwrap_or_default()
}

/// A line of a list, without its `#` comment and the blanks around it.
pub fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

/// Whether `word` is one of the space-separated words of `list`.
pub fn listed(list: &str, word: &str) -> bool {
    let (Some(first), Some(last)) = (word.bytes().next(), word.bytes().next_back()) else {
        return false;
    };
    // Without an early exit this compiles to vector code, and it turns most lists down.
    let ends = list
        .bytes()
        .zip(list.as_bytes().get(word.len() - 1..).unwrap_or_default());
    let may_hold = ends
        .map(|(start, end)| (start ^ first) | (end ^ last))
        .fold(1, u8::min)
        == 0;
    may_hold && entries_like(list, word).any(|entry| entry == word)
}

/// The words of `list` that share the first letter of `text`, in any case. Guards ask this hundreds of times a command,
/// and jumping to that letter is several times faster than splitting the list.
pub fn entries_like<'l>(list: &'l str, text: &str) -> impl Iterator<Item = &'l str> {
    let first = text.bytes().next().unwrap_or(b' ');
    let places = memchr::memchr2_iter(
        first.to_ascii_lowercase(),
        first.to_ascii_uppercase(),
        list.as_bytes(),
    );
    let starts = places.filter(|at| *at == 0 || list.as_bytes()[at - 1].is_ascii_whitespace());
    starts.filter_map(|at| list[at..].split_ascii_whitespace().next())
}

/// A hint that names the closest of `known`, or nothing when none is close.
pub fn did_you_mean<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    known
        .into_iter()
        .map(|name| {
            (
                strsim::normalized_damerau_levenshtein(&given.to_lowercase(), name),
                name,
            )
        })
        .filter(|(likeness, _)| *likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, name)| {
            format!(" (did you mean `{name}`?)")
        })
}

/// `1 file`, `2 files`; `1 policy`, `2 policies`.
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        (_, None) => format!("{number} {noun}s"),
    }
}

/// The current time in UTC, to the second.
pub fn timestamp() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

/// Indented by two, with a final newline.
pub fn pretty(value: &impl serde::Serialize) -> anyhow::Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

pub fn shell_quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// The two versions of a file that git left conflict markers in.
pub fn conflict_sides(text: &str) -> Option<[String; 2]> {
    let (mut sides, mut shown, mut has_conflict) = ([String::new(), String::new()], 0..2, false);
    for line in text.split_inclusive('\n') {
        match line.get(..7) {
            Some("<<<<<<<") => (shown, has_conflict) = (0..1, true),
            Some("|||||||") if has_conflict => shown = 0..0,
            Some("=======") if has_conflict => shown = 1..2,
            Some(">>>>>>>") => shown = 0..2,
            _ => sides[shown.clone()]
                .iter_mut()
                .for_each(|side| side.push_str(line)),
        }
    }
    has_conflict.then_some(sides)
}

/// Text that stays text in a cell of a Markdown table.
pub fn in_markdown(text: &str) -> String {
    printable(text)
        .chars()
        .flat_map(|c| {
            "|<[`*\\&"
                .contains(c)
                .then_some('\\')
                .into_iter()
                .chain([c])
        })
        .collect()
}
