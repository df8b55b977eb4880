//! A set of pending changes to files. Nothing is touched until `apply`, which first proves that it can write everything.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempPath;

use crate::git::Git;
use crate::state::clone;
use crate::util::{paths, text};

const MAX_SHARED_FILE_BYTES: u64 = 16 << 20;
const STAGING_PREFIX: &str = ".chock-staged-";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    File { bytes: Vec<u8>, executable: bool },
    Link(PathBuf),
}

impl Content {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::File { bytes, .. } => bytes,
            Self::Link(target) => target.as_os_str().as_encoded_bytes(),
        }
    }

    pub fn read(location: &Path) -> Result<Option<Self>> {
        let metadata = match location.symlink_metadata() {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            other => other?,
        };
        if metadata.is_symlink() {
            return Ok(Some(Self::Link(location.read_link()?)));
        }
        ensure!(metadata.is_file(), "it is not a regular file");
        #[cfg(unix)]
        let executable =
            std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0;
        #[cfg(not(unix))]
        let executable = true;
        Ok(Some(Self::File {
            bytes: fs::read(location)?,
            executable,
        }))
    }
}

#[derive(Debug)]
pub struct Edit {
    /// As people know it: from the root, where the file is inside the repository.
    pub path: String,
    location: PathBuf,
    pub before: Option<Content>,
    pub after: Option<Content>,
}

impl Edit {
    /// A unified diff, for dry runs.
    pub fn diff(&self) -> Result<String> {
        let side = |content: &'_ Option<Content>| {
            content
                .as_ref()
                .map(|content| content.bytes().to_vec())
                .unwrap_or_default()
        };
        let (old, new, path) = (
            side(&self.before),
            side(&self.after),
            Some(Path::new(&self.path)),
        );
        let patch = git2::Patch::from_buffers(&old, path, &new, path, None)?.to_buf()?;
        let shown = |line: &str| text::printable(&line.replace('\t', "    ")) + "\n";
        // Lines of context come from the user's own files, which may hold secrets.
        let lines = String::from_utf8_lossy(&patch)
            .lines()
            .filter(|line| !line.starts_with("index "))
            .map(|line| {
                if self.path.starts_with(".chock/") || self.path == paths::LOCK {
                    shown(line)
                } else {
                    shown(&crate::secrets::redact::redact(line))
                }
            })
            .collect();
        Ok(lines)
    }
}

pub struct Edits {
    pub root: PathBuf,
    /// In the order they were first asked for, which is the order they land in.
    pending: Vec<Edit>,
    by_location: HashMap<PathBuf, usize>,
    real_folders: HashMap<PathBuf, PathBuf>,
    /// The text that each shared file had before chock first touched it; nothing for one that chock created.
    pub originals: clone::Originals,
}

impl Edits {
    pub fn new(root: &Path) -> Self {
        let originals = clone::originals(&Git::at(root));
        Self {
            root: root.to_owned(),
            pending: Vec::new(),
            by_location: HashMap::new(),
            real_folders: HashMap::new(),
            originals,
        }
    }

    /// Where `path` really is. A path from the root may pass through links, but not out of the repository.
    pub fn locate(&mut self, path: &str, follow_last: bool) -> Result<PathBuf> {
        let given = self.root.join(path);
        let real = self
            .real_folder(given.parent().unwrap_or(&given))
            .join(given.file_name().unwrap_or_default());
        let is_replaced = self
            .by_location
            .get(&real)
            .is_some_and(|index| !matches!(self.pending[*index].after, Some(Content::Link(_))));
        let real = if follow_last && !is_replaced && real.is_symlink() {
            paths::resolve_links(&real)
        } else {
            real
        };
        let stays_inside = paths::is_absolute(path)
            || (real.starts_with(&self.root) && !real.starts_with(self.root.join(".git")));
        ensure!(
            stays_inside,
            "{path} leads out of the repository through a symbolic link, so it was left untouched; make it a real file"
        );
        Ok(real)
    }

    /// Each folder is looked at once, however many files lie below it.
    fn real_folder(&mut self, folder: &Path) -> PathBuf {
        if let Some(real) = self.real_folders.get(folder) {
            return real.clone();
        }
        let is_plain = |_: &(&Path, _)| !folder.is_symlink();
        let real = match folder.parent().zip(folder.file_name()).filter(is_plain) {
            Some((parent, name)) => self.real_folder(parent).join(name),
            None => paths::resolve_links(folder),
        };
        self.real_folders.insert(folder.to_owned(), real.clone());
        real
    }

    fn edit(&mut self, path: &str, follow_last: bool) -> Result<&mut Edit> {
        let location = self.locate(path, follow_last)?;
        if !self.by_location.contains_key(&location) {
            let before = Content::read(&location).with_context(|| format!("cannot read {path}"))?;
            let path = location
                .strip_prefix(&self.root)
                .map_or_else(|_| path.to_owned(), paths::slashed);
            self.by_location
                .insert(location.clone(), self.pending.len());
            self.pending.push(Edit {
                path,
                location: location.clone(),
                after: before.clone(),
                before,
            });
        }
        Ok(&mut self.pending[self.by_location[&location]])
    }

    /// What is at `path` once the edits so far have landed. A link is not followed.
    pub fn content(&mut self, path: &str) -> Result<Option<Content>> {
        Ok(self.edit(path, false)?.after.clone())
    }

    pub fn text(&mut self, path: &str) -> Result<Option<String>> {
        let size = self
            .locate(path, true)?
            .metadata()
            .map_or(0, |metadata| metadata.len());
        ensure!(
            size <= MAX_SHARED_FILE_BYTES,
            "{path} is over the limit of {} MiB for a file that chock edits",
            MAX_SHARED_FILE_BYTES >> 20
        );
        let Some(content) = &self.edit(path, true)?.after else {
            return Ok(None);
        };
        let text = std::str::from_utf8(content.bytes()).map_err(|cause| {
            let line = content.bytes()[..cause.valid_up_to()]
                .split(|byte| *byte == b'\n')
                .count();
            anyhow!("{path}:{line}: not UTF-8, so it was left untouched; save it as UTF-8")
        })?;
        Ok(Some(text.to_owned()))
    }

    pub fn set(&mut self, path: &str, content: Option<Content>) -> Result<()> {
        self.edit(path, false)?.after = content;
        Ok(())
    }

    /// As `set`, but this lands before the edit to `later`, which is about to replace the only other copy.
    pub fn set_first(&mut self, path: &str, later: &str, content: Content) -> Result<()> {
        self.set(path, Some(content))?;
        let (first, second) = (self.locate(path, false)?, self.locate(later, false)?);
        if let (Some(a), Some(b)) = (
            self.by_location.get(&first).copied(),
            self.by_location.get(&second).copied(),
        ) && a > b
        {
            self.pending.swap(a, b);
            self.by_location.extend([(first, b), (second, a)]);
        }
        Ok(())
    }

    /// A file that is executable stays so. One that is ours to create is made so when `executable`.
    pub fn write(&mut self, path: &str, bytes: &[u8], executable: bool) -> Result<()> {
        let edit = self.edit(path, true)?;
        // Git may have dropped the bit on the way to this clone, and chock starts its own scripts with `sh`.
        let is_generated = edit.path.starts_with(".chock/");
        let executable = match &edit.after {
            Some(Content::File {
                executable: was, ..
            }) => *was || (executable && !is_generated),
            _ => executable,
        };
        edit.after = Some(Content::File {
            bytes: bytes.to_vec(),
            executable,
        });
        Ok(())
    }

    pub fn delete(&mut self, path: &str) -> Result<()> {
        self.set(path, None)
    }

    /// Deletes every file below `folder`.
    pub fn delete_tree(&mut self, folder: &str) -> Result<()> {
        let location = self.locate(folder, false)?;
        for entry in walkdir::WalkDir::new(&location)
            .follow_root_links(false)
            .into_iter()
            .filter(|_| location.symlink_metadata().is_ok())
        {
            let entry = entry.with_context(|| format!("cannot list {folder}"))?;
            if !entry.file_type().is_dir() {
                self.delete(&paths::join(
                    folder,
                    &paths::slashed(entry.path().strip_prefix(&location)?),
                ))?;
            }
        }
        Ok(())
    }

    pub fn changes(&self) -> impl Iterator<Item = &Edit> {
        self.pending.iter().filter(|edit| edit.before != edit.after)
    }

    /// Stages every new file, then renames each into place, then deletes. So a fault changes nothing, and whenever this
    /// is killed each file is whole, and nothing that the installed plan names is gone yet.
    pub fn apply(&self) -> Result<()> {
        let git = Git::at(&self.root);
        if self.changes().next().is_none() {
            return Ok(());
        }
        let existing_folder = |edit: &Edit| {
            edit.location
                .ancestors()
                .skip(1)
                .find(|folder| folder.exists())
                .unwrap_or(&self.root)
                .to_owned()
        };
        let mut proven = BTreeSet::new();
        for edit in self.changes() {
            let is_read_only = edit
                .location
                .symlink_metadata()
                .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().readonly());
            ensure!(
                !is_read_only,
                "{} is read-only, so nothing was changed; make it writable",
                edit.path
            );
            if proven.insert(existing_folder(edit)) {
                tempfile::tempfile_in(existing_folder(edit)).with_context(|| {
                    format!(
                        "cannot write in the folder of {}, so nothing was changed",
                        edit.path
                    )
                })?;
            }
        }
        let staging = clone::staging_dir(&git);
        let stage = |edit: &Edit, content| {
            stage(
                content,
                edit,
                staging
                    .as_deref()
                    .filter(|staging| same_device(staging, &existing_folder(edit)))
                    .unwrap_or(&existing_folder(edit)),
            )
        };
        let written = self
            .changes()
            .filter_map(|edit| Some((edit, edit.after.as_ref()?)));
        let staged = written.map(|(edit, content)| {
            Ok((
                edit,
                stage(edit, content).with_context(|| {
                    format!("cannot write {}, so nothing was changed", edit.path)
                })?,
            ))
        });
        let staged: Vec<(&Edit, TempPath)> = staged.collect::<Result<_>>()?;
        // An original is dropped only once its file is back, so that a run that was killed can be repeated.
        let mut both = clone::originals(&git);
        both.extend(self.originals.clone());
        clone::save_originals(&git, &both)?;
        for (edit, file) in staged {
            fs::create_dir_all(edit.location.with_file_name(""))
                .and_then(|()| Ok(file.persist(&edit.location)?))
                .with_context(|| format!("cannot replace {}", edit.path))?;
        }
        for edit in self.changes().filter(|edit| edit.after.is_none()) {
            crate::util::private::remove(&edit.location)?;
            let folders = edit.location.ancestors().skip(1).take_while(|folder| {
                *folder != self.root
                    && folder.starts_with(&self.root)
                    && !folder.ends_with(".git/hooks")
            });
            // Removing a folder fails while anything is left in it, which is where this should stop.
            let _ = folders.into_iter().try_for_each(fs::remove_dir);
        }
        clone::save_originals(&git, &self.originals)
    }
}

fn same_device(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    let device = |path: &Path| {
        path.metadata()
            .ok()
            .map(|metadata| std::os::unix::fs::MetadataExt::dev(&metadata))
    };
    #[cfg(not(unix))]
    let device = |path: &Path| {
        path.components()
            .next()
            .map(|drive| drive.as_os_str().to_owned())
    };
    device(a) == device(b)
}

fn stage(content: &Content, edit: &Edit, folder: &Path) -> Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(STAGING_PREFIX);
    match content {
        #[cfg(unix)]
        Content::Link(target) => Ok(builder
            .make_in(folder, |path| std::os::unix::fs::symlink(target, path))?
            .into_temp_path()),
        #[cfg(not(unix))]
        Content::Link(target) => Ok(builder
            .make_in(folder, |path| {
                std::os::windows::fs::symlink_file(target, path)
            })?
            .into_temp_path()),
        Content::File { bytes, executable } => {
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(
                if *executable { 0o777 } else { 0o666 },
            ));
            let mut file = builder.tempfile_in(folder)?;
            file.write_all(bytes)?;
            if matches!(&edit.before, Some(Content::File { executable: was, .. }) if was == executable)
            {
                file.as_file()
                    .set_permissions(edit.location.metadata()?.permissions())?;
            }
            Ok(file.into_temp_path())
        }
    }
}
