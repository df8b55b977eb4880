//! Shapes: patterns over tokens, such as `Cipher . getInstance ( "DES*"`. `docs/analysers.md` has the notation.
//!
//! A shape needs no compiling, so a file that lacks its words costs it next to nothing.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::pattern::Pattern;
use crate::util::list::List;

const MAX_NESTED_NAMES: usize = 4;

pub type Shapes = List<String>;
pub type Names = BTreeMap<String, Name>;

/// What `$name` stands for in a shape.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Name {
    /// Alternatives, as they would stand in a shape.
    #[serde(skip_serializing_if = "String::is_empty")]
    like: String,
    /// Also each word that this matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    word: Option<Pattern>,
    /// Also each string that this matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Pattern>,
    /// Also each word that one of these finds as `$a` in the file, unless one of `unless` finds it too.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub(super) declared: Shapes,
    #[serde(skip_serializing_if = "List::is_empty")]
    pub(super) unless: Shapes,
}

impl Name {
    pub fn shapes(&self) -> impl Iterator<Item = &String> {
        self.declared.iter().chain(&*self.unless)
    }
}

/// One alternative for one token.
#[derive(Debug)]
pub(super) enum Test<'p> {
    Exact(&'p str),
    Word(&'p str),
    WordInAnyCase(&'p str),
    Text(&'p str),
    Number(&'p str),
    Below(u64),
    AtLeast(u64),
    Upper,
    Lower,
    Declared(&'p str),
    WordLike(&'p Pattern),
    TextLike(&'p Pattern),
}

#[derive(Debug)]
pub(super) enum Element<'p> {
    One(Vec<Test<'p>>),
    Optional(Vec<Test<'p>>),
    /// Takes no token: whether the one at this distance back must pass the tests, or fail them.
    Look(usize, bool, Vec<Test<'p>>),
    /// `$a` or `$b`.
    Variable(usize),
    /// Up to one of these signs or the end of the group, and whether that is the subject.
    Expression(&'static str, bool),
    /// A whole group, by its opening bracket.
    Group(&'p str),
    Run,
    DeepRun,
    Mark,
}

fn tests<'p>(source: &'p str, names: &'p Names, depth: usize) -> Result<Vec<Test<'p>>> {
    if let Some(sign) = source.strip_prefix('\\') {
        return Ok(vec![Test::Exact(sign)]);
    }
    let mut all = Vec::new();
    for word in source.split('|') {
        let test = match word.as_bytes() {
            [] => bail!("`{source}` has an empty alternative"),
            [b'"', .., b'"'] => Test::Text(&word[1..word.len() - 1]),
            [b'~', _, ..] => Test::WordInAnyCase(&word[1..]),
            [b'#'] => Test::Number("*"),
            [b'#', b'<', ..] => Test::Below(word[2..].parse()?),
            [b'#', b'>', b'=', ..] => Test::AtLeast(word[3..].parse()?),
            [b'#', ..] => Test::Number(&word[1..]),
            b"%upper" => Test::Upper,
            b"%lower" => Test::Lower,
            b"**" => Test::Exact(word),
            [b'$', ..] => {
                let Some(name) = names.get(&word[1..]) else {
                    bail!("`{word}` is not among the `names`");
                };
                ensure!(
                    depth < MAX_NESTED_NAMES,
                    "`{word}` goes through too many other names"
                );
                all.extend(name.word.iter().map(Test::WordLike));
                all.extend(name.text.iter().map(Test::TextLike));
                if !name.like.is_empty() {
                    all.extend(tests(&name.like, names, depth + 1)?);
                }
                if name.declared.is_empty() {
                    continue;
                }
                Test::Declared(&word[1..])
            }
            bytes if bytes.contains(&b'*') => Test::Word(word),
            _ => Test::Exact(word),
        };
        all.push(test);
    }
    Ok(all)
}

pub(super) fn parse<'p>(shape: &'p str, names: &'p Names) -> Result<Vec<Element<'p>>> {
    let element = |word: &'p str| {
        let look = |from: usize, back, wanted| {
            Ok(Element::Look(
                back,
                wanted,
                tests(&word[from..word.len() - 1], names, 0)?,
            ))
        };
        Ok(match word.as_bytes() {
            b"(..)" | b"[..]" | b"{..}" => Element::Group(&word[..1]),
            b"..." => Element::Run,
            b"***" => Element::DeepRun,
            b"^" => Element::Mark,
            b"_" => Element::Expression(", ;", false),
            b"$X" => Element::Expression(", ;", true),
            b"$XS" => Element::Expression(";", true),
            b"$a" => Element::Variable(0),
            b"$b" => Element::Variable(1),
            [b'(', b'?', b'<', sign @ (b'=' | b'!'), .., b')'] => return look(4, 1, *sign == b'='),
            [b'(', b'?', sign @ (b'=' | b'!'), .., b')'] => return look(3, 0, *sign == b'='),
            [first, .., b'?'] if *first != b'\\' => {
                Element::Optional(tests(&word[..word.len() - 1], names, 0)?)
            }
            _ => Element::One(tests(word, names, 0)?),
        })
    };
    shape.split_ascii_whitespace().map(element).collect()
}

pub fn validate<'p>(shapes: impl IntoIterator<Item = &'p String>, names: &'p Names) -> Result<()> {
    for shape in shapes {
        match parse(shape, names) {
            Ok(elements) => ensure!(!elements.is_empty(), "a shape is empty"),
            Err(cause) => bail!("in the shape `{shape}`, {cause}"),
        }
    }
    Ok(())
}

/// `*` is any run of bytes and `?` any one.
pub fn fits(glob: &str, text: &str, any_case: bool) -> bool {
    let (glob, text) = (glob.as_bytes(), text.as_bytes());
    // Most words already fail at one end.
    let is_at_odds = |wanted: Option<&u8>, found: Option<&u8>| {
        wanted.zip(found).is_some_and(|(wanted, found)| {
            !matches!(wanted, b'*' | b'?') && !wanted.eq_ignore_ascii_case(found)
        })
    };
    if is_at_odds(glob.last(), text.last()) || is_at_odds(glob.first(), text.first()) {
        return false;
    }
    let (mut in_glob, mut in_text, mut retry) = (0, 0, None);
    while in_text < text.len() {
        let byte = text[in_text];
        match glob.get(in_glob) {
            Some(b'*') if in_glob + 1 == glob.len() => return true,
            Some(b'*') => {
                in_glob += 1;
                retry = Some((in_glob, in_text));
            }
            Some(&wanted)
                if wanted == byte
                    || wanted == b'?'
                    || (any_case && wanted.eq_ignore_ascii_case(&byte)) =>
            {
                (in_glob, in_text) = (in_glob + 1, in_text + 1);
            }
            _ => {
                let Some((after_star, from)) = retry else {
                    return false;
                };
                (in_glob, in_text) = (after_star, from + 1);
                retry = Some((in_glob, in_text));
            }
        }
    }
    glob[in_glob..].iter().all(|byte| *byte == b'*')
}
