//! A fault refuses every call, so the commands that mend one must still get through.

use super::{Case, Subject};
use crate::agents::effect::{self, Effect};
use crate::model::File;
use crate::shell::{Command, CommandLine};
use crate::util::paths;
use crate::util::text::listed;

/// Drops the faults of a shell call that does nothing but look at the installation or mend it.
pub(super) fn admit(case: &mut Case) {
    let Subject::Call { call, .. } = case.request.subject else {
        return;
    };
    if !case.findings.iter().any(|finding| finding.is_fault) {
        return;
    }
    let is_repair = |effect: &Effect| match effect {
        Effect::Run { line, directory } if line.trim() == paths::INSTALL => {
            case.route
                .directory
                .join(directory.as_deref().unwrap_or_default())
                == case.route.root
        }
        Effect::Run { line, .. } => case
            .cx
            .read_command(line, &case.route.directory)
            .is_ok_and(|line| mends(&line, case)),
        _ => false,
    };
    if effect::of(call).is_ok_and(|effects| !effects.is_empty() && effects.iter().all(is_repair)) {
        case.findings.retain(|finding| !finding.is_fault);
    }
}

/// No guard has judged the line, so only the plainest spellings count.
fn mends(line: &CommandLine, case: &Case) -> bool {
    let is_plain = |command: &Command| {
        let is_quiet = command
            .redirects
            .iter()
            .all(|redirect| redirect.target.text == "/dev/null");
        is_quiet
            && command.sets.is_empty()
            && command.program.text == command.name
            && command.args.iter().all(crate::model::Word::is_literal)
    };
    let is_whole = line.unread.is_none() && !line.unbalanced && !line.commands.is_empty();
    is_whole
        && line
            .commands
            .iter()
            .all(|command| is_plain(command) && is_listed(command, case))
}

fn is_listed(command: &Command, case: &Case) -> bool {
    let words: Vec<&str> = command.args.iter().map(|word| word.text.as_str()).collect();
    let only = |allowed: &str, rest: &[&str]| rest.iter().all(|word| listed(allowed, word));
    match (command.name.as_str(), &words[..]) {
        ("chock", ["sync" | "doctor" | "status" | "--version", rest @ ..]) => {
            only("--check --dry-run --json --global", rest)
        }

        ("git", ["status", rest @ ..]) => only("-s -sb --short --porcelain", rest),
        ("git", ["sparse-checkout", "add", rest @ ..]) => only(".chock .agents", rest),
        ("git", ["merge" | "rebase" | "cherry-pick" | "revert", "--abort"]) | ("cd", [_]) => true,
        // A checkout of a branch loses nothing, where one of a path would.
        ("git", ["switch" | "checkout", name]) => {
            *name == "-"
                || (!name.starts_with('-')
                    && case
                        .cx
                        .git
                        .commit_id(&format!("refs/heads/{name}"))
                        .is_ok_and(|id| id.is_some()))
        }
        ("git", ["restore", rest @ ..]) => rest.iter().all(|word| {
            listed("-- --source=HEAD --staged --worktree", word) || is_restorable(word, case)
        }),
        ("head" | "tail", rest) => rest
            .iter()
            .all(|word| *word == "-n" || word.trim_start_matches('-').parse::<u32>().is_ok()),
        _ => false,
    }
}

/// Generated files, and all of `.chock` while that takes no edit of the config with it.
fn is_restorable(path: &str, case: &Case) -> bool {
    let path = paths::join("", path);
    let has_no_edit = || match (
        case.cx.on_disk(paths::CONFIG),
        case.cx.committed(paths::CONFIG),
    ) {
        (Ok(now), Ok(committed)) => {
            now.is_none() || now.as_ref().map(File::bytes) == committed.as_deref().map(File::bytes)
        }
        _ => false,
    };
    crate::sync::is_owned(&path) || (path == ".chock" && has_no_edit())
}
