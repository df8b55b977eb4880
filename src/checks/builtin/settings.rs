//! What the scanners of settings files share: reading one strictly, naming a key, and waivers in comments.

use std::collections::HashMap;

use crate::check::{Hit, Waivable};
use crate::formats::tree::{self, Node, Unreadable, Value};
use crate::model::File;
use crate::util::globs::Glob;
use crate::util::text;

/// Longer keys are cut, so that naming every value below one stays linear.
const KEY_CHARACTERS: usize = 200;

/// A settings file by its extension, as a map or as nothing. YAML that tools may read in different ways is refused.
pub fn read(file: &File) -> Result<Node<'_>, Unreadable> {
    if file.is_symlink {
        return Err(Unreadable::new(1, "a link in place of the file"));
    }
    let root = match file.extension().as_str() {
        "toml" | "replit" => tree::toml(file.text())?,
        "yml" | "yaml" => plain_yaml(file.text())?,
        _ => tree::json(file.text())?,
    };
    if root.is_map() || root.is_null() {
        Ok(root)
    } else {
        Err(Unreadable::new(root.line, "not a map of settings"))
    }
}

pub fn plain_yaml(text: &str) -> Result<Node<'_>, Unreadable> {
    let mut read = tree::yaml(text)?;
    if let Some(line) = read.first_alias {
        return Err(Unreadable::new(line, "an alias or a merge"));
    }
    if let Some(second) = read.documents.get(1) {
        return Err(Unreadable::new(second.line, "a second document"));
    }
    without_repeats(read.documents.pop().unwrap_or(Node::new(1, Value::Null)))
}

pub fn without_repeats(root: Node<'_>) -> Result<Node<'_>, Unreadable> {
    let repeated = root.repeated_keys().first().map(|entry| entry.line);
    repeated.map_or(Ok(root), |line| {
        Err(Unreadable::new(line, "a key given twice"))
    })
}

/// Keyed by the whole text: any edit to a file that cannot be read may have added anything.
pub fn unreadable(rule: &str, file: &File, fault: &Unreadable) -> Hit {
    Hit::new(rule)
        .detail(fault.to_string())
        .key(file.text())
        .waivable(Waivable::Never)
}

pub fn dotted(path: &[&str]) -> String {
    path.iter()
        .map(|key| text::clip(key, KEY_CHARACTERS))
        .collect::<Vec<_>>()
        .join(".")
}

/// Letters and digits in lower case, so that `yes-always`, `yes_always` and `yesAlways` are one name.
pub fn squashed(name: &str) -> String {
    name.chars()
        .take(KEY_CHARACTERS)
        .filter(char::is_ascii_alphanumeric)
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

/// Whether one of the space-separated globs matches.
pub fn globbed(globs: &str, word: &str) -> bool {
    globs
        .split_ascii_whitespace()
        .any(|glob| Glob::matches_once(glob, word))
}

/// The first of `words` that one of the globs matches in lower case, alone, by its name, or as `option=next word`.
pub fn option_among<'w>(globs: &str, words: &[&'w str]) -> Option<&'w str> {
    words
        .iter()
        .enumerate()
        .filter(|(_, word)| word.starts_with('-'))
        .find_map(|(index, word)| {
            let name = word.split('=').next().unwrap_or(word);
            let with_next = format!("{word}={}", words.get(index + 1).unwrap_or(&""));
            [*word, name, &with_next]
                .iter()
                .any(|form| globbed(globs, &form.to_ascii_lowercase()))
                .then_some(name)
        })
}

/// The comments of a file that hold a waiver. The engine knows one pragma for a whole gate, so a scanner uses these to
/// tell it which line, if any, may waive each hit.
pub struct Waivers<'f> {
    /// By line: the words after the marker, and whether the comment is all that the line holds.
    comments: HashMap<usize, (Vec<&'f str>, bool)>,
}

impl<'f> Waivers<'f> {
    /// `marker` is in lower case.
    pub fn of(file: &'f File, marker: &str) -> Self {
        let comments = file.lines_with(&[marker]).into_iter().filter_map(|line| {
            let (code, comment) = line.text.split_at(comment_start(line.text)?);
            let words = comment
                .split_once(marker)?
                .1
                .split([' ', '\t', ','])
                .filter(|word| !word.is_empty());
            Some((
                line.number,
                (words.take(32).collect(), code.trim().is_empty()),
            ))
        });
        Self {
            comments: comments.collect(),
        }
    }

    /// Lets a comment that names `word` waive the hit, from one of `lines` or from a line of its own just above one.
    pub fn offer(&self, hit: Hit, word: &str, lines: &[usize]) -> Hit {
        let names_it = |line: usize, must_stand_alone: bool| {
            let comment = self.comments.get(&line);
            comment
                .is_some_and(|(words, alone)| {
                    words.contains(&word) && (*alone || !must_stand_alone)
                })
                .then_some(line)
        };
        let found = lines.iter().find_map(|line| {
            names_it(*line, false).or_else(|| names_it(line.checked_sub(1)?, true))
        });
        hit.waivable(found.map_or(Waivable::Never, Waivable::AlsoAt))
    }
}

fn comment_start(line: &str) -> Option<usize> {
    let (mut quoted, mut previous) = (false, ' ');
    line.char_indices().find_map(|(at, c)| {
        quoted ^= c == '"' && previous != '\\';
        let after_space = std::mem::replace(&mut previous, c).is_whitespace();
        let opens = [
            "#", "//", "/*", "<!--", ";", "-- ", "{#", "{/*", "{{/*", "(* ", "% ",
        ]
        .iter()
        .any(|opener| line[at..].starts_with(opener));
        (opens && after_space && !quoted).then_some(at)
    })
}
