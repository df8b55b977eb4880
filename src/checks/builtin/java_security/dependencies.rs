//! The versions that a Maven or Gradle file asks for, with the file's own properties and variables filled in.

use std::collections::HashMap;

use super::super::analyser::Reading;
use crate::formats::tree;
use crate::model::File;
use crate::syntax::markup::{Dialect, Markup};
use crate::syntax::tokens::{Code, Kind};
use crate::util::text::listed;

const MAX_PROPERTY_STEPS: usize = 4;

pub struct Dependency {
    /// `group:artifact`.
    pub name: String,
    pub version: String,
    pub line: usize,
}

fn numbers(version: &str) -> Vec<u64> {
    let mut numbers: Vec<u64> = version
        .split(['.', '-', '_'])
        .map_while(|part| part.parse().ok())
        .collect();
    while numbers.pop_if(|last| *last == 0).is_some() {}
    numbers
}

impl Dependency {
    pub fn is_dynamic(&self) -> bool {
        let version: String = self.version.split_whitespace().collect();
        version.ends_with('+')
            || version.starts_with("latest.")
            || listed("LATEST RELEASE", &version)
            || version.ends_with(",)")
            || version.ends_with(",]")
            || version.starts_with("(,")
    }

    /// `first..fixed`, where the first may be left out.
    pub fn is_within(&self, range: &str) -> bool {
        let version = numbers(
            self.version
                .trim_start_matches('[')
                .trim_end_matches([']', '!']),
        );
        range.split_once("..").is_some_and(|(first, fixed)| {
            !version.is_empty() && numbers(first) <= version && version < numbers(fixed)
        })
    }
}

pub fn declared(reading: &Reading) -> Vec<Dependency> {
    match reading.search {
        Some(search) if reading.is("gradle") => gradle(search.code),
        None if reading.is("maven") => maven(reading.file),
        None if reading.is("versions") => version_catalog(reading.file),
        _ => Vec::new(),
    }
}

fn maven(file: &File) -> Vec<Dependency> {
    let markup = Markup::read(file.text(), Dialect::Xml);
    let named = |names: &'static str| {
        let elements = &markup.elements;
        (0..elements.len()).filter(move |index| listed(names, elements[*index].name))
    };
    let properties: HashMap<&str, &str> = named("properties")
        .flat_map(|index| markup.children(index))
        .map(|property| (property.name, property.text()))
        .collect();
    let dependency = |index: usize| {
        let text = |name: &str| markup.child(index, name).map_or("", |child| child.text());
        let version = markup.child(index, "version")?;
        let values = std::iter::successors(Some(version.text()), |value| {
            properties
                .get(value.strip_prefix("${")?.strip_suffix('}')?)
                .copied()
        });
        Some(Dependency {
            name: format!("{}:{}", text("groupId"), text("artifactId")),
            version: values.take(MAX_PROPERTY_STEPS).last()?.to_owned(),
            line: file.line_at(version.start).number,
        })
    };
    named("dependency plugin parent extension")
        .filter_map(dependency)
        .collect()
}

fn gradle(code: &Code) -> Vec<Dependency> {
    let text = |index: usize| {
        code.tokens
            .get(index)
            .filter(|token| token.kind == Kind::Text)
            .map(|token| token.text)
    };
    let assigned = |index: usize| {
        Some((
            code.tokens[index].text,
            text(index + 2).filter(|_| code.is(index + 1, "= : ,"))?,
        ))
    };
    let variables: HashMap<&str, &str> = (0..code.tokens.len()).filter_map(assigned).collect();
    // A string, or a variable under any qualifiers, either of which may be all that a string interpolates.
    let value = |mut at: usize| {
        if text(at) == Some("") && code.is(at + 1, "+") {
            at += 2;
        }
        while code.is(at + 1, ".") {
            at += 2;
        }
        text(at).or_else(|| variables.get(code.tokens.get(at)?.text).copied())
    };
    let dependency = |index: usize| {
        let token = &code.tokens[index];
        let (name, version) = if token.is("group") && code.is(index + 1, ": =") {
            let field = |name: &str| value((index..index + 16).find(|at| code.is(*at, name))? + 2);
            (
                format!("{}:{}", text(index + 2)?, field("name")?),
                field("version")?,
            )
        } else if token.is("version")
            && index > 1
            && (text(index - 1).is_some() || code.is(index - 1, ")"))
        {
            (
                text(index - 1).or_else(|| text(index - 2))?.to_owned(),
                text(index + 1).or_else(|| text(index + 2))?,
            )
        } else {
            let mut parts = text(index)?.split([':', '@']);
            let (group, artifact, version) = (parts.next()?, parts.next()?, parts.next()?);
            let is_name = |part: &str| {
                !part.is_empty()
                    && part
                        .bytes()
                        .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
            };
            let version = if version.is_empty() && code.is(index + 1, "+") {
                value(index + 2)?
            } else {
                version
            };
            (
                (is_name(group) && is_name(artifact)).then(|| format!("{group}:{artifact}"))?,
                version,
            )
        };
        Some(Dependency {
            name,
            version: version.to_owned(),
            line: code.file.line_at(token.start).number,
        })
    };
    (0..code.tokens.len()).filter_map(dependency).collect()
}

fn version_catalog(file: &File) -> Vec<Dependency> {
    let Ok(root) = tree::toml(file.text()) else {
        return Vec::new();
    };
    let versions: HashMap<&str, &str> = root
        .get("versions")
        .entries()
        .iter()
        .map(|entry| (&*entry.key, entry.node.text()))
        .collect();
    let dependency = |entry: &tree::Entry| {
        let (node, line) = (&entry.node, entry.line);
        if let Some((name, version)) = node.text().rsplit_once(':') {
            return Some(Dependency {
                name: name.to_owned(),
                version: version.to_owned(),
                line,
            });
        }
        let version = node
            .get("version")
            .as_str()
            .or_else(|| versions.get(node.at(&["version", "ref"]).text()).copied())?;
        let parts = ["module", "id", "group", "name"].map(|key| node.get(key).as_str());
        Some(Dependency {
            name: parts.into_iter().flatten().collect::<Vec<_>>().join(":"),
            version: version.to_owned(),
            line,
        })
    };
    ["libraries", "plugins"]
        .iter()
        .flat_map(|section| root.get(section).entries())
        .filter_map(dependency)
        .collect()
}
