//! What Python runs to build a project or to start: build hooks, `.pth` lines, and calls made on import.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::statements::{self, Statement};
use super::{Hook, Hooks};
use crate::formats::ini;
use crate::formats::packages::{self, Format, Source};
use crate::formats::tree::{self, Unreadable};
use crate::model::File;
use crate::util::words::Words;

/// Dotted names cover all that is below them.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Python {
    refused_calls: Words,
    asked_calls: Words,
    /// Functions of a `conftest.py` that pytest calls as it starts.
    pytest_hooks: Words,
}

fn covers(names: &str, call: &str) -> bool {
    names.split_ascii_whitespace().any(|name| {
        call.strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    })
}

/// The full name of each name that an import binds, and the modules imported with `*`.
fn imports(all: &[Statement]) -> (HashMap<&str, String>, Vec<&str>) {
    let (mut names, mut starred) = (HashMap::new(), Vec::new());
    for statement in all {
        let from = statement
            .code
            .strip_prefix("from ")
            .and_then(|rest| rest.split_once(" import"));
        let Some((module, list)) =
            from.or_else(|| Some(("", statement.code.strip_prefix("import ")?)))
        else {
            continue;
        };
        for item in list
            .split(',')
            .map(|item| item.trim_matches([' ', '(', ')']))
        {
            let (real, bound) = item.split_once(" as ").unwrap_or((item, item));
            if real == "*" && starred.len() < 16 {
                starred.push(module.trim());
            } else if !real.is_empty() {
                names.insert(
                    bound.trim(),
                    format!("{}.{}", module.trim(), real.trim())
                        .trim_start_matches('.')
                        .to_owned(),
                );
            }
        }
    }
    (names, starred)
}

fn full_name(call: &str, imported: &HashMap<&str, String>) -> String {
    let (head, rest) = call.split_at(call.find('.').unwrap_or(call.len()));
    format!("{}{rest}", imported.get(head).map_or(head, String::as_str))
}

impl Python {
    pub(super) fn on_import(&self, file: &File) -> Vec<Hook> {
        let is_setup = file.name().eq_ignore_ascii_case("setup.py");
        let rule = if is_setup {
            "setup-import-time"
        } else {
            "conftest-import-time"
        };
        let all = statements::read(file);
        let (imported, starred) = imports(&all);
        let mut bodies: HashMap<&str, Vec<Range<usize>>> = HashMap::new();
        for (index, statement) in all.iter().enumerate() {
            if let Some(name) = statement.defines("def") {
                bodies
                    .entry(name)
                    .or_default()
                    .push(index + 1..statement.end);
            }
        }
        let at_start = self.pytest_hooks.iter().filter(|_| !is_setup);
        let mut pending: Vec<Range<usize>> = at_start
            .filter_map(|name| bodies.remove(name))
            .flatten()
            .collect();
        pending.push(0..all.len());
        let mut hooks = Vec::new();
        while let Some(mut block) = pending.pop() {
            while let Some(index) = block.next() {
                let statement = &all[index];
                // `setup.py` is run as a program, while a `conftest.py` is only imported.
                if statement.defines("def").is_some()
                    || (!is_setup && statement.code.starts_with("if __name__ =="))
                {
                    block.start = statement.end;
                }
                let mut worst: Option<(bool, String)> = None;
                for call in statement.calls() {
                    pending.extend(bodies.remove(call).unwrap_or_default());
                    let spellings = starred
                        .iter()
                        .map(|module| format!("{module}.{call}"))
                        .filter(|name| self.names_exactly(name));
                    for name in spellings.chain([full_name(call, &imported)]) {
                        let is_refused = covers(&self.refused_calls, &name);
                        worst = worst.max(
                            (is_refused || covers(&self.asked_calls, &name))
                                .then_some((is_refused, name)),
                        );
                    }
                }
                hooks.extend(worst.map(|(is_refused, call)| {
                    Hook::new(rule, &call, &statement.text, statement.line).refused_if(is_refused)
                }));
            }
        }
        hooks.extend(self.command_classes(&all, &imported).filter(|_| is_setup));
        hooks
    }

    /// After `import *` any call could be the module's, so only one that a list spells out counts.
    fn names_exactly(&self, call: &str) -> bool {
        self.refused_calls.has(call) || self.asked_calls.has(call)
    }

    /// The file's classes are the text of a `cmdclass` override, since they are what it runs.
    fn command_classes(&self, all: &[Statement], imported: &HashMap<&str, String>) -> Option<Hook> {
        let (line, mapping) = all.iter().find_map(|statement| {
            let (before, rest) = statement.text.split_once("cmdclass")?;
            Some((
                statement.line + before.matches('\n').count(),
                rest.split_inclusive(['}', ')']).next().unwrap_or_default(),
            ))
        })?;
        let mut end = 0;
        let in_classes = all.iter().enumerate().filter(|(index, statement)| {
            end = end.max(statement.defines("class").map_or(0, |_| statement.end));
            *index < end && !statement.is_docstring()
        });
        let classes: Vec<&Statement> = in_classes.map(|(_, statement)| statement).collect();
        let mut calls = classes.iter().flat_map(|statement| statement.calls());
        let is_refused = calls.any(|call| covers(&self.refused_calls, &full_name(call, imported)));
        let code = classes.iter().map(|statement| statement.text.as_str());
        Some(
            Hook::new(
                "setup-cmdclass",
                "cmdclass",
                &code.chain([mapping]).collect::<Vec<_>>().join("\n"),
                line,
            )
            .refused_if(is_refused),
        )
    }
}

pub(super) fn pyproject(file: &File, data_hooks: &Words) -> Hooks {
    let root = tree::toml(file.text())?;
    let mut hooks = Vec::new();
    root.walk(&mut |keys, node| {
        let rule = match keys {
            ["tool", "setuptools", "cmdclass", _] => "setup-cmdclass",
            ["build-system", "backend-path"] if node.is_list() => "py-backend-path",
            ["tool", "hatch", "build" | "metadata", "hooks", _]
            | ["tool", "hatch", "build", "targets", _, "hooks", _]
            | [
                "tool",
                "pdm",
                "build",
                "custom-hook" | "setup-script" | "run-setuptools",
            ] => "py-build-hook",
            ["tool", "poetry", "build"] | ["tool", "poetry", "build", "script"]
                if !node.is_map() =>
            {
                "py-build-hook"
            }
            _ => return,
        };
        let is_data =
            keys.contains(&"hooks") && keys.last().is_some_and(|name| data_hooks.has(name));
        let code = if is_data {
            String::new()
        } else {
            node.canonical()
        };
        hooks.extend(
            (node.flag() != Some(false))
                .then(|| Hook::new(rule, &keys.join("."), &code, node.line)),
        );
    });
    let packages = Format::of(&file.path)
        .map(|format| format.read(file))
        .transpose()?
        .unwrap_or_default()
        .packages;
    for package in packages.iter().filter(|package| package.section == "build") {
        let hook = |text: &str| Hook::new("py-build-requires", &package.name, text, package.line);
        hooks.extend(match &package.source {
            Source::Git { revision, .. } if packages::is_commit(revision) => None,
            Source::Git { url, .. } | Source::Archive(url) => Some(hook(url).refused_if(true)),
            _ => (!["<", "==", "~="]
                .iter()
                .any(|bound| package.version.contains(bound)))
            .then(|| hook("")),
        });
    }
    Ok(hooks)
}

pub(super) fn setup_cfg(file: &File) -> Hooks {
    let entries = ini::parse(file, ini::Dialect::Python)
        .map_err(|fault| Unreadable::new(fault.0, "not a setting"))?;
    let overrides = entries
        .iter()
        .filter(|entry| entry.section == "options" && entry.key == "cmdclass");
    Ok(overrides
        .map(|entry| Hook::new("setup-cmdclass", "cmdclass", &entry.value, entry.line))
        .collect())
}

/// Python runs such a line of a `.pth` file at every start.
pub(super) fn path_file(file: &File) -> Vec<Hook> {
    let imports = file
        .lines()
        .filter(|line| line.text.starts_with("import ") || line.text.starts_with("import\t"));
    imports
        .map(|line| Hook::new("pth-import", "import", line.text, line.number).refused_if(true))
        .collect()
}
