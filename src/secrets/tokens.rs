//! Reads the tokens that are known by their vendor's prefix and shape. The table of them is in `vendors`.

use std::ops::Range;

use super::values::{self, has_digit, is_base64, is_word};
use super::{
    Search, Sought, ahead, behind, context, generated, leading, starts_word, trailing, vendors,
};
use Part::{AtLeast, Exactly, Label, Text, Uuid};
use Place::{Anywhere, Follows, Plausible, Random, WordStart};

pub const SIGNED_URL: &str = "an Azure shared access signature";
pub const RULE: &str = "vendor-token";

/// The key id and secret that AWS prints in its documentation.
const PUBLISHED_EXAMPLES: [&str; 2] = [
    "AKIAIOSFODNN7EXAMPLE",
    "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
];

type Class = fn(u8) -> bool;

pub const ALNUM: Class = |byte| byte.is_ascii_alphanumeric();
pub const UPPER: Class = |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit();
pub const LOWER: Class = |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit();
pub const DIGIT: Class = |byte| byte.is_ascii_digit();
pub const HEX: Class = |byte| byte.is_ascii_hexdigit();
pub const WORD: Class = is_word;
pub const BASE64: Class = is_base64;
pub const ENCODED: Class = |byte| is_word(byte) || b"+/=".contains(&byte);
pub const DOTTED: Class = |byte| is_word(byte) || b".=".contains(&byte);

pub enum Part {
    AtLeast(usize, Class),
    /// With no further letter or digit after it.
    Exactly(usize, Class),
    /// One of these space-separated texts, or nothing when a space ends them.
    Text(&'static str),
    /// An optional name and its dot.
    Label,
    Uuid,
}

#[derive(Clone, Copy)]
pub enum Place {
    /// In any case and inside any word: the prefix occurs nowhere else.
    Anywhere,
    /// As `WordStart`, and in another case or inside a word when it looks generated: `task-` and `keyJson.` do not.
    Plausible,
    /// As written, at the start of a word.
    WordStart,
    /// As `WordStart`, when the rest looks random and is no part of encoded data: the prefix alone says little.
    Random,
    /// Inside the token, after this many bytes of this class, or up to three more. It must look random too.
    Follows(usize, Class),
}

pub struct Token {
    what: &'static str,
    pub prefixes: &'static str,
    place: Place,
    shape: &'static [Part],
}

pub const fn token(
    what: &'static str,
    prefixes: &'static str,
    place: Place,
    shape: &'static [Part],
) -> Token {
    Token {
        what,
        prefixes,
        place,
        shape,
    }
}

pub fn is_published_example(value: &str) -> bool {
    PUBLISHED_EXAMPLES.contains(&value)
}

impl Part {
    /// How much of the start of `text` this part is.
    fn length(&self, text: &str) -> Option<usize> {
        let bytes = text.as_bytes();
        match *self {
            AtLeast(least, class) => {
                Some(leading(text, class).len()).filter(|length| *length >= least)
            }
            Exactly(length, class) => (bytes.get(..length)?.iter().copied().all(class)
                && !bytes.get(length).is_some_and(u8::is_ascii_alphanumeric))
            .then_some(length),
            Text(choices) => choices
                .split(' ')
                .find(|choice| text.starts_with(choice))
                .map(str::len),
            Uuid => text
                .get(..36)
                .filter(|id| values::is_uuid(id))
                .map(str::len),
            Label => {
                let label = leading(ahead(text, 0, 36), WORD).len();
                Some(if bytes.get(label) == Some(&b'.') {
                    label + 1
                } else {
                    0
                })
            }
        }
    }
}

impl Token {
    pub(super) fn read(&self, search: &mut Search, prefix: &str, at: usize) -> usize {
        let (text, body) = (search.text, at + prefix.len());
        let (as_written, at_word_start) = (text[at..].starts_with(prefix), starts_word(text, at));
        let is_plain = as_written && at_word_start;
        let mut start = at;
        let may_be = match self.place {
            Follows(..) if !as_written => false,
            Follows(least, class) => {
                start -= trailing(behind(text, at, least + 4), class).len();
                (least..least + 4).contains(&(at - start))
            }
            _ if search.sought == Sought::Recognisable && !as_written => false,
            Anywhere => true,
            Plausible if search.sought != Sought::Recognisable => as_written || at_word_start,
            Plausible | WordStart | Random => is_plain,
        };
        if !may_be {
            return at;
        }
        let (mut end, mut first_part_end) = (body, None);
        for part in self.shape {
            // A later prefix inside the first run would fail at the same place.
            let Some(length) = part.length(&text[end..]) else {
                return first_part_end.unwrap_or(at);
            };
            end += length;
            first_part_end.get_or_insert(end);
        }
        let fits = match self.place {
            Plausible => {
                // In base64, a `/` or a `+` only seems to start a word.
                let is_chance = is_in_encoded_data(text, start..end)
                    && !matches!(self.shape, [AtLeast(length, _)] if *length == end - body);
                (is_plain && !is_chance) || self.looks_generated(text, prefix, body..end)
            }
            Random => {
                generated::looks_random(&text[body..end])
                    && !is_in_encoded_data(text, start..end)
                    && !text[..at].ends_with('.')
            }
            Follows(..) => generated::looks_random(&text[start..end]),
            Anywhere | WordStart => true,
        };
        if !fits {
            return first_part_end.unwrap_or(end);
        }
        let is_sure = has_checksum(&text[body..end])
            || !(is_filler(&text[body..end])
                || is_masked(&text[end..])
                || is_worded(prefix, &text[body..end]));
        search.report(RULE, self.what, start..end, is_sure);
        if self.what == vendors::AWS_KEY_ID {
            context::aws_secret_after(search, end);
        }
        end
    }

    fn looks_generated(&self, text: &str, prefix: &str, body: Range<usize>) -> bool {
        let (at, value) = (body.start - prefix.len(), &text[body.clone()]);
        let (has_upper, has_lower) = (
            value.contains(char::is_uppercase),
            value.contains(char::is_lowercase),
        );
        let fits_its_kind = match self.shape {
            // Encoded data holds any four letters sooner or later, but seldom just a key's length from its end.
            [AtLeast(length, _)] if prefix.bytes().all(ALNUM) => {
                value.len() == *length
                    && !text[body.end..].starts_with(['+', '/', '='])
                    && (prefix.contains(char::is_lowercase) || !(has_upper && has_lower))
            }
            [AtLeast(..)] => starts_word(text, at) || has_upper,
            _ => {
                value.split('.').all(|part| part.len() >= 10)
                    && value.bytes().filter(u8::is_ascii_digit).count() > 2
            }
        };
        fits_its_kind && has_digit(value)
    }
}

/// GitHub's and npm's form: thirty characters, then their CRC32 in six digits of base 62. A token that has it is real
/// whatever it looks like. One that lacks it may still be a real one with a slip in it.
pub fn has_checksum(body: &str) -> bool {
    const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let sum = |digits: &str| {
        digits
            .chars()
            .try_fold(0, |sum, digit| Some(sum * 62 + DIGITS.find(digit)? as u64))
    };
    body.len() == 36 && sum(&body[30..]) == Some(u64::from(crc32fast::hash(&body.as_bytes()[..30])))
}

/// What a manual writes after a prefix: a run of x, or words that tell the reader what to put there.
fn is_filler(body: &str) -> bool {
    let lowered = body.to_ascii_lowercase();
    let is_asked_for = ["your", "here", "replace", "insert", "paste", "placeholder"]
        .iter()
        .any(|word| lowered.contains(word));
    let tail = lowered.trim_end_matches('=');
    let is_one_character =
        tail.len() >= 16 && tail.bytes().all(|byte| Some(byte) == tail.bytes().next());
    is_one_character
        || lowered.contains("xxxxxx")
        || lowered
            .split(['-', '_'])
            .filter(|part| part.starts_with("xxx"))
            .count()
            > 1
        || (is_asked_for && !generated::looks_random(body))
}

/// Slack's tokens may be short, but always hold the numbers of a workspace.
fn is_worded(prefix: &str, body: &str) -> bool {
    prefix.starts_with("xox") && !has_digit(body) && body.contains(char::is_lowercase)
}

/// A short prefix and filler, under any name.
pub(super) fn is_prefixed_filler(value: &str) -> bool {
    value
        .split_once(['-', '_'])
        .is_some_and(|(prefix, body)| prefix.len() <= 6 && is_filler(body))
}

/// Whether what follows a token shows that it was cut short.
fn is_masked(rest: &str) -> bool {
    let elided = ["...", "…"].iter().find_map(|dots| rest.strip_prefix(dots));
    // Two stars close bold text.
    ["***", "###", "•"]
        .iter()
        .any(|mask| rest.starts_with(mask))
        || elided.is_some_and(|end| end.starts_with(char::is_alphanumeric))
}

fn is_in_encoded_data(text: &str, span: Range<usize>) -> bool {
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(48))..span.start];
    let run = trailing(before.trim_end_matches(['\n', '\r', ' ']), is_base64);
    text[span.clone()].bytes().all(is_base64)
        && (run.len() >= 32
            || text[span.end..].starts_with(['+', '/', '=']) && before.ends_with(['+', '/']))
}

/// An Azure shared access signature, whose parameters come in any order.
pub(super) fn signed_url(search: &mut Search, at: usize) -> usize {
    const REACH: usize = 1024;
    let start = at + "sig=".len();
    let end = start + leading(&search.text[start..], |byte| ENCODED(byte) || byte == b'%').len();
    if end - start >= 40 {
        let is_break = |c: char| c.is_whitespace() || c == '"' || c == '\'';
        let before = behind(search.text, at, REACH).rsplit(is_break).take(1);
        let query = before.chain(ahead(search.text, end, REACH).split(is_break).take(1));
        let parameters: Vec<&str> = query
            .flat_map(|side| side.split(['?', '&', ';', '=']))
            .collect();
        let has = |name: &str, test: fn(&str) -> bool| {
            parameters
                .windows(2)
                .any(|pair| pair[0].eq_ignore_ascii_case(name) && test(pair[1]))
        };
        let is_sure = has("sv", |date| leading(date, DIGIT).len() == 4) && has("se", |_| true);
        search.report(RULE, SIGNED_URL, start..end, is_sure);
    }
    end
}

#[cfg(test)]
impl Token {
    /// A made-up token of this shape.
    pub(super) fn sample(&self, prefix: &str, random: &mut fastrand::Rng) -> String {
        let mut run = |length: usize, class: Class| -> String {
            let bytes = std::iter::repeat_with(|| random.alphanumeric() as u8);
            bytes
                .filter(|byte| class(*byte))
                .take(length)
                .map(char::from)
                .collect()
        };
        let mut text = if let Follows(length, class) = self.place {
            run(length, class)
        } else {
            String::new()
        } + prefix;
        for part in self.shape {
            text += &match *part {
                AtLeast(length, class) | Exactly(length, class) => run(length, class),
                Text(choices) => choices.split(' ').next().unwrap_or_default().to_owned(),
                Uuid => [8, 4, 4, 4, 12].map(|length| run(length, HEX)).join("-"),
                Label => String::new(),
            };
        }
        text
    }
}
