//! The catalog that is built into the binary, and its presets.

use anyhow::{Context, Result};
use include_dir::{Dir, DirEntry, include_dir};
use serde::Deserialize;

use super::{Pack, Policy};
use crate::util::yaml::Document;
use crate::util::{paths, text};

static CATALOG: Dir = include_dir!("$CARGO_MANIFEST_DIR/catalog");

/// What the lock records as the source of a built-in policy.
pub const SOURCE: &str = "builtin";

#[derive(Debug, serde::Serialize, Deserialize)]
pub struct Preset {
    pub id: String,
    pub title: String,
    pub summary: String,
    pub members: Vec<String>,
}

fn folders() -> impl Iterator<Item = &'static Dir<'static>> {
    CATALOG
        .dirs()
        .flat_map(Dir::dirs)
        .filter(|dir| dir.get_file(dir.path().join(super::MANIFEST)).is_some())
}

fn id_of(dir: &'static Dir) -> &'static str {
    dir.path()
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

/// In order.
pub fn ids() -> Vec<&'static str> {
    let mut ids: Vec<&str> = folders().map(id_of).collect();
    ids.sort_unstable();
    ids
}

/// A policy's folder within the catalog, and its files.
pub fn pack(id: &str) -> Option<(String, Pack)> {
    let dir = CATALOG
        .dirs()
        .flat_map(Dir::dirs)
        .find(|dir| id_of(dir) == id)?;
    let (mut pack, mut pending) = (Pack::default(), dir.entries().iter().collect::<Vec<_>>());
    while let Some(entry) = pending.pop() {
        match entry {
            DirEntry::Dir(inner) => pending.extend(inner.entries()),
            DirEntry::File(file) => pack.insert(
                paths::slashed(file.path().strip_prefix(dir.path()).ok()?),
                file.contents(),
            ),
        }
    }
    Some((paths::slashed(dir.path()), pack))
}

/// Whether a policy is, byte for byte, the catalog's, with or without its suite.
pub fn holds(policy: &Policy) -> bool {
    is_unedited(policy.id(), &policy.pack)
}

pub fn is_unedited(id: &str, installed: &Pack) -> bool {
    let installed = installed.with_lf();
    pack(id).is_some_and(|(_, pack)| pack == *installed || without_suite(pack) == *installed)
}

/// The binary has each suite, and the made-up keys in one would trip other scanners.
pub fn without_suite(mut pack: Pack) -> Pack {
    pack.0.remove(super::suite::FILE);
    pack
}

pub fn policy(id: &str) -> Result<Policy> {
    let unknown = || {
        format!(
            "the catalog has no policy `{}`{}; `chock list` shows them all",
            text::printable(id),
            text::did_you_mean(id, ids())
        )
    };
    let (dir, pack) = pack(id).with_context(unknown)?;
    Policy::new(dir, pack)
}

pub fn policies() -> Result<Vec<Policy>> {
    ids().into_iter().map(policy).collect()
}

pub fn presets() -> Result<Vec<Preset>> {
    #[derive(Deserialize)]
    struct Presets {
        presets: Vec<Preset>,
    }
    let file = CATALOG
        .get_file("presets.yaml")
        .context("the catalog has no presets")?;
    Ok(Document::parse("presets.yaml", file.contents())?
        .read::<Presets>()?
        .presets)
}

pub fn preset(id: &str) -> Result<Preset> {
    let presets = presets()?;
    let hint = text::did_you_mean(id, presets.iter().map(|preset| preset.id.as_str()));
    let unknown = || {
        format!(
            "there is no preset `{}`{hint}; `chock list --presets` shows them all",
            text::printable(id)
        )
    };
    presets
        .into_iter()
        .find(|preset| preset.id == id)
        .with_context(unknown)
}
