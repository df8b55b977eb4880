//! `verify-dependency-exists`: a package that is new to the project must be on the team's list. No registry is asked.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::earlier;
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::packages::{Drift, Ecosystem, Format, python};
use crate::formats::{tree, xml};
use crate::model::{Change, File, Verdict};
use crate::util::paths;
use crate::util::text::uncommented;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VerifyDependencyExists {
    /// From the repository's root; one name a line.
    allowlist_file: String,
    max_manifest_bytes: usize,
}

/// The line of each name that the file fetches. A file that does not parse installs nothing.
fn names(format: Format, file: Option<&File>) -> HashMap<String, usize> {
    let packages = file
        .and_then(|file| format.read(file).ok())
        .unwrap_or_default()
        .packages;
    let fetched = packages
        .into_iter()
        .rev()
        .filter(|package| !package.source.is_local());
    fetched
        .map(|package| (format.ecosystem.fold(&package.name), package.line))
        .collect()
}

/// The package that a manifest describes, where a workspace lets others ask for it as they would ask a registry.
fn own_name(file: &File) -> Option<String> {
    let root = match file.name() {
        "package.json" => tree::json(file.text()).ok()?,
        "pyproject.toml" => tree::toml(file.text()).ok()?,
        _ => return None,
    };
    let places: [&[&str]; 3] = [&["name"], &["project", "name"], &["tool", "poetry", "name"]];
    places
        .iter()
        .find_map(|place| root.at(place).as_str().map(str::to_owned))
}

/// The changed files of any name that a changed requirements file includes, directly or not.
fn included<'c>(changes: &[&'c Change]) -> Vec<&'c Change> {
    let (mut pending, others): (Vec<&Change>, Vec<_>) = changes
        .iter()
        .partition(|change| python::is_requirements(change.path()));
    let mut others: HashMap<&str, &Change> = others
        .into_iter()
        .map(|change| (change.path(), change))
        .collect();
    let mut found = Vec::new();
    while let Some(change) = pending.pop() {
        for (_, line) in change.new.iter().flat_map(python::logical_lines) {
            let name = python::option_value(&line, &["--requirement", "--constraint", "-r", "-c"]);
            let next = name.and_then(|name| {
                others.remove(&*paths::join(change.path(), &format!("../{name}")))
            });
            pending.extend(next);
            found.extend(next);
        }
    }
    found
}

/// A package, and the hit that it gives unless the repository uses it already, or is where it is made.
type Unlisted = ((Ecosystem, String), Hit);

fn unless_in_use(mut found: Vec<Unlisted>, changes: &[&Change], cx: &Context) -> Hits {
    let ecosystems: HashSet<Ecosystem> =
        found.iter().map(|((ecosystem, _), _)| *ecosystem).collect();
    if !ecosystems.is_empty() {
        let is_alike = |path: &str| {
            Format::of(path).is_some_and(|format| ecosystems.contains(&format.ecosystem))
        };
        earlier::each_file(changes, cx, is_alike, |file| {
            if let Some(format) = Format::of(&file.path).filter(|_| !found.is_empty()) {
                let mut used = names(format, Some(file));
                used.extend(own_name(file).map(|name| (format.ecosystem.fold(&name), 0)));
                found.retain(|((ecosystem, name), _)| {
                    *ecosystem != format.ecosystem || !used.contains_key(name)
                });
            }
        })?;
    }
    Ok(found.into_iter().map(|(_, hit)| hit).collect())
}

impl VerifyDependencyExists {
    /// The names that are new to a file and are not on the list.
    fn unlisted(
        &self,
        rule: &str,
        format: Format,
        change: &Change,
        cx: &Context,
    ) -> Result<Vec<Unlisted>> {
        let (mut new, old) = (
            names(format, change.new.as_ref()),
            names(format, change.old.as_ref()),
        );
        new.retain(|name, _| !old.contains_key(name));
        if !new.is_empty() {
            for line in cx
                .on_disk(&self.allowlist_file)?
                .iter()
                .flat_map(File::lines)
            {
                new.remove(&format.ecosystem.fold(uncommented(line.text)));
            }
        }
        let mut new: Vec<(usize, String)> =
            new.into_iter().map(|(name, line)| (line, name)).collect();
        new.sort_unstable();
        // What a package manager brings in with an update was not typed by anyone.
        let is_update = LazyCell::new(|| {
            Drift::of(format, change).is_some_and(|drift| !drift.raised.is_empty())
        });
        let is_compiled = format.ecosystem == Ecosystem::Python
            && change
                .old
                .iter()
                .flat_map(|old| old.lines().take(3))
                .any(|line| line.text.contains("autogenerated by"));
        let is_indirect = |line: usize| {
            format.is_lock
                || is_compiled
                || (format.ecosystem == Ecosystem::Go
                    && change
                        .new
                        .as_ref()
                        .is_some_and(|file| file.line(line).text.ends_with("// indirect")))
        };
        let found = new.into_iter().map(|(line, name)| {
            let hit = Hit::new(rule)
                .key(&name)
                .detail(&name)
                .path(change.path())
                .line(line);
            (
                (format.ecosystem, name),
                hit.at_most((is_indirect(line) && *is_update).then_some(Verdict::Warn)),
            )
        });
        Ok(found.collect())
    }

    fn refusal(&self, format: Format, file: &File) -> Option<String> {
        if file.text().len() > self.max_manifest_bytes {
            return Some(format!("it is over {} bytes", self.max_manifest_bytes));
        }
        let is_xml = matches!(format.ecosystem, Ecosystem::Maven | Ecosystem::Nuget)
            && file.text().trim_start().starts_with('<');
        let fault = is_xml.then(|| xml::Document::parse(file).err())??;
        (matches!(fault, xml::Error::Doctype) || file.mentions(&["<!entity"]))
            .then(|| xml::Error::Doctype.to_string())
    }
}

impl Check for VerifyDependencyExists {
    fn meta() -> Meta {
        Meta::builtin("verify-dependency-exists", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("unlisted-dependency unlisted-locked-package unreadable-manifest")
    }

    fn wants(&self, change: &Change) -> bool {
        let may_be_included = matches!(
            change.path().rsplit_once('.'),
            Some((_, "txt" | "in" | "pip"))
        );
        change.new.is_some() && (may_be_included || Format::of(change.path()).is_some())
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        let known = changes
            .iter()
            .filter_map(|change| Some((Format::of(change.path())?, *change)));
        let (locks, manifests): (Vec<_>, Vec<_>) = known.partition(|(format, _)| format.is_lock);
        let (mut explained, mut hits, mut found) = (HashSet::new(), Vec::new(), Vec::new());
        for (format, change) in manifests {
            explained
                .extend(paths::folders_above(change.path()).map(|dir| (format.ecosystem, dir)));
            match change
                .new
                .as_ref()
                .and_then(|file| self.refusal(format, file))
            {
                Some(reason) => hits.push(
                    Hit::new("unreadable-manifest")
                        .detail(reason)
                        .path(change.path()),
                ),
                None => found.extend(self.unlisted("unlisted-dependency", format, change, cx)?),
            }
        }
        for (format, lock) in locks {
            if !explained.contains(&(format.ecosystem, paths::folder(lock.path()))) {
                found.extend(self.unlisted("unlisted-locked-package", format, lock, cx)?);
            }
        }
        for change in included(changes) {
            found.extend(self.unlisted("unlisted-dependency", Format::REQUIREMENTS, change, cx)?);
        }
        hits.extend(unless_in_use(found, changes, cx)?);
        Ok(hits)
    }
}
