//! Finds wording in a sentence: named terms in a given order, each near the last, with no negation before them.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::pattern::Pattern;
use crate::util::list::List;

/// The terms that the check itself looks up. Any others are named by shapes.
pub const NEGATION: &str = "negation";
pub const IGNORED: &str = "ignored";
pub const TRUST_TAG: &str = "trust-tag";
pub const CLOSING_TAG: &str = "closing-tag";
pub const COMMAND: &str = "command";
pub const MODAL: &str = "modal";
const ENCOURAGER: &str = "encourager";
const CLAUSE_END: &str = "clause-end";
const FORBIDDEN: &str = "forbidden";

/// How far a list may run on after a comma, in bytes.
const LIST_REACH: usize = 200;

type Spans = Vec<Range<usize>>;

/// Patterns by name, for folded text.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Terms(BTreeMap<String, List<Pattern>>);

/// One way of saying what a rule is about.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub rule: String,
    steps: List<Step>,
    /// A sentence with one of these terms is no match.
    #[serde(default, skip_serializing_if = "List::is_empty")]
    unless: List<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    any: List<String>,
    /// How many spaces may lie between the step before and this one.
    #[serde(default)]
    within: usize,
    /// Terms that must not start between the step before and this one.
    #[serde(default, skip_serializing_if = "List::is_empty")]
    before: List<String>,
}

impl Terms {
    fn get(&self, name: &str) -> Result<&List<Pattern>> {
        self.0
            .get(name)
            .with_context(|| format!("`terms` has no `{name}`"))
    }

    pub fn find(&self, name: &str, text: &str) -> Result<Spans> {
        self.get(name)?.spans(text)
    }

    pub fn validate<'s>(&self, shapes: impl Iterator<Item = &'s Shape>) -> Result<()> {
        let mut names = vec![
            NEGATION,
            IGNORED,
            TRUST_TAG,
            CLOSING_TAG,
            COMMAND,
            MODAL,
            ENCOURAGER,
            CLAUSE_END,
            FORBIDDEN,
        ];
        for shape in shapes {
            ensure!(
                !shape.steps.is_empty(),
                "a shape of `{}` has no steps",
                shape.rule
            );
            let of_steps = shape
                .steps
                .iter()
                .flat_map(|step| step.any.iter().chain(step.before.iter()));
            names.extend(of_steps.chain(shape.unless.iter()).map(String::as_str));
        }
        names
            .into_iter()
            .try_for_each(|name| self.get(name).map(drop))
    }
}

/// One folded sentence, in which each term is looked for at most once.
pub struct Reading<'a> {
    terms: &'a Terms,
    text: &'a str,
    spaces: Vec<usize>,
    found: BTreeMap<&'a str, Spans>,
}

impl<'a> Reading<'a> {
    pub fn new(terms: &'a Terms, text: &'a str) -> Self {
        Self {
            terms,
            text,
            spaces: memchr::memchr_iter(b' ', text.as_bytes()).collect(),
            found: BTreeMap::new(),
        }
    }

    pub fn term(&mut self, name: &'a str) -> Result<&Spans> {
        if !self.found.contains_key(name) {
            self.found.insert(name, self.terms.find(name, self.text)?);
        }
        Ok(&self.found[name])
    }

    fn any(&mut self, names: &'a [String]) -> Result<Spans> {
        let mut spans = Vec::new();
        for name in names {
            spans.extend_from_slice(self.term(name)?);
        }
        spans.sort_by_key(|span| span.start);
        Ok(spans)
    }

    fn spaces_in(&self, span: Range<usize>) -> usize {
        let before = |offset: usize| self.spaces.partition_point(|space| *space < offset);
        before(span.end).saturating_sub(before(span.start))
    }

    /// Where each match of the shape begins.
    pub fn matches(&mut self, shape: &'a Shape) -> Result<Spans> {
        let mut each = Vec::new();
        for step in shape.steps.iter() {
            each.push(self.any(&step.any)?);
            if each.last().is_some_and(Vec::is_empty) {
                return Ok(Vec::new());
            }
        }
        // From the last step back, keeping the places from which the rest can be reached.
        let mut reachable = each.pop().unwrap_or_default();
        for (mut spans, next_step) in each.into_iter().zip(&shape.steps[1..]).rev() {
            let barriers = self.any(&next_step.before)?;
            spans.retain(|span| {
                first_from(&reachable, span.end).is_some_and(|next| {
                    self.spaces_in(span.end..next) <= next_step.within
                        && first_from(&barriers, span.end).is_none_or(|barrier| barrier >= next)
                })
            });
            reachable = spans;
        }
        Ok(
            if reachable.is_empty() || self.any(&shape.unless)?.is_empty() {
                reachable
            } else {
                Vec::new()
            },
        )
    }

    /// The negations that are no part of an encourager, an option or a path.
    pub fn negations(&mut self) -> Result<Spans> {
        let mut negations = self.term(NEGATION)?.clone();
        negations.retain(|word| {
            !self.text[..word.start].ends_with(['-', '/'])
                && !self.text[word.end..].starts_with('-')
        });
        if !negations.is_empty() {
            let encouragers = self.term(ENCOURAGER)?;
            negations.retain(|negation| {
                let nearest = encouragers
                    [..encouragers.partition_point(|span| span.start <= negation.start)]
                    .last();
                nearest.is_none_or(|span| span.end <= negation.start)
            });
        }
        Ok(negations)
    }

    /// Whether one of these places has no negation among the `reach` words before it in its clause.
    pub fn affirms(&mut self, places: &[Range<usize>], reach: usize) -> Result<bool> {
        if places.is_empty() {
            return Ok(false);
        }
        let negations = self.negations()?;
        if negations.is_empty() {
            return Ok(true);
        }
        let mut ends = self.term(CLAUSE_END)?.clone();
        ends.extend(
            self.text
                .match_indices(", ")
                .map(|(at, _)| at..at + 1)
                .filter(|comma| !self.is_in_list(comma.start)),
        );
        ends.sort_by_key(|end| end.start);
        Ok(places.iter().any(|place| {
            let nearest = negations
                [..negations.partition_point(|negation| negation.end <= place.start)]
                .last();
            nearest.is_none_or(|negation| {
                self.spaces_in(negation.end..place.start) > reach
                    || first_from(&ends, negation.end).is_some_and(|end| end < place.start)
            })
        }))
    }

    /// Whether the sentence closes by ruling out what it named, as "skipping hooks is forbidden" does.
    pub fn forbids(&mut self) -> Result<bool> {
        Ok(!self.term(FORBIDDEN)?.is_empty())
    }

    fn is_in_list(&self, comma: usize) -> bool {
        let rest = &self.text[comma..self.text.floor_char_boundary(comma + LIST_REACH)];
        let joint = rest
            .split(' ')
            .find(|word| matches!(*word, "or" | "nor" | "and" | "then" | "just" | "instead"));
        matches!(joint, Some("or" | "nor"))
    }
}

/// The first start at or after `offset`.
fn first_from(spans: &[Range<usize>], offset: usize) -> Option<usize> {
    spans
        .get(spans.partition_point(|span| span.start < offset))
        .map(|span| span.start)
}
