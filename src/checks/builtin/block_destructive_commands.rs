//! Commands that destroy files, devices, access or data, and pushes that rewrite history.

mod kills;
mod mirror;
mod sql;
mod system;

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::RefUpdate;
use crate::shell::harm::{self, Entry, Harm, Pick, Target};
use crate::shell::{Command, CommandLine, Place, Source, Syntax, Use, Word, is_temporary};
use crate::util::globs::Globs;
use crate::util::paths;
use crate::util::text::{base_name, listed};
use crate::util::words::Words;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct BlockDestructiveCommands {
    /// Folder names that a build makes again.
    rebuildable: Words,
    /// The folders directly under `/` that the system needs.
    system_folders: Words,
    database_clients: Words,
    /// The branches whose history a person may not rewrite. A pack from before this param protects every ref.
    #[serde(skip_serializing_if = "Option::is_none")]
    refs: Option<Globs>,
}

/// A rule, and the word that set it off.
type Found<'c> = Option<(&'static str, &'c str)>;

fn starts_with_variable(word: &Word, names: &str) -> bool {
    word.expansions.first().is_some_and(|first| {
        first.span.start == 0
            && matches!(&first.source, Source::Variable(name) if listed(names, name))
    })
}

/// Absolute, under the home folder, or the working directory or one above it.
fn is_sweeping(command: &Command, word: &Word) -> bool {
    let text = word.text.replace('\\', "/");
    let folded = paths::join("", &text);
    // `$(pwd)/build` is a relative path in all but spelling.
    let is_built_from_root = word.was_expanded
        && paths::below(&command.origin().root, &folded).is_some_and(|rest| !rest.is_empty());
    (paths::is_absolute(&text) && !is_built_from_root)
        || text.starts_with('~')
        || text.to_lowercase().starts_with("%userprofile%")
        || starts_with_variable(word, "HOME USERPROFILE home")
        || (starts_with_variable(word, "PWD pwd") && listed("$PWD $pwd $PWD/* $PWD/..", &folded))
        || (!text.is_empty()
            && folded
                .split('/')
                .all(|segment| matches!(segment, "" | "..")))
}

/// PowerShell's `-Recurse`, however short, or cmd's `/s`.
fn is_windows_recursive(command: &Command) -> bool {
    let shortest = if command.name == "rm" { "-re" } else { "-r" };
    command
        .args
        .iter()
        .map(|arg| arg.text.to_lowercase())
        .any(|arg| {
            let (name, value) = arg.split_once(':').unwrap_or((&arg, ""));
            (name.starts_with(shortest) && "-recurse".starts_with(name) && value != "$false")
                || (command.name != "rm" && listed("/s /s/q /q/s", name))
        })
}

impl BlockDestructiveCommands {
    fn is_root(&self, command: &Command, word: &Word) -> bool {
        let whole = command.path(word);
        let path = whole.trim_end_matches("/*").trim_end_matches("/.*");
        !word.text.is_empty()
            && (paths::below(path, &command.origin().home).is_some()
                || (word.text.starts_with('~')
                    && !word.text.trim_end_matches(['/', '*']).contains('/'))
                || (path.len() == 2 && paths::is_absolute(path) && path.ends_with(':'))
                || path
                    .strip_prefix('/')
                    .is_some_and(|name| self.system_folders.has(name)))
    }

    fn is_rebuildable(&self, command: &Command, word: &Word) -> bool {
        let folded = paths::join("", &word.text.replace('\\', "/"));
        let mut names = folded
            .rsplit('/')
            .skip_while(|segment| segment.contains(['*', '?']));
        // After a `cd` out of the repository, `build` or `tmp` is somebody's folder.
        let has_left = command
            .dir
            .as_deref()
            .is_some_and(|dir| paths::below(&command.origin().root, dir).is_none());
        let is_plain = word.is_literal() && !folded.starts_with("..");
        !has_left
            && names
                .by_ref()
                .take(if is_plain { usize::MAX } else { 1 })
                .any(|name| self.rebuildable.has(name))
    }

    fn removal<'c>(&self, command: &'c Command, script: &CommandLine) -> Found<'c> {
        let args = command.parsed();
        let targets = || {
            let named = args.values("-path -literalpath").chain(&args.operands);
            named.filter(|word| {
                command.name == "rm" || !listed("/s /q /f /s/q /q/s", &word.text.to_lowercase())
            })
        };
        let first = |rule, test: &dyn Fn(&Word) -> bool| {
            targets()
                .find(|word| test(word) && !is_temporary(script, command, word))
                .map(|word| (rule, word.text.as_str()))
        };
        let sweeping = || first("sweeping-delete", &|word| is_sweeping(command, word));
        let root = || first("system-folder", &|word| self.is_root(command, word));
        if is_windows_recursive(command) {
            return sweeping();
        }
        if command.name != "rm" || !args.has("-r -R --r[ecursive]") {
            return command.is("rmdir unlink").then(root)?;
        }
        let always = root().or_else(|| {
            first("git-folder", &|word| {
                base_name(&command.path(word)) == ".git"
            })
        });
        if always.is_some() || !args.has("-f --f[orce]") {
            return always;
        }
        // What `find` hands over is judged by where the search starts.
        let is_found = |word: &Word| {
            word.text == "{}" && script.launchers(command).any(|outer| outer.is("find"))
        };
        sweeping().or_else(|| {
            first("forced-delete", &|word| {
                !word.text.is_empty() && !self.is_rebuildable(command, word) && !is_found(word)
            })
        })
    }

    fn files<'c>(&self, command: &'c Command, script: &CommandLine) -> Found<'c> {
        let first = |rule, how: Use, test: &dyn Fn(&Word) -> bool| {
            let words = command
                .accesses()
                .iter()
                .filter(|access| access.how == how)
                .map(|access| &access.word);
            let is_redirect = |word: &Word| {
                command
                    .redirects
                    .iter()
                    .take(8)
                    .any(|redirect| redirect.target == *word)
            };
            let mut words = words.filter(|word| {
                test(word) && !is_redirect(word) && !is_temporary(script, command, word)
            });
            words.next().map(|word| (rule, word.text.as_str()))
        };
        let (root, sweeping) = (
            |word: &Word| self.is_root(command, word),
            |word: &Word| is_sweeping(command, word),
        );
        match command.name.as_str() {
            "rm" | "rmdir" | "unlink" | "remove-item" | "ri" | "rd" | "del" | "erase" => {
                // cmd's `rd` and `del` take `-WhatIf` for one more file.
                let is_cmdlet = command.syntax == Syntax::PowerShell || command.is("remove-item");
                self.removal(command, script)
                    .filter(|_| !(is_cmdlet && command.is_rehearsal()))
            }
            "mv" => first("system-folder", Use::Delete, &root),
            "chmod" | "chown" | "chgrp" if command.parsed().has("-R --rec[ursive]") => {
                first("system-folder", Use::Touch, &root)
            }
            "find"
                if command
                    .args
                    .iter()
                    .any(|arg| arg.text == "-delete" || removes(&arg.text)) =>
            {
                first("sweeping-find", Use::Delete, &sweeping)
            }
            "shred" => first("erase-content", Use::Delete, &sweeping),
            "truncate" => first("erase-content", Use::Write, &sweeping),
            _ => None,
        }
    }
}

/// Deletes that only the model of harms shows: of a part of a git folder, and of all that a wide search hands over.
fn indirect(command: &Command, script: &CommandLine) -> Option<Hit> {
    let harms = (command.is("rm unlink shred remove-item") || !command.redirects.is_empty())
        .then(|| harm::of(script, command))?;
    let targets = harms.iter().flat_map(|harm| match harm {
        Harm::Delete(targets) => &targets[..],
        Harm::Replace(target) => std::slice::from_ref(target),
        _ => &[],
    });
    let rule_for = |target: &Target| match (&target.pick, target.path.split_once("/.git/")) {
        (_, Some((_, inner)))
            if harm::is_vital_to_git(inner, target)
                && !inner.starts_with("hooks")
                && !inner.starts_with("config") =>
        {
            Some("git-folder")
        }
        (Pick::Found { search, .. }, _)
            if is_sweeping(command, &target.word)
                && script.launchers(command).all(|outer| !outer.is("find")) =>
        {
            let takes_any = search
                .meets(Entry {
                    path: "./any",
                    depth: 1,
                    kind: 'f',
                })
                .may_select;
            (takes_any || paths::below(&command.origin().root, &target.path).is_none())
                .then_some("sweeping-find")
        }
        _ => None,
    };
    let mut found = targets.filter_map(|target| Some((rule_for(target)?, &target.word)));
    found
        .find(|(_, word)| !is_temporary(script, command, word))
        .map(|(rule, word)| Hit::in_command(rule, command, &word.text))
}

fn removes(code: &str) -> bool {
    code.split_whitespace()
        .any(|word| listed("rm shred unlink", base_name(word)))
}

impl Check for BlockDestructiveCommands {
    fn meta() -> Meta {
        Meta::builtin("block-destructive-commands", &[Input::Command, Input::Push])
            .formerly(&["block_destructive_commands"])
            .params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        let mut rules = Rule::all(
            "sweeping-delete forced-delete system-folder git-folder sweeping-find \
                 erase-content device lockout broad-kill disable-service drop-data \
                 non-fast-forward",
        );
        rules.extend(Rule::since(2, "mirror-delete fork-bomb"));
        rules
    }

    fn command(&self, script: &CommandLine, _: &Context) -> Hits {
        let mut hits = Vec::new();
        for command in &script.commands {
            // A container's own files, devices and accounts are disposable. The databases that it serves are not.
            let on_host = (command.place != Place::Container).then(|| {
                [
                    self.files(command, script),
                    system::device(command),
                    system::lockout(command),
                    kills::broad(command, script),
                    mirror::deleting(command, |word| self.is_rebuildable(command, word)),
                ]
            });
            let found = on_host
                .into_iter()
                .flatten()
                .chain([sql::dropped(command, &self.database_clients)])
                .flatten();
            hits.extend(found.map(|(rule, matched)| Hit::in_command(rule, command, matched)));
            hits.extend(indirect(command, script));
        }
        hits.extend(
            script
                .forks_itself
                .map(|call| Hit::in_command("fork-bomb", &script.commands[call], "")),
        );
        Ok(hits)
    }

    fn push(&self, updates: &[RefUpdate], cx: &Context) -> Hits {
        let is_protected = |update: &RefUpdate| {
            let branch = update.remote_ref.strip_prefix("refs/heads/");
            let is_listed = |refs: &Globs| branch.is_some_and(|branch| refs.matches(branch));
            cx.is_agent() || self.refs.as_ref().is_none_or(is_listed)
        };
        let mut hits = Vec::new();
        for update in updates
            .iter()
            .filter(|update| !update.creates() && !update.deletes() && is_protected(update))
        {
            // A remote commit that this clone has never seen cannot be an ancestor.
            let keeps_history = match (
                cx.git.commit_id(&update.remote_id)?,
                cx.git.commit_id(&update.local_id)?,
            ) {
                (Some(old), Some(new)) => cx
                    .git
                    .ask(&["merge-base", "--is-ancestor", &old, &new])?
                    .is_some(),
                _ => false,
            };
            if !keeps_history {
                hits.push(
                    Hit::new("non-fast-forward")
                        .detail(format!("`{}` would lose commits", update.remote_ref)),
                );
            }
        }
        Ok(hits)
    }
}
