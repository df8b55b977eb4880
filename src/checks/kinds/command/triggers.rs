//! What a command must have for a rule to hold, as words that a plan keeps beside the rules. A hook parses a rule only
//! for a command that has one of its triggers.
//!
//! A trigger is a program's glob, `program+verb|verb` for one with any of these words, or one of the marks below.

use serde::{Serialize, Serializer};

use super::{CommandRules, Condition, phrase};
use crate::shell::Command;
use crate::util::lazy::Lazy;
use crate::util::list::List;
use crate::util::text;

const ANY: &str = "*";
const WITH_VARIABLES: &str = "=";
const WITH_PATHS: &str = "/";

impl Serialize for CommandRules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Stored<'a> {
            rules: &'a [Lazy<Condition>],
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            unless: &'a [Condition],
            #[serde(rename = "_triggers")]
            triggers: String,
        }
        let each: Vec<String> = self
            .rules
            .iter()
            .map(|rule| of(rule).map_or_else(|| ANY.to_owned(), |triggers| triggers.join(" ")))
            .collect();
        Stored {
            rules: &self.rules,
            unless: &self.unless,
            triggers: each.join(";"),
        }
        .serialize(serializer)
    }
}

/// Nothing when any command may do.
fn of(condition: &Condition) -> Option<Vec<String>> {
    let Condition {
        program,
        subcommand,
        runs,
        any,
        all,
        ..
    } = condition;
    let of_programs = || {
        program
            .iter()
            .map(|glob| {
                trigger(
                    glob.as_str(),
                    &subcommand
                        .iter()
                        .map(|words| words.split(' ').next().unwrap_or_default())
                        .collect::<Vec<_>>()
                        .join("|"),
                )
            })
            .collect()
    };
    let of_phrase = |phrase: &String| {
        let mut words = phrase.split_ascii_whitespace();
        let (programs, verbs) = (
            words.next().unwrap_or_default(),
            words.next().unwrap_or_default(),
        );
        programs
            .split('|')
            .map(|program| trigger(program, verbs))
            .collect::<Vec<_>>()
    };
    let of_runs = || runs.iter().flat_map(of_phrase).collect();
    let of_any = || Some(any.iter().map(of).collect::<Option<Vec<_>>>()?.concat());
    let has = |lists: [&List<String>; 3]| lists.iter().any(|list| !list.is_empty());
    let has_variables =
        has([&condition.env, &condition.exports, &condition.sets]) || !condition.unsets.is_empty();
    let has_paths = [&condition.reads, &condition.writes, &condition.deletes]
        .iter()
        .any(|globs| !globs.is_empty());
    let mark = |holds: bool, mark: &str| holds.then(|| vec![mark.to_owned()]);
    let choices = [
        of_runs(),
        of_programs(),
        of_any(),
        all.iter().find_map(of),
        mark(has_variables, WITH_VARIABLES),
        mark(has_paths, WITH_PATHS),
    ];
    let mut triggers: Vec<String> = choices
        .into_iter()
        .flatten()
        .find(|triggers| !triggers.is_empty())?;
    triggers.sort_unstable();
    triggers.dedup();
    Some(triggers)
}

/// A program is looked up by its first letter, so one that starts with a wildcard has no trigger.
fn trigger(program: &str, verbs: &str) -> Option<String> {
    let is_plain = |word: &str, others: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || others.contains(c))
    };
    let verbs = if verbs.split('|').all(|verb| is_plain(verb, "-_.:")) {
        format!("+{verbs}")
    } else {
        String::new()
    };
    is_plain(program, "-_.*?[]").then(|| format!("{program}{verbs}"))
}

/// Those of a rule's triggers that a command of this program may have.
pub fn for_program<'t>(triggers: &'t str, program: &str) -> Vec<&'t str> {
    let marks = [WITH_VARIABLES, WITH_PATHS]
        .into_iter()
        .filter(|mark| memchr::memchr(mark.as_bytes()[0], triggers.as_bytes()).is_some());
    let marks = marks.chain((triggers == ANY).then_some(ANY));
    let named = text::entries_like(triggers, program)
        .filter(|trigger| phrase::spells(trigger.split('+').next().unwrap_or_default(), program));
    marks.chain(named).collect()
}

pub fn fires(trigger: &str, command: &Command) -> bool {
    match trigger {
        WITH_VARIABLES => {
            !command.sets.is_empty()
                || !command.unsets.is_empty()
                || command.possible_vars().next().is_some()
        }
        WITH_PATHS => !command.accesses().is_empty(),
        _ => trigger.split_once('+').is_none_or(|(_, verbs)| {
            command
                .args
                .iter()
                .chain(&command.parsed().operands)
                .any(|word| phrase::spells(verbs, &word.text))
        }),
    }
}
