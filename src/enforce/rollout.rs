//! The rollout level, which caps file and ref gates while a team tries its policies out.

use super::Case;
use crate::check::Context;
use crate::model::Rollout;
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
    let applies = case.mode.follows_rollout && case.route.package().is_none();
    if !applies || !case.findings.iter().any(|finding| finding.follows_rollout) {
        return;
    }
    let level = case.request.rollout.unwrap_or_else(|| in_force(&case.cx));
    let ceiling = level.ceiling();
    for finding in case
        .findings
        .iter_mut()
        .filter(|finding| finding.follows_rollout && finding.action > ceiling)
    {
        finding.would_action = Some(std::mem::replace(&mut finding.action, ceiling));
    }
    if level < Rollout::Enforce {
        case.fields.insert("rollout".into(), level.as_str().into());
    }
}
