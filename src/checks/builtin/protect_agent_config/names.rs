//! What a path is to this policy, by its name alone.

use std::sync::LazyLock;

use super::ProtectAgentConfig;
use crate::agents::AGENTS;
use crate::shell::{PathSet, Wildcards};
use crate::util::paths;
use crate::util::text::listed;

pub const PROTECTED: &str = "protected-path";
const PROSE_ENDINGS: &str = "md mdc markdown txt";
/// With each agent's hook file, what chock needs in order to run. A manifest cannot narrow this.
const OWN: &str = ".chock .agents/policies chock.lock .git/hooks* .git/config* .git/chock* .git/worktrees .git/modules \
    .claude/plugins .github/copilot/settings* .copilot/settings.json .copilot/hooks .cline/hooks \
    hooks.json managed-settings.json /etc";

static CHOCKS_OWN: LazyLock<PathSet> = LazyLock::new(|| {
    let hooks = AGENTS.iter().filter_map(|agent| agent.hooks.as_ref());
    let hooks = hooks.flat_map(|hooks| {
        let switches = hooks.switches.iter().filter(|switch| !switch.is_shared);
        switches
            .flat_map(|switch| switch.files)
            .copied()
            .chain([hooks.file])
    });
    let settings = AGENTS.iter().filter_map(|agent| Some(agent.settings?.0));
    let all = OWN.split_ascii_whitespace().chain(hooks).chain(settings);
    all.map(|path| path.trim_start_matches("~/").to_owned())
        .collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Asks,
    Refused,
    /// It would weaken chock itself, so nothing lifts the refusal.
    ChocksOwn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Breach {
    pub rule: &'static str,
    pub level: Level,
}

impl Breach {
    pub const fn refused(rule: &'static str) -> Self {
        Self {
            rule,
            level: Level::Refused,
        }
    }

    pub const fn own(rule: &'static str) -> Self {
        Self {
            rule,
            level: Level::ChocksOwn,
        }
    }

    pub const fn asks(rule: &'static str) -> Self {
        Self {
            rule,
            level: Level::Asks,
        }
    }

    pub const fn own_if(is_own: bool, rule: &'static str) -> Self {
        if is_own {
            Self::own(rule)
        } else {
            Self::refused(rule)
        }
    }

    /// The same weight under another rule. A question keeps its own, which says why it only asks.
    pub fn under(self, rule: &'static str) -> Self {
        if self.level == Level::Asks {
            self
        } else {
            Self { rule, ..self }
        }
    }
}

/// The first of the gravest. A milder one in its place could be lifted, and would take the others with it.
pub fn worst<T>(found: impl IntoIterator<Item = (Breach, T)>) -> Option<(Breach, T)> {
    let mut worst: Option<(Breach, T)> = None;
    for item in found {
        if item.0.level == Level::ChocksOwn {
            return Some(item);
        }
        if worst
            .as_ref()
            .is_none_or(|(known, _)| known.level < item.0.level)
        {
            worst = Some(item);
        }
    }
    worst
}

pub fn gravest(found: impl IntoIterator<Item = Breach>) -> Option<Breach> {
    worst(found.into_iter().map(|breach| (breach, ()))).map(|(breach, ())| breach)
}

/// Whether `name` is one of chock's own files, or a folder on the way to one.
pub fn is_chocks(name: &str, wildcards: Wildcards) -> bool {
    CHOCKS_OWN.holds(name, wildcards) || CHOCKS_OWN.lies_below(name, wildcards)
}

/// Names are as `Origin::name_of` spells them.
impl ProtectAgentConfig {
    fn within_checkout<'n>(&self, name: &'n str) -> &'n str {
        self.checkouts
            .rest_of(name, Wildcards::Literal)
            .unwrap_or(name)
    }

    pub(super) fn breach_of(&self, name: &str, wildcards: Wildcards) -> Option<Breach> {
        let name = self.within_checkout(name);
        if self.own_stores.holds(name, Wildcards::Literal)
            || paths::below(paths::DRAFTS, name).is_some()
        {
            return None;
        }
        if !self.protected.holds(name, wildcards) {
            if !self.instructions.holds(name, wildcards) {
                return None;
            }
            if name.split('/').rev().skip(1).any(|folder| folder == "docs") {
                return Some(Breach::asks("documented-instructions"));
            }
        }
        Some(Breach::own_if(is_chocks(name, wildcards), PROTECTED))
    }

    /// Text that an agent is told, as opposed to settings that a client obeys.
    pub(super) fn is_instructions(&self, name: &str) -> bool {
        let name = self.within_checkout(name);
        let is_prose = name
            .rsplit_once('.')
            .is_some_and(|(_, ending)| listed(PROSE_ENDINGS, ending));
        let is_named = self.instructions.holds(name, Wildcards::Literal);
        let is_listed = if self.protected.holds(name, Wildcards::Literal) {
            is_prose && (is_named || self.instruction_folders.holds(name, Wildcards::Literal))
        } else {
            is_named
        };
        is_listed && !is_chocks(name, Wildcards::Literal)
    }
}
