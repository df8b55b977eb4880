//! A release of chock that a repository pins: its version, where it lies, and the hash of each platform's archive.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::util::{env, paths, text, version};

/// The list that a release's folder holds, as `sha256sum` writes it.
const SUMS: &str = "SHA256SUMS";
pub const PLATFORMS: [&str; 5] = [
    "linux-x86_64",
    "linux-aarch64",
    "macos-x86_64",
    "macos-aarch64",
    "windows-x86_64",
];

/// The release that hooks and CI use. `chock sync --pin` writes it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub version: String,
    /// A URL or a folder. A relative one starts at the repository's top.
    pub location: String,
    /// Of each archive, by platform.
    pub sha256: BTreeMap<String, String>,
}

impl Pin {
    /// Reads a release's list of hashes. A folder is taken from the working directory.
    pub fn of_release(location: &str, root: &Path) -> Result<Self> {
        let location = location.trim_end_matches('/');
        let (location, sums) = if is_url(location) {
            ensure_plain(location)?;
            (
                location.to_owned(),
                download(&format!("{location}/{SUMS}"))?,
            )
        } else {
            let folder = paths::resolve_links(&std::path::absolute(
                location.trim_start_matches("file://"),
            )?);
            let sums = std::fs::read(folder.join(SUMS)).with_context(|| {
                format!("{} holds no {SUMS}, so it is no release", folder.display())
            })?;
            let inside = folder
                .strip_prefix(root)
                .map(|inside| Path::new(".").join(inside));
            (paths::slashed(&inside.unwrap_or(folder)), sums)
        };
        let (sums, mut versions, mut sha256) = (text::decode(&sums), Vec::new(), BTreeMap::new());
        for (hash, file) in sums.lines().filter_map(|line| line.trim().split_once(' ')) {
            for platform in PLATFORMS {
                let name = file.trim_start_matches([' ', '*']).strip_prefix("chock-");
                if let Some(version) = name.and_then(|name| {
                    name.strip_suffix(&format!("-{platform}.{}", extension(platform)))
                }) {
                    versions.push(version);
                    sha256.insert(platform.to_owned(), hash.to_lowercase());
                }
            }
        }
        versions.dedup();
        ensure!(
            versions.len() == 1,
            "{SUMS} there must list the archives of exactly one version of chock, and it lists {}",
            versions.len()
        );
        let pin = Self {
            version: versions[0].to_owned(),
            location,
            sha256,
        };
        pin.validate().map(|()| pin)
    }

    /// All of it goes into scripts.
    pub fn validate(&self) -> Result<()> {
        let is_version = self.version.starts_with(|c: char| c.is_ascii_digit())
            && self
                .version
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c));
        ensure!(is_version, "`version` is a version, such as 1.2.0");
        for (platform, hash) in &self.sha256 {
            ensure!(
                PLATFORMS.contains(&platform.as_str()),
                "the platforms are {}",
                PLATFORMS.join(", ")
            );
            ensure!(
                hash.len() == 64 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()),
                "the hash for {platform} is not a SHA-256"
            );
        }
        ensure_plain(&self.location)
    }

    pub fn archive(&self, platform: &str) -> String {
        format!("chock-{}-{platform}.{}", self.version, extension(platform))
    }

    /// Its folder below `~/.chock/versions`. The hashes are part of the name, so that one repository's pin can never
    /// put a binary where another's looks.
    pub fn folder_name(&self) -> String {
        format!(
            "{}-{}",
            self.version,
            &text::sha256(format!("{:?}", self.sha256).to_lowercase())[..24]
        )
    }

    pub fn installed(&self) -> Option<PathBuf> {
        let name = format!("chock{}", std::env::consts::EXE_SUFFIX);
        Some(
            env::user_dir()?
                .join("versions")
                .join(self.folder_name())
                .join(name),
        )
        .filter(|binary| binary.is_file())
    }

    pub fn is_on_this_machine(&self) -> bool {
        paths::is_absolute(&self.location)
    }

    pub fn ensure_met(&self) -> Result<()> {
        version::ensure_at_least(&self.version)
    }
}

fn extension(platform: &str) -> &'static str {
    if platform.starts_with("windows") {
        "zip"
    } else {
        "tar.gz"
    }
}

fn is_url(location: &str) -> bool {
    location.starts_with("https://") || location.starts_with("http://")
}

fn ensure_plain(location: &str) -> Result<()> {
    let is_plain = location
        .chars()
        .all(|c| c.is_alphanumeric() || " @:/._-+~%".contains(c))
        && !location.starts_with('-')
        && !location.is_empty();
    let has_login = is_url(location)
        && location
            .split('/')
            .nth(2)
            .is_some_and(|authority| authority.contains('@'));
    ensure!(
        is_plain && !has_login,
        "a release's location is committed, so it is a plain folder or URL, with no login, query or quote"
    );
    Ok(())
}

/// By `curl`, as the install script does, so that chock itself holds no network code.
fn download(url: &str) -> Result<Vec<u8>> {
    let flags = [
        "-fsSL",
        "--netrc-optional",
        "--max-time",
        "60",
        "--max-filesize",
        "1048576",
    ];
    let output = std::process::Command::new("curl")
        .args(flags)
        .arg(url)
        .output()
        .context("cannot run curl; install it, or pin a folder")?;
    ensure!(
        output.status.success(),
        "cannot fetch {url}: {}",
        text::one_line(&text::decode(&output.stderr))
    );
    Ok(output.stdout)
}
