//! verify-mcp-allowlist, for commands: an agent adds no MCP server by a client's CLI or by a write from the shell.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::checks::builtin::settings;
use crate::checks::builtin::verify_mcp_allowlist::Trusted;
use crate::formats::mcp::{self, Server};
use crate::formats::{hosts, tree};
use crate::shell::{self, Access, Command, CommandLine, Use, Word};
use crate::util::globs::Glob;
use crate::util::text::{base_name, entries_like, listed};
use crate::util::words::Words;

const VALUE_OPTIONS: &str = "-s --scope -t --transport -e --env -H --header --timeout --description --include-tools \
    --exclude-tools --bearer-token-env-var --client-id --callback-port";

/// Lists are space-separated, in lower case.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct McpGuard {
    clients: Words,
    /// The ends of the paths of files that hold MCP servers and nothing else.
    configs: Words,
    /// Files and folders that no command may change.
    protected: Words,
}

impl Check for McpGuard {
    fn meta() -> Meta {
        Meta::builtin("mcp-guard", &[Input::Command]).formerly(&["mcp_guard"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "mcp-unlisted mcp-altered mcp-allowlist-invalid mcp-unseen-servers \
                 mcp-protected-file mcp-inline-code",
        )
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        let mut hits = Vec::new();
        let mut servers = Vec::new();
        for command in &script.commands {
            let refuse =
                |rule, what: &str| Hit::new(rule).detail(format!("{} {what}", command.name).trim());
            if command.is(&self.clients) {
                match added(command) {
                    Some(Some(server)) => servers.push(server),
                    Some(None) => hits.push(refuse(
                        "mcp-unseen-servers",
                        "adds servers that the line does not show",
                    )),
                    None => {}
                }
            }
            for access in command.accesses().iter().filter(|access| access.changes()) {
                if is_among(&self.protected, access) {
                    hits.push(refuse(
                        "mcp-protected-file",
                        &format!("changes {}", access.word.text),
                    ));
                } else if is_among(&self.configs, access) {
                    match written(command, access) {
                        Some(shown) => servers.extend(shown),
                        None => hits.push(refuse(
                            "mcp-unseen-servers",
                            &format!("changes {}", access.word.text),
                        )),
                    }
                }
            }
            if let Some(name) = self.named_by_inline_code(command) {
                hits.push(refuse(
                    "mcp-inline-code",
                    &format!("runs code that names {name}"),
                ));
            }
        }
        if !servers.is_empty() {
            let trusted = Trusted::load(cx)?;
            hits.extend(servers.iter().filter_map(|server| trusted.refusal(server)));
        }
        Ok(hits)
    }
}

impl McpGuard {
    fn named_by_inline_code(&self, command: &Command) -> Option<&str> {
        let words = shell::inline_code(command);
        if words.is_empty() {
            return None;
        }
        let code = words
            .iter()
            .map(|word| word.text.to_ascii_lowercase())
            .collect::<Vec<_>>()
            .join(" ");
        let in_a_name = |c: char| c.is_alphanumeric() || "._-~".contains(c);
        let names = self.configs.iter().chain([mcp::ALLOWLIST]).map(base_name);
        names.into_iter().find(|name| {
            code.split(|c| !in_a_name(c))
                .any(|word| word.trim_end_matches('.') == *name)
        })
    }
}

/// Whether the path ends in one of `ends` or lies below one.
fn is_among(ends: &str, access: &Access) -> bool {
    let path = access.path.to_ascii_lowercase();
    // Windows drops a name's trailing dots and spaces, and `::$DATA` is the file itself.
    let path = path
        .trim_end_matches("::$data")
        .trim_end_matches(['.', ' ']);
    let is_named = |slash: usize| {
        entries_like(ends, &path[slash + 1..])
            .any(|end| crate::util::paths::below(end, &path[slash + 1..]).is_some())
    };
    // A wildcard alone means "whatever is here", and does not single these files out.
    let is_telling_glob = access.word.is_glob
        && base_name(path)
            .split(['*', '?', '['])
            .next()
            .is_some_and(|lead| lead.len() > 1);
    let may_expand_to = |end: &str| {
        end.rsplit('/')
            .zip(path.rsplit('/'))
            .all(|(name, glob)| Glob::matches_once(glob, name))
    };
    memchr::memchr_iter(b'/', path.as_bytes()).any(is_named)
        || (is_telling_glob && ends.split_ascii_whitespace().any(may_expand_to))
}

/// The servers of the file as this command would leave it, when the line shows all of its text.
fn written(command: &Command, access: &Access) -> Option<Vec<Server>> {
    let content = match command.name.as_str() {
        _ if access.how != Use::Write => None,
        "tee" | "sponge" | "out-file" => command.stdin.as_deref().cloned(),
        "set-content" => command
            .parsed()
            .value("-value")
            .or(command.parsed().operands.get(1))
            .cloned(),
        _ => command.printed(),
    };
    let content = content.filter(Word::is_literal)?;
    let root = tree::json(&content.text)
        .and_then(settings::without_repeats)
        .ok()?;
    let entries = mcp::declared(base_name(&access.path), &root).ok()??;
    Some(
        entries
            .iter()
            .map(|entry| Server::read(&entry.key, &entry.node))
            .collect(),
    )
}

/// Nothing unless this is a client's `mcp add`; then the server, if the line shows it.
#[expect(
    clippy::option_option,
    reason = "the two absences are told apart at the only call"
)]
fn added(command: &Command) -> Option<Option<Server>> {
    let mut words = command
        .args
        .iter()
        .map(|arg| arg.text.as_str())
        .skip_while(|word| *word != "mcp")
        .skip(1)
        .peekable();
    let (mut operands, mut urls) = (Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        let (option, attached) = word
            .split_once('=')
            .map_or((word, None), |(option, value)| (option, Some(value)));
        match option {
            "--" => operands.extend(words.by_ref()),
            "-h" | "--help" if operands.len() < 3 => return None,
            "--url" => urls.extend(attached.or_else(|| words.next()).map(str::to_owned)),
            _ if listed(VALUE_OPTIONS, option) => {
                attached.or_else(|| words.next());
                // Variables and headers may come several to one option.
                let is_another = |next: &&str| {
                    !next.starts_with('-') && (next.contains(": ") || is_assignment(next))
                };
                while listed("-e --env -H --header", option) && words.next_if(is_another).is_some()
                {
                }
            }
            // After the subcommand, the name and the launcher, an unknown option is the server's own.
            _ if word.starts_with('-') && operands.len() < 3 => {}
            _ => operands.push(word),
        }
    }
    let server = match operands[..] {
        ["add", name, url] if hosts::scheme(url).is_some() => {
            urls.push(url.to_owned());
            Some(Server {
                name: name.to_owned(),
                words: Vec::new(),
                urls,
            })
        }
        ["add", name, ref launch @ ..] if !launch.is_empty() || !urls.is_empty() => Some(Server {
            name: name.to_owned(),
            words: launch.iter().map(|word| (*word).to_owned()).collect(),
            urls,
        }),
        ["add-json", name, json] => tree::json(json)
            .and_then(settings::without_repeats)
            .ok()
            .map(|entry| Server::read(name, &entry)),
        ["add" | "add-json" | "add-from-claude-desktop", ..] => None,
        _ => return None,
    };
    Some(server)
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=')
        .is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}
