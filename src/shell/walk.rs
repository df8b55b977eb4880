//! Follows a tree in the order a shell would, keeping track of variables, the directory and standard input.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::command::{fitted, program_name};
use super::folders::{Folders, known_dir};
use super::functions::Functions;
use super::launch::{self, Launch, Run};
use super::parts::{Part, Parts};
use super::tree::{self, Node, Piece, Redirection, Token};
use super::variables::{self, Variables};
use super::{
    Command, CommandLine, Origin, Place, Program, Redirect, Syntax, Word, inline, loose, powershell,
};
use crate::util::text::listed;

/// Substitutions, nested shells and wrappers, counted together.
pub const MAX_DEPTH: usize = 16;
const MAX_COMMANDS: usize = 200_000;
/// Bytes parsed and expanded for one line, which bounds `a=$a$a` and nested loops.
const MAX_WORK: usize = 24 << 20;
/// Past this many readings of one command, its further variables with several values are unknown.
const MAX_READINGS: usize = 32;

/// What a subshell keeps to itself.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Variables,
    /// `$1` and on, where the line gives them.
    pub arguments: Option<Rc<[Word]>>,
    folders: Folders,
}

/// A line is read as written first. A check may ask for one of the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    AsWritten,
    /// `$(echo a)` and its like are not replaced by what they print.
    OutputsUnfilled,
    /// A `cd` to a folder that is not there fails, and the next statement runs where the shell was.
    OnThisDisk,
}

/// What a command takes from the construct around it.
#[derive(Clone)]
pub struct Frame {
    pub syntax: Syntax,
    pub piped_from: Range<usize>,
    pub stdin: Option<Rc<Word>>,
    place: Place,
    pub background: bool,
    env_wiped: bool,
    parent: Option<usize>,
    pub depth: usize,
}

pub struct Walker {
    pub script: CommandLine,
    pub scope: Scope,
    /// Whether `a\b` is read as the Windows path `a/b`, and whether the line has such a backslash.
    pub backslash_separates: bool,
    pub saw_backslash: bool,
    pub reading: Reading,
    pub functions: Functions,
    origin: Rc<Origin>,
    work: usize,
    /// Inputs that an interpreter has read as its program, held so that their addresses stay their own.
    programs_read: HashMap<*const Word, Rc<Word>>,
}

pub fn read(text: &str, syntax: Syntax, origin: &Origin, reading: Reading) -> CommandLine {
    // CRLF ends a line as LF does, but a backslash before it joins nothing.
    let with_lf = text.contains('\r').then(|| {
        text.split("\\\r\n")
            .map(|part| part.replace("\r\n", "\n"))
            .collect::<Vec<_>>()
            .join("\\\r\n")
    });
    let text = with_lf.as_deref().unwrap_or(text);
    let start = Scope {
        folders: Folders::at(&origin.dir),
        ..Scope::default()
    };
    let mut walker = Walker {
        script: CommandLine::default(),
        scope: start.clone(),
        backslash_separates: false,
        saw_backslash: false,
        reading,
        origin: Rc::new(origin.clone()),
        functions: Functions::default(),
        work: 0,
        programs_read: HashMap::new(),
    };
    let frame = Frame {
        syntax,
        piped_from: 0..0,
        stdin: None,
        place: Place::Local,
        background: false,
        env_wiped: false,
        parent: None,
        depth: 0,
    };
    if !walker.run_code(text, &frame) && walker.saw_backslash {
        (walker.scope, walker.backslash_separates) = (start, true);
        walker.run_text(text, &frame);
    }
    walker.script
}

/// The text with quotes dropped and every bracket made a separator: a reading in which nothing can hide.
fn flattened(text: &str) -> String {
    text.replace(['"', '\''], "")
        .replace("$(", ";")
        .replace(['(', ')', '`', '{', '}'], ";")
        .replace("<<", " ")
}

impl Walker {
    /// False once the line has cost too much to follow further.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.work += bytes;
        let within = self.work <= MAX_WORK && self.script.commands.len() <= MAX_COMMANDS;
        if !within {
            self.script.unread = Some("it expands to too many commands or too much text");
        }
        within
    }

    fn run_text(&mut self, text: &str, frame: &Frame) {
        if frame.depth > MAX_DEPTH + 1 || !self.spend(text.len()) {
            return;
        }
        if frame.depth > MAX_DEPTH {
            self.script.unread = Some("its commands are nested too deeply");
            return self.run_all(&loose::parse(&flattened(text), Syntax::Posix).0, frame);
        } else if frame.syntax != Syntax::Posix {
            return self.run_loosely(text, frame);
        }
        for part in Parts::new(text) {
            match part {
                _ if !self.spend(0) => break,
                Part::Exact(nodes) => self.run_all(&nodes, frame),
                Part::Plain(text) => self.run_loosely(text, frame),
                Part::Oversized(text) => {
                    self.script.unread =
                        Some("one of its statements is too long or too deeply bracketed");
                    self.run_loosely(text, frame);
                }
                Part::Broken(text) => {
                    self.script.is_loose = true;
                    self.run_loosely(text, frame);
                }
            }
        }
    }

    fn run_loosely(&mut self, text: &str, frame: &Frame) {
        let (mut nodes, balanced) = loose::parse(text, frame.syntax);
        // An unbalanced line is flattened whole, so its unclosed substitutions need no second pass of their own.
        if !balanced && !std::mem::replace(&mut self.script.unbalanced, true) {
            nodes.extend(loose::parse(&flattened(text), Syntax::Posix).0);
        }
        self.run_all(&nodes, frame);
    }

    /// A client's "Bash" tool is PowerShell on some machines, so code that looks the part is read both ways. True then.
    fn run_code(&mut self, text: &str, frame: &Frame) -> bool {
        let (start, first, was_unbalanced) = (
            self.scope.clone(),
            self.script.commands.len(),
            self.script.unbalanced,
        );
        self.run_text(text, frame);
        let found = &self.script.commands[first..];
        let assigns = first == 0 && found.iter().any(powershell::is_assignment);
        let is_powershell = found.iter().any(powershell::is_likely)
            && (assigns || found.iter().all(|command| command.syntax == Syntax::Posix));
        let is_not_bash = self.script.unbalanced || assigns;
        if is_powershell && self.spend(text.len()) {
            let (nodes, balanced) = loose::parse(text, Syntax::PowerShell);
            // Of what is PowerShell alone, bash's reading is noise.
            if balanced && is_not_bash && first == 0 {
                self.script = CommandLine {
                    unbalanced: was_unbalanced,
                    unread: self.script.unread,
                    ..CommandLine::default()
                };
            }
            self.scope = start;
            self.run_all(
                &nodes,
                &Frame {
                    syntax: Syntax::PowerShell,
                    ..frame.clone()
                },
            );
        }
        is_powershell
    }

    /// Follows the body of a substitution, and gives the commands that it added.
    pub fn run_substitution(&mut self, code: &str, frame: &Frame) -> Range<usize> {
        self.in_subshell(|walker| {
            walker.run_text(
                code,
                &Frame {
                    depth: frame.depth + 1,
                    ..frame.clone()
                },
            )
        })
    }

    pub fn in_subshell(&mut self, run: impl FnOnce(&mut Self)) -> Range<usize> {
        let (outer, first) = (self.scope.clone(), self.script.commands.len());
        run(self);
        self.scope = outer;
        first..self.script.commands.len()
    }

    fn run_all(&mut self, nodes: &[Node], frame: &Frame) {
        let was_lost = self.scope.folders.is_lost();
        for node in nodes {
            self.run(node, frame);
            if !was_lost {
                self.scope.folders.recover();
            }
        }
    }

    pub fn run(&mut self, node: &Node, frame: &Frame) {
        if !self.spend(1) {
            return;
        }
        match node {
            Node::Simple { words, redirects } => {
                self.run_readings(words, redirects, frame, MAX_READINGS)
            }
            Node::Pipeline(stages) => self.run_pipeline(stages, frame),
            Node::Group {
                body,
                subshell: true,
                ..
            } => _ = self.in_subshell(|walker| walker.run_all(body, frame)),
            Node::Group {
                body, redirects, ..
            } => {
                let mut inner = frame.clone();
                let files = self.redirects(redirects, &mut inner);
                let first = self.script.commands.len();
                self.run_all(body, &inner);
                if !files.is_empty() {
                    let around = Frame {
                        piped_from: first..self.script.commands.len(),
                        ..inner
                    };
                    self.start(Vec::new(), Vec::new(), files, &around);
                }
            }
            Node::Chain(links) => links.iter().for_each(|link| self.run(link, frame)),
            Node::OneOf(branches) => {
                self.fork(branches, |walker, branch| walker.run(branch, frame))
            }
            Node::Background(job) => {
                _ = self.in_subshell(|walker| {
                    walker.run(
                        job,
                        &Frame {
                            background: true,
                            ..frame.clone()
                        },
                    )
                })
            }
            Node::For {
                variable,
                values,
                body,
            } => {
                let mut values: Vec<Word> = values
                    .iter()
                    .flat_map(|token| self.fields(token, frame))
                    .collect();
                if values.is_empty() {
                    values = vec![Word::variable(variable)];
                }
                for value in values {
                    if !self.spend(1) {
                        break;
                    }
                    self.set(variable, value, false);
                    self.run_all(body, frame);
                }
            }
            Node::Function { name, body } => self.define(name, body, frame),
            Node::Words(tokens) => tokens
                .iter()
                .for_each(|token| drop(self.word(token, frame))),
        }
    }

    /// Follows each choice from the same variables. Afterwards a variable may have the value that any of them gave it.
    fn fork<T>(&mut self, choices: &[T], follow: impl Fn(&mut Self, &T)) {
        let (before, mut after) = (self.scope.variables.clone(), None::<Variables>);
        for choice in choices {
            follow(self, choice);
            let outcome = std::mem::replace(&mut self.scope.variables, before.clone());
            let (merged, work) = after.as_ref().unwrap_or(&outcome).merged(&outcome);
            after = Some(merged);
            if !self.spend(work) {
                break;
            }
        }
        self.scope.variables = after.unwrap_or(before);
    }

    /// Reads a command once for each value that its variables may have, in up to `room` ways.
    fn run_readings(
        &mut self,
        words: &[Token],
        redirects: &[Redirection],
        frame: &Frame,
        room: usize,
    ) {
        let targets = redirects
            .iter()
            .map(|(Redirection::File(_, token) | Redirection::Text(token))| token);
        let open = words.iter().chain(targets).flatten().find_map(|piece| {
            let Piece::Variable { name, .. } = piece else {
                return None;
            };
            Some(self.scope.variables.candidates(name))
                .filter(|values| (2..=room).contains(&values.len()))
                .map(|values| (name, values.to_vec()))
        });
        let Some((name, values)) = open else {
            return self.run_simple(words, redirects, frame);
        };
        self.fork(&values, |walker, value| {
            walker.set(name, value.clone(), false);
            walker.run_readings(words, redirects, frame, room / values.len());
        });
    }

    fn run_pipeline(&mut self, stages: &[Node], frame: &Frame) {
        let first = if frame.piped_from.is_empty() {
            self.script.commands.len()
        } else {
            frame.piped_from.start
        };
        let mut stage_frame = frame.clone();
        for stage in stages {
            let ran = self.in_subshell(|walker| walker.run(stage, &stage_frame));
            stage_frame.piped_from = first..ran.end;
            stage_frame.stdin = self.script.commands[ran]
                .last()
                .and_then(Command::printed)
                .filter(|text| self.spend(text.text.len()))
                .map(Rc::new);
        }
    }

    /// Gives the file redirects, and points the frame's input at a heredoc.
    fn redirects(&mut self, redirections: &[Redirection], frame: &mut Frame) -> Vec<Redirect> {
        let mut files = Vec::new();
        for redirection in redirections {
            match redirection {
                Redirection::Text(token) => frame.stdin = Some(Rc::new(self.word(token, frame))),
                Redirection::File(kind, token) => {
                    files.extend(
                        self.fields(token, frame)
                            .into_iter()
                            .map(|target| Redirect {
                                kind: *kind,
                                target,
                            }),
                    );
                }
            }
        }
        files
    }

    fn run_simple(&mut self, tokens: &[Token], redirections: &[Redirection], frame: &Frame) {
        let is_assignment = |token: &&Token| matches!(token.first(), Some(Piece::Bare(text)) if text.split_once('=').is_some_and(|(name, _)| tree::is_name(name.trim_end_matches('+'))));
        let (assignments, rest) = tokens.split_at(tokens.iter().take_while(is_assignment).count());
        let declares = matches!(rest.first().map(Vec::as_slice), Some([Piece::Bare(name)]) if listed("export declare local readonly typeset", name));
        let mut sets = Vec::new();
        for token in assignments {
            let word = self.word(token, frame);
            let assignment = self.scope.variables.assignment(&word);
            if let Some((name, value)) = assignment.clone().filter(|_| rest.is_empty()) {
                self.set(&name, value, false);
            }
            sets.extend(assignment);
        }
        let mut words = Vec::with_capacity(rest.len());
        for token in rest {
            if declares && is_assignment(&token) {
                words.push(self.word(token, frame))
            } else {
                words.extend(self.fields(token, frame))
            }
        }
        let mut frame = frame.clone();
        let redirects = self.redirects(redirections, &mut frame);
        self.start(words, sets, redirects, &frame);
    }

    pub fn set(&mut self, name: &str, value: Word, export: bool) {
        if !self.scope.variables.set(name, value, export) {
            self.script.unread = Some("it sets too many variables");
        }
    }

    /// Records one command, applies what it does to the shell's state, and follows what it launches.
    fn start(
        &mut self,
        mut words: Vec<Word>,
        sets: Vec<(String, Word)>,
        redirects: Vec<Redirect>,
        frame: &Frame,
    ) {
        let program = if words.is_empty() {
            Word::default()
        } else {
            words.remove(0)
        };
        let mut environment = self.scope.variables.clone();
        for (name, value) in sets.iter().filter(|_| !program.text.is_empty()) {
            environment.set(name, value.clone(), true);
        }
        let mut command = Command {
            name: powershell::unaliased(program_name(&program.text), &words),
            program,
            args: fitted(words),
            sets: sets.into(),
            unsets: Box::default(),
            exports: false,
            env_wiped: frame.env_wiped,
            redirects: fitted(redirects),
            stdin: frame.stdin.clone(),
            code: None,
            launches: false,
            background: frame.background,
            place: frame.place,
            syntax: frame.syntax,
            dir: self.scope.folders.current.clone(),
            piped_from: frame.piped_from.clone(),
            parent: frame.parent,
            environment,
            origin: self.origin.clone(),
            interpreter: OnceCell::new(),
            parsed: OnceCell::new(),
            accesses: OnceCell::new(),
        };
        self.apply(&mut command);
        let mut launches = launch::of(&command);
        for launch in &launches {
            if !launch.unsets.is_empty() {
                command.unsets = [&command.unsets[..], &launch.unsets].concat().into();
            }
            match &launch.run {
                Run::Code(code, _) => command.code = Some(Box::new(code.clone())),
                Run::Words(_) => command.launches |= launch.replaces,
            }
        }
        // The first interpreter uses a shared input up, so guards search it once however many follow.
        if command.stdin.is_some()
            && launches.is_empty()
            && matches!(command.program_source(), Some(Program::Stdin))
        {
            command.stdin.take_if(|text| {
                self.programs_read
                    .insert(Rc::as_ptr(text), text.clone())
                    .is_some()
            });
        }
        let (scripted, is_whole) = inline::launches(&command);
        launches.extend(scripted);
        if !is_whole {
            self.script.unread = Some("its inline program builds too much text");
        }
        let index = self.script.commands.len();
        self.script.commands.push(command);
        self.call_function(index, frame);
        for launch in launches {
            self.launch(launch, index, frame);
        }
    }

    fn apply(&mut self, command: &mut Command) {
        let effect = variables::effect_of(command, &self.scope.variables);
        for name in &effect.unsets {
            self.scope.variables.remove(name);
        }
        for (name, value) in effect.sets.iter().filter(|_| !command.is("make gmake")) {
            self.set(name, value.clone(), effect.exports);
        }
        command.sets = std::mem::take(&mut command.sets)
            .into_iter()
            .chain(effect.sets)
            .collect();
        (command.unsets, command.exports) = (effect.unsets.into(), effect.exports);
        match command.name.as_str() {
            "read" | "mapfile" => command
                .args
                .iter()
                .for_each(|arg| self.scope.variables.remove(&arg.text)),
            "printf" => command
                .parse_with("-v")
                .values("-v")
                .for_each(|name| self.scope.variables.remove(&name.text)),
            "shift" => self.shift(command),
            _ => {
                let earlier =
                    (self.reading == Reading::OnThisDisk).then_some(&self.script.commands[..]);
                self.scope.folders.follow(command, earlier);
            }
        }
    }

    fn launch(&mut self, launch: Launch, parent: usize, frame: &Frame) {
        let outer = self.scope.clone();
        let launcher = &self.script.commands[parent];
        if !launch.shares_scope {
            self.scope.variables = launcher.environment.clone();
        }
        if let Some(dir) = &launch.dir {
            self.scope.folders.current = known_dir(launcher, dir);
        }
        if launch.place.is_some() {
            self.scope.folders.current = None;
        }
        let redirects = if launch.replaces {
            launcher.redirects.to_vec()
        } else {
            Vec::new()
        };
        let mut inner = Frame {
            place: launch.place.unwrap_or(frame.place),
            env_wiped: frame.env_wiped || launch.wipes_env,
            stdin: frame.stdin.clone().filter(|_| !launch.consumes_stdin),
            parent: Some(parent),
            depth: frame.depth + 1,
            ..frame.clone()
        };
        match launch.run {
            Run::Words(_) if frame.depth > MAX_DEPTH => {
                self.script.unread = Some("its commands are nested too deeply")
            }
            Run::Words(words) => {
                if self.spend(words.iter().map(|word| word.text.len() + 1).sum()) {
                    self.start(words, launch.sets, redirects, &inner);
                }
            }
            Run::Code(code, syntax) => {
                inner.syntax = syntax;
                if let Some((name, arguments)) = launch.positional.split_first() {
                    self.set("0", name.clone(), false);
                    self.set_arguments(Some(arguments.into()));
                }
                let text = self.with_placeholders(&code, parent);
                self.run_code(&text, &inner);
            }
        }
        if !launch.shares_scope {
            self.scope = outer;
        }
    }

    /// Code as text, with each unknown part bound to a made-up variable so that its source survives a second parse.
    fn with_placeholders(&mut self, code: &Word, owner: usize) -> String {
        let mut text = String::with_capacity(code.text.len());
        for (index, literal) in code.literal_parts().enumerate() {
            text.push_str(literal);
            if let Some(expansion) = code.expansions.get(index) {
                let name = format!("_chock_{owner}_{index}");
                text.extend(["${", &name, "}"]);
                self.set(&name, code.slice(expansion.span.clone()), false);
            }
        }
        text
    }
}
