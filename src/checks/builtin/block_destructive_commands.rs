//! Commands that destroy files, devices, access or data, and pushes that rewrite history.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::RefUpdate;
use crate::shell::{Command, CommandLine, Place, Source, Use, Word, is_scratch};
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

    fn is_rebuildable(&self, word: &Word) -> bool {
        let folded = paths::join("", &word.text.replace('\\', "/"));
        let mut segments = folded
            .rsplit('/')
            .skip_while(|segment| segment.contains(['*', '?']));
        segments
            .next()
            .is_some_and(|name| self.rebuildable.has(name))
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
                .find(|word| test(word) && !is_scratch(command, word))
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
                !word.text.is_empty() && !self.is_rebuildable(word) && !is_found(word)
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
            let mut words =
                words.filter(|word| test(word) && !is_redirect(word) && !is_scratch(command, word));
            words.next().map(|word| (rule, word.text.as_str()))
        };
        let (root, sweeping) = (
            |word: &Word| self.is_root(command, word),
            |word: &Word| is_sweeping(command, word),
        );
        match command.name.as_str() {
            "rm" | "rmdir" | "unlink" | "remove-item" | "ri" | "rd" | "del" | "erase" => {
                self.removal(command, script)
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

    fn data<'c>(&self, command: &'c Command) -> Found<'c> {
        let texts = command
            .is(&self.database_clients)
            .then(|| command.args.iter().chain(command.stdin.as_deref()))?;
        let mut texts = texts.map(|word| without_comments(&word.text).to_lowercase());
        texts
            .find_map(|text| text.split(';').find_map(destructive_statement))
            .map(|what| ("drop-data", what))
    }
}

fn removes(code: &str) -> bool {
    code.split_whitespace()
        .any(|word| listed("rm shred unlink", base_name(word)))
}

/// A comment's start within a quoted string starts nothing.
fn without_comments(sql: &str) -> String {
    let (mut kept, mut rest, mut in_string) = (String::with_capacity(sql.len()), sql, false);
    while let Some(c) = rest.chars().next() {
        // MySQL runs what stands in `/*! */`.
        let comment = [("-- ", "\n"), ("/*", "*/")]
            .into_iter()
            .find(|(start, _)| rest.starts_with(start));
        if let Some((_, end)) = comment.filter(|_| !in_string && !rest.starts_with("/*!")) {
            rest = rest.split_once(end).map_or("", |(_, after)| after);
            kept.push(' ');
        } else {
            in_string ^= c == '\'';
            kept.push(c);
            rest = &rest[c.len_utf8()..];
        }
    }
    kept
}

fn destructive_statement(statement: &str) -> Option<&'static str> {
    // `-c` and `-e` may be glued to the text.
    let statement = statement
        .strip_prefix("-c")
        .or(statement.strip_prefix("-e"))
        .unwrap_or(statement);
    let words = statement
        .split(|c: char| c.is_whitespace() || "=\"'`".contains(c))
        .filter(|word| !word.is_empty());
    let words: Vec<&str> = words.collect();
    if matches!(words[..], ["grant" | "revoke", ..]) {
        return None;
    }
    let last_where = words
        .iter()
        .rposition(|word| word.split(['(', ')']).any(|part| part == "where"));
    let by_word = (0..words.len()).find_map(|at| match words[at..] {
        ["drop", "table" | "database" | "schema" | "collection", ..] => Some("DROP"),
        ["truncate", next, ..] if !next.starts_with(['(', ')']) => Some("TRUNCATE"),
        ["delete" | "(delete", "from", ..] if last_where.is_none_or(|clause| clause < at) => {
            Some("DELETE without WHERE")
        }
        ["flushall" | "flushdb", ..] => Some("FLUSH"),
        _ => None,
    });
    by_word.or([".drop(", ".dropdatabase("]
        .iter()
        .any(|call| statement.contains(call))
        .then_some("drop()"))
}

fn device(command: &Command) -> Found<'_> {
    match command.name.split('.').next()? {
        "dd" => command.args.iter().find_map(|arg| {
            let path = command.path(&arg.strip_prefix("of=")?);
            let name = path.strip_prefix("/dev/")?;
            let is_harmless = listed("null zero stdout stderr tty", name)
                || name.starts_with("fd/")
                || name.starts_with("shm/");
            (!is_harmless).then_some(("device", arg.text.as_str()))
        }),
        "mkfs" | "mke2fs" | "mkswap" => Some(("device", "")),
        "wipefs" => {
            let args = command.parse_with("-t -O");
            (args.has("-a --a[ll] -o --of[fset]") && !args.has("-n --no-act"))
                .then_some(("device", ""))
        }
        _ => None,
    }
}

fn lockout(command: &Command) -> Found<'_> {
    let keys = command.accesses().iter().find(|access| {
        matches!(access.how, Use::Write | Use::Delete)
            && listed("authorized_keys authorized_keys2", base_name(&access.path))
            && !(access.how == Use::Delete && is_scratch(command, &access.word))
    });
    if let Some(keys) = keys {
        return Some(("lockout", &keys.word.text));
    }
    let args = || command.parsed();
    let (rule, applies) = match command.name.as_str() {
        "usermod" => (
            "lockout",
            command
                .parse_with("-c -d -e -g -G -l -p -s -u")
                .has("-L --lock"),
        ),
        "passwd" => ("lockout", args().has("-l --lock")),
        "chattr" => (
            "lockout",
            command
                .args
                .iter()
                .any(|arg| arg.text.starts_with(['+', '=']) && arg.text.contains('i')),
        ),
        "crontab" => ("lockout", command.parse_with("-u").has("-r")),
        // As the first argument, `-1` is a signal.
        "kill" => (
            "lockout",
            command.args.iter().skip(1).any(|arg| arg.text == "-1"),
        ),
        "pkill" => (
            "broad-kill",
            command
                .parse_with("-u -U -g -G -P -s -t -F")
                .has("-f --full"),
        ),
        "killall" => ("broad-kill", true),
        "systemctl" => ("disable-service", listed("disable mask", args().operand(0))),
        _ => return None,
    };
    applies.then_some((rule, ""))
}

impl Check for BlockDestructiveCommands {
    fn meta() -> Meta {
        Meta::builtin("block-destructive-commands", &[Input::Command, Input::Push])
            .formerly(&["block_destructive_commands"])
            .params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "sweeping-delete forced-delete system-folder git-folder sweeping-find \
                 erase-content device lockout broad-kill disable-service drop-data \
                 non-fast-forward",
        )
    }

    fn command(&self, script: &CommandLine, _: &Context) -> Hits {
        let mut hits = Vec::new();
        for command in &script.commands {
            // A container's own files, devices and accounts are disposable. The databases that it serves are not.
            let on_host = (command.place != Place::Container).then(|| {
                [
                    self.files(command, script),
                    device(command),
                    lockout(command),
                ]
            });
            let found = on_host
                .into_iter()
                .flatten()
                .chain([self.data(command)])
                .flatten();
            hits.extend(found.map(|(rule, matched)| Hit::in_command(rule, command, matched)));
        }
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
