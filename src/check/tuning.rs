//! A JSON file of the repository that switches a check's rules on and off, by pack or one by one.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, bail, ensure};
use serde::Deserialize;

use super::Context;
use crate::model::{File, Point, Verdict};
use crate::plan::{Gate, Rule, Trait};
use crate::util::{env, paths, text};

/// Each pack's id and its rules' ids.
pub type Packs<'c> = Vec<(&'c str, Vec<&'c str>)>;

pub struct Tuning<'c> {
    /// From the repository's root.
    pub file: &'static str,
    /// The packs of each version of the file, from 1.
    pub versions: Vec<Packs<'c>>,
    pub takes_ask: bool,
    /// Whether a pack's verdict hides those of its rules.
    pub pack_wins: bool,
    /// Whether a repository with no such file takes the one in the home folder.
    pub falls_back_to_home: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: usize,
    #[serde(default)]
    packs: BTreeMap<String, Pack>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pack {
    verdict: Option<Choice>,
    #[serde(default)]
    rules: BTreeMap<String, Choice>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Choice {
    Allow,
    Ask,
    Deny,
}

impl Tuning<'_> {
    /// The gate's rules under this version of the file, each with its action. The config's own overrides win.
    pub fn applied(&self, gate: &Gate, file: Option<&File>) -> Result<Vec<Rule>> {
        let unusable =
            |file: &File| format!("{} cannot be used until a person mends it", file.path);
        let chosen = file.map(|file| self.verdicts(file.text()).with_context(|| unusable(file)));
        let (chosen, mut rules) = (chosen.transpose()?.unwrap_or_default(), gate.rules()?);
        for rule in &mut rules {
            let usual = rule.action.unwrap_or(gate.action);
            let floor = if gate.is(Trait::Mandatory) {
                usual
            } else {
                Verdict::Allow
            };
            let tuned = chosen
                .get(rule.id.as_str())
                .filter(|_| !gate.tuned.contains_key(&rule.id));
            rule.action = Some(tuned.map_or(usual, |verdict| gate.action.min(*verdict).max(floor)));
        }
        Ok(rules)
    }

    /// The gate's rules for this actor. What is not committed can only tighten them for an agent, who may have written it.
    pub fn in_force(&self, gate: &Gate, cx: &Context) -> Result<Vec<Rule>> {
        let at_home = || {
            let home = env::home()
                .filter(|_| self.falls_back_to_home && !cx.is_trial && cx.point != Point::Ci);
            home.map_or(Ok(None), |home| {
                File::read(
                    &paths::resolve_links(&home.join(self.file)),
                    &format!("~/{}", self.file),
                )
            })
        };
        let under = |file: Option<&File>| match file {
            Some(file) => self.applied(gate, Some(file)),
            None => self.applied(gate, at_home()?.as_ref()),
        };
        let on_disk = cx.on_disk(self.file)?;
        let mut rules = under(on_disk.as_ref())?;
        if cx.is_agent() {
            let committed = cx.committed(self.file)?;
            if committed.as_deref().map(File::text) != on_disk.as_ref().map(File::text) {
                for (rule, agreed) in rules.iter_mut().zip(under(committed.as_deref())?) {
                    rule.action = rule.action.max(agreed.action);
                }
            }
        }
        Ok(rules)
    }

    fn verdicts(&self, json: &str) -> Result<BTreeMap<&str, Verdict>> {
        let stored: Stored = serde_json::from_str(json)?;
        let known = self.versions.get(stored.version.wrapping_sub(1));
        let known =
            known.with_context(|| format!("its `version` should be {}", self.versions.len()))?;
        let mut verdicts = BTreeMap::new();
        for (id, pack) in &stored.packs {
            let Some((_, rules)) = known.iter().find(|(known, _)| known == id) else {
                bail!(
                    "there is no pack `{id}`{}",
                    text::did_you_mean(id, known.iter().map(|(known, _)| *known))
                );
            };
            if let Some(rule) = pack
                .rules
                .keys()
                .find(|rule| !rules.contains(&rule.as_str()))
            {
                bail!(
                    "the pack `{id}` has no rule `{rule}`{}",
                    text::did_you_mean(rule, rules.iter().copied())
                );
            }
            let asks = pack
                .rules
                .values()
                .chain(&pack.verdict)
                .any(|choice| matches!(choice, Choice::Ask));
            ensure!(self.takes_ask || !asks, "a verdict is `allow` or `deny`");
            for rule in rules {
                let own = pack.rules.get(*rule).copied();
                let choice = if self.pack_wins {
                    pack.verdict.or(own)
                } else {
                    own.or(pack.verdict)
                };
                verdicts.extend(choice.map(|choice| match choice {
                    Choice::Allow => (*rule, Verdict::Allow),
                    Choice::Ask => (*rule, Verdict::Ask),
                    Choice::Deny => (*rule, Verdict::Block),
                }));
            }
        }
        Ok(verdicts)
    }
}
