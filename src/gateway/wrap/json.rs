//! Servers in a JSON file, where `command` is a program beside `args`, or in `opencode.json` the whole list of words.

use anyhow::{Result, ensure};
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp};

use crate::formats::mcp;
use crate::sync::json::Document;

const LIST_KEYS: [&str; 2] = ["mcpServers", "servers"];

pub fn wrap(text: &str, launch: &[String]) -> Result<String> {
    rewrite(text, |server| wrap_one(server, launch))
}

pub fn unwrap(text: &str) -> Result<String> {
    rewrite(text, unwrap_one)
}

pub fn unwrapped(text: &str) -> Result<Vec<String>> {
    let document = Document::parse(text)?;
    let is_bare = |server: &CstObjectProp| {
        server
            .object_value()
            .is_some_and(|server| gateway_words(&server).is_none())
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
    let mcp = document.top.object_value("mcp");
    let is_a_list = |mcp: &CstObject| LIST_KEYS.iter().all(|key| mcp.get(key).is_none());
    let lists: Vec<CstObject> = [Some(document.top.clone()), mcp.clone()]
        .into_iter()
        .chain(projects.iter().map(CstObjectProp::object_value))
        .flatten()
        .flat_map(|holder| LIST_KEYS.map(|key| holder.object_value(key)))
        .chain([mcp.filter(is_a_list)])
        .flatten()
        .collect();
    ensure!(
        !lists.is_empty(),
        "1: it has no `mcpServers`, `servers` or `mcp` object, so it was left untouched"
    );
    Ok(lists.iter().flat_map(CstObject::properties).collect())
}

fn string_of(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

/// For a wrapped server, how many of its words are the gateway's.
fn gateway_words(server: &CstObject) -> Option<usize> {
    let words = match server.array_value("command") {
        Some(words) => words.elements(),
        None => [
            vec![server.get("command")?.value()?],
            server.array_value("args")?.elements(),
        ]
        .concat(),
    };
    let words = words.iter().map(|word| string_of(word).unwrap_or_default());
    mcp::gateway_words(&words.collect::<Vec<_>>())
}

fn wrap_one(server: &CstObject, launch: &[String]) -> Option<()> {
    let command = server
        .get("command")
        .filter(|_| gateway_words(server).is_none())?;
    if let Some(list) = command.array_value() {
        // As text, since inserting before the first word would leave stray spaces.
        let first = list.elements().first()?.as_string_lit()?;
        let quoted = launch
            .iter()
            .map(|word| serde_json::Value::from(word.as_str()).to_string());
        first.set_raw_value(
            quoted
                .chain([first.raw_value()])
                .collect::<Vec<_>>()
                .join(", "),
        );
        return Some(());
    }
    let (program, (chock, before)) = (string_of(&command.value()?)?, launch.split_first()?);
    let args = server.array_value_or_create("args")?;
    for (index, arg) in before.iter().chain([&program]).enumerate() {
        args.insert(index, CstInputValue::String(arg.clone()));
    }
    command.set_value(CstInputValue::String(chock.clone()));
    Some(())
}

fn unwrap_one(server: &CstObject) -> Option<()> {
    let count = gateway_words(server)?;
    if let Some(list) = server.array_value("command") {
        let words = list.elements().into_iter();
        words.take(count).for_each(CstNode::remove);
        return Some(());
    }
    let args = server.array_value("args")?.elements();
    server
        .get("command")?
        .set_value(CstInputValue::String(string_of(args.get(count - 1)?)?));
    if args.len() == count {
        server.get("args")?.remove();
    } else {
        args.into_iter().take(count).for_each(CstNode::remove);
    }
    Some(())
}
