//! What `gh` sends. Its host is always allowed, yet anyone can own a gist or a repository there.

use std::collections::HashMap;

use anyhow::Result;

use super::http::is_sending_method;
use super::{Breach, Destination};
use crate::checks::builtin::git_remotes::Remotes;
use crate::shell::{Command, CommandLine, Source, Use, Word};

const DEFAULT_HOST: &str = "github.com";

/// The files that the line has filled with text of its own, by path, and the word that named each.
#[derive(Default)]
pub struct TypedFiles(HashMap<String, Word>);

impl TypedFiles {
    pub fn note(&mut self, command: &Command) {
        let text = if command.name == "tee" {
            command.stdin.as_deref().cloned()
        } else {
            command.printed()
        };
        let is_typed = text.is_some_and(|text| !is_output(&text));
        for access in command.accesses().iter().filter(|access| access.changes()) {
            match access.how {
                Use::Write if is_typed => {
                    _ = self.0.insert(access.path.clone(), access.word.clone())
                }
                Use::Append if is_typed => {}
                _ => _ = self.0.remove(&access.path),
            }
        }
    }

    /// Two substitutions look alike as paths, so their sources must be the same too.
    fn has(&self, command: &Command, file: &Word) -> bool {
        self.0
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

fn is_output(word: &Word) -> bool {
    word.expansions
        .iter()
        .any(|expansion| matches!(expansion.source, Source::Output(_) | Source::Process(_)))
}

pub fn upload(command: &Command, typed: &TypedFiles, remotes: &Remotes) -> Result<Option<Breach>> {
    let args = command.parsed();
    let is_file = |name: &Word| match name.text.as_str() {
        "-" => command.stdin.as_deref().is_none_or(is_output),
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
