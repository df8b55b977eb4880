//! Policies as people write them: packs, manifests, suites, the config, the lock and the embedded catalog.

pub mod baseline;
pub mod catalog;
pub mod config;
pub mod exception;
pub mod lock;
pub mod manifest;
mod pack;
pub mod pin;
pub mod remote;
pub mod skill;
pub mod source;
pub mod suite;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use crate::util::yaml::Document;
use crate::util::{paths, text};
use manifest::{Artifact, Manifest};
pub use pack::Pack;

pub const MANIFEST: &str = "manifest.yaml";

#[derive(Debug, Clone)]
pub struct Policy {
    /// The pack's folder from the repository's root, or from the catalog's.
    pub dir: String,
    pub manifest: Manifest,
    pub document: Document,
    pub pack: Pack,
}

impl Policy {
    pub fn new(dir: String, pack: Pack) -> Result<Self> {
        let file = format!("{dir}/{MANIFEST}");
        let document = Document::parse(
            &file,
            pack.get(MANIFEST)
                .with_context(|| format!("{file} is missing"))?,
        )?;
        if !document.value.is_object() {
            bail!(
                "{file}:1: a manifest is a mapping of keys such as `id` and `hook`; `chock new policy` writes an example"
            );
        }
        let manifest: Manifest = document.read()?;
        let folder = text::base_name(&dir);
        if manifest.id != folder || !is_valid_id(folder) {
            return Err(document.error(
                &["id"],
                &format!("must equal the folder's name, `{folder}`, and be {ID_RULE}"),
            ));
        }
        if pack.get("SKILL.md").is_some() {
            bail!(
                "{dir} holds both {MANIFEST} and SKILL.md; a folder is a policy or a skill, so move one"
            );
        }
        if manifest.artifact == Some(Artifact::Hook) && manifest.hook.is_none() {
            return Err(document.error(
                &["artifact"],
                "is `hook`, but there is no `hook` key, so nothing would be enforced",
            ));
        }
        Ok(Self {
            dir,
            manifest,
            document,
            pack,
        })
    }

    pub fn read(root: &Path, dir: &str) -> Result<Self> {
        Self::new(dir.to_owned(), Pack::read(&root.join(dir), dir)?)
    }

    pub fn id(&self) -> &str {
        &self.manifest.id
    }

    /// The file in `implementations/` with this stem, bash before Python, as a path from the root.
    pub fn script(&self, stem: &str) -> Option<String> {
        ["sh", "py"]
            .iter()
            .find_map(|extension| self.implementation(&format!("{stem}.{extension}")))
    }

    pub fn implementation(&self, name: &str) -> Option<String> {
        let inside = format!("implementations/{name}");
        self.pack
            .get(&inside)
            .map(|_| format!("{}/{inside}", self.dir))
    }
}

pub const ID_RULE: &str = "3 to 64 lower-case letters, digits and dashes, starting with a letter";

pub fn is_valid_id(id: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    (3..=64).contains(&id.len())
        && id.starts_with(|c: char| c.is_ascii_lowercase())
        && id.chars().all(is_allowed)
}

/// The folder of each pack below `under`, from `root`, in path order.
pub fn discover(root: &Path, under: &str) -> Result<Vec<String>> {
    let stays_inside =
        paths::resolve_links(&root.join(under)).starts_with(paths::resolve_links(root));
    if !stays_inside
        && root.join(under).ancestors().take(2).any(Path::is_symlink)
        && !paths::is_home(root)
    {
        bail!(
            "{under} leads out of the repository through a symbolic link; copy the policies into the repository instead"
        );
    }
    let mut found = Vec::new();
    let mut pending = vec![under.to_owned()];
    while let Some(dir) = pending.pop() {
        let entries = match std::fs::read_dir(root.join(&dir)) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound && dir == under => continue,
            entries => entries.with_context(|| format!("cannot list {dir}"))?,
        };
        for entry in entries {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = paths::join(&dir, &name);
            if entry.file_type()?.is_symlink() && entry.path().is_dir() {
                bail!(
                    "{path} is a symbolic link; copy the policy's files into the repository instead"
                );
            } else if entry.file_type()?.is_dir() && name != "evals" && name != ".git" {
                pending.push(path);
            } else if name == MANIFEST && dir != under {
                found.push(dir.clone());
            } else if name.eq_ignore_ascii_case("manifest.yml")
                || (name.eq_ignore_ascii_case(MANIFEST) && dir != under)
            {
                // Passing over it would leave a policy silently off.
                if !entry.path().with_file_name(MANIFEST).exists()
                    && !dir.contains("/implementations")
                {
                    bail!("{path}: a policy's manifest must be named {MANIFEST}; rename it");
                }
            }
        }
    }
    found.sort_unstable();
    Ok(found)
}

/// Every policy below `under` but those named in `except`, by id. Fails with all the faults at once.
pub fn load_all(root: &Path, under: &str, except: &[String]) -> Result<Vec<Policy>> {
    let mut dirs = discover(root, under)?;
    dirs.retain(|dir| !except.iter().any(|id| id == text::base_name(dir)));
    let mut policies = collect_all(
        dirs.par_iter()
            .map(|dir| Policy::read(root, dir))
            .collect::<Vec<_>>(),
    )?;
    policies.sort_by(|a, b| a.id().cmp(b.id()));
    let mut seen = HashSet::new();
    if let Some(twin) = policies.iter().find(|policy| !seen.insert(policy.id())) {
        return Err(twin.document.error(
            &["id"],
            "another folder has the same id; rename one of them",
        ));
    }
    Ok(policies)
}

/// As `collect`, but the error holds every failure, one a line.
pub fn collect_all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut faults) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(fault) => faults.push(format!("{fault:#}")),
        }
    }
    if faults.is_empty() {
        Ok(values)
    } else {
        bail!(faults.join("\n"))
    }
}
