//! Commands that carry files from one place to another: copies, moves, archives and downloads.

use std::path::Path;

use super::{Access, Found, Reach, Use, inside, reach_if};
use crate::shell::{Args, Word};
use crate::util::text::{base_name, listed};

impl Found<'_> {
    /// Sources and a destination, which may be the folder that they land in.
    pub(super) fn transfer(&mut self, args: &Args, operands: &[Word], moves: bool) {
        let command = self.command;
        let named = self.named(args, operands);
        let is_recursive = command.is("ln rsync xcopy robocopy")
            || args.has("-r -R -a --recursive --archive -recurse");
        let reach = reach_if(moves || is_recursive);
        if let ("robocopy", [from, to, files @ ..]) = (command.name.as_str(), &named[..]) {
            for (how, folder) in [(Use::Read, from), (Use::Write, to)] {
                self.add(
                    how,
                    &files
                        .iter()
                        .map(|file| inside(folder, file))
                        .collect::<Vec<_>>(),
                );
                self.add_reaching(how, &reach, files.is_empty().then_some(folder));
            }
            return;
        }
        let target_folder = args
            .value("-t --t[arget-directory]")
            .filter(|_| command.is("cp mv ln install"));
        let (destination, sources) = match (
            target_folder.or(args.value("-destination -newname")),
            named.split_last(),
        ) {
            _ if command.is("install") && args.has("-d --directory") => {
                return self.add(Use::Touch, &named);
            }
            (Some(destination), _) => (destination, &named[..]),
            (None, Some((destination, sources))) if !sources.is_empty() => (destination, sources),
            _ => return self.add_reaching(Use::Read, &reach, &named),
        };
        self.add_reaching(Use::Read, &reach, sources);
        if moves || args.has("--remove-source-files") {
            self.add_reaching(Use::Delete, &reach, sources);
        }
        let is_folder = target_folder.is_some()
            || sources.len() > 1
            || destination.text.ends_with(['/', '.', '~'])
            || Path::new(&command.path(destination)).is_dir();
        if !is_folder || (command.is("cp mv ln") && args.has("-T --no-target-directory")) {
            return self.add_reaching(Use::Write, &reach, [destination]);
        }
        if !self.can_repeat(destination, sources.len()) {
            return self.add_reaching(Use::Write, &Reach::Tree, [destination]);
        }
        for source in sources {
            let whole = source.text.trim_end_matches('/');
            let name = source.slice(whole.len() - base_name(whole).len()..whole.len());
            if name.text == "." || (command.is("rsync") && source.text.ends_with('/')) {
                self.add_reaching(Use::Write, &reach, [destination]);
                continue;
            }
            let mut word = inside(destination, &Word::default());
            word.push(&name);
            let (path, source) = (command.path(&word), Some(command.path(source)));
            self.accesses.push(Access {
                how: Use::Write,
                word,
                path,
                reach: reach.clone(),
                source,
                search: None,
            });
        }
    }

    fn extract(&mut self, folder: Option<&Word>, members: &[Word]) {
        match (folder, members) {
            (None, []) => self.add(Use::Write, [&Word::literal(".")]),
            (Some(folder), []) => self.add_reaching(Use::Write, &Reach::Tree, [folder]),
            _ => self.add_from(Use::Write, &Reach::Tree, folder, members),
        }
    }

    pub(super) fn tar(&mut self, args: &Args) {
        // Without a dash, tar's first word is its options, and the archive follows when they hold `f`.
        let has_mode = args.has("-c -x -t -r -u --create --extract --get --list --append --update");
        let bundled = if has_mode { "" } else { args.operand(0) };
        let members =
            args.after(usize::from(!bundled.is_empty()) + usize::from(bundled.contains('f')));
        let archive = args
            .value("-f --file")
            .or(args.operands.get(1).filter(|_| bundled.contains('f')));
        let folder = args.value("-C --directory");
        if args.has("-x --extract --get") || bundled.contains('x') {
            self.add(Use::Read, archive);
            if !args.has("-O --to-stdout") && !bundled.contains('O') {
                self.extract(folder, members);
            }
        } else if !args.has("-t --list") && !bundled.contains('t') {
            self.add(Use::Write, archive);
            self.add_from(Use::Read, &Reach::Tree, folder, members);
        }
    }

    pub(super) fn zip(&mut self, args: &Args) {
        let excluded_from = args
            .options
            .iter()
            .find(|option| option.is("-x --exclude") && self.command.is("zip"));
        let operands =
            &args.operands[..excluded_from.map_or(args.operands.len(), |option| option.position)];
        match (self.command.name.as_str(), operands) {
            ("unzip", [_, members @ ..]) if !args.has("-l -p -t -c -v -Z") => {
                self.extract(args.value("-d"), members)
            }
            ("zip", [archive, members @ ..]) => {
                self.add(Use::Write, [archive]);
                self.add_reaching(Use::Read, &Reach::Tree, members);
            }
            ("7z" | "7za", [verb, archive, members @ ..]) if listed("a u", &verb.text) => {
                self.add(Use::Write, [archive]);
                self.add_reaching(Use::Read, &Reach::Tree, members);
            }
            ("7z" | "7za", [verb, _, members @ ..]) if listed("x e", &verb.text) => self.extract(
                self.command
                    .args
                    .iter()
                    .find_map(|arg| arg.strip_prefix("-o"))
                    .as_ref(),
                members,
            ),
            _ => {}
        }
    }

    /// Files that take their names from the URLs, or their folder from an option.
    pub(super) fn download(&mut self, args: &Args) {
        let (keeps_name, folder) = match self.command.name.as_str() {
            "curl" => (
                args.has("-O --remote-name --remote-name-all"),
                args.value("--output-dir"),
            ),
            "aria2c" | "fetch" => (!args.has("-o --out --output"), args.value("-d --dir")),
            _ => (
                !args.has("-O --output-document"),
                args.value("-P --directory-prefix"),
            ),
        };
        if self.command.is("aria2c") || (self.command.is("curl") && folder.is_some()) {
            let names: Vec<Word> = args.values("-o --out --output").cloned().collect();
            self.add_from(Use::Write, &Reach::Itself, folder, &names);
        }
        if keeps_name {
            let urls = args
                .operands
                .iter()
                .filter_map(|url| url.text.split(['?', '#']).next()?.split_once("://"));
            let names: Vec<Word> = urls
                .filter_map(|(_, rest)| {
                    Some(rest.rsplit_once('/')?.1).filter(|name| !name.is_empty())
                })
                .map(|name| Word::literal(format!("./{name}")))
                .collect();
            self.add_from(Use::Write, &Reach::Itself, folder, &names);
        }
    }
}
