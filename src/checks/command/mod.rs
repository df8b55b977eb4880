//! Builtin checks that judge an agent's shell commands and other tool calls.

mod ask_credential_switching;
mod block_curl_pipe_sh;
mod block_destructive_commands;
mod block_persistence_shapes;
mod block_secret_store_reads;
mod block_unapproved_egress;
mod firecrawl_fallback_only;
mod git_remotes;
mod protect_agent_config;
mod protect_ci_workflows;
mod protect_commit_privacy;
mod refname_filename_metachar;
mod token_efficiency;
mod verify_mcp_allowlist;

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
    Registered::of::<ask_credential_switching::CredentialSwitching>("ask_credential_switching"),
    Registered::of::<block_curl_pipe_sh::CurlPipeSh>("block_curl_pipe_sh"),
    Registered::of::<block_persistence_shapes::PersistenceShapes>("block_persistence_shapes"),
    Registered::of::<block_unapproved_egress::UnapprovedEgress>("block_unapproved_egress"),
    Registered::of::<firecrawl_fallback_only::FirecrawlFallbackOnly>("firecrawl_fallback_only"),
    Registered::of::<token_efficiency::TokenEfficiency>("token_efficiency"),
    Registered::of::<verify_mcp_allowlist::McpGuard>("mcp_guard"),
];
