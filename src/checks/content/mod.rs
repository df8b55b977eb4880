//! Builtin checks that judge files.

mod block_test_skips;
mod guard_deletion;
mod hardening_flags;
mod limit_diff_size;
mod scan_suppression_markers;
mod scan_secrets;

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
];
