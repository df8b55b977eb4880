//! Where a git command sends commits, now or later, and whether the repository already sends them there.

use std::cell::OnceCell;

use anyhow::Result;

use crate::check::Context;
use crate::formats::hosts::{self, Host};
use crate::shell::{Command, Word};
use crate::util::text::listed;

/// Each URL, remote name or local path that the command gives git as a destination.
pub fn destinations(git: &Command) -> Vec<Word> {
    let args = git.parsed();
    let global = args
        .options
        .iter()
        .filter(|option| option.position == 0 && option.is("-c --config-env"));
    let inline = global.filter_map(|option| {
        let (key, value) = option.value.as_ref()?.split_once('=')?;
        configured(
            &Word::literal(key),
            &if option.is("-c") {
                value
            } else {
                Word::variable(&value.text)
            },
        )
    });
    let from_environment = git.vars().filter_map(|(name, key)| {
        configured(
            key,
            git.var(&format!(
                "GIT_CONFIG_VALUE_{}",
                name.strip_prefix("GIT_CONFIG_KEY_")?
            ))?,
        )
    });
    let mut found: Vec<Word> = inline.chain(from_environment).collect();
    match args.operand(0) {
        "push" => found.extend(
            args.operands
                .get(1)
                .into_iter()
                .chain(args.values("--repo"))
                .cloned(),
        ),
        "remote" if listed("add set-url", args.operand(1)) && !args.has("--delete") => {
            found.extend(args.operands.get(3).cloned());
        }
        "config" if !args.has("--get --get-all --get-regexp --unset --unset-all") => {
            if let [key, value, ..] = args.after(1 + usize::from(args.operand(1) == "set")) {
                found.extend(configured(key, value));
            }
        }
        _ => {}
    }
    found
}

fn configured(key: &Word, value: &Word) -> Option<Word> {
    let ((section, _), (stem, name)) = (key.text.split_once('.')?, key.text.rsplit_once('.')?);
    match (
        section.to_ascii_lowercase().as_str(),
        name.to_ascii_lowercase().as_str(),
    ) {
        ("remote", "url" | "pushurl" | "pushdefault") | ("branch", "remote" | "pushremote") => {
            Some(value.clone())
        }
        ("url", "insteadof" | "pushinsteadof") if stem != section => {
            Some(key.slice(section.len() + 1..stem.len()))
        }
        _ => None,
    }
}

/// Where the login and host stand in a URL or in `[user@]host:path`. Nothing for a local path or a plain name.
pub fn remote_authority(text: &str) -> Option<std::ops::Range<usize>> {
    if let Some(scheme) = hosts::scheme(text) {
        return (!scheme.eq_ignore_ascii_case("file")).then(|| hosts::authority_span(text));
    }
    let head = text.split('/').next().unwrap_or_default();
    let colon = head
        .find("]:")
        .map(|bracket| bracket + 1)
        .or_else(|| head.find(':'))?;
    // One letter is a Windows drive.
    (colon > 1).then_some(0..colon)
}

/// A repository by its host and its path, so that its ssh and https addresses are equal.
#[derive(PartialEq, Eq)]
pub struct Repository {
    host: Host,
    path: String,
}

impl Repository {
    pub fn at(url: &str) -> Option<Self> {
        let authority = remote_authority(url)?;
        let path = url[authority.end..]
            .trim_start_matches(':')
            .trim_matches('/')
            .trim_end_matches(".git");
        Some(Self {
            host: Host::of_authority(&url[authority])?,
            path: path.to_lowercase(),
        })
    }
}

/// The remotes of the repository that the agent works in. Git is asked once, and only when a verdict depends on it.
pub struct Remotes<'c> {
    cx: &'c Context,
    known: OnceCell<Vec<Repository>>,
}

impl<'c> Remotes<'c> {
    pub fn of(cx: &'c Context) -> Self {
        Self {
            cx,
            known: OnceCell::new(),
        }
    }

    pub fn all(&self) -> Result<&[Repository]> {
        if let Some(known) = self.known.get() {
            return Ok(known);
        }
        let urls = if self.cx.git.is_repository() {
            self.cx.git.remote_urls()?
        } else {
            Vec::new()
        };
        Ok(self
            .known
            .get_or_init(|| urls.iter().filter_map(|url| Repository::at(url)).collect()))
    }

    pub fn include(&self, url: &str) -> Result<bool> {
        Repository::at(url).map_or(Ok(false), |repository| {
            Ok(self.all()?.contains(&repository))
        })
    }
}
