//! Requests to a cloud's metadata service, which hands out the machine's credentials.

use std::net::{IpAddr, Ipv6Addr};

use url::{Host, Url};

use super::BlockSecretStoreReads;
use crate::shell::{Command, Word};

impl BlockSecretStoreReads {
    /// Whether `text`, a URL or a bare host, asks a metadata service for more than its public facts.
    pub(super) fn is_metadata(&self, text: &str) -> bool {
        if text.contains("AWS_CONTAINER_CREDENTIALS_") {
            return true;
        }
        let text = text
            .split_once("/dev/tcp/")
            .map_or(text, |(_, socket)| socket);
        let known = text.split('$').next().unwrap_or_default();
        let url = match known.split_once("://") {
            // Only under a web scheme does the parser fold every numeric spelling of an address.
            Some((_, rest)) => format!("http://{rest}"),
            None if known.parse::<Ipv6Addr>().is_ok() => format!("http://[{known}]"),
            None if known.starts_with(|c: char| c.is_ascii_digit() || "[mM".contains(c)) => {
                format!("http://{known}")
            }
            None => return false,
        };
        let Ok(url) = Url::parse(&url) else {
            return false;
        };
        let host = match url.host() {
            Some(Host::Ipv6(address)) => IpAddr::V6(address).to_canonical().to_string(),
            _ => url
                .host_str()
                .unwrap_or_default()
                .trim_end_matches('.')
                .to_owned(),
        };
        let is_public = || {
            known.len() == text.len()
                && !url.path().contains('%')
                && self
                    .public_metadata
                    .matches(url.path().to_lowercase().trim_end_matches('/'))
        };
        self.metadata_hosts.has(&host) && !is_public()
    }

    pub(super) fn metadata_request<'c>(
        &self,
        command: &'c Command,
        code: &[&'c Word],
    ) -> Option<&'c str> {
        let addressed = command.is(&self.network_clients).then(|| {
            command.parsed().operands.iter().chain(
                command
                    .parsed()
                    .values("--url -uri --connect-to --resolve -x --proxy"),
            )
        });
        let redirects = command.redirects.iter().map(|redirect| &redirect.target);
        let sockets = redirects
            .chain(&command.args)
            .filter(|word| word.text.starts_with("/dev/tcp/"));
        let words = addressed
            .into_iter()
            .flatten()
            .chain(sockets)
            .chain(code.iter().copied());
        let mut texts = words.flat_map(|word| {
            word.text
                .split(|c: char| c.is_whitespace() || "\"'`(),;".contains(c))
        });
        texts.find(|text| self.is_metadata(text))
    }
}
