//! Where each agent reads hooks that hold in every folder.

use super::{AGENTS, Agent, AgentId};
use crate::util::env;

/// The file from the home folder, in the layout of the agent's repository file, and its program.
const FILES: [(AgentId, &str, &str); 7] = [
    (AgentId::Claude, "~/.claude/settings.json", "claude"),
    (AgentId::Codex, "~/.codex/hooks.json", "codex"),
    (AgentId::Copilot, "~/.copilot/hooks/chock.json", "copilot"),
    (AgentId::Cursor, "~/.cursor/hooks.json", "cursor-agent"),
    (AgentId::Gemini, "~/.gemini/settings.json", "gemini"),
    (AgentId::FactoryDroid, "~/.factory/hooks.json", "droid"),
    (
        AgentId::Windsurf,
        "~/.codeium/windsurf/hooks.json",
        "windsurf",
    ),
];

impl Agent {
    /// Nothing for an agent that is not known to read one.
    pub fn global_file(&self) -> Option<&'static str> {
        let listed = FILES
            .iter()
            .find(|(id, ..)| id.row() == self)
            .map(|(_, file, _)| *file);
        listed.or(self
            .hooks
            .filter(super::Hooks::is_users)
            .map(|hooks| hooks.file))
    }

    fn is_on_this_machine(&self) -> bool {
        let folder = self.global_file().and_then(|file| file.split('/').nth(1));
        let program = FILES
            .iter()
            .find(|(id, ..)| id.row() == self)
            .map(|(.., program)| *program);
        let is_on_path = |program| {
            std::env::split_paths(&env::var("PATH").unwrap_or_default())
                .any(|dir| dir.join(program).is_file())
        };
        folder
            .zip(env::home())
            .is_some_and(|(folder, home)| home.join(folder).is_dir())
            || program.is_some_and(is_on_path)
    }
}

pub fn found() -> Vec<&'static Agent> {
    AGENTS
        .iter()
        .filter(|agent| agent.is_on_this_machine())
        .collect()
}
