//! One clone's own exceptions, and the day on which each exception last let something pass.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use crate::policy::exception::Exception;
use crate::util::{private, text, time};

pub const PERSONAL: &str = "exceptions.json";
const USED: &str = "exceptions-used.json";

pub fn personal(folder: &Path) -> Result<Vec<Exception>> {
    let file = folder.join(PERSONAL);
    let parsed = private::read(&file)
        .map(|text| serde_json::from_str(&text))
        .transpose();
    Ok(parsed
        .with_context(|| format!("{} is damaged; mend or delete it", file.display()))?
        .unwrap_or_default())
}

pub fn save_personal(folder: &Path, exceptions: &[Exception]) -> Result<()> {
    private::write(
        &folder.join(PERSONAL),
        text::pretty(&exceptions)?.as_bytes(),
    )
}

/// Days by digest.
pub fn last_used(folder: &Path) -> BTreeMap<String, String> {
    private::read(&folder.join(USED))
        .and_then(|text| serde_json::from_str(&text).ok())
        .unwrap_or_default()
}

pub fn note_used(folder: &Path, digests: impl IntoIterator<Item = String>) -> Result<()> {
    let before = last_used(folder);
    let mut after = before.clone();
    after.extend(digests.into_iter().map(|digest| (digest, time::today())));
    if after == before {
        Ok(())
    } else {
        private::write(&folder.join(USED), &serde_json::to_vec(&after)?)
    }
}
