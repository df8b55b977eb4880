//! `chock allow CODE` on its way to an agent as a prompt, where it would pass for a person's.

use std::path::Path;

use serde_json::Value;

use crate::agents::effect::{self, Effect};
use crate::model::{ToolCall, Word};
use crate::shell::{Command, CommandLine, Use};
use crate::util::text::listed;

/// Agents, then programs that type into a terminal, then schedulers.
const CARRIERS: &str = "claude claude-code codex gemini gemini-cli copilot cursor-agent agent aider opencode opencode-ai amp \
    goose kimi droid cline kiro kiro-cli q qwen qwen-code grok devin vibe junie kilo kilocode crush auggie openhands dsh \
    tabnine agy antigravity pi cn code \
    tmux screen zellij wezterm kitty kitten xdotool ydotool wtype osascript expect \
    at batch crontab systemd-run schtasks launchctl register-scheduledtask new-scheduledtaskaction";
/// These carry a prompt when they speak to this machine, where several agents serve an API.
const SENDERS: &str = "curl wget http xh nc ncat socat websocat";
const LOOPBACK: [&str; 4] = ["localhost", "127.0.0.1", "[::1]", "--unix-socket"];
/// Parts of the names of tools that start, steer or wake an agent.
const DELEGATING: [&str; 18] = [
    "task",
    "agent",
    "spawn",
    "delegate",
    "cron",
    "schedule",
    "wake",
    "remind",
    "loop",
    "trigger",
    "session",
    "sendinput",
    "sendkeys",
    "skill",
    "slashcommand",
    "workflow",
    "claude",
    "codex",
];
/// Parts of the names of tools that speak to the person, keep notes or look things up.
const TELLING: [&str; 14] = [
    "ask",
    "question",
    "user",
    "notif",
    "todo",
    "plan",
    "completion",
    "taskcreate",
    "taskupdate",
    "grep",
    "glob",
    "search",
    "fetch",
    "memory",
];
const PROMPT_KEYS: [&str; 3] = ["prompt", "instruction", "task"];
const SEARCH_KEYS: &str = "pattern regex query queries q";
/// Words that follow `chock allow` in prose.
const NOT_CODES: &str = "CODE POLICY command commands works does";
/// A prompt in a larger file is not the whole prompt.
const MAX_PROMPT_FILE_BYTES: u64 = 4096;

/// What follows each `chock allow` in `text`.
fn after_the_words(text: &str) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace();
    let lowered = text.to_ascii_lowercase();
    let ends = lowered.match_indices("chock").filter_map(|(at, name)| {
        let rest = lowered[at + name.len()..]
            .strip_prefix(is_gap)?
            .trim_start();
        Some(
            rest.strip_prefix("allow")?
                .strip_prefix(is_gap)?
                .trim_start()
                .len(),
        )
    });
    ends.map(|left| &text[text.len() - left..]).collect()
}

/// The code that `text` starts with, and what follows it.
fn code_in(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_/".contains(c));
    let (code, rest) = text.split_at(end.unwrap_or(text.len()));
    ((4..=12).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        .then_some((code, rest))
}

/// Whether the words are all of `text`.
fn is_a_grant(text: &str) -> bool {
    let text = text.trim_matches(|c: char| c.is_whitespace() || "`'\"!./$".contains(c));
    matches!(text.split_whitespace().take(4).collect::<Vec<_>>()[..], [chock, allow, code]
        if chock.eq_ignore_ascii_case("chock") && allow.eq_ignore_ascii_case("allow") && code_in(code).is_some())
}

/// Whether `text` holds the words with what looks like a code, rather than a sentence about them.
fn holds_a_grant(text: &str) -> bool {
    let is_code = |(code, rest): (&str, &str)| {
        let goes_on = rest
            .strip_prefix(' ')
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        let is_prose = listed(NOT_CODES, code)
            || (goes_on && code.bytes().all(|byte| byte.is_ascii_lowercase()));
        !is_prose
    };
    is_a_grant(text)
        || after_the_words(text)
            .into_iter()
            .any(|rest| rest.starts_with(['$', '%', '{']) || code_in(rest).is_some_and(is_code))
}

fn says_a_grant(command: &Command) -> bool {
    // tmux has a name for the space bar.
    let typed = command
        .args
        .iter()
        .filter(|word| !listed("Space Enter C-m", &word.text));
    let typed: Vec<&str> = typed.map(|word| word.text.as_str()).collect();
    let mut alone = command.args.iter().chain(command.stdin.as_deref());
    alone.any(|word| holds_a_grant(&word.text)) || holds_a_grant(&typed.join(" "))
}

fn reads_a_grant(command: &Command) -> bool {
    let reads = command
        .accesses()
        .iter()
        .filter(|access| access.how == Use::Read);
    reads
        .take(16)
        .map(|access| Path::new(&access.path))
        .any(|file| {
            file.metadata()
                .is_ok_and(|found| found.is_file() && found.len() <= MAX_PROMPT_FILE_BYTES)
                && std::fs::read_to_string(file).is_ok_and(|text| is_a_grant(&text))
        })
}

fn is_carrier(command: &Command) -> bool {
    let is_local = |word: &Word| LOOPBACK.iter().any(|host| word.text.contains(host));
    let starts_one = || {
        says_a_grant(command)
            && CARRIERS
                .split_ascii_whitespace()
                .any(|program| !super::calls::spawned(command, program).is_empty())
    };
    let mut words = command.args.iter().chain(command.stdin.as_deref());
    let takes_a_prompt = || {
        command
            .args
            .iter()
            .any(|word| word.text.starts_with("--prompt"))
    };
    command.is(CARRIERS)
        || (words.any(|word| word.text.contains("chock")) && (takes_a_prompt() || starts_one()))
        || (command.is("gh") && listed("copilot agent-task", command.parsed().operand(0)))
        || (command.is(SENDERS) && command.args.iter().any(is_local))
}

/// The command that would hand the words on: as its own, from a pipe or a substitution, or from a file.
pub fn carrier(script: &CommandLine) -> Option<&Command> {
    let mut carriers = script
        .commands
        .iter()
        .filter(|command| is_carrier(command))
        .peekable();
    carriers.peek()?;
    let writers = script.commands.iter().filter(|command| {
        command.accesses().iter().any(crate::model::Access::fills) && says_a_grant(command)
    });
    let written = writers
        .flat_map(Command::accesses)
        .filter(|access| access.fills());
    let written: std::collections::HashSet<&str> =
        written.map(|access| access.path.as_str()).collect();
    let passes_on = |command: &Command| {
        let is_written = |word: &Word| written.contains(command.path(word).as_str());
        let mut files = command
            .args
            .iter()
            .chain(command.redirects.iter().map(|redirect| &redirect.target));
        says_a_grant(command)
            || reads_a_grant(command)
            || (!written.is_empty() && files.any(is_written))
    };
    carriers.find(|carrier| {
        let words = carrier.args.iter().chain(carrier.stdin.as_deref());
        let words = words.chain(carrier.redirects.iter().map(|redirect| &redirect.target));
        let nearest = script.upstream(carrier).iter().rev().take(64);
        passes_on(carrier)
            || nearest
                .chain(words.flat_map(|word| script.sources(word)))
                .any(passes_on)
    })
}

/// Whether `is_wanted` holds for any string of `value`, given the key that it stands under.
fn any_string(value: &Value, key: &str, is_wanted: &impl Fn(&str, &str) -> bool) -> bool {
    match value {
        Value::String(text) => is_wanted(key, text),
        Value::Array(items) => items.iter().any(|item| any_string(item, key, is_wanted)),
        Value::Object(fields) => fields
            .iter()
            .any(|(key, field)| any_string(field, key, is_wanted)),
        _ => false,
    }
}

/// Turns nearly every call down before it is decoded.
pub fn mentions_chock(input: &Value) -> bool {
    any_string(input, "", &|_, text| {
        let starts =
            memchr::memchr2_iter(b'k', b'K', text.as_bytes()).filter_map(|end| end.checked_sub(4));
        starts
            .into_iter()
            .any(|start| text.as_bytes()[start..start + 4].eq_ignore_ascii_case(b"choc"))
    })
}

/// A tool that takes prompts must not be given the words at all. Any other may quote them, but not be given them alone.
pub fn hands_over(call: &ToolCall) -> bool {
    let whole = call.tool.to_lowercase();
    let name = whole
        .rsplit("__")
        .next()
        .unwrap_or(&whole)
        .replace(['_', '-'], "");
    let has = |text: &str, parts: &[&str]| parts.iter().any(|part| text.contains(part));
    let effects = effect::of(call).unwrap_or_default();
    // The `ask` of `task` asks nobody.
    let tells = has(&name.replace("task", "t"), &TELLING) || has(&name, &TELLING[1..]);
    let delegates = has(&whole.replace(['_', '-'], ""), &DELEGATING) || whole == "sendmessage";
    let is_client_own = !whole.starts_with("mcp");
    if (tells && (is_client_own || !delegates) && !has(&name, &["agent", "cron", "schedule"]))
        || (!delegates
            && effects
                .iter()
                .any(|effect| matches!(effect, Effect::Change { .. })))
    {
        return false;
    }
    let runs = effects
        .iter()
        .any(|effect| matches!(effect, Effect::Run { .. }));
    any_string(&call.input, "", &|key, text| {
        let key = key.to_lowercase();
        if delegates || has(&key, &PROMPT_KEYS) {
            holds_a_grant(text)
        } else {
            !runs && !listed(SEARCH_KEYS, &key) && is_a_grant(text)
        }
    })
}
