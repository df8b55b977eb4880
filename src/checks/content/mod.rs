//! Builtin checks that judge files.

use super::Registered;

#[rustfmt::skip]
pub static CHECKS: &[Registered] = &[
    // One line a check.
];
