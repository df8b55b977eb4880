//! Bounds how often a turn's end is refused. Each refusal costs a model turn, and some clients would go on for ever.

use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::agent::{Answer, Call};
use crate::checks::{Context, session_log};
use crate::engine::log::Record;
use crate::engine::{self, Finding};
use crate::plan::Verdict;
use crate::private;

/// The first attempt is 0; this many more are refused.
const LAST_REFUSED: u64 = 3;
/// Unreadable payloads name no session, so they are counted per repository, for this long.
const UNREADABLE_WINDOW_SECONDS: u64 = 600;

/// The last refusal that one hook entry gave in this session. A turn that ends removes it.
#[derive(Serialize, Deserialize)]
struct Refusal {
    entry: String,
    turn: Option<String>,
    reentry: u64,
    at: u64,
}

pub fn conclude(call: &Call, cx: &Context, mut findings: Vec<Finding>, unreadable: bool, mut fields: Record) -> Answer {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
    let name = if unreadable { "unreadable".into() } else { session_log::file_stem(&call.session) };
    let file = call.route.state_dir().map(|dir| dir.join(format!("{name}.stop.jsonl")));
    let stored = file.as_ref().ok().and_then(|file| private::read(file)).unwrap_or_default();
    let entry = call
        .route
        .package()
        .map_or_else(|| call.wired_for.id.to_owned(), |package| crate::text::sha256(crate::paths::slashed(package)));
    let (own, mut others): (Vec<Refusal>, Vec<Refusal>) = stored
        .lines()
        .filter_map(|line| serde_json::from_str::<Refusal>(line).ok())
        .partition(|refusal| refusal.entry == entry);
    let turn = call.payload.turn().map(str::to_owned);
    let earlier =
        own.last().filter(|last| last.turn == turn && (!unreadable || now < last.at + UNREADABLE_WINDOW_SECONDS));
    let flagged =
        call.payload.is_reentry().filter(|flag| *flag || call.sender.hooks.is_some_and(|hooks| hooks.flags_reentry));
    let index = match (call.payload.loop_count(), flagged) {
        (Some(count), _) => count,
        (_, Some(false)) => 0,
        _ => earlier.map_or(u64::from(flagged.is_some()), |last| last.reentry + 1),
    };
    // The agent cannot mend a fault of chock's own, so it is told once.
    let only_faults =
        findings.iter().filter(|finding| finding.action == Verdict::Block).all(|finding| finding.is_fault);
    let limit = if unreadable {
        LAST_REFUSED - 1
    } else if only_faults {
        0
    } else {
        LAST_REFUSED
    };
    let blocks = engine::verdict_of(&findings) == Verdict::Block;
    if (blocks && index <= limit) || unreadable {
        others.push(Refusal {
            entry,
            turn,
            reentry: index,
            at: earlier.filter(|_| unreadable).map_or(now, |first| first.at),
        });
    }
    let save = || -> Result<()> {
        let lines =
            others.iter().map(|refusal| Ok(serde_json::to_string(refusal)? + "\n")).collect::<Result<String>>()?;
        if lines == stored { Ok(()) } else { private::write(&file?, lines.as_bytes()) }
    };
    // Without a record, only a client that counts or flags re-entries for itself can be refused safely.
    let tracked = save().is_ok() || call.payload.loop_count().is_some() || flagged == Some(false);
    let refuses = blocks && index <= limit && tracked;
    for finding in findings.iter_mut().filter(|finding| !refuses && finding.action == Verdict::Block) {
        finding.action = Verdict::Warn;
    }
    let outcome = match (blocks, refuses, tracked) {
        (false, ..) => "clean",
        (_, true, _) => "refused",
        (.., true) => "cap-reached",
        _ => "untracked",
    };
    if index > 0 || outcome == "untracked" {
        fields.extend([
            ("surface".into(), "stop-reentry".into()),
            ("reentry".into(), index.into()),
            ("reentry_verdict".into(), outcome.into()),
        ]);
    }
    fields.extend((blocks && !refuses).then(|| ("would_block".to_owned(), true.into())));
    let (verdict, report) = call.conclude(cx, &findings, "the changes of this turn", fields);
    let note = match outcome {
        "refused" if index == LAST_REFUSED => {
            "\nThis is the last refusal: next time the turn ends and the person is told."
        }
        "refused" if !only_faults => "\nFix these before you finish. If you cannot, say so to the person.",
        "cap-reached" | "untracked" => "\nThe turn ends with this unresolved. Review it before you commit.",
        _ => "",
    };
    (verdict, report + note)
}
