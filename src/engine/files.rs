//! One findings engine for every file gate: scope, waivers, and keeping only what the baseline lacks.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use anyhow::Result;
use rayon::prelude::*;

use super::waivers::{self, Waivers};
use super::{Loaded, excerpt, finding};
use crate::check::{Check, Context, Hit, Quote, Waivable};
use crate::model::{Change, File, Finding, Point, Verdict};
use crate::plan::{Gate, Part, Trait};
use crate::util::{env, paths, text};

/// With fewer files, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 24;

/// A hit's rule, ceiling and key: what one copy in the baseline must share to cancel it.
type Identity = (String, Option<Verdict>, String);

pub fn in_scope(gate: &Gate, path: &str) -> bool {
    if paths::is_absolute(path) {
        let from_home = || {
            Some(format!(
                "~/{}",
                paths::below(&paths::slashed(&env::home()?), path)?
            ))
        };
        let is_listed = gate.outside_repo.matches_path(path)
            || from_home().is_some_and(|path| gate.outside_repo.matches_path(&path));
        // Off Windows, `C:` may also be a folder of the repository.
        if is_listed || std::path::Path::new(path).has_root() {
            return is_listed;
        }
    }
    (gate.paths.is_empty() || gate.paths.matches_path(path)) && gate.files.covers_file(path)
}

/// A policy's own files spell out what it looks for, and so does the plan.
fn is_own(gate: &Gate, path: &str) -> bool {
    let inside = [paths::POLICIES, paths::COMPILED]
        .iter()
        .find_map(|dir| paths::below(dir, path));
    let is_plan = |rest: &str| {
        path.starts_with(paths::COMPILED) && Part::ALL.iter().any(|part| part.file_name() == rest)
    };
    inside.is_some_and(|rest| paths::below(&gate.policy, rest).is_some() || is_plan(rest))
}

pub(super) fn judge(loaded: &Loaded, changes: &[Change], cx: &Context) -> Result<Vec<Finding>> {
    let gate = &loaded.gate;
    let mut scoped: Vec<&Change> = changes
        .iter()
        .filter(|change| {
            change
                .new
                .iter()
                .chain(&change.old)
                .any(|file| in_scope(gate, &file.path))
        })
        .collect();
    if scoped.is_empty() {
        return Ok(Vec::new());
    }
    let check = loaded.check()?;
    scoped.retain(|change| check.wants(change));
    let tuning = check.tuning().filter(|_| !scoped.is_empty());
    let tuned = tuning.map(|tuning| tuning.in_force(gate, cx)).transpose()?;
    let tuned_cx = tuned.as_ref().map(|rules| cx.under(rules));
    let cx = tuned_cx.as_ref().unwrap_or(cx);
    let judging = Judging { gate, check, cx };
    let per_file: Result<Vec<Vec<Hit>>> = if scoped.len() < PARALLEL_FROM {
        scoped
            .iter()
            .map(|change| judging.new_hits(change))
            .collect()
    } else {
        scoped
            .par_iter()
            .map(|change| judging.new_hits(change))
            .collect()
    };
    let mut hits: Vec<Hit> = per_file?.into_iter().flatten().collect();
    if hits.iter().any(|hit| judging.may_have_moved(hit)) {
        judging.mark_moved(&mut hits, changes)?;
    }
    scoped.retain(|change| !is_own(gate, change.path()));
    let together = if scoped.is_empty() {
        Vec::new()
    } else {
        check.changes(&scoped, cx)?
    };
    if hits.is_empty() && together.is_empty() {
        return Ok(Vec::new());
    }
    let by_path: HashMap<&str, &Change> = changes
        .iter()
        .map(|change| (change.path(), change))
        .collect();
    let change_of = |hit: &Hit| by_path.get(hit.path.as_deref()?).copied();
    for in_one_file in together.chunk_by(|a, b| a.path == b.path) {
        let change = change_of(&in_one_file[0]);
        hits.extend(change.map_or_else(
            || Ok(in_one_file.to_vec()),
            |change| judging.unwaived(in_one_file.to_vec(), change),
        )?);
    }
    let rules = tuned.map_or_else(|| gate.rules(), Ok)?;
    // A line is shown no further than the most guarded hit on it allows.
    let mut quotes: HashMap<_, Quote> = HashMap::new();
    let least = if gate.is(Trait::FindsSecrets) || gate.is(Trait::RunsScript) {
        Quote::Masked
    } else {
        Quote::Line
    };
    for hit in &hits {
        let quote = quotes
            .entry((hit.path.clone(), hit.line_number()))
            .or_insert(least);
        *quote = hit.quote.max(*quote);
    }
    let hint = waivers::hint(gate, cx);
    let findings = hits.into_iter().filter_map(|mut hit| {
        let quote = quotes[&(hit.path.clone(), hit.line_number())];
        let file = change_of(&hit).and_then(|change| change.new.as_ref());
        let excerpt = file
            .zip(hit.line_number())
            .filter(|_| matches!(cx.point, Point::Scan | Point::Ci))
            .map(|(file, line)| excerpt::of(file.line(line).text, &hit, quote));
        hit.key = file.map(|file| key(&hit, file)).or(hit.key);
        let is_waivable = hit.waivable == Waivable::InPlace && hit.line_number().is_some();
        let mut finding = finding::from_hit(gate, &rules, hit)?;
        if let Some(hint) = hint
            .as_ref()
            .filter(|_| is_waivable && !finding.message.contains("pragma"))
        {
            finding.message.extend(["\n", hint]);
        }
        let whole = file.filter(|_| finding.line.is_none());
        let version = whole.map(File::fingerprint);
        Some(Finding {
            excerpt,
            version: version.unwrap_or_default(),
            ..finding
        })
    });
    Ok(findings.collect())
}

fn key(hit: &Hit, file: &File) -> String {
    hit.key.clone().unwrap_or_else(|| {
        text::sha256(
            hit.line_number()
                .map_or(file.path.as_str(), |line| file.line(line).text.trim()),
        )
    })
}

fn identity(hit: &Hit, file: &File) -> Identity {
    (hit.rule.clone(), hit.at_most, key(hit, file))
}

/// Takes one copy out of a tally, if it has any.
fn take<K: Eq + Hash>(tally: &mut HashMap<K, usize>, identity: &K) -> bool {
    tally
        .get_mut(identity)
        .filter(|copies| **copies > 0)
        .map(|copies| *copies -= 1)
        .is_some()
}

struct Judging<'a> {
    gate: &'a Gate,
    check: &'a dyn Check,
    cx: &'a Context,
}

impl Judging<'_> {
    fn whole_file(&self, file: Option<&File>) -> Result<Vec<Hit>> {
        let file =
            file.filter(|file| in_scope(self.gate, &file.path) && !is_own(self.gate, &file.path));
        file.map_or(Ok(Vec::new()), |file| self.check.file(file, self.cx))
    }

    /// A waived hit is no part of the baseline, so removing its waiver makes it new.
    fn baseline(&self, change: &Change) -> Result<HashMap<Identity, usize>> {
        let (mut tally, hits) = (HashMap::new(), self.whole_file(change.old.as_ref())?);
        if let Some(old) = change.old.as_ref().filter(|_| !hits.is_empty()) {
            let waivers = Waivers::in_file(self.gate, old)?;
            for hit in hits.iter().filter(|hit| waivers.covering(hit).is_none()) {
                *tally.entry(identity(hit, old)).or_default() += 1;
            }
        }
        Ok(tally)
    }

    fn new_hits(&self, change: &Change) -> Result<Vec<Hit>> {
        let mut hits = self.unwaived_in_file(change)?;
        if let Some(new) = change.new.as_ref().filter(|_| !hits.is_empty()) {
            let mut baseline = self.baseline(change)?;
            // Of two equal lines, the one that the diff shows as added is the one to report.
            let mut seen = HashSet::new();
            let is_repeated =
                |identity: Identity| baseline.contains_key(&identity) && !seen.insert(identity);
            if !baseline.is_empty() && hits.iter().map(|hit| identity(hit, new)).any(is_repeated) {
                let hunks = change.hunks()?;
                let is_added = |line: usize| {
                    hunks
                        .get(hunks.partition_point(|hunk| hunk.added.end <= line))
                        .is_some_and(|hunk| hunk.added.contains(&line))
                };
                hits.sort_by_key(|hit| hit.line_number().is_some_and(is_added));
            }
            let renamed = change.old.as_ref().filter(|old| old.path != new.path);
            hits.retain_mut(|hit| {
                let is_old = !hit.always_new && take(&mut baseline, &identity(hit, new));
                hit.moved_from = renamed.filter(|_| is_old).map(|old| old.path.clone());
                !is_old || renamed.is_some()
            });
            self.soften_edits(&mut hits, change, baseline)?;
            hits.sort_by_key(Hit::line_number);
        }
        let of_change = self
            .check
            .change(change, self.cx)?
            .into_iter()
            .map(Hit::always_new)
            .collect();
        hits.extend(self.unwaived(of_change, change)?);
        Ok(hits
            .into_iter()
            .map(|hit| Hit {
                path: hit.path.clone().or_else(|| Some(change.path().to_owned())),
                ..hit
            })
            .collect())
    }

    /// Lowers to a warning each hit that takes the place of one of the baseline's that are `gone`, about the same subject.
    fn soften_edits(
        &self,
        hits: &mut [Hit],
        change: &Change,
        mut gone: HashMap<Identity, usize>,
    ) -> Result<()> {
        let Some(old) = change
            .old
            .as_ref()
            .filter(|_| hits.iter().any(|hit| hit.subject.is_some()))
        else {
            return Ok(());
        };
        let about = |hit: &Hit| Some((hit.rule.clone(), hit.at_most, hit.subject.clone()?));
        let mut replaced = HashMap::new();
        for hit in self.whole_file(Some(old))? {
            if let Some(subject) = about(&hit)
                && take(&mut gone, &identity(&hit, old))
            {
                *replaced.entry(subject).or_default() += 1;
            }
        }
        for hit in hits.iter_mut().filter(|hit| hit.moved_from.is_none()) {
            if about(hit).is_some_and(|subject| take(&mut replaced, &subject)) {
                hit.at_most = Some(Verdict::Warn);
            }
        }
        Ok(())
    }

    /// Only a finding that is its line, or a secret, stays the same in another file. A check that also watches places
    /// outside the repository cares where a thing is kept.
    fn may_have_moved(&self, hit: &Hit) -> bool {
        let is_portable = hit.key.is_none()
            || (self.gate.is(Trait::FindsSecrets) && self.gate.outside_repo.is_empty());
        is_portable && hit.line_number().is_some() && !hit.always_new && hit.moved_from.is_none()
    }

    /// Marks each hit whose line was removed from another file of the same change.
    fn mark_moved(&self, hits: &mut [Hit], changes: &[Change]) -> Result<()> {
        let mut removed: HashMap<Identity, Vec<&String>> = HashMap::new();
        for (change, old) in changes
            .iter()
            .filter(|_| changes.len() > 1)
            .filter_map(|change| Some((change, change.old.as_ref()?)))
        {
            let mut gone = self.baseline(change)?;
            if let Some(new) = change.new.as_ref().filter(|_| !gone.is_empty()) {
                for hit in self.whole_file(Some(new))? {
                    take(&mut gone, &identity(&hit, new));
                }
            }
            for (identity, copies) in gone {
                removed
                    .entry(identity)
                    .or_default()
                    .extend(std::iter::repeat_n(&old.path, copies));
            }
        }
        if !removed.is_empty() {
            let files: HashMap<&str, &File> = changes
                .iter()
                .filter_map(|change| Some((change.path(), change.new.as_ref()?)))
                .collect();
            for hit in hits.iter_mut().filter(|hit| self.may_have_moved(hit)) {
                let file = hit.path.as_deref().and_then(|path| files.get(path));
                let sources = file.and_then(|file| removed.get_mut(&identity(hit, file)));
                hit.moved_from = sources.and_then(Vec::pop).cloned();
            }
        }
        Ok(())
    }

    /// Hits that no baseline can hold, without those that a waiver covers.
    fn unwaived(&self, mut hits: Vec<Hit>, change: &Change) -> Result<Vec<Hit>> {
        let Some(file) = change.new.as_ref().filter(|_| !hits.is_empty()) else {
            return Ok(hits);
        };
        let committed_path = &change.old.as_ref().unwrap_or(file).path;
        let waivers = Waivers::in_file(self.gate, file)?
            .keep(|line| self.cx.honours_waiver(file, committed_path, line))?;
        hits.retain(|hit| waivers.covering(hit).is_none());
        Ok(hits)
    }

    /// The new version's own hits, without those that a waiver covers. An agent's waiver counts only where the baseline
    /// or HEAD has the same finding under the same waiver, and a second copy is new.
    fn unwaived_in_file(&self, change: &Change) -> Result<Vec<Hit>> {
        let mut hits = self.whole_file(change.new.as_ref())?;
        let Some(file) = change
            .new
            .as_ref()
            .filter(|_| !hits.is_empty() && self.cx.takes_waivers)
        else {
            return Ok(hits);
        };
        let waivers = Waivers::in_file(self.gate, file)?;
        if !self.cx.is_agent() || hits.iter().all(|hit| waivers.covering(hit).is_none()) {
            hits.retain(|hit| waivers.covering(hit).is_none());
            return Ok(hits);
        }
        let committed = self
            .cx
            .committed(&change.old.as_ref().unwrap_or(file).path)?;
        let mut granted = self.waived_in(change.old.as_ref())?;
        for (identity, copies) in self.waived_in(committed.as_deref())? {
            let known = granted.entry(identity).or_default();
            *known = copies.max(*known);
        }
        hits.retain(|hit| {
            !waivers
                .covering(hit)
                .is_some_and(|waiver| take(&mut granted, &(identity(hit, file), waiver.to_owned())))
        });
        Ok(hits)
    }

    /// How often a file has each finding under each waiver.
    fn waived_in(&self, file: Option<&File>) -> Result<HashMap<(Identity, String), usize>> {
        let mut tally = HashMap::new();
        let Some(file) = file else { return Ok(tally) };
        let waivers = Waivers::in_file(self.gate, file)?;
        for hit in self.whole_file(Some(file))? {
            if let Some(waiver) = waivers.covering(&hit) {
                *tally
                    .entry((identity(&hit, file), waiver.to_owned()))
                    .or_default() += 1;
            }
        }
        Ok(tally)
    }
}
