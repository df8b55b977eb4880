//! Who is acting, and what they hand over to be judged.

use std::path::PathBuf;

use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Actor {
    Person,
    /// By its client's name, or the variable that gave it away.
    Agent(String),
}

#[derive(Debug, Clone, Default)]
pub struct Session {
    pub id: String,
    pub tool_use_id: Option<String>,
}

impl Session {
    /// The id as a file name.
    pub fn file_stem(&self) -> String {
        let kept: String = self
            .id
            .chars()
            .filter(|c| c.is_ascii_alphanumeric() || "._-".contains(*c))
            .collect();
        let stem: String = kept.trim_start_matches('.').chars().take(128).collect();
        if stem.is_empty() {
            "unknown".into()
        } else {
            stem
        }
    }
}

/// What a piece of text is to the conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The strings of a call, on their way to a tool.
    Argument,
    Prompt,
    /// What a tool returned.
    Result,
}

#[derive(Debug, Clone)]
pub struct ToolCall {
    pub tool: String,
    pub input: Value,
}

impl ToolCall {
    pub fn shell(tool: &str, line: &str) -> Self {
        Self {
            tool: tool.to_owned(),
            input: serde_json::json!({"command": line}),
        }
    }
}

#[derive(Debug, Clone)]
pub struct CommitMessage {
    /// As git hands it over, comment lines included.
    pub text: String,
    pub file: PathBuf,
}

/// One line of what git tells `pre-push`.
#[derive(Debug, Clone)]
pub struct RefUpdate {
    pub local_ref: String,
    pub local_id: String,
    pub remote_ref: String,
    pub remote_id: String,
    /// The remote has no branch yet.
    pub first_push: bool,
}

impl RefUpdate {
    pub fn parse(line: &str) -> Option<Self> {
        // The local side is whatever was typed, and may hold spaces.
        let mut fields = line.trim().rsplitn(4, ' ').map(str::to_owned);
        Some(Self {
            remote_id: fields.next()?,
            remote_ref: fields.next()?,
            local_id: fields.next()?,
            local_ref: fields.next()?,
            first_push: false,
        })
    }

    pub fn deletes(&self) -> bool {
        self.local_id.bytes().all(|digit| digit == b'0')
    }

    pub fn creates(&self) -> bool {
        self.remote_id.bytes().all(|digit| digit == b'0')
    }
}
