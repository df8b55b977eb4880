//! The `chock_guidance` tool: java-security's rules that are on, ranked by the words that they share with a plan.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::check::{Check, Context};
use crate::checks::builtin::java_security::JavaSecurity;
use crate::engine;
use crate::git::Git;
use crate::model::{Actor, Point, Verdict};
use crate::pattern::Form;
use crate::plan::Part;
use crate::util::paths;
use crate::util::text::listed;

pub const NAME: &str = "chock_guidance";
const MAX_PLAN_CHARACTERS: usize = 4000;
const MAX_PATHS: usize = 50;
const MAX_RULES: usize = 12;
const MAX_REPLY_BYTES: usize = 4000;
const FILLER: &str = "the and for with that this from into then not are its it's only each any can will add use new java cwe";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    plan: String,
    paths: Vec<String>,
}

pub fn tool() -> Value {
    json!({
        "name": NAME,
        "description": "Lists this repository's security rules that bear on a planned Java or Kotlin change. Call it before you write the code.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "plan": {"type": "string", "maxLength": MAX_PLAN_CHARACTERS, "description": "What you are about to do"},
                "paths": {
                    "type": "array", "items": {"type": "string"}, "maxItems": MAX_PATHS,
                    "description": "The files that you will change, from the repository's root. They are not opened",
                },
            },
            "required": ["plan", "paths"],
            "additionalProperties": false,
        },
        "annotations": {"readOnlyHint": true},
    })
}

/// Each cut to its first letters, so that `deserialize` meets `deserialization`.
fn words(text: &str) -> HashSet<String> {
    let text = text.to_lowercase();
    let all = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.len() > 2 && !listed(FILLER, word));
    all.map(|word| word.trim_end_matches('s').chars().take(6).collect())
        .collect()
}

fn weaknesses(message: &str) -> Vec<String> {
    let numbers = message
        .split("CWE-")
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
    numbers.map(|number| format!("CWE-{number}")).collect()
}

/// The rules that fit, best first, and the tuning file that chose among them, if any.
fn ranked(root: &Path, asked: &Arguments) -> Result<(Vec<Value>, String)> {
    let plan = engine::installed_plan(root, Part::Changes)?;
    let gate = plan
        .gates
        .iter()
        .find(|gate| gate.check == JavaSecurity::meta().name);
    let gate = gate.context("java-security is not on here, so there is no guidance")?;
    let check: JavaSecurity = Form::Plan.read(|| serde_json::from_str(gate.params.get()))?;
    let tuning = check.tuning().context("java-security has no packs")?;
    let rules = tuning.in_force(
        gate,
        &Context::new(Git::at(root), Point::Write, Actor::Agent(NAME.into())),
    )?;
    let (wanted, mut found) = (words(&asked.plan), Vec::new());
    for (pack, ids) in check.table.packs() {
        if !asked.paths.is_empty()
            && !asked
                .paths
                .iter()
                .any(|path| check.table.is_read_by(pack, path))
        {
            continue;
        }
        for rule in rules.iter().filter(|rule| ids.contains(&rule.id.as_str())) {
            let (action, message) = (
                rule.action.unwrap_or(gate.action),
                rule.message.as_deref().unwrap_or(&gate.message),
            );
            // A rule's id says what it is about, so its words count twice.
            let shared = [&rule.id, &format!("{} {message}", rule.id)]
                .map(|text| words(text).intersection(&wanted).count());
            let verdict = if action == Verdict::Block {
                "deny"
            } else {
                action.as_str()
            };
            let entry = json!({"id": rule.id, "verdict": verdict, "policy": gate.policy, "pack": pack, "constraint": message, "cwe": weaknesses(message)});
            found.extend(
                (action > Verdict::Allow && shared[1] > 0)
                    .then_some((Reverse((shared[0] + shared[1], action)), entry)),
            );
        }
    }
    found.sort_by_key(|(rank, _)| *rank);
    let selection = if root.join(tuning.file).exists() {
        tuning.file
    } else {
        "defaults"
    };
    Ok((
        found.into_iter().map(|(_, entry)| entry).collect(),
        selection.to_owned(),
    ))
}

/// Fails only for bad arguments. What is wrong with the repository is in the reply's `errors`.
pub fn call(root: &Path, arguments: &Value) -> Result<Value> {
    let asked = Arguments::deserialize(arguments)
        .ok()
        .context("give exactly `plan`, a string, and `paths`, a list of strings")?;
    ensure!(
        asked.plan.chars().count() <= MAX_PLAN_CHARACTERS,
        "`plan` is over {MAX_PLAN_CHARACTERS} characters"
    );
    let is_relative = |path: &String| {
        let path = path.replace('\\', "/");
        !path.is_empty() && !paths::is_absolute(&path) && path.split('/').all(|name| name != "..")
    };
    ensure!(
        asked.paths.len() <= MAX_PATHS && asked.paths.iter().all(is_relative),
        "`paths` takes at most {MAX_PATHS} paths from the repository's root, with no `..`"
    );
    let (rules, selection, errors) = match ranked(root, &asked) {
        Ok((rules, selection)) => (rules, Some(selection), Vec::new()),
        Err(cause) => (
            Vec::new(),
            None,
            vec![crate::secrets::redact::excerpt(&format!("{cause:#}"), 400)],
        ),
    };
    let reply = |count: usize| json!({"guidance": rules[..count], "selection": selection, "errors": errors, "truncated": count < rules.len()});
    let mut replies = (0..=rules.len().min(MAX_RULES)).rev().map(reply);
    Ok(replies
        .find(|reply| reply.to_string().len() <= MAX_REPLY_BYTES)
        .unwrap_or_else(|| reply(0)))
}
