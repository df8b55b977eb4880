//! Statements that erase what a database stores.

use super::Found;
use crate::shell::Command;
use crate::util::text::listed;

/// What takes stored rows with it when it is dropped.
const DROPPED: &str = "table database schema collection keyspace owned tablespace";

pub fn dropped<'c>(command: &'c Command, clients: &str) -> Found<'c> {
    let texts = command
        .is(clients)
        .then(|| command.args.iter().chain(command.stdin.as_deref()))?;
    let mut texts = texts.map(|word| without_comments(&word.text).to_lowercase());
    texts
        .find_map(|text| text.split(';').find_map(destructive_statement))
        .map(|what| ("drop-data", what))
}

/// A comment's start within a quoted string starts nothing.
fn without_comments(sql: &str) -> String {
    let (mut kept, mut rest, mut in_string) = (String::with_capacity(sql.len()), sql, false);
    while let Some(c) = rest.chars().next() {
        // MySQL runs what stands in `/*! */`.
        let comment = [("-- ", "\n"), ("/*", "*/")]
            .into_iter()
            .find(|(start, _)| rest.starts_with(start));
        if let Some((_, end)) = comment.filter(|_| !in_string && !rest.starts_with("/*!")) {
            rest = rest.split_once(end).map_or("", |(_, after)| after);
            kept.push(' ');
        } else {
            in_string ^= c == '\'';
            kept.push(c);
            rest = &rest[c.len_utf8()..];
        }
    }
    kept
}

fn destructive_statement(statement: &str) -> Option<&'static str> {
    // `-c` and `-e` may be glued to the text.
    let statement = statement
        .strip_prefix("-c")
        .or(statement.strip_prefix("-e"))
        .unwrap_or(statement);
    let words = statement
        .split(|c: char| c.is_whitespace() || "=\"'`".contains(c))
        .filter(|word| !word.is_empty());
    let words: Vec<&str> = words.collect();
    if matches!(words[..], ["grant" | "revoke", ..]) {
        return None;
    }
    let last_where = words
        .iter()
        .rposition(|word| word.split(['(', ')']).any(|part| part == "where"));
    let by_word = (0..words.len()).find_map(|at| match words[at..] {
        ["drop", what, ..] if listed(DROPPED, what) => Some("DROP"),
        ["truncate", next, ..] if !next.starts_with(['(', ')']) => Some("TRUNCATE"),
        ["delete" | "(delete", "from", ..] if last_where.is_none_or(|clause| clause < at) => {
            Some("DELETE without WHERE")
        }

        ["flushall" | "flushdb", ..] => Some("FLUSH"),
        _ => None,
    });
    by_word.or(
        [".drop(", ".dropdatabase(", ".deletemany({})", ".remove({})"]
            .iter()
            .any(|call| statement.contains(call))
            .then_some("drop()"),
    )
}
