//! Manifests and lockfiles of Ruby, PHP and Elixir, and `setup.py`. Those that are programs are read for their literals.

use std::collections::HashMap;

use super::{Digest, Listing, Package, Read, Source, json_object, python};
use crate::formats::tree::{Node, Unreadable};
use crate::model::File;
use crate::util::text::{self, listed};

/// Each line's number and its text without comments, which start with `marker`. With `//`, block comments go too.
pub fn code_lines<'f>(file: &'f File, marker: &'f str) -> impl Iterator<Item = (usize, String)> {
    let mut in_block = false;
    file.lines().map(move |line| {
        let (mut code, mut quote, mut rest) = (String::new(), None, line.text);
        loop {
            if in_block {
                let Some((_, after)) = rest.split_once("*/") else {
                    break;
                };
                (rest, in_block) = (after, false);
            }
            let mut characters = rest.chars();
            let Some(c) = characters
                .next()
                .filter(|_| quote.is_some() || !rest.starts_with(marker))
            else {
                break;
            };
            in_block = quote.is_none() && marker == "//" && rest.starts_with("/*");
            match c {
                _ if in_block => drop(characters.next()),
                '\\' => code.extend([c].into_iter().chain(characters.next())),
                '"' | '\'' if quote.is_none_or(|open| open == c) => {
                    quote = quote.xor(Some(c));
                    code.push(c);
                }
                _ => code.push(c),
            }
            rest = characters.as_str();
        }
        (line.number, code)
    })
}

/// Each string of a line of code, after the code that stands between it and the one before.
pub fn quoted(mut code: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (before, opened) = code.split_at(code.find(['"', '\''])?);
        let text;
        (text, code) = opened[1..].split_once(&opened[..1])?;
        Some((before, text))
    })
}

/// The strings in the brackets that follow `install_requires` and its kin, or a variable that is given for one.
#[expect(clippy::unnecessary_wraps, reason = "every reader has this signature")]
pub(super) fn setup_py(file: &File) -> Read {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let is_keyword = |name: &str| {
        listed(
            "install_requires setup_requires tests_require extras_require",
            name,
        )
    };
    let (mut lists, mut wanted) = (HashMap::<String, Vec<Package>>::new(), Vec::new());
    // The name before an `=` or `:`, and the list that is open with the brackets that are.
    let (mut word, mut target, mut open) =
        (String::new(), String::new(), Vec::<(String, bool)>::new());
    for (line, code) in code_lines(file, "#") {
        let mut rest = code.trim_start();
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '"' | '\'' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
                _ if in_name(first) => rest.find(|c| !in_name(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let (token, after) = rest.split_at(length);
            rest = after.trim_start();
            let assigned = std::mem::take(&mut target);
            let inherited = open
                .last()
                .filter(|(_, is_literal)| *is_literal)
                .map(|(name, _)| name.clone());
            match first {
                '=' | ':' => target.clone_from(&word),
                '[' | '(' | '{' => {
                    let owner = inherited
                        .filter(|_| !is_keyword(&assigned))
                        .unwrap_or(assigned);
                    // After a name, a bracket starts a call or an index.
                    let is_literal = !owner.is_empty() && (first == '{' || word.is_empty());
                    open.push((owner, is_literal));
                }
                ']' | ')' | '}' => drop(open.pop()),
                '"' | '\'' if !rest.starts_with(':') => {
                    if let Some(owner) =
                        Some(assigned).filter(|name| is_keyword(name)).or(inherited)
                    {
                        lists
                            .entry(owner)
                            .or_default()
                            .extend(python::requirement(token.trim_matches(first), line));
                    }
                }
                _ if in_name(first)
                    && (is_keyword(&assigned)
                        || inherited.is_some_and(|name| is_keyword(&name))) =>
                {
                    wanted.push(token.to_owned());
                }
                _ => {}
            }
            word = if in_name(first) || "\"'".contains(first) {
                text::clip(token.trim_matches(['"', '\'']), 64).into()
            } else {
                String::new()
            };
        }
    }
    wanted.extend(lists.keys().filter(|name| is_keyword(name)).cloned());
    let mut packages: Vec<Package> = wanted
        .iter()
        .filter_map(|name| lists.remove(name))
        .flatten()
        .collect();
    packages.sort_by_key(|package| package.line);
    Ok(packages.into_iter().collect())
}

/// A Gemfile or a gemspec.
pub(super) fn gems(file: &File) -> Listing {
    let (mut packages, mut in_path_block) = (Vec::new(), false);
    for (line, code) in code_lines(file, "#") {
        for statement in code.split(';').map(str::trim) {
            let statement = statement.replacen("%q<", "\"", 1).replacen(
                '>',
                if statement.contains("%q<") { "\"" } else { ">" },
                1,
            );
            let mut strings = quoted(&statement);
            in_path_block &= statement != "end";
            let Some((before, name)) = strings.next() else {
                continue;
            };
            let call = before
                .trim_end_matches([' ', '\t', '('])
                .rsplit([' ', '.', '{'])
                .next()
                .unwrap_or_default();
            in_path_block |= call == "path" && statement.ends_with(" do");
            if !listed(
                "gem add_dependency add_runtime_dependency add_development_dependency",
                call,
            ) || name.contains("#{")
            {
                continue;
            }
            let mut package = Package::new(name, "", line).from(if in_path_block {
                Source::Own
            } else {
                Source::Configured
            });
            for (before, text) in strings {
                match before
                    .rsplit(',')
                    .next()
                    .unwrap_or_default()
                    .trim_matches(|c: char| !c.is_alphabetic())
                {
                    "" => package.version.extend([text, ","]),
                    "path" => package.source = Source::Path(text.into()),
                    "git" | "github" => package.source = Source::git_at(text, ""),
                    _ => {}
                }
            }
            packages.push(package);
        }
    }
    packages.into_iter().collect()
}

pub(super) fn gem_lock(file: &File) -> Read {
    let (mut packages, mut checksums) = (Vec::new(), HashMap::new());
    let (mut section, mut remotes, mut revision) = ("", Vec::new(), "");
    for line in file.lines().filter(|line| !line.text.trim().is_empty()) {
        let text = line.text.trim();
        let gem = text
            .split_once(" (")
            .and_then(|(name, rest)| Some((name, rest.split_once(')')?)));
        match (
            line.text.len() - line.text.trim_start().len(),
            text.split_once(": "),
            gem,
        ) {
            (0, ..)
                if text
                    .bytes()
                    .all(|byte| byte.is_ascii_uppercase() || byte == b' ') =>
            {
                (section, remotes, revision) = (text, Vec::new(), "");
            }
            (indent, ..) if indent == 0 || section.is_empty() => {
                return Err(Unreadable::new(line.number, "not a section"));
            }
            (2, Some(("remote", remote)), _) => remotes.push(remote.to_owned()),
            (2, Some(("revision", commit)), _) => revision = commit,
            (2, _, Some((name, (version, digests)))) if section == "CHECKSUMS" => {
                checksums.insert((name, version), digests);
            }
            (4, _, Some((name, (version, _)))) => {
                let remote = remotes.first().cloned();
                let source = match section {
                    "GEM" => remote.map_or(Source::Configured, Source::Registry),
                    "GIT" => Source::git_at(&remote.unwrap_or_default(), revision),
                    _ => Source::Path(remote.unwrap_or_default()),
                };
                // Further remotes serve the whole section, so naming them once is enough.
                let downloads = remotes.split_off(remotes.len().min(1));
                packages.push(Package {
                    downloads,
                    ..Package::new(name, version, line.number).from(source)
                });
            }
            _ => {}
        }
    }
    // Checksums are optional, but a lock that has them has them for every gem except Bundler.
    let locked = packages.into_iter().map(|package| {
        if checksums.is_empty() || package.name == "bundler" {
            return package;
        }
        let digests = checksums
            .get(&(&*package.name, &*package.version))
            .copied()
            .unwrap_or_default();
        let digests: Vec<Digest> = digests
            .trim()
            .split(',')
            .filter_map(Digest::parse)
            .collect();
        package.locked(digests)
    });
    Ok(locked.collect())
}

pub(super) fn composer_manifest(file: &File) -> Read {
    let root = json_object(file)?;
    let packages = root
        .all("require")
        .chain(root.all("require-dev"))
        .flat_map(Node::entries)
        .map(|entry| {
            // PHP itself and its extensions have no vendor.
            let source = if entry.key.contains('/') {
                Source::Configured
            } else {
                Source::Own
            };
            Package::new(
                &entry.key,
                entry.node.text().split(" as ").next().unwrap_or_default(),
                entry.line,
            )
            .from(source)
        });
    Ok(packages.collect())
}

pub(super) fn composer_lock(file: &File) -> Read {
    let root = json_object(file)?;
    let packages = root
        .get("packages")
        .items()
        .iter()
        .chain(root.get("packages-dev").items())
        .map(|node| {
            let [dist, origin] = ["dist", "source"]
                .map(|key| ["type", "url", "reference"].map(|field| node.at(&[key, field]).text()));
            let version = node.get("version").text();
            let mut package = Package::new(node.get("name").text(), version, node.get("name").line);
            package.source = match (dist, origin) {
                (["path", path, _], _) => Source::Path(path.into()),
                ([_, "", _], [_, "", _]) => Source::Configured,
                ([_, "", _], [_, url, revision]) => Source::git_at(url, revision),
                ([_, url, _], _) => Source::Archive(url.into()),
            };
            if matches!(package.source, Source::Archive(_)) && !origin[1].is_empty() {
                package.downloads.push(origin[1].into());
            }
            // Composer seldom records a checksum. What fixes a release is its commit, while a branch is meant to move.
            if !version.starts_with("dev-")
                && !version.ends_with("-dev")
                && !package.source.is_local()
            {
                let fixed = [
                    ("archive", dist[2]),
                    ("source", origin[2]),
                    ("checksum", node.at(&["dist", "shasum"]).text()),
                ];
                package
                    .digests
                    .extend(fixed.iter().filter_map(|(file, value)| {
                        Some(Digest::new("reference", value)?.of_file(file))
                    }));
            }
            package
        });
    Ok(packages.collect())
}

/// Tuples such as `{:name, "~> 1.0"}` and `{:name, git: "..."}`.
pub(super) fn mix(file: &File) -> Listing {
    let code: String = code_lines(file, "#")
        .flat_map(|(_, code)| [code, "\n".into()])
        .collect();
    let mut line = 1;
    let packages = code.split('{').filter_map(|tuple| {
        let start = line;
        line += tuple.matches('\n').count();
        let (name, rest) = tuple
            .split('}')
            .next()?
            .trim_start()
            .strip_prefix(':')?
            .split_once(',')?;
        let version = rest
            .trim_start()
            .strip_prefix('"')
            .filter(|text| text.starts_with(|c: char| c.is_ascii_digit() || "~>=<".contains(c)));
        let is_local = rest.contains("path:") || rest.contains("in_umbrella:");
        let renamed = rest
            .split_once("hex:")
            .map_or("", |(_, name)| name.split(',').next().unwrap_or_default());
        let package = Package::new(
            name.trim(),
            version
                .and_then(|text| text.split('"').next())
                .unwrap_or_default(),
            start,
        );
        let package = package
            .renamed(renamed.trim().trim_matches([':', '"']))
            .from(if is_local {
                Source::Own
            } else {
                Source::Configured
            });
        (version.is_some()
            || ["git:", "github:", "hex:"]
                .iter()
                .any(|key| rest.contains(key)))
        .then_some(package)
    });
    packages.collect()
}
