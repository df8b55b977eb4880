//! Properties, YAML and XML as one list of `key=value` lines, so that one regex finds a setting in any of them.
//!
//! All is in lower case, and a key loses its `-` and `_`, as in Spring's relaxed binding. An XML key is the element's
//! last few ancestors and its name, joined by `/`, then `@attribute` for an attribute. An element that holds a name and
//! a value also gives `name=value`.

use std::ops::Range;

use super::comments;
use super::markup::{Dialect, Markup};
use crate::formats::tree;
use crate::model::File;
use crate::util::text::{clip, listed};

const XML_ANCESTORS: usize = 3;
/// Longer keys are cut, so that naming every value below one stays linear.
const KEY_CHARACTERS: usize = 200;

#[derive(Debug)]
pub struct Setting {
    pub text: String,
    pub line: usize,
    /// The settings of the same XML element and its descendants, or of the same YAML document, as indices.
    pub group: Range<usize>,
    /// The one profile that it is for, where the file says so.
    pub profile: Option<String>,
}

#[derive(Debug, Default)]
pub struct Settings {
    pub all: Vec<Setting>,
    /// The offset from which the file could not be read.
    pub flaw: Option<usize>,
}

impl Settings {
    pub fn read(file: &File) -> Self {
        let (mut settings, name) = (Self::default(), file.name().to_ascii_lowercase());
        match name.rsplit('.').next() {
            Some("xml") => settings.xml(file),
            Some("yml" | "yaml") => settings.yaml(file),
            _ => settings.properties(file),
        }
        settings
    }

    fn add(&mut self, key: &str, value: &str, line: usize) {
        // Quarkus writes a profile before the key.
        let (profile, key) = key
            .strip_prefix('%')
            .and_then(|key| key.split_once('.'))
            .map_or((None, key), |(profile, key)| {
                (Some(profile.to_owned()), key)
            });
        let key = key.trim_end_matches(|c: char| {
            key.ends_with(']') && (c.is_ascii_digit() || matches!(c, '[' | ']'))
        });
        let text = format!("{}={}", key.replace(['-', '_'], ""), value.trim()).to_ascii_lowercase();
        self.all.push(Setting {
            text,
            line,
            group: 0..0,
            profile,
        });
    }

    fn end_document(&mut self) {
        let start = self
            .all
            .partition_point(|setting| !setting.group.is_empty());
        let group = start..self.all.len();
        let profile = self.all[start..].iter().find_map(|setting| {
            let (key, value) = setting.text.split_once('=')?;
            listed("spring.config.activate.onprofile spring.profiles", key)
                .then(|| clip(value, KEY_CHARACTERS).into_owned())
        });
        for setting in &mut self.all[start..] {
            setting.group = group.clone();
            setting.profile = setting.profile.take().or_else(|| profile.clone());
        }
    }

    fn properties(&mut self, file: &File) {
        let mut lines = file.lines();
        while let Some(line) = lines.next() {
            let mut text = line.text.trim().to_owned();
            if matches!(text.as_str(), "#---" | "!---") {
                self.end_document();
            }
            if text.is_empty() || text.starts_with(['#', '!']) {
                continue;
            }
            while text.ends_with('\\')
                && let Some(next) = lines.next()
            {
                text.pop();
                text.push_str(next.text.trim());
            }
            // To Java a comment here is part of the value, but a waiver must not hide the setting from other rules.
            let text = &text[..comments::hash_comment(&text).unwrap_or(text.len())];
            let (key, value) =
                text.split_at(text.find(['=', ':', ' ', '\t']).unwrap_or(text.len()));
            let value = value.trim_start();
            self.add(
                key,
                &value
                    .strip_prefix(['=', ':'])
                    .unwrap_or(value)
                    .replace('\\', ""),
                line.number,
            );
        }
        self.end_document();
    }

    fn yaml(&mut self, file: &File) {
        let Ok(yaml) = tree::yaml(file.text()) else {
            return self.indented(file);
        };
        for document in &yaml.documents {
            document.walk(&mut |path, node| {
                if let Some(value) = node.as_str() {
                    let keys: Vec<_> = path.iter().map(|key| clip(key, KEY_CHARACTERS)).collect();
                    self.add(&keys.join("."), value, node.line);
                }
            });
            self.end_document();
        }
    }

    /// Reads YAML by its indentation, since a build fills in values such as `@version@` that YAML itself refuses.
    fn indented(&mut self, file: &File) {
        let mut open: Vec<(usize, String)> = Vec::new();
        for line in file.lines() {
            let text = &line.text[..comments::hash_comment(line.text).unwrap_or(line.text.len())];
            let content = text.trim_start_matches([' ', '\t', '-']);
            if text.starts_with("---") {
                self.end_document();
            } else if !content.is_empty() {
                let indent = text.len() - content.len();
                open.truncate(
                    open.partition_point(|(outer, _)| *outer < indent)
                        .min(tree::MAX_DEPTH),
                );
                let above = open.last().map_or("", |(_, key)| key);
                let pair = content
                    .split_once(": ")
                    .or_else(|| Some((content.trim_end().strip_suffix(':')?, "")));
                let (key, value) = pair.map_or((above.to_owned(), content), |(key, value)| {
                    (format!("{above}.{}", clip(key, KEY_CHARACTERS)), value)
                });
                self.add(
                    key.trim_start_matches('.'),
                    value.trim().trim_matches(['"', '\'']),
                    line.number,
                );
                open.push((indent, key));
            }
        }
        self.end_document();
    }

    fn xml(&mut self, file: &File) {
        let markup = Markup::read(file.text(), Dialect::Xml);
        let local =
            |name: &str| clip(name.rsplit(':').next().unwrap_or(name), KEY_CHARACTERS).into_owned();
        let (line, mut starts) = (|offset| file.line_at(offset).number, Vec::new());
        for (index, element) in markup.elements.iter().enumerate() {
            starts.push(self.all.len());
            let above = markup.ancestors(index).take(XML_ANCESTORS);
            let key = above.fold(local(element.name), |key, outer| {
                format!("{}/{key}", local(markup.elements[outer].name))
            });
            self.add(&key, element.text(), line(element.start));
            for attribute in &element.attributes {
                self.add(
                    &format!("{key}@{}", local(attribute.name)),
                    attribute.value,
                    line(attribute.start),
                );
            }
            let child = |names: &str| {
                markup
                    .children(index)
                    .find(|child| listed(names, child.name))
            };
            let name = element
                .attribute("name")
                .or_else(|| element.attribute("key"))
                .map(|name| name.value);
            if let Some(name) = name.or_else(|| Some(child("param-name name")?.text())) {
                let holder = child("param-value value").unwrap_or(element);
                let (value, start) = element
                    .attribute("value")
                    .map_or((holder.text(), holder.start), |value| {
                        (value.value, value.start)
                    });
                self.add(name, value, line(start));
            }
        }
        starts.push(self.all.len());
        for (index, element) in markup.elements.iter().enumerate() {
            for setting in &mut self.all[starts[index]..starts[index + 1]] {
                setting.group = starts[index]..starts[element.end];
            }
        }
        self.flaw = markup.unclosed;
    }
}
