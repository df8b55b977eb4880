//! Shell functions, and the arguments that they and `sh -c` are given.

use std::collections::HashMap;
use std::rc::Rc;

use super::tree::{Node, Piece};
use super::walk::{Frame, MAX_DEPTH, Walker};
use super::{Command, Word};

const POSITIONS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

#[derive(Default)]
pub struct Functions {
    bodies: HashMap<String, Rc<Node>>,
    /// Those being followed, innermost last.
    running: Vec<Running>,
}

struct Running {
    name: String,
    /// Whether the call itself stood in a pipeline or in the background.
    was_concurrent: bool,
}

fn is_concurrent(frame: &Frame) -> bool {
    frame.background || !frame.piped_from.is_empty()
}

impl Walker {
    /// The body is read at once too: the shell may outlive the line, and a later one may call it.
    pub fn define(&mut self, name: &str, body: &Rc<Node>, frame: &Frame) {
        self.functions
            .bodies
            .insert(name.to_owned(), Rc::clone(body));
        self.in_subshell(|walker| walker.run_function(name.to_owned(), body, None, frame));
    }

    /// Follows the function that the command at `index` names, if the line has defined one.
    pub fn call_function(&mut self, index: usize, frame: &Frame) {
        let command = &self.script.commands[index];
        // A wrapper such as `command` or `sudo` looks for a program.
        let is_wrapped = || {
            command
                .parent
                .map(|outer| &self.script.commands[outer])
                .is_some_and(|outer| outer.launches && outer.name != "time")
        };
        let Some(body) = self
            .functions
            .bodies
            .get(&command.program.text)
            .filter(|_| !is_wrapped())
            .cloned()
        else {
            return;
        };
        let (name, arguments) = (command.program.text.clone(), Rc::from(&command.args[..]));
        if let Some(outer) = self
            .functions
            .running
            .iter()
            .find(|running| running.name == name)
        {
            // With an argument it is usually a walk over a tree, which ends.
            if is_concurrent(frame) && !outer.was_concurrent && command.args.is_empty() {
                self.script.forks_itself.get_or_insert(index);
            }
        } else if frame.depth > MAX_DEPTH {
            self.script.unread = Some("its commands are nested too deeply");
        } else {
            let mut inner = frame.clone();
            inner.depth += 1;
            self.run_function(name, &body, Some(arguments), &inner);
        }
    }

    fn run_function(
        &mut self,
        name: String,
        body: &Node,
        arguments: Option<Rc<[Word]>>,
        frame: &Frame,
    ) {
        let outer = self.scope.arguments.clone();
        self.functions.running.push(Running {
            name,
            was_concurrent: is_concurrent(frame),
        });
        self.set_arguments(arguments);
        self.run(body, frame);
        self.set_arguments(outer);
        self.functions.running.pop();
    }

    pub fn set_arguments(&mut self, arguments: Option<Rc<[Word]>>) {
        for (index, name) in POSITIONS.iter().enumerate() {
            match arguments.as_ref().and_then(|words| words.get(index)) {
                Some(word) if self.spend(word.text.len()) => self.set(name, word.clone(), false),
                _ => self.scope.variables.remove(name),
            }
        }
        self.scope.arguments = arguments;
    }

    pub fn shift(&mut self, command: &Command) {
        let count = command
            .args
            .first()
            .map_or(Some(1), |word| word.text.parse().ok());
        let rest = self
            .scope
            .arguments
            .as_ref()
            .zip(count)
            .and_then(|(words, count)| words.get(count..))
            .map(Rc::<[Word]>::from);
        self.spend(rest.as_deref().map_or(0, bytes));
        self.set_arguments(rest);
    }

    /// The words of `$@`, or of an unquoted `$*`.
    pub fn all_arguments(&mut self, piece: &Piece) -> Option<Rc<[Word]>> {
        let is_all = matches!(piece, Piece::Variable { name, quoted } if name == "@" || (name == "*" && !quoted));
        self.scope
            .arguments
            .clone()
            .filter(|words| is_all && self.spend(bytes(words)))
    }
}

fn bytes(words: &[Word]) -> usize {
    words
        .iter()
        .map(|word| word.text.len() + size_of::<Word>())
        .sum()
}
