//! Keeps memory flat while the files of one change are read.

use crate::formats::packages::Format;
use crate::model::{Change, File};

const MAX_APART_BYTES: usize = 16 << 20;
/// Text of this size is a dump or a log, and no check relates it to another file.
const LARGE_TEXT_BYTES: usize = 8 << 20;

/// Checks compare source files with each other, so those wait for the end. Binaries and dumps go out as they add up.
#[derive(Default)]
pub struct Batch {
    together: Vec<Change>,
    apart: Vec<Change>,
    apart_bytes: usize,
}

fn stands_apart(file: &File) -> bool {
    // A lock is judged with its manifest, and a wrapper's jar with its properties.
    (file.is_binary() || file.bytes().len() >= LARGE_TEXT_BYTES)
        && Format::of(&file.path).is_none()
        && !file.name().ends_with("-wrapper.jar")
}

impl Batch {
    /// Gives back the changes that are to be judged now, if any.
    pub fn push(&mut self, change: Change) -> Option<Vec<Change>> {
        let mut sides = change.old.iter().chain(&change.new);
        let bytes: usize = sides.clone().map(|file| file.bytes().len()).sum();
        if !sides.all(stands_apart) {
            self.together.push(change);
            return None;
        }
        self.apart.push(change);
        self.apart_bytes += bytes;
        (self.apart_bytes > MAX_APART_BYTES).then(|| {
            self.apart_bytes = 0;
            std::mem::take(&mut self.apart)
        })
    }

    pub fn waiting(&self) -> usize {
        self.together.len()
    }

    /// Everything that is left, by path.
    pub fn finish(&mut self) -> Vec<Change> {
        let Self {
            mut together,
            apart,
            ..
        } = std::mem::take(self);
        if !apart.is_empty() {
            together.extend(apart);
            together.sort_by(|a, b| a.path().cmp(b.path()));
        }
        together
    }
}
