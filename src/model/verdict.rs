//! How strictly something is judged.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Mildest first, so the strictest of several is their maximum.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[default]
    Allow,
    Warn,
    Ask,
    Block,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Warn => "warn",
            Self::Ask => "ask",
            Self::Block => "block",
        }
    }
}

/// How far gates may go while a team tries its policies out.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Rollout {
    /// Everything only warns, except chock's protection of itself.
    Trial,
    /// File and branch gates only warn.
    Observe,
    Ask,
    #[default]
    Enforce,
}

impl Rollout {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Trial => "trial",
            Self::Observe => "observe",
            Self::Ask => "ask",
            Self::Enforce => "enforce",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.trim().to_lowercase().into()).ok()
    }

    pub fn ceiling(self) -> Verdict {
        match self {
            Self::Trial | Self::Observe => Verdict::Warn,
            Self::Ask => Verdict::Ask,
            Self::Enforce => Verdict::Block,
        }
    }
}
