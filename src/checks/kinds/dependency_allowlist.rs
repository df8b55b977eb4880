//! The `dependency_allowlist` kind: a name that is new in a package manifest must be on the team's list.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule, Waivable};
use crate::formats::packages::{Format, Package};
use crate::model::{Change, File, Point, Trigger};
use crate::util::text::uncommented;

const MANIFESTS: [&str; 4] = [
    "requirements.txt",
    "pyproject.toml",
    "package.json",
    "go.mod",
];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DependencyAllowlist {
    manifests: Vec<String>,
    /// From the repository's root; one name a line.
    allowlist_file: String,
}

impl Check for DependencyAllowlist {
    fn meta() -> Meta {
        Meta::new(Family::Kind, "dependency_allowlist", &[Input::Files])
            .rerouting(&[(Trigger::ToolUse, &[Point::Write, Point::TurnEnd])])
            .without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("unreadable-manifest unlisted-dependency")
    }

    fn wants(&self, change: &Change) -> bool {
        change
            .new
            .as_ref()
            .is_some_and(|file| self.manifests.iter().any(|name| name == file.name()))
    }

    fn change(&self, change: &Change, cx: &Context) -> Hits {
        let Some(file) = &change.new else {
            return Ok(Vec::new());
        };
        let Some(names) = dependencies(file) else {
            return Ok(vec![Hit::new("unreadable-manifest").detail(
                "it does not parse, so its dependencies cannot be checked",
            )]);
        };
        let before = change
            .old
            .as_ref()
            .and_then(dependencies)
            .unwrap_or_default();
        let list = cx.on_disk(&self.allowlist_file)?;
        let allowed: BTreeSet<String> = list
            .iter()
            .flat_map(File::lines)
            .map(|line| uncommented(line.text).to_lowercase())
            .collect();
        let unlisted = names
            .difference(&before)
            .filter(|name| !allowed.contains(*name));
        let hit = |name: &String| {
            let line = file
                .lines_with(&[name])
                .first()
                .map_or(1, |line| line.number);
            Hit::new("unlisted-dependency")
                .detail(name)
                .line(line)
                .key(name)
                .waivable(Waivable::Never)
        };
        Ok(unlisted.map(hit).collect())
    }

    fn validate(&self) -> Result<()> {
        let known = !self.manifests.is_empty()
            && self
                .manifests
                .iter()
                .all(|name| MANIFESTS.contains(&name.as_str()));
        ensure!(
            known,
            "`manifests` takes one or more of {}",
            MANIFESTS.join(", ")
        );
        Ok(())
    }
}

/// In lower case. Nothing when the file does not parse. The kind is defined more narrowly than `formats::packages`
/// reads: strict JSON, and the first word of any line of a requirements file.
fn dependencies(file: &File) -> Option<BTreeSet<String>> {
    let requirement = |text: &str| {
        text.trim()
            .split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c))
            .next()
            .map(str::to_owned)
    };
    let keys = |table: &Value| {
        table
            .as_object()
            .into_iter()
            .flat_map(|table| table.keys().cloned())
            .collect::<Vec<_>>()
    };
    let names: Vec<String> = match file.name() {
        _ if file.text().trim().is_empty() => Vec::new(),
        "package.json" => {
            let package: Value = serde_json::from_str(file.text()).ok()?;
            [
                "dependencies",
                "devDependencies",
                "peerDependencies",
                "optionalDependencies",
            ]
            .iter()
            .flat_map(|table| keys(&package[table]))
            .collect()
        }
        "pyproject.toml" | "go.mod" => {
            let packages = Format::of(&file.path)?.read(file).ok()?.packages;
            let is_required = |package: &Package| {
                package.section == "project"
                    || (package.section == "require"
                        && package.name.contains('.')
                        && package.version.starts_with('v'))
            };
            packages
                .into_iter()
                .filter(is_required)
                .map(|package| package.name)
                .collect()
        }
        _ => file
            .lines()
            .filter(|line| !line.text.trim_start().starts_with('-'))
            .filter_map(|line| requirement(line.text))
            .collect(),
    };
    Some(
        names
            .iter()
            .filter(|name| !name.is_empty())
            .map(|name| name.to_lowercase())
            .collect(),
    )
}
