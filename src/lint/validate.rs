//! Whether the policies load, mean what they say, and match what was compiled from them.

use std::path::Path;

use anyhow::Result;

use super::{Problem, Severity};
use crate::compile::{Project, gates, index};
use crate::formats::hosts::ALLOWLIST;
use crate::git::Git;
use crate::plugin::formats;
use crate::plugin::package::{self, Identity};
use crate::policy::manifest::{Artifact, Enforcement};
use crate::policy::{Policy, suite};
use crate::sync;
use crate::sync::edit::{Edit, Edits};
use crate::util::{paths, private, text, words};

const MAX_DESCRIPTION: usize = 500;

/// In a commit hook, stale output is only a warning.
pub fn run(root: &Path, at_commit: bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Err(cause) =
        Project::load(root).and_then(|project| inspect(&project, at_commit, &mut problems))
    {
        problems.extend(Problem::from_error("schema", &cause));
    }
    problems
}

/// The committed files that a sync would change.
pub fn drift(project: &Project, skip_hooks: bool) -> Result<Edits> {
    let mut edits = Edits::new(&project.root);
    if paths::is_global(&project.root) {
        return sync::global::edits(project, &project.compile()?, &mut edits).map(|()| edits);
    }
    sync::committed_edits(
        project,
        &project.compile()?,
        sync::Options {
            skip_hooks,
            ..sync::Options::default()
        },
        &mut edits,
    )?;
    Ok(edits)
}

pub fn drift_word(edit: &Edit) -> &'static str {
    match (&edit.before, &edit.after) {
        (None, _) => "missing",
        (_, None) => "stale",
        _ => "differs",
    }
}

pub fn is_index(edit: &Edit) -> bool {
    [index::FILE, index::EXTENDED_FILE, "AGENTS.md"].contains(&edit.path.as_str())
}

fn inspect(project: &Project, at_commit: bool, problems: &mut Vec<Problem>) -> Result<()> {
    problems.extend(toggles(project));
    problems.extend(
        idle_hosts(project)
            .map(|message| Problem::warning(paths::CONFIG, "policy_toggles", message)),
    );
    for policy in &project.policies {
        problems.extend(of_policy(project, policy));
        problems.extend(stale_plugin(policy, at_commit)?);
    }
    if problems
        .iter()
        .any(|problem| problem.check == "manifest_gate_params")
        || !paths::is_adopted(&project.root)
    {
        return Ok(());
    }
    for edit in drift(project, true)?
        .changes()
        .filter(|edit| edit.path != paths::LOCK)
    {
        let is_enforcing = edit.path.starts_with(paths::COMPILED) || edit.path == paths::LAUNCHER;
        let mut problem = Problem::warning(
            &edit.path,
            if is_enforcing {
                "compiled_drift"
            } else {
                "freshness"
            },
            format!("{}; run `chock sync`", drift_word(edit)),
        );
        problem.severity = if is_enforcing && !at_commit {
            Severity::Error
        } else {
            Severity::Warning
        };
        problems.push(problem);
    }
    let git = Git::at(&project.root);
    if git.is_repository() {
        if !git.text(&["ls-files", "--", ".chock/log"])?.is_empty() {
            problems.push(Problem::warning(
                ".chock/log",
                "gate_log_tracked",
                "the log is committed; run `git rm -r --cached .chock/log`",
            ));
        }
        if !git
            .text(&[
                "ls-files",
                "--others",
                "--ignored",
                "--exclude-standard",
                "--",
                paths::LAUNCHER,
                ".chock/compiled/plan.calls.json",
                ".chock/compiled/plan.changes.json",
            ])?
            .is_empty()
        {
            problems.push(Problem::error(
                paths::LAUNCHER,
                "dangling_hook_target",
                "git ignores files that hooks need, so clones would lack them; fix .gitignore",
            ));
        }
    }
    Ok(())
}

/// Only a policy that was packaged in place has a `plugin.json`. Its skill and keywords are not compared, since the
/// Python implementation words them differently.
fn stale_plugin(policy: &Policy, at_commit: bool) -> Result<Option<Problem>> {
    const FILE: &str = "plugin.json";
    let Some(found) = policy.pack.get(FILE) else {
        return Ok(None);
    };
    let (built, _) = package::build(
        formats::named("agent-plugins")?,
        &Identity::of(policy),
        &[policy],
        Path::new(""),
    )?;
    let parsed = |bytes: &[u8]| {
        let mut fields: serde_json::Map<_, _> = serde_json::from_slice(bytes).ok()?;
        fields.remove("keywords");
        Some(fields)
    };
    let message = "differs from the manifest; run `chock plugin build`, then `chock sync`";
    Ok(
        (parsed(found) != built.get(FILE).and_then(parsed)).then(|| Problem {
            severity: if at_commit {
                Severity::Warning
            } else {
                Severity::Error
            },
            ..Problem::error(format!("{}/{FILE}", policy.dir), "plugin_drift", message)
        }),
    )
}

/// The allowlist file replaces the egress guard's own list, and so whatever tunes that list.
pub fn idle_hosts(project: &Project) -> Option<String> {
    let file = private::read_own(&project.root, ALLOWLIST).ok()??;
    let file = text::decode(&file);
    let is_listed = |host: &String| file.lines().any(|line| text::uncommented(line) == host);
    let mut idle = Vec::new();
    for layer in project.config.layers() {
        let overrides = &layer.document.value["policies"]["overrides"];
        let tuned = &overrides["block-unapproved-egress"]["params"]["builtin_hosts"];
        for (hosts, is_wanted) in [
            (tuned, true),
            (&tuned["add"], true),
            (&tuned["remove"], false),
        ] {
            let hosts = words::items(hosts).unwrap_or_default().into_iter();
            idle.extend(hosts.filter(|host| is_listed(host) != is_wanted));
        }
    }
    (!idle.is_empty()).then(|| {
        format!(
            "`params.builtin_hosts` has no effect while {ALLOWLIST} exists; add or remove {} there",
            idle.join(", ")
        )
    })
}

fn toggles(project: &Project) -> Vec<Problem> {
    let toggles = &project.config.settings.policies;
    let named = toggles.disabled.iter().chain(toggles.overrides.keys());
    let problem = |id: &String| match project.policy(id) {
        None if project.root.join(paths::SKILLS).join(id).exists() => None,
        None => Some(Problem::warning(
            paths::CONFIG,
            "policy_toggles",
            format!("`{id}` is not an installed policy"),
        )),
        Some(policy) => (policy.manifest.mandatory.0
            && (toggles.disabled.has(id) || toggles.overrides[id].narrows()))
        .then(|| {
            Problem::error(
                paths::CONFIG,
                "policy_toggles",
                format!("{id} is mandatory and stays on; remove it from `policies`"),
            )
        }),
    };
    named.filter_map(problem).collect()
}

fn of_policy(project: &Project, policy: &Policy) -> Vec<Problem> {
    let (manifest, file) = (&policy.manifest, policy.document.file.as_str());
    let compiled = match gates::of(policy, &project.config) {
        Ok(compiled) => compiled,
        Err(cause) => return Problem::from_error("manifest_gate_params", &cause),
    };
    let mut problems = Vec::new();
    if compiled.is_empty()
        && manifest.enforcement() != Enforcement::Advise
        && matches!(manifest.artifact(), Artifact::Rule | Artifact::Hook)
    {
        problems.push(Problem::error(
            file,
            "manifest_block_needs_gate",
            "`enforcement` promises more than advice, but there is no gate or script",
        ));
    }
    for script in gates::GIT_SCRIPTS
        .iter()
        .filter_map(|(.., hook)| policy.script(&format!("{}-{hook}", policy.id())))
    {
        if !compiled
            .iter()
            .any(|gate| gate.spec["params"]["script"] == script)
        {
            problems.push(Problem::error(
                script,
                "manifest_script_events",
                "this script never runs; list its event in `hook.script.on`",
            ));
        }
    }
    for repeated in policy
        .document
        .outline()
        .iter()
        .filter(|node| node.repeated)
    {
        problems.push(Problem::warning(
            format!("{file}:{}", repeated.line),
            "duplicate_key",
            format!(
                "`{}` appears twice, and the last one wins",
                repeated.path.join(".")
            ),
        ));
    }
    let mut convention = |check, holds: bool, message: &str| {
        problems.extend((!holds).then(|| Problem::warning(file, check, message)))
    };
    let missing: Vec<&str> = ["name", "version", "description", "provenance", "lifecycle"]
        .into_iter()
        .filter(|key| policy.document.value[key].is_null())
        .collect();
    convention(
        "metadata",
        missing.is_empty(),
        &format!(
            "to be published, it should also give {}",
            missing.join(", ")
        ),
    );
    convention(
        "token_budget",
        manifest.description().chars().count() <= MAX_DESCRIPTION,
        "the description is over 500 characters",
    );
    let is_brief = manifest.rule.as_ref().is_none_or(|rule| {
        rule.text.trim().lines().count() <= 2 && rule.text.trim().chars().count() <= MAX_DESCRIPTION
    });
    convention(
        "token_budget",
        is_brief,
        "the rule text is over 2 lines or 500 characters, and every agent reads it in every session",
    );
    match suite::cases_of(policy) {
        // A pack of an earlier catalog has no copy of its suite.
        Ok(None)
            if project
                .lock
                .get(policy.id())
                .is_some_and(|locked| locked.source == crate::policy::catalog::SOURCE) => {}
        Ok(cases) => {
            let has = |category: &&str| {
                cases
                    .iter()
                    .flatten()
                    .any(|case| case.category == *category)
            };
            convention(
                "eval_first",
                ["trigger", "negative_trigger", "behavior"].iter().all(has),
                "evals/suite.yaml should have a `trigger`, a `negative_trigger` and a `behavior` case",
            );
        }
        Err(cause) => problems.extend(Problem::from_error("schema", &cause)),
    }
    problems
}
