//! Reads the contents of blobs, a few megabytes at a time. Small ones come from libgit2, which is several times faster,
//! and the rest from one `cat-file` a batch.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::{Blob, Entry, Git};
use crate::model::binary::{self, SNIFFED_BYTES};
use crate::model::change::{self, MAX_FILE_BYTES, ensure_judgeable};
use crate::model::{Change, File};

const MANY_BLOBS: usize = 200;
const SMALL_BLOB_BYTES: u64 = 1 << 20;

/// A blob and its size.
pub type Measured<'b> = (&'b Blob, u64);

fn request(blobs: &[&Blob]) -> String {
    blobs.iter().flat_map(|blob| [&blob.id, "\n"]).collect()
}

/// The size in a header of `cat-file`.
fn size_in(header: &str, blob: &Blob) -> Result<u64> {
    let size = header
        .trim_end()
        .split_once(" blob ")
        .and_then(|(_, size)| size.parse().ok());
    size.with_context(|| {
        format!(
            "git cannot read {} (object {}); fetch it, or repair the repository",
            blob.path, blob.id
        )
    })
}

fn file_of(blob: &Blob, bytes: impl Into<Vec<u8>>) -> File {
    File::new(&blob.path, bytes).linking(blob.is_symlink)
}

/// Fills each gap in `known` with what `ask` gives for the blobs of those places.
fn completed<'b, T>(
    blobs: impl Iterator<Item = &'b Blob>,
    known: Vec<Option<T>>,
    ask: impl FnOnce(&[&Blob]) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let gaps: Vec<&Blob> = blobs
        .zip(&known)
        .filter(|(_, known)| known.is_none())
        .map(|(blob, _)| blob)
        .collect();
    let mut answers = if gaps.is_empty() {
        Vec::new()
    } else {
        ask(&gaps)?
    }
    .into_iter();
    known
        .into_iter()
        .map(|known| {
            known
                .or_else(|| answers.next())
                .context("git gave less than it was asked for")
        })
        .collect()
}

impl Git {
    /// Asks libgit2 about each item, on every core when there are many. It cannot open every repository.
    fn in_process<I: Sync, T: Send>(
        &self,
        items: &[I],
        ask: impl Fn(&git2::Odb, &I) -> Option<T> + Sync,
    ) -> Vec<Option<T>> {
        let objects = self
            .common_dir()
            .filter(|_| !items.is_empty())
            .map(|dir| dir.join("objects"));
        let open = || {
            let (objects, store) = (objects.as_ref()?, git2::Odb::new().ok()?);
            store
                .add_disk_alternate(&objects.to_string_lossy())
                .ok()
                .map(|()| store)
        };
        let one = |store: &mut Option<git2::Odb>, item: &I| ask(store.as_ref()?, item);
        if items.len() < MANY_BLOBS {
            let mut store = open();
            return items.iter().map(|item| one(&mut store, item)).collect();
        }
        items
            .par_iter()
            .with_min_len(MANY_BLOBS / 2)
            .map_init(open, one)
            .collect()
    }

    pub fn measure<'b>(&self, blobs: &[&'b Blob]) -> Result<Vec<Measured<'b>>> {
        let known = self.in_process(blobs, |store, blob| {
            Some(
                store
                    .read_header(git2::Oid::from_str(&blob.id).ok()?)
                    .ok()?
                    .0 as u64,
            )
        });
        let sizes = completed(blobs.iter().copied(), known, |rest| {
            let headers = self.feed(
                &["cat-file", "--batch-check", "--buffer"],
                request(rest).as_bytes(),
            )?;
            String::from_utf8_lossy(&headers)
                .lines()
                .zip(rest)
                .map(|(header, blob)| size_in(header, blob))
                .collect()
        })?;
        Ok(blobs.iter().copied().zip(sizes).collect())
    }

    /// Reads them all at once. One that is over the limit comes back empty.
    pub fn read(&self, blobs: &[Measured]) -> Result<Vec<File>> {
        let known = self.in_process(blobs, |store, &(blob, size)| match size {
            0..=SMALL_BLOB_BYTES => Some(file_of(
                blob,
                store.read(git2::Oid::from_str(&blob.id).ok()?).ok()?.data(),
            )),
            _ => None,
        });
        let or_empty = |(file, &(blob, size)): (Option<File>, &Measured)| {
            file.or_else(|| (size > MAX_FILE_BYTES).then(|| file_of(blob, "")))
        };
        let known = known.into_iter().zip(blobs).map(or_empty).collect();
        completed(blobs.iter().map(|(blob, _)| *blob), known, |rest| {
            self.cat(rest)
        })
    }

    /// Whether a blob is data rather than text, by its start alone.
    pub fn is_data(&self, blob: &Blob) -> Result<bool> {
        let mut child = self
            .command(&["cat-file", "blob", &blob.id])
            .spawn()
            .context("cannot run git")?;
        let (stdout, mut start) = (
            child.stdout.take().context("cannot talk to git")?,
            Vec::new(),
        );
        // Git stops when the pipe closes.
        stdout.take(SNIFFED_BYTES as u64).read_to_end(&mut start)?;
        child.wait()?;
        Ok(binary::is_data(&start))
    }

    fn cat(&self, blobs: &[&Blob]) -> Result<Vec<File>> {
        // Git's own cache of deltas would otherwise grow to 96 MiB.
        let mut command = self.command(&[
            "-c",
            "core.deltaBaseCacheLimit=16m",
            "cat-file",
            "--batch",
            "--buffer",
        ]);
        let mut child = command
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot run git")?;
        let (Some(mut stdin), Some(stdout)) = (child.stdin.take(), child.stdout.take()) else {
            bail!("cannot talk to git")
        };
        let files = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(request(blobs).as_bytes()));
            let mut answers = BufReader::with_capacity(1 << 16, stdout);
            let next = |blob: &&Blob| {
                let mut header = String::new();
                answers.read_line(&mut header)?;
                let mut bytes = vec![0; usize::try_from(size_in(&header, blob)?)? + 1];
                answers
                    .read_exact(&mut bytes)
                    .with_context(|| format!("git stopped while reading {}", blob.path))?;
                bytes.pop();
                Ok(file_of(blob, bytes))
            };
            blobs.iter().map(next).collect()
        });
        child.wait()?;
        files
    }

    /// Hands each blob to `take`, in order. One that is over the limit is an error.
    pub fn each_blob<'b>(
        &self,
        blobs: &[&'b Blob],
        mut take: impl FnMut(&'b Blob, File) -> Result<()>,
    ) -> Result<()> {
        for batch in change::batches(&self.measure(blobs)?, usize::MAX, |(_, size)| *size) {
            for (&(blob, size), file) in batch.iter().zip(self.read(batch)?) {
                ensure_judgeable(&blob.path, size)?;
                take(blob, file)?;
            }
        }
        Ok(())
    }

    /// Hands both sides of each entry to `take`, in order. New content that is over the limit is an error of that entry
    /// alone, and old content counts as empty, so that such a file can be moved, replaced or removed.
    pub fn each_change(
        &self,
        entries: &[&Entry],
        mut take: impl FnMut(Result<Change>),
    ) -> Result<()> {
        let blobs: Vec<&Blob> = entries
            .iter()
            .flat_map(|entry| entry.old.iter().chain(&entry.new))
            .collect();
        let mut measured = self.measure(&blobs)?.into_iter();
        let sides = |entry: &&Entry| {
            [&entry.old, &entry.new].map(|side| side.as_ref().and_then(|_| measured.next()))
        };
        let pairs: Vec<[Option<Measured>; 2]> = entries.iter().map(sides).collect();
        for batch in change::batches(&pairs, usize::MAX, |pair| {
            pair.iter().flatten().map(|(_, size)| size).sum()
        }) {
            let mut files = self
                .read(
                    &batch
                        .iter()
                        .flatten()
                        .flatten()
                        .copied()
                        .collect::<Vec<_>>(),
                )?
                .into_iter();
            for [old, new] in batch {
                let change = Change::new(
                    old.and_then(|_| files.next()),
                    new.and_then(|_| files.next()),
                );
                let fresh = new.filter(|(new, _)| old.is_none_or(|(old, _)| old.id != new.id));
                take(
                    fresh
                        .map_or(Ok(()), |(blob, size)| ensure_judgeable(&blob.path, size))
                        .map(|()| change),
                );
            }
        }
        Ok(())
    }
}
