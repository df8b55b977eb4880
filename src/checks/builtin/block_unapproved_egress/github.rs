//! What `gh` sends. Its host is always allowed, yet anyone can own a gist or a repository there.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::http::is_sending_method;
use super::{Breach, Destination};
use crate::checks::builtin::git_remotes::Remotes;
use crate::shell::{Command, CommandLine, Opt, Source, Use, Word};
use crate::util::text::listed;

const DEFAULT_HOST: &str = "github.com";

/// They print a small fact, or what they are given.
const PLAIN_PRINTERS: &str = "echo printf cat head tail tr cut sort uniq wc date uname basename";
const GIT_FACTS: &str = "rev-parse rev-list describe merge-base symbolic-ref branch";
/// With only these, `git log` and `git diff` show what a pull request shows anyway.
const GIT_SUMMARIES: &str =
    "--oneline --format --pretty --no-merges --reverse --stat --shortstat --name-only -n";

/// The text that the line has spelt out so far, or made from harmless facts such as the date.
pub struct Typed<'s> {
    script: &'s CommandLine,
    /// By path, with the word that named each.
    files: HashMap<String, Word>,
    printers: HashSet<*const Command>,
}

impl<'s> Typed<'s> {
    pub fn new(script: &'s CommandLine) -> Self {
        Self {
            script,
            files: HashMap::new(),
            printers: HashSet::new(),
        }
    }

    fn is_printer(&self, command: &Command) -> bool {
        self.printers.contains(&std::ptr::from_ref(command))
    }

    /// Whether it holds the output of any other command.
    fn is_output(&self, word: &Word) -> bool {
        !(self.script.sources(word)).all(|source| self.is_printer(source))
    }

    fn has_input(&self, command: &Command) -> bool {
        let stages = self.script.upstream(command);
        match command.stdin.as_deref() {
            Some(text) => !self.is_output(text),
            None => !stages.is_empty() && stages.iter().all(|stage| self.is_printer(stage)),
        }
    }

    fn prints_plainly(&self, command: &Command) -> bool {
        let args = || command.parsed();
        let summarises = || {
            let is_count = |option: &Opt| option.name.ends_with(|c: char| c.is_ascii_digit());
            (args().options.iter()).all(|option| option.is(GIT_SUMMARIES) || is_count(option))
        };
        let is_known = match command.name.as_str() {
            "git" => match args().operand(0) {
                "log" => summarises(),
                "diff" => summarises() && args().has("--stat --shortstat --name-only"),
                verb => listed(GIT_FACTS, verb),
            },
            "date" | "wc" => !args().has("-f --file --files0-from"),
            name => listed(PLAIN_PRINTERS, name),
        };
        let is_plain = |word: &Word| {
            let mut sources = word.expansions.iter().map(|it| &it.source);
            self.has(command, word)
                || (sources.all(|source| matches!(source, Source::Output(_)))
                    && !self.is_output(word))
        };
        let mut read = command.accesses().iter().filter(|it| it.how == Use::Read);
        is_known
            && (command.args.iter().chain(command.stdin.as_deref())).all(is_plain)
            && read.all(|access| self.has(command, &access.word))
    }

    pub fn note(&mut self, command: &Command) {
        if self.prints_plainly(command) {
            self.printers.insert(command);
        }
        let text = if command.name == "tee" {
            command.stdin.as_deref().cloned()
        } else {
            command.printed()
        };
        let is_typed = text.is_some_and(|text| !self.is_output(&text));
        for access in command.accesses().iter().filter(|access| access.changes()) {
            match access.how {
                Use::Write if is_typed => {
                    _ = self.files.insert(access.path.clone(), access.word.clone())
                }
                Use::Append if is_typed => {}
                _ => _ = self.files.remove(&access.path),
            }
        }
    }

    /// Two substitutions look alike as paths, so their sources must be the same too.
    fn has(&self, command: &Command, file: &Word) -> bool {
        self.files
            .get(&command.path(file))
            .is_some_and(|named| named.expansions == file.expansions)
    }
}

/// Whether all that is filled into an `Authorization` header is what `gh auth token` prints.
pub fn holds_only_token(header: &Word, script: &CommandLine) -> bool {
    let prints_token =
        |source: &Command| source.name == "gh" && Word::joined(&source.args).text == "auth token";
    header
        .text
        .to_ascii_lowercase()
        .starts_with("authorization:")
        && header
            .expansions
            .iter()
            .all(|expansion| matches!(expansion.source, Source::Output(_)))
        && script.sources(header).all(prints_token)
}

/// The host that gave that token out, and so learns nothing from it.
pub fn is_issuer(destination: &Destination) -> bool {
    destination
        .host
        .as_ref()
        .is_some_and(|host| host.as_str() == DEFAULT_HOST)
}

pub fn upload(command: &Command, typed: &Typed, remotes: &Remotes) -> Result<Option<Breach>> {
    let args = command.parsed();
    let is_output = |word: &Word| typed.is_output(word);
    let is_file = |name: &Word| match name.text.as_str() {
        "-" | "/dev/stdin" => !typed.has_input(command),
        _ if matches!(name.sole_expansion(), Some(Source::Process(_))) => is_output(name),
        _ => !typed.has(command, name),
    };
    let sends_output =
        (command.args.iter()).any(|word| is_output(word) && !typed.has(command, word));
    let what = match (args.operand(0), args.operand(1)) {
        _ if args.has("--help") => return Ok(None),
        ("gist", "create" | "new") | ("release", "upload") => "sends a file",
        ("issue" | "pr", "create" | "new" | "comment" | "review" | "edit") => {
            match args.value("-F --body-file") {
                _ if sends_output => "sends a command's output",
                Some(file) if is_file(file) => "sends a file",
                _ => return Ok(None),
            }
        }
        ("api", endpoint) => {
            let writes = args.has("--input") || args.values("-X --method").any(is_sending_method);
            // Fields alone make a POST too. A GraphQL query that is kept in a file only reads.
            let fields: Vec<Word> = (args
                .values("-f -F --field --raw-field")
                .filter_map(|field| field.split_once('=')))
            .filter_map(|(name, value)| (writes || name != "query").then_some(value))
            .collect();
            let attached = args
                .values("-F --field")
                .filter(|field| writes || !field.text.starts_with("query="))
                .filter_map(|field| field.split_once('=')?.1.strip_prefix("@"));
            if attached
                .chain(args.values("--input").cloned())
                .any(|file| is_file(&file))
            {
                "sends a file"
            } else if (writes && sends_output) || fields.iter().any(is_output) {
                "sends a command's output"
            } else if is_comment(endpoint) {
                // As `gh pr comment --body` passes on any repository: a fork's clone often has no remote for upstream.
                return Ok(None);
            } else if writes
                && !api_repository(endpoint)
                    .map_or(Ok(false), |name| is_own(command, &name, remotes))?
            {
                "writes outside this repository's remotes"
            } else {
                return Ok(None);
            }
        }
        _ => return Ok(None),
    };
    Ok(Some(Breach::Always(
        "gh-upload",
        format!("{} {what}", args.operand(0)),
    )))
}

/// `owner/name` for an endpoint that lies within a repository; empty for the current one.
fn api_repository(endpoint: &str) -> Option<String> {
    let path = endpoint
        .strip_prefix("https://api.github.com")
        .unwrap_or(endpoint)
        .trim_start_matches('/');
    let climbs = path.contains("..") || path.to_ascii_lowercase().contains("%2e");
    let mut segments = path
        .strip_prefix("repos/")
        .filter(|_| !climbs)?
        .split(['/', '?']);
    Some(match (segments.next()?, segments.next()?) {
        ("{owner}", "{repo}") | (":owner", ":repo") => String::new(),
        (owner, name) => format!("{owner}/{name}"),
    })
}

/// A comment on an issue or in a review thread, which `gh pr` has no command to answer in or to edit.
fn is_comment(endpoint: &str) -> bool {
    let below: Vec<&str> = endpoint
        .trim_start_matches('/')
        .split('/')
        .skip(3)
        .collect();
    api_repository(endpoint).is_some()
        && matches!(
            below[..],
            ["pulls" | "issues", _, "comments", ..] | ["pulls" | "issues", "comments", _]
        )
}

fn is_own(command: &Command, repository: &str, remotes: &Remotes) -> Result<bool> {
    let from_environment = command.var("GH_REPO").map_or("", |name| &name.text);
    let repository = if repository.is_empty() {
        from_environment
    } else {
        repository
    };
    let host = command
        .parsed()
        .value("--hostname")
        .or(command.var("GH_HOST"))
        .map(|host| host.text.as_str());
    match repository.matches('/').count() {
        _ if repository.is_empty() => Ok(host.is_none() && !remotes.all()?.is_empty()),
        1 => remotes.include(&format!(
            "https://{}/{repository}",
            host.unwrap_or(DEFAULT_HOST)
        )),
        2 => remotes.include(&format!("https://{repository}")),
        _ => remotes.include(repository),
    }
}
