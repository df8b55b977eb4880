//! Edits an agent's JSON settings in place. Comments, order, indentation, line endings and a byte-order mark are kept.

use anyhow::{Result, anyhow, bail};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use crate::agents::entry::is_ours;

const MAX_DEPTH: usize = 200;
const COMMAND_KEYS: [&str; 3] = ["command", "bash", "powershell"];

/// Tells a hook's command as chock's.
type Mark<'a> = &'a dyn Fn(&str) -> bool;

/// A parsed file. Errors start with a line number, to follow the file's name.
pub struct Document {
    /// As read, for its byte-order mark and the line numbers of errors.
    source: String,
    root: CstRootNode,
    pub top: CstObject,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        let body = text.trim_start_matches('\u{feff}');
        let mut depths = body.bytes().scan(0usize, |depth, byte| {
            Some(*depth).inspect(|_| {
                *depth = (*depth + usize::from(b"[{".contains(&byte)))
                    .saturating_sub(usize::from(b"]}".contains(&byte)))
            })
        });
        if depths.any(|depth| depth > MAX_DEPTH) {
            bail!("1: nested more than {MAX_DEPTH} deep, so it was left untouched");
        }
        let options = ParseOptions {
            allow_comments: true,
            allow_trailing_commas: true,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(if body.trim().is_empty() { "{}\n" } else { body }, &options)
            .map_err(|cause| {
                anyhow!(
                    "{}: not valid JSON ({}), so it was left untouched",
                    cause.line_display(),
                    cause.kind()
                )
            })?;
        let top = root
            .object_value_or_create()
            .ok_or_else(|| anyhow!("1: not a JSON object, so it was left untouched"))?;
        Ok(Self {
            source: text.to_owned(),
            root,
            top,
        })
    }

    pub fn text(&self) -> String {
        let bom = if self.source.starts_with('\u{feff}') {
            "\u{feff}"
        } else {
            ""
        };
        format!("{bom}{}", self.root)
    }

    fn misfit(&self, key: &str, problem: &str) -> anyhow::Error {
        let line = self
            .source
            .lines()
            .position(|line| line.contains(&format!("\"{key}\"")))
            .unwrap_or(0)
            + 1;
        anyhow!("{line}: `{key}` {problem}, so the file was left untouched")
    }

    /// Puts `ours` into `object`: lists gain our entries, and other values are set only where there are none.
    fn merge(&self, object: &CstObject, ours: &serde_json::Map<String, Value>) -> Result<()> {
        for (key, value) in ours {
            if object
                .properties()
                .iter()
                .filter(|property| property.decoded_name().as_ref() == Some(key))
                .count()
                > 1
            {
                return Err(self.misfit(key, "appears twice"));
            }
            match (object.get(key), value) {
                (None, _) => drop(object.append(key, input(value))),
                (Some(found), Value::Object(inner)) => self.merge(
                    &found
                        .object_value()
                        .ok_or_else(|| self.misfit(key, "is not an object"))?,
                    inner,
                )?,
                (Some(found), Value::Array(entries)) => {
                    let list = found
                        .array_value()
                        .ok_or_else(|| self.misfit(key, "is not a list"))?;
                    let present: Vec<Value> = list
                        .elements()
                        .iter()
                        .filter_map(CstNode::to_serde_value)
                        .collect();
                    entries
                        .iter()
                        .filter(|entry| !present.contains(entry))
                        .for_each(|entry| drop(list.append(input(entry))));
                }
                (Some(_), _) => {}
            }
        }
        Ok(())
    }
}

pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}

fn is_our_handler(value: &Value, is_ours: Mark) -> bool {
    [value, &value["action"]].iter().any(|handler| {
        COMMAND_KEYS
            .iter()
            .any(|key| handler[key].as_str().is_some_and(is_ours))
    })
}

/// Removes our handlers below `object`, but for one copy of each entry that `keep` has in the same place, and then
/// whatever held nothing else. True when that has emptied `object`.
fn prune(object: &CstObject, keep: &Value, is_ours: Mark) -> bool {
    let mut removed = false;
    for property in object.properties() {
        let keep = &keep[property.decoded_name().unwrap_or_default()];
        let emptied = property
            .object_value()
            .is_some_and(|inner| prune(&inner, keep, is_ours))
            || property
                .array_value()
                .is_some_and(|list| prune_list(&list, keep, is_ours));
        // What is about to be filled again stays where it is.
        if emptied && keep.is_null() {
            property.remove();
            removed = true;
        }
    }
    removed && object.properties().is_empty()
}

fn prune_list(list: &CstArray, keep: &Value, is_ours: Mark) -> bool {
    let (mut removed, mut kept) = (false, keep.as_array().cloned().unwrap_or_default());
    for element in list.elements() {
        let value = element.to_serde_value().unwrap_or_default();
        if let Some(index) = kept.iter().position(|entry| *entry == value) {
            kept.swap_remove(index);
        } else if is_our_handler(&value, is_ours)
            || element
                .as_object()
                .and_then(|group| group.array_value("hooks"))
                .is_some_and(|handlers| prune_list(&handlers, &Value::Null, is_ours))
        {
            element.remove();
            removed = true;
        }
    }
    removed && list.elements().is_empty()
}

/// The file with exactly our entries of `ours` in it. When it has them already, not a byte changes.
pub fn add_entries(text: &str, ours: &Value) -> Result<String> {
    if text.is_empty() {
        return crate::util::text::pretty(ours);
    }
    let document = Document::parse(text)?;
    prune(&document.top, ours, &is_ours);
    document.merge(
        &document.top,
        ours.as_object().unwrap_or(&serde_json::Map::new()),
    )?;
    Ok(document.text())
}

/// As `add_entries`, but nothing is taken out.
pub fn merged(text: &str, ours: &Value) -> Result<String> {
    let document = Document::parse(text)?;
    document.merge(
        &document.top,
        ours.as_object().unwrap_or(&serde_json::Map::new()),
    )?;
    Ok(document.text())
}

/// The file without our entries; empty when nothing else was in it.
pub fn remove_entries(text: &str) -> Result<String> {
    remove_entries_where(text, &is_ours)
}

pub fn remove_entries_where(text: &str, is_ours: Mark) -> Result<String> {
    let document = Document::parse(text)?;
    let before = document.text();
    prune(&document.top, &Value::Null, is_ours);
    let after = document.text();
    let is_shell = document
        .top
        .properties()
        .iter()
        .all(|property| property.decoded_name().as_deref() == Some("version"))
        && !after.contains('/');
    Ok(match (after == before, is_shell) {
        (true, _) => text.to_owned(),
        (_, true) => String::new(),
        _ => after,
    })
}
