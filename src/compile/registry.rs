//! `.chock/registry.json`: the installed policies and skills, for other tools to read.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::Project;
use crate::policy::{MANIFEST, Policy, skill};
use crate::util::{paths, text};

pub const FILE: &str = ".chock/registry.json";

pub fn entries(project: &Project) -> BTreeMap<String, Vec<Value>> {
    let skills = skill::load_all(&project.root).into_iter().map(|skill| {
        let entry = json!({
            "id": skill.id,
            "artifact": "skill",
            "version": skill.own_field("version").unwrap_or("0.0.1"),
            "name": skill.field("name"),
            "description": skill.field("description"),
            "path": format!("{}/{}", paths::SKILLS, skill.id),
            "manifest": "SKILL.md",
            "trust_tier": skill.own_field("trust_tier").unwrap_or("sandbox"),
            "lifecycle_status": skill.own_field("status").unwrap_or("draft"),
            "dependencies": [],
            "script_hashes": {},
        });
        (skill.id, vec![entry])
    });
    skills
        .chain(
            project
                .policies
                .iter()
                .map(|policy| (policy.id().to_owned(), vec![entry(policy)])),
        )
        .collect()
}

fn entry(policy: &Policy) -> Value {
    let manifest = &policy.manifest;
    let scripts = policy.pack.0.iter().filter(|_| manifest.hook.is_some());
    let hashes: BTreeMap<&str, String> = scripts
        .filter_map(|(name, bytes)| {
            Some((name.strip_prefix("implementations/")?, text::sha256(bytes)))
        })
        .collect();
    json!({
        "id": policy.id(),
        "artifact": manifest.artifact(),
        "version": manifest.version(),
        "name": manifest.name(),
        "description": manifest.description(),
        "path": policy.dir,
        "manifest": MANIFEST,
        "trust_tier": manifest.provenance.as_ref().and_then(|provenance| provenance.trust_tier.as_deref()).unwrap_or("sandbox"),
        "lifecycle_status": manifest.lifecycle.as_ref().and_then(|lifecycle| lifecycle.status.as_deref()).unwrap_or("draft"),
        "dependencies": manifest.dependencies["skills"].as_array().cloned().unwrap_or_default(),
        "script_hashes": hashes,
    })
}

pub fn render(project: &Project) -> Result<String> {
    crate::util::text::pretty(&json!({"version": "0.0.1", "entries": entries(project)}))
}
