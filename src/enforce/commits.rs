//! Judges what git lists: a staged change, a merge, or a range of commits.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use super::Route;
use super::batch::Batch;
use crate::check::{Context, Event};
use crate::engine::{self, Engine};
use crate::git::{Commit, Entry};
use crate::model::{Change, Finding, ITSELF, RefUpdate};
use crate::plan::Trait;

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
            let findings = self.each(&[wanted])?.concat();
            let fresh = findings.iter().filter(|it| it.moved_from.is_none());
            let here: HashSet<_> = fresh.map(Finding::identity).collect();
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

    fn files(&self, mut changes: Vec<Change>) -> Vec<Finding> {
        changes.retain(|change| !self.route.generated.explains(change));
        self.engine.judge(Event::Files(&changes), self.cx)
    }

    /// Each commit on its own, oldest first. A run of plain commits is read as one list, so few git processes start.
    fn one_by_one(&self, commits: &[Commit]) -> Result<Vec<Finding>> {
        let is_plain = |commit: &Commit| commit.against_parents.len() == 1;
        let mut findings = Vec::new();
        for run in commits.chunk_by(|a, b| is_plain(a) && is_plain(b)) {
            let found = match run {
                [merge] if !is_plain(merge) => vec![self.change(&merge.against_parents)?],
                _ => {
                    let watched = run.iter().map(|commit| {
                        commit.against_parents[0]
                            .iter()
                            .filter(|entry| self.is_watched(entry))
                            .collect()
                    });
                    self.each(&watched.collect::<Vec<_>>())?
                }
            };
            for (commit, found) in run.iter().zip(found) {
                findings.extend(found.into_iter().map(|finding| Finding {
                    commit: Some(commit.id.clone()),
                    ..finding
                }));
            }
        }
        Ok(findings)
    }

    /// The findings of each of these changes. A file that cannot be read is a fault of its own, and hides no other.
    fn each(&self, changes: &[Vec<&Entry>]) -> Result<Vec<Vec<Finding>>> {
        let (mut found, mut batch) = (vec![Vec::new(); changes.len()], Batch::default());
        let mut places = changes
            .iter()
            .enumerate()
            .flat_map(|(index, entries)| (0..entries.len()).rev().map(move |left| (index, left)));
        self.cx.git.each_change(&changes.concat(), |change| {
            let Some((index, left)) = places.next() else {
                return;
            };
            match change {
                Ok(change) => found[index].extend(
                    batch
                        .push(change)
                        .into_iter()
                        .flat_map(|full| self.files(full)),
                ),
                Err(cause) => found[index].push(engine::fault(ITSELF, &cause)),
            }
            if left == 0 {
                found[index].extend(self.files(batch.finish()));
            }
        })?;
        Ok(found)
    }

    /// What a push publishes. One walk finds that for all refs, so a ref with nothing new costs nothing more.
    pub fn push(&self, updates: &[RefUpdate]) -> Result<Vec<Finding>> {
        let git = &self.cx.git;
        let sent: Vec<&RefUpdate> = updates.iter().filter(|update| !update.deletes()).collect();
        let names: String = sent
            .iter()
            .flat_map(|update| [&update.local_id, "^{commit}\n"])
            .collect();
        let peeled = String::from_utf8(git.feed(
            &["cat-file", "--batch-check=%(objectname)"],
            names.as_bytes(),
        )?)?;
        let (mut heads, mut branches) = (HashSet::new(), HashSet::new());
        for (update, id) in sent.iter().zip(peeled.lines()) {
            // A tag may name a blob or a tree, which has no history to judge.
            let (is_commit, is_tag) = (
                !id.contains(' '),
                update.remote_ref.starts_with("refs/tags/"),
            );
            ensure!(
                is_commit || is_tag,
                "git has no commit for {}",
                update.remote_ref
            );
            heads.extend(is_commit.then_some(id));
            branches.extend((!is_tag).then_some(id));
        }
        let mut known: Vec<&str> = updates
            .iter()
            .filter(|update| !update.creates())
            .map(|update| update.remote_id.as_str())
            .collect();
        let unpublished = self.walk(
            &["--reverse", "--parents"],
            heads.iter().copied(),
            &known,
            &["--remotes"],
        )?;
        let lines = || {
            unpublished
                .lines()
                .map(|line| line.split_once(' ').unwrap_or((line, "")))
        };
        let contained: HashSet<&str> = lines()
            .flat_map(|(_, parents)| parents.split(' '))
            .collect();
        let mut findings = Vec::new();
        // A tag is judged with the head that contains it.
        for (id, _) in lines().filter(|(id, _)| {
            branches.contains(id) || (heads.contains(id) && !contained.contains(id))
        }) {
            findings.extend(self.range_beside(id, &known, &["--remotes"])?);
            known.push(id);
        }
        Ok(findings)
    }

    /// The commits that `heads` have and neither `known` nor `sets` of refs do. What only a remote knows is left out.
    fn walk<'h>(
        &self,
        flags: &[&str],
        heads: impl Iterator<Item = &'h str>,
        known: &[&str],
        sets: &[&str],
    ) -> Result<String> {
        let mut input: String = heads.flat_map(|id| [id, "\n"]).collect();
        input.extend(known.iter().flat_map(|id| ["^", id, "\n"]));
        let args = [
            &["rev-list", "--topo-order", "--ignore-missing"],
            flags,
            &["--stdin", "--not"],
            sets,
        ]
        .concat();
        Ok(String::from_utf8(
            self.cx.git.feed(&args, input.as_bytes())?,
        )?)
    }

    /// The sum of the commits `head --not <known>`, against what they branch from; and for gates that find secrets each
    /// commit too, since a secret that a later commit removes is still in the history.
    pub fn range(&self, head: &str, known: &[&str]) -> Result<Vec<Finding>> {
        self.range_beside(head, known, &[])
    }

    fn range_beside(&self, head: &str, known: &[&str], sets: &[&str]) -> Result<Vec<Finding>> {
        let git = &self.cx.git;
        let listed = self.walk(
            &["--reverse", "--boundary"],
            [head].into_iter(),
            known,
            sets,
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
