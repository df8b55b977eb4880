//! chock's part of a hook manager's file. The rest of such a file is the team's, and an agent may edit it.

use std::path::Path;

use super::Judge;
use crate::check::Context;
use crate::formats::tree::{self, Node};
use crate::model::{Access, Change, File, Point, Reach, Use};
use crate::shell::Command;
use crate::util::paths;
use crate::util::text::{base_name, listed};

const HOOKS: &str = "pre-commit pre-merge-commit commit-msg pre-push post-checkout";
const LEFTHOOK_JOBS: &str = ".chock/bin/lefthook.yml";
const MARKERS: (&str, &str) = ("# >>> chock >>>", "# <<< chock <<<");
/// A hook manager's file is short. A longer one is not read for chock's part.
const MAX_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Manager {
    /// husky's, or one in a committed folder that `core.hooksPath` names.
    Script,
    Lefthook,
    PreCommit,
}

fn manager_of(path: &str) -> Option<Manager> {
    let name = base_name(path).to_lowercase();
    match name.trim_start_matches('.').rsplit_once('.') {
        Some(("lefthook" | "lefthook-local", "yml" | "yaml")) => Some(Manager::Lefthook),
        Some(("pre-commit-config", "yml" | "yaml")) => Some(Manager::PreCommit),
        _ => listed(HOOKS, &name).then_some(Manager::Script),
    }
}

/// The lines above chock's block, and those in it.
fn around_block(text: &str) -> Option<(Vec<&str>, Vec<&str>)> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let start = lines.iter().position(|line| line.starts_with(MARKERS.0))?;
    let length = lines[start..]
        .iter()
        .position(|line| line.starts_with(MARKERS.1))?;
    Some((
        lines[..start].to_vec(),
        lines[start + 1..start + length].to_vec(),
    ))
}

/// How many ways these lines have of ending the script with success, or of swallowing what follows them.
fn detours(lines: &[&str]) -> usize {
    let (mut count, mut open) = (0, 0_isize);
    let mut lines = lines.iter().filter(|line| !line.starts_with('#'));
    while let Some(line) = lines.next() {
        if let Some((_, rest)) = line
            .split_once("<<")
            .filter(|(_, rest)| !rest.starts_with('<'))
        {
            let end = rest
                .split_whitespace()
                .next()
                .unwrap_or_default()
                .trim_matches(['-', '"', '\'']);
            count += usize::from(!lines.any(|line| *line == end));
        }
        count += usize::from(
            line.starts_with("sh()") || line.starts_with("sh ()") || line.starts_with("cd "),
        );
        for statement in line.split([';', '&', '|']) {
            let words: Vec<&str> = statement.split_whitespace().collect();
            let lead = words
                .iter()
                .take_while(|word| listed("then else do { (", word))
                .count();
            open += isize::from(words.contains(&"{")) - isize::from(words.first() == Some(&"}"));
            match words[lead..] {
                ["exit" | "return", status, ..]
                    if status.parse::<u8>().is_ok_and(|status| status > 0) => {}
                ["exit" | "return" | "exec", ..] | ["set", "-n"] => count += 1,
                ["if" | "while" | "until" | "for" | "case", ..] => open += 1,
                ["fi" | "done" | "esac", ..] => open -= 1,
                _ => {}
            }
        }
    }
    count + open.max(0).unsigned_abs()
}

/// What makes the manager run chock, each in a form that layout does not change.
fn wiring(manager: Manager, root: &Node) -> Vec<String> {
    let is_chocks =
        |node: &&Node| node.text() == LEFTHOOK_JOBS || node.get("id").text().starts_with("chock-");
    let found: Vec<&Node> = if manager == Manager::Lefthook {
        root.get("extends").one_or_many().iter().collect()
    } else {
        root.get("repos")
            .items()
            .iter()
            .flat_map(|repo| repo.get("hooks").items())
            .collect()
    };
    found
        .into_iter()
        .filter(is_chocks)
        .map(Node::canonical)
        .collect()
}

/// lefthook's settings that would pass over chock's jobs.
fn skips(root: &Node) -> Vec<String> {
    let of_hook = |hook: &str| {
        let hook = root.get(hook);
        let excluded = hook
            .get("exclude_tags")
            .one_or_many()
            .iter()
            .find(|tag| tag.text() == "chock");
        let settings = [
            hook.get("skip"),
            hook.get("only"),
            hook.at(&["commands", "chock"]),
        ];
        settings
            .into_iter()
            .chain(excluded)
            .filter(|node| node.exists() && node.flag() != Some(false))
    };
    HOOKS
        .split(' ')
        .flat_map(of_hook)
        .map(Node::canonical)
        .collect()
}

fn in_yaml(text: &str, read: impl Fn(&Node) -> Vec<String>) -> Vec<String> {
    let parsed = tree::yaml(text).ok();
    parsed
        .and_then(|yaml| yaml.documents.first().map(read))
        .unwrap_or_default()
}

/// With `may_be_synced`, the block may be another release's, since `chock sync` may have run in the meantime.
fn is_taken_out(manager: Manager, old: &str, new: &str, may_be_synced: bool) -> bool {
    if manager != Manager::Script {
        let [was, is] = [old, new].map(|text| in_yaml(text, |root| wiring(manager, root)));
        return is.len() < was.len()
            || (!may_be_synced && was.iter().any(|entry| !is.contains(entry)));
    }
    let Some((was_above, was)) = around_block(old) else {
        return false;
    };
    around_block(new).is_none_or(|(above, block)| {
        let runs_chock = || {
            block
                .iter()
                .any(|line| !line.starts_with('#') && line.contains(paths::LAUNCHER))
        };
        let is_kept = block == was || (may_be_synced && runs_chock());
        !is_kept || detours(&above) > detours(&was_above)
    })
}

pub fn is_unwired_by(change: &Change, cx: &Context) -> bool {
    let path = change.old.as_ref().map_or(change.path(), |old| &old.path);
    let Some(manager) = manager_of(path) else {
        return false;
    };
    let new = change.new.as_ref().filter(|new| new.path == path);
    let [old, new] = [change.old.as_ref(), new].map(|file| file.map_or("", File::text));
    let gains_a_skip = || {
        let (was, is) = (in_yaml(old, skips), in_yaml(new, skips));
        (is.len() > was.len() || is.iter().any(|skip| !was.contains(skip)))
            && cx.root().join(LEFTHOOK_JOBS).exists()
    };
    is_taken_out(manager, old, new, cx.point == Point::TurnEnd)
        || (manager == Manager::Lefthook && gains_a_skip())
}

/// The text of the file at `path`, when it is one by which a manager runs chock.
fn wired_text(path: &str) -> Option<(Manager, String)> {
    let manager = manager_of(path)?;
    Path::new(path)
        .metadata()
        .ok()
        .filter(|found| found.is_file() && found.len() <= MAX_BYTES)?;
    let text = String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned();
    is_taken_out(manager, &text, "", false).then_some((manager, text))
}

fn has_wired_script(folder: &str) -> bool {
    HOOKS
        .split(' ')
        .any(|hook| wired_text(&format!("{folder}/{hook}")).is_some())
}

/// Whether `path` is such a file, or the folder that husky calls those files from.
pub fn is_wired(path: &str) -> bool {
    let helpers = path
        .split_once("/.husky/_")
        .filter(|(_, rest)| rest.is_empty() || rest.starts_with('/'));
    match helpers {
        Some((folder, _)) => has_wired_script(&format!("{folder}/.husky")),
        None => wired_text(path).is_some(),
    }
}

/// `text` after `sed -i s/old/new/`, where neither side is more than plain text.
fn after_sed(command: &Command, text: &str) -> Option<String> {
    let args = Some(command.parsed()).filter(|args| {
        command.is("sed gsed")
            && args
                .options
                .iter()
                .all(|option| option.is("-i --in-place -e"))
    })?;
    let mut scripts: Vec<_> = args.values("-e").collect();
    if scripts.is_empty() {
        scripts.extend(args.operands.iter().find(|word| !word.text.is_empty()));
    }
    scripts
        .into_iter()
        .try_fold(text.to_owned(), |text, script| {
            let body = script
                .text
                .strip_prefix('s')
                .filter(|_| script.is_literal())?;
            let [_, old, new, flags @ ("" | "g")] =
                body.split(body.chars().next()?).collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let limit = if flags == "g" { usize::MAX } else { 1 };
            let is_plain = !old.is_empty()
                && !old.contains(['.', '*', '[', '^', '$', '\\'])
                && !new.contains(['&', '\\']);
            is_plain.then(|| {
                text.split_inclusive('\n')
                    .map(|line| line.replacen(old, new, limit))
                    .collect()
            })
        })
}

impl Judge<'_> {
    /// Whether `access`, aimed at the one file or folder `path`, may stop a manager from running chock.
    pub(super) fn unwires(&self, command: &Command, access: &Access, path: &str) -> bool {
        let is_disabling_mode = |mode: &str| {
            mode.contains("-x")
                || (mode.len() >= 3 && mode.trim_start_matches('0').starts_with(['2', '4', '6']))
        };
        let is_harmless = match access.how {
            Use::Touch => {
                !command.is("chmod")
                    || !command
                        .args
                        .iter()
                        .any(|word| is_disabling_mode(&word.text))
            }
            Use::Append => {
                manager_of(path) != Some(Manager::Lefthook) || !command.shown().contains("skip")
            }
            _ => false,
        };
        if is_harmless || paths::below(&self.origin.root, path).is_none() {
            return false;
        }
        if let Some((manager, text)) = wired_text(path) {
            return after_sed(command, &text)
                .is_none_or(|edited| is_taken_out(manager, &text, &edited, false));
        }
        let takes_hooks = match &access.reach {
            Reach::Itself => false,
            Reach::Tree => access.how == Use::Delete || base_name(path) == ".husky",
            Reach::Named(globs) => HOOKS.split(' ').any(|hook| {
                globs
                    .iter()
                    .any(|glob| crate::util::globs::Glob::matches_once(base_name(glob), hook))
            }),
        };
        let holds_scripts = || {
            self.disk.may_ask(path)
                && Path::new(path).is_dir()
                && (has_wired_script(path) || has_wired_script(&format!("{path}/.husky")))
        };
        is_wired(path) || (takes_hooks && holds_scripts())
    }
}
