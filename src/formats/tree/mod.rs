//! One tree for every structured format, which keeps each value's line and every copy of a repeated key.
//!
//! Scalars stay text, so YAML's `on` is a word and `1.10` is not `1.1`. Lookups never fail: what is absent is a null
//! node, so `root.get("a").get("b").items()` needs no checks on the way.

mod hcl;
mod json;
#[cfg(test)]
mod tests;
mod toml;
mod yaml;

use std::borrow::Cow;
use std::collections::HashSet;

pub use self::hcl::hcl;
pub use self::json::{json, json5};
pub use self::toml::toml;
pub use self::yaml::yaml;

/// No reader returns a deeper tree, so code that walks one may recurse.
pub const MAX_DEPTH: usize = 128;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct Unreadable {
    pub line: usize,
    /// Never quotes a value.
    pub reason: String,
}

impl Unreadable {
    pub fn new(line: usize, reason: impl Into<String>) -> Self {
        Self {
            line,
            reason: reason.into(),
        }
    }

    pub fn too_deep(line: usize) -> Self {
        Self::new(line, format!("nested deeper than {MAX_DEPTH} levels"))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Node<'t> {
    /// From 1, where the value starts; for a YAML block scalar, its first line of text. 0 for an absent node.
    pub line: usize,
    /// A YAML tag as written, such as `!Ref`.
    pub tag: Option<Box<str>>,
    pub value: Value<'t>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value<'t> {
    Null,
    /// Written without quotes: a number, a boolean, a date, or a plain YAML scalar.
    Bare(Cow<'t, str>),
    /// A quoted string or a block of text, with its escapes decoded.
    Text(Cow<'t, str>),
    List(Vec<Node<'t>>),
    Map(Vec<Entry<'t>>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry<'t> {
    pub key: Cow<'t, str>,
    /// The key's line.
    pub line: usize,
    /// Brought in by YAML's `<<`, and not overridden.
    pub merged: bool,
    pub node: Node<'t>,
}

impl<'t> Entry<'t> {
    pub fn new(key: impl Into<Cow<'t, str>>, line: usize, node: Node<'t>) -> Self {
        Self {
            key: key.into(),
            line,
            merged: false,
            node,
        }
    }
}

static ABSENT: Node<'static> = Node::new(0, Value::Null);

impl<'t> Node<'t> {
    pub const fn new(line: usize, value: Value<'t>) -> Self {
        Self {
            line,
            tag: None,
            value,
        }
    }

    /// Whether the file has this node, even as a null.
    pub fn exists(&self) -> bool {
        self.line != 0
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// A scalar's text, quoted or not.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Bare(text) | Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A scalar's text; empty for anything else.
    pub fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    /// `true`, `yes`, `on` or `1`, and their opposites, in any case, quoted or not.
    pub fn flag(&self) -> Option<bool> {
        let is_among = |words: [&str; 4]| {
            words
                .iter()
                .any(|word| word.eq_ignore_ascii_case(self.text().trim()))
        };
        if is_among(["true", "yes", "on", "1"]) {
            Some(true)
        } else {
            is_among(["false", "no", "off", "0"]).then_some(false)
        }
    }

    /// A list's items; none for anything else.
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value {
            items
        } else {
            &[]
        }
    }

    /// A list's items, or the node itself where one value may stand for a list of one.
    pub fn one_or_many(&self) -> &[Self] {
        match &self.value {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// A map's entries in the file's order; none for anything else.
    pub fn entries(&self) -> &[Entry<'t>] {
        if let Value::Map(entries) = &self.value {
            entries
        } else {
            &[]
        }
    }

    /// The last entry with this key, which is the one that most programs use. A linear search.
    pub fn entry(&self, key: &str) -> Option<&Entry<'t>> {
        self.entries().iter().rfind(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> &Self {
        self.entry(key).map_or(&ABSENT, |entry| &entry.node)
    }

    pub fn get_any_case(&self, key: &str) -> &Self {
        self.entries()
            .iter()
            .rfind(|entry| entry.key.eq_ignore_ascii_case(key))
            .map_or(&ABSENT, |entry| &entry.node)
    }

    /// The node under a path of keys.
    pub fn at(&self, path: &[&str]) -> &Self {
        path.iter().fold(self, |node, key| node.get(key))
    }

    /// Every value given for this key.
    pub fn all<'n>(&'n self, key: &'n str) -> impl Iterator<Item = &'n Self> {
        self.entries()
            .iter()
            .filter(move |entry| entry.key == key)
            .map(|entry| &entry.node)
    }

    /// Visits this node and all below it, parents first, each with the keys that lead to it. Lists add no step.
    pub fn walk<'n>(&'n self, visit: &mut impl FnMut(&[&'n str], &'n Self)) {
        self.walk_from(&mut Vec::new(), visit);
    }

    fn walk_from<'n>(
        &'n self,
        path: &mut Vec<&'n str>,
        visit: &mut impl FnMut(&[&'n str], &'n Self),
    ) {
        visit(path, self);
        for item in self.items() {
            item.walk_from(path, visit);
        }
        for entry in self.entries() {
            path.push(&entry.key);
            entry.node.walk_from(path, visit);
            path.pop();
        }
    }

    /// The entries, at any depth, whose map already had their key.
    pub fn repeated_keys(&self) -> Vec<&Entry<'t>> {
        let mut repeated = Vec::new();
        self.walk(&mut |_, node| {
            if node.entries().len() > 1 {
                let mut seen = HashSet::with_capacity(node.entries().len());
                repeated.extend(
                    node.entries()
                        .iter()
                        .filter(|entry| !seen.insert(&*entry.key)),
                );
            }
        });
        repeated
    }

    /// Compact JSON with sorted keys: the same for the same data however it is laid out, so fit for a hit's key.
    pub fn canonical(&self) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        match &self.value {
            Value::Null => "null".to_owned(),
            Value::Bare(word)
                if matches!(&**word, "true" | "false")
                    || word.parse::<serde_json::Number>().is_ok() =>
            {
                word.to_string()
            }
            Value::Bare(text) | Value::Text(text) => quoted(text),
            Value::List(items) => format!(
                "[{}]",
                items
                    .iter()
                    .map(Self::canonical)
                    .collect::<Vec<_>>()
                    .join(",")
            ),
            Value::Map(entries) => {
                let mut sorted: Vec<_> = entries.iter().collect();
                sorted.sort_by_key(|entry| &entry.key);
                let pairs = sorted
                    .iter()
                    .map(|entry| format!("{}:{}", quoted(&entry.key), entry.node.canonical()));
                format!("{{{}}}", pairs.collect::<Vec<_>>().join(","))
            }
        }
    }
}

/// Line numbers for readers that give byte offsets. LF, CRLF and a lone CR each end a line, as in `File`.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
        Self(
            breaks
                .filter(|&end| bytes[end] == b'\n' || bytes.get(end + 1) != Some(&b'\n'))
                .collect(),
        )
    }

    pub fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|end| *end < offset)
    }
}
