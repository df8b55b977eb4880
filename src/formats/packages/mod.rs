//! Package manifests and lockfiles of every ecosystem, read into one type. A file's name picks its reader.

mod compiled;
mod drift;
pub mod go;
pub mod npm;
mod npm_locks;
pub mod python;
mod scripted;
#[cfg(test)]
mod tests;
mod yarn;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::tree::{self, Entry, Node, Unreadable};
use crate::model::File;
use crate::util::text::base_name;
pub use drift::{Drift, meets_caret};
pub use scripted::{code_lines, quoted};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ecosystem {
    Npm,
    Python,
    Cargo,
    Go,
    Ruby,
    Composer,
    Maven,
    Nuget,
    Hex,
    Pub,
    Swift,
}

impl Ecosystem {
    /// The one spelling of all those that name the same package.
    pub fn fold(self, name: &str) -> String {
        match self {
            Self::Python => name
                .to_lowercase()
                .split(['-', '_', '.'])
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join("-"),
            Self::Cargo => name.to_lowercase().replace('_', "-"),
            Self::Go | Self::Maven | Self::Hex | Self::Pub => name.to_owned(),
            _ => name.to_lowercase(),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// A registry that this file does not name.
    #[default]
    Configured,
    Registry(String),
    /// The address of the package's archive.
    Archive(String),
    Git {
        url: String,
        revision: String,
    },
    Path(String),
    /// Part of the project, or of its platform. Nothing is fetched.
    Own,
}

impl Source {
    /// From `url#revision`, where `url` may start with `git+`.
    fn git(address: &str) -> Self {
        let (url, fragment) = address.split_once('#').unwrap_or((address, ""));
        let revision = fragment
            .split('&')
            .find_map(|part| part.strip_prefix("commit="))
            .unwrap_or(fragment);
        Self::git_at(url, revision.split("::").next().unwrap_or_default())
    }

    fn git_at(url: &str, revision: &str) -> Self {
        Self::Git {
            url: url.strip_prefix("git+").unwrap_or(url).into(),
            revision: revision.into(),
        }
    }

    pub fn is_local(&self) -> bool {
        matches!(self, Self::Path(_) | Self::Own)
    }
}

/// Whether `revision` is the full name of a commit.
pub fn is_commit(revision: &str) -> bool {
    matches!(revision.len(), 40 | 64) && revision.bytes().all(|digit| digit.is_ascii_hexdigit())
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Digest {
    /// Which of the package's files it is for. Empty where the lock does not say.
    pub file: String,
    pub algorithm: String,
    pub value: String,
}

impl Digest {
    fn new(algorithm: &str, value: &str) -> Option<Self> {
        (!value.is_empty()).then(|| Self {
            file: String::new(),
            algorithm: algorithm.to_lowercase(),
            value: value.into(),
        })
    }

    /// From `sha256:hex`, `sha256=hex` or `sha512-base64`.
    fn parse(text: &str) -> Option<Self> {
        text.split_once([':', '-', '='])
            .and_then(|(algorithm, value)| Self::new(algorithm, value))
    }

    fn of_file(self, file: &str) -> Self {
        Self {
            file: file.into(),
            ..self
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Package {
    /// What is fetched, after aliases and renames.
    pub name: String,
    /// The name that the project uses for it, when that is another.
    pub alias: Option<String>,
    /// A lock's version, or a manifest's requirement.
    pub version: String,
    pub source: Source,
    /// Further addresses that it may be downloaded from.
    pub downloads: Vec<String>,
    pub digests: Vec<Digest>,
    /// The lock's own tool would have recorded a digest for it.
    pub expects_digest: bool,
    pub has_install_script: bool,
    /// The manifest's table or directive that names it.
    pub section: &'static str,
    pub line: usize,
}

impl Package {
    fn new(name: &str, version: &str, line: usize) -> Self {
        Self {
            name: name.into(),
            version: version.into(),
            line,
            ..Self::default()
        }
    }

    fn from(self, source: Source) -> Self {
        Self { source, ..self }
    }

    fn in_section(self, section: &'static str) -> Self {
        Self { section, ..self }
    }

    /// The package that is really fetched, when `name` is given and is another.
    fn renamed(self, name: &str) -> Self {
        if name.is_empty() || name == self.name {
            self
        } else {
            Self {
                alias: Some(self.name),
                name: name.into(),
                ..self
            }
        }
    }

    /// With the digests of a lock that records one for whatever it downloads.
    fn locked(self, digests: impl IntoIterator<Item = Digest>) -> Self {
        let expects_digest = matches!(
            self.source,
            Source::Configured | Source::Registry(_) | Source::Archive(_)
        );
        Self {
            digests: digests.into_iter().collect(),
            expects_digest,
            ..self
        }
    }

    pub fn declared_name(&self) -> &str {
        self.alias.as_deref().unwrap_or(&self.name)
    }
}

#[derive(Debug, Default)]
pub struct Listing {
    pub packages: Vec<Package>,
    /// The names that a JavaScript lock records as the project's own dependencies.
    pub direct: HashSet<String>,
}

impl FromIterator<Package> for Listing {
    fn from_iter<I: IntoIterator<Item = Package>>(packages: I) -> Self {
        Self {
            packages: Vec::from_iter(packages),
            direct: HashSet::new(),
        }
    }
}

pub type Read = Result<Listing, Unreadable>;

#[derive(Debug, Clone, Copy)]
pub struct Format {
    pub ecosystem: Ecosystem,
    pub is_lock: bool,
    reader: fn(&File) -> Read,
}

/// Each lockfile's name, and the manifest that it is made from.
pub const LOCKS: [(&str, &str); 15] = [
    ("package-lock.json", "package.json"),
    ("npm-shrinkwrap.json", "package.json"),
    ("bun.lock", "package.json"),
    ("yarn.lock", "package.json"),
    ("pnpm-lock.yaml", "package.json"),
    ("poetry.lock", "pyproject.toml"),
    ("pdm.lock", "pyproject.toml"),
    ("uv.lock", "pyproject.toml"),
    ("Pipfile.lock", "Pipfile"),
    ("Cargo.lock", "Cargo.toml"),
    ("go.sum", "go.mod"),
    ("Gemfile.lock", "Gemfile"),
    ("gems.locked", "gems.rb"),
    ("composer.lock", "composer.json"),
    ("packages.lock.json", "*proj"),
];

impl Format {
    /// For a file that another one includes, whatever its name.
    pub const REQUIREMENTS: Self = Self {
        ecosystem: Ecosystem::Python,
        is_lock: false,
        reader: python::requirements,
    };

    /// By the file's name, in any case.
    pub fn of(path: &str) -> Option<Self> {
        use Ecosystem::{Cargo, Composer, Go, Hex, Maven, Npm, Nuget, Pub, Python, Ruby, Swift};
        let name = base_name(path).to_ascii_lowercase();
        let (ecosystem, reader): (_, fn(&File) -> Read) =
            match (name.as_str(), name.rsplit('.').next()?) {
                ("package.json", _) => (Npm, npm::manifest),
                ("package-lock.json" | "npm-shrinkwrap.json", _) => (Npm, npm_locks::npm),
                ("bun.lock", _) => (Npm, npm_locks::bun),
                ("pnpm-lock.yaml", _) => (Npm, npm_locks::pnpm),
                ("yarn.lock", _) => (Npm, yarn::lock),
                ("pyproject.toml", _) => (Python, python::pyproject),
                ("pipfile", _) => (Python, python::pipfile),
                ("setup.cfg", _) => (Python, python::setup_cfg),
                ("setup.py", _) => (Python, scripted::setup_py),
                ("poetry.lock" | "pdm.lock" | "uv.lock", _) => (Python, python::toml_lock),
                ("pipfile.lock", _) => (Python, python::pipfile_lock),
                (_, "txt" | "in") if python::is_requirements(path) => {
                    (Python, python::requirements)
                }
                ("cargo.toml", _) => (Cargo, compiled::cargo_manifest),
                ("cargo.lock", _) => (Cargo, compiled::cargo_lock),
                ("go.mod", _) => (Go, |file| Ok(go::module(file))),
                ("go.sum", _) => (Go, go::sums),
                ("gemfile" | "gems.rb", _) | (_, "gemspec") => {
                    (Ruby, |file| Ok(scripted::gems(file)))
                }
                ("gemfile.lock" | "gems.locked", _) => (Ruby, scripted::gem_lock),
                ("composer.json", _) => (Composer, scripted::composer_manifest),
                ("composer.lock", _) => (Composer, scripted::composer_lock),
                ("pom.xml", _) => (Maven, compiled::pom),
                (_, "gradle" | "kts") if name.contains(".gradle") => {
                    (Maven, |file| Ok(compiled::gradle(file)))
                }
                (_, "toml") if name.ends_with(".versions.toml") => {
                    (Maven, compiled::gradle_catalog)
                }
                ("packages.config" | "directory.packages.props" | "directory.build.props", _)
                | (_, "csproj" | "fsproj" | "vbproj") => (Nuget, compiled::nuget_manifest),
                ("packages.lock.json", _) => (Nuget, compiled::nuget_lock),
                ("mix.exs", _) => (Hex, |file| Ok(scripted::mix(file))),
                ("pubspec.yaml", _) => (Pub, compiled::pubspec),
                ("package.swift", _) => (Swift, |file| Ok(compiled::swift(file))),
                _ => return None,
            };
        Some(Self {
            ecosystem,
            is_lock: LOCKS
                .iter()
                .any(|(lock, _)| lock.eq_ignore_ascii_case(&name)),
            reader,
        })
    }

    /// A blank file, or a link, lists nothing.
    pub fn read(self, file: &File) -> Read {
        let mut listing = if file.is_symlink || file.text().trim().is_empty() {
            Listing::default()
        } else {
            (self.reader)(file)?
        };
        // An entry with no name is no package, but what a lock fetches for it is still judged.
        listing
            .packages
            .retain(|package| self.is_lock || !package.name.is_empty());
        Ok(listing)
    }
}

fn json_object(file: &File) -> Result<Node<'_>, Unreadable> {
    Some(tree::json(file.text())?)
        .filter(Node::is_map)
        .ok_or_else(|| Unreadable::new(1, "not a JSON object"))
}

/// The documents of a lock, which its tool writes with no alias and no key twice.
fn plain_yaml(file: &File) -> Result<Vec<Node<'_>>, Unreadable> {
    let yaml = tree::yaml(file.text())?;
    let repeated = yaml
        .documents
        .iter()
        .flat_map(Node::repeated_keys)
        .next()
        .map(|entry| (entry.line, "a repeated key"));
    let stray = yaml
        .documents
        .iter()
        .find(|root| !root.is_map())
        .map(|root| (root.line, "not a mapping"));
    match yaml
        .first_alias
        .map(|line| (line, "a YAML alias"))
        .or(repeated)
        .or(stray)
    {
        Some((line, reason)) => Err(Unreadable::new(line, reason)),
        None => Ok(yaml.documents),
    }
}

/// A JSON object's entries, where the last of a repeated key wins.
fn last_entries<'n>(node: &'n Node<'n>) -> Vec<&'n Entry<'n>> {
    let mut seen = HashSet::new();
    let mut entries: Vec<_> = node
        .entries()
        .iter()
        .rev()
        .filter(|entry| seen.insert(&*entry.key))
        .collect();
    entries.reverse();
    entries
}

fn values<'n>(node: &'n Node<'n>) -> impl Iterator<Item = &'n Node<'n>> {
    node.entries().iter().map(|entry| &entry.node)
}
