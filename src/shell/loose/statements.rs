//! Where the statements of a bash line end, and what each would cost the real parser.

use super::Reader;
use crate::shell::Syntax;
use crate::shell::tree::{Node, Piece, Redirection, Token};
use crate::util::text::listed;

/// Substitutions nested deeper count by their length and their brackets.
const MAX_NESTING: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Statement {
    /// Where its text ends, and where the next one starts. An `&&` may stand between.
    pub end: usize,
    pub next: usize,
    /// Bytes of code, without quoted text and heredocs.
    pub weight: usize,
    pub depth: usize,
    /// Only simple commands and pipes.
    pub is_plain: bool,
}

/// The compound commands and brackets that a reader is within.
#[derive(Default)]
pub struct Nesting {
    compounds: usize,
    brackets: usize,
    deepest: usize,
    /// The statement has more than simple commands and pipes.
    pub has_structure: bool,
}

impl Nesting {
    /// Takes a word that starts a command, or a round bracket.
    pub fn note(&mut self, word: &str) {
        match word {
            "if" | "while" | "until" | "for" | "select" | "case" | "{" => self.compounds += 1,
            "fi" | "done" | "esac" | "}" => self.compounds = self.compounds.saturating_sub(1),
            "(" => self.brackets += 1,
            ")" => self.brackets = self.brackets.saturating_sub(1),
            _ => return,
        }
        self.deepest = self.deepest.max(self.compounds + self.brackets);
        self.has_structure = true;
    }
}

pub struct Statements<'s> {
    source: &'s str,
    reader: Reader<'s>,
    level: usize,
}

pub fn bracket_depth(source: &str) -> usize {
    let depths = source.bytes().scan(0usize, |depth, byte| {
        match byte {
            b'(' | b'{' => *depth += 1,
            b')' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

impl<'s> Statements<'s> {
    pub fn new(source: &'s str) -> Self {
        Self {
            source,
            reader: Reader::new(source, Syntax::Posix),
            level: 0,
        }
    }

    fn weigh(&self, token: &Token, statement: &mut Statement) {
        for piece in token {
            let (weight, depth) = match piece {
                Piece::Substitution { code, .. } | Piece::Process { code, .. }
                    if self.level < MAX_NESTING =>
                {
                    let inner = Statements {
                        level: self.level + 1,
                        ..Statements::new(code)
                    };
                    inner.fold((0, 0), |(weight, depth), inner| {
                        (weight + inner.weight, depth.max(inner.depth + 1))
                    })
                }
                Piece::Substitution { code, .. }
                | Piece::Process { code, .. }
                | Piece::Opaque(code)
                | Piece::Bare(code) => (code.len(), bracket_depth(code)),
                Piece::Quoted(_) | Piece::Escaped(_) | Piece::Variable { .. } => (2, 0),
            };
            statement.weight += weight + 1;
            statement.depth = statement.depth.max(depth);
        }
    }
}

impl Iterator for Statements<'_> {
    type Item = Statement;

    fn next(&mut self) -> Option<Statement> {
        if self.reader.rest.is_empty() {
            return None;
        }
        self.reader.nesting = Nesting::default();
        let (mut statement, mut is_open, mut is_conditional) = (Statement::default(), false, false);
        loop {
            let (command, separator) = self.reader.command();
            statement.weight += 1;
            if let Some(Node::Simple { words, redirects }) = &command {
                let targets = redirects
                    .iter()
                    .map(|(Redirection::File(_, token) | Redirection::Text(token))| token);
                words
                    .iter()
                    .chain(targets)
                    .for_each(|token| self.weigh(token, &mut statement));
                is_conditional |= matches!(words.first().map(Vec::as_slice), Some([Piece::Bare(name)]) if listed(crate::shell::bash::TESTS, name));
            }
            statement.next = self.source.len() - self.reader.rest.len();
            let read = &self.source[..statement.next];
            let is_link = separator == Some(';') && (read.ends_with("&&") || read.ends_with("||"));
            // A chain that tests nothing is meant to run whole, so its links are as good as statements.
            let may_cut = is_link && read.ends_with('&') && !is_conditional;
            let is_bracket = separator == Some(';') && read.ends_with(['(', ')']);
            is_open = (is_link && !may_cut)
                || separator == Some('|')
                || (is_open && command.is_none() && separator == Some('\n'));
            let nesting = &mut self.reader.nesting;
            let is_whole =
                nesting.compounds + nesting.brackets == 0 && self.reader.after_heredocs.is_none();
            if self.reader.rest.is_empty() || (is_whole && !is_open && !is_bracket) {
                let is_cut = may_cut && !self.reader.rest.is_empty();
                return Some(Statement {
                    end: statement.next - if is_cut { "&&".len() } else { 0 },
                    depth: statement.depth.max(nesting.deepest),
                    is_plain: !nesting.has_structure,
                    ..statement
                });
            }
            nesting.has_structure |= is_link;
        }
    }
}
