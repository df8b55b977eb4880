//! The rules for a Compose file's services.

use std::collections::HashMap;

use super::{DockerfileComposeSecurity, Pin, found};
use crate::check::Hit;
use crate::formats::dockerfile::substitute;
use crate::formats::tree::{self, Entry, Node};
use crate::model::File;
use crate::util::paths;
use crate::util::text::{base_name, listed};

/// A scalar as it is when no variable is set.
fn by_default(node: &Node) -> String {
    substitute(node.text().trim(), &HashMap::new())
}

/// The parts between colons, other than those inside `${...}` or an IPv6 address.
fn fields(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let is_separator = |c: char| {
        depth =
            (depth + usize::from("{[".contains(c))).saturating_sub(usize::from("}]".contains(c)));
        c == ':' && depth == 0
    };
    text.split(is_separator).collect()
}

impl DockerfileComposeSecurity {
    pub(super) fn compose(&self, file: &File) -> Vec<Hit> {
        let yaml = match tree::yaml(file.text()) {
            Ok(yaml) => yaml,
            Err(fault) => {
                return vec![
                    Hit::new("cm-unreadable")
                        .detail(fault.reason)
                        .line(fault.line)
                        .key(file.text()),
                ];
            }
        };
        let mut hits = Vec::new();
        for root in &yaml.documents {
            // The first version of the format had its services at the top.
            let at_top = root.entries().iter().filter(|entry| {
                !entry.key.starts_with("x-")
                    && ["image", "build"]
                        .iter()
                        .any(|key| entry.node.get(key).as_str().is_some())
            });
            for service in root.all("services").flat_map(Node::entries).chain(at_top) {
                let is_built = service.node.get("build").exists();
                let settings = service
                    .node
                    .entries()
                    .iter()
                    .filter(|setting| !(is_built && setting.key == "image"));
                hits.extend(
                    settings
                        .flat_map(|setting| self.setting(setting))
                        .map(|hit| of_service(&service.key, hit)),
                );
            }
            for volume in root.all("volumes").flat_map(Node::entries) {
                let device = volume.node.at(&["driver_opts", "device"]);
                let is_bind = volume
                    .node
                    .at(&["driver_opts", "o"])
                    .text()
                    .contains("bind");
                let hit = self.mount(&by_default(device)).filter(|_| is_bind);
                hits.extend(hit.map(|hit| of_service(&volume.key, hit.line(device.line))));
            }
        }
        hits
    }

    fn setting(&self, setting: &Entry) -> Vec<Hit> {
        if setting.key == "environment" && setting.node.is_map() {
            let secret = |entry: &Entry| {
                Some(
                    self.literal_secret("cm-literal-secrets", &entry.key, entry.node.text())?
                        .line(entry.line),
                )
            };
            return setting.node.entries().iter().filter_map(secret).collect();
        }
        let judge = |node: &Node| {
            let value = by_default(node);
            let lower = value.to_lowercase();
            let when = |holds: bool, rule| {
                holds.then(|| found(rule, &format!("{}: {value}", setting.key)))
            };
            match &*setting.key {
                "image" => match self.pin(&value) {
                    Pin::Digest => None,
                    Pin::Tag => Some(super::without_digest("cm-image-no-digest", &value)),
                    Pin::Floating | Pin::Unresolved => Some(found("cm-image-floating", &value)),
                },
                "privileged" => when(listed("true yes y on 1", &lower), "cm-privileged-caps"),
                "cap_add" => when(
                    self.capabilities
                        .has(value.to_uppercase().trim_start_matches("CAP_")),
                    "cm-privileged-caps",
                ),
                "security_opt" => {
                    let option = lower.replace('=', ":").replace(' ', "");
                    when(
                        listed(
                            "seccomp:unconfined apparmor:unconfined systempaths:unconfined label:disable",
                            &option,
                        ),
                        "cm-privileged-caps",
                    )
                }
                "devices" => Some(found(
                    "cm-privileged-caps",
                    &format!("devices: {}", node.canonical()),
                )),
                "network_mode" | "net" | "pid" | "ipc" | "userns_mode" | "uts" => {
                    when(lower == "host", "cm-host-namespaces")
                }
                "volumes" if node.is_map() => self.mount(&by_default(node.get("source"))),
                "volumes" => match fields(&value)[..] {
                    [source, _, ..] => self.mount(source),
                    _ => None,
                },
                "ports" => self.port(node),
                "environment" => node.text().split_once('=').and_then(|(name, value)| {
                    self.literal_secret("cm-literal-secrets", name, value)
                }),
                _ => None,
            }
        };
        setting
            .node
            .one_or_many()
            .iter()
            .filter_map(|node| Some(judge(node)?.line(node.line)))
            .collect()
    }

    fn mount(&self, source: &str) -> Option<Hit> {
        // Home is given a place, so that `..` folds as it would on a host.
        let from_home = ["~", "${HOME}", "$HOME"]
            .iter()
            .find_map(|home| paths::below(home, source));
        let path = paths::join(
            "",
            &from_home.map_or_else(
                || source.replace("~root", "/root"),
                |rest| format!("/home/user/{rest}"),
            ),
        );
        if listed(
            "docker.sock podman.sock containerd.sock docker_engine",
            base_name(&path),
        ) || listed("/var /var/run /run", &path)
        {
            return Some(found("cm-docker-sock", source));
        }
        let path = match ["/home", "/Users"]
            .iter()
            .find_map(|homes| paths::below(homes, &path))
        {
            Some(rest) => paths::join("~", rest.split_once('/').map_or("", |(_, inside)| inside)),
            None => path,
        };
        let is_within = |list: &str| {
            list.split_ascii_whitespace()
                .any(|dir| paths::below(dir, &path).is_some())
        };
        let is_above = self
            .sensitive_paths
            .iter()
            .any(|dir| paths::below(&path, dir).is_some());
        let is_sensitive = !path.is_empty()
            && (is_above || is_within(&self.sensitive_paths))
            && !is_within(&self.harmless_paths);
        is_sensitive.then(|| found("cm-sensitive-mount", source))
    }

    fn port(&self, node: &Node) -> Option<Hit> {
        let (address, target) = if node.is_map() {
            (
                by_default(node.get("host_ip")),
                by_default(node.get("target")),
            )
        } else {
            let short = by_default(node);
            let fields = fields(&short);
            (
                fields[..fields.len().saturating_sub(2)].join(":"),
                (*fields.last()?).to_owned(),
            )
        };
        let range = target.split('/').next()?;
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let published = first.parse::<u32>().ok()?..=last.parse().ok()?;
        let port = self
            .private_ports
            .iter()
            .find(|port| port.parse().is_ok_and(|port| published.contains(&port)))?;
        let is_loopback = address
            .trim_matches(['[', ']'])
            .parse::<std::net::IpAddr>()
            .is_ok_and(|ip| ip.is_loopback());
        (!is_loopback && address != "localhost")
            .then(|| found("cm-ports-all-interfaces", &format!("port {port}")))
    }
}

/// The same setting on another service is another finding.
fn of_service(name: &str, hit: Hit) -> Hit {
    let (detail, key) = (
        format!("{name}: {}", hit.detail),
        format!("{name} {:?}", hit.key),
    );
    hit.detail(detail).key(key)
}
