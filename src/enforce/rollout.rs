//! The rollout level, which caps file and ref gates while a team tries its policies out. `trial` caps all others too.

use super::{Case, Edge};
use crate::check::Context;
use crate::model::{Point, Rollout, Verdict};
use crate::plan::{Gate, Input, Part, Trait};
use crate::policy::config::Config;

/// An agent cannot lower its own level by editing the config: HEAD's holds too.
pub fn in_force(cx: &Context) -> Rollout {
    let working = Config::on_disk_or_strictest(cx.root()).settings.rollout;
    if cx.is_agent() && working < Rollout::Enforce {
        return working.max(super::committed_config(cx).settings.rollout);
    }
    cx.persons_variable("CHOCK_ROLLOUT")
        .as_deref()
        .and_then(Rollout::named)
        .unwrap_or(working)
}

/// The config is read only when there is a finding to cap. No repository can lower what was installed as a package.
pub(super) fn apply(case: &mut Case) {
    let applies = case.mode.follows_rollout || case.request.edge == Edge::Gateway;
    if !applies || case.route.package().is_some() || case.findings.is_empty() {
        return;
    }
    let level = case.request.rollout.unwrap_or_else(|| in_force(&case.cx));
    let global = case
        .route
        .global_root
        .as_deref()
        .map(|home| Config::on_disk_or_strictest(home).settings.rollout);
    for finding in &mut case.findings {
        let level = global
            .filter(|_| finding.is_global)
            .unwrap_or(level)
            .max(finding.floor.unwrap_or(Rollout::Trial));
        let is_capped = match level {
            Rollout::Trial => finding.is_liftable(),
            _ => finding.follows_rollout && case.mode.follows_rollout && level < Rollout::Enforce,
        };
        if is_capped {
            finding.cap(level.ceiling());
            case.fields.insert("rollout".into(), level.as_str().into());
        }
    }
}

/// The level as it holds for one gate at one point.
pub fn of_gate(level: Rollout, gate: &Gate, point: Point) -> Rollout {
    let judges_files =
        gate.takes(Input::Files) && Part::of(point) == Part::Changes && point != Point::CommitMsg;
    let by_trait = gate.is(Trait::FollowsRollout)
        || (gate.is(Trait::AsksFollowRollout) && gate.ceiling() == Verdict::Ask);
    // A push gate that also judges the refs themselves still refuses those.
    let follows = by_trait || (judges_files && !(point == Point::Push && gate.takes(Input::Push)));
    let (own, level) = (
        gate.rollout.unwrap_or_default(),
        level.max(gate.floor.unwrap_or(Rollout::Trial)),
    );
    if level == Rollout::Trial || follows {
        own.min(level)
    } else {
        own
    }
}
