//! `lockfile-integrity`: a lock fetches from known hosts, fixes what it fetches, and moves with its manifest.

mod entries;
mod pairing;
mod revisions;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::registry_hosts;
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::packages::{Ecosystem, Format, Listing, Package};
use crate::formats::tree::Unreadable;
use crate::model::{Change, File, Point};
use crate::util::paths;
use crate::util::text::base_name;
pub use entries::registries;

const MAX_LOCK_BYTES: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LockfileIntegrity {
    /// From the repository's root; one host a line. Only its committed text counts.
    allowlist_file: String,
}

fn lock_format(path: &str) -> Option<Format> {
    Format::of(path).filter(|format| format.is_lock && pairing::manifest_of(path).is_some())
}

fn read(format: Format, lock: &File) -> Result<Listing, Unreadable> {
    if lock.text().len() > MAX_LOCK_BYTES {
        Err(Unreadable::new(1, "over 64 MiB"))
    } else {
        format.read(lock)
    }
}

/// A hit about one locked version, which is the same finding wherever the entry stands.
fn about(rule: &str, package: &Package, what: &str) -> Hit {
    let detail = format!("{}@{} {what}", package.name, package.version);
    Hit::new(rule)
        .key(&detail)
        .detail(detail.trim_end())
        .line(package.line)
}

fn same_lines(change: &Change) -> bool {
    let sides = change.old.as_ref().zip(change.new.as_ref());
    sides.is_some_and(|(old, new)| {
        old.lines()
            .map(|line| line.text)
            .eq(new.lines().map(|line| line.text))
    })
}

impl LockfileIntegrity {
    fn lock(&self, format: Format, change: &Change, changes: &[&Change], cx: &Context) -> Hits {
        let Some(file) = change
            .new
            .as_ref()
            .filter(|_| change.status() == 'R' || !same_lines(change))
        else {
            return Ok(Vec::new());
        };
        let new = match read(format, file) {
            Ok(listing) => listing,
            Err(fault) => {
                return Ok(vec![
                    Hit::new("lock-unparseable")
                        .detail(fault.reason)
                        .line(fault.line)
                        .key(file.text()),
                ]);
            }
        };
        let old = change
            .old
            .as_ref()
            .and_then(|old| read(lock_format(&old.path)?, old).ok());
        let mut direct = HashSet::new();
        if let Some(name) = pairing::manifest_of(&file.path)
            .filter(|_| matches!(format.ecosystem, Ecosystem::Npm | Ecosystem::Go))
        {
            let path = paths::join(paths::folder(&file.path), name);
            let changed = changes
                .iter()
                .find(|change| change.path() == path)
                .map(|change| change.new.clone());
            let manifest = changed.map_or_else(|| cx.on_disk(&path), Ok)?;
            let listing = manifest
                .and_then(|manifest| Format::of(&path)?.read(&manifest).ok())
                .unwrap_or_default();
            direct.extend(
                listing
                    .packages
                    .iter()
                    .filter(|package| {
                        format.ecosystem == Ecosystem::Npm || !package.source.is_local()
                    })
                    .map(|package| package.declared_name().to_owned()),
            );
        }
        let of_entries = |listing: &Listing| entries::judge(format.ecosystem, listing, &direct);
        let mut seen: HashSet<_> = old
            .iter()
            .flat_map(of_entries)
            .map(|hit| (hit.rule, hit.key))
            .collect();
        let mut hits = of_entries(&new);
        hits.extend(self.unknown_hosts(
            format.ecosystem,
            &new,
            old.as_ref(),
            change.old.is_none(),
            changes,
            cx,
        )?);
        if let Some(old) = old
            .as_ref()
            .filter(|_| !matches!(cx.point, Point::Push | Point::Ci))
        {
            hits.extend(revisions::compare(format.ecosystem, old, &new, &direct));
        }
        hits.retain(|hit| seen.insert((hit.rule.clone(), hit.key.clone())));
        Ok(hits)
    }
}

impl Check for LockfileIntegrity {
    fn meta() -> Meta {
        Meta::builtin("lockfile-integrity", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "lock-source-host lock-integrity-missing lock-integrity-changed lock-git-unpinned \
                 lock-unparseable lock-allowlist-edited lock-integrity-weak \
                 lock-integrity-rekeyed lock-install-script lock-nested-alias \
                 lock-entries-removed lock-without-manifest manifest-without-lock lock-deleted \
                 lock-ignored",
        )
    }

    fn wants(&self, change: &Change) -> bool {
        change.old.iter().chain(&change.new).any(|file| {
            Format::of(&file.path).is_some()
                || file.name() == ".gitignore"
                || file.path.eq_ignore_ascii_case(&self.allowlist_file)
        })
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        Ok(if base_name(&file.path) == ".gitignore" {
            pairing::ignored_locks(file, cx)
        } else {
            Vec::new()
        })
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        let mut hits = if cx.point == Point::Commit {
            pairing::judge(changes, cx)
        } else {
            Vec::new()
        };
        for change in changes {
            let is_list = change
                .old
                .iter()
                .chain(&change.new)
                .any(|file| file.path.eq_ignore_ascii_case(&self.allowlist_file));
            if is_list
                && cx.is_agent()
                && !same_lines(change)
                && !registry_hosts::only_records(change, cx)?
            {
                hits.push(Hit::new("lock-allowlist-edited").path(change.path()));
            }
            if let Some(format) = lock_format(change.path()) {
                hits.extend(
                    self.lock(format, change, changes, cx)?
                        .into_iter()
                        .map(|hit| hit.path(change.path())),
                );
            }
        }
        Ok(hits)
    }
}
