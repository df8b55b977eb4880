//! Nobody grants their own: what no agent may do, whatever policies are on.

pub(super) mod calls;
mod prompts;
mod scripts;
mod store;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::calls::Invocation;
use self::store::Stores;
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::{Change, ITSELF, Point, ToolCall, Verdict};
use crate::plan::{self, Gate};
use crate::shell::{CommandLine, Place};
use crate::util::globs::Globs;
use crate::util::paths;

const GRANT: &str = "own-grant";
const PERSONS: &str = "persons-command";
const HOOK_ENTRY: &str = "hook-entry";
const RECORDS: &str = "chock-records";
const PROMPT: &str = "grant-as-prompt";

const RULES: [(&str, &str); 5] = [
    (
        GRANT,
        "Only a person may allow what chock refused. Tell them the command, and wait. `chock allow --list` shows the exceptions.",
    ),
    (
        PERSONS,
        "Only a person may change which chock or which policies are in force. Tell them the command.",
    ),
    (
        HOOK_ENTRY,
        "Only the client and git run chock's hooks. `chock explain` shows how a command would be judged, and `chock doctor --live` tests the hooks.",
    ),
    (
        RECORDS,
        "Grants, personal exceptions and saved work are kept there, and only chock changes them. Reading them passes.",
    ),
    (
        PROMPT,
        "Those words grant a call only when a person types them. Tell the person, and wait.",
    ),
];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GuardChock {}

/// The gates that join every installed plan. No plan stores them, so that one from any release gains them.
pub fn gates() -> Result<Vec<Gate>> {
    let name = GuardChock::meta().name;
    let gate = |takes, at| {
        Ok(Gate {
            takes,
            outside_repo: Globs::anywhere(),
            params: plan::unparsed(&GuardChock {})?,
            ..Gate::new(ITSELF, name, at, Verdict::Block, String::new())
        })
    };
    // The gateway hands a call only to gates that read no files.
    let calls = vec![Point::Shell, Point::ToolCall, Point::Gateway];
    [
        gate(vec![Input::Command, Input::ToolCall], calls),
        gate(vec![Input::Files], vec![Point::Write, Point::Gateway]),
    ]
    .into_iter()
    .collect()
}

fn rule_for(call: &Invocation) -> Option<&'static str> {
    let only_lists = || {
        call.args.has("--list")
            && call.args.operands.len() == 1
            && call
                .args
                .options
                .iter()
                .all(|option| option.is("--list --json --repo --root --personal"))
    };
    match call.args.operand(0) {
        // A hook reads no options, so `--help` would not stop it.
        "hook" => (call.args.operands.len() > 2).then_some(HOOK_ENTRY),
        _ if call.args.has("-h --help") => None,
        _ if call.is_open_ended => Some(GRANT),
        "allow" => (!only_lists()).then_some(GRANT),
        "update" => (!call.args.has("--check")).then_some(PERSONS),
        // With no other option, these only look or mend.
        "status" | "sync" | "recompile" => call.args.has("--pin --trust-local").then_some(PERSONS),
        _ => call.args.has("--global --extends").then_some(PERSONS),
    }
}

/// A script may well pass its arguments to chock or run a git hook, so only a grant that it spells out counts.
fn grants(script: &CommandLine) -> bool {
    let is_grant = |call: &Invocation| call.args.operand(0) == "allow" && rule_for(call).is_some();
    script
        .commands
        .iter()
        .any(|command| calls::invocations(script, command).iter().any(is_grant))
        || prompts::carrier(script).is_some()
}

fn by_command(script: &CommandLine, index: usize, stores: &Stores) -> Option<Hit> {
    let command = &script.commands[index];
    let hit = |rule, matched: &str| Hit::in_command(rule, command, matched);
    if let Some(rule) = calls::invocations(script, command)
        .iter()
        .find_map(rule_for)
    {
        return Some(hit(rule, ""));
    }
    if calls::runs_hook_entry(script, command) {
        return Some(hit(HOOK_ENTRY, ""));
    }
    if scripts::started_by(script, index).is_some_and(|inner| grants(&inner)) {
        return Some(hit(GRANT, ""));
    }
    let changed = (command.place != Place::Remote).then(|| stores.changed_by(script, command));
    changed.flatten().map(|path| hit(RECORDS, path))
}

/// Each carries its own advice, which spares every call the making of a rule table.
fn protecting(hits: impl IntoIterator<Item = Hit>) -> Vec<Hit> {
    let advice = |hit: &Hit| {
        RULES
            .iter()
            .find(|(id, _)| *id == hit.rule)
            .map_or("", |(_, message)| message)
    };
    hits.into_iter()
        .map(|hit| {
            Hit {
                advice: hit.advice.clone().or(Some(advice(&hit).to_owned())),
                ..hit
            }
            .protecting_chock()
        })
        .collect()
}

impl Check for GuardChock {
    fn meta() -> Meta {
        Meta::builtin(
            "guard-chock",
            &[Input::Command, Input::ToolCall, Input::Files],
        )
        .without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        let rule = |(id, message): (&str, &str)| Rule {
            message: Some(message.to_owned()),
            ..Rule::named(id)
        };
        RULES.map(rule).into()
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        let stores = Stores::new(cx);
        let commands = 0..script.commands.len();
        let mut hits: Vec<Hit> = commands
            .filter_map(|index| by_command(script, index, &stores))
            .collect();
        if hits.is_empty() {
            hits.extend(
                prompts::carrier(script).map(|carrier| Hit::in_command(PROMPT, carrier, "")),
            );
        }
        hits.extend(stores.disk.shortfall(RECORDS));
        Ok(protecting(hits))
    }

    fn tool_call(&self, call: &ToolCall, cx: &Context) -> Hits {
        if !prompts::mentions_chock(&call.input) {
            return Ok(Vec::new());
        }
        let hit = if prompts::hands_over(call) {
            Some(Hit::new(PROMPT).detail("the call hands `chock allow` on as a prompt"))
        } else {
            let is_output = Stores::new(cx).is_output_of(call);
            is_output.then(|| Hit::new(RECORDS).detail("the call writes among chock's records"))
        };
        Ok(protecting(hit))
    }

    fn change(&self, change: &Change, cx: &Context) -> Hits {
        let (stores, root) = (Stores::new(cx), paths::slashed(cx.root()));
        let mut versions = change.new.iter().chain(&change.old);
        let is_held =
            versions.any(|file| stores.hold(&paths::join(&root, &file.path.replace('\\', "/"))));
        Ok(protecting(is_held.then(|| Hit::new(RECORDS))))
    }
}
