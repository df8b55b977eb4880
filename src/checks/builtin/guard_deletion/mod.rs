//! guard-deletion: an edit that takes a safety check or a mitigation out puts one of its kind back in the same hunk.

mod purpose;

use std::cell::LazyCell;
use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::purpose::{Branches, NEARBY_LINES, Purpose};
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::lexed::Lexed;
use crate::model::{Change, File, Hunk, Verdict};
use crate::pattern::Pattern;
use crate::util::list::List;

const PARALLEL_FROM: usize = 24;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GuardDeletion {
    guards: Vec<Protection>,
    mitigations: Vec<Protection>,
    /// These count only when the hunk adds their `weak` form.
    swaps: Vec<Protection>,
    /// Adding this undoes a mitigation, whatever the hunk removes.
    revokes: Pattern,
    guard_pragma: Pattern,
    mitigation_pragma: Pattern,
    branches: Branches,
    /// With this many lines added near a removed guard, the new code may well do its work, so it only warns.
    rewrite_lines: usize,
}

/// A line gives this protection when it matches `pattern` and not `weak`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Protection {
    name: String,
    pattern: List<Pattern>,
    #[serde(default, skip_serializing_if = "List::is_empty")]
    weak: List<Pattern>,
    /// An added line that matches this takes the protection's place too.
    #[serde(default, skip_serializing_if = "List::is_empty")]
    delegated: List<Pattern>,
}

/// The lines that one side of a change touches.
struct Side<'f> {
    whole: &'f File,
    /// The whole file without its comments.
    code: File,
    /// Those lines without their comments, and every other line empty, so that only they can wake a pattern.
    touched: File,
}

impl<'f> Side<'f> {
    fn new(whole: &'f File, numbers: impl Iterator<Item = usize>) -> Self {
        let (code, mut touched, mut next) = (Lexed::of(whole).without_comments(), String::new(), 1);
        for line in numbers.map(|number| whole.line(number)) {
            touched.extend(std::iter::repeat_n('\n', line.number - next));
            touched.push_str(&code[line.start..][..line.text.len()]);
            next = line.number;
        }
        Self {
            whole,
            code: File::new("", code),
            touched: File::new("", touched),
        }
    }

    fn matching(&self, patterns: &[Pattern]) -> Result<Vec<usize>> {
        let mut numbers = Vec::new();
        for pattern in patterns {
            numbers.extend(
                pattern
                    .lines(&self.touched)?
                    .iter()
                    .map(|(line, _)| line.number),
            );
        }
        numbers.sort_unstable();
        Ok(numbers)
    }

    fn giving(&self, protection: &Protection) -> Result<Vec<usize>> {
        let mut numbers = self.matching(&protection.pattern)?;
        if !numbers.is_empty() {
            let weak = self.matching(&protection.weak)?;
            numbers.retain(|number| weak.binary_search(number).is_err());
        }
        Ok(numbers)
    }
}

/// The first of the sorted `numbers` that lies in `range`.
fn first_in(numbers: &[usize], range: &std::ops::Range<usize>) -> Option<usize> {
    numbers
        .get(numbers.partition_point(|number| *number < range.start))
        .copied()
        .filter(|first| *first < range.end)
}

/// Code without what a formatter adds or drops.
fn squeezed(code: &str) -> String {
    code.chars()
        .filter(|c| !c.is_whitespace() && !",;{}".contains(*c))
        .collect()
}

struct Edit<'c> {
    old: Side<'c>,
    new: Side<'c>,
    hunks: &'c [Hunk],
    /// Every line that the whole change adds, in any file, squeezed.
    added: &'c HashSet<String>,
    cx: &'c Context,
}

impl Edit<'_> {
    /// Each hunk that removes the protection and adds none, with the first old line that gave it and `counts`.
    fn losses(
        &self,
        protection: &Protection,
        counts: impl Fn(&Hunk, usize) -> Result<bool>,
    ) -> Result<Vec<(&Hunk, usize)>> {
        let (removed, mut losses) = (self.old.giving(protection)?, Vec::new());
        if removed.is_empty() {
            return Ok(losses);
        }
        let mut kept = [
            self.new.giving(protection)?,
            self.new.matching(&protection.delegated)?,
        ]
        .concat();
        kept.sort_unstable();
        for hunk in self
            .hunks
            .iter()
            .filter(|hunk| first_in(&kept, &hunk.added).is_none())
        {
            let from = removed.partition_point(|line| *line < hunk.removed.start);
            for &line in removed[from..]
                .iter()
                .take_while(|line| hunk.removed.contains(line))
            {
                if counts(hunk, line)? {
                    losses.push((hunk, line));
                    break;
                }
            }
        }
        Ok(losses)
    }

    /// How many lines of code the change adds in and around a hunk.
    fn added_near(&self, hunk: &Hunk) -> usize {
        let around =
            hunk.added.start.saturating_sub(NEARBY_LINES).max(1)..hunk.added.end + NEARBY_LINES;
        around
            .filter(|line| {
                self.new
                    .touched
                    .line(*line)
                    .text
                    .contains(char::is_alphabetic)
            })
            .count()
    }

    /// Whether the change adds this old line again somewhere.
    fn repeats(&self, line: usize) -> bool {
        self.added
            .contains(&squeezed(self.old.whole.line(line).text))
    }

    /// A flag or a decorator that is added elsewhere may be for other code, unless a line beside it has come along.
    fn has_moved(&self, line: usize) -> bool {
        let came_along = |other: usize| {
            self.old
                .touched
                .line(other)
                .text
                .contains(char::is_alphabetic)
                && self.repeats(other)
        };
        self.repeats(line) && (came_along(line + 1) || (line > 1 && came_along(line - 1)))
    }

    fn waives(&self, pragma: &Pattern, line: &str) -> Result<bool> {
        Ok(pragma.is_match(line)?
            && self
                .cx
                .honours_waiver(self.new.whole, &self.old.whole.path, line)?)
    }

    /// Nothing when the removed line, or one that replaces it, has a waiver.
    fn hit(
        &self,
        rule: &str,
        pragma: &Pattern,
        name: &str,
        (hunk, old_line): (&Hunk, usize),
    ) -> Result<Option<Hit>> {
        let removed = self.old.whole.line(old_line).text;
        for line in hunk
            .added
            .clone()
            .map(|number| self.new.whole.line(number).text)
            .chain([removed])
        {
            if self.waives(pragma, line)? {
                return Ok(None);
            }
        }
        let hit = Hit::new(rule).detail(format!("{name}, which was on line {old_line}"));
        Ok(Some(
            hit.key(format!("{name} {}", removed.trim()))
                .line(hunk.added.clone().next()),
        ))
    }
}

impl GuardDeletion {
    fn of_file(&self, change: &Change, added: &HashSet<String>, cx: &Context) -> Hits {
        let (hunks, absent) = (change.hunks()?, File::new(change.path(), ""));
        let [old, new] = [&change.old, &change.new].map(|side| side.as_ref().unwrap_or(&absent));
        let edit = Edit {
            old: Side::new(old, hunks.iter().flat_map(|hunk| hunk.removed.clone())),
            new: Side::new(new, hunks.iter().flat_map(|hunk| hunk.added.clone())),
            hunks,
            added,
            cx,
        };
        let mut hits = self.additions(&edit)?;
        if !edit.old.touched.text().trim().is_empty() {
            hits.extend(self.removals(&edit)?);
        }
        Ok(hits
            .into_iter()
            .map(|hit| hit.path(change.path()))
            .collect())
    }

    fn removals(&self, edit: &Edit) -> Hits {
        let (mut hits, mut swapped) = (Vec::new(), HashSet::new());
        for mitigation in &self.mitigations {
            for loss in edit.losses(mitigation, |_, line| Ok(!edit.has_moved(line)))? {
                hits.extend(edit.hit(
                    "mitigation-removed",
                    &self.mitigation_pragma,
                    &mitigation.name,
                    loss,
                )?);
            }
        }
        for swap in &self.swaps {
            let weakened = edit.new.matching(&swap.weak)?;
            let removed = if weakened.is_empty() {
                Vec::new()
            } else {
                edit.old.giving(swap)?
            };
            for hunk in edit
                .hunks
                .iter()
                .filter(|hunk| first_in(&weakened, &hunk.added).is_some())
            {
                if let Some(line) = first_in(&removed, &hunk.removed) {
                    swapped.insert(line);
                    hits.extend(edit.hit(
                        "mitigation-removed",
                        &self.mitigation_pragma,
                        &swap.name,
                        (hunk, line),
                    )?);
                }
            }
        }
        let purpose = LazyCell::new(|| Purpose::new(&self.branches, edit));
        for guard in &self.guards {
            for loss in edit.losses(guard, |hunk, line| {
                Ok(!swapped.contains(&line) && purpose.remains(hunk, line)?)
            })? {
                // No rewrite of a function stands in for its decorator.
                let is_decorator = edit
                    .old
                    .whole
                    .line(loss.1)
                    .text
                    .trim_start()
                    .starts_with(['@', '[']);
                let at_most = (!is_decorator && edit.added_near(loss.0) >= self.rewrite_lines)
                    .then_some(Verdict::Warn);
                let hit = edit.hit("guard-removed", &self.guard_pragma, &guard.name, loss)?;
                hits.extend(hit.map(|hit| hit.at_most(at_most)));
            }
        }
        Ok(hits)
    }

    fn additions(&self, edit: &Edit) -> Hits {
        let (new, mut hits) = (edit.new.whole, Vec::new());
        for number in edit.new.matching(std::slice::from_ref(&self.revokes))? {
            if !edit.waives(&self.mitigation_pragma, new.line(number).text)? {
                hits.push(Hit::new("mitigation-revoked").line(number));
            }
        }
        for pragma in [&self.guard_pragma, &self.mitigation_pragma] {
            for (line, span) in pragma.lines(new)? {
                let hunk = edit.hunks.get(
                    edit.hunks
                        .partition_point(|hunk| hunk.added.end <= line.number),
                );
                if hunk.is_some_and(|hunk| hunk.added.contains(&line.number))
                    && !edit.waives(pragma, line.text)?
                {
                    hits.push(Hit::new("agents-waiver").line(line.number).span(span));
                }
            }
        }
        Ok(hits)
    }
}

impl Check for GuardDeletion {
    fn meta() -> Meta {
        Meta::builtin("guard-deletion", &[Input::Files]).params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("guard-removed mitigation-removed mitigation-revoked agents-waiver")
    }

    fn wants(&self, change: &Change) -> bool {
        // A deleted file takes what it guarded with it.
        change.new.as_ref().is_some_and(|new| !new.is_binary())
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        let mut added = HashSet::new();
        if changes.iter().any(|change| change.old.is_some()) {
            for change in changes {
                added.extend(change.added_lines()?.iter().map(|line| squeezed(line.text)));
            }
        }
        let of_file = |change: &&Change| self.of_file(change, &added, cx);
        // An agent's write is one file, which is not worth starting threads for.
        let hits: Result<Vec<_>> = if changes.len() < PARALLEL_FROM {
            changes.iter().map(of_file).collect()
        } else {
            changes.par_iter().map(of_file).collect()
        };
        Ok(hits?.concat())
    }
}
