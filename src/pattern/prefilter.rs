//! The literals that a text must hold before a pattern is worth compiling.
//!
//! A literal keeps the pattern's white space, edges and capitals, since `eval (`, `.exec(` and `function(` are
//! what tells ordinary code from a near match. One that has no capital is found in any case.

use std::collections::BTreeSet;

use fancy_regex::{Assertion, Expr, LookAround};
use serde::{Deserialize, Serialize};

use crate::model::{File, Line};
use crate::util::lazy::Lazy;

const MAX_CLAUSES: usize = 3;
const MAX_SPELLINGS: usize = 16;

/// Within a literal, any white space of at least one character.
const SPACE: char = ' ';
/// Within a literal, any white space or none.
const GAP: char = '\t';
/// At either end of a literal: no word character is beside it.
const EDGE: char = '\x01';
/// At the start of a literal: neither a word character nor a dot comes before it.
const BARE: char = '\x02';
/// Marks a spelling that has a part without case, until `tidy` lowers it.
const ANY_CASE: char = '\x03';
/// At the start of a literal: nothing but white space comes before it.
const FIRST: char = '\x04';
/// At the end of a literal: nothing but white space follows it.
const LAST: char = '\x05';
const MARKS: [char; 5] = [EDGE, BARE, ANY_CASE, FIRST, LAST];

/// Alternatives, one of which must occur.
type Clause = BTreeSet<String>;

/// Clauses that must all hold, the most selective first.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Prefilter(Vec<Lazy<Vec<String>>>);

impl Prefilter {
    pub fn of(expr: &Expr) -> Self {
        let mut clauses = required(expr);
        clauses.truncate(MAX_CLAUSES);
        Self(
            clauses
                .iter()
                .map(|clause| without_redundant(clause).into())
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn admits(&self, text: &str) -> bool {
        self.is_empty() || self.holds(text, &text.to_ascii_lowercase())
    }

    pub fn lines<'f>(&self, file: &'f File) -> Vec<Line<'f>> {
        let Some(rarest) = self.0.first() else {
            return file.lines().collect();
        };
        let may_stand = |literal: &&String| {
            literal
                .as_bytes()
                .split(|byte| *byte <= b' ')
                .all(|part| file.may_hold(part))
        };
        if !self
            .0
            .iter()
            .all(|clause| clause.iter().any(|literal| may_stand(&literal)))
        {
            return Vec::new();
        }
        let mut heads: Vec<String> = rarest
            .iter()
            .filter(may_stand)
            .map(|literal| head(literal).to_ascii_lowercase())
            .collect();
        heads.dedup();
        let mut lines = file.lines_with(&heads);
        lines
            .retain(|line| self.holds(line.text, &file.lowered()[line.start..][..line.text.len()]));
        lines
    }

    fn holds(&self, text: &str, lowered: &str) -> bool {
        let has_capital = |literal: &str| literal.bytes().any(|byte| byte.is_ascii_uppercase());
        let is_present =
            |literal: &String| occurs(literal, if has_capital(literal) { text } else { lowered });
        self.0.iter().all(|clause| clause.iter().any(is_present))
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The plain text that a literal starts with.
fn head(literal: &str) -> &str {
    let bytes = literal.as_bytes();
    let start = bytes
        .iter()
        .take_while(|byte| (1..=5).contains(*byte))
        .count();
    let length = bytes[start..]
        .iter()
        .take_while(|byte| !matches!(char::from(**byte), SPACE | GAP | EDGE | LAST))
        .count();
    &literal[start..start + length]
}

fn occurs(literal: &str, text: &str) -> bool {
    /// Up to here, setting a searcher up costs more than trying each place where the first byte stands.
    const SHORT_TEXT: usize = 256;
    let (head, mut from) = (head(literal).as_bytes(), 0);
    let find = |rest: &[u8]| match head.first() {
        Some(first) if rest.len() <= SHORT_TEXT => {
            memchr::memchr_iter(*first, rest).find(|at| rest[*at..].starts_with(head))
        }
        _ => memchr::memmem::find(rest, head),
    };
    while let Some(offset) = text.as_bytes().get(from..).and_then(find) {
        if text
            .split_at_checked(from + offset)
            .is_some_and(|(before, rest)| stands_at(literal, before, rest))
        {
            return true;
        }
        from += offset + 1;
    }
    false
}

fn stands_at(literal: &str, before: &str, rest: &str) -> bool {
    let after = literal
        .char_indices()
        .try_fold(rest, |rest, (index, c)| match c {
            BARE => (!before.ends_with(|c| is_word(c) || c == '.')).then_some(rest),
            EDGE if index == 0 => (!before.ends_with(is_word)).then_some(rest),
            EDGE => (!rest.starts_with(is_word)).then_some(rest),
            FIRST => before.trim_end().is_empty().then_some(rest),
            LAST => rest.trim_start().is_empty().then_some(rest),
            GAP => Some(rest.trim_start()),
            SPACE => rest.strip_prefix(char::is_whitespace).map(str::trim_start),
            _ => rest.strip_prefix(c),
        });
    after.is_some()
}

/// A spelling as a literal: white space merged, and only the marks that say something about its ends.
fn tidy(spelling: &str) -> String {
    let mut body = String::new();
    for c in spelling.chars().filter(|c| !MARKS.contains(c)) {
        match c {
            SPACE | GAP if body.is_empty() || body.ends_with(SPACE) => {}
            SPACE | GAP if body.ends_with(GAP) => {
                body.replace_range(body.len() - 1.., &c.to_string())
            }
            _ => body.push(if spelling.contains(ANY_CASE) {
                c.to_ascii_lowercase()
            } else {
                c
            }),
        }
    }
    if body.is_empty() {
        return body;
    }
    let marked = spelling.replace(ANY_CASE, "");
    let bare = marked.trim_matches(MARKS);
    let start = marked
        .chars()
        .next()
        .filter(|c| *c == FIRST || ([EDGE, BARE].contains(c) && bare.starts_with(is_word)));
    let end = marked
        .chars()
        .last()
        .filter(|c| *c == LAST || (*c == EDGE && bare.ends_with(is_word)));
    start
        .into_iter()
        .chain(body.trim_end_matches(GAP).chars())
        .chain(end)
        .collect()
}

/// A literal that contains another alternative adds nothing.
fn without_redundant(clause: &Clause) -> Vec<String> {
    clause
        .iter()
        .filter(|long| {
            !clause
                .iter()
                .any(|short| short != *long && long.contains(short))
        })
        .cloned()
        .collect()
}

fn spelling(text: &str, any_case: bool) -> Option<String> {
    let spaced = text
        .chars()
        .map(|c| if c.is_whitespace() { SPACE } else { c });
    (!text.contains(MARKS) && (!any_case || text.is_ascii()))
        .then(|| spaced.chain(any_case.then_some(ANY_CASE)).collect())
}

fn is_blank(expr: &Expr) -> bool {
    match expr {
        Expr::Delegate { inner, .. } => matches!(inner.as_str(), r"\s" | r"[ \t]" | "[ \t]"),
        Expr::Literal { val, .. } => val == " ",
        _ => false,
    }
}

/// The members of a class that lists a few plain characters.
fn members(class: &str, any_case: bool) -> Option<Clause> {
    let members = class.strip_prefix('[')?.strip_suffix(']')?;
    let plain =
        members.len() <= 4 && members.is_ascii() && !members.contains(['\\', '^', '-', '[']);
    plain.then(|| {
        members
            .chars()
            .map(|member| spelling(&member.to_string(), any_case))
            .collect()
    })?
}

/// Every text that `expr` can match, when they are few.
fn spellings(expr: &Expr) -> Option<Clause> {
    let only = |mark: char| Clause::from([mark.to_string()]);
    let all = match expr {
        _ if is_blank(expr) => only(SPACE),
        Expr::Repeat { child, lo, .. } if is_blank(child) => {
            only(if *lo == 0 { GAP } else { SPACE })
        }
        Expr::Assertion(Assertion::WordBoundary) => only(EDGE),
        Expr::Assertion(Assertion::StartText) => only(FIRST),
        Expr::Assertion(Assertion::EndText) => only(LAST),
        Expr::LookAround(before, LookAround::LookBehindNeg) => match &**before {
            Expr::Delegate { inner, .. } if inner.starts_with(r"[\w.") => only(BARE),
            Expr::Delegate { inner, .. } if inner.starts_with(r"[\w") || inner == r"\w" => {
                only(EDGE)
            }
            _ => Clause::from([String::new()]),
        },
        Expr::Empty | Expr::Assertion(_) | Expr::LookAround(..) => Clause::from([String::new()]),
        Expr::Literal { val, casei } => Clause::from([spelling(val, *casei)?]),
        Expr::Delegate { inner, casei } => members(inner, *casei)?,
        Expr::Group(inner) => spellings(inner)?,
        Expr::Repeat {
            child,
            lo: 0,
            hi: 1,
            ..
        } => spellings(child)?
            .into_iter()
            .chain([String::new()])
            .collect(),
        Expr::Alt(branches) => branches
            .iter()
            .map(spellings)
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect(),
        Expr::Concat(parts) => parts
            .iter()
            .try_fold(Clause::from([String::new()]), |heads, part| {
                joined(&heads, &spellings(part)?)
            })?,
        _ => return None,
    };
    (all.len() <= MAX_SPELLINGS).then_some(all)
}

fn joined(heads: &Clause, tails: &Clause) -> Option<Clause> {
    (heads.len() * tails.len() <= MAX_SPELLINGS).then(|| {
        heads
            .iter()
            .flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}")))
            .collect()
    })
}

fn required(expr: &Expr) -> Vec<Clause> {
    let spelt: Vec<Clause> = match expr {
        Expr::Group(inner) => required(inner),
        Expr::AtomicGroup(inner)
        | Expr::LookAround(inner, LookAround::LookAhead | LookAround::LookBehind) => {
            required(inner)
        }
        Expr::Repeat { child, lo: 1.., .. } => required(child),
        Expr::Alt(branches) => of_alternatives(branches),
        Expr::Concat(parts) => of_sequence(parts),
        _ => spellings(expr).into_iter().collect(),
    };
    let mut clauses: Vec<Clause> = spelt
        .iter()
        .map(|clause| clause.iter().map(|each| tidy(each)).collect())
        .collect();
    clauses.retain(|clause| !clause.contains(""));
    clauses.sort_by_key(|clause| {
        (
            std::cmp::Reverse(
                clause
                    .iter()
                    .map(String::len)
                    .min()
                    .map(|shortest| shortest.min(8)),
            ),
            clause.len(),
        )
    });
    clauses.dedup();
    clauses
}

/// One clause from each branch makes a clause for all. A branch with fewer clauses repeats its last.
fn of_alternatives(branches: &[Expr]) -> Vec<Clause> {
    let each: Vec<Vec<Clause>> = branches.iter().map(required).collect();
    let rank = |rank: usize| {
        each.iter()
            .map(|clauses| clauses.get(rank).or(clauses.last()))
            .collect::<Option<Vec<_>>>()
    };
    (0..2)
        .filter_map(rank)
        .map(|picked| picked.into_iter().flatten().cloned().collect())
        .collect()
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
            None => clauses.push(std::mem::replace(
                &mut run,
                own.unwrap_or_else(|| Clause::from([String::new()])),
            )),
        }
    }
    clauses.push(run);
    clauses
}
