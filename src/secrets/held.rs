//! The secrets in a file that exists to hold them, such as `.env`. There a name alone is reason enough.

use std::ops::Range;
use std::path::Path;

use super::assignment::{self, words};
use super::values::{self, is_word};
use super::{generated, leading, suspects};
use crate::util::text::{self, listed};

/// Settings are small. A larger file is not read, and nothing is known of it.
const MAX_BYTES: u64 = 256 << 10;
const MIN_UNNAMED: usize = 20;

pub struct Held<'t> {
    /// Empty where the file gives it none.
    pub name: &'t str,
    pub span: Range<usize>,
}

/// The text of a small regular file. Password managers serve `.env` through a pipe, which must not be opened.
pub fn read(path: &Path) -> Option<String> {
    let is_small = path
        .metadata()
        .is_ok_and(|found| found.is_file() && found.len() <= MAX_BYTES);
    Some(text::decode(&is_small.then(|| std::fs::read(path))?.ok()?).into_owned())
}

/// Whether a setting or variable of this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let words = words(name);
    let ends_so = words.last().is_some_and(|last| {
        listed("pass pat salt cookie mnemonic", last) || (last == "key" && words.len() > 1)
    });
    (ends_so || assignment::is_secret_name(name))
        && !is_public(&words)
        && !listed("PWD OLDPWD SSH_AUTH_SOCK", name)
}

fn is_public(words: &[String]) -> bool {
    words
        .iter()
        .any(|word| listed("public publishable pub", word))
}

/// Whether someone filled this value in, rather than leaving a switch, a number, a path or a placeholder.
pub fn is_filled_in(value: &str) -> bool {
    let is_number = value.len() <= 6 && value.parse::<f64>().is_ok();
    !(value.is_empty()
        || is_number
        || listed("true false yes no on off disabled enabled", &value.to_ascii_lowercase())
        // A password may start with `$` too.
        || (values::is_reference(value) && !(value.starts_with('$') && generated::looks_random(value)))
        || values::is_placeholder(value)
        || values::is_path(value)
        || values::is_ciphertext(value) || values::is_public_key(value) || (values::is_url(value) && !value.contains('@')))
}

/// Whether a value is unlike the words and numbers that other text holds, so that it can be searched for.
pub fn is_distinct(value: &str) -> bool {
    let is_one_kind = value.bytes().all(|byte| byte.is_ascii_digit())
        || value
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || b"_-. ".contains(&byte));
    value.len() >= if is_one_kind { 16 } else { 8 }
}

/// A line's name, and where in the line its value stands. A setting that was commented out still holds its secret.
fn setting(line: &str) -> Option<(&str, Range<usize>)> {
    let (name, rest) = line
        .split_once('=')
        .filter(|(name, _)| !name.contains(": "))
        .or_else(|| line.split_once(':'))?;
    let name = super::trailing(name.trim_end_matches([' ', '\t', '"', '\'']), |byte| {
        is_word(byte) || byte == b'.'
    });
    let opened = rest.trim_start();
    let (skipped, value) = match opened.chars().next()? {
        quote @ ('"' | '\'' | '`') => (1, opened[1..].split(quote).next()?.trim_end()),
        _ => (0, opened.split(" #").next()?.trim_end()),
    };
    let start = line.len() - opened.len() + skipped;
    (!name.is_empty() && !value.starts_with('=') && !value.starts_with("//"))
        .then_some((name, start..start + value.len()))
}

/// The generated parts of a value, such as a key in the path of a URL.
fn random_parts(value: &str) -> impl Iterator<Item = Range<usize>> {
    let is_url = values::is_url(value);
    let is_in_part = move |byte: u8| is_word(byte) || (!is_url && b"+/=".contains(&byte));
    let mut end = 0;
    let parts = std::iter::from_fn(move || {
        let start = end + value.bytes().skip(end).position(is_in_part)?;
        end = start + leading(&value[start..], is_in_part).len();
        Some(start..end)
    });
    parts.filter(|part| part.len() >= MIN_UNNAMED && generated::looks_random(&value[part.clone()]))
}

/// In no order, and perhaps overlapping.
pub fn find(text: &str) -> Vec<Held<'_>> {
    let (mut held, mut end, mut is_in_block) = (Vec::new(), 0, false);
    for line in text.split_inclusive('\n') {
        end += line.len();
        // A PEM block may be a certificate. One that is a key is found below.
        is_in_block = (is_in_block || line.contains("-----BEGIN")) && !line.contains("-----END");
        let alone = || Some(("", 0..line.len())).filter(|_| !line.trim().contains(' '));
        let Some((name, span)) = setting(line)
            .or_else(alone)
            .filter(|_| !is_in_block && !line.contains("-----"))
        else {
            continue;
        };
        let (value, start) = (&line[span.clone()], end - line.len() + span.start);
        let mut add = |part: Range<usize>| {
            held.push(Held {
                name,
                span: start + part.start..start + part.end,
            })
        };
        let is_prose = line.trim_start().starts_with('#') && value.contains(' ');
        if is_secret_name(name) && is_filled_in(value) && !is_prose {
            add(0..value.len());
        } else if !values::is_ciphertext(value)
            && !values::is_public_key(value)
            && !names_an_id(name)
        {
            random_parts(value).for_each(add);
        }
    }
    let is_secret = |found: &super::Found| {
        found.is_sure || (found.rule == "url-login" && is_distinct(&text[found.span.clone()]))
    };
    held.extend(
        suspects(text)
            .into_iter()
            .filter(is_secret)
            .map(|found| Held {
                name: "",
                span: found.span,
            }),
    );
    held
}

fn names_an_id(name: &str) -> bool {
    let words = words(name);
    is_public(&words)
        || words.last().is_some_and(|last| {
            listed(
                "id ids sha hash commit digest address version tag image bucket host arn",
                last,
            )
        })
}
