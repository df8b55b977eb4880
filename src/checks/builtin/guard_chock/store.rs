//! The folders in which chock keeps grants, personal exceptions, saved work and sessions' records.

use std::cell::OnceCell;

use crate::agents::effect::{self, Effect};
use crate::check::Context;
use crate::checks::builtin::inline_reads::only_reads;
use crate::checks::disk::Disk;
use crate::model::{Access, Reach, ToolCall, Use, Word};
use crate::shell::{Command, CommandLine, inline_code, path_words};
use crate::state::clone;
use crate::util::globs::Glob;
use crate::util::text::listed;
use crate::util::{env, paths};

const GIT_DIR_OPTIONS: &str = "--git-dir --git-common-dir --absolute-git-dir --git-path";

pub struct Stores<'c> {
    cx: &'c Context,
    pub disk: Disk,
    /// In lower case. They are looked up only for a line that changes a file.
    folders: OnceCell<Vec<String>>,
}

fn is_store_name(name: &str) -> bool {
    let name = name.trim_end_matches(['.', ' ']);
    name == "chock" || name == clone::SESSIONS
}

/// The store of any clone or linked work tree, by its name alone.
fn is_in_a_git_folder(path: &str) -> bool {
    let mut inside = path.split('/').skip_while(|name| *name != ".git").skip(1);
    let first = inside.next();
    first.is_some_and(is_store_name)
        || (first == Some("worktrees") && inside.nth(1).is_some_and(is_store_name))
}

/// Whether the shell could expand `glob` to `folder` or to something in it.
fn may_reach(glob: &str, folder: &str) -> bool {
    let mut globs = glob.split('/');
    folder.split('/').all(|name| {
        globs.next().is_some_and(|glob| {
            glob == name
                || ((glob.starts_with('.') || !name.starts_with('.'))
                    && Glob::matches_once(glob, name))
        })
    })
}

/// A path that starts with what git says its own folder is.
fn is_below_git_dir(script: &CommandLine, word: &Word) -> bool {
    let Some(first) = word.expansions.first() else {
        return false;
    };
    let asked = script
        .sources(word)
        .find(|source| source.is("git") && source.parsed().has(GIT_DIR_OPTIONS));
    let rest = &word.text[first.span.end..];
    let inside = match asked {
        Some(git) => format!("{}/{rest}", git.parsed().operand(1)),
        None if listed("$GIT_DIR $GIT_COMMON_DIR", &word.text[first.span.clone()]) => {
            rest.to_owned()
        }
        None => return false,
    };
    is_in_a_git_folder(&paths::join("", &format!(".git/{inside}")).to_lowercase())
}

impl<'c> Stores<'c> {
    pub fn new(cx: &'c Context) -> Self {
        Self {
            cx,
            disk: Disk::default(),
            folders: OnceCell::new(),
        }
    }

    fn folders(&self) -> &[String] {
        self.folders.get_or_init(|| {
            let git = &self.cx.git;
            let own = git
                .git_dir()
                .into_iter()
                .flat_map(|dir| [dir.join("chock"), dir.join(clone::SESSIONS)]);
            let all = clone::shared_dir(git)
                .into_iter()
                .chain(own)
                .chain(env::user_dir());
            let spellings = all
                .map(|folder| paths::slashed(&folder))
                .flat_map(|folder| [paths::real(&folder), folder]);
            spellings.map(|folder| folder.to_lowercase()).collect()
        })
    }

    fn hold_as_spelt(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        is_in_a_git_folder(&path)
            || path.contains("%userprofile%/.chock")
            || self
                .folders()
                .iter()
                .any(|folder| paths::below(folder, &path).is_some())
    }

    /// Whether the absolute `path` is a store or lies in one, as it is spelt or through links.
    pub fn hold(&self, path: &str) -> bool {
        self.hold_as_spelt(path)
            || self
                .disk
                .real(path)
                .is_some_and(|real| self.hold_as_spelt(&real))
    }

    fn is_reached(&self, script: &CommandLine, access: &Access) -> bool {
        let path = access.path.to_lowercase();
        let by_glob = || self.folders().iter().any(|folder| may_reach(&path, folder));
        // A tree that is copied over git's folder may bring a store of its own.
        let fills_git_folder =
            || access.fills() && access.reach == Reach::Tree && path.ends_with("/.git");
        let asks_for_git_folder =
            |command: &Command| command.is("git") && command.parsed().has(GIT_DIR_OPTIONS);
        let after_cd = path
            .strip_prefix("$pwd/")
            .is_some_and(|rest| is_in_a_git_folder(&format!(".git/{rest}")));
        self.hold(&access.path)
            || (after_cd && script.commands.iter().take(1000).any(asks_for_git_folder))
            || (access.word.is_glob && by_glob())
            || fills_git_folder()
            || is_below_git_dir(script, &access.word)
    }

    /// The word by which `command` would change a store, or give one a second name.
    pub fn changed_by<'w>(&self, script: &CommandLine, command: &'w Command) -> Option<&'w str> {
        let links = || {
            command.name == "ln"
                || (command.name == "cp" && command.parsed().has("-l -s --link --symbolic-link"))
        };
        let mut changes = command
            .accesses()
            .iter()
            .filter(|access| access.changes() || links());
        if let Some(access) = changes.find(|access| self.is_reached(script, access)) {
            return Some(&access.word.text);
        }
        let mut words = command.args.iter().chain(command.stdin.as_deref());
        if !words.any(|word| word.text.contains("chock")) {
            return None;
        }
        let mut named = inline_code(command)
            .into_iter()
            .flat_map(|code| path_words(&code.text));
        let is_held = |text: &&str| {
            let text = text
                .strip_prefix("$HOME")
                .map_or_else(|| (*text).to_owned(), |rest| format!("~{rest}"));
            text.contains("chock") && self.hold_as_spelt(&command.path(&Word::literal(text)))
        };
        named.find(is_held).filter(|_| !only_reads(command))
    }

    /// For a tool that is no editor and still leaves a file, as a copy or a download does.
    pub fn is_output_of(&self, call: &ToolCall) -> bool {
        effect::of(call).unwrap_or_default().iter().any(|effect| {
            matches!(effect, Effect::Access { how: Use::Write, target, .. } if self.hold(&paths::as_given(target, self.cx.root())))
        })
    }
}
