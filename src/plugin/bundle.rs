//! A bundle: many policies as one plugin, judged in one process, with a member that protects the rest.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::formats::{self, CLIENTS, Client};
use super::package::{self, Identity};
use super::selection::{Origin, Selection};
use crate::model::Point;
use crate::plan::Part;
use crate::policy::{MANIFEST, Pack, Policy};
use crate::util::text::{self, pretty};
use crate::util::{env, private};

pub const PROTECT: &str = "chock-guardrails-protect";
pub const MARKER: &str = "chock.selection.json";
const LISTING: &str = "scripts/chock_bundle.json";

#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    pub bundle: String,
    pub members: Vec<Listed>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Listed {
    pub id: String,
    pub label: String,
}

impl Listing {
    pub fn of(package: &Path) -> Option<Self> {
        serde_json::from_str(&private::read(&package.join(LISTING))?).ok()
    }
}

pub fn build(
    client: &Client,
    selection: &Selection,
    policies: &[Policy],
    location: &Path,
    market: &str,
) -> Result<(Pack, Listing)> {
    let format = formats::named(client.format)?;
    // Both names are valid ids, which mean nothing special to YAML, a glob or a pattern.
    let protect = include_str!("protect.yaml")
        .replace("{name}", &selection.bundle.name)
        .replace("{market}", market);
    let protect = Policy::new(
        PROTECT.into(),
        Pack([(MANIFEST.to_owned(), protect.into_bytes())].into()),
    )?;
    let members: Vec<&Policy> = policies.iter().chain([&protect]).collect();
    let mut pins: Vec<String> = policies
        .iter()
        .map(|policy| format!("[\"{}\", \"{}\"]", policy.id(), policy.pack.hash()))
        .collect();
    pins.sort_unstable();
    let digest = text::sha256(format!(
        "[{}, [{}]]",
        json!(selection.catalog.as_ref().map(|pin| &pin.commit)),
        pins.join(", ")
    ));
    let identity = Identity {
        name: selection.bundle.name.clone(),
        title: selection.bundle.name.clone(),
        version: format!("{}+{}", selection.bundle.version, &digest[..12]),
        description: format!(
            "A bundle of {} from chock.",
            text::count(policies.len(), "policy")
        ),
        details: json!({"author": {"name": "chock"}, "keywords": ["chock", "policy-as-code"]}),
    };
    let (mut pack, mut plan) = package::build(format, &identity, &members, location)?;
    // At turn end the switches are checked against their record instead, since a person's own change is uncommitted too.
    for gate in plan.gates.iter_mut().filter(|gate| gate.policy == PROTECT) {
        gate.at.retain(|point| *point != Point::TurnEnd);
    }
    pack.insert(
        format!("scripts/{}", Part::Changes.file_name()),
        plan.render(Part::Changes)?,
    );
    let hooks = package::hooks_of(format).map(|(_, hooks)| hooks);
    let listed = members.iter().map(|policy| {
        let is_local = selection
            .policies
            .iter()
            .any(|member| member.id == policy.id() && member.from == Origin::Local);
        let label = package::label(&plan, policy.id(), hooks.as_ref()).1;
        Listed {
            id: policy.id().to_owned(),
            label: if is_local {
                label + " (custom, not reviewed)"
            } else {
                label
            },
        }
    });
    let listing = Listing {
        bundle: identity.name.clone(),
        members: listed.collect(),
    };
    pack.insert(LISTING, pretty(&listing)?);
    add_marker(&mut pack, selection, policies)?;
    pack.insert("scripts/binary", crate::state::clone::this_binary()? + "\n");
    Ok((pack, listing))
}

/// The selection as it was built, with a copy of each local member, so that the bundle can be built again from it.
fn add_marker(pack: &mut Pack, selection: &Selection, policies: &[Policy]) -> Result<()> {
    let mut built = selection.clone();
    for (member, policy) in built.policies.iter_mut().zip(policies) {
        member.version = Some(policy.manifest.version().to_owned());
        // A hash of the built-in catalog's would keep a newer chock from mending the bundle.
        if member.from == Origin::Local || selection.catalog.is_some() {
            member.sha256 = Some(policy.pack.hash());
        }
        if member.from == Origin::Local {
            let folder = member.path.insert(format!("local/{}", member.id));
            pack.0.extend(
                policy
                    .pack
                    .0
                    .iter()
                    .map(|(name, bytes)| (format!("{folder}/{name}"), bytes.clone())),
            );
        }
    }
    pack.insert(MARKER, pretty(&built)?);
    Ok(())
}

pub struct Installed {
    pub client: &'static Client,
    pub location: PathBuf,
    pub listing: Listing,
}

/// The bundles in the clients' default folders.
pub fn installed() -> Vec<Installed> {
    let in_folder = |client: &'static Client| {
        let entries = env::home()
            .and_then(|home| std::fs::read_dir(home.join(client.dest).join(client.within)).ok());
        let mut locations: Vec<PathBuf> = entries
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        locations.sort_unstable();
        locations.into_iter().filter_map(move |location| {
            Some(Installed {
                listing: Listing::of(&location)?,
                location,
                client,
            })
        })
    };
    CLIENTS.iter().flat_map(in_folder).collect()
}
