//! MCP servers as each client's settings declare them, and the repository's list of approved ones.

use std::collections::HashMap;

use serde::Deserialize;

use super::hosts::{Host, HostList};
use super::tree::{Entry, Node, Unreadable};

pub const ALLOWLIST: &str = ".chock/mcp-allowlist.json";

const SECTIONS: [&str; 4] = ["mcpServers", "servers", "mcp_servers", "context_servers"];
const URL_KEYS: [&str; 3] = ["url", "httpUrl", "serverUrl"];

#[derive(Debug, Clone, Default)]
pub struct Server {
    pub name: String,
    /// The launcher and its arguments.
    pub words: Vec<String>,
    pub urls: Vec<String>,
}

impl Server {
    /// `command` is a string, a list, or Zed's object with a `path`.
    pub fn read(name: &str, node: &Node) -> Self {
        let command = node.get("command");
        let parts = if command.is_map() {
            [command.get("path"), command.get("args")]
        } else {
            [command, node.get("args")]
        };
        let extra = command.is_map().then(|| node.get("args"));
        let word = |node: &Node| {
            node.as_str()
                .map_or_else(|| node.canonical(), str::to_owned)
        };
        let mut words: Vec<String> = parts
            .into_iter()
            .chain(extra)
            .flat_map(Node::one_or_many)
            .map(word)
            .collect();
        words.drain(..gateway_words(&words).unwrap_or(0));
        Self {
            name: name.to_owned(),
            words,
            urls: URL_KEYS
                .iter()
                .flat_map(|key| node.get(key).one_or_many())
                .map(word)
                .collect(),
        }
    }
}

/// How many of these words are chock's gateway, standing in front of the server's own command.
pub fn gateway_words(words: &[String]) -> Option<usize> {
    let is_chock = |program: &str| {
        program
            .rsplit(['/', '\\'])
            .next()
            .is_some_and(|name| name.trim_end_matches(".exe") == "chock")
    };
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [program, "gateway", "run", "--", _, ..] if is_chock(program) => Some(4),
        [program, "gateway", "run", "--repo", _, "--", _, ..] if is_chock(program) => Some(6),
        _ => None,
    }
}

/// The entries that declare servers in a file of this name, or nothing when it has no place for any.
pub fn declared<'n, 't>(
    file_name: &str,
    root: &'n Node<'t>,
) -> Result<Option<Vec<&'n Entry<'t>>>, Unreadable> {
    let name = file_name.to_ascii_lowercase();
    let own = if name.starts_with("opencode.") {
        root.get("mcp")
    } else {
        root.at(&["mcp", "servers"])
    };
    let sections: Vec<_> = SECTIONS
        .iter()
        .map(|key| root.get(key))
        .chain([own])
        .filter(|node| !node.is_null())
        .collect();
    if let Some(odd) = sections.iter().find(|section| !section.is_map()) {
        return Err(Unreadable::new(
            odd.line,
            "the servers are not a map by name",
        ));
    }
    // A plugin's `.mcp.json` has its servers at the top.
    let starts_something = |node: &Node| {
        URL_KEYS
            .iter()
            .chain(&["command"])
            .any(|key| node.get(key).exists())
    };
    let at_top = root.entries().iter().filter(|entry| {
        name == ".mcp.json" && !SECTIONS.contains(&&*entry.key) && starts_something(&entry.node)
    });
    let entries: Vec<_> = sections
        .iter()
        .flat_map(|section| section.entries())
        .chain(at_top)
        .collect();
    Ok((!sections.is_empty() || !entries.is_empty()).then_some(entries))
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Approval {
    pub name: String,
    launcher: Option<String>,
    /// The arguments, with one space between each two.
    spec: Option<String>,
    url_host: Option<String>,
}

impl Approval {
    fn hosts(&self) -> Option<HostList> {
        HostList::of([self.url_host.as_deref()?]).ok()
    }

    fn is_sound(&self) -> bool {
        let is_local = self
            .launcher
            .as_ref()
            .is_some_and(|launcher| !launcher.is_empty())
            && self.url_host.is_none();
        let is_remote = self.launcher.is_none() && self.spec.is_none() && self.hosts().is_some();
        !self.name.is_empty() && (is_local || is_remote)
    }

    fn starts(&self, words: &[String]) -> bool {
        let parts = self
            .launcher
            .iter()
            .chain(self.spec.iter().filter(|spec| !spec.is_empty()));
        self.launcher.is_some()
            && parts.map(String::as_str).collect::<Vec<_>>().join(" ") == words.join(" ")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Approved,
    Unlisted,
    /// Listed, but with another command, arguments or host.
    Altered,
}

#[derive(Debug, Clone, Default)]
pub struct Allowlist(HashMap<String, Vec<Approval>>);

impl Allowlist {
    pub fn parse(text: &str) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Stored {
            servers: Vec<Approval>,
        }
        let shape = r#"not of the form {"servers": [{"name", "launcher", "spec"} or {"name", "url_host"}]}"#;
        let stored: Stored =
            serde_json::from_str(text).map_err(|fault| Unreadable::new(fault.line(), shape))?;
        let mut list = Self::default();
        for approval in stored.servers {
            if !approval.is_sound() {
                return Err(Unreadable::new(1, shape));
            }
            list.0
                .entry(approval.name.clone())
                .or_default()
                .push(approval);
        }
        Ok(list)
    }

    pub fn approvals(&self) -> impl Iterator<Item = &Approval> {
        self.0.values().flatten()
    }

    pub fn named(&self, name: &str) -> &[Approval] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn standing(&self, server: &Server) -> Standing {
        let approvals = self.named(&server.name);
        let is_listed_host = |host: Host| {
            approvals
                .iter()
                .filter_map(Approval::hosts)
                .any(|hosts| hosts.allows(&host))
        };
        if approvals.is_empty() {
            Standing::Unlisted
        } else if (server.words.is_empty()
            || approvals
                .iter()
                .any(|approval| approval.starts(&server.words)))
            && server
                .urls
                .iter()
                .all(|url| Host::of_url(url).is_some_and(is_listed_host))
        {
            Standing::Approved
        } else {
            Standing::Altered
        }
    }
}
