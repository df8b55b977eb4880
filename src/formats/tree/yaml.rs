//! YAML, with aliases and `<<` expanded within a budget.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use super::{Entry, Lines, MAX_DEPTH, Node, Unreadable, Value};

/// Roughly the bytes that anchors and aliases may copy.
const MAX_COPIED: usize = 32 << 20;

#[derive(Debug, Clone, Default)]
pub struct Yaml<'t> {
    /// Those that hold something. A copy made for an alias keeps the lines of its anchor.
    pub documents: Vec<Node<'t>>,
    /// The line of the first alias or `<<`, for checks that accept neither.
    pub first_alias: Option<usize>,
}

pub fn yaml(text: &str) -> Result<Yaml<'_>, Unreadable> {
    // The parser takes a NUL for the end of the text, which would hide all that follows.
    if let Some(offset) = text
        .bytes()
        .position(|byte| byte.is_ascii_control() && !b"\t\n\r".contains(&byte))
    {
        return Err(Unreadable::new(
            Lines::of(text).at(offset),
            "a control character",
        ));
    }
    let mut reader = Reader::default();
    for step in Parser::new_from_str(text) {
        let (event, span) =
            step.map_err(|fault| Unreadable::new(fault.marker().line().max(1), fault.info()))?;
        let is_block = matches!(
            event,
            Event::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded, ..)
        );
        reader.take(event, span.start.line().max(1) + usize::from(is_block))?;
    }
    Ok(reader.read)
}

/// A node, with what a copy of it would cost.
#[derive(Clone)]
struct Measured<'t> {
    node: Node<'t>,
    weight: usize,
    height: usize,
}

struct Open<'t> {
    collection: Measured<'t>,
    anchor: usize,
    /// A key that awaits its value.
    key: Option<Node<'t>>,
    inherited: Vec<Entry<'t>>,
}

#[derive(Default)]
struct Reader<'t> {
    read: Yaml<'t>,
    open: Vec<Open<'t>>,
    anchors: HashMap<usize, Measured<'t>>,
    copied: usize,
}

impl<'t> Reader<'t> {
    fn take(&mut self, event: Event<'t>, line: usize) -> Result<(), Unreadable> {
        let measured = |value, tag: Option<Cow<Tag>>, bytes: usize| {
            let tag = tag.map(|tag| Box::<str>::from(tag.to_string()));
            let weight = size_of::<Entry>() + bytes + tag.as_deref().map_or(0, str::len);
            Measured {
                node: Node { line, tag, value },
                weight,
                height: 0,
            }
        };
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let (bytes, is_key) = (text.len(), self.expects_key());
                let value = match style {
                    ScalarStyle::Plain
                        if !is_key && matches!(&*text, "" | "~" | "null" | "Null" | "NULL") =>
                    {
                        Value::Null
                    }
                    ScalarStyle::Plain => Value::Bare(text),
                    _ => Value::Text(text),
                };
                self.place(measured(value, tag, bytes), anchor)
            }
            Event::SequenceStart(anchor, tag) => {
                self.begin(measured(Value::List(Vec::new()), tag, 0), anchor)
            }
            Event::MappingStart(anchor, tag) => {
                self.begin(measured(Value::Map(Vec::new()), tag, 0), anchor)
            }
            Event::SequenceEnd | Event::MappingEnd => self.end(),
            Event::Alias(anchor) => {
                self.read.first_alias.get_or_insert(line);
                let copy = self
                    .anchors
                    .get(&anchor)
                    .ok_or_else(|| Unreadable::new(line, "an alias with no anchor"))?;
                let copy = copy.clone();
                if self.open.len() + copy.height > MAX_DEPTH {
                    return Err(Unreadable::too_deep(line));
                }
                self.charge(copy.weight, line)?;
                self.place(copy, 0)
            }
            _ => Ok(()),
        }
    }

    fn expects_key(&self) -> bool {
        self.open
            .last()
            .is_some_and(|open| open.collection.node.is_map() && open.key.is_none())
    }

    fn charge(&mut self, weight: usize, line: usize) -> Result<(), Unreadable> {
        self.copied += weight;
        if self.copied > MAX_COPIED {
            return Err(Unreadable::new(
                line,
                format!("aliases expand past {} MiB", MAX_COPIED >> 20),
            ));
        }
        Ok(())
    }

    fn begin(&mut self, collection: Measured<'t>, anchor: usize) -> Result<(), Unreadable> {
        if self.open.len() == MAX_DEPTH {
            return Err(Unreadable::too_deep(collection.node.line));
        }
        self.open.push(Open {
            collection,
            anchor,
            key: None,
            inherited: Vec::new(),
        });
        Ok(())
    }

    fn end(&mut self) -> Result<(), Unreadable> {
        let Some(Open {
            mut collection,
            anchor,
            mut inherited,
            ..
        }) = self.open.pop()
        else {
            return Ok(());
        };
        if let Value::Map(entries) = &mut collection.node.value
            && !inherited.is_empty()
        {
            let mut keys: HashSet<_> = entries.iter().map(|entry| entry.key.clone()).collect();
            inherited.retain(|entry| keys.insert(entry.key.clone()));
            // First, so that `Node::entry` and a loop over the entries end on the map's own.
            entries.splice(
                ..0,
                inherited.into_iter().map(|entry| Entry {
                    merged: true,
                    ..entry
                }),
            );
        }
        self.place(collection, anchor)
    }

    /// Adds a finished node to the collection that is open, or to the documents.
    fn place(&mut self, finished: Measured<'t>, anchor: usize) -> Result<(), Unreadable> {
        if anchor != 0 {
            self.charge(finished.weight, finished.node.line)?;
            self.anchors.insert(anchor, finished.clone());
        }
        let Measured {
            node,
            weight,
            height,
        } = finished;
        let Some(open) = self.open.last_mut() else {
            self.read
                .documents
                .extend((!node.is_null()).then_some(node));
            return Ok(());
        };
        open.collection.weight += weight;
        open.collection.height = open.collection.height.max(height + 1);
        match (&mut open.collection.node.value, open.key.take()) {
            (Value::List(items), _) => items.push(node),
            (
                Value::Map(_),
                Some(Node {
                    value: Value::Bare(key),
                    line,
                    ..
                }),
            ) if key == "<<" && node.one_or_many().iter().all(Node::is_map) => {
                self.read.first_alias.get_or_insert(line);
                for source in if let Value::List(sources) = node.value {
                    sources
                } else {
                    vec![node]
                } {
                    if let Value::Map(entries) = source.value {
                        open.inherited.extend(entries);
                    }
                }
            }
            (
                Value::Map(entries),
                Some(Node {
                    value: Value::Bare(key) | Value::Text(key),
                    line,
                    ..
                }),
            ) => {
                entries.push(Entry::new(key, line, node));
            }
            (_, Some(key)) => return Err(Unreadable::new(key.line, "a key that is not text")),
            (_, None) => open.key = Some(node),
        }
        Ok(())
    }
}
