//! The ways in which a command comes to read a file: as an operand, through git, by a URL, by a name that another
//! command finds, or from code.

use super::files::{Found, Reader};
use super::flow::Output;
use super::scripts;
use super::search::{self, Query};
use super::sieve::Sieve;
use super::variables::echoed_names;
use crate::model::File;
use crate::secrets::held;
use crate::shell::{Access, Command, Reach, Use, Wildcards, Word, path_words};
use crate::util::paths;
use crate::util::text::{base_name, listed};

/// How code spells the home folder that it joins a relative name to.
const HOME_IN_CODE: [&str; 7] = [
    "~",
    "HOME",
    "USERPROFILE",
    "homedir",
    "home()",
    "Dir.home",
    "expanduser",
];
/// Programs that print their operands and that the shell model has no entry for.
const OTHER_READERS: &str = "iconv expand unexpand fmt pr join sdiff diff3 colordiff delta view most hd uuencode basenc \
    zmore bzless xzless sqlite3 plutil";
const PRINTS_NAMED_FILES: &str =
    "cat head tail less more bat strings xxd base64 nl tac grep egrep sed awk";
/// Where keys lie that no sign-in brings back.
const SOLE_COPIES: [&str; 5] = [
    "~/.ssh/",
    "~/.gnupg/",
    "~/.aws/credentials",
    "~/.config/sops/age/",
    "~/.password-store/",
];
const NO_CONTENT: &str =
    "--stat --numstat --shortstat --name-only --name-status --quiet -q -s --no-patch -t";

impl Reader<'_> {
    fn is_secret_path(&self, command: &Command, word: &Word, wildcards: Wildcards) -> bool {
        self.lists
            .is_secret(&self.origin.name_of(&command.path(word)), wildcards)
    }

    pub fn in_command(&self, output: &Output) -> Option<Found> {
        let command = output.command();
        let sieve = || {
            if self.stays_secret(output) {
                Sieve::Nothing
            } else {
                output.sieve()
            }
        };

        let reads = command
            .accesses()
            .iter()
            .filter(|access| access.how == Use::Read);
        let direct = reads.filter_map(|access| {
            let found = self.read(access, &sieve);
            found.filter(|_| !self.is_only_loaded(access, output))
        });
        // `find` below the home folder is seldom after the stores there.
        let direct = direct.filter(|(rule, _)| *rule != "folder-of-stores" || !command.is("find"));
        let unlisted = || {
            other_operands(command).iter().find_map(|word| {
                self.read(&Access::reading(word.clone(), command.path(word)), &sieve)
            })
        };
        direct
            .min_by_key(|(rule, _)| listed("environment history", rule))
            .or_else(unlisted)
            .or_else(|| {
                self.through_git(command, &sieve)
                    .or_else(|| self.by_found_name(output))
                    .map(|word| ("secret-file", word))
            })
            .or_else(|| self.searched_by_xargs(output))
            .or_else(|| {
                let is_of_disk = command.is("git")
                    && command.parsed().operand(0) == "grep"
                    && command
                        .args
                        .iter()
                        .any(|it| listed("--no-index --untracked", &it.text));
                is_of_disk.then(|| self.searched_by_git(command, &sieve))?
            })
            .or_else(|| self.destroyed(command))
    }

    /// As by `source .env`, on a line that prints none of its secrets.
    fn is_only_loaded(&self, access: &Access, output: &Output) -> bool {
        let (script, command) = (output.script, output.command());
        let name = self.origin.name_of(&access.path);
        let echoes_secret = || {
            let names = script.commands.iter().flat_map(echoed_names);
            let names = names.map(regex::escape).collect::<Vec<_>>().join("|");
            let lines = Query::of_script(&format!("^(export +)?({names})="), false, true);
            !names.is_empty() && self.read(access, &|| Sieve::Lines(lines.clone())).is_some()
        };
        // The shell repeats each line of another kind of file in an error.
        command.is("source .")
            && base_name(&name).contains("env")
            && self.lists.is_settings(&name)
            && self.budget.spend()
            && !(script.commands.iter()).any(|other| self.lists.may_print_any(other))
            && !echoes_secret()
    }

    /// An edit in place, or a copy or a move under another secret name, shows nothing and leaves nothing unguarded.
    fn stays_secret(&self, output: &Output) -> bool {
        let command = output.command();
        let is_guarded = |word: &Word| {
            !word.text.contains(':') && self.is_secret_path(command, word, Wildcards::Literal)
        };
        let is_in_place = || {
            let mut written = command
                .accesses()
                .iter()
                .filter(|access| access.fills() && access.path != "/dev/null")
                .peekable();
            written.peek().is_some() && written.all(|access| is_guarded(&access.word))
        };
        let edits =
            command.is("sed gsed perl") && command.parsed().has("-i --in-place") && is_in_place();
        let copies = command.is("cp ln mv")
            && command.parsed().operands.len() == 2
            && !command.parsed().has("-t")
            && is_guarded(&command.parsed().operands[1]);
        self.is_local
            && (edits
                || copies
                || output
                    .file()
                    .is_some_and(|file| file.text == "/dev/null" || is_guarded(file)))
    }

    fn through_git(&self, command: &Command, sieve: &dyn Fn() -> Sieve) -> Option<String> {
        let args = command.is("git").then(|| command.parsed())?;
        let verb = args.operand(0);
        let prints = match verb {
            "log" | "whatchanged" => args.has("-p -u --patch -L"),
            "grep" => !search::is_quiet(command),
            _ => listed("show cat-file diff blame annotate", verb) && !args.has(NO_CONTENT),
        };
        if !prints {
            return None;
        }
        let searched = search::arguments(command);
        let operands = (searched.as_ref()).map_or(args.after(1), search::files);
        let shown = operands.iter().find(|word| {
            let (revision, file) = word
                .text
                .rsplit_once(':')
                .map_or((None, &*word.text), |(revision, file)| {
                    (Some(revision), file)
                });
            // `:!path` leaves a path out.
            if file.starts_with(['!', '^', '(']) {
                return false;
            }
            let path = command.path(&Word::literal(file));
            let name = self.origin.name_of(&path);
            if !self.lists.is_settings(&name) || listed("log whatchanged", verb) {
                return self.lists.is_secret(&name, Wildcards::Telling)
                    && !matches!(sieve(), Sieve::Nothing);
            }
            let on_disk = self.on_disk(&path);
            let tracked = on_disk.and(paths::below(&self.origin.root, &path));
            let stored = tracked
                .and_then(|path| self.cx.git.file_at(revision.unwrap_or("HEAD"), path).ok()?);
            let current = on_disk.filter(|_| revision.is_none()).and_then(held::read);
            self.gives_away(&path, stored.as_ref().map(File::text), &sieve())
                || current.is_some_and(|text| self.gives_away(&path, Some(&text), &sieve()))
        });
        shown.map(|word| word.text.clone())
    }

    fn searched_by_git(&self, command: &Command, sieve: &dyn Fn() -> Sieve) -> Option<Found> {
        let (args, here) = (search::arguments(command)?, [Word::literal(".")]);
        let given = Some(search::files(&args)).filter(|given| !given.is_empty());
        let mut folders = given.unwrap_or(&here).iter();
        folders.find_map(|folder| self.in_search(&command.path(folder), sieve))
    }

    /// As in `cat $(find . -name .env)` and `ls .env* | xargs cat`.
    fn by_found_name(&self, output: &Output) -> Option<String> {
        let (script, command) = (output.script, output.command());
        if !command.is(PRINTS_NAMED_FILES) {
            return None;
        }
        let is_fed = script
            .launchers(command)
            .any(|launcher| launcher.is("xargs"));
        let substituted = command.args.iter().flat_map(|word| script.sources(word));
        let finders = substituted.chain(script.upstream(command).iter().filter(|_| is_fed));
        let found = finders
            .filter(|finder| finder.is("find fd ls echo") && self.budget.spend())
            .find_map(|finder| {
                let is_negated = |index: usize| {
                    finder.args[index.saturating_sub(2)..index]
                        .iter()
                        .any(|word| listed("! -not -E --exclude", &word.text))
                };
                let mut words = finder.args.iter().enumerate();
                words.find(|(index, word)| {
                    !is_negated(*index) && self.is_secret_path(finder, word, Wildcards::Telling)
                })
            });
        found
            .filter(|_| output.sieve().may_show_values())
            .map(|(_, word)| word.text.clone())
    }

    /// As in `find . -type f | xargs grep TOKEN`, where no name narrows what is found.
    fn searched_by_xargs(&self, output: &Output) -> Option<Found> {
        let (script, command) = (output.script, output.command());
        let is_fed = command.name.ends_with("grep")
            && script
                .launchers(command)
                .any(|launcher| launcher.is("xargs"));
        let finder = script
            .upstream(command)
            .first()
            .filter(|first| is_fed && first.is("find"))?;
        let is_narrowed = finder
            .args
            .iter()
            .any(|word| listed("-name -iname -regex -iregex", &word.text));
        let start = finder.args.first().filter(|_| !is_narrowed)?;
        self.in_search(&finder.path(start), &|| output.sieve())
    }

    /// A key in the home folder has no other copy, and no undo reaches it.
    fn destroyed(&self, command: &Command) -> Option<Found> {
        let is_key = |path: &str| {
            let name = self.origin.name_of(path);
            SOLE_COPIES.iter().any(|start| name.starts_with(start))
                && self.is_local
                && self.lists.is_secret(&name, Wildcards::Literal)
        };
        // It asks before it overwrites a key, so it takes an answer on its input.
        if command.is("ssh-keygen") && (command.stdin.is_some() || !command.piped_from.is_empty()) {
            let args = command.parse_with("-a -b -C -f -m -N -O -P -t");
            let makes_key = !args.has("-B -c -e -F -H -i -l -L -p -r -R -s -y -Y");
            let key = (args.value("-f")).filter(|key| makes_key && is_key(&command.path(key)));
            return key.map(|key| ("key-destroyed", key.text.clone()));
        }
        let key = command.accesses().iter().find(|access| {
            matches!(access.how, Use::Write | Use::Delete)
                && !matches!(access.reach, Reach::Named(_))
                && is_key(&access.path)
        });
        key.map(|access| ("key-destroyed", access.word.text.clone()))
    }

    pub fn in_code<'w>(&self, output: &Output<'w>, code: &[&'w Word]) -> Option<&'w str> {
        let command = output.command();
        let opens_files = |word: &&Word| {
            command.name.ends_with("awk")
                && ["getline", "system("]
                    .iter()
                    .any(|call| word.text.contains(call))
        };
        let mut programs = code
            .iter()
            .copied()
            .chain(command.args.iter().filter(opens_files));
        programs.find_map(|code| {
            let names_home = HOME_IN_CODE
                .iter()
                .any(|spelling| code.text.contains(spelling));
            let sieve = |mention: &str| {
                let start = mention.as_ptr().addr() - code.text.as_ptr().addr();
                if mention.len() < code.text.len() {
                    scripts::mention(&code.text, start, start + mention.len())
                } else if command.parsed().has("-i") && self.stays_secret(output) {
                    Sieve::Nothing
                } else {
                    output.sieve()
                }
            };
            let is_secret = |text: &str, mention: &str| {
                let path = command.path(&Word::literal(text));
                let name = self.origin.name_of(&path);
                let text = || self.on_disk(&path).and_then(held::read);
                self.lists.is_secret(&name, Wildcards::Literal)
                    && (!self.lists.is_settings(&name)
                        || self.gives_away(&path, text().as_deref(), &sieve(mention)))
            };
            path_words(&code.text).find(|text| {
                let at_home = || format!("~/{}", text.trim_start_matches("$HOME"));
                is_secret(text, text) || (names_home && is_secret(&at_home(), text))
            })
        })
    }
}

fn other_operands(command: &Command) -> Vec<Word> {
    if command.is(OTHER_READERS) {
        return command.parsed().operands.clone();
    }
    let urls = command
        .args
        .iter()
        .filter(|_| command.is("curl wget lynx w3m"));
    urls.filter_map(|word| {
        word.strip_prefix("file://localhost")
            .or_else(|| word.strip_prefix("file://"))
    })
    .collect()
}
