//! Which runs of three bytes a text has, in any case. Gates look for hundreds of literals in each file, and this turns
//! most of them down without a search.

const BITS: usize = 1 << 15;
/// A longer text has almost every run.
const MAX_BYTES: usize = 128 << 10;

#[derive(Debug, Clone)]
pub struct Trigrams(Vec<u64>);

/// Five bits of each byte, which also folds a letter's case.
fn slot(a: u8, b: u8, c: u8) -> usize {
    usize::from(a & 31) << 10 | usize::from(b & 31) << 5 | usize::from(c & 31)
}

impl Trigrams {
    pub fn of(mut text: &[u8]) -> Self {
        if text.len() > MAX_BYTES {
            return Self(vec![u64::MAX; BITS / 64]);
        }
        let mut bits = vec![0; BITS / 64];
        while let [a, b, c, ..] = *text {
            bits[slot(a, b, c) / 64] |= 1 << (slot(a, b, c) % 64);
            text = &text[1..];
        }
        Self(bits)
    }

    /// False only when the text cannot hold `literal`.
    pub fn may_hold(&self, mut literal: &[u8]) -> bool {
        while let [a, b, c, ..] = *literal {
            if self.0[slot(a, b, c) / 64] & 1 << (slot(a, b, c) % 64) == 0 {
                return false;
            }
            literal = &literal[1..];
        }
        true
    }
}
