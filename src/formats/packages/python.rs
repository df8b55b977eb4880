//! Python's requirement strings, the files that hold them, and its lockfiles.

use std::collections::{HashMap, HashSet};

use super::{Digest, Ecosystem, Package, Read, Source, json_object, last_entries, values};
use crate::formats::tree::{self, Entry, Node, Unreadable};
use crate::formats::{hosts, ini};
use crate::model::File;
use crate::util::text::{base_name, listed};

/// Whether the path is that of a requirements or constraints file.
pub fn is_requirements(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let Some((stem, "txt" | "in")) = base_name(&path).rsplit_once('.') else {
        return false;
    };
    ["requirements", "constraints"]
        .iter()
        .any(|word| stem.starts_with(word) || stem.ends_with(word))
        || path.rsplit('/').nth(1) == Some("requirements")
}

/// The lines of a requirements file as pip reads them: joined at a backslash, and without comments.
pub fn logical_lines(file: &File) -> Vec<(usize, String)> {
    let (mut lines, mut continues) = (Vec::<(usize, String)>::new(), false);
    for line in file.lines() {
        let text = if line.text.trim_start().starts_with('#') {
            ""
        } else {
            line.text
        };
        let piece = text.strip_suffix('\\').unwrap_or(text);
        match lines.last_mut().filter(|_| continues) {
            Some((_, joined)) => joined.push_str(piece),
            None => lines.push((line.number, piece.trim_start().into())),
        }
        continues = piece.len() < text.len();
    }
    for (_, text) in &mut lines {
        let comment = text
            .match_indices('#')
            .find(|(at, _)| text[..*at].ends_with(char::is_whitespace));
        text.truncate(comment.map_or(text.len(), |(at, _)| at));
    }
    lines
}

/// What follows one of these options at the start of a line.
pub fn option_value<'t>(line: &'t str, options: &[&str]) -> Option<&'t str> {
    options
        .iter()
        .find_map(|option| line.strip_prefix(option))
        .map(|rest| rest.trim_start_matches('=').trim())
}

pub(super) fn requirement(text: &str, line: usize) -> Option<Package> {
    let text = option_value(text.trim(), &["--editable", "-e"]).unwrap_or(text.trim());
    if hosts::scheme(text).is_some() {
        let name = text
            .split_once("egg=")?
            .1
            .split(['&', '[', ' ', '='])
            .next()?;
        return Some(Package::new(name, "", line).from(address(text)));
    }
    let (name, rest) = text.split_at(
        text.find(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
            .unwrap_or(text.len()),
    );
    let is_file = rest.starts_with(['/', '\\', ':'])
        || [".whl", ".tar.gz", ".zip"]
            .iter()
            .any(|end| name.ends_with(end));
    let rest = rest
        .trim_start()
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'))
        .map_or(rest, |(_, rest)| rest);
    let package = if let Some(url) = rest.trim_start().strip_prefix('@') {
        Package::new(name, "", line).from(address(url.split_whitespace().next()?))
    } else {
        let versions = rest.split(';').next()?.split(" -").next()?;
        Package::new(name, &versions.replace([' ', '\t', '(', ')'], ""), line)
    };
    (name.starts_with(char::is_alphanumeric) && !is_file).then_some(package)
}

fn address(url: &str) -> Source {
    match hosts::scheme(url) {
        None | Some("file") => Source::Path(url.into()),
        Some(scheme) if scheme.starts_with("git") => {
            let url = url.split('#').next().unwrap_or_default();
            let pinned = url
                .rsplit_once('@')
                .filter(|(before, _)| before.len() > hosts::authority_span(url).end);
            pinned.map_or_else(
                || Source::git_at(url, ""),
                |(url, revision)| Source::git_at(url, revision),
            )
        }
        Some(_) => Source::Archive(url.into()),
    }
}

#[expect(clippy::unnecessary_wraps, reason = "every reader has this signature")]
pub(super) fn requirements(file: &File) -> Read {
    Ok(logical_lines(file)
        .iter()
        .filter_map(|(line, text)| requirement(text, *line))
        .collect())
}

pub(super) fn setup_cfg(file: &File) -> Read {
    let entries = ini::parse(file, ini::Dialect::Python)
        .map_err(|fault| Unreadable::new(fault.0, "not a setting"))?;
    let lists = entries.iter().filter(|entry| match entry.section {
        "options" => listed(
            "install_requires setup_requires tests_require",
            &entry.key.replace('-', "_"),
        ),
        section => section == "options.extras_require",
    });
    // A list on one line is separated by semicolons, which elsewhere start a marker.
    let packages = lists.flat_map(|entry| {
        let items = entry.value.split(if entry.value.contains('\n') {
            '\n'
        } else {
            ';'
        });
        items
            .filter(|item| !item.contains(['"', '\'']) || item.contains(';'))
            .filter_map(|item| requirement(item, entry.line))
    });
    Ok(packages.collect())
}

/// An entry of Poetry's or Pipenv's tables: a version, a table, or a list of tables.
fn tabled<'n>(entry: &'n Entry<'n>) -> impl Iterator<Item = Package> {
    entry.node.one_or_many().iter().map(|node| {
        let version = node.as_str().unwrap_or(node.get("version").text());
        Package::new(&entry.key, version, entry.line).from(table_source(node))
    })
}

fn table_source(node: &Node) -> Source {
    let first = |keys: &[&str]| keys.iter().find_map(|key| node.get(key).as_str());
    match (
        first(&["git"]),
        first(&["url", "file"]),
        first(&["path", "directory", "editable", "virtual"]),
    ) {
        (Some(url), ..) => first(&["rev", "revision", "ref"])
            .map_or_else(|| Source::git(url), |rev| Source::git_at(url, rev)),
        (_, Some(url), _) => address(url),
        (_, _, Some(path)) => Source::Path(path.into()),
        _ if node.get("workspace").flag() == Some(true) => Source::Own,
        _ => first(&["registry"]).map_or(Source::Configured, |url| match hosts::scheme(url) {
            Some(_) => Source::Registry(url.into()),
            None => Source::Path(url.into()),
        }),
    }
}

pub(super) fn pyproject(file: &File) -> Read {
    let root = tree::toml(file.text())?;
    let (project, tool) = (root.get("project"), root.get("tool"));
    let (poetry, uv) = (tool.get("poetry"), tool.get("uv"));
    let mut lists = vec![
        ("project", project.get("dependencies")),
        ("build", root.at(&["build-system", "requires"])),
    ];
    lists.extend(values(project.get("optional-dependencies")).map(|list| ("project", list)));
    let of_uv = uv
        .entries()
        .iter()
        .filter(|entry| entry.key.ends_with("-dependencies"))
        .map(|entry| &entry.node);
    let of_hatch = values(tool.at(&["hatch", "envs"]))
        .flat_map(|env| [env.get("dependencies"), env.get("extra-dependencies")]);
    let groups =
        values(root.get("dependency-groups")).chain(values(tool.at(&["pdm", "dev-dependencies"])));
    lists.extend(
        groups
            .chain(of_uv)
            .chain(of_hatch)
            .map(|list| ("group", list)),
    );
    let mut packages = Vec::new();
    for (section, list) in lists {
        let listed = list
            .items()
            .iter()
            .filter_map(|item| requirement(item.text(), item.line));
        packages.extend(listed.map(|package| package.in_section(section)));
    }
    let groups = values(poetry.get("group"))
        .map(|group| group.get("dependencies"))
        .chain([poetry.get("dev-dependencies")]);
    for (section, table) in groups
        .map(|table| ("group", table))
        .chain([("project", poetry.get("dependencies"))])
    {
        let entries = table.entries().iter().filter(|entry| entry.key != "python");
        packages.extend(
            entries
                .flat_map(tabled)
                .map(|package| package.in_section(section)),
        );
    }
    let fold = |name: &str| Ecosystem::Python.fold(name);
    let redirected = uv.get("sources").entries().iter().flat_map(tabled);
    let mut sources: HashMap<String, Source> = redirected
        .map(|package| (fold(&package.name), package.source))
        .collect();
    sources.insert(fold(project.get("name").text()), Source::Own);
    for package in packages
        .iter_mut()
        .filter(|package| package.section != "build")
    {
        if let Some(source) = sources.get(&fold(&package.name)) {
            package.source = source.clone();
        }
    }
    Ok(packages.into_iter().collect())
}

pub(super) fn pipfile(file: &File) -> Read {
    let root = tree::toml(file.text())?;
    let tables = root
        .entries()
        .iter()
        .filter(|table| !listed("source requires scripts pipenv", &table.key));
    Ok(tables
        .flat_map(|table| table.node.entries())
        .flat_map(tabled)
        .collect())
}

pub(super) fn pipfile_lock(file: &File) -> Read {
    let root = json_object(file)?;
    let indexes = root.at(&["_meta", "sources"]).items();
    let mut packages = Vec::new();
    for group in last_entries(&root)
        .into_iter()
        .filter(|group| group.key != "_meta")
    {
        for entry in last_entries(&group.node) {
            let digests = entry
                .node
                .get("hashes")
                .items()
                .iter()
                .filter_map(|hash| Digest::parse(hash.text()));
            let package = Package::new(
                &entry.key,
                entry.node.get("version").text().trim_start_matches('='),
                entry.line,
            );
            packages.push(package.from(table_source(&entry.node)).locked(digests));
        }
    }
    // Any package may come from any of the indexes, so they stand as an entry of their own.
    let downloads = indexes
        .iter()
        .map(|index| index.get("url").text().to_owned())
        .collect();
    packages.push(Package {
        downloads,
        ..Package::new("_meta", "", root.get("_meta").line.max(1)).from(Source::Own)
    });
    Ok(packages.into_iter().collect())
}

/// The locks of Poetry, PDM and uv, which share their outline.
pub(super) fn toml_lock(file: &File) -> Read {
    let root = tree::toml(file.text())?;
    let fold = |name: &str| Ecosystem::Python.fold(name);
    // Before 2023 the digests stood apart from their packages.
    let apart: HashMap<String, &Node> = (root.at(&["metadata", "files"]).entries().iter())
        .map(|entry| {
            (
                fold(entry.key.split(' ').next().unwrap_or_default()),
                &entry.node,
            )
        })
        .collect();
    let packages = root
        .get("package")
        .items()
        .iter()
        .chain(root.get("distribution").items())
        .map(|node| {
            let (name, origin) = (node.get("name"), node.get("source"));
            let url = origin.get("url").text();
            let source = match origin.get("type").text() {
                "legacy" => Source::Registry(url.into()),
                "git" => Source::git_at(
                    url,
                    origin
                        .get("resolved_reference")
                        .as_str()
                        .unwrap_or(origin.get("reference").text()),
                ),
                _ => table_source(if origin.exists() { origin } else { node }),
            };
            let lists = ["files", "wheels", "sdist"].map(|key| node.get(key));
            let files: Vec<&Node> = lists
                .into_iter()
                .chain(apart.get(&fold(name.text())).copied())
                .flat_map(Node::one_or_many)
                .collect();
            let digests = files.iter().filter_map(|file| {
                let name = ["file", "url", "path", "filename"]
                    .iter()
                    .find_map(|key| file.get(key).as_str());
                Some(
                    Digest::parse(file.get("hash").text())?
                        .of_file(base_name(name.unwrap_or_default())),
                )
            });
            let mut package = Package::new(name.text(), node.get("version").text(), name.line)
                .from(source)
                .locked(digests);
            // One address for each host is enough to judge, where a package may have hundreds of wheels.
            let mut seen = HashSet::new();
            let urls = files.iter().filter_map(|file| file.get("url").as_str());
            package.downloads = urls
                .filter(|url| seen.insert(&url[..hosts::authority_span(url).end]))
                .map(str::to_owned)
                .collect();
            package
        });
    Ok(packages.collect())
}
