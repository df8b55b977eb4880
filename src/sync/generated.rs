//! Tells chock's own output from anyone's work, so that adopting chock never trips chock.
//!
//! A file counts only when it is what `sync` or the catalog gives, layout aside; a path alone excuses nothing.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::formatters::means_the_same;
use super::managed::Managed;
use super::{Options, managers};
use crate::agents::AGENTS;
use crate::compile::{Project, index};
use crate::model::{Change, File};
use crate::policy::config::Config;
use crate::policy::suite;
use crate::policy::{Pack, catalog, skill};
use crate::util::{paths, text};

const SHARED_NAMES: &str = "AGENTS.md .mcp.json mcp.json gitlab-ci.yml .gitlab-ci.yml copilot-setup-steps.yml environment.json .prettierignore biome.jsonc .gitignore .gitattributes .aider.conf.yml chock.yml lefthook.yml lefthook.yaml .pre-commit-config.yaml";

pub struct Generated {
    root: PathBuf,
    /// Each is worked out only when a change touches such a path, and is empty when the policies do not compile.
    owned: OnceLock<BTreeMap<String, String>>,
    shared: OnceLock<Vec<Managed>>,
    packs: Mutex<HashMap<String, Pack>>,
}

impl Generated {
    pub fn in_repository(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            owned: OnceLock::new(),
            shared: OnceLock::new(),
            packs: Mutex::default(),
        }
    }

    fn owned(&self) -> &BTreeMap<String, String> {
        self.owned.get_or_init(|| {
            let project = Project::load(&self.root)
                .ok()
                .filter(|_| paths::is_adopted(&self.root));
            let files = project
                .and_then(|project| project.compile().ok())
                .map(|output| output.files);
            files
                .into_iter()
                .flat_map(|files| super::own_files(&self.root, files))
                .collect()
        })
    }

    /// These follow from the config alone, so an edit to `.gitignore` compiles nothing.
    fn shared(&self) -> &[Managed] {
        self.shared.get_or_init(|| {
            let config = Config::load(&self.root)
                .ok()
                .filter(|_| paths::is_adopted(&self.root));
            let options = Options {
                ci: super::workflow::Host::installed(&self.root),
                cloud: config
                    .as_ref()
                    .is_some_and(|config| config.settings.pin.is_some()),
                ..Options::default()
            };
            config
                .and_then(|config| super::shared_files(&self.root, &config, options).ok())
                .unwrap_or_default()
        })
    }

    pub fn explains(&self, change: &Change) -> bool {
        let path = change.path();
        let new = change.new.as_ref().map(File::bytes);
        if super::is_owned(path) {
            let files = self.owned();
            return match (files.get(path), new) {
                (Some(ours), Some(new)) => means_the_same(path, ours.as_bytes(), new),
                (ours, new) => files.contains_key(index::FILE) && ours.is_none() && new.is_none(),
            };
        }
        if let Some((id, name)) =
            paths::below(paths::POLICIES, path).and_then(|rest| rest.split_once('/'))
        {
            let mut packs = self.packs.lock().unwrap_or_else(PoisonError::into_inner);
            let pack = packs
                .entry(id.to_owned())
                .or_insert_with(|| catalog::pack(id).map(|(_, pack)| pack).unwrap_or_default());
            // A slim repository drops its copy of a suite that the catalog has.
            let dropped = change
                .old
                .as_ref()
                .filter(|_| name == suite::FILE)
                .map(File::bytes);
            return new
                .or(dropped)
                .is_some_and(|bytes| pack.get(name) == Some(bytes));
        }
        if path == paths::CONFIG {
            return change.old.is_none()
                && change.new.as_ref().is_some_and(|config| {
                    crate::policy::config::is_as_first_written(config.text())
                });
        }
        if paths::below(paths::SKILLS, path) == Some(&format!("{}/SKILL.md", skill::AUTHORING.0)) {
            return new == Some(skill::AUTHORING.1.as_bytes());
        }
        may_be_shared(path)
            && self
                .shared()
                .iter()
                .filter(|file| file.path == path)
                .any(|file| is_our_edit(file, change))
    }
}

fn may_be_shared(path: &str) -> bool {
    let is_agents = |agent: &crate::agents::Agent| {
        agent.instructions == Some(path)
            || agent
                .hooks
                .is_some_and(|hooks| path.starts_with(hooks.file))
    };
    text::listed(SHARED_NAMES, text::base_name(path))
        || path.contains(managers::HUSKY)
        || AGENTS.iter().any(is_agents)
}

/// Whether the change is exactly what `sync` makes of the old version.
fn is_our_edit(file: &Managed, change: &Change) -> bool {
    let text = |version: &Option<File>| {
        version
            .as_ref()
            .map(|version| version.text().replace("\r\n", "\n"))
            .unwrap_or_default()
    };
    let rewrite = if file.wanted { &file.add } else { &file.remove };
    rewrite(&text(&change.old)).is_ok_and(|expected| {
        means_the_same(
            &file.path,
            expected.as_bytes(),
            text(&change.new).as_bytes(),
        )
    })
}
