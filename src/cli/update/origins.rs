//! Finding a pack again where the lock says that it came from.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::Newer;
use crate::cli::add::as_installed;
use crate::cli::workspace::Workspace;
use crate::git::Git;
use crate::policy::lock::{LOCAL, Locked};
use crate::policy::remote::{self, Remote};
use crate::policy::{Pack, Policy, catalog, suite};
use crate::state::clone;
use crate::util::{paths, text};

/// A folder on this machine means nothing on another, so the lock gets only its name and this clone keeps the rest.
pub fn locked(
    git: &Git,
    id: &str,
    pack: &Pack,
    remote: &Remote,
    revision: Option<&str>,
) -> Result<Locked> {
    let mut source = remote.source.as_str();
    if let Ok(folder) = std::fs::canonicalize(source.trim_start_matches("file://")) {
        let is_absolute = paths::is_absolute(source.trim_start_matches("file://"));
        let whole = if is_absolute {
            remote.source.clone()
        } else {
            paths::slashed(&folder)
        };
        source = if is_absolute {
            text::base_name(source.trim_end_matches('/'))
        } else {
            source
        };
        clone::note_origin(git, id, &whole)?;
    }
    Ok(Locked {
        id: id.to_owned(),
        sha256: pack.hash(),
        source: source.to_owned(),
        source_commit: remote.commit.clone(),
        source_ref: revision.map(str::to_owned),
        ..Locked::default()
    })
}

/// Nothing for the built-in catalog, and for a policy that was written here.
pub fn fetch(git: &Git, origin: &Locked) -> Result<Option<Remote>> {
    let Locked { id, source, .. } = origin;
    if [catalog::SOURCE, LOCAL, ""].contains(&source.as_str()) {
        return Ok(None);
    }
    let place = match clone::origin_of(git, id) {
        _ if source.contains(':') => source.clone(),
        Some(folder) => folder,
        None => Some(git.root.join(source)).filter(|folder| folder.is_dir()).map(|folder| paths::slashed(&folder))
            .with_context(|| format!("{id} came from a folder named {} on another machine; run `chock add {id} --force --from SOURCE`", text::printable(source)))?,
    };
    let remote = Remote::fetch(&place, origin.source_ref.as_deref())
        .with_context(|| format!("cannot refresh {id}"))?;
    Ok(Some(remote.named(source)))
}

/// Whether the catalog in this binary has a built-in pack differently from how it came.
pub fn is_behind_catalog(origin: &Locked) -> bool {
    let differs = |(_, pack): (String, Pack)| {
        !origin.came_as(&pack) && !origin.came_as(&catalog::without_suite(pack))
    };
    origin.source == catalog::SOURCE && catalog::pack(&origin.id).is_some_and(differs)
}

/// The policies that their origins have differently, and why some origins could not be asked.
pub fn newer<'p>(
    workspace: &Workspace,
    policies: impl Iterator<Item = &'p Policy>,
) -> (Vec<Newer>, Vec<anyhow::Error>) {
    let mut remotes: HashMap<(String, Option<String>), Option<Remote>> = HashMap::new();
    let mut newer_than = |policy: &Policy| -> Result<Option<Newer>> {
        let origin = workspace.project.lock.entry_for(policy, None);
        let place = (origin.source.clone(), origin.source_ref.clone());
        if !remotes.contains_key(&place) {
            remotes.insert(place.clone(), fetch(&workspace.git, &origin)?);
        }
        let remote = remotes[&place].as_ref();
        if remote.is_none() && !is_behind_catalog(&origin) {
            return Ok(None);
        }
        let (_, pack) = remote::pack(remote, policy.id())?;
        let pack = if remote.is_none() && policy.pack.get(suite::FILE).is_none() {
            as_installed(workspace, pack)
        } else {
            pack
        };
        let taken = Locked {
            sha256: pack.hash(),
            origin_sha256: None,
            source_commit: remote.and_then(|remote| remote.commit.clone()),
            ..origin.clone()
        };
        let (is_behind, is_edited) = (
            !origin.came_as(&pack),
            !origin.came_as(&policy.pack) && policy.pack != pack,
        );
        let newer = || {
            Ok(Newer {
                id: origin.id.clone(),
                policy: Some((Policy::new(policy.dir.clone(), pack)?, taken)),
                is_edited,
            })
        };
        is_behind.then(newer).transpose()
    };
    let (mut newer, mut unreachable) = (Vec::new(), Vec::new());
    for policy in policies {
        newer_than(policy)
            .map_or_else(|cause| unreachable.push(cause), |found| newer.extend(found));
    }
    (newer, unreachable)
}
