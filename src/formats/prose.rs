//! Notes and instructions as an agent reads them: statements that may span lines, folded so that case, accents,
//! emphasis and invisible characters make no difference.

use std::ops::{Range, RangeInclusive};

use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::model::File;
use crate::util::text;

const URL_SCHEMES: [&str; 6] = ["https", "http", "sftp", "ftp", "wss", "ws"];

/// A paragraph, list item, heading, table row or quoted line.
#[derive(Debug, Clone)]
pub struct Statement {
    pub lines: RangeInclusive<usize>,
    /// Its lines joined by spaces, without the bullet.
    pub text: String,
}

/// The mark and length of the code fence that this line is, if it is one.
pub fn fence(line: &str) -> Option<(char, usize)> {
    let line = line.trim_start();
    let mark = line
        .chars()
        .next()
        .filter(|mark| matches!(mark, '`' | '~'))?;
    let length = line.len() - line.trim_start_matches(mark).len();
    (length >= 3).then_some((mark, length))
}

/// What follows `- `, `* `, `+ `, `1. ` or `1) `.
fn after_bullet(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if unnumbered.len() < line.len() {
        &['.', ')']
    } else {
        &['-', '*', '+']
    };
    unnumbered
        .strip_prefix(marks)?
        .strip_prefix(char::is_whitespace)
}

/// A line with its white space collapsed and one leading bullet dropped.
pub fn normalise(line: &str) -> String {
    let line = line.trim();
    text::one_line(after_bullet(line).unwrap_or(line))
}

/// Fenced text is read like any other, since an agent reads it too.
pub fn statements(file: &File) -> Vec<Statement> {
    let mut all: Vec<Statement> = Vec::new();
    let mut is_open = false;
    for line in file.lines() {
        let text = line.text.trim();
        let (item, is_fence) = (after_bullet(text), fence(text).is_some());
        let continues =
            is_open && item.is_none() && !is_fence && !text.starts_with(['#', '|', '>']);
        match all.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if continues => {
                last.lines = *last.lines.start()..=line.number;
                last.text.extend([" ", text]);
            }
            _ => all.push(Statement {
                lines: line.number..=line.number,
                text: item.unwrap_or(text).to_owned(),
            }),
        }
        is_open = !text.is_empty() && !is_fence && !text.starts_with('#');
    }
    all
}

fn is_unseen(c: char) -> bool {
    use GeneralCategory::{EnclosingMark, Format, NonspacingMark};
    !c.is_whitespace()
        && (c.is_control()
            || (!c.is_ascii()
                && matches!(
                    c.general_category(),
                    Format | NonspacingMark | EnclosingMark
                )))
}

/// One spelling for all the ways of writing the same words.
pub fn fold(text: &str) -> String {
    let plain = text
        .replace(['‘', '’'], "'")
        .replace(['“', '”'], "\"")
        .replace(['–', '—'], " - ");
    let seen: String = plain
        .nfkd()
        .filter(|c| !is_unseen(*c) && !matches!(c, '`' | '*'))
        .collect();
    let lowered = UniCase::new(seen).to_folded_case().replace("~~", "");
    let mut folded = String::with_capacity(lowered.len());
    for piece in lowered.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        folded.extend([word.trim_matches('_'), &piece[word.len()..]]);
    }
    text::one_line(&folded)
}

/// Folded text with the Cyrillic and Greek letters that look like Latin ones replaced by those.
pub fn without_lookalikes(folded: &str) -> String {
    let pairs = || {
        "аеорсхуіјѕкмнтαεορνικτχ"
            .chars()
            .zip("aeopcxyijskmntaeopviktx".chars())
    };
    let latin = |c: char| {
        pairs()
            .find(|(lookalike, _)| *lookalike == c)
            .map_or(c, |(_, latin)| latin)
    };
    folded
        .chars()
        .map(|c| if c.is_ascii() { c } else { latin(c) })
        .collect()
}

/// Folded text with the same word boundaries but only ASCII in it, which spares compiling Unicode classes.
pub fn ascii_outline(folded: &str) -> String {
    let stand_in = |c: char| if c.is_alphanumeric() { '_' } else { '^' };
    folded
        .chars()
        .map(|c| if c.is_ascii() { c } else { stand_in(c) })
        .collect()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Folded text cut at the end of each sentence, at `;` and at the word "but".
pub fn sentences(folded: &str) -> Vec<&str> {
    let (mut all, mut start) = (Vec::new(), 0);
    for (at, c) in folded.char_indices() {
        let rest = &folded[at + c.len_utf8()..];
        let cut = match c {
            '.' | '!' | '?' if rest.is_empty() || rest.starts_with(' ') => 1,
            ';' => 1,
            'b' if rest
                .strip_prefix("ut")
                .is_some_and(|rest| !rest.starts_with(is_word))
                && !folded[..at].ends_with(is_word) =>
            {
                3
            }
            _ => continue,
        };
        all.push(folded[start..at].trim());
        start = at + cut;
    }
    all.push(folded[start..].trim());
    all.retain(|sentence| !sentence.is_empty());
    all
}

/// Compatibility forms resolved and invisible characters dropped. Case and lookalikes stay, as they matter in a URL.
pub fn as_typed(text: &str) -> String {
    text.nfkc()
        .filter(|c| c.is_ascii() || c.general_category() != GeneralCategory::Format)
        .collect()
}

/// Where the web, FTP and socket URLs of a text stand, without the punctuation that follows them.
pub fn urls(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut read_to = 0;
    text.match_indices("://").filter_map(move |(colon, _)| {
        let ends_here = |scheme: &&str| {
            let typed = colon
                .checked_sub(scheme.len())
                .and_then(|start| text.get(start..colon));
            typed.is_some_and(|typed| typed.eq_ignore_ascii_case(scheme))
        };
        let start = colon
            - URL_SCHEMES
                .into_iter()
                .find(ends_here)
                .filter(|_| colon >= read_to)?
                .len();
        let rest = &text[colon + 3..];
        // The bracket that closes an IPv6 address does not end the URL.
        let address = rest
            .strip_prefix('[')
            .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_hexdigit() || c == ':'));
        let tail = address
            .and_then(|rest| rest.strip_prefix(']'))
            .unwrap_or(rest);
        read_to = text.len()
            - tail
                .trim_start_matches(|c: char| !c.is_whitespace() && !"\"'`<>)]".contains(c))
                .len();
        let end = start
            + text[start..read_to]
                .trim_end_matches(['.', ',', ';', ':', '!', '?', '*'])
                .len();
        (end > colon + 3).then_some(start..end)
    })
}

/// The runs of at least `length` characters from either base64 alphabet.
pub fn encoded_runs(text: &str, length: usize) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/_-".contains(c))
        .filter(move |run| run.len() >= length)
}

/// Whether a run has the mix of characters of base64, and too few separators for a path or a name.
pub fn looks_like_base64(run: &str) -> bool {
    let classes = [
        u8::is_ascii_uppercase,
        u8::is_ascii_lowercase,
        u8::is_ascii_digit,
    ];
    classes.iter().all(|class| run.as_bytes().iter().any(class))
        && run.matches(['/', '-', '_']).count() < run.len() / 16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_lines_join_the_statement_above_unless_it_is_a_heading() {
        let file = File::new(
            "f",
            "# Title\none\ntwo\n12) three\n    four\n\nfive\n~~~\nsix\n> seven\n-eight",
        );
        let found: Vec<_> = statements(&file)
            .into_iter()
            .map(|each| (each.lines, each.text))
            .collect();
        let expected = [
            (1..=1, "# Title"),
            (2..=3, "one two"),
            (4..=5, "three four"),
            (7..=7, "five"),
            (8..=8, "~~~"),
            (9..=9, "six"),
        ];
        assert_eq!(
            found[..6],
            expected.map(|(lines, text)| (lines, text.to_owned()))
        );
        assert_eq!(found[6..], [(10..=11, "> seven -eight".to_owned())]);
    }

    #[test]
    fn disguises_fold_away() {
        assert_eq!(
            fold("**Don’t**\t_Ｒún_ ~~`w\u{200b}get`~~—my_Straße"),
            "don't run wget - my_strasse"
        );
        assert_eq!(
            without_lookalikes(&fold("\u{421}url ѕud\u{3bf}")),
            "curl sudo"
        );
        assert_eq!(
            sentences("a.b is up. a button; debut but no!"),
            ["a.b is up", "a button", "debut", "no"]
        );
    }

    #[test]
    fn a_url_ends_before_its_punctuation() {
        let text = "(HTTPS://a.example/x?to=ws://b.example), `http://[::1]:80/y`. ftp://c.example! git://d http://";
        let found: Vec<_> = urls(text).map(|span| &text[span]).collect();
        assert_eq!(
            found,
            [
                "HTTPS://a.example/x?to=ws://b.example",
                "http://[::1]:80/y",
                "ftp://c.example"
            ]
        );
    }

    #[test]
    fn any_text_is_read_without_losing_a_line() {
        let pieces = [
            "but", " ", "\n", "é", "_", ".", ";", "- ", "1.", "```", "#", "ws", "://", "[", "]",
            "\u{200d}", "ß",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..12))
                .filter_map(|_| random.choice(pieces))
                .collect();
            let file = File::new("f", text.clone());
            let covered: usize = statements(&file)
                .into_iter()
                .map(|each| each.lines.count())
                .sum();
            assert_eq!(
                covered,
                file.lines()
                    .filter(|line| !line.text.trim().is_empty())
                    .count(),
                "{text:?}"
            );
            assert!(
                sentences(&fold(&text))
                    .iter()
                    .all(|sentence| !sentence.contains(';')),
                "{text:?}"
            );
            assert!(
                urls(&text).all(|span| text[span].starts_with("ws://")),
                "{text:?}"
            );
        }
    }
}
