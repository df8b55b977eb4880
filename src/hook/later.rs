//! A client that fires two events for one call, of which only the second can ask. The first lets an ask pass.

use std::path::PathBuf;

use super::agent::Call;
use crate::agents::Later;
use crate::sync;
use crate::util::private;

fn mark(call: &Call) -> Option<PathBuf> {
    let name = format!("{}.start.jsonl", call.session.file_stem());
    call.route.state_dir().ok().map(|dir| dir.join(name))
}

/// Without this record, an ask that depends on it is refused, which is safe.
pub(super) fn note_session_start(call: &Call) {
    let asks_later = call
        .sender
        .hooks
        .is_some_and(|hooks| hooks.asks_later.is_some());
    if let Some(file) = mark(call).filter(|_| asks_later) {
        let _ = private::write(&file, b"{}\n");
    }
}

/// Whether chock will be called again for this call, at an event that can ask.
pub(super) fn will_ask(call: &Call) -> bool {
    let later = call
        .sender
        .hooks
        .and_then(|hooks| hooks.asks_later?(&call.payload));
    let fires = match later {
        None => false,
        Some(Later::Always) => true,
        Some(Later::InLocalSessions) => mark(call).is_some_and(|file| file.exists()),
    };
    // In another client's file, the second event has no entry.
    fires && (call.wired_for == call.sender || sync::is_wired(call.sender, &call.route.root))
}
