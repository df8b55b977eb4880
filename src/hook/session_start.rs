//! The start of an agent's session: arms a fresh clone, leaves a heartbeat, and notes what was already uncommitted.

use serde_json::json;

use super::agent::{Answer, Call};
use super::snapshot::Snapshot;
use crate::checks::session_log;
use crate::git::Git;
use crate::plan::{Part, Point, Verdict};
use crate::plugin::toggles;
use crate::sync;

pub(super) fn begin(call: &Call) -> Answer {
    let git = Git::at(&call.route.root);
    if let Some(log) = call.route.log(call.sender.id) {
        log.note(json!({"event": "session_start", "agent": call.sender.id, "session_id": session_log::file_stem(&call.session)}));
    }
    let mut notes = Vec::new();
    if call.route.is_repositorys() && git.is_repository() {
        match sync::clone::arm(&git) {
            Ok(armed) => notes.extend(armed.then(|| "chock installed this clone's git hooks.".to_owned())),
            Err(cause) => notes.push(format!("chock could not install the git hooks: {cause:#}. Run `chock sync`.")),
        }
    }
    if let Some(package) = call.route.package() {
        let off = toggles::switched_off(package, &call.route.root, &call.session);
        notes.extend((!off.is_empty()).then(|| format!("These chock policies are switched off: {}.", off.join(", "))));
        notes.extend(toggles::distrust(package, &call.route.root));
    }
    let recorded = call.plan(Part::Changes).and_then(|plan| {
        if plan.has(Point::TurnEnd) && git.is_repository() { Snapshot::take(call, &git) } else { Ok(()) }
    });
    notes.extend(recorded.err().map(|cause| format!("chock could not start this session properly: {cause:#}")));
    (if notes.is_empty() { Verdict::Allow } else { Verdict::Warn }, notes.join("\n"))
}
