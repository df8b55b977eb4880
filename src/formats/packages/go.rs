//! `go.mod`, `go.work` and `go.sum`.

use std::collections::HashSet;

use super::{Digest, Listing, Package, Read, Source};
use crate::formats::tree::Unreadable;
use crate::model::File;

/// The line and words of each use of this directive, alone or in a block.
pub fn directives<'f>(file: &'f File, wanted: &str) -> Vec<(usize, Vec<&'f str>)> {
    let (mut found, mut block) = (Vec::new(), None);
    for line in file.lines() {
        let text = line.text.split("//").next().unwrap_or_default().trim();
        let spaced = text.split(|c: char| c.is_whitespace() || "()\"`".contains(c));
        let pieces = spaced.flat_map(|word| {
            word.split_once("=>")
                .map_or([word, "", ""], |(old, new)| [old, "=>", new])
        });
        let mut words = pieces.filter(|word| !word.is_empty());
        let directive = block.or_else(|| words.next());
        block =
            directive.filter(|_| (block.is_some() || text.contains('(')) && !text.contains(')'));
        let words: Vec<&str> = words.collect();
        if directive == Some(wanted) && !words.is_empty() {
            found.push((line.number, words));
        }
    }
    found
}

pub(super) fn module(file: &File) -> Listing {
    let (mut packages, mut replaced) = (Vec::new(), HashSet::new());
    for (line, words) in directives(file, "replace") {
        let mut sides = words.split(|word| *word == "=>");
        let (Some([name, version @ ..]), Some(new)) = (sides.next(), sides.next()) else {
            continue;
        };
        replaced.insert((*name, version.first().copied()));
        match new {
            [path] => packages.push(
                Package::new(name, "", line)
                    .from(Source::Path((*path).into()))
                    .in_section("replace"),
            ),
            [other, version, ..] => packages.push(
                Package::new(name, version, line)
                    .renamed(other)
                    .in_section("replace"),
            ),
            [] => {}
        }
    }
    for (line, words) in directives(file, "require") {
        if let [name, version, ..] = words[..] {
            let is_replaced = [None, Some(version)]
                .iter()
                .any(|version| replaced.contains(&(name, *version)));
            let source = if is_replaced {
                Source::Own
            } else {
                Source::Configured
            };
            packages.push(
                Package::new(name, version, line)
                    .from(source)
                    .in_section("require"),
            );
        }
    }
    packages.into_iter().collect()
}

pub(super) fn sums(file: &File) -> Read {
    let lines = file.lines().filter(|line| !line.text.trim().is_empty());
    lines
        .map(
            |line| match line.text.split_whitespace().collect::<Vec<_>>()[..] {
                [name, version, digest] => {
                    let (version, part) = version.split_once('/').unwrap_or((version, "source"));
                    Ok(Package::new(name, version, line.number)
                        .locked(Digest::parse(digest).map(|digest| digest.of_file(part))))
                }
                _ => Err(Unreadable::new(
                    line.number,
                    "not a module, a version and a hash",
                )),
            },
        )
        .collect()
}
