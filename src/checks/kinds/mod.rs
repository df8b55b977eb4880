//! The declarative gate kinds, which any policy can use without code.

pub mod command;
pub mod content_regex;
pub mod dependency_allowlist;
pub mod egress_allowlist;
pub mod forbidden_ref;
pub mod paths;
pub mod patterns;
pub mod test_integrity;

use anyhow::{Result, ensure};

use super::Registered;

pub static CHECKS: &[Registered] = &[
    Registered::of::<command::CommandRules>(),
    Registered::of::<content_regex::ContentRegex>(),
    Registered::of::<dependency_allowlist::DependencyAllowlist>(),
    Registered::of::<egress_allowlist::EgressAllowlist>(),
    Registered::of::<forbidden_ref::ForbiddenRef>(),
    Registered::of::<paths::Paths>(),
    Registered::of::<patterns::Patterns>(),
    Registered::of::<test_integrity::TestIntegrity>(),
];

/// A gate with no rule, or a rule with no name, would pass everything or refuse without saying why.
fn ensure_named_rules<'r>(ids: impl ExactSizeIterator<Item = &'r String>) -> Result<()> {
    ensure!(
        ids.len() > 0,
        "`rules` is empty, so this gate would judge nothing"
    );
    for (index, id) in ids.enumerate() {
        ensure!(
            !id.trim().is_empty(),
            "rule {} has no `id`; findings are reported by it",
            index + 1
        );
    }
    Ok(())
}
