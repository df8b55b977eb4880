//! The plan: all that `compile` tells the engine. Hooks read it and never a manifest.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::checks::Check;
use crate::globs::Globs;
use crate::paths;
use crate::pattern::Pattern;

const VERSION: u32 = 1;

/// Mildest first, so the strictest of several is their maximum.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[default]
    Allow,
    Warn,
    Ask,
    Block,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Warn => "warn",
            Self::Ask => "ask",
            Self::Block => "block",
        }
    }
}

/// How far file and ref gates may go while a team tries its policies out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rollout {
    Observe,
    Ask,
    #[default]
    Enforce,
}

/// A moment at which gates run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Point {
    Shell,
    ToolCall,
    Prompt,
    Write,
    TurnEnd,
    Commit,
    CommitMsg,
    Push,
    Ci,
    Gateway,
    /// `chock scan` and `check --history`, which run the commit gates over files that are already there.
    Scan,
}

/// The plan is stored in two files, so that a shell call does not pay for reading the file gates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Calls,
    Changes,
}

impl Part {
    pub const ALL: [Self; 2] = [Self::Calls, Self::Changes];

    pub fn of(point: Point) -> Self {
        if matches!(point, Point::Shell | Point::ToolCall | Point::Prompt) { Self::Calls } else { Self::Changes }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Calls => "plan.calls.json",
            Self::Changes => "plan.changes.json",
        }
    }
}

/// What a builtin check's finding leads to.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    /// At most the gate's own action, which is the default. `allow` switches the rule off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<Verdict>,
    /// What to do instead. The gate's message is the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// A gate borrows its unparsed parts from the plan's text, which lives as long as the process: copying them out would
/// be a third of a hook's work.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Gate {
    pub policy: String,
    /// A name in the registry of checks.
    pub check: String,
    pub at: Vec<Point>,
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
    /// A list of `Rule`, parsed only when there is a finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<&'static RawValue>,
    /// Parsed only when the gate has something in scope.
    pub params: &'static RawValue,
    #[serde(skip)]
    pub loaded: Loaded,
}

/// A value as a gate holds its rules and params.
pub fn unparsed(value: &impl Serialize) -> serde_json::Result<&'static RawValue> {
    Ok(Box::leak(serde_json::value::to_raw_value(value)?))
}

/// A gate's check once its params are parsed, so that a long run compiles each pattern only once. Copies share it.
#[derive(Clone, Default)]
pub struct Loaded(pub Arc<OnceLock<Box<dyn Check>>>);

impl std::fmt::Debug for Loaded {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Loaded")
    }
}

#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub gates: Vec<Gate>,
    /// The folder that the paths of policy scripts start from.
    pub script_root: PathBuf,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
struct Stored {
    version: u32,
    gates: Vec<Gate>,
}

impl Plan {
    /// The plan that `sync` installed in a repository.
    pub fn installed(root: &Path, part: Part) -> Result<Self> {
        Self::read(&root.join(paths::COMPILED), root, part).context("run `chock sync` to compile the policies again")
    }

    pub fn read(dir: &Path, script_root: &Path, part: Part) -> Result<Self> {
        let name = part.file_name();
        let bytes = std::fs::read(dir.join(name)).with_context(|| format!("cannot read the compiled plan {name}"))?;
        let stored: Stored = serde_json::from_str(crate::change::File::new(name, bytes).into_text().leak())
            .with_context(|| format!("the compiled plan {name} is damaged"))?;
        ensure!(stored.version <= VERSION, "the compiled plan {name} was written by a newer chock; upgrade this one");
        Ok(Self { gates: stored.gates, script_root: script_root.to_owned() })
    }

    /// One gate a line, so that a change of policy is a small diff.
    pub fn render(&self, part: Part) -> Result<String> {
        let mut lines = Vec::new();
        for gate in &self.gates {
            let at: Vec<Point> = gate.at.iter().copied().filter(|point| Part::of(*point) == part).collect();
            if !at.is_empty() {
                lines.push(format!("\n{}", serde_json::to_string(&Gate { at, ..gate.clone() })?));
            }
        }
        Ok(format!("{{\"version\":{VERSION},\"gates\":[{}\n]}}\n", lines.join(",")))
    }

    pub fn at(&self, point: Point) -> impl Iterator<Item = &Gate> {
        let runs = move |gate: &&Gate| match point {
            Point::Scan => gate.at.contains(&Point::Commit) || gate.at.contains(&Point::Ci),
            _ => gate.at.contains(&point),
        };
        self.gates.iter().filter(runs)
    }

    pub fn has(&self, point: Point) -> bool {
        self.at(point).next().is_some()
    }

    pub fn only(&self, keep: impl Fn(&Gate) -> bool) -> Self {
        Self {
            gates: self.gates.iter().filter(|gate| keep(gate)).cloned().collect(),
            script_root: self.script_root.clone(),
        }
    }
}
