//! Commands whose words could reach a protected file, where the files that are present show that they will not.

use walkdir::{DirEntry, WalkDir};

use super::Judge;
use crate::shell::harm::Search;
use crate::shell::{Access, Command, CommandLine, Opt, Reach, Use, Wildcards, Word};
use crate::util::paths;
use crate::util::text::base_name;

/// With any other option, a copy may land elsewhere or delete.
const PLAIN_COPY_OPTIONS: &str =
    "-r -a -v -f -n -p -u -z -h --recursive --archive --verbose --force --no-clobber --progress";

impl Judge<'_> {
    pub(super) fn reaches_nothing_protected(
        &self,
        line: &CommandLine,
        command: &Command,
        access: &Access,
    ) -> bool {
        let is_whole_folder = || {
            access.reach == Reach::Tree
                && command.args.iter().all(Word::is_literal)
                && !access.word.is_glob
                && paths::below(&self.origin.root, &access.path).is_some()
        };
        match command.name.as_str() {
            "find" if is_whole_folder() => self.finds_nothing_protected(command, access),
            "cp" | "rsync" if is_whole_folder() => {
                self.merges_nothing_protected(line, command, access)
            }
            _ => self.copies_no_protected_match(access),
        }
    }

    /// Whether `is_fine` holds for the folder and all that lies in it, each given with its path from there.
    fn all_below(&self, folder: &str, is_fine: impl Fn(&DirEntry, &str) -> bool) -> bool {
        WalkDir::new(folder).into_iter().all(|entry| {
            entry.is_ok_and(|entry| {
                let path = paths::slashed(entry.path());
                self.disk.may_list()
                    && paths::below(folder, &path).is_some_and(|below| is_fine(&entry, below))
            })
        })
    }

    fn is_ordinary(&self, command: &Command, access: &Access, path: &str) -> bool {
        self.by_name(path, Wildcards::Literal).is_none()
            && self.of_one(command, access, path).is_none()
    }

    fn finds_nothing_protected(&self, find: &Command, access: &Access) -> bool {
        let (_, search) = Search::of_find(&find.args);
        let is_selected = |entry: &DirEntry, below: &str| {
            let kind = match entry.file_type() {
                kind if kind.is_dir() => 'd',
                kind if kind.is_symlink() => 'l',
                _ => 'f',
            };
            search
                .meets_below(&access.word.text, below, kind)
                .may_select
        };
        !find.parsed().has("-L -follow")
            && self.all_below(&access.path, |entry, below| {
                let path = paths::join(&access.path, below);
                !is_selected(entry, below)
                    || (self.is_ordinary(find, access, &path)
                        && !self.is_parent(&path, Wildcards::Literal))
            })
    }

    /// As `cp -r template/. .` does, which puts one folder's contents into another.
    fn merges_nothing_protected(
        &self,
        line: &CommandLine,
        copy: &Command,
        access: &Access,
    ) -> bool {
        let args = copy.parsed();
        let [source, _] = &args.operands[..] else {
            return false;
        };
        let lands_safely = |entry: &DirEntry, below: &str| {
            !entry.path_is_symlink()
                && self.is_ordinary(copy, access, &paths::join(&access.path, below))
        };
        let is_plain =
            |option: &Opt| option.is(PLAIN_COPY_OPTIONS) || (copy.is("cp") && option.is("-R"));
        let folder = copy.path(source);
        let leaves_source = |other: &Access| {
            self.disk.may_list()
                && !(other.changes() && paths::below(&folder, &other.path).is_some())
        };
        access.how == Use::Write
            && !source.is_glob
            && args.options.iter().all(is_plain)
            && line
                .commands
                .iter()
                .flat_map(Command::accesses)
                .all(leaves_source)
            && self.all_below(&folder, lands_safely)
    }

    /// As `cp templates/* .` does, where the glob is matched now.
    fn copies_no_protected_match(&self, access: &Access) -> bool {
        let files = access
            .source
            .as_ref()
            .filter(|_| access.word.is_glob)
            .and_then(|source| self.disk.matches(&self.origin.root, source));
        let lands_safely = |file: &String| {
            let path = format!("{}/{}", paths::folder(&access.path), base_name(file));
            self.by_name(&path, Wildcards::Literal).is_none()
                && !self.is_parent(&path, Wildcards::Literal)
                && !path.contains(['$', '*', '?', '['])
        };
        files.is_some_and(|files| !files.is_empty() && files.iter().all(lands_safely))
    }
}
