//! Coding agents: what each one's hooks look like (`table`), what it sends (`payload`) and what it understands (`reply`).

pub mod access;
pub mod admin;
pub mod effect;
pub mod entry;
pub mod global;
pub mod marker;
mod patch;
pub mod payload;
pub mod reply;
pub mod result;
pub mod sample;
pub mod sight;
pub mod switch;
mod table;
pub mod transcript;
pub mod typed;

use anyhow::{Result, anyhow};

use crate::model::Moment;
use crate::util::text;
use payload::Payload;
pub use table::{AGENTS, AgentId};

/// The agents that `init` wires when it is not told which.
pub const DEFAULTS: [AgentId; 3] = [AgentId::Claude, AgentId::Copilot, AgentId::Gemini];

/// How an agent's hook file is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// `{"hooks": {Event: [{"hooks": [handler]}]}}`.
    Grouped,
    /// The same without the outer `hooks`.
    BareGrouped,
    /// `{"hooks": {Event: [handler]}}`, beside a `version` when there is one.
    Flat { version: Option<u8> },
    /// `{name: {Event: [...]}}`, with groups on tool events and bare handlers elsewhere.
    Named,
    /// `{"hooks": [{trigger, action}]}`.
    Triggers,
    /// `[[hooks]]` tables, with the event under this key.
    Toml { event_key: &'static str },
    /// A folder with one executable per event.
    Executables,
    /// A JavaScript or TypeScript plugin, from this template.
    Plugin(&'static str),
}

/// The grammar of a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Nested,
    Kimi,
    Copilot,
    /// `{"decision", "reason"}`, with the client's words for refusing a call and a turn's end, and its key for a warning.
    Flat {
        deny: &'static str,
        block: &'static str,
        says_allow: bool,
        warning: Option<&'static str>,
    },
    Antigravity,
    Cursor,
    Cline,
    ExitCode,
    /// What our own plugin scripts read.
    Script,
}

/// What runs the hook's command line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(
    clippy::enum_variant_names,
    reason = "`Runner::User` would read as a person"
)]
pub enum Runner {
    /// A POSIX shell, with the project's root in `CLAUDE_PROJECT_DIR`.
    ProjectShell,
    /// The user's own shell, with a separate key for PowerShell.
    UserShell {
        windows_keys: &'static [&'static str],
    },
    /// Any of sh, PowerShell and cmd.
    AnyShell,
}

/// A client that also runs other clients' hook files, and must be answered there in its own dialect.
#[derive(Debug, Clone, Copy)]
pub struct Guest {
    pub of: &'static [AgentId],
    pub sent: fn(&Payload) -> bool,
    /// Signs overlap, so the most telling ones, with the lowest rank, are tried first.
    pub rank: u8,
}

/// What a client may do, beyond the usual.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    /// It shows the model a note that comes with an allowed call.
    TakesNoteBeforeCall,
    /// It needs an explicit allow, except at turn end.
    SilentAtTurnEnd,
    /// Exit 2 does not refuse a call.
    ReadsOnlyJson,
    /// Its file may be in either of two layouts, and must stay in the one that it has.
    KeepsLayout,
    /// A plugin's hooks need the same step of trust as a repository's.
    PluginsNeedTrust,
    /// It cannot ask before a write, although it can before a command.
    CannotAskOfWrites,
    /// On Windows its one line may go to PowerShell.
    MayUsePowerShell,
    /// It prints a refused prompt back, secret and all, unless it is told not to.
    EchoesRefusedPrompt,
    /// What the agent types into a running command fires no hook.
    HidesTypedInput,
    /// The Python implementation compiled an `agent-hooks` surface for it.
    HasOwnSurface,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Later {
    Always,
    /// Not in its cloud agents, which also send no session start.
    InLocalSessions,
}

#[derive(Debug, Clone, Copy)]
pub struct Hooks {
    /// From the repository's root, or from `~/` for a client that reads only the user's own config.
    pub file: &'static str,
    pub shape: Shape,
    pub dialect: Dialect,
    pub runner: Runner,
    /// The client's names for the events that chock is wired to.
    pub events: &'static [(&'static str, Moment)],
    /// Keys that hold the timeout, and how many of their units make a second.
    pub timeout: (&'static [&'static str], u32),
    /// The key and JSON value that make a failed pre-tool hook refuse the call.
    pub fail_closed: Option<(&'static str, &'static str)>,
    /// It can put a question to the person before a call.
    pub asks: bool,
    /// Its flag for "this turn end follows a refused one" can be believed when it is false.
    pub flags_reentry: bool,
    /// What the person must do before the client runs the hooks.
    pub trust: Option<&'static str>,
    /// The version of the real client in which chock's hooks were seen to refuse.
    pub run_in: Option<&'static str>,
    pub quirks: &'static [Quirk],
    pub guest: Option<Guest>,
    /// Whether an ask would be understood at this payload's event, in a client that `asks`.
    pub asks_at: fn(&Payload) -> bool,
    /// Whether an event that can ask will follow this one, for the same call.
    pub asks_later: Option<fn(&Payload) -> Option<Later>>,
    /// Whether a payload of its stop event is the end of a turn.
    pub ends_turn: fn(&Payload) -> bool,
    pub switches: &'static [switch::Switch],
    pub sight: sight::Sight,
    pub admin: Option<admin::Admin>,
    /// How it spells a call, for `doctor --live`.
    pub spelling: sample::Spelling,
}

impl Hooks {
    pub fn is_users(&self) -> bool {
        self.file.starts_with("~/")
    }

    pub fn has(&self, moment: Moment) -> bool {
        self.events.iter().any(|(_, wired)| *wired == moment)
    }

    pub fn is(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    pub fn fails_closed(&self) -> bool {
        self.fail_closed.is_some() || matches!(self.shape, Shape::Plugin(_))
    }
}

#[derive(Debug)]
pub struct Agent {
    pub id: &'static str,
    pub title: &'static str,
    /// Other spellings that are accepted for the id.
    pub aliases: &'static [&'static str],
    /// Paths whose presence shows that a repository is used with this agent.
    pub traces: &'static [&'static str],
    /// The file that must point at AGENTS.md, for a client that does not read that by itself.
    pub instructions: Option<&'static str>,
    /// The line by which that file takes AGENTS.md in.
    pub import: &'static str,
    /// A YAML file of its own, and the JSON of the top-level settings that it needs there.
    pub settings: Option<(&'static str, &'static [(&'static str, &'static str)])>,
    /// Variables that it sets for its commands: `NAME`, or `NAME=value` where other values are a person's settings.
    pub markers: &'static [&'static str],
    /// The variable in which it tells its hooks the project's folder.
    pub project_variable: Option<&'static str>,
    pub transcripts: Option<transcript::Store>,
    pub hooks: Option<Hooks>,
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

pub fn named(name: &str) -> Result<&'static Agent> {
    let spelt = name.trim().to_lowercase().replace('_', "-");
    AGENTS
        .iter()
        .find(|agent| agent.id == spelt || agent.aliases.contains(&spelt.as_str()))
        .ok_or_else(|| {
            let ids = || AGENTS.iter().map(|agent| agent.id);
            anyhow!(
                "unknown agent `{}`{}; the agents are {}",
                text::printable(name),
                text::did_you_mean(name, ids()),
                ids().collect::<Vec<_>>().join(", ")
            )
        })
}

/// Names that may be separated by commas, without repeats. No names at all means every agent.
pub fn select(names: &[impl AsRef<str>]) -> Result<Vec<&'static Agent>> {
    let mut chosen = Vec::new();
    for name in names
        .iter()
        .flat_map(|names| names.as_ref().split([',', ' ']))
        .filter(|name| !name.is_empty())
    {
        chosen.extend(Some(named(name)?).filter(|agent| !chosen.contains(agent)));
    }
    anyhow::ensure!(
        names.is_empty() || !chosen.is_empty(),
        "the list of agents is empty"
    );
    Ok(if names.is_empty() {
        AGENTS.iter().collect()
    } else {
        chosen
    })
}
