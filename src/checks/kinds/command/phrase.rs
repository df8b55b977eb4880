//! A command in one line, as `runs` takes it: `rails|rake ... db:drop|db:reset !--pretend`.
//!
//! The first word is the program, and the next ones are its subcommand. After `...` a word may stand anywhere among
//! the further operands. A word with a dash is a flag, one with `!` must be absent, and `|` parts alternatives.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::{Subject, find_flag, subcommand_at};
use crate::shell::Word;
use crate::util::globs::Glob;

const ANYWHERE: &str = "...";

/// Whether `text` is one of the `|`-separated globs, in any case.
pub fn spells(alternatives: &str, text: &str) -> bool {
    alternatives.split('|').any(|glob| {
        if glob.contains(['*', '?', '[']) {
            Glob::matches_once(&glob.to_lowercase(), &text.to_lowercase())
        } else {
            glob.eq_ignore_ascii_case(text)
        }
    })
}

/// Asked of every phrase for every program on a line, so it first looks for the letter that the program starts with.
pub fn is_about(phrase: &str, program: &str) -> bool {
    let programs = &phrase[..memchr::memchr(b' ', phrase.as_bytes()).unwrap_or(phrase.len())];
    let first = program.bytes().next().unwrap_or(b' ');
    let may_start = |byte: &u8| byte.eq_ignore_ascii_case(&first) || b"*?[".contains(byte);
    let mut starts = programs
        .as_bytes()
        .split(|byte| *byte == b'|')
        .filter_map(<[u8]>::first);
    starts.any(may_start) && spells(programs, program)
}

/// The operands that spell the subcommand, and the most telling words.
pub fn find(phrase: &str, subject: Subject) -> Option<(Range<usize>, String)> {
    if !is_about(phrase, &subject.command.name) {
        return None;
    }
    let words: Vec<&str> = phrase.split_ascii_whitespace().skip(1).collect();
    let leading = words
        .iter()
        .take_while(|word| **word != ANYWHERE && !word.starts_with(['-', '!']));
    let (subcommand, others) = words.split_at(leading.count());
    let args = subject.args();
    let taken = subcommand_at(args, subcommand)?;
    let present = |word: &str| {
        if word.starts_with('-') {
            word.split('|').find_map(|flag| find_flag(subject, flag))
        } else {
            let operand = args
                .after(taken.end)
                .iter()
                .find(|operand| spells(word, &operand.text));
            operand.map(|operand| operand.text.clone())
        }
    };
    let mut matched = Word::joined(&args.operands[taken.clone()]).text;
    for word in others.iter().filter(|word| **word != ANYWHERE) {
        match word.strip_prefix('!') {
            Some(absent) if present(absent).is_some() => return None,
            Some(_) => {}
            None => matched = present(word)?,
        }
    }
    Some((taken, matched))
}

pub fn validate(phrase: &str, rule: &str) -> Result<()> {
    let program = phrase.split(' ').next().unwrap_or_default();
    ensure!(
        !program.is_empty()
            && !program.contains('/')
            && !program.starts_with(['-', '!'])
            && program != ANYWHERE,
        "rule `{rule}`: `{phrase}` must start with a program's base name"
    );
    Ok(())
}
