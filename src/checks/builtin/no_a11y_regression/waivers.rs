//! The list of elements and folders that a person has waived.

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::check::{Context, Hit};
use crate::model::{Change, File};
use crate::util::globs::Glob;
use crate::util::text;

pub const FILE: &str = ".chock/a11y-waivers.json";
const REASON_CHARACTERS: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Waivers {
    waive: Vec<Waived>,
    exempt: Vec<Exempt>,
}

#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Waived {
    file: String,
    element: String,
    reason: String,
}

#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Exempt {
    path: String,
    reason: String,
}

impl Waivers {
    fn parse(file: Option<&File>) -> Result<Self> {
        let list: Self = file
            .map(|file| serde_json::from_str(file.text()))
            .transpose()?
            .unwrap_or_default();
        let waived = list
            .waive
            .iter()
            .flat_map(|entry| [&entry.file, &entry.element, &entry.reason]);
        let values = waived.chain(
            list.exempt
                .iter()
                .flat_map(|entry| [&entry.path, &entry.reason]),
        );
        ensure!(
            !values.into_iter().any(|value| value.trim().is_empty()),
            "a value is blank"
        );
        ensure!(
            list.exempt
                .iter()
                .all(|entry| !entry.path.trim_matches(['*', '/']).is_empty()),
            "a `path` exempts every file"
        );
        Ok(list)
    }

    pub fn reason(&self, path: &str, elements: &[String]) -> Option<String> {
        let waived = self
            .waive
            .iter()
            .find(|entry| entry.file == path && elements.contains(&entry.element));
        let exempt = || {
            self.exempt
                .iter()
                .find(|entry| Glob::matches_once(&entry.path, path))
                .map(|entry| &entry.reason)
        };
        let reason = waived.map(|entry| &entry.reason).or_else(exempt)?;
        Some(text::printable(&text::clip(reason, REASON_CHARACTERS)))
    }

    fn is_within(&self, other: &Self) -> bool {
        self.waive.iter().all(|entry| other.waive.contains(entry))
            && self.exempt.iter().all(|entry| other.exempt.contains(entry))
    }
}

/// The list that counts for this actor, and what is wrong with it or with this change to it.
pub fn in_force(change: Option<&Change>, cx: &Context) -> Result<(Waivers, Vec<Hit>)> {
    let hit = |rule: &str, detail: String| Hit::new(rule).path(FILE).detail(detail);
    let mut hits = Vec::new();
    let mut usable = |file: Option<&File>| {
        Waivers::parse(file).unwrap_or_else(|cause| {
            hits.push(hit("waivers-unusable", cause.to_string()));
            Waivers::default()
        })
    };
    let list = match change {
        _ if !cx.takes_waivers => Waivers::default(),
        Some(change) if !cx.is_agent() => usable(change.new.as_ref()),
        _ => usable(cx.trusted(FILE)?.as_deref()),
    };
    if let Some(change) = change.filter(|_| cx.is_agent()) {
        let (written, before) = (
            usable(change.new.as_ref()),
            Waivers::parse(change.old.as_ref()).unwrap_or_default(),
        );
        if !written.is_within(&list) && !written.is_within(&before) {
            hits.push(hit("waiver-added", "an agent adds an entry".into()));
        }
    }
    Ok((list, hits))
}
