//! The only place that reads this process's environment.

use std::path::PathBuf;

/// A variable's value, unless it is unset or empty.
pub fn var(name: &str) -> Option<String> {
    std::env::var_os(name)
        .map(|value| value.to_string_lossy().into_owned())
        .filter(|value| !value.is_empty())
}

pub fn is_truthy(name: &str) -> bool {
    var(name).is_some_and(|value| {
        !matches!(
            value.trim().to_lowercase().as_str(),
            "" | "0" | "false" | "no" | "off"
        )
    })
}

pub fn home() -> Option<PathBuf> {
    std::env::home_dir()
}

/// The system's temporary folder, and `/tmp`, which commands name wherever `TMPDIR` points.
pub fn temp_dirs() -> [PathBuf; 2] {
    [std::env::temp_dir(), "/tmp".into()]
}

/// Where chock keeps what belongs to the user rather than to a repository.
pub fn user_dir() -> Option<PathBuf> {
    home().map(|home| home.join(".chock"))
}

/// The commits being merged. Git names them only this way while `pre-merge-commit` runs.
pub fn merge_heads() -> Vec<String> {
    std::env::vars_os()
        .filter_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()))
        .collect()
}

/// Every variable whose name and value are text.
pub fn all() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
}
