//! What git's commands discard, and what they put somewhere safe.

use std::path::Path;

use super::{Harm, Pick, Target, files, names};
use crate::shell::access::inside;
use crate::shell::{Args, Command, CommandLine, Word};
use crate::util::text::listed;

/// The pathspec for the whole work tree.
const EVERYTHING: &str = ":/";
const FORCE: &str = "-f --f[orce]";
/// Their `--abort` and `--skip` put the files back as the operation found them.
const OPERATIONS: &str = "merge rebase cherry-pick revert am";

/// Paths are pathspecs, from the folder that git runs in. No paths mean the whole work tree.
#[derive(Debug)]
pub enum GitAct {
    Rewind(Rewind),
    /// Another branch is checked out from here on.
    Switch(Word),
    /// `to` is where it will point; no name means the current branch.
    MoveBranch {
        name: Option<Word>,
        to: Word,
    },
    /// The current branch moves here, and what its dropped commits changed stays in the work tree.
    Uncommit(Word),
    DeleteBranches(Vec<Word>),
    /// These revisions are merged, pushed or given another name. None means the current branch.
    Keep(Vec<Word>),
    /// `options` choose among untracked files as those of `git clean` do.
    Clean {
        options: Vec<String>,
        paths: Vec<String>,
    },
    Add {
        paths: Vec<String>,
        extent: Extent,
    },
    Commit,
    Stash {
        paths: Vec<String>,
        extent: Extent,
    },
    ApplyStash {
        pops: bool,
    },
    /// By its place from the top. Nothing means any or all of them.
    DropStash(Option<usize>),
    /// The edits in the submodules at or below these paths are discarded.
    ResetSubmodules(Vec<String>),
    RemoveWorktree {
        tree: Target,
        is_forced: bool,
    },
}

/// Which files a command takes in. Each includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Tracked,
    Untracked,
    Ignored,
}

/// What files or index entries are made equal to.
#[derive(Debug, Clone)]
pub enum Content {
    Index,
    Revision(Word),
    Nothing,
}

#[derive(Debug, Clone)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "independent facts about one command"
)]
pub struct Rewind {
    pub content: Content,
    pub paths: Vec<String>,
    pub sets_index: bool,
    pub sets_files: bool,
    /// A file that the content lacks is left alone.
    pub is_overlay: bool,
    /// Git stops rather than lose an edit, or the loss is the ordinary purpose of the command.
    pub is_gentle: bool,
    /// HEAD moves to the content.
    pub switches: bool,
    /// The first path is the content instead if git knows a revision of that name.
    pub may_lead_with_revision: bool,
}

impl Rewind {
    /// As `git reset --hard` does.
    pub fn to(content: Content) -> Self {
        Self {
            content,
            paths: Vec::new(),
            sets_index: true,
            sets_files: true,
            is_overlay: false,
            is_gentle: false,
            switches: false,
            may_lead_with_revision: false,
        }
    }

    pub fn to_head() -> Self {
        Self::to(Content::Revision(Word::literal("HEAD")))
    }

    fn or_head(revision: Option<&Word>) -> Self {
        revision.map_or_else(Self::to_head, |revision| {
            Self::to(Content::Revision(revision.clone()))
        })
    }
}

pub fn of(line: &CommandLine, command: &Command) -> Vec<Harm> {
    let all = command.parsed();
    if all.operand(0) == "mv" {
        return if all.has(FORCE) || line.commands.len() > 1 {
            files::carries(line, command)
        } else {
            Vec::new()
        };
    }
    let mut own = all.clone();
    own.options.retain(|option| option.position > 0);
    let folders = all
        .options
        .iter()
        .filter(|option| option.position == 0 && option.name == "-C");
    let folder = folders
        .take(16)
        .filter_map(|option| option.value.as_ref())
        .fold(Word::literal("."), |folder, next| inside(&folder, next));
    let acts = Call {
        line,
        command,
        args: &own,
        folder: &folder,
    }
    .acts();
    if acts.is_empty() || command.is_rehearsal() || own.has("-h") {
        return Vec::new();
    }
    let mut dir = Target::new(command, &folder, Pick::Tree);
    dir.is_known &= !all.has("--git-dir --work-tree")
        && ["GIT_DIR", "GIT_WORK_TREE"]
            .iter()
            .all(|name| command.var(name).is_none());
    acts.into_iter()
        .map(|act| Harm::Git {
            dir: dir.clone(),
            act,
        })
        .collect()
}

struct Call<'c> {
    line: &'c CommandLine,
    command: &'c Command,
    /// Without git's own options. The first operand is the subcommand.
    args: &'c Args,
    folder: &'c Word,
}

impl Call<'_> {
    fn is_fed(&self) -> bool {
        names::feeder(self.line, self.command).is_some()
            || self.args.has("--pathspec-from-file --stdin")
    }

    /// Paths that only running the line would tell may be any.
    fn paths(&self, words: &[Word]) -> Vec<String> {
        let spelt = |word: &Word| match Target::new(self.command, word, Pick::Tree) {
            _ if word.is_literal() && !word.text.starts_with('~') => Some(word.text.clone()),
            target => target.is_known.then_some(target.path),
        };
        let known: Option<Vec<String>> = words.iter().map(spelt).collect();
        known
            .filter(|_| !self.is_fed())
            .unwrap_or_else(|| vec![EVERYTHING.into()])
    }

    /// The operands before `--` and after it.
    fn halves(&self) -> Option<(&[Word], &[Word])> {
        self.args
            .after(1)
            .split_at_checked(self.args.before_dashes?.checked_sub(1)?)
    }

    fn could_be_path(&self, word: &Word) -> bool {
        let on_disk = || {
            Path::new(&self.command.path(&inside(self.folder, word)))
                .symlink_metadata()
                .is_ok()
        };
        word.text.starts_with(':')
            || word.text.contains(['*', '?', '['])
            || on_disk()
            || self.line.sources(word).any(lists_files)
    }

    fn acts(&self) -> Vec<GitAct> {
        let (args, rest) = (self.args, self.args.after(1));
        let rewinding = |rewind| vec![GitAct::Rewind(rewind)];
        match args.operand(0) {
            "reset" => self.reset(),
            "checkout" | "switch" => self.checkout(),
            "restore" => self.restore(),
            "read-tree" => {
                let base = if args.has("--empty") {
                    Rewind::to(Content::Nothing)
                } else {
                    Rewind::or_head(rest.last())
                };
                let sets_files = args.has("-u");
                rewinding(Rewind {
                    sets_files,
                    is_gentle: !(sets_files && args.has("--reset")),
                    ..base
                })
            }
            "checkout-index" if args.has(FORCE) && !args.has("--prefix --temp") => {
                rewinding(Rewind {
                    paths: if rest.is_empty() {
                        vec![".".into()]
                    } else {
                        self.paths(rest)
                    },
                    sets_index: false,
                    ..Rewind::to(Content::Index)
                })
            }
            "rm" if !rest.is_empty() || self.is_fed() => {
                let sets_files = !args.has("--cached");
                rewinding(Rewind {
                    paths: self.paths(rest),
                    sets_files,
                    is_gentle: !(sets_files && args.has(FORCE)),
                    ..Rewind::to(Content::Nothing)
                })
            }
            "apply" if !args.has("--check --stat --numstat --summary --cached") => {
                vec![GitAct::Rewind(Rewind {
                    is_gentle: true,
                    ..Rewind::to_head()
                })]
            }
            "clean" => self.clean(),
            "stash" => self.stash(),
            "branch" => self.branch(),
            "worktree" if args.operand(1) == "remove" => {
                let words: Vec<Word> = args
                    .after(2)
                    .iter()
                    .map(|tree| inside(self.folder, tree))
                    .collect();
                let trees = names::targets(self.line, self.command, &words, true);
                trees
                    .into_iter()
                    .map(|tree| GitAct::RemoveWorktree {
                        tree,
                        is_forced: args.has(FORCE),
                    })
                    .collect()
            }
            "submodule" if listed("update deinit", args.operand(1)) && args.has(FORCE) => {
                vec![GitAct::ResetSubmodules(self.paths(args.after(2)))]
            }
            "add" | "stage" => {
                let extent = if args.has("-u --update") {
                    Extent::Tracked
                } else if args.has(FORCE) {
                    Extent::Ignored
                } else {
                    Extent::Untracked
                };
                vec![GitAct::Add {
                    paths: rest.iter().map(|word| word.text.clone()).collect(),
                    extent,
                }]
            }
            "commit" => {
                let all = args.has("-a --all").then_some(GitAct::Add {
                    paths: Vec::new(),
                    extent: Extent::Tracked,
                });
                all.into_iter().chain([GitAct::Commit]).collect()
            }
            verb if listed(OPERATIONS, verb) && args.has("--abort --skip") => rewinding(Rewind {
                is_gentle: true,
                ..Rewind::to_head()
            }),
            "merge" if !rest.is_empty() => vec![GitAct::Keep(rest.to_vec())],
            "push" | "tag" if !args.has("-d --delete") => {
                vec![GitAct::Keep(args.after(2).to_vec())]
            }
            _ => Vec::new(),
        }
    }

    fn restore(&self) -> Vec<GitAct> {
        let (args, rest) = (self.args, self.args.after(1));
        let (sets_index, source) = (args.has("-S --st[aged]"), args.value("-s --source"));
        let sets_files = !sets_index || args.has("-W --w[orktree]");
        let base = if source.is_some() || sets_index {
            Rewind::or_head(source)
        } else {
            Rewind::to(Content::Index)
        };
        let paths = self.paths(rest);
        let is_called_well = !paths.is_empty();
        let rewind = Rewind {
            paths,
            sets_index,
            sets_files,
            is_overlay: args.has("--overlay"),
            is_gentle: !sets_files,
            ..base
        };
        Vec::from_iter(is_called_well.then_some(GitAct::Rewind(rewind)))
    }

    fn clean(&self) -> Vec<GitAct> {
        let (args, rest) = (self.args, self.args.after(1));
        let switches = ["-d", "-x", "-X", "-f"].into_iter().flat_map(|name| {
            args.options
                .iter()
                .filter(move |option| option.name == name)
                .map(move |_| name.to_owned())
        });
        let excluded = args
            .values("-e --exclude")
            .map(|glob| format!("--exclude={}", glob.text));
        vec![GitAct::Clean {
            options: switches.chain(excluded).collect(),
            paths: self.paths(rest),
        }]
    }

    fn reset(&self) -> Vec<GitAct> {
        let args = self.args;
        let (is_hard, is_soft) = (args.has("--h[ard]"), args.has("--so[ft]"));
        let sets_files = is_hard || args.has("--me[rge] --k[eep]");
        let (revision, paths) = match (self.halves(), args.after(1)) {
            (Some((before, after)), _) => (before.first(), after),
            (None, all @ [first, ..]) if !sets_files && self.could_be_path(first) => (None, all),
            (None, all) => (all.first(), all.get(1..).unwrap_or_default()),
        };
        let rewind = Rewind {
            paths: self.paths(paths),
            sets_files,
            is_gentle: !is_hard && !args.has("--me[rge]"),
            ..Rewind::or_head(revision)
        };
        let moved = revision
            .filter(|to| paths.is_empty() && !listed("HEAD @", &to.text))
            .cloned()
            .map(|to| {
                if sets_files {
                    GitAct::MoveBranch { name: None, to }
                } else {
                    GitAct::Uncommit(to)
                }
            });
        let recurses = (is_hard && args.has("--recurse-submodules"))
            .then(|| GitAct::ResetSubmodules(Vec::new()));
        let rewind = (!is_soft).then_some(GitAct::Rewind(rewind));
        [moved, rewind, recurses].into_iter().flatten().collect()
    }

    fn checkout(&self) -> Vec<GitAct> {
        let (args, rest) = (self.args, self.args.after(1));
        let is_forced = args.has(FORCE) || args.has("--di[scard-changes]");
        let (reset, created) = (
            args.value("-B -C --force-create"),
            args.value("-b -c --create --orphan"),
        );
        let of_paths = |base: Rewind, paths: &[Word]| Rewind {
            paths: self.paths(paths),
            is_overlay: !args.has("--no-overlay"),
            ..base
        };
        let from_index = || Rewind {
            sets_index: false,
            ..Rewind::to(Content::Index)
        };
        if args.operand(0) == "checkout" && reset.or(created).is_none() {
            match (self.halves(), rest) {
                (Some((before, after)), _) if !after.is_empty() || self.is_fed() => {
                    let base = before
                        .first()
                        .map_or_else(from_index, |revision| Rewind::or_head(Some(revision)));
                    return vec![GitAct::Rewind(of_paths(base, after))];
                }
                (None, [first, more @ ..])
                    if !more.is_empty()
                        || self.could_be_path(first)
                        || args.has("--ours --theirs") =>
                {
                    let rewind = if self.could_be_path(first) || more.is_empty() {
                        Rewind {
                            may_lead_with_revision: true,
                            switches: is_forced,
                            ..of_paths(from_index(), rest)
                        }
                    } else if first.is_literal() && more.iter().all(Word::is_literal) {
                        // It may also be a file that has been deleted.
                        Rewind {
                            may_lead_with_revision: true,
                            ..of_paths(from_index(), rest)
                        }
                    } else {
                        of_paths(Rewind::or_head(Some(first)), more)
                    };
                    return vec![GitAct::Rewind(rewind)];
                }
                (None, _) if self.is_fed() || args.has("-p --patch") => {
                    return vec![GitAct::Rewind(of_paths(from_index(), &[]))];
                }
                _ => {}
            }
        }
        let start = rest.first();
        let moved = reset.map(|name| GitAct::MoveBranch {
            name: Some(name.clone()),
            to: start.cloned().unwrap_or_else(|| Word::literal("HEAD")),
        });
        let rewind = (is_forced || (reset.is_some() && start.is_some())).then(|| {
            GitAct::Rewind(Rewind {
                switches: true,
                is_gentle: !is_forced,
                ..Rewind::or_head(start)
            })
        });
        let kept = created.map(|_| GitAct::Keep(rest.to_vec()));
        let switched = reset
            .or(created)
            .or(start)
            .map(|name| GitAct::Switch(name.clone()));
        [moved, rewind, kept, switched]
            .into_iter()
            .flatten()
            .collect()
    }

    fn stash(&self) -> Vec<GitAct> {
        let args = self.args;
        let place = || match args.operands.get(2) {
            None if !self.is_fed() => Some(0),
            name => name?
                .text
                .trim_start_matches("refs/")
                .trim_start_matches("stash@")
                .trim_matches(['{', '}'])
                .parse()
                .ok(),
        };
        let extent = if args.has("-a --all") {
            Extent::Ignored
        } else if args.has("-u --include-untracked") {
            Extent::Untracked
        } else {
            Extent::Tracked
        };
        let pushing = |paths: &[Word]| GitAct::Stash {
            paths: self.paths(paths),
            extent,
        };
        vec![match args.operand(1) {
            _ if args.before_dashes == Some(1) => pushing(args.after(1)),
            "" | "save" => pushing(&[]),
            "push" => pushing(args.after(2)),
            verb @ ("apply" | "pop") if place() == Some(0) => GitAct::ApplyStash {
                pops: verb == "pop",
            },
            "drop" => GitAct::DropStash(place()),
            "clear" => GitAct::DropStash(None),
            _ => return Vec::new(),
        }]
    }

    fn branch(&self) -> Vec<GitAct> {
        let (args, rest) = (self.args, self.args.after(1));
        let is_forced = args.has("-f --forc[e] -D -M -C");
        if args.has("-r --remotes") {
            Vec::new()
        } else if args.has("-d -D --d[elete]") {
            let unknown = self.is_fed().then(|| Word::variable("branch"));
            // Unforced, git deletes only what is merged.
            Vec::from_iter(
                is_forced
                    .then(|| GitAct::DeleteBranches(rest.iter().cloned().chain(unknown).collect())),
            )
        } else if let Some((name, old)) = rest
            .split_last()
            .filter(|_| args.has("-m -M -c -C --move --copy"))
        {
            let to = old
                .first()
                .cloned()
                .unwrap_or_else(|| Word::literal("HEAD"));
            Vec::from_iter(is_forced.then(|| GitAct::MoveBranch {
                name: Some(name.clone()),
                to,
            }))
        } else if let [name, start @ ..] = rest
            && is_forced
        {
            vec![GitAct::MoveBranch {
                name: Some(name.clone()),
                to: start
                    .first()
                    .cloned()
                    .unwrap_or_else(|| Word::literal("HEAD")),
            }]
        } else {
            Vec::from_iter(
                (!rest.is_empty() && args.options.is_empty())
                    .then(|| GitAct::Keep(args.after(2).to_vec())),
            )
        }
    }
}

fn lists_files(command: &Command) -> bool {
    command.is("find ls grep rg fd")
        || (command.is("git") && listed("diff ls-files status", command.parsed().operand(0)))
}
