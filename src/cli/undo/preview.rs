//! What a restore would change, as a diff with no secret in it.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::git::Git;
use crate::model::File;
use crate::secrets::redact;
use crate::state::undo::{Node, Part, Store, Worth};
use crate::util::text::{self, count};

/// A larger file is neither shown as a diff nor read for the guards.
const MAX_READ_BYTES: u64 = 1 << 20;

/// The file as it is and as it would be, each with no content where it is too large or is no plain file.
pub fn sides(store: &Store, top: &Path, path: &str, node: &Node) -> [Option<File>; 2] {
    let read = |file: PathBuf| {
        let found = file
            .symlink_metadata()
            .ok()
            .filter(|found| !found.is_dir())?;
        let content = (found.is_file() && found.len() <= MAX_READ_BYTES)
            .then(|| std::fs::read(&file).ok())
            .flatten();
        Some(File::new(path, content.unwrap_or_default()))
    };
    let saved = match node {
        Node::Link { target } => Some(File::new(path, target.as_str()).linking(true)),
        _ => node.hash().and_then(|hash| {
            let (mut stored, mut content) = (
                store.content(hash).ok()?.take(MAX_READ_BYTES + 1),
                Vec::new(),
            );
            stored.read_to_end(&mut content).ok()?;
            content.retain(|_| stored.limit() > 0);
            Some(File::new(path, content))
        }),
    };
    [read(top.join(path)), saved]
}

pub fn show_diff(store: &Store, part: &Part, worth: &Worth) -> Result<()> {
    let top = store.tree(&part.tree);
    let names: Vec<&str> = part.files.keys().map(String::as_str).collect();
    // A password has no shape to know it by, so what is kept out of git, or named like a secret's file, is not shown.
    let ignored = if top.join(".git").exists() {
        Git::at(&top).ignored(&names).unwrap_or_default()
    } else {
        std::collections::HashSet::new()
    };
    for (path, node) in part
        .files
        .iter()
        .filter(|(_, node)| !matches!(node, Node::Folder { .. }))
    {
        let [now, saved] = sides(store, &top, path, node);
        let is_hidden = ignored.contains(path)
            || worth.is_irreplaceable(path)
            || now.iter().chain(&saved).any(File::is_binary);
        let [old, new] = [&now, &saved].map(|side| {
            side.as_ref()
                .filter(|_| !is_hidden)
                .map(|file| redact::redact(file.text()))
                .unwrap_or_default()
        });
        let shown = text::printable(&redact::redact(path));
        if old == new {
            let verb = if now.is_none() {
                "restore"
            } else if saved.is_none() {
                "delete"
            } else {
                "replace"
            };
            say!("{verb} {shown} (its content is not shown)");
            continue;
        }
        let patch = git2::Patch::from_buffers(
            old.as_bytes(),
            Some(Path::new(&shown)),
            new.as_bytes(),
            Some(Path::new(&shown)),
            None,
        )?
        .to_buf()?;
        for line in String::from_utf8_lossy(&patch)
            .lines()
            .filter(|line| !line.starts_with("index "))
        {
            say!("{}", text::printable(&line.replace('\t', "    ")));
        }
    }
    if !part.index.is_empty() {
        say!("restore the index for {}", count(part.index.len(), "path"));
    }
    let others = Part {
        files: std::collections::BTreeMap::new(),
        index: std::collections::BTreeMap::new(),
        ..part.clone()
    }
    .names();
    others
        .iter()
        .chain(&part.head)
        .for_each(|name| say!("restore {}", text::printable(&redact::redact(name))));
    Ok(())
}
