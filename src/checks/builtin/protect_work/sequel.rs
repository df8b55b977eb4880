//! Git commands that lose nothing alone, and what a later discard on the same line loses because of them.

use anyhow::Result;

use super::past::{NewStash, Selection};
use super::reckoning::Reckoning;
use crate::shell::Word;
use crate::shell::harm::{Content, Extent, GitAct, Rewind, Target};
use crate::util::paths;

impl Reckoning<'_> {
    /// Notes what a command puts somewhere safe, or takes from there. It asks git nothing.
    pub fn remember(&mut self, dir: &Target, act: &GitAct) {
        let (trees, past) = (&self.trees, &mut self.past);
        let selected = |paths: &[String], extent| {
            let folder = paths::real(&dir.path);
            let top = trees.found_from(&folder).filter(|_| dir.is_known);
            let whole = [":/".to_owned()];
            let under = |path: &String| {
                Some(if path == ":/" {
                    top.clone()?
                } else {
                    paths::join(top.as_ref().and(Some(&folder))?, path)
                })
            };
            if paths.is_empty() { &whole } else { paths }
                .iter()
                .filter_map(under)
                .map(|under| Selection { under, extent })
                .collect::<Vec<_>>()
        };
        match act {
            GitAct::Add { paths, extent } => {
                for added in selected(paths, *extent) {
                    past.unstaged
                        .retain(|under| paths::below(&added.under, under).is_none());
                    past.added.push(added);
                }
            }
            GitAct::Commit => {
                past.committed.append(&mut past.added);
                (past.committed_on, past.uncommitted_to, past.has_popped) =
                    (past.branch.clone(), None, false);
            }
            GitAct::Uncommit(to) => past.uncommitted_to = Some(to.clone()),
            GitAct::Rewind(rewind) if rewind.sets_index && !rewind.sets_files => {
                for Selection { under, .. } in selected(&rewind.paths, Extent::Tracked) {
                    past.added
                        .retain(|added| paths::below(&under, &added.under).is_none());
                    past.unstaged.push(under);
                }
            }
            GitAct::Stash { paths, extent } => {
                let holds = [selected(paths, *extent), std::mem::take(&mut past.added)].concat();
                past.stashes.push(NewStash {
                    holds,
                    is_applied: false,
                });
            }
            GitAct::ApplyStash { pops } => match past.stashes.last_mut() {
                Some(_) if *pops => drop(past.stashes.pop()),
                Some(stash) => stash.is_applied = true,
                None if *pops => {
                    (past.stashes_gone, past.has_popped) = (past.stashes_gone + 1, true)
                }
                None => past.is_top_stash_applied = true,
            },
            GitAct::Switch(name) => past.branch = Some(name.text.clone()),
            GitAct::Keep(revisions) if revisions.is_empty() => past
                .kept
                .push(past.branch.clone().unwrap_or_else(|| "HEAD".into())),
            // Of a refspec, the local side.
            GitAct::Keep(revisions) => past.kept.extend(
                revisions
                    .iter()
                    .filter_map(|name| name.text.trim_start_matches('+').split(':').next())
                    .map(str::to_owned),
            ),
            _ => {}
        }
    }

    /// The paths that the line has unstaged, narrowed to these pathspecs. One with a wildcard may take them all.
    fn unstaged_among(&self, folder: &str, pathspecs: &[String]) -> Vec<String> {
        let overlap = |under: &String, pathspec: &String| {
            let named = paths::join(folder, pathspec);
            if pathspec.starts_with(':')
                || pathspec.contains('*')
                || paths::below(&named, under).is_some()
            {
                Some(under.clone())
            } else {
                paths::below(under, &named).is_some().then_some(named)
            }
        };
        let unstaged = self.past.unstaged.iter();
        unstaged
            .flat_map(|under| {
                pathspecs
                    .iter()
                    .filter_map(|pathspec| overlap(under, pathspec))
            })
            .collect()
    }

    /// Before a discard: what an unstage, a reset or a pop has left in the work tree alone goes too.
    pub fn discard_loosened(&mut self, folder: &str, top: &str, rewind: &Rewind) -> Result<()> {
        let is_whole = rewind
            .paths
            .iter()
            .all(|path| path == ":/" || paths::join(folder, path) == top);
        let mut base = Word::literal("HEAD");
        let mut paths = self.unstaged_among(folder, &rewind.paths);
        if is_whole && std::mem::take(&mut self.past.has_popped) {
            self.past.stashes_gone -= 1;
            self.drop_stashes(top, Some(self.past.stashes.len()))?;
        }
        if is_whole
            && (rewind.sets_index || !paths.is_empty())
            && let Some(to) = self.past.uncommitted_to.take()
        {
            self.move_branch(top, None, &to)?;
            (base, paths) = (to, vec![top.to_owned()]);
        }
        if paths.is_empty() {
            return Ok(());
        }
        let content = Content::Revision(base);
        self.rewind(
            top,
            top,
            Rewind {
                paths,
                is_overlay: true,
                ..Rewind::to(content)
            },
        )
    }

    /// Before a clean: a new file that the line has unstaged is untracked again.
    pub fn clean_unstaged(&mut self, folder: &str, top: &str, pathspecs: &[String]) -> Result<()> {
        let here = [".".to_owned()];
        let unstaged = self.unstaged_among(
            folder,
            if pathspecs.is_empty() {
                &here
            } else {
                pathspecs
            },
        );
        if unstaged.is_empty() {
            return Ok(());
        }
        let changed = self
            .git_at(top)
            .changed(&super::discards::strs(&unstaged), false)?;
        let new = changed.into_iter().filter(|file| file.head.is_none());
        let paths: Vec<String> = new.map(|file| format!(":(literal){}", file.path)).collect();
        if paths.is_empty() {
            return Ok(());
        }
        self.rewind(
            top,
            top,
            Rewind {
                paths,
                ..Rewind::to_head()
            },
        )
    }
}
