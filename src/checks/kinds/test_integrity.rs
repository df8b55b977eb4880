//! The `test_integrity` kind: tests are not deleted, hollowed out or made to always pass.

use std::collections::HashSet;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule, Waivable};
use crate::model::{Change, File, Line, Point, Trigger};
use crate::pattern::Pattern;
use crate::util::text;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestIntegrity {
    test_path_regex: Pattern,
    assertion_pattern: Pattern,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    dummy_assertion_pattern: Option<Pattern>,
    /// Lines that are no assertion although they name one, such as imports and comments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ignore_pattern: Option<Pattern>,
    /// A line that declares a test. With this, deleting a helper, or a file whose tests stand elsewhere now, is no finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    test_pattern: Option<Pattern>,
    /// On an added line it exempts that whole file, which is why this kind reads it itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    allowlist_pragma: Option<Pattern>,
}

fn matching<'f>(pattern: Option<&Pattern>, lines: &[Line<'f>]) -> Result<Vec<Line<'f>>> {
    let tested = pattern.into_iter().flat_map(|pattern| {
        lines
            .iter()
            .map(move |line| Ok(pattern.is_match(line.text)?.then_some(*line)))
    });
    tested.filter_map(Result::transpose).collect()
}

impl TestIntegrity {
    fn assertions<'f>(&self, lines: &[Line<'f>]) -> Result<Vec<Line<'f>>> {
        let mut found = matching(Some(&self.assertion_pattern), lines)?;
        let ignored = matching(self.ignore_pattern.as_ref(), &found)?;
        found.retain(|line| {
            ignored
                .binary_search_by_key(&line.number, |other| other.number)
                .is_err()
        });
        Ok(found)
    }

    fn is_test(&self, file: Option<&File>) -> Result<bool> {
        file.map_or(Ok(false), |file| self.test_path_regex.is_match(&file.path))
    }

    /// The test files that are gone, and took tests with them.
    fn deleted<'c>(&self, changes: &[&'c Change]) -> Result<Vec<&'c File>> {
        let mut gone = Vec::new();
        for change in changes {
            if self.is_test(change.old.as_ref())? && !self.is_test(change.new.as_ref())? {
                gone.extend(&change.old);
            }
        }
        let Some(declaration) = self.test_pattern.as_ref().filter(|_| !gone.is_empty()) else {
            return Ok(gone);
        };
        let mut added = HashSet::new();
        for change in changes {
            if self.is_test(change.new.as_ref())? {
                added.extend(change.added_lines()?.iter().map(|line| line.text.trim()));
            }
        }
        let mut lost = Vec::new();
        for file in gone {
            let mut tests: Vec<Line> = declaration
                .lines(file)?
                .into_iter()
                .map(|(line, _)| line)
                .collect();
            tests.extend(self.assertions(&self.assertion_pattern.candidates(file))?);
            let moved = tests
                .iter()
                .filter(|line| added.contains(line.text.trim()))
                .count();
            lost.extend((moved * 2 <= tests.len() && !tests.is_empty()).then_some(file));
        }
        Ok(lost)
    }
}

impl Check for TestIntegrity {
    fn meta() -> Meta {
        Meta::new(Family::Kind, "test_integrity", &[Input::Files])
            .rerouting(&[(Trigger::ToolUse, &[Point::Write, Point::TurnEnd])])
            .without_waiver()
            .params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("deleted-test dummy-assertion fewer-assertions")
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        let (mut hits, mut gained, mut lost, mut first_loss) = (Vec::new(), 0, 0, None);
        // In an agent's session a deletion may be half of a move that is not finished, so the commit judges it.
        if cx.session.is_none() {
            let hit = |file: &File| {
                Hit::new("deleted-test")
                    .path(&file.path)
                    .waivable(Waivable::Never)
            };
            hits.extend(self.deleted(changes)?.into_iter().map(hit));
        }
        'files: for change in changes {
            let path = change.path();
            if !self.is_test(change.new.as_ref())? {
                continue;
            }
            let added = change.added_lines()?;
            for waiver in matching(self.allowlist_pragma.as_ref(), &added)? {
                if change
                    .new
                    .as_ref()
                    .map_or(Ok(false), |file| cx.honours_waiver(file, path, waiver.text))?
                {
                    continue 'files;
                }
            }
            let dummies = matching(self.dummy_assertion_pattern.as_ref(), &added)?;
            hits.extend(
                dummies
                    .iter()
                    .map(|line| Hit::new("dummy-assertion").path(path).line(line.number)),
            );
            let here_gained = self.assertions(&added)?.len();
            let here_lost = self.assertions(&change.removed_lines()?)?.len();
            (gained, lost) = (gained + here_gained, lost + here_lost);
            first_loss = first_loss.or((here_lost > here_gained).then_some(path));
        }
        if let Some(path) = first_loss.filter(|_| lost > gained) {
            hits.push(Hit::new("fewer-assertions").path(path).detail(format!(
                "{} removed, {gained} added",
                text::count(lost, "assertion")
            )));
        }
        Ok(hits)
    }
}
