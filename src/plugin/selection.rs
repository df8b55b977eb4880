//! `chock.selection.yaml`: which policies go into a bundle, and for which client.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use serde::{Deserialize, Serialize};

use crate::policy::{self, ID_RULE};
use crate::util::yaml::Document;

pub const DEFAULT_BUNDLE: &str = "chock-guardrails";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selection {
    pub schema: u8,
    pub client: Option<String>,
    #[serde(default)]
    pub bundle: Bundle,
    /// Without this, catalog entries come from the catalog in the binary.
    pub catalog: Option<Pin>,
    pub preset: Option<String>,
    pub policies: Vec<Member>,
    /// What local paths start from. Nothing when the selection did not come from a file.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Bundle {
    pub name: String,
    pub version: String,
}

impl Default for Bundle {
    fn default() -> Self {
        Self {
            name: DEFAULT_BUNDLE.into(),
            version: "1.0.0".into(),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub source: String,
    #[serde(rename = "ref")]
    pub commit: String,
    pub release: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    #[default]
    Catalog,
    Local,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    #[serde(default)]
    pub from: Origin,
    pub id: String,
    pub version: Option<String>,
    pub sha256: Option<String>,
    pub path: Option<String>,
}

impl Selection {
    /// From a file, from a URL that ends in `#s=CODE`, or from the code itself: the JSON in unpadded base64url.
    pub fn read(given: &str) -> Result<Self> {
        let given = given.trim().trim_matches(['"', '\'']);
        if Path::new(given).is_file() {
            let selection: Self = Document::parse(given, &std::fs::read(given)?)?.read()?;
            return Ok(Self {
                folder: Path::new(given)
                    .canonicalize()?
                    .parent()
                    .map(Path::to_owned),
                ..selection
            });
        }
        let json = base64::engine::general_purpose::URL_SAFE_NO_PAD
            .decode(given.rsplit("#s=").next().unwrap_or(given));
        let unknown = || {
            format!(
                "`{}` is neither a file nor a selection code",
                crate::util::text::clip(given, 200)
            )
        };
        Document::parse("the selection", &json.ok().with_context(unknown)?)?.read()
    }

    pub fn validate(&self) -> Result<()> {
        ensure!(
            matches!(self.schema, 1 | 2),
            "this chock reads selections of schema 1 and 2"
        );
        ensure!(!self.policies.is_empty(), "the selection names no policy");
        ensure!(
            self.bundle
                .version
                .split('.')
                .filter(|part| part.parse::<u32>().is_ok())
                .count()
                == 3,
            "a bundle's version is three numbers, such as 1.0.0"
        );
        for name in self
            .policies
            .iter()
            .map(|member| &member.id)
            .chain([&self.bundle.name])
        {
            ensure!(
                policy::is_valid_id(name),
                "`{}` is not a name: use {ID_RULE}",
                crate::util::text::printable(name)
            );
            ensure!(
                self.policies
                    .iter()
                    .filter(|member| member.id == *name)
                    .count()
                    < 2,
                "the selection names {name} twice"
            );
        }
        Ok(())
    }
}
