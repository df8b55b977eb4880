//! `yarn.lock`, in Yarn 1's own syntax and in the YAML of later versions.

use std::collections::HashSet;

use percent_encoding::percent_decode_str;

use super::npm_locks::{declared, integrity};
use super::{Digest, Listing, Package, Read, Source, npm, plain_yaml};
use crate::formats::tree::Unreadable;
use crate::model::File;

pub(super) fn lock(file: &File) -> Read {
    let is_berry = file
        .lines()
        .any(|line| line.text.trim_start_matches('"').starts_with("__metadata"));
    if is_berry { berry(file) } else { classic(file) }
}

/// One package for each name under which an entry's comma-separated descriptors ask for it.
fn asked_for(descriptors: &str, line: usize) -> Vec<Package> {
    let mut packages: Vec<Package> = descriptors
        .split(',')
        .map(|descriptor| npm::split_at_version(descriptor.trim().trim_matches('"')))
        .filter(|(name, _)| !name.is_empty())
        .map(|(name, range)| npm::specified(name, range, line))
        .collect();
    packages.dedup_by(|a, b| a.declared_name() == b.declared_name());
    packages
}

fn berry(file: &File) -> Read {
    let mut listing = Listing::default();
    for root in &plain_yaml(file)? {
        let cache_key = root.at(&["__metadata", "cacheKey"]).text();
        for entry in root
            .entries()
            .iter()
            .filter(|entry| entry.key != "__metadata")
        {
            let text = |key| entry.node.get(key).text();
            let (name, reference) = npm::split_at_version(text("resolution"));
            let archive = reference
                .split_once("__archiveUrl=")
                .and_then(|(_, rest)| rest.split('&').next());
            let source = match archive {
                // The package that is patched has an entry of its own.
                _ if reference.starts_with("patch:") => Source::Own,
                Some(url) => Source::Archive(percent_decode_str(url).decode_utf8_lossy().into()),
                None => npm::source(reference),
            };
            if reference.starts_with("workspace:") {
                listing.direct.extend(declared(&entry.node));
            }
            let version = reference
                .strip_prefix("npm:")
                .and_then(|rest| rest.split("::").next());
            let (key, checksum) = text("checksum")
                .split_once('/')
                .unwrap_or((cache_key, text("checksum")));
            for asked in asked_for(&entry.key, entry.line) {
                let package = Package::new(
                    asked.declared_name(),
                    version.unwrap_or(text("version")),
                    entry.line,
                );
                let digest = Digest::new(&format!("sha512 of cache {key}"), checksum);
                let mut package = package.renamed(name).from(source.clone()).locked(digest);
                // A package for another platform is never downloaded, so Yarn has no checksum for it.
                package.expects_digest &= text("conditions").is_empty();
                listing.packages.push(package);
            }
        }
    }
    Ok(listing)
}

struct Block<'f> {
    descriptors: &'f str,
    line: usize,
    fields: Vec<(&'f str, String)>,
}

fn blocks(file: &File) -> Result<Vec<Block<'_>>, Unreadable> {
    let (mut blocks, mut seen) = (Vec::<Block>::new(), HashSet::new());
    for line in file
        .lines()
        .filter(|line| !line.text.trim().is_empty() && !line.text.trim_start().starts_with('#'))
    {
        let fault = |reason| Unreadable::new(line.number, reason);
        let text = line.text.trim();
        match (
            line.text.len() - line.text.trim_start_matches(' ').len(),
            blocks.last_mut(),
        ) {
            (0, _) => {
                let descriptors = text
                    .strip_suffix(':')
                    .ok_or_else(|| fault("not the start of an entry"))?;
                if !descriptors
                    .split(',')
                    .all(|descriptor| seen.insert(descriptor.trim().trim_matches('"')))
                {
                    return Err(fault("a repeated key"));
                }
                blocks.push(Block {
                    descriptors,
                    line: line.number,
                    fields: Vec::new(),
                });
            }
            (2, Some(block)) => {
                let (key, value) = text.split_once([' ', ':']).unwrap_or((text, ""));
                let (key, value) = (key.trim_matches('"'), value.trim_start_matches([' ', ':']));
                if !matches!(key, "name" | "version" | "resolved" | "integrity") {
                    continue;
                }
                if block.fields.iter().any(|(known, _)| *known == key) {
                    return Err(fault("a repeated key"));
                }
                let value = if value.starts_with('"') {
                    serde_json::from_str(value).ok()
                } else {
                    Some(value.into())
                };
                block
                    .fields
                    .push((key, value.ok_or_else(|| fault("a broken string"))?));
            }
            (indent, Some(_)) if indent % 2 == 0 => {}
            _ => return Err(fault("wrong indentation")),
        }
    }
    Ok(blocks)
}

fn classic(file: &File) -> Read {
    let packages = blocks(file)?.into_iter().flat_map(|block| {
        let text = |key| {
            block
                .fields
                .iter()
                .find(|(known, _)| *known == key)
                .map_or("", |(_, value)| value.as_str())
        };
        let packages = asked_for(block.descriptors, block.line)
            .into_iter()
            .map(|mut package| {
                package.version = text("version").into();
                if !text("resolved").is_empty() {
                    package.source = npm::resolved_source(text("resolved"));
                }
                let fragment = text("resolved")
                    .split_once('#')
                    .filter(|_| matches!(package.source, Source::Archive(_)));
                let in_address =
                    fragment.and_then(|(_, hex)| Digest::new("sha1 in the address", hex));
                package.locked(integrity(text("integrity")).chain(in_address))
            });
        packages.collect::<Vec<_>>()
    });
    Ok(packages.collect())
}
