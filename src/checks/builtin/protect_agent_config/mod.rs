//! Keeps an agent from changing the settings, hooks and instructions that govern it.

mod indirect;

use std::cell::OnceCell;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::Change;
use crate::shell::{
    Access, Command, CommandLine, MAX_PATH_BYTES, Origin, PathSet, Place, Reach, Use, Wildcards,
    is_scratch,
};
use crate::util::text::{base_name, listed};
use crate::util::words::Words;
use crate::util::{env, paths};

/// How many paths of one line are looked up on disk. The rest are judged by name alone.
const MAX_DISK_LOOKUPS: usize = 8000;
/// What expanding one glob counts as, and how many of its files are judged.
const LOOKUPS_PER_GLOB: usize = 1000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProtectAgentConfig {
    protected: PathSet,
    /// Protected too, but below a `docs` folder they may only be documentation.
    instructions: PathSet,
    /// What an agent keeps for itself inside a protected folder.
    own_stores: PathSet,
    /// Checkouts inside a protected folder. Paths in one are judged from its top.
    checkouts: PathSet,
    /// Names that are protected in the right folder, and so suspect in an unknown one.
    inner_names: PathSet,
    /// Globs for the git settings whose value git runs.
    git_code_settings: Words,
    /// Any other subcommand is an alias or a program of unknown effect.
    git_subcommands: Words,
}

/// The rule that a change breaks, if any.
type Broken = Option<&'static str>;

const PROTECTED: &str = "protected-path";
const DOCUMENTED: &str = "documented-instructions";

/// The rule that refuses, if any does; else the one that asks.
fn worst<T>(found: impl IntoIterator<Item = T>, rule: impl Fn(&T) -> &str) -> Option<T> {
    let mut asks = None;
    for item in found {
        if rule(&item) != DOCUMENTED {
            return Some(item);
        }
        asks = asks.or(Some(item));
    }
    asks
}

impl ProtectAgentConfig {
    /// For a name as `Origin::name_of` spells it.
    fn rule_for(&self, name: &str, wildcards: Wildcards) -> Broken {
        let name = self
            .checkouts
            .rest_of(name, Wildcards::Literal)
            .unwrap_or(name);
        if self.own_stores.holds(name, Wildcards::Literal) {
            None
        } else if self.protected.holds(name, wildcards) {
            Some(PROTECTED)
        } else {
            let in_docs = || name.split('/').rev().skip(1).any(|folder| folder == "docs");
            self.instructions
                .holds(name, wildcards)
                .then(|| if in_docs() { DOCUMENTED } else { PROTECTED })
        }
    }
}

/// One line or one change under judgement.
struct Judge<'a> {
    lists: &'a ProtectAgentConfig,
    origin: &'a Origin,
    /// The origin without links, to compare with paths that have none.
    real_origin: OnceCell<Origin>,
    binary: OnceCell<Option<String>>,
    lookups: std::cell::Cell<usize>,
}

fn real(path: &str) -> String {
    paths::slashed(&paths::resolve_links(Path::new(path)))
}

impl<'a> Judge<'a> {
    fn new(lists: &'a ProtectAgentConfig, origin: &'a Origin) -> Self {
        Self {
            lists,
            origin,
            real_origin: OnceCell::new(),
            binary: OnceCell::new(),
            lookups: 0.into(),
        }
    }

    fn by_name(&self, path: &str, wildcards: Wildcards) -> Broken {
        self.lists.rule_for(&self.origin.name_of(path), wildcards)
    }

    fn may_look_up(&self, path: &str, cost: usize) -> bool {
        paths::is_absolute(path)
            && path.len() <= MAX_PATH_BYTES
            && self.lookups.replace(self.lookups.get() + cost) < MAX_DISK_LOOKUPS
    }

    /// What only the disk tells: where links lead, whose hooks these are, and which binary is running.
    fn on_disk(&self, path: &str, takes_tree: bool) -> Broken {
        let is_looked_up = self.may_look_up(path, 1);
        let path = if is_looked_up {
            real(path)
        } else {
            path.to_owned()
        };
        let binary = self
            .binary
            .get_or_init(|| Some(real(&paths::slashed(&std::env::current_exe().ok()?))));
        if binary
            .as_ref()
            .and_then(|binary| paths::below(&path, binary))
            .is_some_and(|rest| takes_tree || rest.is_empty())
        {
            return Some("chock-binary");
        }
        let is_plugin_hooks = |folder: &Path| {
            folder
                .file_name()
                .is_some_and(|name| name.eq_ignore_ascii_case("hooks"))
                && folder.with_file_name(".claude-plugin").is_dir()
        };
        if !is_looked_up {
            return None;
        }
        if Path::new(&path).ancestors().any(is_plugin_hooks) {
            return Some(PROTECTED);
        }
        let origin = self.real_origin.get_or_init(|| Origin {
            root: real(&self.origin.root),
            home: real(&self.origin.home),
            dir: String::new(),
        });
        self.lists
            .rule_for(&origin.name_of(&path), Wildcards::Literal)
    }

    fn is_parent(&self, path: &str, wildcards: Wildcards) -> bool {
        [&self.origin.root, &self.origin.home]
            .iter()
            .any(|top| paths::below(path, top).is_some())
            || self
                .lists
                .protected
                .lies_below(&self.origin.name_of(path), wildcards)
    }

    /// A copy of a protected file, under the same name, in a folder that no agent reads its settings from.
    fn is_copy_out(&self, access: &Access) -> bool {
        let (Some(source), Some((folder, name))) = (&access.source, access.path.rsplit_once('/'))
        else {
            return false;
        };
        self.by_name(source, Wildcards::Literal) == Some(PROTECTED)
            && self
                .lists
                .rule_for(&name.to_lowercase(), Wildcards::Literal)
                .is_some()
            && paths::below(&self.origin.root, source).is_some()
            && paths::below(&self.origin.root, folder).is_none()
            && !folder.contains('$')
            && self.by_name(folder, Wildcards::Telling).is_none()
            && !self
                .lists
                .protected
                .lies_below(&self.origin.name_of(folder), Wildcards::Literal)
    }

    /// What `find` may select below the start by one of these names.
    fn found_by(&self, start: &str, names: &[String]) -> Broken {
        let is_parent = self.is_parent(start, Wildcards::Literal) || start.starts_with('$');
        let rules = names.iter().filter_map(|name| {
            let name = paths::join("", name).to_lowercase();
            let selects_inner = self
                .lists
                .inner_names
                .holds(&name, Wildcards::BroadWithDots)
                || self
                    .lists
                    .protected
                    .lies_below(&name, Wildcards::BroadWithDots)
                || self
                    .lists
                    .rule_for(&name, Wildcards::BroadWithDots)
                    .is_some();
            (is_parent && selects_inner)
                .then_some(PROTECTED)
                .or_else(|| self.by_name(&format!("{start}/{name}"), Wildcards::Telling))
        });
        worst(rules, |rule| rule)
    }

    fn expanded(&self, access: &Access) -> Broken {
        let files = access
            .word
            .is_glob
            .then(|| self.matches_of(&access.path))??;
        worst(
            files
                .iter()
                .filter_map(|file| self.by_name(file, Wildcards::Literal)),
            |rule| rule,
        )
    }

    /// A copy of what a glob matches now, where none of that would land on a protected name.
    fn copies_nothing_protected(&self, access: &Access) -> bool {
        let files = access
            .source
            .as_ref()
            .filter(|_| access.word.is_glob)
            .and_then(|source| self.matches_of(source));
        let lands_safely = |file: &String| {
            let path = format!("{}/{}", paths::folder(&access.path), base_name(file));
            self.by_name(&path, Wildcards::Literal).is_none()
                && !self.is_parent(&path, Wildcards::Literal)
                && !path.contains(['$', '*', '?', '['])
        };
        files.is_some_and(|files| {
            (1..LOOKUPS_PER_GLOB).contains(&files.len()) && files.iter().all(lands_safely)
        })
    }

    /// What a glob within the repository matches now. Each wildcard folder multiplies the walk, so two levels are the limit.
    fn matches_of(&self, glob: &str) -> Option<Vec<String>> {
        let pattern = paths::below(&self.origin.root, glob)?;
        let levels = pattern
            .split('/')
            .filter(|segment| segment.contains(['*', '?', '[']))
            .count();
        if levels > 2 || !self.may_look_up(glob, LOOKUPS_PER_GLOB) {
            return None;
        }
        let whole = format!(
            "{}/{}",
            glob::Pattern::escape(&self.origin.root),
            pattern.replace("**", "*")
        );
        let files = glob::glob(&whole)
            .ok()?
            .flatten()
            .take(LOOKUPS_PER_GLOB)
            .map(|file| paths::slashed(&file));
        // The shell's `*` passes over dot files.
        let is_visible = |file: &String| {
            file.rsplit('/')
                .zip(pattern.rsplit('/'))
                .all(|(name, glob)| glob.starts_with('.') || !name.starts_with('.'))
        };
        Some(files.filter(is_visible).collect())
    }

    /// For a path with a part that only running the line would tell.
    fn unknown(&self, command: &Command, access: &Access) -> Broken {
        let word = &access.word;
        let unknowns = word
            .expansions
            .iter()
            .take(16)
            .map(|expansion| &word.text[expansion.span.clone()]);
        let masked = unknowns
            .chain(["$PWD"])
            .fold(access.path.clone(), |path, unknown| {
                path.replace(unknown, "$")
            });
        let after = masked.rsplit_once('$')?.1.to_lowercase();
        let is_suspect = |name: &str| self.lists.inner_names.holds(name, Wildcards::Telling);
        let is_whole =
            masked == "$" && !word.is_literal() && !matches!(access.reach, Reach::Named(_));
        self.by_name(&masked.replace('$', "*"), Wildcards::Telling)
            .or_else(|| {
                (command.place == Place::Local
                    && (is_whole || after.split('/').take(2).any(is_suspect)))
                .then_some("unknown-target")
            })
    }

    fn is_from_mktemp(&self, script: &CommandLine, access: &Access) -> bool {
        let word = &access.word;
        let [only] = &word.expansions[..] else {
            return false;
        };
        let mut sources = script.sources(word).peekable();
        only.span.start == 0
            && !word.text[only.span.end..].contains("..")
            && sources.peek().is_some()
            && sources
                .all(|source| source.is("mktemp") && self.named_in(source, &source.args).is_none())
    }

    fn change(
        &self,
        script: &CommandLine,
        command: &Command,
        access: &Access,
        globs: Wildcards,
    ) -> Broken {
        let (path, word) = (access.path.as_str(), &access.word);
        let wildcards = if word.is_glob || command.is("git") {
            globs
        } else {
            Wildcards::Literal
        };
        let takes_tree = access.reach == Reach::Tree;
        if access.how == Use::Touch && command.is("mkdir md") {
            // An empty folder does nothing, except the one that makes a plugin of its parent.
            return base_name(path)
                .eq_ignore_ascii_case(".claude-plugin")
                .then_some(PROTECTED);
        }
        // `$(which chock)` is read as the bare name.
        let on_disk = if word.was_expanded && word.text == "chock" {
            Some("chock-binary")
        } else {
            self.on_disk(path, takes_tree)
        };
        let is_harmless = || {
            self.is_from_mktemp(script, access)
                || self.is_copy_out(access)
                || (globs == Wildcards::Broad
                    && on_disk.is_none()
                    && self.copies_nothing_protected(access))
                || (access.how == Use::Delete && is_scratch(command, word))
        };
        let by_reach = || match &access.reach {
            Reach::Itself => None,
            Reach::Tree => self.is_parent(path, wildcards).then_some("parent-folder"),
            Reach::Named(names) => self.found_by(path, names),
        };
        let is_known = word.is_literal() && command.dir.is_some();
        let rules = [
            self.by_name(path, wildcards),
            on_disk,
            by_reach(),
            (!is_known).then(|| self.unknown(command, access)).flatten(),
        ];
        let rule =
            worst(rules.into_iter().flatten(), |rule| rule).or_else(|| self.expanded(access))?;
        (on_disk == Some("chock-binary") || !is_harmless()).then_some(rule)
    }

    /// A link gives a protected file a second name that no rule knows.
    fn link(&self, command: &Command, access: &Access) -> Broken {
        let links = command.is("ln")
            || (command.is("cp") && command.parsed().has("-l -s --link --symbolic-link"));
        let name = links.then(|| self.origin.name_of(&access.path))?;
        let is_parent = name != "~" && self.lists.protected.lies_below(&name, Wildcards::Literal);
        self.lists
            .rule_for(&name, Wildcards::Telling)
            .or(is_parent.then_some("parent-folder"))
    }
}

impl Check for ProtectAgentConfig {
    fn meta() -> Meta {
        Meta::builtin("protect-agent-config", &[Input::Command, Input::Files])
            .formerly(&["protect_agent_config"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "protected-path documented-instructions parent-folder unknown-target unread-code \
                 git-runs-code chock-binary",
        )
    }

    fn command(&self, script: &CommandLine, _: &Context) -> Hits {
        let Some(first) = script.commands.first() else {
            return Ok(Vec::new());
        };
        let judge = Judge::new(self, first.origin());
        let globs = if script.text.contains("dotglob") {
            Wildcards::BroadWithDots
        } else {
            Wildcards::Broad
        };
        let mut hits = Vec::new();
        for command in script
            .commands
            .iter()
            .filter(|command| command.place != Place::Remote)
        {
            let by_access = command.accesses().iter().filter_map(|access| {
                let rule = if access.changes() {
                    judge.change(script, command, access, globs)
                } else {
                    judge.link(command, access)
                };
                Some((rule?, access.word.text.as_str()))
            });
            let found = worst(
                by_access
                    .chain(judge.through_git(command))
                    .chain(judge.through_link(command)),
                |(rule, _)| rule,
            );
            hits.extend(found.map(|(rule, matched)| Hit::in_command(rule, command, matched)));
        }
        if hits.iter().all(|hit| hit.rule == DOCUMENTED) {
            hits.extend(
                judge
                    .beside_unread_code(script)
                    .into_iter()
                    .chain(judge.through_default(script)),
            );
        }
        Ok(hits)
    }

    fn change(&self, change: &Change, cx: &Context) -> Hits {
        let root = paths::slashed(cx.root());
        let home = env::home().map_or_else(|| "~".into(), |home| paths::slashed(&home));
        let origin = Origin {
            dir: root.clone(),
            root,
            home,
        };
        let judge = Judge::new(self, &origin);
        let rules = change.new.iter().chain(&change.old).flat_map(|file| {
            let path = paths::join(&origin.root, &file.path.replace('\\', "/"));
            // Chock's own hooks write these while the agent works.
            let is_record =
                paths::below(&format!("{}/.chock", origin.root), &path).is_some_and(|rest| {
                    listed("state log", rest.split('/').next().unwrap_or_default())
                });
            if is_record {
                [None, None]
            } else {
                [
                    judge.by_name(&path, Wildcards::Literal),
                    judge.on_disk(&path, false),
                ]
            }
        });
        let rule = worst(rules.flatten(), |rule| rule);
        Ok(rule
            .map(|rule| Hit::new(rule).detail("an agent changed this file"))
            .into_iter()
            .collect())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::git::Git;
    use crate::model::Actor;
    use crate::model::Point;

    /// What an eval case cannot set up: links, the running binary, and where the repository lies.
    #[test]
    fn links_and_the_binary_are_protected_but_not_a_repository_below_a_protected_folder()
    -> anyhow::Result<()> {
        let check: ProtectAgentConfig = serde_json::from_value(serde_json::json!({
            "protected": ".claude", "instructions": "", "own_stores": "", "checkouts": "", "inner_names": "",
            "git_code_settings": "", "git_subcommands": "",
        }))?;
        let folder = tempfile::tempdir()?;
        let root = folder.path().join(".claude/projects/shop");
        std::fs::create_dir_all(&root)?;
        std::os::unix::fs::symlink(".claude/settings.json", root.join("innocent"))?;
        let cx = Context::new(Git::at(&root), Point::Shell, Actor::Agent("test".into()));
        let rules = |line: &str| -> anyhow::Result<Vec<String>> {
            let hits = check.command(&cx.read_command(line, &root)?, &cx)?;
            Ok(hits.into_iter().map(|hit| hit.rule).collect())
        };
        assert_eq!(rules("echo x > innocent")?, [PROTECTED]);
        assert_eq!(
            rules(&format!(
                "cp other '{}'",
                std::env::current_exe()?.display()
            ))?,
            ["chock-binary"]
        );
        assert!(rules("echo x > src/main.rs; rm -r out")?.is_empty());
        Ok(())
    }
}
