//! The waiver comments of one file, and which hits they cover.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::check::{Context, Hit, Waivable};
use crate::model::File;
use crate::plan::Gate;

/// The text of each line that holds one, by its number.
pub struct Waivers<'f>(BTreeMap<usize, &'f str>);

impl<'f> Waivers<'f> {
    pub fn in_file(gate: &Gate, file: &'f File) -> Result<Self> {
        let lines = gate
            .waiver
            .as_ref()
            .map(|pragma| pragma.lines(file))
            .transpose()?
            .unwrap_or_default();
        Ok(Self(
            lines
                .into_iter()
                .map(|(line, _)| (line.number, line.text))
                .collect(),
        ))
    }

    pub fn keep(self, counts: impl Fn(&str) -> Result<bool>) -> Result<Self> {
        let kept = self
            .0
            .into_iter()
            .map(|(number, text)| Ok(counts(text)?.then_some((number, text))));
        kept.filter_map(Result::transpose)
            .collect::<Result<_>>()
            .map(Self)
    }

    /// The line of the waiver that covers this hit.
    pub fn covering(&self, hit: &Hit) -> Option<&'f str> {
        let found = match (hit.waivable, hit.line_number()) {
            (Waivable::Never, _) => None,
            (Waivable::AlsoAt(other), line) => line
                .and_then(|line| self.0.get(&line))
                .or(self.0.get(&other)),
            (Waivable::InPlace, Some(line)) => self.0.get(&line),
            (Waivable::InPlace, None) => self.0.values().next(),
        };
        found.map(|text| text.trim())
    }
}

/// The sentence that tells a person how to waive a line. An agent is not told, since its waiver would not count.
pub fn hint(gate: &Gate, cx: &Context) -> Option<String> {
    let is_offered = cx.takes_waivers && !cx.is_agent();
    let pattern = gate.waiver.as_ref().filter(|_| is_offered)?;
    let spaced = pattern.as_str().replace(r"\s*", " ").replace(r"\s+", " ");
    let words = spaced.split(['\\', '(', '[', '^', '$']).next()?.trim();
    // A pattern that is more than a phrase cannot be spelt out this way.
    let is_enough = !words.is_empty() && pattern.is_match(words).ok()?;
    is_enough.then(|| format!("If a line is a false alarm, put `{words}` in a comment on it."))
}
