//! The `test_integrity` kind: tests are not deleted, hollowed out or made to always pass.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule, Waivable};
use crate::model::{Change, Line, Point, Trigger};
use crate::pattern::Pattern;
use crate::util::text;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestIntegrity {
    test_path_regex: Pattern,
    assertion_pattern: Pattern,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    dummy_assertion_pattern: Option<Pattern>,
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

impl Check for TestIntegrity {
    fn meta() -> Meta {
        Meta::new(Family::Kind, "test_integrity", &[Input::Files])
            .rerouting(&[(Trigger::ToolUse, &[Point::Write, Point::TurnEnd])])
            .without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("deleted-test dummy-assertion fewer-assertions")
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        let (mut hits, mut gained, mut lost, mut first_loss) = (Vec::new(), 0, 0, None);
        'files: for change in changes {
            let path = change.path();
            let was_test = change
                .old
                .as_ref()
                .map(|old| self.test_path_regex.is_match(&old.path))
                .transpose()?
                == Some(true);
            let is_test = change.new.is_some() && self.test_path_regex.is_match(path)?;
            // In an agent's session a deletion may be half of a move that is not finished, so the commit judges it.
            if let Some(old) = change
                .old
                .as_ref()
                .filter(|_| was_test && !is_test && cx.session.is_none())
            {
                hits.push(
                    Hit::new("deleted-test")
                        .path(&old.path)
                        .waivable(Waivable::Never),
                );
            }
            if !is_test {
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
            let here_gained = matching(Some(&self.assertion_pattern), &added)?.len();
            let here_lost =
                matching(Some(&self.assertion_pattern), &change.removed_lines()?)?.len();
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
