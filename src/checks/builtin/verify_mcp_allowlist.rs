//! verify-mcp-allowlist, for files: every configured MCP server is on the allowlist, and is started with care.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::settings::{self, option_among, squashed};
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::hosts;
use crate::formats::mcp::{self, ALLOWLIST, Allowlist, Server, Standing};
use crate::formats::tree::{Entry, Node, Unreadable};
use crate::model::File;
use crate::shell::{self, Command, CommandLine};
use crate::util::text::listed;
use crate::util::words::WordGlobs;

/// Options of package runners and container engines that take a value, beyond those that the shell model knows.
const VALUE_OPTIONS: &str = "--default-index --extra-index-url --pip-args --cache --pid --ipc --uts --userns --cgroupns --dns";

/// Lists are space-separated globs in lower case.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VerifyMcpAllowlist {
    interpreters: WordGlobs,
    secret_names: WordGlobs,
    /// Names that only say where a secret is.
    pointer_names: WordGlobs,
    denied_options: WordGlobs,
    denied_variables: WordGlobs,
    /// By package, the first release without a known hole.
    minimum_versions: BTreeMap<String, String>,
}

/// The allowlist that this actor may rely on. One that is missing is empty.
pub struct Trusted(Result<Allowlist, Unreadable>);

impl Trusted {
    pub fn load(cx: &Context) -> Result<Self> {
        Ok(Self(cx.trusted(ALLOWLIST)?.map_or_else(
            || Ok(Allowlist::default()),
            |file| Allowlist::parse(file.text()),
        )))
    }

    pub fn refusal(&self, server: &Server) -> Option<Hit> {
        let (rule, why) = match self.0.as_ref().map(|list| list.standing(server)) {
            Ok(Standing::Approved) => return None,
            Ok(Standing::Unlisted) => ("mcp-unlisted", "is not on the allowlist".to_owned()),
            Ok(Standing::Altered) => (
                "mcp-altered",
                "is listed with another command, arguments or host".to_owned(),
            ),
            Err(fault) => (
                "mcp-allowlist-invalid",
                format!("cannot be approved: {ALLOWLIST}, {fault}"),
            ),
        };
        Some(Hit::new(rule).detail(format!("server `{}` {why}", server.name)))
    }
}

impl Check for VerifyMcpAllowlist {
    fn meta() -> Meta {
        Meta::builtin("verify-mcp-allowlist", &[Input::Files]).formerly(&["verify_mcp_allowlist"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "mcp-unlisted mcp-altered mcp-allowlist-invalid mcp-allowlist-grown \
                 mcp-unreadable mcp-unpinned mcp-shell-launcher mcp-insecure-url \
                 mcp-literal-secret mcp-denied-option mcp-denied-variable mcp-vulnerable-version \
                 mcp-enable-all mcp-enabled-unlisted",
        )
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        if file.path.eq_ignore_ascii_case(ALLOWLIST) {
            return allowlist_hits(file, cx);
        }
        let unreadable = |fault| Ok(vec![settings::unreadable("mcp-unreadable", file, &fault)]);
        let root = match settings::read(file).and_then(settings::without_repeats) {
            Ok(root) => root,
            Err(fault) => return unreadable(fault),
        };
        let entries = match mcp::declared(file.name(), &root) {
            Ok(entries) => entries.unwrap_or_default(),
            Err(fault) => return unreadable(fault),
        };
        let (enable_all, enabled) = (
            root.get("enableAllProjectMcpServers"),
            root.get("enabledMcpjsonServers"),
        );
        let mut hits = Vec::new();
        if enable_all.exists() && enable_all.canonical() != "false" {
            hits.push(
                Hit::new("mcp-enable-all")
                    .line(enable_all.line)
                    .key(enable_all.canonical()),
            );
        }
        if entries.is_empty() && enabled.is_null() {
            return Ok(hits);
        }
        let trusted = Trusted::load(cx)?;
        for name in enabled.one_or_many() {
            if !trusted
                .0
                .as_ref()
                .is_ok_and(|list| !list.named(name.text()).is_empty())
            {
                let hit =
                    Hit::new("mcp-enabled-unlisted").detail(format!("server `{}`", name.text()));
                hits.push(hit.line(name.line).key(name.text()));
            }
        }
        hits.extend(
            entries
                .into_iter()
                .flat_map(|entry| self.server_hits(entry, &trusted)),
        );
        // A finding quotes its line, and in a file of one line that would be the secret too.
        if hits
            .iter()
            .any(|hit| listed("mcp-literal-secret mcp-insecure-url", &hit.rule))
        {
            hits = hits.into_iter().map(Hit::unquoted).collect();
        }
        Ok(hits)
    }
}

fn allowlist_hits(file: &File, cx: &Context) -> Hits {
    let list = match Allowlist::parse(file.text()) {
        Ok(list) if cx.is_agent() => list,
        Ok(_) => return Ok(Vec::new()),
        Err(fault) => {
            return Ok(vec![settings::unreadable(
                "mcp-allowlist-invalid",
                file,
                &fault,
            )]);
        }
    };
    let committed = Trusted::load(cx)?.0.unwrap_or_default();
    let mut added: Vec<_> = list
        .approvals()
        .filter(|entry| !committed.named(&entry.name).contains(entry))
        .collect();
    added.sort_by_key(|entry| &entry.name);
    let hit = |entry: &mcp::Approval| {
        Hit::new("mcp-allowlist-grown")
            .detail(format!("server `{}`", entry.name))
            .key(format!("{entry:?}"))
    };
    Ok(added.into_iter().map(hit).collect())
}

impl VerifyMcpAllowlist {
    fn server_hits(&self, entry: &Entry, trusted: &Trusted) -> Vec<Hit> {
        let server = Server::read(&entry.key, &entry.node);
        let key = crate::util::text::sha256(format!("{}\n{}", entry.key, entry.node.canonical()));
        let name = crate::util::text::clip(&server.name, 80);
        let cautions = self.cautions(&server, &entry.node).into_iter();
        let cautions =
            cautions.map(|(rule, what)| Hit::new(rule).detail(format!("server `{name}`: {what}")));
        trusted
            .refusal(&server)
            .into_iter()
            .chain(cautions)
            .map(|hit| hit.line(entry.line).key(&key))
            .collect()
    }

    /// Rules, each with what it found. No value is quoted, since any may be a secret.
    fn cautions(&self, server: &Server, node: &Node) -> Vec<(&'static str, String)> {
        let mut found = Vec::new();
        let line = match &server.words[..] {
            [whole] => whole.clone(),
            words => words
                .iter()
                .map(|word| format!("'{}' ", word.replace('\'', r"'\''")))
                .collect::<Vec<_>>()
                .concat(),
        };
        for command in CommandLine::embedded(&line)
            .commands
            .iter()
            .filter(|command| command.place == shell::Place::Local)
        {
            let runs_code = self.interpreters.matches(&command.name)
                && command
                    .args
                    .iter()
                    .take(3)
                    .any(|arg| listed("-c -e -p -r --eval --print eval", &arg.text));
            if runs_code || shell::is_shell(&command.name) || command.is("cmd pwsh powershell") {
                found.push((
                    "mcp-shell-launcher",
                    format!("started through {}", command.name),
                ));
            }
            if fetched(command)
                .iter()
                .any(|source| !is_pinned(source, command.is("docker podman")))
            {
                found.push((
                    "mcp-unpinned",
                    format!("{} fetches whatever is newest", command.name),
                ));
            }
        }
        let words: Vec<&str> = server
            .words
            .iter()
            .flat_map(|word| word.split_whitespace())
            .collect();
        for (package, version) in words.iter().filter_map(|word| name_and_version(word)) {
            if let Some(minimum) = self
                .minimum_versions
                .get(&package.to_ascii_lowercase().replace('_', "-"))
                && numbers(version)
                    .zip(numbers(minimum))
                    .is_some_and(|(version, minimum)| version < minimum)
            {
                found.push((
                    "mcp-vulnerable-version",
                    format!("{package} is older than {minimum}"),
                ));
            }
        }
        found.extend(
            option_among(&self.denied_options, &words)
                .map(|option| ("mcp-denied-option", option.to_owned())),
        );
        for url in &server.urls {
            let is_encrypted = hosts::scheme(url)
                .is_some_and(|scheme| listed("https wss", &scheme.to_lowercase()));
            if !is_encrypted || url[hosts::authority_span(url)].contains('@') {
                found.push((
                    "mcp-insecure-url",
                    "its URL is not HTTPS, or holds a login".to_owned(),
                ));
            }
        }
        for (name, value, is_variable) in named_values(server, node) {
            if is_variable && self.denied_variables.matches(&name.to_ascii_lowercase()) {
                found.push(("mcp-denied-variable", name.to_owned()));
            }
            let plain = squashed(name);
            if self.secret_names.matches(&plain)
                && !self.pointer_names.matches(&plain)
                && is_literal(value)
            {
                found.push(("mcp-literal-secret", name.to_owned()));
            }
        }
        found
    }
}

/// Variables, headers and arguments as a name, a value, and whether it is a variable.
fn named_values<'s>(server: &'s Server, node: &'s Node) -> Vec<(&'s str, &'s str, bool)> {
    let tables = [
        node.get("env"),
        node.get("environment"),
        node.at(&["command", "env"]),
    ]
    .map(|table| (table, true));
    let tables = tables
        .into_iter()
        .chain(["headers", "http_headers"].map(|key| (node.get(key), false)));
    let mut values: Vec<_> = tables
        .flat_map(|(table, is_variable)| {
            table
                .entries()
                .iter()
                .map(move |entry| (&*entry.key, entry.node.text(), is_variable))
        })
        .collect();
    values.push(("bearer_token", node.get("bearer_token").text(), false));
    for (index, word) in server.words.iter().enumerate().skip(1) {
        let next = server
            .words
            .get(index + 1)
            .filter(|next| word.starts_with("--") && !next.starts_with('-'));
        let pair = word
            .split_once(['=', ':'])
            .or(next.map(|next| (word.as_str(), next.as_str())));
        let is_name = |name: &str| {
            name.chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        let pair = pair.filter(|(name, value)| is_name(name) && !value.starts_with('='));
        values.extend(
            pair.map(|(name, value)| (name, value, !name.starts_with('-') && word.contains('='))),
        );
    }
    values
}

fn is_literal(value: &str) -> bool {
    let value = value.trim();
    let refers = ["$", "{env:", "{file:", "{{"]
        .iter()
        .any(|mark| value.contains(mark));
    let is_placeholder = value.starts_with(['<', '%']) && value.ends_with(['>', '%']);
    !value.is_empty() && !refers && !is_placeholder && !listed("true false 0 1 none", value)
}

/// The packages or the image that this command downloads and runs.
fn fetched(command: &Command) -> Vec<String> {
    let args = command.parse_with(VALUE_OPTIONS);
    let (subcommands, naming_options) =
        match (command.name.as_str(), args.operand(0), args.operand(1)) {
            ("npx" | "bunx" | "pnpx", ..) => (0, "-p --package"),
            ("npm" | "bun", "exec" | "x", _) | ("pnpm" | "yarn", "dlx", _) => (1, "-p --package"),
            ("uvx", ..) => (0, "--from"),
            ("uv", "tool", "run") => (2, "--from"),
            ("pipx", "run", _) => (1, "--spec"),
            ("docker" | "podman", "run", _) => (1, ""),
            ("docker" | "podman", "container", "run") => (2, ""),
            _ => {
                let from_git = command
                    .args
                    .iter()
                    .filter(|arg| !command.launches && arg.text.starts_with("git+"));
                return from_git.map(|arg| arg.text.clone()).collect();
            }
        };
    let values = |spellings: &str| -> Vec<String> {
        let own = args
            .options
            .iter()
            .filter(|option| option.position <= subcommands && option.is(spellings));
        own.filter_map(|option| Some(option.value.as_ref()?.text.clone()))
            .collect()
    };
    let mut sources = values(naming_options);
    if sources.is_empty() {
        sources.extend(args.operands.get(subcommands).map(|word| word.text.clone()));
    }
    [sources, values("--with")].concat()
}

fn is_pinned(source: &str, is_image: bool) -> bool {
    let is_hex = |text: &str, length: usize| {
        text.len() == length && text.bytes().all(|digit| digit.is_ascii_hexdigit())
    };
    if is_image {
        source
            .split_once("@sha256:")
            .is_some_and(|(_, digest)| is_hex(digest, 64))
    } else if source.starts_with(['.', '/']) || source.starts_with("file:") {
        true
    } else if source.contains(':') || (source.contains('/') && !source.starts_with('@')) {
        source
            .split(['@', '#', '&'])
            .skip(1)
            .any(|part| is_hex(part, 40))
    } else {
        // To npm, `1.2` is a range.
        let least = if source.contains("==") { 1 } else { 3 };
        name_and_version(source)
            .and_then(|(_, version)| numbers(version))
            .is_some_and(|parts| parts.len() >= least)
    }
}

fn name_and_version(source: &str) -> Option<(&str, &str)> {
    let (name, version) = source
        .split_once("==")
        .or_else(|| source.rsplit_once('@'))?;
    Some((name.rsplit('=').next()?.split('[').next()?, version))
}

/// The leading numbers of one exact version; nothing for a tag or a range.
fn numbers(version: &str) -> Option<Vec<u64>> {
    let release = version
        .trim_start_matches(['v', '='])
        .split(['-', '+'])
        .next()?;
    let is_range = version.contains(['*', ' ', '|', ','])
        || release.split('.').any(|part| listed("x X", part));
    let leading = |part: &str| {
        part.split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    Some(release.split('.').map_while(leading).collect::<Vec<_>>())
        .filter(|parts| !is_range && !parts.is_empty())
}
