//! A report as data: what `--json` prints, and what is merged.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cli::inventory::{self, Inventory};
use crate::cli::log::{self, Route};
use crate::compile::Project;
use crate::state::kept;
use crate::util::{env, paths, text, version, yaml};

const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 256 << 20;

pub type Counts = BTreeMap<String, u64>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Data {
    version: u32,
    pub generated: String,
    #[serde(default)]
    pub since: Option<String>,
    pub repositories: Vec<Checkout>,
}

/// One clone of a repository, on one machine.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkout {
    #[serde(flatten)]
    pub inventory: Inventory,
    /// A digest of the machine and the path, so that two reports of one clone are not added up.
    id: String,
    generated: String,
    /// When its log begins, or the period that was asked for if that is later.
    pub begins: Option<String>,
    pub days: BTreeMap<String, Tally>,
}

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub calls: u64,
    /// The calls that were refused or asked about, by however many policies.
    pub stopped: u64,
    /// Grants and uses of `CHOCK_ALLOW`, however many rules each lifted.
    pub grants: u64,
    /// Refusals and questions, by policy and by `policy/rule`.
    pub stops: Counts,
    pub stops_by_rule: Counts,
    pub warnings: u64,
    /// By `policy/rule`: each grant, and each use of `CHOCK_ALLOW`.
    pub lifted: Counts,
    pub saves: u64,
    pub undos: u64,
}

fn bump(counts: &mut Counts, name: &str, more: u64) {
    let count = counts.entry(name.to_owned()).or_default();
    *count = count.saturating_add(more);
}

pub fn sum(counts: &Counts) -> u64 {
    counts
        .values()
        .fold(0, |sum, count| sum.saturating_add(*count))
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        for (count, more) in [
            (&mut self.calls, other.calls),
            (&mut self.stopped, other.stopped),
            (&mut self.grants, other.grants),
            (&mut self.warnings, other.warnings),
            (&mut self.saves, other.saves),
            (&mut self.undos, other.undos),
        ] {
            *count = count.saturating_add(more);
        }
        for (counts, more) in [
            (&mut self.stops, &other.stops),
            (&mut self.stops_by_rule, &other.stops_by_rule),
            (&mut self.lifted, &other.lifted),
        ] {
            more.iter()
                .for_each(|(name, count)| bump(counts, name, *count));
        }
    }

    fn note(&mut self, record: &Value) {
        let policy = record["policy_id"].as_str().unwrap_or_default();
        let first = u64::from(record["also"] != true);
        let rules = record["rules"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(rule, _)| format!("{policy}/{rule}"));
        match (
            record["event"].as_str().unwrap_or_default(),
            record["verdict"].as_str(),
        ) {
            ("save", _) => self.saves += 1,
            ("undo", _) => self.undos += 1,
            ("grant", _) => {
                self.grants += 1;
                let lifts: std::collections::BTreeSet<&str> = record["lifts"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_str)
                    .collect();
                lifts
                    .into_iter()
                    .for_each(|rule| bump(&mut self.lifted, rule, 1));
            }
            // A grant was counted when it was given, however many points it then passed. An exception stops nobody.
            _ if record["override"] == "grant" || record["override"] == "exception" => {}
            _ if record["reason"] == "override" => {
                self.grants += first;
                rules.for_each(|rule| bump(&mut self.lifted, &rule, 1));
            }
            (_, Some(verdict)) if record["surface"].is_string() => {
                self.calls += first * kept::weight(record);
                self.warnings += u64::from(verdict == "warn");
                if verdict == "block" || verdict == "ask" {
                    self.stopped += first;
                    bump(&mut self.stops, policy, 1);
                    rules.for_each(|rule| bump(&mut self.stops_by_rule, &rule, 1));
                }
            }
            _ => {}
        }
    }
}

impl Data {
    fn new(repositories: Vec<Checkout>, since: Option<String>) -> Self {
        Self {
            version: VERSION,
            generated: text::timestamp(),
            since,
            repositories,
        }
    }

    /// A repository without chock, or whose policies do not load, is reported as unwired rather than left out.
    pub fn of_repository(root: &Path, since: Option<&str>) -> Self {
        let is_global = paths::is_global(root);
        let loaded = Project::load(root)
            .and_then(|project| Inventory::of(&project))
            .ok()
            .filter(|_| is_global || paths::is_adopted(root));
        let inventory = loaded.unwrap_or_else(|| Inventory {
            name: inventory::name_of(root),
            wired: [("chock".to_owned(), false)].into(),
            ..Inventory::default()
        });
        let (route, mut days) = (
            (!is_global).then_some(Route::Sync),
            BTreeMap::<String, Tally>::new(),
        );
        for line in log::digest(root, route, |record| record["ts"].as_str() >= since) {
            let day = line.record["ts"]
                .as_str()
                .and_then(|time| time.get(..10))
                .unwrap_or_default();
            days.entry(day.to_owned()).or_default().note(&line.record);
        }
        let machine = std::fs::read_to_string("/etc/hostname")
            .ok()
            .or_else(|| env::var("COMPUTERNAME"))
            .or_else(|| env::var("HOSTNAME"));
        let begins =
            log::begins(root, route).map(|begins| begins.max(since.unwrap_or_default().to_owned()));
        let id = text::sha256(format!("{machine:?}{:?}{}", env::home(), root.display()))[..16]
            .to_owned();
        Self::new(
            vec![Checkout {
                inventory,
                id,
                generated: text::timestamp(),
                begins,
                days,
            }],
            None,
        )
    }

    pub fn of_file(file: &Path) -> Result<Self> {
        const WANTED: &str = "it is neither a repository nor what `chock report --json` prints";
        ensure!(
            file.metadata()?.len() <= MAX_FILE_BYTES,
            "it is over the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        );
        let whole: Value =
            serde_json::from_str(&text::decode(&std::fs::read(file)?)).context(WANTED)?;
        version::ensure_known("this report", &whole["version"], VERSION)?;
        yaml::typed(&whole).context(WANTED)
    }

    /// Of two reports of one clone, the later one counts for the days that it covers. Files hold whole days.
    pub fn merged(parts: Vec<Self>, since: Option<String>) -> Self {
        let mut all: Vec<Checkout> = parts
            .into_iter()
            .flat_map(|part| part.repositories)
            .collect();
        all.sort_by(|a, b| a.generated.cmp(&b.generated));
        let mut by_clone = BTreeMap::<(String, String), Checkout>::new();
        for mut checkout in all {
            let key = (checkout.inventory.name.clone(), checkout.id.clone());
            if let Some(earlier) = by_clone.remove(&key) {
                for (day, tally) in earlier.days {
                    let kept = checkout.days.entry(day).or_default();
                    *kept = if kept.calls < tally.calls {
                        tally
                    } else {
                        kept.clone()
                    };
                }
                checkout.begins = checkout.begins.into_iter().chain(earlier.begins).min();
            }
            checkout.days.retain(|day, _| {
                Some(day.as_str()) >= since.as_deref().and_then(|since| since.get(..10))
            });
            by_clone.insert(key, checkout);
        }
        Self::new(by_clone.into_values().collect(), since)
    }
}
