//! Whether a read of a path would give a secret away: by its name, by where it leads, and by what it holds.

use std::cell::Cell;
use std::path::Path;

use super::BlockSecretStoreReads;
use super::sieve::Sieve;
use crate::check::Context;
use crate::secrets::{generated, held, nearby};
use crate::shell::{Access, MAX_PATH_BYTES, Origin, Reach, Wildcards};
use crate::util::globs::Glob;
use crate::util::paths;
use crate::util::text::{base_name, extension, listed};

const MAX_ENTRIES: usize = 1024;
/// Composer's logins. Below the top of a repository the name is more often that of a translation.
const TOP_SETTINGS: &str = "auth.json";

/// A rule, and the word to quote.
pub type Found = (&'static str, String);

/// How many costly questions one line may ask. Past it, names alone decide and every output counts as shown.
pub struct Budget(Cell<usize>);

impl Default for Budget {
    fn default() -> Self {
        Self(Cell::new(512))
    }
}

impl Budget {
    pub fn spend(&self) -> bool {
        self.0.replace(self.0.get().saturating_sub(1)) > 0
    }
}

/// Names are as `Origin::name_of` spells them.
impl BlockSecretStoreReads {
    fn is_public(&self, name: &str) -> bool {
        self.public_files.holds(base_name(name), Wildcards::Literal)
    }

    pub(super) fn is_secret(&self, name: &str, wildcards: Wildcards) -> bool {
        let file = base_name(name);
        let in_store = || {
            self.stores.holds(name, wildcards) && !self.not_stores.holds(name, Wildcards::Literal)
        };
        let in_browser = || {
            name.starts_with('~')
                && self.browser_profiles.holds(name, wildcards)
                && self.browser_files.holds(file, Wildcards::Broad)
        };
        (self.secret_files.holds(file, wildcards) || in_store() || in_browser())
            && !self.is_public(name)
    }

    fn is_history(&self, name: &str) -> bool {
        name.starts_with("~/.")
            && self.histories.holds(name, Wildcards::Literal)
            && !self.not_stores.holds(name, Wildcards::Literal)
    }

    fn is_settings_name(&self, file: &str) -> bool {
        let file = file.to_ascii_lowercase();
        self.settings_files.has_name(&file) && !self.is_public(&file)
    }

    pub(super) fn is_settings(&self, name: &str) -> bool {
        (self.settings_files.rest_of(name, Wildcards::Literal) == Some("") || name == TOP_SETTINGS)
            && !self.is_public(name)
    }

    fn holds_a_store(&self, origin: &Origin, path: &str, name: &str) -> bool {
        let is_profile = || {
            self.browser_profiles
                .rest_of(name, Wildcards::Literal)
                .is_some_and(|rest| !rest.contains('/'))
        };
        paths::below(path, &origin.home).is_some()
            || listed("/home /users c:/users", name)
            || (name.starts_with('~')
                && !self.not_stores.holds(name, Wildcards::Literal)
                && (self.stores.lies_below(name, Wildcards::Literal)
                    || self.browser_profiles.lies_below(name, Wildcards::Literal)
                    || is_profile()))
    }
}

pub struct Reader<'a> {
    pub lists: &'a BlockSecretStoreReads,
    pub origin: &'a Origin,
    /// Its paths are on this machine's disk.
    pub is_local: bool,
    pub cx: &'a Context,
    pub budget: &'a Budget,
}

impl Reader<'_> {
    pub(super) fn on_disk<'p>(&self, path: &'p str) -> Option<&'p Path> {
        let is_known = self.is_local && paths::is_absolute(path) && path.len() <= MAX_PATH_BYTES;
        (is_known && self.budget.spend()).then(|| Path::new(path))
    }

    /// `sieve` tells what the model would see of it, and is asked only when that matters.
    pub fn read(&self, access: &Access, sieve: &dyn Fn() -> Sieve) -> Option<Found> {
        let wildcards = if access.word.is_glob {
            Wildcards::Telling
        } else {
            Wildcards::Literal
        };
        let linked = || {
            let real = paths::slashed(&self.on_disk(&access.path)?.canonicalize().ok()?);
            (real != access.path)
                .then(|| self.at(&real, &access.reach, Wildcards::Literal, sieve))?
        };
        let rule = self
            .at(&access.path, &access.reach, wildcards, sieve)
            .or_else(linked);
        let by_path = rule.map(|rule| (rule, access.word.text.clone()));
        by_path
            .or_else(|| {
                access
                    .word
                    .is_glob
                    .then(|| self.among_matches(&access.path, sieve))?
            })
            .or_else(|| {
                (access.reach == Reach::Tree).then(|| self.in_search(&access.path, sieve))?
            })
    }

    /// A glob such as `deploy/*` says too little by itself, so the settings files that it matches are looked into.
    fn among_matches(&self, path: &str, sieve: &dyn Fn() -> Sieve) -> Option<Found> {
        let (folder, glob) = path.rsplit_once('/')?;
        let entries = self
            .on_disk(folder)?
            .read_dir()
            .ok()?
            .flatten()
            .take(MAX_ENTRIES);
        let mut names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let shown = names.find(|name| {
            let path = format!("{folder}/{name}");
            let gives_away = |text: String| self.gives_away(&path, Some(&text), &sieve());
            (glob.starts_with('.') || !name.starts_with('.'))
                && self.lists.is_settings_name(name)
                && Glob::matches_once(glob, name)
                && held::read(Path::new(&path)).is_some_and(gives_away)
        });
        shown.map(|name| ("secret-file", name))
    }

    fn at(
        &self,
        path: &str,
        reach: &Reach,
        wildcards: Wildcards,
        sieve: &dyn Fn() -> Sieve,
    ) -> Option<&'static str> {
        let (lists, name) = (self.lists, self.origin.name_of(path));
        let selects_secret = |glob: &String| {
            lists.is_secret(
                &format!("{name}/{}", glob.to_lowercase()),
                Wildcards::Telling,
            )
        };
        let rule = match reach {
            Reach::Named(globs) if !globs.is_empty() => {
                globs.iter().any(selects_secret).then_some("secret-file")?
            }
            _ if lists.is_settings(&name) => {
                let on_disk = self.on_disk(path);
                // `.env` is also a name for Python's virtual environments.
                let is_folder = *reach == Reach::Tree && on_disk.is_some_and(Path::is_dir);
                let text = on_disk.and_then(held::read);
                return (!is_folder && self.gives_away(path, text.as_deref(), &sieve()))
                    .then_some("secret-file");
            }
            _ if lists.is_secret(&name, wildcards) => {
                (!self.shows_plain_settings(path, &name, &sieve())).then_some("secret-file")?
            }
            _ if lists.is_history(&name) => "history",
            Reach::Tree if lists.holds_a_store(self.origin, path, &name) => "folder-of-stores",
            _ if name.starts_with("/proc/") && name.ends_with("/environ") => "environment",
            _ => return None,
        };
        (!matches!(sieve(), Sieve::Nothing)).then_some(rule)
    }

    /// As `grep current-context ~/.kube/config` does. Files such as `.netrc` have a whole login on each line.
    fn shows_plain_settings(&self, path: &str, name: &str, sieve: &Sieve) -> bool {
        let shows_secret = |text: String| {
            let spans: Vec<_> = held::find(&text).into_iter().map(|it| it.span).collect();
            sieve.shows_any(&text, &spans)
        };
        let file = base_name(name);
        matches!(sieve, Sieve::Lines(query) if query.names_plain_settings())
            && (listed("config credentials", file)
                || listed("json yml yaml toml", &extension(file)))
            && !self
                .on_disk(path)
                .and_then(held::read)
                .is_some_and(shows_secret)
    }

    /// For a settings file, and its text when that could be read.
    pub(super) fn gives_away(&self, path: &str, text: Option<&str>, sieve: &Sieve) -> bool {
        let is_named = self
            .lists
            .is_secret(&self.origin.name_of(path), Wildcards::Literal);
        let Some(text) = text else {
            return is_named && sieve.may_show_values();
        };
        let mut spans: Vec<_> = held::find(text)
            .into_iter()
            .map(|found| found.span)
            .collect();
        // Under a name that promises no secret, it takes a more telling value.
        if !is_named {
            spans.retain(|span| held::is_distinct(&text[span.clone()]));
            if let Some(tracked) = self.unchanged(path, text).filter(|_| !spans.is_empty()) {
                spans.retain(|span| {
                    !nearby::is_fixture(tracked) && generated::looks_random(&text[span.clone()])
                });
            }
        }
        sieve.shows_any(text, &spans)
    }

    /// The path from the repository's root, when HEAD has this very text there.
    fn unchanged<'p>(&self, path: &'p str, text: &str) -> Option<&'p str> {
        let is_same = |path: &&str| {
            self.cx
                .committed(path)
                .ok()
                .flatten()
                .is_some_and(|file| file.text().lines().eq(text.lines()))
        };
        paths::below(&self.origin.root, path).filter(is_same)
    }

    /// A search of a folder whose output would hold a secret's line.
    pub(super) fn in_search(&self, folder: &str, sieve: &dyn Fn() -> Sieve) -> Option<Found> {
        let sieve = sieve();
        let Sieve::Lines(query) = &sieve else {
            return None;
        };
        let is_settings = |name: &str| self.lists.is_settings_name(name);
        let mut files = nearby::files(self.on_disk(folder)?, is_settings).into_iter();
        let shown = files.find(|file| {
            let path = paths::slashed(file);
            let gives_away = |text: String| self.gives_away(&path, Some(&text), &sieve);
            query.takes(folder, &path)
                && held::read(file).is_some_and(gives_away)
                && !(query.skips_ignored && self.cx.git.ignores(file))
        })?;
        let shown = paths::slashed(&shown);
        Some((
            "secret-in-search",
            paths::below(&self.origin.root, &shown)
                .unwrap_or(&shown)
                .to_owned(),
        ))
    }
}
