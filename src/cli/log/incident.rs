//! `chock incident`: a timeline of the logs.

use std::collections::BTreeMap;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::{Line, Route, chain, field};
use crate::cli::{Exit, Refusal, Repo, out, refusal};
use crate::{env, paths};

/// Fields that say nothing to someone who reads a timeline.
const BOOKKEEPING: [&str; 10] =
    ["ts", "seq", "prev", "level", "chock_version", "route", "entry", "call_id", "can_ask", "duration_ms"];

#[derive(Args)]
pub struct Incident {
    /// An ISO date or time in UTC, or an age such as 90m, 24h or 3d
    #[arg(long, value_name = "TIME")]
    since: String,
    /// The same; the default is now
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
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

fn moment(given: &str) -> Result<SystemTime> {
    let ago = humantime::parse_duration(given).ok().and_then(|age| SystemTime::now().checked_sub(age));
    let completed = ["", ":00", "T00:00:00"]
        .iter()
        .find_map(|rest| humantime::parse_rfc3339_weak(&format!("{}{rest}", given.trim_end_matches('Z'))).ok());
    completed
        .or(ago)
        .ok_or_else(|| refusal(format!("`{given}` is not a time; write 2026-01-31, 2026-01-31T09:30:00Z or 24h")))
}

impl Incident {
    pub fn run(self) -> Result<Exit> {
        let (root, since, until) =
            (self.repo.root()?, moment(&self.since)?, self.until.as_deref().map(moment).transpose()?);
        ensure!(until.is_none_or(|until| since < until), Refusal("--since must be before --until".into()));
        let is_within = |line: &Line| {
            humantime::parse_rfc3339(field(&line.record, "ts"))
                .is_ok_and(|time| time >= since && until.is_none_or(|until| time < until))
        };
        let shown = |line: &Line| {
            let from_home = || Some(format!("~/{}", paths::slashed(line.file.strip_prefix(env::home()?).ok()?)));
            line.file.strip_prefix(&root).ok().map(paths::slashed).or_else(from_home)
        };
        let entry = |kind: &str, line: &Line| {
            let is_shown =
                |key: &str| !(BOOKKEEPING.contains(&key) || (self.share && ["approver", "who"].contains(&key)));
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
        let (mut entries, mut allows) = (Vec::new(), BTreeMap::<String, usize>::new());
        for lines in super::logs(&root, self.route).iter().map(|log| super::read(log)) {
            let broken = chain::breaks(&lines).filter(|(line, _)| is_within(line) || !line.record.is_object());
            entries.extend(
                broken.map(|(line, kind)| entry(if kind == "not-json" { "unreadable" } else { "chain_break" }, line)),
            );
            for line in lines.iter().filter(|line| is_within(line)) {
                match (field(&line.record, "verdict"), line.record.get("override")) {
                    (_, Some(_)) => entries.push(entry("override", line)),
                    ("allow", _) => *allows.entry(field(&line.record, "session_id").to_owned()).or_default() += 1,
                    ("-", _) => entries.push(entry(field(&line.record, "event"), line)),
                    _ => entries.push(entry("decision", line)),
                }
            }
        }
        entries.sort_by(|a, b| field(a, "ts").cmp(field(b, "ts")));
        if self.format == "json" {
            return out::json(&json!({"entries": entries, "allows_by_session": allows}));
        }
        let row = |entry: &Value| {
            let keys =
                ["verdict", "policy_id", "rules", "actor", "target", "matches", "scope", "reason", "approver", "who"];
            let what = keys
                .iter()
                .filter_map(|key| entry["details"].get(key))
                .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
            vec![
                field(entry, "ts").into(),
                field(entry, "kind").into(),
                format!("{}:{}", field(entry, "file"), entry["line"]),
                what.collect::<Vec<_>>().join(" "),
            ]
        };
        let rows: Vec<Vec<String>> =
            std::iter::once(out::header("time kind source what")).chain(entries.iter().map(row)).collect();
        if self.format == "md" {
            super::markdown(&rows)
        } else {
            out::table(rows)
        }
        say!("\nPlain allows by session: {}", json!(allows));
        Ok(Exit::Success)
    }
}
