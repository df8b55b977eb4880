//! guard-deletion: an edit that takes a safety check or a mitigation out puts one of its kind back in the same hunk.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::lexed::Lexed;
use crate::model::{Change, File, Hunk};
use crate::pattern::Pattern;
use crate::util::list::List;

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
}

/// A line gives this protection when it matches `pattern` and not `weak`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Protection {
    name: String,
    pattern: List<Pattern>,
    #[serde(default, skip_serializing_if = "List::is_empty")]
    weak: List<Pattern>,
}

/// The lines that one side of a change touches.
struct Side<'f> {
    whole: &'f File,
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

struct Edit<'c> {
    old: Side<'c>,
    new: Side<'c>,
    hunks: &'c [Hunk],
    cx: &'c Context,
}

impl Edit<'_> {
    /// Each hunk that removes the protection and adds none, with the old line that gave it.
    fn losses(&self, protection: &Protection) -> Result<Vec<(&Hunk, usize)>> {
        let removed = self.old.giving(protection)?;
        let kept = if removed.is_empty() {
            Vec::new()
        } else {
            self.new.giving(protection)?
        };
        let unreplaced = self
            .hunks
            .iter()
            .filter(|hunk| first_in(&kept, &hunk.added).is_none());
        Ok(unreplaced
            .filter_map(|hunk| Some((hunk, first_in(&removed, &hunk.removed)?)))
            .collect())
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
    fn removals(&self, edit: &Edit) -> Hits {
        let (mut hits, mut swapped) = (Vec::new(), std::collections::HashSet::new());
        for mitigation in &self.mitigations {
            for loss in edit.losses(mitigation)? {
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
        for guard in &self.guards {
            for loss in edit
                .losses(guard)?
                .into_iter()
                .filter(|(_, line)| !swapped.contains(line))
            {
                hits.extend(edit.hit("guard-removed", &self.guard_pragma, &guard.name, loss)?);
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
        Meta::builtin("guard-deletion", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("guard-removed mitigation-removed mitigation-revoked agents-waiver")
    }

    fn change(&self, change: &Change, cx: &Context) -> Hits {
        // A deleted file takes what it guarded with it.
        let Some(new) = change.new.as_ref().filter(|new| !new.is_binary()) else {
            return Ok(Vec::new());
        };
        let (hunks, absent) = (change.hunks()?, File::new(&new.path, ""));
        let edit = Edit {
            old: Side::new(
                change.old.as_ref().unwrap_or(&absent),
                hunks.iter().flat_map(|hunk| hunk.removed.clone()),
            ),
            new: Side::new(new, hunks.iter().flat_map(|hunk| hunk.added.clone())),
            hunks,
            cx,
        };
        let mut hits = self.additions(&edit)?;
        if !edit.old.touched.text().trim().is_empty() {
            hits.extend(self.removals(&edit)?);
        }
        Ok(hits)
    }
}
