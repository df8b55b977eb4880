//! Builtin checks that judge an agent's shell commands and other tool calls.

use super::Registered;

#[rustfmt::skip]
pub static CHECKS: &[Registered] = &[
    // One line a check.
];
