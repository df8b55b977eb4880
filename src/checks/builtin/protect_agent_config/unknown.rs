//! Targets with a part that only running the line would tell. Such a target is ordinary, as in `> "$LOG"`, unless
//! something on the line points at an agent's settings.

use super::Judge;
use super::names::Breach;
use crate::shell::{Access, Command, CommandLine, Place, Reach, Source, Wildcards, Word};
use crate::util::text::listed;

/// Variables that clients and git keep their own folders in.
const SETTINGS_VARIABLES: &str = "$GIT_DIR $GIT_COMMON_DIR $GIT_CONFIG $GIT_CONFIG_GLOBAL $CLAUDE_CONFIG_DIR $CLAUDE_PLUGIN_ROOT \
    $CODEX_HOME $GEMINI_CLI_HOME $COPILOT_HOME $OPENCODE_CONFIG $OPENCODE_CONFIG_DIR";
/// A name that comes out of one of these was not meant to be read.
const DECODERS: &str = "base64 base32 basenc xxd rev openssl";

impl Judge<'_> {
    fn line_names_one(&self, script: &CommandLine) -> bool {
        let names_one = |command: &Command| {
            self.named_in(command, command.args.iter().chain(command.stdin.as_deref()))
                .is_some()
        };
        *self
            .names_one
            .get_or_init(|| script.commands.iter().any(names_one))
    }

    /// Whether the word's value may come from a protected name on this line, or from hidden text.
    fn is_steered(&self, script: &CommandLine, word: &Word) -> bool {
        let steers =
            |source: &Command| source.is(DECODERS) || self.named_in(source, &source.args).is_some();
        let is_set_here = |name: &str| {
            script.text.contains(&format!("for {name} "))
                || name.starts_with(|c: char| !c.is_alphabetic())
                || *self.reads_variables.get_or_init(|| {
                    script
                        .commands
                        .iter()
                        .any(|command| command.is("read mapfile readarray"))
                })
        };
        word.expansions
            .iter()
            .take(16)
            .any(|expansion| match &expansion.source {
                Source::Variable(name) => is_set_here(name) && self.line_names_one(script),
                Source::Other => self.line_names_one(script),
                Source::Output(_) | Source::Process(_) => false,
            })
            || script.sources(word).any(steers)
    }

    pub(super) fn unknown(
        &self,
        script: &CommandLine,
        command: &Command,
        access: &Access,
    ) -> Option<Breach> {
        let word = &access.word;
        let unknowns = word
            .expansions
            .iter()
            .take(16)
            .map(|expansion| &word.text[expansion.span.clone()]);
        let masked = unknowns
            .clone()
            .chain(["$PWD"])
            .fold(access.path.clone(), |path, unknown| {
                path.replace(unknown, "$")
            });
        let after = masked.rsplit_once('$')?.1.to_lowercase();
        let is_git_folder = |source: &Command| {
            source.is("git")
                && source
                    .parsed()
                    .has("--git-dir --git-common-dir --absolute-git-dir --git-path")
        };
        let in_git = script.sources(word).any(is_git_folder) || word.text.starts_with("$GIT_");
        let in_settings = unknowns
            .clone()
            .any(|unknown| listed(SETTINGS_VARIABLES, unknown));
        let is_suspect = |name: &str| {
            self.lists.inner_names.holds(name, Wildcards::Telling)
                && (in_git || !self.lists.common_names.has(name))
        };
        let is_whole =
            masked == "$" && !word.is_literal() && !matches!(access.reach, Reach::Named(_));
        let is_hook =
            || after.starts_with("/hooks/") && after.split('/').nth(2).is_some_and(is_suspect);
        let is_suspect = (in_settings && (is_whole || !in_git))
            || after.split('/').take(2).any(is_suspect)
            || is_hook()
            || (is_whole && (in_git || self.is_steered(script, word)));
        self.by_name(&masked.replace('$', "*"), Wildcards::Telling)
            .or((command.place == Place::Local && is_suspect)
                .then_some(Breach::refused("unknown-target")))
    }
}
