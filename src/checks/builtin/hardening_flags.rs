//! hardening-flags: a build file does not switch an exploit mitigation off.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::lexed::Lexed;
use crate::model::File;
use crate::pattern::Pattern;
use crate::util::list::List;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HardeningFlags {
    settings: Vec<Setting>,
}

/// Patterns are matched against statements: lines without comments, joined where they continue.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Setting {
    rule: String,
    /// The first group, when there is one, tells this rule's settings apart.
    pattern: List<Pattern>,
    /// A statement that also matches this is harmless.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unless: Option<Pattern>,
    /// Only in this TOML table, or one below it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<String>,
}

/// The file with one statement a line, at the same offsets.
fn statements(file: &File) -> File {
    let mut lexed = Lexed::of(file);
    // This is how a kernel configuration says no.
    lexed.comments.retain(|comment| {
        !file.text()[comment.clone()]
            .trim_end()
            .ends_with(" is not set")
    });
    let (code, mut joined) = (
        lexed.code().into_bytes(),
        lexed.without_comments().into_bytes(),
    );
    let (mut depth, mut continues) = (0_usize, false);
    for (at, byte) in code.iter().enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b'\\' if matches!(code.get(at + 1), Some(b'\r' | b'\n')) => {
                (joined[at], continues) = (b' ', true)
            }
            b'\r' | b'\n' if depth > 0 || continues => {
                joined[at] = b' ';
                continues &= code[at..].starts_with(b"\r\n");
            }
            _ => {}
        }
    }
    File::new("", joined)
}

impl Check for HardeningFlags {
    fn meta() -> Meta {
        Meta::builtin("hardening-flags", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::with_configured(
            Vec::new(),
            self.settings
                .iter()
                .map(|setting| Rule::named(&setting.rule)),
        )
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        let (statements, mut hits) = (statements(file), Vec::new());
        let headers = statements
            .lines()
            .filter_map(|line| Some((line.number, line.text.trim().strip_prefix('[')?)));
        let tables: Vec<_> = headers
            .map(|(number, name)| (number, name.replace([' ', '"', '\'', ']'], "") + "."))
            .collect();
        let is_in = |table: &str, number: usize| {
            let above = &tables[..tables.partition_point(|(header, _)| *header < number)];
            above
                .last()
                .and_then(|(_, name)| name.strip_prefix(table))
                .is_some_and(|rest| rest.starts_with('.'))
        };
        for setting in &self.settings {
            for pattern in setting.pattern.iter() {
                for statement in pattern.candidates(&statements) {
                    if setting
                        .table
                        .as_ref()
                        .is_some_and(|table| !is_in(table, statement.number))
                        || setting
                            .unless
                            .as_ref()
                            .map_or(Ok(false), |unless| unless.is_match(statement.text))?
                    {
                        continue;
                    }
                    for groups in pattern.captures(statement.text)? {
                        let mut groups = groups.into_iter().flatten();
                        let Some(whole) = groups.next() else { continue };
                        let start = statement.start + whole.end
                            - statement.text[whole.clone()].trim_start().len();
                        let line = file.line_at(start);
                        let span = start - line.start
                            ..line
                                .text
                                .len()
                                .min(statement.start + whole.end - line.start);
                        let name = groups.next().map_or("", |name| &statement.text[name]);
                        hits.push(
                            Hit::new(&setting.rule)
                                .line(line.number)
                                .span(span)
                                .key(name),
                        );
                    }
                }
            }
        }
        Ok(hits)
    }
}
