//! Each client's plugin layout, as data. The hooks inside speak the same dialects as a repository's.

use anyhow::{Result, anyhow};

use crate::agents::Shape;
use crate::util::text;

#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    /// Whose dialect its hooks speak. Nothing for a format without hooks.
    pub agent: Option<&'static str>,
    pub manifest: Option<&'static str>,
    /// Nothing where the hooks stand in the manifest itself.
    pub hooks_file: Option<&'static str>,
    /// Where it differs from the shape of the agent's repository file.
    pub shape: Option<Shape>,
    /// How a command names the plugin's folder. Nothing where it must be an absolute path.
    pub root: Option<&'static str>,
}

const fn format(
    name: &'static str,
    agent: &'static str,
    manifest: Option<&'static str>,
    root: Option<&'static str>,
) -> Format {
    Format {
        name,
        agent: Some(agent),
        manifest,
        hooks_file: Some("hooks/hooks.json"),
        shape: None,
        root,
    }
}

#[rustfmt::skip]
pub static FORMATS: &[Format] = &[
    Format { agent: None, hooks_file: None, ..format("agent-plugins", "", Some("plugin.json"), None) },
    format("claude", "claude", Some(".claude-plugin/plugin.json"), Some("${CLAUDE_PLUGIN_ROOT}")),
    format("codex", "codex", Some(".codex-plugin/plugin.json"), Some("${PLUGIN_ROOT}")),
    Format { hooks_file: Some("com.github.copilot/hooks/hooks.json"), shape: Some(Shape::Grouped), ..format("copilot", "copilot", Some("plugin.json"), Some("$PLUGIN_ROOT")) },
    format("cursor", "cursor", Some(".cursor-plugin/plugin.json"), Some("${CURSOR_PLUGIN_ROOT}")),
    Format { hooks_file: Some("hooks.json"), ..format("devin", "devin", Some(".devin-plugin/plugin.json"), Some("$DEVIN_PLUGIN_ROOT")) },
    format("goose", "goose", None, Some("${PLUGIN_ROOT}")),
    format("grok", "grok", None, Some("${GROK_PLUGIN_ROOT}")),
    Format { hooks_file: Some("hooks.json"), ..format("antigravity", "antigravity", Some("plugin.json"), None) },
    format("openhands", "openhands", Some(".plugin/plugin.json"), None),
    Format { hooks_file: None, ..format("kimi", "kimi-code", Some("kimi.plugin.json"), Some("${KIMI_PLUGIN_ROOT}")) },
    Format { shape: Some(Shape::Grouped), ..format("droid", "factory-droid", Some(".factory-plugin/plugin.json"), Some("${DROID_PLUGIN_ROOT}")) },
];

pub fn named(name: &str) -> Result<&'static Format> {
    let names = || FORMATS.iter().map(|format| format.name);
    let unknown = || {
        anyhow!(
            "unknown format `{}`; the formats are {}",
            text::printable(name),
            names().collect::<Vec<_>>().join(", ")
        )
    };
    FORMATS
        .iter()
        .find(|format| format.name == name)
        .ok_or_else(unknown)
}

/// A client that `chock install` can build a bundle for. In its steps, `{dest}`, `{dir}`, `{name}` and `{market}` are filled in.
#[derive(Debug)]
pub struct Client {
    pub name: &'static str,
    pub format: &'static str,
    /// From the home folder.
    pub dest: &'static str,
    /// The folder within `dest` that holds bundles.
    pub within: &'static str,
    pub index: Option<&'static str>,
    /// The client's own commands, which `--apply` runs.
    pub commands: &'static [&'static str],
    pub then: &'static str,
    pub removal: &'static str,
}

const CLAUDE_INDEX: Option<&str> = Some(".claude-plugin/marketplace.json");

const fn plain(
    name: &'static str,
    format: &'static str,
    dest: &'static str,
    commands: &'static [&'static str],
    then: &'static str,
) -> Client {
    Client {
        name,
        format,
        dest,
        within: "",
        index: None,
        commands,
        then,
        removal: "remove it in the client, then delete {dir}",
    }
}

#[rustfmt::skip]
pub static CLIENTS: &[Client] = &[
    Client { within: "claude", index: CLAUDE_INDEX, removal: "claude plugin uninstall {name}@{market}", ..plain("claude-code", "claude", ".chock/marketplace/claude-code",
        &["claude plugin marketplace add {dest}", "claude plugin install {name}@{market}"], "start a new session") },
    Client { within: "claude", index: CLAUDE_INDEX, removal: "copilot plugin uninstall {name}", ..plain("copilot", "claude", ".chock/marketplace/copilot",
        &["copilot plugin marketplace add {dest}", "copilot plugin install {name}@{market}"], "for VS Code, add {dir} to the setting chat.pluginLocations") },
    Client { within: "codex", index: Some(".agents/plugins/marketplace.json"), removal: "codex plugin remove {name}@{market}", ..plain("codex", "codex", ".chock/marketplace/codex",
        &["codex plugin marketplace add {dest}", "codex plugin add {name}@{market}"], "trust its hooks in /hooks; until then they are skipped silently") },
    plain("cursor", "cursor", ".cursor/plugins/local", &[], "reload the window"),
    plain("devin", "devin", ".chock/marketplace/devin", &["devin plugins install --local {dir}"], "start a new session"),
    plain("goose", "goose", ".agents/plugins", &[], "start a new session"),
    plain("grok", "grok", ".chock/marketplace/grok", &["grok plugin install {dir} --trust"], "enable the plugin in Grok"),
    plain("antigravity", "antigravity", ".chock/marketplace/antigravity", &["agy plugin install {dir}"], "start a new session"),
    plain("openhands", "openhands", ".chock/marketplace/openhands", &[], "start it with: openhands --plugin {dir}"),
    plain("kimi-code", "kimi", ".chock/marketplace/kimi-code", &[], "in Kimi Code, run /plugins install {dir} and then /reload"),
    Client { index: Some(".factory-plugin/marketplace.json"), ..plain("factory-droid", "droid", ".chock/marketplace/factory-droid/chock-local",
        &["droid plugin marketplace add {dest}", "droid plugin install {name}@{market} --scope project"], "start a new session") },
];

pub fn client(name: &str) -> Result<&'static Client> {
    anyhow::ensure!(
        !name.starts_with("gemini"),
        "Gemini CLI takes no bundle; use `--client antigravity`, or `chock init --agents gemini` in a repository"
    );
    let names = || CLIENTS.iter().map(|client| client.name);
    let unknown = || {
        anyhow!(
            "unknown client `{}`; the clients are {}",
            text::printable(name),
            names().collect::<Vec<_>>().join(", ")
        )
    };
    CLIENTS
        .iter()
        .find(|client| client.name == name || (name == "claude" && client.name == "claude-code"))
        .ok_or_else(unknown)
}
