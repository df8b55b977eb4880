//! The `forbidden_ref` kind: branches that take no direct commit or push.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule, Trait};
use crate::model::{Point, RefUpdate, Trigger};
use crate::util::globs::Globs;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ForbiddenRef {
    refs: Globs,
}

impl ForbiddenRef {
    fn hit(&self, branch: &str) -> Option<Hit> {
        self.refs
            .matches(branch)
            .then(|| Hit::new("protected-branch").detail(format!("branch `{branch}`")))
    }
}

/// A repository's first commit and first push pass: there is no other branch to start from yet.
impl Check for ForbiddenRef {
    fn meta() -> Meta {
        Meta::new(Family::Kind, "forbidden_ref", &[Input::Commit, Input::Push])
            .rerouting(&[(Trigger::ToolUse, &[])])
            .with(&[Trait::FollowsRollout])
            .without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("protected-branch")
    }

    fn commit(&self, branch: Option<&str>, cx: &Context) -> Hits {
        let Some(hit) = branch.and_then(|branch| self.hit(branch)) else {
            return Ok(Vec::new());
        };
        let is_first = cx.point == Point::Commit
            && cx
                .git
                .text(&["for-each-ref", "--count=1", "refs/heads", "refs/remotes"])?
                .is_empty();
        Ok(if is_first { Vec::new() } else { vec![hit] })
    }

    fn push(&self, updates: &[RefUpdate], _: &Context) -> Hits {
        let branches = updates
            .iter()
            .filter(|update| !update.first_push)
            .filter_map(|update| update.remote_ref.strip_prefix("refs/heads/"));
        Ok(branches.filter_map(|branch| self.hit(branch)).collect())
    }

    fn validate(&self) -> Result<()> {
        ensure!(
            !self.refs.is_empty(),
            "`refs` is empty, so this gate would protect nothing"
        );
        Ok(())
    }
}
