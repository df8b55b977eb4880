//! `chock status --verify-log`. The chain has no key, so a cut tail or a rewrite shows only against a head kept elsewhere.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use serde_json::{Value, json};

use super::Line;
use crate::cli::{Exit, out};
use crate::state::log::FIRST_PREV;
use crate::util::{paths, text};

pub fn link(line: &Line) -> Option<String> {
    Some(format!(
        "{}:{}",
        line.record["seq"].as_u64()?,
        text::sha256(&line.bytes)
    ))
}

/// Each line that does not follow from the one before, with the kind of break. Lines before the first chained one are
/// from an older version and are not judged.
pub fn breaks(lines: &[Line]) -> impl Iterator<Item = (&Line, &'static str)> {
    let start = lines
        .iter()
        .position(|line| line.record["seq"].is_u64())
        .unwrap_or(lines.len());
    (start..lines.len()).filter_map(move |index| {
        let (line, before) = (
            &lines[index],
            index.checked_sub(1).map(|before| &lines[before]),
        );
        // Only rotation drops a chain's beginning, and it leaves an older half behind.
        let may_start_late = before.is_none() && line.file.to_string_lossy().ends_with(".1.jsonl");
        let kind = match line.record["seq"].as_u64() {
            _ if !line.record.is_object() => "not-json",
            None => "unchained",
            _ if may_start_late => return None,
            _ if line.record["prev"]
                != before.map_or_else(
                    || FIRST_PREV.to_owned(),
                    |before| text::sha256(&before.bytes),
                ) =>
            {
                "prev"
            }
            Some(seq)
                if seq
                    != before
                        .and_then(|before| before.record["seq"].as_u64())
                        .map_or(0, |seq| seq + 1) =>
            {
                "seq"
            }
            Some(_) => return None,
        };
        Some((line, kind))
    })
}

/// A line that a chain must hold.
#[derive(Clone)]
pub struct Head {
    link: String,
    /// The end of its log's path. Empty for any log.
    log: String,
}

impl FromStr for Head {
    type Err = &'static str;

    fn from_str(given: &str) -> Result<Self, Self::Err> {
        let (link, log) = given.split_once('@').unwrap_or((given, ""));
        let parts = link
            .split_once(':')
            .and_then(|(seq, hash)| seq.parse::<u64>().ok().zip(hex::decode(hash).ok()));
        let (seq, hash) = parts
            .filter(|(_, hash)| hash.len() == 32)
            .ok_or("give the head as --verify-log printed it")?;
        Ok(Self {
            link: format!("{seq}:{}", hex::encode(hash)),
            log: log.to_owned(),
        })
    }
}

pub fn verify(logs: &[PathBuf], head: Option<&Head>, as_json: bool) -> Result<Exit> {
    let (mut chains, mut confirmed) = (Vec::new(), head.is_none());
    for log in logs {
        let (lines, name) = (super::read(log), paths::slashed(log));
        confirmed |= head.is_some_and(|head| {
            name.ends_with(&head.log) && lines.iter().filter_map(link).any(|link| link == head.link)
        });
        let unreadable = (log.symlink_metadata().is_ok() && !log.is_file())
            .then(|| json!({"kind": "unreadable", "file": name, "line": 0}));
        let first_break = breaks(&lines)
            .next()
            .map(|(line, kind)| json!({"kind": kind, "file": line.file, "line": line.number}))
            .or(unreadable);
        chains.push(json!({
            "log": name,
            "records": lines.len(),
            "unchained_before_start": lines.iter().take_while(|line| link(line).is_none()).count(),
            "starts_at": lines.iter().find_map(|line| line.record["seq"].as_u64()),
            "head": lines.last().and_then(link),
            "intact": first_break.is_none(),
            "first_break": first_break,
        }));
    }
    let is_intact = |chain: &Value| chain["intact"] == true;
    if as_json {
        out::json(&json!({"chains": chains, "head_confirmed": head.map(|_| confirmed)}))?;
    }
    for chain in chains.iter().filter(|_| !as_json) {
        let (broken, log) = (
            &chain["first_break"],
            text::printable(super::field(chain, "log")),
        );
        let state = if is_intact(chain) {
            format!("intact, head {}", super::field(chain, "head"))
        } else {
            format!(
                "broken ({}) at line {} of {}",
                super::field(broken, "kind"),
                broken["line"],
                broken["file"]
            )
        };
        let records = text::count(
            usize::try_from(chain["records"].as_u64().unwrap_or_default())?,
            "record",
        );
        let start = chain["starts_at"]
            .as_u64()
            .map(|seq| format!(" from seq {seq}"))
            .unwrap_or_default();
        say!(
            "{}  {log}: {records}{start}, {state}",
            out::tag(if is_intact(chain) { "PASS" } else { "FAIL" })
        );
    }
    if !confirmed {
        out::error("no chain holds that head, so the log was cut or rewritten");
    }
    Ok(Exit::failing_if(
        !confirmed || !chains.iter().all(is_intact),
    ))
}
