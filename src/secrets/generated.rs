//! Values that look generated rather than written, under names that sound like a secret's.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::assignment::{self, Assignment};
use super::{after, leading, values};

/// How long and how varied a value must be.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    min_length: usize,
    max_length: usize,
    /// Entropy for each character.
    min_bits: f64,
    min_hex_bits: f64,
}

impl Thresholds {
    /// The places of such values. In source code only string literals count.
    pub fn find(&self, text: &str, is_code: bool) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        Assignment::each_telling(text, |assigned| {
            let written = if assigned.is_quoted {
                assigned.value
            } else {
                assigned.rest
            };
            let unprefixed = ["bearer ", "basic ", "token ", "bot ", "digest ", "apikey "]
                .into_iter()
                .find_map(|scheme| after(written, scheme))
                .map_or(written, str::trim_start);
            let bare = || {
                leading(unprefixed, |byte| {
                    byte > b' ' && !b",;&#)}]\"'`\\".contains(&byte)
                })
            };
            let value = if assigned.is_quoted {
                unprefixed
            } else {
                bare()
            };
            let start = assigned.start + written.len() - unprefixed.len();
            if (self.min_length..=self.max_length).contains(&value.len())
                && spans.last().is_none_or(|last| last.end <= start)
                && (assigned.is_quoted || !is_code || assigned.is_in_string())
                && assignment::is_secret_name(assigned.name)
                && self.is_varied(value)
                && !values::is_expression(unprefixed)
                && !is_explained(value)
            {
                spans.push(start..start + value.len());
            }
        });
        spans
    }

    fn is_varied(&self, value: &str) -> bool {
        values::entropy(value.as_bytes())
            >= if is_hex(value) {
                self.min_hex_bits
            } else {
                self.min_bits
            }
    }
}

fn is_hex(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether the value is of some kind that is no secret.
fn is_explained(value: &str) -> bool {
    let is_uuid =
        value.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && value.split('-').all(is_hex);
    let steps = value
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0].abs_diff(pair[1]) == 1)
        .count();
    let is_regex = value.starts_with('^')
        || [
            "\\d", "\\w", "\\s", "(?", ".*", "]+", "]*", "]{", "a-z", "A-Z", "0-9]",
        ]
        .iter()
        .any(|sign| value.contains(sign));
    is_uuid
        || (is_regex && value.contains(['\\', '[', '(', '^', '*']))
        || steps * 4 >= value.len() * 3
        || !value.bytes().all(|byte| byte.is_ascii_graphic())
        || after(value, "data:").is_some()
        || value.contains("${")
        || value.contains("{{")
        || values::is_reference(value)
        || values::mentions_placeholder(value)
        || values::is_upper_snake(value)
        || values::is_url(value)
        || values::is_path(value)
        || is_digest(value)
        || is_pronounceable(value)
}

fn is_digest(value: &str) -> bool {
    const SIZES: [(&str, usize); 6] = [
        ("md5", 16),
        ("sha1", 20),
        ("sha224", 28),
        ("sha256", 32),
        ("sha384", 48),
        ("sha512", 64),
    ];
    let Some((algorithm, digest)) = value.split_once(['-', ':', '=']) else {
        return false;
    };
    SIZES
        .iter()
        .filter(|(name, _)| name.eq_ignore_ascii_case(algorithm))
        .any(|(_, bytes)| {
            (is_hex(digest) && digest.len() == bytes * 2)
                || digest.trim_end_matches('=').len() == (bytes * 4).div_ceil(3)
        })
}

/// Words, however they are joined, with a number or two at most.
pub(super) fn is_pronounceable(value: &str) -> bool {
    let words = assignment::words(value);
    let is_sayable = |word: &&String| {
        let has_vowel = word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        word.len() >= 3
            && has_vowel
            && word
                .split(['a', 'e', 'i', 'o', 'u', 'y'])
                .all(|run| run.len() <= 4)
    };
    let sayable: usize = words.iter().filter(is_sayable).map(String::len).sum();
    let numbers = value
        .split(|c: char| !c.is_ascii_digit())
        .filter(|run| !run.is_empty())
        .count();
    let characters = value.bytes().filter(u8::is_ascii_alphanumeric).count();
    numbers <= 2 && sayable * 10 >= characters * 7 && characters * 2 >= words.len() * 7
}
