//! How much of a file of `NAME=value` lines a command lets through.

use std::ops::Range;

use super::search::Query;
use crate::shell::Command;
use crate::util::text::listed;

const COUNTERS: &str = "wc md5sum md5 sha1sum sha256sum sha512sum shasum cksum b2sum";
const LINE_KEEPERS: &str = "cat sort uniq head tail tac nl less more";
const GREPS: &str = "grep egrep fgrep zgrep rg ag ack";

#[derive(Clone)]
pub enum Sieve {
    /// A count, a digest or an exit status.
    Nothing,
    /// What stands before each `=`.
    Names,
    Lines(Query),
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
            name if listed(GREPS, name) => {
                // To ripgrep `-L` means following links.
                let is_quiet = args().has("-q -c -l --quiet --silent --count --files-with-matches --files-without-match --files")
                    || (name != "rg" && args().has("-L"));
                if is_quiet {
                    Self::Nothing
                } else {
                    Query::of_command(command).map_or(Self::Unknown, Self::Lines)
                }
            }
            "diff" | "cmp" if args().has("-q -s --brief --silent") => Self::Nothing,
            "jq" | "yq"
                if args()
                    .operands
                    .first()
                    .is_some_and(|filter| lists_keys(&filter.text)) =>
            {
                Self::Nothing
            }
            "cut" | "awk" | "gawk" | "mawk" | "sed" | "gsed" if drops_values(command) => {
                Self::Names
            }
            name if listed(LINE_KEEPERS, name) && !keeps_copy => Self::All,
            _ => Self::Unknown,
        }
    }

    /// With `next` as the following stage of a pipeline.
    pub fn then(self, next: Self) -> Self {
        match (self, next) {
            (Self::Unknown, _) => Self::Unknown,
            (Self::Nothing, _) | (_, Self::Nothing) => Self::Nothing,
            (Self::Names, _) | (_, Self::Names) => Self::Names,
            (Self::Lines(first), Self::Lines(second)) => {
                Self::Lines(if first.inverts { second } else { first })
            }
            (Self::Lines(query), _) => Self::Lines(query),
            (Self::All, next) => next,
        }
    }

    /// For a text that is not at hand.
    pub fn may_show_values(&self) -> bool {
        match self {
            Self::Nothing | Self::Names => false,
            Self::Lines(query) => !query.names_harmless_settings(),
            Self::All | Self::Unknown => true,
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
            Self::All | Self::Unknown => true,
        }
    }
}

fn lists_keys(filter: &str) -> bool {
    let last = filter.rsplit('|').next().unwrap_or_default().trim();
    listed("keys keys[] keys_unsorted length", last) && !filter.contains(',')
}

/// As `cut -d= -f1`, `awk -F= '{print $1}'` and `sed 's/=.*//'` do.
fn drops_values(command: &Command) -> bool {
    let args = command.parse_with("-d -f -F --delimiter --fields");
    let is = |options: &str, wanted: &str| {
        args.value(options)
            .is_some_and(|value| value.text == wanted)
    };
    if command.is("cut") {
        return is("-d --delimiter", "=") && is("-f --fields", "1") && !args.has("--complement");
    }
    let program = args.value("-e").map_or(args.operand(0), |word| &word.text);
    if command.name.ends_with("awk") {
        let action = program.rsplit_once('{').map_or("", |(_, action)| action);
        let prints_first_only =
            action.contains("print") && action.contains("$1") && action.matches('$').count() == 1;
        return is("-F", "=")
            && prints_first_only
            && program.matches('{').count() == 1
            && !program.contains(';');
    }
    let mut parts = program
        .strip_prefix('s')
        .into_iter()
        .flat_map(|rest| {
            rest.chars()
                .next()
                .into_iter()
                .flat_map(|mark| rest.split(mark))
        })
        .skip(1);
    let (Some(pattern), Some(replacement)) = (parts.next(), parts.next()) else {
        return false;
    };
    let pattern = pattern.trim_end_matches('$');
    let kept = [".*", ".+", "..*", ".\\+"].iter().find_map(|rest| {
        pattern
            .strip_suffix(rest)
            .filter(|kept| kept.ends_with(['=', ')']))
    });
    // Every line must match, so the name may be any name.
    let takes_any_name = |kept: &str| {
        kept.contains('=')
            && !kept
                .replace("A-Za-z", "")
                .replace("A-Z", "")
                .replace("a-z", "")
                .contains(char::is_alphabetic)
    };
    kept.is_some_and(|kept| takes_any_name(kept) && !kept.contains(".*"))
        && !replacement.contains('&')
        && !args.has("-i")
}
