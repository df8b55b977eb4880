//! PEM blocks: a `BEGIN` header, its label, and the text that it encloses.

use std::ops::Range;

use super::values::is_base64;
use super::{Search, after, ahead, leading, trailing};

const DASHES: &str = "-----";
/// More than the largest keys in use take.
const MAX_BODY: usize = 32 << 10;
/// Encoders wrap at 64 characters or more.
const FULL_LINE: usize = 60;

pub struct Block<'t> {
    pub label: &'t str,
    /// Up to the `END` line, or over the encoded text that follows when there is none.
    pub body: Range<usize>,
}

impl<'t> Block<'t> {
    /// The block whose header starts at `at`.
    pub fn at(text: &'t str, at: usize) -> Option<Self> {
        let header = after(ahead(text, at, 100), "-----BEGIN")?;
        let label = leading(header, |byte| byte.is_ascii_alphanumeric() || byte == b' ');
        header[label.len()..].starts_with(DASHES).then_some(())?;
        let start = at + "-----BEGIN".len() + label.len() + DASHES.len();
        let window = &text[start..text.floor_char_boundary(start + MAX_BODY)];
        let closed = window
            .find(DASHES)
            // A diff, or `grep`, may put one more before the footer.
            .map(|end| end + usize::from(window[end + 1..].starts_with(DASHES)))
            .filter(|end| after(&window[*end..], "-----END").is_some());
        Some(Self {
            label: label.trim(),
            body: start..start + closed.unwrap_or_else(|| encoded_length(window)),
        })
    }

    pub fn is_private_key(&self) -> bool {
        self.label
            .to_ascii_uppercase()
            .trim_end_matches(" BLOCK")
            .ends_with("PRIVATE KEY")
    }
}

fn encoded_length(text: &str) -> usize {
    let is_encoded = |byte: u8| is_base64(byte) || byte == b'=';
    let mut length = 0;
    loop {
        let is_gap = |byte: u8| byte.is_ascii_whitespace() || b"\\\"',".contains(&byte);
        let mut gap = leading(&text[length..], is_gap).len();
        // Whatever a tool puts before each line, such as a file's name or a diff's mark, a full line still ends it.
        if text[length..length + gap].contains('\n') {
            let line = ahead(text, length + gap, 512).trim_end();
            let end = trailing(line, is_encoded);
            if end.len() >= FULL_LINE && end.contains(char::is_uppercase) {
                length += gap + line.len();
                // A key that is not wrapped goes on beyond what was read.
                length += leading(&text[length..], is_encoded).len();
                continue;
            }
        }
        // A tool may number the lines.
        let number = leading(&text[length + gap..], |byte| byte.is_ascii_digit()).len();
        if number > 0
            && let Some(line) =
                text[length + gap + number..].strip_prefix(['\t', ':', '|', '→', '-'])
        {
            gap = text.len() - length - line.trim_start().len();
        }
        let run = leading(&text[length + gap..], is_encoded).len();
        if run < 16 {
            return length;
        }
        length += gap + run;
    }
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !u8::try_from(c).is_ok_and(is_base64))
}

fn is_filler(text: &str) -> bool {
    let lowered = text.to_ascii_lowercase();
    lowered.contains("xxxx") && !has_material(text)
        || lowered.contains("your")
        || lowered.contains("redacted")
}

/// Whether there is as much encoded text as the smallest key has.
pub(super) fn has_material(text: &str) -> bool {
    let is_encoded = |run: &&str| {
        run.len() >= 16
            && !run.to_ascii_lowercase().contains("xxxxxx")
            && !super::generated::is_pronounceable(run)
    };
    runs(text).filter(is_encoded).map(str::len).sum::<usize>() >= 40
}

pub(super) fn private_key(search: &mut Search, at: usize) -> usize {
    let Some(block) = Block::at(search.text, at).filter(Block::is_private_key) else {
        return at;
    };
    let body = &search.text[block.body.clone()];
    // Code that parses keys names the header and the footer, and a manual puts a hint between them.
    let is_encoded = |byte: u8| is_base64(byte) || b"=\\\r\n".contains(&byte);
    let is_whole = body.trim().bytes().all(is_encoded)
        && runs(body).any(|run| run.len() >= 4 && run.contains(char::is_uppercase))
        && !is_filler(body);
    let footer = ahead(search.text, block.body.end, 100)
        .strip_prefix("-----END")
        .and_then(|rest| rest.find(DASHES));
    let end = block.body.end + footer.map_or(0, |label| "-----END".len() + label + DASHES.len());
    search.report(
        "private-key",
        "a private key",
        at..end,
        is_whole || has_material(body),
    );
    block.body.end
}
