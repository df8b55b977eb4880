//! The MCP servers of a client's settings: what they run, where they are, and what they may do unasked.

use serde::{Deserialize, Serialize};

use super::super::analyser::{Reading, Spot};
use crate::formats::hosts::{self, Host};
use crate::formats::mcp::Server;
use crate::formats::tree::{self, Entry};
use crate::util::text::{self, listed};
use crate::util::words::Words;

const UNPINNED: &str = "supply-mcp-unpinned-package";
const SECTIONS: &str = "mcpServers mcp_servers servers";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Servers {
    /// Programs that fetch a package and run it. `pipx` counts with `run`.
    launchers: Words,
    /// Their options whose value is the package.
    package_options: Words,
    /// Their other options that take a value.
    value_options: Words,
    approval_keys: Words,
    /// A tool changes things if a word of its name starts with one of these.
    verbs: Words,
}

impl Servers {
    pub fn judge(&self, reading: &Reading) -> Vec<(&'static str, Spot)> {
        let text = reading.file.text();
        let root = match if reading.is("json") {
            tree::json(text)
        } else {
            tree::toml(text)
        } {
            Ok(root) => root,
            // Keyed by the whole text: any edit to a file that cannot be read may have added anything.
            Err(fault) => {
                return vec![(
                    UNPINNED,
                    Spot {
                        line: fault.line,
                        key: text.to_owned(),
                        shown: format!("unreadable: {}", fault.reason),
                    },
                )];
            }
        };
        let mut found = Vec::new();
        root.walk(&mut |path, node| {
            if path.last().is_some_and(|key| listed(SECTIONS, key)) {
                node.entries()
                    .iter()
                    .for_each(|entry| self.server(entry, &mut found));
            }
        });
        found
    }

    fn server(&self, entry: &Entry, found: &mut Vec<(&'static str, Spot)>) {
        let server = Server::read(&entry.key, &entry.node);
        let spot = |line: usize, what: &str| Spot::keyed(line, &format!("{}: {what}", server.name));
        let line_of = |keys: &str| {
            entry
                .node
                .entries()
                .iter()
                .find(|field| listed(keys, &field.key))
                .map_or(entry.line, |field| field.line)
        };
        let package = self
            .package(&server.words)
            .filter(|(launcher, package)| is_floating(launcher, package));
        found.extend(package.map(|(_, package)| (UNPINNED, spot(line_of("command"), package))));
        for url in server.urls.iter().filter(|url| {
            hosts::scheme(url).is_some_and(|scheme| scheme.eq_ignore_ascii_case("http"))
        }) {
            let authority = &url[hosts::authority_span(url)];
            let (name, _) = hosts::split_port(authority.rsplit('@').next().unwrap_or(authority));
            if !Host::is_plain_loopback(name) {
                found.push((
                    "supply-mcp-remote-http",
                    spot(line_of("url serverUrl httpUrl"), &format!("http://{name}")),
                ));
            }
        }
        let approvals = entry
            .node
            .entries()
            .iter()
            .filter(|field| self.approval_keys.has(&field.key));
        let tools = approvals
            .flat_map(|field| field.node.one_or_many())
            .filter(|tool| self.changes_things(tool.text()));
        found.extend(tools.map(|tool| {
            (
                "approval-mcp-autoapprove-write-tools",
                spot(tool.line, tool.text()),
            )
        }));
    }

    /// The launcher among these words, and what it fetches. A wrapper such as `cmd /c` may come first.
    fn package<'w>(&self, words: &'w [String]) -> Option<(&'w str, &'w str)> {
        let mut words = words.iter().flat_map(|word| word.split_whitespace());
        let program = |word: &'w str| {
            word.rsplit(['/', '\\'])
                .next()
                .and_then(|name| name.split('.').next())
                .unwrap_or(word)
        };
        let launcher = words
            .by_ref()
            .map(program)
            .find(|name| self.launchers.has(name))?;
        if launcher == "pipx" {
            words.find(|word| *word == "run")?;
        }
        while let Some(word) = words.next() {
            let (option, value) = word
                .split_once('=')
                .map_or((word, None), |(option, value)| (option, Some(value)));
            // To uvx, `-p` is the Python to use.
            let is_package =
                self.package_options.has(option) && (option != "-p" || launcher != "uvx");
            if !word.starts_with('-') {
                return Some((launcher, word));
            } else if is_package {
                return Some((launcher, value.or_else(|| words.next())?));
            } else if self.value_options.has(word) {
                words.next();
            }
        }
        None
    }

    fn changes_things(&self, tool: &str) -> bool {
        let (mut spaced, mut previous) = (String::new(), ' ');
        for c in text::clip(tool, 200).chars() {
            spaced.extend(
                (c.is_uppercase() && !previous.is_uppercase())
                    .then_some(' ')
                    .into_iter()
                    .chain(c.to_lowercase()),
            );
            previous = c;
        }
        let mut words = spaced.split(|c: char| !c.is_alphanumeric());
        tool == "*" || words.any(|word| self.verbs.iter().any(|verb| word.starts_with(verb)))
    }
}

/// Paths, URLs and `@latest` are left to other rules.
fn is_floating(launcher: &str, package: &str) -> bool {
    if package.starts_with(['.', '/', '~', '$'])
        || package.contains([':', '\\'])
        || package.ends_with("@latest")
    {
        return false;
    }
    let version = package
        .rsplit_once("==")
        .or_else(|| package.rsplit_once('@'));
    !version.is_some_and(|(name, version)| {
        let numbers: Vec<&str> = version.trim_start_matches('v').split('.').collect();
        // To npm, `1.2` is a range.
        let least = if listed("uvx pipx", launcher) { 1 } else { 3 };
        !name.is_empty()
            && numbers.len() >= least
            && numbers
                .iter()
                .take(3)
                .all(|part| part.starts_with(|c: char| c.is_ascii_digit()))
    })
}
