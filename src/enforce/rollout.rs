//! The rollout level, which caps file and ref gates while a team tries its policies out. `trial` caps all others too.

use super::{Case, Edge};
use crate::check::Context;
use crate::model::{Finding, Point, Rollout, Verdict};
use crate::plan::{Gate, Input, Part, Trait};
use crate::policy::config::Config;
use crate::util::paths;

/// An agent cannot lower its own level by editing the config: HEAD's holds too.
pub fn in_force(cx: &Context) -> Rollout {
    let working = Config::on_disk_or_strictest(cx.root()).settings.rollout;
    if cx.is_agent() && working < Rollout::Enforce {
        let committed = cx.committed(paths::CONFIG).ok().flatten();
        return working.max(Config::or_strictest(committed.as_deref()).settings.rollout);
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
    let is_capped = |finding: &&mut Finding| match level {
        Rollout::Trial => finding.is_liftable(),
        _ => finding.follows_rollout && case.mode.follows_rollout,
    };
    for finding in case.findings.iter_mut().filter(is_capped) {
        finding.cap(level.ceiling());
        case.fields
            .extend((level < Rollout::Enforce).then(|| ("rollout".into(), level.as_str().into())));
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
    let own = gate.rollout.unwrap_or_default();
    if level == Rollout::Trial || follows {
        own.min(level)
    } else {
        own
    }
}
