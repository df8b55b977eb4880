//! Builtin checks that judge an agent's shell commands and other tool calls.

mod block_destructive_commands;
mod block_secret_store_reads;
mod protect_agent_config;
mod protect_ci_workflows;
mod protect_commit_privacy;
mod refname_filename_metachar;

use super::Registered;

#[rustfmt::skip]
pub static CHECKS: &[Registered] = &[
    // One line a check.
    Registered::of::<block_destructive_commands::BlockDestructiveCommands>("block_destructive_commands"),
    Registered::of::<block_secret_store_reads::BlockSecretStoreReads>("block_secret_store_reads"),
    Registered::of::<protect_agent_config::ProtectAgentConfig>("protect_agent_config"),
    Registered::of::<protect_ci_workflows::ProtectCiWorkflows>("protect_ci_workflows"),
    Registered::of::<protect_commit_privacy::ProtectCommitPrivacy>("protect_commit_privacy"),
    Registered::of::<refname_filename_metachar::RefnameFilenameMetachar>("refname_filename_metachar"),
];
