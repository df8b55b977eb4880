//! `compromised-package-ioc`: releases, actions and file names that known supply-chain attacks used.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::packages::{self, Ecosystem, Format, Package};
use crate::formats::tree::{self, Unreadable};
use crate::model::{Change, File};
use crate::util::globs::Globs;
use crate::util::lazy::Lazy;
use crate::util::text::listed;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CompromisedPackageIoc {
    /// The day that the tables were last brought up to date, as `YYYY-MM-DD`.
    as_of: String,
    /// Space-separated versions by name, or `*` for all.
    packages: Lazy<BTreeMap<Ecosystem, BTreeMap<String, String>>>,
    /// Actions whose tags and branches were moved, with the space-separated commits that are refused too.
    actions: BTreeMap<String, String>,
    workflows: Globs,
    dropped_files: Globs,
}

impl CompromisedPackageIoc {
    fn table_for(&self, path: &str) -> Option<(Format, &BTreeMap<String, String>)> {
        Format::of(path).and_then(|format| Some((format, self.packages.get(&format.ecosystem)?)))
    }

    fn releases(&self, file: &File) -> Result<Vec<Hit>, Unreadable> {
        let Some((format, table)) = self.table_for(&file.path) else {
            return Ok(Vec::new());
        };
        let ecosystem = format.ecosystem;
        let fold = |name: &str| ecosystem.fold(name).to_lowercase();
        let table: HashMap<String, &String> = table
            .iter()
            .map(|(name, versions)| (fold(name), versions))
            .collect();
        let (listing, mut seen) = (format.read(file)?, HashSet::new());
        let hits = listing
            .packages
            .iter()
            .filter(|package| !package.source.is_local())
            .filter_map(|package| {
                let name = fold(&package.name);
                let mut bad = table.get(&name)?.split_ascii_whitespace();
                let version = bad.find(|bad| {
                    *bad == "*"
                        || pinned(ecosystem, package)
                            .any(|version| version == plain(ecosystem, bad))
                })?;
                let what = format!(
                    "{name} {}",
                    if version == "*" {
                        "at any version"
                    } else {
                        version
                    }
                );
                seen.insert(what.clone()).then(|| {
                    Hit::new("ioc-package")
                        .key(&what)
                        .detail(what)
                        .line(package.line)
                })
            });
        Ok(hits.collect())
    }

    fn uses(&self, file: &File) -> Result<Vec<Hit>, Unreadable> {
        let mut hits = Vec::new();
        let names: Vec<String> = self
            .actions
            .keys()
            .map(|name| name.to_lowercase())
            .collect();
        if !self.workflows.selects_file_any_case(&file.path) || !file.mentions(&names) {
            return Ok(hits);
        }
        for root in &tree::yaml(file.text())?.documents {
            root.walk(&mut |keys, node| {
                let used = if keys.last() == Some(&"uses") {
                    node.text().trim().to_lowercase()
                } else {
                    return;
                };
                let Some((action, reference)) = used.split_once('@') else {
                    return;
                };
                let mut rows = names.iter().zip(self.actions.values());
                let commits = rows
                    .find(|(name, _)| crate::util::paths::below(name, action).is_some())
                    .map(|(_, commits)| commits);
                if commits.is_some_and(|commits| {
                    !packages::is_commit(reference) || listed(commits, reference)
                }) {
                    hits.push(
                        Hit::new("ioc-action")
                            .key(&used)
                            .detail(&used)
                            .line(node.line),
                    );
                }
            });
        }
        Ok(hits)
    }
}

/// The versions that the package's requirement names exactly. Cargo installs a requirement's floor when it is the newest.
fn pinned(ecosystem: Ecosystem, package: &Package) -> impl Iterator<Item = String> {
    let operators: &[&str] = if ecosystem == Ecosystem::Cargo {
        &["^", "~", ">="]
    } else {
        &[]
    };
    package
        .version
        .split(',')
        .map(str::trim)
        .map(move |clause| {
            plain(
                ecosystem,
                operators
                    .iter()
                    .find_map(|operator| clause.strip_prefix(operator))
                    .unwrap_or(clause),
            )
        })
}

/// One spelling for all that mean the same version.
fn plain(ecosystem: Ecosystem, version: &str) -> String {
    let version = version
        .trim_start_matches(['=', ' ', 'v', 'V'])
        .split('+')
        .next()
        .unwrap_or_default();
    if !matches!(ecosystem, Ecosystem::Python | Ecosystem::Composer) {
        return version.to_owned();
    }
    let parts = version.trim_start_matches("0!").split('.');
    let numbers: Vec<String> = parts
        .map(|part| {
            part.parse::<u64>()
                .map_or_else(|_| part.into(), |n| n.to_string())
        })
        .collect();
    numbers.join(".").trim_end_matches(".0").to_owned()
}

impl Check for CompromisedPackageIoc {
    fn meta() -> Meta {
        Meta::builtin("compromised-package-ioc", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("ioc-package ioc-action ioc-file ioc-unparseable")
    }

    fn wants(&self, change: &Change) -> bool {
        let path = change.path();
        self.table_for(path).is_some()
            || [&self.workflows, &self.dropped_files]
                .iter()
                .any(|globs| globs.selects_file_any_case(path))
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        // One key for every fault, so that a file which was already broken can still be edited.
        let unreadable = |fault: Unreadable| {
            vec![
                Hit::new("ioc-unparseable")
                    .detail(fault.reason)
                    .line(fault.line)
                    .key(""),
            ]
        };
        let mut hits = [self.releases(file), self.uses(file)]
            .map(|hits| hits.unwrap_or_else(unreadable))
            .concat();
        hits.extend(
            self.dropped_files
                .selects_file_any_case(&file.path)
                .then(|| Hit::new("ioc-file").detail(file.name())),
        );
        Ok(hits)
    }

    fn validate(&self) -> Result<()> {
        ensure!(
            humantime::parse_rfc3339(&format!("{}T00:00:00Z", self.as_of)).is_ok(),
            "`as_of` takes a date, as YYYY-MM-DD"
        );
        Ok(())
    }
}
