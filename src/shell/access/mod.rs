//! The paths that a command reads, writes and deletes, as far as its words tell.

mod code;
mod find;
pub mod harm;
mod temporary;
mod transfer;

use super::options::{self, Args};
use super::{Command, RedirectKind, Word};
pub use crate::model::{Access, Reach, Use};
use crate::util::text::listed;

pub use code::{inline_code, path_words};
pub use temporary::{is_scratch, is_scratch_path, is_temporary};

const READERS: &str = "cat tac nl less more bat head tail strings xxd hexdump od base64 base32 cut sort uniq paste column fold rev diff \
    gzip gunzip zcat bzip2 bzcat xz xzcat source . get-content gc type select-string sls shuf pandoc comm batcat zless";
/// Their first operand is a pattern or a program, unless an option gives it.
const FILTERS: &str = "grep egrep fgrep zgrep rg ag ack jq yq sed gsed awk gawk mawk nawk";
const WRITERS: &str = "tee truncate patch ed ex vi vim nvim nano emacs sponge set-content clear-content out-file tee-object new-item set-item sc ni";
const DELETERS: &str = "rm shred unlink rmdir trash remove-item ri del erase rd";
const COPIERS: &str = "cp install ln rsync scp copy-item copy cpi xcopy robocopy";
const MOVERS: &str = "mv move-item rename-item move mi rni ren";
/// The first operand of each is a mode or an owner.
const MODE_CHANGERS: &str = "chmod chown chgrp chattr";
/// No file system takes a longer path, so the disk is not asked about one.
pub const MAX_PATH_BYTES: usize = 4096;

/// Programs, and their options whose value is a file or folder that they write.
const OUTPUT_OPTIONS: &[(&str, &str)] = &[
    ("sort shuf pandoc patch base64", "-o --output"),
    (
        "curl",
        "-o --output --output-dir -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr",
    ),
    (
        "wget wget2",
        "-O --output-document -o --output-file -a --append-output -P --directory-prefix",
    ),
    ("iwr irm invoke-webrequest invoke-restmethod", "-outfile"),
    ("fetch http https xh curlie", "-o --output"),
    ("start-bitstransfer", "-destination"),
    ("git", "--output"),
    ("chock", "--output --out --sarif"),
];

/// `name` as seen from `folder`.
fn inside(folder: &Word, name: &Word) -> Word {
    if name.text.starts_with(['/', '~', '$']) {
        return name.clone();
    }
    let mut whole = folder.slice(0..folder.text.trim_end_matches('/').len());
    whole.push(&Word::literal("/"));
    whole.push(name);
    whole
}

fn reach_if(is_recursive: bool) -> Reach {
    if is_recursive {
        Reach::Tree
    } else {
        Reach::Itself
    }
}

struct Found<'c> {
    command: &'c Command,
    accesses: Vec<Access>,
}

impl Found<'_> {
    fn add<'w>(&mut self, how: Use, words: impl IntoIterator<Item = &'w Word>) {
        self.add_reaching(how, &Reach::Itself, words);
    }

    fn add_reaching<'w>(
        &mut self,
        how: Use,
        reach: &Reach,
        words: impl IntoIterator<Item = &'w Word>,
    ) {
        let files = words.into_iter().filter(|word| {
            !matches!(
                word.text.as_str(),
                "" | "-" | "{}" | "/dev/null" | "$null" | "<(...)" | ">(...)"
            )
        });
        self.accesses.extend(files.map(|word| Access {
            how,
            word: word.clone(),
            path: self.command.path(word),
            reach: reach.clone(),
            source: None,
            search: None,
        }));
    }

    /// The operands and path parameters, without cmd's switches such as `/s`.
    fn named(&self, args: &Args, operands: &[Word]) -> Vec<Word> {
        let is_switch = |word: &Word| match word.text.strip_prefix('/') {
            Some(switch) if self.command.is("xcopy robocopy") => !switch.contains('/'),
            Some(switch) => switch.len() == 1 && self.command.is("del erase rd rmdir copy move"),
            None => false,
        };
        let parameters = args.values("-path -literalpath -filepath");
        parameters
            .chain(operands.iter().filter(|word| !is_switch(word)))
            .cloned()
            .collect()
    }

    /// Whether joining `folder` to so many names keeps the work in proportion to the line.
    fn can_repeat(&self, folder: &Word, names: usize) -> bool {
        (folder.text.len() + self.command.dir.as_deref().map_or(0, str::len)).saturating_mul(names)
            <= 16 << 20
    }

    /// `names`, from `folder` when there is one.
    fn add_from(&mut self, how: Use, reach: &Reach, folder: Option<&Word>, names: &[Word]) {
        match folder {
            Some(folder) if self.can_repeat(folder, names.len()) => self.add_reaching(
                how,
                reach,
                &names
                    .iter()
                    .map(|name| inside(folder, name))
                    .collect::<Vec<_>>(),
            ),
            _ => self.add_reaching(how, reach, folder.into_iter().chain(names)),
        }
    }

    fn filter(&mut self, args: &Args) {
        let command = self.command;
        let program_is_given = args.has("-f --file --from-file")
            || (!command.is("jq yq") && args.has("-e --regexp --expression"));
        // Not the program or a file: jq's `--arg name value`, yq's verb, and the empty suffix of BSD's `sed -i ''`.
        let mut is_skipped = vec![false; args.operands.len() + 2];
        for option in args
            .options
            .iter()
            .filter(|option| option.is("--arg --argjson"))
        {
            is_skipped[option.position..option.position + 2].fill(true);
        }
        is_skipped[0] |= (command.is("yq") && listed("e eval ea eval-all", args.operand(0)))
            || (command.is("sed") && args.has("-i") && args.operand(0).is_empty());
        let operands: Vec<&Word> = args
            .operands
            .iter()
            .zip(is_skipped)
            .filter_map(|(word, skipped)| (!skipped).then_some(word))
            .collect();
        let (program, files) =
            operands.split_at(usize::from(!program_is_given).min(operands.len()));
        let is_recursive = command.is("rg ag ack")
            || (command.name.ends_with("grep")
                && args.has("-r -R --recursive --dereference-recursive"));
        let here = (is_recursive && files.is_empty() && command.piped_from.is_empty())
            .then(|| Word::literal("."));
        self.add_reaching(
            Use::Read,
            &reach_if(is_recursive),
            files.iter().copied().chain(&here),
        );
        self.add(Use::Read, args.values("-f --file --from-file"));
        if command.is("sed gsed yq awk gawk") && args.has("-i --in-p[lace] --inplace") {
            self.add(Use::Write, files.iter().copied());
        }
        for program in program
            .iter()
            .copied()
            .chain(args.values("-e --expression"))
        {
            if command.name.ends_with("sed") {
                self.add(Use::Write, &code::sed_outputs(program));
            } else if command.name.ends_with("awk") {
                self.add(Use::Write, &code::awk_outputs(program));
            }
        }
    }

    fn git(&mut self, args: &Args) {
        let first = self.accesses.len();
        let here = [Word::literal(".")];
        match args.operand(0) {
            "rm" | "mv" | "clean" if args.has("-n --dry-run") => {}
            "rm" => self.add_reaching(Use::Delete, &reach_if(!args.has("--cached")), args.after(1)),
            "clean" if args.operands.len() == 1 => {
                self.add_reaching(Use::Delete, &Reach::Tree, &here)
            }
            "clean" => self.add_reaching(Use::Delete, &Reach::Tree, args.after(1)),
            "mv" => self.transfer(args, args.after(1), true),
            "restore" if args.has("-S --staged") && !args.has("-W --worktree") => {}
            "checkout" if args.has("-b -B --orphan") => {}
            verb @ ("restore" | "checkout") => {
                // Before any `--`, checkout's first operand is more often a branch than a file.
                let is_branch = verb == "checkout"
                    && args.operands.get(1).is_some_and(|word| !word.is_literal());
                let start = args
                    .before_dashes
                    .filter(|_| verb == "checkout")
                    .unwrap_or(1 + usize::from(is_branch));
                let from_top = |word: &Word| match word.strip_prefix(":/") {
                    Some(rest) => inside(&Word::literal(&self.command.origin().root), &rest),
                    None => word.clone(),
                };
                self.add_reaching(
                    Use::Write,
                    &Reach::Tree,
                    &args.after(start).iter().map(from_top).collect::<Vec<_>>(),
                )
            }
            "clone" => self.add(
                Use::Write,
                args.operands
                    .get(2)
                    .filter(|folder| folder.sole_expansion().is_none()),
            ),
            "config"
                if args.operands.len() > 2 && args.operand(1) != "get"
                    || args.has("--unset --unset-all") =>
            {
                self.add(Use::Write, args.values("-f --file"))
            }
            "archive" | "format-patch" => {
                let spellings = "-o --output --output-directory";
                self.add(
                    Use::Write,
                    self.command.parse_with(spellings).values(spellings),
                )
            }
            _ => {}
        }
        let dir = args
            .options
            .iter()
            .rfind(|option| option.position == 0 && option.name == "-C");
        if let Some(dir) = dir.and_then(|option| option.value.as_ref())
            && self.can_repeat(dir, self.accesses.len())
        {
            for access in &mut self.accesses[first..] {
                access.path = self.command.path(&inside(dir, &access.word));
            }
        }
    }

    fn write(&mut self, args: &Args) {
        let mut targets = self.named(args, &args.operands);
        // A cmdlet's second operand is the text to write.
        if self.command.name.contains('-') || self.command.is("sc ac ni") {
            targets.truncate(1);
        }
        if let Some(name) = args.value("-name") {
            targets = vec![
                targets
                    .first()
                    .map_or_else(|| name.clone(), |folder| inside(folder, name)),
            ];
        }
        let appends = self.command.is("add-content ac") || args.has("-a --append -append");
        self.add(if appends { Use::Append } else { Use::Write }, &targets);
    }

    fn operands(&mut self) {
        let command = self.command;
        let args = || command.parsed();
        match options::family(&command.name) {
            "git" => self.git(args()),
            "tar" | "bsdtar" => self.tar(args()),
            "zip" | "unzip" | "7z" | "7za" => self.zip(args()),
            "curl" | "wget" | "wget2" | "aria2c" | "fetch" => self.download(args()),
            "find" => {
                let (starts, reach, uses) = find::read(&command.args);
                for how in uses {
                    self.add_reaching(how, &reach, &starts);
                }
            }
            "dd" => {
                for (prefix, how) in [("if=", Use::Read), ("of=", Use::Write)] {
                    self.add(
                        how,
                        &command
                            .args
                            .iter()
                            .filter_map(|arg| arg.strip_prefix(prefix))
                            .collect::<Vec<_>>(),
                    );
                }
            }
            "openssl" | "gpg" | "gpg2" => {
                let outputs = "-out -keyout -o --output";
                let args = command.parse_with(&format!("{outputs} --homedir"));
                self.add(Use::Read, &args.operands);
                self.add(Use::Write, args.values(outputs));
            }
            "patch" if args().operands.is_empty() => self.add(
                Use::Write,
                [args()
                    .value("-d --directory")
                    .unwrap_or(&Word::literal("."))],
            ),
            "touch" | "mkdir" | "md" => self.add(Use::Touch, &self.named(args(), &args().operands)),
            "perl" | "ruby" if args().has("-i") => {
                self.add(Use::Write, args().after(usize::from(!args().has("-e -E"))))
            }
            name if listed(MODE_CHANGERS, name) => {
                let mode_is_option = args().has("-r -w -x -i --reference");
                let reach = reach_if(args().has("-R --recursive"));
                self.add_reaching(
                    Use::Touch,
                    &reach,
                    args().after(usize::from(!mode_is_option)),
                )
            }
            name if listed(WRITERS, name) || listed("add-content ac", name) => self.write(args()),
            name if listed(DELETERS, name) => self.add_reaching(
                Use::Delete,
                &Reach::Tree,
                &self.named(args(), &args().operands),
            ),
            name if listed(COPIERS, name) || listed(MOVERS, name) => {
                self.transfer(args(), &args().operands, listed(MOVERS, name))
            }
            name if listed(FILTERS, name) => self.filter(args()),
            name if listed(READERS, name) => {
                self.add(Use::Read, &self.named(args(), &args().operands))
            }
            _ => {}
        }
        if let Some((_, outputs)) = OUTPUT_OPTIONS
            .iter()
            .find(|(programs, _)| command.is(programs))
        {
            self.add(Use::Write, args().values(outputs));
        }
    }
}

pub fn of(command: &Command) -> Vec<Access> {
    let mut found = Found {
        command,
        accesses: Vec::new(),
    };
    if command.launches {
        return found.accesses;
    }
    for redirect in &command.redirects {
        let how = match redirect.kind {
            RedirectKind::Read => Use::Read,
            RedirectKind::Write => Use::Write,
            RedirectKind::Append => Use::Append,
        };
        found.add(how, [&redirect.target]);
    }
    found.operands();
    found.accesses
}
