//! Whether a removed line that looks like a guard was one, and what it guarded is still there.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Edit, squeezed};
use crate::formats::outline;
use crate::formats::source::{InlineTests, declared, words};
use crate::model::Hunk;
use crate::pattern::Pattern;

/// How many lines are read around a guard: of its branch, and of the code before and after it.
pub const NEARBY_LINES: usize = 30;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Branches {
    /// A line that opens a branch.
    condition: Pattern,
    /// A branch that only deals with the failure of the call before it.
    error_check: Pattern,
    /// A statement that ends the work with a failure.
    refuses: Pattern,
    /// A statement that ends it quietly.
    leaves: Pattern,
    null_test: Pattern,
    /// Words about who may do what, about validity and about limits.
    sensitive: Pattern,
    /// The name of a function whose only work is to check.
    checking_call: Pattern,
}

pub struct Purpose<'e> {
    branches: &'e Branches,
    edit: &'e Edit<'e>,
    tests: InlineTests,
    parents: Vec<usize>,
    /// By old line, the line that declares the function which it belongs to.
    owners: Vec<usize>,
    deleted_owners: HashSet<usize>,
    /// The words that the old file used throughout, and the new one lacks.
    forgotten: HashSet<&'e str>,
}

/// The function that a line calls first.
fn callee(line: &str) -> Option<&str> {
    words(line.split_once('(')?.0).last()
}

impl<'e> Purpose<'e> {
    pub fn new(branches: &'e Branches, edit: &'e Edit<'e>) -> Self {
        let (old, new) = (&edit.old, &edit.new.code);
        let text = |number: usize| old.code.line(number).text.trim_start();
        let mut parents = outline::parents(&old.code);
        // What follows the bracket that closes a long signature or condition belongs to the line that opened it.
        let mut openers = HashMap::new();
        for number in (1..parents.len()).filter(|number| !text(*number).is_empty()) {
            match openers.get(&parents[number]) {
                Some(&opener) if text(number).starts_with([')', '{']) => parents[number] = opener,
                _ => _ = openers.insert(parents[number], number),
            }
        }
        let mut owners = outline::nearest(&parents, |number| declared(text(number)).is_some());
        for number in (1..parents.len().saturating_sub(1))
            .rev()
            .filter(|number| text(*number).starts_with(['@', '[']))
        {
            owners[number] = owners[number + 1];
        }
        // Per function, its lines and those that stay. A diff keeps a few that happen to match the next function's.
        let mut sizes: HashMap<usize, (usize, usize)> = HashMap::new();
        for number in (1..parents.len())
            .filter(|number| owners[*number] > 0 && words(text(*number)).next().is_some())
        {
            let (lines, kept) = sizes.entry(owners[number]).or_default();
            (*lines, *kept) = (
                *lines + 1,
                *kept + usize::from(old.touched.line(number).text.is_empty()),
            );
        }
        let declarations: HashSet<&str> =
            new.lines().filter_map(|line| declared(line.text)).collect();
        sizes.retain(|owner, (lines, kept)| {
            *kept * 5 <= *lines
                && declared(text(*owner)).is_some_and(|name| !declarations.contains(name))
        });
        let mut uses: HashMap<&str, usize> = HashMap::new();
        words(old.code.text())
            .filter(|word| word.len() > 3)
            .for_each(|word| *uses.entry(word).or_default() += 1);
        words(new.text()).for_each(|word| _ = uses.remove(word));
        uses.retain(|_, count| *count > 2);
        Self {
            branches,
            edit,
            tests: InlineTests::of(old.whole),
            parents,
            owners,
            deleted_owners: sizes.into_keys().collect(),
            forgotten: uses.into_keys().collect(),
        }
    }

    fn text(&self, line: usize) -> &'e str {
        self.edit.old.code.line(line).text
    }

    pub fn remains(&self, hunk: &Hunk, line: usize) -> Result<bool> {
        if self.tests.hold(line) || self.deleted_owners.contains(&self.owners[line]) {
            return Ok(false);
        }
        let (branches, parent) = (self.branches, self.parents[line]);
        if branches.condition.is_match(self.text(line))? {
            self.branch_remains(hunk, line)
        } else if parent == 0 || !branches.refuses.is_match(self.text(line))? {
            Ok(!self.edit.has_moved(line)
                && !self.is_laid_out_anew(hunk, line)
                && self.subject_remains(hunk, line)?)
        } else {
            // A failure that depends on no condition checks nothing.
            Ok(branches.condition.is_match(self.text(parent))?
                && self.branch_remains(hunk, parent)?)
        }
    }

    fn branch_remains(&self, hunk: &Hunk, head: usize) -> Result<bool> {
        let (branches, condition) = (self.branches, self.text(head));

        let inside = (head + 1..self.parents.len())
            .take(NEARBY_LINES)
            .take_while(|line| self.parents[*line] >= head || self.text(*line).trim().is_empty());
        let body = inside
            .filter(|line| self.parents[*line] == head)
            .map(|line| self.text(line));
        let (mut refuses, mut leaves) = (false, false);
        for statement in body.chain([condition]) {
            refuses |= branches.refuses.is_match(statement)?;
            leaves |= branches.leaves.is_match(statement)?;
        }
        if branches.error_check.is_match(condition)? {
            return Ok((refuses || leaves) && self.call_needs_its_check(hunk, head)?);
        }
        let is_guard = refuses
            || (leaves
                && (branches.null_test.is_match(condition)?
                    || branches.sensitive.is_match(condition)?));
        Ok(is_guard
            && !self.edit.repeats(head)
            && !self.is_laid_out_anew(hunk, head)
            && self.subject_remains(hunk, head)?)
    }

    /// An error check goes with its call, unless that call was itself the guard.
    fn call_needs_its_check(&self, hunk: &Hunk, head: usize) -> Result<bool> {
        let beside = |line: &usize| {
            self.parents[*line] == self.parents[head] && words(self.text(*line)).next().is_some()
        };
        let before = (head.saturating_sub(NEARBY_LINES).max(1)..head)
            .rev()
            .find(beside);
        let call = before
            .filter(|_| !self.text(head).contains('('))
            .unwrap_or(head);
        let Some(name) = callee(self.text(call)) else {
            return Ok(false);
        };
        let new = &self.edit.new.code;
        let mut again = hunk
            .added
            .clone()
            .map(|line| new.line(line).text)
            .filter(|line| callee(line) == Some(name));
        Ok(match again.next() {
            Some(line) => {
                !words(line).any(|word| word == "return" || word.to_lowercase().ends_with("err"))
            }
            None if self.edit.old.touched.line(call).text.is_empty() => {
                hunk.added.is_empty() && hunk.removed.contains(&head)
            }
            None => self.branches.checking_call.is_match(name)? && !self.edit.repeats(call),
        })
    }

    /// Whether the hunk adds the same code again, over other lines.
    fn is_laid_out_anew(&self, hunk: &Hunk, line: usize) -> bool {
        let added = hunk
            .added
            .clone()
            .take(10 * NEARBY_LINES)
            .map(|line| self.edit.new.code.line(line).text);
        hunk.removed.contains(&line)
            && squeezed(&added.collect::<String>()).contains(&squeezed(self.text(line)))
    }

    /// A guard goes with the value that it is about: one that was set just before it, or that the file no longer knows.
    fn subject_remains(&self, hunk: &Hunk, line: usize) -> Result<bool> {
        if self.branches.sensitive.is_match(self.text(line))? {
            return Ok(true);
        }
        let new = &self.edit.new.code;
        let later: HashSet<&str> = (hunk.added.start..hunk.added.end + NEARBY_LINES)
            .take(10 * NEARBY_LINES)
            .flat_map(|line| words(new.line(line).text))
            .collect();
        let before = (hunk.removed.start.max(line.saturating_sub(NEARBY_LINES))..=line)
            .map(|line| self.text(line));
        let targets =
            before.filter_map(|line| line.split_once(" = ").or_else(|| line.split_once(" := ")));
        let set: HashSet<&str> = targets
            .flat_map(|(target, _)| words(target))
            .filter(|word| !matches!(*word, "if" | "let" | "const" | "var" | "mut" | "_"))
            .collect();
        Ok(!words(self.text(line)).take(NEARBY_LINES).any(|word| {
            (set.contains(word) && !later.contains(word)) || self.forgotten.contains(word)
        }))
    }
}
