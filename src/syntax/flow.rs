//! Follows untrusted data through a file: along assignments, into the functions that it is passed to, and out of them.
//!
//! Each value has a set of origins: an untrusted source, and any of its function's parameters. A function's summary is
//! the origins of what it returns, so one call with untrusted data does not taint the results of the others.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::outline::{Branch, Outline, Step};
use super::search::{Found, Places, Search};
use super::shape::Shapes;
use super::tokens::{Code, Kind};
use crate::util::words::Words;

/// Bit 0 is an untrusted source, and bit `n + 1` is parameter `n`.
type Origins = u64;
const SOURCE: Origins = 1;
/// How long a chain of functions that return each other's results is followed.
const MAX_ROUNDS: usize = 8;
const MAX_NESTED_CALLS: usize = 16;

fn parameter(position: usize) -> Origins {
    2 << position.min(62)
}

/// Where one sort of untrusted data comes from, and what makes it safe.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Flow {
    /// Expressions that give it.
    sources: Shapes,
    /// A parameter holds it if one of these starts in its declaration, and none of `safe_parameters`.
    parameters: Shapes,
    safe_parameters: Shapes,
    /// If any are given, only parameters of a function that has one before its name, or that one names as `$a`.
    functions: Shapes,
    /// `$a` takes in `$X`, as a list or a string builder does.
    fills: Shapes,
    /// Expressions whose result is safe. One that starts with a dot takes in what comes before it.
    sanitizers: Shapes,
    /// Conditions that vouch for the variables in them, where they decide.
    checks: Shapes,
    /// Methods that give another form of the same value, so that a check of the result vouches for the original.
    views: Words,
}

impl Flow {
    pub fn shapes(&self) -> impl Iterator<Item = &String> {
        [
            &self.sources,
            &self.parameters,
            &self.safe_parameters,
            &self.functions,
            &self.fills,
            &self.sanitizers,
            &self.checks,
        ]
        .into_iter()
        .flat_map(|shapes| shapes.iter())
    }

    /// Whether the file's tokens hold any source, without which it need not be parsed.
    pub fn may_start(&self, search: &Search) -> bool {
        (search.has(&self.parameters) && (self.functions.is_empty() || search.has(&self.functions)))
            || search.has(&self.sources)
    }
}

/// What happens to a variable at one position.
enum Event<'f> {
    Enter(&'f str, Origins),
    /// From these tokens. The old value stays if there is no position up to which it is surely replaced.
    Assign(&'f str, Range<usize>, Option<usize>),
    /// The variables in these tokens are safe up to this position.
    Vouch(Range<usize>, usize),
    Return(Range<usize>),
}

#[derive(Default)]
struct Variable<'f> {
    origins: Origins,
    safe_until: usize,
    /// The variable that it is a view of.
    original: Option<&'f str>,
    /// The tokens that it last took its value from.
    value: Range<usize>,
}

/// A function that is inside no other.
struct Unit {
    range: Range<usize>,
    returns: Origins,
    /// Which origins are untrusted in some call.
    untrusted: Origins,
}

/// One flow through one file.
pub struct Traced<'f> {
    search: &'f Search<'f>,
    /// The last is the whole file, for the code outside any function.
    units: Vec<Unit>,
    /// By token: the origins of a variable or a source there.
    origins: Vec<Origins>,
    /// By token: the end of a sanitizer that starts there.
    safe_to: Vec<usize>,
    /// By token: the unit that it calls.
    callees: Vec<Option<usize>>,
    /// By token: whether it is in a value that a check later vouches for.
    vouched: Vec<bool>,
}

impl<'f> Traced<'f> {
    pub fn new(
        flow: &Flow,
        also_safe: &[String],
        search: &'f Search<'f>,
        outline: &Outline,
    ) -> Self {
        let (code, count) = (search.code, search.code.tokens.len());
        let mut traced = Self {
            search,
            units: Vec::new(),
            origins: vec![0; count],
            safe_to: vec![0; count],
            callees: vec![None; count],
            vouched: vec![false; count],
        };
        for Found { range, .. } in search
            .find(&flow.sanitizers)
            .into_iter()
            .chain(search.find(also_safe))
        {
            let start = if code.is(range.start, ".") {
                code.receiver(range.start)
            } else {
                range.start
            };
            search.spend(range.start - start);
            traced.safe_to[start] = traced.safe_to[start].max(range.end);
        }
        for step in &outline.steps {
            // A condition picks a value and is no part of it.
            if let Step::Test { condition, .. } = step
                && !condition.is_empty()
            {
                traced.safe_to[condition.start] =
                    traced.safe_to[condition.start].max(condition.end);
            }
        }
        traced.link_calls(outline);
        let (events, sources) = (events(flow, search, outline), search.find(&flow.sources));
        for _ in 0..MAX_ROUNDS {
            traced.origins.fill(0);
            sources
                .iter()
                .for_each(|found| traced.origins[found.mark] = SOURCE);
            if !traced.round(&events, &flow.views) {
                break;
            }
        }
        traced.spread_through_calls();
        traced
    }

    /// Whether untrusted data is in these tokens.
    pub fn reaches(&self, range: &Range<usize>) -> bool {
        self.origins_of(range.clone(), 0) & self.units[self.unit_at(range.start)].untrusted != 0
    }

    /// Whether this token helps to build a value that is checked afterwards.
    pub fn is_vouched_for(&self, token: usize) -> bool {
        self.vouched[token]
    }

    fn unit_at(&self, token: usize) -> usize {
        let functions = &self.units[..self.units.len() - 1];
        let next = functions.partition_point(|unit| unit.range.end <= token);
        if self.units[next].range.contains(&token) {
            next
        } else {
            functions.len()
        }
    }

    fn link_calls(&mut self, outline: &Outline) {
        let code = self.search.code;
        let unit = |range| Unit {
            range,
            returns: 0,
            untrusted: SOURCE,
        };
        // Overloads are told apart by their number of parameters.
        let mut by_name: HashMap<&str, Vec<(usize, usize)>> = HashMap::new();
        for function in outline
            .functions
            .iter()
            .filter(|function| function.parent.is_none())
        {
            let overloads = by_name.entry(code.tokens[function.name].text).or_default();
            overloads.push((
                self.units.len(),
                passed(code, function.parameters(code)).len(),
            ));
            self.units.push(unit(function.whole.clone()));
        }
        self.units.push(unit(0..code.tokens.len()));
        let declared = self
            .search
            .positions("class")
            .iter()
            .filter_map(|keyword| code.tokens.get(keyword + 1));
        let classes: HashSet<&str> = declared
            .map(|name| name.text)
            .chain(["this", "self"])
            .collect();
        // A method of `this`, of one of the file's classes, or of a new object of one.
        let is_own = |at: usize| match code.tokens.get(at.wrapping_sub(2)) {
            Some(owner) if code.is(at - 1, ".") => {
                let name = if owner.is(")") {
                    code.tokens.get(owner.partner.wrapping_sub(1))
                } else {
                    Some(owner)
                };
                name.is_some_and(|name| name.kind == Kind::Word && classes.contains(name.text))
            }
            _ => !code.is(at.wrapping_sub(1), "new"),
        };
        for (name, overloads) in by_name {
            for &at in self.search.positions(name) {
                let is_declaration = outline
                    .function_at(at)
                    .is_some_and(|function| function.name == at);
                if is_own(at)
                    && !is_declaration
                    && code.is(at + 1, "(")
                    && self.search.spend(overloads.len())
                {
                    let given = self.arguments(at).len();
                    let fitting = overloads.iter().find(|(_, taken)| *taken == given);
                    let with_defaults = || overloads.iter().find(|(_, taken)| *taken > given);
                    self.callees[at] = fitting.or_else(with_defaults).map(|(unit, _)| *unit);
                }
            }
        }
    }

    fn arguments(&self, callee: usize) -> Vec<Range<usize>> {
        let code = self.search.code;
        code.split(callee + 2..code.tokens[callee + 1].partner, ",")
    }

    fn origins_of(&self, range: Range<usize>, depth: usize) -> Origins {
        let (code, mut at, mut all) = (self.search.code, range.start, 0);
        if !self.search.spend(range.len()) {
            return 0;
        }
        while at < range.end {
            if self.safe_to[at] > at && self.safe_to[at] <= range.end {
                at = self.safe_to[at];
            } else if let Some(callee) = self.callees[at].filter(|_| depth < MAX_NESTED_CALLS) {
                let returns = self.units[callee].returns;
                all |= (returns & SOURCE) | self.origins[at];
                for (position, argument) in self.arguments(at).into_iter().enumerate() {
                    if returns & parameter(position) != 0 {
                        all |= self.origins_of(argument, depth + 1);
                    }
                }
                at = code.after(at + 1);
            } else {
                all |= self.origins[at];
                at += 1;
            }
        }
        all
    }

    /// One pass over the file. Says whether the summary of a function that is called has grown.
    fn round(&mut self, events: &[(usize, Event<'f>)], views: &Words) -> bool {
        let (code, outside) = (self.search.code, self.units.len() - 1);
        let mut scopes: [HashMap<&str, Variable>; 2] = Default::default();
        let (mut events, mut unit, mut grown) =
            (events.iter().peekable(), 0, vec![false; outside + 1]);
        for (at, token) in code.tokens.iter().enumerate() {
            let is_inside = unit < outside && at >= self.units[unit].range.start;
            let variables = &mut scopes[usize::from(is_inside)];
            // An event is filed under the last token before it.
            if token.kind == Kind::Word
                && let Some(variable) = variables
                    .get(token.text)
                    .filter(|variable| variable.safe_until <= at)
                && is_variable(code, at)
            {
                self.origins[at] |= variable.origins;
            }
            while let Some((_, event)) = events.next_if(|(position, _)| *position <= at + 1) {
                if let Event::Return(value) = event {
                    let (unit, origins) =
                        (self.unit_at(value.start), self.origins_of(value.clone(), 0));
                    grown[unit] |= origins & !self.units[unit].returns != 0;
                    self.units[unit].returns |= origins;
                }
                self.apply(event, variables, views);
            }
            if is_inside && at + 1 >= self.units[unit].range.end {
                variables.clear();
                unit += 1;
            }
        }
        self.callees.iter().flatten().any(|callee| grown[*callee])
    }

    fn apply(
        &mut self,
        event: &Event<'f>,
        variables: &mut HashMap<&'f str, Variable<'f>>,
        views: &Words,
    ) {
        let code = self.search.code;
        match event {
            Event::Enter(name, origins) => {
                let variable = variables.entry(name).or_default();
                (variable.origins, variable.safe_until) = (variable.origins | origins, 0);
            }
            Event::Assign(name, value, replaces_to) => {
                let origins = self.origins_of(value.clone(), 0);
                if origins != 0 {
                    let is_view = code.is(value.start + 1, ".") && code.is(value.start + 2, views);
                    let variable = variables.entry(name).or_default();
                    *variable = Variable {
                        origins: variable.origins | origins,
                        safe_until: 0,
                        original: is_view.then(|| code.tokens[value.start].text),
                        value: value.clone(),
                    };
                } else if let Some((variable, end)) = variables.get_mut(name).zip(*replaces_to) {
                    variable.safe_until = variable.safe_until.max(end);
                }
            }
            Event::Vouch(condition, end) if self.search.spend(condition.len()) => {
                for at in condition.clone().filter(|at| is_variable(code, *at)) {
                    let mut next = Some(code.tokens[at].text);
                    while let Some(variable) = next.and_then(|name| variables.get_mut(name)) {
                        variable.safe_until = variable.safe_until.max(*end);
                        self.vouched[std::mem::take(&mut variable.value)].fill(true);
                        next = variable.original.take();
                    }
                }
            }
            Event::Vouch(..) | Event::Return(_) => {}
        }
    }

    fn spread_through_calls(&mut self) {
        let mut passes: Vec<Vec<(Origins, usize, Origins)>> = vec![Vec::new(); self.units.len()];
        for (at, callee) in self.callees.iter().enumerate() {
            let Some(callee) = callee else { continue };
            for (position, argument) in self.arguments(at).into_iter().enumerate() {
                passes[self.unit_at(at)].push((
                    self.origins_of(argument, 0),
                    *callee,
                    parameter(position),
                ));
            }
        }
        let mut waiting: Vec<usize> = (0..self.units.len()).collect();
        while let Some(caller) = waiting.pop() {
            for &(origins, callee, parameter) in &passes[caller] {
                if origins & self.units[caller].untrusted != 0
                    && self.units[callee].untrusted & parameter == 0
                {
                    self.units[callee].untrusted |= parameter;
                    waiting.push(callee);
                }
            }
        }
    }
}

/// A word that is no member's name, no function's and no keyword argument's.
fn is_variable(code: &Code, at: usize) -> bool {
    let is_label = code.is(at + 1, ":") && code.is(at.wrapping_sub(1), "( ,");
    code.tokens[at].kind == Kind::Word
        && !code.is(at.wrapping_sub(1), ". ::")
        && !code.is(at + 1, "(")
        && !is_label
}

/// The parameters that a call's arguments go to.
fn passed(code: &Code, mut parameters: Vec<(usize, Range<usize>)>) -> Vec<(usize, Range<usize>)> {
    parameters.retain(|(name, _)| !code.is(*name, "self cls"));
    parameters
}

/// Each with the position of the first token that it affects, in order.
fn events<'f>(flow: &Flow, search: &Search<'f>, outline: &Outline) -> Vec<(usize, Event<'f>)> {
    let (code, mut events) = (search.code, Vec::new());
    let [untrusted, safe, checks] =
        [&flow.parameters, &flow.safe_parameters, &flow.checks].map(|shapes| search.places(shapes));
    let (named, marked): (Vec<_>, Vec<_>) = search
        .find(&flow.functions)
        .into_iter()
        .partition(|found| found.words[0].is_some());
    let (named, marked) = (Places::of(named), Places::of(marked));
    for function in &outline.functions {
        let is_entry = flow.functions.is_empty()
            || marked.start_in(&(function.whole.start..function.name), None)
            || named.start_in(&(0..usize::MAX), Some(code.tokens[function.name].text));
        for (position, (name, whole)) in passed(code, function.parameters(code))
            .into_iter()
            .enumerate()
        {
            if !safe.start_in(&whole, None) {
                let own = if function.parent.is_none() {
                    parameter(position)
                } else {
                    0
                };
                let origins = own | Origins::from(is_entry && untrusted.start_in(&whole, None));
                events.push((whole.end, Event::Enter(code.tokens[name].text, origins)));
            }
        }
    }
    for Found { subject, words, .. } in search.find(&flow.fills) {
        events.extend(words[0].map(|name| (subject.end, Event::Assign(name, subject, None))));
    }
    for step in &outline.steps {
        match step {
            Step::Assign {
                target,
                value,
                adds,
                block_end,
            } => {
                let name = code.tokens[*target].text;
                events.push((
                    value.end,
                    Event::Assign(name, value.clone(), (!adds).then_some(*block_end)),
                ));
            }
            Step::Return(value) => events.push((value.end, Event::Return(value.clone()))),
            Step::Test {
                condition,
                then,
                otherwise,
                block_end,
            } if checks.start_in(condition, None) => {
                let end = otherwise.as_ref().unwrap_or(then).range.end;
                for (holds, taken, other) in [
                    (true, Some(then), otherwise.as_ref()),
                    (false, otherwise.as_ref(), Some(then)),
                ] {
                    let branch = taken.map(|branch| branch.range.clone());
                    let rest = other
                        .filter(|branch: &&Branch| branch.leaves)
                        .map(|_| end..*block_end);
                    for fact in facts(code, condition.clone(), holds, 0) {
                        let safe = branch
                            .iter()
                            .chain(&rest)
                            .filter(|_| checks.start_in(&fact, None));
                        events.extend(
                            safe.map(|range| (range.start, Event::Vouch(fact.clone(), range.end))),
                        );
                    }
                }
            }
            Step::Test { .. } => {}
        }
    }
    events.sort_by_key(|(position, _)| *position);
    events
}

/// The parts of a condition that are sure to be true when it holds, or when it does not.
fn facts(code: &Code, condition: Range<usize>, holds: bool, depth: usize) -> Vec<Range<usize>> {
    if condition.is_empty() || depth > MAX_NESTED_CALLS {
        return Vec::new();
    }
    for (joint, is_sure) in [("|| or", !holds), ("&& and", holds)] {
        let parts = code.split(condition.clone(), joint);
        if parts.len() > 1 {
            let sure = parts.into_iter().filter(|_| is_sure);
            return sure
                .flat_map(|part| facts(code, part, holds, depth + 1))
                .collect();
        }
    }
    let Range { start, end } = condition;
    if code.is(start, "! not") {
        facts(code, start + 1..end, !holds, depth + 1)
    } else if code.is(start, "(") && code.after(start) == end {
        facts(code, start + 1..end - 1, holds, depth + 1)
    } else {
        let is_negative = code
            .level(start..end)
            .any(|at| code.is(at, "not ! != false"));
        (is_negative != holds)
            .then_some(start..end)
            .into_iter()
            .collect()
    }
}
