//! What a command would destroy, as far as its words tell. Whether anything of worth is there is for a check to ask.

mod files;
mod git;
mod names;
mod search;

use crate::shell::{Command, CommandLine, Place, Syntax, Word};
use crate::util::globs::Glob;
use crate::util::paths;
use crate::util::text::base_name;
pub use git::{Content, Extent, GitAct, Rewind};
pub use names::handed;
pub use search::{Entry, Search};

#[derive(Debug)]
pub enum Harm {
    Delete(Vec<Target>),
    /// All that the file held gives way to other content.
    Replace(Target),
    /// Changed in place, or perhaps not at all.
    Edit(Target),
    Carry(Carry),
    /// `dir` is where git runs.
    Git {
        dir: Target,
        act: GitAct,
    },
}

/// A copy or a move.
#[derive(Debug)]
pub struct Carry {
    pub from: Target,
    pub to: Target,
    /// `to` is the folder that it lands in, under the name that it has.
    pub is_into: bool,
    pub is_move: bool,
    pub clobbers: Clobbers,
}

/// Whether a copy or a move replaces a file that is in its way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clobbers {
    Never,
    /// The line looks first whether one is there, or the program asks.
    Unlikely,
    Always,
}

#[derive(Debug, Clone)]
pub struct Target {
    /// As typed.
    pub word: Word,
    /// As `Command::path` resolves it.
    pub path: String,
    /// False when only running the line would tell the path.
    pub is_known: bool,
    pub pick: Pick,
}

/// Which files at or below a target's path are meant.
#[derive(Debug, Clone)]
pub enum Pick {
    /// The path itself, unless it is a folder.
    File,
    Tree,
    /// What a search selects, and with `is_recursive` all that lies in a folder which it selects.
    Found {
        search: Search,
        is_recursive: bool,
    },
    /// What a mirror's source lacks, apart from the excluded names.
    Unmatched {
        source: String,
        excluded: Vec<String>,
    },
    /// Some of them, and nothing tells which.
    Any,
}

impl Target {
    pub fn new(command: &Command, word: &Word, pick: Pick) -> Self {
        let mut word = word.clone();
        // PowerShell's cmdlets expand wildcards themselves, quoted or not.
        word.is_glob |= command.syntax != Syntax::Posix && word.text.contains(['*', '?']);
        // `!(keep)` may match whatever `*` does.
        if let Some(start) = word.text.find("!(").filter(|_| word.is_literal()) {
            word.text.replace_range(start.., "*");
            word.is_glob = true;
        }
        let path = command.path(&word);
        let is_open = (!word.is_literal() && path.contains('$'))
            || (command.syntax == Syntax::Cmd && path.contains('%'));
        Self {
            is_known: paths::is_absolute(&path) && !is_open,
            word,
            path,
            pick,
        }
    }

    /// An absolute path with nothing in it to expand.
    pub fn at(path: &str, pick: Pick) -> Self {
        Self {
            word: Word::literal(path),
            path: path.to_owned(),
            is_known: true,
            pick,
        }
    }

    fn unknown(shown: &str) -> Self {
        Self {
            is_known: false,
            ..Self::at(shown, Pick::Any)
        }
    }
}

/// In the order in which they would happen. Files of other machines and of containers are not followed.
pub fn of(line: &CommandLine, command: &Command) -> Vec<Harm> {
    if command.launches || command.place != Place::Local {
        return Vec::new();
    }
    let mut harms = files::redirected(line, command);
    if command.is("git") {
        harms.extend(git::of(line, command));
    } else {
        harms.extend(files::of(line, command));
    }
    harms
}

/// What git keeps history and settings in. Other tools' folders beside them, and git's own locks, are not.
const VITAL_TO_GIT: [&str; 13] = [
    "HEAD",
    "index",
    "objects",
    "refs",
    "packed-refs",
    "reftable",
    "logs",
    "config",
    "worktrees",
    "modules",
    "lfs",
    "shallow",
    "hooks",
];

/// Whether `inner`, the target's path from a git folder, is or may be something that git cannot do without.
pub fn is_vital_to_git(inner: &str, target: &Target) -> bool {
    let first = inner.split('/').next().unwrap_or_default();
    let takes_only_locks = match &target.pick {
        Pick::Found { search, .. } => {
            VITAL_TO_GIT.iter().all(|path| {
                !search
                    .meets(Entry {
                        path,
                        depth: 1,
                        kind: 'f',
                    })
                    .may_select
            }) && search
                .meets(Entry {
                    path: "index.lock",
                    depth: 1,
                    kind: 'f',
                })
                .may_select
        }
        _ => base_name(inner).rsplit('.').next() == Some("lock"),
    };
    !takes_only_locks
        && (inner.is_empty()
            || VITAL_TO_GIT
                .iter()
                .any(|name| Glob::matches_once(first, name)))
}
