//! Which values are committed in ordinary files. Those are fixtures and examples: hiding them would only break edits.

use std::collections::HashSet;

use crate::check::Context;
use crate::secrets::values::is_base64;

const MAX_VALUES: usize = 512;
const MAX_FILES: usize = 256;

/// A key's lines are numbered or escaped differently in a result than in its file, so each is looked for on its own.
fn pieces(value: &str) -> Vec<&str> {
    if !value.contains(['\n', '\\', ' ']) {
        return vec![value];
    }
    let lines = value
        .split("\\n")
        .flat_map(|line| line.split(|c: char| !u8::try_from(c).is_ok_and(is_base64)));
    let long: Vec<&str> = lines.filter(|run| run.len() >= 16).collect();
    if long.is_empty() {
        value.lines().collect()
    } else {
        long
    }
}

/// Those of `values` that HEAD has in a file that `is_secret_file` turns down. When git cannot tell, there are none.
pub fn among<'v>(
    values: &[&'v str],
    cx: &Context,
    is_secret_file: impl Fn(&str) -> bool,
) -> HashSet<&'v str> {
    let mut seen = HashSet::new();
    let distinct = values
        .iter()
        .filter(|value| seen.insert(**value))
        .take(MAX_VALUES);
    let wanted: Vec<(&str, Vec<&str>)> = distinct.map(|value| (*value, pieces(value))).collect();
    let mut found = HashSet::new();
    if wanted.is_empty() || !cx.git.is_repository() {
        return found;
    }
    // The work tree is quicker to search than HEAD, which then confirms. The values go by a pipe, where `ps` cannot see them.
    let needles: Vec<&str> = wanted
        .iter()
        .filter_map(|(_, pieces)| pieces.get(pieces.len() / 2).copied())
        .collect();
    let listed = cx.git.feed(
        &["grep", "-lzF", "--no-color", "-f", "-"],
        needles.join("\n").as_bytes(),
    );
    let listed = String::from_utf8_lossy(&listed.unwrap_or_default()).into_owned();
    for path in listed
        .split_terminator('\0')
        .filter(|path| !is_secret_file(path))
        .take(MAX_FILES)
    {
        let Ok(Some(file)) = cx.committed(path) else {
            continue;
        };
        let is_there = |pieces: &[&str]| pieces.iter().all(|piece| file.text().contains(piece));
        found.extend(
            wanted
                .iter()
                .filter(|(_, pieces)| is_there(pieces))
                .map(|(value, _)| *value),
        );
        if found.len() == wanted.len() {
            break;
        }
    }
    found
}
