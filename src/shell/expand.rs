//! Turns a token into words: braces, the line's own variables, substitutions and field splitting.

use super::Command;
use super::tree::{self, Piece, Token};
use super::walk::{Frame, Reading, Walker};
use super::{Source, Syntax, Word, loose};

const MAX_BRACE_WORDS: usize = 1024;
const MAX_BRACE_GROUPS: usize = 24;

impl Walker {
    /// The one word that a token makes where the shell does not split: in an assignment or a heredoc.
    pub fn word(&mut self, token: &[Piece], frame: &Frame) -> Word {
        let mut word = Word::default();
        for piece in token {
            word.push(&self.piece(piece, frame));
        }
        word
    }

    pub fn fields(&mut self, token: &Token, frame: &Frame) -> Vec<Word> {
        let has_braces = frame.syntax == Syntax::Posix
            && token
                .iter()
                .any(|piece| matches!(piece, Piece::Bare(text) if text.contains('{')));
        if !has_braces {
            return self.split(token, frame);
        }
        let mut expanded = Vec::new();
        let size: usize = token
            .iter()
            .map(|piece| {
                if let Piece::Bare(text) | Piece::Quoted(text) = piece {
                    text.len()
                } else {
                    1
                }
            })
            .sum();
        let mut pending = vec![(brace_atoms(token), 0)];
        while let Some((atoms, groups)) = pending.pop() {
            match brace_alternatives(&atoms) {
                Some(more)
                    if groups < MAX_BRACE_GROUPS
                        && expanded.len() + more.len() <= MAX_BRACE_WORDS
                        && self.spend(size * more.len()) =>
                {
                    pending.extend(more.into_iter().rev().map(|atoms| (atoms, groups + 1)));
                }
                Some(_) => {
                    self.script.unread = Some("its braces expand to too many words");
                    break;
                }
                None => expanded.extend(self.split(&atoms, frame)),
            }
        }
        expanded
    }

    fn split(&mut self, token: &[Piece], frame: &Frame) -> Vec<Word> {
        let mut words = Vec::new();
        let mut current: Option<Word> = None;
        for piece in token {
            if let Some(arguments) = self.all_arguments(piece) {
                for (index, argument) in arguments.iter().enumerate() {
                    words.extend(current.take_if(|_| index > 0));
                    current.get_or_insert_default().push(argument);
                }
                continue;
            }
            let value = self.piece(piece, frame);
            let unquoted = matches!(
                piece,
                Piece::Variable { quoted: false, .. } | Piece::Substitution { quoted: false, .. }
            );
            if !(unquoted && frame.syntax == Syntax::Posix) {
                current.get_or_insert_default().push(&value);
                continue;
            }
            let mut start = 0;
            for (index, field) in value.text.split([' ', '\t', '\n']).enumerate() {
                words.extend(current.take_if(|_| index > 0));
                if !field.is_empty() {
                    let part = Word {
                        is_glob: has_wildcard(field),
                        ..value.slice(start..start + field.len())
                    };
                    current.get_or_insert_default().push(&part);
                }
                start += field.len() + 1;
            }
        }
        words.extend(current);
        words
    }

    fn piece(&mut self, piece: &Piece, frame: &Frame) -> Word {
        let word = match piece {
            Piece::Bare(text) => Word {
                is_glob: has_wildcard(text),
                ..Word::literal(text)
            },
            Piece::Quoted(text) => Word::literal(text),
            Piece::Escaped(c) => {
                self.saw_backslash = true;
                Word::literal(if self.backslash_separates {
                    format!("/{c}")
                } else {
                    c.to_string()
                })
            }
            Piece::Variable { name, .. } => match self.scope.variables.get(name) {
                Some(value) => Word {
                    was_expanded: true,
                    ..value.clone()
                },
                None if name == "IFS" => Word {
                    was_expanded: true,
                    ..Word::literal(" ")
                },
                None => Word::unknown(format!("${name}"), Source::Variable(name.clone())),
            },
            Piece::Substitution { code, .. } => self.output_of(code, frame),
            Piece::Process { code, receives } => {
                // `>( )` reads what the pipeline so far, and the command that it is given to, write.
                let here = self.script.commands.len();
                let piped_from = if *receives && !frame.piped_from.is_empty() {
                    frame.piped_from.start..here
                } else {
                    0..0
                };
                let mut inner = frame.clone();
                (inner.piped_from, inner.stdin) = (piped_from, None);
                Word::unknown(
                    if *receives { ">(...)" } else { "<(...)" }.into(),
                    Source::Process(self.run_substitution(code, &inner)),
                )
            }
            Piece::Opaque(source) => self.opaque(source, frame),
        };
        if self.spend(word.text.len() + 64 * word.expansions.len()) {
            word
        } else {
            Word::default()
        }
    }

    fn output_of(&mut self, code: &str, frame: &Frame) -> Word {
        let ran = self.run_substitution(code, frame);
        // One command, or typed text on its way through decoders.
        let is_one_output = |first: &Command, rest: &[Command]| {
            rest.iter().all(|stage| {
                stage.is_decoder()
                    && stage.piped_from.start == ran.start
                    && !stage.piped_from.is_empty()
            }) && (rest.is_empty() || first.printed().is_some())
        };
        if let [first, rest @ ..] = &self.script.commands[ran.clone()]
            && is_one_output(first, rest)
            && let only = rest.last().unwrap_or(first)
            && let Some(printed) = only.printed().filter(|_| {
                only.redirects.is_empty()
                    && (self.reading != Reading::OutputsUnfilled || only.name == "cat")
            })
        {
            self.script.has_filled_outputs |= only.name != "cat";
            let text = printed.slice(0..printed.text.trim_end_matches('\n').len());
            // A quoted heredoc through `cat` is how agents pass a long message. It is plain text.
            return Word {
                was_expanded: text.was_expanded || only.name != "cat",
                ..text
            };
        }
        Word::unknown("$(...)".into(), Source::Output(ran))
    }

    fn opaque(&mut self, source: &str, frame: &Frame) -> Word {
        let first = self.script.commands.len();
        if source.contains(['(', '`']) {
            // With the operators' own brackets opened up, only the real substitutions remain, at any depth.
            for piece in loose::heredoc(&source.replace("$((", " ").replace("${", " "), true, false)
            {
                if let Piece::Substitution { code, .. } = piece {
                    self.run_substitution(&code, frame);
                }
            }
        }
        let ran = first..self.script.commands.len();
        let inner = source.trim_start_matches(['$', '{']);
        let (name, operator) = inner.split_at(
            inner
                .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .unwrap_or(inner.len()),
        );
        match self.scope.variables.get(name) {
            _ if !ran.is_empty() => Word::unknown("$(...)".into(), Source::Output(ran)),
            Some(value) if operator.starts_with(":-") && !value.text.is_empty() => Word {
                was_expanded: true,
                ..value.clone()
            },
            _ if tree::is_name(name) && operator.starts_with(":-") => {
                Word::unknown(format!("${name}"), Source::Variable(name.into()))
            }
            _ => Word::unknown("${...}".into(), Source::Other),
        }
    }
}

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?']) || (text.contains('[') && text.contains(']'))
}

/// The token with each unquoted `{`, `,` and `}` as a piece of its own.
fn brace_atoms(token: &Token) -> Vec<Piece> {
    let mut atoms = Vec::new();
    for piece in token {
        let Piece::Bare(text) = piece else {
            atoms.push(piece.clone());
            continue;
        };
        for part in text.split_inclusive(['{', ',', '}']) {
            let (plain, mark) = part.split_at(part.trim_end_matches(['{', ',', '}']).len());
            atoms.extend(
                [plain, mark]
                    .into_iter()
                    .filter(|text| !text.is_empty())
                    .map(|text| Piece::Bare(text.into())),
            );
        }
    }
    atoms
}

/// The token once for each choice in its first complete brace group.
fn brace_alternatives(atoms: &[Piece]) -> Option<Vec<Vec<Piece>>> {
    // For each open group, where it and each of its commas stand.
    let mut open: Vec<Vec<usize>> = Vec::new();
    for (index, atom) in atoms.iter().enumerate() {
        let Piece::Bare(text) = atom else { continue };
        match text.as_str() {
            "{" => open.push(vec![index]),
            "," => open
                .last_mut()
                .into_iter()
                .for_each(|marks| marks.push(index)),
            "}" => {
                let Some(mut marks) = open.pop() else {
                    continue;
                };
                marks.push(index);
                let choices: Vec<Vec<Piece>> = match &atoms[marks[0] + 1..index] {
                    _ if marks.len() > 2 => marks
                        .windows(2)
                        .take(MAX_BRACE_WORDS + 1)
                        .map(|pair| atoms[pair[0] + 1..pair[1]].to_vec())
                        .collect(),
                    [Piece::Bare(range)] => sequence(range)
                        .into_iter()
                        .map(|value| vec![Piece::Bare(value)])
                        .collect(),
                    _ => Vec::new(),
                };
                if !choices.is_empty() {
                    return Some(
                        choices
                            .iter()
                            .map(|choice| {
                                [&atoms[..marks[0]], choice, &atoms[index + 1..]].concat()
                            })
                            .collect(),
                    );
                }
            }
            _ => {}
        }
    }
    None
}

/// `a..c` in full. Of a range of numbers only the ends, since no rule tells its members apart.
fn sequence(range: &str) -> Vec<String> {
    let mut ends = range.split("..");
    match (
        ends.next().map(str::as_bytes),
        ends.next().map(str::as_bytes),
    ) {
        (Some(&[from]), Some(&[to])) if from.is_ascii_alphabetic() && to.is_ascii_alphabetic() => {
            (from.min(to)..=from.max(to))
                .map(|letter| char::from(letter).to_string())
                .collect()
        }
        (_, Some(_)) if range.split("..").all(|end| end.parse::<i64>().is_ok()) => {
            range.split("..").take(2).map(str::to_owned).collect()
        }
        _ => Vec::new(),
    }
}
