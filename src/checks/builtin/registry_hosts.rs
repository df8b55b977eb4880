//! The lists of registry hosts that `lockfile-integrity` and `registry-config` go by.
//!
//! chock knows no registry. A repository's own files teach it, so a list that only repeats them needs no approval.

use std::collections::BTreeSet;

use anyhow::Result;

use super::lockfile_integrity;
use super::registry_config::RegistryConfig;
use crate::check::Context;
use crate::formats::hosts::{Host, HostList};
use crate::formats::packages::Format;
use crate::git::{Blob, Git};
use crate::model::{Change, File};
use crate::util::text::uncommented;

fn entries(list: &File) -> impl Iterator<Item = &str> {
    list.lines()
        .map(|line| uncommented(line.text))
        .filter(|entry| !entry.is_empty())
}

/// A line that is no host admits nothing, and leaves the others in force.
pub fn listed(list: Option<&File>) -> HostList {
    HostList::of(
        list.into_iter()
            .flat_map(entries)
            .filter(|entry| HostList::of([*entry]).is_ok()),
    )
    .unwrap_or_default()
}

pub fn is_loopback(host: &Host) -> bool {
    host.is_within("localhost")
        || host
            .as_str()
            .trim_matches(['[', ']'])
            .parse::<std::net::IpAddr>()
            .is_ok_and(|ip| ip.is_loopback())
}

/// Reads registries out of lockfiles and registry settings.
struct Learner(RegistryConfig);

impl Learner {
    /// With the catalog's table of settings, whether or not that policy is installed.
    fn new() -> Result<Self> {
        let manifest: serde_json::Value = serde_yaml::from_str(include_str!(
            "../../../catalog/base/registry-config/manifest.yaml"
        ))?;
        let params = serde_json::json!({"allowlist_file": "", "managers": manifest["hook"]["gate"]["params"]["managers"]});
        Ok(Self(serde_json::from_value(params)?))
    }

    fn reads(&self, path: &str) -> bool {
        Format::of(path).is_some_and(|format| format.is_lock) || self.0.reads(path)
    }

    fn hosts(&self, file: &File) -> impl Iterator<Item = Host> {
        lockfile_integrity::registries(file)
            .into_iter()
            .chain(self.0.registries(file))
    }

    fn committed(&self, git: &Git) -> Result<BTreeSet<Host>> {
        let (entries, mut hosts) = (git.between(&git.empty_tree()?, "HEAD")?, BTreeSet::new());
        let blobs: Vec<&Blob> = entries
            .iter()
            .flat_map(|entry| &entry.new)
            .filter(|blob| self.reads(&blob.path))
            .collect();
        git.each_blob(&blobs, |_, file| {
            hosts.extend(self.hosts(&file));
            Ok(())
        })?;
        Ok(hosts)
    }
}

/// The registries that the working tree's lockfiles and settings name.
pub fn in_use(git: &Git) -> Result<BTreeSet<Host>> {
    let (learner, mut hosts) = (Learner::new()?, BTreeSet::new());
    for location in git.visible_files(&[])? {
        let path = crate::util::paths::slashed(&location);
        if learner.reads(&path) {
            hosts.extend(
                File::read(&git.root.join(location), &path)?
                    .iter()
                    .flat_map(|file| learner.hosts(file)),
            );
        }
    }
    Ok(hosts)
}

/// Whether the list on disk is all there is to go by: in a scan, and in a person's first commit.
pub fn has_no_history(cx: &Context) -> Result<bool> {
    Ok(cx.point == crate::model::Point::Scan
        || (!cx.is_agent() && cx.git.commit_id("HEAD")?.is_none()))
}

/// Whether this change to a list does no more than append registries that the committed files already use.
pub fn only_records(change: &Change, cx: &Context) -> Result<bool> {
    if has_no_history(cx)? {
        return Ok(true);
    }
    let [old, new] =
        [&change.old, &change.new].map(|side| side.iter().flat_map(entries).collect::<Vec<_>>());
    let Some(added) = new.strip_prefix(&old[..]).filter(|added| !added.is_empty()) else {
        return Ok(false);
    };
    let used = if cx.git.commit_id("HEAD")?.is_some() {
        Learner::new()?.committed(&cx.git)?
    } else {
        BTreeSet::new()
    };
    Ok(added
        .iter()
        .all(|entry| Host::parse(entry).is_some_and(|host| used.contains(&host))))
}
