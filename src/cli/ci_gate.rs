//! `chock check --event ci`: judges a pull request by the base's policies as well as its own, both compiled afresh, so
//! that a change can neither remove its judge nor edit a plan.

use std::path::Path;

use anyhow::{Context as _, Result, bail};

use super::check::Check;
use super::ci_host;
use super::findings::{self, Format};
use super::{Exit, out};
use crate::compile::Project;
use crate::enforce::{self, Edge, Request, Route, Source, Subject};
use crate::engine;
use crate::git::Git;
use crate::lint::baseline::Base;
use crate::model::{Actor, Finding, ITSELF, Rollout, Verdict};
use crate::plan::{Gate, Plan, Trait};

pub fn run(root: &Path, check: &Check) -> Result<Exit> {
    let (git, base_name) = (Git::at(root), check.base.as_deref().unwrap_or_default());
    let base = Base::load(&git, base_name)?;
    let merge_base = git.ask(&["merge-base", &base.commit, "HEAD"])?;
    merge_base.with_context(|| {
        format!("HEAD and {base_name} share no history here; fetch both in full (fetch-depth: 0)")
    })?;
    base.flaws().iter().for_each(|flaw| out::warn(flaw));
    let is_known = |id: &&String| {
        base.project.policy(id).is_some()
            || Project::load(root).is_ok_and(|head| head.policy(id).is_some())
    };
    if let Some(id) = check.policy.iter().find(|id| !is_known(id)) {
        bail!(
            "neither this checkout nor {base_name} has a policy named `{}`",
            crate::util::text::printable(id)
        );
    }
    let is_chosen = |gate: &Gate| check.policy.is_empty() || check.policy.contains(&gate.policy);
    let of_base = base
        .project
        .plan()
        .context("the base's policies do not compile")?
        .only(is_chosen);
    let branch = check
        .head_ref
        .as_deref()
        .filter(|name| !name.is_empty() && !ci_host::is_from_fork(name, base_name));
    let head = Project::load(root).and_then(|head| {
        Ok((
            added_gates(&head, &base.project, &of_base)?.only(is_chosen),
            head,
        ))
    });
    // A base without chock has no level to hold the pull request to.
    let level = head
        .as_ref()
        .map_or(Rollout::Enforce, |(_, head)| head.config.settings.rollout);
    let level = if base.project.policies.is_empty() {
        level
    } else {
        level.max(base.project.config.settings.rollout)
    };
    let (config, notices) = match &head {
        Ok((_, head)) if base.project.policies.is_empty() => {
            (head.config.clone(), base.new_exceptions(head))
        }
        Ok((_, head)) => (base.project.config.clone(), base.new_exceptions(head)),
        Err(_) => (base.project.config.clone(), Vec::new()),
    };
    let (of_head, fault) = head.map_or_else(
        |cause| (Plan::default(), Some(engine::fault(ITSELF, &cause))),
        |(plan, _)| (plan, None),
    );
    // The base's scripts run before any of the pull request's own can touch them.
    let route = Route::new(Source::Given(vec![of_base.into(), of_head.into()]), git);
    let request = Request::new(
        Edge::Ci,
        &route,
        Actor::Person,
        Subject::PullRequest {
            base: &base.commit,
            branch,
        },
    );
    let mut found = enforce::decide(&Request {
        rollout: Some(level),
        config: Some(&config),
        ..request
    })
    .findings;
    found.extend(fault.into_iter().chain(notices));
    if check.format == Format::Text || check.output.is_some() {
        ci_host::annotate(&found);
    }
    ci_host::summarise(&found)?;
    findings::write(
        &found,
        check.format,
        check.output.as_deref(),
        &serde_json::json!({"base": base.commit}),
    )?;
    let blocking: Vec<&Finding> = found
        .iter()
        .filter(|finding| finding.action == Verdict::Block)
        .collect();
    Ok(if blocking.iter().any(|finding| finding.is_fault) {
        Exit::Refused
    } else {
        Exit::failing_if(!blocking.is_empty())
    })
}

/// The pull request's gates that the base lacks. A script is the same only when its whole pack is.
fn added_gates(head: &Project, base: &Project, of_base: &Plan) -> Result<Plan> {
    let pack_in =
        |project: &'_ Project, id: &str| project.policy(id).map(|policy| policy.pack.hash());
    let known: Vec<Option<String>> = of_base
        .gates
        .iter()
        .map(|gate| serde_json::to_string(gate).ok())
        .collect();
    Ok(head.plan()?.only(|gate| {
        let is_same_program = || {
            !gate.is(Trait::RunsScript)
                || pack_in(head, &gate.policy) == pack_in(base, &gate.policy)
        };
        !(known.contains(&serde_json::to_string(gate).ok()) && is_same_program())
    }))
}
