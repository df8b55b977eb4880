//! What outlives the log's rotation: every line that says something happened, and a count of the allowed calls.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::util::{private, time};

const KEPT_SECONDS: u64 = 400 * 24 * 3600;
/// A flood of refusals costs the oldest ones their place.
const MAX_BYTES: u64 = 64 << 20;
/// Allowed calls that agree in these, and in the hour, become one line with a `count`.
const COUNTED_BY: [&str; 10] = [
    "route",
    "level",
    "plugin",
    "agent",
    "actor",
    "surface",
    "event",
    "verdict",
    "reason",
    "duration_ms",
];

pub fn file_of(log: &Path) -> PathBuf {
    log.with_extension("kept.jsonl")
}

/// How many lines of the log a record stands for.
pub fn weight(record: &Value) -> u64 {
    record["count"].as_u64().unwrap_or(1)
}

/// The records of a file, one at a time. A line that is not JSON is passed over.
pub fn records(file: &Path) -> impl Iterator<Item = Value> + use<> {
    let is_plain = file.symlink_metadata().is_ok_and(|found| found.is_file());
    let lines = is_plain
        .then(|| std::fs::File::open(file).ok())
        .flatten()
        .into_iter()
        .flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
    lines
        .filter_map(|line| serde_json::from_slice::<Value>(&line).ok())
        .filter(Value::is_object)
}

/// In the order of time. Memory grows with what happened, not with the number of calls.
pub fn condensed(records: impl Iterator<Item = Value>) -> Vec<Value> {
    let (mut kept, mut counted) = (Vec::new(), BTreeMap::<String, Value>::new());
    for record in records {
        if record["reason"] != "no-rule" {
            kept.push(record);
            continue;
        }
        let fields = COUNTED_BY
            .iter()
            .filter_map(|key| Some(((*key).to_owned(), record.get(key)?.clone())));
        let line = Value::Object(fields.collect());
        let hour = record["ts"]
            .as_str()
            .and_then(|time| time.get(..13))
            .unwrap_or_default();
        let line = counted.entry(format!("{hour}{line}")).or_insert(line);
        line["count"] = (line["count"].as_u64().unwrap_or(0) + weight(&record)).into();
        line["ts"] = record["ts"].clone();
    }
    kept.extend(counted.into_values());
    kept.sort_by(|a, b| a["ts"].as_str().cmp(&b["ts"].as_str()));
    kept
}

/// Keeps what matters of `older`, which rotation is about to replace.
pub fn absorb(log: &Path, older: &Path) -> Result<()> {
    let file = file_of(log);
    let rendered = |records: &[Value]| {
        records
            .iter()
            .flat_map(|record| [record.to_string(), "\n".into()])
            .collect::<String>()
    };
    let mut kept = private::open(&file)?;
    kept.write_all(rendered(&condensed(records(older))).as_bytes())?;
    // It is rewritten only once a month's lines have expired.
    let is_before = |record: &Value, age: u64| {
        record["ts"].as_str() < Some(&time::stamp(time::now().saturating_sub(age)))
    };
    let is_too_large = kept.metadata()?.len() > MAX_BYTES;
    if is_too_large
        || records(&file)
            .next()
            .is_some_and(|first| is_before(&first, KEPT_SECONDS + 30 * 24 * 3600))
    {
        let skipped = if is_too_large {
            records(&file).count() / 2
        } else {
            0
        };
        let rest = records(&file)
            .skip(skipped)
            .filter(|record| !is_before(record, KEPT_SECONDS));
        private::write(
            &file,
            rest.flat_map(|record| [record.to_string(), "\n".into()])
                .collect::<String>()
                .as_bytes(),
        )?;
    }
    Ok(())
}
