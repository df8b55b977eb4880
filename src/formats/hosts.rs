//! Host names in one comparable form, and lists of them such as `.chock/egress-allowlist.txt`. Nothing is looked up.

use std::fmt;
use std::fs;
use std::io::Read;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unicode_security::MixedScript;

use crate::util::paths;
use crate::util::text::{listed, uncommented};

pub const ALLOWLIST: &str = ".chock/egress-allowlist.txt";

/// Beside `localhost` and 127/8. The last two are what a container calls its host.
const THIS_MACHINE: &str = "[::1] [::] 0.0.0.0 host.docker.internal host.containers.internal";

const MAX_LIST_BYTES: u64 = 1 << 20;
const MAX_NAME_BYTES: usize = 253;
const MAX_LABEL_BYTES: usize = 63;
/// Room for the longest name with every byte of it percent-encoded.
const MAX_SPELLING_BYTES: usize = 4096;

/// A name in lower case and punycode with no trailing dot, a dotted quad, or an IPv6 address in brackets.
///
/// A spelling that two programs could read as different hosts makes no `Host`, so no list can hold it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Host(String);

impl Host {
    /// A host alone. An IPv6 address may lack its brackets.
    pub fn parse(text: &str) -> Option<Self> {
        let text = Some(text).filter(|text| text.len() <= MAX_SPELLING_BYTES)?;
        let decoded = percent_encoding::percent_decode_str(text)
            .decode_utf8()
            .ok()?;
        let typed = decoded.strip_suffix('.').unwrap_or(&decoded);
        let bracketed = (text.contains(':') && !text.starts_with('[')).then(|| format!("[{text}]"));
        let name = match url::Host::parse(bracketed.as_deref().unwrap_or(text)).ok()? {
            // The URL standard also takes `0x7f.1` and `2130706433`, which serve only to hide an address.
            url::Host::Ipv4(_) => typed.parse::<Ipv4Addr>().ok()?.to_string(),
            url::Host::Ipv6(address) => address
                .to_ipv4_mapped()
                .map_or_else(|| format!("[{address}]"), |mapped| mapped.to_string()),
            url::Host::Domain(name) => {
                let name = name.strip_suffix('.').unwrap_or(&name);
                let is_plain = name.len() <= MAX_NAME_BYTES && name.split('.').all(is_label);
                (is_plain && typed.split('.').all(MixedScript::is_single_script))
                    .then(|| name.to_owned())?
            }
        };
        Some(Self(name))
    }

    /// From `[user[:password]@]host[:port]`.
    pub fn of_authority(authority: &str) -> Option<Self> {
        let (name, port) = split_port(
            authority
                .split_once('@')
                .map_or(authority, |(_, rest)| rest),
        );
        let is_clear =
            !authority.contains('\\') && port.bytes().all(|digit| digit.is_ascii_digit());
        Self::parse(name).filter(|_| is_clear)
    }

    /// From `scheme://authority/...`, `//authority/...` or `authority/...`.
    pub fn of_url(url: &str) -> Option<Self> {
        Self::of_authority(&url[authority_span(url)])
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_address(&self) -> bool {
        self.0.starts_with('[') || self.0.parse::<Ipv4Addr>().is_ok()
    }

    /// Whether `name` is this machine in a spelling that a reader knows at sight, as `%6cocalhost` is not.
    pub fn is_plain_loopback(name: &str) -> bool {
        let is_local = |host: &Self| {
            host.is_within("localhost")
                || listed(THIS_MACHINE, &host.0)
                || host
                    .0
                    .parse()
                    .is_ok_and(|quad: Ipv4Addr| quad.is_loopback())
        };
        Self::parse(name).filter(is_local).is_some_and(|host| {
            let marks = ['[', ']', '.'];
            (host.0.trim_matches(marks)).eq_ignore_ascii_case(name.trim_matches(marks))
        })
    }

    /// Whether it is a subdomain of `domain`, at any depth.
    pub fn is_below(&self, domain: &str) -> bool {
        self.0
            .strip_suffix(domain)
            .is_some_and(|rest| rest.ends_with('.'))
    }

    /// Whether it is `domain` or a subdomain of it.
    pub fn is_within(&self, domain: &str) -> bool {
        self.0 == domain || self.is_below(domain)
    }
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

fn is_label(label: &str) -> bool {
    (1..=MAX_LABEL_BYTES).contains(&label.len())
        && label
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// The scheme of `scheme://...`, as typed.
pub fn scheme(url: &str) -> Option<&str> {
    let (scheme, rest) =
        url.split_at(url.find(|c: char| !c.is_ascii_alphanumeric() && !"+.-".contains(c))?);
    (rest.starts_with("://") && !scheme.is_empty()).then_some(scheme)
}

/// Where a URL's login, host and port stand. The scheme may be missing.
pub fn authority_span(url: &str) -> std::ops::Range<usize> {
    let start = scheme(url).map_or(if url.starts_with("//") { 2 } else { 0 }, |scheme| {
        scheme.len() + 3
    });
    start
        ..url[start..]
            .find(['/', '?', '#'])
            .map_or(url.len(), |length| start + length)
}

/// `host` and `port` of `host[:port]`. An IPv6 address without brackets has no port.
pub fn split_port(text: &str) -> (&str, &str) {
    text.rsplit_once(':')
        .filter(|(host, _)| host.ends_with(']') || !host.contains(':'))
        .unwrap_or((text, ""))
}

/// Exact hosts, and `*.domain` entries that cover subdomains at any depth but not the domain itself.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HostList {
    exact: Vec<Host>,
    parents: Vec<Host>,
}

impl HostList {
    /// One entry a line, with `#` comments. One bad line voids the list, since a guess at it could admit too much.
    pub fn parse(text: &str) -> Result<Self> {
        let mut list = Self::default();
        for (line, number) in text
            .strip_prefix('\u{feff}')
            .unwrap_or(text)
            .lines()
            .zip(1..)
        {
            let entry = uncommented(line);
            ensure!(
                entry.is_empty() || list.add(entry).is_some(),
                "line {number} is not a host or *.domain; write it with no scheme, port or path"
            );
        }
        Ok(list)
    }

    /// From a manifest's entries.
    pub fn of<'e>(entries: impl IntoIterator<Item = &'e str>) -> Result<Self> {
        let mut list = Self::default();
        for entry in entries {
            list.add(entry)
                .with_context(|| format!("`{entry}` is not a host or *.domain"))?;
        }
        Ok(list)
    }

    fn add(&mut self, entry: &str) -> Option<()> {
        match entry.strip_prefix("*.") {
            Some(domain) => self.parents.push(
                Host::parse(domain).filter(|host| host.0.contains('.') && !host.is_address())?,
            ),
            None => self.exact.push(Host::parse(entry)?),
        }
        Some(())
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty() && self.parents.is_empty()
    }

    pub fn allows(&self, host: &Host) -> bool {
        self.exact.contains(host) || self.parents.iter().any(|parent| host.is_below(&parent.0))
    }

    /// The allowlist on disk that governs work in `dir`, if any. An error says why it cannot be used and how to mend it.
    /// Who may write to the file does not matter while it holds the list that `committed` gives for it.
    pub fn governing(
        dir: &Path,
        committed: impl Fn(&Path) -> Option<Self>,
    ) -> Result<Option<Self>> {
        let read =
            |file: PathBuf| Self::read(&file, &committed).with_context(|| paths::slashed(&file));
        find_allowlist(dir).map(read).transpose()
    }

    #[cfg_attr(not(unix), expect(unused_variables, reason = "modes are Unix's"))]
    fn read(file: &Path, committed: impl Fn(&Path) -> Option<Self>) -> Result<Self> {
        // Before opening, which would wait for ever on a FIFO.
        let found = fs::metadata(file).context("it cannot be read")?;
        ensure!(
            found.is_file(),
            "it is not a regular file; replace it with one"
        );
        let mut bytes = Vec::new();
        fs::File::open(file)
            .and_then(|opened| opened.take(MAX_LIST_BYTES + 1).read_to_end(&mut bytes))
            .context("it cannot be read")?;
        ensure!(
            bytes.len() as u64 <= MAX_LIST_BYTES,
            "it is over 1 MiB; shorten it"
        );
        let text = str::from_utf8(&bytes)
            .ok()
            .filter(|text| !text.contains('\0'));
        let list = Self::parse(text.context("it is not plain text; save it as UTF-8")?)?;
        ensure!(
            !list.is_empty(),
            "it lists no host; add one a line, or delete the file"
        );
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            let is_ours = found.uid() == rustix::process::geteuid().as_raw();
            if let Err(fault) = ensure_private(is_ours, found.mode())
                && committed(file).as_ref() != Some(&list)
            {
                return Err(fault);
            }
        }
        Ok(list)
    }
}

#[cfg(unix)]
fn ensure_private(is_ours: bool, mode: u32) -> Result<()> {
    ensure!(
        is_ours,
        "another user owns it; give it to the user that the agent runs as, with chown"
    );
    ensure!(
        mode & 0o022 == 0,
        "other users can write to it (mode {:04o}); run chmod 644 on it",
        mode & 0o7777
    );
    Ok(())
}

/// The outermost list from `dir` up to the first folder that holds `.git`, so that one planted in a subfolder cannot
/// widen the repository's. Outside a repository only `dir` counts.
pub fn find_allowlist(dir: &Path) -> Option<PathBuf> {
    let top = paths::git_root(dir).unwrap_or(dir);
    let is_there = |file: &PathBuf| match file.symlink_metadata() {
        Ok(_) => true,
        Err(cause) => cause.kind() == std::io::ErrorKind::PermissionDenied,
    };
    dir.ancestors()
        .take_while(|dir| dir.starts_with(top))
        .map(|dir| dir.join(ALLOWLIST))
        .filter(is_there)
        .last()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn host(url: &str) -> Option<String> {
        Host::of_url(url).map(|host| host.0)
    }

    fn write_list(dir: &Path, bytes: &[u8]) -> Result<()> {
        fs::create_dir_all(dir.join(".chock"))?;
        fs::write(dir.join(ALLOWLIST), bytes)?;
        #[cfg(unix)]
        fs::set_permissions(
            dir.join(ALLOWLIST),
            std::os::unix::fs::PermissionsExt::from_mode(0o644),
        )?;
        Ok(())
    }

    #[test]
    fn spellings_of_one_host_are_equal() {
        for (url, expected) in [
            ("https://me:pw@Files.Example.:8443/a@b?c", "files.example"),
            ("//%66iles.example#x", "files.example"),
            (
                "files.example:80/next=http://other.example",
                "files.example",
            ),
            ("http://münchen.example", "xn--mnchen-3ya.example"),
            ("http://[::ffff:192.0.2.1]:80", "192.0.2.1"),
            ("http://[2001:DB8:0::1]", "[2001:db8::1]"),
            ("2001:db8::1", "[2001:db8::1]"),
        ] {
            assert_eq!(host(url).as_deref(), Some(expected), "{url}");
        }
    }

    #[test]
    fn an_ambiguous_spelling_is_no_host() {
        let long = format!("{}.example", "a".repeat(64));
        let spellings = r"2130706433 127.1 0x7f.0.0.1 127.0.0.01 a.example\@b.example a@b@c.example %2561.example
            p\u{430}y.example $HOST.example a..example a.example.. a.example:http http:///path"
            .replace(r"\u{430}", "\u{430}");
        for url in spellings.split_whitespace().chain([long.as_str(), ""]) {
            assert_eq!(host(url), None, "{url}");
        }
    }

    #[test]
    fn a_wildcard_covers_subdomains_only() -> Result<()> {
        let list =
            HostList::parse("\u{feff}# ours\r\n One.example # exact\r\n\r\n*.two.example\n::1\n")?;
        let allows = |text| Host::parse(text).is_some_and(|host| list.allows(&host));
        assert!(
            ["one.example", "a.b.two.example", "[::1]"]
                .into_iter()
                .all(allows)
        );
        assert!(
            !["a.one.example", "two.example", "nottwo.example"]
                .into_iter()
                .any(allows)
        );
        Ok(())
    }

    #[test]
    fn a_bad_line_is_named() {
        for entry in
            "https://a.example a.example:1 a.example/b 10.0.0.0/8 * *.org a.*.example *.10.0.0.1"
                .split(' ')
        {
            let fault = HostList::parse(&format!("ok.example\n{entry}"))
                .err()
                .map(|fault| fault.to_string());
            assert!(
                fault.is_some_and(|fault| fault.starts_with("line 2 ")),
                "{entry}"
            );
        }
    }

    #[test]
    fn the_outermost_list_within_the_repository_governs() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (repo, inner) = (folder.path().join("repo"), folder.path().join("repo/inner"));
        write_list(folder.path(), b"above.example")?;
        fs::create_dir_all(inner.join("deep"))?;
        assert_eq!(find_allowlist(&inner), None);
        fs::create_dir(repo.join(".git"))?;
        assert_eq!(find_allowlist(&inner), None);
        write_list(&inner, b"inner.example")?;
        assert_eq!(
            find_allowlist(&inner.join("deep")),
            Some(inner.join(ALLOWLIST))
        );
        write_list(&repo, b"repo.example")?;
        assert_eq!(find_allowlist(&inner), Some(repo.join(ALLOWLIST)));
        fs::write(inner.join(".git"), "gitdir: elsewhere")?;
        assert_eq!(find_allowlist(&inner), Some(inner.join(ALLOWLIST)));
        Ok(())
    }

    #[test]
    fn an_unusable_list_says_why() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let fault = || {
            HostList::governing(folder.path(), |_| None)
                .err()
                .map(|fault| format!("{fault:#}"))
                .unwrap_or_default()
        };
        let large = b"a.example\n".repeat(110_000);
        for (bytes, cause) in [
            (&b"# none"[..], "no host"),
            (b"a.example #\0", "UTF-8"),
            (b"#\xff", "UTF-8"),
            (&large, "1 MiB"),
        ] {
            write_list(folder.path(), bytes)?;
            assert!(fault().contains(cause), "{cause}");
        }
        write_list(folder.path(), b"a.example")?;
        assert_eq!(fault(), "");
        #[cfg(unix)]
        {
            fs::set_permissions(
                folder.path().join(ALLOWLIST),
                std::os::unix::fs::PermissionsExt::from_mode(0o664),
            )?;
            assert!(fault().contains("chmod 644"));
            let beside =
                |text| HostList::governing(folder.path(), |_| HostList::parse(text).ok()).is_ok();
            assert!(beside("a.example\r\n") && !beside("b.example"));
            assert!(ensure_private(true, 0o646).is_err() && ensure_private(false, 0o644).is_err());
        }
        fs::remove_file(folder.path().join(ALLOWLIST))?;
        fs::create_dir(folder.path().join(ALLOWLIST))?;
        assert!(fault().contains("regular file"));
        Ok(())
    }

    #[test]
    fn a_normalised_host_normalises_to_itself() {
        let pieces = [
            "a", "B", "ü", "\u{430}", ".", "1", "0x", ":", "@", "[", "]", "::", "%41", "%", "/",
            "://", "-",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let url: String = (0..random.usize(..8))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            if let Some(host) = Host::of_url(&url) {
                assert_eq!(Host::parse(host.as_str()), Some(host), "{url}");
            }
        }
    }
}
