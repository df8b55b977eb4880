//! The order of layers that `src/lib.rs` lists.

use std::collections::HashMap;
use std::path::Path;

/// Each module's row, where a blank line in `lib.rs` starts the next one.
fn rows(lib: &str) -> HashMap<&str, usize> {
    let lines = lib
        .split("\n\n")
        .enumerate()
        .flat_map(|(row, group)| group.lines().map(move |line| (line, row)));
    lines
        .filter_map(|(line, row)| {
            Some((
                line.trim_start_matches("pub ")
                    .strip_prefix("mod ")?
                    .strip_suffix(';')?,
                row,
            ))
        })
        .collect()
}

/// The top-level modules that this source names by `crate::`.
fn imports(source: &str) -> Vec<String> {
    let paths = regex::Regex::new(r"crate::(\w+|\{[^;]*\})").unwrap();
    let first_segments = regex::Regex::new(r"(?:^|[{,]\s*)(\w+)(?:::\{[^}]*\})?").unwrap();
    let named = paths.captures_iter(source).map(|found| found[1].to_owned());
    named
        .flat_map(|path| {
            first_segments
                .captures_iter(&path)
                .map(|found| found[1].to_owned())
                .collect::<Vec<_>>()
        })
        .collect()
}

#[test]
fn a_module_imports_only_from_the_rows_above_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = std::fs::read_to_string(src.join("lib.rs")).unwrap();
    let (rows, mut broken) = (rows(&lib), Vec::new());
    for entry in walkdir::WalkDir::new(&src).into_iter().flatten() {
        let path = entry.path().strip_prefix(&src).unwrap();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let own = path.iter().next().unwrap().to_str().unwrap();
        if entry.depth() == 1 {
            assert!(
                ["main.rs", "lib.rs", "build.rs"].contains(&own),
                "{own} belongs in a folder"
            );
            continue;
        }
        let source = std::fs::read_to_string(entry.path()).unwrap();
        let upward = imports(&source)
            .into_iter()
            .filter(|other| other != own && rows[other.as_str()] >= rows[own]);
        broken.extend(upward.map(|other| format!("{} imports {other}", path.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn grouped_and_inline_paths_are_both_seen() {
    let source = "use crate::{cli, util::{a, b}};\nfn f() { crate::hook::run(); }";
    assert_eq!(imports(source), ["cli", "util", "hook"]);
}
