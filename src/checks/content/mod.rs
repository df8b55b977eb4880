//! Builtin checks that judge files.

mod agent_devenv_autoexec;
mod agent_permissions_scan;
mod block_invisible_unicode;
mod block_test_skips;
mod ci_github_actions_security;
mod compromised_package_ioc;
mod dockerfile_compose_security;
mod guard_deletion;
mod guard_memory_writes;
mod hardening_flags;
mod iam_policy_scan;
mod limit_diff_size;
mod lockfile_integrity;
mod opaque_blob_guard;
mod package_lifecycle_scripts;
mod registry_config;
pub mod registry_hosts;
mod scan_hidden_content;
mod scan_instruction_files;
mod scan_secret_files;
mod scan_secrets;
mod scan_secrets_entropy;
mod scan_suppression_markers;
pub mod settings;
mod verify_dependency_exists;
pub mod verify_mcp_allowlist;

use super::Registered;

#[rustfmt::skip]
pub static CHECKS: &[Registered] = &[
    // One line a check.
    Registered::of::<block_test_skips::BlockTestSkips>("block-test-skips"),
    Registered::of::<guard_deletion::GuardDeletion>("guard-deletion"),
    Registered::of::<hardening_flags::HardeningFlags>("hardening-flags"),
    Registered::of::<limit_diff_size::LimitDiffSize>("limit-diff-size"),
    Registered::of::<scan_suppression_markers::ScanSuppressionMarkers>("scan-suppression-markers"),
    Registered::of::<scan_secrets::ScanSecrets>("scan-secrets"),
    Registered::of::<guard_memory_writes::GuardMemoryWrites>("guard_memory_writes"),
    Registered::of::<opaque_blob_guard::OpaqueBlobs>("opaque_blobs"),
    Registered::of::<opaque_blob_guard::OpaqueBuildSteps>("opaque_build_steps"),
    Registered::of::<scan_hidden_content::ScanHiddenContent>("scan_hidden_content"),
    Registered::of::<scan_instruction_files::ScanInstructionFiles>("scan_instruction_files"),
    Registered::of::<agent_devenv_autoexec::AgentDevenvAutoexec>("agent_devenv_autoexec"),
    Registered::of::<agent_permissions_scan::AgentPermissionsScan>("agent_permissions_scan"),
    Registered::of::<ci_github_actions_security::CiGithubActionsSecurity>("ci_github_actions_security"),
    Registered::of::<iam_policy_scan::IamPolicyScan>("iam_policy_scan"),
    Registered::of::<verify_mcp_allowlist::VerifyMcpAllowlist>("verify_mcp_allowlist"),
    Registered::of::<compromised_package_ioc::CompromisedPackageIoc>("compromised-package-ioc"),
    Registered::of::<dockerfile_compose_security::DockerfileComposeSecurity>("dockerfile-compose-security"),
    Registered::of::<lockfile_integrity::LockfileIntegrity>("lockfile-integrity"),
    Registered::of::<package_lifecycle_scripts::PackageLifecycleScripts>("package-lifecycle-scripts"),
    Registered::of::<registry_config::RegistryConfig>("registry-config"),
    Registered::of::<verify_dependency_exists::VerifyDependencyExists>("verify-dependency-exists"),
    Registered::of::<scan_secret_files::ScanSecretFiles>("scan-secret-files"),
    Registered::of::<scan_secrets_entropy::ScanSecretsEntropy>("scan-secrets-entropy"),
    Registered::of::<block_invisible_unicode::BlockInvisibleUnicode>("block-invisible-unicode"),
];
