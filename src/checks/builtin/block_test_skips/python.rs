//! Python's skips, under whatever name the file imports them.

use std::collections::HashMap;

use crate::formats::lexed::Lexed;
use crate::model::File;

/// How far a marker's arguments are read.
const ARGUMENT_BYTES: usize = 2000;

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.')
}

/// What the names of one file stand for.
#[derive(Default)]
struct Imports<'c> {
    aliases: HashMap<&'c str, String>,
    starred: Vec<&'c str>,
}

impl<'c> Imports<'c> {
    /// Takes in the import that `rest` starts with, and gives its length.
    fn read(&mut self, rest: &'c str) -> Option<usize> {
        let line = rest.split(['\r', '\n', ';']).next()?;
        let (module, names) = match line.strip_prefix("from ") {
            Some(tail) => tail
                .split_once(" import")
                .map(|(module, names)| (Some(module.trim()), names))?,
            None => (None, line.strip_prefix("import ")?),
        };
        let start = line.len() - names.len();
        let end = if names.contains('(') {
            rest.find(')').unwrap_or(rest.len())
        } else {
            line.len()
        };
        for entry in rest.get(start..end)?.split([',', '(']) {
            let mut words = entry.split_whitespace();
            match (module, words.next(), words.last()) {
                (Some(module @ ("pytest" | "unittest")), Some("*"), _)
                    if !self.starred.contains(&module) =>
                {
                    self.starred.push(module);
                }
                (Some(module), Some(name), alias)
                    if crate::util::text::listed("pytest unittest unittest.case", module) =>
                {
                    self.aliases
                        .insert(alias.unwrap_or(name), format!("{module}.{name}"));
                }
                (None, Some(name), Some(alias)) => {
                    drop(self.aliases.insert(alias, name.to_owned()))
                }
                _ => {}
            }
        }
        Some(end)
    }

    /// Each full name that a dotted name may stand for.
    fn meanings(&self, name: &str) -> impl Iterator<Item = String> {
        let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        let resolved = format!(
            "{}{rest}",
            self.aliases.get(first).map_or(first, String::as_str)
        );
        let starred = self
            .starred
            .iter()
            .map(move |module| format!("{module}.{name}"));
        starred.chain([resolved.replace("unittest.case.", "unittest.")])
    }
}

/// A strict expected failure still runs, and fails the suite once it passes.
fn is_strict(after_name: &str) -> bool {
    let Some(rest) = after_name.strip_prefix('(') else {
        return false;
    };
    let rest = &rest[..rest.floor_char_boundary(ARGUMENT_BYTES)];
    let arguments: String = rest[..super::closing(rest, 0)].split_whitespace().collect();
    let has = |wanted: &str| arguments.split(',').any(|argument| argument == wanted);
    has("strict=True") && !has("run=False")
}

/// The offset of each use of one of `names`. One that starts with a dot is a method of anything.
pub fn skips(file: &File, names: &str) -> Vec<usize> {
    let last_parts: Vec<_> = names
        .split_whitespace()
        .filter_map(|name| name.rsplit('.').next())
        .collect();
    let is_python = file
        .name()
        .rsplit_once('.')
        .is_some_and(|(_, extension)| extension == "py");
    if !is_python || !last_parts.iter().any(|part| file.text().contains(part)) {
        return Vec::new();
    }
    let is_skip = |name: &String| {
        names
            .split_whitespace()
            .any(|skip| skip == name || (skip.starts_with('.') && name.ends_with(skip)))
    };
    let code = Lexed::of(file).code();
    let (mut imports, mut found, mut at, mut previous) = (Imports::default(), Vec::new(), 0, "");
    while let Some(gap) = code[at..].find(is_name_part) {
        at += gap;
        let rest = &code[at..];
        let (name, after) = rest.split_at(rest.find(|c| !is_name_part(c)).unwrap_or(rest.len()));
        let starts_statement = || {
            code[..at]
                .trim_end_matches([' ', '\t'])
                .chars()
                .last()
                .is_none_or(|c| "\r\n;:".contains(c))
        };
        let import = (matches!(name, "from" | "import") && starts_statement())
            .then(|| imports.read(rest))
            .flatten();
        if let Some(skip) = imports.meanings(name).find(is_skip)
            && !matches!(previous, "except" | "def" | "pytest.raises" | "self.assertRaises")
            // A keyword argument or a variable may share an imported name.
            && !after.trim_start_matches(' ').starts_with('=')
            && !(skip.ends_with("mark.xfail") && is_strict(after))
        {
            found.push(at);
        }
        (at, previous) = (at + import.unwrap_or(name.len()), name);
    }
    found
}
