//! Reading the decision log: `chock status --only log`, and what `doctor` and `incident` share with it.

mod chain;
pub mod incident;
pub mod witness;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::{Exit, out};
use crate::check::BUDGET;
use crate::model::Verdict;
use crate::plan::Part;
use crate::state::kept;
use crate::state::log::rotated;
use crate::util::{env, paths, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Route {
    Sync,
    Plugin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Grouping {
    Policy,
    Rule,
    Agent,
    Event,
}

pub struct Line {
    pub file: PathBuf,
    pub number: usize,
    pub bytes: Vec<u8>,
    /// Null when the line is not JSON.
    pub record: Value,
}

/// The repository's log and each plugin's, whether or not they exist.
fn logs(root: &Path, route: Option<Route>) -> Vec<PathBuf> {
    let folders = env::user_dir()
        .and_then(|dir| std::fs::read_dir(dir.join("log")).ok())
        .into_iter()
        .flatten()
        .flatten();
    let mut plugins: Vec<PathBuf> = folders
        .map(|folder| folder.path().join("events.jsonl"))
        .filter(|log| log.exists() && route != Some(Route::Sync))
        .collect();
    plugins.sort_unstable();
    (route != Some(Route::Plugin))
        .then(|| root.join(paths::LOG))
        .into_iter()
        .chain(plugins)
        .collect()
}

/// The older half first.
fn read(log: &Path) -> Vec<Line> {
    let of_file = |file: PathBuf| {
        let bytes = Some(&file)
            .filter(|file| file.is_file())
            .and_then(|file| std::fs::read(file).ok())
            .unwrap_or_default();
        let lines = bytes
            .split_inclusive(|byte| *byte == b'\n')
            .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
            .zip(1..);
        lines
            .map(|(bytes, number)| Line {
                file: file.clone(),
                number,
                bytes: bytes.to_vec(),
                record: serde_json::from_slice(bytes).unwrap_or_default(),
            })
            .collect::<Vec<_>>()
    };
    [rotated(log), log.to_owned()]
        .into_iter()
        .flat_map(of_file)
        .collect()
}

pub fn read_all(root: &Path, route: Option<Route>) -> Vec<Line> {
    logs(root, route).iter().flat_map(|log| read(log)).collect()
}

/// All that the logs know, from before their rotation too, with the allowed calls counted rather than listed.
pub fn digest(root: &Path, route: Option<Route>, admits: impl Fn(&Value) -> bool) -> Vec<Line> {
    let of_log = |log: PathBuf| {
        let records = [kept::file_of(&log), rotated(&log), log.clone()]
            .into_iter()
            .flat_map(|file| kept::records(&file));
        let line = move |record| Line {
            file: log.clone(),
            number: 0,
            bytes: Vec::new(),
            record,
        };
        kept::condensed(records.filter(&admits))
            .into_iter()
            .map(line)
    };
    logs(root, route).into_iter().flat_map(of_log).collect()
}

/// The time of the oldest line that is left.
pub fn begins(root: &Path, route: Option<Route>) -> Option<String> {
    let first = |log: &PathBuf| {
        [kept::file_of(log), rotated(log), log.clone()]
            .iter()
            .find_map(|file| Some(kept::records(file).next()?["ts"].as_str()?.to_owned()))
    };
    logs(root, route).iter().filter_map(first).min()
}

fn total<'r>(records: impl IntoIterator<Item = &'r &'r Value>) -> u64 {
    records.into_iter().map(|record| kept::weight(record)).sum()
}

fn field<'r>(record: &'r Value, key: &str) -> &'r str {
    record[key].as_str().unwrap_or("-")
}

fn markdown(rows: &[Vec<String>]) {
    for (index, row) in rows.iter().enumerate() {
        let escaped = |cell: &String| text::in_markdown(cell);
        say!(
            "| {} |",
            row.iter().map(escaped).collect::<Vec<_>>().join(" | ")
        );
        if index == 0 {
            say!("{}|", "|---".repeat(row.len()));
        }
    }
}

#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "command-line switches")]
#[command(next_help_heading = "Log")]
pub struct View {
    /// Only this policy
    #[arg(long, value_name = "ID")]
    policy: Option<String>,
    /// Only since then: an age such as 7d or 24h, a number of days, or a date
    #[arg(long, value_name = "TIME", value_parser = crate::util::time::moment)]
    since: Option<SystemTime>,
    /// Only this verdict
    #[arg(long)]
    verdict: Option<Verdict>,
    /// Only lines written at this level
    #[arg(long, value_parser = ["info", "debug"])]
    level: Option<String>,
    /// Only the repository's log, or only the plugins'
    #[arg(long)]
    route: Option<Route>,
    /// Only this plugin or bundle
    #[arg(long, value_name = "NAME")]
    plugin: Option<String>,
    /// Count by this, with the three files seen most
    #[arg(long)]
    by: Option<Grouping>,
    /// Rates, latency, faults and heartbeats
    #[arg(long)]
    summary: bool,
    /// Print new lines as they come
    #[arg(long)]
    follow: bool,
    /// Check each hash chain; exit 1 at a break
    #[arg(long)]
    verify_log: bool,
    /// A head kept elsewhere, which the chain must hold
    #[arg(long, value_name = "SEQ:SHA256[@LOG]", requires = "verify_log")]
    head: Option<chain::Head>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print a Markdown table
    #[arg(long, value_parser = ["md"])]
    format: Option<String>,
}

impl View {
    pub fn is_asked_for(&self) -> bool {
        self.verify_log || self.summary || self.follow || self.by.is_some()
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn is_for_programs(&self) -> bool {
        self.json || self.format.is_some()
    }

    fn admits(&self, record: &Value) -> bool {
        let wanted = [
            ("policy_id", self.policy.as_deref()),
            ("verdict", self.verdict.map(Verdict::as_str)),
            ("level", self.level.as_deref()),
            ("plugin", self.plugin.as_deref()),
        ];
        let time = || humantime::parse_rfc3339(field(record, "ts"));
        record.is_object()
            && wanted
                .iter()
                .all(|(key, value)| value.is_none_or(|value| record[key] == value))
            && self
                .since
                .is_none_or(|since| time().is_ok_and(|time| time >= since))
    }

    pub fn run(&self, root: &Path) -> Result<Exit> {
        if self.verify_log {
            return chain::verify(&logs(root, self.route), self.head.as_ref(), self.json);
        }
        if self.follow {
            self.follow(root, &read_all(root, self.route));
        }
        let (lines, begins) = (
            digest(root, self.route, |record| self.admits(record)),
            begins(root, self.route),
        );
        let records: Vec<&Value> = lines.iter().map(|line| &line.record).collect();
        let rows = if self.summary {
            vec![summary(&records)]
        } else {
            self.groups(&records)
        };
        let installed = Part::ALL
            .iter()
            .filter_map(|part| crate::engine::installed_plan(root, *part).ok())
            .flat_map(|plan| plan.gates)
            .map(|gate| gate.policy);
        let is_silent = |id: &String| {
            self.policy.as_ref().is_none_or(|only| only == id)
                && !records.iter().any(|record| record["policy_id"] == *id)
        };
        let silent: std::collections::BTreeSet<String> = installed.filter(is_silent).collect();
        if self.json {
            return out::json(&if self.summary {
                rows[0].clone()
            } else {
                json!({"summary": rows, "silent": silent, "events": total(&records), "begins": begins})
            });
        }
        let shown = |value: &Value| {
            value.as_str().map_or_else(
                || {
                    if value.is_null() {
                        "-".into()
                    } else {
                        value.to_string()
                    }
                },
                str::to_owned,
            )
        };
        let fields = |row: &Value| row.as_object().cloned().unwrap_or_default();
        let header = rows.first().map(|row| {
            fields(row)
                .keys()
                .map(|key| key.replace("_id", "").replace('_', " "))
                .collect()
        });
        let mut table: Vec<Vec<String>> = header
            .into_iter()
            .chain(
                rows.iter()
                    .map(|row| fields(row).values().map(shown).collect()),
            )
            .collect();
        if self.summary {
            table = table[0]
                .iter()
                .zip(&table[1])
                .map(|(name, value)| vec![name.clone(), value.clone()])
                .collect();
        }
        match () {
            () if table.is_empty() && begins.is_none() => say!("Nothing is logged yet."),
            () if table.is_empty() => say!("No decision matches."),
            () if self.format.is_some() => markdown(&table),
            () => out::table(table),
        }
        begins
            .iter()
            .for_each(|time| say!("\nThe log begins at {}.", text::printable(time)));
        if self.route.is_none() && records.iter().any(|record| record["route"] == "plugin") {
            say!(
                "\nThis counts what plugins logged in any folder. `--route sync` shows this repository's hooks alone."
            );
        }
        if !silent.is_empty() && !self.summary {
            say!(
                "\nNever fired: {}",
                silent.into_iter().collect::<Vec<_>>().join(", ")
            );
        }
        Ok(Exit::Success)
    }

    fn groups(&self, records: &[&Value]) -> Vec<Value> {
        let mut groups: BTreeMap<(String, &str), Vec<&Value>> = BTreeMap::new();
        for record in records
            .iter()
            .filter(|record| record["verdict"].is_string())
        {
            let keys = match self.by {
                None | Some(Grouping::Policy) => vec![field(record, "policy_id").to_owned()],
                Some(Grouping::Agent) => vec![
                    record["agent"]
                        .as_str()
                        .unwrap_or(field(record, "actor"))
                        .to_owned(),
                ],
                Some(Grouping::Event) => vec![field(record, "event").to_owned()],
                Some(Grouping::Rule) => record["rules"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(rule, _)| format!("{}/{rule}", field(record, "policy_id")))
                    .collect(),
            };
            for key in keys {
                groups
                    .entry((
                        key,
                        if self.by.is_none() {
                            field(record, "surface")
                        } else {
                            ""
                        },
                    ))
                    .or_default()
                    .push(record);
            }
        }
        let row = |((key, surface), records): ((String, &str), Vec<&Value>)| {
            let with = |verdict: &'static str| {
                records
                    .iter()
                    .filter(move |record| record["verdict"] == verdict)
            };
            let mut files: BTreeMap<&str, usize> = BTreeMap::new();
            for place in records
                .iter()
                .filter_map(|record| record["matches"].as_array())
                .flatten()
                .filter_map(Value::as_str)
            {
                *files
                    .entry(place.rsplit_once(':').map_or(place, |(path, _)| path))
                    .or_default() += 1;
            }
            let mut top: Vec<&str> = files.keys().copied().collect();
            top.sort_by_key(|path| std::cmp::Reverse(files[path]));
            let mut row = if self.by.is_none() {
                json!({"policy_id": key, "surface": surface})
            } else {
                json!({"group": key, "top_files": top[..top.len().min(3)].join(" ")})
            };
            row["events"] = total(&records).into();
            for verdict in ["allow", "block", "ask", "warn"] {
                row[verdict] = total(with(verdict)).into();
            }
            row["would_block"] = records
                .iter()
                .filter(|record| record["would_block"] == true)
                .count()
                .into();
            row["last_block"] = json!(with("block").next_back().map(|record| &record["ts"]));
            row
        };
        groups.into_iter().map(row).collect()
    }

    fn follow(&self, root: &Path, earlier: &[Line]) -> ! {
        let mut seen: std::collections::HashSet<Vec<u8>> =
            earlier.iter().map(|line| line.bytes.clone()).collect();
        loop {
            std::thread::sleep(Duration::from_millis(500));
            let lines = read_all(root, self.route);
            lines
                .iter()
                .filter(|line| !seen.contains(&line.bytes) && self.admits(&line.record))
                .for_each(|line| say!("{}", line.record));
            seen = lines.into_iter().map(|line| line.bytes).collect();
        }
    }
}

fn summary(records: &[&Value]) -> Value {
    let count =
        |key: &str, value: Value| total(records.iter().filter(|record| record[key] == value));
    let mut durations: Vec<(u64, u64)> = records
        .iter()
        .filter_map(|record| Some((record["duration_ms"].as_u64()?, kept::weight(record))))
        .collect();
    durations.sort_unstable();
    let percentile = |percent: u64| {
        let (rank, mut seen) = (
            durations
                .iter()
                .map(|(_, calls)| calls)
                .sum::<u64>()
                .saturating_sub(1)
                * percent
                / 100,
            0,
        );
        durations
            .iter()
            .find(|(_, calls)| {
                seen += calls;
                seen > rank
            })
            .map(|(duration, _)| *duration)
    };
    let decisions = total(
        records
            .iter()
            .filter(|record| record["verdict"].is_string()),
    );
    json!({
        "events": total(records), "decisions": decisions,
        "allow": count("verdict", "allow".into()), "block": count("verdict", "block".into()),
        "ask": count("verdict", "ask".into()), "warn": count("verdict", "warn".into()),
        "blocks_per_1000": (count("verdict", "block".into()) * 1000).checked_div(decisions),
        "would_block": count("would_block", true.into()), "faults": count("reason", "fault".into()),
        "heartbeats": count("event", "session_start".into()),
        "median_ms": percentile(50), "p99_ms": percentile(99), "slowest_ms": percentile(100), "budget_ms": BUDGET.as_millis(),
    })
}
