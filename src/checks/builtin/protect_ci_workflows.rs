//! Changes to the files that decide what CI runs and who reviews it.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::Change;
use crate::shell::{
    Access, Command, CommandLine, Origin, PathSet, Use, Wildcards, Word, inline_code, is_scratch,
    path_words,
};
use crate::util::paths;
use crate::util::text::base_name;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ProtectCiWorkflows {
    /// Each with all that lies below it.
    paths: PathSet,
    /// What a path may end in.
    names: PathSet,
    /// Exceptions to `names`.
    not_names: PathSet,
}

impl ProtectCiWorkflows {
    fn covers(&self, name: &str, wildcards: Wildcards) -> bool {
        let last = base_name(name);
        self.paths.holds(name, wildcards)
            || (self.names.holds(last, wildcards)
                && !self.not_names.holds(last, Wildcards::Literal))
    }

    fn is_changed(&self, command: &Command, access: &Access) -> bool {
        let wildcards = if access.word.is_glob {
            Wildcards::Telling
        } else {
            Wildcards::Literal
        };
        access.changes()
            && !(access.how == Use::Touch && command.is("mkdir md"))
            && self.covers(&command.origin().name_of(&access.path), wildcards)
            && !(access.how == Use::Delete && is_scratch(command, &access.word))
    }
}

impl Check for ProtectCiWorkflows {
    fn meta() -> Meta {
        Meta::builtin("protect-ci-workflows", &[Input::Command, Input::Files])
            .formerly(&["protect_ci_workflows"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("shell-write inline-code pipeline-file")
    }

    fn command(&self, script: &CommandLine, _: &Context) -> Hits {
        let hits = script.commands.iter().filter_map(|command| {
            if let Some(access) = command
                .accesses()
                .iter()
                .find(|access| self.is_changed(command, access))
            {
                return Some(Hit::in_command("shell-write", command, &access.word.text));
            }
            let is_covered = |text: &&str| {
                self.covers(
                    &command
                        .origin()
                        .name_of(&command.path(&Word::literal(*text))),
                    Wildcards::Literal,
                )
            };
            let named = inline_code(command)
                .into_iter()
                .flat_map(|code| path_words(&code.text))
                .find(is_covered)?;
            Some(Hit::in_command("inline-code", command, named))
        });
        Ok(hits.collect())
    }

    fn change(&self, change: &Change, _: &Context) -> Hits {
        let name =
            |path: &str| Origin::default().name_of(&paths::join("/", &path.replace('\\', "/")));
        let is_covered = change
            .new
            .iter()
            .chain(&change.old)
            .any(|file| self.covers(&name(&file.path), Wildcards::Literal));
        Ok(is_covered
            .then(|| Hit::new("pipeline-file").detail("an agent changed this file"))
            .into_iter()
            .collect())
    }
}
