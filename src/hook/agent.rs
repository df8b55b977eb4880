//! One call from an agent: payload in, reply out.

use std::io::Read;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use serde_json::json;

use super::route::Route;
use super::snapshot::Snapshot;
use super::{ITSELF, guarded, reentry, session_start, turn_end};
use crate::agents::action::{self, Action};
use crate::agents::payload::{self, Payload};
use crate::agents::reply::{self, Reply};
use crate::agents::{Agent, Moment};
use crate::checks::{Actor, Context, Session, redact, session_log};
use crate::engine::log::{self, Record};
use crate::engine::{self, Event, Finding, report, rollout, stop};
use crate::git::Git;
use crate::plan::{Part, Plan, Point, Verdict};
use crate::plugin::toggles::switched_off;

pub struct Call {
    /// Whose hook file this entry is in.
    pub wired_for: &'static Agent,
    pub sender: &'static Agent,
    pub payload: Payload,
    pub route: Route,
    pub session: Session,
}

/// A verdict and the words that go with it.
pub type Answer = (Verdict, String);

pub fn run(wired_for: &'static Agent, wired_at: Moment, flags: &[String]) -> Reply {
    let mut bytes = Vec::new();
    let read =
        std::io::stdin().take(payload::MAX_BYTES + 1).read_to_end(&mut bytes).context("cannot read the hook's payload");
    let (payload, unreadable) = read
        .and_then(|_| Payload::parse(&bytes))
        .map_or_else(|cause| (Payload::default(), Some(cause)), |payload| (payload, None));
    drop(bytes);
    let sender = payload.sender(wired_for);
    let route = match Route::new(flags, &payload) {
        Ok(route) => route,
        Err(cause) => {
            let verdict = if wired_at == Moment::PreTool { Verdict::Block } else { Verdict::Warn };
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
    let call = Arc::new(Call { wired_for, sender, session: payload.session(), payload, route });
    match moment {
        Ok(None) => call.reply(wired_at, &Answer::default()),
        Ok(Some(moment)) => {
            let shared = Arc::clone(&call);
            let fault =
                move |cause: &anyhow::Error| shared.reply(moment, &shared.could_not_judge(moment, cause, false));
            guarded(|| Ok(call.reply(moment, &call.answer(moment)?)), fault)
        }
        Err(cause) => call.reply(wired_at, &call.could_not_judge(wired_at, &cause, true)),
    }
}

impl Call {
    fn reply(&self, moment: Moment, (verdict, reason): &Answer) -> Reply {
        reply::render(self.sender, moment, &self.payload, *verdict, reason)
    }

    pub fn context(&self, point: Point) -> Context {
        let mut cx = Context::new(Git::at(&self.route.root), point, Actor::Agent(self.sender.id.into()));
        (cx.can_ask, cx.session) = (self.payload.can_ask(self.sender), Some(self.session.clone()));
        cx
    }

    pub fn plan(&self, part: Part) -> Result<Plan> {
        self.route.plan(part, &self.session)
    }

    /// Caps the findings, and gives the log's fields for that. No repository can lower what a person or an administrator
    /// installed as a package.
    pub fn roll_out(&self, findings: &mut [Finding], cx: &Context) -> Record {
        self.route.package().is_none().then(|| rollout::apply(findings, cx).logged()).into_iter().flatten().collect()
    }

    fn answer(&self, moment: Moment) -> Result<Answer> {
        match moment {
            Moment::PreTool => self.before_tool(),
            _ if self.route.is_idle() => Ok(Answer::default()),
            Moment::PostTool => self.after_tool(),
            Moment::Stop => turn_end::judge(self),
            Moment::SessionStart => Ok(session_start::begin(self)),
            Moment::Prompt => {
                // Without this, what the person did is judged at the next turn's end, which is safe.
                let _ = Snapshot::note_persons_edits(self);
                let (cx, plan) = (self.context(Point::Prompt), self.plan(Part::Calls)?);
                if !plan.has(Point::Prompt) {
                    return Ok(Answer::default());
                }
                Ok(self.conclude(
                    &cx,
                    &engine::judge(&plan, Event::Prompt(self.payload.prompt()?), &cx),
                    "this prompt",
                    Record::new(),
                ))
            }
        }
    }

    fn could_not_judge(&self, moment: Moment, cause: &anyhow::Error, unreadable: bool) -> Answer {
        let fault = [Finding::fault(ITSELF, cause)];
        match moment {
            _ if self.route.is_idle() => Answer::default(),
            Moment::PreTool => self.conclude(&self.context(Point::Shell), &fault, "this call", Record::new()),
            Moment::Prompt if unreadable => {
                self.conclude(&self.context(Point::Prompt), &fault, "this prompt", Record::new())
            }
            Moment::Stop => {
                reentry::conclude(self, &self.context(Point::TurnEnd), fault.into(), unreadable, Record::new())
            }
            // Refusing a prompt would keep the person from asking their agent for the fix.
            Moment::Prompt | Moment::SessionStart => (Verdict::Warn, format!("chock is not working here: {cause:#}")),
            Moment::PostTool => Answer::default(),
        }
    }

    /// Logs the findings and puts them into words.
    pub fn conclude(&self, cx: &Context, findings: &[Finding], subject: &str, mut fields: Record) -> Answer {
        if let Some(log) = self.route.log(self.sender.id) {
            fields.extend(log::record(
                json!({"agent": self.sender.id, "entry": self.wired_for.id, "can_ask": cx.can_ask}),
            ));
            let plugin =
                self.route.package().and_then(|package| Some(package.file_name()?.to_string_lossy().into_owned()));
            let bundle =
                self.route.package().and_then(crate::plugin::bundle::Listing::of).map(|listing| listing.bundle);
            fields.extend(bundle.or(plugin).map(|name| ("plugin".to_owned(), name.into())));
            let off = self.route.package().map(|package| switched_off(package, &self.route.root, &self.session));
            fields.extend(off.filter(|off| !off.is_empty()).map(|off| ("switched_off".to_owned(), off.into())));
            fields.extend(
                self.session.tool_use_id.iter().map(|id| ("call_id".to_owned(), crate::text::sha256(id)[..16].into())),
            );
            fields.extend(log.is_debug().then(|| {
                (
                    "trace".to_owned(),
                    json!({"wire_event": self.payload.event().map(|event| redact::excerpt(event, 64))}),
                )
            }));
            log.decisions(cx, findings, &fields);
        }
        (engine::verdict_of(findings), report::render(findings, subject, report::AGENT_LIMIT))
    }

    fn before_tool(&self) -> Result<Answer> {
        let mut cx = self.context(Point::ToolCall);
        let call = self.payload.call();
        let input = call.as_ref().map_or(&serde_json::Value::Null, |call| &call.input);
        if let Some(stop) = stop::in_force(self.sender.id, &[&self.route.root, &self.route.directory], input) {
            self.conclude(&cx, &[stop.finding()], "", Record::new());
            return Ok((Verdict::Block, stop.refusal()));
        }
        if self.route.is_idle() {
            return Ok(Answer::default());
        }
        // Where the record cannot be removed, it could not have been written.
        let _ = Snapshot::note_work(self);
        let (call, plan) = (call?, self.plan(Part::Calls)?);
        cx.tool.clone_from(&call.tool);
        let mut findings = engine::judge(&plan, Event::ToolCall(&call), &cx);
        let mut fields = log::record(json!({"tool": redact::excerpt(&call.tool, 100)}));
        let (subject, target) = match action::of(&call)? {
            Action::Shell { lines, directory } => {
                cx.point = Point::Shell;
                let directory = self
                    .route
                    .directory
                    .join(directory.unwrap_or_default())
                    .components()
                    .collect::<std::path::PathBuf>();
                for line in lines.iter().filter(|_| plan.has(Point::Shell)) {
                    findings.extend(engine::judge(
                        &plan,
                        Event::Command(&engine::read_command(line, &directory, &cx)?),
                        &cx,
                    ));
                }
                ("this command", log::command_target(&lines.join("\n")))
            }
            Action::Files(steps) => {
                cx.point = Point::Write;
                let changes =
                    action::changes(&steps, &self.route.directory, &self.route.root, !self.payload.is_remote())?;
                findings.extend(engine::judge(&self.plan(Part::Changes)?, Event::Files(&changes), &cx));
                fields.extend(self.roll_out(&mut findings, &cx));
                ("this write", changes.first().map(|change| log::file_target(change.path())).unwrap_or_default())
            }
            Action::Other => ("this call", redact::excerpt(&call.tool, 100)),
        };
        fields.insert("target".into(), target.into());
        let answer = self.conclude(&cx, &findings, subject, fields);
        if reads_session_log(&plan) {
            // Like the decision log, this one never changes a verdict.
            let _ = session_log::append(
                cx.root(),
                &self.session,
                &call,
                "pre",
                (answer.0 == Verdict::Block).then_some("blocked"),
            );
        }
        // The process is about to end, which frees the plan faster than dropping its thousands of parts.
        std::mem::forget(plan);
        Ok(answer)
    }

    fn after_tool(&self) -> Result<Answer> {
        if reads_session_log(&self.plan(Part::Calls)?) {
            let outcome = if self.payload.call_failed() { "error" } else { "ok" };
            session_log::append(&self.route.root, &self.session, &self.payload.call()?, "post", Some(outcome))?;
        }
        Ok(Answer::default())
    }
}

fn reads_session_log(plan: &Plan) -> bool {
    plan.at(Point::ToolCall).any(|gate| gate.check != "content_regex")
}
