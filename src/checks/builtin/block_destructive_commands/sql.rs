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
    let texts: Vec<String> = texts
        .map(|word| without_values(&without_comments(&word.text).to_lowercase()))
        .collect();
    let opens_another = |text: &String| text.contains("attach") || text.contains(".open");
    let is_in_memory = command.is("sqlite3 duckdb")
        && command.parsed().operand(0) == ":memory:"
        && !texts.iter().any(opens_another);
    let mut statements = texts.iter().flat_map(|text| text.split(';'));
    let what = statements.find_map(destructive_statement)?;
    (!is_in_memory).then_some(("drop-data", what))
}

/// Without the strings that a statement stores or looks for. Any other may be built into a statement that runs.
fn without_values(sql: &str) -> String {
    // With these, a quote need not start or end a string.
    if sql.contains('\\') || sql.contains("$$") || sql.matches('\'').count() % 2 == 1 {
        return sql.to_owned();
    }
    let (mut parts, mut takes_values) = (Vec::new(), false);
    for (index, part) in sql.split('\'').enumerate() {
        let is_string = index % 2 == 1;
        if !is_string {
            let mut words = part.rsplit(';').next().unwrap_or(part).split_whitespace();
            takes_values = (takes_values && !part.contains(';'))
                || words.any(|word| listed("where insert update", word));
        }
        let is_value = is_string && takes_values && !part.contains('"');
        parts.push(if is_value { "" } else { part });
    }
    parts.join("'")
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
