//! `chock incident`: a timeline of the logs.

use std::collections::BTreeMap;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::{Line, Route, chain, field};
use crate::cli::{Exit, Refusal, Repo, out};
use crate::state::kept;
use crate::util::{env, paths, text, time};

/// Fields that say nothing to someone who reads a timeline.
const BOOKKEEPING: [&str; 10] = [
    "ts",
    "seq",
    "prev",
    "level",
    "chock_version",
    "route",
    "entry",
    "call_id",
    "can_ask",
    "duration_ms",
];

#[derive(Args)]
pub struct Incident {
    /// An ISO date or time, in UTC unless it has an offset, or an age such as 90m, 24h or 3d; a bare number is days
    #[arg(long, value_name = "TIME", value_parser = time::moment)]
    since: SystemTime,
    /// The same; the default is now
    #[arg(long, value_name = "TIME", value_parser = time::moment)]
    until: Option<SystemTime>,
    /// How it is written
    #[arg(long, default_value = "text", value_parser = ["text", "md", "json"])]
    format: String,
    /// Leave out who approved or stopped
    #[arg(long)]
    share: bool,
    /// Only the repository's log, or only the plugins'
    #[arg(long)]
    route: Option<Route>,
    #[command(flatten)]
    repo: Repo,
}

/// An entry's details as one line for a person.
fn described(details: &Value) -> String {
    let who = if details["actor"].is_null() {
        "agent"
    } else {
        "actor"
    };
    let labelled = [
        ("verdict", ""),
        ("policy_id", ""),
        ("rules", "for "),
        (who, "by "),
        ("target", "on "),
        ("matches", "at "),
        ("scope", "scope "),
        ("reason", "reason "),
        ("approver", "approver "),
        ("who", "by "),
        ("session_id", "session "),
    ];
    let part = |(key, label): (&str, &str)| {
        let words = match &details[key] {
            Value::Object(counts) => counts.keys().map(String::as_str).collect(),
            Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
            value => Vec::from_iter(value.as_str()),
        };
        // The start of a hash tells two targets apart, and the JSON has all of it.
        let short = |word: &str| match word.split_once("sha256:") {
            Some((name, hash)) => format!("{name}sha256:{}", text::clip(hash, 12)),
            None => word.to_owned(),
        };
        (!words.is_empty()).then(|| {
            format!(
                "{label}{}",
                words.into_iter().map(short).collect::<Vec<_>>().join(", ")
            )
        })
    };
    labelled
        .into_iter()
        .filter_map(part)
        .collect::<Vec<_>>()
        .join(" ")
}

impl Incident {
    pub fn run(self) -> Result<Exit> {
        let (root, since, until) = (self.repo.root()?, self.since, self.until);
        ensure!(
            until.is_none_or(|until| since < until),
            Refusal("--since must be before --until".into())
        );
        let is_within = |line: &Line| {
            humantime::parse_rfc3339(field(&line.record, "ts"))
                .is_ok_and(|time| time >= since && until.is_none_or(|until| time < until))
        };
        let shown = |line: &Line| {
            let from_home = || {
                Some(format!(
                    "~/{}",
                    paths::slashed(line.file.strip_prefix(env::home()?).ok()?)
                ))
            };
            line.file
                .strip_prefix(&root)
                .ok()
                .map(paths::slashed)
                .or_else(from_home)
        };
        let entry = |kind: &str, line: &Line| {
            let is_shown = |key: &str| {
                !(BOOKKEEPING.contains(&key) || (self.share && ["approver", "who"].contains(&key)))
            };
            let details: serde_json::Map<String, Value> = line
                .record
                .as_object()
                .cloned()
                .into_iter()
                .flatten()
                .filter(|(key, value)| is_shown(key) && !value.is_null())
                .collect();
            json!({"ts": line.record["ts"], "kind": kind, "file": shown(line), "line": line.number, "details": details})
        };
        let (mut entries, mut allows) = (Vec::new(), BTreeMap::<String, u64>::new());
        for log in super::logs(&root, self.route) {
            let (lines, file) = (super::read(&log), kept::file_of(&log));
            let older: Vec<Line> = kept::records(&file)
                .zip(1..)
                .map(|(record, number)| Line {
                    file: file.clone(),
                    number,
                    bytes: Vec::new(),
                    record,
                })
                .collect();
            let broken = chain::breaks(&lines)
                .filter(|(line, _)| is_within(line) || !line.record.is_object());
            entries.extend(broken.map(|(line, kind)| {
                entry(
                    if kind == "not-json" {
                        "unreadable"
                    } else {
                        "chain_break"
                    },
                    line,
                )
            }));
            for line in older.iter().chain(&lines).filter(|line| is_within(line)) {
                match (field(&line.record, "verdict"), line.record.get("override")) {
                    (_, Some(_)) => entries.push(entry("override", line)),
                    ("allow", _) => {
                        *allows
                            .entry(field(&line.record, "session_id").to_owned())
                            .or_default() += kept::weight(&line.record)
                    }
                    ("-", _) => entries.push(entry(field(&line.record, "event"), line)),
                    _ => entries.push(entry("decision", line)),
                }
            }
        }
        entries.sort_by(|a, b| field(a, "ts").cmp(field(b, "ts")));
        if self.format == "json" {
            return out::json(&json!({"entries": entries, "allows_by_session": allows}));
        }
        self.show(&entries, &allows);
        Ok(Exit::Success)
    }

    fn show(&self, entries: &[Value], allows: &BTreeMap<String, u64>) {
        let row = |entry: &Value| {
            vec![
                field(entry, "ts").into(),
                field(entry, "kind").into(),
                format!("{}:{}", field(entry, "file"), entry["line"]),
                described(&entry["details"]),
            ]
        };
        let rows: Vec<Vec<String>> = std::iter::once(out::header("time kind source what"))
            .chain(entries.iter().map(row))
            .collect();
        if self.format == "md" {
            super::markdown(&rows)
        } else {
            out::table(rows)
        }
        let counted = |(session, calls): (&String, &u64)| match session.as_str() {
            "-" => format!("{calls} outside any session"),
            _ => format!("{calls} in session {}", text::printable(session)),
        };
        if !allows.is_empty() {
            say!(
                "\nPlain allows: {}",
                allows.iter().map(counted).collect::<Vec<_>>().join(", ")
            );
        }
    }
}
