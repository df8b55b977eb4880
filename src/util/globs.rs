//! Globs as Python's `fnmatch` reads them: the whole text must match, and `*` crosses `/`.

use std::borrow::Cow;
use std::sync::OnceLock;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::util::list::List;
use crate::util::text::base_name;

/// File names are compared without case where the usual file system does the same.
const FOLDS_CASE: bool = cfg!(any(target_os = "macos", windows));

#[derive(Debug, Clone, Deserialize, Serialize)]
#[serde(from = "String", into = "String")]
pub struct Glob {
    source: String,
    compiled: OnceLock<Option<glob::Pattern>>,
}

pub type Globs = List<Glob>;

impl Glob {
    pub fn as_str(&self) -> &str {
        &self.source
    }

    pub fn matches(&self, text: &str) -> bool {
        self.test(&self.source, text, false)
    }

    /// For a glob that is not kept, such as one word of a longer setting.
    pub fn matches_once(source: &str, text: &str) -> bool {
        Self::from(String::new()).test(source, text, false)
    }

    pub fn matches_any_case(&self, text: &str) -> bool {
        self.test(&self.source, text, true)
    }

    /// As `matches`, but a glob with no `/` is about the file's name, `**/x` also finds a top-level `x`, and `./x` only that.
    fn matches_file(&self, path: &str, any_case: bool, at_any_depth: bool) -> bool {
        // Most globs end in a literal, and most paths end in something else.
        let ends = self
            .source
            .bytes()
            .next_back()
            .zip(path.bytes().next_back());
        if ends.is_some_and(|(wanted, found)| {
            wanted.is_ascii_alphanumeric() && !wanted.eq_ignore_ascii_case(&found)
        }) {
            return false;
        }
        let source = self.source.strip_prefix('!').unwrap_or(&self.source);
        let (source, any_case) = source
            .strip_prefix("(?i)")
            .map_or((source, any_case), |rest| (rest, true));
        let is_bare_folder = source
            .strip_suffix('/')
            .is_some_and(|name| !name.contains('/') && name != "." && name != "~");
        let whole_folder = source.ends_with('/').then(|| format!("{source}*"));
        let source = whole_folder.as_deref().unwrap_or(source);
        if let Some(from_root) = source.strip_prefix("./") {
            self.test(from_root, path, any_case)
        } else if is_bare_folder && at_any_depth && !self.source.starts_with('!') {
            let below = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
            std::iter::once(path)
                .chain(below)
                .any(|rest| self.test(source, rest, any_case))
        } else if source.starts_with("**/") {
            self.test(source, &format!("/{path}"), any_case)
        } else {
            self.test(
                source,
                if source.contains('/') {
                    path
                } else {
                    base_name(path)
                },
                any_case,
            )
        }
    }

    /// A glob is used in one way throughout its life, so `source` is the same on every call.
    fn test(&self, source: &str, text: &str, any_case: bool) -> bool {
        let same = |a: &[u8], b: &[u8]| {
            if any_case {
                a.eq_ignore_ascii_case(b)
            } else {
                a == b
            }
        };
        let (source_bytes, text_bytes) = (source.as_bytes(), text.as_bytes());
        // Most texts already fail on the first byte or the literal ends, which saves compiling the glob at all.
        if source_bytes
            .first()
            .zip(text_bytes.first())
            .is_some_and(|(wanted, found)| {
                !matches!(wanted, b'*' | b'?' | b'[') && !wanted.eq_ignore_ascii_case(found)
            })
        {
            return false;
        }
        let Some(head) = source.find(['*', '?', '[']) else {
            return same(source_bytes, text_bytes);
        };
        let tail = source
            .rfind(['*', '?', '[', ']'])
            .map_or(0, |last| source.len() - last - 1);
        if text.len() < head + tail
            || !same(&source_bytes[..head], &text_bytes[..head])
            || !same(
                &source_bytes[source.len() - tail..],
                &text_bytes[text.len() - tail..],
            )
        {
            return false;
        }
        let compiled = self.compiled.get_or_init(|| {
            let mut single_stars: Vec<char> = source.chars().collect();
            single_stars.dedup_by(|a, b| *a == '*' && *b == '*');
            glob::Pattern::new(&String::from_iter(single_stars)).ok()
        });
        let options = glob::MatchOptions {
            case_sensitive: !any_case,
            ..glob::MatchOptions::new()
        };
        // `fnmatch` takes an unclosed `[` literally.
        compiled.as_ref().map_or(source == text, |pattern| {
            pattern.matches_with(text, options)
        })
    }
}

impl Globs {
    /// Every absolute path.
    pub fn anywhere() -> Self {
        List(vec!["/*".to_owned().into(), "?:/*".to_owned().into()])
    }

    pub fn matches(&self, text: &str) -> bool {
        self.iter().any(|glob| glob.matches(text))
    }

    pub fn matches_any_case(&self, text: &str) -> bool {
        self.iter().any(|glob| glob.matches_any_case(text))
    }

    /// Plain `fnmatch` against a path, as `applies_to.paths` is defined.
    pub fn matches_path(&self, path: &str) -> bool {
        self.iter()
            .any(|glob| glob.test(&glob.source, path, FOLDS_CASE))
    }

    /// File globs: a bare name or `dir/` matches at any depth, a leading `!` excludes, and a leading `(?i)` ignores case.
    /// An excluded `dir/` is only the one at the top.
    pub fn selects_file(&self, path: &str) -> bool {
        self.selects(path, FOLDS_CASE, true)
    }

    pub fn selects_file_any_case(&self, path: &str) -> bool {
        self.selects(path, true, true)
    }

    /// For globs that exempt, where `dir/` is only the folder at the top: a wider reading would weaken the rule.
    pub fn exempts_file_any_case(&self, path: &str) -> bool {
        self.selects(path, true, false)
    }

    /// As `selects_file`, but no globs at all put every file in scope.
    pub fn covers_file(&self, path: &str) -> bool {
        self.is_empty() || self.selects_file(path)
    }

    fn selects(&self, path: &str, any_case: bool, at_any_depth: bool) -> bool {
        let of_sign = |excluding: bool| {
            self.iter()
                .filter(move |glob| glob.source.starts_with('!') == excluding)
        };
        let only_excludes = !self.is_empty() && of_sign(false).next().is_none();
        (only_excludes
            || of_sign(false).any(|glob| glob.matches_file(path, any_case, at_any_depth)))
            && !of_sign(true).any(|glob| glob.matches_file(path, any_case, at_any_depth))
    }
}

impl From<String> for Glob {
    fn from(source: String) -> Self {
        Self {
            source,
            compiled: OnceLock::new(),
        }
    }
}

impl From<Glob> for String {
    fn from(glob: Glob) -> Self {
        glob.source
    }
}

impl JsonSchema for Glob {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Glob".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn globs(sources: &[&str]) -> Globs {
        List(
            sources
                .iter()
                .map(|source| source.to_string().into())
                .collect(),
        )
    }

    #[test]
    fn a_star_crosses_folders_and_two_are_nothing_special() {
        assert!(globs(&["src/*.py"]).matches("src/a/b.py"));
        assert!(globs(&["**/x"]).matches("a/b/x"));
        assert!(!globs(&["**/x"]).matches("x"));
        assert!(globs(&["a[!0-9]?"]).matches("abc"));
        assert!(globs(&["a["]).matches("a["));
    }

    #[test]
    fn file_globs_find_bare_names_at_any_depth_and_can_exclude() {
        let scope = globs(&[
            "Makefile",
            "**/tests/*",
            "./top.txt",
            "(?i)**/.ci/*.yml",
            "!vendor/*",
        ]);
        for path in [
            "Makefile",
            "a/Makefile",
            "tests/a",
            "a/tests/b/c",
            "top.txt",
            ".CI/a.YML",
        ] {
            assert!(scope.selects_file(path), "{path}");
        }
        for path in ["vendor/Makefile", "attests/a", "a/top.txt"] {
            assert!(!scope.selects_file(path), "{path}");
        }
    }
}
