//! A file's text without its comments, for rules that are a regex. Offsets and line numbers stay.

use std::ops::Range;

use super::tokens::blanked;
use crate::model::File;
use crate::util::text::listed;

/// Only comments that a template engine drops count: a JSP tag inside `<!-- -->` still runs.
const DELIMITED: [(&str, &str, &str); 6] = [
    ("xml html htm xhtml jspx", "<!--", "-->"),
    ("jsp jspf tag jte", "<%--", "--%>"),
    ("ftl ftlh ftlx", "<#--", "-->"),
    ("mustache hbs handlebars", "{{!", "}}"),
    ("peb pebble twig", "{#", "#}"),
    ("vm", "#*", "*#"),
];

/// Any file of another sort is taken to have `#` comments.
pub fn stripped(file: &File) -> String {
    let extension = file.extension();
    let ranges = match DELIMITED
        .iter()
        .find(|(known, _, _)| listed(known, &extension))
    {
        None if listed("json jsonc", &extension) => whole_lines(file, "//"),
        Some((_, opener, closer)) => delimited(file.text(), opener, closer),
        None => file
            .lines()
            .filter_map(|line| {
                Some(line.start + hash_comment(line.text)?..line.start + line.text.len())
            })
            .collect(),
    };
    blanked(file.text(), &ranges)
}

fn whole_lines(file: &File, opener: &str) -> Vec<Range<usize>> {
    let comments = file
        .lines()
        .filter(|line| line.text.trim_start().starts_with(opener));
    comments
        .map(|line| line.start..line.start + line.text.len())
        .collect()
}

fn delimited(text: &str, opener: &str, closer: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find(opener).map(|offset| from + offset)
        && let Some(length) = text[start + opener.len()..].find(closer)
    {
        from = start + opener.len() + length + closer.len();
        ranges.push(start..from);
    }
    ranges
}

/// Where a `#` that follows white space, outside quotes, starts a comment.
pub fn hash_comment(line: &str) -> Option<usize> {
    let (mut quote, mut previous) = (None, b' ');
    line.bytes().position(|byte| {
        let before = std::mem::replace(&mut previous, byte);
        match (quote, byte) {
            (None, b'"' | b'\'') if !before.is_ascii_alphanumeric() => quote = Some(byte),
            (Some(open), _) if open == byte && before != b'\\' => quote = None,
            _ => {}
        }
        byte == b'#' && quote.is_none() && before.is_ascii_whitespace()
    })
}
