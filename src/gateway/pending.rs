//! The requests that the server has yet to answer.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};

use super::{message, reply};
use crate::agents::effect;
use crate::model::ToolCall;

/// Their answers hold cursors and descriptions, and nothing that a tool or a resource gave.
const LISTINGS: [&str; 4] = ["initialize", "server/discover", "/list", "/listen"];

pub struct Asked {
    id: Value,
    is_stateless: bool,
    /// It stays open for as long as the session, so nobody waits for its answer.
    is_stream: bool,
    pub is_listing: bool,
    /// Of the input only the path is kept, which is all that a result is judged with.
    pub call: ToolCall,
}

impl Asked {
    /// Nothing for a message that gets no answer.
    pub fn of(message: &Value) -> Option<Self> {
        let (id, method) = (message.get("id")?, message.get("method")?);
        let (method, params) = (method.as_str().unwrap_or_default(), &message["params"]);
        Some(Self {
            id: id.clone(),
            is_stateless: message::is_stateless(message),
            is_stream: method == "subscriptions/listen",
            is_listing: LISTINGS.iter().any(|ending| method.ends_with(ending)),
            call: ToolCall {
                tool: params["name"].as_str().unwrap_or(method).to_owned(),
                input: json!({"path": effect::path_of(&params["arguments"])}),
            },
        })
    }

    pub fn failure(&self, reason: &str) -> Value {
        reply::failure(&self.id, self.is_stateless, reason)
    }

    pub fn is_awaited(&self) -> bool {
        !self.is_stream
    }
}

/// By id, as JSON, since a client may use one twice. Nothing once the server is gone.
type Table = Option<HashMap<String, VecDeque<Asked>>>;

pub struct Pending(Mutex<Table>);

impl Pending {
    pub fn new() -> Self {
        Self(Mutex::new(Some(HashMap::new())))
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the request back when there is no server left to answer it.
    pub fn add(&self, asked: Asked) -> Option<Asked> {
        let mut table = self.table();
        let Some(table) = table.as_mut() else {
            return Some(asked);
        };
        let same_id = table.entry(asked.id.to_string()).or_default();
        same_id.push_back(asked);
        None
    }

    /// Takes the oldest request with this id, which is answered or cancelled.
    pub fn take(&self, id: &Value) -> Option<Asked> {
        let (mut table, id) = (self.table(), id.to_string());
        let table = table.as_mut()?;
        let asked = table.get_mut(&id)?.pop_front();
        if table[&id].is_empty() {
            table.remove(&id);
        }
        asked
    }

    pub fn is_busy(&self) -> bool {
        let table = self.table();
        let mut all = table.iter().flat_map(HashMap::values).flatten();
        all.any(Asked::is_awaited)
    }

    pub fn close(&self) -> Vec<Asked> {
        let table = self.table().take().unwrap_or_default();
        table.into_values().flatten().collect()
    }
}
