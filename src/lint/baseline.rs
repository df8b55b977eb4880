//! A pull request's base: its policies, which judge the pull request too, and whatever the pull request has weakened.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Problem;
use crate::compile::{Project, coverage, gates};
use crate::git::Git;
use crate::model::{File, Finding, ITSELF, Point, Verdict};
use crate::plan::Plan;
use crate::plugin::toggles::{REPOSITORY_FILE, Switches};
use crate::policy::config::Config;
use crate::policy::exception::Exception;
use crate::policy::{Pack, Policy};
use crate::secrets::redact;
use crate::util::globs::Glob;
use crate::util::yaml::word;
use crate::util::{paths, text};

pub struct Base {
    pub commit: String,
    pub project: Project,
    /// Holds the base's scripts for as long as they may run.
    _folder: TempDir,
}

impl Base {
    pub fn load(git: &Git, revision: &str) -> Result<Self> {
        let unknown = || {
            format!(
                "the base `{}` is not a commit here; fetch it, with full history",
                text::printable(revision)
            )
        };
        let commit = git.commit_id(revision)?.with_context(unknown)?;
        let entries = git.tree_below(
            &commit,
            &[
                paths::POLICIES,
                paths::CONFIG,
                paths::BASELINE,
                REPOSITORY_FILE,
            ],
        )?;
        let is_plain = |file: &File| {
            !file.is_symlink
                && paths::join("", &file.path) == file.path
                && !file.path.contains('\\')
        };
        let mut pack = Pack::default();
        git.each_blob(
            &entries
                .iter()
                .flat_map(|entry| &entry.new)
                .collect::<Vec<_>>(),
            |_, file| {
                if is_plain(&file) {
                    pack.insert(&file.path, file.bytes());
                }
                Ok(())
            },
        )?;
        let folder = tempfile::tempdir()?;
        pack.write_to(folder.path())?;
        let project = Project::load(&paths::resolve_links(folder.path()))
            .context("the base's policies cannot be read, so an administrator must merge the fix past this check")?;
        Ok(Self {
            commit,
            project: Project {
                is_base: true,
                ..project
            },
            _folder: folder,
        })
    }

    /// What `sync` would refuse in the base's manifests.
    pub fn flaws(&self) -> Vec<String> {
        let gates = self
            .project
            .enabled()
            .filter_map(|policy| gates::despite_flaws(policy, &self.project.config).ok());
        gates
            .flatten()
            .flat_map(|compiled| compiled.flaws)
            .map(|flaw| format!("in the base, {flaw}"))
            .collect()
    }

    /// A warning for each exception that the pull request adds or changes.
    pub fn new_exceptions(&self, head: &Project) -> Vec<Finding> {
        let known: Vec<String> = self
            .project
            .config
            .settings
            .exceptions
            .iter()
            .map(Exception::digest)
            .collect();
        let message = if self.project.policies.is_empty() {
            "Review it. It holds already, because this pull request adopts chock."
        } else {
            "Review it. It does not excuse this pull request: merge the exception in a pull request of its own, then run this one again."
        };
        let added = head
            .config
            .settings
            .exceptions
            .iter()
            .enumerate()
            .filter(|(_, exception)| !known.contains(&exception.digest()));
        let notice = |(index, exception): (usize, &Exception)| Finding {
            policy: ITSELF.into(),
            rule: "new-exception".into(),
            action: Verdict::Warn,
            path: Some(paths::CONFIG.into()),
            line: Some(
                head.config
                    .document
                    .line_of(&["exceptions", &index.to_string()]),
            ),
            detail: redact::excerpt(
                &format!(
                    "a new exception to {}: {}",
                    exception.target(),
                    exception.reason
                ),
                300,
            ),
            message: message.into(),
            ..Finding::default()
        };
        added.map(notice).collect()
    }

    pub fn weakenings(&self, head: &Project) -> Result<Vec<Problem>> {
        let (before, after) = (self.project.plan()?, head.plan()?);
        let mut found: Vec<(&str, String)> = Vec::new();
        for policy in self.project.enabled() {
            let id = policy.id();
            let points = before
                .gates
                .iter()
                .filter(|gate| gate.policy == id)
                .flat_map(|gate| &gate.at);
            let weaker = points.into_iter().find(|point| {
                coverage::strictest(&after, id, &[**point])
                    < coverage::strictest(&before, id, &[**point])
            });
            found.extend(match head.policy(id) {
                None => Some((policy.dir.as_str(), format!("{id} is removed"))),
                Some(now) if !head.config.is_enabled(now) => {
                    Some((paths::CONFIG, format!("{id} is disabled")))
                }
                Some(now) if policy.manifest.mandatory.0 && !now.manifest.mandatory.0 => {
                    Some((now.dir.as_str(), format!("{id} is no longer mandatory")))
                }
                Some(now) if is_narrowed(&paths_of(&before, id), &paths_of(&after, id)) => {
                    Some((now.dir.as_str(), format!("{id} applies to fewer paths")))
                }
                Some(now) => {
                    let at_a_point = weaker.map(|point| {
                        format!("{id} is weaker, or gone, at {}", word(&point.surface()))
                    });
                    let in_a_rule = || {
                        Some(format!(
                            "{id} is weaker, or gone, in its rule {}",
                            weaker_rules(&before, &after, id)?
                        ))
                    };
                    let place = if now.pack == policy.pack {
                        paths::CONFIG
                    } else {
                        now.dir.as_str()
                    };
                    at_a_point.or_else(in_a_rule).map(|what| (place, what))
                }
            });
        }
        found.extend(super::tuning::loosened(
            &before,
            &self.commit,
            &Git::at(&head.root),
        )?);
        found.extend(baseline_weakening(&self.project.config, &head.config));
        let level = Config::on_disk_or_strictest(&head.root).settings.rollout;
        if !self.project.policies.is_empty() && level < self.project.config.settings.rollout {
            found.push((
                paths::CONFIG,
                format!("the rollout level is lowered to {}", level.as_str()),
            ));
        }
        found.extend(switched_off(&self.project, head));
        // Whether another pattern or script is weaker only a reader can tell.
        let rendered = |plan: &Plan, id: &str| {
            serde_json::to_string(&plan.only(|gate| gate.policy == id).gates).ok()
        };
        let is_edited = |policy: &&Policy| {
            head.policy(policy.id()).is_some_and(|now| {
                now.pack != policy.pack
                    || rendered(&before, policy.id()) != rendered(&after, policy.id())
            })
        };
        let edited = self.project.enabled().filter(is_edited).map(|policy| {
            Problem::warning(
                &policy.dir,
                "baseline",
                "this policy changes; review that it is no weaker",
            )
        });
        Ok(found
            .into_iter()
            .map(|(path, what)| {
                Problem::error(
                    path,
                    "baseline",
                    format!(
                        "{what}; if that is meant, an administrator must merge past this check"
                    ),
                )
            })
            .chain(edited)
            .chain(self.new_exceptions(head).iter().map(|notice| {
                Problem::warning(
                    paths::CONFIG,
                    "baseline",
                    format!("{}. {}", notice.detail, notice.message),
                )
            }))
            .chain(
                self.flaws()
                    .into_iter()
                    .map(|flaw| Problem::warning(paths::POLICIES, "baseline", flaw)),
            )
            .collect())
    }
}

/// What the pull request does to the switches of bundles.
fn switched_off(base: &Project, head: &Project) -> Vec<(&'static str, String)> {
    let mut found = Vec::new();
    let switches = |project: &Project| {
        crate::util::private::read(&project.root.join(REPOSITORY_FILE))
            .map(|text| Switches::parse(&text).unwrap_or_default())
    };
    match (switches(base), switches(head)) {
        (Some(_), None) => found.push((
            REPOSITORY_FILE,
            "it is deleted, so each user's own switches apply".into(),
        )),
        (earlier, Some(now)) => {
            let earlier = earlier.unwrap_or_default();
            let newly_off = now.bundles.keys().flat_map(|bundle| {
                now.off(bundle)
                    .into_iter()
                    .filter(|id| !earlier.off(bundle).contains(id))
            });
            found.extend(newly_off.map(|id| (REPOSITORY_FILE, format!("{id} is switched off"))));
        }
        (None, None) => {}
    }
    found
}

/// The globs of a policy's `applies_to.paths`. None at all is every path.
fn paths_of<'p>(plan: &'p Plan, id: &str) -> BTreeSet<&'p str> {
    plan.gates
        .iter()
        .filter(|gate| gate.policy == id)
        .flat_map(|gate| gate.paths.iter().map(Glob::as_str))
        .collect()
}

fn is_narrowed(before: &BTreeSet<&str>, after: &BTreeSet<&str>) -> bool {
    !after.is_empty() && (before.is_empty() || (after.is_subset(before) && after != before))
}

/// The rules of a policy that do less at some point than they did.
fn weaker_rules(before: &Plan, after: &Plan, id: &str) -> Option<String> {
    let actions = |plan: &Plan| {
        let mut actions: BTreeMap<(String, Point), Verdict> = BTreeMap::new();
        for gate in plan.gates.iter().filter(|gate| gate.policy == id) {
            for (rule, point) in gate
                .rules()
                .unwrap_or_default()
                .iter()
                .flat_map(|rule| gate.at.iter().map(move |point| (rule, *point)))
            {
                let known = actions.entry((rule.id.clone(), point)).or_default();
                *known = gate.action_of(rule).max(*known);
            }
        }
        actions
    };
    let now = actions(after);
    let weaker = actions(before)
        .into_iter()
        .filter(|(place, was)| now.get(place).copied().unwrap_or_default() < *was);
    let ids: BTreeSet<String> = weaker.map(|((rule, _), _)| rule).collect();
    (!ids.is_empty()).then(|| Vec::from_iter(ids).join(", "))
}

/// A pull request may take a later commit of the baseline, but neither leave the baseline nor edit the copy of it.
fn baseline_weakening(before: &Config, after: &Config) -> Option<(&'static str, String)> {
    let url = |config: &Config| {
        Some(
            crate::policy::baseline::split(config.settings.extends.as_ref()?)
                .ok()?
                .0
                .to_owned(),
        )
    };
    if url(before).is_some() && url(before) != url(after) {
        return Some((
            paths::CONFIG,
            "`extends` is dropped, or names another baseline".into(),
        ));
    }
    let (before, after) = before.baseline.as_ref().zip(after.baseline.as_ref())?;
    (before.commit == after.commit && before.digest() != after.digest())
        .then(|| (paths::BASELINE, "the copy of the baseline is edited".into()))
}
