//! The hooks, dependencies and commands of a `package.json`, and the files that its hooks run.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::{Hook, Hooks};
use crate::check::{Context, Hit, Hits};
use crate::formats::packages::{self, Format, Source};
use crate::formats::tree::{self, Node};
use crate::model::{Change, File, Point, Verdict};
use crate::shell::{self, CommandLine};
use crate::util::list::List;
use crate::util::paths;
use crate::util::text::{self, extension, listed};
use crate::util::words::Words;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Npm {
    hooks: Words,
    /// Whole `prepare` scripts that pass.
    harmless_prepare: List<String>,
    /// Programs that run the file that they are given.
    runners: Words,
    /// Of the files that a hook may run.
    extensions: Words,
    system_commands: Words,
}

/// Whether `path`, from the folder `dir`, ends up above where `dir` starts.
fn leaves(dir: &str, path: &str) -> bool {
    let target = paths::join(dir, &path.replace('\\', "/"));
    paths::below("..", &target).is_some() || paths::is_absolute(&target) || path.starts_with('~')
}

impl Npm {
    pub fn may_run(&self, extension: &str) -> bool {
        extension.is_empty() || self.extensions.has(extension)
    }

    fn scripts(&self, root: &Node) -> Vec<Hook> {
        let entries = root
            .all("scripts")
            .flat_map(Node::entries)
            .filter(|entry| self.hooks.has(&entry.key));
        let hooks = entries.map(|entry| {
            Hook::new(
                "npm-lifecycle",
                &entry.key,
                entry.node.text().trim(),
                entry.line,
            )
            .shell()
        });
        hooks
            .filter(|hook| {
                !(hook.text.is_empty()
                    || hook.entry == "prepare" && self.harmless_prepare.has(&hook.text))
            })
            .collect()
    }

    pub(super) fn hooks(&self, file: &File, cx: &Context) -> Hooks {
        let (root, dir) = (tree::json(file.text())?, paths::folder(&file.path));
        let mut hooks = self.scripts(&root);
        for package in Format::of(&file.path)
            .map(|format| format.read(file))
            .transpose()?
            .unwrap_or_default()
            .packages
        {
            let hook = |rule, text: &str| Hook::new(rule, &package.name, text, package.line);
            hooks.extend(match &package.source {
                Source::Git { revision, .. } if packages::is_commit(revision) => None,
                Source::Git { .. } | Source::Archive(_) => {
                    Some(hook("npm-git-url-dep", &package.version).refused_if(true))
                }
                Source::Path(path) => leaves(dir, path).then(|| hook("npm-path-dep", path)),
                _ => None,
            });
        }
        for bin in root.all("bin") {
            let single = bin
                .as_str()
                .map(|target| (text::base_name(root.get("name").text()), target, bin.line));
            let commands = bin
                .entries()
                .iter()
                .map(|entry| (&*entry.key, entry.node.text(), entry.line))
                .chain(single);
            let shadowing = commands.filter(|(name, target, _)| {
                self.system_commands
                    .has(&text::base_name(name).to_lowercase())
                    || leaves("", target)
            });
            hooks.extend(
                shadowing.map(|(name, target, line)| Hook::new("npm-bin", name, target, line)),
            );
        }
        let gypfile = root.get("gypfile");
        if gypfile.flag() == Some(true) && !has_native_code(&cx.root().join(dir)) {
            hooks.push(Hook::new("gyp-no-native", "gypfile", "", gypfile.line).refused_if(true));
        }
        Ok(hooks)
    }

    /// Every path that a hook of the manifest in `dir` may mean by what it runs.
    fn targets(&self, dir: &str, hook: &Hook) -> BTreeSet<String> {
        let mut targets = BTreeSet::new();
        for command in &CommandLine::embedded(&hook.text).commands {
            let is_runner = command.is(&self.runners) || shell::is_shell(&command.name);
            let program = Some(&command.program).filter(|program| program.text.contains('/'));
            for word in command.args.iter().filter(|_| is_runner).chain(program) {
                let endings = ["", ".js", ".cjs", ".mjs", "/index.js"];
                targets
                    .extend(endings.map(|ending| paths::join(dir, &(command.path(word) + ending))));
            }
        }
        targets
    }

    fn scripts_of(&self, manifest: Option<&File>) -> Vec<Hook> {
        manifest
            .and_then(|file| tree::json(file.text()).ok())
            .map(|root| self.scripts(&root))
            .unwrap_or_default()
    }

    /// A new hook that arrives with its own file is how a worm spreads. An edit to the file of an old hook only asks.
    pub fn files_run_by_hooks(&self, changes: &[&Change], cx: &Context) -> Hits {
        let by_path: HashMap<&str, &Change> = changes
            .iter()
            .map(|change| (change.path(), *change))
            .collect();
        let runnable = changes
            .iter()
            .filter(|change| change.new.is_some() && self.may_run(&extension(change.path())));
        let dirs: BTreeSet<&str> = runnable
            .flat_map(|change| paths::folders_above(change.path()))
            .collect();
        let mut hits = Vec::new();
        for dir in dirs {
            let path = paths::join(dir, "package.json");
            let (hooks, before) = match by_path.get(path.as_str()) {
                Some(change) => (
                    self.scripts_of(change.new.as_ref()),
                    Some(self.scripts_of(change.old.as_ref())),
                ),
                None => (self.scripts_of(cx.on_disk(&path)?.as_ref()), None),
            };
            for hook in hooks {
                // A scan shows every file as new, which says nothing of what arrived together.
                let is_new = cx.point != Point::Scan
                    && before.as_ref().is_some_and(|old| {
                        !old.iter()
                            .any(|old| (&old.entry, &old.text) == (&hook.entry, &hook.text))
                    });
                for target in self.targets(dir, &hook) {
                    let Some(change) = by_path
                        .get(target.as_str())
                        .filter(|change| change.new.is_some())
                    else {
                        continue;
                    };
                    let hit =
                        Hit::new("npm-lifecycle").detail(format!("{} runs {target}", hook.entry));
                    if is_new {
                        hits.push(hit.path(&path).line(hook.line).key(&target));
                    } else if !change.hunks()?.is_empty() {
                        hits.push(hit.path(target).at_most(Verdict::Ask));
                    }
                }
            }
        }
        Ok(hits)
    }
}

fn has_native_code(dir: &std::path::Path) -> bool {
    let is_source = |entry: &walkdir::DirEntry| {
        listed(
            "c cc cpp cxx m mm",
            &extension(&entry.file_name().to_string_lossy()),
        )
    };
    let is_own = |entry: &walkdir::DirEntry| {
        entry.file_name() != "node_modules" && entry.file_name() != ".git"
    };
    dir.join("binding.gyp").is_file()
        && walkdir::WalkDir::new(dir)
            .into_iter()
            .filter_entry(is_own)
            .flatten()
            .any(|entry| is_source(&entry))
}
