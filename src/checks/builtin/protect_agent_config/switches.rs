//! Ways to switch a policy off that change no protected path: chock's own commands, and keys in ordinary settings.

use std::path::Path;

use super::names::Breach;
use crate::checks::builtin::guard_chock::calls::{Invocation, invocations};
use crate::formats::tree;
use crate::model::{Change, File};
use crate::shell::{Command, CommandLine};
use crate::util::paths;
use crate::util::text::listed;

/// Subcommands, and the options of which one must be given, if any.
const SWITCHING_OFF: [(&str, &str); 13] = [
    ("disable", ""),
    ("remove", ""),
    ("uninstall", ""),
    ("resume", ""),
    ("bundle on", ""),
    ("bundle off", ""),
    ("gateway unwrap", ""),
    ("verify init", ""),
    ("add", "--force --from"),
    ("init", "--force --agents"),
    ("sync", "--agents"),
    ("bundle status", "--adopt"),
    ("install", "--trust-local"),
];
const INSTALLERS: &str = "cargo pip pip3 pipx uv brew";

/// Endings of paths, in lower case, and the keys of each that switch hooks off or bring others.
const HOOK_KEYS: [(&[&str], &str); 2] = [
    (
        &[
            ".vscode/settings.json",
            "/user/settings.json",
            ".code-workspace",
        ],
        "chat.useHooks chat.hookFilesLocations",
    ),
    (
        &["opencode.json", "opencode.jsonc", "kilo.json", "kilo.jsonc"],
        "plugin",
    ),
];
/// Keys of a skill's or a subagent's front matter that a client obeys as settings.
const SETTING_KEYS: [&str; 4] = ["hooks", "allowed-tools", "permissionmode", "mcpservers"];

fn switches_off(Invocation { args, .. }: &Invocation) -> bool {
    let is_given = |subcommand: &str| {
        let mut words = subcommand.split(' ').enumerate();
        words.all(|(at, word)| {
            word == args.operand(at) || (word, args.operand(at)) == ("sync", "recompile")
        })
    };
    let mut rows = SWITCHING_OFF.iter();
    !args.has("-h --help")
        && rows.any(|(subcommand, options)| {
            is_given(subcommand) && (options.is_empty() || args.has(options))
        })
}

fn swaps_binary(command: &Command) -> bool {
    let args = command.parsed();
    let verb = usize::from(args.operand(0) == "tool" || args.operand(0).starts_with('+'));
    listed("install uninstall binstall reinstall", args.operand(verb))
        && args
            .after(verb + 1)
            .iter()
            .any(|word| word.text.split(['@', '=']).next() == Some("chock"))
}

pub fn by_command(script: &CommandLine, command: &Command) -> Option<Breach> {
    if command.is(INSTALLERS) && swaps_binary(command) {
        return Some(Breach::own("swap-binary"));
    }
    let enables_draft = |Invocation { args, .. }: &Invocation| {
        let drafts = Path::new(&command.origin().root).join(paths::DRAFTS);
        args.operand(0) == "enable"
            && args
                .after(1)
                .iter()
                .any(|id| !id.is_literal() || drafts.join(&id.text).exists())
            && drafts.exists()
    };
    invocations(script, command)
        .iter()
        .any(|call| switches_off(call) || enables_draft(call))
        .then_some(Breach::own("switch-off"))
}

/// The key by which this change would switch hooks off or bring others.
pub fn changed_key(change: &Change) -> Option<&'static str> {
    let path = change.path().to_lowercase();
    let (_, keys) = HOOK_KEYS
        .iter()
        .find(|(endings, _)| endings.iter().any(|ending| path.ends_with(ending)))?;
    let value = |file: Option<&File>, key: &str| {
        let text = file?.text();
        let Ok(root) = tree::json5(text) else {
            // Editors read a broken file as far as they can.
            return text
                .lines()
                .find(|line| line.contains(key))
                .map(str::to_owned);
        };
        let nested: Vec<&str> = key.split('.').collect();
        let places = [
            root.get(key),
            root.get("settings").get(key),
            root.at(&nested),
        ];
        places
            .into_iter()
            .find(|node| node.exists())
            .map(tree::Node::canonical)
    };
    keys.split(' ').find(|key| {
        let now = value(change.new.as_ref(), key).filter(|now| !listed("true []", now));
        now.is_some() && now != value(change.old.as_ref(), key)
    })
}

/// Whether an instruction file's front matter gains or changes something that a client obeys.
pub fn changes_settings(change: &Change) -> bool {
    let settings = |file: Option<&File>| {
        let (mut kept, mut is_inside) = (Vec::new(), false);
        let mut lines = file
            .iter()
            .flat_map(|file| file.lines())
            .map(|line| line.text.trim_end());
        if lines.next() == Some("---") {
            for line in lines.take_while(|line| *line != "---") {
                if !line.is_empty() && !line.starts_with([' ', '\t', '-', '#']) {
                    let key = line.trim_start_matches(['"', '\'']).to_lowercase();
                    is_inside = key.starts_with('{')
                        || SETTING_KEYS.iter().any(|known| key.starts_with(known));
                }
                kept.extend(is_inside.then(|| line.to_owned()));
            }
        }
        kept
    };
    let now = settings(change.new.as_ref());
    !now.is_empty() && now != settings(change.old.as_ref())
}
