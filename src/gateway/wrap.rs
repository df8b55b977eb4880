//! Puts the gateway in front of the stdio servers of an MCP config file, and takes it away again.

use anyhow::{Result, anyhow};
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp};

use crate::formats::mcp;
use crate::sync::json::Document;
use crate::sync::managed::Managed;

/// `launch` is the program and the arguments that go before the server's own command.
pub fn file(path: String, wanted: bool, launch: Vec<String>) -> Managed {
    Managed::new(
        path,
        wanted,
        move |text| rewrite(text, |server| wrap(server, &launch)),
        |text| rewrite(text, unwrap),
    )
}

/// The names of the servers that the gateway is not in front of: remote ones, and those whose command is not a string.
pub fn unwrapped(text: &str) -> Result<Vec<String>> {
    let document = Document::parse(text)?;
    let is_bare = |server: &CstObjectProp| {
        server
            .object_value()
            .is_some_and(|server| own_command_at(&server).is_none())
    };
    Ok(servers(&document)?
        .into_iter()
        .filter(is_bare)
        .filter_map(|server| server.decoded_name())
        .collect())
}

fn rewrite(text: &str, edit: impl Fn(&CstObject) -> Option<()>) -> Result<String> {
    let document = Document::parse(text)?;
    servers(&document)?
        .iter()
        .filter_map(CstObjectProp::object_value)
        .for_each(|server| _ = edit(&server));
    Ok(document.text())
}

fn servers(document: &Document) -> Result<Vec<CstObjectProp>> {
    // Claude Code's own file also has a list for each project.
    let projects = document
        .top
        .object_value("projects")
        .map(|projects| projects.properties())
        .unwrap_or_default();
    let lists: Vec<CstObject> = [Some(document.top.clone()), document.top.object_value("mcp")]
        .into_iter()
        .chain(projects.iter().map(CstObjectProp::object_value))
        .flatten()
        .flat_map(|holder| ["mcpServers", "servers"].map(|key| holder.object_value(key)))
        .flatten()
        .collect();
    if lists.is_empty() {
        return Err(anyhow!(
            "1: it has no `mcpServers` or `servers` object, so it was left untouched"
        ));
    }
    Ok(lists.iter().flat_map(CstObject::properties).collect())
}

fn string_of(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

/// For a wrapped server, the index of its own command among the arguments.
fn own_command_at(server: &CstObject) -> Option<usize> {
    let words = server
        .get("command")?
        .value()
        .into_iter()
        .chain(server.array_value("args")?.elements());
    mcp::gateway_words(
        &words
            .map(|word| string_of(&word).unwrap_or_default())
            .collect::<Vec<_>>(),
    )
    .map(|count| count - 1)
}

fn wrap(server: &CstObject, launch: &[String]) -> Option<()> {
    let command = server
        .get("command")
        .filter(|_| own_command_at(server).is_none())?;
    let (program, (chock, before)) = (string_of(&command.value()?)?, launch.split_first()?);
    let args = server.array_value_or_create("args")?;
    for (index, arg) in before.iter().chain([&program]).enumerate() {
        args.insert(index, CstInputValue::String(arg.clone()));
    }
    command.set_value(CstInputValue::String(chock.clone()));
    Some(())
}

fn unwrap(server: &CstObject) -> Option<()> {
    let (at, args) = (
        own_command_at(server)?,
        server.array_value("args")?.elements(),
    );
    server
        .get("command")?
        .set_value(CstInputValue::String(string_of(args.get(at)?)?));
    if args.len() == at + 1 {
        server.get("args")?.remove();
    } else {
        args.into_iter().take(at + 1).for_each(CstNode::remove);
    }
    Some(())
}
