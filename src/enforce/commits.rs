//! Judges what git lists: a staged change, a merge, or a range of commits.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::Route;
use crate::check::{Context, Event};
use crate::engine::{self, Engine};
use crate::git::{Commit, Entry};
use crate::model::Finding;
use crate::plan::Trait;

/// How many files are held in memory at once where there is no bound on their number.
pub const BATCH_FILES: usize = 20_000;

pub struct Commits<'a> {
    engine: &'a Engine,
    cx: &'a Context,
    route: &'a Route,
}

impl<'a> Commits<'a> {
    pub fn new(engine: &'a Engine, cx: &'a Context, route: &'a Route) -> Self {
        Self { engine, cx, route }
    }

    /// One change, listed against each of its parents. Only what is new to all of them counts, so a merge is blamed
    /// for how its conflicts were resolved and not for the other branch's lines.
    pub fn change(&self, against_parents: &[Vec<Entry>]) -> Result<Vec<Finding>> {
        let mut listings: HashMap<&str, usize> = HashMap::new();
        for entry in against_parents.iter().flatten() {
            *listings.entry(entry.path()).or_default() += 1;
        }
        let mut common: Option<Vec<Finding>> = None;
        for entries in against_parents {
            let wanted: Vec<&Entry> = entries
                .iter()
                .filter(|entry| {
                    listings[entry.path()] >= against_parents.len() && self.is_watched(entry)
                })
                .collect();
            let findings = self.files(self.cx.git.load(wanted.iter().copied())?);
            let here: HashSet<_> = findings.iter().map(Finding::identity).collect();
            common = Some(match common {
                Some(earlier) => earlier
                    .into_iter()
                    .filter(|finding| finding.is_fault || here.contains(&finding.identity()))
                    .collect(),
                None => findings,
            });
        }
        Ok(common.unwrap_or_default())
    }

    fn is_watched(&self, entry: &Entry) -> bool {
        self.engine.at(self.cx.point).any(|gate| {
            entry
                .old
                .iter()
                .chain(&entry.new)
                .any(|blob| engine::in_scope(gate, &blob.path))
        })
    }

    fn files(&self, mut changes: Vec<crate::model::Change>) -> Vec<Finding> {
        changes.retain(|change| !self.route.generated.explains(change));
        self.engine.judge(Event::Files(&changes), self.cx)
    }

    /// Each commit on its own, oldest first. Plain commits are read in batches, so the number of git processes stays small.
    fn one_by_one(&self, commits: &[Commit]) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        let mut rest = commits;
        while !rest.is_empty() {
            let mut files = 0;
            let count = rest.iter().take_while(|commit| {
                let has_room = files < BATCH_FILES / 20;
                files += commit.against_parents[0].len();
                has_room
            });
            let (batch, later) = rest.split_at(count.count());
            let is_plain = |commit: &Commit| commit.against_parents.len() == 1;
            let watched = |commit: &'_ Commit| {
                commit.against_parents[0]
                    .iter()
                    .filter(|entry| is_plain(commit) && self.is_watched(entry))
                    .cloned()
                    .collect::<Vec<_>>()
            };
            let listed: Vec<Vec<Entry>> = batch.iter().map(watched).collect();
            let mut loaded = self.cx.git.load(listed.iter().flatten())?.into_iter();
            for (commit, entries) in batch.iter().zip(&listed) {
                let found = if is_plain(commit) {
                    self.files(loaded.by_ref().take(entries.len()).collect())
                } else {
                    self.change(&commit.against_parents)?
                };
                findings.extend(found.into_iter().map(|finding| Finding {
                    commit: Some(commit.id.clone()),
                    ..finding
                }));
            }
            rest = later;
        }
        Ok(findings)
    }

    /// The sum of the commits `head --not <known>`, against what they branch from; and for gates that find secrets each
    /// commit too, since a secret that a later commit removes is still in the history.
    pub fn range(&self, head: &str, known: &[&str]) -> Result<Vec<Finding>> {
        let git = &self.cx.git;
        let listed = git.text(
            &[
                &[
                    "rev-list",
                    "--reverse",
                    "--topo-order",
                    "--boundary",
                    head,
                    "--not",
                ],
                known,
                &["--"],
            ]
            .concat(),
        )?;
        let (bases, ids): (Vec<&str>, Vec<&str>) =
            listed.lines().partition(|id| id.starts_with('-'));
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut bases: Vec<String> = bases.iter().map(|id| id[1..].to_owned()).collect();
        if bases.len() > 1 {
            let args: Vec<&str> = ["merge-base", "--independent"]
                .into_iter()
                .chain(bases.iter().map(String::as_str))
                .collect();
            bases = git.text(&args)?.lines().map(str::to_owned).collect();
        } else if bases.is_empty() {
            bases.push(git.empty_tree()?);
        }
        let mut findings = self.change(
            &bases
                .iter()
                .map(|base| git.between(base, head))
                .collect::<Result<Vec<_>>>()?,
        )?;
        let for_secrets = self.engine.only(|gate| gate.is(Trait::FindsSecrets));
        if ids.len() > 1 && for_secrets.has(self.cx.point) {
            let commits =
                git.commits(&ids.iter().map(|id| (*id).to_owned()).collect::<Vec<_>>())?;
            let mut seen: HashSet<_> = findings.iter().map(Finding::identity).collect();
            let in_history =
                Commits::new(&for_secrets, self.cx, self.route).one_by_one(&commits)?;
            findings.extend(
                in_history
                    .into_iter()
                    .filter(|finding| seen.insert(finding.identity())),
            );
        }
        Ok(findings)
    }
}
