//! What a file's name says of its worth. These are the params of protect-work.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::util::text::base_name;
use crate::util::words::WordGlobs;
use crate::util::words::Words;

/// A tool leaves one of these in a folder that it can make again.
const CACHE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Worth {
    /// Folders that a tool makes again, unless git tracks a file in them.
    rebuildable: WordGlobs,
    /// Untracked files that a tool makes again.
    rebuildable_files: WordGlobs,
    /// Folders and files that a tool makes again only where git ignores them.
    rebuildable_if_ignored: WordGlobs,
    /// Untracked files and folders that are saved, and never asked about.
    disposable: WordGlobs,
    /// Files that are asked about even when they are only overwritten.
    irreplaceable: WordGlobs,
    /// The exceptions among those.
    templates: WordGlobs,
    /// Rules that judge the same commands by their spelling, each as `policy/rule`. A known loss replaces them.
    pub replaces: Words,
}

impl Worth {
    pub fn is_rebuildable_folder(&self, name: &str) -> bool {
        self.rebuildable.matches(name)
    }

    pub fn is_cache_mark(name: &str) -> bool {
        CACHE_MARKS.contains(&name)
    }

    pub fn is_marked_as_cache(folder: &Path) -> bool {
        CACHE_MARKS.iter().any(|mark| folder.join(mark).exists())
    }

    pub fn is_rebuildable_file(&self, path: &str) -> bool {
        // The hooks write these themselves.
        self.rebuildable_files.matches(base_name(path))
            || [".chock/log/", ".chock/state/"]
                .iter()
                .any(|own| path.contains(own))
    }

    pub fn is_rebuildable_if_ignored(&self, name: &str) -> bool {
        self.rebuildable_if_ignored.matches(name) || self.rebuildable.matches(name)
    }

    pub fn is_disposable(&self, path: &str) -> bool {
        path.split('/').any(|name| self.disposable.matches(name))
    }

    pub fn is_irreplaceable(&self, path: &str) -> bool {
        let name = base_name(path).to_lowercase();
        self.irreplaceable.matches(&name) && !self.templates.matches(&name)
    }
}
