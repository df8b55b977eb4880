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
                && !values::is_uuid(value)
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

pub(super) fn is_hex(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether a machine made the value: its characters are varied, change in kind often, and spell no words.
pub fn looks_random(value: &str) -> bool {
    // The start tells as much as the whole.
    let value = &value[..value.floor_char_boundary(96)];
    let (bytes, kind) = (value.as_bytes(), |byte: u8| {
        (byte.is_ascii_digit(), byte.is_ascii_uppercase())
    });
    let pairs = |test: &dyn Fn(u8, u8) -> bool| {
        bytes
            .windows(2)
            .filter(|pair| test(pair[0], pair[1]))
            .count()
    };
    let is_short =
        |part: &str| part.len() < 8 || part.bytes().all(|byte| byte.is_ascii_lowercase());
    // Lower-case letters and digits change in kind less often, since so few of them are digits.
    let is_long_jumble = bytes.len() >= 24
        && bytes.iter().all(u8::is_ascii_alphanumeric)
        && values::has_digit(value)
        && values::entropy(bytes) >= 3.9;
    bytes.len() >= 8
        && bytes.iter().all(u8::is_ascii_graphic)
        && (pairs(&|a, b| kind(a) != kind(b)) * 5 >= bytes.len() || is_long_jumble)
        && pairs(&|a, b| a.abs_diff(b) == 1) * 2 < bytes.len()
        && values::entropy(bytes) >= if bytes.len() < 24 { 2.8 } else { 3.1 }
        && !value.split(['-', '_', '.', '/', ':']).all(is_short)
        && !is_pronounceable(value)
}

/// Whether the value is of some kind that is no secret.
pub(super) fn is_explained(value: &str) -> bool {
    // An account on a blockchain, where a token is a kind of coin.
    let is_address = value.len() == 42 && value.strip_prefix("0x").is_some_and(is_hex);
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
    is_address
        || value.split('(').next().is_some_and(values::is_version)
        || values::is_ciphertext(value)
        || values::is_public_key(value)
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
