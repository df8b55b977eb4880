//! The decision log: one JSON object a line, each holding the hash of the line before. It holds no file content and no
//! command text, and a failure to write it never changes a verdict.

use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::secrets::redact;
use crate::util::{env, paths, private, text};

pub const FIRST_PREV: &str = "0000000000000000000000000000000000000000000000000000000000000000";
const SETTINGS_FILE: &str = "chock-log.json";
const DEFAULT_MAX_BYTES: u64 = 1 << 20;
/// More than the longest line that is written, so the last one is always read whole.
const TAIL_BYTES: u64 = 1 << 15;

pub type Record = Map<String, Value>;

#[derive(Default, Deserialize)]
struct Settings {
    level: Option<String>,
    max_bytes: Option<u64>,
}

pub struct Log {
    file: PathBuf,
    route: &'static str,
    root: PathBuf,
}

/// Lines that are written when this is dropped, so that an edge can answer first.
pub struct Pending(pub Log, pub Vec<Record>);

impl Drop for Pending {
    fn drop(&mut self) {
        self.0.append(std::mem::take(&mut self.1));
    }
}

/// Where the log's older half is.
pub fn rotated(file: &Path) -> PathBuf {
    file.with_extension("1.jsonl")
}

pub fn record(fields: Value) -> Record {
    if let Value::Object(fields) = fields {
        fields
    } else {
        Record::new()
    }
}

/// A command by its program and hash alone.
pub fn command_target(line: &str) -> String {
    let is_plain = |word: &&str| {
        word.len() <= 15
            && word
                .chars()
                .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c))
    };
    format!(
        "{} sha256:{}",
        line.split_whitespace()
            .next()
            .filter(is_plain)
            .unwrap_or("-"),
        text::sha256(line)
    )
}

pub fn file_target(path: &str) -> String {
    if paths::is_absolute(path) {
        format!("outside:sha256:{}", text::sha256(path))
    } else {
        redact::excerpt(path, 200)
    }
}

impl Log {
    pub fn of_repository(root: &Path) -> Self {
        Self {
            file: root.join(paths::LOG),
            route: "sync",
            root: root.to_owned(),
        }
    }

    /// Plugins have no repository of their own to log in.
    pub fn of_plugin(agent: &str, root: &Path) -> Option<Self> {
        Some(Self {
            file: env::user_dir()?
                .join("log")
                .join(agent)
                .join("events.jsonl"),
            route: "plugin",
            root: root.to_owned(),
        })
    }

    /// The level, and the size at which the file is rotated.
    fn settings(&self) -> (String, u64) {
        let read = |dir: PathBuf| {
            serde_json::from_str::<Settings>(&private::read(&dir.join(SETTINGS_FILE))?).ok()
        };
        let settings = read(self.root.join(".chock"))
            .or_else(|| read(env::user_dir()?))
            .unwrap_or_default();
        let switched_off = env::var("CHOCK_GATE_LOG")
            .filter(|value| value == "0")
            .map(|_| "off".to_owned());
        let levels = [env::var("CHOCK_LOG_LEVEL"), switched_off, settings.level];
        let level = levels
            .into_iter()
            .flatten()
            .map(|level| level.to_lowercase())
            .find(|level| text::listed("off info debug", level));
        let max_bytes = settings
            .max_bytes
            .unwrap_or(DEFAULT_MAX_BYTES)
            .clamp(1 << 16, 1 << 30);
        (level.unwrap_or_else(|| "info".into()), max_bytes)
    }

    /// Whether this session has a line from no later than `time`.
    pub fn has_seen(&self, session: &str, time: &str) -> bool {
        let text: String = [rotated(&self.file), self.file.clone()]
            .iter()
            .filter_map(|file| private::read(file))
            .collect();
        let lines = text.lines().filter(|line| line.contains(session));
        let mut records = lines.filter_map(|line| serde_json::from_str::<Value>(line).ok());
        records.any(|record| {
            record["session_id"] == session
                && record["ts"].as_str().is_some_and(|seen| seen <= time)
        })
    }

    /// A line that is no verdict, such as a session's start.
    pub fn note(&self, fields: Value) {
        self.append(vec![record(fields)]);
    }

    fn append(&self, mut records: Vec<Record>) {
        let (level, max_bytes) = self.settings();
        if level != "debug" {
            records
                .iter_mut()
                .for_each(|record| _ = record.shift_remove("trace"));
        }
        if level != "off" {
            records
                .iter_mut()
                .flat_map(Record::values_mut)
                .for_each(redact::outgoing_strings);
            let _ = self.try_append(records, &level, max_bytes);
        }
    }

    fn try_append(&self, records: Vec<Record>, level: &str, max_bytes: u64) -> Result<()> {
        let held = private::lock(&self.file.with_extension("jsonl.lock"));
        let mut file = private::open(&self.file)?;
        let size = file.metadata()?.len();
        let tail = if size == 0 && rotated(&self.file).is_file() {
            tail_of(&mut private::open(&rotated(&self.file))?)?
        } else {
            tail_of(&mut file)?
        };
        let mut out = String::from(
            if tail.last().is_some_and(|byte| *byte != b'\n') && size > 0 {
                "\n"
            } else {
                ""
            },
        );
        if held.is_ok() && size > max_bytes {
            super::kept::absorb(&self.file, &rotated(&self.file))?;
            std::fs::rename(&self.file, rotated(&self.file))?;
            (file, out) = (private::open(&self.file)?, String::new());
        }
        let last = tail
            .strip_suffix(b"\n")
            .unwrap_or(&tail)
            .rsplit(|byte| *byte == b'\n')
            .next()
            .filter(|line| !line.is_empty());
        let previous: Option<Value> = last.and_then(|line| serde_json::from_slice(line).ok());
        let (mut seq, mut prev) = (
            previous
                .as_ref()
                .and_then(|line| line["seq"].as_u64())
                .map_or(0, |seq| seq + 1),
            last.map_or_else(|| FIRST_PREV.into(), text::sha256),
        );
        for fields in records {
            // A client that runs two hook files shows the same call to both.
            let is_repeat = |line: &Value| {
                ["call_id", "session_id", "target", "policy_id", "verdict"]
                    .iter()
                    .all(|key| fields.get(*key) == line.get(key))
            };
            if fields.contains_key("call_id")
                && previous
                    .as_ref()
                    .is_some_and(|line| is_repeat(line) && line.get("entry") != fields.get("entry"))
            {
                continue;
            }
            let mut line = record(
                json!({"ts": text::timestamp(), "route": self.route, "level": level, "chock_version": env!("CARGO_PKG_VERSION")}),
            );
            line.extend(fields);
            line.extend(record(if held.is_ok() {
                json!({"seq": seq, "prev": prev})
            } else {
                json!({"unchained": "lock"})
            }));
            let line = serde_json::to_string(&line)?;
            (seq, prev) = (seq + 1, text::sha256(&line));
            out.extend([&line, "\n"]);
        }
        // Half a line, as a full disk leaves, would break the chain.
        let start = if size > max_bytes && held.is_ok() {
            0
        } else {
            size
        };
        Ok(file
            .write_all(out.as_bytes())
            .inspect_err(|_| _ = held.as_ref().map(|_| file.set_len(start)))?)
    }
}

/// The end of the file, reaching back at least to the start of its last line.
fn tail_of(file: &mut std::fs::File) -> Result<Vec<u8>> {
    let (size, mut tail) = (file.metadata()?.len(), Vec::new());
    for window in [1024, TAIL_BYTES] {
        tail.resize(usize::try_from(window.min(size))?, 0);
        file.seek(SeekFrom::Start(size.saturating_sub(window)))?;
        file.read_exact(&mut tail)?;
        if size <= window || tail[..tail.len() - 1].contains(&b'\n') {
            break;
        }
    }
    Ok(tail)
}
