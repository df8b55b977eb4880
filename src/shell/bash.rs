//! Lowers the bash parser's syntax tree into ours. The only module that knows which parser that is.

use std::cell::Cell;
use std::rc::Rc;

use shuck_ast as ast;
use shuck_ast::{BinaryOp, CompoundCommand as Compound, WordPart};

use super::tree::{self, Node, Piece, Redirection, Token};
use super::{RedirectKind, loose};
use crate::util::text::listed;

pub const TESTS: &str = "[ [[ (( ! test false grep command which type";

/// Nothing when the text is not valid bash. `parts` keeps from it what it handles badly.
pub fn parse(source: &str) -> Option<Vec<Node>> {
    let parsed = shuck_parser::parser::Parser::new(source).parse();
    let lowering = Lowering {
        source,
        is_misread: Cell::new(false),
    };
    parsed
        .is_ok()
        .then(|| lowering.sequence(&parsed.file.body))
        .filter(|_| !lowering.is_misread.get())
}

struct Lowering<'s> {
    source: &'s str,
    /// The parser takes all of `{a; b}` for one word, where a shell ends the word at the first separator.
    is_misread: Cell<bool>,
}

fn group(body: Vec<Node>) -> Node {
    Node::Group {
        body,
        subshell: false,
        redirects: Vec::new(),
    }
}

fn bare(text: &str) -> Token {
    vec![Piece::Bare(text.into())]
}

impl Lowering<'_> {
    fn sequence(&self, statements: &ast::StmtSeq) -> Vec<Node> {
        statements
            .iter()
            .map(|statement| self.statement(statement))
            .collect()
    }

    fn sequences<'a>(&self, parts: impl IntoIterator<Item = &'a ast::StmtSeq>) -> Node {
        group(
            parts
                .into_iter()
                .flat_map(|part| self.sequence(part))
                .collect(),
        )
    }

    /// One of `parts` runs, or else none unless they are `exhaustive`. What a part that exits has assigned is never seen.
    fn branches<'a>(
        &self,
        parts: impl IntoIterator<Item = &'a ast::StmtSeq>,
        exhaustive: bool,
    ) -> Node {
        let exits = |part: &&ast::StmtSeq| {
            part.iter().last().is_some_and(|last| {
                matches!(
                    last.command,
                    ast::Command::Builtin(ast::BuiltinCommand::Exit(_))
                )
            })
        };
        let (ends, others): (Vec<_>, Vec<_>) = parts.into_iter().partition(exits);
        let ends = ends.into_iter().map(|part| Node::Group {
            body: self.sequence(part),
            subshell: true,
            redirects: Vec::new(),
        });
        let others = others
            .into_iter()
            .map(|part| self.sequences([part]))
            .chain((!exhaustive).then(|| group(Vec::new())));
        group(ends.chain([Node::OneOf(others.collect())]).collect())
    }

    fn statement(&self, statement: &ast::Stmt) -> Node {
        let redirects: Vec<Redirection> = statement
            .redirects
            .iter()
            .filter_map(|redirect| self.redirect(redirect))
            .collect();
        let node = match self.command(&statement.command) {
            Node::Simple { words, .. } => Node::Simple { words, redirects },
            compound if redirects.is_empty() => compound,
            compound => Node::Group {
                body: vec![compound],
                subshell: false,
                redirects,
            },
        };
        if matches!(
            statement.terminator,
            Some(ast::StmtTerminator::Background(_))
        ) {
            Node::Background(Box::new(node))
        } else {
            node
        }
    }

    fn command(&self, command: &ast::Command) -> Node {
        let simple = |assignments: &[ast::Assignment], rest: Vec<Token>| Node::Simple {
            words: assignments
                .iter()
                .map(|assignment| self.assignment(assignment))
                .chain(rest)
                .collect(),
            redirects: Vec::new(),
        };
        match command {
            ast::Command::Simple(call) => {
                let name = Some(&call.name).filter(|name| !name.span.slice(self.source).is_empty());
                simple(
                    &call.assignments,
                    name.into_iter()
                        .chain(&call.args)
                        .map(|word| self.word(word))
                        .collect(),
                )
            }
            ast::Command::Decl(declaration) => {
                let operands = declaration.operands.iter().map(|operand| match operand {
                    ast::DeclOperand::Flag(word) | ast::DeclOperand::Dynamic(word) => {
                        self.word(word)
                    }
                    ast::DeclOperand::Name(reference) => bare(reference.name.as_str()),
                    ast::DeclOperand::Assignment(assignment) => self.assignment(assignment),
                });
                simple(
                    &declaration.assignments,
                    std::iter::once(bare(declaration.variant.as_str()))
                        .chain(operands)
                        .collect(),
                )
            }
            ast::Command::Builtin(builtin) => self.expansions_in(match builtin {
                ast::BuiltinCommand::Break(inner) => inner.span,
                ast::BuiltinCommand::Continue(inner) => inner.span,
                ast::BuiltinCommand::Return(inner) => inner.span,
                ast::BuiltinCommand::Exit(inner) => inner.span,
            }),
            ast::Command::Binary(binary) => self.chain(binary),
            ast::Command::Compound(compound) => self.compound(compound),
            ast::Command::Function(function) => Node::Function {
                name: function
                    .static_names()
                    .next()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
                body: Rc::new(self.statement(&function.body)),
            },
            ast::Command::AnonymousFunction(function) => {
                group(vec![self.statement(&function.body)])
            }
        }
    }

    /// `a && b && c` and `a | b | c` nest to the left; they are flattened without recursion.
    fn chain(&self, mut binary: &ast::BinaryCommand) -> Node {
        let is_pipe =
            |binary: &ast::BinaryCommand| matches!(binary.op, BinaryOp::Pipe | BinaryOp::PipeAll);
        let piped = is_pipe(binary);
        let mut binaries = vec![binary];
        while let ast::Command::Binary(left) = &binary.left.command
            && is_pipe(left) == piped
            && binary.left.redirects.is_empty()
        {
            binary = left;
            binaries.push(binary);
        }
        binaries.reverse();
        let first = self.statement(&binary.left);
        if piped {
            return Node::Pipeline(
                std::iter::once(first)
                    .chain(binaries.iter().map(|link| self.statement(&link.right)))
                    .collect(),
            );
        }
        // `cd a && b` is meant to run whole. `[ -f a ] && b || c` and `a || b` are not.
        let is_test = |statement: &ast::Stmt| {
            listed(
                TESTS,
                statement
                    .span
                    .slice(self.source)
                    .split_whitespace()
                    .next()
                    .unwrap_or_default(),
            )
        };
        let is_and = |link: &&ast::BinaryCommand| matches!(link.op, BinaryOp::And);
        let (mut nodes, mut previous, mut links) =
            (vec![first], &*binary.left, binaries.into_iter().peekable());
        while let Some(link) = links.next() {
            let next = self.statement(&link.right);
            nodes.push(if !is_and(&link) {
                Node::OneOf(vec![next, group(Vec::new())])
            } else if is_test(previous) {
                let further = std::iter::from_fn(|| links.next_if(is_and))
                    .map(|link| self.statement(&link.right));
                let then = group(std::iter::once(next).chain(further).collect());
                Node::OneOf(vec![
                    then,
                    group(
                        links
                            .next()
                            .iter()
                            .map(|link| self.statement(&link.right))
                            .collect(),
                    ),
                ])
            } else {
                next
            });
            previous = &link.right;
        }
        Node::Chain(nodes)
    }

    fn compound(&self, compound: &Compound) -> Node {
        let words = |words: &[ast::Word]| words.iter().map(|word| self.word(word)).collect();
        match compound {
            Compound::If(test) => {
                let conditions = [&test.condition]
                    .into_iter()
                    .chain(test.elif_branches.iter().map(|(condition, _)| condition));
                let further = test.elif_branches.iter().map(|(_, body)| body);
                let branches = [&test.then_branch]
                    .into_iter()
                    .chain(further)
                    .chain(&test.else_branch);
                group(vec![
                    self.sequences(conditions),
                    self.branches(branches, test.else_branch.is_some()),
                ])
            }
            Compound::For(each) => Node::For {
                variable: each
                    .targets
                    .first()
                    .and_then(|target| target.name.as_ref())
                    .map(ToString::to_string)
                    .unwrap_or_default(),
                values: words(each.words.as_deref().unwrap_or_default()),
                body: self.sequence(&each.body),
            },
            Compound::Select(each) => Node::For {
                variable: each.variable.to_string(),
                values: words(&each.words),
                body: self.sequence(&each.body),
            },
            Compound::Foreach(each) => self.sequences([&each.body]),
            Compound::Repeat(each) => self.sequences([&each.body]),
            Compound::ArithmeticFor(each) => group(vec![
                self.expansions_in(each.left_paren_span.merge(each.right_paren_span)),
                self.sequences([&each.body]),
            ]),
            Compound::While(repeat) => self.sequences([&repeat.condition, &repeat.body]),
            Compound::Until(repeat) => self.sequences([&repeat.condition, &repeat.body]),
            Compound::Case(case) => {
                let patterns = case
                    .cases
                    .iter()
                    .flat_map(|item| &item.patterns)
                    .map(|pattern| self.expansions_in(pattern.span));
                let has_default = case
                    .cases
                    .iter()
                    .flat_map(|item| &item.patterns)
                    .any(|pattern| pattern.span.slice(self.source) == "*");
                let bodies = self.branches(case.cases.iter().map(|item| &item.body), has_default);
                group(
                    std::iter::once(Node::Words(vec![self.word(&case.word)]))
                        .chain(patterns)
                        .chain([bodies])
                        .collect(),
                )
            }
            Compound::Subshell(body) => Node::Group {
                body: self.sequence(body),
                subshell: true,
                redirects: Vec::new(),
            },
            Compound::BraceGroup(body) => self.sequences([body]),
            Compound::Arithmetic(sum) => self.expansions_in(sum.span),
            Compound::Conditional(test) => self.expansions_in(test.span),
            Compound::Time(timed) => group(
                timed
                    .command
                    .iter()
                    .map(|statement| self.statement(statement))
                    .collect(),
            ),
            Compound::Coproc(job) => Node::Background(Box::new(self.statement(&job.body))),
            Compound::Always(block) => self.sequences([&block.body, &block.always_body]),
        }
    }

    /// For constructs that run nothing but the substitutions inside them.
    fn expansions_in(&self, span: ast::Span) -> Node {
        Node::Words(vec![loose::word(span.slice(self.source))])
    }

    fn assignment(&self, assignment: &ast::Assignment) -> Token {
        let mut token = bare(&format!(
            "{}{}=",
            assignment.target.name,
            if assignment.append { "+" } else { "" }
        ));
        match &assignment.value {
            ast::AssignmentValue::Scalar(value) if assignment.target.subscript.is_none() => {
                self.parts(&value.parts, false, &mut token)
            }
            _ => token.push(Piece::Opaque(assignment.span.slice(self.source).into())),
        }
        token
    }

    fn redirect(&self, redirect: &ast::Redirect) -> Option<Redirection> {
        use ast::RedirectKind as Kind;
        let word = match &redirect.target {
            ast::RedirectTarget::Word(word) => word,
            ast::RedirectTarget::Heredoc(doc) => {
                let body = doc.body.span.slice(self.source);
                return Some(Redirection::Text(loose::heredoc(
                    body,
                    doc.delimiter.expands_body,
                    doc.delimiter.strip_tabs,
                )));
            }
        };
        let names_descriptor = || {
            word.span
                .slice(self.source)
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'-')
        };
        let kind = match redirect.kind {
            Kind::HereDoc | Kind::HereDocStrip | Kind::HereString => {
                return Some(Redirection::Text(self.word(word)));
            }
            Kind::DupInput | Kind::DupOutput if names_descriptor() => return None,
            Kind::Input | Kind::DupInput => RedirectKind::Read,
            Kind::Append | Kind::ReadWrite => RedirectKind::Append,
            Kind::Output | Kind::Clobber | Kind::OutputBoth | Kind::DupOutput => {
                RedirectKind::Write
            }
        };
        Some(Redirection::File(kind, self.word(word)))
    }

    fn word(&self, word: &ast::Word) -> Token {
        let mut token = Token::new();
        self.parts(&word.parts, false, &mut token);
        token
    }

    fn parts(&self, parts: &[ast::WordPartNode], quoted: bool, token: &mut Token) {
        for part in parts {
            let source = part.span.slice(self.source);
            match &part.kind {
                // The parser's own unescaping differs from place to place, so literals are read from the source.
                WordPart::Literal(_) | WordPart::ZshQualifiedGlob(_) => {
                    let is_separator = |(at, _): (usize, &str)| !source[..at].ends_with('\\');
                    let spans_words = !quoted
                        && source
                            .match_indices([' ', '\t', '\n', ';', '&', '|'])
                            .any(is_separator);
                    self.is_misread.set(self.is_misread.get() || spans_words);
                    literal(source, quoted, token);
                }
                WordPart::SingleQuoted { value, .. } => {
                    tree::push_text(token, value.slice(self.source), true)
                }
                WordPart::DoubleQuoted { parts, .. } => {
                    tree::push_text(token, "", true);
                    self.parts(parts, true, token);
                }
                WordPart::CommandSubstitution {
                    syntax: ast::CommandSubstitutionSyntax::Backtick,
                    ..
                } => {
                    token.push(Piece::Substitution {
                        code: tree::backticked(inside(source, 1)),
                        quoted,
                    });
                }
                WordPart::CommandSubstitution { .. } => token.push(Piece::Substitution {
                    code: inside(source, 2).into(),
                    quoted,
                }),
                WordPart::ArithmeticExpansion { .. }
                    if source.starts_with("$(") && !source.ends_with("))") =>
                {
                    token.push(Piece::Substitution {
                        code: inside(source, 2).into(),
                        quoted,
                    });
                }
                WordPart::ProcessSubstitution { is_input, .. } => {
                    token.push(Piece::Process {
                        code: inside(source, 2).into(),
                        receives: !is_input,
                    });
                }
                _ => token.push(tree::parameter(source, quoted)),
            }
        }
    }
}

/// Without an opening bracket of `opener` bytes and a closing one of one.
fn inside(source: &str, opener: usize) -> &str {
    source
        .get(opener..source.len().saturating_sub(1))
        .unwrap_or(source)
}

fn literal(mut source: &str, quoted: bool, token: &mut Token) {
    while let Some((plain, rest)) = source.split_once('\\') {
        tree::push_text(token, plain, quoted);
        let mut rest = rest.chars();
        tree::push_escape(token, rest.next().unwrap_or('\\'), quoted);
        source = rest.as_str();
    }
    tree::push_text(token, source, quoted);
}
