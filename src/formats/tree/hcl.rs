//! HCL, as Terraform writes it. Nothing is evaluated.
//!
//! A block is an entry under its type, with a nested map for each label, as in Terraform's JSON syntax. A call is a map
//! from the function's name to its arguments, a conditional is a list of both outcomes, and a `for` is its value. Any
//! other expression is `Bare` source text, and stands in a string as `${source}`.

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Body, Structure};
use hcl_edit::template::{Directive, Element, Template};

use super::{Entry, Lines, MAX_DEPTH, Node, Unreadable, Value};

pub fn hcl(text: &str) -> Result<Node<'_>, Unreadable> {
    let lines = Lines::of(text);
    let body = hcl_edit::parser::parse_body(text)
        .map_err(|fault| Unreadable::new(lines.at(fault.location().offset()), fault.message()))?;
    Reader { text, lines }.body(&body, 1, 0)
}

struct Reader<'t> {
    text: &'t str,
    lines: Lines,
}

impl<'t> Reader<'t> {
    fn line(&self, item: &impl Span) -> usize {
        self.lines.at(item.span().map_or(0, |span| span.start))
    }

    fn source(&self, item: &impl Span) -> &'t str {
        item.span()
            .and_then(|span| self.text.get(span))
            .unwrap_or_default()
            .trim()
    }

    fn body(&self, body: &Body, line: usize, depth: usize) -> Result<Node<'t>, Unreadable> {
        if depth > MAX_DEPTH {
            return Err(Unreadable::too_deep(line));
        }
        let entries = body.iter().map(|structure| match structure {
            Structure::Attribute(attribute) => {
                let value = self.expression(&attribute.value, depth + 1)?;
                Ok(Entry::new(
                    attribute.key.as_str().to_owned(),
                    self.line(&attribute.key),
                    value,
                ))
            }
            Structure::Block(block) => {
                let line = self.line(&block.ident);
                let inner = self.body(&block.body, line, depth + 1 + block.labels.len())?;
                let labelled = block.labels.iter().rfold(inner, |inner, label| {
                    Node::new(
                        line,
                        Value::Map(vec![Entry::new(label.as_str().to_owned(), line, inner)]),
                    )
                });
                Ok(Entry::new(block.ident.as_str().to_owned(), line, labelled))
            }
        });
        Ok(Node::new(
            line,
            Value::Map(entries.collect::<Result<_, _>>()?),
        ))
    }

    fn expression(&self, expression: &Expression, depth: usize) -> Result<Node<'t>, Unreadable> {
        let mut line = self.line(expression);
        if depth > MAX_DEPTH {
            return Err(Unreadable::too_deep(line));
        }
        let list = |items: Vec<&Expression>, depth| {
            items
                .into_iter()
                .map(|item| self.expression(item, depth))
                .collect::<Result<_, _>>()
                .map(Value::List)
        };
        let value = match expression {
            Expression::Null(_) => Value::Null,
            Expression::String(text) => Value::Text(text.value().clone().into()),
            Expression::StringTemplate(template) => Value::Text(self.template(template).into()),
            Expression::HeredocTemplate(heredoc) => {
                line += 1;
                Value::Text(self.template(&heredoc.template).into())
            }
            Expression::Array(items) => list(items.iter().collect(), depth + 1)?,
            Expression::Conditional(choice) => {
                list(vec![&choice.true_expr, &choice.false_expr], depth + 1)?
            }
            Expression::ForExpr(each) => list(vec![&each.value_expr], depth + 1)?,
            Expression::Parenthesis(inner) => return self.expression(inner.inner(), depth),
            Expression::FuncCall(call) => {
                let arguments = Node::new(line, list(call.args.iter().collect(), depth + 2)?);
                Value::Map(vec![Entry::new(
                    call.name.name.as_str().to_owned(),
                    line,
                    arguments,
                )])
            }
            Expression::Object(object) => {
                let entries = object.iter().map(|(key, value)| {
                    let name = match key {
                        ObjectKey::Ident(name) => name.as_str(),
                        ObjectKey::Expression(name) => {
                            name.as_str().unwrap_or_else(|| self.source(name))
                        }
                    };
                    Ok(Entry::new(
                        name.to_owned(),
                        self.line(key),
                        self.expression(value.expr(), depth + 1)?,
                    ))
                });
                Value::Map(entries.collect::<Result<_, _>>()?)
            }
            _ => Value::Bare(self.source(expression).into()),
        };
        Ok(Node::new(line, value))
    }

    /// A directive gives its first branch once. Interpolations lose the characters that would break JSON around them.
    fn template(&self, template: &Template) -> String {
        let parts = template.iter().map(|element| match element {
            Element::Literal(text) => text.value().clone(),
            Element::Interpolation(part) => {
                format!(
                    "${{{}}}",
                    self.source(&part.expr)
                        .replace(['"', '\\', '{', '}', '\n', '\r', '\t'], "")
                )
            }
            Element::Directive(directive) => match &**directive {
                Directive::If(choice) => self.template(&choice.if_expr.template),
                Directive::For(each) => self.template(&each.for_expr.template),
            },
        });
        parts.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_calls_and_heredocs_keep_their_lines() -> Result<(), Unreadable> {
        let text = "a \"b\" {\n  c = f({\n    d = [x.y, \"s${v[\"k\"]}\"]\n  })\n  e = <<END\ntext\nEND\n}\n";
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            let root = hcl(&text)?;
            let block = root.at(&["a", "b"]);
            assert_eq!(
                block.get("c").canonical(),
                r#"{"f":[{"d":["x.y","s${v[k]}"]}]}"#
            );
            assert_eq!(block.at(&["c", "f"]).items()[0].entries()[0].line, 3);
            assert_eq!(
                (block.get("e").line, block.get("e").text().trim()),
                (6, "text")
            );
        }
        assert!(hcl(&format!("a = {}", "[".repeat(100_000))).is_err());
        assert!(hcl(&format!("a {}{{}}", "b ".repeat(100_000))).is_err());
        Ok(())
    }
}
