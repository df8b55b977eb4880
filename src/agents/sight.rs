//! How much of an agent's reads, prompts and results a hook can guard, and how that is known.

use super::Hooks;
use super::payload::Payload;
use crate::model::Moment;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Run,
    Documented,
    Reported,
    /// Only its protocol before a call is known, and the rest is taken to match.
    Assumed,
}

impl Basis {
    pub fn words(self) -> &'static str {
        match self {
            Self::Run => "seen in the client",
            Self::Documented => "from the vendor's docs",
            Self::Reported => "from third parties",
            Self::Assumed => "assumed from its protocol",
        }
    }
}

/// The most that a hook can do about a result which holds a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handover {
    Replace,
    /// The result is refused, and the redacted text goes in the reason.
    Withhold,
    EndRun,
    Warn,
}

#[derive(Debug, Clone, Copy)]
pub struct Sight {
    pub results: Handover,
    /// For the events and tools at which something else holds.
    pub results_at: fn(&Payload) -> Option<Handover>,
    pub basis: Basis,
    /// What gets past in this client, a sentence each.
    pub gaps: &'static [&'static str],
}

impl Sight {
    pub const ASSUMED: Self = Self::of(Handover::Warn, Basis::Assumed, &[]);

    pub const fn of(results: Handover, basis: Basis, gaps: &'static [&'static str]) -> Self {
        Self {
            results,
            results_at: |_| None,
            basis,
            gaps,
        }
    }
}

impl Hooks {
    /// A word each for reads, prompts and results.
    pub fn covers(&self) -> [&'static str; 3] {
        let judged = |moment| {
            if self.has(moment) {
                "judged"
            } else {
                "not seen"
            }
        };
        let results = match self.sight.results {
            _ if !self.has(Moment::PostTool) => "not seen",
            Handover::Replace => "redacted",
            Handover::Withhold => "withheld, with a redacted copy",
            Handover::EndRun => "withheld, which ends the run",
            Handover::Warn => "only warned of",
        };
        [judged(Moment::PreTool), judged(Moment::Prompt), results]
    }
}
