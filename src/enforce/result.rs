//! What a tool returned: its strings are judged as one text, and the places that findings mark are replaced.

use anyhow::Result;
use serde_json::Value;

use super::{Case, Subject};
use crate::agents::effect;
use crate::check::Event;
use crate::model::{Point, Redaction, Role, ToolCall, Verdict};
use crate::secrets::{redact, values};
use crate::util::paths;

/// Stands between two strings, so that a key whose lines come as a list is still one key.
const JOINT: &str = "\n";

/// An image or an attachment. Any short prefix turns up in so much base64, and a marker would ruin it.
fn is_attachment(key: &str, value: &Value) -> bool {
    let is_encoded = |byte| values::is_base64(byte) || byte == b'=';
    matches!(key, "data" | "base64" | "blob")
        && value
            .as_str()
            .is_some_and(|text| text.len() > 1024 && text.bytes().all(is_encoded))
}

fn join(value: &Value, text: &mut String) {
    match value {
        Value::String(string) => text.extend([string, JOINT]),
        Value::Array(items) => items.iter().for_each(|item| join(item, text)),
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, field)| !is_attachment(key, field))
            .for_each(|(_, field)| join(field, text)),
        _ => {}
    }
}

pub(super) fn judge(case: &mut Case, call: &ToolCall, result: &Value) -> Result<()> {
    case.cx.tool.clone_from(&call.tool);
    let mut text = String::new();
    join(result, &mut text);
    case.event(Point::Result, Event::Text(Role::Result, &text))?;
    // The call has its line in the log already, and a clean result adds nothing to it.
    case.is_judged = false;
    if case.findings.is_empty() {
        return Ok(());
    }
    let tool = redact::excerpt(&call.tool, 100);
    case.fields.insert("tool".into(), tool.into());
    // With the file that was read as their path, findings can be excepted by folder.
    let (route, root) = (case.route, paths::slashed(&case.route.root));
    let path = effect::path_of(&call.input).map(|path| paths::as_given(path, &route.directory));
    let path = path.as_deref().and_then(|path| paths::below(&root, path));
    for finding in &mut case.findings {
        finding.path = path.filter(|path| !path.is_empty()).map(str::to_owned);
    }
    Ok(())
}

/// The result with the places replaced that findings still mark. One that only warns replaces nothing.
pub(super) fn redacted(case: &mut Case) -> Option<Value> {
    let Subject::Result { result, .. } = case.request.subject else {
        return None;
    };
    let mut places: Vec<Redaction> = case
        .findings
        .iter_mut()
        .filter(|finding| finding.action > Verdict::Warn)
        .filter_map(|finding| finding.redaction.take())
        .collect();
    let mut kinds = std::collections::HashSet::new();
    case.findings
        .retain(|finding| kinds.insert((finding.policy.clone(), finding.detail.clone())));
    if places.is_empty() {
        return None;
    }
    places.sort_by_key(|place| (place.span.start, std::cmp::Reverse(place.span.end)));
    places.dedup_by(|later, first| {
        let overlaps = later.span.start < first.span.end;
        if overlaps {
            first.span.end = first.span.end.max(later.span.end);
        }
        overlaps
    });
    let mut result = result.clone();
    replace(&mut result, &places, &mut 0);
    Some(result)
}

/// Walks as `join` does. `offset` is where the next string starts in the joined text.
fn replace(value: &mut Value, places: &[Redaction], offset: &mut usize) {
    match value {
        Value::String(string) => {
            let (start, end) = (*offset, *offset + string.len());
            *offset = end + JOINT.len();
            let ahead = &places[places.partition_point(|place| place.span.end <= start)..];
            let (mut shown, mut from) = (String::new(), 0);
            for place in ahead.iter().take_while(|place| place.span.start < end) {
                let before = &string[from..place.span.start.saturating_sub(start)];
                shown.extend([before, &place.marker]);
                from = place.span.end.min(end) - start;
            }
            if from > 0 {
                *string = shown + &string[from..];
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| replace(item, places, offset)),
        Value::Object(fields) => fields
            .iter_mut()
            .filter(|(key, field)| !is_attachment(key, field))
            .for_each(|(_, field)| replace(field, places, offset)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn replaces_places_within_and_across_strings() {
        let image = "A".repeat(2000);
        let mut result =
            json!({"data": image, "out": "é one two", "n": 1, "lines": ["a <b", "c> d"]});
        let mut text = String::new();
        join(&result, &mut text);
        let places = ["one", "two", "<b\nc>"].map(|part| Redaction {
            span: text.find(part).map_or(0..0, |at| at..at + part.len()),
            marker: "#".into(),
        });
        replace(&mut result, &places, &mut 0);
        assert_eq!(
            result,
            json!({"data": image, "out": "é # #", "n": 1, "lines": ["a #", "# d"]})
        );
    }
}
