//! husky. Git runs the shims in its untracked `_` folder, and they run the committed scripts beside that.

use std::path::Path;

use anyhow::Result;

use super::block::{Block, HASH_MARKERS};
use super::edit::Edits;
use super::git_hooks::{self, HOOKS, REPLAY_HOOKS};
use super::managed::Managed;
use super::managers::HUSKY;
use crate::git::Git;
use crate::util::paths::{self, LAUNCHER};
use crate::util::private;

/// The folder of its scripts, from the root: the one that git is pointed at, or that a package's `prepare` names.
pub fn folder(root: &Path) -> Option<String> {
    let is_named = |package: &String| {
        private::read(&root.join(package).join("package.json"))
            .is_some_and(|text| text.contains(&format!(" {package}/{HUSKY}")))
    };
    let packages = std::fs::read_dir(root)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    let prepared = || {
        packages
            .filter(is_named)
            .min()
            .map(|package| format!("{package}/{HUSKY}"))
    };
    let configured = Git::at(root)
        .config("core.hooksPath")
        .ok()
        .flatten()
        .map(|path| paths::join("", &path));
    let configured = configured.and_then(|path| {
        Some(
            path.strip_suffix("/_")
                .or(path.ends_with(HUSKY).then_some(&path))?
                .to_owned(),
        )
    });
    let is_here = |folder: &String| {
        !paths::is_absolute(folder) && !folder.starts_with("..") && root.join(folder).is_dir()
    };
    configured
        .filter(is_here)
        .or_else(|| Some(HUSKY.to_owned()).filter(is_here))
        .or_else(|| prepared().filter(is_here))
}

pub fn files(root: &Path) -> Vec<Managed> {
    let Some(folder) = folder(root) else {
        return Vec::new();
    };
    let scripts = HOOKS
        .iter()
        .chain(&REPLAY_HOOKS)
        .map(|hook| git_hooks::in_script(format!("{folder}/{hook}"), hook));
    // A new work tree has no `_`, so git would run no hook there. Its first checkout is from no commit, all zeros.
    let arm = format!(
        "case $1 in *[!0]*) ;; *) [ ! -f {LAUNCHER} ] || sh {LAUNCHER} git post-checkout || : ;; esac\n"
    );
    let scripts = scripts.chain([git_hooks::at_top(
        format!("{folder}/post-checkout"),
        Block::new(HASH_MARKERS, arm),
    )]);
    // husky starts its scripts with `sh`, so one that is there keeps its mode.
    let scripts = scripts.map(|script| Managed {
        executable: !root.join(&script.path).exists(),
        ..script
    });
    scripts
        .chain([git_hooks::keep_line_ends(&folder, "*")])
        .collect()
}

/// Has git reach chock through `shims` wherever husky would not get there: it is not installed in this work tree, or its
/// script lacks chock's block. husky's next install replaces what is written here.
pub fn bridge(shims: &str, edits: &mut Edits) -> Result<()> {
    let is_installed = ["h", "husky.sh"]
        .iter()
        .any(|helper| edits.root.join(shims).join(helper).exists());
    if !is_installed {
        edits.write(&format!("{shims}/.gitignore"), b"*\n", false)?;
    }
    for hook in HOOKS.into_iter().chain(REPLAY_HOOKS) {
        let script = edits
            .text(&format!("{}/{hook}", paths::folder(shims)))?
            .unwrap_or_default();
        let wanted = !is_installed || !script.contains(HASH_MARKERS.0);
        Managed {
            wanted,
            ..git_hooks::in_script(format!("{shims}/{hook}"), hook)
        }
        .reconcile(edits)?;
    }
    Ok(())
}
