//! The start of an agent's session: arms a fresh clone, leaves a heartbeat, and notes what was already uncommitted.

use serde_json::json;

use super::agent::{Answer, Call};
use crate::enforce::Source;
use crate::model::{Point, Verdict};
use crate::plan::Part;
use crate::plugin::toggles;
use crate::sync;
use crate::util::private;

pub(super) fn begin(call: &Call) -> Answer {
    let git = &call.route.git;
    if let Some(log) = call.route.log(call.sender.id) {
        log.note(json!({"event": "session_start", "agent": call.sender.id, "session_id": call.session.file_stem()}));
    }
    super::later::note_session_start(call);
    let mut notes = Vec::new();
    if matches!(call.route.source, Source::Repository) && git.is_repository() {
        match sync::arming::arm(git) {
            Ok(armed) => {
                notes.extend(armed.then(|| "chock installed this clone's git hooks.".to_owned()))
            }
            Err(cause) => notes.push(format!(
                "chock could not install the git hooks: {cause:#}. Run `chock sync`."
            )),
        }
    }
    if let Some(package) = call.route.package() {
        let off = call.route.switched_off(Some(&call.session));
        notes.extend(
            (!off.is_empty())
                .then(|| format!("These chock policies are switched off: {}.", off.join(", "))),
        );
        notes.extend(toggles::distrust(package, &call.route.root));
    }
    let recorded = record_baseline(call).and(call.route.begin_turn(&call.session, false));
    notes.extend(
        recorded
            .err()
            .map(|cause| format!("chock could not start this session properly: {cause:#}")),
    );
    (
        if notes.is_empty() {
            Verdict::Allow
        } else {
            Verdict::Warn
        },
        notes.join("\n"),
    )
}

fn record_baseline(Call { route, session, .. }: &Call) -> anyhow::Result<()> {
    let judges_turns = route
        .engines(Part::Changes, Some(session))?
        .iter()
        .any(|engine| engine.has(Point::TurnEnd));
    private::expire(&route.state_dir()?, &[".jsonl", ".session.json"]);
    if judges_turns && route.git.is_repository() && !session.id.is_empty() {
        route.session_records(session)?.begin()
    } else {
        Ok(())
    }
}
