//! What the file system says of a file, on any platform.

use std::fs::Metadata;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// Microseconds since 1970.
pub type Time = u64;

pub fn time(moment: SystemTime) -> Time {
    moment
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_micros().try_into().unwrap_or(Time::MAX))
}

pub fn now() -> Time {
    time(SystemTime::now())
}

/// Changes whenever the file does, within the clock's resolution.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    pub changed: Time,
}

impl Stamp {
    /// The default for a file that is not there.
    pub fn of(file: &Path) -> Self {
        file.symlink_metadata().map_or_else(
            |_| Self::default(),
            |found| Self {
                size: found.len(),
                changed: changed(&found),
            },
        )
    }
}

/// Unlike the time of modification, no archive or `touch` can set this back.
#[cfg(unix)]
fn changed(found: &Metadata) -> Time {
    use std::os::unix::fs::MetadataExt;
    (found.ctime() * 1_000_000 + found.ctime_nsec() / 1000)
        .try_into()
        .unwrap_or(0)
}

#[cfg(not(unix))]
fn changed(found: &Metadata) -> Time {
    [found.modified(), found.created()]
        .into_iter()
        .flatten()
        .map(time)
        .max()
        .unwrap_or(0)
}

#[cfg(unix)]
pub fn mode(found: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(found) & 0o7777
}

#[cfg(not(unix))]
pub fn mode(found: &Metadata) -> u32 {
    if found.permissions().readonly() {
        0o444
    } else {
        0o644
    }
}

#[cfg(unix)]
pub fn set_mode(file: &Path, mode: u32) -> std::io::Result<()> {
    std::fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
pub fn set_mode(file: &Path, mode: u32) -> std::io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    std::fs::set_permissions(file, permissions)
}

pub fn make_link(target: &str, link: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(not(unix))]
    return std::os::windows::fs::symlink_file(target, link);
}
