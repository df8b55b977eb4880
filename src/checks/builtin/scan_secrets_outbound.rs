//! Secrets on their way out: in the strings of a call, in a commit, issue or review text, or sent to a foreign host.

use std::net::IpAddr;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::hosts::{ALLOWLIST, Host};
use crate::model::{CommitMessage, Role, Verdict};
use crate::secrets::{self, Found, held, vendors};
use crate::shell::{Command, CommandLine, Source, Use, Word, inline_code};
use crate::util::text::listed;
use crate::util::words::{Phrases, Words};

use super::git_remotes::remote_authority;
use super::registry_hosts;

/// How many files, and commands that feed it, one command is followed to.
const MAX_FOLLOWED: usize = 32;
/// Git drops this line of a message and the diff that follows it.
const SCISSORS: &str = " ------------------------ >8 ------------------------";
const TEXT_OPTIONS: &str = "-m --message -b --body -t --title --description --notes";
const FILE_OPTIONS: &str = "-F --file --body-file --notes-file --input --template";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScanSecretsOutbound {
    /// A program and its first operand, for commands whose text other people will read.
    message_commands: Phrases,
    network_clients: Words,
}

/// All that a command is handed: its words, its input, and the files that it or its feeders read.
fn handed_to(script: &CommandLine, command: &Command, mut files: Vec<String>) -> Vec<String> {
    let substituted = command.args.iter().flat_map(|word| script.sources(word));
    let feeders = substituted.chain(script.upstream(command));
    let passing_on = feeders.filter(|feeder| feeder.is("cat echo printf head tail base64 jq tr"));
    let mut texts = Vec::new();
    for giver in std::iter::once(command).chain(passing_on.take(MAX_FOLLOWED)) {
        texts.push(Word::joined(&giver.args).text);
        texts.extend(giver.stdin.iter().map(|word| word.text.clone()));
        let reads = giver
            .accesses()
            .iter()
            .filter(|access| access.how == Use::Read);
        files.extend(reads.map(|access| access.path.clone()));
    }
    for path in files.iter().take(MAX_FOLLOWED) {
        let fills = |other: &&Command| {
            other
                .accesses()
                .iter()
                .any(|access| access.fills() && access.path == *path)
        };
        let written = script
            .commands
            .iter()
            .filter(fills)
            .filter_map(Command::printed);
        texts.extend(
            written
                .map(|word| word.text)
                .chain(held::read(Path::new(path))),
        );
    }
    texts
}

/// The files that a message is taken from.
fn message_files(command: &Command) -> Vec<String> {
    let args = command.parse_with(FILE_OPTIONS);
    let is_upload = listed("gist snippet", args.operand(0));
    let fields = command
        .args
        .iter()
        .filter_map(|word| word.split_once('@').filter(|(key, _)| key.ends_with('=')));
    let named = args
        .values(FILE_OPTIONS)
        .chain(args.after(2).iter().filter(|_| is_upload));
    let files = named.cloned().chain(fields.map(|(_, file)| file));
    files.map(|file| command.path(&file)).collect()
}

/// The hosts that a command addresses. Nothing stands for one that only running the line would tell.
pub(super) fn destinations(command: &Command, code: &[&Word]) -> Vec<Option<Host>> {
    if !code.is_empty() {
        let words = code.iter().flat_map(|word| {
            word.text
                .split(|c: char| c.is_whitespace() || "\"'`(),".contains(c))
        });
        return words
            .filter(|word| word.starts_with("http"))
            .filter_map(Host::of_url)
            .map(Some)
            .collect();
    }
    let args = command.parsed();
    let addresses = args.operands.iter().chain(args.values("--url -uri"));
    let hosts = addresses.filter_map(|word| {
        let authority = match remote_authority(&word.text) {
            Some(span) if word.text.contains("://") => &word.text[span],
            _ if command.is("git") => return None,
            _ => word.text.split(['/', '?']).next()?,
        };
        let host = authority.rsplit('@').next()?;
        if host.starts_with('$') {
            return Some(None);
        }
        let is_host = |host: &Host| {
            word.text.contains("://") || host.as_str().contains('.') || is_loopback(host)
        };
        Host::of_authority(host).filter(is_host).map(Some)
    });
    hosts.collect()
}

pub(super) fn is_loopback(host: &Host) -> bool {
    let address = host.as_str().trim_matches(['[', ']']).parse::<IpAddr>();
    host.is_within("localhost") || address.is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
}

/// It is anybody's, so only its own tokens belong there, and only as a login.
fn is_public_forge(host: &Host) -> bool {
    ["github.com", "gitlab.com", "bitbucket.org"]
        .iter()
        .any(|forge| host.is_within(forge))
}

/// A team's own servers may be a vendor's product, as a self-hosted forge is.
fn is_the_teams(host: &Host, cx: &Context) -> Result<bool> {
    let remotes = if cx.git.is_repository() {
        cx.git.remote_urls()?
    } else {
        Vec::new()
    };
    let hosts_it = |url: &String| {
        remote_authority(url).and_then(|span| Host::of_authority(url[span].rsplit('@').next()?))
    };
    let is_listed = registry_hosts::listed(cx.trusted(ALLOWLIST)?.as_deref()).allows(host);
    Ok(!is_public_forge(host)
        && (remotes
            .iter()
            .filter_map(hosts_it)
            .any(|remote| remote.as_str() == host.as_str())
            || is_listed))
}

fn sent(found: &Found, host: Option<&Host>, cx: &Context) -> Result<Option<Hit>> {
    let domains = vendors::domains_of(found.what);
    // A password or a web token comes from whichever server it is for.
    let has_vendor =
        !listed("url-login authorization-header", found.rule) && found.what != vendors::JWT;
    let is_vendors = |host: &Host| {
        domains.is_some_and(|domains| domains.split(' ').any(|domain| host.is_within(domain)))
    };
    if !has_vendor {
        return Ok(None);
    }
    if let Some(host) = host
        && (is_loopback(host) || is_vendors(host) || is_the_teams(host, cx)?)
    {
        return Ok(None);
    }
    let is_certain = host.is_some() && (domains.is_some() || found.rule == "private-key");
    let to = host.map_or("a host that the line does not show", Host::as_str);
    let hit = Hit::new("secret-to-foreign-host").detail(format!("{}, sent to {to}", found.what));
    Ok(Some(hit.at_most((!is_certain).then_some(Verdict::Ask))))
}

fn in_message(found: &Found, command: &Command) -> Hit {
    Hit::new("secret-in-message").detail(format!(
        "{} in the text given to `{}`",
        found.what, command.name
    ))
}

/// The shell would put the variable's value into the text.
fn variable_in_message(command: &Command) -> Option<Hit> {
    let args = command.parse_with(TEXT_OPTIONS);
    let mut expansions = args.values(TEXT_OPTIONS).flat_map(|text| &text.expansions);
    let name = expansions.find_map(|expansion| match &expansion.source {
        Source::Variable(name) if held::is_secret_name(name) && *name == name.to_uppercase() => {
            Some(name)
        }
        _ => None,
    })?;
    let detail = format!(
        "the value of ${name} in the text given to `{}`",
        command.name
    );
    Some(
        Hit::new("secret-in-message")
            .detail(detail)
            .at_most(Verdict::Ask),
    )
}

fn in_texts(texts: &[String]) -> impl Iterator<Item = Found> {
    texts.iter().flat_map(|text| secrets::recognisable(text))
}

impl ScanSecretsOutbound {
    fn is_message(&self, command: &Command) -> bool {
        self.message_commands.iter().any(|phrase| {
            let (program, verb) = phrase.split_once(' ').unwrap_or((phrase, ""));
            program == command.name && (verb.is_empty() || verb == command.parsed().operand(0))
        })
    }
}

impl Check for ScanSecretsOutbound {
    fn meta() -> Meta {
        Meta::builtin(
            "scan-secrets-outbound",
            &[Input::Command, Input::CommitMessage, Input::ToolText],
        )
        .without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("secret-in-call secret-in-message secret-to-foreign-host")
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        let mut hits = Vec::new();
        for command in script.commands.iter().filter(|command| !command.launches) {
            if self.is_message(command) {
                let mut texts = handed_to(script, command, message_files(command));
                // A header is the call's own login, and no part of the text.
                for header in command.parse_with("-H --header").values("-H --header") {
                    texts[0] = texts[0].replacen(&header.text, "", 1);
                }
                hits.extend(in_texts(&texts).map(|found| in_message(&found, command)));
                hits.extend(variable_in_message(command));
                continue;
            }
            let code = inline_code(command);
            if code.is_empty() && !command.is(&self.network_clients) {
                continue;
            }
            let hosts = destinations(command, &code);
            let texts = if hosts.is_empty() {
                Vec::new()
            } else {
                handed_to(script, command, Vec::new())
            };
            if code.is_empty() && hosts.iter().flatten().any(is_public_forge) {
                let bodies = command
                    .parsed()
                    .values("-d --data --data-raw --data-binary --json --post-data");
                let posted = bodies.flat_map(|body| secrets::recognisable(&body.text));
                hits.extend(posted.map(|found| in_message(&found, command)));
            }
            let mut kinds = std::collections::HashSet::new();
            for found in in_texts(&texts).filter(|found| kinds.insert(found.what)) {
                for host in hosts.iter().take(MAX_FOLLOWED) {
                    hits.extend(sent(&found, host.as_ref(), cx)?);
                }
            }
        }
        Ok(hits)
    }

    fn commit_message(&self, message: &CommitMessage, _: &Context) -> Hits {
        let kept = message.text.split(SCISSORS).next().unwrap_or_default();
        let hit = |found: Found| {
            Hit::new("secret-in-message").detail(format!("{} in the commit message", found.what))
        };
        Ok(secrets::recognisable(kept).into_iter().map(hit).collect())
    }

    fn text(&self, _: Role, text: &str, _: &Context) -> Hits {
        let hit = |found: Found| Hit::new("secret-in-call").detail(found.what);
        Ok(secrets::recognisable(text).into_iter().map(hit).collect())
    }
}
