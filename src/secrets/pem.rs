//! PEM blocks: a `BEGIN` header, its label, and the text that it encloses.

use std::ops::Range;

use super::values::is_base64;
use super::{Search, after, ahead, leading};

const DASHES: &str = "-----";
/// More than the largest keys in use take.
const MAX_BODY: usize = 32 << 10;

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
    let mut length = 0;
    loop {
        let gap = leading(&text[length..], |byte| {
            byte.is_ascii_whitespace() || b"\\\"',".contains(&byte)
        })
        .len();
        let run = leading(&text[length + gap..], |byte| {
            is_base64(byte) || byte == b'='
        })
        .len();
        if run < 16 {
            return length;
        }
        length += gap + run;
    }
}

pub(super) fn private_key(search: &mut Search, at: usize) -> usize {
    let Some(block) = Block::at(search.text, at).filter(Block::is_private_key) else {
        return at;
    };
    search.report("private-key", "a private key", at..block.body.end, true);
    block.body.end
}
