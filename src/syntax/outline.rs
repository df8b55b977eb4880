//! A file's functions, and the statements that move or test a value. All numbers are indices of its tokens.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::tokens::{Code, Kind, Language};
use super::{brackets, tree};
use crate::util::text;

/// The engine asks about one version of a file several times: for its hits, as a baseline, and for moved lines.
const REMEMBERED: usize = 64;
type Version = (Language, String);
static RECENT: Mutex<VecDeque<(Version, Arc<Outline>)>> = Mutex::new(VecDeque::new());

#[derive(Debug)]
pub struct Function {
    pub name: usize,
    /// With the classes around it, as in `Outer.Inner.method`.
    pub full_name: String,
    /// From its first annotation to the end of its body.
    pub whole: Range<usize>,
    pub parent: Option<usize>,
}

#[derive(Debug)]
pub struct Branch {
    pub range: Range<usize>,
    /// Whether it ends in a throw, return, break or continue.
    pub leaves: bool,
}

/// `block_end` is how far the code that follows is sure to come after the step.
#[derive(Debug)]
pub enum Step {
    Assign {
        target: usize,
        value: Range<usize>,
        /// The old value stays part of the new, as with `+=`.
        adds: bool,
        block_end: usize,
    },
    Test {
        condition: Range<usize>,
        then: Branch,
        otherwise: Option<Branch>,
        block_end: usize,
    },
    Return(Range<usize>),
}

#[derive(Debug, Default)]
pub struct Outline {
    /// In order of their start.
    pub functions: Vec<Function>,
    pub steps: Vec<Step>,
    /// The byte offset at which the file first fails to parse. The outline is then a guess.
    pub flaw: Option<usize>,
}

impl Outline {
    /// With no parse, which Python cannot do without.
    pub fn rough(code: &Code) -> Arc<Self> {
        if code.language == Language::Python {
            Self::of(code)
        } else {
            Arc::new(brackets::outline(code))
        }
    }

    pub fn of(code: &Code) -> Arc<Self> {
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let version = (code.language, text::sha256(code.file.text()));
        if let Some((_, known)) = recent().iter().find(|(known, _)| *known == version) {
            return Arc::clone(known);
        }
        let outline = Arc::new(match tree::outline(code) {
            // Python has no braces to guess from, so what the parser recovered is the best there is.
            Some(parsed) if parsed.flaw.is_none() || code.language == Language::Python => parsed,
            other => Self {
                flaw: other.and_then(|parsed| parsed.flaw),
                ..brackets::outline(code)
            },
        });
        let mut recent = recent();
        recent.truncate(REMEMBERED);
        recent.push_front((version, Arc::clone(&outline)));
        outline
    }

    pub(super) fn add_function(&mut self, name: usize, full_name: String, whole: Range<usize>) {
        let parent = self.innermost(whole.start);
        self.functions.push(Function {
            name,
            full_name,
            whole,
            parent,
        });
    }

    fn innermost(&self, token: usize) -> Option<usize> {
        let started = self
            .functions
            .partition_point(|function| function.whole.start <= token);
        std::iter::successors(started.checked_sub(1), |index| {
            self.functions[*index].parent
        })
        .find(|index| self.functions[*index].whole.contains(&token))
    }

    pub fn function_at(&self, token: usize) -> Option<&Function> {
        self.innermost(token).map(|index| &self.functions[index])
    }
}

impl Function {
    /// Each parameter's name and all its tokens.
    pub fn parameters(&self, code: &Code) -> Vec<(usize, Range<usize>)> {
        let open = self.name + 1;
        if !code.is(open, "(") {
            return Vec::new();
        }
        let (close, mut angles) = (code.tokens[open].partner, 0_usize);
        let (mut all, mut start, mut name, mut is_named) = (Vec::new(), open + 1, None, false);
        for index in code.level(open + 1..close).chain([close]) {
            let token = &code.tokens[index];
            if index == close || (token.is(",") && angles == 0) {
                all.extend(name.take().map(|name| (name, start..index)));
                (start, is_named) = (index + 1, false);
            } else if token.kind == Kind::Word && !is_named {
                name = Some(index);
            }
            is_named |= token.is(": =");
            angles =
                (angles + usize::from(token.is("<"))).saturating_sub(usize::from(token.is(">")));
        }
        all
    }
}
