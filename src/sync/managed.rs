//! A file that chock shares with the user: how to put our part in, and how to take it out again.

use anyhow::{Result, anyhow, ensure};

use super::block::Block;
use super::edit::Edits;
use super::json;

type Rewrite = Box<dyn Fn(&str) -> Result<String> + Send + Sync>;

pub struct Managed {
    /// From the root, or absolute.
    pub path: String,
    pub wanted: bool,
    pub executable: bool,
    /// The text with our part in it and current. The text of a file that does not exist is empty.
    pub add: Rewrite,
    pub remove: Rewrite,
}

impl Managed {
    pub fn new(
        path: impl Into<String>,
        wanted: bool,
        add: impl Fn(&str) -> Result<String> + Send + Sync + 'static,
        remove: impl Fn(&str) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            path: path.into(),
            wanted,
            executable: false,
            add: Box::new(add),
            remove: Box::new(remove),
        }
    }

    /// A block at the end of the file.
    pub fn block(path: impl Into<String>, wanted: bool, block: Block) -> Self {
        let removed = block.clone();
        Self::new(
            path,
            wanted,
            move |text| block.add(text, None),
            move |text| removed.remove(text),
        )
    }

    /// Entries in a JSON file. `ours` is a whole file that holds nothing else.
    pub fn json(path: impl Into<String>, wanted: bool, ours: serde_json::Value) -> Self {
        Self::new(
            path,
            wanted,
            move |text| json::add_entries(text, &ours),
            json::remove_entries,
        )
    }

    /// A file that is ours whole, known by a marker in its first lines.
    pub fn whole(
        path: impl Into<String>,
        wanted: bool,
        marker: &'static str,
        content: String,
    ) -> Self {
        let is_ours = move |text: &str| text.lines().take(2).any(|line| line.contains(marker));
        let executable = content.starts_with("#!");
        let add = move |text: &str| {
            ensure!(
                text.trim().is_empty() || is_ours(text),
                "1: this file is not chock's, so it was left untouched; move it, or call chock from it"
            );
            Ok(if text.replace("\r\n", "\n") == content && !executable {
                text.to_owned()
            } else {
                content.clone()
            })
        };
        Self {
            executable,
            ..Self::new(path, wanted, add, move |text| {
                Ok(if is_ours(text) {
                    String::new()
                } else {
                    text.to_owned()
                })
            })
        }
    }

    /// Errors from a rewrite start with a line number.
    fn named(&self, result: Result<String>) -> Result<String> {
        result.map_err(|cause| anyhow!("{}:{cause:#}", self.path))
    }

    pub fn reconcile(&self, edits: &mut Edits) -> Result<()> {
        if self.wanted {
            let current = edits.text(&self.path)?;
            let text = self.named((self.add)(current.as_deref().unwrap_or_default()))?;
            if current.as_ref() != Some(&text)
                && current
                    .as_ref()
                    .is_none_or(|current| (self.remove)(current).is_ok_and(|bare| bare == *current))
            {
                edits.originals.insert(self.path.clone(), current);
            }
            return edits.write(&self.path, text.as_bytes(), self.executable);
        }
        let Some(current) = edits.text(&self.path).ok().flatten() else {
            return Ok(());
        };
        // A file with no trace of chock is none of our business, whatever state it is in.

        let bare = if has_trace(&current) {
            self.named((self.remove)(&current))?
        } else {
            current.clone()
        };
        // Where the user has changed nothing since, their very bytes come back, even those that adding had to reformat.
        let is_unchanged = |original: &Option<String>| {
            let added = (self.add)(original.as_deref().unwrap_or_default());
            added.is_ok_and(|added| {
                added == current
                    || (self.remove)(&added).is_ok_and(|text| text == bare && bare != current)
            })
        };
        let original = edits
            .originals
            .get(&self.path)
            .cloned()
            .filter(is_unchanged);
        // Another part of chock's may share the file, and will need its original.
        if original.is_some() || !has_trace(&bare) {
            edits.originals.remove(&self.path);
        }
        let restored = match original {
            Some(original) => original,
            None if bare == current => return Ok(()),
            None => Some(bare).filter(|text| !text.is_empty()),
        };
        if let Some(text) = restored {
            return edits.write(&self.path, text.as_bytes(), false);
        }
        let target = edits.locate(&self.path, true)?;
        edits.delete(&crate::util::paths::slashed(&target))
    }
}

fn has_trace(text: &str) -> bool {
    [
        ".chock/bin/",
        "chock >>>",
        "<!-- chock:",
        "agentseam",
        "by chock",
        " --chock",
        "\"command\": \"chock\"",
        "\"gateway\"",
    ]
    .iter()
    .any(|trace| text.contains(trace))
}
