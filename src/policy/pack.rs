//! A folder's files in memory, and the hash that pins them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use crate::util::globs::Glob;
use crate::util::paths;

const MAX_BYTES: u64 = 64 << 20;

/// What editors and file managers leave beside the files that they open.
const LITTER: [&str; 10] = [
    ".DS_Store",
    "._*",
    "Thumbs.db",
    "desktop.ini",
    ".*.sw[a-p]",
    "*~",
    ".#*",
    "[#]*#",
    "*.orig",
    "*.rej",
];

fn is_litter(name: &str) -> bool {
    LITTER.iter().any(|glob| Glob::matches_once(glob, name))
}

/// Contents by `/`-separated name, in the order of whole names.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Pack(pub BTreeMap<String, Vec<u8>>);

impl Pack {
    /// Python's bytecode and editors' litter are left out. `shown` names the folder in errors.
    pub fn read(dir: &Path, shown: &str) -> Result<Self> {
        Self::read_without(dir, shown, is_litter)
    }

    /// Whether a folder has this hash. A lock of an earlier release may have counted litter that was then committed.
    pub fn verifies(dir: &Path, shown: &str, expected: &str) -> Result<bool> {
        let with_litter =
            || Self::read_without(dir, shown, |_| false).is_ok_and(|pack| pack.hashes_to(expected));
        Ok(Self::read(dir, shown)?.hashes_to(expected) || with_litter())
    }

    fn read_without(dir: &Path, shown: &str, is_left_out: fn(&str) -> bool) -> Result<Self> {
        let (mut files, mut size) = (BTreeMap::new(), 0);
        ensure!(
            !dir.is_symlink(),
            "{shown} is a symbolic link; a pack must be a real folder"
        );
        for entry in walkdir::WalkDir::new(dir)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != "__pycache__")
        {
            let entry = entry.with_context(|| format!("cannot read {shown}"))?;
            let name = paths::slashed(entry.path().strip_prefix(dir)?);
            let is_bytecode = entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "pyc" || extension == "pyo");
            if entry.file_type().is_dir()
                || is_bytecode
                || is_left_out(&entry.file_name().to_string_lossy())
            {
                continue;
            }
            if !entry.file_type().is_file() {
                bail!(
                    "{shown}/{name} is a symbolic link or a special file; a pack holds regular files only"
                );
            }
            size += entry.metadata()?.len();
            ensure!(
                size <= MAX_BYTES,
                "{shown} is over the limit of {} MiB for one pack",
                MAX_BYTES >> 20
            );
            let bytes = std::fs::read(entry.path())
                .with_context(|| format!("cannot read {shown}/{name}"))?;
            files.insert(name, bytes);
        }
        Ok(Self(files))
    }

    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(Vec::as_slice)
    }

    pub fn insert(&mut self, name: impl Into<String>, content: impl Into<Vec<u8>>) {
        self.0.insert(name.into(), content.into());
    }

    /// Writes the files below `dir`. Not atomic, so only for a folder that nothing reads yet.
    pub fn write_to(&self, dir: &Path) -> Result<()> {
        self.0.iter().try_for_each(|(name, bytes)| {
            let file = dir.join(name);
            std::fs::create_dir_all(file.with_file_name(""))
                .and_then(|()| std::fs::write(&file, bytes))
                .with_context(|| format!("cannot write {name}"))
        })
    }

    /// The same on every machine: text counts with LF, as git stores it.
    pub fn hash(&self) -> String {
        self.with_lf().hash_of_bytes()
    }

    pub fn with_lf(&self) -> Cow<'_, Self> {
        let has_crlf = |content: &[u8]| {
            memchr::memmem::find(content, b"\r\n").is_some() && !content.contains(&0)
        };
        if !self.0.values().any(|content| has_crlf(content)) {
            return Cow::Borrowed(self);
        }
        let mut plain = self.clone();
        for content in plain.0.values_mut().filter(|content| has_crlf(content)) {
            let lines = content.split_inclusive(|byte| *byte == b'\n');
            *content = lines
                .flat_map(|line| {
                    line.strip_suffix(b"\r\n")
                        .map_or([line, &[]], |text| [text, b"\n"])
                })
                .flatten()
                .copied()
                .collect();
        }
        Cow::Owned(plain)
    }

    /// Earlier releases hashed the bytes as they were.
    pub fn hashes_to(&self, expected: &str) -> bool {
        self.bytes_hash_to(expected)
            || matches!(self.with_lf(), Cow::Owned(plain) if plain.bytes_hash_to(expected))
    }

    /// The current recipe, in which lengths make the boundaries between files unambiguous.
    fn hash_of_bytes(&self) -> String {
        let mut hasher = Sha256::new_with_prefix(b"chock-pack-v2\0");
        for part in self
            .0
            .iter()
            .flat_map(|(name, content)| [name.as_bytes(), content])
        {
            hasher.update((part.len() as u64).to_be_bytes());
            hasher.update(part);
        }
        hex::encode(hasher.finalize())
    }

    /// Whether any of the three recipes gives `expected`. The two older ones separate files with NUL, so they prove
    /// nothing about a pack that holds one.
    fn bytes_hash_to(&self, expected: &str) -> bool {
        let old_recipe = |files: &[(&String, &Vec<u8>)]| {
            let parts = files
                .iter()
                .flat_map(|(name, content)| [name.as_bytes(), b"\0", content, b"\0"]);
            hex::encode(parts.fold(Sha256::new(), Digest::chain_update).finalize())
        };
        let by_name: Vec<_> = self.0.iter().collect();
        let mut by_segments = by_name.clone();
        by_segments.sort_by(|(a, _), (b, _)| a.split('/').cmp(b.split('/')));
        let expected = expected.trim().trim_start_matches("sha256:").to_lowercase();
        self.hash_of_bytes() == expected
            || (self.0.values().all(|content| !content.contains(&0))
                && [by_name, by_segments]
                    .iter()
                    .any(|files| old_recipe(files) == expected))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_three_recipes_give_the_published_digests() {
        let mut pack = Pack::default();
        for (name, content) in [
            ("a/x", "1\n"),
            ("a-b", "2\n"),
            ("a.txt", ""),
            ("manifest.yaml", "id: abc\n"),
        ] {
            pack.insert(name, content);
        }
        assert_eq!(
            pack.hash(),
            "98243810ebb168b06916bb8d5c447df9e3e2bbc7c12fb301d3d1d01a95da37f3"
        );
        assert!(pack.hashes_to("efa1ded8da19557787dcfee7b900497ba00942543b74b4a99a101e632a41d299"));
        assert!(pack.hashes_to("e5b1ef047798303527e7904c26de1737035e66b77564a664008bea4f0f5fca31"));
        assert!(!pack.hashes_to(&"0".repeat(64)));
    }
}
