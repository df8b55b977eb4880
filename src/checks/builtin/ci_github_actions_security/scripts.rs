//! Rules about a step's `run`, and about the inputs that an action runs as code.

use super::Scan;
use super::scope::{Scope, holds_stored_secret, reads_stored_secret};
use super::steps::{JobFacts, Step};
use crate::formats::actions::{self, Expression};
use crate::formats::tree::{Lines, Node};
use crate::shell::{Command, CommandLine};
use crate::util::text::listed;
use crate::util::words::Words;

/// Brackets the text of an expression where the shell model reads a script.
const MARK: &str = "@@";
/// Programs whose operands are subcommands, targets or script names rather than data.
const TASK_RUNNERS: &str = "npm pnpm yarn bun deno cargo go make just task mvn mvnw gradle gradlew dotnet composer bundle rake mix swift";

/// A scalar's expressions, each with its line: exact in a `|` block, and at or above the true one in a folded scalar.
pub fn located<'n>(node: &'n Node) -> Vec<(usize, Expression<'n>)> {
    let found = actions::expressions(node.text());
    let lines = Lines::of(if found.is_empty() { "" } else { node.text() });
    found
        .into_iter()
        .map(|expression| (node.line + lines.at(expression.span.start) - 1, expression))
        .collect()
}

/// The commands of a script in which each expression has become one plain word.
fn commands_of(script: &str) -> Vec<Command> {
    let (mut plain, mut from) = (String::new(), 0);
    for expression in actions::expressions(script) {
        let word = expression
            .source
            .to_ascii_lowercase()
            .replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
        plain.extend([&script[from..expression.span.start], MARK, &word, MARK]);
        from = expression.span.end;
    }
    // PowerShell continues a line with a backtick.
    CommandLine::embedded(&(plain + &script[from..]).replace(" `\n", " ")).commands
}

pub fn is_in_runner_temp(path: &str) -> bool {
    let path = path
        .to_ascii_lowercase()
        .replace(|c| " ${}@".contains(c), "");
    ["runner.temp", "runner_temp", "env.runner_temp"]
        .iter()
        .any(|temp| path.starts_with(temp))
        && !path.contains("..")
}

fn names_pull_ref(text: &str) -> bool {
    text.contains("refs/pull/")
        || text
            .split_once("pull/")
            .is_some_and(|(_, rest)| rest.contains("/head") || rest.contains("/merge"))
}

impl Scan<'_> {
    pub(super) fn scripts(&mut self, step: &Step, scope: &Scope, facts: &mut JobFacts) {
        let inputs = self
            .lists
            .script_inputs
            .get(&step.action)
            .into_iter()
            .flat_map(Words::iter);
        let inputs: Vec<&Node> = inputs.flat_map(|name| step.inputs(name)).collect();
        for (script, is_shell) in step
            .node
            .all("run")
            .map(|run| (run, true))
            .chain(inputs.into_iter().map(|script| (script, false)))
        {
            // A block's key is on the line before its text.
            let key_line = script.line
                - usize::from(script.text().contains('\n') && script.line > step.node.line);
            for (line, expression) in located(script) {
                let is_untrusted = scope.is_untrusted(&expression);
                if is_untrusted || self.may_carry_text(&expression) {
                    self.report_within("gha-template-injection", key_line, line, expression.source);
                    if !is_untrusted {
                        self.soften_last();
                    }
                }
                if is_shell && reads_stored_secret(&expression) {
                    self.report_within("gha-secret-echo", key_line, line, expression.source);
                }
            }
            self.script_lines(script, key_line);
            if is_shell {
                self.shell(step, script, key_line, scope, facts);
                self.swallowed_failures(step, script, key_line);
            }
        }
    }

    fn script_lines(&mut self, script: &Node, key_line: usize) {
        let (is_risky, is_dangerous) = (
            self.under_risky(),
            self.under(&self.lists.dangerous_triggers),
        );
        let takes_artifacts = self.under("workflow_run")
            && !["runner.temp", "RUNNER_TEMP"]
                .iter()
                .any(|temp| script.text().contains(temp));
        for (line, text) in code_lines(script) {
            let lowered = text.to_ascii_lowercase();
            let names = |words: &[&str]| words.iter().any(|word| lowered.contains(word));
            // An action cannot know what triggers its caller. The file's own name accounts for one `$` or two `%`.
            if self.is_action
                && names(&["github_env", "github_path"])
                && (text.matches('$').count() > 1 || text.matches('%').count() > 2)
            {
                self.report_within("gha-github-env-injection", key_line, line, text);
                self.soften_last();
            }
            for (rule, applies) in [
                (
                    "gha-github-env-injection",
                    is_risky
                        && names(&["github_env", "github_path", "github.env ", "github.path "]),
                ),
                ("gha-insecure-commands", names(&["::set-env", "::add-path"])),
                (
                    "gha-prt-head-checkout",
                    is_dangerous && names_pull_ref(&lowered),
                ),
                (
                    "gha-workflow-run-artifact",
                    takes_artifacts && names(&["downloadartifact"]),
                ),
            ] {
                if applies {
                    self.report_within(rule, key_line, line, text);
                }
            }
        }
    }

    fn shell(
        &mut self,
        step: &Step,
        script: &Node,
        key_line: usize,
        scope: &Scope,
        facts: &mut JobFacts,
    ) {
        let is_dangerous = self.under(&self.lists.dangerous_triggers);
        let has_token = scope.has_publishing_token
            || holds_stored_secret(script)
            || step
                .node
                .get("env")
                .entries()
                .iter()
                .any(|variable| holds_stored_secret(&variable.node));
        // Commands have no positions, so each is looked for from the line of the one before.
        let mut lines = code_lines(script).peekable();
        for command in commands_of(script.text())
            .iter()
            .filter(|command| !command.launches)
        {
            let args = command.parse_with(if command.is("gh") {
                "-D --dir -n --name"
            } else {
                ""
            });
            // `cargo +nightly publish`
            let operands = args.after(usize::from(args.operand(0).starts_with('+')));
            let [first, second] =
                [0, 1].map(|index| operands.get(index).map_or("", |word| word.text.as_str()));
            let publishes = self.publishes(command);
            facts.publishes |= publishes
                || matches!(
                    (command.name.as_str(), first, second),
                    ("gh", "release", "create" | "upload") | ("docker", "push", _)
                );
            let names_head = || {
                operands.iter().any(|word| {
                    word.text
                        .split(MARK)
                        .skip(1)
                        .step_by(2)
                        .any(|source| source.contains("head"))
                })
            };
            let rule = match (command.name.as_str(), first, second) {
                ("gh", "pr", "checkout") if is_dangerous => "gha-prt-head-checkout",
                ("git", "checkout" | "fetch" | "switch" | "pull", _)
                    if is_dangerous && names_head() =>
                {
                    "gha-prt-head-checkout"
                }
                ("gh", "run", "download")
                    if self.under("workflow_run")
                        && !args
                            .value("-D --dir")
                            .is_some_and(|dir| is_in_runner_temp(&dir.text)) =>
                {
                    "gha-workflow-run-artifact"
                }
                ("config.sh" | "config" | ".config", ..) if args.has("--token") => {
                    "gha-self-hosted-pr"
                }
                ("gh", "pr", "merge") if args.has("--auto --admin") => "gha-auto-merge-bot",
                ("gh", "pr", "review") if args.has("--approve -a") => "gha-auto-merge-bot",
                _ if publishes && (has_token || !facts.has_identity) => "gha-trusted-publishing",
                _ => continue,
            };
            while lines
                .next_if(|(_, text)| {
                    !text.contains(&command.name)
                        || !(text.contains(first) || text.ends_with(['\\', '`']))
                })
                .is_some()
            {}
            let line = lines.peek().map_or(script.line, |(line, _)| *line);
            if rule == "gha-auto-merge-bot" {
                facts.merges.push((line, format!("gh pr {second}")));
            } else {
                let shown = if listed("git gh", &command.name) {
                    command.shown()
                } else {
                    format!("{} {first}", command.name)
                };
                self.report_within(rule, key_line, line, &shown.replace(MARK, ""));
                if rule == "gha-trusted-publishing" && !has_token {
                    self.soften_last();
                }
            }
        }
    }

    fn publishes(&self, command: &Command) -> bool {
        let args = command.parsed();
        let operands = args
            .operands
            .iter()
            .map(|word| word.text.as_str())
            .filter(|word| !word.starts_with('+'));
        // `cargo +nightly publish`, `nuget.exe push`, `pipx run twine==6.1.0 upload`
        let bare = |word: &str| {
            word.split(['=', '@'])
                .next()
                .unwrap_or_default()
                .trim_end_matches(".exe")
                .to_owned()
        };
        let reach = if self.lists.launchers.matches(&command.name) {
            6
        } else {
            2
        };
        let words: Vec<String> = std::iter::once(command.name.as_str())
            .chain(operands)
            .take(reach)
            .map(bare)
            .collect();
        let is_rehearsal = args.has("--dry-run") || (command.is("cargo") && args.has("-n"));
        !is_rehearsal
            && words
                .windows(2)
                .any(|pair| self.lists.publishing_commands.matches(&pair.join(":")))
    }

    pub(super) fn runs_a_check(&self, script: &str) -> bool {
        commands_of(script).iter().any(|command| {
            let targets = command
                .parsed()
                .operands
                .iter()
                .take(2)
                .filter(|_| command.is(TASK_RUNNERS));
            // The shell's own `test` checks nothing of the project.
            (command.name != "test" && self.names_a_check(&command.name))
                || targets
                    .into_iter()
                    .any(|word| self.names_a_check(&word.text))
        })
    }

    fn swallowed_failures(&mut self, step: &Step, script: &Node, key_line: usize) {
        let last = code_lines(script).last().map(|(line, _)| line);
        let mut may_ignore_errors = !script.text().contains("$?");
        for (line, text) in code_lines(script) {
            let code = text.split(" #").next().unwrap_or(text).trim();
            let swallowed = code.rsplit_once("||").filter(|(_, fallback)| {
                let fallback = fallback.trim().trim_end_matches(';');
                matches!(fallback, "true" | ":" | "exit 0" | "/bin/true")
                    || (fallback.starts_with("echo ") && !fallback.contains([';', '&', '>']))
            });
            let is_weakened = match swallowed {
                Some((before, _)) => {
                    self.runs_a_check(before)
                        || (Some(line) == last && self.is_named_as_check(step))
                }
                None if code.starts_with("set +e") && std::mem::take(&mut may_ignore_errors) => {
                    self.is_named_as_check(step) || self.runs_a_check(script.text())
                }
                None => false,
            };
            if is_weakened {
                self.report_within("gha-security-step-weakened", key_line, line, code);
            }
        }
    }
}

/// The lines of a script that are neither blank nor comments, by their numbers in the file.
fn code_lines<'n>(script: &'n Node) -> impl Iterator<Item = (usize, &'n str)> {
    let lines = (script.line..).zip(script.text().lines().map(str::trim));
    lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#') && !text.starts_with("//"))
}
