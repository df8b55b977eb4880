//! limit-diff-size: a commit stays small enough to review.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::{Change, File, Point};

const LARGEST_SHOWN: usize = 5;
/// How far git looks for the NUL that makes a file binary.
const SNIFFED_BYTES: usize = 8000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitDiffSize {
    /// Lines added plus lines removed.
    limit: usize,
}

fn is_binary(file: &File) -> bool {
    file.is_binary()
        || file
            .text()
            .bytes()
            .take(SNIFFED_BYTES)
            .any(|byte| byte == 0)
}

impl Check for LimitDiffSize {
    fn meta() -> Meta {
        Meta::builtin("limit-diff-size", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("large-diff")
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        // A pull request or a scan is the sum of many commits.
        if cx.point != Point::Commit
            || cx
                .persons_variable("CHOCK_ALLOW_LARGE_DIFF")
                .is_some_and(|on| on.trim() == "1")
        {
            return Ok(Vec::new());
        }
        let chosen = cx
            .persons_variable("CHOCK_DIFF_LIMIT")
            .and_then(|limit| limit.trim().parse().ok());
        let limit = chosen.filter(|limit| *limit > 0).unwrap_or(self.limit);
        let mut sizes = Vec::new();
        for change in changes
            .iter()
            .filter(|change| !change.old.iter().chain(&change.new).any(is_binary))
        {
            let lines: usize = change
                .hunks()?
                .iter()
                .map(|hunk| hunk.added.len() + hunk.removed.len())
                .sum();
            sizes.extend((lines > 0).then_some((lines, change.path())));
        }
        let total: usize = sizes.iter().map(|(lines, _)| lines).sum();
        if total <= limit {
            return Ok(Vec::new());
        }
        sizes.sort_unstable_by_key(|(lines, path)| (std::cmp::Reverse(*lines), *path));
        let largest: Vec<_> = sizes
            .iter()
            .take(LARGEST_SHOWN)
            .map(|(lines, path)| format!("{path} ({lines})"))
            .collect();
        let detail = format!(
            "{total} lines changed, over the limit of {limit}; largest: {}",
            largest.join(", ")
        );
        Ok(vec![
            Hit::new("large-diff").detail(detail).key("large-diff"),
        ])
    }
}
