//! Putting a protected file back as HEAD has it, which is the fix that a refused turn end names.

use std::path::Path;

use crate::check::Context;
use crate::model::{Access, File, Use};
use crate::shell::Command;
use crate::state::baseline::Records;
use crate::state::clone;
use crate::util::{paths, text};

fn runs_chock(file: Option<&File>) -> bool {
    file.is_some_and(|file| file.mentions(&[paths::LAUNCHER, ".chock/bin/lefthook.yml"]))
}

/// Whether an agent may put HEAD's version in place of the file at `path`, from the root. It may not where that would
/// undo a person's `chock add` or the like, or an adoption that is not committed yet.
pub fn may_restore(cx: &Context, path: &str) -> bool {
    let (Ok(now), Ok(Some(committed))) = (cx.on_disk(path), cx.committed(path)) else {
        return false;
    };
    let hash = now.as_ref().map(|now| text::sha256(now.bytes()));
    let is_persons = || clone::written_by_person(&cx.git).get(path) == Some(&hash);
    // With no hook left, nothing would judge the next call.
    let drops_hooks =
        runs_chock(now.as_ref()) && !runs_chock(Some(&committed)) && !path.starts_with(".chock/");
    now.is_some_and(|now| now.bytes() == committed.bytes()) || !(is_persons() || drops_hooks)
}

pub fn is_restored(cx: &Context, file: &File) -> bool {
    let committed = cx.committed(&file.path).ok().flatten();
    committed.is_some_and(|committed| committed.bytes() == file.bytes())
        && may_restore(cx, &file.path)
}

/// A file that git does not know, that appeared while this agent worked, and that chock does not need.
pub fn is_agents_addition(cx: &Context, path: &str) -> bool {
    let (Some(session), Some(git_dir)) = (&cx.session, cx.git.git_dir()) else {
        return false;
    };
    let is_untracked = || {
        let listing = cx.git.text(&[
            "ls-files",
            "-z",
            "--others",
            "--exclude-standard",
            "--",
            path,
        ]);
        listing.is_ok_and(|listing| listing.trim_end_matches('\0') == path)
    };
    Records::new(git_dir.join(clone::SESSIONS), cx.git.clone(), session).began_without(path)
        && cx
            .on_disk(path)
            .is_ok_and(|file| file.is_some() && !runs_chock(file.as_ref()))
        && !path.starts_with(paths::COMPILED)
        && cx.committed(path).is_ok_and(|file| file.is_none())
        && is_untracked()
}

/// `git show HEAD:FILE > FILE`, or the removal of what the agent added.
pub fn is_restoring(cx: &Context, command: &Command, access: &Access) -> bool {
    let root = &command.origin().root;
    let Some(path) = paths::below(root, &access.path)
        .filter(|_| access.word.is_literal() && !access.word.is_glob)
    else {
        return false;
    };
    if access.how == Use::Delete {
        return command.is("rm unlink remove-item")
            && Path::new(&access.path).is_file()
            && is_agents_addition(cx, path);
    }
    let shows_it = matches!(&command.args[..], [show, object] if show.text == "show" && object.text.strip_prefix("HEAD:") == Some(path));
    let is_here = || {
        command
            .dir
            .as_deref()
            .and_then(|dir| paths::git_root(Path::new(dir)))
            == Some(cx.root())
    };
    access.how == Use::Write && command.is("git") && shows_it && is_here() && may_restore(cx, path)
}
