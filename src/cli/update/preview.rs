//! What an update changes for this team: the rules, and what they would have found in its latest commits.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;
use serde_json::Value;

use crate::cli::{out, scan};
use crate::enforce::{Route, report};
use crate::git::{Entry, Git};
use crate::model::{Finding, Point, Verdict};
use crate::plan::{Input, Plan, Trait};
use crate::policy::config::Config;
use crate::policy::exception::Exception;
use crate::secrets::redact;
use crate::util::{paths, text};

const COMMITS: &str = "--max-count=200";
const FINDINGS_SHOWN: usize = 20;

/// Each rule's action and definition, by policy and id, as the config tunes them.
fn rules(plan: &Plan) -> BTreeMap<(String, String), (Verdict, String)> {
    let mut rules = BTreeMap::<_, (Verdict, String)>::new();
    for gate in &plan.gates {
        let params: Value = serde_json::from_str(gate.params.get()).unwrap_or_default();
        for rule in gate.rules().unwrap_or_default() {
            let own: Vec<&Value> = params["rules"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|listed| listed["id"] == rule.id)
                .collect();
            // Where rules are not a list of their own, a lone rule is defined by all the params.
            let is_alone = own.is_empty() && gate.rules().is_ok_and(|rules| rules.len() == 1);
            let entry = rules
                .entry((gate.policy.clone(), rule.id.clone()))
                .or_default();
            *entry = (
                entry.0.max(gate.action_of(&rule)),
                format!(
                    "{}{own:?}{:?}{:?}",
                    entry.1,
                    rule.message,
                    is_alone.then_some(&params)
                ),
            );
        }
    }
    rules
}

pub fn exceptions(before: &Config, after: &Config) {
    for (verb, from, other) in [("removed", before, after), ("added", after, before)] {
        let known: HashSet<String> = other.exceptions().map(Exception::digest).collect();
        for exception in from.exceptions().filter(|it| !known.contains(&it.digest())) {
            let (target, reason) = (exception.target(), text::one_line(&exception.reason));
            let line = format!(
                "{target}: {verb} an exception for {} ({reason})",
                exception.scope()
            );
            say!("  {}", text::printable(&redact::redact(&line)));
        }
    }
}

pub fn show(git: &Git, before: &Plan, after: &Plan) -> Result<()> {
    let (old, new) = (rules(before), rules(after));
    let rendered = |plan: &Plan, id: &str| {
        serde_json::to_string(&plan.only(|gate| gate.policy == id).gates).ok()
    };
    let ids: BTreeSet<&str> = before
        .gates
        .iter()
        .chain(&after.gates)
        .map(|gate| gate.policy.as_str())
        .collect();
    let changed: Vec<&str> = ids
        .into_iter()
        .filter(|id| rendered(before, id) != rendered(after, id))
        .collect();
    for id in &changed {
        let keys: BTreeSet<_> = old
            .keys()
            .chain(new.keys())
            .filter(|(policy, _)| policy == id)
            .collect();
        let difference = |key: &&(String, String)| match (old.get(*key), new.get(*key)) {
            (None, Some((action, _))) => Some(format!("added {} ({})", key.1, action.as_str())),
            (Some(_), None) => Some(format!("removed {}", key.1)),
            (Some((was, _)), Some((now, _))) if was != now => Some(format!(
                "changed {} from {} to {}",
                key.1,
                was.as_str(),
                now.as_str()
            )),
            (was, now) => (was != now).then(|| format!("changed {}", key.1)),
        };
        let differences: Vec<String> = keys.iter().filter_map(difference).collect();
        let differences = if differences.is_empty() {
            "changed its lists, scope or wording".into()
        } else {
            differences.join(", ")
        };
        say!("  {id}: {}", text::printable(&differences));
    }
    let judging = |plan: &Plan| {
        plan.only(|gate| {
            changed.contains(&gate.policy.as_str())
                && gate.takes(Input::Files)
                && !gate.is(Trait::RunsScript)
        })
    };
    if judging(after).has(Point::Scan) && git.is_repository() && git.commit_id("HEAD")?.is_some() {
        new_findings(
            git,
            &Route::given(judging(before), &git.root),
            &Route::given(judging(after), &git.root),
        )?;
    }
    Ok(())
}

fn new_findings(git: &Git, before: &Route, after: &Route) -> Result<()> {
    let ids: Vec<String> = git
        .text(&["rev-list", "--no-merges", COMMITS, "HEAD", "--"])?
        .lines()
        .map(str::to_owned)
        .collect();
    let (commits, mut found, mut done, mut unread) = (git.commits(&ids)?, Vec::new(), 0, 0);
    let entries = commits.iter().flat_map(|commit| {
        commit
            .against_parents
            .iter()
            .flatten()
            .map(move |entry| (&commit.id, entry))
    });
    let (owners, entries): (Vec<&String>, Vec<&Entry>) = entries
        .filter(|(_, entry)| !entry.path().starts_with(paths::POLICIES))
        .unzip();
    git.each_change(&entries, |change| {
        unread += usize::from(change.is_err());
        let changes = Vec::from_iter(change);
        let mut now = scan::judge(after, &changes);
        if !now.is_empty() {
            let known: HashSet<_> = scan::judge(before, &changes)
                .iter()
                .map(Finding::identity)
                .collect();
            now.retain(|finding| !known.contains(&finding.identity()));
        }
        found.extend(now.into_iter().map(|finding| Finding {
            commit: Some(owners[done].clone()),
            ..finding
        }));
        done += 1;
        out::progress(done, entries.len(), "changed files");
    })?;
    if unread > 0 {
        out::warn(&format!(
            "{} too large to read",
            text::count(unread, "changed file")
        ));
    }
    say!(
        "{} in the last {}.",
        text::count(found.len(), "new finding"),
        text::count(ids.len(), "commit")
    );
    found
        .iter()
        .take(FINDINGS_SHOWN)
        .for_each(|finding| say!("  {}", report::headline(finding)));
    Ok(())
}
