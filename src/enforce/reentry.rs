//! Bounds how often a turn's end is refused. Each refusal costs a model turn, and some clients would go on for ever.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Case;
use crate::model::{Verdict, verdict_of};
use crate::util::{private, time};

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

/// What a client says of one try at ending a turn.
#[derive(Debug, Clone)]
pub struct Attempt {
    /// The hook entry that was called. A client may run several.
    pub entry: String,
    pub turn: Option<String>,
    /// The client's own count of refused turn ends.
    pub count: Option<u64>,
    /// Its word on whether this try follows a refused one, where that can be believed.
    pub is_again: Option<bool>,
    /// The payload could not be read, so nothing else is known.
    pub is_unreadable: bool,
}

pub(super) fn bound(case: &mut Case, attempt: &Attempt) {
    let Attempt {
        entry,
        turn,
        count,
        is_again: flagged,
        is_unreadable: unreadable,
    } = attempt.clone();
    let Case {
        findings,
        fields,
        route,
        cx,
        ..
    } = case;
    let now = time::now();
    let name = if unreadable {
        "unreadable".into()
    } else {
        cx.session.clone().unwrap_or_default().file_stem()
    };
    let file = route
        .state_dir()
        .map(|dir| dir.join(format!("{name}.stop.jsonl")));
    let stored = file
        .as_ref()
        .ok()
        .and_then(|file| private::read(file))
        .unwrap_or_default();
    let (own, mut others): (Vec<Refusal>, Vec<Refusal>) = stored
        .lines()
        .filter_map(|line| serde_json::from_str::<Refusal>(line).ok())
        .partition(|refusal| refusal.entry == entry);

    let earlier = own.last().filter(|last| {
        last.turn == turn && (!unreadable || now < last.at + UNREADABLE_WINDOW_SECONDS)
    });
    let index = match (count, flagged) {
        (Some(count), _) => count,
        (_, Some(false)) => 0,
        _ => earlier.map_or(u64::from(flagged.is_some()), |last| last.reentry + 1),
    };
    // The agent cannot mend a fault of chock's own, so it is told once.
    let only_faults = findings
        .iter()
        .filter(|finding| finding.action == Verdict::Block)
        .all(|finding| finding.is_fault);
    let limit = if unreadable {
        LAST_REFUSED - 1
    } else if only_faults {
        0
    } else {
        LAST_REFUSED
    };
    let blocks = verdict_of(findings) == Verdict::Block;
    if (blocks && index <= limit) || unreadable {
        others.push(Refusal {
            entry,
            turn,
            reentry: index,
            at: earlier.filter(|_| unreadable).map_or(now, |first| first.at),
        });
    }
    let save = || -> Result<()> {
        let lines = others
            .iter()
            .map(|refusal| Ok(serde_json::to_string(refusal)? + "\n"))
            .collect::<Result<String>>()?;
        if lines == stored {
            Ok(())
        } else {
            private::write(&file?, lines.as_bytes())
        }
    };
    // Without a record, only a client that counts or flags re-entries for itself can be refused safely.
    let tracked = save().is_ok() || count.is_some() || flagged == Some(false);
    let refuses = blocks && index <= limit && tracked;
    for finding in findings
        .iter_mut()
        .filter(|finding| !refuses && finding.action == Verdict::Block)
    {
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

    case.note += closing(outcome, index, only_faults);
}

fn closing(outcome: &str, index: u64, only_faults: bool) -> &'static str {
    match outcome {
        "refused" if index == LAST_REFUSED => {
            "\nThis is the last refusal: next time the turn ends and the person is told."
        }
        "refused" if !only_faults => {
            "\nFix these before you finish. If you cannot, say so to the person."
        }
        "cap-reached" | "untracked" => {
            "\nThe turn ends with this unresolved. Review it before you commit."
        }
        _ => "",
    }
}
