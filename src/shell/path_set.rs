//! Sets of guarded paths, and whether a path from a command, itself perhaps a glob, may be one of them.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{MAX_PATH_BYTES, Origin};
use crate::util::globs::Glob;
use crate::util::paths;

/// Fewer literal characters say too little about what a glob is after.
const TELLING_CHARACTERS: usize = 3;

/// Paths in any case, with `*` and `?` within a segment. One that starts with `~/` or `/` is anchored there; any other is found at any depth. Each takes in what lies below it.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PathSet {
    #[serde(deserialize_with = "crate::util::words::items")]
    source: Vec<String>,
    #[serde(skip)]
    entries: OnceLock<Vec<Entry>>,
}

impl FromIterator<String> for PathSet {
    fn from_iter<I: IntoIterator<Item = String>>(paths: I) -> Self {
        Self {
            source: paths.into_iter().collect(),
            entries: OnceLock::new(),
        }
    }
}

/// One path of a set. Its segments are made only once a path holds the literal text that a match needs.
#[derive(Debug)]
struct Entry {
    /// In its source: the longest run without a wildcard or a slash, and the first such run.
    longest: Range<usize>,
    first: Range<usize>,
    segments: OnceLock<Vec<Segment>>,
}

impl Entry {
    fn new(source: &str) -> Self {
        let (mut longest, mut first, mut start) = (0..0, None, 0);
        // A capital or a wide letter may fold to something else, so it ends a run too.
        for (index, byte) in source.bytes().chain([b'/']).enumerate() {
            if matches!(byte, b'/' | b'*' | b'?' | b'~' | b'[' | b'A'..=b'Z' | 0x80..) {
                if index - start > longest.len() {
                    longest = start..index;
                }
                if first.is_none() && (index > 1 || !matches!(byte, b'~' | b'/') || index > start) {
                    first = Some(start..index);
                }
                start = index + 1;
            }
        }
        let has_class = source.contains('[');
        Self {
            longest: if has_class { 0..0 } else { longest },
            first: first.unwrap_or_default(),
            segments: OnceLock::new(),
        }
    }
}

/// How the wildcards in a judged path are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wildcards {
    Literal,
    /// They match where the path spells enough of the name.
    Telling,
    /// At the top of the repository or the home folder, even `*` matches.
    Broad,
    /// As `Broad`, and `*` matches a leading dot, as it does for `find`.
    BroadWithDots,
}

#[derive(Debug)]
struct Segment {
    glob: Glob,
    /// The plainest name that the glob matches.
    sample: String,
    /// Its longest literal part, which turns most names down before the glob is compiled.
    needle: String,
}

impl Segment {
    fn new(source: &str) -> Self {
        Self {
            glob: source.to_owned().into(),
            sample: source.replace('*', "").replace('?', " "),
            needle: source
                .split(['*', '?'])
                .max_by_key(|part| part.len())
                .unwrap_or_default()
                .to_owned(),
        }
    }

    fn is_anchor(&self) -> bool {
        matches!(self.glob.as_str(), "" | "~")
    }

    fn matches(&self, name: &str, wildcards: Wildcards) -> bool {
        let is_literal_match = if self.needle.len() == self.glob.as_str().len() {
            name == self.needle
        } else {
            name.len() >= self.needle.len()
                && name.contains(&self.needle)
                && self.glob.matches(name)
        };
        let hides_dot = || {
            wildcards != Wildcards::BroadWithDots
                && name.starts_with('*')
                && self.sample.starts_with('.')
        };
        is_literal_match
            || (wildcards != Wildcards::Literal
                && is_glob(name)
                && name.len() <= MAX_PATH_BYTES
                && !self.is_anchor()
                && !hides_dot()
                && Glob::matches_once(&name.replace("[^", "[!"), &self.sample))
    }
}

fn is_glob(name: &str) -> bool {
    name.contains(['*', '?', '['])
}

/// An extension alone, as in `*.json`, does not tell.
fn is_telling(name: &str) -> bool {
    let stem = name
        .rsplit_once('.')
        .map(|(stem, _)| stem)
        .filter(|stem| !stem.is_empty())
        .unwrap_or(name);
    // A class stands for one character, however many it lists.
    let spelt = stem.split('[').map(|part| {
        let (class, rest) = part.split_once(']').unwrap_or(("", part));
        usize::from(!class.is_empty()) + rest.chars().filter(|c| !"*?".contains(*c)).count()
    });
    spelt.sum::<usize>() >= TELLING_CHARACTERS
}

fn all_match(entry: &[Segment], names: &[&str], wildcards: Wildcards) -> bool {
    entry
        .iter()
        .zip(names)
        .all(|(segment, name)| segment.matches(name, wildcards))
}

/// Paths are given as `Origin::name_of` spells them.
impl PathSet {
    /// Those for which `path` holds the run that `needed` picks. A glob may stand for any text.
    fn entries(
        &self,
        path: &str,
        needed: fn(&Entry) -> Range<usize>,
    ) -> impl Iterator<Item = &[Segment]> {
        let entries = self.entries.get_or_init(|| {
            self.source
                .iter()
                .map(|source| Entry::new(source))
                .collect()
        });
        let is_open = is_glob(path) || path == "~";
        let holds = move |run: &[u8]| {
            run.first().is_none_or(|first| {
                memchr::memchr_iter(*first, path.as_bytes())
                    .any(|at| path.as_bytes()[at..].starts_with(run))
            })
        };
        let likely = self
            .source
            .iter()
            .zip(entries)
            .filter(move |(source, entry)| is_open || holds(&source.as_bytes()[needed(entry)]));
        likely.map(|(source, entry)| {
            &entry.segments.get_or_init(|| {
                source
                    .to_lowercase()
                    .trim_end_matches('/')
                    .split('/')
                    .map(Segment::new)
                    .collect()
            })[..]
        })
    }

    pub fn holds(&self, path: &str, wildcards: Wildcards) -> bool {
        self.rest_of(path, wildcards).is_some()
    }

    /// Whether an entry of one segment matches this literal name. Quick enough to ask of every file in a folder.
    pub fn has_name(&self, name: &str) -> bool {
        self.entries(name, |entry| entry.longest.clone())
            .any(|entry| entry.len() == 1 && entry[0].matches(name, Wildcards::Literal))
    }

    /// What is left of `path` below an entry that it lies in.
    pub fn rest_of<'p>(&self, path: &'p str, wildcards: Wildcards) -> Option<&'p str> {
        let names: Vec<&str> = path.split('/').collect();
        let wildcards = if is_glob(path) {
            wildcards
        } else {
            Wildcards::Literal
        };
        let top = usize::from(names[0] == "~");
        let is_broad = matches!(wildcards, Wildcards::Broad | Wildcards::BroadWithDots);
        let end = self
            .entries(path, |entry| entry.longest.clone())
            .find_map(|entry| {
                let is_found = |(start, window): &(usize, &[&str])| {
                    let is_last = start + window.len() == names.len();
                    all_match(entry, window, wildcards)
                        && (all_match(entry, window, Wildcards::Literal)
                            || window.iter().any(|name| is_telling(name))
                            || (is_broad
                                && *start == top
                                && (is_last || window[0].starts_with('.'))))
                };
                names
                    .windows(entry.len())
                    .enumerate()
                    .find(is_found)
                    .map(|(start, _)| start + entry.len())
            })?;
        Some(
            path.get(names[..end].iter().map(|name| name.len() + 1).sum()..)
                .unwrap_or_default(),
        )
    }

    /// Whether `path` is a folder on the way to an entry. An unanchored entry counts when it starts with a dot folder,
    /// and then only at the top of the repository or the home folder.
    pub fn lies_below(&self, path: &str, wildcards: Wildcards) -> bool {
        let names: Vec<&str> = path.split('/').collect();
        self.entries(path, |entry| entry.first.clone())
            .filter(|_| !path.is_empty())
            .any(|entry| {
                let names = &names[usize::from(names[0] == "~" && !entry[0].is_anchor())..];
                (entry[0].is_anchor() || entry[0].sample.starts_with('.'))
                    && names.len() < entry.len()
                    && all_match(entry, names, wildcards)
            })
    }
}

impl Origin {
    /// An absolute path as a `PathSet` takes it: from the repository's root, from `~` for anyone's home folder, or else
    /// whole. It is in lower case, and without the trailing dots and spaces that Windows ignores.
    pub fn name_of(&self, path: &str) -> String {
        // A repository that is the home folder, or one of its dot folders, holds the user's own settings.
        let holds_settings = paths::below(&self.root, &self.home).is_some()
            || paths::below(&self.home, &self.root)
                .is_some_and(|rest| rest.starts_with('.') && !rest.contains('/'));
        let at_home = paths::below(&self.home, path).filter(|_| self.home.len() > 1);
        // cmd's variable stays as text when the line was read as another shell's.
        let by_variable = path.split_once("%USERPROFILE%/").map(|(_, rest)| rest);
        let name = match (
            paths::below(&self.root, path).filter(|_| by_variable.is_none()),
            by_variable.or(at_home),
        ) {
            (Some(rest), at_home) if at_home.is_none() || !holds_settings => rest.to_lowercase(),
            (_, Some(rest)) => format!("~/{rest}").to_lowercase(),
            _ => {
                let path = path.to_lowercase();
                in_any_home(&path)
                    .map(|rest| format!("~/{rest}"))
                    .unwrap_or(path)
            }
        };
        let trimmed = name
            .split('/')
            .map(|segment| match segment.trim_end_matches(['.', ' ']) {
                "" => segment,
                trimmed => trimmed,
            });
        trimmed
            .collect::<Vec<_>>()
            .join("/")
            .trim_end_matches('/')
            .to_owned()
    }
}

fn in_any_home(path: &str) -> Option<&str> {
    let path = ["c:", "/c", "/mnt/c"]
        .iter()
        .find(|drive| paths::below(drive, path).is_some())
        .map_or(path, |drive| &path[drive.len()..]);
    let of_root = ["/root", "/var/root"]
        .iter()
        .find_map(|home| paths::below(home, path));
    of_root.or_else(|| {
        let user = path
            .strip_prefix("/home/")
            .or(path.strip_prefix("/users/"))?;
        Some(user.split_once('/').map_or("", |(_, rest)| rest))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(source: &str) -> PathSet {
        PathSet {
            source: source.split(' ').map(str::to_owned).collect(),
            ..PathSet::default()
        }
    }

    #[test]
    fn a_glob_matches_by_how_much_it_spells_and_where() {
        let guarded = set(".tool RULES.md .git/hooks ~/.token");
        for path in [
            "a/.tool/b",
            "a/rul*.md",
            ".git/*",
            "~/.tok*",
            "*.md",
            ".*/x",
        ] {
            assert!(guarded.holds(path, Wildcards::Broad), "{path}");
        }
        for path in ["a/*.md", "*/build", "*tool", "a/.token", ".git", ".tools"] {
            assert!(!guarded.holds(path, Wildcards::Broad), "{path}");
        }
        assert!(!guarded.holds("*.md", Wildcards::Telling));
        assert!(
            guarded.lies_below(".git", Wildcards::Literal)
                && !guarded.lies_below("a/.git", Wildcards::Literal)
        );
        assert_eq!(
            guarded.rest_of("a/.tool/b/c", Wildcards::Literal),
            Some("b/c")
        );
    }

    #[test]
    fn a_path_is_named_from_the_repository_before_the_home_folder() {
        let origin = |root: &str| Origin {
            dir: root.into(),
            root: root.into(),
            home: "/h".into(),
        };
        assert_eq!(
            origin("/h/.tool/trees/a").name_of("/h/.tool/trees/a/Src./x "),
            "src/x"
        );
        assert_eq!(origin("/h/.tool").name_of("/h/.tool/x"), "~/.tool/x");
        assert_eq!(origin("/r").name_of("C:/Users/Dev/.tool"), "~/.tool");
        assert_eq!(origin("/r").name_of("/etc/x"), "/etc/x");
    }
}
