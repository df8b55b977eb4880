//! States that ordinary git work leaves a checkout in: a merge under way, or chock's files left out.

use std::collections::BTreeSet;

use super::Git;
use crate::util::paths;

impl Git {
    /// The revisions that a merge, rebase or cherry-pick under way is bringing in, and git's own merge of them.
    pub fn incoming(&self) -> Vec<String> {
        let Some(dir) = self.git_dir() else {
            return Vec::new();
        };
        let has = |name: &str| dir.join(name).exists();
        let mut revisions = self.merge_heads();
        revisions.extend(
            ["CHERRY_PICK_HEAD", "REVERT_HEAD"]
                .into_iter()
                .filter(|name| has(name))
                .map(str::to_owned),
        );
        revisions
            .extend((has("REBASE_HEAD") && self.is_rebasing()).then(|| "REBASE_HEAD".to_owned()));
        // Only its message names what a squash takes, the newest commit first.
        let squash = std::fs::read(dir.join("SQUASH_MSG")).unwrap_or_default();
        let squashed = crate::util::text::decode(&squash)
            .lines()
            .find_map(|line| self.commit_id(line.strip_prefix("commit ")?).ok()?);
        revisions.extend(squashed);
        // A `stash pop` leaves this behind too, and what a stash holds is nobody else's work.
        let is_merging = !revisions.is_empty();
        revisions.extend((is_merging && has("AUTO_MERGE")).then(|| "AUTO_MERGE".to_owned()));
        revisions
    }

    /// Those of `paths` that a `cherry-pick -n` may have brought into `AUTO_MERGE`. Git keeps no name of the commit and
    /// merges what was staged too, so a path counts only if a commit that HEAD lacks changes it.
    pub fn picked(&self, paths: &BTreeSet<String>) -> BTreeSet<String> {
        let has = |name: &&str| self.git_dir().is_some_and(|dir| dir.join(name).exists());
        let is_picking = ["MERGE_MSG", "AUTO_MERGE"].iter().all(has) && self.incoming().is_empty();
        let is_theirs = |path: &&String| {
            self.text(&[
                "rev-list",
                "-1",
                "--branches",
                "--remotes",
                "--tags",
                "^HEAD",
                "--",
                path,
            ])
            .is_ok_and(|commit| !commit.is_empty())
        };
        let candidates = paths.iter().filter(|_| is_picking);
        candidates.filter(is_theirs).cloned().collect()
    }

    /// Whether another branch has chock, and HEAD does not.
    pub fn is_before_adoption(&self) -> bool {
        let has_lock = |names: &str| {
            let found = self.feed(
                &["cat-file", "--batch-check=%(objecttype)"],
                names.as_bytes(),
            );
            found.is_ok_and(|found| {
                crate::util::text::decode(&found)
                    .lines()
                    .any(|line| line == "blob")
            })
        };
        let format = format!("--format=%(objectname):./{}", paths::LOCK);
        !has_lock(&format!("HEAD:./{}\n", paths::LOCK))
            && self
                .text(&["for-each-ref", &format, "refs/heads", "refs/remotes"])
                .is_ok_and(|names| has_lock(&names))
    }

    pub fn is_rebasing(&self) -> bool {
        self.git_dir().is_some_and(|dir| {
            ["rebase-merge", "rebase-apply/rebasing"]
                .iter()
                .any(|mark| dir.join(mark).exists())
        })
    }

    /// Whether `cherry-pick` or `revert` is committing by itself. After a conflict they run `git commit`, with its hooks.
    pub fn is_replaying_a_commit(&self) -> bool {
        let message = self
            .git_dir()
            .and_then(|dir| std::fs::read(dir.join("MERGE_MSG")).ok());
        let is_clean = message
            .is_some_and(|message| !crate::util::text::decode(&message).contains(" Conflicts:"));
        is_clean && self.merge_heads().is_empty() && !self.is_rebasing()
    }

    /// The paths whose conflict is not marked as resolved.
    pub fn unmerged(&self) -> Vec<String> {
        let listed = self
            .text(&["ls-files", "--unmerged", "-z"])
            .unwrap_or_default();
        let mut paths: Vec<String> = listed
            .split('\0')
            .filter_map(|entry| Some(entry.split_once('\t')?.1.to_owned()))
            .collect();
        paths.dedup();
        paths
    }

    /// What to run when chock's files are tracked but not on disk.
    pub fn missing_files(&self) -> Option<String> {
        let is_missing = |path: &str| !self.root.join(path).exists();
        let state = |path: &str| {
            is_missing(path)
                .then(|| self.text(&["ls-files", "-t", "--", path]).ok())??
                .chars()
                .next()
        };
        match [paths::POLICIES, paths::CONFIG].map(state) {
            [Some('S'), _] | [_, Some('S')] => Some(format!(
                "this sparse checkout leaves out chock's files; run `{}`",
                paths::CHECK_OUT
            )),
            [_, Some(_)] if is_missing(paths::LAUNCHER) && !is_missing(paths::LOCK) => Some(
                "the folder .chock is committed but not on disk; run `git restore .chock`".into(),
            ),
            _ => None,
        }
    }
}
