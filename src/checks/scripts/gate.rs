//! The `script` kind: a Python program that gets the event as JSON and answers by exit code or with a list of findings.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::process::{self, Finished};
use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule, Trait, Waivable};
use crate::model::{Change, File, Point, Role, ToolCall, Trigger, Verdict};
use crate::state::session_log;
use crate::util::{paths, text};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScriptGate {
    script: String,
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Reported>,
}

#[derive(Deserialize)]
struct Reported {
    key: String,
    path: String,
    line: i64,
    message: String,
    #[serde(default)]
    new: bool,
    rule: Option<String>,
    tier: Option<Verdict>,
}

fn findings(finished: &Finished) -> Option<Vec<Reported>> {
    serde_json::from_str::<Report>(&finished.stdout)
        .ok()
        .map(|report| report.findings)
}

/// The script's own words, at the verdict of its exit code.
fn plain(finished: &Finished) -> Result<Hit> {
    Ok(Hit::new("script")
        .at_most(finished.verdict()?)
        .advice(finished.said()))
}

impl ScriptGate {
    fn ask(&self, mut event: Value, cx: &Context) -> Result<Finished> {
        event["event"] = cx.event_name().into();
        event["repo_root"] = paths::slashed(cx.root()).into();
        if let Some(session) = &cx.session {
            let log = paths::slashed(&session_log::location(cx.root(), session));
            event["session"] = json!({"id": session.file_stem(), "log_path": log, "tool_use_id": session.tool_use_id});
        }
        process::run(&self.script, event.to_string().as_bytes(), cx, |_| {})
    }

    /// A script that cannot decide takes the gate's own action, so a broken warning gate only warns.
    fn or_undecided(&self, hits: Hits) -> Hits {
        hits.map_err(|cause| process::undecided(&self.script, &cause, Verdict::Block))
    }

    fn judge_files(&self, changes: &[&Change], cx: &Context) -> Hits {
        let texts = |side: fn(&Change) -> Option<&File>| -> Map<String, Value> {
            changes
                .iter()
                .filter_map(|change| Some((change.path().to_owned(), side(change)?.text().into())))
                .collect()
        };
        let finished = self.ask(json!({"writes": texts(|change| change.new.as_ref())}), cx)?;
        let Some(reported) = findings(&finished) else {
            return Ok(vec![plain(&finished)?]);
        };
        let verdict = finished.verdict()?;
        if reported.is_empty() || verdict == Verdict::Allow {
            return Ok(Vec::new());
        }
        let baseline = texts(|change| change.old.as_ref().filter(|old| !old.text().is_empty()));
        let earlier = (!baseline.is_empty())
            .then(|| {
                self.ask(json!({"writes": baseline, "baseline": true}), cx)
                    .ok()
            })
            .flatten();
        let mut old: HashMap<(String, String), usize> = HashMap::new();
        for finding in earlier
            .filter(|run| run.verdict().is_ok())
            .as_ref()
            .and_then(findings)
            .unwrap_or_default()
        {
            *old.entry((finding.path, finding.key)).or_default() += 1;
        }
        let is_new = |finding: &Reported| {
            let copies = old
                .get_mut(&(finding.path.clone(), finding.key.clone()))
                .filter(|copies| **copies > 0 && !finding.new);
            copies.map(|copies| *copies -= 1).is_none()
        };
        let fresh: Vec<Reported> = reported.into_iter().filter(is_new).collect();
        let tiered = fresh
            .iter()
            .all(|finding| finding.tier.is_some_and(|tier| tier > Verdict::Allow));
        let hit = |finding: Reported| {
            Hit::new(text::clip(finding.rule.as_deref().unwrap_or("script"), 64))
                .line(usize::try_from(finding.line).ok().filter(|line| *line > 0))
                .at_most(finding.tier.filter(|_| tiered).unwrap_or(verdict))
                .path(finding.path)
                .detail(finding.message)
                .key(finding.key)
                .waivable(Waivable::Never)
        };
        Ok(fresh.into_iter().map(hit).collect())
    }
}

impl Check for ScriptGate {
    fn meta() -> Meta {
        Meta::new(
            Family::Script,
            super::GATE,
            &[Input::Files, Input::ToolCall, Input::Prompt],
        )
        .rerouting(&[(Trigger::ToolUse, &[Point::Write, Point::TurnEnd])])
        .with(&[Trait::ReadsSessionLog])
        .without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        Vec::new()
    }

    fn wants(&self, change: &Change) -> bool {
        change.new.is_some()
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        self.or_undecided(self.judge_files(changes, cx))
    }

    fn tool_call(&self, call: &ToolCall, cx: &Context) -> Hits {
        let finished = self.ask(json!({"tool": call.tool, "input": call.input}), cx);
        self.or_undecided(finished.and_then(|finished| Ok(vec![plain(&finished)?])))
    }

    /// The script's output is dropped here, since it could repeat the prompt.
    fn text(&self, _: Role, prompt: &str, cx: &Context) -> Hits {
        let verdict = self
            .ask(json!({"prompt": prompt}), cx)
            .and_then(|finished| {
                let verdict = finished.verdict().ok();
                ensure!(verdict.is_some(), "it gave no verdict");
                Ok(vec![Hit::new("script").at_most(verdict)])
            });
        self.or_undecided(verdict)
    }
}
