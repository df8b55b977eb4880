//! block-invisible-unicode: characters that hide or reorder text, except where a script or an emoji needs them.

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::{File, Line, Verdict};
use crate::util::globs::Globs;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlockInvisibleUnicode {
    /// How many private-use characters in a row are refused, in the ranges that icon fonts use and in the others.
    icon_run: usize,
    private_run: usize,
    /// Where padding for the preview of an email only warns.
    mail_files: Globs,
}

/// Padding repeats one short group of invisible characters between blanks, so it carries no message.
struct Padding<'f>(&'f str);

impl<'f> Padding<'f> {
    const REPEATS: usize = 8;
    const MAX_CHARACTERS: usize = 8;

    fn of(file: &'f File) -> Option<Self> {
        let is_filler = |group: &str| {
            let is_invisible = |c| {
                matches!(
                    c,
                    '\u{ad}' | '\u{34f}' | '\u{200b}'..='\u{200f}' | '\u{feff}'
                )
            };
            group.chars().all(is_invisible) && group.chars().count() <= Self::MAX_CHARACTERS
        };
        let (mut previous, mut repeats) = ("", 0);
        let mut groups = file.text().split_whitespace();
        groups
            .find(|group| {
                repeats = if std::mem::replace(&mut previous, group) == *group {
                    repeats + 1
                } else {
                    1
                };
                repeats >= Self::REPEATS && is_filler(group)
            })
            .map(Self)
    }

    /// The line with spaces for each group that stands before a blank, a tag or its end. Offsets stay as they were.
    fn blanked(&self, line: &str) -> String {
        let is_edge = |c: char| c.is_whitespace() || c == '<';
        let blank = |part: &str| {
            let (text, edge) = part.split_at(part.trim_end_matches(is_edge).len());
            // Where the blank is in the middle of what repeats, the first and last groups are its two halves.
            let halves = || {
                self.0
                    .char_indices()
                    .skip(1)
                    .map(|(at, _)| self.0.split_at(at))
            };
            let first = || {
                halves()
                    .find_map(|(_, end)| text.strip_suffix(end))
                    .filter(|before| before.ends_with(|c| !is_invisible(c)))
            };
            let last = || {
                (edge.is_empty() || edge == "<")
                    .then(|| halves().any(|(start, _)| start == text).then_some(""))?
            };
            text.strip_suffix(self.0)
                .or_else(first)
                .or_else(last)
                .map_or_else(
                    || part.to_owned(),
                    |before| [before, &" ".repeat(text.len() - before.len()), edge].concat(),
                )
        };
        line.split_inclusive(is_edge).map(blank).collect()
    }
}

/// A character and its neighbours. Beyond the line's edges stand spaces.
struct Place {
    earlier: char,
    before: char,
    at: char,
    after: char,
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_never_text(c: char) -> bool {
    matches!(u32::from(c), 0x2060..=0x206f | 0xfdd0..=0xfdef | 0xfff0..=0xfffb | 0xfffe | 0xffff | 0x1_bca0..=0x1_bca3
        | 0xe_0000..=0xe_00ff | 0xe_01f0..=0xe_0fff)
}

fn is_zero_width(c: char) -> bool {
    matches!(u32::from(c), 0x34f | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x200b..=0x200d | 0x3164 | 0xffa0
        | 0x1_d173..=0x1_d17a)
}

fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
}

/// What right-to-left writing may put two of in a row.
fn is_mark(c: char) -> bool {
    is_direction_mark(c) || c == '\u{200c}'
}

fn is_invisible(c: char) -> bool {
    is_zero_width(c)
        || is_direction_mark(c)
        || matches!(u32::from(c), 0xad | 0xfe00..=0xfe0f | 0xfeff | 0xe_0100..=0xe_01ef)
}

fn is_right_to_left(c: char) -> bool {
    matches!(u32::from(c), 0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfefc | 0x1_0800..=0x1_0fff | 0x1_e800..=0x1_efff)
        && c.is_alphabetic()
}

fn is_ideograph(c: char) -> bool {
    matches!(u32::from(c), 0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff | 0x2_0000..=0x3_ffff)
}

impl Place {
    fn broken_rule(
        &self,
        starts_line: bool,
        has_right_to_left: impl Fn() -> bool,
    ) -> Option<&'static str> {
        let Self {
            earlier,
            before,
            at,
            after,
        } = *self;
        if matches!(at, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            return Some("bidi-control");
        }
        if !is_invisible(at) {
            return is_never_text(at).then_some("hidden-character");
        }
        let is_run = if is_mark(before) && is_mark(at) {
            is_mark(earlier) || !has_right_to_left()
        } else {
            let is_sequence = matches!(
                (before, at),
                ('\u{fe0f}', '\u{200d}') | ('\u{180b}'..='\u{180d}' | '\u{180f}', '\u{180e}')
            );
            // Emoji pickers often leave one selector too many.
            let is_doubled = (before, at) == ('\u{fe0f}', '\u{fe0f}')
                && !earlier.is_ascii()
                && !is_invisible(earlier);
            is_invisible(before) && !is_sequence && !is_doubled
        };
        let (rule, is_broken) = match at {
            _ if is_run => ("invisible-run", true),
            '\u{feff}' => ("zero-width", !starts_line),
            '\u{fe00}'..='\u{fe0f}' => {
                let is_keycap = at >= '\u{fe0e}'
                    && matches!(before, '0'..='9' | '#' | '*')
                    && !is_word(earlier);
                (
                    "variation-selector",
                    before.is_ascii() && !starts_line && !is_keycap,
                )
            }
            '\u{e0100}'..='\u{e01ef}' => ("variation-selector", !is_ideograph(before)),
            _ if is_direction_mark(at) => (
                "direction-mark",
                (is_word(before) && is_word(after)) || !has_right_to_left(),
            ),
            _ => {
                let is_among_ascii =
                    is_word(before) || is_word(after) || (before.is_ascii() && after.is_ascii());
                ("zero-width", is_zero_width(at) && is_among_ascii)
            }
        };
        is_broken.then_some(rule)
    }
}

impl BlockInvisibleUnicode {
    fn first_hit(&self, line: Line) -> Option<Hit> {
        let has_right_to_left = LazyCell::new(|| line.text.contains(is_right_to_left));
        let (mut earlier, mut before, mut icons, mut private) = (' ', ' ', 0, 0);
        let mut characters = line.text.char_indices().peekable();
        while let Some((offset, at)) = characters.next() {
            (icons, private) = match u32::from(at) {
                0xe000..=0xf8ff | 0xf_0000..=0xf_1aff => (icons + 1, 0),
                0xf_1b00.. => (0, private + 1),
                _ => (0, 0),
            };
            if !at.is_ascii() {
                let place = Place {
                    earlier,
                    before,
                    at,
                    after: characters.peek().map_or(' ', |(_, after)| *after),
                };
                let run = (icons >= self.icon_run || private >= self.private_run)
                    .then_some("private-use-run");
                if let Some(rule) =
                    run.or_else(|| place.broken_rule(offset == 0, || *has_right_to_left))
                {
                    let detail = format!(
                        "U+{:04X} at column {}",
                        u32::from(at),
                        line.text[..offset].chars().count() + 1
                    );
                    return Some(
                        Hit::new(rule)
                            .detail(detail)
                            .line(line.number)
                            .span(offset..offset + at.len_utf8()),
                    );
                }
            }
            (earlier, before) = (before, at);
        }
        None
    }
}

/// The lines with a surrogate, which decoding has replaced. None when other bytes show that the file is not UTF-8.
fn surrogate_lines(mut bytes: &[u8]) -> Vec<usize> {
    let (mut lines, mut line) = (Vec::new(), 1);
    while let Err(fault) = std::str::from_utf8(bytes) {
        let (valid, [0xed, 0xa0..=0xbf, 0x80..=0xbf, rest @ ..]) =
            bytes.split_at(fault.valid_up_to())
        else {
            return Vec::new();
        };
        line += memchr::memchr_iter(b'\n', valid).count();
        lines.push(line);
        bytes = rest;
    }
    lines.dedup();
    lines
}

impl Check for BlockInvisibleUnicode {
    fn meta() -> Meta {
        Meta::builtin("block-invisible-unicode", &[Input::Files]).params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "bidi-control hidden-character invisible-run zero-width direction-mark \
                 variation-selector private-use-run",
        )
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        let is_data =
            || file.is_binary() || (file.text().contains('\0') && file.text().contains('\u{fffd}'));
        if file.text().is_ascii() || is_data() {
            return Ok(Vec::new());
        }
        let padding = self
            .mail_files
            .selects_file(&file.path)
            .then(|| Padding::of(file))
            .flatten();
        let unusual = file.lines().filter(|line| !line.text.is_ascii());
        let mut hits: Vec<Hit> = unusual
            .filter_map(|line| match &padding {
                Some(padding) => self.first_hit(Line {
                    text: &padding.blanked(line.text),
                    ..line
                }),
                None => self.first_hit(line),
            })
            .collect();
        hits.extend(padding.map(|Padding(group)| {
            let line = file.text().find(group).map(|at| file.line_at(at).number);
            Hit::new("invisible-run")
                .detail("padding for an email's preview")
                .line(line)
                .key(group)
                .at_most(Verdict::Warn)
        }));
        // Decoding has dropped the first mark.
        if file.text().starts_with('\u{feff}') {
            hits.push(
                Hit::new("invisible-run")
                    .detail("a second byte-order mark")
                    .line(1),
            );
        }
        let surrogate = |line| {
            Hit::new("hidden-character")
                .detail("a lone surrogate")
                .line(line)
        };
        hits.extend(surrogate_lines(file.bytes()).into_iter().map(surrogate));
        Ok(hits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_surrogate_counts_only_in_text_that_is_otherwise_utf8() {
        assert_eq!(surrogate_lines(b"a\nb\xed\xa0\x80\xed\xb0\x80\n"), [2]);
        assert!(surrogate_lines(b"\xed\xa0\x80 \xc4\xe3").is_empty());
    }
}
