//! `agentic-code-security`: code and settings that give an AI agent more reach, or less oversight, than it needs.

mod servers;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::analyser::{Table, WaiverPlace};
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule, Tuning, Waivable};
use crate::model::{Change, File, Point};
use crate::util::words::Words;

const MARKER_REMOVED: &str = "provenance-marker-removed";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgenticCodeSecurity {
    table: Table,
    servers: servers::Servers,
    /// In lower case.
    provenance_markers: Words,
}

impl AgenticCodeSecurity {
    fn markers<'s>(&'s self, file: &'s File) -> impl Iterator<Item = &'s str> {
        self.provenance_markers
            .iter()
            .filter(|marker| file.lowered().contains(marker))
    }

    /// The markers that the changes' new versions hold. An agent moves one in two writes, so its other work counts too.
    fn kept(&self, changes: &[&Change], cx: &Context) -> Result<Vec<String>> {
        let mut earlier = Vec::new();
        if cx.point == Point::Write && cx.git.is_repository() {
            for dirty in cx
                .git
                .dirty()?
                .iter()
                .filter(|dirty| changes.iter().all(|change| change.path() != dirty.path))
            {
                earlier.extend(File::read(&dirty.location, &dirty.path)?);
            }
        }
        let written = changes
            .iter()
            .filter_map(|change| change.new.as_ref())
            .chain(&earlier);
        // This policy's own manifest lists every marker.
        let written = written
            .filter(|file| !file.path.starts_with(".agents/") && !file.path.starts_with(".chock/"));
        Ok(written
            .flat_map(|file| self.markers(file))
            .map(str::to_owned)
            .collect())
    }
}

impl Check for AgenticCodeSecurity {
    fn meta() -> Meta {
        Meta::builtin("agentic-code-security", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        self.table.rules()
    }

    fn tuning(&self) -> Option<Tuning<'_>> {
        Some(Tuning {
            file: ".chock/agentic-security.json",
            versions: vec![self.table.packs()],
            takes_ask: false,
            pack_wins: false,
            falls_back_to_home: false,
        })
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        self.table.judge(file, cx, WaiverPlace::OrAbove, |reading| {
            if reading.is("mcp") {
                self.servers.judge(reading)
            } else {
                Vec::new()
            }
        })
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        let versions = changes
            .iter()
            .filter_map(|change| change.old.as_ref().zip(change.new.as_ref()))
            // A lockfile names packages that come and go with other packages.
            .filter(|(_, new)| !new.name().split(['.', '-']).any(|part| part == "lock"));
        let stripped: Vec<_> = versions
            .filter(|(old, new)| {
                cx.is_on(MARKER_REMOVED)
                    && self.markers(old).next().is_some()
                    && self.markers(new).next().is_none()
            })
            .collect();
        let kept = if stripped.is_empty() {
            Vec::new()
        } else {
            self.kept(changes, cx)?
        };
        let hits = stripped.into_iter().filter_map(|(old, new)| {
            let lost = self
                .markers(old)
                .find(|marker| kept.iter().all(|kept| kept != marker))?;
            let waiver = new
                .lines_with(&[MARKER_REMOVED])
                .first()
                .map_or(Waivable::Never, |line| Waivable::AlsoAt(line.number));
            Some(
                Hit::new(MARKER_REMOVED)
                    .path(&new.path)
                    .detail(format!("`{lost}` is gone"))
                    .waivable(waiver),
            )
        });
        Ok(hits.collect())
    }

    fn validate(&self) -> Result<()> {
        self.table.validate()
    }
}
