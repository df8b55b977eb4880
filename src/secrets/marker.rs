//! What stands in a tool's result in place of a secret. It has no space or quote, so the text around it still parses.

use std::ops::Range;

use super::leading;
use super::values::is_word;

pub const OPENING: &str = "[chock-redacted:";
const MAX_NAME: usize = 64;

/// For the value of a setting or a variable.
pub fn named(name: &str) -> String {
    let kept = name.bytes().filter(|byte| is_word(*byte)).take(MAX_NAME);
    let name: String = kept.map(char::from).collect();
    format!(
        "{OPENING}{}]",
        if name.is_empty() { "secret" } else { &name }
    )
}

/// For a kind such as "a GitHub token".
pub fn of_kind(what: &str) -> String {
    let words: Vec<&str> = what.split(' ').skip(1).collect();
    named(&words.join("-").to_ascii_lowercase())
}

/// The whole markers in a text. The opening alone, as in a search for markers, is none.
pub fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memmem::find_iter(text.as_bytes(), OPENING).filter_map(|at| {
        let name = leading(&text[at + OPENING.len()..], is_word);
        let end = at + OPENING.len() + name.len();
        (!name.is_empty() && text[end..].starts_with(']')).then_some(at..end + 1)
    })
}
