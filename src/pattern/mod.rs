//! Regular expressions in Python's syntax, compiled only once their literal prefilter hits.
//!
//! A manifest holds a pattern as a string. Reading it checks it and derives the prefilter; writing it gives the object
//! form that a plan holds, which is read back at enforcement without parsing any regex.

mod prefilter;
mod python;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};
use fancy_regex::{BytesMode, Regex, RegexOptionsBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::model::{File, Line};
use crate::util::lazy::{self, Lazy};
use crate::util::list::List;
use prefilter::Prefilter;

const BACKTRACK_LIMIT: usize = 10_000_000;
const COMPILED_SIZE_LIMIT: usize = 256 << 20;

/// What is being read. Serde offers no other way to tell a nested field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A manifest: only a string will do, and it is test-compiled.
    Manifest,
    /// The catalog's own manifests, whose patterns its tests have compiled. That is most of the cost of compiling a policy.
    Catalog,
    /// A plan: the object form too, which nothing checks again.
    Plan,
}

thread_local! {
    static READING: std::cell::Cell<Form> = const { std::cell::Cell::new(Form::Manifest) };
}

impl Form {
    pub fn read<T>(self, read: impl FnOnce() -> T) -> T {
        let before = READING.replace(self);
        let value = read();
        READING.set(before);
        value
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Pattern {
    regex: Lazy<String>,
    #[serde(default, skip_serializing_if = "Prefilter::is_empty")]
    needs: Prefilter,
    /// Unicode classes cost up to 300 times more to compile, and give the same answer on ASCII text.
    #[serde(skip)]
    ascii: OnceLock<Option<Box<Regex>>>,
    #[serde(skip)]
    unicode: OnceLock<Result<Box<Regex>, String>>,
}

impl Pattern {
    /// Checks `source` and derives its prefilter.
    pub fn new(source: &str) -> Result<Self> {
        ensure!(
            !source.replace(r"\\", "").contains(r"\N{"),
            r"characters cannot be named here; write `\uXXXX` for `\N{{...}}`"
        );
        let regex = python::translate(source);
        let invalid =
            |cause: &dyn std::fmt::Display| anyhow!("not a valid regular expression: {cause}");
        let tree = fancy_regex::Expr::parse_tree(&regex).map_err(|cause| invalid(&cause))?;
        let pattern = Self {
            needs: Prefilter::of(&tree.expr),
            regex: regex.into(),
            ascii: OnceLock::new(),
            unicode: OnceLock::new(),
        };
        if READING.get() == Form::Manifest {
            pattern.compiled(true).map_err(|cause| invalid(&cause))?;
        }
        Ok(pattern)
    }

    pub fn as_str(&self) -> &str {
        &self.regex
    }

    /// Fails when the text makes the pattern backtrack too far, which is never the same as no match.
    pub fn is_match(&self, text: &str) -> Result<bool> {
        Ok(self.find(text)?.is_some())
    }

    pub fn find(&self, text: &str) -> Result<Option<Range<usize>>> {
        if self.needs.admits(text) {
            self.search(text)
        } else {
            Ok(None)
        }
    }

    /// The groups of each match in turn; group 0 is the whole match.
    pub fn captures(&self, text: &str) -> Result<Vec<Vec<Option<Range<usize>>>>> {
        if !self.needs.admits(text) {
            return Ok(Vec::new());
        }
        let matches = self.compiled(text.is_ascii())?.captures_iter(text);
        matches
            .map(|groups| {
                Ok(groups
                    .map_err(gave_up)?
                    .iter()
                    .map(|group| group.map(|group| group.range()))
                    .collect())
            })
            .collect()
    }

    /// The lines that hold the pattern's required literals: the only ones that it can match.
    pub fn candidates<'f>(&self, file: &'f File) -> Vec<Line<'f>> {
        self.needs.lines(file)
    }

    /// Each matching line, with the place of its first match.
    pub fn lines<'f>(&self, file: &'f File) -> Result<Vec<(Line<'f>, Range<usize>)>> {
        let searched = self
            .candidates(file)
            .into_iter()
            .map(|line| Ok(self.search(line.text)?.map(|span| (line, span))));
        searched.filter_map(Result::transpose).collect()
    }

    fn search(&self, text: &str) -> Result<Option<Range<usize>>> {
        Ok(self
            .compiled(text.is_ascii())?
            .find(text)
            .map_err(gave_up)?
            .map(|found| found.range()))
    }

    fn compiled(&self, for_ascii: bool) -> Result<&Regex> {
        let build = |mode| {
            let mut builder = RegexOptionsBuilder::new();
            builder
                .bytes_mode(mode)
                .backtrack_limit(BACKTRACK_LIMIT)
                .delegate_size_limit(COMPILED_SIZE_LIMIT);
            builder
                .build_delegate_prefilter(false)
                .build(String::clone(&self.regex))
                .map(Box::new)
                .map_err(|cause| cause.to_string())
        };
        // In ASCII mode `\x{a0}` would mean a byte, and a pattern that names a wide character does not compile.
        if for_ascii && let Some(regex) = self.ascii.get_or_init(|| build(BytesMode::Ascii).ok()) {
            return Ok(regex);
        }
        self.unicode
            .get_or_init(|| build(BytesMode::Unicode))
            .as_deref()
            .map_err(|cause| anyhow!("{cause}"))
    }
}

impl List<Pattern> {
    /// Where any of the patterns matches, in order of start. Matches of different patterns may overlap.
    pub fn spans(&self, text: &str) -> Result<Vec<Range<usize>>> {
        let (lowered, mut spans) = (text.to_ascii_lowercase(), Vec::new());
        for pattern in self.iter().filter(|pattern| pattern.needs.admits(&lowered)) {
            for found in pattern.compiled(text.is_ascii())?.find_iter(text) {
                spans.push(found.map_err(gave_up)?.range());
            }
        }
        spans.sort_by_key(|span| span.start);
        Ok(spans)
    }
}

fn gave_up(_: fancy_regex::Error) -> anyhow::Error {
    anyhow!(
        "a pattern backtracked too far on one line; simplify the pattern's nested repeats, or shorten the line"
    )
}

impl Serialize for Pattern {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SourceOrCompiled)
    }
}

struct SourceOrCompiled;

impl<'de> de::Visitor<'de> for SourceOrCompiled {
    type Value = Pattern;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a regular expression")
    }

    fn visit_str<E: de::Error>(self, source: &str) -> Result<Pattern, E> {
        Pattern::new(source).map_err(E::custom)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Pattern, A::Error> {
        if READING.get() != Form::Plan && !lazy::is_parsing() {
            return Err(de::Error::invalid_type(de::Unexpected::Map, &self));
        }
        Pattern::deserialize(MapAccessDeserializer::new(fields))
    }
}

impl JsonSchema for Pattern {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Pattern".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_syntax_means_what_it_means_in_python() -> Result<()> {
        let cases = [
            (r"(?<!\.)eval\(", "x = eval(y)", "x.eval(y)"),
            (r"\<b\>", "<b>", "a b c"),
            (r"[a&&b]", "&", "c"),
            (r"[[]x", "[x", "x"),
            (r"[]a]b", "]b", "cb"),
            (r"end\Z", "the end", "end\n"),
            (r"(?a)^\w+$", "abc", "a c"),
            (r"a\0b", "a\0b", "a0b"),
            (r"^\w+$", "café", "caf é"),
            (r"[\u202a-\u202e\ud800-\udfff]", "a\u{202e}", "plain"),
            (r"(?i)(?P<q>['x])key(?P=q)", "'KEY'", "'keyx"),
            (r"^a{,2}b{", "aab{", "aaab{"),
            (r"[+--]", ",", "a"),
            (r"(b)\101\1", "bAb", "bbb"),
        ];
        for (source, matching, other) in cases {
            let written = serde_json::to_string(&Pattern::new(source)?)?;
            let stored: Pattern = Form::Plan.read(|| serde_json::from_str(&written))?;
            assert!(stored.is_match(matching)?, "{source} on {matching}");
            assert!(!stored.is_match(other)?, "{source} on {other}");
        }
        assert!(!Pattern::new("(?!)")?.is_match("anything")?);
        assert!(Pattern::new("(unclosed").is_err());
        assert!(Pattern::new("[z-a]").is_err());
        Ok(())
    }

    #[test]
    fn near_misses_do_not_reach_the_regex() -> Result<()> {
        let cases = [
            (
                r"(?<![\w.])exec\s*\(",
                "exec  (x)",
                "re.exec(x); exec_all(y)",
            ),
            (
                r"^\s*from\s+a\s*$",
                "  from a ",
                "// from a\nfrom a import b",
            ),
            (
                r"\bFunction\(",
                "new Function(x)",
                "isFunction(function(x) {})",
            ),
            (
                r"(?i)\bshell\s*=\s*true\b",
                "Shell =True",
                "shell = trueish or x == true",
            ),
        ];
        for (source, matching, near) in cases {
            let pattern = Pattern::new(source)?;
            assert_eq!(
                pattern.candidates(&File::new("f", matching)).len(),
                1,
                "{source}"
            );
            assert!(
                pattern.candidates(&File::new("f", near)).is_empty(),
                "{source}"
            );
        }
        Ok(())
    }

    #[test]
    fn the_prefilter_never_hides_a_match() -> Result<()> {
        let mut random = fastrand::Rng::with_seed(7);
        let atoms = [
            "a",
            "bc",
            "A",
            "(a|bc)",
            "(ab|)",
            "c?",
            "b*",
            "(ca)+",
            "[ab]",
            "(?=b)",
            "(?!ab)",
            "(?i:Ab)",
            "a{2}",
            "|",
            ".",
            " ",
            r"\s*",
            r"\s+",
            r"\s",
            r"\b",
            r"\.",
            r"(?<![\w.])",
            r"(?<!\w)",
            "(?i:[ab])",
            "[A ]",
            "^",
            "$",
            " ?",
        ];
        for _ in 0..1500 {
            let source: String = (0..random.usize(1..6))
                .filter_map(|_| random.choice(atoms))
                .collect();
            let pattern = Pattern::new(&source)?;
            for _ in 0..30 {
                let text: String = (0..random.usize(1..8))
                    .filter_map(|_| random.choice(['a', 'b', 'c', 'A', 'B', ' ', '\t', '.']))
                    .collect();
                let expected = pattern.search(&text)?;
                assert_eq!(pattern.find(&text)?, expected, "{source} on {text}");
                assert_eq!(
                    pattern.lines(&File::new("f", text.clone()))?.len(),
                    usize::from(expected.is_some()),
                    "{source} on {text}"
                );
            }
        }
        Ok(())
    }
}
