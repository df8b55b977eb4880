//! A finding: one hit, with the action and advice that its policy gives it. Its text is safe to show and to log.

use std::ops::Range;

use serde::Serialize;

use super::Verdict;

/// Stands where a policy's id would when the finding is chock's own.
pub const ITSELF: &str = "chock";

#[derive(Debug, Clone, Default, Serialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Finding {
    pub policy: String,
    pub rule: String,
    pub action: Verdict,
    pub path: Option<String>,
    pub line: Option<usize>,
    /// What was found.
    pub detail: String,
    /// What to do instead.
    pub message: String,
    /// The commit that added it, when commits are judged one by one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The action before the rollout level lowered it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub would_action: Option<Verdict>,
    /// The gate could not judge.
    #[serde(skip)]
    pub is_fault: bool,
    /// It guards chock's own files, hooks or binary, so no grant, exception or trial lifts it.
    #[serde(skip)]
    pub protects_chock: bool,
    #[serde(skip)]
    pub follows_rollout: bool,
    /// Its policy takes only exceptions that name a path or a command.
    #[serde(skip)]
    pub is_mandatory: bool,
    /// See `Gate::floor`.
    #[serde(skip)]
    pub floor: Option<super::Rollout>,
    /// Its policy is the machine's, so the repository's config has no say.
    #[serde(skip)]
    pub is_global: bool,
    /// The file that had it before this change. It is then new only if it has left an exception behind.
    #[serde(skip)]
    pub moved_from: Option<String>,
    #[serde(skip)]
    pub cause: Cause,
    /// What to save before the call runs. The finding stands only if that fails.
    #[serde(skip)]
    pub stake: Option<std::sync::Arc<super::Stake>>,
    /// For a finding about a whole file, a digest of that file's content.
    #[serde(skip)]
    pub version: String,
    /// A digest that stays the same when the finding moves to another line.
    #[serde(skip)]
    pub key: String,
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
    #[serde(skip)]
    pub redaction: Option<Redaction>,
}

/// A place in a tool's result, and what the model is shown there instead.
#[derive(Debug, Clone)]
pub struct Redaction {
    /// In bytes of the text that was judged.
    pub span: Range<usize>,
    pub marker: String,
}

/// The part of a call that a finding is about, for exceptions to match. It may hold a secret, so it is never shown as it is.
#[derive(Debug, Clone, Default)]
pub struct Cause {
    /// Parsed commands: the one at fault, or all of a line's when the check named none.
    pub commands: Vec<String>,
    /// What they read and write, as absolute paths.
    pub paths: Vec<String>,
}

/// The finding's line with anything secret hidden, and the part to point at.
#[derive(Debug, Clone)]
pub struct Excerpt {
    pub text: String,
    pub span: Range<usize>,
}

impl Finding {
    /// Whether a person's grant, an exception or a trial can let it pass.
    pub fn is_liftable(&self) -> bool {
        !self.is_fault && !self.protects_chock
    }

    /// Lowers its action, and keeps what it would have been.
    pub fn cap(&mut self, ceiling: Verdict) {
        if self.action > ceiling {
            self.would_action.get_or_insert(self.action);
            self.action = ceiling;
        }
    }

    /// The same finding in another commit, or against another baseline.
    pub fn identity(&self) -> (String, String, Option<String>, String) {
        (
            self.policy.clone(),
            self.rule.clone(),
            self.path.clone(),
            self.key.clone(),
        )
    }
}

pub fn verdict_of(findings: &[Finding]) -> Verdict {
    findings
        .iter()
        .map(|finding| finding.action)
        .max()
        .unwrap_or_default()
}
