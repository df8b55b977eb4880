//! The set-up files of cloud agents, which start on a machine that has no chock. Each gains one run of the install script.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::block::{self, Block, HASH_MARKERS};
use super::managed::Managed;
use super::{json, settings};
use crate::util::paths::{INSTALL, INSTALLER};
use crate::util::yaml::Document;

const JOB: &str = "copilot-setup-steps";
const CHECKOUT: &str = "- uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2\n  with:\n    persist-credentials: false\n";
const NEW_WORKFLOW: &str = "name: Copilot setup steps\n\non: workflow_dispatch\n\npermissions:\n  contents: read\n\njobs:\n  copilot-setup-steps:\n    runs-on: ubuntu-latest\n    steps:\n";

pub fn files(wanted: bool) -> [Managed; 3] {
    [
        Managed::new(
            format!(".github/workflows/{JOB}.yml"),
            wanted,
            copilot,
            |text| {
                Ok(Some(Block::new(HASH_MARKERS, "").remove(text)?)
                    .filter(|rest| rest != NEW_WORKFLOW)
                    .unwrap_or_default())
            },
        ),
        Managed::new(
            ".cursor/environment.json",
            wanted,
            |text| cursor(text, true),
            |text| cursor(text, false),
        ),
        Managed::new(".claude/settings.json", wanted, claude, |text| {
            json::remove_entries_where(text, &|command| command.contains(INSTALLER))
        }),
    ]
}

/// A step at the end of the job, after a checkout if the job has none.
fn copilot(text: &str) -> Result<String> {
    let text = if text.trim().is_empty() {
        NEW_WORKFLOW
    } else {
        text
    };
    if text.contains(INSTALLER) {
        return Ok(text.to_owned());
    }
    let steps = |text: &str| {
        Ok::<_, anyhow::Error>(settings::value_of(text)?["jobs"][JOB]["steps"].clone())
    };
    let (before, by_hand) = (steps(text)?, || {
        format!("1: add a step that runs `{INSTALL}` to the job {JOB} by hand")
    });
    let key = Document::parse("", text.as_bytes())?.line_of(&["jobs", JOB, "steps"]);
    let depth = |line: &str| line.len() - line.trim_start().len();
    let mut lines = block::lines(text)
        .skip(key - 1)
        .filter(|(line, _)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let (key_line, key_range) = lines.next().with_context(by_hand)?;
    let list: Vec<_> = lines
        .take_while(|(line, _)| {
            depth(line) > depth(key_line) || line.trim_start().starts_with("- ")
        })
        .collect();
    let indent = " ".repeat(
        list.first()
            .map_or(depth(key_line) + 2, |(line, _)| depth(line)),
    );
    let checkout = if before.to_string().contains("actions/checkout@") {
        ""
    } else {
        CHECKOUT
    };
    let ours = format!("{checkout}- name: Install chock\n  run: {INSTALL}\n");
    let body: String = ours
        .split_inclusive('\n')
        .flat_map(|line| [&indent, line])
        .collect();
    let added = Block::new(HASH_MARKERS, body).add(
        text,
        Some(list.last().map_or(key_range.end, |(_, range)| range.end)),
    )?;
    let (after, kept) = (
        steps(&added).unwrap_or_default(),
        before.as_array().cloned().unwrap_or_default(),
    );
    ensure!(
        after
            .as_array()
            .is_some_and(|after| after.starts_with(&kept) && after.len() > kept.len()),
        by_hand()
    );
    Ok(added)
}

/// Ahead of the team's own command, which may change folders.
fn cursor(text: &str, wanted: bool) -> Result<String> {
    let document = json::Document::parse(text)?;
    let property = document.top.get("install");
    let current = property
        .as_ref()
        .and_then(|property| property.value()?.to_serde_value())
        .unwrap_or_default();
    ensure!(
        current.is_string() || current.is_null(),
        "1: `install` is not a command, so the file was left untouched"
    );
    let current = current.as_str().unwrap_or_default();
    let own = current
        .strip_prefix(INSTALL)
        .map_or(current, |rest| rest.trim_start_matches(" && "));
    let command = [if wanted { INSTALL } else { "" }, own]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" && ");
    match property {
        _ if command == current || (wanted && current.contains(INSTALLER)) => {
            return Ok(text.to_owned());
        }
        Some(property) if command.is_empty() => property.remove(),
        Some(property) => property.set_value(json::input(&command.into())),
        None => drop(document.top.append("install", json::input(&command.into()))),
    }
    Ok(if document.top.properties().is_empty() {
        String::new()
    } else {
        document.text()
    })
}

/// Claude Code's cloud has no set-up file, but it marks its sessions.
fn claude(text: &str) -> Result<String> {
    let command = format!(
        "[ \"$CLAUDE_CODE_REMOTE\" != true ] || {{ cd \"${{CLAUDE_PROJECT_DIR:-.}}\" && {INSTALL} >&2; }}"
    );
    let ours: Value = json!({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command, "timeout": 300}]}]}});
    json::merged(text, &ours)
}
