//! The outline of Java and Python, from tree-sitter's syntax tree. Nothing else in chock uses tree-sitter.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::outline::{Branch, Outline, Step};
use super::tokens::{Code, Kind, Language};
use crate::util::text::listed;

/// Recovering from errors can take the parser far longer than parsing does.
const PATIENCE: Duration = Duration::from_secs(5);
/// A subtree with none of these holds nothing for the outline.
const TELLING: &str = "= += := { : if return";
const LEAVING: &str =
    "throw_statement raise_statement return_statement break_statement continue_statement";

/// Nothing for a language that has no grammar here.
pub fn outline(code: &Code) -> Option<Outline> {
    let grammar = match code.language {
        Language::Java => tree_sitter_java::LANGUAGE,
        Language::Python => tree_sitter_python::LANGUAGE,
        _ => return None,
    };
    let mut reader = Reader {
        code,
        outline: Outline::default(),
    };
    match parse(&grammar.into(), &code.without_comments()) {
        Some(tree) => reader.walk(&tree),
        None => reader.outline.flaw = Some(0),
    }
    Some(reader.outline)
}

fn parse(grammar: &tree_sitter::Language, text: &str) -> Option<Tree> {
    let (mut parser, started) = (Parser::new(), Instant::now());
    parser.set_language(grammar).ok()?;
    let mut watch = |_: &ParseState| {
        if started.elapsed() < PATIENCE {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    parser.parse_with_options(
        &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
        None,
        Some(ParseOptions::new().progress_callback(&mut watch)),
    )
}

fn first_error(root: Node) -> Option<usize> {
    let mut node = root.has_error().then_some(root)?;
    while let Some(child) = node
        .children(&mut node.walk())
        .find(Node::has_error)
        .filter(|_| !node.is_error())
    {
        node = child;
    }
    Some(node.start_byte())
}

fn leaves(mut node: Node) -> bool {
    while listed("block else_clause", node.kind()) {
        let Some(last) = node.named_children(&mut node.walk()).last() else {
            return false;
        };
        node = last;
    }
    listed(LEAVING, node.kind())
}

struct Reader<'c> {
    code: &'c Code<'c>,
    outline: Outline,
}

impl Reader<'_> {
    fn tokens(&self, node: Node) -> Range<usize> {
        self.code.covering(&node.byte_range())
    }

    fn walk(&mut self, tree: &Tree) {
        self.outline.flaw = first_error(tree.root_node());
        let telling = self.code.tokens.iter().filter(|token| token.is(TELLING));
        let mut telling = telling.map(|token| token.start).peekable();
        let (mut cursor, mut above) = (tree.walk(), Vec::new());
        loop {
            let node = cursor.node();
            while telling
                .next_if(|start| *start < node.start_byte())
                .is_some()
            {}
            if telling.peek().is_some_and(|start| *start < node.end_byte()) {
                self.visit(node, &above);
                if cursor.goto_first_child() {
                    above.push(node);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                if above.pop().is_none() || !cursor.goto_parent() {
                    return;
                }
            }
        }
    }

    /// The end of what holds the node's statement: its block, or the statement itself where that is a whole branch.
    fn block_end(&self, node: Node, above: &[Node]) -> usize {
        let wrappers = "expression_statement local_variable_declaration field_declaration";
        let parent = above.iter().rfind(|node| !listed(wrappers, node.kind()));
        let blocks = "block constructor_body switch_block_statement_group program module";
        self.tokens(
            *parent
                .filter(|node| listed(blocks, node.kind()))
                .unwrap_or(&node),
        )
        .end
    }

    fn visit(&mut self, node: Node, above: &[Node]) -> Option<()> {
        let code = self.code;
        let field = |name: &str| node.child_by_field_name(name);
        let (target, value) = match node.kind() {
            "method_declaration" | "constructor_declaration" | "function_definition" => {
                return self.function(node, above);
            }
            "if_statement" | "elif_clause" | "ternary_expression" => {
                let branch = |node: Node| Branch {
                    range: self.tokens(node),
                    leaves: leaves(node),
                };
                let step = Step::Test {
                    condition: self.tokens(field("condition")?),
                    then: branch(field("consequence")?),
                    otherwise: field("alternative").map(branch),
                    block_end: self.block_end(node, above),
                };
                self.outline.steps.push(step);
                return None;
            }
            "return_statement" => {
                self.outline.steps.push(Step::Return(self.tokens(node)));
                return None;
            }
            "variable_declarator" | "resource" | "enhanced_for_statement" | "named_expression" => {
                (field("name")?, field("value")?)
            }
            "assignment_expression" | "assignment" | "augmented_assignment" | "for_statement" => {
                (field("left")?, field("right")?)
            }
            _ => return None,
        };
        let (targets, value) = (self.tokens(target), self.tokens(value));
        // Storing into `a[i]` or `a.b` leaves the rest of `a` as it was.
        let is_part = code.is(targets.start + 1, "[ .");
        let adds = is_part || code.is(targets.end, "+=");
        let block_end = self.block_end(node, above);
        let names = targets.take(if is_part { 1 } else { usize::MAX });
        for target in names
            .filter(|index| code.tokens[*index].kind == Kind::Word && !code.is(*index, "this self"))
        {
            let value = value.clone();
            self.outline.steps.push(Step::Assign {
                target,
                value,
                adds,
                block_end,
            });
        }
        None
    }

    fn function(&mut self, node: Node, above: &[Node]) -> Option<()> {
        let name_of = |node: &Node| {
            let is_scope =
                node.kind().ends_with("_declaration") || node.kind().ends_with("_definition");
            let name = is_scope.then(|| node.child_by_field_name("name"))??;
            self.code.file.text().get(name.byte_range())
        };
        let nearest = &above[above.len().saturating_sub(32)..];
        let names: Vec<&str> = nearest.iter().chain([&node]).filter_map(name_of).collect();
        let decorated = above
            .last()
            .filter(|parent| parent.kind() == "decorated_definition");
        let whole = self.tokens(*decorated.unwrap_or(&node));
        let name = self.tokens(node.child_by_field_name("name")?).next()?;
        self.outline.add_function(name, names.join("."), whole);
        None
    }
}
