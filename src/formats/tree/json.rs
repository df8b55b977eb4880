//! JSON, with or without comments, and JSON5.

use jsonc_parser::ast::{self, ObjectPropName};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::{Entry, Lines, MAX_DEPTH, Node, Unreadable, Value};

/// JSON as editors read it: comments and trailing commas pass. A text with no value gives a null.
pub fn json(text: &str) -> Result<Node<'_>, Unreadable> {
    read(text, false)
}

pub fn json5(text: &str) -> Result<Node<'_>, Unreadable> {
    read(text, true)
}

fn read(text: &str, json5: bool) -> Result<Node<'_>, Unreadable> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_missing_commas: false,
        allow_loose_object_property_names: json5,
        allow_single_quoted_strings: json5,
        allow_hexadecimal_numbers: json5,
        allow_unary_plus_numbers: json5,
        allow_bare_decimal_point_numbers: json5,
        allow_non_finite_numbers: json5,
        allow_extended_string_escapes: json5,
    };
    let lines = Lines::of(text);
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).map_err(
        |fault| Unreadable::new(lines.at(fault.range().start), fault.kind().to_string()),
    )?;
    parsed.value.map_or(Ok(Node::new(1, Value::Null)), |value| {
        convert(value, &lines, 0)
    })
}

fn convert<'t>(value: ast::Value<'t>, lines: &Lines, depth: usize) -> Result<Node<'t>, Unreadable> {
    let line = lines.at(value.start());
    if depth > MAX_DEPTH {
        return Err(Unreadable::too_deep(line));
    }
    let value = match value {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::StringLit(text) => Value::Text(text.value),
        ast::Value::NumberLit(number) => Value::Bare(number.value.into()),
        ast::Value::BooleanLit(flag) => {
            Value::Bare(if flag.value { "true" } else { "false" }.into())
        }
        ast::Value::Array(list) => Value::List(
            list.elements
                .into_iter()
                .map(|item| convert(item, lines, depth + 1))
                .collect::<Result<_, _>>()?,
        ),
        ast::Value::Object(map) => {
            let entries = map.properties.into_iter().map(|property| {
                let key = match property.name {
                    ObjectPropName::String(text) => text.value,
                    ObjectPropName::Word(word) => word.value.into(),
                };
                Ok(Entry::new(
                    key,
                    lines.at(property.range.start),
                    convert(property.value, lines, depth + 1)?,
                ))
            });
            Value::Map(entries.collect::<Result<_, _>>()?)
        }
    };
    Ok(Node::new(line, value))
}
