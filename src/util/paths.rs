//! Where chock keeps things in a repository, and path arithmetic that does not need the file to exist.

use std::path::{Path, PathBuf};

pub const CONFIG: &str = ".chock/config.yaml";
pub const BASELINE: &str = ".chock/baseline.json";
pub const LOCK: &str = "chock.lock";
pub const POLICIES: &str = ".agents/policies";
/// Policies that an agent may write, and that nothing loads.
pub const DRAFTS: &str = ".agents/drafts";
pub const EVIDENCE: &str = ".chock/evidence";
pub const SKILLS: &str = ".agents/skills";
pub const COMPILED: &str = ".chock/compiled";
pub const LAUNCHER: &str = ".chock/bin/hook.sh";
/// Starts the binary in a clone whose checkout has no launcher.
pub const STAND_IN: &str = ".git/chock/hook.sh";
pub const INSTALLER: &str = ".chock/bin/install.sh";
/// What installs the release that a repository pins.
pub const INSTALL: &str = "sh .chock/bin/install.sh";
pub const STATE: &str = ".chock/state";
pub const LOG: &str = ".chock/log/gate-events.jsonl";

/// What brings chock's files into a sparse checkout.
pub const CHECK_OUT: &str = "git sparse-checkout add .chock .agents";

const MAX_LINK_HOPS: usize = 40;

/// The top of the work tree that holds `dir`.
pub fn git_root(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|dir| dir.join(".git").exists())
}

/// The nearest folder at or above `dir`, within its work tree, that chock was set up in; else that work tree's top.
pub fn project_root(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|dir| {
        dir.join(".git").exists()
            || (dir.join(CONFIG).exists() && !is_global(dir))
            || (dir.join(POLICIES).exists() && !is_home(dir))
    })
}

pub fn is_home(dir: &Path) -> bool {
    super::env::home().is_some_and(|home| {
        home == dir || (home.file_name() == dir.file_name() && resolve_links(&home) == dir)
    })
}

/// Whether `root` is the home folder, set up to protect every folder. All of that lies in `~/.chock`, so a lock beside
/// it shows a home folder that is a repository with chock of its own.
pub fn is_global(root: &Path) -> bool {
    is_home(root) && root.join(CONFIG).exists() && !root.join(LOCK).exists()
}

/// The home folder, when `chock init --global` has been run.
pub fn global_root() -> Option<PathBuf> {
    super::env::home()
        .filter(|home| is_global(home))
        .map(|home| resolve_links(&home))
}

pub fn policies_in(root: &Path) -> &'static str {
    if is_global(root) {
        ".chock/policies"
    } else {
        POLICIES
    }
}

pub fn lock_in(root: &Path) -> &'static str {
    if is_global(root) {
        ".chock/chock.lock"
    } else {
        LOCK
    }
}

/// Whether chock was set up in `root`, as opposed to a branch from before adoption that only has ignored leftovers.
pub fn is_adopted(root: &Path) -> bool {
    [CONFIG, LOCK, LAUNCHER, ".chock/compiled/plan.calls.json"]
        .iter()
        .any(|mark| root.join(mark).exists())
        && !is_global(root)
}

/// A path as text with `/`, without Windows' verbatim prefix.
pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) {
        text.trim_start_matches(r"\\?\").replace('\\', "/")
    } else {
        text.into_owned()
    }
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/')
        || matches!(path.as_bytes(), [drive, b':', b'/', ..] | [drive, b':'] if drive.is_ascii_alphabetic())
}

/// `path` from `dir`, with `.`, `..` and doubled slashes folded away.
pub fn join(dir: &str, path: &str) -> String {
    let whole = if is_absolute(path) || dir.is_empty() {
        path.to_owned()
    } else {
        format!("{dir}/{path}")
    };
    let rooted = whole.starts_with('/');
    let mut segments: Vec<&str> = Vec::new();
    for segment in whole.split('/') {
        match segment {
            "" | "." => {}
            // Nothing is known of what lies above a variable.
            ".." if segments
                .last()
                .is_some_and(|last| *last != ".." && !last.contains('$')) =>
            {
                segments.pop();
            }
            ".." if rooted && segments.is_empty() => {}
            _ => segments.push(segment),
        }
    }
    format!("{}{}", if rooted { "/" } else { "" }, segments.join("/"))
}

/// A path from a tool's input, made absolute.
pub fn as_given(path: &str, directory: &Path) -> String {
    match (path.strip_prefix("~/"), super::env::home()) {
        (Some(rest), Some(home)) => join(&slashed(&home), rest),
        _ => join(&slashed(directory), &slashed(Path::new(path))),
    }
}

/// The folder of a path from the repository's root. Empty for the root itself.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders that hold `path`, from the nearest to the root.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| {
        (!inner.is_empty()).then(|| folder(inner))
    })
}

/// `path` from `dir`, when it is `dir` (the empty string) or lies below it.
pub fn below<'p>(dir: &str, path: &'p str) -> Option<&'p str> {
    let rest = path.strip_prefix(dir.trim_end_matches('/'))?;
    if rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

/// `resolve_links`, for paths as text.
pub fn real(path: &str) -> String {
    slashed(&resolve_links(Path::new(path)))
}

/// Where a write to the absolute `path` would land, following links even when they dangle.
pub fn resolve_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINK_HOPS {
        let Some(existing) = path
            .ancestors()
            .find(|part| part.symlink_metadata().is_ok())
        else {
            break;
        };
        let rest = path.strip_prefix(existing).unwrap_or(Path::new(""));
        let extended = |base: PathBuf| base.components().chain(rest.components()).collect();
        match (existing.canonicalize(), existing.read_link()) {
            (Ok(real), _) => return extended(real),
            (_, Ok(target)) => path = extended(existing.with_file_name("").join(target)),
            _ => break,
        }
    }
    path
}
