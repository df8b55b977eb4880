//! Overwrites, copies and moves. An ordinary one is saved with no question to git or to anyone.

use std::path::Path;

use anyhow::Result;

use super::past::Carried;
use super::reckoning::Reckoning;
use super::trees::{kind_at, unfollowed};
use super::walk;
use crate::git::Tracking;
use crate::model::Occasion;
use crate::shell::harm::{Carry, Clobbers, Pick, Target};
use crate::util::paths;
use crate::util::text::base_name;

/// A larger log or build product is overwritten unsaved, or each run of a build would copy it.
const MAX_PRODUCT_BYTES: u64 = 4 << 20;
/// How many files of a folder are followed into the folder that it is copied over, and how many copies of a line.
const MAX_FOLLOWED: usize = 5000;

impl Reckoning<'_> {
    /// `replaces` is whether nothing of the old content stays.
    pub fn overwrite(&mut self, target: &Target, replaces: bool) -> Result<()> {
        let origins = if replaces {
            self.destroy_carried(target)
        } else {
            Vec::new()
        };
        for origin in &origins {
            self.overwrite_file(&unfollowed(&origin.path), true)?;
        }
        if !target.is_known
            || self
                .trees
                .top_of(&paths::real(walk::fixed_part(target)))
                .is_none()
        {
            if !self.is_temporary(target) {
                self.unsettle();
            }
            return Ok(());
        }
        if replaces {
            self.doubt_in_git_folder(&paths::real(&target.path), target);
        }
        for path in walk::expanded(target, self.worth)?
            .iter()
            .map(|path| paths::real(path))
        {
            match kind_at(&path) {
                Some('d') if matches!(target.pick, Pick::Any) => self.overwrite_some(&path)?,
                _ => self.overwrite_file(&path, replaces)?,
            }
        }
        Ok(())
    }

    /// Any file of the folder may be overwritten, so all its uncommitted ones are saved.
    fn overwrite_some(&mut self, folder: &str) -> Result<()> {
        let Some(top) = self
            .trees
            .found_from(folder)
            .filter(|_| self.before_asking_git().is_ok())
        else {
            return Ok(());
        };
        for file in self
            .git_at(folder)
            .standings()
            .unwrap_or_default()
            .iter()
            .take(MAX_FOLLOWED)
        {
            let is_product = file
                .path
                .split('/')
                .any(|name| self.worth.is_rebuildable_if_ignored(name))
                || self.worth.is_disposable(&file.path);
            if file.tracking == Tracking::Tracked || !is_product {
                self.overwrite_file(&paths::join(&top, &file.path), false)?;
            }
        }
        Ok(())
    }

    fn overwrite_file(&mut self, file: &str, replaces: bool) -> Result<()> {
        let found = Path::new(file)
            .symlink_metadata()
            .ok()
            .filter(|found| found.is_file() || found.is_symlink());
        let top = found
            .as_ref()
            .filter(|_| paths::below(&self.trees.common, file).is_none())
            .and_then(|_| self.trees.top_of(file));
        let (Some(found), Some(top)) = (found, top) else {
            return Ok(());
        };
        let path = paths::below(&top, file).unwrap_or_default();
        let is_built = path
            .split('/')
            .any(|name| self.worth.is_rebuildable_folder(name));
        if replaces && found.len() > 0 && !is_built && self.worth.is_irreplaceable(path) {
            self.before_asking_git()?;
            let git = self.git_at(&top);
            let (entry, changed) = (
                git.indexed(&[path])?.remove(path),
                git.changed(&[path], true)?,
            );
            let is_clean = entry.as_ref().is_some_and(|entry| {
                changed.iter().all(|file| !file.is_edited)
                    && (!entry.is_unwatched
                        || entry
                            .versions
                            .iter()
                            .any(|version| version.is_of(Path::new(file))))
            });
            if !is_clean {
                let head = changed
                    .first()
                    .and_then(|file| file.head.as_ref())
                    .map(|head| head.id.clone());
                self.hold(&top, path, None, Occasion::Discard)?;
                self.lose_file("only-copy", &top, path, entry.is_some(), head);
                return Ok(());
            }
        }
        let is_product =
            is_built || self.worth.is_disposable(path) || self.worth.is_rebuildable_file(path);
        if !(is_product && found.len() > MAX_PRODUCT_BYTES)
            && self.hold(&top, path, None, Occasion::Edit).is_err()
        {
            self.unsettle();
        }
        Ok(())
    }

    pub fn carry(&mut self, carry: &Carry) -> Result<()> {
        let Carry {
            from,
            to,
            is_into,
            is_move,
            clobbers,
        } = carry;
        let replaces = *clobbers == Clobbers::Always;
        let mut sources = if from.is_known {
            walk::expanded(from, self.worth).unwrap_or_default()
        } else {
            Vec::new()
        };
        if sources.is_empty() {
            // The line may make it first, or have moved it there.
            sources.push(from.path.clone());
        }
        for source in sources.iter().take(MAX_FOLLOWED) {
            let destination = if *is_into {
                paths::join(&to.path, base_name(source))
            } else {
                to.path.clone()
            };
            if *is_move && from.is_known {
                self.doubt_in_git_folder(&unfollowed(source), from);
            }
            if replaces && to.is_known {
                self.doubt_in_git_folder(&paths::real(&destination), to);
            }
            if *clobbers != Clobbers::Never && to.is_known {
                let origins = self.destroy_carried(&Target::at(&destination, Pick::File));
                origins.iter().try_for_each(|origin| {
                    self.overwrite_file(&unfollowed(&origin.path), replaces)
                })?;
                self.land(source, &destination, carry)?;
            }
            if from.is_known && self.past.carried.len() < MAX_FOLLOWED {
                // What was moved once goes on from where it went.
                for earlier in self.past.carried.iter_mut().filter(|_| *is_move) {
                    if let Some(rest) = paths::below(source, &earlier.to) {
                        earlier.to = paths::join(&destination, rest);
                    }
                }
                // A move that may not happen keeps nothing safe, and may still take the file along.
                self.past.carried.push(Carried {
                    from: source.clone(),
                    to: destination,
                    is_move: *is_move,
                    is_destroyed: !replaces,
                });
            }
        }
        Ok(())
    }

    /// Saves what `source` would replace at `destination`.
    fn land(&mut self, source: &str, destination: &str, carry: &Carry) -> Result<()> {
        let replaces = carry.clobbers == Clobbers::Always;
        match kind_at(destination) {
            None => Ok(()),
            Some('d') if !carry.from.is_known => {
                self.overwrite(&Target::at(destination, Pick::Any), false)
            }
            Some('d') if self.trees.top_of(&paths::real(destination)).is_some() => {
                let files = walkdir::WalkDir::new(source)
                    .into_iter()
                    .flatten()
                    .take(MAX_FOLLOWED)
                    .filter(|entry| !entry.file_type().is_dir());
                let inner: Vec<String> = files
                    .filter_map(|entry| {
                        Some(paths::slashed(entry.path().strip_prefix(source).ok()?))
                    })
                    .collect();
                inner.iter().try_for_each(|path| {
                    self.overwrite_file(&paths::real(&paths::join(destination, path)), replaces)
                })
            }
            Some(_) if carry.is_move => {
                // With the source saved too, an undo puts both files back.
                self.overwrite_file(&unfollowed(source), false)?;
                self.overwrite_file(&unfollowed(destination), replaces)
            }
            Some(_) => self.overwrite(&Target::at(destination, Pick::File), replaces),
        }
    }
}
