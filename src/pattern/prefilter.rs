//! The literals that a text must hold before a pattern is worth compiling.

use std::collections::BTreeSet;

use fancy_regex::{Expr, LookAround};
use serde::{Deserialize, Serialize};

use crate::change::{File, Line};

const MAX_CLAUSES: usize = 3;
const MAX_SPELLINGS: usize = 16;

/// Alternatives in ASCII lower case, one of which must occur.
type Clause = BTreeSet<String>;

/// Clauses that must all hold, the most selective first.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Prefilter(Vec<Vec<String>>);

impl Prefilter {
    pub fn of(expr: &Expr) -> Self {
        let mut clauses = required(expr);
        clauses.truncate(MAX_CLAUSES);
        Self(clauses.iter().map(without_redundant).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn admits(&self, lowered: &str) -> bool {
        self.0.iter().all(|clause| clause.iter().any(|literal| lowered.contains(literal.as_str())))
    }

    pub fn lines<'f>(&self, file: &'f File) -> Vec<Line<'f>> {
        let Some(rarest) = self.0.first() else { return file.lines().collect() };
        let mut lines = file.lines_with(rarest);
        lines.retain(|line| self.admits(&file.lowered()[line.start..][..line.text.len()]));
        lines
    }
}

/// A literal that contains another alternative adds nothing.
fn without_redundant(clause: &Clause) -> Vec<String> {
    clause.iter().filter(|long| !clause.iter().any(|short| short != *long && long.contains(short))).cloned().collect()
}

/// Every text that `expr` can match, when they are few.
fn spellings(expr: &Expr) -> Option<Clause> {
    let all = match expr {
        Expr::Empty | Expr::Assertion(_) | Expr::LookAround(..) => Clause::from([String::new()]),
        Expr::Literal { val, casei } if !casei || val.is_ascii() => Clause::from([val.to_ascii_lowercase()]),
        Expr::Delegate { inner, .. } => {
            let members = inner.strip_prefix('[')?.strip_suffix(']')?;
            let plain = members.len() <= 4 && members.is_ascii() && !members.contains(['\\', '^', '-', '[']);
            plain.then(|| members.chars().map(|member| member.to_ascii_lowercase().to_string()).collect())?
        }
        Expr::Group(inner) => spellings(inner)?,
        Expr::Repeat { child, lo: 0, hi: 1, .. } => spellings(child)?.into_iter().chain([String::new()]).collect(),
        Expr::Alt(branches) => {
            branches.iter().map(spellings).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect()
        }
        Expr::Concat(parts) => {
            parts.iter().try_fold(Clause::from([String::new()]), |heads, part| joined(&heads, &spellings(part)?))?
        }
        _ => return None,
    };
    (all.len() <= MAX_SPELLINGS).then_some(all)
}

fn joined(heads: &Clause, tails: &Clause) -> Option<Clause> {
    (heads.len() * tails.len() <= MAX_SPELLINGS)
        .then(|| heads.iter().flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}"))).collect())
}

fn required(expr: &Expr) -> Vec<Clause> {
    let mut clauses = match expr {
        Expr::Group(inner) => required(inner),
        Expr::AtomicGroup(inner) | Expr::LookAround(inner, LookAround::LookAhead | LookAround::LookBehind) => {
            required(inner)
        }
        Expr::Repeat { child, lo: 1.., .. } => required(child),
        Expr::Alt(branches) => of_alternatives(branches),
        Expr::Concat(parts) => of_sequence(parts),
        _ => spellings(expr).into_iter().collect(),
    };
    clauses.retain(|clause| !clause.contains(""));
    clauses.sort_by_key(|clause| {
        (std::cmp::Reverse(clause.iter().map(String::len).min().map(|shortest| shortest.min(8))), clause.len())
    });
    clauses.dedup();
    clauses
}

/// One clause from each branch makes a clause for all. A branch with fewer clauses repeats its last.
fn of_alternatives(branches: &[Expr]) -> Vec<Clause> {
    let each: Vec<Vec<Clause>> = branches.iter().map(required).collect();
    let rank =
        |rank: usize| each.iter().map(|clauses| clauses.get(rank).or(clauses.last())).collect::<Option<Vec<_>>>();
    (0..2).filter_map(rank).map(|picked| picked.into_iter().flatten().cloned().collect()).collect()
}

fn of_sequence(parts: &[Expr]) -> Vec<Clause> {
    let mut clauses = Vec::new();
    let mut run = Clause::from([String::new()]);
    for part in parts {
        let own = spellings(part);
        if own.is_none() || matches!(part, Expr::LookAround(..)) {
            clauses.extend(required(part));
        }
        match own.as_ref().and_then(|own| joined(&run, own)) {
            Some(longer) => run = longer,
            None => clauses.push(std::mem::replace(&mut run, own.unwrap_or_else(|| Clause::from([String::new()])))),
        }
    }
    clauses.push(run);
    clauses
}
