//! What a policy really does at each hook point, read from its compiled gates and never from its own claim.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::Project;
use crate::agents::sight::Handover;
use crate::agents::{Agent, Hooks, Quirk};
use crate::model::{Moment, Point, Surface, Verdict};
use crate::plan::{Gate, Plan, Trait};
use crate::policy::Policy;

pub const FILE: &str = ".chock/coverage.json";

/// The strictest verdict that a policy can give at any of these points.
pub fn strictest(plan: &Plan, id: &str, points: &[Point]) -> Verdict {
    let here = plan
        .gates
        .iter()
        .filter(|gate| gate.policy == id && gate.at.iter().any(|point| points.contains(point)));
    here.map(Gate::ceiling).max().unwrap_or_default()
}

/// What a policy does at one point in one client.
pub fn in_client(plan: &Plan, id: &str, point: Point, hooks: &Hooks) -> Verdict {
    let moment = point.moment().unwrap_or(Moment::PreTool);
    let can_ask = hooks.asks
        && moment == Moment::PreTool
        && !(hooks.is(Quirk::CannotAskOfWrites) && point == Point::Write);
    let only_warns = || {
        plan.at(point)
            .any(|gate| gate.policy == id && gate.is(Trait::WarnsIfUnasked))
    };
    match strictest(plan, id, &[point]) {
        _ if !hooks.has(moment) => Verdict::Allow,
        verdict if point == Point::Result && hooks.sight.results == Handover::Warn => {
            verdict.min(Verdict::Warn)
        }
        Verdict::Ask if moment == Moment::Stop => Verdict::Warn,
        Verdict::Ask if !can_ask && only_warns() => Verdict::Warn,
        Verdict::Ask if !can_ask => Verdict::Block,
        verdict => verdict,
    }
}

pub fn label(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Allow => "advisory",
        Verdict::Warn => "warns",
        Verdict::Ask => "asks",
        Verdict::Block => "blocks",
    }
}

/// One word for a policy in one agent, given whether that agent's hooks and git's are in place.
pub fn level(
    project: &Project,
    plan: &Plan,
    policy: &Policy,
    hooks: Option<&Hooks>,
    at_commit: bool,
) -> &'static str {
    let enforces = |points: &[Point]| strictest(plan, policy.id(), points) >= Verdict::Ask;
    match hooks.filter(|_| enforces(&Point::BEFORE_A_CALL)) {
        _ if !project.config.is_enabled(policy) => "disabled",
        Some(hooks) if hooks.fails_closed() && hooks.run_in.is_some() => "enforceable",
        Some(_) => "best-effort",
        None if at_commit && enforces(&[Point::Commit, Point::CommitMsg]) => "enforced-at-commit",
        None if project.config.allows(policy, Surface::AmbientRule) => "advisory",
        None => "none",
    }
}

pub fn render(project: &Project, plan: &Plan, agents: &[&Agent]) -> Result<String> {
    let of_policy = |policy: &Policy| {
        let own = plan.only(|gate| gate.policy == policy.id());
        let at_commit =
            strictest(&own, policy.id(), &[Point::Commit, Point::CommitMsg]) >= Verdict::Ask;
        let cell = |agent: &&Agent| {
            let hooks = agent.hooks.as_ref().filter(|hooks| !hooks.is_users());
            let level = level(project, &own, policy, hooks, true);
            let run = hooks
                .filter(|_| matches!(level, "enforceable" | "best-effort"))
                .map(|hooks| hooks.run_in.is_some());
            let basis = run.map(|run| {
                if run {
                    "live-run-partial"
                } else {
                    "vendor-docs"
                }
            });
            (
                agent.id.to_owned(),
                json!({"level": level, "basis": basis, "witnessed": run == Some(true), "at_commit": at_commit}),
            )
        };
        (
            policy.id().to_owned(),
            agents.iter().map(cell).collect::<Map<_, _>>().into(),
        )
    };
    crate::util::text::pretty(
        &project
            .policies
            .iter()
            .map(of_policy)
            .collect::<Map<String, Value>>(),
    )
}
