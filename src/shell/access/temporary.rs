//! Whether a path lies in a temporary folder, however that is spelt.

use std::path::Path;

use super::MAX_PATH_BYTES;
use crate::shell::{Command, CommandLine, Origin, Place, Source, Word};
use crate::util::text::listed;
use crate::util::{env, paths};

/// Besides the one that the environment names.
const FOLDERS: [&str; 4] = ["/var/tmp", "/private/tmp", "/private/var/tmp", "/dev/shm"];
const VARIABLES: &str = "TMPDIR TMP TEMP RUNNER_TEMP";
/// They are never empty.
const PLAIN_NAMES: [&str; 7] = [
    "$$", "$RANDOM", "$BASHPID", "$PPID", "$UID", "$USER", "$LOGNAME",
];

fn real(path: &Path) -> String {
    paths::slashed(&paths::resolve_links(path))
}

/// After a link, `..` does not lead where the folded path says.
fn climbs(word: &Word) -> bool {
    word.text.split(['/', '\\']).any(|segment| segment == "..")
}

/// Whether `word` is below a temporary folder, apart from the repository and the home folder, whatever its wildcards
/// and unknown parts turn out to be. All of a temporary folder is not.
pub fn is_scratch(command: &Command, word: &Word) -> bool {
    let mut path = command.path(word);
    if path.len() > MAX_PATH_BYTES || climbs(word) {
        return false;
    }
    for name in PLAIN_NAMES.iter().filter(|_| !word.is_literal()) {
        path = path.replace(name, "0*");
    }
    if let Some(leading) = word
        .expansions
        .first()
        .filter(|leading| leading.span.start == 0)
        && matches!(&leading.source, Source::Variable(name) if listed(VARIABLES, name))
    {
        let rest = word.text[leading.span.end..].replace('\\', "/");
        // Where the variable is not set, `$TMPDIR/usr` is `/usr`.
        let first = rest
            .split('/')
            .find(|segment| !segment.is_empty())
            .unwrap_or_default();
        if first.starts_with(['*', '?', '[', '$']) || Path::new("/").join(first).exists() {
            return false;
        }
        path = paths::join(
            &paths::slashed(&env::temp_dirs()[0]),
            rest.trim_start_matches('/'),
        );
    }
    is_scratch_path(&path, word.is_glob || !word.is_literal(), command.origin())
}

/// As `is_scratch`, for a path that is already resolved.
pub fn is_scratch_path(path: &str, is_glob: bool, origin: &Origin) -> bool {
    let is_open = |c: char| c == '$' || (is_glob && matches!(c, '*' | '?' | '['));
    // `name` is the first segment that is not fully known.
    let (fixed, name) = match path.find(is_open).map(|at| path[..at].rfind('/')) {
        Some(Some(slash)) => (&path[..slash], path[slash + 1..].split('/').next()),
        Some(None) => return false,
        None => (path, None),
    };
    if !paths::is_absolute(fixed) {
        return false;
    }
    let target = real(Path::new(fixed));
    let glob = name.map(|name| {
        name.split_once('$')
            .map_or_else(|| name.to_owned(), |(known, _)| format!("{known}*"))
    });
    let is_telling = glob
        .as_ref()
        .is_some_and(|glob| glob.contains(char::is_alphanumeric) && !glob.starts_with('['));
    let overlaps = |kept: &&String| {
        let kept = real(Path::new(kept));
        let may_match = |rest: &str| {
            let first = rest.split('/').next().unwrap_or_default();
            glob.as_ref()
                .and_then(|glob| glob::Pattern::new(glob).ok())
                .is_none_or(|glob| glob.matches(first))
        };
        paths::below(&kept, &target).is_some()
            || paths::below(&target, &kept).is_some_and(may_match)
    };
    let mut folders = env::temp_dirs().into_iter().chain(FOLDERS.map(Into::into));
    folders.any(|folder| {
        paths::below(&real(&folder), &target).is_some_and(|rest| is_telling || !rest.is_empty())
    }) && ![&origin.root, &origin.home].iter().any(overlaps)
}

/// As `is_scratch`, with what only the whole line tells: the names that `mktemp` gave it, and a `cd` to one.
pub fn is_temporary(line: &CommandLine, command: &Command, word: &Word) -> bool {
    let is_relative = |word: &Word| !climbs(word) && !word.text.starts_with(['/', '~', '$', '-']);
    let is_made = |command: &Command, word: &Word| {
        let is_from_mktemp = word.expansions.first().is_some_and(|leading| {
            let name = word.slice(leading.span.clone());
            leading.span.start == 0
                && line.sources(&name).next().is_some()
                && line
                    .sources(&name)
                    .all(|source| source.is("mktemp new-temporaryfile"))
        });
        (is_from_mktemp && !climbs(word)) || is_scratch(command, word)
    };
    // Which `cd` came last is not known here, so each must lead to a temporary folder or further into one.
    let runs_in_one = || {
        let earlier = line
            .commands
            .iter()
            .take(256)
            .take_while(|other| !std::ptr::eq(*other, command));
        let moves = earlier
            .filter(|other| other.is("cd pushd set-location"))
            .map(|cd| (cd, cd.args.last()));
        let mut unknown = moves
            .filter(|(cd, to)| cd.dir.is_none() || to.is_some_and(|to| cd.path(to).contains('$')))
            .peekable();
        unknown.peek().is_some()
            && unknown.all(|(cd, to)| {
                to.is_some_and(|to| is_made(cd, to) || (cd.dir.is_none() && is_relative(to)))
            })
    };
    is_made(command, word)
        || (command.dir.is_none()
            && command.place == Place::Local
            && is_relative(word)
            && runs_in_one())
}
