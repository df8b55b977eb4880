//! Asks that are put to the person through the client, which then sends the request again with the answer.
//!
//! The state that travels with a question is only a random ticket. What it stands for stays here and is used once, so
//! an approval can be neither forged nor moved to another call.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::reply;

const KEY: &str = "chock_approval";
const TICKET_PREFIX: &str = "chock-gateway:";
const LIFETIME: Duration = Duration::from_mins(15);
const MAX_OPEN: usize = 64;

struct Question {
    ticket: String,
    request: Value,
    asked_at: Instant,
}

pub enum Answer {
    /// The request as it was first made, under the new one's id.
    Yes(Value),
    No,
    /// Its ticket is unknown, used, too old, or another request's.
    Void,
}

#[derive(Default)]
pub struct Questions(VecDeque<Question>);

impl Questions {
    pub fn put(&mut self, request: &Value, reason: &str) -> Value {
        // The standard library keys this hash from the system's random source.
        let random = RandomState::new();
        let [high, low] = [0, 1].map(|half| random.hash_one(half));
        let ticket = format!("{TICKET_PREFIX}{high:016x}{low:016x}");
        let approve =
            json!({"type": "boolean", "title": "Let this call through", "default": false});
        let form = json!({
            "mode": "form",
            "message": reason,
            "requestedSchema": {"type": "object", "properties": {"approve": approve}, "required": ["approve"]},
        });
        let result = json!({
            "resultType": "input_required",
            "inputRequests": {KEY: {"method": "elicitation/create", "params": form}},
            "requestState": ticket,
        });
        if self.0.len() == MAX_OPEN {
            self.0.pop_front();
        }
        self.0.push_back(Question {
            ticket,
            request: request.clone(),
            asked_at: Instant::now(),
        });
        reply::result(&request["id"], &result)
    }

    /// Nothing for a request that answers no question of ours.
    pub fn answer_in(&mut self, request: &Value) -> Option<Answer> {
        let params = &request["params"];
        let ticket = params["requestState"].as_str();
        let ticket = ticket.filter(|ticket| ticket.starts_with(TICKET_PREFIX))?;
        let place = self.0.iter().position(|open| open.ticket == ticket);
        let fits = |open: &Question| {
            let is_same = |key: &&str| open.request["params"][key] == params[key];
            open.asked_at.elapsed() < LIFETIME
                && open.request["method"] == request["method"]
                && ["name", "arguments", "uri"].iter().all(is_same)
        };
        let Some(mut open) = place.and_then(|at| self.0.remove(at)).filter(fits) else {
            return Some(Answer::Void);
        };
        let form = &params["inputResponses"][KEY];
        open.request["id"] = request["id"].clone();
        let is_approved = form["action"] == "accept" && form["content"]["approve"] == true;
        Some(if is_approved {
            Answer::Yes(open.request)
        } else {
            Answer::No
        })
    }
}
