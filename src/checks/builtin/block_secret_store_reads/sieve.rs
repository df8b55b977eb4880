//! How much of a file of `NAME=value` lines a command lets through.

use std::ops::Range;

use super::scripts;
use super::search::{self, Query};
use crate::secrets::values::is_word;
use crate::shell::Command;
use crate::util::text::listed;

const COUNTERS: &str = "wc md5sum md5 sha1sum sha256sum sha512sum shasum cksum b2sum";
const LINE_KEEPERS: &str = "cat sort uniq head tail tac nl less more";

#[derive(Clone)]
pub enum Sieve {
    /// A count, a digest or an exit status.
    Nothing,
    /// What stands before each `=`.
    Names,
    Lines(Query),
    /// What stands before so many colons, where a search puts its file names and line numbers.
    Labels(usize),
    /// Whole lines, of which any may be shown.
    All,
    /// It may change the lines or keep a copy, so nothing that follows can be relied on.
    Unknown,
}

impl Sieve {
    pub fn of(command: &Command) -> Self {
        let args = || command.parsed();
        let keeps_copy = command
            .accesses()
            .iter()
            .any(|access| access.fills() && access.path != "/dev/null");
        match command.name.as_str() {
            name if listed(COUNTERS, name) => Self::Nothing,
            _ if search::arguments(command).is_some() => {
                if search::is_quiet(command) {
                    Self::Nothing
                } else {
                    Query::of_command(command).map_or(Self::Unknown, Self::Lines)
                }
            }
            "diff" | "cmp" if args().has("-q -s --brief --silent") => Self::Nothing,
            "jq" | "yq" if selects_no_secret(command) => Self::Nothing,
            "cut" => cut(command).unwrap_or(Self::Unknown),
            "awk" | "gawk" | "mawk" => scripts::awk(command).unwrap_or(Self::Unknown),
            "sed" | "gsed" | "perl" => scripts::sed(command).unwrap_or(Self::Unknown),
            name if listed(LINE_KEEPERS, name) && !keeps_copy => Self::All,
            _ => Self::Unknown,
        }
    }

    /// With `next` as the following stage of a pipeline.
    pub fn then(self, next: Self) -> Self {
        match (self, next) {
            (Self::Unknown, _) => Self::Unknown,
            (Self::Nothing, _) | (_, Self::Nothing) => Self::Nothing,
            (Self::Lines(query), Self::Labels(count)) if count <= query.labels => Self::Nothing,
            (Self::Labels(_), _) => Self::Unknown,
            // A value may be left without its name.
            (Self::Lines(query), _) if query.may_cut_lines => Self::Lines(query),
            (Self::Names, _) | (_, Self::Names) => Self::Names,
            (Self::Lines(first), Self::Lines(second)) if first.inverts => Self::Lines(second),
            (Self::Lines(mut query), next) => {
                query.labels *= usize::from(matches!(next, Self::All));
                Self::Lines(query)
            }
            (Self::All, next) => next,
        }
    }

    /// For a text that is not at hand.
    pub fn may_show_values(&self) -> bool {
        match self {
            Self::Nothing | Self::Names => false,
            Self::Lines(query) => !query.names_harmless_settings(),
            Self::Labels(_) | Self::All | Self::Unknown => true,
        }
    }

    pub fn shows_any(&self, text: &str, secrets: &[Range<usize>]) -> bool {
        match self {
            _ if secrets.is_empty() => false,
            Self::Nothing => false,
            // A value over several lines has no `=` to be cut at.
            Self::Names => secrets.iter().any(|span| {
                let before = text[..span.start].rsplit('\n').next().unwrap_or_default();
                !before.contains('=') || text[span.clone()].contains('\n')
            }),
            Self::Lines(query) => query.shows_any(text, secrets),
            Self::Labels(_) | Self::All | Self::Unknown => true,
        }
    }
}

/// A filter that ends in a list of keys, or in one setting that is known to be no secret.
fn selects_no_secret(command: &Command) -> bool {
    let args = command.parsed();
    let filter = args.operand(usize::from(listed("e eval", args.operand(0))));
    let last = filter.rsplit('|').next().unwrap_or_default().trim();
    let is_path = || {
        let is_plain = |byte| is_word(byte) || b".[]\"-".contains(&byte);
        let key = last.trim_end_matches(['"', ']']).rsplit(['.', '"']).next();
        filter.starts_with('.')
            && filter.bytes().all(is_plain)
            && key.is_some_and(search::is_plain_setting)
    };
    (listed("keys keys[] keys_unsorted length", last) && !filter.contains(',')) || is_path()
}

fn cut(command: &Command) -> Option<Sieve> {
    let args = Some(command.parsed()).filter(|args| !args.has("--complement"))?;
    let (mark, fields) = (args.value("-d --delimiter")?, args.value("-f --fields")?);
    match (mark.text.as_str(), fields.text.as_str()) {
        ("=", "1") => Some(Sieve::Names),
        (":", "1") => Some(Sieve::Labels(1)),
        (":", "2" | "1,2" | "1-2" | "-2") => Some(Sieve::Labels(2)),
        _ => None,
    }
}
