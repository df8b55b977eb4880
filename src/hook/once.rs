//! Where both a repository and the machine have hooks, a client shows each call to two entries. Either can judge it for
//! both, so the first does and the second stays silent. Neither relies on the other being run at all.

use std::io::{Read, Write};
use std::time::Duration;

use anyhow::Result;

use crate::enforce::{Route, Source};
use crate::util::{private, text};

/// From the first entry's answer to the start of the second, in a client that runs them in turn.
const SAME_CALL: Duration = Duration::from_secs(5);

/// Nothing when the other entry has answered this very call. `call` is what tells one call from another.
pub fn unless_answered<T>(
    route: &Route,
    is_global: bool,
    call: impl FnOnce() -> String,
    answer: impl FnOnce() -> Result<T>,
) -> Result<Option<T>> {
    let has_twin = route.global_root.is_some()
        && matches!(route.source, Source::Repository)
        && !route.is_idle();
    let claim = || {
        let folder = route.records_dir().ok()?.join("answered");
        private::expire_after(&folder, &[".call"], Duration::from_mins(2));
        let path = folder.join(text::sha256(call()) + ".call");
        // The second entry waits here, and judges after all if the first one dies.
        let file = private::open(&path)
            .ok()
            .filter(|file| file.lock().is_ok())?;
        Some((file, path))
    };
    let Some((mut file, path)) = has_twin.then(claim).flatten() else {
        return answer().map(Some);
    };
    let ([own, other], mut by) = (
        if is_global {
            ["machine", "repository"]
        } else {
            ["repository", "machine"]
        },
        String::new(),
    );
    let is_fresh = file
        .metadata()
        .and_then(|found| found.modified())
        .is_ok_and(|time| time.elapsed().is_ok_and(|age| age < SAME_CALL));
    if file.read_to_string(&mut by).is_ok()
        && by == other
        && is_fresh
        && private::remove(&path).is_ok()
    {
        return Ok(None);
    }
    let answer = answer()?;
    // Without this record the call is only judged twice.
    let _ = file
        .set_len(0)
        .and_then(|()| file.write_all(own.as_bytes()));
    Ok(Some(answer))
}
