//! What GitHub and GitLab tell a job, and what they take back from it.

use std::io::Write;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{findings, out};
use crate::enforce::report;
use crate::model::{Finding, verdict_of};
use crate::util::{env, text};

/// GitHub drops a summary of over 1 MiB.
const MAX_SUMMARY_ROWS: usize = 200;

fn event() -> Value {
    env::var("GITHUB_EVENT_PATH")
        .and_then(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok())
        .unwrap_or_default()
}

/// In a merge queue `origin/$GITHUB_BASE_REF` names nothing, and the event has the base.
pub fn base(given: String) -> String {
    let of_queue = || {
        event()["merge_group"]["base_sha"]
            .as_str()
            .map(str::to_owned)
    };
    ["", "origin/"]
        .contains(&given.as_str())
        .then(of_queue)
        .flatten()
        .unwrap_or(given)
}

/// A fork's `main` is not this repository's protected one.
pub fn is_from_fork(head: &str, base: &str) -> bool {
    let event = event();
    let repository = |side: &str| &event["pull_request"][side]["repo"]["full_name"];
    base == head
        || base.strip_prefix("origin/") == Some(head)
        || repository("head") != repository("base")
        || env::var("CI_MERGE_REQUEST_SOURCE_PROJECT_ID") != env::var("CI_MERGE_REQUEST_PROJECT_ID")
}

/// GitLab reads no annotations from a log.
pub fn annotate(found: &[Finding]) {
    found
        .iter()
        .filter(|_| env::var("GITLAB_CI").is_none())
        .for_each(|finding| out::line(&findings::annotation(finding)));
}

pub fn summarise(found: &[Finding]) -> Result<()> {
    let Some(file) = env::var("GITHUB_STEP_SUMMARY") else {
        return Ok(());
    };
    let mut page = format!(
        "## chock: {}, {}\n",
        verdict_of(found).as_str(),
        text::count(found.len(), "finding")
    );
    if !found.is_empty() {
        page += "\n| Action | Finding | What to do |\n|---|---|---|\n";
    }
    for finding in found.iter().take(MAX_SUMMARY_ROWS) {
        let cells = [
            finding.action.as_str(),
            &report::headline(finding),
            &finding.message,
        ]
        .map(|cell| text::in_markdown(&text::clip(&text::one_line(cell), 600)));
        page.extend(["| ", &cells.join(" | "), " |\n"]);
    }
    if found.len() > MAX_SUMMARY_ROWS {
        page += "\nThe job's log has the rest.\n";
    }
    let summary = std::fs::File::options()
        .append(true)
        .create(true)
        .open(file);
    summary
        .and_then(|mut summary| summary.write_all(page.as_bytes()))
        .context("cannot write the job's summary")
}
