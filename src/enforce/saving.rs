//! Saves what a call is about to destroy, and keeps each turn's checkpoint. Only a live edge writes anything.

use anyhow::{Context as _, Result};

use super::{Case, Route, Subject};
use crate::checks::builtin::protect_work::{self, VANISHED};
use crate::model::{Finding, Point, Session, Verdict, verdict_of};
use crate::plan::{Gate, Part};
use crate::secrets::redact;
use crate::state::log;
use crate::state::undo::turn::Turns;
use crate::state::undo::{Prepared, Store, Worth};
use crate::util::text::count;
use serde_json::json;

const NAMES_SHOWN: usize = 5;

/// Stores what the findings have at stake. Where that works, the commands that it settles are not judged by their
/// spelling. It comes before the exceptions and grants, which can then lift a failure like any other finding.
pub(super) fn prepare(case: &mut Case) -> Vec<Prepared> {
    let staked: Vec<Finding> = case
        .findings
        .extract_if(.., |finding| finding.stake.is_some())
        .collect();
    let store = (case.mode.is_live && !staked.is_empty())
        .then(|| case.route.store())
        .flatten();
    let mut prepared = Vec::new();
    for mut finding in staked {
        let Some(stake) = finding.stake.take() else {
            continue;
        };
        let top = crate::util::paths::git_root(&case.route.root).unwrap_or(&case.route.root);
        match store
            .as_ref()
            .map_or(Ok(None), |store| store.prepare(&stake, top))
        {
            Ok(saved) => prepared.extend(saved.map(|(_, waiting)| waiting)),
            Err(cause) if finding.action > Verdict::Allow => {
                finding.detail = redact::excerpt(&format!("{}: {cause:#}", finding.detail), 400);
                for other in case
                    .findings
                    .iter_mut()
                    .filter(|other| other.policy == finding.policy)
                {
                    other.message.clone_from(&finding.message);
                }
                case.findings.push(finding);
                continue;
            }
            // Git has all of it, so nothing depended on the copy.
            Err(_) => {}
        }
        case.findings.retain(|other| {
            let is_local = stake
                .replaces
                .has(&format!("{}/{}", other.policy, other.rule))
                && !other.cause.commands.is_empty();
            !(is_local
                && other
                    .cause
                    .commands
                    .iter()
                    .all(|command| stake.settled.contains(command)))
        });
    }
    prepared
}

/// Lists the saves once the call may run. A refused call leaves none.
pub(super) fn keep(case: &mut Case, prepared: Vec<Prepared>) {
    if prepared.is_empty() || verdict_of(&case.findings) == Verdict::Block {
        return;
    }
    case.lines.push(log::record(json!({"event": "save"})));
    if let Err(cause) = prepared.into_iter().try_for_each(Prepared::keep) {
        case.findings
            .push(crate::engine::fault(crate::model::ITSELF, &cause));
    }
    case.route.store().iter().for_each(Store::tidy_if_due);
}

impl Route {
    pub fn store(&self) -> Option<Store> {
        Store::of(&self.git)
    }

    /// The gate that protects work, and its lists.
    pub fn protection(
        &self,
        part: Part,
        session: Option<&Session>,
    ) -> Result<Option<(Gate, Worth)>> {
        let point = if part == Part::Calls {
            Point::Shell
        } else {
            Point::TurnEnd
        };
        let engines = self.engines(part, session)?;
        let mut gates = engines.iter().flat_map(|engine| engine.at(point));
        gates
            .find_map(|gate| Some(protect_work::worth_in(gate)?.map(|worth| (gate.clone(), worth))))
            .transpose()
    }

    /// Takes the checkpoint at a prompt, or at the start of a session, where protect-work is on.
    pub fn begin_turn(&self, session: &Session, is_prompt: bool) -> Result<()> {
        let (Some((_, worth)), Some(store)) =
            (self.protection(Part::Calls, Some(session))?, self.store())
        else {
            return Ok(());
        };
        let turns = Turns {
            store: &store,
            git: &self.git,
            worth: &worth,
        };
        turns
            .begin(session, is_prompt)
            .context("protect-work could not take its checkpoint")
    }
}

/// Saves what the turn changed, and says once when work from before it is gone. This never holds a turn up.
pub(super) fn end_turn(case: &mut Case) {
    let is_real_end = case.mode.is_live && matches!(case.request.subject, Subject::TurnEnd);
    let Some((session, store)) = case
        .cx
        .session
        .as_ref()
        .filter(|_| is_real_end)
        .and_then(|session| Some((session, case.route.store()?)))
    else {
        return;
    };
    let Ok(Some((gate, worth))) = case.route.protection(Part::Changes, Some(session)) else {
        return;
    };
    let (detail, step) = match (Turns {
        store: &store,
        git: &case.route.git,
        worth: &worth,
    })
    .end(session)
    {
        Ok(None) => return,
        Ok(Some((id, gone))) => {
            let more = if gone.len() > NAMES_SHOWN {
                ", ..."
            } else {
                ""
            };
            let detail = format!(
                "{} from before this turn: {}{more}",
                count(gone.len(), "file"),
                gone[..gone.len().min(NAMES_SHOWN)].join(", ")
            );
            let only = if let [path] = &gone[..] {
                format!(
                    " `chock undo {id} -- {}` restores this file alone.",
                    crate::util::text::shell_quote(path)
                )
            } else {
                String::new()
            };
            (detail, only)
        }
        Err(cause) => (
            format!("this turn's changes could not be saved: {cause:#}"),
            String::new(),
        ),
    };
    let rule = gate
        .rules()
        .unwrap_or_default()
        .into_iter()
        .find(|rule| rule.id == VANISHED)
        .unwrap_or_default();
    if rule.action != Some(Verdict::Allow) {
        case.findings.push(Finding {
            policy: gate.policy,
            rule: VANISHED.into(),
            action: Verdict::Warn,
            detail: redact::excerpt(&detail, 400),
            message: rule.message.unwrap_or(gate.message) + &step,
            ..Finding::default()
        });
    }
}
