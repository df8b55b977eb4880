//! `chock compliance report`: what the enabled policies claim. A claim is its author's word, not an audit.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use serde_json::{Map, Value, json};

use super::{Exit, Refusal, Repo, out};
use crate::compile::Project;
use crate::policy::manifest::Claim;
use crate::util::text;

const OWASP_ASI: [&str; 10] = [
    "Agent goal hijack",
    "Tool misuse",
    "Identity and privilege abuse",
    "Agentic supply chain",
    "Unexpected code execution",
    "Memory and context poisoning",
    "Insecure inter-agent communication",
    "Cascading failures",
    "Human-agent trust",
    "Rogue agents",
];

const EU_AI_ACT: [(u8, &str); 15] = [
    (4, "AI literacy"),
    (5, "Prohibited practices"),
    (8, "Compliance with the requirements"),
    (9, "Risk management"),
    (10, "Data governance"),
    (11, "Technical documentation"),
    (12, "Record-keeping"),
    (13, "Information for deployers"),
    (14, "Human oversight"),
    (15, "Accuracy, robustness and cybersecurity"),
    (25, "Responsibilities along the value chain"),
    (26, "Obligations of deployers"),
    (50, "Transparency"),
    (72, "Post-market monitoring"),
    (73, "Reporting serious incidents"),
];

/// Each function, and how many subcategories each of its categories has.
const NIST_AI_RMF: [(&str, &[u8]); 4] = [
    ("GOVERN", &[7, 3, 2, 3, 2, 2]),
    ("MAP", &[6, 3, 5, 2, 2]),
    ("MEASURE", &[3, 13, 3, 3]),
    ("MANAGE", &[4, 4, 2, 3]),
];

/// Runs of technique numbers. A sub-technique is listed when a policy claims it.
const MITRE_ATLAS: [(u8, u8); 8] = [
    (0, 8),
    (10, 21),
    (24, 25),
    (29, 29),
    (31, 31),
    (34, 37),
    (40, 44),
    (46, 112),
];

/// Ids and titles.
fn controls(framework: &str) -> Vec<(String, &'static str)> {
    match framework {
        "owasp_asi" => (1..)
            .zip(OWASP_ASI)
            .map(|(number, title)| (format!("ASI{number:02}"), title))
            .collect(),
        "eu_ai_act" => EU_AI_ACT
            .iter()
            .map(|(article, title)| (format!("Art{article}"), *title))
            .collect(),
        "mitre_atlas" => MITRE_ATLAS
            .iter()
            .flat_map(|(first, last)| *first..=*last)
            .map(|number| (format!("AML.T{number:04}"), ""))
            .collect(),
        "nist_ai_rmf" => {
            let categories = NIST_AI_RMF.iter().flat_map(|(function, sizes)| {
                (1..)
                    .zip(*sizes)
                    .map(move |(category, size): (u8, _)| (function, category, *size))
            });
            categories
                .flat_map(|(function, category, size)| {
                    (1..=size).map(move |number| (format!("{function}-{category}.{number}"), ""))
                })
                .collect()
        }
        _ => Vec::new(),
    }
}

#[derive(Args)]
pub struct Compliance {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    repo: Repo,
}

#[derive(Subcommand)]
enum Action {
    /// One row per control, with the policies that claim it
    #[command(after_help = "Example:\n  chock compliance report --json")]
    Report {
        /// `owasp_asi`, `eu_ai_act`, `nist_ai_rmf`, `mitre_atlas`, or any that a policy claims
        #[arg(long, default_value = "owasp_asi")]
        framework: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

impl Compliance {
    pub fn run(self) -> Result<Exit> {
        let (Action::Report { framework, json }, project) =
            (self.action, Project::load(&self.repo.root()?)?);
        let mut claims: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        for policy in project.enabled() {
            for claim in policy
                .manifest
                .compliance
                .get(&framework)
                .into_iter()
                .flat_map(|claims| claims.iter())
            {
                let note = if let Claim::Detailed {
                    note: Some(note), ..
                } = claim
                {
                    text::one_line(note)
                } else {
                    String::new()
                };
                claims.entry(claim.control()).or_default().push(json!({"id": policy.id(), "coverage": if claim.is_full() { "full" } else { "partial" }, "note": note}));
            }
        }
        let mut listed = controls(&framework);
        listed.extend(
            claims
                .keys()
                .filter(|id| !listed.iter().any(|(known, _)| known == *id))
                .map(|id| ((*id).to_owned(), ""))
                .collect::<Vec<_>>(),
        );
        ensure!(
            !listed.is_empty(),
            Refusal(format!(
                "`{framework}` is not built in, and no enabled policy claims it"
            ))
        );
        let of = |id: &str| claims.get(id).cloned().unwrap_or_default();
        let state = |id: &str| {
            if of(id).is_empty() {
                "uncovered"
            } else if of(id).iter().any(|claim| claim["coverage"] == "full") {
                "covered"
            } else {
                "partial"
            }
        };
        if json {
            let report: Map<String, Value> = listed
                .iter()
                .map(|(id, _)| (id.clone(), json!({"state": state(id), "policies": of(id)})))
                .collect();
            return out::json(&json!({framework: report}));
        }
        let policies = |id: &str| {
            of(id)
                .iter()
                .filter_map(|claim| claim["id"].as_str())
                .collect::<Vec<_>>()
                .join(", ")
        };
        out::table(
            std::iter::once(out::header("control state title policies")).chain(listed.iter().map(
                |(id, title)| vec![id.clone(), state(id).into(), (*title).into(), policies(id)],
            )),
        );
        Ok(Exit::Success)
    }
}
