//! Copies that also delete whatever the destination has and the source lacks.

use std::fs;

use super::Found;
use crate::shell::{Command, Place, Word, is_scratch};
use crate::util::paths;

const RCLONE_VALUES: &str = "--config --exclude --include --filter --exclude-from --include-from --filter-from --transfers \
    --checkers --bwlimit --log-file --log-level --max-age --min-age --max-delete --backup-dir";

/// `is_rebuildable` tells the folders that a build makes again.
pub fn deleting(command: &Command, is_rebuildable: impl Fn(&Word) -> bool) -> Found<'_> {
    let destination = destination(command).filter(|_| !command.is_rehearsal())?;
    let path = command.path(&destination);
    let is_local = command.place == Place::Local && !is_remote(&destination.text);
    let is_empty = || {
        !path.contains(['$', '*'])
            && !fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_some())
    };
    let is_ours = paths::below(&command.origin().root, &path).is_some();
    let loses_nothing = is_local
        && (is_scratch(command, &destination)
            || (is_ours && (is_rebuildable(&destination) || is_empty())));
    let typed = command
        .args
        .iter()
        .rfind(|word| word.text == destination.text)?;
    (!loses_nothing).then_some(("mirror-delete", &typed.text))
}

/// `host:path` or `remote:path`, as a drive's letter is not.
fn is_remote(name: &str) -> bool {
    name.split('/')
        .next()
        .and_then(|first| first.find(':'))
        .is_some_and(|colon| colon != 1)
}

fn destination(command: &Command) -> Option<Word> {
    match command.name.as_str() {
        "rsync" => {
            let args = command.parsed();
            let deletes = args
                .options
                .iter()
                .any(|option| option.name.starts_with("--del") && option.name != "--delay-updates");
            let keeps_copies = args.has("--backup-dir --max-delete");
            args.after(1)
                .last()
                .filter(|_| deletes && !keeps_copies)
                .cloned()
        }
        "rclone" => {
            let args = command.parse_with(RCLONE_VALUES);
            let is_reviewed = args.has("-i --interactive --backup-dir");
            args.operands
                .get(2)
                .filter(|_| args.operand(0) == "sync" && !is_reviewed)
                .cloned()
        }
        "robocopy" => {
            let has = |switch: &str| {
                command.args.iter().any(|word| {
                    word.text.strip_prefix('/').is_some_and(|name| {
                        name.trim_start_matches('/').eq_ignore_ascii_case(switch)
                    })
                })
            };
            command
                .args
                .get(1)
                .filter(|_| has("mir") || has("purge"))
                .cloned()
        }
        _ => None,
    }
}
