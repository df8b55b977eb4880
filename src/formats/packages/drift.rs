//! How one version of a lock differs from the last.

use std::collections::{BTreeMap, BTreeSet};

use super::{Ecosystem, Format, Listing, Source};
use crate::model::Change;

/// What a change does to the packages that are fetched, by their folded names.
#[derive(Debug, Default)]
pub struct Drift {
    pub added: Vec<String>,
    pub raised: Vec<String>,
    pub lowered: Vec<String>,
    /// Taken from another repository, or from another commit of it.
    pub redirected: Vec<String>,
}

#[derive(Default)]
struct Locked<'l> {
    versions: BTreeSet<Vec<u64>>,
    repositories: BTreeSet<&'l Source>,
}

/// The numbers of a version, in order of rank. A release sorts after its own pre-releases.
fn rank(version: &str) -> Vec<u64> {
    let version = version.trim_start_matches(|c: char| !c.is_ascii_digit());
    let (release, suffix) = version.split_at(
        version
            .find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(version.len()),
    );
    let numbers = |text: &str| {
        text.split(|c: char| !c.is_ascii_digit())
            .filter_map(|number| number.parse().ok())
            .collect::<Vec<u64>>()
    };
    let mut rank = numbers(release);
    rank.resize(rank.len().max(4), 0);
    rank.push(u64::from(
        suffix.is_empty() || suffix.starts_with(['+', '(', '_']) || suffix.starts_with("post"),
    ));
    rank.extend(numbers(suffix));
    rank
}

/// Whether a locked version is one that a bare Cargo requirement such as `1.4` admits.
pub fn meets_caret(version: &str, requirement: &str) -> bool {
    let least = requirement.trim_start_matches('^');
    let (have, want) = (rank(version), rank(least));
    let fixed = want
        .iter()
        .position(|number| *number > 0)
        .unwrap_or_default()
        + 1;
    least
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'.')
        && have >= want
        && have.get(..fixed) == want.get(..fixed)
}

fn by_name(ecosystem: Ecosystem, listing: &Listing) -> BTreeMap<String, Locked<'_>> {
    let mut names: BTreeMap<String, Locked> = BTreeMap::new();
    for package in listing
        .packages
        .iter()
        .filter(|package| !package.source.is_local())
    {
        let locked = names.entry(ecosystem.fold(&package.name)).or_default();
        locked.versions.insert(rank(&package.version));
        locked
            .repositories
            .extend(matches!(package.source, Source::Git { .. }).then_some(&package.source));
    }
    names
}

impl Drift {
    fn between(ecosystem: Ecosystem, old: &Listing, new: &Listing) -> Self {
        let (before, mut drift) = (by_name(ecosystem, old), Self::default());
        for (name, now) in by_name(ecosystem, new) {
            let fresh = |then: &Locked| now.versions.difference(&then.versions).next().cloned();
            let list = match before.get(&name) {
                None => &mut drift.added,
                Some(then) if !now.repositories.is_subset(&then.repositories) => {
                    &mut drift.redirected
                }
                Some(then) => match fresh(then) {
                    Some(lowest) if Some(&lowest) < then.versions.first() => &mut drift.lowered,
                    Some(_) => &mut drift.raised,
                    None => continue,
                },
            };
            list.push(name);
        }
        drift
    }

    /// Nothing when either side is absent or cannot be read.
    pub fn of(format: Format, change: &Change) -> Option<Self> {
        let [old, new] = [&change.old, &change.new].map(|side| format.read(side.as_ref()?).ok());
        Some(Self::between(format.ecosystem, &old?, &new?))
    }
}
