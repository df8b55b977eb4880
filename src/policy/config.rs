//! `.chock/config.yaml`. A missing file means every policy on, for every agent.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Policy;
use super::exception::Exception;
use super::manifest::Enforcement;
use super::pin::Pin;
use crate::model::Verdict;
use crate::model::{File, Rollout, Surface};
use crate::util::list::List;
use crate::util::paths;
use crate::util::yaml::{Document, or_default};

/// A repository's settings for chock.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    #[serde(deserialize_with = "or_default")]
    pub chock: General,
    #[serde(deserialize_with = "or_default")]
    pub policies: Toggles,
    #[serde(deserialize_with = "or_default")]
    pub ci: Ci,
    pub pin: Option<Pin>,
    /// Narrow ways past a policy, each with its reason.
    pub exceptions: List<Exception>,
    /// Variables whose presence marks a commit as an agent's.
    pub agent_commit_env: List<String>,
    #[serde(deserialize_with = "any_case")]
    pub rollout: Rollout,
    /// What hooks do on a machine without chock.
    #[serde(deserialize_with = "any_case")]
    pub on_missing: OnMissing,
    pub guidance_mcp: Value,
    pub floor: Value,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct General {
    /// The agents to wire. Absent or empty means all.
    pub supported_agents: List<String>,
    /// Values that gates name in `config_key`, such as `protected_branches`.
    #[serde(deserialize_with = "or_default")]
    pub defaults: BTreeMap<String, Value>,
    #[serde(deserialize_with = "or_default")]
    pub index: Index,
    #[serde(deserialize_with = "any_case")]
    pub layout: Layout,
    pub review: Value,
    pub version: Value,
    pub agent_agnostic: Value,
    pub onboarded_at: Value,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Index {
    /// The budget of INDEX.md, at four characters a token.
    pub max_tokens: usize,
}

impl Default for Index {
    fn default() -> Self {
        Self { max_tokens: 2000 }
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Toggles {
    pub disabled: List<String>,
    #[serde(deserialize_with = "or_default")]
    pub overrides: BTreeMap<String, Override>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Override {
    /// Compile only these.
    pub surfaces: Option<List<Surface>>,
    /// `advise` leaves only the rule text.
    pub enforcement: Option<Enforcement>,
    /// Another action for a rule. `allow` switches it off.
    #[serde(deserialize_with = "or_default")]
    pub rules: BTreeMap<String, Verdict>,
    /// Another value for a param, or `{add: [...], remove: [...]}` for a list.
    #[serde(deserialize_with = "or_default")]
    pub params: BTreeMap<String, Value>,
    /// Caps all that this policy does, its command guards included.
    #[serde(deserialize_with = "any_case")]
    pub rollout: Rollout,
}

impl Override {
    /// Whether it takes the policy off some surfaces.
    pub fn narrows(&self) -> bool {
        self.surfaces.is_some() || self.enforcement.is_some()
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Ci {
    /// Where CI and teammates get chock: a git URL, with `@` and a revision.
    pub source: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnMissing {
    #[default]
    #[serde(alias = "refuse")]
    Block,
    Warn,
}

/// Which files a repository commits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Also each catalog pack's suite, and every compiled surface and summary.
    #[default]
    Full,
    /// Only the manifests, and what hooks read.
    Slim,
}

fn any_case<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    let word = Option::<String>::deserialize(deserializer)?.map(|word| word.to_lowercase());
    word.map_or_else(
        || Ok(T::default()),
        |word| T::deserialize(serde::de::IntoDeserializer::into_deserializer(word)),
    )
}

#[derive(Debug, Clone)]
pub struct Config {
    pub settings: Settings,
    pub document: Document,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            document: Document {
                file: paths::CONFIG.into(),
                text: String::new(),
                value: Value::Null,
            },
        }
    }
}

impl Config {
    pub fn load(root: &Path) -> Result<Self> {
        match std::fs::read(root.join(paths::CONFIG)) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            bytes => Self::parse(&bytes.with_context(|| format!("cannot read {}", paths::CONFIG))?),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let document = Document::parse(paths::CONFIG, bytes)?;
        if let Some(twice) = document.outline().iter().find(|node| node.repeated) {
            return Err(document.error(
                &twice.path,
                "this key appears twice, so one of its values would be lost; keep one",
            ));
        }
        let config = Self {
            settings: document.read::<Option<Settings>>()?.unwrap_or_default(),
            document,
        };
        config.list_at("chock.defaults.protected_branches")?;
        if let Some(pin) = &config.settings.pin {
            pin.validate()
                .map_err(|cause| config.document.error(&["pin"], &cause.to_string()))?;
        }
        for (index, exception) in config.settings.exceptions.iter().enumerate() {
            exception
                .validate()
                .map_err(|cause| config.exception_error(index, &cause.to_string()))?;
        }
        Ok(config)
    }

    pub fn exception_error(&self, index: usize, message: &str) -> anyhow::Error {
        self.document
            .error(&["exceptions", &index.to_string()], message)
    }

    /// For settings that loosen: a link in the file's place, or any fault in it, gives the defaults, which are the strictest.
    pub fn or_strictest(file: Option<&File>) -> Self {
        file.filter(|file| !file.is_symlink)
            .and_then(|file| Self::parse(file.bytes()).ok())
            .unwrap_or_default()
    }

    pub fn on_disk_or_strictest(root: &Path) -> Self {
        Self::or_strictest(
            File::read(&root.join(paths::CONFIG), paths::CONFIG)
                .ok()
                .flatten()
                .as_ref(),
        )
    }

    /// The list of names at a dotted path. Empty when there is none.
    pub fn list_at(&self, key: &str) -> Result<Vec<String>> {
        let path: Vec<&str> = key.split('.').collect();
        let value = path
            .iter()
            .fold(&self.document.value, |value, step| &value[step]);
        let names = serde_json::from_value::<Option<Vec<String>>>(value.clone());
        Ok(names
            .map_err(|_| {
                self.document
                    .error(&path, "must be a list of names, such as [main, master]")
            })?
            .unwrap_or_default())
    }

    pub fn is_slim(&self) -> bool {
        self.settings.chock.layout == Layout::Slim
    }

    pub fn is_enabled(&self, policy: &Policy) -> bool {
        policy.manifest.mandatory.0 || !self.settings.policies.disabled.has(policy.id())
    }

    /// The surfaces that an override limits a policy to. Nothing can limit a mandatory one.
    pub fn surfaces_of(&self, policy: &Policy) -> Option<Vec<Surface>> {
        let chosen = self
            .settings
            .policies
            .overrides
            .get(policy.id())
            .filter(|_| !policy.manifest.mandatory.0)?;
        let advice_only =
            (chosen.enforcement == Some(Enforcement::Advise)).then(|| vec![Surface::AmbientRule]);
        chosen
            .surfaces
            .as_ref()
            .map(|surfaces| surfaces.to_vec())
            .or(advice_only)
    }

    pub fn allows(&self, policy: &Policy, surface: Surface) -> bool {
        self.is_enabled(policy)
            && self
                .surfaces_of(policy)
                .is_none_or(|surfaces| surfaces.contains(&surface))
    }
}

/// The config that `init` writes.
pub fn first_text(agents: &[impl AsRef<str>], source: Option<&str>) -> String {
    let agents = agents
        .iter()
        .map(AsRef::as_ref)
        .collect::<Vec<_>>()
        .join(", ");
    let source = source
        .map(|source| {
            format!("\n# Where CI and teammates get chock.\nci:\n  source: \"{source}\"\n")
        })
        .unwrap_or_default();
    format!(
        "# Settings for chock. Run `chock sync` after you edit them.
chock:
  supported_agents: [{agents}]
  layout: slim
  defaults:
    protected_branches: [main, master]

policies:
  disabled: []
  overrides: {{}}
{source}"
    )
}

pub fn is_as_first_written(text: &str) -> bool {
    let first = |config: Config| {
        first_text(
            &config.settings.chock.supported_agents,
            config.settings.ci.source.as_deref(),
        )
    };
    Config::parse(text.as_bytes()).is_ok_and(|config| {
        let first = first(config);
        first == text || first.replace("  layout: slim\n", "") == text
    })
}
