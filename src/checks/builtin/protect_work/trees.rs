//! Which of the repository's work trees a path lies in. Paths here are absolute, with `/`.

use std::path::Path;

use crate::git::Git;
use crate::util::paths;
use crate::util::text::base_name;

pub struct Trees {
    /// The git folder that they share.
    pub common: String,
    /// The top of the one that the agent works in.
    pub here: String,
}

/// As `paths::real`, but a link at the end is the link itself.
pub fn unfollowed(path: &str) -> String {
    match paths::folder(path) {
        "" => path.to_owned(),
        folder => paths::join(&paths::real(folder), base_name(path)),
    }
}

/// `f`, `d` or `l`, as `find` names them. Nothing for what is absent, or is no file, folder or link.
pub fn kind_at(path: &str) -> Option<char> {
    kind_of(Path::new(path).symlink_metadata().ok()?.file_type())
}

pub fn kind_of(found: std::fs::FileType) -> Option<char> {
    [
        (found.is_symlink(), 'l'),
        (found.is_dir(), 'd'),
        (found.is_file(), 'f'),
    ]
    .into_iter()
    .find_map(|(holds, kind)| holds.then_some(kind))
}

impl Trees {
    pub fn of(git: &Git) -> Option<Self> {
        Some(Self {
            common: paths::slashed(&git.common_dir()?),
            here: paths::real(&paths::slashed(paths::git_root(&git.root)?)),
        })
    }

    fn common_of(top: &str) -> Option<String> {
        Path::new(top)
            .join(".git")
            .exists()
            .then(|| Git::at(top).common_dir())
            .flatten()
            .map(|dir| paths::slashed(&dir))
    }

    /// The main tree, a linked one or a submodule. Git is never run in any other repository, whose config could run anything.
    pub fn is_top(&self, folder: &str) -> bool {
        folder == self.here
            || Self::common_of(folder)
                .is_some_and(|common| paths::below(&self.common, &common).is_some())
    }

    pub fn is_submodule(&self, top: &str) -> bool {
        top != self.here && Self::common_of(top).is_some_and(|common| common != self.common)
    }

    /// A repository of another origin inside one of the trees counts as plain files of that tree.
    pub fn top_of(&self, path: &str) -> Option<String> {
        let itself = Some(path).filter(|path| kind_at(path) == Some('d'));
        itself
            .into_iter()
            .chain(paths::folders_above(path))
            .find(|folder| !folder.is_empty() && self.is_top(folder))
            .map(str::to_owned)
    }

    /// The tree that git finds from this folder, if it is one of them.
    pub fn found_from(&self, folder: &str) -> Option<String> {
        Some(paths::slashed(paths::git_root(Path::new(folder))?)).filter(|top| self.is_top(top))
    }

    /// The tops of the linked trees.
    pub fn linked(&self) -> Vec<String> {
        let records = std::fs::read_dir(Path::new(&self.common).join("worktrees"))
            .into_iter()
            .flatten()
            .flatten();
        let top_in = |record: std::fs::DirEntry| {
            let link = std::fs::read_to_string(record.path().join("gitdir")).ok()?;
            Some(paths::real(paths::folder(&paths::join(
                &paths::slashed(&record.path()),
                link.trim(),
            ))))
        };
        records.filter_map(top_in).collect()
    }
}
