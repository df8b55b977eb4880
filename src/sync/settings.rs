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
    let by_item = edited_list(body, path, wanted);
    // Writing a list of mappings afresh would part its entries from their comments and anchors.
    let may_rewrite = by_item.is_none() || !wanted[0].is_object();
    let whole = rewritten(body, path, wanted).filter(|_| may_rewrite);
    let edited = [by_item, whole]
        .into_iter()
        .flatten()
        .find(|edited| value_of(edited).is_ok_and(|value| value == expected))
        .with_context(by_hand)?;
    Ok([&text[..text.len() - body.len()], &edited].concat())
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// Where the entry that opens at `start` ends. Its last key is before `known`, and that key's value may run on.
fn end_of(lines: &[String], start: usize, known: usize) -> usize {
    let written = (known..lines.len()).filter(|at| !lines[*at].trim().is_empty());
    written
        .take_while(|at| indent_of(&lines[*at]).len() > indent_of(&lines[start]).len())
        .last()
        .map_or(known, |last| last + 1)
}

/// A line's comment with the space before it. A `#` starts one if the file means the same without it.
fn comment_at(lines: &[String], at: usize) -> Option<String> {
    let cut = |end: usize| {
        let mut lines = lines.to_vec();
        lines[at].truncate(end);
        value_of(&lines.join("\n")).ok()
    };
    let line = &lines[at];
    let (start, _) = line
        .match_indices('#')
        .find(|(start, _)| cut(*start) == cut(line.len()))?;
    Some(line[line[..start].trim_end().len()..].to_owned())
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
    let key = document.line_of(path);
    let lines_of = |index: usize| {
        let index = index.to_string();
        let item = [path, &[&index]].concat();
        let inside = outline
            .iter()
            .filter(|node| node.path.len() >= item.len() && node.path[..item.len()] == item);
        // An anchor may stand between the dash and the item's first line.
        let start = (key..inside.clone().next()?.line.min(lines.len()))
            .rfind(|at| lines[*at].trim_start().starts_with('-'))?;
        let known = inside.map(|node| node.line).max()?.min(lines.len());
        Some(start..end_of(&lines, start, known))
    };
    let places: Vec<_> = (0..current.len()).map(lines_of).collect::<Option<_>>()?;
    let (last, mut added) = (places.last()?, wanted.clone());
    let indent = indent_of(&lines[last.start]).to_owned();
    let mut is_kept = |item: &Value| {
        let found = added.iter().position(|other| other == item);
        found.map(|index| added.remove(index)).is_some()
    };
    let gone = current
        .iter()
        .zip(&places)
        .filter(|(item, _)| !is_kept(item));
    let gone: Vec<usize> = gone.flat_map(|(_, place)| place.clone()).collect();
    lines.splice(
        last.end..last.end,
        added
            .iter()
            .map(|item| format!("{indent}- {}", inline(item))),
    );
    let kept = (0..).zip(lines).filter(|(at, _)| !gone.contains(at));
    let lines: Vec<String> = kept.map(|(_, line)| line).collect();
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
    let key = lines.get(at)?.split_once(':')?.0.to_owned();
    let comment = &comment_at(&lines, at).unwrap_or_default();
    if rest.is_empty() {
        let last = below.map(|node| node.line).max().unwrap_or(found.line);
        let last = end_of(&lines, at, last);
        let comments: Vec<String> = (at + 1..last)
            .filter_map(|at| {
                Some([indent_of(&lines[at]), comment_at(&lines, at)?.trim_start()].concat())
            })
            .collect();
        lines.splice(
            at..last,
            assigned(&format!("{key}:"), wanted, comment)
                .into_iter()
                .chain(comments),
        );
    } else {
        let indent = below.next().map_or_else(
            || format!("{}  ", indent_of(&key)),
            |child| indent_of(&lines[child.line - 1]).to_owned(),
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
    fn removing_a_mapping_leaves_the_others_as_they_were_written() -> Result<()> {
        let entries = [
            "  - {a: \"see #12\"}\n",
            "  - a: |\n      one\n\n      # two\n",
            "  - &shared\n    a: anchored # why\n",
        ];
        let all = format!("list:\n{}next: 1\n", entries.concat());
        for (index, entry) in entries.iter().enumerate() {
            let mut wanted = value_of(&all)?["list"].take();
            wanted.as_array_mut().context("no list")?.remove(index);
            assert_eq!(set(&all, &["list"], &wanted)?, all.replace(entry, ""));
        }
        assert_eq!(
            set(&all, &["list"], &json!([]))?,
            "list: []\n    # why\nnext: 1\n"
        );
        assert_eq!(
            set("list: [{a: \"see #12\"}] # why\n", &["list"], &json!([]))?,
            "list: [] # why\n"
        );
        assert!(
            set(
                "list:\n  - {a: &x 1}\n  - {b: *x}\n",
                &["list"],
                &json!([{"b": 1}])
            )
            .is_err()
        );
        Ok(())
    }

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
