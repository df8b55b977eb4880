//! Settings by which a client skips chock's hooks while their entries are still in place.

use serde_json::Value;

use super::entry;

#[derive(Debug, Clone, Copy)]
pub struct Switch {
    /// JSON or TOML, from the repository's root or from `~/`.
    pub files: &'static [&'static str],
    /// The files are mostly about other things, so an agent may edit them but for these keys.
    pub is_shared: bool,
    pub is_off: fn(&Value) -> bool,
}

pub const fn disable_all(files: &'static [&'static str]) -> Switch {
    Switch {
        files,
        is_shared: false,
        is_off: |settings| settings["disableAllHooks"] == true,
    }
}

pub const CODEX: Switch = Switch {
    files: &[".codex/config.toml", "~/.codex/config.toml"],
    is_shared: false,
    is_off: |settings| {
        ["hooks", "codex_hooks"]
            .iter()
            .any(|key| settings["features"][key] == false)
    },
};

pub const GEMINI: Switch = Switch {
    files: &[".gemini/settings.json", "~/.gemini/settings.json"],
    is_shared: false,
    is_off: |settings| {
        // A hook without a name, as ours are, goes by its command.
        let disabled = settings["hooksConfig"]["disabled"].as_array();
        let mut names = disabled.into_iter().flatten().filter_map(Value::as_str);
        settings["hooksConfig"]["enabled"] == false || names.any(entry::is_ours)
    },
};

pub const VS_CODE: Switch = Switch {
    files: &[".vscode/settings.json"],
    is_shared: true,
    is_off: |settings| {
        let places = settings["chat.hookFilesLocations"].as_object();
        let is_ours_off = |(place, is_read): (&String, &Value)| {
            *is_read == false && place.trim_start_matches("./").starts_with(".github/hooks")
        };
        settings["chat.useHooks"] == false || places.into_iter().flatten().any(is_ours_off)
    },
};
