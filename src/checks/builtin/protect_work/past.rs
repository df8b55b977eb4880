//! What the earlier commands of the same line have done.

use crate::shell::Word;
use crate::shell::harm::Extent;
use crate::util::paths;

/// A file or folder that was copied or moved.
pub struct Carried {
    pub from: String,
    pub to: String,
    pub is_move: bool,
    /// A later command destroys it where it went.
    pub is_destroyed: bool,
}

/// The files of some extent at or below an absolute path.
#[derive(Clone)]
pub struct Selection {
    pub under: String,
    pub extent: Extent,
}

/// A stash that the line itself makes.
pub struct NewStash {
    pub holds: Vec<Selection>,
    /// Its changes are back in the tree.
    pub is_applied: bool,
}

#[derive(Default)]
pub struct Past {
    pub carried: Vec<Carried>,
    pub added: Vec<Selection>,
    pub committed: Vec<Selection>,
    /// The branch that those were committed on, if the line checked it out.
    pub committed_on: Option<String>,
    /// Absolute paths whose staged versions are now in the work tree alone.
    pub unstaged: Vec<String>,
    /// Where a reset that kept the files has moved the branch.
    pub uncommitted_to: Option<Word>,
    pub stashes: Vec<NewStash>,
    /// How many of the stashes that were there before have been popped or dropped from the top.
    pub stashes_gone: usize,
    pub is_top_stash_applied: bool,
    /// The last of those was popped, so only the work tree has its changes.
    pub has_popped: bool,
    /// The branch that the line has checked out.
    pub branch: Option<String>,
    /// Revisions that it has merged, pushed or named again.
    pub kept: Vec<String>,
}

impl Past {
    /// The widest extent by which a commit or a stash of this line has put the file somewhere safe.
    pub fn set_aside(&self, file: &str) -> Option<Extent> {
        let stashed = self
            .stashes
            .iter()
            .filter(|stash| !stash.is_applied)
            .flat_map(|stash| &stash.holds);
        self.committed
            .iter()
            .chain(stashed)
            .filter(|taken| paths::below(&taken.under, file).is_some())
            .map(|taken| taken.extent)
            .max()
    }

    pub fn has_added(&self, file: &str) -> bool {
        self.added
            .iter()
            .any(|taken| paths::below(&taken.under, file).is_some())
    }

    /// Which of `carried` took the file elsewhere.
    pub fn carriers_of(&self, file: &str) -> Vec<usize> {
        (0..self.carried.len())
            .filter(|index| paths::below(&self.carried[*index].from, file).is_some())
            .collect()
    }
}
