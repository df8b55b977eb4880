//! Ending processes by name, which takes those of the person's editor and of other sessions too.

use super::Found;
use crate::shell::{Command, CommandLine};
use crate::util::text::listed;

/// How many of the commands that feed a `kill` are looked at, nearest first.
const MAX_SOURCES: usize = 32;

pub fn broad<'c>(command: &'c Command, script: &CommandLine) -> Found<'c> {
    let has = |words: &str| {
        command
            .args
            .iter()
            .any(|arg| listed(words, &arg.text.to_lowercase()))
    };
    let is_fed_by_search = || {
        let words = command.args.iter().filter(|word| !word.is_literal());
        let spliced = words.flat_map(|word| script.sources(word).take(MAX_SOURCES));
        // A literal id on the line is the target, whatever the pipeline around it searches for.
        let is_piped = !command
            .args
            .iter()
            .any(|word| word.text.parse::<u32>().is_ok_and(|id| id > 64));
        let piped = script
            .upstream(command)
            .iter()
            .rev()
            .take(MAX_SOURCES)
            .filter(|_| is_piped);
        spliced.chain(piped).any(searches_by_name)
    };
    let is_broad = match command.name.as_str() {
        // These only test for a process, or list the signals.
        "kill" | "pkill" | "killall" if has("-0 -l --list") => false,
        "pkill" => searches_by_name(command),
        "killall" | "killall5" | "skill" => true,
        "taskkill" => has("/im //im -im /fi //fi -fi"),
        "tskill" | "pskill" | "fkill" => !command
            .parsed()
            .operands
            .iter()
            .all(|word| word.text.trim_start_matches(':').parse::<u32>().is_ok()),
        "stop-process" | "spps" => has("-name -processname -n") || is_fed_by_search(),
        "wmic" => {
            has("process")
                && has("delete terminate")
                && !command
                    .args
                    .iter()
                    .any(|arg| arg.text.to_lowercase().starts_with("processid"))
        }
        "kill" => has("-name") || is_fed_by_search(),
        _ => false,
    };
    (is_broad && !command.is_rehearsal()).then_some(("broad-kill", ""))
}

/// Not by id, parent, process group or pid file, which tie a process to whoever started it.
fn searches_by_name(command: &Command) -> bool {
    match command.name.as_str() {
        "pgrep" | "pkill" => {
            // A signal's name is not a cluster of options.
            let is_signal = |text: &str| {
                text.len() > 3
                    && text
                        .bytes()
                        .skip(1)
                        .take(3)
                        .all(|byte| byte.is_ascii_uppercase())
            };
            let narrows = |text: &str| {
                text.starts_with('-')
                    && (listed(
                        "--parent --pidfile --pgroup --session",
                        text.split('=').next().unwrap_or(text),
                    ) || (!text.starts_with("--")
                        && !is_signal(text)
                        && text.contains(['P', 'F', 'g', 's'])))
            };
            !command.args.is_empty() && !command.args.iter().any(|arg| narrows(&arg.text))
        }
        "pidof" | "tasklist" => true,
        "ps" => !command.parse_with("-o -u -U -C").has("-p --pid --ppid -g"),
        "get-process" | "gps" => !command.parsed().has("-id"),
        _ => false,
    }
}
