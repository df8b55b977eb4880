//! Files that are data rather than text. They are never decoded, but a key may still lie in one.

use crate::util::text;

/// How far git looks for the NUL that makes a file binary.
pub const SNIFFED_BYTES: usize = 8000;
/// Compressed data has almost no run this long, and no credential is shorter.
const SHORTEST_RUN: usize = 8;

pub fn is_mostly_odd(text: &str) -> bool {
    if text
        .bytes()
        .take(4096)
        .all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t'))
    {
        return false;
    }
    let odd =
        |c: &char| *c == '\u{fffd}' || (c.is_control() && !c.is_whitespace() && *c != '\u{1b}');
    let sample = text.chars().take(4096);
    sample.clone().filter(odd).count() > 8.max(sample.count() / 10)
}

/// Text in an older encoding has no NUL, and UTF-16 says what it is.
pub fn is_data(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    encoding_rs::Encoding::for_bom(sample).is_none()
        && sample.contains(&0)
        && is_mostly_odd(&text::decode(sample))
}

/// NUL counts, since it stands between the letters of wide text.
fn is_readable(byte: u8) -> bool {
    matches!(byte, 0 | b'\t' | b'\n' | b'\r' | b' '..=b'~')
}

/// The long runs of ASCII, each followed by U+FFFD, with the line feeds of what lies between them.
pub fn readable_runs(bytes: &[u8]) -> String {
    let (mut runs, mut copied, mut at) = (String::new(), 0, 0);
    while let Some(window) = bytes.get(at..at + SHORTEST_RUN) {
        // Looking from the window's end skips most bytes unseen.
        if let Some(last) = window.iter().rposition(|byte| !is_readable(*byte)) {
            at += last + 1;
            continue;
        }
        let length = bytes[at..]
            .iter()
            .take_while(|byte| is_readable(**byte))
            .count();
        runs.extend(memchr::memchr_iter(b'\n', &bytes[copied..at]).map(|_| '\n'));
        runs.push_str(&String::from_utf8_lossy(&bytes[at..at + length]));
        runs.push('\u{fffd}');
        at += length;
        copied = at;
    }
    runs
}
