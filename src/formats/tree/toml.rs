//! TOML. The format forbids a repeated key, so one makes the file unreadable.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Lines, MAX_DEPTH, Node, Unreadable, Value};

pub fn toml(text: &str) -> Result<Node<'_>, Unreadable> {
    let lines = Lines::of(text);
    let root = DeTable::parse(text).map_err(|fault| {
        Unreadable::new(
            lines.at(fault.span().map_or(0, |span| span.start)),
            fault.message(),
        )
    })?;
    convert(
        Spanned::new(0..0, DeValue::Table(root.into_inner())),
        &lines,
        0,
    )
}

fn convert<'t>(
    value: Spanned<DeValue<'t>>,
    lines: &Lines,
    depth: usize,
) -> Result<Node<'t>, Unreadable> {
    let line = lines.at(value.span().start);
    if depth > MAX_DEPTH {
        return Err(Unreadable::too_deep(line));
    }
    let value = match value.into_inner() {
        DeValue::String(text) => Value::Text(text),
        DeValue::Integer(number) => Value::Bare(number.to_string().into()),
        DeValue::Float(number) => Value::Bare(number.to_string().into()),
        DeValue::Datetime(moment) => Value::Bare(moment.to_string().into()),
        DeValue::Boolean(flag) => Value::Bare(if flag { "true" } else { "false" }.into()),
        DeValue::Array(items) => Value::List(
            items
                .into_iter()
                .map(|item| convert(item, lines, depth + 1))
                .collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => {
            let mut pairs: Vec<_> = table.into_iter().collect();
            pairs.sort_by_key(|(key, _)| key.span().start);
            let entries = pairs.into_iter().map(|(key, value)| {
                let line = lines.at(key.span().start);
                Ok(Entry::new(
                    key.into_inner(),
                    line,
                    convert(value, lines, depth + 1)?,
                ))
            });
            Value::Map(entries.collect::<Result<_, _>>()?)
        }
    };
    Ok(Node::new(line, value))
}
