//! A command guard script: it gets the line's words as arguments and answers by exit code.

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use super::process;
use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule};
use crate::model::Verdict;
use crate::shell::CommandLine;

#[derive(Serialize, Deserialize)]
pub struct Guard {
    script: String,
}

impl Check for Guard {
    fn meta() -> Meta {
        Meta::new(Family::Script, super::GUARD, &[Input::Command])
    }

    fn rules(&self) -> Vec<Rule> {
        Vec::new()
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        let split = posix_words(&script.text);
        let words = split
            .clone()
            .unwrap_or_else(|| script.text.split_whitespace().map(str::to_owned).collect());
        if words.is_empty() {
            return Ok(Vec::new());
        }
        process::ensure_present(&self.script, cx)?;
        let answer = process::run(&self.script, b"", cx, |command| {
            command
                .args(&words)
                .env("CHOCK_RAW_COMMAND", &script.text)
                .env("CHOCK_CAN_ASK", if cx.can_ask { "1" } else { "0" });
            command.envs(Some(("CHOCK_TOOL", tool_family(&cx.tool))).filter(|_| !cx.is_trial));
            command
                .env_remove("CHOCK_ARGV_FALLBACK")
                .envs(split.is_none().then_some(("CHOCK_ARGV_FALLBACK", "1")));
        });
        let judged = answer.and_then(|finished| {
            let verdict = finished.verdict()?;
            ensure!(
                verdict != Verdict::Warn,
                "it exited 4, which a guard may not"
            );
            Ok(Hit::new("guard").at_most(verdict).advice(finished.said()))
        });
        Ok(vec![judged.map_err(|cause| {
            process::undecided(&self.script, &cause, Verdict::Ask)
        })?])
    }
}

fn tool_family(tool: &str) -> &'static str {
    match tool.to_lowercase().as_str() {
        "bash" => "bash",
        "powershell" | "pwsh" => "powershell",
        name if name == "sh" || name.contains("shell") => "shell",
        _ => "unknown",
    }
}

/// Python's `shlex.split`, which guards are written against: no comments, no operators, and within double quotes a
/// backslash escapes only itself and the quote. Nothing when the quotes do not balance.
fn posix_words(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        match (c, quote) {
            (' ' | '\t' | '\r' | '\n', None) => words.extend(word.take()),
            ('\'' | '"', None) => (quote, word) = (Some(c), Some(word.unwrap_or_default())),
            (_, Some(open)) if c == open => quote = None,
            ('\\', None | Some('"')) => {
                let escaped = chars.next()?;
                let keeps_backslash = quote.is_some() && !matches!(escaped, '"' | '\\');
                word.get_or_insert_default()
                    .extend(keeps_backslash.then_some('\\').into_iter().chain([escaped]));
            }
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}
