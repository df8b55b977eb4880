//! The rules for each entry of a lock: where it comes from and what fixes its content.

use std::collections::{BTreeMap, HashSet};

use percent_encoding::percent_decode_str;

use super::{LockfileIntegrity, about, registry_hosts, revisions};
use crate::check::{Context, Hit, Hits};
use crate::checks::builtin::earlier;
use crate::formats::hosts::{self, Host};
use crate::formats::packages::{self, Ecosystem, Format, Listing, Package, Source};
use crate::model::Change;
use crate::model::{File, Verdict};

/// A git host is no registry, so knowing a host as one does not make it known as the other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Role {
    Registry,
    Git,
}

fn addresses(package: &Package) -> impl Iterator<Item = (Role, &str)> {
    let own = match &package.source {
        Source::Registry(url) | Source::Archive(url) => Some((Role::Registry, url.as_str())),
        Source::Git { url, .. } => Some((Role::Git, url.as_str())),
        Source::Configured | Source::Path(_) | Source::Own => None,
    };
    own.into_iter().chain(
        package
            .downloads
            .iter()
            .map(|url| (Role::Registry, url.as_str())),
    )
}

/// The host of a plain HTTPS address, or what is wrong with it.
fn host_of(url: &str) -> Result<Host, &'static str> {
    let authority = &url[hosts::authority_span(url)];
    match Host::of_url(url) {
        _ if !hosts::scheme(url).is_some_and(|scheme| scheme.eq_ignore_ascii_case("https")) => {
            Err("is not fetched over HTTPS")
        }
        _ if authority.contains('@') => Err("has a login in its address"),
        _ if !hosts::split_port(authority).1.is_empty() => Err("has a port in its address"),
        host => host.ok_or("has an address that programs could read in different ways"),
    }
}

/// The registry hosts that a lockfile fetches from. None for any other file.
pub fn registries(file: &File) -> HashSet<Host> {
    let listing = Format::of(&file.path)
        .filter(|format| format.is_lock)
        .and_then(|format| format.read(file).ok());
    let all = listing
        .iter()
        .flat_map(|listing| &listing.packages)
        .flat_map(addresses);
    all.filter(|(role, _)| *role == Role::Registry)
        .filter_map(|(_, url)| host_of(url).ok())
        .collect()
}

/// The path of an npm archive's address, decoded and with its dot segments folded.
fn archive_path(package: &Package) -> Option<String> {
    let Source::Archive(url) = &package.source else {
        return None;
    };
    let path = url[hosts::authority_span(url).end..]
        .split(['#', '?'])
        .next()?;
    Some(crate::util::paths::join(
        "/",
        &percent_decode_str(path)
            .decode_utf8_lossy()
            .replace('\\', "/"),
    ))
}

/// A registry serves `.../name/-/name-version.tgz`, so any other name there is what gets installed.
fn names_another(package: &Package) -> bool {
    let Some(path) = archive_path(package) else {
        return false;
    };
    path.rsplit_once("/-/").is_some_and(|(folder, archive)| {
        let before = folder
            .strip_suffix(&package.name)
            .and_then(|before| before.strip_suffix('/'));
        let is_scoped_twin = before.is_some_and(|before| {
            crate::util::text::base_name(before).starts_with('@') && !package.name.starts_with('@')
        });
        let stem = crate::util::text::base_name(&package.name);
        before.is_none()
            || is_scoped_twin
            || !crate::util::text::base_name(archive).starts_with(stem)
    })
}

/// `direct` adds the names that the manifest declares to those that the lock records.
pub(super) fn judge(ecosystem: Ecosystem, listing: &Listing, direct: &HashSet<String>) -> Vec<Hit> {
    let mut hits = Vec::new();
    for package in &listing.packages {
        let mut report = |rule, what: &str| hits.push(about(rule, package, what));
        let is_npm = ecosystem == Ecosystem::Npm;
        match &package.source {
            Source::Git { url, .. } if is_npm => {
                report("lock-source-host", &format!("comes from git, at {url}"))
            }
            Source::Path(path) if is_npm => {
                report("lock-source-host", &format!("comes from the path {path}"))
            }
            _ if is_npm && names_another(package) => {
                report("lock-source-host", "has the archive of another package")
            }
            _ => {}
        }
        if matches!(&package.source, Source::Git { revision, .. } if !packages::is_commit(revision))
        {
            report("lock-git-unpinned", "");
        }
        if package.expects_digest {
            match package.digests.iter().map(revisions::strength).max() {
                None => report("lock-integrity-missing", ""),
                Some(0) => report("lock-integrity-weak", ""),
                Some(_) => {}
            }
        }
        if ![direct, &listing.direct]
            .iter()
            .any(|names| names.contains(package.declared_name()))
        {
            // By name alone: a new version of a package that already ran its script is no new trust.
            let mut of_name = |rule, what: String| {
                hits.push(Hit::new(rule).key(&what).detail(what).line(package.line))
            };
            if package.has_install_script && package.source != Source::Own {
                of_name("lock-install-script", package.name.clone());
            }
            if let Some(alias) = package
                .alias
                .as_ref()
                .filter(|_| !package.source.is_local())
            {
                of_name("lock-nested-alias", format!("{alias} is {}", package.name));
            }
        }
        for (_, url) in addresses(package).filter(|(role, _)| !(is_npm && *role == Role::Git)) {
            if let Err(fault) = host_of(url) {
                // One finding for each bad origin, however many packages use it.
                hits.push(
                    about("lock-source-host", package, fault)
                        .key(&url[..hosts::authority_span(url).end]),
                );
            }
        }
    }
    hits
}

/// The first package that is fetched from each host, and whether the host serves every one of them as a registry would.
fn hosts_of(ecosystem: Ecosystem, listing: &Listing) -> BTreeMap<(Role, Host), (&Package, bool)> {
    let mut hosts = BTreeMap::new();
    for package in &listing.packages {
        let is_download = ecosystem == Ecosystem::Npm
            && archive_path(package)
                .is_some_and(|path| !path.contains(&format!("/{}/", package.name)));
        for (role, url) in
            addresses(package).filter(|(role, _)| ecosystem != Ecosystem::Npm || *role != Role::Git)
        {
            if let Ok(host) = host_of(url) {
                hosts.entry((role, host)).or_insert((package, true)).1 &=
                    role == Role::Registry && !is_download;
            }
        }
    }
    hosts
}

impl LockfileIntegrity {
    /// A registry in a lock that has no earlier version may well be the public one, so that only asks.
    pub(super) fn unknown_hosts(
        &self,
        ecosystem: Ecosystem,
        new: &Listing,
        old: Option<&Listing>,
        is_brand_new: bool,
        changes: &[&Change],
        cx: &Context,
    ) -> Hits {
        let known = old.map(|old| hosts_of(ecosystem, old)).unwrap_or_default();
        let mut hosts = hosts_of(ecosystem, new);
        hosts.retain(|host, _| !known.contains_key(host));
        if hosts.is_empty() {
            return Ok(Vec::new());
        }
        let path = &self.allowlist_file;
        let list = if registry_hosts::has_no_history(cx)? {
            cx.on_disk(path)?.map(Into::into)
        } else {
            cx.committed(path)?
        };
        let list = registry_hosts::listed(list.as_deref());
        hosts.retain(|(_, host), _| !list.allows(host));
        if hosts.keys().any(|(role, _)| *role == Role::Registry) {
            let is_alike = |path: &str| {
                Format::of(path)
                    .is_some_and(|format| format.is_lock && format.ecosystem == ecosystem)
            };
            earlier::each_file(changes, cx, is_alike, |lock| {
                for host in registries(lock) {
                    hosts.remove(&(Role::Registry, host));
                }
            })?;
        }
        let hits = hosts.into_iter().map(|((_, host), (package, is_registry))| {
                let hit = about("lock-source-host", package, &format!("comes from {host}")).key(host.as_str());
                let advice =
                    format!("If {host} is trusted, a person adds this line to {path} and commits that first: {host}");
                hit.at_most((is_brand_new && is_registry).then_some(Verdict::Ask)).advice(&advice)
            });
        Ok(hits.collect())
    }
}
