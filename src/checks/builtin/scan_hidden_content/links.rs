//! Addresses that can carry data away when a page is rendered or a link is followed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use super::page::{Link, LinkKind};
use crate::check::Hit;
use crate::formats::hosts::{self, Host, HostList};
use crate::formats::prose;
use crate::pattern::Pattern;
use crate::util::list::List;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinkRules {
    /// Hosts of badges and code, whose addresses are long and full of digests by nature.
    listed_hosts: List<String>,
    /// A host that relays images, and so hides where they come from.
    image_proxy: String,
    secret_words: List<Pattern>,
    placeholders: List<Pattern>,
    query_length: usize,
    segment_length: usize,
    /// This many addresses can spell out a message, one for each letter.
    alphabet_size: usize,
}

/// An address on another host, without its fragment.
struct Remote<'u> {
    host: Option<Host>,
    /// Up to the query.
    place: &'u str,
    path: &'u str,
    query: &'u str,
}

impl<'u> Remote<'u> {
    fn of(url: &'u str) -> Option<Self> {
        let url = url
            .split('#')
            .next()
            .filter(|url| hosts::scheme(url).is_some() || url.starts_with("//"))?;
        let (place, query) = url.split_once('?').unwrap_or((url, ""));
        Some(Self {
            host: Host::of_url(place),
            place,
            path: &place[hosts::authority_span(place).end..],
            query,
        })
    }
}

impl LinkRules {
    pub fn listed(&self) -> Result<HostList> {
        HostList::of(self.listed_hosts.iter().map(String::as_str))
    }

    /// Each hit, with its offset.
    pub fn judge(&self, links: &[Link]) -> Result<Vec<(usize, Hit)>> {
        if links.is_empty() {
            return Ok(Vec::new());
        }
        let (listed, mut hits) = (self.listed()?, Vec::new());
        let mut alphabets: BTreeMap<String, (usize, BTreeSet<String>)> = BTreeMap::new();
        for link in links {
            // Browsers drop these characters and read a backslash as a slash.
            let url = link
                .url
                .trim()
                .replace(['\t', '\r', '\n'], "")
                .replace('\\', "/");
            let lowered = url.to_ascii_lowercase();
            if lowered.strip_prefix("data:").is_some_and(|data| {
                data.split([';', ','])
                    .next()
                    .is_some_and(|kind| kind.contains("html"))
            }) {
                hits.push((
                    link.span.start,
                    Hit::new("html-data-uri")
                        .detail("a page inside an address")
                        .key(&url),
                ));
            }
            let Some(remote) = Remote::of(&url) else {
                continue;
            };
            let is_listed = remote.host.as_ref().is_some_and(|host| listed.allows(host));
            if let Some(rule) = self.rule_for(&remote, link.kind, is_listed)? {
                let host = remote
                    .host
                    .as_ref()
                    .map_or("a host that is ambiguous", Host::as_str);
                hits.push((
                    link.span.start,
                    Hit::new(rule)
                        .detail(format!("an address on {host}"))
                        .key(&url),
                ));
            }
            if let Some(family) = self.alphabet_of(&remote, link.kind) {
                alphabets
                    .entry(family.to_owned())
                    .or_insert((link.span.start, BTreeSet::new()))
                    .1
                    .insert(url.clone());
            }
        }
        for (at, urls) in alphabets
            .into_values()
            .filter(|(_, urls)| urls.len() >= self.alphabet_size)
        {
            let hit =
                Hit::new("url-alphabet").detail(format!("{} addresses of one family", urls.len()));
            hits.push((at, hit.key(Vec::from_iter(urls).join(" "))));
        }
        Ok(hits)
    }

    fn rule_for(
        &self,
        remote: &Remote,
        kind: LinkKind,
        is_listed: bool,
    ) -> Result<Option<&'static str>> {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (place, query) = (decoded(remote.place), decoded(remote.query));
        let names_secret = !self.secret_words.spans(&query)?.is_empty();
        let has_placeholder = !self
            .placeholders
            .spans(&format!("{place}?{query}"))?
            .is_empty();
        if is_listed {
            return Ok((names_secret && has_placeholder).then_some("secret-in-url"));
        }
        let is_encoded = |run: &str| {
            run.bytes().all(|digit| digit.is_ascii_hexdigit()) || prose::looks_like_base64(run)
        };
        let path = decoded(remote.path);
        let mut segments = path
            .split('/')
            .chain([query.as_str()])
            .flat_map(|part| prose::encoded_runs(part, self.segment_length));
        let rules = [
            (names_secret, "secret-in-url"),
            (has_placeholder, "placeholder-in-url"),
            (
                remote.query.len() >= self.query_length || segments.any(is_encoded),
                "data-in-url",
            ),
            (kind == LinkKind::Source, "unlisted-source"),
        ];
        Ok(rules
            .into_iter()
            .find_map(|(holds, rule)| holds.then_some(rule)))
    }

    /// What an address shares with the others that could stand for letters.
    fn alphabet_of<'a>(&'a self, remote: &Remote<'a>, kind: LinkKind) -> Option<&'a str> {
        if remote
            .host
            .as_ref()
            .is_some_and(|host| host.as_str() == self.image_proxy)
        {
            return Some(&self.image_proxy);
        }
        let (folder, name) = remote
            .place
            .rsplit_once('/')
            .filter(|_| kind != LinkKind::Followed)?;
        (1..=2)
            .contains(&name.split('.').next()?.chars().count())
            .then_some(folder)
    }
}
