//! The rules for the shell that a build runs.

use super::{DockerfileComposeSecurity, found};
use crate::check::{Check, Context, Hit, Hits};
use crate::formats::packages::is_commit;
use crate::shell::{self, Command, CommandLine, RedirectKind, Word};

impl DockerfileComposeSecurity {
    pub(super) fn shell(&self, text: &str, cx: &Context) -> Hits {
        let script = CommandLine::embedded(text);
        let keyed = |hit: Hit| match hit.rule.as_str() {
            "dk-chpasswd" => Hit::new(hit.rule).key(text).secret(),
            rule => found(rule, &hit.detail),
        };
        let mut hits: Vec<Hit> = self
            .commands
            .command(&script, cx)?
            .into_iter()
            .map(keyed)
            .collect();
        hits.extend(
            script
                .unread
                .map(|reason| Hit::new("dk-unjudgeable").detail(reason).key(text)),
        );
        let last_pin = script.commands.iter().rposition(pins_commit);
        let downloads: Vec<usize> = (0..script.commands.len())
            .filter(|index| script.commands[*index].is(&self.downloaders))
            .collect();
        for (index, command) in script.commands.iter().enumerate() {
            let mode = match command.name.as_str() {
                "chmod" => command.parsed().operands.first(),
                "install" => command.parsed().value("-m --mode"),
                _ => None,
            };
            if mode.is_some_and(|mode| is_risky_mode(&mode.text)) {
                hits.push(found("dk-chmod-setuid", &command.shown()));
            }
            if command.name == "git"
                && command.parsed().operand(0) == "clone"
                && last_pin.is_none_or(|pin| pin < index)
            {
                hits.push(found("dk-git-clone-unpinned", &command.shown()));
            }
            if !downloads.is_empty() {
                let download = self.download_run_by(command, &script, &downloads);
                hits.extend(download.map(|download| found("dk-fetch-exec", &download.shown())));
            }
        }
        // Another finding about the same command could quote the password.
        if hits.iter().any(|hit| hit.quote > crate::check::Quote::Line) {
            for hit in &mut hits {
                hit.detail.clear();
            }
        }
        Ok(hits)
    }

    /// The download whose output `command` runs as code. `downloads` indexes the script's commands, in order.
    fn download_run_by<'s>(
        &self,
        command: &'s Command,
        script: &'s CommandLine,
        downloads: &[usize],
    ) -> Option<&'s Command> {
        let family = command
            .name
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_shell = shell::is_shell(&command.name)
            || command.is("source .")
            || command.program.text == "$SHELL";
        let mut code: Vec<&Word> = command
            .code
            .as_deref()
            .into_iter()
            .chain([&command.program])
            .collect();
        let mut reads_input = false;
        if is_shell || self.interpreters.has(family) {
            let args = command.parse_with(if is_shell { "-o -O" } else { "" });
            let inline = if is_shell {
                "-c"
            } else {
                "-c -e -E -m -p -r --eval --print -command"
            };
            let given = args.value(inline).or(args.operands.first());
            let program = command.args.iter().find(|word| given == Some(*word));
            reads_input = !args.has(inline)
                && (matches!(args.operand(0), "" | "-" | "/dev/stdin")
                    || (is_shell && args.has("-s")));
            code.extend(program.filter(|_| !reads_input));
        }
        reads_input |= command.is("sudo su")
            && !command.launches
            && command.code.is_none()
            && command.parsed().operands.len() < 2;
        if reads_input {
            let redirected = command
                .redirects
                .iter()
                .filter(|redirect| redirect.kind == RedirectKind::Read);
            code.extend(
                redirected
                    .map(|redirect| &redirect.target)
                    .chain(command.stdin.as_deref()),
            );
        }
        let piped =
            downloads.get(downloads.partition_point(|index| *index < command.piped_from.start));
        let piped = piped.filter(|index| reads_input && command.piped_from.contains(index));
        let substituted = || {
            code.into_iter()
                .flat_map(|word| script.sources(word))
                .find(|source| source.is(&self.downloaders))
        };
        piped
            .map(|index| &script.commands[*index])
            .or_else(substituted)
    }
}

fn pins_commit(command: &Command) -> bool {
    command.name == "git"
        && match command.parsed().operand(0) {
            "checkout" | "switch" | "reset" | "fetch" => {
                command.args.iter().any(|word| is_commit(&word.text))
            }
            "clone" => command
                .parse_with("--revision")
                .value("--revision")
                .is_some_and(|word| is_commit(&word.text)),
            _ => false,
        }
}

/// Setuid, setgid, or writable by everyone without the sticky bit.
pub(super) fn is_risky_mode(mode: &str) -> bool {
    if let Ok(bits) = u32::from_str_radix(mode.trim_start_matches('='), 8) {
        return bits & 0o6000 != 0 || bits & 0o1002 == 0o002;
    }
    let grants = |to: fn(&str) -> bool, permission: char| {
        mode.split(',').any(|clause| {
            let (who, changes) =
                clause.split_at(clause.find(['+', '-', '=']).unwrap_or(clause.len()));
            let mut is_adding = false;
            let mut added = changes.chars().filter(|c| {
                is_adding = "+=".contains(*c) || (is_adding && *c != '-');
                is_adding
            });
            who.chars().all(|c| "ugoa".contains(c)) && to(who) && added.any(|c| c == permission)
        })
    };
    grants(|who| who != "o", 's')
        || (grants(|who| who.contains(['o', 'a']), 'w') && !grants(|_| true, 't'))
}

/// As one literal word of the shell.
pub(super) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
