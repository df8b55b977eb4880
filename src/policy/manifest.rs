//! `manifest.yaml` as types. A key that is not listed here is an error; doc comments become the JSON Schema's text.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::model::{Trigger, Verdict};
use crate::util::globs::Globs;
use crate::util::list::List;
use crate::util::text;
use crate::util::yaml::{Flag, or_default};

/// Declares the manifest with a further list of keys that are accepted in any shape and have no effect.
macro_rules! manifest {
    ({ $($fields:tt)* } ignoring $($ignored:ident)*) => {
        /// One policy.
        #[derive(Debug, Clone, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct Manifest {
            $($fields)*
            $(#[serde(default)] pub $ignored: Value,)*
        }
    };
}

manifest!({
    /// The folder's name.
    pub id: String,
    pub name: Option<String>,
    pub version: Option<String>,
    /// What it does. A closing sentence that starts `Misses:` says what it does not catch.
    pub description: Option<String>,
    pub artifact: Option<Artifact>,
    /// Orders INDEX.md. The verdict itself comes from a gate's `action`.
    pub enforcement: Option<Enforcement>,
    /// A mandatory policy cannot be disabled, overridden or removed.
    #[serde(default)]
    pub mandatory: Flag,
    pub rule: Option<RuleText>,
    pub hook: Option<Hook>,
    #[serde(default, deserialize_with = "or_default")]
    pub applies_to: AppliesTo,
    /// Claimed controls, by framework.
    #[serde(default, deserialize_with = "or_default")]
    pub compliance: BTreeMap<String, List<Claim>>,
    pub provenance: Option<Provenance>,
    pub lifecycle: Option<Lifecycle>,
} ignoring security effects approval changelog ambient_override ambient_override_reason tags categories concerns
    conflicts_with propagation bundle dependencies optimization evaluation validation runtime composition input_schema
    output_schema scripts agent_specific_vocabulary determinization_reviewed skill workflow);

impl Manifest {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    pub fn version(&self) -> &str {
        self.version.as_deref().unwrap_or("0.0.1")
    }

    pub fn description(&self) -> String {
        text::one_line(self.description.as_deref().unwrap_or_default())
    }

    /// The description up to its `Misses:` sentence, and that sentence's text.
    pub fn summary_and_misses(&self) -> (String, Option<String>) {
        let description = self.description();
        match ["Misses:", "Not caught here:"]
            .iter()
            .find_map(|marker| description.split_once(marker))
        {
            Some((summary, misses)) => (summary.trim().to_owned(), Some(misses.trim().to_owned())),
            None => (description, None),
        }
    }

    pub fn artifact(&self) -> Artifact {
        self.artifact
            .unwrap_or(if self.rule.is_none() && self.hook.is_some() {
                Artifact::Hook
            } else {
                Artifact::Rule
            })
    }

    pub fn enforcement(&self) -> Enforcement {
        self.enforcement.unwrap_or(if self.hook.is_some() {
            Enforcement::Block
        } else {
            Enforcement::Advise
        })
    }

    /// Each gate, with its path in the manifest.
    pub fn gates(&self) -> impl Iterator<Item = (Vec<String>, &GateSpec)> {
        self.hook.iter().flat_map(|hook| {
            let single = hook
                .gate
                .iter()
                .map(|gate| (vec!["hook".into(), "gate".into()], gate));
            single.chain(hook.gates.iter().enumerate().map(|(index, gate)| {
                (vec!["hook".into(), "gates".into(), index.to_string()], gate)
            }))
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Artifact {
    Rule,
    Hook,
    Skill,
    Workflow,
}

/// Strictest first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Enforcement {
    Block,
    Verify,
    Advise,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleText {
    /// What agents read in INDEX.md. `{policy_dir}` stands for the policy's folder.
    pub text: String,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hook {
    pub gate: Option<GateSpec>,
    #[serde(default)]
    pub gates: Vec<GateSpec>,
    pub script: Option<ScriptSpec>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Command,
    Paths,
    Patterns,
    Builtin,
    ContentRegex,
    ForbiddenRef,
    DependencyAllowlist,
    TestIntegrity,
    EgressAllowlist,
    Script,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GateSpec {
    pub kind: Kind,
    /// When it runs. A `command` or `paths` gate may leave this out.
    #[serde(default)]
    pub on: List<Trigger>,
    /// The strictest verdict that it may give. The default is `block`.
    pub action: Option<Verdict>,
    /// What to do instead. `{name}` stands for that param's value.
    #[serde(default)]
    pub message: String,
    /// File globs that narrow this gate's scope.
    #[serde(default)]
    pub files: Globs,
    /// Absolute or `~/` globs outside the repository at which an agent's write is judged too.
    #[serde(default)]
    pub outside_repo: Globs,
    /// The version of the check that `params` were written for. The default is 1.
    pub params_version: Option<u32>,
    pub params: Map<String, Value>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScriptSpec {
    /// Each needs `implementations/<id>-pre-commit`, `-pre-push` or `-commit-msg`, ending in `.sh` or `.py`.
    pub on: List<Trigger>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct AppliesTo {
    /// `fnmatch` globs that scope every gate of the policy.
    pub paths: Globs,
    pub agents: Value,
    pub events: Value,
    pub model_tier: Value,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a control id, or a mapping of `control`, `coverage` and `note`"
)]
pub enum Claim {
    /// Counts as partial.
    Bare(String),
    Detailed {
        control: String,
        coverage: Coverage,
        note: Option<String>,
    },
}

impl Claim {
    pub fn control(&self) -> &str {
        match self {
            Self::Bare(control) | Self::Detailed { control, .. } => control,
        }
    }

    pub fn is_full(&self) -> bool {
        matches!(
            self,
            Self::Detailed {
                coverage: Coverage::Full,
                ..
            }
        )
    }
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Coverage {
    Partial,
    Full,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Provenance {
    pub author: Option<String>,
    pub author_email: Option<String>,
    pub source_repo: Option<String>,
    pub license: Option<String>,
    pub trust_tier: Option<String>,
    pub created_at: Option<String>,
    pub updated_at: Option<String>,
    pub signature: Option<String>,
    pub public_key: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Lifecycle {
    pub status: Option<String>,
    pub reviewed_by: List<String>,
    pub deprecated_at: Option<String>,
    pub replacement_id: Option<String>,
}
