//! Encoded values: escaped in a URL or in JSON, or in base64, which is how `base64 .env` and a cluster's Secrets show one.

use std::collections::BTreeSet;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::secrets::values::is_base64;
use crate::secrets::{leading, trailing};

const MIN_RUN: usize = 24;
/// Any such run covers a whole block, and few words do.
const BLOCK: usize = MIN_RUN / 2;
/// Encoders break lines at 64 or 76 characters.
const WRAPPED: [usize; 2] = [64, 76];

static ALPHABET: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte as usize] = is_base64(byte);
        byte += 1;
    }
    table
};

/// The value itself, and as a URL and the usual JSON writers escape it.
pub fn spellings(value: &str) -> BTreeSet<String> {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~');
    let json = value.replace('\\', r"\\").replace('"', "\\\"");
    BTreeSet::from([
        value.to_owned(),
        utf8_percent_encode(value, RESERVED).to_string(),
        json.replace('/', r"\/"),
        json.replace('&', r"\u0026")
            .replace('<', r"\u003c")
            .replace('>', r"\u003e"),
        json,
    ])
}

/// The end of the run that starts at `start`, over any wrapped lines.
fn end_of(text: &str, mut start: usize) -> usize {
    loop {
        let end = start + leading(&text[start..], is_base64).len();
        let next = ["\n", "\r\n"]
            .iter()
            .find_map(|ending| text[end..].strip_prefix(ending));
        match next {
            Some(next)
                if WRAPPED.contains(&(end - start))
                    && next.bytes().next().is_some_and(is_base64) =>
            {
                start = text.len() - next.len()
            }
            _ => return end,
        }
    }
}

/// Each run, with what it decodes to.
pub fn runs(text: &str) -> Vec<(Range<usize>, String)> {
    let (bytes, mut runs, mut at) = (text.as_bytes(), Vec::new(), 0);
    while let Some(block) = bytes.get(at..at + BLOCK) {
        // Without an early exit there is no branch to mispredict, and this runs over every result.
        if block
            .iter()
            .fold(true, |all, byte| all & ALPHABET[usize::from(*byte)])
        {
            let start = at - trailing(&text[..at], is_base64).len();
            at = end_of(text, start);
            if at - start >= MIN_RUN {
                let mut encoded: Vec<u8> = bytes[start..at]
                    .iter()
                    .copied()
                    .filter(|byte| is_base64(*byte))
                    .collect();
                // Filled up rather than padded, since a run may have been cut anywhere.
                encoded.resize(encoded.len().next_multiple_of(4), b'A');
                let decoded = BASE64_STANDARD_NO_PAD.decode(encoded).unwrap_or_default();
                runs.push((start..at, String::from_utf8_lossy(&decoded).into_owned()));
            }
        }
        at += BLOCK;
    }
    runs
}
