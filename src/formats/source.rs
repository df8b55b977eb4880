//! What can be told of source code in any language without parsing it: its declarations, and Rust's inline tests.

use std::ops::RangeInclusive;

use super::lexed::Lexed;
use crate::model::File;
use crate::util::text::listed;

const DECLARATIONS: &str = "def fn func fun function function* sub class";
/// What may stand before the name of a method in languages that have no word for declaring one.
const MODIFIERS: &str = "public private protected internal static async override void";

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// The identifiers, keywords and numbers of some code.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c| !is_name_part(c))
        .filter(|word| !word.is_empty())
}

/// The name of the function, method or class that a line declares.
pub fn declared(line: &str) -> Option<&str> {
    let line = line.trim();
    // A Go method names its receiver first.
    if let Some((_, method)) = line
        .strip_prefix("func (")
        .and_then(|rest| rest.split_once(')'))
    {
        return words(method).next();
    }
    if let Some((binding, value)) = line.split_once(" = ")
        && words(binding).any(|word| listed("const let var", word))
    {
        let is_function = value.starts_with("function") || value.ends_with("=> {");
        return words(binding.split(':').next()?)
            .last()
            .filter(|_| is_function);
    }
    let unscoped = line
        .strip_prefix("pub(")
        .and_then(|rest| rest.split_once(')'))
        .map_or(line, |(_, rest)| rest);
    let head = unscoped.split(['(', '=', '"', '\'']).next()?;
    let mut from_keyword = head
        .split_whitespace()
        .skip_while(|word| !listed(DECLARATIONS, word));
    if let Some(name) = from_keyword.nth(1) {
        return words(name).next();
    }
    let is_method = unscoped[head.len()..].starts_with('(')
        && words(head)
            .next()
            .is_some_and(|first| listed(MODIFIERS, first));
    words(head)
        .last()
        .filter(|name| is_method && !listed(MODIFIERS, name))
}

/// The offset at which the bracket that is open at `from` closes.
pub fn closing(code: &str, from: usize) -> usize {
    let mut depth = 1;
    let closes = |byte: u8| {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        depth == 0
    };
    code[from..]
        .bytes()
        .position(closes)
        .map_or(code.len(), |length| from + length)
}

/// The lines of the items that a Rust file compiles only for its tests.
pub struct InlineTests(Vec<RangeInclusive<usize>>);

impl InlineTests {
    pub fn of(file: &File) -> Self {
        let code = if file.extension() == "rs" {
            Lexed::of(file).code()
        } else {
            String::new()
        };
        let (mut items, mut from) = (Vec::new(), 0);
        while let Some(start) = code[from..].find("#[").map(|offset| from + offset) {
            from = closing(&code, start + 2);
            let attribute = &code[start + 2..from];
            let name = attribute.split('(').next().unwrap_or_default();
            if name == "test"
                || name.ends_with("::test")
                || attribute == "cfg(test)"
                || attribute.starts_with("cfg(all(test,")
            {
                let opener = code[from..]
                    .find(['{', ';'])
                    .map_or(code.len(), |offset| from + offset);
                from = if code[opener..].starts_with('{') {
                    closing(&code, opener + 1)
                } else {
                    opener
                };
                items.push(file.line_at(start).number..=file.line_at(from).number);
            }
        }
        Self(items)
    }

    pub fn hold(&self, line: usize) -> bool {
        self.0
            .get(self.0.partition_point(|item| *item.end() < line))
            .is_some_and(|item| item.contains(&line))
    }
}
