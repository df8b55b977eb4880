//! Tells a test that is switched off from one that is skipped only where it cannot run.

use std::ops::Range;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::formats::source::{closing, words};
use crate::model::File;
use crate::pattern::Pattern;
use crate::util::text::listed;

/// How far a marker and its arguments are read.
const MARKER_BYTES: usize = 2000;
/// How many blocks around a skip are searched for a condition.
const MAX_DEPTH: usize = 3;
/// How far above an `else` its condition is looked for.
const BRANCH_LINES: usize = 200;
/// Words that make no condition depend on anything.
const CONSTANT_WORDS: &str = "if elif elsif else unless true false not and or is none null nil undefined bool boolean all any condition";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conditions {
    /// A marker, up to the bracket after which its condition stands.
    argument: Pattern,
    /// A marker that is about the environment by its very name.
    built_in: Pattern,
    /// A line that opens a branch, or ends in a condition. The first group that takes part is the condition.
    branch: Pattern,
    /// A condition on the platform, a version, a setting or what is installed.
    environment: Pattern,
}

pub enum Runs {
    Never,
    /// On a condition that may well be the very failure that the test would report.
    Sometimes,
    WhereItCan,
}

fn is_constant(condition: &str) -> bool {
    let outside_quotes = condition.split(['"', '\'', '`']).step_by(2);
    let is_fixed = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            || listed(CONSTANT_WORDS, &word.to_lowercase())
    };
    let spaced = format!(
        " {} ",
        condition.to_lowercase().replace(['(', ')', '{', ':'], " ")
    );
    outside_quotes.flat_map(words).all(is_fixed)
        || [" or true ", " || true ", " true or ", " true || "]
            .iter()
            .any(|always| spaced.contains(always))
}

/// The argument that starts at `from`.
fn argument(code: &str, from: usize) -> &str {
    let mut at = from;
    while let Some(mark) = code[at..]
        .find(['(', '[', '{', ',', ')'])
        .map(|offset| at + offset)
    {
        if code[mark..].starts_with([',', ')']) {
            return &code[from..mark];
        }
        at = (closing(code, mark + 1) + 1).min(code.len());
    }
    &code[from..]
}

impl Conditions {
    /// `code` has no comments, `bare` no text in its strings either, and the marker starts at `offset`.
    pub fn of_skip(
        &self,
        code: &File,
        bare: &File,
        parents: &[usize],
        offset: usize,
    ) -> Result<Runs> {
        let (rest, line) = (&code.text()[offset..], code.line_at(offset));
        let marker = &rest[..rest.floor_char_boundary(MARKER_BYTES)];
        if self.built_in.is_match(marker)? {
            return Ok(Runs::WhereItCan);
        }
        if let Some(opening) = self.argument.find(marker)? {
            let condition = argument(marker, opening.end);
            if !is_constant(condition) {
                return self.depending_on(condition);
            }
        }
        let blocks = std::iter::successors(Some(line.number), |number| {
            parents.get(*number).copied().filter(|parent| *parent > 0)
        });
        for number in blocks.take(MAX_DEPTH) {
            let Some(span) = self.condition_on(bare, parents, number)? else {
                continue;
            };
            let condition = code.text().get(span).unwrap_or_default();
            if !is_constant(condition) {
                // What is tested was often looked up on the line before.
                let lookup =
                    Some(code.line(number.max(2) - 1).text).filter(|line| line.contains('='));
                return self.depending_on(&[lookup.unwrap_or_default(), condition].join("\n"));
            }
        }
        Ok(Runs::Never)
    }

    /// Where in the file the condition of this line stands, if it has one.
    fn condition_on(
        &self,
        bare: &File,
        parents: &[usize],
        mut number: usize,
    ) -> Result<Option<Range<usize>>> {
        // A plain `else` depends on the line before it at its own depth, and a label on the one before all its fellows.
        let fellows = match words(bare.line(number).text).collect::<Vec<_>>()[..] {
            ["else"] => Some(""),
            ["case" | "default"] => Some("case default"),
            ["when"] => Some("when"),
            _ => None,
        };
        if let Some(fellows) = fellows {
            let is_beside = |earlier: &usize| {
                parents[*earlier] == parents[number]
                    && words(bare.line(*earlier).text)
                        .next()
                        .is_some_and(|first| !listed(fellows, first))
            };
            number = (1..number)
                .rev()
                .take(BRANCH_LINES)
                .find(is_beside)
                .unwrap_or(number);
        }
        let line = bare.line(number);
        let groups = self
            .branch
            .captures(&line.text[..line.text.floor_char_boundary(MARKER_BYTES)])?;
        let span = groups
            .into_iter()
            .next()
            .and_then(|groups| groups.into_iter().skip(1).flatten().next());
        Ok(span.map(|span| line.start + span.start..line.start + span.end))
    }

    fn depending_on(&self, condition: &str) -> Result<Runs> {
        Ok(if self.environment.is_match(condition)? {
            Runs::WhereItCan
        } else {
            Runs::Sometimes
        })
    }
}
