//! The files that a command is handed by another: through `xargs`, `find -exec`, `$(...)`, a loop or a pipeline.

use std::collections::HashSet;

use super::{Pick, Search, Target};
use crate::shell::launch::FD_ACTIONS;
use crate::shell::{Args, Command, CommandLine, Source, Use, Word, parse_options};
use crate::util::text::listed;

/// They pass on some of the names that they are given, and make none.
const NARROWERS: &str = "grep egrep fgrep head tail sort uniq tee tr cat read where-object where ? select-object select sort-object";
/// They print names from below a folder, by rules that are not followed here.
const SEARCHERS: &str = "grep egrep rg ag ack";
const PLACEHOLDER: &str = "{}";

/// What `find` selects.
pub fn found(find: &Command, is_recursive: bool) -> Vec<Target> {
    let (starts, search) = Search::of_find(&find.args);
    let target = |start| {
        Target::new(
            find,
            start,
            Pick::Found {
                search: search.clone(),
                is_recursive,
            },
        )
    };
    starts.iter().map(target).collect()
}

/// What `fd` selects, and perhaps more: the files that it skips as hidden or ignored count too.
fn found_by_fd(fd: &Command, is_recursive: bool) -> Vec<Target> {
    let mut halves = fd.args.split(|word| listed(FD_ACTIONS, &word.text));
    let with_values = "-e --extension -t --type -d --max-depth -E --exclude -S --size";
    let args = parse_options("fd", halves.next().unwrap_or_default(), with_values, false);
    let endings: Vec<String> = args
        .values("-e --extension")
        .map(|ending| format!("*.{}", ending.text.trim_start_matches('.')))
        .collect();
    let pattern = args
        .operands
        .first()
        .filter(|pattern| pattern.is_literal() && !args.has("-p --full-path -F"));
    let search = match pattern {
        _ if !endings.is_empty() => Some(Search::by_names(
            &endings.iter().map(String::as_str).collect::<Vec<_>>(),
            usize::MAX,
        )),
        Some(glob) if args.has("-g --glob") => Some(Search::by_names(&[&glob.text], usize::MAX)),
        Some(regex) => {
            Search::by_names(&["*"], usize::MAX).matching(&format!("(?i){}", regex.text), false)
        }
        None => None,
    };
    let pick = search.map_or(Pick::Any, |search| Pick::Found {
        search,
        is_recursive,
    });
    let here = [Word::literal(".")];
    let folders = Some(args.after(1)).filter(|folders| !folders.is_empty());
    let target = |folder| Target::new(fd, folder, pick.clone());
    folders.unwrap_or(&here).iter().map(target).collect()
}

/// Keeps only the found paths that `grep` passes on, where its pattern means the same in any syntax or is an extended one.
fn narrow_by_grep(grep: &Command, targets: &mut [Target]) -> Option<()> {
    let args = grep.parsed();
    let [pattern] = &args.operands[..] else {
        return None;
    };
    let is_extended =
        grep.is("egrep") || args.has("-E") || !pattern.text.contains(['(', '|', '{', '+', '?']);
    let is_plain = args.options.iter().all(|option| option.is("-E -z"));
    (is_extended && is_plain && pattern.is_literal()).then_some(())?;
    for target in targets {
        if let Pick::Found { search, .. } = &mut target.pick {
            *search = search.matching(&pattern.text, true)?;
        }
    }
    Some(())
}

/// A cmdlet's `-Filter` or `-Include`.
pub fn narrowing(args: &Args, depth: usize) -> Option<Search> {
    let globs: Vec<&str> = args
        .values("-filter -include")
        .flat_map(|globs| globs.text.split(','))
        .filter(|glob| !glob.is_empty())
        .collect();
    (!globs.is_empty()).then(|| Search::by_names(&globs, depth))
}

fn whole(is_recursive: bool) -> Pick {
    if is_recursive { Pick::Tree } else { Pick::File }
}

/// The files whose names these commands print, the first listing and the others narrowing.
fn printed_by<'c>(
    commands: impl IntoIterator<Item = &'c Command>,
    is_recursive: bool,
) -> Option<Vec<Target>> {
    let mut commands = commands.into_iter().filter(|command| !command.launches);
    let (lister, narrowers) = (commands.next()?, commands.collect::<Vec<_>>());
    // What git lists is cut into shape with any tool, and stays inside the repository.
    if !lister.is("git") && !narrowers.iter().all(|command| command.is(NARROWERS)) {
        return None;
    }
    let args = lister.parsed();
    let below = |folders: &[Word], pick: &dyn Fn(&Word) -> Pick| {
        let here = [Word::literal(".")];
        let folders = if folders.is_empty() { &here } else { folders };
        folders
            .iter()
            .map(|folder| Target::new(lister, folder, pick(folder)))
            .collect()
    };
    Some(match lister.name.as_str() {
        "find" | "gfind" => {
            let mut targets = found(lister, is_recursive);
            if let Some(grep) = narrowers.first().filter(|next| next.is("grep egrep")) {
                narrow_by_grep(grep, &mut targets);
            }
            targets
        }
        "fd" | "fdfind" => found_by_fd(lister, is_recursive),
        "git"
            if listed(
                "ls-files diff diff-files diff-index status grep",
                args.operand(0),
            ) =>
        {
            below(&[], &|_| Pick::Any)
        }
        "ls" | "dir" | "gci" | "get-childitem" | "gi" | "get-item" => {
            let folders: Vec<Word> = args
                .values("-path -literalpath")
                .chain(&args.operands)
                .cloned()
                .collect();
            let depth = if args.has("-R -recurse") {
                usize::MAX
            } else {
                1
            };
            let names: &[&str] = if args.has("-a -A -force") {
                &["*"]
            } else {
                &["[!.]*"]
            };
            let search = narrowing(args, depth).unwrap_or_else(|| Search::by_names(names, depth));
            below(&folders, &|folder| match folder {
                _ if folder.is_glob
                    || folder.text.contains('*')
                    || args.has("-d")
                    || lister.is("gi get-item") =>
                {
                    whole(is_recursive)
                }
                _ => Pick::Found {
                    search: search.clone(),
                    is_recursive,
                },
            })
        }
        name if listed(SEARCHERS, name) && lister.piped_from.is_empty() => {
            below(args.after(1), &|_| Pick::Any)
        }
        _ => {
            let text = lister.printed().filter(Word::is_literal)?;
            let names = text
                .text
                .split(|c: char| c.is_whitespace() || c == '\0')
                .filter(|name| !name.is_empty());
            names
                .map(|name| {
                    Target::new(
                        lister,
                        &Word {
                            is_glob: text.is_glob,
                            ..Word::literal(name)
                        },
                        whole(is_recursive),
                    )
                })
                .collect()
        }
    })
}

/// The launcher that hands `command` names, if any.
pub fn feeder<'l>(line: &'l CommandLine, command: &'l Command) -> Option<&'l Command> {
    line.launchers(command).find(|outer| {
        outer.is("find gfind fd fdfind xargs gxargs")
            || (outer.is("parallel") && !outer.piped_from.is_empty())
    })
}

/// The files that `command` is given, by these operands or by the commands around it.
pub fn targets(
    line: &CommandLine,
    command: &Command,
    words: &[Word],
    is_recursive: bool,
) -> Vec<Target> {
    let feeder = feeder(line, command);
    let marker = feeder.and_then(|feeder| {
        feeder
            .parse_with("-J")
            .value("-I -J --replace")
            .map(|marker| marker.text.clone())
    });
    let marker = marker
        .filter(|marker| !marker.is_empty())
        .unwrap_or_else(|| PLACEHOLDER.into());
    let piped = |to: &Command| {
        printed_by(line.upstream(to), is_recursive)
            .unwrap_or_else(|| vec![Target::unknown("the names that it is handed")])
    };
    let fed = |feeder: &Command| match feeder.name.as_str() {
        "find" | "gfind" => found(feeder, is_recursive),
        "fd" | "fdfind" => found_by_fd(feeder, is_recursive),
        _ => piped(feeder),
    };
    let is_read_in = |name: &str| {
        line.commands[command.piped_from.end..]
            .iter()
            .take(16)
            .any(|other| other.is("read") && other.args.iter().any(|arg| arg.text == name))
    };
    let (mut targets, mut is_marked) = (Vec::new(), false);
    for word in words {
        let plain = || vec![Target::new(command, word, whole(is_recursive))];
        targets.extend(match (feeder, word.sole_expansion()) {
            (Some(feeder), _) if word.text.contains(&marker) => {
                is_marked = true;
                // `{}.bak` is some other file near the one that was found.
                let is_exact = word.text.trim_start_matches("./").trim_end_matches('/') == marker;
                fed(feeder)
                    .into_iter()
                    .map(|found| {
                        if is_exact {
                            found
                        } else {
                            Target {
                                pick: Pick::Any,
                                ..found
                            }
                        }
                    })
                    .collect()
            }
            (_, Some(Source::Output(_))) => {
                printed_by(line.sources(word), is_recursive).unwrap_or_else(plain)
            }
            (_, Some(Source::Variable(name)))
                if !command.piped_from.is_empty() && (name == "_" || is_read_in(name)) =>
            {
                piped(command)
            }
            _ => plain(),
        });
    }
    match feeder {
        // Names that the line spells out are already among the words.
        Some(feeder)
            if !is_marked
                && !feeder.is("find gfind")
                && !feeder
                    .stdin
                    .as_deref()
                    .is_some_and(|text| text.is_literal() && !text.is_glob) =>
        {
            targets.extend(fed(feeder))
        }
        None if words.is_empty() && !command.piped_from.is_empty() => {
            targets.extend(piped(command))
        }
        _ => {}
    }
    targets
}

/// Only the files that other commands name for `command`, and what it does to them.
pub fn handed(line: &CommandLine, command: &Command) -> Option<(Use, Vec<Target>)> {
    let is_filled_in = |word: &Word| word.sole_expansion().is_some();
    if command.launches
        || !(command.args.iter().any(is_filled_in) || feeder(line, command).is_some())
    {
        return None;
    }
    let mut words = vec![command.name.as_str()];
    words.extend(command.args.iter().map(|word| word.text.as_str()));
    let own: HashSet<&str> = words.iter().copied().collect();
    let is_recursive = command.parsed().has("-r -R --recursive");
    let mut targets = targets(line, command, &command.args, is_recursive);
    targets.retain(|target| target.is_known && !own.contains(target.word.text.as_str()));
    Some((crate::shell::access::find::use_by(&words), targets))
}
