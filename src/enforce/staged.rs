//! What git is about to commit or push.

use anyhow::Result;

use super::Route;
use super::commits::Commits;
use crate::check::{Context, Event};
use crate::engine::Engine;
use crate::model::{Finding, RefUpdate};
use crate::plan::Input;
use crate::util::env;

/// Each sort of input costs a git process to prepare, so it is only gathered for a gate that takes it.
fn takes(engine: &Engine, cx: &Context, input: Input) -> bool {
    engine.at(cx.point).any(|gate| gate.takes(input))
}

pub fn commit(engine: &Engine, cx: &Context, route: &Route) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if takes(engine, cx, Input::Commit) {
        findings = engine.judge(Event::Commit(cx.git.branch()?.as_deref()), cx);
    }
    if takes(engine, cx, Input::Files) {
        let others = Some(cx.git.merge_heads())
            .filter(|heads| !heads.is_empty())
            .unwrap_or_else(env::merge_heads);
        let merged_by_git = cx
            .git
            .incoming()
            .into_iter()
            .filter(|name| name == "AUTO_MERGE" && !others.is_empty());
        let others: Vec<String> = others.iter().cloned().chain(merged_by_git).collect();
        let parents = std::iter::once("HEAD").chain(others.iter().map(String::as_str));
        let against_parents = parents
            .map(|parent| cx.git.staged(parent))
            .collect::<Result<Vec<_>>>()?;
        let of_files = engine.only(|gate| gate.takes(Input::Files));
        findings.extend(Commits::new(&of_files, cx, route).change(&against_parents)?);
    }
    Ok(findings)
}

pub fn push(
    engine: &Engine,
    cx: &Context,
    route: &Route,
    updates: &[RefUpdate],
) -> Result<Vec<Finding>> {
    let mut findings = engine.judge(Event::Push(updates), cx);
    if !takes(engine, cx, Input::Files) {
        return Ok(findings);
    }
    let of_files = engine.only(|gate| gate.takes(Input::Files));
    findings.extend(Commits::new(&of_files, cx, route).push(updates)?);
    Ok(findings)
}
