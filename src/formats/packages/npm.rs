//! `package.json`, and the dependency specifiers that every JavaScript package manager shares.

use super::{Package, Read, Source, json_object};
use crate::formats::hosts;
use crate::formats::tree::Node;
use crate::model::File;
use crate::util::text::listed;

pub const SECTIONS: [&str; 4] = [
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
];

pub(super) fn manifest(file: &File) -> Read {
    let root = json_object(file)?;
    let mut packages = Vec::new();
    for section in SECTIONS {
        let entries = root.all(section).flat_map(Node::entries);
        packages.extend(
            entries.map(|entry| {
                specified(&entry.key, entry.node.text(), entry.line).in_section(section)
            }),
        );
    }
    for table in root
        .all("overrides")
        .chain(root.all("resolutions"))
        .chain([root.at(&["pnpm", "overrides"])])
    {
        packages.extend(overrides(table));
    }
    Ok(packages.into_iter().collect())
}

/// What a table of overrides or resolutions puts in place, at any depth.
pub fn overrides(table: &Node) -> Vec<Package> {
    let mut packages = Vec::new();
    table.walk(&mut |keys, node| {
        // `$name` repeats one of the project's own dependencies, and `-` removes a package.
        if let Some(specifier) = node
            .as_str()
            .filter(|text| !text.starts_with('$') && *text != "-")
            && let Some(selector) = keys.iter().rfind(|key| **key != ".")
        {
            packages
                .push(specified(selected(selector), specifier, node.line).in_section("overrides"));
        }
    });
    packages
}

/// The last package of `parent>child@range`, `parent/child` or `**/@scope/child`.
pub(super) fn selected(selector: &str) -> &str {
    let is_step = |at: &usize| {
        !selector[..*at].ends_with([' ', '@', '|'])
            && !selector[at + 1..].starts_with(|c: char| c.is_ascii_digit() || c == '=')
    };
    let last = &selector[selector
        .rmatch_indices('>')
        .map(|(at, _)| at)
        .find(is_step)
        .map_or(0, |at| at + 1)..];
    let mut segments = last.rsplit('/');
    let name = segments.next().unwrap_or_default().len();
    let scope = segments
        .next()
        .filter(|scope| scope.starts_with('@'))
        .map_or(0, |scope| scope.len() + 1);
    split_at_version(&last[last.len() - name - scope..]).0
}

/// `name` and `version` of `name@version`, where the name may have a scope.
pub(super) fn split_at_version(text: &str) -> (&str, &str) {
    text.match_indices('@')
        .find(|(at, _)| *at > 0)
        .map_or((text, ""), |(at, _)| (&text[..at], &text[at + 1..]))
}

pub(super) fn specified(name: &str, specifier: &str, line: usize) -> Package {
    let specifier = specifier.trim();
    let Some(target) = specifier.strip_prefix("npm:") else {
        return Package::new(name, specifier, line).from(source(specifier));
    };
    let is_range = |c: char| c.is_ascii_digit() || "^~<>=*".contains(c);
    match split_at_version(target) {
        (range, "") if range.starts_with(is_range) => Package::new(name, range, line),
        (real, version) => Package::new(name, version, line).renamed(real),
    }
}

pub(super) fn source(specifier: &str) -> Source {
    let (protocol, rest) = specifier.split_once(':').unwrap_or(("", specifier));
    let address = specifier.split('#').next().unwrap_or_default();
    let is_repository = || {
        let on_forge = hosts::Host::of_url(address)
            .is_some_and(|host| listed("github.com gitlab.com bitbucket.org", host.as_str()));
        address.strip_suffix(".git").is_some()
            || specifier.contains("#commit=")
            || (on_forge && address.trim_end_matches('/').matches('/').count() == 4)
    };
    match protocol.to_ascii_lowercase().as_str() {
        "workspace" => Source::Own,
        "file" | "link" | "portal" | "exec" => Source::Path(rest.into()),
        "http" | "https" if !is_repository() => Source::Archive(specifier.into()),
        "http" | "https" | "git" | "ssh" | "github" | "gitlab" | "bitbucket" | "gist" => {
            Source::git(specifier)
        }
        other if other.starts_with("git+") || other.starts_with("git@") => Source::git(specifier),
        _ if specifier.starts_with(['.', '/', '\\']) || specifier.starts_with("~/") => {
            Source::Path(specifier.into())
        }
        drive if drive.len() == 1 => Source::Path(specifier.into()),
        _ if hosts::scheme(specifier).is_some() => Source::Archive(specifier.into()),
        _ if address.contains('/') && !address.contains(':') => {
            Source::git(&format!("github:{specifier}"))
        }
        _ => Source::Configured,
    }
}

/// Where a lock says that a package came from. Text of no known form is kept as an address, which no host rule accepts.
pub(super) fn resolved_source(resolved: &str) -> Source {
    match source(resolved) {
        Source::Configured if !resolved.is_empty() => Source::Archive(resolved.into()),
        other => other,
    }
}
