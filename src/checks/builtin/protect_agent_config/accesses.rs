//! What one of a command's accesses would do to a protected path.

use std::path::Path;

use super::names::{Breach, Level, PROTECTED, gravest, is_chocks};
use super::{Judge, MANAGER, restore};
use crate::shell::{Access, Command, CommandLine, Origin, Reach, Use, Wildcards, is_scratch};
use crate::util::paths;
use crate::util::text::{base_name, listed};

const BINARY: Breach = Breach::own("chock-binary");
const PARENT: &str = "parent-folder";
/// They take no right away, and let nobody but the owner write.
const OPENING_MODES: &str = "+x u+x a+x ug+x 755 0755 u+w u+rw u+rwx u+rwX +r a+r a+rX +rX";

impl Judge<'_> {
    /// What only the disk tells: where links lead, whose hooks these are, and which binary is running.
    pub(super) fn on_disk(&self, given: &str, takes_tree: bool) -> Option<Breach> {
        let real = self.disk.real(given);
        let path = real.as_deref().unwrap_or(given);
        let binary = self
            .binary
            .get_or_init(|| Some(paths::real(&paths::slashed(&std::env::current_exe().ok()?))));
        if binary
            .as_ref()
            .and_then(|binary| paths::below(path, binary))
            .is_some_and(|rest| takes_tree || rest.is_empty())
        {
            return Some(BINARY);
        }
        let is_plugin_hooks = |folder: &Path| {
            folder
                .file_name()
                .is_some_and(|name| name.eq_ignore_ascii_case("hooks"))
                && folder.with_file_name(".claude-plugin").is_dir()
        };
        if Path::new(real.as_ref()?).ancestors().any(is_plugin_hooks) {
            return Some(Breach::refused(PROTECTED));
        }
        let origin = self.real_origin.get_or_init(|| Origin {
            root: paths::real(&self.origin.root),
            home: paths::real(&self.origin.home),
            dir: String::new(),
        });
        // Without a link, the name has been judged already.
        (path != given).then(|| {
            self.lists
                .breach_of(&origin.name_of(path), Wildcards::Literal)
        })?
    }

    pub(super) fn is_parent(&self, path: &str, wildcards: Wildcards) -> bool {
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
        self.by_name(source, Wildcards::Literal)
            .is_some_and(|breach| breach.rule == PROTECTED)
            && self
                .lists
                .breach_of(&name.to_lowercase(), Wildcards::Literal)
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
    fn found_by(&self, start: &str, names: &[String]) -> Option<Breach> {
        let is_parent = self.is_parent(start, Wildcards::Literal) || start.starts_with('$');
        let (lists, broad) = (self.lists, Wildcards::BroadWithDots);
        gravest(names.iter().filter_map(|name| {
            let name = paths::join("", name).to_lowercase();
            let is_inner = lists.inner_names.holds(&name, broad);
            let selects = is_inner
                || lists.protected.lies_below(&name, broad)
                || lists.breach_of(&name, broad).is_some();
            let is_own = || !start.starts_with('$') && (is_inner || is_chocks(&name, broad));
            (is_parent && selects)
                .then(|| Breach::own_if(is_own(), PROTECTED))
                .or_else(|| self.by_name(&format!("{start}/{name}"), Wildcards::Telling))
        }))
    }

    pub(super) fn of_one(&self, command: &Command, access: &Access, path: &str) -> Option<Breach> {
        let unwires = self
            .unwires(command, access, path)
            .then_some(Breach::own(MANAGER));
        gravest(
            self.on_disk(path, access.reach == Reach::Tree)
                .into_iter()
                .chain(unwires),
        )
    }

    /// By the files that a glob matches now.
    fn expanded(&self, command: &Command, access: &Access) -> Option<Breach> {
        let files = access
            .word
            .is_glob
            .then(|| self.disk.matches(&self.origin.root, &access.path))??;
        let breaches = |file: &String| {
            [
                self.by_name(file, Wildcards::Literal),
                self.of_one(command, access, file),
            ]
        };
        gravest(files.iter().flat_map(breaches).flatten())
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

    /// A delete surely takes what lies below the folder. A copy or a change of mode only might.
    fn as_parent(&self, access: &Access, wildcards: Wildcards) -> Option<Breach> {
        let (path, name) = (&access.path, self.origin.name_of(&access.path));
        let is_own = || {
            paths::below(path, &self.origin.root).is_some()
                || name == "~"
                || is_chocks(&name, wildcards)
        };
        self.is_parent(path, wildcards)
            .then(|| Breach::own_if(access.how == Use::Delete && is_own(), PARENT))
    }

    pub(super) fn change(
        &self,
        script: &CommandLine,
        command: &Command,
        access: &Access,
        globs: Wildcards,
    ) -> Option<Breach> {
        let (path, word) = (access.path.as_str(), &access.word);
        let wildcards = if word.is_glob || command.is("git") {
            globs
        } else {
            Wildcards::Literal
        };
        if access.how == Use::Touch && command.is("mkdir md") {
            // An empty folder does nothing, except the one that makes a plugin of its parent.
            return base_name(path)
                .eq_ignore_ascii_case(".claude-plugin")
                .then_some(Breach::refused(PROTECTED));
        }
        // `$(which chock)` is read as the bare name.
        let on_disk = if word.was_expanded && word.text == "chock" {
            Some(BINARY)
        } else {
            self.of_one(command, access, path)
        };
        let is_harmless = || {
            self.is_from_mktemp(script, access)
                || self.is_copy_out(access)
                || (globs == Wildcards::Broad
                    && on_disk.is_none()
                    && self.reaches_nothing_protected(script, command, access))
                || (access.how == Use::Delete && is_scratch(command, word))
                || restore::is_restoring(self.cx, command, access)
        };
        let by_reach = match &access.reach {
            Reach::Itself => None,
            Reach::Tree => self.as_parent(access, wildcards),
            Reach::Named(names) => self.found_by(path, names),
        };
        let is_known = word.is_literal() && command.dir.is_some();
        let breaches = [
            self.by_name(path, wildcards),
            by_reach,
            on_disk,
            (!is_known)
                .then(|| self.unknown(script, command, access))
                .flatten(),
            self.expanded(command, access),
        ];
        let breach = gravest(breaches.into_iter().flatten())?;
        // Its content is already there, and stays as it is.
        let only_opens = command.is("chmod") && listed(OPENING_MODES, command.parsed().operand(0));
        let passes = on_disk != Some(BINARY)
            && (is_harmless()
                || (only_opens && access.how == Use::Touch && breach.level < Level::ChocksOwn));
        (!passes).then_some(breach)
    }

    /// A link gives a protected file a second name that no rule knows.
    pub(super) fn link(&self, command: &Command, access: &Access) -> Option<Breach> {
        let links = command.is("ln")
            || (command.is("cp") && command.parsed().has("-l -s --link --symbolic-link"));
        let name = links.then(|| self.origin.name_of(&access.path))?;
        let is_parent = name != "~" && self.lists.protected.lies_below(&name, Wildcards::Literal);
        let as_parent =
            || is_parent.then(|| Breach::own_if(is_chocks(&name, Wildcards::Literal), PARENT));
        self.lists
            .breach_of(&name, Wildcards::Telling)
            .or_else(as_parent)
    }
}
