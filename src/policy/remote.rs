//! Someone else's catalog: a folder, or a git repository fetched with none of its hooks or our repository's settings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{Pack, catalog};
use crate::git::Git;
use crate::secrets::redact::redact;
use crate::util::yaml::Document;
use crate::util::{paths, text};

const SAFE_FETCH: [&str; 7] = [
    "core.hooksPath=/dev/null",
    "core.autocrlf=false",
    "protocol.allow=never",
    "protocol.https.allow=always",
    "protocol.ssh.allow=always",
    "protocol.git.allow=always",
    "protocol.file.allow=always",
];

/// A revision that cannot be what it claims. Callers exit 2 for it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadPin(pub String);

pub struct Remote {
    pub root: PathBuf,
    /// As given, without any login.
    pub source: String,
    pub commit: Option<String>,
    _clone: Option<TempDir>,
}

pub fn is_commit_id(revision: &str) -> bool {
    matches!(revision.len(), 40 | 64) && revision.bytes().all(|digit| digit.is_ascii_hexdigit())
}

impl Remote {
    pub fn fetch(source: &str, revision: Option<&str>) -> Result<Self> {
        let without_login = url::Url::parse(source)
            .ok()
            .filter(|url| url.scheme().starts_with("http"));
        let shown = without_login
            .and_then(|mut url| {
                url.set_username("")
                    .and(url.set_password(None))
                    .ok()
                    .map(|()| url.to_string())
            })
            .unwrap_or_else(|| source.to_owned());
        let local = Path::new(source)
            .canonicalize()
            .ok()
            .filter(|path| path.is_dir());
        if let Some(root) = local
            .clone()
            .filter(|root| revision.is_none() && !root.join("HEAD").is_file())
        {
            return Ok(Self {
                root,
                source: shown,
                commit: None,
                _clone: None,
            });
        }
        if let Some(revision) = revision {
            let is_short_id = (7..40).contains(&revision.len())
                && revision.bytes().all(|digit| digit.is_ascii_hexdigit());
            let is_name = git2::Reference::is_valid_name(&format!("refs/heads/{revision}"))
                && !revision.starts_with('-');
            ensure!(
                is_name && !is_short_id,
                BadPin(format!(
                    "`{}` is neither a full commit id nor a branch or tag",
                    text::printable(revision)
                ))
            );
        }
        let folder = tempfile::tempdir()?;
        let git = Git::at(paths::resolve_links(folder.path()));
        let run = |args: &[&str]| {
            git.text(
                &SAFE_FETCH
                    .iter()
                    .flat_map(|setting| ["-c", setting])
                    .chain(args.iter().copied())
                    .collect::<Vec<_>>(),
            )
        };
        let selection = match revision {
            Some(commit) if is_commit_id(commit) => vec!["--no-checkout"],
            Some(name) => vec!["--depth=1", "--branch", name],
            None => vec!["--depth=1"],
        };
        let url = local.map_or_else(|| source.to_owned(), |path| paths::slashed(&path));
        run(&[
            &["clone", "-q", "--no-local"],
            &selection[..],
            &["--", &url, "."],
        ]
        .concat())
        .map_err(|cause| {
            anyhow::anyhow!(
                "cannot fetch the catalog {shown}: {}",
                redact(&cause.to_string())
            )
        })?;
        if let Some(commit) = revision.filter(|revision| is_commit_id(revision)) {
            // Only branches and tags were fetched, so a commit that is here is reachable from one.
            ensure!(
                git.commit_id(commit)?
                    .is_some_and(|found| found.eq_ignore_ascii_case(commit)),
                BadPin(format!(
                    "no branch or tag of {shown} holds the commit {commit}"
                ))
            );
            run(&[
                "checkout",
                "-q",
                "--detach",
                &format!("{commit}^{{commit}}"),
            ])?;
        }
        Ok(Self {
            commit: git.commit_id("HEAD")?,
            root: git.root,
            source: shown,
            _clone: Some(folder),
        })
    }

    /// Under the name that the lock has for it.
    pub fn named(self, source: &str) -> Self {
        Self {
            source: source.to_owned(),
            ..self
        }
    }

    /// Whether the fetched commit is on the source's default branch.
    pub fn is_published(&self) -> Result<bool> {
        Ok(Git::at(&self.root)
            .ask(&[
                "merge-base",
                "--is-ancestor",
                "HEAD",
                "refs/remotes/origin/HEAD",
            ])?
            .is_some())
    }

    /// Ids and their folders, as `registry.yaml` lists them and then as the usual trees hold them.
    pub fn listing(&self) -> Result<Vec<(String, String)>> {
        let registry = std::fs::read(self.root.join("registry.yaml"))
            .ok()
            .map(|bytes| Document::parse("registry.yaml", &bytes))
            .transpose()?;
        let entries = registry
            .iter()
            .filter_map(|registry| registry.value["policies"].as_array())
            .flatten();
        let mut listing: Vec<(String, String)> = entries
            .filter_map(|entry| {
                Some((
                    entry["id"].as_str()?.to_owned(),
                    entry["path"].as_str()?.to_owned(),
                ))
            })
            .collect();
        for tree in [
            "base",
            "policies",
            "agentic-security",
            "compliance",
            paths::POLICIES,
            "skills",
        ] {
            let names = std::fs::read_dir(self.root.join(tree))
                .into_iter()
                .flatten()
                .flatten()
                .filter(|entry| entry.path().is_dir())
                .filter_map(|entry| entry.file_name().into_string().ok());
            let unlisted: Vec<String> = names
                .filter(|id| !listing.iter().any(|(known, _)| known == id))
                .collect();
            listing.extend(
                unlisted
                    .into_iter()
                    .map(|id| (id.clone(), format!("{tree}/{id}"))),
            );
        }
        Ok(listing)
    }

    /// A pack's folder within the catalog, and its files.
    pub fn pack(&self, id: &str) -> Result<(String, Pack)> {
        let listing = self.listing()?;
        let hint = || text::did_you_mean(id, listing.iter().map(|(known, _)| known.as_str()));
        let (_, dir) = listing
            .iter()
            .find(|(known, _)| known == id)
            .with_context(|| format!("{} has no policy `{id}`{}", self.source, hint()))?;
        let location = self.root.join(paths::join("", dir));
        let stays_inside = location.canonicalize().is_ok_and(|real| {
            real == location && real.starts_with(&self.root) && real != self.root
        });
        ensure!(
            stays_inside,
            "the path of `{id}`, {}, is missing, leaves the catalog or is a symbolic link",
            text::printable(dir)
        );
        Ok((dir.clone(), Pack::read(&location, dir)?))
    }
}

/// From `remote`, or from the built-in catalog when there is none.
pub fn pack(remote: Option<&Remote>, id: &str) -> Result<(String, Pack)> {
    ensure!(
        super::is_valid_id(id),
        "`{}` is not a policy id{}",
        text::printable(id),
        text::did_you_mean(id, catalog::ids())
    );
    remote.map_or_else(
        || catalog::policy(id).map(|policy| (policy.dir, policy.pack)),
        |remote| remote.pack(id),
    )
}
