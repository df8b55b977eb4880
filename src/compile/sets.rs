//! Named sets such as `@agent-files`, by which a gate's list follows the table of agents and the config.

use serde_json::Value;

use crate::agents::{self, marker};
use crate::policy::config::Config;
use crate::util::words;

const PREFIX: &str = "@agent-";

fn members(name: &str, config: &Config) -> Option<Vec<String>> {
    let wired = || {
        agents::select(&config.settings.chock.supported_agents)
            .unwrap_or_default()
            .into_iter()
    };
    Some(match name.strip_prefix(PREFIX)? {
        "files" => {
            let files = wired().flat_map(|agent| {
                [
                    agent.hooks.map(|hooks| hooks.file),
                    agent.settings.map(|(file, _)| file),
                ]
            });
            files.flatten().map(str::to_owned).collect()
        }
        "instructions" => wired()
            .filter_map(|agent| agent.instructions)
            .map(str::to_owned)
            .collect(),
        "markers" => marker::variables()
            .map(str::to_owned)
            .chain(config.settings.agent_commit_env.iter().cloned())
            .collect(),
        _ => return None,
    })
}

/// Replaces each set's name, as an item of a list or a word of a string, by its members.
pub fn expand(value: &mut Value, config: &Config) {
    let expanded = |word: &str| members(word, config).unwrap_or_else(|| vec![word.to_owned()]);
    match value {
        Value::String(text)
            if text.contains(PREFIX)
                && words::split(text).any(|word| members(word, config).is_some()) =>
        {
            *value = words::split(text).flat_map(expanded).collect();
        }
        Value::Array(items) => {
            for mut item in std::mem::take(items) {
                let is_word = item.is_string();
                expand(&mut item, config);
                match item {
                    Value::Array(members) if is_word => items.extend(members),
                    item => items.push(item),
                }
            }
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| expand(field, config)),
        _ => {}
    }
}
