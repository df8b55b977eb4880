//! The checks that `kind: builtin` can name: a file or a folder each, and one line in `CHECKS`.

mod agent_devenv_autoexec;
mod agent_permissions_scan;
mod agentic_code_security;
mod analyser;
mod ask_credential_switching;
mod block_curl_pipe_sh;
mod block_destructive_commands;
mod block_invisible_unicode;
mod block_persistence_shapes;
pub mod block_secret_store_reads;
mod block_test_skips;
mod block_unapproved_egress;
mod ci_github_actions_security;
mod compromised_package_ioc;
mod dockerfile_compose_security;
mod earlier;
mod firecrawl_fallback_only;
mod git_remotes;
pub mod guard_chock;
mod guard_deletion;
mod guard_memory_writes;
mod hardening_flags;
mod iam_policy_scan;
pub mod inline_reads;
pub mod java_security;
mod limit_diff_size;
mod lockfile_integrity;
mod mcp_guard;
mod no_a11y_regression;
mod opaque_blob_guard;
mod package_lifecycle_scripts;
mod protect_agent_config;
mod protect_ci_workflows;
mod protect_commit_privacy;
pub mod protect_work;
mod redact_secrets;
mod refname_filename_metachar;
mod registry_config;
pub mod registry_hosts;
mod scan_hidden_content;
mod scan_instruction_files;
mod scan_secret_files;
mod scan_secrets;
mod scan_secrets_entropy;
mod scan_secrets_outbound;
mod scan_secrets_prompt;
mod scan_suppression_markers;
pub mod settings;
mod token_efficiency;
mod verify_dependency_exists;
pub mod verify_mcp_allowlist;

use super::Registered;

pub static CHECKS: &[Registered] = &[
    Registered::of::<agent_devenv_autoexec::AgentDevenvAutoexec>(),
    Registered::of::<agent_permissions_scan::AgentPermissionsScan>(),
    Registered::of::<agentic_code_security::AgenticCodeSecurity>(),
    Registered::of::<ask_credential_switching::CredentialSwitching>(),
    Registered::of::<block_curl_pipe_sh::CurlPipeSh>(),
    Registered::of::<block_destructive_commands::BlockDestructiveCommands>(),
    Registered::of::<block_invisible_unicode::BlockInvisibleUnicode>(),
    Registered::of::<block_persistence_shapes::PersistenceShapes>(),
    Registered::of::<block_secret_store_reads::BlockSecretStoreReads>(),
    Registered::of::<block_test_skips::BlockTestSkips>(),
    Registered::of::<block_unapproved_egress::UnapprovedEgress>(),
    Registered::of::<ci_github_actions_security::CiGithubActionsSecurity>(),
    Registered::of::<compromised_package_ioc::CompromisedPackageIoc>(),
    Registered::of::<dockerfile_compose_security::DockerfileComposeSecurity>(),
    Registered::of::<firecrawl_fallback_only::FirecrawlFallbackOnly>(),
    Registered::of::<guard_chock::GuardChock>(),
    Registered::of::<guard_deletion::GuardDeletion>(),
    Registered::of::<guard_memory_writes::GuardMemoryWrites>(),
    Registered::of::<hardening_flags::HardeningFlags>(),
    Registered::of::<iam_policy_scan::IamPolicyScan>(),
    Registered::of::<java_security::JavaSecurity>(),
    Registered::of::<limit_diff_size::LimitDiffSize>(),
    Registered::of::<lockfile_integrity::LockfileIntegrity>(),
    Registered::of::<mcp_guard::McpGuard>(),
    Registered::of::<no_a11y_regression::NoA11yRegression>(),
    Registered::of::<opaque_blob_guard::OpaqueBlobs>(),
    Registered::of::<opaque_blob_guard::OpaqueBuildSteps>(),
    Registered::of::<package_lifecycle_scripts::PackageLifecycleScripts>(),
    Registered::of::<protect_agent_config::ProtectAgentConfig>(),
    Registered::of::<protect_ci_workflows::ProtectCiWorkflows>(),
    Registered::of::<protect_commit_privacy::ProtectCommitPrivacy>(),
    Registered::of::<redact_secrets::RedactSecrets>(),
    Registered::of::<protect_work::ProtectWork>(),
    Registered::of::<refname_filename_metachar::RefnameFilenameMetachar>(),
    Registered::of::<registry_config::RegistryConfig>(),
    Registered::of::<scan_hidden_content::ScanHiddenContent>(),
    Registered::of::<scan_instruction_files::ScanInstructionFiles>(),
    Registered::of::<scan_secret_files::ScanSecretFiles>(),
    Registered::of::<scan_secrets::ScanSecrets>(),
    Registered::of::<scan_secrets_entropy::ScanSecretsEntropy>(),
    Registered::of::<scan_secrets_outbound::ScanSecretsOutbound>(),
    Registered::of::<scan_secrets_prompt::ScanSecretsPrompt>(),
    Registered::of::<scan_suppression_markers::ScanSuppressionMarkers>(),
    Registered::of::<token_efficiency::TokenEfficiency>(),
    Registered::of::<verify_dependency_exists::VerifyDependencyExists>(),
    Registered::of::<verify_mcp_allowlist::VerifyMcpAllowlist>(),
];
