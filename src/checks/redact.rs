//! Hides what may be a secret in text that is about to be shown or logged. It errs on the side of hiding.

use crate::text;

pub const HIDDEN: &str = "[redacted]";

/// Redacted, on one line, and cut to `limit` characters. Cutting comes last, so that it cannot disguise a token.
pub fn excerpt(source: &str, limit: usize) -> String {
    text::clip(&text::one_line(&redact(&text::clip(source, limit + 512))), limit).into_owned()
}

pub fn redact(source: &str) -> String {
    let in_token = |c: char| c.is_ascii_alphanumeric() || "_-+".contains(c);
    let mut shown = String::with_capacity(source.len());
    for word in source.split_inclusive(char::is_whitespace) {
        let login = word
            .split_once("://")
            .and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'))
            .map(|(login, _)| login);
        let word = login
            .filter(|login| login.contains(':'))
            .map_or_else(|| word.to_owned(), |login| word.replacen(login, HIDDEN, 1));
        for part in word.split_inclusive(|c| !in_token(c)) {
            let run = part.trim_end_matches(|c| !in_token(c));
            let is_token =
                run.split(['-', '_']).any(|piece| piece.len() >= 16 && piece.contains(|c: char| c.is_ascii_digit()));
            shown.extend([if is_token { HIDDEN } else { run }, &part[run.len()..]]);
        }
    }
    shown
}
