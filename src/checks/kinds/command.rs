//! The `command` kind: rules over the commands that a shell line would run.

mod phrase;
mod triggers;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule};
use crate::model::{Point, Trigger, Verdict};
use crate::pattern::Pattern;
use crate::shell::{Args, Command, CommandLine, Opt, Use, Word};
use crate::util::globs::{Glob, Globs};
use crate::util::lazy::Lazy;
use crate::util::list::List;
use crate::util::paths;
use crate::util::yaml::Flag;

/// How many operands a subcommand may stand behind when each could be the value of an option that is not known here.
const MAX_UNKNOWN_VALUES: usize = 3;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommandRules {
    rules: Vec<Lazy<Condition>>,
    /// In a plan, each rule's triggers, with `;` between rules.
    #[serde(default, rename = "_triggers")]
    #[schemars(skip)]
    triggers: String,
    /// Conditions under which none of the rules applies.
    #[serde(default)]
    unless: Lazy<List<Condition>>,
}

/// A rule, or a condition nested in one. It holds when every key that it has holds; a list holds when any item does.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
struct Condition {
    #[serde(skip_serializing_if = "String::is_empty")]
    id: String,
    /// A whole command in a line: `prisma db push --force-reset|--accept-data-loss`, `gcloud ... delete !--async`.
    #[serde(skip_serializing_if = "List::is_empty")]
    runs: List<String>,
    /// Globs for the program's base name, in any case.
    #[serde(skip_serializing_if = "Globs::is_empty")]
    program: Globs,
    /// The leading operands, as space-separated globs in any case: `apply`, `s3 rm`.
    #[serde(skip_serializing_if = "List::is_empty")]
    subcommand: List<String>,
    /// `-f`, `--force`, `-target`, `--no-veri[fy]` for a name that may be cut short, `--mode=glob` for a value.
    #[serde(skip_serializing_if = "List::is_empty")]
    flags: List<String>,
    /// Globs for an operand after the subcommand.
    #[serde(skip_serializing_if = "Globs::is_empty")]
    operands: Globs,
    /// `NAME` or `NAME=glob`, in the environment that the line gives the command.
    #[serde(skip_serializing_if = "List::is_empty")]
    env: List<String>,
    /// `NAME` or `NAME=glob`, exported to later commands.
    #[serde(skip_serializing_if = "List::is_empty")]
    exports: List<String>,
    /// `NAME` or `NAME=glob`, assigned in any way.
    #[serde(skip_serializing_if = "List::is_empty")]
    sets: List<String>,
    #[serde(skip_serializing_if = "Globs::is_empty")]
    unsets: Globs,
    /// File globs, from the repository's root or starting with `~/` or `/`.
    #[serde(skip_serializing_if = "Globs::is_empty")]
    reads: Globs,
    /// As `reads`, for any change: writing, appending, deleting, moving or touching.
    #[serde(skip_serializing_if = "Globs::is_empty")]
    writes: Globs,
    #[serde(skip_serializing_if = "Globs::is_empty")]
    deletes: Globs,
    /// A pattern searched in each argument and in the text on standard input.
    #[serde(skip_serializing_if = "List::is_empty")]
    text: List<Pattern>,
    /// Paths or globs from the repository's root, of which one exists.
    #[serde(skip_serializing_if = "List::is_empty")]
    exists: List<String>,
    /// The command runs with an emptied environment, as under `env -i`.
    #[serde(skip_serializing_if = "Option::is_none")]
    env_wiped: Option<Flag>,
    /// The command only prints help, or is a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    dry_run: Option<Flag>,
    /// Conditions of which one holds for a wrapper, runner or shell that starts the command.
    #[serde(skip_serializing_if = "List::is_empty")]
    under: List<Condition>,
    /// Options of this program that take a value, so that the value is not read as an operand or a flag.
    #[serde(skip_serializing_if = "List::is_empty")]
    value_options: List<String>,
    /// Conditions of which at least one must hold.
    #[serde(skip_serializing_if = "List::is_empty")]
    any: List<Condition>,
    /// Conditions that must all hold.
    #[serde(skip_serializing_if = "List::is_empty")]
    all: List<Condition>,
    /// Conditions of which none may hold.
    #[serde(skip_serializing_if = "List::is_empty")]
    unless: List<Condition>,
    #[serde(skip_serializing)]
    action: Option<Verdict>,
    #[serde(skip_serializing)]
    message: Option<String>,
}

/// One command under one rule.
#[derive(Clone, Copy)]
struct Subject<'a> {
    script: &'a CommandLine,
    command: &'a Command,
    /// Parsed with the rule's own `value_options`, when it has any.
    reparsed: Option<&'a Args>,
    /// How many operands an enclosing `subcommand` has taken.
    taken: usize,
    /// Within an `unless`.
    is_exempting: bool,
}

impl<'a> Subject<'a> {
    fn new(script: &'a CommandLine, command: &'a Command) -> Self {
        Self {
            script,
            command,
            reparsed: None,
            taken: 0,
            is_exempting: false,
        }
    }

    fn exempting(self) -> Self {
        Self {
            is_exempting: true,
            ..self
        }
    }

    fn args(&self) -> &Args {
        self.reparsed.unwrap_or_else(|| self.command.parsed())
    }
}

/// Each key that is present must find something, and later keys are the more telling.
macro_rules! require {
    ($matched:ident, $key:expr, $found:expr) => {
        if !$key.is_empty() {
            let Some(word): Option<String> = $found else {
                return Ok(None);
            };
            $matched = if word.is_empty() { $matched } else { word };
        }
    };
}

impl Condition {
    /// By the program's name alone, so that a long line asks once for each program.
    fn may_hold_for(&self, program: &str) -> bool {
        (self.program.is_empty() || self.program.matches_any_case(program))
            && (self.runs.is_empty()
                || self
                    .runs
                    .iter()
                    .any(|phrase| phrase::is_about(phrase, program)))
            && (self.any.is_empty() || self.any.iter().any(|nested| nested.may_hold_for(program)))
            && self.all.iter().all(|nested| nested.may_hold_for(program))
    }

    /// The most telling word that matched, when the condition holds.
    fn find(&self, subject: Subject, cx: &Context) -> Result<Option<String>> {
        let command = subject.command;
        if !self.program.is_empty() && !self.program.matches_any_case(&command.name) {
            return Ok(None);
        }
        let reparsed = (!self.value_options.is_empty())
            .then(|| command.parse_with(&self.value_options.join(" ")));
        let mut subject = Subject {
            reparsed: reparsed.as_ref().or(subject.reparsed),
            ..subject
        };
        let mut matched = String::new();
        let run = self
            .runs
            .iter()
            .find_map(|phrase| phrase::find(phrase, subject));
        subject.taken = run.as_ref().map_or(subject.taken, |(taken, _)| taken.end);
        require!(matched, self.runs, run.map(|(_, words)| words));
        let spelled = self.subcommand.iter().find_map(|words| {
            subcommand_at(
                subject.args(),
                &words.split_ascii_whitespace().collect::<Vec<_>>(),
            )
        });
        subject.taken = spelled.as_ref().map_or(subject.taken, |range| range.end);
        require!(
            matched,
            self.subcommand,
            spelled.map(|range| Word::joined(&subject.args().operands[range]).text)
        );
        require!(
            matched,
            self.operands,
            subject
                .args()
                .after(subject.taken)
                .iter()
                .find(|word| self.operands.matches(&word.text))
                .map(|word| word.text.clone())
        );
        require!(
            matched,
            self.flags,
            self.flags.iter().find_map(|flag| find_flag(subject, flag))
        );
        let Some(mut matched) = self.find_effects(subject, matched, cx)? else {
            return Ok(None);
        };
        if self
            .env_wiped
            .is_some_and(|wanted| wanted.0 != command.env_wiped)
            || self
                .dry_run
                .is_some_and(|wanted| wanted.0 != command.is_rehearsal())
        {
            return Ok(None);
        }
        let mut launchers = subject.script.launchers(command).map(|outer| Subject {
            command: outer,
            reparsed: None,
            taken: 0,
            ..subject
        });
        require!(
            matched,
            self.under,
            launchers
                .find_map(|outer| first_of(&self.under, outer, cx).transpose())
                .transpose()?
        );
        require!(matched, self.any, first_of(&self.any, subject, cx)?);
        for nested in self.all.iter() {
            require!(matched, self.all, nested.find(subject, cx)?);
        }
        Ok(first_of(&self.unless, subject.exempting(), cx)?
            .is_none()
            .then_some(matched))
    }

    /// The keys about variables, paths and text. `matched` is the most telling word so far.
    fn find_effects(
        &self,
        subject: Subject,
        mut matched: String,
        cx: &Context,
    ) -> Result<Option<String>> {
        let command = subject.command;
        require!(
            matched,
            self.env,
            find_variable(&self.env, command.possible_vars())
        );
        let sets = || {
            command
                .sets
                .iter()
                .map(|(name, value)| (name.as_str(), value))
        };
        require!(
            matched,
            self.exports,
            find_variable(&self.exports, sets().filter(|_| command.exports))
        );
        require!(matched, self.sets, find_variable(&self.sets, sets()));
        require!(
            matched,
            self.unsets,
            command
                .unsets
                .iter()
                .find(|name| self.unsets.matches(name))
                .cloned()
        );
        require!(
            matched,
            self.reads,
            find_path(&self.reads, subject, |how| how == Use::Read)
        );
        require!(
            matched,
            self.writes,
            find_path(&self.writes, subject, |how| how != Use::Read)
        );
        require!(
            matched,
            self.deletes,
            find_path(&self.deletes, subject, |how| how == Use::Delete)
        );
        require!(matched, self.text, self.find_text(command)?);
        require!(
            matched,
            self.exists,
            self.exists
                .iter()
                .any(|glob| exists(glob, cx))
                .then(String::new)
        );
        Ok(Some(matched))
    }

    fn find_text(&self, command: &Command) -> Result<Option<String>> {
        for pattern in self.text.iter() {
            for word in command.args.iter().chain(command.stdin.as_deref()) {
                if let Some(span) = pattern.find(&word.text)? {
                    return Ok(Some(word.text[span].to_owned()));
                }
            }
        }
        Ok(None)
    }

    fn validate(&self, rule: &str) -> Result<()> {
        let described = ["id", "action", "message", "value_options"];
        let keys = serde_json::to_value(self)?;
        let has_test = keys
            .as_object()
            .is_some_and(|keys| keys.keys().any(|key| !described.contains(&key.as_str())));
        ensure!(
            has_test,
            "rule `{rule}` has a condition that tests nothing; give it a `program`, `flags` or another key"
        );
        for flag in self.flags.iter().chain(self.value_options.iter()) {
            ensure!(
                flag.starts_with('-'),
                "rule `{rule}`: the flag `{flag}` needs its leading dash; use `operands` for other words"
            );
        }
        for program in self.program.iter().map(Glob::as_str) {
            ensure!(
                !program.contains([' ', '/']),
                "rule `{rule}`: `program` is a base name, not `{program}`; put further words in `subcommand`"
            );
        }
        self.runs
            .iter()
            .try_for_each(|phrase| phrase::validate(phrase, rule))?;
        for nested in [&self.any, &self.all, &self.unless, &self.under]
            .into_iter()
            .flat_map(|list| list.iter())
        {
            ensure!(
                nested.action.is_none() && nested.message.is_none(),
                "rule `{rule}`: `action` and `message` belong to the rule, not to a nested condition"
            );
            nested.validate(rule)?;
        }
        Ok(())
    }
}

/// Which operands spell this subcommand. It may stand behind the value of an option that is not known to take one.
fn subcommand_at(args: &Args, words: &[&str]) -> Option<std::ops::Range<usize>> {
    let mut starts = std::iter::once(0)
        .chain((1..=MAX_UNKNOWN_VALUES).take_while(|start| args.could_be_value(start - 1)));
    let spells = |start: &usize| {
        let given = args.operands.get(*start..start + words.len());
        given.is_some_and(|given| {
            words
                .iter()
                .zip(given)
                .all(|(word, operand)| phrase::spells(word, &operand.text))
        })
    };
    starts.find(spells).map(|start| start..start + words.len())
}

fn first_of(conditions: &[Condition], subject: Subject, cx: &Context) -> Result<Option<String>> {
    conditions
        .iter()
        .find_map(|nested| nested.find(subject, cx).transpose())
        .transpose()
}

fn find_flag(subject: Subject, flag: &str) -> Option<String> {
    let (name, wanted) = flag
        .split_once('=')
        .map_or((flag, None), |(name, value)| (name, Some(value)));
    let args = subject.args();
    let accepts = |value: Option<&str>| {
        wanted.is_none_or(|wanted| {
            value.is_some_and(|value| {
                Glob::matches_once(&wanted.to_lowercase(), &value.to_lowercase())
            })
        })
    };
    let value_of = |option: &'_ Opt| {
        option
            .value
            .as_ref()
            .map(|word| word.text.clone())
            .or_else(|| Some(args.operands.get(option.position)?.text.clone()))
    };
    let parsed = args
        .options
        .iter()
        .any(|option| option.is(name) && accepts(value_of(option).as_deref()));
    // A word after one dash is a whole option to some programs, where the parser sees a cluster of letters.
    let words = &subject.command.args;
    let as_typed = || {
        words
            .iter()
            .enumerate()
            .any(|(index, word)| match word.text.split_once('=') {
                Some((typed, value)) => typed == name && accepts(Some(value)),
                None => {
                    word.text == name
                        && accepts(words.get(index + 1).map(|next| next.text.as_str()))
                }
            })
    };
    (parsed || (name.len() > 2 && !name.starts_with("--") && as_typed()))
        .then(|| name.replace(['[', ']'], ""))
}

fn find_variable<'v>(
    wanted: &[String],
    mut variables: impl Iterator<Item = (&'v str, &'v Word)>,
) -> Option<String> {
    let is_wanted = |name: &str, value: &Word, entry: &String| match entry.split_once('=') {
        Some((names, values)) => {
            Glob::matches_once(names, name)
                && Glob::matches_once(&values.to_lowercase(), &value.text.to_lowercase())
        }
        None => Glob::matches_once(entry, name),
    };
    variables
        .find(|(name, value)| wanted.iter().any(|entry| is_wanted(name, value, entry)))
        .map(|(name, _)| name.to_owned())
}

fn exists(glob: &str, cx: &Context) -> bool {
    let whole = format!(
        "{}/{glob}",
        glob::Pattern::escape(&paths::slashed(cx.root()))
    );
    cx.root().join(glob).exists()
        || glob::glob(&whole).is_ok_and(|mut found| found.next().is_some())
}

fn find_path(globs: &Globs, subject: Subject, wanted: fn(Use) -> bool) -> Option<String> {
    let command = subject.command;
    let has_file = if subject.is_exempting {
        Globs::exempts_file_any_case
    } else {
        Globs::selects_file_any_case
    };
    let origin = command.origin();
    let selected = |path: &str| {
        let from_home = || paths::below(&origin.home, path).map(|rest| format!("~/{rest}"));
        let name = paths::below(&origin.root, path)
            .map(str::to_owned)
            .or_else(from_home);
        // A folder is selected by a glob for what is in it.
        let selects = |name: &str| {
            has_file(globs, name)
                || globs
                    .iter()
                    .any(|glob| glob.as_str().trim_end_matches('*').strip_suffix('/') == Some(name))
        };
        name.as_deref().is_some_and(selects) || (name.is_none() && selects(path))
    };
    command
        .accesses()
        .iter()
        .find(|access| wanted(access.how) && selected(&access.path))
        .map(|access| access.word.text.clone())
}

impl CommandRules {
    /// The rules that may hold for this program, each with the triggers of which a command must have one, if known.
    fn applicable(&self, program: &str) -> Vec<(usize, Vec<&str>)> {
        let mut stored = self.triggers.split(';');
        let applicable = |(index, rule): (usize, &Lazy<Condition>)| match stored
            .next()
            .filter(|_| rule.is_from_index())
        {
            Some(all) => Some((index, triggers::for_program(all, program)))
                .filter(|(_, triggers)| !triggers.is_empty()),
            None => rule.may_hold_for(program).then(|| (index, Vec::new())),
        };
        self.rules
            .iter()
            .enumerate()
            .filter_map(applicable)
            .collect()
    }

    /// `counts` is asked about each command that a rule holds for, by its position in the line.
    pub fn hits(&self, script: &CommandLine, cx: &Context, counts: impl Fn(usize) -> bool) -> Hits {
        let (mut hits, mut by_program) =
            (Vec::new(), HashMap::<&str, Vec<(usize, Vec<&str>)>>::new());
        for (position, command) in script.commands.iter().enumerate() {
            for (index, triggers) in by_program
                .entry(&command.name)
                .or_insert_with(|| self.applicable(&command.name))
            {
                if !triggers.is_empty()
                    && !triggers
                        .iter()
                        .any(|trigger| triggers::fires(trigger, command))
                {
                    continue;
                }
                let rule = &self.rules[*index];
                let subject = Subject::new(script, command);
                if let Some(matched) = rule.find(subject, cx)?
                    && first_of(&self.unless, subject.exempting(), cx)?.is_none()
                    && counts(position)
                {
                    let twin = self.rules[..*index]
                        .iter()
                        .filter(|earlier| earlier.id == rule.id)
                        .count();
                    hits.push(Hit {
                        twin,
                        ..Hit::in_command(&rule.id, command, &matched)
                    });
                }
            }
        }
        Ok(hits)
    }
}

impl Check for CommandRules {
    fn meta() -> Meta {
        Meta::new(Family::Kind, "command", &[Input::Command])
            .rerouting(&[
                (Trigger::ToolUse, &[Point::Shell]),
                (Trigger::ToolCall, &[Point::Shell]),
            ])
            .without_waiver()
            .params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        self.rules
            .iter()
            .map(|rule| Rule {
                action: rule.action,
                message: rule.message.clone(),
                ..Rule::named(&rule.id)
            })
            .collect()
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        self.hits(script, cx, |_| true)
    }

    fn validate(&self) -> Result<()> {
        super::ensure_named_rules(self.rules.iter().map(|rule| &rule.id))?;
        self.unless
            .iter()
            .try_for_each(|condition| condition.validate("unless"))?;
        self.rules
            .iter()
            .try_for_each(|rule| rule.validate(&rule.id))
    }
}
