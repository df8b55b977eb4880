//! `block-unapproved-egress`: data may leave the machine only for a host on the allowlist.
//!
//! `http` and `transfers` say what a command sends and where; this module holds that against the list.

mod code;
mod github;
mod http;
mod settings;
#[cfg(test)]
mod tests;
mod transfers;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::git_remotes::{self, Remotes};
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::hosts::{self, Host, HostList};
use crate::pattern::Pattern;
use crate::shell::{self, Command, CommandLine, Place, Source, Word, inline_code};
use crate::util::lazy::Lazy;
use crate::util::paths;
use crate::util::text::listed;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnapprovedEgress {
    /// The list in force while the repository has no allowlist file.
    builtin_hosts: Lazy<Vec<String>>,
    /// What marks code as using the network, by the space-separated names of its interpreters.
    network_code: Lazy<BTreeMap<String, Vec<Pattern>>>,
}

/// The part of an address that names a machine, which only running the line may tell.
#[derive(Clone)]
struct Destination {
    /// Without login and port.
    name: Word,
    host: Option<Host>,
}

impl Destination {
    /// From `[login@]host[:port]`.
    fn new(authority: &Word) -> Self {
        let text = masked(authority);
        let start = text.rfind('@').map_or(0, |at| at + 1);
        let (name, port) = hosts::split_port(&text[start..]);
        let (open, close) = if name.contains(':') && !name.starts_with('[') {
            ("[", "]")
        } else {
            ("", "")
        };
        let known = format!(
            "{}{open}{name}{close}:{}",
            &text[..start],
            port.replace('$', "")
        );
        Self {
            name: authority.slice(start..start + name.len()),
            host: Host::of_authority(&known),
        }
    }

    fn of_url(url: &Word) -> Self {
        Self::new(&url.slice(hosts::authority_span(&masked(url))))
    }

    /// From a URL or `[login@]host:path`; nothing for a local path.
    fn of_remote_path(path: &Word) -> Option<Self> {
        git_remotes::remote_authority(&masked(path))
            .map(|authority| Self::new(&path.slice(authority)))
    }

    fn is_loopback(&self) -> bool {
        self.host.is_some() && Host::is_plain_loopback(&self.name.text)
    }

    /// The way to list it, where it has a name that a list can hold.
    fn advice(&self, rule: &str) -> String {
        let instead = match rule {
            "git-remote" => {
                "Push to a remote that the repository has, as in `git push origin HEAD`."
            }
            "data-in-url" => {
                "A variable or a command's output in a URL is data sent to that host, so write the URL out in full."
            }
            _ => "Only listed hosts may be sent data; plain downloads pass.",
        };
        self.host.as_ref().map_or_else(String::new, |host| {
            let host = host.as_str().trim_matches(['[', ']']);
            format!(
                "{instead} If {host} is trusted, ask a person to run `chock allow --host {host}`."
            )
        })
    }

    fn is_one_variable(&self) -> bool {
        matches!(
            self.name.sole_expansion(),
            Some(Source::Variable(_) | Source::Other)
        )
    }

    /// Data spliced into a name leaves with the DNS query, whoever answers it.
    fn is_computed(&self) -> bool {
        !self.name.is_literal() && !self.is_one_variable()
    }
}

/// The word's text with each unknown byte as `$`, so that the likes of `$@` and `$?` are not taken for delimiters.
fn masked(word: &Word) -> String {
    let unknown = word
        .expansions
        .iter()
        .map(|expansion| "$".repeat(expansion.span.len()))
        .chain([String::new()]);
    word.literal_parts()
        .zip(unknown)
        .flat_map(|(literal, unknown)| [literal.to_owned(), unknown])
        .collect()
}

/// A rule that a command breaks.
enum Breach {
    /// Unless the destination is on the list.
    IfUnlisted(&'static str, Destination),
    /// Whatever the list, with what was found.
    Always(&'static str, String),
}

/// What the commands read so far tell about the line.
struct Line<'s> {
    script: &'s CommandLine,
    /// A proxy variable has been assigned, which takes effect without `export` if the session already exports it.
    proxy_is_set: bool,
    /// The first word after each backtick, since the model does not say how a substitution was written.
    backticked: HashSet<&'s str>,
    typed: github::Typed<'s>,
}

impl Line<'_> {
    /// What holds for every program that resolves a name.
    fn lookups(&self, command: &Command, destinations: &[Destination]) -> Vec<Breach> {
        let mut substituted = command
            .args
            .iter()
            .flat_map(|word| self.script.sources(word));
        let has_backticks = !self.backticked.is_empty()
            && substituted.any(|source| self.backticked.contains(source.program.text.as_str()));
        let unknown = destinations
            .iter()
            .filter(|destination| !destination.name.is_literal())
            .map(|destination| {
                let rule = if destination.is_computed() {
                    "computed-host"
                } else {
                    "variable-host"
                };
                Breach::Always(rule, format!("contacts {}", destination.name.text))
            });
        unknown
            .chain(
                has_backticks.then(|| Breach::Always("computed-host", "is given backticks".into())),
            )
            .collect()
    }
}

impl UnapprovedEgress {
    fn builtin_list(&self) -> Result<HostList> {
        HostList::of(self.builtin_hosts.iter().map(String::as_str))
    }

    /// The first sign that this interpreter's code uses the network.
    fn network_call(&self, command: &Command, code: &str) -> Result<Option<String>> {
        let first = self
            .network_code
            .iter()
            .filter(|(programs, _)| listed(programs, shell::family(&command.name)))
            .flat_map(|(_, patterns)| patterns)
            .find_map(|pattern| pattern.find(code).transpose());
        Ok(first.transpose()?.map(|span| code[span].to_owned()))
    }

    fn breaches(&self, command: &Command, line: &Line, remotes: &Remotes) -> Result<Vec<Breach>> {
        let mut found = transfers::device_sockets(command);
        found.extend(settings::rewrite(command));
        match command.name.as_str() {
            "git" => found.extend(transfers::git(command, line.script, remotes)?),
            "gh" => found.extend(github::upload(command, &line.typed, remotes)?),
            _ => found.extend(
                http::breaches(command, line)
                    .into_iter()
                    .chain(transfers::breaches(command, line)),
            ),
        }
        // As one text, since Ruby and Perl load their modules by options.
        let words = inline_code(command);
        if !words.is_empty() {
            let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
            let code = texts.join("\n");
            let mut call = self.network_call(command, &code)?;
            if call.is_some()
                && let Some(rest) = code::without_local_requests(&code)
            {
                call = self.network_call(command, &rest)?;
            }
            found.extend(call.map(|call| Breach::Always("network-code", format!("runs `{call}`"))));
        }
        Ok(found)
    }

    fn hits(
        &self,
        script: &CommandLine,
        cx: &Context,
        is_judged: impl Fn(&&Command) -> bool,
    ) -> Hits {
        let dir = script
            .commands
            .first()
            .map_or(cx.root(), |command| Path::new(&command.origin().dir));
        let committed = |file: &Path| {
            let (root, file) = (paths::slashed(cx.root()), paths::slashed(file));
            let head = cx.committed(paths::below(&root, &file)?).ok()??;
            HostList::parse(head.text()).ok()
        };
        let list = LazyCell::new(|| {
            HostList::governing(dir, committed)?.map_or_else(|| self.builtin_list(), Ok)
        });
        let has_gh = script.commands.iter().any(|command| command.name == "gh");
        let remotes = Remotes::of(cx);
        let backticked = script
            .text
            .split('`')
            .skip(1)
            .step_by(2)
            .filter_map(|body| body.split_whitespace().next());
        let mut line = Line {
            script,
            proxy_is_set: false,
            backticked: backticked.collect(),
            typed: github::Typed::new(script),
        };
        let mut hits = Vec::new();
        for command in script.commands.iter().filter(is_judged) {
            line.proxy_is_set |= command.name.is_empty()
                && command
                    .sets
                    .iter()
                    .any(|(name, value)| http::sets_proxy(name, value));
            // Inside a container a name without a dot is another service on the container's own network.
            let is_neighbour = |host: &Host| {
                command.place == Place::Container
                    && !host.is_address()
                    && !host.as_str().contains('.')
            };
            // The arguments are never quoted: they are the data that must not get out.
            let hit = |rule, what: &str| {
                let program = if command.name.is_empty() {
                    "the shell"
                } else {
                    &command.name
                };
                Hit::in_command(rule, command, "").detail(format!("{program} {what}"))
            };
            for breach in self.breaches(command, &line, &remotes)? {
                match breach {
                    Breach::Always(rule, what) => hits.push(hit(rule, &what)),
                    Breach::IfUnlisted(_, to) if to.is_loopback() => {}
                    Breach::IfUnlisted(rule, to) => match (&*list, &to.host) {
                        (Err(cause), _) => {
                            hits.push(Hit::new("unusable-allowlist").detail(format!("{cause:#}")))
                        }
                        (Ok(list), Some(host)) if list.allows(host) || is_neighbour(host) => {}
                        (Ok(_), _) => {
                            let what = format!("reaches {}, which is not listed", to.name.text);
                            hits.push(hit(rule, &what).advice(to.advice(rule)))
                        }
                    },
                }
            }
            if has_gh {
                line.typed.note(command);
            }
        }
        Ok(hits)
    }
}

impl Check for UnapprovedEgress {
    fn meta() -> Meta {
        Meta::builtin("block-unapproved-egress", &[Input::Command])
            .formerly(&["block_unapproved_egress"])
            .params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        let mut rules = Rule::all(
            "upload data-in-url transfer git-remote computed-host curl-config bucket-upload \
                 rewrites-settings unusable-allowlist data-in-header variable-host detour session \
                 gh-upload network-code",
        );
        rules.extend(Rule::since(2, "listening-shell"));
        rules
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        let mut hits = self.hits(script, cx, |_| true)?;
        // `$(pwd)` in a request is data that leaves, though the line tells what it is. As a path to copy to it is local.
        if let Some(unfilled) = script.with_outputs_unfilled() {
            hits.extend(self.hits(&unfilled, cx, |command| !command.is("scp rsync git"))?);
        }
        Ok(hits)
    }

    fn validate(&self) -> Result<()> {
        self.builtin_list().map(drop)
    }
}
