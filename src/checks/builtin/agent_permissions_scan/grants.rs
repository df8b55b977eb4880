//! Whether one grant, such as `Bash(git status:*)`, lets an agent do much more than it names.

use serde::{Deserialize, Serialize};

use crate::checks::builtin::settings::globbed;
use crate::shell::{self, Command, CommandLine};
use crate::util::text::listed;
use crate::util::words::{WordGlobs, Words};

/// Space-separated names, in lower case.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tools {
    shell: Words,
    /// Shell tools whose scope is a prefix even without a `*`.
    prefix_shell: Words,
    fetch: Words,
    write: Words,
    opencode: Words,
    risky_programs: Words,
    interpreters: WordGlobs,
    /// Lines that no approving regular expression may match, beside each risky program.
    risky_lines: Vec<String>,
}

/// The grants of one string, which may list several with commas or spaces between them.
pub fn split_grants(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0usize;
    let at_a_break = move |c: char| {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    text.split(at_a_break).filter(|grant| !grant.is_empty())
}

fn tool_and_scope(grant: &str) -> (String, &str) {
    let (tool, scope) = grant.split_once('(').unwrap_or((grant, ""));
    (
        tool.to_ascii_lowercase(),
        scope.strip_suffix(')').unwrap_or(scope).trim(),
    )
}

fn is_everything(scope: &str) -> bool {
    scope.is_empty() || (scope.contains('*') && scope.chars().all(|c| "*:/. ".contains(c)))
}

/// Whether this grants every tool, or one of the space-separated `tools` with no limit.
pub fn is_unscoped(grant: &str, tools: &str) -> bool {
    let (tool, scope) = tool_and_scope(grant);
    (tool == "*" || listed(tools, &tool)) && is_everything(scope)
}

impl Tools {
    pub fn is_broad(&self, grant: &str) -> bool {
        let (tool, scope) = tool_and_scope(grant);
        if let Some(server) = tool.strip_prefix("mcp__") {
            server.contains('*') || !server.trim_end_matches('_').contains("__")
        } else if self.shell.has(&tool) {
            is_everything(scope)
                || ((scope.contains('*') || self.prefix_shell.has(&tool))
                    && self.opens_risky_command(scope))
        } else if self.fetch.has(&tool) {
            is_everything(
                ["domain:", "https:", "http:"]
                    .iter()
                    .fold(scope, |rest, lead| rest.trim_start_matches(lead)),
            )
        } else if self.write.has(&tool) {
            is_everything(scope) || scope.starts_with('~') || scope.starts_with("//")
        } else {
            !tool.is_empty() && is_everything(&tool)
        }
    }

    /// For the keys that lead to an `"allow"`: `permission`, then perhaps a tool, then perhaps a pattern.
    pub fn opencode_is_broad(&self, keys: &[&str]) -> bool {
        let Some(start) = keys.iter().position(|key| *key == "permission") else {
            return false;
        };
        let is_powerful = |tool: &str| tool == "*" || self.opencode.has(tool);
        match keys[start + 1..] {
            [] => true,
            [tool] => is_powerful(tool),
            ["bash", pattern] => self.is_broad(&format!("bash({pattern})")),
            [tool, pattern] => is_powerful(tool) && is_everything(pattern.trim_start_matches('~')),
            _ => false,
        }
    }

    /// A rule of VS Code is the start of a command, a glob, or a `/regular expression/`.
    pub fn editor_rule_is_broad(&self, rule: &str) -> bool {
        let regex = rule
            .strip_prefix('/')
            .and_then(|rest| rest.rsplit_once('/'));
        let Some((source, flags)) =
            regex.filter(|(_, flags)| flags.chars().all(|flag| "dgimsuvy".contains(flag)))
        else {
            return is_everything(
                rule.trim_start_matches("https:")
                    .trim_start_matches("http:"),
            ) || self.opens_risky_command(rule);
        };
        let source = format!("{}{source}", if flags.contains('i') { "(?i)" } else { "" });
        let Ok(regex) = fancy_regex::Regex::new(&source) else {
            return true;
        };
        let programs = self
            .risky_programs
            .iter()
            .flat_map(|name| [name.into(), format!("{name} a")]);
        let mut lines = programs
            .chain(self.risky_lines.iter().cloned())
            .chain([String::new()]);
        lines.any(|line: String| regex.is_match(line.as_str()).unwrap_or(true))
    }

    /// Whether the words before the first `*` leave a risky command free to take any target.
    fn opens_risky_command(&self, scope: &str) -> bool {
        let prefix = scope
            .split('*')
            .next()
            .unwrap_or_default()
            .trim_end_matches([':', ' ', '"', '\'']);
        let script = CommandLine::embedded(prefix);
        let runs_found_files = |command: &Command| {
            command.is("find")
                && command
                    .args
                    .iter()
                    .any(|arg| globbed("-exec* -ok*", &arg.text))
        };
        script.commands.iter().any(runs_found_files)
            || script
                .commands
                .last()
                .is_some_and(|last| self.is_open(last))
    }

    fn is_open(&self, command: &Command) -> bool {
        let names_no_target = |word: &shell::Word| {
            word.text.starts_with(['-', '+'])
                || !word.text.contains(char::is_alphanumeric)
                || command.is("env")
        };
        if command.is("git") {
            command.parsed().operand(0) == "push" && command.parsed().operands.len() == 1
        } else if self.interpreters.matches(&command.name) {
            command
                .args
                .last()
                .is_some_and(|last| listed("-c -e -E -p -r --eval --print eval", &last.text))
        } else {
            (command.is(&self.risky_programs) || shell::is_shell(&command.name))
                && command.args.iter().all(names_no_target)
        }
    }
}
