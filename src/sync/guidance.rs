//! The config's `guidance_mcp`: registers `chock mcp` with the agents that keep their MCP servers in the repository.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::json::{self, Document};
use super::managed::Managed;
use crate::agents::Agent;
use crate::util::private;

const SERVER: &str = "chock";
/// An agent, its file and the key that lists servers there.
const PLACES: [(&str, &str, &str); 4] = [
    ("claude", ".mcp.json", "mcpServers"),
    ("cursor", ".cursor/mcp.json", "mcpServers"),
    ("copilot", ".vscode/mcp.json", "servers"),
    ("gemini", ".gemini/settings.json", "mcpServers"),
];

/// Only an entry that runs `chock mcp` under our name is ours to take out.
fn without_server(text: &str, key: &str) -> Result<String> {
    let document = Document::parse(text)?;
    let Some(servers) = document.top.object_value(key) else {
        return Ok(text.to_owned());
    };
    let args = servers
        .object_value(SERVER)
        .and_then(|server| server.array_value("args"));
    let is_ours = args.is_some_and(
        |args| matches!(&args.elements()[..], [only] if only.to_string() == "\"mcp\""),
    );
    let Some(entry) = servers.get(SERVER).filter(|_| is_ours) else {
        return Ok(text.to_owned());
    };
    entry.remove();
    if let Some(list) = document
        .top
        .get(key)
        .filter(|_| servers.properties().is_empty())
    {
        list.remove();
    }
    Ok(if document.top.properties().is_empty() {
        String::new()
    } else {
        document.text()
    })
}

/// `wanted_by` is empty when the setting is off. A file that neither has nor should have the server is left out.
pub fn files(root: &Path, wanted_by: &[&Agent]) -> Vec<Managed> {
    let file = |(agent, path, key): (&str, &'static str, &'static str)| {
        let wanted = wanted_by.iter().any(|wired| wired.id == agent);
        let has_it = |text: &str| {
            text.contains("\"chock\"") && without_server(text, key).is_ok_and(|bare| bare != text)
        };
        let add = move |text: &str| {
            let ours = json!({key: {SERVER: {"command": "chock", "args": ["mcp"]}}});
            match text {
                "" => crate::util::text::pretty(&ours),
                _ if without_server(text, key)? != text => Ok(text.to_owned()),
                _ => json::merged(text, &ours),
            }
        };
        (wanted || private::read(&root.join(path)).is_some_and(|text| has_it(&text)))
            .then(|| Managed::new(path, wanted, add, move |text| without_server(text, key)))
    };
    PLACES.into_iter().filter_map(file).collect()
}
