//! The lockfiles of npm, pnpm and Bun.

use super::npm::{self, SECTIONS};
use super::{
    Digest, Listing, Package, Read, Source, json_object, last_entries, plain_yaml, values,
};
use crate::formats::tree::{Entry, Node};
use crate::model::File;
use crate::util::paths;

/// The digests of a Subresource Integrity string that a package manager would check.
pub(super) fn integrity(text: &str) -> impl Iterator<Item = Digest> {
    let is_checked = |digest: &Digest| {
        matches!(
            &*digest.algorithm,
            "md5" | "sha1" | "sha256" | "sha384" | "sha512"
        )
    };
    text.split_whitespace()
        .filter_map(Digest::parse)
        .filter(is_checked)
}

pub(super) fn declared<'n>(project: &'n Node<'n>) -> impl Iterator<Item = String> {
    SECTIONS
        .iter()
        .flat_map(|section| project.get(section).entries())
        .map(|entry| entry.key.to_string())
}

pub(super) fn npm(file: &File) -> Read {
    let root = json_object(file)?;
    let mut listing = Listing::default();
    for entry in last_entries(root.get("packages")) {
        let Some((_, name)) = entry.key.rsplit_once("node_modules/") else {
            listing.direct.extend(declared(&entry.node));
            continue;
        };
        listing.packages.push(installed(name, entry, file));
    }
    // Version 2 holds both forms, and an old npm installs from this one.
    let mut tables = vec![root.get("dependencies")];
    while let Some(table) = tables.pop() {
        for entry in last_entries(table) {
            listing.packages.push(installed(&entry.key, entry, file));
            tables.push(entry.node.get("dependencies"));
        }
    }
    Ok(listing)
}

fn installed(name: &str, entry: &Entry, file: &File) -> Package {
    let text = |key| entry.node.get(key).text();
    let is_set = |key| entry.node.get(key).flag() == Some(true);
    let mut package = npm::specified(name, text("version"), entry.line).renamed(text("name"));
    let is_inside = |path: &str| {
        let target = paths::join(&paths::join(&file.path, ".."), path);
        !target.starts_with("..") && !paths::is_absolute(&target) && !target.contains(':')
    };
    package.source = match (text("resolved"), package.source) {
        (path, _) if is_set("link") && is_inside(path) => Source::Own,
        (path, _) if is_set("link") => Source::Path(path.into()),
        // The old form of a link to a workspace: a folder has no digest, unlike an archive.
        ("", Source::Path(path))
            if is_inside(&path) && !path.ends_with("gz") && text("integrity").is_empty() =>
        {
            Source::Own
        }
        ("" | "false", source) => source,
        (resolved, _) => npm::resolved_source(resolved),
    };
    let mut package = package.locked(integrity(text("integrity")));
    package.expects_digest &=
        !((is_set("inBundle") || is_set("bundled")) && package.source == Source::Configured);
    package.has_install_script = is_set("hasInstallScript");
    package
}

pub(super) fn bun(file: &File) -> Read {
    let root = json_object(file)?;
    let packages = last_entries(root.get("packages"))
        .into_iter()
        .filter_map(|entry| {
            let fields = entry.node.items();
            let text = |index: usize| fields.get(index).map_or("", Node::text);
            let (name, version) = npm::split_at_version(fields.first()?.text());
            let mut package =
                Package::new(npm::selected(&entry.key), version, entry.line).renamed(name);
            package.source = match npm::source(version) {
                _ if version == "root:" => Source::Own,
                Source::Configured => npm::resolved_source(text(1)),
                other => other,
            };
            Some(package.locked(integrity(text(fields.len() - 1))))
        });
    Ok(Listing {
        direct: values(root.get("workspaces")).flat_map(declared).collect(),
        ..packages.collect()
    })
}

pub(super) fn pnpm(file: &File) -> Read {
    let mut listing = Listing::default();
    for root in &plain_yaml(file)? {
        listing.direct.extend(
            values(root.get("importers"))
                .chain([root])
                .flat_map(declared),
        );
        let has_slashes = root
            .get("lockfileVersion")
            .text()
            .starts_with(['3', '4', '5']);
        listing.packages.extend(
            root.get("packages")
                .entries()
                .iter()
                .map(|entry| pnpm_package(entry, has_slashes)),
        );
        // An alias shows only where it is used: as a version that starts with a package's name.
        let users = values(root.get("packages")).chain(values(root.get("snapshots")));
        for used in
            users.flat_map(|user| ["dependencies", "optionalDependencies"].map(|key| user.get(key)))
        {
            for entry in used
                .entries()
                .iter()
                .filter(|entry| !entry.node.text().contains(':'))
            {
                let (name, version) = pnpm_key(entry.node.text(), has_slashes);
                let is_named =
                    entry.node.text().starts_with('/') || (!has_slashes && !version.is_empty());
                let package = Package::new(&entry.key, version, entry.line).renamed(name);
                listing
                    .packages
                    .extend(Some(package).filter(|package| is_named && package.alias.is_some()));
            }
        }
    }
    Ok(listing)
}

/// `/name/1.0.0_peers` before version 6, then `/name@1.0.0(peers)`, and from version 9 without the slash.
fn pnpm_key(key: &str, has_slashes: bool) -> (&str, &str) {
    let key = key
        .trim_start_matches('/')
        .split('(')
        .next()
        .unwrap_or_default();
    match key.rsplit_once('/').filter(|_| has_slashes) {
        Some((name, version)) => (name, version.split('_').next().unwrap_or_default()),
        None => npm::split_at_version(key),
    }
}

fn pnpm_package(entry: &Entry, has_slashes: bool) -> Package {
    let (name, version) = pnpm_key(&entry.key, has_slashes);
    let field = |key, otherwise| entry.node.get(key).as_str().unwrap_or(otherwise);
    let resolution = entry.node.get("resolution");
    let text = |key| resolution.get(key).text();
    let source = match (text("repo"), text("directory"), text("tarball")) {
        ("", "", "") => npm::source(version),
        ("", "", tarball) => npm::resolved_source(tarball),
        ("", directory, _) => Source::Path(directory.into()),
        (repository, ..) => Source::git_at(repository, text("commit")),
    };
    let package =
        Package::new(field("name", name), field("version", version), entry.line).from(source);
    let mut package = package.locked(integrity(text("integrity")));
    // A runtime such as Node.js keeps a digest for each platform's build instead.
    package.expects_digest &= resolution.get("variants").items().is_empty();
    package.has_install_script = entry.node.get("requiresBuild").flag() == Some(true);
    package
}
