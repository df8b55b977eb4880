//! The variables that a line sets, and the many ways in which a command sets or removes one.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::tree::is_name;
use super::{Command, Syntax, Word};

/// Each command keeps a snapshot, so the count bounds the cost of a line that assigns without end.
const MAX_VARIABLES: usize = 256;

/// By name. Cheap to copy.
#[derive(Debug, Clone, Default)]
pub struct Variables(Rc<BTreeMap<Rc<str>, Binding>>);

#[derive(Debug, Clone)]
struct Binding {
    value: Rc<Word>,
    is_exported: bool,
    /// False once it was assigned in a branch that may not have run.
    is_sure: bool,
}

impl Variables {
    /// What `$name` expands to, as far as that is known.
    pub fn get(&self, name: &str) -> Option<&Word> {
        self.0.get(name).filter(|binding| binding.is_sure || !binding.value.is_literal()).map(|binding| &*binding.value)
    }

    /// Every variable that the line may have set, and whether it is exported.
    pub fn all(&self) -> impl Iterator<Item = (&str, &Word, bool)> {
        self.0.iter().map(|(name, binding)| (&**name, &*binding.value, binding.is_exported))
    }

    /// False when there is no room for another name.
    pub fn set(&mut self, name: &str, value: Word, export: bool) -> bool {
        let was_exported = self.0.get(name).map(|binding| binding.is_exported);
        let fits = was_exported.is_some() || self.0.len() < MAX_VARIABLES;
        if fits {
            let binding =
                Binding { value: Rc::new(value), is_exported: export || was_exported == Some(true), is_sure: true };
            Rc::make_mut(&mut self.0).insert(name.into(), binding);
        }
        fits
    }

    /// After a branch. Of its value and the earlier one, the one that holds a command's output or the like is kept.
    pub fn doubt_changes_since(&mut self, before: &Self) {
        if Rc::ptr_eq(&self.0, &before.0) {
            return;
        }
        for (name, binding) in Rc::make_mut(&mut self.0) {
            match before.0.get(name) {
                Some(earlier) if Rc::ptr_eq(&earlier.value, &binding.value) => {}
                Some(earlier) if binding.value.is_literal() && !earlier.value.is_literal() => {
                    binding.value = earlier.value.clone()
                }
                _ => binding.is_sure = false,
            }
        }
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
        let mut whole = self.get(name).filter(|_| target.ends_with('+')).cloned().unwrap_or_default();
        whole.push(&value);
        Some((name.to_owned(), whole))
    }
}

/// What a command does to variables through its arguments.
#[derive(Default)]
pub struct Effect {
    pub sets: Vec<(String, Word)>,
    pub unsets: Vec<String>,
    pub exports: bool,
}

pub fn effect_of(command: &Command, known: &Variables) -> Effect {
    let operands = || command.args.iter().filter(|arg| !arg.text.starts_with(['-', '+']));
    let has_flag = |sign: char, letter: char| {
        command.args.iter().any(|arg| arg.text.starts_with(sign) && arg.text.contains(letter))
    };
    let assigned = || operands().filter_map(|word| known.assignment(word));
    let removes = |unsets: Vec<String>| Effect { unsets, ..Effect::default() };
    let names = || operands().map(|word| word.text.split('=').next().unwrap_or_default().to_owned()).collect();
    let exports = |name: &str, value: Option<&Word>| Effect {
        sets: vec![(name.to_owned(), value.cloned().unwrap_or_default())],
        exports: true,
        unsets: Vec::new(),
    };
    let drive_name = || {
        let mut texts = command.args.iter().map(|arg| arg.text.to_uppercase());
        texts.find_map(|text| Some(text.split_once("ENV:")?.1.trim_start_matches('/').to_owned()))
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
            Effect { sets: assigned().chain(named).collect(), unsets: Vec::new(), exports }
        }
        "make" | "gmake" => Effect { sets: assigned().collect(), ..Effect::default() },
        "set" if assigned().next().is_some() => {
            Effect { sets: assigned().collect(), unsets: Vec::new(), exports: true }
        }
        // fish; in bash `set -e NAME` would only set a positional parameter.
        "set" if has_flag('-', 'e') && operands().all(|word| word.text == word.text.to_uppercase()) => removes(names()),
        "set" | "setx" | "setenv" if command.name != "set" || has_flag('-', 'x') => {
            let mut operands = operands().filter(|word| !word.text.eq_ignore_ascii_case("/m"));
            let name = operands.next().filter(|name| name.text == name.text.to_uppercase());
            name.map(|name| exports(&name.text, operands.next())).unwrap_or_default()
        }
        "set-item" | "new-item" | "si" | "ni" | "set-content" => {
            drive_name().map(|name| exports(&name, command.args.last())).unwrap_or_default()
        }
        "remove-item" | "clear-item" | "ri" | "del" | "rm" if command.syntax == Syntax::PowerShell => {
            removes(drive_name().into_iter().collect())
        }
        _ => {
            let text = &command.program.text;
            let call = text.to_ascii_lowercase().find("::setenvironmentvariable(");
            let mut arguments = call.into_iter().flat_map(|at| text[at..].split(['(', ',', ')']).skip(1));
            let mut next = || arguments.next().map(|argument| argument.trim().trim_matches(['\'', '"']));
            next().map(|name| exports(&name.to_uppercase(), next().map(Word::literal).as_ref())).unwrap_or_default()
        }
    }
}
