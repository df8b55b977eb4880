//! The names that a moment of judgement goes by, and how they map to each other. A manifest names a `Trigger` and an
//! eval case a `CaseEvent`; the plan has `Point`s; a client calls at a `Moment`; compiled output is filed by `Surface`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where the plan's gates run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Point {
    Shell,
    ToolCall,
    /// A tool other than the shell is about to read a path or fetch a URL.
    Read,
    /// The strings of a call that is neither shell nor write.
    Send,
    /// What a tool returned, before the model sees it.
    Result,
    Prompt,
    Write,
    TurnEnd,
    Commit,
    CommitMsg,
    Push,
    Ci,
    Gateway,
    /// `chock scan` and `check --history`, which run the commit gates over files that are already there.
    Scan,
}

/// When in an agent's work a hook runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    PreTool,
    PostTool,
    Stop,
    Prompt,
    SessionStart,
}

impl Moment {
    const ALL: [Self; 5] = [
        Self::PreTool,
        Self::PostTool,
        Self::Stop,
        Self::Prompt,
        Self::SessionStart,
    ];

    /// As on the hook's command line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::PreTool => "pre-tool",
            Self::PostTool => "post-tool",
            Self::Stop => "stop",
            Self::Prompt => "prompt",
            Self::SessionStart => "session-start",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|moment| moment.as_str() == name)
    }
}

/// What a manifest's `on` lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    /// Before an agent's shell call.
    Command,
    /// At commit, and in CI.
    Commit,
    #[serde(rename = "commit-msg")]
    CommitMsg,
    Push,
    /// Before an agent's write, and at the end of its turn.
    ToolUse,
    /// Before any call of the tools in `params.tools`.
    ToolCall,
    /// Before a tool other than the shell reads a path or fetches a URL.
    ToolRead,
    /// Before a call that is neither shell nor write, on its strings.
    ToolInput,
    /// After any call, on what it returned.
    ToolResult,
    PromptSubmit,
}

/// A kind of compiled output, and the folder that it goes in.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Surface {
    AmbientRule,
    GitHook,
    CiGate,
    PreToolUse,
    Stop,
    AgentHooks,
    McpGateway,
    ManagedSetting,
    Gateway,
}

/// The `event` of an eval case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CaseEvent {
    #[default]
    #[serde(alias = "pre-commit")]
    Commit,
    #[serde(alias = "pre-push")]
    Push,
    #[serde(rename = "commit-msg")]
    CommitMsg,
    #[serde(alias = "pre-tool-use")]
    ToolUse,
    Stop,
    ToolCall,
    ToolResult,
    PromptSubmit,
}

impl Trigger {
    pub const ALL: [Self; 10] = [
        Self::Command,
        Self::Commit,
        Self::CommitMsg,
        Self::Push,
        Self::ToolUse,
        Self::ToolCall,
        Self::ToolRead,
        Self::ToolInput,
        Self::ToolResult,
        Self::PromptSubmit,
    ];

    /// Where a gate with this trigger runs, unless its check says otherwise.
    pub fn points(self) -> &'static [Point] {
        match self {
            Self::Command => &[Point::Shell],
            Self::Commit => &[Point::Commit, Point::Ci],
            Self::CommitMsg => &[Point::CommitMsg],
            Self::Push => &[Point::Push],
            Self::ToolUse => &[Point::Write, Point::TurnEnd, Point::Gateway],
            Self::ToolCall => &[Point::ToolCall],
            Self::ToolRead => &[Point::Read],
            Self::ToolInput => &[Point::Send],
            Self::ToolResult => &[Point::Result],
            Self::PromptSubmit => &[Point::Prompt],
        }
    }
}

impl CaseEvent {
    pub fn point(self) -> Point {
        match self {
            Self::Commit => Point::Commit,
            Self::Push => Point::Push,
            Self::CommitMsg => Point::CommitMsg,
            Self::ToolUse => Point::Write,
            Self::Stop => Point::TurnEnd,
            Self::ToolCall => Point::ToolCall,
            Self::ToolResult => Point::Result,
            Self::PromptSubmit => Point::Prompt,
        }
    }
}

impl Point {
    pub const BEFORE_A_CALL: [Self; 5] = [
        Self::Shell,
        Self::ToolCall,
        Self::Read,
        Self::Send,
        Self::Write,
    ];

    /// When a client's hook reaches this point. Nothing for git's points, CI and the gateway.
    pub fn moment(self) -> Option<Moment> {
        match self {
            Self::Result => Some(Moment::PostTool),
            Self::Prompt => Some(Moment::Prompt),
            Self::TurnEnd => Some(Moment::Stop),
            _ => Self::BEFORE_A_CALL
                .contains(&self)
                .then_some(Moment::PreTool),
        }
    }

    pub fn surface(self) -> Surface {
        match self {
            Self::TurnEnd => Surface::Stop,
            Self::Commit | Self::CommitMsg | Self::Push | Self::Scan => Surface::GitHook,
            Self::Ci => Surface::CiGate,
            Self::Gateway => Surface::McpGateway,
            _ => Surface::PreToolUse,
        }
    }

    /// The `surface` of a line in the log.
    pub fn logged_surface(self) -> String {
        match self {
            Self::Prompt => "prompt-submit".into(),
            Self::Result => "post-tool-use".into(),
            _ => crate::util::yaml::word(&self.surface()),
        }
    }

    /// The event's name for scripts and in the log.
    pub fn event_name(self, by_agent: bool) -> &'static str {
        match self {
            Self::Commit | Self::CommitMsg if by_agent => "agent-commit",
            Self::Commit | Self::CommitMsg | Self::Scan => "commit",
            Self::Push => "push",
            Self::Ci => "ci",
            Self::Shell | Self::Write | Self::TurnEnd => "tool_use",
            Self::ToolCall | Self::Read | Self::Send | Self::Gateway => "tool_call",
            Self::Result => "tool_result",
            Self::Prompt => "prompt_submit",
        }
    }
}
