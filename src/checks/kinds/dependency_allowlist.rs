//! The `dependency_allowlist` kind: a name that is new in a package manifest must be on the team's list.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::change::{Change, File};
use crate::checks::{Check, Context, Hit, Hits, Waivable};

const MANIFESTS: [&str; 4] = ["requirements.txt", "pyproject.toml", "package.json", "go.mod"];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DependencyAllowlist {
    manifests: Vec<String>,
    /// From the repository's root; one name a line.
    allowlist_file: String,
}

impl Check for DependencyAllowlist {
    fn wants(&self, change: &Change) -> bool {
        change.new.as_ref().is_some_and(|file| self.manifests.iter().any(|name| name == file.name()))
    }

    fn change(&self, change: &Change, cx: &Context) -> Hits {
        let Some(file) = &change.new else { return Ok(Vec::new()) };
        let Some(names) = dependencies(file) else {
            return Ok(vec![
                Hit::new("unreadable-manifest").detail("it does not parse, so its dependencies cannot be checked"),
            ]);
        };
        let before = change.old.as_ref().and_then(dependencies).unwrap_or_default();
        let list = cx.on_disk(&self.allowlist_file)?;
        let allowed: BTreeSet<String> =
            list.iter().flat_map(File::lines).map(|line| uncommented(line.text).to_lowercase()).collect();
        let unlisted = names.difference(&before).filter(|name| !allowed.contains(*name));
        let hit = |name: &String| {
            let line = file.lines_with(&[name]).first().map_or(1, |line| line.number);
            Hit::new("unlisted-dependency").detail(name).line(line).key(name).waivable(Waivable::Never)
        };
        Ok(unlisted.map(hit).collect())
    }

    fn validate(&self) -> Result<()> {
        let known = !self.manifests.is_empty() && self.manifests.iter().all(|name| MANIFESTS.contains(&name.as_str()));
        ensure!(known, "`manifests` takes one or more of {}", MANIFESTS.join(", "));
        Ok(())
    }
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

/// In lower case. Nothing when the file does not parse.
fn dependencies(file: &File) -> Option<BTreeSet<String>> {
    let requirement = |text: &str| {
        text.trim().split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c)).next().map(str::to_owned)
    };
    let keys =
        |table: &Value| table.as_object().into_iter().flat_map(|table| table.keys().cloned()).collect::<Vec<_>>();
    let names: Vec<String> = match file.name() {
        _ if file.text().trim().is_empty() => Vec::new(),
        "package.json" => {
            let package: Value = serde_json::from_str(file.text()).ok()?;
            ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"]
                .iter()
                .flat_map(|table| keys(&package[table]))
                .collect()
        }
        "pyproject.toml" => {
            let project: Value = toml::from_str(file.text()).ok()?;
            let extras =
                project["project"]["optional-dependencies"].as_object().into_iter().flat_map(|extras| extras.values());
            let listed = extras.chain([&project["project"]["dependencies"]]).filter_map(Value::as_array).flatten();
            let poetry = keys(&project["tool"]["poetry"]["dependencies"]).into_iter().filter(|name| name != "python");
            listed.filter_map(Value::as_str).filter_map(requirement).chain(poetry).collect()
        }
        "go.mod" => go_modules(file),
        _ => file
            .lines()
            .filter(|line| !line.text.trim_start().starts_with('-'))
            .filter_map(|line| requirement(line.text))
            .collect(),
    };
    Some(names.iter().filter(|name| !name.is_empty()).map(|name| name.to_lowercase()).collect())
}

fn go_modules(file: &File) -> Vec<String> {
    let mut in_block = false;
    let required = file.lines().filter_map(|line| {
        let line = line.text.trim();
        let directive = line.strip_prefix("require").filter(|rest| rest.starts_with([' ', '\t', '(']));
        in_block =
            (in_block && !line.starts_with(')')) || directive.is_some_and(|rest| rest.trim_start().starts_with('('));
        let mut words = directive.or(in_block.then_some(line))?.split_whitespace();
        let module = words.next().filter(|module| module.contains('.') && !module.starts_with("//"))?;
        words.next().filter(|version| version.starts_with('v')).map(|_| module.to_owned())
    });
    required.collect()
}
