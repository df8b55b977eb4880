//! What a check reports. The engine makes a finding of it, with the action and message that the gate gives its rule.

use std::ops::Range;

use crate::model::{Cause, Redaction, Verdict};
use crate::secrets::redact;
use crate::shell::Command;
use crate::util::text;

/// Where a hit is. That says nothing of what may be shown.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Location {
    /// The call as a whole, or the file as a whole.
    #[default]
    Whole,
    /// `span` is in bytes, within the line.
    Line {
        number: usize,
        span: Option<Range<usize>>,
    },
}

/// How much of a hit's line a report may show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quote {
    #[default]
    Line,
    /// Only up to the name that a secret is assigned to.
    Masked,
    Never,
}

/// Where the gate's `allowlist_pragma` must stand to waive a hit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Waivable {
    /// On the hit's line, or anywhere in the file when the hit is about all of it.
    #[default]
    InPlace,
    /// Also on this line.
    AlsoAt(usize),
    Never,
}

/// The error of a check that reached no verdict, where that takes the gate's own action rather than a refusal.
#[derive(Debug, thiserror::Error)]
#[error("{what}")]
pub struct Undecided {
    pub what: String,
    pub at_most: Verdict,
}

#[derive(Debug, Clone, Default)]
pub struct Hit {
    pub rule: String,
    /// Which of the gate's rules with that id, where a manifest gives several the same.
    pub twin: usize,
    /// What was found, in a few words. Never a secret's text.
    pub detail: String,
    /// Only needed from `Check::changes`; elsewhere the engine knows the file.
    pub path: Option<String>,
    /// See `Finding::moved_from`. The engine sets it.
    pub moved_from: Option<String>,
    pub location: Location,
    pub quote: Quote,
    /// What makes two hits the same finding. By default the trimmed line, or the path when there is no line.
    pub key: Option<String>,
    /// What the finding is about. One that replaces an old finding of its rule about the same thing only warns.
    pub subject: Option<String>,
    pub always_new: bool,
    pub waivable: Waivable,
    /// A ceiling on the rule's action.
    pub at_most: Option<Verdict>,
    /// Replaces the rule's message.
    pub advice: Option<String>,
    /// See `Finding::protects_chock`.
    pub protects_chock: bool,
    pub redaction: Option<Redaction>,
    pub cause: Cause,
    /// See `Finding::stake`.
    pub stake: Option<std::sync::Arc<crate::model::Stake>>,
}

impl Hit {
    pub fn new(rule: impl Into<String>) -> Self {
        Self {
            rule: rule.into(),
            ..Self::default()
        }
    }

    /// A hit that quotes the part of `command` that matched, and the command itself when that says more.
    pub fn in_command(rule: impl Into<String>, command: &Command, matched: &str) -> Self {
        let shown = command.shown();
        let (matched, whole) = (redact::excerpt(matched, 80), redact::excerpt(&shown, 120));
        Self {
            cause: cause_of([command]),
            ..Self::new(rule)
        }
        .detail(if matched.is_empty() || matched == whole {
            format!("`{whole}`")
        } else {
            format!("`{matched}` in `{whole}`")
        })
    }

    pub fn line_number(&self) -> Option<usize> {
        match self.location {
            Location::Line { number, .. } => Some(number),
            Location::Whole => None,
        }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self {
            detail: detail.into(),
            ..self
        }
    }

    pub fn path(self, path: impl Into<String>) -> Self {
        Self {
            path: Some(path.into()),
            ..self
        }
    }

    pub fn line(self, number: impl Into<Option<usize>>) -> Self {
        let location = number
            .into()
            .map_or(Location::Whole, |number| Location::Line {
                number,
                span: None,
            });
        Self { location, ..self }
    }

    /// Narrows a hit that has its line to these bytes of it.
    pub fn span(mut self, bytes: Range<usize>) -> Self {
        if let Location::Line { span, .. } = &mut self.location {
            *span = Some(bytes);
        }
        self
    }

    /// Only a digest is kept, so a secret may serve as the key.
    pub fn key(self, key: impl AsRef<[u8]>) -> Self {
        Self {
            key: Some(text::sha256(key)),
            ..self
        }
    }

    pub fn subject(self, subject: impl Into<String>) -> Self {
        Self {
            subject: Some(subject.into()),
            ..self
        }
    }

    /// Counts even when the baseline has it too.
    pub fn always_new(self) -> Self {
        Self {
            always_new: true,
            ..self
        }
    }

    /// Its line holds a secret, although the check's other hits may be quoted.
    pub fn secret(self) -> Self {
        Self {
            quote: Quote::Masked,
            ..self
        }
    }

    /// Keeps the whole line out of reports.
    pub fn unquoted(self) -> Self {
        Self {
            quote: Quote::Never,
            ..self
        }
    }

    /// In a tool's result: these bytes are replaced, and the rest is handed over.
    pub fn redacting(self, span: Range<usize>, marker: String) -> Self {
        Self {
            key: Some(format!("{span:?}")),
            redaction: Some(Redaction { span, marker }),
            ..self
        }
    }

    pub fn protecting_chock(self) -> Self {
        Self {
            protects_chock: true,
            ..self
        }
    }

    pub fn waivable(self, waivable: Waivable) -> Self {
        Self { waivable, ..self }
    }

    pub fn at_most(self, verdict: impl Into<Option<Verdict>>) -> Self {
        Self {
            at_most: verdict.into(),
            ..self
        }
    }

    /// Advice that only the check can word, such as the line to add to a list. Empty text changes nothing.
    pub fn advice(self, advice: impl Into<String>) -> Self {
        Self {
            advice: Some(advice.into()).filter(|advice| !advice.is_empty()),
            ..self
        }
    }
}

pub fn cause_of<'c>(commands: impl IntoIterator<Item = &'c Command>) -> Cause {
    let mut cause = Cause::default();
    for command in commands {
        cause.commands.push(command.shown());
        cause
            .paths
            .extend(command.accesses().iter().map(|access| access.path.clone()));
    }
    cause
}
