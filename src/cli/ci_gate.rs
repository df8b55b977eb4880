//! `chock check --event ci`: judges a pull request by the base's policies as well as its own, both compiled afresh, so
//! that a change can neither remove its judge nor edit a plan.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};

use super::check::Check;
use super::findings::{self, Format};
use super::{Exit, out};
use crate::checks::{Actor, Context, scripts};
use crate::compile::Project;
use crate::engine::{self, Event, Finding};
use crate::git::Git;
use crate::hook::changes::Judge;
use crate::lint::baseline::{self, Base};
use crate::plan::{Gate, Plan, Point, Rollout, Verdict};
use crate::{env, hook};

const BUDGET: Duration = Duration::from_mins(20);

pub fn run(root: &Path, check: &Check) -> Result<Exit> {
    let (git, base_name) = (Git::at(root), check.base.as_deref().unwrap_or_default());
    let base = Base::load(&git, base_name)?;
    let merge_base = git.ask(&["merge-base", &base.commit, "HEAD"])?;
    merge_base
        .with_context(|| format!("HEAD and {base_name} share no history here; fetch both in full (fetch-depth: 0)"))?;
    let mut cx = Context::new(git, Point::Ci, Actor::Person);
    cx.deadline = Instant::now() + BUDGET;
    let is_known = |id: &&String| {
        base.project.policy(id).is_some() || Project::load(root).is_ok_and(|head| head.policy(id).is_some())
    };
    if let Some(id) = check.policy.iter().find(|id| !is_known(id)) {
        bail!("neither this checkout nor {base_name} has a policy named `{}`", crate::text::printable(id));
    }
    let is_chosen = |gate: &Gate| check.policy.is_empty() || check.policy.contains(&gate.policy);
    let of_base = base.project.plan().context("the base's policies do not compile")?.only(is_chosen);
    let branch = check.head_ref.as_deref().filter(|name| !name.is_empty() && !is_from_fork(name, base_name));
    let judge = |plan: &Plan| {
        anyhow::Ok(
            [engine::judge(plan, Event::Commit(branch), &cx), Judge::new(plan, &cx).range("HEAD", &[&base.commit])?]
                .concat(),
        )
    };
    // The base's scripts run before any of the pull request's own can touch them.
    let mut found: Vec<Finding> = judge(&of_base)?;
    let same =
        |a: &Gate, b: &Gate| a.check != scripts::GATE && serde_json::to_string(a).ok() == serde_json::to_string(b).ok();
    let is_same_pack = |head: &Project, id: &str| {
        head.policy(id).map(|policy| &policy.pack) == base.project.policy(id).map(|policy| &policy.pack)
    };
    let of_head = Project::load(root).and_then(|head| {
        let is_judged = |gate: &Gate| {
            of_base.gates.iter().any(|known| {
                same(known, gate)
                    || (gate.check == scripts::GATE && known.policy == gate.policy && is_same_pack(&head, &gate.policy))
            })
        };
        Ok((judge(&head.plan()?.only(|gate| is_chosen(gate) && !is_judged(gate)))?, baseline::rollout(root)?))
    });
    let (own, level) = of_head.unwrap_or_else(|cause| (vec![Finding::fault(hook::ITSELF, &cause)], Rollout::Enforce));
    let known: HashSet<_> = found.iter().map(|finding| (finding.identity(), finding.action)).collect();
    found.extend(own.into_iter().filter(|finding| !known.contains(&(finding.identity(), finding.action))));
    // A base without chock has no level to hold the pull request to.
    let base_level = if base.project.policies.is_empty() { level } else { baseline::rollout(&base.project.root)? };
    level.max(base_level).cap(&mut found);
    if check.format == Format::Text || check.output.is_some() {
        found.iter().for_each(|finding| out::line(&findings::annotation(finding)));
    }
    findings::write(&found, check.format, check.output.as_deref(), &serde_json::json!({"base": base.commit}))?;
    let blocking: Vec<&Finding> = found.iter().filter(|finding| finding.action == Verdict::Block).collect();
    Ok(if blocking.iter().any(|finding| finding.rule == "could-not-judge") {
        Exit::Refused
    } else {
        Exit::failing_if(!blocking.is_empty())
    })
}

/// A fork's `main` is not this repository's protected one.
fn is_from_fork(head: &str, base: &str) -> bool {
    let event = env::var("GITHUB_EVENT_PATH")
        .and_then(|file| serde_json::from_slice::<serde_json::Value>(&std::fs::read(file).ok()?).ok())
        .unwrap_or_default();
    let repository = |side: &str| &event["pull_request"][side]["repo"]["full_name"];
    base == head || base.strip_prefix("origin/") == Some(head) || repository("head") != repository("base")
}
