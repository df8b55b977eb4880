//! git's commands that throw uncommitted work away. They count only where a protected file would really change.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context as _, Result};

use super::names::{Breach, Level, worst};
use super::{Judge, MANAGER, is_record, managers, restore};
use crate::git::Git;
use crate::shell::{Args, Command, CommandLine, Place, Wildcards, Word};
use crate::util::paths;
use crate::util::text::listed;

const DISCARDED: &str = "discarded-config";
const DIFF: [&str; 5] = ["diff", "--name-only", "-z", "--no-renames", "--no-relative"];
const OTHERS: [&str; 6] = [
    "ls-files",
    "-z",
    "--full-name",
    "--others",
    "--directory",
    "--no-empty-directory",
];

/// A breach and the file, from the root, that it is about.
pub type Found = Option<(Breach, String)>;

/// One git command that runs in this repository.
struct Discard<'a> {
    judge: &'a Judge<'a>,
    command: &'a Command,
    args: &'a Args,
    git: Git,
    top: String,
}

/// Whether the command drops changes all over the work tree, with no path that would show it.
pub fn is_sweeping(command: &Command) -> bool {
    command.name == "git" && {
        let args = command.parsed();
        match args.operand(0) {
            "reset" => args.has("--h[ard]"),
            "stash" => {
                listed("push save", args.operand(1))
                    || args.operands.len() == 1
                    || args.before_dashes == Some(1)
            }
            "switch" => args.has("-f --force --discard-changes"),
            "checkout" => {
                args.has("-f --force")
                    && command
                        .accesses()
                        .iter()
                        .all(|access| !Path::new(&access.path).exists())
            }
            _ => false,
        }
    }
}

fn texts(words: &[Word]) -> Vec<&str> {
    words.iter().map(|word| word.text.as_str()).collect()
}

impl Discard<'_> {
    /// The absolute paths that git lists. A folder that it does not look into ends in `/`.
    fn list(&self, parts: &[&[&str]]) -> Result<Vec<String>> {
        let listing = self
            .git
            .text(&[&["--no-literal-pathspecs"], &parts.concat()[..]].concat())?;
        let names = listing.split('\0').filter(|name| !name.is_empty());
        Ok(names.map(|name| format!("{}/{name}", self.top)).collect())
    }

    fn breach_of(&self, path: &str) -> Option<Breach> {
        let is_compiled_aside = paths::below(
            &format!("{}/{}", self.judge.origin.root, paths::COMPILED),
            path,
        )
        .is_some_and(|rest| rest.contains('/'));
        if is_record(&self.judge.origin.root, path) || is_compiled_aside {
            return None;
        }
        let by_name = self.judge.by_name(path, Wildcards::Literal);
        by_name.map(|breach| breach.under(DISCARDED))
    }

    fn found(&self, breach: Breach, path: &str) -> (Breach, String) {
        (
            breach,
            paths::below(&self.judge.origin.root, path)
                .unwrap_or(path)
                .to_owned(),
        )
    }

    /// For a manager's file, only where `source`, a revision or the index, lacks what the file has of chock's.
    fn tracked(&self, path: &str, source: &str) -> Found {
        let unwires = || {
            let name =
                paths::below(&self.judge.origin.root, path).filter(|_| managers::is_wired(path))?;
            let cx = self.judge.cx;
            let change = crate::model::Change::new(
                cx.on_disk(name).ok()?,
                cx.git.file_at(source, name).ok()?,
            );
            managers::is_unwired_by(&change, cx).then_some(Breach::own(MANAGER))
        };
        Some(self.found(self.breach_of(path).or_else(unwires)?, path))
    }

    /// Only folders that hold settings are walked: a `CLAUDE.md` deep in `node_modules` governs nobody.
    fn untracked(&self, listed: &str) -> Found {
        let path = listed.trim_end_matches('/');
        let is_walked = self.judge.by_name(path, Wildcards::Literal).is_some()
            || self.judge.is_parent(path, Wildcards::Literal)
            || path.contains("/.husky");
        let entries = walkdir::WalkDir::new(path)
            .max_depth(if is_walked { usize::MAX } else { 0 })
            .into_iter();
        let files = entries
            .filter_entry(|entry| !entry.path().join(".git").exists())
            .flatten();
        worst(
            files
                .filter(|entry| !entry.file_type().is_dir())
                .filter_map(|entry| {
                    let path = paths::slashed(entry.path());
                    let unwires = || managers::is_wired(&path).then_some(Breach::own(MANAGER));
                    Some(self.found(self.breach_of(&path).or_else(unwires)?, &path))
                }),
        )
    }

    fn clean(&self) -> Result<Found> {
        let (args, specs) = (self.args, texts(self.args.after(1)));
        let mut selection: Vec<String> = args
            .values("-e --exclude")
            .map(|glob| format!("--exclude={}", glob.text))
            .collect();
        selection.extend((!args.has("-x")).then(|| "--exclude-standard".to_owned()));
        selection.extend(args.has("-X").then(|| "--ignored".to_owned()));
        let selection: Vec<&str> = selection.iter().map(String::as_str).collect();
        let takes_folders = args.has("-d") || !specs.is_empty();
        let listed = self.list(&[&OTHERS, &selection, &["--"], &specs])?;
        let removed = listed
            .iter()
            .filter(|path| takes_folders || !path.ends_with('/'));
        Ok(worst(removed.filter_map(|path| self.untracked(path))))
    }

    fn sweep(&self) -> Result<Found> {
        let (args, is_stash) = (self.args, self.args.operand(0) == "stash");
        let specs = match args.operand(1) {
            _ if !is_stash || args.operands.iter().any(|word| !word.is_literal()) => &[],
            "save" => &[],
            "push" => args.after(2),
            _ => args.after(1),
        };
        // With no path, the whole work tree, wherever the command runs.
        let specs = if specs.is_empty() {
            vec![":/"]
        } else {
            texts(specs)
        };
        let changed = if specs == [":/"] {
            let files = self.judge.cx.git.changed_anywhere()?;
            files
                .iter()
                .map(|file| format!("{}/{}", self.top, file.path))
                .collect()
        } else {
            self.list(&[&DIFF, &["HEAD", "--"], &specs])?
        };
        let mut found: Vec<_> = changed
            .iter()
            .filter_map(|path| self.tracked(path, "HEAD"))
            .collect();
        if is_stash && args.has("-u --include-untracked -a --all") {
            let ignoring: &[&str] = if args.has("-a --all") {
                &[]
            } else {
                &["--exclude-standard"]
            };
            let others = self.list(&[&OTHERS, ignoring, &["--"], &specs])?;
            found.extend(others.iter().filter_map(|path| self.untracked(path)));
        }
        // A stash keeps what it takes away.
        let is_kept =
            |name: &str| is_stash && self.judge.lists.is_instructions(&name.to_lowercase());
        for (breach, _) in found.iter_mut().filter(|(_, name)| is_kept(name)) {
            breach.level = Level::Asks;
        }
        Ok(worst(found))
    }

    /// The revision that a checkout or a restore takes its files from, with nothing for the index, and its paths.
    fn source_and_specs(&self) -> Result<(Option<String>, &[Word])> {
        let args = self.args;
        let commit = |name: &str| self.git.commit_id(name)?.context("no such revision");
        Ok(match (args.operand(0), args.before_dashes) {
            ("restore", _) => {
                let given = args.value("-s --source").map(|word| word.text.as_str());
                let source = given.or(args.has("-S --staged").then_some("HEAD"));
                (source.map(commit).transpose()?, args.after(1))
            }
            (_, Some(1)) => (None, args.after(1)),
            (_, Some(_)) => (Some(commit(args.operand(1))?), args.after(2)),
            _ if Path::new(&self.git.root).join(args.operand(1)).exists() => (None, args.after(1)),
            _ if let Ok(source) = commit(args.operand(1)) => (Some(source), args.after(2)),
            // git takes it for a path, and fails if it knows none by that name.
            _ => {
                self.list(&[&["ls-files", "--error-unmatch", "--", args.operand(1)]])?;
                (None, args.after(1))
            }
        })
    }

    fn check_out(&self) -> Result<Found> {
        let (source, words) = self.source_and_specs()?;
        let (source, specs) = (source.as_deref(), texts(words));
        let changed = self.list(&[&DIFF, source.as_slice(), &["--"], &specs])?;
        let mut found: Vec<_> = changed
            .iter()
            .filter_map(|path| self.tracked(path, source.unwrap_or_default()))
            .collect();
        if found.is_empty() {
            return Ok(None);
        }
        let in_root = |paths: Vec<String>| -> HashSet<String> {
            paths
                .iter()
                .filter_map(|path| paths::below(&self.judge.origin.root, path))
                .map(str::to_owned)
                .collect()
        };
        let unlike_head =
            in_root(self.list(&[&DIFF, &[source.unwrap_or("--cached"), "HEAD", "--"], &specs])?);
        let unmerged = in_root(if self.args.has("--ours --theirs") {
            self.list(&[&DIFF, &["--diff-filter=U", "--"], &specs])?
        } else {
            Vec::new()
        });
        // Naming the file, or the protected folder that it is in, shows that restoring it is the purpose.
        let is_named = |name: &str| {
            let path = paths::join(&self.judge.origin.root, name);
            self.command.accesses().iter().any(|access| {
                paths::below(&access.path, &path).is_some()
                    && self
                        .judge
                        .by_name(&access.path, Wildcards::Literal)
                        .is_some()
            })
        };
        let is_restored = |name: &str| {
            !unlike_head.contains(name)
                && is_named(name)
                && restore::may_restore(self.judge.cx, name)
        };
        found.retain(|(_, name)| !unmerged.contains(name) && !is_restored(name));
        Ok(worst(found))
    }
}

impl Judge<'_> {
    /// What git says that `command` would change. Nothing when it is no discard, or git cannot tell beforehand.
    pub(super) fn discarded(&self, script: &CommandLine, command: &Command) -> Option<Found> {
        let args =
            (command.name == "git" && command.place == Place::Local).then(|| command.parsed())?;
        let is_sweeping = is_sweeping(command);
        let is_elsewhere = args.has("--git-dir --work-tree --pathspec-from-file")
            || command
                .possible_vars()
                .any(|(name, _)| listed("GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE", name));
        let rewrites_index = |other: &Command| {
            other.name == "git" && listed("read-tree update-index apply", other.parsed().operand(0))
        };
        let is_foreseeable = || {
            listed("clean checkout restore", args.operand(0))
                && command.args.iter().all(Word::is_literal)
                && command.redirects.iter().all(|redirect| {
                    self.by_name(&command.path(&redirect.target), Wildcards::Broad)
                        .is_none()
                })
                && !script.commands.iter().any(rewrites_index)
        };

        if is_elsewhere || !(is_sweeping || is_foreseeable()) || !self.disk.may_start_git() {
            return None;
        }
        let mut moves = args
            .options
            .iter()
            .filter(|option| option.position == 0 && option.name == "-C");
        let dir = moves.try_fold(command.dir.as_deref()?.to_owned(), |dir, option| {
            Some(paths::join(
                &dir,
                &option.value.as_ref().filter(|word| word.is_literal())?.text,
            ))
        })?;
        // Another repository's settings could name programs for git to run.
        let top = paths::git_root(self.cx.root())
            .filter(|top| paths::git_root(Path::new(&dir)) == Some(top))?;
        let discard = Discard {
            judge: self,
            command,
            args,
            git: Git::at(dir),
            top: paths::slashed(top),
        };
        let found = match args.operand(0) {
            _ if is_sweeping => discard.sweep(),
            "clean" => discard.clean(),
            _ => discard.check_out(),
        };
        found.ok()
    }
}
