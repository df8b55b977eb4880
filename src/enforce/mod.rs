//! The one decision. An edge decodes its input into a `Request`, calls `decide`, and renders the `Decision`.
//!
//! The stages run in this order: actor, `chock stop`, plan, events, chock's own files, judging, saving, exceptions,
//! rollout, grants, asks, log.

mod asks;
mod batch;
mod call;
mod commits;
mod exceptions;
pub mod grants;
mod record;
mod reentry;
mod repair;
pub mod report;
mod request;
mod result;
pub mod rollout;
mod route;
mod saving;
mod staged;
mod turn;

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::agents::marker;
use crate::check::{Context, Event};
use crate::engine::{self, Engine};
use crate::model::{Actor, Finding, ITSELF, Point, Verdict, verdict_of};
use crate::plan::{Part, Plan};
use crate::policy::config::Config;
use crate::state::baseline::Hashes;
use crate::state::halt::{self, Stop};
use crate::state::log::{Pending, Record};
use crate::util::yaml::Document;
use crate::util::{paths, text};
use commits::Commits;
pub use reentry::Attempt;
use request::Mode;
pub use request::{Edge, Request, Subject};
pub use route::{Route, Source};

/// Its lines of the log are written when it is dropped.
#[derive(Default)]
pub struct Decision {
    /// Faults are among them, since a fault has a verdict too.
    pub findings: Vec<Finding>,
    /// For a tool's result that holds secrets: the same JSON with markers in their place, to hand over instead.
    pub redacted: Option<Value>,
    /// What was judged, such as "this commit".
    about: &'static str,
    /// Lines that close the report.
    note: String,
    _logged: Option<Pending>,
}

impl Decision {
    pub fn verdict(&self) -> Verdict {
        verdict_of(&self.findings)
    }

    /// The report, with at most `limit` findings. Empty for a plain allow.
    pub fn words(&self, limit: usize) -> String {
        if let Some(halted) = self.findings.iter().find(|it| it.policy == halt::POLICY) {
            return halted.message.clone();
        }
        let mut report = report::render(&self.findings, self.about, limit);
        if self.redacted.is_some() {
            report = report::as_redaction(&report);
        }
        crate::secrets::redact::outgoing(&(report + &self.note)).into_owned()
    }
}

/// One request on its way through the stages.
struct Case<'a> {
    request: &'a Request<'a>,
    route: &'a Route,
    mode: Mode,
    cx: Context,
    findings: Vec<Finding>,
    about: &'static str,
    note: String,
    /// Further fields for the log.
    fields: Record,
    /// Lines for the log besides the verdict's own.
    lines: Vec<Record>,
    /// Whether any gate had a say. A hook at which none runs leaves no line in the log.
    is_judged: bool,
    /// At turn end, the uncommitted files as the turn leaves them.
    left: Option<Hashes>,
}

/// Never fails: what cannot be judged becomes a finding that refuses.
pub fn decide(request: &Request) -> Decision {
    let mut case = Case::open(request);
    if let Some(stop) = case.halt() {
        case.findings.push(stop.finding());
    } else if request.route.is_idle() {
        return Decision::default();
    } else {
        if let Err(cause) = case.judge() {
            case.findings.push(engine::fault(ITSELF, &cause));
        }
        exceptions::drop_moved(&mut case);
        let saves = saving::prepare(&mut case);
        saving::end_turn(&mut case);
        repair::admit(&mut case);
        exceptions::apply(&mut case);
        rollout::apply(&mut case);
        grants::lift(&mut case);
        asks::answer(&mut case);
        saving::keep(&mut case, saves);
        if let Some(attempt) = &request.attempt {
            reentry::bound(&mut case, attempt);
            turn::note_end(&case);
        }
        call::note_outcome(&case);
        if let Some(code) = grants::offer(&case) {
            case.note += &report::way_past(&code, &case.cx.actor);
        }
    }
    case.close()
}

/// Who runs this process, by the variables that clients set and those that the repository names.
pub fn actor(root: &Path) -> Actor {
    let compiled = Plan::stored(&root.join(paths::COMPILED), root, Part::Calls)
        .map(|plan| plan.agent_variables);
    actor_by(root, compiled.unwrap_or_default())
}

/// The config as HEAD has it, which is all that an agent may rely on.
fn committed_config(cx: &Context) -> Config {
    Config::or_strictest(|path| cx.committed(path).ok()?.as_deref().cloned())
}

fn actor_by(root: &Path, mut variables: Vec<String>) -> Actor {
    // The config counts too, before any sync, and whatever else is wrong with it.
    const KEY: &str = "agent_commit_env";
    let config = crate::util::private::read_own(root, paths::CONFIG)
        .ok()
        .flatten()
        .filter(|bytes| text::decode(bytes).contains(KEY));
    let named = config.and_then(|bytes| {
        Some(
            Document::parse(paths::CONFIG, &bytes)
                .ok()?
                .value
                .get(KEY)?
                .clone(),
        )
    });
    variables.extend(named.iter().flat_map(crate::util::words::items).flatten());
    marker::in_environment(&variables).map_or(Actor::Person, Actor::Agent)
}

impl<'a> Case<'a> {
    fn open(request: &'a Request<'a>) -> Self {
        let (route, mode) = (request.route, request.edge.mode());
        let actor = request
            .actor
            .clone()
            .unwrap_or_else(|| actor_by(&route.root, route.agent_variables()));
        let mut cx = Context::new(route.git.clone(), request.subject.point(), actor);
        (cx.can_ask, cx.session) = (request.can_ask, request.session.clone());
        (cx.is_trial, cx.takes_waivers) = (request.edge == Edge::Eval, mode.takes_waivers);
        cx.runs_scripts = !(mode.needs_trust || matches!(route.source, Source::User))
            || crate::state::clone::is_trusted(&route.git);
        cx.deadline = std::time::Instant::now() + mode.budget;
        Self {
            about: report::about(cx.point),
            request,
            route,
            mode,
            cx,
            findings: Vec::new(),
            note: String::new(),
            fields: Record::new(),
            lines: Vec::new(),
            is_judged: false,
            left: None,
        }
    }

    /// The `chock stop` that holds for this agent.
    fn halt(&self) -> Option<Stop> {
        let Actor::Agent(name) = &self.cx.actor else {
            return None;
        };
        if !self.mode.is_live
            || matches!(
                self.cx.point,
                Point::Prompt | Point::TurnEnd | Point::Result
            )
        {
            return None;
        }
        let client = if self.request.actor.is_some() {
            name.clone()
        } else {
            marker::client_behind(name)
        };
        let input = if let Subject::Call { call, .. } = self.request.subject {
            &call.input
        } else {
            &Value::Null
        };
        halt::in_force(&client, &[&self.route.root, &self.route.directory], input)
    }

    fn engines(&self, point: Point) -> Result<Vec<Engine>> {
        self.route
            .engines(Part::of(point), self.cx.session.as_ref())
    }

    /// Has each plan with a gate at `point` judge in turn. What an earlier plan found is not repeated.
    fn each_plan(
        &mut self,
        point: Point,
        mut judge: impl FnMut(&Engine, &Context) -> Result<Vec<Finding>>,
    ) -> Result<()> {
        let (cx, mut known) = (self.cx.at(point), HashSet::new());
        for engine in self
            .engines(point)?
            .iter()
            .filter(|engine| engine.has(point))
        {
            let mut found = judge(engine, &cx)?;
            found.retain(|finding| !known.contains(&(finding.identity(), finding.action)));
            known.extend(
                found
                    .iter()
                    .map(|finding| (finding.identity(), finding.action)),
            );
            self.findings.extend(found);
            self.is_judged = true;
        }
        Ok(())
    }

    fn event(&mut self, point: Point, event: Event) -> Result<()> {
        self.each_plan(point, |engine, cx| Ok(engine.judge(event, cx)))
    }

    fn judge(&mut self) -> Result<()> {
        let (point, route) = (self.cx.point, self.route);
        match self.request.subject {
            Subject::Call { call, is_remote } => call::judge(self, call, is_remote),
            Subject::Result { call, result } => result::judge(self, call, result),
            Subject::Prompt(prompt) if let Some(code) = grants::code_in(prompt) => {
                grants::by_prompt(self, code);
                Ok(())
            }
            Subject::Prompt(prompt) => call::judge_prompt(self, prompt),
            Subject::TurnEnd => turn::judge(self),
            Subject::Commit => {
                self.each_plan(point, |engine, cx| staged::commit(engine, cx, route))
            }
            Subject::Push(updates) => {
                self.each_plan(point, |engine, cx| staged::push(engine, cx, route, updates))
            }
            Subject::PullRequest { base, branch } => self.each_plan(point, |engine, cx| {
                let act = engine.judge(Event::Commit(branch), cx);
                Ok([act, Commits::new(engine, cx, route).range("HEAD", &[base])?].concat())
            }),
            Subject::Range { base, head } => self.each_plan(point, |engine, cx| {
                Commits::new(engine, cx, route).range(head, &[base])
            }),
            Subject::Event(_, Event::Files(changes)) if self.mode.skips_own_files => {
                // Copied only in the rare batch that holds a file of chock's own.
                let is_own: Vec<bool> = changes
                    .iter()
                    .map(|change| route.generated.explains(change))
                    .collect();
                let others = is_own.contains(&true).then(|| {
                    changes
                        .iter()
                        .zip(&is_own)
                        .filter(|(_, own)| !**own)
                        .map(|(change, _)| change.clone())
                        .collect::<Vec<_>>()
                });
                self.event(point, Event::Files(others.as_deref().unwrap_or(changes)))
            }
            Subject::Event(_, event) => self.event(point, event),
            Subject::Unjudged(_, cause) => {
                self.findings.push(engine::fault(ITSELF, cause));
                Ok(())
            }
        }
    }

    fn client(&self) -> &str {
        if let Actor::Agent(name) = &self.cx.actor {
            name
        } else {
            ""
        }
    }

    fn close(mut self) -> Decision {
        let redacted = result::redacted(&mut self);
        let is_worth_a_line =
            !self.findings.is_empty() || (self.is_judged && self.cx.point != Point::CommitMsg);
        if is_worth_a_line {
            let fields = [
                std::mem::take(&mut self.fields),
                self.request.fields.clone(),
                self.route.fields(self.cx.session.as_ref()),
            ];
            self.lines.extend(record::lines(
                &self.cx,
                &self.findings,
                &fields.into_iter().flatten().collect(),
            ));
        }
        let log = self
            .route
            .log(self.client())
            .filter(|_| self.mode.is_live && !self.lines.is_empty());
        Decision {
            findings: self.findings,
            redacted,
            about: self.about,
            note: self.note,
            _logged: log.map(|log| Pending(log, self.lines)),
        }
    }
}
