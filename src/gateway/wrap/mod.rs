//! Puts the gateway in front of the stdio servers of an MCP config file, and takes it away again.

mod json;
mod toml;

use std::path::Path;

use anyhow::Result;

use crate::sync::managed::Managed;

fn is_toml(path: &str) -> bool {
    let extension = Path::new(path).extension();
    extension.is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// `launch` is the program and the arguments that go before the server's own command.
pub fn file(path: String, wanted: bool, launch: Vec<String>) -> Managed {
    if is_toml(&path) {
        let add = move |text: &str| toml::wrap(text, &launch);
        Managed::new(path, wanted, add, toml::unwrap)
    } else {
        let add = move |text: &str| json::wrap(text, &launch);
        Managed::new(path, wanted, add, json::unwrap)
    }
}

/// The names of the servers that the gateway is not in front of: remote ones, and those without a plain command.
pub fn unwrapped(path: &str, text: &str) -> Result<Vec<String>> {
    if is_toml(path) {
        toml::unwrapped(text)
    } else {
        json::unwrapped(text)
    }
}
