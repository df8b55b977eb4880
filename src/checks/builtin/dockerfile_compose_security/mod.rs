//! `dockerfile-compose-security`: what an image is built from, and what a container may reach on its host.

mod compose;
mod dockerfile;
mod run;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::settings::Waivers;
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::checks::kinds::command::CommandRules;
use crate::model::{Change, File};
use crate::util::globs::Globs;
use crate::util::lazy::Lazy;
use crate::util::text::listed;
use crate::util::words::Words;

/// Lists of words are space-separated.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DockerfileComposeSecurity {
    dockerfiles: Globs,
    compose_files: Globs,
    floating_tags: Words,
    downloaders: Words,
    interpreters: Words,
    /// Judged on every `RUN`, on `ENV` and `ARG` as assignments, and on the files that a heredoc writes.
    commands: Lazy<CommandRules>,
    secret_files: Globs,
    secret_words: Words,
    /// Words that make a secret of `key` when they stand before it.
    key_kinds: Words,
    /// A name that ends in one of these only tells about a secret.
    pointer_words: Words,
    capabilities: Words,
    sensitive_paths: Words,
    harmless_paths: Words,
    private_ports: Words,
}

#[derive(PartialEq, Eq)]
enum Pin {
    Digest,
    Tag,
    Floating,
    Unresolved,
}

impl DockerfileComposeSecurity {
    fn pin(&self, image: &str) -> Pin {
        let (name, digest) = image.split_once('@').unwrap_or((image, ""));
        let is_digest = |(_, hex): (&str, &str)| {
            hex.len() >= 64 && hex.bytes().all(|digit| digit.is_ascii_hexdigit())
        };
        match crate::util::text::base_name(name).split_once(':') {
            _ if digest.split_once(':').is_some_and(is_digest) => Pin::Digest,
            _ if image.contains('$') || image.contains("{{") => Pin::Unresolved,
            Some((_, tag)) if !tag.is_empty() && !self.floating_tags.has(&tag.to_lowercase()) => {
                Pin::Tag
            }
            _ => Pin::Floating,
        }
    }

    fn is_secret_name(&self, name: &str) -> bool {
        let (mut spaced, mut previous) = (String::new(), ' ');
        for c in name.chars() {
            spaced.extend(
                (c.is_uppercase() && previous.is_lowercase())
                    .then_some('_')
                    .into_iter()
                    .chain(c.to_lowercase()),
            );
            previous = c;
        }
        let words: Vec<&str> = spaced
            .split(['_', '-', '.'])
            .filter(|word| !word.is_empty())
            .collect();
        let is_secret = words.iter().any(|word| self.secret_words.has(word))
            || words
                .windows(2)
                .any(|pair| self.key_kinds.has(pair[0]) && pair[1] == "key");
        is_secret
            && !words
                .last()
                .is_some_and(|last| self.pointer_words.has(last))
    }

    fn literal_secret(&self, rule: &str, name: &str, value: &str) -> Option<Hit> {
        let value = value.trim();
        let is_literal = !(value.is_empty()
            || listed("true false yes no on off 0 1", &value.to_lowercase())
            || value.contains('$')
            || value.contains("{{")
            || (value.starts_with('<') && value.ends_with('>'))
            || value.starts_with("/run/secrets/"));
        (is_literal && self.is_secret_name(name)).then(|| {
            Hit::new(rule)
                .detail(name)
                .key(format!("{name}={value}"))
                .secret()
        })
    }
}

/// A hit that stays the same finding for as long as it says the same.
fn found(rule: &str, what: &str) -> Hit {
    Hit::new(rule).detail(what).key(what)
}

/// An image that lacks a digest stays the same finding when its tag moves on.
fn without_digest(rule: &str, image: &str) -> Hit {
    found(rule, image).key(image.rsplit_once(':').map_or(image, |(name, _)| name))
}

impl Check for DockerfileComposeSecurity {
    fn meta() -> Meta {
        Meta::builtin("dockerfile-compose-security", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::with_configured(
            Rule::all(
                "dk-from-floating dk-from-unresolved dk-from-no-digest dk-fetch-exec \
                 dk-add-remote dk-git-clone-unpinned dk-onbuild-run dk-run-insecure \
                 dk-secret-arg-env dk-copy-secrets dk-copy-all dk-chpasswd dk-last-user-root \
                 dk-chmod-setuid dk-unjudgeable cm-image-floating cm-image-no-digest \
                 cm-literal-secrets cm-privileged-caps cm-host-namespaces cm-docker-sock \
                 cm-sensitive-mount cm-ports-all-interfaces cm-unreadable",
            ),
            self.commands.rules(),
        )
    }

    fn wants(&self, change: &Change) -> bool {
        [&self.dockerfiles, &self.compose_files]
            .iter()
            .any(|globs| globs.selects_file_any_case(change.path()))
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        let hits = match file {
            _ if file.is_symlink => Vec::new(),
            _ if self.compose_files.selects_file_any_case(&file.path) => self.compose(file),
            _ if self.dockerfiles.selects_file_any_case(&file.path) => self.dockerfile(file, cx)?,
            _ => Vec::new(),
        };
        let waivers = Waivers::of(file, "chock: allow");
        let offer = |hit: Hit| {
            let (rule, line) = (hit.rule.clone(), hit.line_number());
            waivers.offer(hit, &rule, line.as_slice())
        };
        Ok(hits.into_iter().map(offer).collect())
    }

    fn validate(&self) -> Result<()> {
        self.commands.validate()
    }
}
