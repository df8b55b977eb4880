//! A git event script: it reads git itself, from `pre-commit`, `commit-msg` or `pre-push`.

use std::path::Path;

use anyhow::Context as _;
use serde::{Deserialize, Serialize};

use super::process;
use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule, Trait};
use crate::model::{CommitMessage, RefUpdate, Verdict};

#[derive(Serialize, Deserialize)]
pub struct GitEvent {
    script: String,
}

impl GitEvent {
    fn run(&self, argument: Option<&Path>, stdin: &str, cx: &Context) -> Hits {
        let finished = process::run(&self.script, stdin.as_bytes(), cx, |command| {
            command.args(argument);
        });
        let finished = finished.with_context(|| self.script.clone())?;
        let verdict = match finished.code {
            Some(0) => Verdict::Allow,
            Some(3) => Verdict::Ask,
            Some(4) => Verdict::Warn,
            _ => Verdict::Block,
        };
        Ok(vec![
            Hit::new("script").at_most(verdict).advice(finished.said()),
        ])
    }
}

impl Check for GitEvent {
    fn meta() -> Meta {
        Meta::new(
            Family::Script,
            super::GIT_EVENT,
            &[Input::Commit, Input::CommitMessage, Input::Push],
        )
        .with(&[Trait::AsksFollowRollout])
    }

    fn rules(&self) -> Vec<Rule> {
        Vec::new()
    }

    fn commit(&self, _: Option<&str>, cx: &Context) -> Hits {
        self.run(None, "", cx)
    }

    fn commit_message(&self, message: &CommitMessage, cx: &Context) -> Hits {
        self.run(Some(&message.file), "", cx)
    }

    fn push(&self, updates: &[RefUpdate], cx: &Context) -> Hits {
        let line = |update: &RefUpdate| {
            [
                &update.local_ref,
                " ",
                &update.local_id,
                " ",
                &update.remote_ref,
                " ",
                &update.remote_id,
                "\n",
            ]
            .concat()
        };
        self.run(None, &updates.iter().map(line).collect::<String>(), cx)
    }
}
