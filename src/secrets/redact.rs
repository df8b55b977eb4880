//! Hides what may be a secret in text that is about to be shown or logged. It hides more than scan-secrets refuses, and
//! leaves paths, digests, references and words readable.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

use super::anchors::Anchors;
use crate::secrets::assignment::{self, Assignment};
use crate::secrets::{self, leading, values};
use crate::util::text;

pub const HIDDEN: &str = "[redacted]";

/// Redacted, on one line, and cut to `limit` characters. Cutting comes last, so that it cannot disguise a token.
pub fn excerpt(source: &str, limit: usize) -> String {
    text::clip(
        &text::one_line(&redact(&text::clip(source, limit + 4096))),
        limit,
    )
    .into_owned()
}

pub fn redact(source: &str) -> String {
    let mut spans: Vec<Range<usize>> = secrets::suspects(source)
        .into_iter()
        .map(|found| found.span)
        .collect();
    spans.extend(
        named_values(source)
            .into_iter()
            .chain(short_options(source))
            .chain(generated_words(source)),
    );
    hide(source, spans)
}

/// The last step before anything is printed or logged, whoever worded it. It hides only what is surely a credential or
/// stands as a URL's login, so that chock's own ids, digests and settings stay readable.
pub fn outgoing(source: &str) -> Cow<'_, str> {
    let is_hidden = |found: &secrets::Found| {
        found.rule == "url-login" || (found.is_sure && found.rule != "named-value")
    };
    let found = secrets::suspects(source).into_iter().filter(is_hidden);
    let spans: Vec<_> = found.map(|found| found.span).collect();
    if spans.is_empty() {
        source.into()
    } else {
        hide(source, spans).into()
    }
}

/// As `outgoing`, for each string of a JSON value.
pub fn outgoing_strings(value: &mut Value) {
    match value {
        Value::String(string) => {
            if let Cow::Owned(shown) = outgoing(string) {
                *string = shown;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(outgoing_strings),
        Value::Object(fields) => fields.values_mut().for_each(outgoing_strings),
        _ => {}
    }
}

fn hide(source: &str, mut spans: Vec<Range<usize>>) -> String {
    spans.sort_by_key(|span| span.start);
    let (mut shown, mut from) = (String::with_capacity(source.len()), 0);
    for span in spans {
        if span.start > from || shown.is_empty() {
            shown.extend([&source[from..span.start], HIDDEN]);
        }
        from = from.max(span.end);
    }
    shown + &source[from..]
}

/// Values of any length after a name or an option that sounds like a secret's.
fn named_values(source: &str) -> Vec<Range<usize>> {
    static NAMES: Anchors = Anchors::new(&[
        "pass",
        "pwd",
        "secret",
        "token",
        "credential",
        "key",
        "auth",
        "cookie",
    ]);
    let mut spans = Vec::new();
    NAMES.scan(source, |_, _, at| {
        let (name_end, assigned) = Assignment::around(source, at);
        let span = match assigned {
            Some(assigned) => assigned_value(source, &assigned),
            None => option_value(source, name_end),
        };
        spans.extend(span.filter(|span| !is_readable(&source[span.clone()])));
        name_end
    });
    spans
}

fn is_secret_name(name: &str) -> bool {
    let is_variable = name.ends_with("_KEY") || name.to_ascii_lowercase().ends_with("password");
    is_variable
        || assignment::is_secret_name(name)
        || assignment::words(name)
            .last()
            .is_some_and(|last| text::listed("pass cookie", last))
}

fn assigned_value(source: &str, assigned: &Assignment) -> Option<Range<usize>> {
    let value = if assigned.is_quoted {
        assigned.value
    } else {
        assigned.value.split('&').next()?
    };
    // As in `id-token: write`, or a sentence that follows a colon.
    let is_word = !assigned.is_quoted
        && !assigned.is_tight
        && value.len() < 12
        && value
            .trim_end_matches(['.', ',', ';'])
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic())
        && !assigned.name.to_ascii_lowercase().contains("passw");
    let is_code = !assigned.is_quoted && !assigned.is_tight && values::is_expression(assigned.rest);
    // `scan-secrets: ...` and `src/token.rs:12` start messages.
    let is_label = assigned.operator == ":"
        && !assigned.is_quoted
        && (assigned.name.ends_with('s') || (assigned.is_tight && assigned.name.contains('.')));
    (is_secret_name(assigned.name) && !is_word && !is_code && !is_label)
        .then(|| assigned.span(source, value.len()))
}

/// The argument after an option such as `--token`.
fn option_value(source: &str, name_end: usize) -> Option<Range<usize>> {
    let name = secrets::trailing(secrets::behind(source, name_end, 64), values::is_word);
    let is_switch = name.starts_with("--no-") || name.ends_with("-stdin");
    let is_option = (name.starts_with("--") && !is_switch)
        || name.ends_with("_authToken")
        || name.ends_with("_access_key");
    let takes_one = source[name_end..].starts_with(' ') && is_option && is_secret_name(name);
    takes_one.then(|| argument(source, name_end + 1))?
}

/// The shell word that starts at `start`, without its quotes.
fn argument(source: &str, start: usize) -> Option<Range<usize>> {
    let rest = secrets::ahead(source, start, 1024);
    match rest.chars().next()? {
        quote @ ('"' | '\'') => {
            Some(start + 1..start + 1 + rest[1..].find(quote).unwrap_or(rest.len() - 1))
        }
        '-' | '|' | '&' | ';' | '>' => None,
        _ => Some(start..start + leading(rest, |byte| byte > b' ' && byte != b'`').len()),
    }
}

/// The argument of a one-letter option that takes a password. The letter means something else to every other program.
fn short_options(source: &str) -> Vec<Range<usize>> {
    const OPTIONS: [(&str, &str); 6] = [
        ("redis-cli valkey-cli keydb-cli", " -a "),
        ("mongo cqlsh rabbitmqadmin helm az", " -p "),
        ("sqlcmd bcp mosquitto_ ipmitool zip unzip", " -P "),
        ("ldap", " -w "),
        ("codecov flyctl fly", " -t "),
        ("openssl", " -k "),
    ];
    static PROGRAMS: Anchors = Anchors::new(&[
        OPTIONS[0].0,
        OPTIONS[1].0,
        OPTIONS[2].0,
        OPTIONS[3].0,
        OPTIONS[4].0,
        OPTIONS[5].0,
    ]);
    let mut spans = Vec::new();
    PROGRAMS.scan(source, |row, _, at| {
        if !secrets::starts_word(source, at) {
            return at;
        }
        let command = secrets::ahead(source, at, 1024)
            .split(['|', ';'])
            .next()
            .unwrap_or_default();
        let option = OPTIONS[row].1;
        let span = command
            .find(option)
            .and_then(|start| argument(source, at + start + option.len()));
        spans.extend(span.filter(|span| !is_readable(&source[span.clone()])));
        at + command.len()
    });
    spans
}

fn is_readable(value: &str) -> bool {
    value.is_empty()
        || value.starts_with(HIDDEN)
        || value.starts_with(['{', '['])
        || text::listed("true false 0 1", value)
        || values::is_reference(value)
        || values::is_path(value)
}

/// Long runs that mix digits and both cases as no word, path or hexadecimal digest does.
fn generated_words(source: &str) -> Vec<Range<usize>> {
    let is_generated = |piece: &str| {
        let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
        let changes = piece
            .as_bytes()
            .windows(2)
            .filter(|pair| kind(&pair[0]) != kind(&pair[1]))
            .count();
        piece.len() >= 16
            && values::has_digit(piece)
            && !piece.bytes().all(|byte| byte.is_ascii_hexdigit())
            && changes * 5 >= piece.len() * 2
    };
    let (mut spans, mut start) = (Vec::new(), 0);
    for part in source.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && !"_-+".contains(c)) {
        let run = leading(part, |byte| values::is_word(byte) || byte == b'+');
        let is_digest = ["sha1-", "sha256-", "sha384-", "sha512-"]
            .iter()
            .any(|name| run.starts_with(name));
        if !is_digest && run.split(['-', '_']).any(is_generated) {
            spans.push(start..start + run.len());
        }
        start += part.len();
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hides_what_stands_between_the_marks() {
        let cases = [
            "git clone https://me:«pw»@localhost/repo.git",
            "git push https://«0f9e1d8c2b7a3f6e4d5c0a9b»@git.internal/r; redis-cli -a «pw» ping",
            "mysql -h localhost -p«FAKEpw» shop",
            "curl -u me:«FAKEpw» -H 'Authorization: Bearer «abc»' -H 'X-Api-Key: «k3y»' host",
            "TOKEN=«abc» DB_PASS='«two words»' deploy --password «hunter» --secret=«x9»",
            "fetch /v1?api_key=«0123456789abcdef»&page=2",
            "{\"password\": \"«short»\"}",
            "echo «q7Lm2Xv9Rt4Kp8Zw3Nb6» | login",
            "«xo~xb-FAKE-FAKE-FAKE» é",
            "«-----BEG~IN PRIVATE KEY-----\nRkFLRQ==\n-----END PRIVATE KEY-----»",
        ];
        for case in cases {
            let parts = case.split(['«', '»']).enumerate();
            let expected: String = parts
                .map(|(index, part)| if index % 2 == 0 { part } else { HIDDEN })
                .collect();
            assert_eq!(redact(&case.replace(['«', '»', '~'], "")), expected);
            assert_eq!(redact(&expected), expected);
        }
    }

    #[test]
    fn leaves_paths_digests_references_and_words() {
        let cases = [
            "actions/checkout@0123456789abcdef0123456789abcdef01234567",
            "src/auth/token.rs:12 and db/migrations/20240101120000_AddOauth2Credentials.sql",
            "scan-secrets: a private key; id-token: write; persist-credentials: true",
            "PASSWORD=$DB_PASSWORD docker login --password-stdin --token-file /run/token",
            "password = request.form.get(\"password\")",
            "git@host.internal:team/repo.git https://host.internal:8080/a@b",
        ];
        for case in cases {
            assert_eq!(redact(case), case);
        }
    }
}
