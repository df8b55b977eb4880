//! What a check declares of itself. `compile` holds each manifest to it, so that no gate is accepted and judges nothing.

use super::{Input, Trait};
use crate::model::{Point, Trigger};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// Named by a gate's `kind`. Its rules are its params.
    Kind,
    /// Named by `params.check` under `kind: builtin`.
    Builtin,
    /// Runs a program from the policy's own folder.
    Script,
}

#[derive(Debug, Clone, Copy)]
pub struct Meta {
    pub name: &'static str,
    /// Earlier names, which manifests and plans may still hold.
    pub aliases: &'static [&'static str],
    pub family: Family,
    pub inputs: &'static [Input],
    pub traits: &'static [Trait],
    /// Raised whenever the check gains a param or a rule, or reads one differently.
    pub params_version: u32,
    /// The triggers that lead elsewhere than `Trigger::points` says.
    pub reroutes: &'static [(Trigger, &'static [Point])],
    /// Whether the engine reads `allowlist_pragma` for it.
    pub takes_waiver: bool,
}

impl Meta {
    pub const fn new(family: Family, name: &'static str, inputs: &'static [Input]) -> Self {
        Self {
            name,
            aliases: &[],
            family,
            inputs,
            traits: &[],
            params_version: 1,
            reroutes: &[],
            takes_waiver: true,
        }
    }

    pub const fn builtin(name: &'static str, inputs: &'static [Input]) -> Self {
        Self::new(Family::Builtin, name, inputs)
    }

    pub const fn formerly(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub const fn with(self, traits: &'static [Trait]) -> Self {
        Self { traits, ..self }
    }

    pub const fn params_version(self, params_version: u32) -> Self {
        Self {
            params_version,
            ..self
        }
    }

    pub const fn rerouting(self, reroutes: &'static [(Trigger, &'static [Point])]) -> Self {
        Self { reroutes, ..self }
    }

    pub const fn without_waiver(self) -> Self {
        Self {
            takes_waiver: false,
            ..self
        }
    }

    /// Where a gate of this check runs for one trigger. Nothing when the check could judge nothing there.
    pub fn points(&self, trigger: Trigger) -> Option<&'static [Point]> {
        let offered: &[Input] = match trigger {
            Trigger::Command => &[Input::Command],
            Trigger::Commit => &[Input::Files, Input::Commit],
            Trigger::CommitMsg => &[Input::CommitMessage],
            Trigger::Push => &[Input::Files, Input::Push],
            Trigger::ToolUse => &[Input::Files],
            Trigger::ToolCall => &[Input::ToolCall],
            Trigger::ToolRead => &[Input::Access],
            Trigger::ToolInput | Trigger::ToolResult => &[Input::ToolText],
            Trigger::PromptSubmit => &[Input::Prompt],
        };
        let rerouted = self
            .reroutes
            .iter()
            .find(|(known, _)| *known == trigger)
            .map(|(_, points)| *points);
        rerouted.or_else(|| {
            offered
                .iter()
                .any(|input| self.inputs.contains(input))
                .then(|| trigger.points())
        })
    }
}
