//! Hands the bash parser a long or broken line a few statements at a time, so that neither the length of the whole nor
//! a fault further on changes how a statement is read.

use std::collections::VecDeque;

use super::bash;
use super::loose::{Statement, Statements};
use super::tree::Node;

/// The parser's time grows faster than its input, and its tree takes a hundred times the text's room.
const BATCH_BYTES: usize = 4 << 10;
/// Of one statement's code, which leaves out quoted text and heredocs.
const MAX_WEIGHT: usize = 128 << 10;
/// The parser slows down sharply on deeper brackets.
const MAX_DEPTH: usize = 24;

pub enum Part<'s> {
    Exact(Vec<Node>),
    /// Too large for the parser, but with no structure that the loose reader would miss.
    Plain(&'s str),
    /// Too large for the parser.
    Oversized(&'s str),
    /// Not valid bash.
    Broken(&'s str),
}

pub struct Parts<'s> {
    source: &'s str,
    start: usize,
    statements: Statements<'s>,
    ahead: VecDeque<Statement>,
    /// The end of the last batch that did not parse. Up to there, statements are tried singly.
    doubtful_until: usize,
}

impl<'s> Parts<'s> {
    pub fn new(source: &'s str) -> Self {
        Self {
            source,
            start: 0,
            statements: Statements::new(source),
            ahead: VecDeque::new(),
            doubtful_until: 0,
        }
    }

    fn statement(&mut self, index: usize) -> Option<Statement> {
        while self.ahead.len() <= index {
            self.ahead.push_back(self.statements.next()?);
        }
        Some(self.ahead[index])
    }

    /// The text of the next `count` statements, which are then passed.
    fn take(&mut self, count: usize) -> &'s str {
        let last = self.ahead[count - 1];
        self.ahead.drain(..count);
        &self.source[std::mem::replace(&mut self.start, last.next)..last.end]
    }

    fn parse(&mut self, count: usize) -> Option<Part<'s>> {
        let nodes = bash::parse(&self.source[self.start..self.ahead[count - 1].end])?;
        self.take(count);
        Some(Part::Exact(nodes))
    }

    /// How many of the next statements, up to `most`, the parser can take together within `bytes` of code.
    fn count_within(&mut self, most: usize, bytes: usize) -> usize {
        let mut weight = 0;
        let mut fits = |statement: Statement| {
            weight += statement.weight;
            weight <= bytes && statement.depth <= MAX_DEPTH
        };
        (0..most)
            .take_while(|index| self.statement(*index).is_some_and(&mut fits))
            .count()
    }
}

impl<'s> Iterator for Parts<'s> {
    type Item = Part<'s>;

    fn next(&mut self) -> Option<Part<'s>> {
        let rest = Some(&self.source[self.start..]).filter(|rest| !rest.is_empty())?;
        if self.start == 0
            && rest.len() <= BATCH_BYTES
            && super::loose::bracket_depth(rest) <= MAX_DEPTH
        {
            if let Some(nodes) = bash::parse(rest) {
                self.start = rest.len();
                return Some(Part::Exact(nodes));
            }
            self.doubtful_until = rest.len();
        }
        let first = self.statement(0)?;
        if first.weight > MAX_WEIGHT || first.depth > MAX_DEPTH {
            let text = self.take(1);
            return Some(if first.is_plain {
                Part::Plain(text)
            } else {
                Part::Oversized(text)
            });
        }
        if self.start >= self.doubtful_until {
            let batch = self.count_within(usize::MAX, BATCH_BYTES);
            if batch > 1 {
                self.doubtful_until = self.ahead[batch - 1].next;
                if let Some(part) = self.parse(batch) {
                    return Some(part);
                }
            }
        }
        // The loose reader may have ended a statement early, so ever more are taken until they make a whole.
        let mut tried = 0;
        loop {
            let count = self.count_within((2 * tried).max(1), MAX_WEIGHT);
            if count == tried {
                break;
            } else if let Some(part) = self.parse(count) {
                return Some(part);
            }
            tried = count;
        }
        self.start = self.source.len();
        Some(if self.statement(tried).is_some() {
            Part::Oversized(rest)
        } else {
            Part::Broken(rest)
        })
    }
}
