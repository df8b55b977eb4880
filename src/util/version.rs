//! Every stored format says its version, and that is read before anything else.

/// A file that a later release wrote. It is never rewritten, and no advice but an upgrade is given.
#[derive(Debug, thiserror::Error)]
#[error("{0} was written by a newer chock; upgrade this one")]
pub struct TooNew(pub String);

/// `found` is a number or a string of digits. A file with no version is of the first.
pub fn ensure_known(what: &str, found: &serde_json::Value, known: u32) -> Result<(), TooNew> {
    let major = found
        .as_u64()
        .or_else(|| found.as_str()?.split('.').next()?.trim().parse().ok());
    if major.is_some_and(|major| major > known.into()) {
        Err(TooNew(what.to_owned()))
    } else {
        Ok(())
    }
}

/// For a repository that pins `needed`.
pub fn ensure_at_least(needed: &str) -> anyhow::Result<()> {
    const THIS: &str = env!("CARGO_PKG_VERSION");
    let numbers = |version: &str| {
        version
            .split(['.', '-', '+'])
            .take(3)
            .map(|part| part.parse().unwrap_or(0))
            .collect::<Vec<u64>>()
    };
    anyhow::ensure!(
        numbers(THIS) >= numbers(needed),
        "this repository needs chock {needed}, and this one is {THIS}; run `{}`",
        super::paths::INSTALL
    );
    Ok(())
}
