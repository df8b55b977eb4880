//! Git's commands that put files and index entries back to some other content, or clean them away.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, anyhow};

use super::deletes::EARLIER_WORK;
use super::past::Selection;
use super::reckoning::Reckoning;
use super::trees::kind_at;
use crate::git::{Difference, Git, Standing, Tracking, Version};
use crate::model::Occasion;
use crate::shell::harm::{Content, Extent, GitAct, Pick, Rewind, Target};
use crate::util::paths;

pub fn strs(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

/// Whether it would destroy anything, and whether as a delete does.
pub fn destroys(act: &GitAct) -> Option<bool> {
    match act {
        GitAct::Clean { .. }
        | GitAct::RemoveWorktree { .. }
        | GitAct::DeleteBranches(_)
        | GitAct::DropStash(_) => Some(true),
        GitAct::Rewind(_) | GitAct::MoveBranch { .. } | GitAct::ResetSubmodules(_) => Some(false),
        _ => None,
    }
}

impl Reckoning<'_> {
    pub fn git(&mut self, dir: &Target, act: &GitAct) -> Result<()> {
        self.remember(dir, act);
        let Some(is_delete) = destroys(act) else {
            return Ok(());
        };
        let folder = paths::real(&dir.path);
        // A folder that is not there yet may become a repository of its own.
        let Some(top) = Some(&folder)
            .filter(|folder| dir.is_known && kind_at(folder) == Some('d'))
            .and_then(|folder| self.trees.found_from(folder))
        else {
            let is_new =
                dir.is_known && kind_at(&folder).is_none() && self.trees.top_of(&folder).is_some();
            if is_new || self.is_temporary(dir) {
                return Ok(());
            } else if is_delete {
                self.doubt(
                    if dir.is_known {
                        "outside-repository"
                    } else {
                        "unknown-target"
                    },
                    "it runs in another repository",
                );
            }
            self.unsettle();
            return Ok(());
        };
        self.before_asking_git()?;
        match act {
            GitAct::Rewind(rewind) => {
                if rewind.sets_files && !rewind.is_gentle {
                    self.discard_loosened(&folder, &top, rewind)?;
                }
                self.rewind(&folder, &top, rewind.clone())
            }
            GitAct::Clean { options, paths } => {
                self.clean_unstaged(&folder, &top, paths)?;
                // With other ignore rules, any file that is ignored now may go.
                let wider = self.discards_ignore_rules().then_some("-x");
                let options = strs(options).into_iter().chain(wider);
                let options: Vec<&str> = options
                    .filter(|option| wider.is_none() || *option != "-X")
                    .collect();
                self.clean(&folder, &options, &strs(paths))
            }
            GitAct::ResetSubmodules(paths) => self.reset_submodules(&folder, paths),
            GitAct::MoveBranch { name, to } => self.move_branch(&top, name.as_ref(), to),
            GitAct::DeleteBranches(names) => self.delete_branches(&top, names),
            GitAct::DropStash(place) => self.drop_stashes(&top, *place),
            GitAct::RemoveWorktree { tree, is_forced } => self.remove_worktree(tree, *is_forced),
            _ => Ok(()),
        }
    }

    fn reset_submodules(&mut self, folder: &str, pathspecs: &[String]) -> Result<()> {
        let named = if pathspecs.is_empty() {
            vec!["."]
        } else {
            strs(pathspecs)
        };
        for (path, entry) in self.git_at(folder).indexed(&named)? {
            let top = paths::join(folder, &path);
            if entry.versions.iter().any(Version::is_submodule) && self.trees.is_top(&top) {
                self.rewind(&top, &top, Rewind::to_head())?;
            }
        }
        Ok(())
    }

    fn clean(&mut self, folder: &str, options: &[&str], pathspecs: &[&str]) -> Result<()> {
        let names = self.git_at(folder).cleanable(options, pathspecs)?;
        self.delete(
            &names
                .iter()
                .map(|name| Target::at(&paths::join(folder, name), Pick::Tree))
                .collect::<Vec<_>>(),
        )
    }

    /// Discards what the line had put in a stash or in the index.
    pub fn discard_selected(
        &mut self,
        top: &str,
        selections: &[Selection],
        takes_tracked: bool,
    ) -> Result<()> {
        for Selection { under, extent } in selections
            .iter()
            .filter(|selected| paths::below(top, &selected.under).is_some())
        {
            if takes_tracked {
                self.rewind(
                    top,
                    top,
                    Rewind {
                        paths: vec![under.clone()],
                        ..Rewind::to_head()
                    },
                )?;
            }
            match extent {
                Extent::Tracked => {}
                Extent::Untracked => self.clean(top, &["-d"], &[under])?,
                Extent::Ignored => self.clean(top, &["-d", "-x"], &[under])?,
            }
        }
        Ok(())
    }

    pub fn rewind(&mut self, folder: &str, top: &str, mut rewind: Rewind) -> Result<()> {
        let git = self.git_at(folder);
        let could_be_revision =
            |first: &&String| rewind.may_lead_with_revision && !first.starts_with([':', '.']);
        if let Some(first) = rewind.paths.first().filter(could_be_revision).cloned()
            && git.commit_id(&first)?.is_some()
        {
            rewind.paths.remove(0);
            (rewind.content, rewind.sets_index) =
                (Content::Revision(crate::shell::Word::literal(&first)), true);
            if rewind.paths.is_empty() {
                (self.past.branch, rewind.is_overlay) = (Some(first), false);
                if !rewind.switches {
                    return Ok(());
                }
            }
        }
        let is_whole = rewind.paths.is_empty();
        let pathspecs = if is_whole {
            vec![":/"]
        } else {
            strs(&rewind.paths)
        };
        // Nothing stands for HEAD, and for a revision that is not known yet, of which no more can be said.
        let tree = match &rewind.content {
            Content::Revision(name) if name.is_literal() && name.text != "HEAD" => {
                self.resolve(&git, &name.text, "tree")
            }
            Content::Nothing => Some(git.empty_tree()?),
            _ => None,
        };
        let (changed, unwatched) = std::thread::scope(|scope| {
            let unwatched = scope.spawn(|| {
                if rewind.sets_files {
                    git.assumed_unchanged(&pathspecs)
                } else {
                    Ok(Vec::new())
                }
            });
            // Other policies ask the same of this tree.
            let is_shared = is_whole && top == self.trees.here;
            let changed = if is_shared {
                self.cx.git.changed_anywhere()
            } else {
                git.changed(&pathspecs, false)
            };
            (changed, unwatched.join())
        });
        let mut changed = changed?;
        changed.extend(edited_unseen(
            top,
            &unwatched.map_err(|_| anyhow!("cannot list the index"))??,
        )?);
        let differences = match (&tree, &rewind.content) {
            (Some(tree), _) => git.differences(&["diff-index", "--cached", tree], &pathspecs)?,
            (None, Content::Index) => Vec::new(),
            (None, _) => {
                let staged = changed
                    .iter()
                    .filter(|file| file.is_staged || file.index.is_empty());
                staged
                    .map(|file| Difference {
                        path: file.path.clone(),
                        old: file.head.clone(),
                        new: file.index.first().cloned(),
                    })
                    .collect()
            }
        };
        let occasion = if rewind.is_gentle {
            Occasion::Edit
        } else {
            Occasion::Discard
        };
        if rewind.switches && is_whole && !(changed.is_empty() && differences.is_empty()) {
            self.holdings(top, occasion).head = true;
        }
        let outcome = self.put_back(top, &rewind, &changed, &differences, occasion);
        if rewind.sets_index && rewind.sets_files && !rewind.is_gentle && is_whole {
            let added = std::mem::take(&mut self.past.added);
            self.discard_selected(top, &added, false)?;
        }
        outcome
    }

    /// `differences` are those of the content, which is the old side, from the index.
    fn put_back(
        &mut self,
        top: &str,
        rewind: &Rewind,
        changed: &[Standing],
        differences: &[Difference],
        occasion: Occasion,
    ) -> Result<()> {
        let standings: HashMap<&str, &Standing> = changed
            .iter()
            .map(|file| (file.path.as_str(), file))
            .collect();
        let edited = changed
            .iter()
            .filter(|file| file.is_edited && rewind.sets_files)
            .map(|file| (file.path.as_str(), None));
        let touched: BTreeMap<&str, Option<&Difference>> = edited
            .chain(
                differences
                    .iter()
                    .map(|change| (change.path.as_str(), Some(change))),
            )
            .collect();
        let (mut outcome, mut in_the_way) = (Ok(()), Vec::new());
        for (path, difference) in touched {
            let is_left = |change: &Difference| {
                (rewind.is_overlay && change.old.is_none())
                    || change
                        .old
                        .iter()
                        .chain(&change.new)
                        .any(Version::is_submodule)
            };
            if difference.is_some_and(is_left) {
                continue;
            }
            let standing = standings.get(path).copied();
            let staged = standing
                .filter(|file| file.is_staged)
                .map_or(&[][..], |file| &file.index);
            let sets_entry = rewind.sets_index && (difference.is_some() || staged.len() > 1);
            if sets_entry {
                let holdings = self.holdings(top, occasion);
                holdings.index.insert(path.to_owned());
                holdings
                    .staged
                    .extend(staged.iter().map(|version| version.id.clone()));
            }
            if !rewind.sets_files {
                continue;
            }
            let file = paths::join(top, path);
            let kind = kind_at(&file);
            // Git clears whatever stands where it needs a file, or a folder.
            let blocker = || {
                paths::folders_above(&file)
                    .take_while(|folder| folder.len() > top.len())
                    .find(|folder| kind_at(folder).is_some_and(|kind| kind != 'd'))
            };
            if let Some(other) = if kind == Some('d') {
                Some(file.as_str())
            } else {
                kind.is_none().then(blocker).flatten()
            } {
                in_the_way.push(Target::at(other, Pick::Tree));
            }
            let clean = difference
                .filter(|_| standing.is_none())
                .and_then(|change| change.new.as_ref());
            let is_indexed = clean.is_some() || standing.is_some_and(|file| !file.index.is_empty());
            outcome = outcome.and(self.hold(
                top,
                path,
                clean.map(|version| version.id.clone()),
                occasion,
            ));
            let loses_file = kind.is_some_and(|kind| kind != 'd')
                && (!is_indexed || standing.is_some_and(|file| file.is_edited));
            let is_staged_first =
                matches!(rewind.content, Content::Index) && self.past.has_added(&file);
            if !rewind.is_gentle
                && !is_staged_first
                && (loses_file || (sets_entry && !staged.is_empty()))
            {
                let head = standing
                    .and_then(|file| file.head.as_ref())
                    .map(|head| head.id.clone());
                self.lose_file(EARLIER_WORK, top, path, standing.is_some(), head);
            }
        }
        if rewind.is_gentle {
            Ok(())
        } else {
            outcome.and(self.delete(&in_the_way))
        }
    }

    fn remove_worktree(&mut self, tree: &Target, is_forced: bool) -> Result<()> {
        if !tree.is_known || !matches!(tree.pick, Pick::Tree) || tree.word.is_glob {
            return self.delete(std::slice::from_ref(tree));
        }
        let named = Some(paths::real(&tree.path)).filter(|top| self.trees.is_top(top));
        let Some(top) = named
            .or_else(|| {
                self.trees.linked().into_iter().find(|top| {
                    top.ends_with(&tree.word.text[usize::from(tree.word.text.starts_with("./"))..])
                })
            })
            .filter(|top| kind_at(&format!("{top}/.git")) == Some('f'))
        else {
            return Ok(());
        };
        // Unforced, git refuses a tree with any change, but not one with ignored files.
        if !is_forced
            && self
                .git_at(&top)
                .standings()?
                .iter()
                .any(|file| file.tracking != Tracking::Ignored)
        {
            return Ok(());
        }
        self.delete(&[Target::at(&top, Pick::Tree)])
    }
}

/// Those of the files marked assume-unchanged that have been edited all the same.
fn edited_unseen(top: &str, unwatched: &[String]) -> Result<Vec<Standing>> {
    let mut indexed = Git::at(top).indexed(&strs(unwatched))?;
    let standing = |path: &String| {
        let index = indexed.remove(path)?.versions;
        let head = Some(
            index
                .first()
                .filter(|version| !version.is_of(paths::join(top, path).as_ref()))?
                .clone(),
        );
        Some(Standing {
            path: path.clone(),
            tracking: Tracking::Tracked,
            head,
            index,
            is_staged: false,
            is_edited: true,
        })
    };
    Ok(unwatched.iter().filter_map(standing).collect())
}
