//! Go's module settings wherever a file assigns them: shell, Make, YAML, Dockerfiles and env files.

use std::collections::HashMap;

use super::settings::Setting;
use crate::check::Hit;
use crate::formats::dockerfile::{substitute, word, words};
use crate::formats::hosts;
use crate::model::File;

const NAMES: [&str; 7] = [
    "goproxy",
    "gosumdb",
    "gonosumdb",
    "gonosumcheck",
    "goprivate",
    "goinsecure",
    "goflags",
];
/// How much of a line is read after each name, which keeps a line full of them cheap.
const MAX_VALUE_BYTES: usize = 2048;

pub fn read(file: &File) -> (Vec<Setting>, Vec<Hit>) {
    let (mut settings, mut hits) = (Vec::new(), Vec::new());
    for line in file.lines_with(&NAMES) {
        let comment = line
            .text
            .match_indices('#')
            .find(|(at, _)| *at == 0 || line.text[..*at].ends_with(char::is_whitespace));
        let code = &line.text[..comment.map_or(line.text.len(), |(at, _)| at)];
        for name in NAMES {
            for (at, _) in code.match_indices(&name.to_uppercase()) {
                let after = &code[at + name.len()..code.floor_char_boundary(at + MAX_VALUE_BYTES)];
                let Some(value) = assigned(&code[..at], after, file.name() == "go.env") else {
                    continue;
                };
                let value = substitute(&value, &HashMap::new());
                if value.contains('$') && !is_one_expansion(&value) {
                    let what = format!("{} mixes a variable with text", name.to_uppercase());
                    hits.push(
                        Hit::new("reg-indirect")
                            .detail(what)
                            .key(format!("{name}={value}"))
                            .line(line.number),
                    );
                }
                settings.extend(
                    items(name, &value)
                        .iter()
                        .map(|item| Setting::new(name, item, line.number)),
                );
            }
        }
    }
    (settings, hits)
}

/// The value given to the name that stands between `before` and `after`, if this is an assignment.
fn assigned(before: &str, after: &str, takes_whole_line: bool) -> Option<String> {
    if before.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '$')
        || before.ends_with("${")
        || before.ends_with("$(")
    {
        return None;
    }
    let quote = before.chars().next_back().filter(|c| "\"'".contains(*c));
    if let Some(value) = after.strip_prefix('=') {
        return Some(match quote {
            Some(quote) => value.split(quote).next()?.into(),
            None if takes_whole_line || before.trim_start() == "- " => words(value).join(" "),
            None if value.starts_with(char::is_whitespace) => words(value).join(" "),
            None => word(value).split(';').next()?.into(),
        });
    }
    let after = after.strip_prefix(|c| Some(c) == quote).unwrap_or(after);
    let is_command = ["ENV", "env", "setenv", "-x", "-gx"]
        .iter()
        .any(|word| before.trim_end().ends_with(word));
    let operator = [":=", "::=", "?=", "+=", "=", ":"]
        .iter()
        .find_map(|operator| after.trim_start().strip_prefix(operator));
    let value = operator.or(after.strip_prefix([' ', '\t']).filter(|_| is_command))?;
    // In a flow mapping the value ends before the next key.
    let value = if before.trim_end().ends_with(['{', ',']) {
        value.trim_end().trim_end_matches('}').split(", ").next()?
    } else {
        value
    };
    Some(words(value).join(" "))
}

fn is_one_expansion(value: &str) -> bool {
    value.strip_prefix('$').is_some_and(|rest| {
        let is_enclosed =
            rest.starts_with(['{', '(']) && rest.ends_with(['}', ')']) && !rest.contains('$');
        is_enclosed
            || rest.starts_with("{{") && !rest.contains("}}")
            || rest.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

/// The parts of a value that rules are about.
fn items(name: &str, value: &str) -> Vec<String> {
    let parts = value
        .split([',', '|', ' '])
        .filter(|part| !part.is_empty() && !is_one_expansion(part));
    let kept = parts.enumerate().filter_map(|(index, part)| match name {
        _ if is_one_expansion(value) => None,
        // `direct` after a proxy is Go's own default.
        "goproxy" if part == "direct" || part == "off" => (index == 0).then(|| part.into()),
        "goproxy" if hosts::scheme(part).is_none() && part.contains('.') && !part.contains('$') => {
            Some(format!("https://{part}"))
        }
        // Only a pattern that covers a whole host, or many, is kept, as that host.
        "goprivate" | "gonosumdb" => {
            let (host, path) = part.split_once('/').unwrap_or((part, ""));
            (host.contains(['*', '?', '[']) || path.trim_matches(['*', '/']).is_empty())
                .then(|| host.into())
        }
        _ => Some(part.replacen("--", "-", usize::from(part.starts_with("--")))),
    });
    kept.collect()
}
