//! Contradictions between rule texts that are written as clauses: `verb(subject|subject): targets; ...`.

use std::collections::BTreeSet;

use super::Problem;
use crate::compile::{Project, index};
use crate::util::text::listed;

const REVIEWED: &str = "chock: conflict-reviewed";

struct Clause<'p> {
    policy: &'p str,
    rule: &'p str,
    verb: &'p str,
    subjects: BTreeSet<&'p str>,
    targets: BTreeSet<&'p str>,
}

fn clauses<'p>(policy: &'p str, rule: &'p str) -> impl Iterator<Item = Clause<'p>> {
    let words = |list: &'p str| {
        list.split([',', '|'])
            .map(str::trim)
            .filter(|word| !word.is_empty())
            .collect()
    };
    rule.split([';', '\n']).filter_map(move |clause| {
        let (verb, rest) = clause.split('#').next()?.trim().split_once('(')?;
        let (subjects, targets) = rest.split_once(')')?;
        let is_verb = !verb.is_empty() && verb.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        is_verb.then(|| Clause {
            policy,
            rule,
            verb,
            subjects: words(subjects),
            targets: words(targets.trim_start_matches(':')),
        })
    })
}

pub fn run(project: &Project) -> Vec<Problem> {
    let all: Vec<Clause> = project
        .enabled()
        .filter_map(|policy| Some(clauses(policy.id(), &policy.manifest.rule.as_ref()?.text)))
        .flatten()
        .collect();
    let pairs = all.iter().enumerate().flat_map(|(index, a)| {
        all[index + 1..]
            .iter()
            .filter(move |b| a.policy != b.policy)
            .map(move |b| (a, b))
    });
    let compare = |(a, b): (&Clause, &Clause)| {
        let is_reviewed = |subject: &str| {
            [a.rule, b.rule].iter().any(|rule| {
                rule.split(REVIEWED)
                    .skip(1)
                    .any(|rest| rest.split_whitespace().next() == Some(subject))
            })
        };
        let subject = a
            .subjects
            .intersection(&b.subjects)
            .find(|subject| !is_reviewed(subject))?;
        let opposes = |x: &Clause, y: &Clause| {
            listed("never block", x.verb) && listed("prefer require_approval", y.verb)
        };
        if opposes(a, b) || opposes(b, a) {
            let message = format!(
                "{} says {}({subject}) but {} says {}({subject}); change one, or add `# {REVIEWED} {subject}`",
                a.policy, a.verb, b.policy, b.verb
            );
            return Some(Problem::error(index::FILE, "direct_contradiction", message));
        }
        let repeats = a.verb == b.verb
            && a.subjects == b.subjects
            && (a.targets.is_subset(&b.targets) || b.targets.is_subset(&a.targets));
        repeats.then(|| {
            Problem::warning(
                index::FILE,
                "redundancy",
                format!(
                    "{} and {} both say {}({subject})",
                    a.policy, b.policy, a.verb
                ),
            )
        })
    };
    pairs.filter_map(compare).collect()
}
