//! The paths that a command reads, writes and deletes, as far as its words tell.

use super::options::{self, Args};
use super::{Command, RedirectKind, Word};
use crate::paths;
use crate::text::{base_name, listed};

const READERS: &str = "cat tac nl less more bat head tail strings xxd hexdump od base64 base32 cut sort uniq paste column fold rev diff \
    gzip gunzip zcat bzip2 bzcat xz xzcat source . get-content gc type select-string sls shuf pandoc";
/// Their first operand is a pattern or a program, unless an option gives it.
const FILTERS: &str = "grep egrep fgrep zgrep rg ag ack jq yq sed gsed awk gawk mawk nawk";
const WRITERS: &str = "tee truncate patch ed ex vi vim nvim nano emacs sponge set-content clear-content out-file tee-object new-item set-item sc ni";
const DELETERS: &str = "rm shred unlink rmdir trash remove-item ri del erase rd";
const COPIERS: &str = "cp install ln rsync scp copy-item copy cpi xcopy robocopy";
const MOVERS: &str = "mv move-item rename-item move mi rni ren";

/// Programs, and their options whose value is a file or folder that they write.
const OUTPUT_OPTIONS: &[(&str, &str)] = &[
    ("sort shuf pandoc patch base64", "-o --output"),
    ("curl", "-o --output --output-dir -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr"),
    ("wget wget2", "-O --output-document -o --output-file -a --append-output -P --directory-prefix"),
    ("unzip", "-d"),
    ("iwr irm invoke-webrequest invoke-restmethod", "-outfile"),
    ("git", "--output"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    Append,
    /// Removed, or moved away.
    Delete,
    /// Created empty, or given another owner, mode or time.
    Touch,
}

#[derive(Debug, Clone)]
pub struct Access {
    pub how: Use,
    /// As typed.
    pub word: Word,
    /// As `Command::path` resolves it.
    pub path: String,
}

impl Access {
    pub fn changes(&self) -> bool {
        self.how != Use::Read
    }
}

struct Found<'c> {
    command: &'c Command,
    accesses: Vec<Access>,
}

impl Found<'_> {
    fn add<'w>(&mut self, how: Use, words: impl IntoIterator<Item = &'w Word>) {
        let files = words.into_iter().filter(|word| {
            !matches!(word.text.as_str(), "" | "-" | "{}" | "/dev/null" | "$null" | "<(...)" | ">(...)")
        });
        self.accesses.extend(files.map(|word| Access { how, word: word.clone(), path: self.command.path(word) }));
    }

    /// Sources and a destination, which may be the folder that they land in.
    fn transfer(&mut self, args: &Args, operands: &[Word], moves: bool) {
        let named: Vec<Word> = args.values("-path -literalpath").chain(operands).cloned().collect();
        let explicit = args.value(if self.command.is("cp mv ln install") {
            "-t --target-directory"
        } else {
            "-destination -newname"
        });
        let (destination, sources) = match (explicit, named.split_last()) {
            (Some(destination), _) => (destination, &named[..]),
            (None, Some((destination, sources))) if !sources.is_empty() => (destination, sources),
            _ => return self.add(if self.command.is("install") { Use::Touch } else { Use::Read }, &named),
        };
        self.add(Use::Read, sources);
        if moves {
            self.add(Use::Delete, sources);
        }
        let folder = self.command.path(destination);
        let is_folder =
            sources.len() > 1 || destination.text.ends_with(['/', '.', '~']) || std::path::Path::new(&folder).is_dir();
        if !is_folder && explicit.is_none_or(|_| !self.command.is("cp mv ln install")) {
            return self.add(Use::Write, [destination]);
        }
        for source in sources {
            let name = base_name(source.text.trim_end_matches('/'));
            let mut inside = destination.slice(0..destination.text.trim_end_matches('/').len());
            inside.push(&Word { is_glob: source.is_glob, ..Word::literal(format!("/{name}")) });
            self.add(Use::Write, [&inside]);
        }
    }

    fn filter(&mut self, args: &Args) {
        let takes_expression = !self.command.is("jq yq");
        let program_is_given =
            args.has("-f --file --from-file") || (takes_expression && args.has("-e --regexp --expression"));
        let files = args.after(usize::from(!program_is_given));
        self.add(Use::Read, files.iter().chain(args.values("-f --file --from-file")));
        if self.command.is("sed gsed yq awk gawk") && args.has("-i --in-place --inplace") {
            self.add(Use::Write, files);
        }
    }

    fn archive(&mut self, args: &Args) {
        // Without a dash, tar's first word is its options, and the archive follows when they hold `f`.
        let bundled = if args.has("-c -x -t -r -u --create --extract --list") { "" } else { args.operand(0) };
        let members = args.after(usize::from(!bundled.is_empty()) + usize::from(bundled.contains('f')));
        let archive = args.value("-f --file").or(args.operands.get(1).filter(|_| bundled.contains('f')));
        if args.has("-x --extract") || bundled.contains('x') {
            self.add(Use::Read, archive);
            self.add(Use::Write, args.values("-C --directory").chain(members));
        } else if !args.has("-t --list") && !bundled.contains('t') {
            self.add(Use::Write, archive);
            let from = args.value("-C --directory").map(|dir| dir.text.clone()).unwrap_or_default();
            let sources: Vec<Word> = members
                .iter()
                .map(|word| if from.is_empty() { word.clone() } else { Word::literal(paths::join(&from, &word.text)) })
                .collect();
            self.add(Use::Read, &sources);
        }
    }

    fn git(&mut self, args: &Args) {
        let first = self.accesses.len();
        match args.operand(0) {
            "rm" => self.add(Use::Delete, args.after(1)),
            "mv" => self.transfer(args, args.after(1), true),
            "restore" if args.has("-S --staged") && !args.has("-W --worktree") => {}
            "restore" | "checkout" => self.add(Use::Write, args.after(args.before_dashes.unwrap_or(1))),
            _ => {}
        }
        if let Some(dir) = args
            .options
            .iter()
            .rfind(|option| option.position == 0 && option.name == "-C")
            .and_then(|option| option.value.as_ref())
        {
            for access in self.accesses[first..].iter_mut().filter(|access| !access.word.text.starts_with(['~', '$'])) {
                access.path = paths::join(&self.command.path(dir), &access.word.text);
            }
        }
    }

    fn operands(&mut self) {
        let command = self.command;
        let args = || command.parsed();
        let is_switch =
            |word: &&Word| command.is("del erase rd rmdir") && word.text.len() == 2 && word.text.starts_with('/');
        let named = || {
            args().values("-path -literalpath -filepath").chain(args().operands.iter().filter(|word| !is_switch(word)))
        };
        // A cmdlet's second operand is the text to write.
        let targets =
            || named().take(if command.name.contains('-') || command.is("sc ac ni") { 1 } else { usize::MAX });
        match options::family(&command.name) {
            "git" => self.git(args()),
            "tar" | "bsdtar" => self.archive(args()),
            "zip" | "7z" | "7za" => {
                let archive = usize::from(command.name != "zip");
                self.add(Use::Write, args().operands.get(archive).filter(|_| archive == 0 || args().operand(0) == "a"));
                self.add(Use::Read, args().after(archive + 1));
            }
            "dd" => {
                for (prefix, how) in [("if=", Use::Read), ("of=", Use::Write)] {
                    self.add(how, &command.args.iter().filter_map(|arg| arg.strip_prefix(prefix)).collect::<Vec<_>>());
                }
            }
            "find" if args().has("-delete") => {
                let starts = &command.args
                    [..command.args.iter().take_while(|arg| !arg.text.starts_with(['-', '(', '!'])).count()];
                self.add(Use::Delete, starts);
            }
            "chmod" | "chown" | "chgrp" | "chattr" => {
                self.add(Use::Touch, args().after(usize::from(args().operands.len() > 1)))
            }
            "touch" | "mkdir" | "md" => self.add(Use::Touch, named()),
            "perl" | "ruby" if args().has("-i") => {
                self.add(Use::Write, args().after(usize::from(!args().has("-e -E"))))
            }
            "add-content" | "ac" => self.add(Use::Append, targets()),
            name if listed(WRITERS, name) => {
                self.add(if args().has("-a --append -append") { Use::Append } else { Use::Write }, targets())
            }
            name if listed(DELETERS, name) => self.add(Use::Delete, named()),
            name if listed(COPIERS, name) || listed(MOVERS, name) => {
                self.transfer(args(), &args().operands, listed(MOVERS, name))
            }
            name if listed(FILTERS, name) => self.filter(args()),
            name if listed(READERS, name) => self.add(Use::Read, named()),
            _ => {}
        }
        if let Some((_, outputs)) = OUTPUT_OPTIONS.iter().find(|(programs, _)| command.is(programs)) {
            self.add(Use::Write, args().values(outputs));
        }
    }
}

pub fn of(command: &Command) -> Vec<Access> {
    let mut found = Found { command, accesses: Vec::new() };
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
