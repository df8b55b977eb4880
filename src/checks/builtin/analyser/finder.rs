//! One way to find a rule: shapes in code, a regex over settings or a regex over text, and the conditions on it.

use std::cell::LazyCell;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Reading, Spot, Table};
use crate::pattern::Pattern;
use crate::syntax::search::{Found, Search};
use crate::syntax::shape::{self, Shapes};
use crate::util::list::List;
use crate::util::words::Words;

/// Shapes that must be, or must not be, around a match. One that takes a word as `$a` counts only for the same word.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Around {
    /// Starting within the match.
    #[serde(skip_serializing_if = "List::is_empty")]
    has: Shapes,
    /// Covering the reported token.
    #[serde(skip_serializing_if = "List::is_empty")]
    inside: Shapes,
    /// Starting within the same braces.
    #[serde(skip_serializing_if = "List::is_empty")]
    block: Shapes,
    /// Starting within the same function or, outside any, the file.
    #[serde(skip_serializing_if = "List::is_empty")]
    function: Shapes,
    #[serde(skip_serializing_if = "List::is_empty")]
    file: Shapes,
    /// Words in lower case, anywhere in the file's text or path.
    #[serde(skip_serializing_if = "str::is_empty")]
    mentions: Words,
    /// Another setting of the same element or document.
    #[serde(skip_serializing_if = "Option::is_none")]
    setting: Option<Pattern>,
    /// A comment within the match.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    comment: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Finder {
    /// The kinds of file that it reads. By default `code` for shapes and `settings` for a setting.
    #[serde(rename = "in", skip_serializing_if = "str::is_empty")]
    kinds: Words,
    #[serde(skip_serializing_if = "str::is_empty")]
    not_in: Words,
    #[serde(skip_serializing_if = "List::is_empty")]
    code: Shapes,
    #[serde(skip_serializing_if = "List::is_empty")]
    setting: List<Pattern>,
    /// Over the file without its comments.
    #[serde(skip_serializing_if = "List::is_empty")]
    text: List<Pattern>,
    /// The flow whose data must reach the match's subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    /// Sanitizers beyond the flow's own.
    #[serde(skip_serializing_if = "List::is_empty")]
    safe: Shapes,
    /// Each of its conditions must hold.
    #[serde(rename = "if", skip_serializing_if = "Option::is_none")]
    required: Option<Box<Around>>,
    /// None of its conditions may hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    unless: Option<Box<Around>>,
}

impl Finder {
    pub fn kinds(&self) -> &str {
        match &*self.kinds {
            "" if self.code.is_empty() => "settings",
            "" => "code",
            given => given,
        }
    }

    /// Each set of conditions, and whether they are wanted.
    fn conditions(&self) -> impl Iterator<Item = (&Around, bool)> {
        [(&self.required, true), (&self.unless, false)]
            .into_iter()
            .filter_map(|(around, wanted)| Some((around.as_deref()?, wanted)))
    }

    pub fn run(&self, reading: &Reading) -> Result<Vec<Spot>> {
        let mentions_fit = || {
            self.conditions().all(|(around, wanted)| {
                around.mentions.is_empty() || reading.mentions(&around.mentions) == wanted
            })
        };
        if !reading.is(self.kinds()) || reading.is(&self.not_in) || !mentions_fit() {
            return Ok(Vec::new());
        }
        let mut spots = self.settings(reading)?;
        for pattern in self.text.iter() {
            let text = reading.uncommented();
            let ranges = pattern
                .captures(text)?
                .into_iter()
                .filter_map(|groups| groups.into_iter().next()?);
            spots.extend(ranges.map(|range| reading.spot(range.start, &text[range])));
        }
        if let Some(search) = reading.search {
            spots.extend(
                self.in_code(reading, search)
                    .into_iter()
                    .map(|found| reading.spot_of(search.code, &found)),
            );
        }
        Ok(spots)
    }

    fn settings(&self, reading: &Reading) -> Result<Vec<Spot>> {
        if self.setting.is_empty() {
            return Ok(Vec::new());
        }
        let all = &reading.settings().all;
        let matching = |pattern: &Pattern| -> Result<Vec<usize>> {
            (0..all.len())
                .filter_map(|index| {
                    pattern
                        .is_match(&all[index].text)
                        .map(|is| is.then_some(index))
                        .transpose()
                })
                .collect()
        };
        let mut found = self
            .setting
            .iter()
            .map(matching)
            .collect::<Result<Vec<_>>>()?
            .concat();
        for (around, wanted) in self.conditions() {
            if let Some(pattern) = around.setting.as_ref().filter(|_| !found.is_empty()) {
                let others = matching(pattern)?;
                found.retain(|index| {
                    let group = &all[*index].group;
                    others
                        .get(others.partition_point(|other| *other < group.start))
                        .is_some_and(|other| *other < group.end)
                        == wanted
                });
            }
        }
        let found = found.into_iter().map(|index| &all[index]);
        let counted = found.filter(|setting| {
            !setting
                .profile
                .as_ref()
                .is_some_and(|profile| reading.profile_is(profile, &self.not_in))
        });
        Ok(counted
            .map(|setting| Spot::keyed(setting.line, &setting.text))
            .collect())
    }

    /// The conditions that need only tokens come first, so that most files are never parsed.
    fn in_code<'f>(&self, reading: &Reading<'f>, search: &'f Search<'f>) -> Vec<Found<'f>> {
        let (code, mut all) = (search.code, search.find(&self.code));
        let keep = |all: &mut Vec<Found<'f>>,
                    shapes: &Shapes,
                    wanted: bool,
                    scope: &dyn Fn(&Found) -> Option<std::ops::Range<usize>>| {
            let places = LazyCell::new(|| search.places(shapes));
            all.retain(|found| {
                let word = found.words[0];
                shapes.is_empty()
                    || wanted
                        == scope(found).map_or_else(
                            || places.cover(found.mark, word),
                            |scope| places.start_in(&scope, word),
                        )
            });
        };
        for (around, wanted) in self.conditions() {
            keep(&mut all, &around.has, wanted, &|found| {
                Some(found.range.clone())
            });
            keep(&mut all, &around.inside, wanted, &|_| None);
            keep(&mut all, &around.file, wanted, &|_| {
                Some(0..code.tokens.len())
            });
            keep(&mut all, &around.block, wanted, &|found| {
                let block = code.block_around(found.mark);
                search.spend((found.mark - block.start) / 8);
                Some(block)
            });
            all.retain(|found| !around.comment || code.has_comment(&found.range) == wanted);
        }
        let flow = self
            .from
            .as_ref()
            .and_then(|name| reading.table.flows.get_key_value(name));
        if all.is_empty() || flow.is_some_and(|(name, flow)| !reading.may_flow(name, flow, search))
        {
            return Vec::new();
        }
        for (around, wanted) in self.conditions() {
            keep(&mut all, &around.function, wanted, &|found| {
                let function = reading.outline(code).function_at(found.mark);
                Some(function.map_or(0..code.tokens.len(), |function| function.whole.clone()))
            });
        }
        if let Some(flow) = flow.filter(|_| !all.is_empty()) {
            reading.keep_reached(&mut all, flow, &self.safe, search);
        }
        all
    }

    pub fn validate(&self, table: &Table) -> Result<()> {
        ensure!(
            !(self.code.is_empty() && self.setting.is_empty() && self.text.is_empty()),
            "give `code`, `setting` or `text`"
        );
        for kind in self
            .kinds()
            .split_ascii_whitespace()
            .chain(self.not_in.iter())
        {
            ensure!(
                table.kinds.contains_key(kind),
                "`{kind}` is not among the `kinds`"
            );
        }
        if let Some(flow) = &self.from {
            ensure!(
                table.flows.contains_key(flow),
                "`{flow}` is not among the `flows`"
            );
        }
        let around = self.conditions().flat_map(|(around, _)| {
            [
                &around.has,
                &around.inside,
                &around.block,
                &around.function,
                &around.file,
            ]
        });
        shape::validate(
            around
                .chain([&self.code, &self.safe])
                .flat_map(|shapes| shapes.iter()),
            &table.names,
        )
    }
}
