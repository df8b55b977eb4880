//! One gate of the plan: a check with its params, its scope and what its findings lead to.

use std::collections::BTreeMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Unparsed;
use crate::model::{Point, Rollout, Verdict};
use crate::pattern::Pattern;
use crate::util::globs::Globs;

/// One row of a gate's rule table: what a hit with this id leads to.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    /// At most the gate's own action, which is the default. `allow` switches the rule off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<Verdict>,
    /// What to do instead. The gate's message is the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The `params_version` that brought this rule. An older pack takes its action and message from the catalog.
    #[serde(skip)]
    pub since: u32,
}

impl Rule {
    pub fn named(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            ..Self::default()
        }
    }

    /// A rule for each of these space-separated ids.
    pub fn all(ids: &str) -> Vec<Self> {
        Self::since(1, ids)
    }

    /// For a check that takes some rules from its params, where an id may stand many times.
    pub fn with_configured(
        mut fixed: Vec<Self>,
        configured: impl IntoIterator<Item = Self>,
    ) -> Vec<Self> {
        for rule in configured {
            if fixed.iter().all(|known| known.id != rule.id) {
                fixed.push(rule);
            }
        }
        fixed
    }

    /// As `all`, for rules that came with this `params_version`.
    pub fn since(version: u32, ids: &str) -> Vec<Self> {
        ids.split_ascii_whitespace()
            .map(|id| Self {
                since: version,
                ..Self::named(id)
            })
            .collect()
    }
}

/// A sort of event that a check can judge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    Command,
    Files,
    Commit,
    CommitMessage,
    Push,
    ToolCall,
    Access,
    /// The strings of a call, or what a tool returned.
    ToolText,
    Prompt,
}

impl Input {
    pub const ALL: [Self; 9] = [
        Self::Command,
        Self::Files,
        Self::Commit,
        Self::CommitMessage,
        Self::Push,
        Self::ToolCall,
        Self::Access,
        Self::ToolText,
        Self::Prompt,
    ];
}

/// What callers need to know of a gate without loading its check.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    /// What it finds may be a secret. It is never quoted, is looked for in each commit of a push or pull request rather
    /// than in their sum, and in every call through the gateway rather than only in writes.
    FindsSecrets,
    RunsScript,
    /// The rollout level caps it although it judges no files.
    FollowsRollout,
    /// The rollout level caps what it asks, and not what it blocks.
    AsksFollowRollout,
    ReadsSessionLog,
    /// Where nobody can be asked it lets the call through, with a note.
    WarnsIfUnasked,
    /// Its policy cannot be switched off or loosened.
    Mandatory,
}

/// A new field that affects a verdict raises the plan's version, since unknown ones are ignored.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Gate {
    pub policy: String,
    /// A name in the registry of checks.
    pub check: String,
    pub at: Vec<Point>,
    /// Empty in a plan of version 1.
    #[serde(default)]
    pub takes: Vec<Input>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<Trait>,
    pub action: Verdict,
    pub message: String,
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    pub paths: Globs,
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    pub files: Globs,
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    pub outside_repo: Globs,
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    pub tools: Globs,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiver: Option<Pattern>,
    /// The rule table, parsed only when there is a finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Unparsed>,
    /// The actions that the config gives its rules. They are kept apart, so that they outlive an upgrade of the table.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tuned: BTreeMap<String, Verdict>,
    /// The config's level for this one policy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rollout: Option<Rollout>,
    /// The lowest level that holds for it, whatever the config's: a baseline demands it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<Rollout>,
    #[serde(default = "first_version")]
    pub params_version: u32,
    /// Of `params`, in a plan that is laid out as `sync` writes it. Only params that match it are read lazily, so that
    /// damage shows when the gate is loaded rather than midway through a check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checksum: Option<u32>,
    /// Parsed only when the gate has something in scope.
    #[serde(default)]
    pub params: Unparsed,
}

fn first_version() -> u32 {
    1
}

impl Gate {
    /// A gate with no scope and no params yet.
    pub fn new(
        policy: &str,
        check: &str,
        at: Vec<Point>,
        action: Verdict,
        message: String,
    ) -> Self {
        Self {
            policy: policy.to_owned(),
            check: check.to_owned(),
            at,
            takes: Vec::new(),
            traits: Vec::new(),
            action,
            message,
            paths: Globs::default(),
            files: Globs::default(),
            outside_repo: Globs::default(),
            tools: Globs::default(),
            waiver: None,
            rules: None,
            tuned: BTreeMap::new(),
            rollout: None,
            floor: None,
            params_version: first_version(),
            checksum: None,
            params: Unparsed::default(),
        }
    }

    pub fn runs_at(&self, point: Point) -> bool {
        match point {
            Point::Scan => self.at.contains(&Point::Commit) || self.at.contains(&Point::Ci),
            _ => self.at.contains(&point),
        }
    }

    /// Its params, as `lazy::read` takes them.
    pub fn params_text(&self) -> &'static str {
        let text = self.params.get();
        let is_intact = self.checksum == Some(crc32fast::hash(text.as_bytes()));
        if is_intact || !text.contains('\t') {
            text
        } else {
            text.replace('\t', " ").leak()
        }
    }

    pub fn takes(&self, input: Input) -> bool {
        self.takes.contains(&input)
    }

    pub fn is(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn rules(&self) -> Result<Vec<Rule>> {
        let stored = self
            .rules
            .map(|rules| serde_json::from_str(rules.get()))
            .transpose()?;
        let mut rules = Rule::with_configured(
            stored.unwrap_or_default(),
            self.tuned.keys().map(|id| Rule::named(id)),
        );
        for rule in &mut rules {
            rule.action = self.tuned.get(&rule.id).copied().or(rule.action);
        }
        Ok(rules)
    }

    /// What a rule of its table leads to.
    pub fn action_of(&self, rule: &Rule) -> Verdict {
        rule.action
            .unwrap_or(self.action)
            .min(self.rollout.unwrap_or_default().ceiling())
    }

    /// The strictest thing that it can do. A script's rules are not known in advance.
    pub fn ceiling(&self) -> Verdict {
        let rules = self.rules().unwrap_or_default();
        let unlisted = (rules.is_empty() || self.is(Trait::RunsScript)).then(Rule::default);
        rules
            .iter()
            .chain(&unlisted)
            .map(|rule| self.action_of(rule))
            .max()
            .unwrap_or_default()
    }
}
