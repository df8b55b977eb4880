//! What `gh` sends. Its host is always allowed, yet anyone can own a gist or a repository there.

use anyhow::Result;

use super::Breach;
use super::http::is_sending_method;
use crate::checks::builtin::git_remotes::Remotes;
use crate::formats::hosts;
use crate::shell::{Args, Command, Source, Word};

const DEFAULT_HOST: &str = "github.com";

pub fn upload(command: &Command, remotes: &Remotes) -> Result<Option<Breach>> {
    let args = command.parsed();
    let is_output = |word: &Word| {
        word.expansions
            .iter()
            .any(|expansion| matches!(expansion.source, Source::Output(_) | Source::Process(_)))
    };
    let is_file =
        |name: &str| name != "-" || !command.stdin.as_deref().is_some_and(Word::is_literal);
    let sends_output = command.args.iter().any(is_output);
    let what = match (args.operand(0), args.operand(1)) {
        ("gist", "create" | "new") | ("release", "upload") => "sends a file",
        ("issue" | "pr", "create" | "new" | "comment" | "review" | "edit") => {
            match args.value("-F --body-file") {
                _ if sends_output => "sends a command's output",
                Some(file) if is_file(&file.text) => "sends a file",
                Some(_) if !is_own(command, &named_repository(args), remotes)? => {
                    "writes outside this repository"
                }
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
            let typed = args
                .values("-F --field")
                .filter(|field| writes || !field.text.starts_with("query="));
            let attached =
                typed.filter_map(|field| field.text.split_once('=')?.1.strip_prefix('@'));
            if attached
                .chain(args.values("--input").map(|file| file.text.as_str()))
                .any(is_file)
            {
                "sends a file"
            } else if (writes && sends_output) || fields.iter().any(is_output) {
                "sends a command's output"
            } else if is_review_comment(endpoint) {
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

/// `[host/]owner/name` from `--repo` or from an issue's URL; empty for the current repository.
fn named_repository(args: &Args) -> String {
    let from_url = hosts::scheme(args.operand(2)).map(|_| {
        args.operand(2)
            .split('/')
            .skip(2)
            .take(3)
            .collect::<Vec<_>>()
            .join("/")
    });
    from_url
        .or_else(|| Some(args.value("-R --repo")?.text.clone()))
        .unwrap_or_default()
}

/// As `named_repository`, for an endpoint that lies within one.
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

/// A pull request's review thread, which `gh pr` has no command to answer in.
fn is_review_comment(endpoint: &str) -> bool {
    let below: Vec<&str> = endpoint
        .trim_start_matches('/')
        .split('/')
        .skip(3)
        .collect();
    api_repository(endpoint).is_some()
        && matches!(
            below[..],
            ["pulls", _, "comments", ..] | ["pulls", "comments", _]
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
