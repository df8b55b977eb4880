//! The rules that keep a lock and its manifest together.

use std::collections::HashSet;

use super::same_lines;
use crate::check::{Context, Hit};
use crate::formats::packages::{Drift, Ecosystem, Format, LOCKS, Package, meets_caret};
use crate::model::{Change, File, Verdict};
use crate::util::globs::Glob;
use crate::util::paths;
use crate::util::text::base_name;

/// The locks that are judged, each with a glob for its manifest's name.
fn locks() -> impl Iterator<Item = (&'static str, &'static str)> {
    LOCKS.into_iter().filter(|(lock, _)| *lock != "pdm.lock")
}

pub(super) fn manifest_of(lock_path: &str) -> Option<&'static str> {
    locks()
        .find(|(lock, _)| lock.eq_ignore_ascii_case(base_name(lock_path)))
        .map(|(_, manifest)| manifest)
}

fn is_named(glob: &str, name: &str) -> bool {
    Glob::matches_once(&glob.to_lowercase(), &name.to_lowercase())
}

/// Whether the manifest now asks for something that its lock does not give.
fn outgrows(lock: &str, format: Format, change: &Change, cx: &Context) -> bool {
    // Other locks repeat each requirement, so any new one outdates them.
    let on_disk = (format.ecosystem == Ecosystem::Cargo)
        .then(|| cx.on_disk(lock).ok()?)
        .flatten();
    let locked = on_disk
        .and_then(|file| Format::of(lock)?.read(&file).ok())
        .unwrap_or_default()
        .packages;
    let is_met = |asked: &Package| {
        locked
            .iter()
            .any(|one| one.name == asked.name && meets_caret(&one.version, &asked.version))
    };
    let [old, new] = [&change.old, &change.new].map(|side| {
        let packages = side
            .as_ref()
            .map_or(Ok(Vec::new()), |file| {
                format.read(file).map(|listing| listing.packages)
            })
            .ok()?;
        // Neither what builds a Python project nor what a package expects of its host is locked.
        let wanted = packages
            .into_iter()
            .filter(|package| !matches!(package.section, "build" | "peerDependencies"));
        let mut asked: Vec<_> = wanted
            .map(|one| {
                let version = Some(one.version.clone()).filter(|_| !is_met(&one));
                (one.name, one.alias, version, one.source, one.section)
            })
            .collect();
        asked.sort_unstable();
        Some(asked)
    });
    old.zip(new).is_some_and(|(old, new)| old != new)
}

/// A lock that changed with no manifest. An update raises versions, and what it raises may need new packages.
fn changed_alone(format: Format, change: &Change) -> Option<Hit> {
    let hit = Hit::new("lock-without-manifest");
    let Some(drift) = Drift::of(format, change) else {
        return Some(hit);
    };
    let at_most = (!drift.raised.is_empty()).then_some(Verdict::Warn);
    let sorts = [
        (&drift.redirected, "has another git source", None),
        (&drift.lowered, "went back to an older version", None),
        (&drift.added, "is new", at_most),
    ];
    let (name, what, at_most) = sorts
        .into_iter()
        .find_map(|(names, what, at_most)| Some((names.first()?, what, at_most)))?;
    Some(hit.detail(format!("{name} {what}")).at_most(at_most))
}

pub(super) fn judge(changes: &[&Change], cx: &Context) -> Vec<Hit> {
    let (mut changed_locks, mut explained, mut hits) = (HashSet::new(), HashSet::new(), Vec::new());
    for file in changes
        .iter()
        .flat_map(|change| change.old.iter().chain(&change.new))
    {
        match Format::of(&file.path) {
            Some(format) if format.is_lock => {
                changed_locks.insert((format.ecosystem, paths::folder(&file.path)));
            }
            Some(format) => explained
                .extend(paths::folders_above(&file.path).map(|dir| (format.ecosystem, dir))),
            None => {}
        }
    }
    let touched: HashSet<&str> = changes
        .iter()
        .flat_map(|change| &change.old)
        .map(|file| file.path.as_str())
        .collect();
    let written: HashSet<&str> = changes
        .iter()
        .flat_map(|change| &change.new)
        .map(|file| file.path.as_str())
        .collect();
    for change in changes {
        if let Some(old) = change
            .old
            .as_ref()
            .filter(|old| !written.contains(old.path.as_str()))
            && let Some(manifest) = manifest_of(&old.path)
        {
            let dir = paths::folder(&old.path);
            let names = std::fs::read_dir(cx.root().join(dir))
                .into_iter()
                .flatten()
                .flatten();
            let mut beside =
                names.map(|entry| paths::join(dir, &entry.file_name().to_string_lossy()));
            if beside.any(|path| {
                is_named(manifest, base_name(&path))
                    && (written.contains(&*path) || !touched.contains(&*path))
            }) {
                hits.push(Hit::new("lock-deleted").path(&old.path));
            }
        }
        let Some((file, format)) = change.new.as_ref().zip(Format::of(change.path())) else {
            continue;
        };
        if manifest_of(&file.path).is_some() {
            if !explained.contains(&(format.ecosystem, paths::folder(&file.path)))
                && !same_lines(change)
            {
                hits.extend(changed_alone(format, change).map(|hit| hit.path(&file.path)));
            }
            continue;
        }
        // The nearest lock is the one that the manifest's tool would write.
        let nearest = paths::folders_above(&file.path).find_map(|dir| {
            let own = locks().filter(|(_, manifest)| is_named(manifest, file.name()));
            own.map(|(lock, _)| paths::join(dir, lock))
                .find(|lock| cx.root().join(lock).is_file())
        });
        let is_stale =
            |lock: &String| !changed_locks.contains(&(format.ecosystem, paths::folder(lock)));
        if let Some(lock) = nearest
            .filter(is_stale)
            .filter(|lock| outgrows(lock, format, change, cx))
        {
            hits.push(
                Hit::new("manifest-without-lock")
                    .detail(format!("{lock} did not change"))
                    .path(&file.path),
            );
        }
    }
    hits
}

/// The locks beside a `.gitignore` that it covers. The last pattern to match a name decides.
pub(super) fn ignored_locks(gitignore: &File, cx: &Context) -> Vec<Hit> {
    let held = locks().filter(|(lock, _)| {
        cx.root()
            .join(paths::folder(&gitignore.path))
            .join(lock)
            .is_file()
    });
    let ignored = held.filter_map(|(lock, _)| {
        let matching = gitignore.lines().filter(|line| {
            let pattern = line
                .text
                .trim_end()
                .trim_start_matches('!')
                .trim_start_matches("**/")
                .trim_start_matches('/');
            !pattern.is_empty() && is_named(pattern, lock)
        });
        let line = matching.last().filter(|line| !line.text.starts_with('!'))?;
        Some(
            Hit::new("lock-ignored")
                .detail(lock)
                .key(lock)
                .line(line.number),
        )
    });
    ignored.collect()
}
