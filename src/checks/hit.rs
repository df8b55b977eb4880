//! What a check reports. The engine makes a finding of it, with the action and message that the manifest gives its rule.

use std::ops::Range;

use crate::plan::Verdict;
use crate::shell::Command;
use crate::text;

/// Where the gate's `allowlist_pragma` must stand to waive a hit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Waivable {
    /// On the hit's line, or anywhere in the file when it has none.
    #[default]
    InPlace,
    /// Also on this line.
    AlsoAt(usize),
    Never,
}

#[derive(Debug, Clone, Default)]
pub struct Hit {
    pub rule: String,
    /// What was found, in a few words. Never a secret's text.
    pub detail: String,
    /// Only needed from `Check::changes`; elsewhere the engine knows the file.
    pub path: Option<String>,
    pub line: Option<usize>,
    /// Byte offsets within the line.
    pub span: Option<Range<usize>>,
    /// What makes two hits the same finding. By default the trimmed line, or the path when there is no line.
    pub key: Option<String>,
    pub always_new: bool,
    /// Its line holds a secret, although the check's other hits may be quoted.
    pub is_secret: bool,
    pub waivable: Waivable,
    /// A ceiling on the rule's action.
    pub at_most: Option<Verdict>,
    /// Replaces the gate's message.
    pub message: Option<String>,
    /// The check could not decide, and says so at this hit's action.
    pub undecided: bool,
}

impl Hit {
    pub fn new(rule: impl Into<String>) -> Self {
        Self { rule: rule.into(), ..Self::default() }
    }

    /// A hit that quotes the part of `command` that matched, and the command itself when that says more.
    pub fn in_command(rule: impl Into<String>, command: &Command, matched: &str) -> Self {
        let shown = command.shown();
        let (matched, whole) = (super::redact::excerpt(matched, 80), super::redact::excerpt(&shown, 120));
        Self::new(rule).detail(if matched.is_empty() || matched == whole {
            format!("`{whole}`")
        } else {
            format!("`{matched}` in `{whole}`")
        })
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn path(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    pub fn line(self, number: usize) -> Self {
        Self { line: Some(number), ..self }
    }

    pub fn span(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }

    /// Only a digest is kept, so a secret may serve as the key.
    pub fn key(self, key: impl AsRef<[u8]>) -> Self {
        Self { key: Some(text::sha256(key)), ..self }
    }

    /// Counts even when the baseline has it too.
    pub fn always_new(self) -> Self {
        Self { always_new: true, ..self }
    }

    /// Keeps the line out of reports.
    pub fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }

    pub fn waivable(self, waivable: Waivable) -> Self {
        Self { waivable, ..self }
    }

    pub fn at_most(self, verdict: Verdict) -> Self {
        Self { at_most: Some(verdict), ..self }
    }

    /// The action and message of a rule that the check carries itself.
    pub fn ruled(self, action: Option<Verdict>, message: Option<&str>) -> Self {
        Self { at_most: action, message: message.map(str::to_owned), ..self }
    }
}
