//! Manifests and lockfiles of Cargo, Maven, Gradle, `NuGet`, Dart and Swift.

use std::collections::HashMap;

use super::{
    Digest, Listing, Package, Read, Source, code_lines, json_object, last_entries, quoted, values,
};
use crate::formats::tree::{self, Entry, Node};
use crate::formats::{hosts, xml};
use crate::model::File;

const CARGO_SECTIONS: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];
/// How the names of Gradle's dependency configurations end.
const CONFIGURATIONS: &str =
    "implementation api only compile runtime classpath processor kapt ksp platform desugaring";

pub(super) fn cargo_manifest(file: &File) -> Read {
    let root = tree::toml(file.text())?;
    let mut tables: Vec<(&str, &Node)> = values(root.get("patch"))
        .map(|table| ("patch", table))
        .collect();
    tables.push(("patch", root.get("replace")));
    for scope in values(root.get("target")).chain([&root, root.get("workspace")]) {
        for table in scope.entries() {
            let section = CARGO_SECTIONS
                .iter()
                .find(|section| table.key.replace('_', "-") == **section);
            tables.extend(section.map(|section| (*section, &table.node)));
        }
    }
    let packages = tables.into_iter().flat_map(|(section, table)| {
        table
            .entries()
            .iter()
            .map(move |entry| crate_of(entry).in_section(section))
    });
    Ok(packages.collect())
}

fn crate_of(entry: &Entry) -> Package {
    let text = |key| entry.node.get(key).text();
    let source = match (text("git"), text("path")) {
        _ if entry.node.get("workspace").exists() => Source::Own,
        ("", "") => Source::Configured,
        ("", path) => Source::Path(path.into()),
        (url, _) => Source::git_at(url, text("rev")),
    };
    let name = entry.key.split([':', '@']).next().unwrap_or_default();
    Package::new(
        name,
        entry.node.as_str().unwrap_or(text("version")),
        entry.line,
    )
    .renamed(text("package"))
    .from(source)
}

pub(super) fn cargo_lock(file: &File) -> Read {
    let root = tree::toml(file.text())?;
    // The first version of the format kept the checksums in a table of their own.
    let apart: HashMap<&str, &str> = root
        .get("metadata")
        .entries()
        .iter()
        .map(|entry| (&*entry.key, entry.node.text()))
        .collect();
    let packages = root.get("package").items().iter().map(|node| {
        let [name, version, origin] = ["name", "version", "source"].map(|key| node.get(key).text());
        let source = match origin.split_once('+') {
            _ if origin.is_empty() => Source::Own,
            Some(("git", _)) => Source::git(origin),
            Some(("path", path)) => Source::Path(path.into()),
            Some(("registry" | "sparse", url)) => Source::Registry(url.into()),
            _ => Source::Registry(origin.into()),
        };
        let checksum = node.get("checksum").as_str().or_else(|| {
            apart
                .get(&*format!("checksum {name} {version} ({origin})"))
                .copied()
        });
        let digest = checksum
            .filter(|checksum| *checksum != "<none>")
            .and_then(|checksum| Digest::new("sha256", checksum));
        Package::new(name, version, node.get("name").line)
            .from(source)
            .locked(digest)
    });
    Ok(packages.collect())
}

pub(super) fn pom(file: &File) -> Read {
    let document = xml::Document::parse(file).map_err(xml::Error::unreadable)?;
    let packages = document
        .named("dependency plugin extension parent")
        .filter_map(|element| {
            let implied = element.is("plugin").then_some("org.apache.maven.plugins");
            let group = element.child_text("groupId").or(implied)?;
            let name = format!("{group}:{}", element.child_text("artifactId")?);
            // Only an empty `relativePath` says that the parent is not a folder of the project.
            let is_own = group.starts_with("${project.")
                || (element.is("parent") && element.child_text("relativePath") != Some(""));
            let package = Package::new(
                &name,
                element.child_text("version").unwrap_or_default(),
                element.line(),
            );
            Some(package.from(if is_own {
                Source::Own
            } else {
                Source::Configured
            }))
        });
    Ok(packages.collect())
}

/// From `group:artifact` or `group:artifact:version`.
fn coordinates(text: &str, line: usize) -> Option<Package> {
    let is_name = |part: &&str| {
        !part.is_empty()
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let mut parts = text.split([':', '@']);
    let (group, artifact) = (parts.next().filter(is_name)?, parts.next().filter(is_name)?);
    Some(Package::new(
        &format!("{group}:{artifact}"),
        parts.next().unwrap_or_default(),
        line,
    ))
}

/// The last word of the code before a string.
fn word_before(code: &str) -> String {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    code.trim_end_matches(|c| !in_word(c))
        .rsplit(|c| !in_word(c))
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

pub(super) fn gradle(file: &File) -> Listing {
    let (mut packages, mut group) = (Vec::new(), None);
    for (line, code) in code_lines(file, "//") {
        for (before, text) in quoted(&code) {
            let word = word_before(before);
            let is_configuration = CONFIGURATIONS
                .split(' ')
                .any(|ending| word.ends_with(ending));
            match (word.as_str(), group.take()) {
                ("group", _) => group = Some(text.to_owned()),
                ("name", Some(group))
                    if before.contains(',') || before.trim_start().starts_with("name") =>
                {
                    packages.extend(coordinates(&format!("{group}:{text}"), line));
                }
                // Task paths and host ports have colons too, but no version after them.
                _ => packages.extend(coordinates(text, line).filter(|package| {
                    let has_version = package
                        .version
                        .starts_with(|c: char| c.is_ascii_digit() || c == '$');
                    is_configuration || (has_version && text.starts_with(char::is_alphabetic))
                })),
            }
        }
    }
    packages.into_iter().collect()
}

pub(super) fn gradle_catalog(file: &File) -> Read {
    let root = tree::toml(file.text())?;
    let packages = root.get("libraries").entries().iter().filter_map(|entry| {
        let apart = format!(
            "{}:{}",
            entry.node.get("group").text(),
            entry.node.get("name").text()
        );
        coordinates(
            entry
                .node
                .as_str()
                .or(entry.node.get("module").as_str())
                .unwrap_or(&apart),
            entry.line,
        )
    });
    Ok(packages.collect())
}

pub(super) fn nuget_manifest(file: &File) -> Read {
    let document = xml::Document::parse(file).map_err(xml::Error::unreadable)?;
    let references = document
        .named("PackageReference PackageVersion GlobalPackageReference PackageDownload package");
    let packages = references.flat_map(|element| {
        let names = ["Include", "Update", "id"]
            .iter()
            .find_map(|key| element.attribute(key))
            .unwrap_or_default();
        let version = element
            .attribute("Version")
            .or_else(|| element.child_text("Version"))
            .unwrap_or_default();
        names
            .split(';')
            .filter(|name| !name.contains('('))
            .map(move |name| Package::new(name.trim(), version, element.line()))
    });
    Ok(packages.collect())
}

pub(super) fn nuget_lock(file: &File) -> Read {
    let root = json_object(file)?;
    let packages = values(root.get("dependencies"))
        .flat_map(last_entries)
        .map(|entry| {
            let text = |key| entry.node.get(key).text();
            let source = if text("type") == "Project" {
                Source::Own
            } else {
                Source::Configured
            };
            Package::new(&entry.key, text("resolved"), entry.line)
                .from(source)
                .locked(Digest::new("sha512", text("contentHash")))
        });
    Ok(packages.collect())
}

pub(super) fn pubspec(file: &File) -> Read {
    let yaml = tree::yaml(file.text())?;
    let tables = yaml.documents.iter().flat_map(|root| {
        ["dependencies", "dev_dependencies", "dependency_overrides"].map(|key| root.get(key))
    });
    let packages = tables.flat_map(Node::entries).map(|entry| {
        let is_local = entry.node.get("sdk").exists() || entry.node.get("path").exists();
        let package = Package::new(&entry.key, entry.node.text(), entry.line)
            .renamed(entry.node.at(&["hosted", "name"]).text());
        package.from(if is_local {
            Source::Own
        } else {
            Source::Configured
        })
    });
    Ok(packages.collect())
}

/// A package is named by its address, as `host/path`.
pub(super) fn swift(file: &File) -> Listing {
    let (mut packages, mut in_package) = (Vec::new(), false);
    for (line, code) in code_lines(file, "//") {
        for (before, text) in quoted(&code) {
            in_package |= before.contains(".package");
            match word_before(before).as_str() {
                "name" => continue,
                "id" if in_package => packages.push(Package::new(text, "", line)),
                "url" if in_package => {
                    let address = &text[hosts::authority_span(text).start..];
                    let name = address
                        .rsplit('@')
                        .next()
                        .unwrap_or_default()
                        .replacen(':', "/", 1);
                    let name = name.trim_end_matches('/').trim_end_matches(".git");
                    packages.push(Package::new(name, "", line).from(Source::git_at(text, "")));
                }
                _ => {}
            }
            in_package = false;
        }
        in_package |= code.trim_end().ends_with(".package(");
    }
    packages.into_iter().collect()
}
