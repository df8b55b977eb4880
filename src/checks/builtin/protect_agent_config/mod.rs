//! Keeps an agent from changing the settings, hooks and instructions that govern it.

mod accesses;
mod discards;
mod indirect;
mod managers;
mod names;
mod present;
mod restore;
mod switches;
mod unknown;

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use self::names::{Breach, Level, gravest, worst};
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::checks::disk::Disk;
use crate::model::{Change, File, Point, Verdict};
use crate::shell::{Command, CommandLine, Origin, PathSet, Place, Wildcards};
use crate::util::lazy::Lazy;
use crate::util::paths;
use crate::util::text::listed;
use crate::util::words::Words;

const MANAGER: &str = "hook-manager";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProtectAgentConfig {
    protected: Lazy<PathSet>,
    /// Protected too, but an edit that the person is shown only asks, as does any change below a `docs` folder.
    instructions: Lazy<PathSet>,
    /// Protected folders whose prose files are instructions.
    instruction_folders: Lazy<PathSet>,
    /// What an agent keeps for itself inside a protected folder.
    own_stores: Lazy<PathSet>,
    /// Checkouts inside a protected folder. Paths in one are judged from its top.
    checkouts: Lazy<PathSet>,
    /// Names that are protected in the right folder, and so suspect in an unknown one.
    inner_names: Lazy<PathSet>,
    /// Inner names that any project uses, which are suspect only in git's folder.
    common_names: Words,
    /// Globs for the git settings whose value git runs.
    git_code_settings: Lazy<Words>,
    /// Any other subcommand is an alias or a program of unknown effect.
    git_subcommands: Lazy<Words>,
}

/// One line or one change under judgement.
struct Judge<'a> {
    lists: &'a ProtectAgentConfig,
    cx: &'a Context,
    origin: &'a Origin,
    disk: Disk,
    /// The origin without links, to compare with paths that have none.
    real_origin: OnceCell<Origin>,
    binary: OnceCell<Option<String>>,
    /// Whether any command of the line names a protected path.
    names_one: OnceCell<bool>,
    /// Whether the line reads variables from its input.
    reads_variables: OnceCell<bool>,
}

/// chock's own hooks write these while the agent works.
fn is_record(root: &str, path: &str) -> bool {
    paths::below(&format!("{root}/.chock"), path)
        .is_some_and(|rest| listed("state log", rest.split('/').next().unwrap_or_default()))
}

impl Breach {
    fn weigh(self, hit: Hit) -> Hit {
        match self.level {
            Level::Asks => hit.at_most(Verdict::Ask),
            Level::Refused => hit,
            Level::ChocksOwn => hit.protecting_chock(),
        }
    }

    fn in_command(self, command: &Command, matched: &str) -> (Level, Hit) {
        (
            self.level,
            self.weigh(Hit::in_command(self.rule, command, matched)),
        )
    }
}

impl<'a> Judge<'a> {
    fn new(lists: &'a ProtectAgentConfig, cx: &'a Context, origin: &'a Origin) -> Self {
        Self {
            lists,
            cx,
            origin,
            disk: Disk::default(),
            real_origin: OnceCell::new(),
            binary: OnceCell::new(),
            names_one: OnceCell::new(),
            reads_variables: OnceCell::new(),
        }
    }

    fn by_name(&self, path: &str, wildcards: Wildcards) -> Option<Breach> {
        self.lists.breach_of(&self.origin.name_of(path), wildcards)
    }

    fn command(
        &self,
        script: &CommandLine,
        command: &Command,
        globs: Wildcards,
    ) -> Option<(Level, Hit)> {
        let by_access = worst(command.accesses().iter().filter_map(|access| {
            let breach = if access.changes() {
                self.change(script, command, access, globs)
            } else {
                self.link(command, access)
            };
            Some((breach?, access.word.text.clone()))
        }));
        let by_effect = if discards::is_sweeping(command) {
            worst(
                by_access
                    .into_iter()
                    .chain(self.discarded(script, command).flatten()),
            )
        } else {
            // git is asked only once the words are suspect, and then its answer stands in for them.
            by_access.and_then(|by_words| self.discarded(script, command).unwrap_or(Some(by_words)))
        };
        let switch = switches::by_command(script, command).map(|breach| (breach, ""));
        let indirect = [
            switch,
            self.through_git(command),
            self.through_link(command),
        ];
        let indirect = indirect
            .into_iter()
            .flatten()
            .map(|(breach, matched)| (breach, matched.to_owned()));
        worst(by_effect.into_iter().chain(indirect))
            .map(|(breach, matched)| breach.in_command(command, &matched))
    }

    fn file(&self, change: &Change) -> Option<Hit> {
        let (cx, root) = (self.cx, &self.origin.root);
        let names = change
            .new
            .iter()
            .chain(&change.old)
            .map(|file| paths::join(root, &file.path.replace('\\', "/")));
        let names: Vec<String> = names.filter(|path| !is_record(root, path)).collect();
        let by_link = gravest(names.iter().filter_map(|path| self.on_disk(path, false)));
        let key = switches::changed_key(change);
        let by_content = [
            managers::is_unwired_by(change, cx).then_some(Breach::own(MANAGER)),
            key.map(|_| Breach::own("hook-setting")),
        ];
        let by_name = names
            .iter()
            .filter_map(|path| self.by_name(path, Wildcards::Literal));
        let breach = gravest(
            by_name
                .chain(by_link)
                .chain(by_content.into_iter().flatten()),
        )?;
        let is_in_place = names.iter().all(|name| *name == names[0]);
        if cx.point == Point::TurnEnd {
            // What `chock review emit` leaves, for as long as nobody has attested anything in it.
            let is_unattested = |file: &File| {
                paths::folder(&file.path) == paths::EVIDENCE
                    && file.text().contains("\n  \"attested\": [],")
            };
            if change.old.is_none() && change.new.as_ref().is_some_and(is_unattested) {
                return None;
            }
            let way_on = if change.old.is_some() {
                "Put it back with `git restore FILE`"
            } else {
                "Delete it"
            };
            let advice = format!(
                "Only a person may change what governs an agent. {way_on}, and show them the change that you propose."
            );
            let hit = Hit::new(breach.rule).detail("an agent changed this file");
            return Some(breach.weigh(if breach.level == Level::Asks {
                hit
            } else {
                hit.advice(advice)
            }));
        }
        let is_restoring = match &change.new {
            Some(new) => is_in_place && restore::is_restored(cx, new),
            None => restore::is_agents_addition(cx, change.path()),
        };
        let is_shown_edit = breach.level == Level::Refused
            && cx.can_ask
            && is_in_place
            && change.new.is_some()
            && self.lists.is_instructions(&self.origin.name_of(&names[0]))
            && !switches::changes_settings(change);
        let breach = if is_shown_edit {
            Breach::asks("instruction-edit")
        } else {
            breach
        };
        let detail = key.map_or_else(
            || "an agent would change this file".to_owned(),
            |key| format!("`{key}`"),
        );
        (!is_restoring).then(|| breach.weigh(Hit::new(breach.rule).detail(detail)))
    }
}

impl Check for ProtectAgentConfig {
    fn meta() -> Meta {
        Meta::builtin("protect-agent-config", &[Input::Command, Input::Files])
            .formerly(&["protect_agent_config"])
            .params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        let first = "protected-path documented-instructions parent-folder unknown-target unread-code git-runs-code chock-binary";
        let second =
            "instruction-edit discarded-config hook-manager hook-setting switch-off swap-binary";
        [Rule::all(first), Rule::since(2, second)].concat()
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        let Some(first) = script.commands.first() else {
            return Ok(Vec::new());
        };
        let judge = Judge::new(self, cx, first.origin());
        let globs = if script.text.contains("dotglob") {
            Wildcards::BroadWithDots
        } else {
            Wildcards::Broad
        };
        let here = script
            .commands
            .iter()
            .filter(|command| command.place != Place::Remote);
        let mut found: Vec<(Level, Hit)> = here
            .filter_map(|command| judge.command(script, command, globs))
            .collect();
        let so_far = found.iter().map(|(level, _)| *level).max();
        if so_far < Some(Level::ChocksOwn) {
            let of_line = [
                judge.beside_unread_code(script),
                judge.through_default(script),
            ];
            found.extend(
                of_line
                    .into_iter()
                    .flatten()
                    .filter(|(level, _)| Some(*level) > so_far),
            );
        }
        let unseen = judge
            .disk
            .shortfall("unread-code")
            .map(Hit::protecting_chock);
        Ok(found
            .into_iter()
            .map(|(_, hit)| hit)
            .chain(unseen)
            .collect())
    }

    fn change(&self, change: &Change, cx: &Context) -> Hits {
        Ok(Judge::new(self, cx, &cx.origin(cx.root()))
            .file(change)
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
            "instruction_folders": "", "common_names": "",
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
        assert_eq!(rules("echo x > innocent")?, [names::PROTECTED]);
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
