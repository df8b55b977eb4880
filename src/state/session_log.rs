//! The record of one agent session's tool calls, for gates that depend on what came before.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::{Session, ToolCall};
use crate::secrets::redact::excerpt;
use crate::util::{paths, private, text};

const KEPT_RECORDS: usize = 500;
const REPEAT_WINDOW: usize = 8;
const FIELD_CHARACTERS: usize = 300;

/// Fields are in sorted order, as scripts written for this log expect.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub input: Summary,
    /// `blocked` or nothing before a call; `ok` or `error` after it.
    pub outcome: Option<String>,
    /// `pre` or `post`.
    pub phase: String,
    pub session_id: String,
    pub tool: String,
    pub tool_use_id: Option<String>,
    pub ts: String,
}

impl Record {
    pub fn failed(&self) -> bool {
        self.outcome.as_deref() == Some("error")
    }
}

/// What a call was about, without its content.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

impl Summary {
    pub fn of(input: &Value) -> Self {
        let field = |keys: &[&str]| keys.iter().find_map(|key| input[key].as_str());
        let without_values = |command: &str| {
            let masked = |word: &str| match word.split_once('=') {
                Some((name, _)) if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
                    format!("{name}=***")
                }
                _ => word.to_owned(),
            };
            command
                .lines()
                .next()
                .unwrap_or_default()
                .split(' ')
                .map(masked)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let bare_url = |url: &str| {
            url::Url::parse(url)
                .ok()
                .map(|url| format!("{}{}", url.origin().ascii_serialization(), url.path()))
        };
        Self {
            command: field(&["command", "cmd"])
                .map(|command| excerpt(&without_values(command), FIELD_CHARACTERS)),
            path: field(&["file_path", "filePath", "path", "notebook_path"])
                .map(|path| text::clip(path, FIELD_CHARACTERS).into_owned()),
            url: field(&["url"])
                .and_then(bare_url)
                .map(|url| excerpt(&url, FIELD_CHARACTERS)),
        }
    }
}

pub fn location(root: &Path, session: &Session) -> PathBuf {
    root.join(paths::STATE)
        .join(format!("{}.jsonl", session.file_stem()))
}

pub struct History(String);

impl History {
    pub fn of(root: &Path, session: &Session) -> Self {
        Self(private::read(&location(root, session)).unwrap_or_default())
    }

    /// The records of one phase whose line holds this value, newest first. Each is parsed only when it is reached, since
    /// this runs on every call.
    pub fn mentioning(&self, phase: &str, value: &str) -> impl Iterator<Item = Record> {
        let finder =
            |text: &str| memchr::memmem::Finder::new(&Value::from(text).to_string()).into_owned();
        let (wanted, of_phase, bytes) = (finder(value), finder(phase), self.0.as_bytes());
        let mut starts: Vec<usize> = of_phase
            .find_iter(bytes)
            .map(|at| memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1))
            .collect();
        starts.dedup();
        let lines = starts
            .into_iter()
            .rev()
            .filter_map(|start| self.0[start..].lines().next());
        let records = lines
            .filter(move |line| wanted.find(line.as_bytes()).is_some())
            .filter_map(|line| serde_json::from_str::<Record>(line).ok());
        records.filter(move |record| record.phase == phase)
    }
}

pub fn append(
    root: &Path,
    session: &Session,
    call: &ToolCall,
    phase: &str,
    outcome: Option<&str>,
) -> Result<()> {
    let (file, mut earlier) = (location(root, session), String::new());
    let mut log = private::open(&file)?;
    log.read_to_string(&mut earlier)?;
    let is_same_call =
        |record: Record| record.phase == phase && record.tool_use_id == session.tool_use_id;
    let has_same_id = |line: &&str| {
        session
            .tool_use_id
            .as_ref()
            .is_some_and(|id| line.contains(id.as_str()))
    };
    let recent = earlier
        .lines()
        .rev()
        .take(REPEAT_WINDOW)
        .filter(has_same_id);
    if recent
        .filter_map(|line| serde_json::from_str(line).ok())
        .any(is_same_call)
    {
        return Ok(());
    }
    let record = Record {
        input: Summary::of(&call.input),
        outcome: outcome.map(str::to_owned),
        phase: phase.to_owned(),
        session_id: session.file_stem(),
        tool: call.tool.clone(),
        tool_use_id: session.tool_use_id.clone(),
        ts: text::timestamp(),
    };
    let line = serde_json::to_string(&record)? + "\n";
    // The oldest fifth goes at once, so that most calls only append.
    match memchr::memchr_iter(b'\n', earlier.as_bytes()).nth(KEPT_RECORDS - 1) {
        Some(_) => private::write(
            &file,
            earlier
                .split_inclusive('\n')
                .skip(KEPT_RECORDS / 5)
                .chain([line.as_str()])
                .collect::<String>()
                .as_bytes(),
        ),
        None => Ok(log.write_all(line.as_bytes())?),
    }
}
