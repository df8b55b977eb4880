//! `chock registry`.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde_json::Value;

use super::workspace::Workspace;
use super::{Exit, Repo, out};
use crate::compile::{Project, registry};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Action {
    /// One row per entry
    List,
    /// One entry, as JSON
    #[value(alias = "resolve")]
    Get,
    /// Rebuild .chock/registry.json
    #[value(alias = "init")]
    Scan,
}

#[derive(Args)]
pub struct Registry {
    /// What to do
    action: Action,
    /// A policy or skill
    #[arg(required_if_eq("action", "get"))]
    id: Option<String>,
    /// Only this kind of artifact
    #[arg(long = "type", value_name = "TYPE")]
    artifact: Option<String>,
    /// Only this version
    #[arg(long)]
    version: Option<String>,
    #[command(flatten)]
    repo: Repo,
}

fn entries(project: &Project, artifact: Option<&str>) -> Vec<Value> {
    registry::entries(project)
        .into_values()
        .flatten()
        .filter(|entry| artifact.is_none_or(|artifact| entry["artifact"] == artifact))
        .collect()
}

pub fn list(project: &Project, artifact: Option<&str>) {
    out::table(entries(project, artifact).iter().map(|entry| {
        ["artifact", "id", "version", "path"].map(|key| entry[key].as_str().unwrap_or_default())
    }));
}

impl Registry {
    pub fn run(self) -> Result<Exit> {
        let (root, id) = (self.repo.root()?, self.id.unwrap_or_default());
        match self.action {
            Action::List => list(&Project::load(&root)?, self.artifact.as_deref()),
            Action::Get => {
                let is_wanted = |entry: &Value| {
                    entry["id"] == id
                        && self
                            .version
                            .as_ref()
                            .is_none_or(|version| entry["version"] == *version)
                };
                let entry = entries(&Project::load(&root)?, self.artifact.as_deref())
                    .into_iter()
                    .find(is_wanted);
                return out::json(&entry.with_context(|| {
                    format!("the registry has no such `{id}`; `chock registry list` shows it")
                })?);
            }
            Action::Scan => {
                let mut workspace = Workspace::open(&root, &[])?;
                workspace.edits.write(
                    registry::FILE,
                    registry::render(&workspace.project)?.as_bytes(),
                    false,
                )?;
                workspace.apply()?;
                say!("Rebuilt {}.", registry::FILE);
            }
        }
        Ok(Exit::Success)
    }
}
