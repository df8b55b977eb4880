//! What a report says, worked out once for the terminal and the page.

use std::collections::{BTreeMap, BTreeSet};

use super::data::{Checkout, Counts, Data, Tally};
use crate::cli::inventory::BaselineState;
use crate::util::{text, time};

/// An exception is about to expire this long before, and is still named this long after.
const EXPIRY_SECONDS: u64 = 30 * 24 * 3600;

#[derive(Default)]
pub struct Totals {
    pub all: Tally,
    pub days: BTreeMap<String, Tally>,
    /// Those that need attention first.
    pub repositories: Vec<Repository>,
    /// Repository, exception and its last day, soonest first.
    pub expiring: Vec<(String, String, String)>,
}

/// All the clones of one repository.
#[derive(Default)]
pub struct Repository {
    pub name: String,
    pub tally: Tally,
    pub begins: Option<String>,
    behind: BTreeSet<String>,
    unwired: BTreeSet<String>,
    pub has_ci: bool,
}

impl Repository {
    pub fn needs_attention(&self) -> bool {
        !self.behind.is_empty() || !self.unwired.is_empty()
    }

    pub fn state(&self) -> String {
        let listed = |what: &str, names: &BTreeSet<String>| {
            (!names.is_empty()).then(|| {
                format!(
                    "{what}: {}",
                    names
                        .iter()
                        .map(String::as_str)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            })
        };
        let problems: Vec<String> = listed("behind", &self.behind)
            .into_iter()
            .chain(listed("unwired", &self.unwired))
            .collect();
        if problems.is_empty() {
            "current".into()
        } else {
            problems.join("; ")
        }
    }

    /// `newest` is the latest commit of its baseline that any repository of the report has.
    fn add(
        &mut self,
        Checkout {
            inventory,
            begins,
            days,
            ..
        }: &Checkout,
        newest: Option<&BaselineState>,
    ) {
        self.name.clone_from(&inventory.name);
        days.values().for_each(|day| self.tally.add(day));
        self.begins = self.begins.take().into_iter().chain(begins.clone()).min();
        self.behind.extend(
            inventory
                .policies
                .iter()
                .filter(|policy| policy.behind)
                .map(|policy| policy.id.clone()),
        );
        self.behind.extend(
            inventory
                .baseline
                .as_ref()
                .zip(newest)
                .filter(|(own, newest)| own.digest != newest.digest)
                .map(|_| "the baseline".to_owned()),
        );
        self.unwired.extend(
            inventory
                .wired
                .iter()
                .filter(|(name, is_wired)| !**is_wired && *name != "ci")
                .map(|(name, _)| name.clone()),
        );
        self.has_ci |= inventory.wired.get("ci") == Some(&true);
    }
}

/// The largest counts first.
pub fn most(counts: &Counts, limit: usize) -> Vec<(&str, u64)> {
    let mut most: Vec<(&str, u64)> = counts
        .iter()
        .map(|(name, count)| (name.as_str(), *count))
        .collect();
    most.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    most.truncate(limit);
    most
}

impl Totals {
    pub fn of(data: &Data) -> Self {
        let url = |baseline: &BaselineState| {
            crate::policy::baseline::split(&baseline.extends)
                .map(|(url, _)| url.to_owned())
                .unwrap_or_default()
        };
        let mut baselines: Vec<&BaselineState> = data
            .repositories
            .iter()
            .filter_map(|checkout| checkout.inventory.baseline.as_ref())
            .collect();
        baselines.sort_by_key(|baseline| baseline.committed_at);
        let newest: BTreeMap<String, &BaselineState> = baselines
            .into_iter()
            .map(|baseline| (url(baseline), baseline))
            .collect();
        let (mut totals, mut by_name, mut expiring) = (
            Self::default(),
            BTreeMap::<&str, Repository>::new(),
            BTreeSet::new(),
        );
        let soon =
            time::stamp(time::now() - EXPIRY_SECONDS)..time::stamp(time::now() + EXPIRY_SECONDS);
        for checkout in &data.repositories {
            let inventory = &checkout.inventory;
            by_name.entry(&inventory.name).or_default().add(
                checkout,
                inventory.baseline.as_ref().map(|own| newest[&url(own)]),
            );
            for (day, tally) in checkout
                .days
                .iter()
                .filter(|(day, _)| time::day(day).is_some())
            {
                totals.days.entry(day.clone()).or_default().add(tally);
                totals.all.add(tally);
            }
            for exception in &inventory.exceptions {
                expiring.extend(
                    exception
                        .until
                        .clone()
                        .filter(|until| soon.contains(until))
                        .map(|until| (until, inventory.name.clone(), exception.target.clone())),
                );
            }
        }
        totals.repositories = by_name.into_values().collect();
        totals
            .repositories
            .sort_by_key(|repository| !repository.needs_attention());
        totals.expiring = expiring
            .into_iter()
            .map(|(until, name, target)| (name, target, until))
            .collect();
        totals
    }

    pub fn period(&self, data: &Data) -> String {
        let begins = self
            .repositories
            .iter()
            .filter_map(|repository| repository.begins.as_deref())
            .min();
        let begins = begins
            .max(data.since.as_deref().filter(|_| begins.is_some()))
            .and_then(|time| time.get(..10));
        let span = begins.map_or_else(
            || "Nothing is logged yet".to_owned(),
            |day| {
                format!(
                    "The data begins on {day} and ends on {} (UTC)",
                    data.generated.get(..10).unwrap_or_default()
                )
            },
        );
        format!(
            "{}. {span}.",
            text::count(self.repositories.len(), "repository")
        )
    }

    pub fn headline(&self) -> [(u64, &'static str); 6] {
        let all = &self.all;
        [
            (all.calls, "calls judged"),
            (all.stopped, "stops"),
            (all.warnings, "warnings"),
            (all.grants, "stops lifted by a person"),
            (all.saves, "saves of work"),
            (all.undos, "undos"),
        ]
    }
}
