//! The tool calls in the transcripts that clients keep. The formats differ enough that no line fits two of them.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use memchr::memmem;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::payload::parse_json;
use super::{Agent, AgentId};
use crate::model::ToolCall;
use crate::util::{env, private};

/// Only a line with one of these is worth building as a value.
const SIGNS: [&str; 5] = [
    "\"tool_use\"",
    "_call\"",
    "\"toolCalls\"",
    "\"session_meta\"",
    "\"turn_context\"",
];

/// Where a client keeps its transcripts.
#[derive(Debug, Clone, Copy)]
pub struct Store {
    /// It names the client's folder, which is otherwise `home` below the user's home.
    pub variable: &'static str,
    pub home: &'static str,
    pub within: &'static str,
}

impl Store {
    pub fn folder(&self) -> Option<PathBuf> {
        let own = env::var(self.variable).map(PathBuf::from);
        let own = own.or_else(|| Some(env::home()?.join(self.home)))?;
        Some(own.join(self.within))
    }
}

pub struct Recorded {
    pub agent: &'static Agent,
    /// The client's id for the call. With `time`, it tells a call that a resumed session has copied.
    pub id: String,
    pub time: Option<SystemTime>,
    pub directory: Option<PathBuf>,
    pub call: ToolCall,
}

#[derive(Default)]
pub struct Transcript {
    pub calls: Vec<Recorded>,
    pub broken_lines: usize,
    /// Codex names it before each turn, and Gemini CLI in a file above its transcripts.
    directory: Option<PathBuf>,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Transcript {
    pub fn read(file: &Path) -> Result<Self> {
        let mut above = file.ancestors().skip(2).take(2);
        let project = above.find_map(|folder| private::read(&folder.join(".project_root")));
        let mut transcript = Self {
            directory: project.map(|folder| folder.trim().into()),
            ..Self::default()
        };
        // Earlier versions of Gemini CLI write one document for a session.
        if file.extension().is_some_and(|it| it == "json") {
            transcript.take(&std::fs::read(file)?);
        } else {
            for line in std::io::BufReader::new(std::fs::File::open(file)?).split(b'\n') {
                transcript.take(&line?);
            }
        }
        Ok(transcript)
    }

    pub fn take(&mut self, line: &[u8]) {
        let is_sound = if SIGNS
            .iter()
            .any(|sign| memmem::find(line, sign.as_bytes()).is_some())
        {
            parse_json(line).map(|record| self.record(&record)).is_ok()
        } else {
            line.trim_ascii().is_empty() || serde_json::from_slice::<IgnoredAny>(line).is_ok()
        };
        self.broken_lines += usize::from(!is_sound);
    }

    fn record(&mut self, record: &Value) {
        let payload = &record["payload"];
        if let Some(folder) = record["cwd"].as_str().or(payload["cwd"].as_str()) {
            self.directory = Some(folder.into());
        }
        let time = record["timestamp"].as_str();
        let time = time.and_then(|time| humantime::parse_rfc3339(time).ok());
        let mut add = |agent: AgentId, id: &Value, tool: Option<&str>, input: Value| {
            self.calls.push(Recorded {
                agent: agent.row(),
                id: id.as_str().unwrap_or_default().to_owned(),
                time,
                directory: self.directory.clone(),
                call: ToolCall {
                    tool: tool.unwrap_or_default().to_owned(),
                    input,
                },
            });
        };
        for block in items(&record["message"]["content"]).filter(|it| it["type"] == "tool_use") {
            add(
                AgentId::Claude,
                &block["id"],
                block["name"].as_str(),
                block["input"].clone(),
            );
        }
        for call in items(&record["toolCalls"]) {
            add(
                AgentId::Gemini,
                &call["id"],
                call["name"].as_str(),
                call["args"].clone(),
            );
        }
        if let Some(input) = codex_input(payload).filter(|_| record["type"] == "response_item") {
            let parts = [payload["namespace"].as_str(), payload["name"].as_str()];
            let name = parts.into_iter().flatten().collect::<Vec<_>>().join("__");
            let name = if name.starts_with("mcp") {
                Some(&*name)
            } else {
                parts[1]
            };
            add(AgentId::Codex, &payload["call_id"], name, input);
        }
        items(&record["messages"]).for_each(|message| self.record(message));
    }
}

fn codex_input(item: &Value) -> Option<Value> {
    match item["type"].as_str()? {
        "function_call" => parse_json(item["arguments"].as_str()?.as_bytes()).ok(),
        "custom_tool_call" => Some(item["input"].clone()),
        "local_shell_call" => Some(item["action"].clone()),
        _ => None,
    }
}
