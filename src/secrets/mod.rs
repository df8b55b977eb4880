//! Finds credentials in text: vendor tokens, private keys, named values, and logins in URLs, headers and command lines.
//!
//! One pass looks for short literals, and a small reader examines each place. No regex is compiled, and every reader
//! either looks a bounded way around its place or moves the pass beyond what it has read.

pub mod anchors;
mod apart;
pub mod assignment;
mod commands;
mod context;
pub mod generated;
pub mod held;
mod kubernetes;
mod logins;
pub mod marker;
mod named;
pub mod nearby;
pub mod pem;
mod public;
pub mod redact;
#[cfg(test)]
mod tests;
mod tokens;
pub mod values;
pub mod vendors;

use std::ops::Range;

use crate::model::File;
use crate::util::text;
use anchors::Anchors;
pub use tokens::{has_checksum, is_published_example};
use vendors::TOKENS;

const MAX_ON_ONE_LINE: usize = 32;

/// A credential in a file.
#[derive(Debug, Clone)]
pub struct Secret {
    /// `vendor-token`, `private-key`, `named-value`, `url-login`, `authorization-header` or `command-password`.
    pub rule: &'static str,
    /// What it is, in words that are safe to show.
    pub what: &'static str,
    pub line: usize,
    /// Byte offsets within the line.
    pub span: Range<usize>,
    /// The credential without white space: for telling one from another, never for showing.
    pub value: String,
}

/// A place in a text where a credential would stand.
#[derive(Debug, Clone)]
pub struct Found {
    pub rule: &'static str,
    pub what: &'static str,
    pub span: Range<usize>,
    /// Otherwise the value is worth hiding but not refusing, such as the password of a local database.
    pub is_sure: bool,
}

/// Examines the place of one anchor, and gives the offset at which to go on looking for that anchor.
type Reader = fn(&mut Search, usize) -> usize;

/// How many of the readers, from the first, find what `recognisable` wants.
const SHAPE_READERS: usize = 5;

const READERS: [(&str, Reader); 19] = [
    ("-----begin", pem::private_key),
    ("sig=", tokens::signed_url),
    ("://", logins::url),
    ("authorization", logins::header),
    (
        "secret_access_key secretaccesskey session_token sessiontoken",
        context::aws_secret,
    ),
    ("kind", kubernetes::secret),
    ("curl", commands::curl),
    ("login", commands::registry_login),
    ("sshpass", commands::sshpass),
    ("mysql mariadb", commands::mysql),
    (
        "auth( auth=( authenticate( authentication(",
        apart::login_call,
    ),
    ("login(", apart::login_call),
    ("credential( credentials(", apart::login_call),
    ("getconnection(", apart::login_call),
    ("pass", named::value),
    ("key", named::value),
    ("secret", named::value),
    ("token", named::value),
    ("_pwd", named::value),
];

static ANCHORS: Anchors<{ READERS.len() + TOKENS.len() }> = {
    let mut anchors = Anchors::new(&[]);
    let mut row = 0;
    while row < READERS.len() + TOKENS.len() {
        anchors.add(if row < READERS.len() {
            READERS[row].0
        } else {
            TOKENS[row - READERS.len()].prefixes
        });
        row += 1;
    }
    anchors
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    /// Text outside quotes is an expression, not a value.
    Code,
    Terraform,
    /// A template or a manual, where values are made up unless they look otherwise.
    Sample,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sought {
    Suspects,
    Sure,
    Recognisable,
}

struct Search<'t> {
    text: &'t str,
    language: Language,
    sought: Sought,
    found: Vec<Found>,
}

impl Search<'_> {
    fn report(
        &mut self,
        rule: &'static str,
        what: &'static str,
        span: Range<usize>,
        is_sure: bool,
    ) {
        let value = &self.text[span.clone()];
        let is_sample = || {
            self.language == Language::Sample
                && (values::is_sample(value)
                    || values::decoded(value).is_some_and(|plain| values::is_sample(&plain)))
        };
        let is_sure = is_sure
            && !is_published_example(value)
            && !is_sample()
            && !public::is_for_browsers(
                self.text,
                &span,
                rule == named::RULE && what != vendors::AWS_SECRET,
            );
        if is_sure || self.sought == Sought::Suspects {
            self.found.push(Found {
                rule,
                what,
                span,
                is_sure,
            });
        }
    }
}

fn search(text: &str, language: Language, sought: Sought) -> Vec<Found> {
    let mut search = Search {
        text,
        language,
        sought,
        found: Vec::new(),
    };
    ANCHORS.scan(text, |row, literal, at| match READERS.get(row) {
        Some(_) if row >= SHAPE_READERS && sought == Sought::Recognisable => usize::MAX,
        Some((_, read)) => read(&mut search, at),
        None => TOKENS[row - READERS.len()].read(&mut search, literal, at),
    });
    let mut found = search.found;
    found.sort_by_key(|found| {
        (
            found.span.start,
            found.rule != tokens::RULE,
            found.rule == named::RULE,
        )
    });
    found
}

/// Every place where a credential stands or may stand, in order. Places may overlap.
pub fn suspects(text: &str) -> Vec<Found> {
    search(text, Language::Other, Sought::Suspects)
}

/// The credentials that anyone would know by their shape alone, in order. This is for talk rather than files, where a
/// name with a value is too often an example.
pub fn recognisable(text: &str) -> Vec<Found> {
    let mut found = merged(search(text, Language::Other, Sought::Recognisable));
    found.retain(|found| {
        let value = &text[found.span.clone()];
        // A signed link is made to be handed on, and gives away no more than the one file.
        let before = behind(text, found.span.start, 16);
        let is_in_link = ["Credential=", "AccessKeyId=", "jwt="]
            .iter()
            .any(|name| before.ends_with(name));
        match found.what {
            vendors::AWS_KEY_ID => !is_in_link && !value.ends_with("EXAMPLE"),
            vendors::JWT => !is_in_link && value.contains(".eyJ"),
            tokens::SIGNED_URL => false,
            _ if found.rule == "private-key" => pem::has_material(value),
            _ => found.rule != "authorization-header" || value.len() >= 20,
        }
    });
    found
}

fn sure(text: &str, language: Language) -> Vec<Found> {
    merged(search(text, language, Sought::Sure))
}

fn merged(mut found: Vec<Found>) -> Vec<Found> {
    // A token assigned to a telling name is one credential, known by the whole of its text.
    found.dedup_by(|later, first| {
        let overlaps = later.span.start < first.span.end;
        if overlaps {
            first.span.end = first.span.end.max(later.span.end);
        }
        overlaps
    });
    found
}

/// The credentials in a file, in order.
pub fn find(file: &File) -> Vec<Secret> {
    let language = match file.name().rsplit_once('.') {
        Some((_, "tf" | "hcl")) => Language::Terraform,
        _ if is_source_code(file.name()) => Language::Code,
        _ if is_sample_file(file.name()) => Language::Sample,
        _ => Language::Other,
    };
    let mut secrets = in_decoded(file, language);
    if file.text().contains('\0') {
        secrets.extend(between_nuls(file, language));
    }
    // Plain text that was appended to a UTF-16 file decodes as other characters.
    if matches!(file.bytes(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        let appended = in_decoded(&File::new("", &file.bytes()[2..]), language);
        let line = file.line_at(file.text().len()).number;
        secrets.extend(appended.into_iter().map(|secret| Secret {
            line,
            span: 0..0,
            ..secret
        }));
    }
    secrets.sort_by_key(|secret| (secret.line, secret.span.start));
    secrets.dedup_by_key(|secret| (secret.line, secret.span.start));
    // Each finding costs a reading of its line, so the last of a crowded line stands for all that follow it.
    let mut on_line = 1;
    secrets.dedup_by(|later, kept| {
        on_line = if later.line == kept.line {
            on_line + 1
        } else {
            1
        };
        if on_line > MAX_ON_ONE_LINE {
            kept.value.push_str(&later.value);
        }
        on_line > MAX_ON_ONE_LINE
    });
    secrets
}

fn secret(found: &Found, text: &str, line: usize, span: Range<usize>) -> Secret {
    let value = text[found.span.clone()].split_whitespace().collect();
    Secret {
        rule: found.rule,
        what: found.what,
        line,
        span,
        value,
    }
}

fn in_decoded(file: &File, language: Language) -> Vec<Secret> {
    let located = |found: &Found| {
        let line = file.line_at(found.span.start);
        let span =
            found.span.start - line.start..(found.span.end - line.start).min(line.text.len());
        secret(found, file.text(), line.number, span)
    };
    sure(file.text(), language).iter().map(located).collect()
}

/// Credentials that NUL bytes break up, as UTF-16 without a byte-order mark does.
fn between_nuls(file: &File, language: Language) -> Vec<Secret> {
    let (mut secrets, is_binary) = (Vec::new(), file.is_binary());
    for line in file.lines().filter(|line| line.text.contains('\0')) {
        let joined: String = line.text.split('\0').collect();
        let mut offsets = line
            .text
            .bytes()
            .enumerate()
            .filter(|(_, byte)| *byte != 0)
            .map(|(offset, _)| offset);
        let mut taken = 0;
        for found in sure(&joined, language) {
            let (first, last) = (
                offsets.nth(found.span.start - taken),
                offsets.nth(found.span.len() - 2),
            );
            let Some((first, last)) = first.zip(last) else {
                break;
            };
            taken = found.span.end;
            // In a program's image a NUL ends each string, and joining those would make tokens up.
            let nuls = last + 1 - first - found.span.len();
            if nuls >= if is_binary { found.span.len() - 1 } else { 1 } {
                secrets.push(secret(&found, &joined, line.number, first..last + 1));
            }
        }
    }
    secrets
}

/// Whether a file of this name is in a language where text outside quotes is an expression, not a value.
pub fn is_source_code(name: &str) -> bool {
    const EXTENSIONS: &str = "py pyi pyx js jsx mjs cjs ts tsx mts cts vue svelte go rs java kt kts scala groovy cs fs \
        vb c h cc cpp cxx hpp hh m mm swift rb php pl pm lua dart ex exs erl clj hs r jl zig";
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| text::listed(EXTENSIONS, &extension.to_ascii_lowercase()))
}

fn is_sample_file(name: &str) -> bool {
    const WORDS: &str = "example sample template dist md mdx rst adoc";
    name.to_ascii_lowercase()
        .split(['.', '-', '_'])
        .any(|word| text::listed(WORDS, word))
}

/// The start of `text` for as long as its bytes pass `test`, which must treat all non-ASCII bytes alike.
pub fn leading(text: &str, test: impl Fn(u8) -> bool) -> &str {
    &text[..text
        .bytes()
        .position(|byte| !test(byte))
        .unwrap_or(text.len())]
}

/// The end of `text`, as `leading` gives its start.
pub fn trailing(text: &str, test: impl Fn(u8) -> bool) -> &str {
    &text[text
        .bytes()
        .rposition(|byte| !test(byte))
        .map_or(0, |last| last + 1)..]
}

/// The rest of the line from `at`, up to `reach` bytes.
pub fn ahead(text: &str, at: usize, reach: usize) -> &str {
    let window = &text[at..text.floor_char_boundary(at + reach)];
    &window[..memchr::memchr3(b'\n', b'\r', 0, window.as_bytes()).unwrap_or(window.len())]
}

/// The line before `at`, up to `reach` bytes.
pub fn behind(text: &str, at: usize, reach: usize) -> &str {
    let window = &text[text.ceil_char_boundary(at.saturating_sub(reach))..at];
    &window[memchr::memrchr3(b'\n', b'\r', 0, window.as_bytes()).map_or(0, |end| end + 1)..]
}

/// What follows `prefix`, which may be in any case.
pub fn after<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    text.split_at_checked(prefix.len())
        .filter(|(head, _)| head.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

/// Whether a word starts at `at`. An escape such as `\n` or `%20` ends the word before it.
pub fn starts_word(text: &str, at: usize) -> bool {
    match text.as_bytes()[..at] {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'0'..=b'7', _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}
