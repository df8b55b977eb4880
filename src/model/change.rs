//! Files and changes as gates see them: decoded once, diffed at most once, whatever their source.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

use super::binary;
use super::trigrams::Trigrams;
use crate::util::text;

/// Larger files are refused rather than judged.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

pub fn ensure_judgeable(path: &str, size: u64) -> Result<()> {
    ensure!(
        size <= MAX_FILE_BYTES,
        "{path} is over the limit of {} MiB for one file; ignore it or store it elsewhere",
        MAX_FILE_BYTES >> 20
    );
    Ok(())
}

/// How much is read at once where nothing needs to be seen together.
const BATCH_BYTES: u64 = 8 << 20;

/// Splits files into runs of at most `most`, whose sizes fit one batch. A larger file stands alone.
pub fn batches<T>(files: &[T], most: usize, size: impl Fn(&T) -> u64) -> Vec<&[T]> {
    let (mut runs, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (index, file) in files.iter().enumerate() {
        let own = size(file);
        if index > start && (index - start >= most || bytes + own > BATCH_BYTES) {
            runs.push(&files[start..index]);
            (start, bytes) = (index, 0);
        }
        bytes += own;
    }
    runs.extend(Some(&files[start..]).filter(|rest| !rest.is_empty()));
    runs
}

/// One version of one file.
#[derive(Debug, Clone)]
pub struct File {
    /// From the repository's root, with `/`. Absolute for an agent's write outside it.
    pub path: String,
    /// The text of a link is its target.
    pub is_symlink: bool,
    text: String,
    /// The stored bytes, when decoding changed them.
    raw: Option<Vec<u8>>,
    /// Data, of which `text` holds only the readable runs.
    is_data: bool,
    is_odd: OnceLock<bool>,
    trigrams: OnceLock<Trigrams>,
    lowered: OnceLock<String>,
    line_starts: OnceLock<Vec<u32>>,
}

/// A line without its ending. LF, CRLF and a lone CR each end one.
#[derive(Debug, Clone, Copy)]
pub struct Line<'f> {
    /// From 1.
    pub number: usize,
    /// The byte offset in the file's text.
    pub start: usize,
    pub text: &'f str,
}

impl File {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let (text, raw, is_data) = match String::from_utf8(bytes.into()) {
            Ok(text) if !text.starts_with('\u{feff}') => (text, None, false),
            other => {
                let raw =
                    other.map_or_else(std::string::FromUtf8Error::into_bytes, String::into_bytes);
                let is_data = binary::is_data(&raw);
                let text = if is_data {
                    binary::readable_runs(&raw)
                } else {
                    text::decode(&raw).into_owned()
                };
                (text, Some(raw), is_data)
            }
        };
        Self {
            path: path.into(),
            is_symlink: false,
            text,
            raw,
            is_data,
            is_odd: OnceLock::new(),
            trigrams: OnceLock::new(),
            lowered: OnceLock::new(),
            line_starts: OnceLock::new(),
        }
    }

    /// The file at `location`, named `path`. Nothing when it is absent or is neither a regular file nor a link.
    pub fn read(location: &std::path::Path, path: &str) -> Result<Option<Self>> {
        use std::io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
        let unreadable = || format!("cannot read {path}");
        let metadata = match location.symlink_metadata() {
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory | InvalidFilename) => {
                return Ok(None);
            }
            other => other.with_context(unreadable)?,
        };
        if metadata.is_symlink() {
            let target = location.read_link().with_context(unreadable)?;
            return Ok(Some(
                Self::new(path, target.into_os_string().into_encoded_bytes()).linking(true),
            ));
        }
        ensure_judgeable(path, metadata.len())?;
        metadata
            .is_file()
            .then(|| {
                Ok(Self::new(
                    path,
                    std::fs::read(location).with_context(unreadable)?,
                ))
            })
            .transpose()
    }

    pub fn linking(self, is_symlink: bool) -> Self {
        Self { is_symlink, ..self }
    }

    pub fn name(&self) -> &str {
        text::base_name(&self.path)
    }

    pub fn extension(&self) -> String {
        text::extension(&self.path)
    }

    /// Without a byte-order mark; line endings are as stored. Of data such as an image, only the readable runs.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn bytes(&self) -> &[u8] {
        self.raw.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// Whether this is data such as an image rather than text with a stray byte in it.
    pub fn is_binary(&self) -> bool {
        self.is_data
            || *self
                .is_odd
                .get_or_init(|| binary::is_mostly_odd(&self.text))
    }

    /// False only when the text does not hold `literal` in any case. It costs no search.
    pub fn may_hold(&self, literal: &[u8]) -> bool {
        self.trigrams
            .get_or_init(|| Trigrams::of(self.text.as_bytes()))
            .may_hold(literal)
    }

    /// The same for the same content, whatever the line endings of a text.
    pub fn fingerprint(&self) -> String {
        if self.is_data {
            text::sha256(self.bytes())
        } else {
            text::sha256(self.text.replace("\r\n", "\n"))
        }
    }

    /// The text in ASCII lower case, so offsets are the same. Shared by every gate's literal search.
    pub fn lowered(&self) -> &str {
        self.lowered.get_or_init(|| self.text.to_ascii_lowercase())
    }

    /// Whether the file holds any of these lower-case literals, in any case.
    pub fn mentions(&self, literals: &[impl AsRef<str>]) -> bool {
        literals.iter().any(|literal| {
            self.may_hold(literal.as_ref().as_bytes()) && self.lowered().contains(literal.as_ref())
        })
    }

    /// The lines that hold any of these lower-case literals, in any case, in order.
    pub fn lines_with(&self, literals: &[impl AsRef<str>]) -> Vec<Line<'_>> {
        let lowered = self.lowered().as_bytes();
        let mut lines = Vec::new();
        for literal in literals
            .iter()
            .filter(|literal| self.may_hold(literal.as_ref().as_bytes()))
        {
            let finder = memchr::memmem::Finder::new(literal.as_ref());
            let mut from = 0;
            while let Some(offset) = lowered.get(from..).and_then(|rest| finder.find(rest)) {
                let line = self.line_at(from + offset);
                from = (line.start + line.text.len()).max(from + offset) + 1;
                lines.push(line);
            }
        }
        lines.sort_unstable_by_key(|line| line.number);
        lines.dedup_by_key(|line| line.number);
        lines
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        (1..=self.starts().len())
            .map(|number| self.line(number))
            .filter(|line| line.start < self.text.len())
    }

    /// Line `number`, from 1; empty past the end.
    pub fn line(&self, number: usize) -> Line<'_> {
        let offset = |index: usize| {
            self.starts()
                .get(index)
                .map_or(self.text.len(), |start| *start as usize)
        };
        let start = offset(number.saturating_sub(1));
        Line {
            number,
            start,
            text: self.text[start..offset(number).max(start)].trim_end_matches(['\r', '\n']),
        }
    }

    /// The line that holds this byte offset of the text.
    pub fn line_at(&self, offset: usize) -> Line<'_> {
        self.line(
            self.starts()
                .partition_point(|start| *start as usize <= offset),
        )
    }

    fn starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&end| bytes[end] == b'\n' || bytes.get(end + 1) != Some(&b'\n'));
            // The size limit keeps offsets within 32 bits, which halves this table.
            std::iter::once(0)
                .chain(ends.filter_map(|end| u32::try_from(end + 1).ok()))
                .collect()
        })
    }
}

/// Line numbers that one edit removed from the old version and added to the new.
#[derive(Debug, Clone)]
pub struct Hunk {
    pub removed: Range<usize>,
    pub added: Range<usize>,
}

/// A file before and after. A rename has two paths; an added or deleted file has one version.
#[derive(Debug, Clone)]
pub struct Change {
    pub old: Option<File>,
    pub new: Option<File>,
    hunks: OnceLock<Vec<Hunk>>,
}

impl Change {
    pub fn new(old: Option<File>, new: Option<File>) -> Self {
        Self {
            old,
            new,
            hunks: OnceLock::new(),
        }
    }

    pub fn path(&self) -> &str {
        self.new
            .as_ref()
            .or(self.old.as_ref())
            .map_or("", |file| &file.path)
    }

    /// Git's letter for this change: `A`, `D`, `R`, `T` or `M`.
    pub fn status(&self) -> char {
        match (&self.old, &self.new) {
            (None, _) => 'A',
            (_, None) => 'D',
            (Some(old), Some(new)) if old.path != new.path => 'R',
            (Some(old), Some(new)) if old.is_symlink != new.is_symlink => 'T',
            _ => 'M',
        }
    }

    /// The line diff, without context. Line endings make no difference.
    pub fn hunks(&self) -> Result<&[Hunk]> {
        if let Some(hunks) = self.hunks.get() {
            return Ok(hunks);
        }
        let all_lines =
            |file: &Option<File>| 1..1 + file.as_ref().map_or(0, |file| file.lines().count());
        let hunks = match (&self.old, &self.new) {
            (Some(old), Some(new)) => diff(old, new)
                .with_context(|| format!("cannot compare the versions of {}", new.path))?,
            (old, new) => vec![Hunk {
                removed: all_lines(old),
                added: all_lines(new),
            }],
        };
        Ok(self.hunks.get_or_init(|| hunks))
    }

    pub fn added_lines(&self) -> Result<Vec<Line<'_>>> {
        let numbers = self.hunks()?.iter().flat_map(|hunk| hunk.added.clone());
        Ok(numbers
            .filter_map(|number| Some(self.new.as_ref()?.line(number)))
            .collect())
    }

    pub fn removed_lines(&self) -> Result<Vec<Line<'_>>> {
        let numbers = self.hunks()?.iter().flat_map(|hunk| hunk.removed.clone());
        Ok(numbers
            .filter_map(|number| Some(self.old.as_ref()?.line(number)))
            .collect())
    }
}

fn diff(old: &File, new: &File) -> Result<Vec<Hunk>, git2::Error> {
    let with_lf = |file: &File| {
        file.lines()
            .flat_map(|line| [line.text, "\n"])
            .collect::<String>()
    };
    let (old, new) = (with_lf(old), with_lf(new));
    let mut options = git2::DiffOptions::new();
    let patch = git2::Patch::from_buffers(
        old.as_bytes(),
        None,
        new.as_bytes(),
        None,
        Some(options.context_lines(0).force_text(true)),
    )?;
    let lines = |start: u32, count: u32| {
        // An empty side is numbered by the line before it.
        let first = start as usize + usize::from(count == 0);
        first..first + count as usize
    };
    (0..patch.num_hunks())
        .map(|index| {
            let (hunk, _) = patch.hunk(index)?;
            Ok(Hunk {
                removed: lines(hunk.old_start(), hunk.old_lines()),
                added: lines(hunk.new_start(), hunk.new_lines()),
            })
        })
        .collect()
}

/// Joins each added file to a deleted one that it was moved from, for sources where git has not done so.
pub fn pair_renames(changes: Vec<Change>) -> Vec<Change> {
    let (deleted, mut kept): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|change| change.new.is_none());
    if deleted.is_empty() {
        return kept;
    }
    let mut deleted: Vec<Option<File>> = deleted.into_iter().map(|change| change.old).collect();
    let clues = |file: &File| [text::sha256(file.bytes()), format!("/{}", file.name())];
    let by_clue: HashMap<String, usize> = deleted
        .iter()
        .enumerate()
        .flat_map(|(index, old)| old.iter().flat_map(clues).map(move |clue| (clue, index)))
        .collect();
    for change in kept.iter_mut().filter(|change| change.old.is_none()) {
        change.old = change
            .new
            .iter()
            .flat_map(clues)
            .find_map(|clue| deleted[*by_clue.get(&clue)?].take());
    }
    kept.extend(
        deleted
            .into_iter()
            .flatten()
            .map(|old| Change::new(Some(old), None)),
    );
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_and_encoding_gives_the_same_lines() {
        let utf16: Vec<u8> = "\u{feff}one\r\ntwo\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [
            b"one\ntwo".to_vec(),
            b"one\r\ntwo\r\n".to_vec(),
            b"\xef\xbb\xbfone\rtwo\r".to_vec(),
            utf16,
        ] {
            let file = File::new("f", bytes);
            assert_eq!(
                file.lines()
                    .map(|line| (line.number, line.text))
                    .collect::<Vec<_>>(),
                [(1, "one"), (2, "two")]
            );
            assert_eq!(file.lines_with(&["tw"])[0].number, 2);
        }
    }

    #[test]
    fn a_diff_ignores_line_endings_and_reads_plus_signs_as_text() -> Result<()> {
        let change = Change::new(
            Some(File::new("f", "a\r\nb\r\n")),
            Some(File::new("f", "a\n++c\0\n")),
        );
        assert_eq!(
            change
                .added_lines()?
                .iter()
                .map(|line| line.text)
                .collect::<Vec<_>>(),
            ["++c\0"]
        );
        assert_eq!(
            change
                .removed_lines()?
                .iter()
                .map(|line| line.number)
                .collect::<Vec<_>>(),
            [2]
        );
        Ok(())
    }
}
