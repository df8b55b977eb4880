//! The values of a Kubernetes Secret, which base64 hides from every other reader. Templates and pasted output do not
//! parse, so the object is found by its indentation.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{Search, ahead, assignment, behind, generated, named, values};

/// How far before its `kind` an object's start is looked for.
const REACH: usize = 64 << 10;
const MIN_LENGTH: usize = 8;

/// The column of a line's key, and whether the line starts an item of a list.
fn indent(line: &str) -> (usize, bool) {
    let key = line.trim_start_matches([' ', '-']);
    let column = line.len() - key.len();
    (column, line[..column].contains('-'))
}

/// The lines of the object whose `kind` is on the line that starts at `start`.
fn object(text: &str, start: usize) -> Range<usize> {
    let (column, mut is_first) = indent(ahead(text, start, 200));
    let is_inside = |line: &str| {
        line.trim().is_empty() || (!line.starts_with("---") && indent(line).0 >= column)
    };
    let opens_item = |line: &str| indent(line) == (column, true);
    let above = text[text.ceil_char_boundary(start.saturating_sub(REACH))..start]
        .split_inclusive('\n')
        .rev();
    let above = above
        .take_while(|line| is_inside(line) && !std::mem::replace(&mut is_first, opens_item(line)));
    let below = text[start..].split_inclusive('\n').enumerate();
    let below =
        below.take_while(|(index, line)| *index == 0 || (is_inside(line) && !opens_item(line)));
    start - above.map(str::len).sum::<usize>()
        ..start + below.map(|(_, line)| line.len()).sum::<usize>()
}

fn unquoted(text: &str) -> &str {
    text.trim_matches([' ', '\t', '\r', '\n', '"', '\'', ','])
}

fn is_credential(key: &str, value: &str) -> bool {
    let value = value.trim();
    if value.len() < MIN_LENGTH || values::is_reference(value) || values::is_stand_in(value) {
        return false;
    }
    let is_login = key.starts_with(".docker")
        && (value.contains("\"auth\"") || value.contains("\"password\""));
    let is_filled_in =
        assignment::is_secret_name(key) && values::has_digit(value) && !value.contains(' ');
    is_login
        || !super::recognisable(value).is_empty()
        || ((is_filled_in || generated::looks_random(value)) && !generated::is_explained(value))
}

fn holds_credential(key: &str, value: &str, is_encoded: bool) -> bool {
    if !is_encoded {
        return is_credential(key, value);
    }
    BASE64_STANDARD.decode(value).is_ok_and(|bytes| {
        // Bytes that are no text are a key.
        str::from_utf8(&bytes).map_or(
            bytes.len() >= 16 && generated::looks_random(value),
            |plain| is_credential(key, plain),
        )
    })
}

fn report(search: &mut Search, start: usize, value: &str) {
    search.report(
        named::RULE,
        "a value of a Kubernetes Secret",
        start..start + value.len(),
        true,
    );
}

/// A Secret, or a list with some, as JSON on the line that holds `at`.
fn on_one_line(search: &mut Search, at: usize) -> usize {
    let text = search.text;
    let start = at
        - behind(text, at, REACH)
            .trim_start_matches(|c| c != '{')
            .len();
    let end = at + ahead(text, at, REACH).len();
    let line = &text[start..end];
    let mut documents = serde_json::Deserializer::from_str(line).into_iter::<Value>();
    let root = documents.next().and_then(Result::ok).unwrap_or_default();
    let objects = root["items"]
        .as_array()
        .into_iter()
        .flatten()
        .chain([&root]);
    for object in objects.filter(|object| object["kind"] == "Secret") {
        for field in ["data", "stringData"] {
            for (key, value) in object[field].as_object().into_iter().flatten() {
                if let Some(value) = value.as_str()
                    && holds_credential(key, value, field == "data")
                    && let Some(within) = line.find(value)
                {
                    report(search, start + within, value);
                }
            }
        }
    }
    end
}

pub(super) fn secret(search: &mut Search, at: usize) -> usize {
    let text = search.text;
    let lead = behind(text, at, 200);
    let kind = ahead(text, at, 24)
        .split_once(':')
        .map(|(_, kind)| kind.trim_start());
    if lead.contains(['{', ',']) && kind.is_some_and(|kind| kind.starts_with("\"Secret\"")) {
        return on_one_line(search, at);
    }
    if kind.map(unquoted) != Some("Secret") || !lead.bytes().all(|byte| b" -\"".contains(&byte)) {
        return at;
    }
    let (start, mut is_encoded) = (at - lead.len(), None);
    let (object, column) = (object(text, start), indent(lead).0);
    let mut offset = object.start;
    for line in text[object.clone()].split_inclusive('\n') {
        offset += line.len();
        let Some((key, rest)) = line
            .split_once(':')
            .filter(|_| !line.trim_start().starts_with('#'))
        else {
            continue;
        };
        let key = unquoted(key.trim_start_matches([' ', '-']));
        if indent(line).0 <= column {
            is_encoded = ["data", "stringData"]
                .contains(&key)
                .then_some(key == "data");
            continue;
        }
        let value = unquoted(rest.split(" #").next().unwrap_or(rest));
        if is_encoded.is_some_and(|is_encoded| holds_credential(key, value, is_encoded))
            && let Some(within) = rest.find(value)
        {
            report(search, offset - rest.len() + within, value);
        }
    }
    object.end
}
