//! `chock allow CODE`, and the latest refusals with the choices for each.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::cli::{Exit, refusal};
use crate::git::Git;
use crate::state::clone;
use crate::state::grants::{GRANT_SECONDS, Refusal, Store, Summary};
use crate::state::log::Log;
use crate::util::text::{printable, shell_quote};
use crate::util::{paths, time};

const SHOWN: usize = 5;

/// The repository's own, and the one that plugins use.
fn stores(root: &Path) -> Vec<Store> {
    let mut folders: Vec<_> = [
        clone::records_dir(&Git::at(root)),
        clone::user_records_dir(),
    ]
    .into_iter()
    .flatten()
    .collect();
    folders.dedup();
    folders
        .iter()
        .map(|folder| Store::in_folder(folder))
        .collect()
}

/// Whether a word is meant as a code rather than as a policy.
pub fn is_code(root: &Path, word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !root.join(paths::POLICIES).join(word).exists()
}

pub fn grant(root: &Path, code: &str) -> Result<Exit> {
    let store = stores(root)
        .into_iter()
        .find(|store| store.read().find(code).is_some());
    let store = store.context("no refusal of the last day has that code here; `chock allow` in its repository shows the latest");
    let granted = store
        .and_then(|store| store.update(|grants| grants.grant(code)))
        .map_err(refusal)?;
    let (place, approver) = (
        Path::new(&granted.root),
        Git::at(root).config("user.email")?,
    );
    let log = if paths::is_adopted(place) {
        Some(Log::of_repository(place))
    } else {
        Log::of_plugin("person", place)
    };
    log.iter()
        .for_each(|log| log.note(granted.logged("terminal", approver.as_deref())));
    granted
        .findings
        .iter()
        .for_each(|finding| say!("  {}", printable(&finding.headline)));
    if granted.is_done {
        say!("Allowed. These changes now pass the turn's end and their commit.");
    } else {
        say!(
            "Allowed once. Try {} again within {} minutes, unchanged.",
            printable(&granted.about),
            GRANT_SECONDS / 60
        );
    }
    Ok(Exit::Success)
}

pub fn show_latest(root: &Path) -> Exit {
    let mut latest: Vec<Refusal> = stores(root)
        .iter()
        .flat_map(|store| store.read().refusals)
        .collect();
    latest.retain(|refusal| refusal.used.is_none());
    latest.sort_by_key(|refusal| refusal.at);
    for refusal in &latest[latest.len().saturating_sub(SHOWN)..] {
        let minutes = time::now().saturating_sub(refusal.at) / 60;
        let age = if minutes == 0 {
            "just now".to_owned()
        } else {
            format!(
                "{} ago",
                humantime::format_duration(Duration::from_mins(minutes))
            )
        };
        say!(
            "Refused {age}: {}",
            printable(refusal.about.trim_start_matches("this "))
        );
        refusal
            .findings
            .iter()
            .for_each(|finding| say!("  {}", printable(&finding.headline)));
        say!(
            "  Once:    chock allow {}{}",
            printable(&refusal.code),
            if refusal.is_granted() {
                "  (granted)"
            } else {
                ""
            }
        );
        let mut lasting: Vec<String> = refusal.findings.iter().filter_map(lasting).collect();
        lasting.dedup();
        lasting
            .iter()
            .for_each(|line| say!("  Always:  {}", printable(line)));
        say!("");
    }
    if latest.is_empty() {
        say!(
            "Nothing was refused here in the last day. To write an exception:\n  chock allow POLICY[/RULE] [--path GLOB] [--command GLOB] --reason TEXT"
        );
    }
    say!(
        "Add --personal to keep an exception to this clone, and --until DATE to let it expire. --list shows them all."
    );
    Exit::Success
}

/// The command that writes the narrowest exception for a finding, if its policy would take that.
pub fn lasting(finding: &Summary) -> Option<String> {
    let literal = |text: &str| shell_quote(&glob::Pattern::escape(text));
    let scope = match finding {
        Summary {
            host: Some(host), ..
        } => return Some(format!("chock allow --host {host}")),
        Summary {
            command: Some(command),
            ..
        } => format!(" --command {}", literal(command)),
        Summary {
            path: Some(path), ..
        } if path.contains('/') => format!(" --path {}", literal(path)),
        Summary {
            path: Some(name), ..
        } => format!(" --path {}", literal(&format!("./{name}"))),
        _ if finding.is_mandatory => return None,
        _ => String::new(),
    };
    let reach = if scope.is_empty() {
        "  # covers the whole rule"
    } else {
        ""
    };
    let target = format!("{}/{}", finding.policy, finding.rule);
    let is_plain = target
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    Some(format!(
        "chock allow {}{scope} --reason 'WHY'{reach}",
        if is_plain {
            target
        } else {
            shell_quote(&target)
        }
    ))
}
