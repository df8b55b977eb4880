//! Decides on one line from the MCP client, or from the server.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::message::{self, Envelope};
use super::pending::Asked;
use super::questions::{Answer, Questions};
use super::reply;
use crate::agents::effect;
use crate::agents::payload::parse_json;
use crate::check::Event;
use crate::checks::builtin::guard_chock;
use crate::enforce::{self, Decision, Edge, Request, Route, Subject, report};
use crate::engine;
use crate::model::{Actor, Point, Role, ToolCall, Verdict};
use crate::plan::Part;
use crate::state::log;

const POINTS: [Point; 5] = [
    Point::Gateway,
    Point::Shell,
    Point::Read,
    Point::Send,
    Point::Result,
];
const CLIENT: &str = "mcp-gateway";
/// A resource under any other scheme is named by the server, and is no place on this machine or the web.
const PLACE_SCHEMES: [&str; 3] = ["file", "http", "https"];
/// The client hands this back unread, so a marker in it would only break the server.
const OPAQUE_KEY: &str = "requestState";
const DECLINED: &str = "chock asked the person about this call, and they did not approve it.";
const VOID: &str =
    "chock: this approval is used up, too old or another call's. Make the call anew.";

pub enum Outcome<'a> {
    /// With the messages that the line holds.
    Forward {
        line: &'a [u8],
        messages: &'a [Value],
    },
    /// A refused notification gets no reply.
    Answer(Option<Value>),
}

pub struct Screen {
    route: Route,
    pub gate_count: usize,
    judges_results: bool,
}

impl Screen {
    pub fn load(root: &Path) -> Result<Self> {
        let mut plan = engine::installed_plan(root, Part::Changes)?;
        plan.gates
            .extend(engine::installed_plan(root, Part::Calls)?.gates);
        plan.gates
            .retain(|gate| POINTS.iter().any(|point| gate.runs_at(*point)));
        let gate_count = plan.gates.len();
        plan.gates.splice(..0, guard_chock::gates()?);
        Ok(Self {
            gate_count,
            judges_results: plan.has(Point::Result),
            route: Route::given(plan, root),
        })
    }

    /// Calls `act` before the decisions are logged, so that the log adds nothing to a call's latency.
    pub fn judge(&self, line: &[u8], questions: &mut Questions, act: impl FnOnce(Outcome)) {
        let parsed = match message::parse(line) {
            Ok(parsed) => parsed,
            Err(cause) => {
                let decision = self.unjudged(&cause);
                let id = match &Envelope::all_in(line)[..] {
                    [Envelope { id: Some(id), .. }] => id.clone(),
                    _ => Value::Null,
                };
                let reply = reply::unreadable(&id, &decision.words(1));
                return act(Outcome::Answer(Some(reply)));
            }
        };
        let (approved, parsed) = match questions.answer_in(&parsed) {
            None => (None, parsed),
            Some(Answer::Yes(request)) => (Some(format!("{request}\n")), request),
            Some(Answer::No) => return act(Outcome::Answer(refusals(&parsed, DECLINED))),
            Some(Answer::Void) => return act(Outcome::Answer(refusals(&parsed, VOID))),
        };
        // An approved request is judged again, since a person may have run `chock stop` meanwhile.
        let messages = message::each(&parsed);
        let decisions: Vec<Decision> = messages.iter().flat_map(|it| self.decide_on(it)).collect();
        let reports = decisions.iter().map(|it| it.words(report::AGENT_LIMIT));
        let said: Vec<String> = reports.filter(|words| !words.is_empty()).collect();
        let said = said.join("\n");
        let verdict = decisions.iter().map(Decision::verdict).max();
        act(match verdict.unwrap_or_default() {
            Verdict::Ask if approved.is_none() && message::can_ask(&parsed) => {
                Outcome::Answer(Some(questions.put(&parsed, &said)))
            }
            Verdict::Ask if approved.is_none() => Outcome::Answer(refusals(&parsed, &said)),
            Verdict::Block => Outcome::Answer(refusals(&parsed, &said)),
            _ => Outcome::Forward {
                line: approved.as_ref().map_or(line, String::as_bytes),
                messages,
            },
        });
        aside(&said);
    }

    /// What to send instead of a line from the server. `asked` has the request that each of its messages answers.
    pub fn results(&self, line: &[u8], asked: &[Option<Asked>]) -> Option<Value> {
        let is_listing = |asked: &Option<Asked>| asked.as_ref().is_some_and(|it| it.is_listing);
        if !self.judges_results || (!asked.is_empty() && asked.iter().all(is_listing)) {
            return None;
        }
        // Clients read bytes that are not UTF-8 as U+FFFD.
        let Ok(mut parsed) = parse_json(String::from_utf8_lossy(line).as_bytes()) else {
            let reason = "chock could not judge the server's answer, which is over 128 deep";
            return one_or_batch(
                asked
                    .iter()
                    .flatten()
                    .map(|it| it.failure(reason))
                    .collect(),
            );
        };
        let messages = match &mut parsed {
            Value::Array(batch) => &mut batch[..],
            one => std::slice::from_mut(one),
        };
        let mut is_changed = false;
        for (index, message) in messages.iter_mut().enumerate() {
            is_changed |= self.redact(message, asked.get(index).and_then(Option::as_ref));
        }
        is_changed.then_some(parsed)
    }

    /// Whether it changed the message. An answer that fits no request is judged too, since a client may match ids loosely.
    /// So are the server's own requests and notices, which a model may read.
    fn redact(&self, message: &mut Value, asked: Option<&Asked>) -> bool {
        let Some(key) = ["result", "error", "params"]
            .into_iter()
            .find(|key| message.get(key).is_some())
        else {
            return false;
        };
        let mut body = message[key].take();
        let opaque = body
            .as_object_mut()
            .and_then(|it| it.shift_remove(OPAQUE_KEY));
        let unknown = ToolCall {
            tool: String::new(),
            input: Value::Null,
        };
        let mut decision = self.decide(Subject::Result {
            call: asked.map_or(&unknown, |asked| &asked.call),
            result: &body,
        });
        let said = decision.words(report::AGENT_LIMIT);
        aside(&said);
        let redacted = decision.redacted.take();
        let is_changed = redacted.is_some() || decision.verdict() >= Verdict::Ask;
        if is_changed && redacted.is_none() {
            let id = &message["id"];
            *message =
                asked.map_or_else(|| reply::failure(id, false, &said), |it| it.failure(&said));
        } else {
            message[key] = redacted.unwrap_or(body);
            if let Some(opaque) = opaque {
                message[key][OPAQUE_KEY] = opaque;
            }
        }
        is_changed
    }

    fn decide_on(&self, message: &Value) -> Vec<Decision> {
        let params = &message["params"];
        let call = |tool: &str, input: Value| {
            let tool = tool.to_owned();
            self.decide(Subject::Call {
                call: &ToolCall { tool, input },
                is_remote: false,
            })
        };
        let text = |value: &Value| {
            let text = effect::strings_in(value);
            self.decide(Subject::Event(
                Point::Send,
                Event::Text(Role::Argument, &text),
            ))
        };
        let scheme = params["uri"].as_str().and_then(|uri| uri.split_once(':'));
        let is_place = scheme.is_some_and(|(it, _)| PLACE_SCHEMES.contains(&&*it.to_lowercase()));
        let own = match message["method"].as_str().unwrap_or_default() {
            "tools/call" if !params.is_object() => {
                self.unjudged(&anyhow!("a tools/call needs an object as its params"))
            }
            "tools/call" => call(
                params["name"].as_str().unwrap_or_default(),
                params["arguments"].clone(),
            ),
            method @ "resources/read" if is_place => call(method, json!({"uri": params["uri"]})),
            "resources/read" => text(&params["uri"]),
            "prompts/get" => text(&params["arguments"]),
            _ => return params.get("inputResponses").map(text).into_iter().collect(),
        };
        let responses = params.get("inputResponses").map(text);
        std::iter::once(own).chain(responses).collect()
    }

    fn decide(&self, subject: Subject) -> Decision {
        catch_unwind(AssertUnwindSafe(|| self.unguarded(subject)))
            .unwrap_or_else(|_| self.unjudged(&anyhow!("chock failed inside")))
    }

    fn unjudged(&self, cause: &anyhow::Error) -> Decision {
        self.unguarded(Subject::Unjudged(Point::Gateway, cause))
    }

    fn unguarded(&self, subject: Subject) -> Decision {
        let actor = Actor::Agent(CLIENT.into());
        enforce::decide(&Request {
            fields: log::record(json!({"agent": CLIENT})),
            ..Request::new(Edge::Gateway, &self.route, actor, subject)
        })
    }
}

fn aside(words: &str) {
    if !words.is_empty() {
        let _ = writeln!(std::io::stderr(), "{words}");
    }
}

fn one_or_batch(mut replies: Vec<Value>) -> Option<Value> {
    if replies.len() > 1 {
        Some(replies.into())
    } else {
        replies.pop()
    }
}

/// One for each request of the line, in a batch if they came in one.
fn refusals(parsed: &Value, reason: &str) -> Option<Value> {
    let is_request = |it: &&Value| it.get("method").is_some() && it.get("id").is_some();
    let requests = message::each(parsed).iter().filter(is_request);
    let mut replies: Vec<Value> = requests.map(|it| reply::refusal(it, reason)).collect();
    if parsed.is_array() && !replies.is_empty() {
        Some(replies.into())
    } else {
        replies.pop()
    }
}
