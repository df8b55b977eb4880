//! Programs that delete, overwrite, copy, move and mirror files.

use super::{Carry, Clobbers, Harm, Pick, Target, names};
use crate::shell::access::{COPIERS, MOVERS};
use crate::shell::{
    Access, Args, Command, CommandLine, Reach, RedirectKind, Syntax, Use, Word, family,
};
use crate::util::paths;
use crate::util::text::{base_name, listed};

/// Deleters, and the options by which each takes whole folders. With none listed it always does.
const DELETERS: &[(&str, &str)] = &[
    ("rm grm srm", "-r -R --r[ecursive]"),
    ("unlink shred", "--never"),
    ("remove-item ri del erase rimraf del-cli premove", ""),
];
/// They remove only empty folders, unless told otherwise in the manner of Windows.
const FOLDER_DELETERS: &str = "rmdir rd";
/// They expand wildcards themselves.
const GLOBBERS: &str = "rimraf del-cli remove-item ri";

/// They keep most of a file that they write.
const EDITORS: &str =
    "sed gsed perl ruby yq awk gawk patch ed ex vi vim nvim nano emacs sponge zip 7z 7za find";

const RSYNC_DELETES: &str = "--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded";
const NEVER_CLOBBERS: &str = "--no-clobber --ignore-existing -noclobber";
const TESTS_OF_PRESENCE: &str = "-f -e -s -r test-path";
/// A longer line is not searched for such a test, since that is done for each file that it writes.
const MAX_TESTED_BYTES: usize = 16 << 10;

pub fn redirected(line: &CommandLine, command: &Command) -> Vec<Harm> {
    let written = command.redirects.iter().filter(|redirect| {
        redirect.kind == RedirectKind::Write && !redirect.target.text.starts_with("/dev/")
    });
    written
        .map(|redirect| replacing(line, command, &redirect.target))
        .collect()
}

fn replacing(line: &CommandLine, command: &Command, word: &Word) -> Harm {
    let target = Target::new(command, word, Pick::File);
    if runs_only_if_absent(line, word) {
        Harm::Edit(target)
    } else {
        Harm::Replace(target)
    }
}

pub fn of(line: &CommandLine, command: &Command) -> Vec<Harm> {
    let mut harms = Vec::from_iter(deletion(line, command).map(Harm::Delete));
    if command.is(COPIERS) || command.is(MOVERS) {
        harms.extend(carries(line, command));
    } else {
        harms.extend(own_accesses(command, Use::Write).map(|access| write(line, command, access)));
    }
    if !harms.is_empty() && command.is_rehearsal() {
        harms.clear();
    }
    harms
}

/// Those that its operands and options make, as opposed to its redirects.
fn own_accesses(command: &Command, how: Use) -> impl Iterator<Item = &Access> {
    let is_redirect = |access: &Access| {
        command
            .redirects
            .iter()
            .take(8)
            .any(|redirect| redirect.target == access.word)
    };
    command
        .accesses()
        .iter()
        .filter(move |access| access.how == how && !is_redirect(access))
}

fn write(line: &CommandLine, command: &Command, access: &Access) -> Harm {
    let target = |pick| Target::new(command, &access.word, pick);
    // An archive or a patch may hold any of the folder's files.
    if access.reach != Reach::Itself || access.word.text == "." {
        Harm::Edit(target(Pick::Any))
    } else if listed(EDITORS, family(&command.name))
        || (command.is("new-item ni") && !command.parsed().has("-force"))
    {
        Harm::Edit(target(Pick::File))
    } else {
        replacing(line, command, &access.word)
    }
}

/// PowerShell's `-Recurse`, however short, or cmd's `/s`.
fn recurses_as_on_windows(command: &Command) -> bool {
    command
        .args
        .iter()
        .map(|arg| arg.text.to_lowercase())
        .any(|arg| {
            (arg.len() > 1 && "-recurse".starts_with(arg.trim_end_matches(":$true")))
                || listed("/s /s/q /q/s", &arg)
        })
}

fn deletion(line: &CommandLine, command: &Command) -> Option<Vec<Target>> {
    if command.is("find gfind") {
        let deletes = command.args.iter().any(|arg| arg.text == "-delete");
        return deletes.then(|| names::found(command, false));
    } else if let Some(target) = dotnet_deletion(command) {
        return Some(vec![target]);
    } else if command.is("rsync rclone robocopy") {
        return Some(mirrored(command)).filter(|targets| !targets.is_empty());
    }
    let is_recursive = match DELETERS.iter().find(|(programs, _)| command.is(programs)) {
        Some((_, options)) => options.is_empty() || command.parsed().has(options),
        None if command.is(FOLDER_DELETERS) && recurses_as_on_windows(command) => true,
        None => return None,
    };
    let args = command.parsed();
    let is_windows = command.syntax != Syntax::Posix || !command.is("rm grm srm unlink shred");
    // `Env:NAME` and `HKCU:\key` are not files, and `/q` is a switch.
    let is_file = |word: &&Word| {
        let is_drive = word.text.split_once(':').is_some_and(|(drive, _)| {
            listed(
                "env variable alias function hkcu hklm",
                &drive.to_lowercase(),
            )
        });
        !(word.text.is_empty()
            || (is_windows
                && (is_drive || listed("/s /q /f /p /s/q /q/s", &word.text.to_lowercase()))))
    };
    let mut words = Vec::new();
    for word in args
        .values("-path -literalpath")
        .chain(&args.operands)
        .filter(is_file)
    {
        if is_windows && word.is_literal() {
            let items = word.text.split(',').filter(|item| !item.is_empty());
            words.extend(items.map(|item| Word {
                is_glob: word.is_glob || (command.is(GLOBBERS) && item.contains(['*', '?'])),
                ..Word::literal(item)
            }));
        } else {
            words.push(word.clone());
        }
    }
    let mut targets = names::targets(line, command, &words, is_recursive);
    if let Some(search) = names::narrowing(args, usize::MAX).filter(|_| is_windows) {
        for target in &mut targets {
            target.pick = Pick::Found {
                search: search.clone(),
                is_recursive,
            };
        }
    }
    Some(targets).filter(|targets| !targets.is_empty())
}

/// PowerShell's `[IO.File]::Delete('a')`, which the shell model reads as one word.
fn dotnet_deletion(command: &Command) -> Option<Target> {
    let call = Some(&command.program).filter(|call| call.text.starts_with('['))?;
    let (method, arguments) = call.split_once('(')?;
    let method = method.to_lowercase().replace("system.", "");
    let first = arguments.slice(
        0..arguments
            .text
            .find([',', ')'])
            .filter(|_| listed("[io.file]::delete [io.directory]::delete", &method))?,
    );
    let word = if first.is_literal() && !first.text.contains('$') {
        Word::literal(first.text.trim_matches(['\'', '"', ' ']))
    } else {
        Word::variable("path")
    };
    Some(Target::new(command, &word, Pick::Tree))
}

/// `host:path`, which is on another machine.
fn is_remote(word: &Word) -> bool {
    word.text
        .split_once(':')
        .is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
}

/// What a mirroring tool removes from its destination.
fn mirrored(command: &Command) -> Vec<Target> {
    let args = command.parse_with("--exclude");
    let purges = |switches: &[Word]| {
        switches
            .iter()
            .any(|switch| listed("/mir /purge", &switch.text.to_lowercase()))
    };
    let (sources, destination) = match (command.name.as_str(), &args.operands[..]) {
        ("rclone", [verb, source, destination]) if verb.text == "sync" => {
            (std::slice::from_ref(source), destination)
        }
        ("robocopy", [source, destination, switches @ ..]) if purges(switches) => {
            (std::slice::from_ref(source), destination)
        }
        ("rsync", [sources @ .., destination]) if args.has(RSYNC_DELETES) => (sources, destination),
        _ => return Vec::new(),
    };
    let mirror_of = |source: &Word| {
        let from = Target::new(command, source, Pick::Tree);
        let pick = if from.is_known && !is_remote(source) && !source.is_glob {
            Pick::Unmatched {
                source: from.path,
                excluded: excluded(&args),
            }
        } else {
            Pick::Any
        };
        // Without a slash at its end, rsync's source becomes a folder of the same name in the destination.
        let mut folder = destination.clone();
        if command.is("rsync") && !source.text.ends_with(['/', '.']) {
            let name = base_name(source.text.rsplit(':').next().unwrap_or_default());
            folder.push(&Word::literal("/"));
            folder.push(&source.slice(source.text.len() - name.len()..source.text.len()));
        }
        Target::new(command, &folder, pick)
    };
    sources
        .iter()
        .filter(|_| !is_remote(destination))
        .map(mirror_of)
        .collect()
}

fn excluded(args: &Args) -> Vec<String> {
    let patterns = args
        .values("--exclude")
        .filter(|_| !args.has("--delete-excluded"));
    patterns
        .map(|pattern| pattern.text.trim_matches('/').to_owned())
        .collect()
}

fn clobbers(line: &CommandLine, command: &Command, destination: &Word) -> Clobbers {
    let args = command.parsed();
    let is_coreutils = command.is("cp mv");
    if args.has(NEVER_CLOBBERS)
        || (is_coreutils && args.has("-n"))
        || args
            .values("--update")
            .any(|when| when.text.starts_with("none"))
        || (command.is("ln") && !args.has("-f --f[orce]"))
    {
        Clobbers::Never
    } else if (is_coreutils && args.has("-i --interactive -b --backup"))
        || runs_only_if_absent(line, destination)
    {
        Clobbers::Unlikely
    } else {
        Clobbers::Always
    }
}

pub(super) fn carries(line: &CommandLine, command: &Command) -> Vec<Harm> {
    let is_move = own_accesses(command, Use::Delete).next().is_some();
    let sources: Vec<&Access> = own_accesses(command, Use::Read).collect();
    let mut harms = Vec::new();
    for written in own_accesses(command, Use::Write).filter(|written| !is_remote(&written.word)) {
        let from = |source: &&&Access| {
            written
                .source
                .as_ref()
                .is_none_or(|path| *path == source.path)
        };
        let is_into = written.source.is_some();
        let end = written
            .word
            .text
            .rfind('/')
            .filter(|_| is_into)
            .map_or(written.word.text.len(), |slash| slash + 1);
        let to = Target::new(
            command,
            &Word {
                is_glob: false,
                ..written.word.slice(0..end)
            },
            Pick::File,
        );
        // Its source is no file, as in `cp /dev/null a`.
        if sources.is_empty() && clobbers(line, command, &written.word) == Clobbers::Always {
            harms.push(Harm::Replace(to.clone()));
        }
        // A line of thousands of sources gives as many writes, so each looks at a few only.
        for source in sources
            .iter()
            .skip(if is_into { harms.len() } else { 0 })
            .take(64)
            .filter(from)
        {
            let from = Target::new(command, &source.word, Pick::Tree);
            // A link keeps no copy.
            let is_known = from.is_known && !is_remote(&source.word) && !command.is("ln");
            let clobbers = clobbers(line, command, &written.word);
            harms.push(Harm::Carry(Carry {
                from: Target { is_known, ..from },
                to: to.clone(),
                is_into,
                is_move,
                clobbers,
            }));
        }
    }
    harms
}

/// Whether the line tests for this file and goes on only without it, as `[ -f .env ] || cp a .env` does. It is read from
/// the text, so it may be wrong; a caller still saves the file.
fn runs_only_if_absent(line: &CommandLine, file: &Word) -> bool {
    let has_test = |line: &CommandLine| {
        ["[ ", "test ", "Test-Path "]
            .iter()
            .any(|sign| line.text.contains(sign))
    };
    if line.text.len() > MAX_TESTED_BYTES || !has_test(line) {
        return false;
    }
    let spaced = line
        .text
        .to_lowercase()
        .replace(['(', ')', '[', ']', ';', '"', '\''], " ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let name = paths::join("", &file.text.to_lowercase());
    words.windows(3).enumerate().any(|(at, test)| {
        let is_negated = words[at.saturating_sub(2)..at]
            .iter()
            .any(|word| listed("! -not", word));
        listed(TESTS_OF_PRESENCE, test[0])
            && paths::join("", test[1]) == name
            && if is_negated {
                listed("&& then {", test[2])
            } else {
                test[2] == "||" || words[at..].contains(&"else")
            }
    })
}
