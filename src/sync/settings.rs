//! Edits YAML settings in place, keeping comments and layout. Each edit is read back before it is believed.

use anyhow::{Context, Result, anyhow};
use serde_json::{Value, json};

use super::block::{self, Block, HASH_MARKERS};
use super::managed::Managed;
use crate::util::yaml::Document;

/// Errors start with a line number, to follow the file's name.
pub fn value_of(text: &str) -> Result<Value> {
    Ok(Document::parse("", text.as_bytes())
        .map_err(|cause| anyhow!("{}", cause.to_string().trim_start_matches(':')))?
        .value)
}

/// A value as it is written on one line.
fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(inline).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(fields) => {
            let pairs = fields
                .iter()
                .map(|(key, field)| format!("{key}: {}", inline(field)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        Value::String(word)
            if !crate::util::text::listed("true false null .inf .nan", &word.to_lowercase())
                && word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.')
                && word
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c)) =>
        {
            word.clone()
        }
        other => other.to_string(),
    }
}

/// The text with the value at `path` set.
pub fn set(text: &str, path: &[&str], wanted: &Value) -> Result<String> {
    let before = value_of(text)?;
    let mut expected = before.clone();
    let slot = path.iter().try_fold(&mut expected, |value, key| {
        (value.is_object() || value.is_null()).then(|| &mut value[key])
    });
    let by_hand = || {
        format!(
            "1: cannot set `{}` without risking the rest of the file; set it to {} by hand",
            path.join("."),
            inline(wanted)
        )
    };
    *slot.with_context(by_hand)? = wanted.clone();
    if expected == before {
        return Ok(text.to_owned());
    }
    let body = text.trim_start_matches('\u{feff}');
    let attempts = [
        edited_list(body, path, wanted),
        rewritten(body, path, wanted),
    ];
    let edited = attempts
        .into_iter()
        .flatten()
        .find(|edited| value_of(edited).is_ok_and(|value| value == expected))
        .with_context(by_hand)?;
    Ok([&text[..text.len() - body.len()], &edited].concat())
}

/// Adds and removes single items of a list that has one a line, so that comments on the others stay.
fn edited_list(text: &str, path: &[&str], wanted: &Value) -> Option<String> {
    let document = Document::parse("", text.as_bytes()).ok()?;
    let current = path
        .iter()
        .fold(&document.value, |value, key| &value[key])
        .as_array()?;
    let (wanted, outline) = (
        wanted.as_array().filter(|items| !items.is_empty())?,
        document.outline(),
    );
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let lines_of = |index: usize| {
        let index = index.to_string();
        let item = [path, &[&index]].concat();
        let inside = outline
            .iter()
            .filter(|node| node.path.len() >= item.len() && node.path[..item.len()] == item);
        Some(inside.clone().next()?.line - 1..inside.map(|node| node.line).max()?)
    };
    let last = lines_of(current.len().checked_sub(1)?)?;
    let indent = lines[last.start]
        .split_once("- ")
        .filter(|(indent, _)| indent.trim().is_empty())?
        .0
        .to_owned();
    let added = wanted
        .iter()
        .filter(|item| !current.contains(item))
        .map(|item| format!("{indent}- {}", inline(item)));
    lines.splice(last.end..last.end, added);
    for (index, _) in current
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, item)| !wanted.contains(item))
    {
        lines.drain(lines_of(index).filter(|range| range.end <= lines.len())?);
    }
    let eol = block::newline(text);
    Some(lines.join(eol) + if text.ends_with('\n') { eol } else { "" })
}

/// `key` with its indentation and colon, and its value. A mapping, or a list of them, gets a line for each entry.
fn assigned(key: &str, value: &Value, comment: &str) -> Vec<String> {
    let indent = &key[..key.len() - key.trim_start().len()];
    if let Some(fields) = value.as_object().filter(|fields| !fields.is_empty()) {
        let below = fields
            .iter()
            .flat_map(|(name, field)| assigned(&format!("{indent}  {name}:"), field, ""));
        return std::iter::once(format!("{key}{comment}"))
            .chain(below)
            .collect();
    }
    let Some(items) = value
        .as_array()
        .filter(|items| items.iter().any(Value::is_object))
    else {
        return vec![format!("{key} {}{comment}", inline(value))];
    };
    std::iter::once(format!("{key}{comment}"))
        .chain(
            items
                .iter()
                .map(|item| format!("{indent}  - {}", inline(item))),
        )
        .collect()
}

/// Writes the value on its key's line, adding whatever keys lead to it. Comments within an old value are kept below.
fn rewritten(text: &str, path: &[&str], wanted: &Value) -> Option<String> {
    let (outline, eol) = (
        Document::parse("", text.as_bytes()).ok()?.outline(),
        block::newline(text),
    );
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let indent_of = |line: &str| line[..line.len() - line.trim_start().len()].to_owned();
    let nested = |keys: &[&str], indent: &str| -> Vec<String> {
        let mut lines: Vec<String> = (0..)
            .zip(keys)
            .map(|(depth, key)| format!("{indent}{}{key}:", "  ".repeat(depth)))
            .collect();
        let last = lines.pop().unwrap_or_default();
        [lines, assigned(&last, wanted, "")].concat()
    };
    let Some(found) = outline
        .iter()
        .filter(|node| node.path.len() <= path.len() && node.path == path[..node.path.len()])
        .max_by_key(|node| node.path.len())
    else {
        lines.extend(nested(path, ""));
        return Some(lines.join(eol) + eol);
    };
    let (at, rest) = (found.line - 1, &path[found.path.len()..]);
    let mut below = outline.iter().filter(|node| {
        node.path.len() > found.path.len()
            && node.path.starts_with(&found.path)
            && node.line > found.line
    });
    let (key, old) = lines
        .get(at)?
        .split_once(':')
        .map(|(key, old)| (key.to_owned(), old.to_owned()))?;
    let comment = old
        .find(" #")
        .map_or("", |start| &old[old[..start].trim_end().len()..]);
    if rest.is_empty() {
        let last = below.map(|node| node.line).max().unwrap_or(found.line);
        let comments: Vec<String> = lines[at + 1..last]
            .iter()
            .filter_map(|line| Some(indent_of(line) + &line[line.find('#')?..]))
            .collect();
        lines.splice(
            at..last,
            assigned(&format!("{key}:"), wanted, comment)
                .into_iter()
                .chain(comments),
        );
    } else {
        let indent = below.next().map_or_else(
            || indent_of(&key) + "  ",
            |child| indent_of(&lines[child.line - 1]),
        );
        lines.splice(
            at..=at,
            std::iter::once(format!("{key}:{comment}")).chain(nested(rest, &indent)),
        );
    }
    Some(lines.join(eol) + if text.ends_with('\n') { eol } else { "" })
}

/// Top-level settings in another tool's file: missing keys go in a block, and a list that is there gains our items.
pub fn top_level(
    path: impl Into<String>,
    wanted: bool,
    needs: Vec<(&'static str, Value)>,
) -> Managed {
    let items = |value: &Value| {
        value.as_array().cloned().unwrap_or_else(|| {
            Some(value.clone())
                .into_iter()
                .filter(|item| !item.is_null())
                .collect()
        })
    };
    let ours = needs.clone();
    let add = move |text: &str| {
        let own = value_of(&Block::new(HASH_MARKERS, "").remove(text)?)?;
        let (mut text, mut body) = (text.to_owned(), String::new());
        for (key, value) in &needs {
            match (own.get(key).map(items), value.as_array()) {
                (None, _) => body.extend([key, ": ", &inline(value), "\n"]),
                (Some(present), Some(needed))
                    if needed.iter().all(|item| present.contains(item)) => {}
                (Some(present), Some(needed)) => {
                    text = set(&text, &[key], &json!([&present[..], needed].concat()))?
                }
                (Some(_), None) => text = set(&text, &[key], value)?,
            }
        }
        let block = Block::new(HASH_MARKERS, body);
        let text = if block.body.is_empty() {
            block.remove(&text)?
        } else {
            block.add(&text, None)?
        };
        value_of(&text).map(|_| text)
    };
    let remove = move |text: &str| {
        let mut text = Block::new(HASH_MARKERS, "").remove(text)?;
        // Only an item that names chock is surely ours.
        for (key, _) in &ours {
            let present = value_of(&text)?[key]
                .as_array()
                .cloned()
                .unwrap_or_default();
            let kept: Vec<&Value> = present
                .iter()
                .filter(|item| {
                    !item
                        .as_str()
                        .is_some_and(|item| item.starts_with(".chock/"))
                })
                .collect();
            if kept.len() < present.len() {
                text = set(&text, &[key], &json!(kept))?;
            }
        }
        Ok(text)
    };
    Managed::new(path, wanted, add, remove)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_set_in_any_layout_and_no_comment_is_lost() -> Result<()> {
        let layouts = [
            "# top\npolicies:\n  disabled: [] # why\n",
            "\u{feff}# top\r\npolicies:\r\n    disabled: # why\r\n",
            "# top\npolicies:\n  disabled:\n    - old # why\n  overrides: {}\n",
            "# top\npolicies:\n  disabled: old # why",
            "# top\npolicies: {} # why\nrollout: ask\n",
            "# top\npolicies:\n    overrides: {} # why\n",
            "# top\n# why\n",
        ];
        for layout in layouts {
            let mut text = layout.to_owned();
            for wanted in [json!(["old", "new"]), json!(["old"]), json!([])] {
                text =
                    set(&text, &["policies", "disabled"], &wanted).with_context(|| text.clone())?;
                assert_eq!(value_of(&text)?["policies"]["disabled"], wanted);
                assert!(text.contains("# top") && text.contains("# why"), "{text}");
                assert_eq!(
                    text.matches('\r').count(),
                    if layout.contains('\r') {
                        text.matches('\n').count()
                    } else {
                        0
                    },
                    "{text:?}"
                );
            }
        }
        Ok(())
    }
}
