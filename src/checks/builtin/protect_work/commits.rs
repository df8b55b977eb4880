//! Commits that only a branch, a stash or a linked tree holds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;

use super::deletes::EARLIER_WORK;
use super::reckoning::{Item, Reckoning};
use crate::git::{Git, Standing, Version};
use crate::model::Occasion;
use crate::shell::Word;
use crate::util::text::count;

const BRANCHES: &str = "refs/heads/";

impl Reckoning<'_> {
    /// The object of this kind that a name will stand for when the command runs, if that is known now.
    pub fn resolve(&self, git: &Git, name: &str, kind: &str) -> Option<String> {
        let name = match (name.strip_prefix("HEAD"), &self.past.branch) {
            _ if name == "-" => "@{-1}".to_owned(),
            (Some(rest), Some(branch)) => format!("{branch}{rest}"),
            _ => name.to_owned(),
        };
        let ask = |name: &str| {
            git.ask(&[
                "rev-parse",
                "-q",
                "--verify",
                "--end-of-options",
                &format!("{name}^{{{kind}}}"),
            ])
            .ok()
            .flatten()
        };
        // A checkout makes a branch of a remote one with the same name.
        ask(&name).or_else(|| ask(&format!("origin/{name}")))
    }

    /// The commits that stay reachable when the refs that this line takes are gone.
    fn remaining(&mut self, top: &str, refs: &BTreeMap<String, String>) -> BTreeSet<String> {
        let git = self.git_at(top);
        let taken = &self.holdings(top, Occasion::Discard).refs;
        let stays = |name: &String| name != "HEAD" && name != "refs/stash" && !taken.contains(name);
        let mut others: BTreeSet<String> = refs
            .iter()
            .filter(|(name, _)| stays(name))
            .map(|(_, id)| id.clone())
            .collect();
        for name in self
            .past
            .kept
            .iter()
            .filter(|name| !name.is_empty())
            .take(16)
        {
            others.extend(if name == "HEAD" {
                refs.get(name).cloned()
            } else {
                self.resolve(&git, name, "commit")
            });
        }
        others
    }

    fn lose_commits(
        &mut self,
        top: &str,
        holder: &str,
        tip: &String,
        others: BTreeSet<String>,
    ) -> Result<()> {
        let ids = self.git_at(top).only_from([tip], &others)?;
        if !ids.is_empty() {
            let name = format!("{} that only {holder} holds", count(ids.len(), "commit"));
            self.lose(
                EARLIER_WORK,
                top,
                Item::Commits {
                    name,
                    tip: tip.clone(),
                    others,
                    ids,
                },
            );
        }
        Ok(())
    }

    pub fn delete_branches(&mut self, top: &str, names: &[Word]) -> Result<()> {
        let (git, is_named) = (self.git_at(top), |branch: &String| {
            names.iter().any(|name| name.text == *branch)
        });
        let refs = git.refs(false)?;
        let committed_on = self.past.committed_on.as_ref();
        if committed_on.is_some_and(|branch| is_named(branch) && !self.past.kept.contains(branch)) {
            let committed = std::mem::take(&mut self.past.committed);
            self.discard_selected(top, &committed, true)?;
        }
        let is_unknown = |name: &&Word| !name.is_literal() || name.text.contains("@{");
        if let Some(unknown) = names.iter().find(is_unknown) {
            // Any but the current one may go.
            let current = format!("{BRANCHES}{}", git.branch()?.unwrap_or_default());
            let others = refs
                .keys()
                .filter(|name| name.starts_with(BRANCHES) && **name != current);
            self.holdings(top, Occasion::Discard)
                .refs
                .extend(others.cloned());
            self.doubt(
                "unknown-target",
                &format!(
                    "what `{}` stands for is not known until it runs",
                    unknown.text
                ),
            );
        }
        let present: Vec<(&Word, &String)> = names
            .iter()
            .filter_map(|name| Some((name, refs.get(&format!("{BRANCHES}{}", name.text))?)))
            .collect();
        if present.is_empty() {
            return Ok(());
        }
        self.holdings(top, Occasion::Discard).refs.extend(
            present
                .iter()
                .map(|(name, _)| format!("{BRANCHES}{}", name.text)),
        );
        let others = self.remaining(top, &refs);
        present.into_iter().try_for_each(|(name, tip)| {
            self.lose_commits(top, &format!("branch {}", name.text), tip, others.clone())
        })
    }

    pub fn move_branch(&mut self, top: &str, name: Option<&Word>, to: &Word) -> Result<()> {
        let git = self.git_at(top);
        // What the line has committed goes with the branch's tip, and is at risk again.
        if name.is_none() {
            self.past.added.append(&mut self.past.committed);
        }
        let branch = match name
            .map(|name| name.text.clone())
            .or_else(|| self.past.branch.clone())
        {
            None => git.branch()?,
            named => named,
        };
        let (refs, full) = (
            git.refs(false)?,
            branch
                .as_ref()
                .map_or_else(|| "HEAD".into(), |branch| format!("{BRANCHES}{branch}")),
        );
        let target = if to.is_literal() {
            self.resolve(&git, &to.text, "commit")
        } else {
            None
        };
        let Some(tip) = refs.get(&full).filter(|tip| target.as_ref() != Some(tip)) else {
            return Ok(());
        };
        // A name that git does not know yet fails the command, or is about to be fetched. The reflog keeps the tip then.
        let target = target.or_else(|| to.is_literal().then(|| tip.clone()));
        let holdings = self.holdings(top, Occasion::Discard);
        holdings.kept.extend(target.clone());
        holdings.refs.extend(branch.is_some().then_some(full));
        holdings.head |= branch.is_none();
        let mut others = self.remaining(top, &refs);
        others.extend(target);
        self.lose_commits(
            top,
            &branch.map_or_else(|| "HEAD".into(), |branch| format!("branch {branch}")),
            tip,
            others,
        )
    }

    /// `place` counts from the top as the line has left it. Nothing means all.
    pub fn drop_stashes(&mut self, top: &str, place: Option<usize>) -> Result<()> {
        let made = self.past.stashes.len();
        let dropped = match place {
            None => std::mem::take(&mut self.past.stashes),
            Some(place) if place < made => vec![self.past.stashes.remove(made - 1 - place)],
            Some(_) => Vec::new(),
        };
        for stash in dropped.iter().filter(|stash| !stash.is_applied) {
            self.discard_selected(top, &stash.holds, true)?;
        }
        if place.is_some_and(|place| place < made) {
            return Ok(());
        }
        let git = self.git_at(top);
        let (wanted, gone) = (
            place.map(|place| place - made + self.past.stashes_gone),
            self.past.stashes_gone,
        );
        let is_applied = std::mem::take(&mut self.past.is_top_stash_applied);
        self.past.stashes_gone += usize::from(wanted == Some(gone));
        for (place, stash) in git
            .stashes()?
            .iter()
            .rev()
            .enumerate()
            .skip(gone)
            .filter(|(place, _)| wanted.is_none_or(|wanted| wanted == *place))
        {
            self.holdings(top, Occasion::Discard)
                .stashes
                .insert(stash.id.clone());
            let others = self.remaining(top, &git.refs(false)?);
            let ids = git.only_from([&stash.id], &others)?;
            let is_kept = (is_applied && place == gone) || is_in_the_tree(&git, &ids)?;
            if !is_kept {
                let name = format!("stash@{{{place}}} ({})", stash.message);
                self.lose(
                    EARLIER_WORK,
                    top,
                    Item::Commits {
                        name,
                        tip: stash.id.clone(),
                        others,
                        ids,
                    },
                );
            }
        }
        Ok(())
    }

    /// A linked tree goes with its index and its HEAD.
    pub fn remove_tree<'s>(
        &mut self,
        top: &str,
        changed: impl Iterator<Item = &'s Standing>,
    ) -> Result<()> {
        let holdings = self.holdings(top, Occasion::Delete);
        (holdings.is_removed, holdings.head) = (true, true);
        for file in changed.filter(|file| file.is_staged || file.index.is_empty()) {
            holdings.index.insert(file.path.clone());
            holdings
                .staged
                .extend(file.index.iter().map(|version| version.id.clone()));
        }
        let git = self.git_at(top);
        if git.branch()?.is_some() {
            return Ok(());
        }
        let refs = git.refs(false)?;
        let others = self.remaining(top, &refs);
        refs.get("HEAD").map_or(Ok(()), |tip| {
            self.lose_commits(top, "its detached HEAD", tip, others)
        })
    }
}

/// Whether every file that these commits change is the same on the disk, as it is after `git stash apply`.
fn is_in_the_tree(git: &Git, ids: &[String]) -> Result<bool> {
    let commits = git.commits(ids)?;
    let mut entries = commits
        .iter()
        .filter_map(|commit| commit.against_parents.first())
        .flatten();
    Ok(entries.all(|entry| {
        let file = Path::new(&git.root).join(entry.path());
        entry.new.as_ref().map_or_else(
            || !file.exists(),
            |blob| Version::blob(&blob.id).is_of(&file),
        )
    }))
}
