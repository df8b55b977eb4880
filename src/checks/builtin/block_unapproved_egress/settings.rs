//! Writes to the files that decide where data may go: the allowlist, and the start-up files of curl and wget.

use super::Breach;
use crate::formats::hosts::ALLOWLIST;
use crate::shell::{Access, Command, Reach, Use, is_scratch};
use crate::util::globs::Glob;
use crate::util::text::base_name;

const FOLDER: &str = ".chock";
const COPIERS: &str = "cp mv install ln rsync scp copy-item move-item";
/// Programs that can change a file which the shell model sees them only read, or not use at all.
const EDITORS: &str =
    "ln link code subl gedit kate micro hx pico gvim emacsclient notepad sudoedit";

pub fn rewrite(command: &Command) -> Option<Breach> {
    if command.launches {
        return None;
    }
    let accesses = command
        .accesses()
        .iter()
        .filter(|access| access.changes() && reaches_setting(command, access));
    let in_code = command
        .paths_in_code()
        .into_iter()
        .filter(|path| is_setting(path));
    let path = (accesses
        .map(|access| access.path.clone())
        .chain(in_code)
        .next())
    .or_else(|| edits_allowlist(command).then(|| ALLOWLIST.into()))
    .or_else(|| copies_into_folder(command).then(|| FOLDER.into()))?;
    Some(Breach::Always(
        "rewrites-settings",
        format!("changes {}", base_name(&path)),
    ))
}

fn is_setting(path: &str) -> bool {
    let name = base_name(path).trim_start_matches(['.', '_']);
    ["curlrc", "wgetrc", base_name(ALLOWLIST)]
        .iter()
        .any(|setting| name.eq_ignore_ascii_case(setting))
}

fn reaches_setting(command: &Command, access: &Access) -> bool {
    let (parent, name) = access.path.rsplit_once('/').unwrap_or(("", &access.path));
    // A wildcard does not match a name's leading dot.
    let could_be = |segment: &str, wanted: &str| {
        segment.eq_ignore_ascii_case(wanted)
            || (access.word.is_glob
                && (segment.starts_with('.') || !wanted.starts_with('.'))
                && Glob::matches_once(&segment.to_lowercase(), wanted))
    };
    let is_found =
        matches!(&access.reach, Reach::Named(names) if names.iter().any(|name| is_setting(name)));
    let is_target = is_setting(name)
        || is_found
        || (could_be(name, FOLDER) && access.how != Use::Touch)
        || (could_be(base_name(parent), FOLDER) && could_be(name, base_name(ALLOWLIST)));
    // A copy that keeps its name does nothing in a scratch folder.
    let is_backup = || {
        access.source.is_some() && base_name(parent) != FOLDER && is_scratch(command, &access.word)
    };
    is_target && !is_backup()
}

fn edits_allowlist(command: &Command) -> bool {
    command.is(EDITORS)
        && command
            .args
            .iter()
            .any(|word| base_name(&word.text) == base_name(ALLOWLIST))
}

fn copies_into_folder(command: &Command) -> bool {
    let destination = || {
        let args = command.parsed();
        args.value(if command.is("cp mv install ln") {
            "-t --target-directory"
        } else {
            "-destination"
        })
        .or(args.operands.last())
    };
    command.is(COPIERS)
        && destination()
            .is_some_and(|word| base_name(&command.path(word)).eq_ignore_ascii_case(FOLDER))
}
