//! What `chock check` verifies about a repository's policies. Errors protect enforcement; conventions only warn.

pub mod baseline;
pub mod conflicts;
pub mod control_plane;
pub mod skills;
mod tuning;
pub mod validate;
pub mod verify;

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    pub path: String,
    pub check: &'static str,
    pub severity: Severity,
    pub message: String,
}

impl Problem {
    pub fn error(path: impl Into<String>, check: &'static str, message: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            check,
            severity: Severity::Error,
            message: message.into(),
        }
    }

    pub fn warning(
        path: impl Into<String>,
        check: &'static str,
        message: impl Into<String>,
    ) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(path, check, message)
        }
    }

    /// One problem for each line of a loader's error, whose lines start with the file's name.
    pub fn from_error(check: &'static str, error: &anyhow::Error) -> Vec<Self> {
        let text = format!("{error:#}").replace("\n  hint", "; hint");
        let file = |line: &str| {
            line.split([':', ' '])
                .next()
                .filter(|word| word.contains(['.', '/']))
                .unwrap_or(".")
                .to_owned()
        };
        text.lines()
            .map(|line| Self::error(file(line), check, line))
            .collect()
    }
}
