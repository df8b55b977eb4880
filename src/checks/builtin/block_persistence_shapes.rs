//! `block-persistence-shapes`: the rules that the `command` kind cannot state. The rest are in the manifest.

use serde::{Deserialize, Serialize};

use super::git_remotes::{self, Remotes};
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::shell::{Access, Command, CommandLine, PathSet, Wildcards, is_scratch};
use crate::util::lazy::Lazy;
use crate::util::text::listed;
use crate::util::words::Words;

/// Words that a package manager takes before its verb.
const BEFORE_VERB: &str = "workspace workspaces foreach recursive npm";
/// Verbs whose operands are the names of scripts and packages.
const OTHER_VERBS: &str = "run run-script exec dlx x install i add remove uninstall update view info search help test build";

/// The lists of programs are space-separated.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PersistenceShapes {
    /// Package managers with a `publish` verb.
    publishers: Words,
    fetchers: Words,
    /// Files and folders whose content starts programs or grants access.
    startup_paths: Lazy<PathSet>,
    /// Text that only known malware uses.
    markers: Vec<String>,
}

fn publishes(command: &Command) -> bool {
    let args = command.parsed();
    let mut flags = args
        .options
        .iter()
        .filter(|flag| flag.value.is_none())
        .map(|flag| flag.position)
        .peekable();
    for (index, word) in args.operands.iter().enumerate() {
        if word.text == "publish" {
            return !is_dry_run(command) && !args.has("-h --help");
        }
        while flags.next_if(|position| *position < index).is_some() {}
        let could_be_value =
            flags.peek() == Some(&index) || (index > 0 && args.operand(index - 1) == "workspace");
        let precedes_verb =
            could_be_value || word.text.starts_with('+') || listed(BEFORE_VERB, &word.text);
        if !precedes_verb || listed(OTHER_VERBS, &word.text) {
            break;
        }
    }
    false
}

/// The last mention decides.
fn is_dry_run(command: &Command) -> bool {
    let args = command.parsed();
    let spellings = if command.name == "cargo" {
        "--dry-run -n"
    } else {
        "--dry-run --no-dry-run"
    };
    args.options
        .iter()
        .rfind(|option| option.is(spellings))
        .is_some_and(|last| {
            let is_on = last
                .value
                .as_ref()
                .map_or(args.operand(last.position) != "false", |value| {
                    listed("true 1", &value.text)
                });
            is_on && !last.is("--no-dry-run")
        })
}

impl PersistenceShapes {
    fn startup_file(&self, command: &Command) -> Option<String> {
        let is_backup =
            |access: &Access| access.source.is_some() && is_scratch(command, &access.word);
        let is_startup = |path: &str| {
            self.startup_paths
                .holds(&command.origin().name_of(path), Wildcards::Literal)
        };
        let written = command
            .accesses()
            .iter()
            .find(|access| access.fills() && is_startup(&access.path) && !is_backup(access));
        written.map(|access| access.path.clone()).or_else(|| {
            command
                .paths_in_code()
                .into_iter()
                .find(|path| is_startup(path))
        })
    }

    fn marker(&self, script: &CommandLine) -> Option<&str> {
        let words = script
            .commands
            .iter()
            .flat_map(|command| command.args.iter().chain([&command.program]));
        let lowered = script.text.to_lowercase();
        let is_there = |marker: &&str| {
            lowered.contains(marker) || words.clone().any(|word| word.text.contains(marker))
        };
        self.markers.iter().map(String::as_str).find(is_there)
    }
}

impl Check for PersistenceShapes {
    fn meta() -> Meta {
        Meta::builtin("block-persistence-shapes", &[Input::Command])
            .formerly(&["block_persistence_shapes"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("publish startup-file detached-download malware-marker push-to-url")
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        let remotes = Remotes::of(cx);
        let mut hits = Vec::from_iter(
            self.marker(script)
                .map(|marker| Hit::new("malware-marker").detail(marker)),
        );
        for command in &script.commands {
            if command.is(&self.publishers) && publishes(command) {
                hits.push(Hit::new("publish").detail(format!("`{} publish`", command.name)));
            }
            if command.is(&self.fetchers)
                && (command.background
                    || script
                        .launchers(command)
                        .any(|launcher| launcher.is("nohup setsid")))
            {
                hits.push(
                    Hit::new("detached-download")
                        .detail(format!("`{}` runs in the background", command.name)),
                );
            }
            hits.extend(
                self.startup_file(command)
                    .map(|path| Hit::new("startup-file").detail(format!("a write to {path}"))),
            );
            if command.name == "git" && command.parsed().operand(0) == "push" {
                for url in git_remotes::destinations(command) {
                    // A variable as the operand usually holds a remote's name; in a setting it holds a URL.
                    let is_set_from_variable =
                        !url.is_literal() && command.parsed().operands.get(1) != Some(&url);
                    let is_url =
                        is_set_from_variable || git_remotes::remote_authority(&url.text).is_some();
                    if is_url && !remotes.include(&url.text)? {
                        hits.push(Hit::in_command("push-to-url", command, &url.text));
                    }
                }
            }
        }
        Ok(hits)
    }
}
