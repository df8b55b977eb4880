//! The rules that compare two versions of a lock. A published release never changes, so neither may its digest.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::about;
use crate::check::Hit;
use crate::formats::packages::{Digest, Ecosystem, Listing, Package, Source};

/// 0 for an algorithm that is broken.
pub(super) fn strength(digest: &Digest) -> u8 {
    match digest.algorithm.split(' ').next() {
        Some("md5" | "sha1") => 0,
        Some("sha384") => 2,
        Some("sha512") => 3,
        _ => 1,
    }
}

/// The digests of one version, from all its entries.
struct Release<'l> {
    package: &'l Package,
    strongest: Option<u8>,
    /// By algorithm and file.
    values: HashMap<(&'l str, &'l str), HashSet<&'l str>>,
}

fn releases(ecosystem: Ecosystem, listing: &Listing) -> BTreeMap<(String, &str), Release<'_>> {
    let mut releases = BTreeMap::new();
    // What comes from a folder or a commit may change under the same version.
    let published = |package: &&Package| {
        !package.source.is_local() && !matches!(package.source, Source::Git { .. })
    };
    for package in listing
        .packages
        .iter()
        .filter(published)
        .filter(|package| package.expects_digest || !package.digests.is_empty())
    {
        let key = (ecosystem.fold(&package.name), package.version.as_str());
        let release = releases.entry(key).or_insert(Release {
            package,
            strongest: None,
            values: HashMap::new(),
        });
        for digest in &package.digests {
            release.strongest = release.strongest.max(Some(strength(digest)));
            release
                .values
                .entry((&digest.algorithm, &digest.file))
                .or_default()
                .insert(&digest.value);
        }
    }
    releases
}

/// `direct` holds the names that the manifest declares.
pub(super) fn compare(
    ecosystem: Ecosystem,
    old: &Listing,
    new: &Listing,
    direct: &HashSet<String>,
) -> Vec<Hit> {
    let (before, mut hits, mut rekeyed) = (releases(ecosystem, old), Vec::new(), None);
    for (key, now) in releases(ecosystem, new) {
        let Some(then) = before.get(&key).filter(|then| then.strongest.is_some()) else {
            continue;
        };
        let is_replaced = now.values.iter().any(|(slot, values)| {
            // A Python release gains files, and where the lock does not name them only a swap shows a replacement.
            let may_grow = ecosystem == Ecosystem::Python && slot.1.is_empty();
            then.values.get(slot).is_some_and(|known| {
                !(values.is_subset(known) || may_grow && known.is_subset(values))
            })
        });
        let algorithms: HashSet<&str> = then
            .values
            .keys()
            .map(|(algorithm, _)| *algorithm)
            .collect();
        if is_replaced {
            hits.push(about(
                "lock-integrity-changed",
                now.package,
                "has another hash than before",
            ));
        } else if now.strongest < then.strongest {
            hits.push(about(
                "lock-integrity-changed",
                now.package,
                "lost its strongest hash",
            ));
        } else if !now
            .values
            .keys()
            .any(|(algorithm, _)| algorithms.contains(algorithm))
        {
            rekeyed.get_or_insert_with(|| {
                about(
                    "lock-integrity-rekeyed",
                    now.package,
                    "is the first that was hashed anew",
                )
            });
        }
    }
    hits.extend(rekeyed);
    if ecosystem == Ecosystem::Go {
        let kept: HashSet<&str> = new
            .packages
            .iter()
            .map(|package| package.name.as_str())
            .collect();
        // Tidying drops the modules that are no longer required, and seldom all of them.
        let gone = old.packages.iter().filter(|package| {
            !kept.contains(package.name.as_str())
                && (kept.is_empty() || direct.contains(&package.name))
        });
        hits.extend(gone.map(|package| {
            Hit::new("lock-entries-removed")
                .key(&package.name)
                .detail(&package.name)
        }));
    }
    hits
}
