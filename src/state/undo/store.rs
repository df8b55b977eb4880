//! The store's folder: content by hash, saves by id, and the locks on both.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::disk;
use super::save::{Save, VERSION};
use crate::git::Git;
use crate::state::clone;
use crate::util::{env, paths, text, version};

/// Its name inside chock's own folder.
pub const FOLDER: &str = "undo";
pub(super) const OBJECTS: &str = "objects";
pub(super) const SAVES: &str = "saves";
pub(super) const SESSIONS: &str = "sessions";
/// Files wait here until they are whole.
pub(super) const STAGING: &str = "staging";
pub(super) const LOCK: &str = "lock";
/// The ending of the mark beside a save that has been restored.
pub(super) const RESTORED: &str = "restored";

#[derive(Debug, Clone)]
pub struct Store {
    pub folder: PathBuf,
    /// Work trees are named from here where they can be, so that a repository can be moved.
    anchor: String,
}

/// A save whose content is stored, and which is not listed until it is kept.
pub struct Prepared {
    file: NamedTempFile,
    destination: PathBuf,
    _writing: File,
}

impl Prepared {
    pub fn keep(self) -> Result<()> {
        self.file
            .persist(&self.destination)
            .map(drop)
            .context("cannot finish the save")
    }
}

/// Hashes what it reads, and copies it to `copy`.
pub(super) fn digest(mut source: impl Read, mut copy: impl Write) -> std::io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 32 << 10]);
    loop {
        let length = source.read(&mut buffer)?;
        if length == 0 {
            return Ok(hex::encode(hasher.finalize()));
        }
        hasher.update(&buffer[..length]);
        copy.write_all(&buffer[..length])?;
    }
}

pub(super) fn hash_of(file: &Path) -> Option<String> {
    file.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    digest(File::open(file).ok()?, std::io::sink()).ok()
}

impl Store {
    /// The store in `folder` for the repository that `git` is in.
    pub fn new(folder: PathBuf, git: &Git) -> Self {
        let anchor = git
            .common_dir()
            .and_then(|dir| dir.parent().map(paths::slashed));
        Self {
            folder,
            anchor: anchor.unwrap_or_default(),
        }
    }

    /// In git's own folder, where no clean, collection or push reaches, and all work trees share it. A repository that
    /// has no chock of its own, and is guarded by a plugin or the machine's policies, has its store in the user's folder.
    pub fn of(git: &Git) -> Option<Self> {
        let (own, common) = (clone::shared_dir(git)?.join(FOLDER), git.common_dir()?);
        let users = || {
            Some(
                env::user_dir()?
                    .join(FOLDER)
                    .join(&text::sha256(paths::slashed(&common))[..16]),
            )
        };
        let users = (!own.exists())
            .then(users)
            .flatten()
            .filter(|users| users.exists() || !paths::is_adopted(&git.root));
        Some(Self::new(users.unwrap_or(own), git))
    }

    pub fn name_of(&self, top: &Path) -> String {
        let top = paths::slashed(&paths::resolve_links(top));
        paths::below(&self.anchor, &top).unwrap_or(&top).to_owned()
    }

    pub fn tree(&self, name: &str) -> PathBuf {
        paths::join(&self.anchor, name).into()
    }

    /// Held while anything is added, so that tidying cannot take content that no save names yet.
    pub(super) fn begin_writing(&self) -> Result<File> {
        if !self.folder.join(STAGING).is_dir() {
            let made =
                fs::create_dir_all(&self.folder).and_then(|()| disk::set_mode(&self.folder, 0o700));
            made.with_context(|| format!("cannot make {}", self.folder.display()))?;
        }
        ensure!(
            self.folder.symlink_metadata()?.is_dir(),
            "{} is not a real folder",
            self.folder.display()
        );
        for name in [OBJECTS, SAVES, SESSIONS, STAGING]
            .map(|name| self.folder.join(name))
            .iter()
            .filter(|folder| !folder.is_dir())
        {
            fs::create_dir_all(name)
                .and_then(|()| disk::set_mode(name, 0o700))
                .with_context(|| format!("cannot make {}", name.display()))?;
        }
        let lock = self.lock_file(LOCK)?;
        lock.lock_shared().context("cannot lock the undo store")?;
        Ok(lock)
    }

    pub(super) fn lock_file(&self, name: &str) -> Result<File> {
        crate::util::private::open(&self.folder.join(name))
    }

    pub(super) fn staged(&self) -> Result<NamedTempFile> {
        NamedTempFile::new_in(self.folder.join(STAGING)).context("cannot write in the undo store")
    }

    pub(super) fn object(&self, hash: &str) -> PathBuf {
        self.folder
            .join(OBJECTS)
            .join(hash.replace(['/', '\\', '.'], ""))
    }

    pub fn content(&self, hash: &str) -> std::io::Result<impl Read + use<>> {
        File::open(self.object(hash)).map(ZlibDecoder::new)
    }

    /// Stores content that is not stored yet, and gives its hash. Compressed, it does not turn up in an agent's `grep -r`.
    pub(super) fn put(&self, mut content: impl Read + Seek) -> Result<String> {
        let hash = digest(&mut content, std::io::sink())?;
        // A power cut can leave an empty file.
        if self
            .object(&hash)
            .metadata()
            .is_ok_and(|stored| stored.len() > 0)
        {
            return Ok(hash);
        }
        // Hashed again as it is copied, since a file may change in between.
        content.rewind()?;
        let mut staged = ZlibEncoder::new(self.staged()?, Compression::fast());
        let hash = digest(content, &mut staged)?;
        staged.finish()?.persist(self.object(&hash))?;
        Ok(hash)
    }

    fn stage_json(&self, value: &impl Serialize) -> Result<NamedTempFile> {
        let mut file = self.staged()?;
        file.write_all(&serde_json::to_vec(value)?)?;
        Ok(file)
    }

    pub(super) fn write_json(&self, file: &Path, value: &impl Serialize) -> Result<()> {
        Ok(self.stage_json(value)?.persist(file).map(drop)?)
    }

    /// Nothing for a file that is gone or damaged. One from a later release is an error.
    pub(super) fn read_json<T: DeserializeOwned>(file: &Path) -> Result<Option<T>> {
        let Ok(bytes) = fs::read(file) else {
            return Ok(None);
        };
        if !bytes.starts_with(format!("{{\"version\":{VERSION},").as_bytes()) {
            let value: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
            version::ensure_known("the undo store", &value["version"], VERSION)?;
        }
        Ok(serde_json::from_slice(&bytes).ok())
    }

    pub(super) fn save_file(&self, id: &str) -> PathBuf {
        self.folder.join(SAVES).join(format!("{id}.json"))
    }

    pub(super) fn prepared(&self, save: &Save, writing: File) -> Result<Prepared> {
        Ok(Prepared {
            file: self.stage_json(save)?,
            destination: self.save_file(&save.id),
            _writing: writing,
        })
    }

    pub(super) fn files_in(&self, name: &str) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(self.folder.join(name))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
    }

    /// The newest first.
    pub fn saves(&self) -> Result<Vec<Save>> {
        let files = self
            .files_in(SAVES)
            .filter(|file| file.extension().is_some_and(|ending| ending == "json"));
        let mut saves: Vec<Save> = files
            .filter_map(|file| Self::read_json(&file).transpose())
            .collect::<Result<_>>()?;
        saves.sort_by_key(|save| std::cmp::Reverse(save.at));
        Ok(saves)
    }

    pub fn is_restored(&self, save: &Save) -> bool {
        self.save_file(&save.id).with_extension(RESTORED).exists()
    }

    pub fn note_restored(&self, save: &Save) -> Result<()> {
        self.write_json(
            &self.save_file(&save.id).with_extension(RESTORED),
            &disk::now(),
        )
    }
}
