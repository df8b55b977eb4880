//! Which steps restore a cache, and which runs make a release.

use super::steps::Step;
use super::{Scan, is_false, unbraced};
use crate::formats::tree::Node;
use crate::util::words::Words;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Releases {
    Never,
    FromTags,
    /// Then a test for a tag does not tell a release from another run.
    FromBranches,
}

impl Releases {
    pub fn on(trigger: &str, filter: &Node) -> Self {
        let is_for_releases =
            |branch: &Node| branch.text().to_ascii_lowercase().starts_with("release");
        match trigger {
            "push"
                if filter
                    .get("branches")
                    .one_or_many()
                    .iter()
                    .all(is_for_releases)
                    && filter.get("branches").exists() =>
            {
                Self::FromBranches
            }
            "push" if filter.get("tags").exists() => Self::FromTags,
            "release" => Self::FromTags,
            _ => Self::Never,
        }
    }
}

/// Whether a switch is an expression that is false for a tag or a release.
fn is_off_for_tags(switch: &Node) -> bool {
    let test = unbraced(switch).replace(' ', "");
    let is_about_tags = ["'refs/tags/", "'tag'", "'release'"]
        .iter()
        .any(|word| test.contains(word));
    is_about_tags && (test.starts_with('!') != test.contains("!=")) && !test.contains("||")
}

impl Scan<'_> {
    pub(super) fn restores_cache(&self, step: &Step, releases: Releases) -> bool {
        let (lists, action) = (self.lists, step.action.as_str());
        let is_on = |switch: &Node| {
            !(is_false(switch) || (releases != Releases::FromBranches && is_off_for_tags(switch)))
        };
        let is_disabled = lists
            .no_cache_inputs
            .iter()
            .flat_map(|name| step.inputs(name))
            .any(|input| input.flag() == Some(true));
        let opt_ins = lists
            .cache_inputs
            .get(action)
            .into_iter()
            .flat_map(Words::iter);
        let mut opt_ins = opt_ins
            .chain(
                lists
                    .caching_setup_actions
                    .matches(action)
                    .then_some("cache"),
            )
            .chain(["cache-from"]);
        let by_default = lists.default_caches.get(action).is_some_and(|names| {
            names
                .iter()
                .all(|name| step.own_input(name).is_none_or(is_on))
        });
        let runs = step
            .node
            .all("if")
            .all(|condition| releases == Releases::FromBranches || !is_off_for_tags(condition));
        runs && !is_disabled
            && (by_default
                || lists.cache_actions.matches(action)
                || opt_ins.any(|name| step.inputs(name).any(is_on)))
    }
}
