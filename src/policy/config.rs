//! `.chock/config.yaml`. A missing file means every policy on, for every agent.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Policy;
use super::baseline::Baseline;
use super::exception::Exception;
use super::manifest::Enforcement;
use super::pin::Pin;
use crate::model::Verdict;
use crate::model::{File, Rollout, Surface};
use crate::util::list::List;
use crate::util::paths;
use crate::util::private;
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
    /// Another repository whose policies, overrides and exceptions this one takes: a git URL, with an optional `@REF`.
    pub extends: Option<String>,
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
    /// `true` has `sync` register `chock mcp` with the agents.
    pub guidance_mcp: Value,
    /// For `chock check --floor`.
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
    /// For `chock review`.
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
    #[serde(deserialize_with = "some_in_any_case")]
    pub rollout: Option<Rollout>,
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
    Ok(some_in_any_case(deserializer)?.unwrap_or_default())
}

fn some_in_any_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let word = Option::<String>::deserialize(deserializer)?.map(|word| word.to_lowercase());
    word.map(|word| T::deserialize(serde::de::IntoDeserializer::into_deserializer(word)))
        .transpose()
}

#[derive(Debug, Clone)]
pub struct Config {
    pub settings: Settings,
    pub document: Document,
    /// The copy of what `extends` names, and the configs in that.
    pub baseline: Option<Baseline>,
    inherited: Vec<Config>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            baseline: None,
            inherited: Vec::new(),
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
        let config = private::read_own(root, paths::CONFIG)?
            .map_or_else(|| Ok(Self::default()), |bytes| Self::parse(&bytes))?;
        config.extended(|| private::read_own(root, paths::BASELINE))
    }

    /// With its baseline, from the bytes of the copy, when it names one.
    pub fn extended(self, copy: impl FnOnce() -> Result<Option<Vec<u8>>>) -> Result<Self> {
        let copy = self
            .settings
            .extends
            .as_ref()
            .map(|_| copy())
            .transpose()?
            .flatten();
        self.with_baseline(copy.map(|bytes| Baseline::parse(&bytes)).transpose()?)
    }

    pub fn with_baseline(self, baseline: Option<Baseline>) -> Result<Self> {
        let inherited = baseline
            .as_ref()
            .map(Baseline::configs)
            .transpose()?
            .unwrap_or_default();
        Ok(Self {
            baseline,
            inherited,
            ..self
        })
    }

    /// Whether the baseline that it names has yet to be fetched.
    pub fn lacks_baseline(&self) -> bool {
        self.settings.extends.as_ref() != self.baseline.as_ref().map(|baseline| &baseline.extends)
    }

    /// The baseline's configs, then this one.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.inherited.iter().chain([self])
    }

    pub fn exceptions(&self) -> impl Iterator<Item = &Exception> {
        self.layers()
            .flat_map(|layer| layer.settings.exceptions.iter())
    }

    /// Each layer's override of one policy.
    pub fn overrides_of(&self, id: &str) -> impl DoubleEndedIterator<Item = (&Self, &Override)> {
        self.layers()
            .filter_map(move |layer| Some((layer, layer.settings.policies.overrides.get(id)?)))
    }

    /// The level below which no member can take a policy that the baseline marks mandatory.
    pub fn floor_of(&self, id: &str) -> Option<Rollout> {
        self.baseline
            .as_ref()
            .filter(|baseline| baseline.demands(id))
            .and(self.inherited.last())
            .map(|layer| layer.settings.rollout)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let document = Document::parse(paths::CONFIG, bytes)?;
        if let Some(twice) = document.outline().iter().find(|node| node.repeated) {
            return Err(document.error(
                &twice.path,
                "this key appears twice, so one of its values would be lost; keep one",
            ));
        }
        Self::of(document)
    }

    pub fn of(document: Document) -> Result<Self> {
        let config = Self {
            settings: document.read::<Option<Settings>>()?.unwrap_or_default(),
            document,
            ..Self::default()
        };
        if let Some(extends) = &config.settings.extends {
            super::baseline::split(extends)
                .map_err(|cause| config.document.error(&["extends"], &cause.to_string()))?;
        }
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

    /// For settings that loosen: a link in a file's place, or any fault in it, gives the defaults, which are the strictest.
    pub fn or_strictest(read: impl Fn(&str) -> Option<File>) -> Self {
        let bytes = |path| {
            read(path)
                .filter(|file| !file.is_symlink)
                .map(|file| file.bytes().to_vec())
        };
        let config = bytes(paths::CONFIG).and_then(|bytes| Self::parse(&bytes).ok());
        config
            .and_then(|config| config.extended(|| Ok(bytes(paths::BASELINE))).ok())
            .unwrap_or_default()
    }

    pub fn on_disk_or_strictest(root: &Path) -> Self {
        if paths::is_home(root) {
            return Self::load(root).unwrap_or_default();
        }
        Self::or_strictest(|path| File::read(&root.join(path), path).ok()?)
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
        let (_, chosen) = self
            .overrides_of(policy.id())
            .rfind(|(_, chosen)| chosen.narrows())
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
