//! One call from an agent: payload in, reply out.

use std::io::Read;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use serde_json::json;

use super::guard::guarded;
use super::{later, once, result, route, session_start};
use crate::agents::Agent;
use crate::agents::entry::GLOBAL_FLAG;
use crate::agents::payload::{self, Payload};
use crate::agents::reply::{self, Reply};
use crate::enforce::{self, Attempt, Decision, Edge, Request, Route, Subject, grants, report};
use crate::model::{Actor, Moment, Point, Session, Verdict};
use crate::secrets::redact;
use crate::state::{log, session_log};
use crate::util::{paths, text};

pub struct Call {
    /// Whose hook file this entry is in.
    pub wired_for: &'static Agent,
    pub sender: &'static Agent,
    pub payload: Payload,
    /// The payload could not be read, and an empty one stands in for it.
    is_unreadable: bool,
    pub route: Route,
    pub session: Session,
}

/// A verdict and the words that go with it.
pub type Answer = (Verdict, String);

fn read_payload() -> Result<Payload> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(payload::MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .context("cannot read the hook's payload")?;
    Payload::parse(&bytes)
}

pub fn run(wired_for: &'static Agent, wired_at: Moment, flags: &[String]) -> Reply {
    let (payload, unreadable) = match read_payload() {
        Ok(payload) => (payload, None),
        Err(cause) => (Payload::default(), Some(cause)),
    };
    let sender = payload.sender(wired_for);
    let route = match route::of(flags, &payload) {
        Ok(route) => route,
        Err(cause) => {
            let verdict = if wired_at == Moment::PreTool {
                Verdict::Block
            } else {
                Verdict::Warn
            };
            return reply::render(
                sender,
                wired_at,
                &payload,
                verdict,
                &format!("chock could not judge this: {cause:#}"),
            );
        }
    };
    let moment = unreadable.map_or_else(|| payload.moment(sender, wired_at), Err);
    let call = Arc::new(Call {
        wired_for,
        sender,
        session: payload.session(),
        is_unreadable: moment.is_err(),
        payload,
        route,
    });
    let reply = match moment {
        Ok(None) => call.reply(wired_at, &Answer::default()),
        Ok(Some(moment)) => {
            let shared = Arc::clone(&call);
            let fault = move |cause: &anyhow::Error| shared.failed(moment, cause);
            let is_global = flags.first().is_some_and(|flag| flag == GLOBAL_FLAG);
            let which = || format!("{} {:?}", wired_for.id, call.payload);
            let judged =
                || once::unless_answered(&call.route, is_global, which, || call.judged(moment));
            guarded(
                || Ok(judged()?.unwrap_or_else(|| call.reply(moment, &Answer::default()))),
                fault,
            )
        }
        Err(cause) => call.reply(wired_at, &call.could_not_judge(wired_at, &cause)),
    };
    // The process is about to end, which frees the plan faster than dropping its thousands of parts.
    std::mem::forget(call);
    reply
}

impl Call {
    fn judged(&self, moment: Moment) -> Result<Reply> {
        let mut answer = self.answer(moment)?;
        if moment == Moment::PostTool
            && let Some(reply) = result::screen(self)?
        {
            return Ok(reply);
        }
        if answer.0 == Verdict::Ask && later::will_ask(self) {
            answer = Answer::default();
        }
        Ok(self.reply(moment, &answer))
    }

    fn failed(&self, moment: Moment, cause: &anyhow::Error) -> Reply {
        let withheld = (moment == Moment::PostTool).then(|| result::unjudged(self, cause));
        let refused = || self.reply(moment, &self.could_not_judge(moment, cause));
        withheld.flatten().unwrap_or_else(refused)
    }

    /// A subagent that shares its parent's files leaves them to the parent's turn end.
    fn ends_no_work(&self) -> bool {
        self.payload.is_subagents_stop() && !self.route.root.join(".git").is_file()
    }

    pub fn reply(&self, moment: Moment, (verdict, reason): &Answer) -> Reply {
        reply::render(self.sender, moment, &self.payload, *verdict, reason)
    }

    fn answer(&self, moment: Moment) -> Result<Answer> {
        let records = || self.route.session_records(&self.session);
        match moment {
            Moment::PreTool => {
                // Where the record cannot be removed, it could not have been written.
                let _ = records().and_then(|records| records.note_work());
                Ok(self.decide(Subject::Call {
                    call: &self.payload.call()?,
                    is_remote: self.payload.is_remote(),
                }))
            }
            _ if self.route.is_idle() => Ok(Answer::default()),
            Moment::PostTool => self.after_tool(),
            Moment::Stop if self.ends_no_work() => Ok(Answer::default()),
            Moment::Stop => Ok(self.decide(Subject::TurnEnd)),
            Moment::SessionStart => Ok(session_start::begin(self)),
            Moment::Prompt => {
                // Without this, what the person did is judged at the next turn's end, which is safe.
                let _ = records().and_then(|records| records.note_persons_edits());
                if let Some(prompt) = self
                    .payload
                    .prompt()
                    .ok()
                    .filter(|prompt| grants::code_in(prompt).is_some())
                {
                    return Ok((Verdict::Warn, self.decide(Subject::Prompt(prompt)).1));
                }
                let checkpoint = self.route.begin_turn(&self.session, true);
                // Read here, so that a missing plan warns rather than refuses the prompt.
                let engines = self
                    .route
                    .engines(crate::plan::Part::Calls, Some(&self.session))?;
                let is_judged = engines
                    .iter()
                    .any(|engine| engine.has(Point::Prompt) || engine.has(Point::Read));
                let answer = if is_judged {
                    self.decide(Subject::Prompt(self.payload.prompt()?))
                } else {
                    Answer::default()
                };
                Ok(match checkpoint {
                    Err(cause) if answer.0 == Verdict::Allow => {
                        (Verdict::Warn, format!("{cause:#}"))
                    }
                    _ => answer,
                })
            }
        }
    }

    fn could_not_judge(&self, moment: Moment, cause: &anyhow::Error) -> Answer {
        match moment {
            Moment::PreTool => self.decide(Subject::Unjudged(Point::ToolCall, cause)),
            Moment::Prompt if self.is_unreadable => {
                self.decide(Subject::Unjudged(Point::Prompt, cause))
            }
            Moment::Stop => self.decide(Subject::Unjudged(Point::TurnEnd, cause)),
            Moment::PostTool => Answer::default(),
            _ if self.route.is_idle() => Answer::default(),
            // Refusing a prompt would keep the person from asking their agent for the fix.
            Moment::Prompt | Moment::SessionStart => (
                Verdict::Warn,
                format!("chock is not working here: {cause:#}"),
            ),
        }
    }

    fn decide(&self, subject: Subject) -> Answer {
        let decision = self.decision(subject);
        (decision.verdict(), decision.words(report::AGENT_LIMIT))
    }

    pub fn decision(&self, subject: Subject) -> Decision {
        let can_ask = self.payload.can_ask(self.sender) || later::will_ask(self);
        let wire_event = self.payload.event().map(|event| redact::excerpt(event, 64));
        let mut fields = log::record(
            json!({"agent": self.sender.id, "entry": self.wired_for.id, "can_ask": can_ask, "trace": {"wire_event": wire_event}}),
        );
        fields.extend(
            self.session
                .tool_use_id
                .iter()
                .map(|id| ("call_id".to_owned(), text::sha256(id)[..16].into())),
        );
        let ends_turn = matches!(
            subject,
            Subject::TurnEnd | Subject::Unjudged(Point::TurnEnd, _)
        );
        enforce::decide(&Request {
            session: Some(self.session.clone()),
            attempt: ends_turn.then(|| self.attempt()),
            can_ask,
            reports_calls: self
                .wired_for
                .hooks
                .is_some_and(|hooks| hooks.has(Moment::PostTool))
                && self.route.package().is_none(),
            fields,
            ..Request::new(
                Edge::Agent,
                &self.route,
                Actor::Agent(self.sender.id.into()),
                subject,
            )
        })
    }

    fn attempt(&self) -> Attempt {
        let is_believed =
            |flag: &bool| *flag || self.sender.hooks.is_some_and(|hooks| hooks.flags_reentry);
        let of_package = self
            .route
            .package()
            .map(|package| text::sha256(paths::slashed(package)));
        Attempt {
            entry: of_package.unwrap_or_else(|| self.wired_for.id.to_owned()),
            turn: self.payload.turn().map(str::to_owned),
            count: self.payload.loop_count(),
            is_again: self.payload.is_reentry().filter(is_believed),
            is_unreadable: self.is_unreadable,
        }
    }

    fn after_tool(&self) -> Result<Answer> {
        // Without this, an approved write is judged again at the turn's end, which is safe.
        let _ = self
            .payload
            .call()
            .and_then(|call| grants::note_approved(&self.route, &call));
        if !self.payload.is_early_result() && self.route.reads_session_log(&self.session) {
            let outcome = if self.payload.call_failed() {
                "error"
            } else {
                "ok"
            };
            session_log::append(
                &self.route.root,
                &self.session,
                &self.payload.call()?,
                "post",
                Some(outcome),
            )?;
        }
        Ok(Answer::default())
    }
}
