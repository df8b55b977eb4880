//! The `egress_allowlist` kind: a call through the gateway may name only listed hosts.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule};
use crate::model::{Point, ToolCall, Trigger};
use crate::util::text::listed;

const WEB_SCHEMES: &str = "http https ws wss ftp";
/// Parts of argument names that make a bare dotted value a host. Elsewhere `notes.md` is a file.
const ADDRESS_KEYS: [&str; 9] = [
    "url", "uri", "host", "endpoint", "server", "domain", "address", "webhook", "link",
];
/// Endings that make a bare dotted value a host under any name.
const COMMON_DOMAINS: &str =
    "com net org io dev co ai info biz xyz edu gov cloud ru cn uk de example invalid internal";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EgressAllowlist {
    /// A host passes when it equals an entry or is a subdomain of one.
    allowed_hosts: Vec<String>,
}

impl Check for EgressAllowlist {
    fn meta() -> Meta {
        Meta::new(Family::Kind, "egress_allowlist", &[Input::ToolCall])
            .rerouting(&[
                (Trigger::ToolUse, &[Point::Gateway]),
                (Trigger::ToolCall, &[Point::Gateway]),
            ])
            .without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("unlisted-host")
    }

    fn tool_call(&self, call: &ToolCall, _: &Context) -> Hits {
        let mut authorities = BTreeSet::new();
        collect("", &call.input, &mut authorities);
        let is_allowed = |host: &str| {
            let entries = self
                .allowed_hosts
                .iter()
                .filter_map(|entry| host_of(entry.trim_start_matches("*.")));
            entries.into_iter().any(|entry| {
                host.strip_suffix(&entry)
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            })
        };
        let hosts: BTreeSet<Option<String>> = authorities
            .iter()
            .map(|authority| host_of(authority))
            .collect();
        let refused = hosts
            .into_iter()
            .filter(|host| !host.as_deref().is_some_and(is_allowed));
        Ok(refused
            .map(|host| {
                Hit::new("unlisted-host").detail(host.unwrap_or_else(|| "a malformed host".into()))
            })
            .collect())
    }

    fn validate(&self) -> Result<()> {
        ensure!(
            !self.allowed_hosts.is_empty(),
            "`allowed_hosts` is empty; list at least one host"
        );
        Ok(())
    }
}

fn host_of(authority: &str) -> Option<String> {
    Some(
        url::Url::parse(&format!("http://{authority}"))
            .ok()?
            .host_str()?
            .trim_end_matches('.')
            .to_owned(),
    )
}

fn collect(key: &str, value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(key, item, found)),
        Value::Object(fields) => {
            for (key, field) in fields {
                found.extend(authorities_in(key));
                collect(key, field, found);
            }
        }
        Value::String(text) => {
            let decoded = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
            for spelling in [text, &*decoded] {
                found.extend(
                    authorities_in(spelling)
                        .into_iter()
                        .chain(authorities_in(&spelling.replace('\\', "/"))),
                );
                found.extend(whole_endpoint(&key.to_lowercase(), spelling.trim()));
            }
        }
        _ => {}
    }
}

/// What follows `scheme://`, a web scheme with any number of slashes, or a `//` that starts a word.
fn authorities_in(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'`<>=(),|".contains(c));
    let authority = |rest: &str| {
        rest.trim_start_matches('/')
            .split(['/', '?', '#'])
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    let mut found = Vec::new();
    for word in words {
        found.extend(
            word.strip_prefix("//")
                .map(authority)
                .filter(|host| host.contains('.') && host_of(host).is_some()),
        );
        for (colon, _) in word.match_indices(':') {
            let scheme = word[..colon]
                .rsplit(|c: char| !c.is_ascii_alphanumeric())
                .next()
                .unwrap_or_default()
                .to_lowercase();
            let rest = &word[colon + 1..];
            if (rest.starts_with("//") && !scheme.is_empty() && scheme != "file")
                || (listed(WEB_SCHEMES, &scheme) && !rest.is_empty())
            {
                found.push(authority(rest));
            }
        }
    }
    found
}

fn whole_endpoint(key: &str, text: &str) -> Option<String> {
    let authority = text
        .split(['/', '?', '#'])
        .next()
        .filter(|_| !text.contains(char::is_whitespace) && !text.contains("://"))?;
    let host = host_of(authority).filter(|_| !authority.contains('@'))?;
    let is_address = authority.starts_with('[')
        || authority
            .split(':')
            .next()?
            .parse::<std::net::Ipv4Addr>()
            .is_ok();
    let has_common_ending = host
        .rsplit_once('.')
        .is_some_and(|(name, ending)| !name.is_empty() && listed(COMMON_DOMAINS, ending));
    let is_named_so =
        ADDRESS_KEYS.iter().any(|name| key.contains(name)) && authority.contains(['.', ':']);
    let is_file = key.contains("path") || key.contains("file");
    (is_named_so || (!is_file && (is_address || has_common_ending || host == "localhost")))
        .then(|| authority.to_owned())
}
