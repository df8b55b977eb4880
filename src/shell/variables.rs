//! The variables that a line sets, and the many ways in which a command sets or removes one.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::tree::is_name;
use super::{Command, Source, Syntax, Word};

/// Each command keeps a snapshot, so the count bounds the cost of a line that assigns without end.
const MAX_VARIABLES: usize = 256;
/// A variable that may have more values is unknown.
const MAX_CANDIDATES: usize = 12;

/// By name. Cheap to copy.
#[derive(Debug, Clone, Default)]
pub struct Variables(Rc<BTreeMap<Rc<str>, Binding>>);

#[derive(Debug, Clone)]
struct Binding {
    /// More than one after branches that differ.
    values: Rc<[Word]>,
    is_exported: bool,
}

impl Variables {
    /// What `$name` expands to, when that is one thing. Of several, one that holds a command's output matters most.
    pub fn get(&self, name: &str) -> Option<&Word> {
        let values = self.candidates(name);
        values
            .iter()
            .find(|value| values.len() == 1 || holds_output(value))
    }

    pub fn candidates(&self, name: &str) -> &[Word] {
        self.0.get(name).map_or(&[], |binding| &binding.values)
    }

    /// Every value that the line may have given a variable, and whether that is exported.
    pub fn all(&self) -> impl Iterator<Item = (&str, &Word, bool)> {
        self.0.iter().flat_map(|(name, binding)| {
            binding
                .values
                .iter()
                .map(|value| (&**name, value, binding.is_exported))
        })
    }

    /// False when there is no room for another name.
    pub fn set(&mut self, name: &str, value: Word, export: bool) -> bool {
        let was_exported = self.0.get(name).map(|binding| binding.is_exported);
        let fits = was_exported.is_some() || self.0.len() < MAX_VARIABLES;
        if fits {
            let binding = Binding {
                values: [value].into(),
                is_exported: export || was_exported == Some(true),
            };
            Rc::make_mut(&mut self.0).insert(name.into(), binding);
        }
        fits
    }

    /// What may hold after either of two branches, and how many bytes it took to work that out.
    pub fn merged(&self, other: &Self) -> (Self, usize) {
        if Rc::ptr_eq(&self.0, &other.0) {
            return (self.clone(), 0);
        }
        let (mut merged, mut work) = (BTreeMap::new(), 0);
        for name in self
            .0
            .keys()
            .chain(other.0.keys().filter(|name| !self.0.contains_key(*name)))
        {
            let sides = [self, other].map(|side| side.0.get(name));
            let binding = match sides {
                [Some(one), Some(two)] if Rc::ptr_eq(&one.values, &two.values) => one.clone(),
                _ => {
                    let (unknown, mut values) = ([Word::variable(name)], Vec::new());
                    for value in sides
                        .iter()
                        .flat_map(|side| side.map_or(&unknown[..], |binding| &binding.values))
                    {
                        work += value.text.len();
                        values.extend((!values.contains(value)).then(|| value.clone()));
                    }
                    if values.len() > MAX_CANDIDATES {
                        values = values
                            .into_iter()
                            .find(holds_output)
                            .map_or(unknown, |output| [output])
                            .into();
                    }
                    Binding {
                        values: values.into(),
                        is_exported: sides.iter().flatten().any(|binding| binding.is_exported),
                    }
                }
            };
            work += name.len() + size_of::<Binding>();
            merged.insert(name.clone(), binding);
        }
        (Self(Rc::new(merged)), work)
    }

    pub fn remove(&mut self, name: &str) {
        if self.0.contains_key(name) {
            Rc::make_mut(&mut self.0).remove(name);
        }
    }

    /// `NAME=value`, or `NAME+=value` added to what is known of `NAME`.
    pub fn assignment(&self, word: &Word) -> Option<(String, Word)> {
        let (target, value) = word.split_once('=')?;
        let name = Some(target.trim_end_matches('+')).filter(|name| is_name(name))?;
        let mut whole = self
            .get(name)
            .filter(|_| target.ends_with('+'))
            .cloned()
            .unwrap_or_default();
        whole.push(&value);
        Some((name.to_owned(), whole))
    }
}

fn holds_output(value: &Word) -> bool {
    value
        .expansions
        .iter()
        .any(|expansion| matches!(expansion.source, Source::Output(_)))
}

/// What a command does to variables through its arguments.
#[derive(Default)]
pub struct Effect {
    pub sets: Vec<(String, Word)>,
    pub unsets: Vec<String>,
    pub exports: bool,
}

pub fn effect_of(command: &Command, known: &Variables) -> Effect {
    let operands = || {
        command
            .args
            .iter()
            .filter(|arg| !arg.text.starts_with(['-', '+']))
    };
    let has_flag = |sign: char, letter: char| {
        command
            .args
            .iter()
            .any(|arg| arg.text.starts_with(sign) && arg.text.contains(letter))
    };
    let assigned = || operands().filter_map(|word| known.assignment(word));
    let removes = |unsets: Vec<String>| Effect {
        unsets,
        ..Effect::default()
    };
    let names = || {
        operands()
            .map(|word| word.text.split('=').next().unwrap_or_default().to_owned())
            .collect()
    };
    let exports = |name: &str, value: Option<&Word>| Effect {
        sets: vec![(name.to_owned(), value.cloned().unwrap_or_default())],
        exports: true,
        unsets: Vec::new(),
    };
    let drive_name = || {
        let mut texts = command.args.iter().map(|arg| arg.text.to_uppercase());
        texts.find_map(|text| {
            Some(
                text.split_once("ENV:")?
                    .1
                    .trim_start_matches('/')
                    .to_owned(),
            )
        })
    };
    match command.name.as_str() {
        "unset" | "unsetenv" => removes(names()),
        "export" if has_flag('-', 'n') => removes(names()),
        "declare" | "typeset" if has_flag('+', 'x') => removes(names()),
        "export" | "declare" | "typeset" | "readonly" | "local" => {
            let exports = command.name == "export" || has_flag('-', 'x');
            let named = operands()
                .filter(|_| exports)
                .filter_map(|word| Some((word.text.clone(), known.get(&word.text)?.clone())));
            Effect {
                sets: assigned().chain(named).collect(),
                unsets: Vec::new(),
                exports,
            }
        }
        "make" | "gmake" => Effect {
            sets: assigned().collect(),
            ..Effect::default()
        },
        "set" if assigned().next().is_some() => Effect {
            sets: assigned().collect(),
            unsets: Vec::new(),
            exports: true,
        },
        // fish; in bash `set -e NAME` would only set a positional parameter.
        "set"
            if has_flag('-', 'e')
                && operands().all(|word| word.text == word.text.to_uppercase()) =>
        {
            removes(names())
        }
        "set" | "setx" | "setenv" if command.name != "set" || has_flag('-', 'x') => {
            let mut operands = operands().filter(|word| !word.text.eq_ignore_ascii_case("/m"));
            let name = operands
                .next()
                .filter(|name| name.text == name.text.to_uppercase());
            name.map(|name| exports(&name.text, operands.next()))
                .unwrap_or_default()
        }
        "set-item" | "new-item" | "si" | "ni" | "set-content" => drive_name()
            .map(|name| exports(&name, command.args.last()))
            .unwrap_or_default(),
        "remove-item" | "clear-item" | "ri" | "del" | "rm"
            if command.syntax == Syntax::PowerShell =>
        {
            removes(drive_name().into_iter().collect())
        }
        _ => {
            let text = &command.program.text;
            let call = text.to_ascii_lowercase().find("::setenvironmentvariable(");
            let mut arguments = call
                .into_iter()
                .flat_map(|at| text[at..].split(['(', ',', ')']).skip(1));
            let mut next = || {
                arguments
                    .next()
                    .map(|argument| argument.trim().trim_matches(['\'', '"']))
            };
            next()
                .map(|name| exports(&name.to_uppercase(), next().map(Word::literal).as_ref()))
                .unwrap_or_default()
        }
    }
}
