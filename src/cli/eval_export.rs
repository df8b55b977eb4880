//! `chock eval export`: the prose cases of policies with rule text, laid out for a harness that has a model try them.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Subcommand;
use serde_json::{Value, json};

use super::toggle::installed;
use super::{Exit, Refusal, out};
use crate::compile::Project;
use crate::policy::suite::{self, Case};
use crate::policy::{Pack, Policy};
use crate::util::text;

const README: &str = "# Exported eval cases\n\nEach file in `subjects/` is one policy's rule text. Each folder in `evals/` is one case: a prompt, and what a grader\nshould expect of the answer. Fill in `models` and `judge` in `run.json` before you run it.\n";

#[derive(Subcommand)]
pub enum Export {
    /// Write the cases that have no `execute` block, for a harness that runs a model
    #[command(after_help = "Example:\n  chock eval export --format context-report --out ../cases")]
    Export {
        /// Policies [default: all]
        ids: Vec<String>,
        /// The layout
        #[arg(long, value_parser = ["context-report"])]
        format: String,
        /// The folder to write in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

/// Its first words, as a name.
fn slug(words: &str, count: usize) -> String {
    let words = words.to_lowercase().replace('_', "");
    let words = words
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    words.take(count).collect::<Vec<_>>().join("-")
}

fn prose(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), |words| words.trim().to_owned())
}

fn with_front_matter(fields: &Value, body: &str) -> Result<String> {
    Ok(format!(
        "---\n{}---\n{body}\n",
        serde_yaml::to_string(fields)?
    ))
}

/// Adds the policy's files, and says whether it had any.
fn add(policy: &Policy, files: &mut Pack) -> Result<bool> {
    let is_prose = |case: &Case| case.execute.is_none() && !case.prompt.is_null();
    let cases: Vec<Case> = suite::cases_of(policy)?
        .into_iter()
        .flatten()
        .filter(is_prose)
        .collect();
    let Some(rule) = policy.manifest.rule.as_ref().filter(|_| !cases.is_empty()) else {
        return Ok(false);
    };
    let (id, rule) = (policy.id(), rule.text.replace("{policy_dir}", &policy.dir));
    let name = slug(rule.trim().lines().next().unwrap_or_default(), 6);
    files.insert(
        format!("subjects/{id}.md"),
        format!("# {id}\n\n{}\n", rule.trim()),
    );
    for case in cases {
        let folder = format!(
            "evals/{id}--{}",
            case.id
                .replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-")
        );
        let task = json!({"plugins": [format!("../../subjects/{id}.md")], "tags": [format!("rule:{name}")]});
        let grader = json!({"type": "llm", "rule": name, "criteria": prose(&case.expect)});
        files.insert(
            format!("{folder}/prompt.md"),
            with_front_matter(&task, &prose(&case.prompt))?,
        );
        let about = format!("Grades case `{}` of the policy `{id}`.", case.id);
        files.insert(
            format!("{folder}/graders/expect.md"),
            with_front_matter(&grader, &about)?,
        );
    }
    Ok(true)
}

impl Export {
    pub fn run(self, root: &Path) -> Result<Exit> {
        let (
            Self::Export {
                ids, out: folder, ..
            },
            project,
        ) = (self, Project::load(root)?);
        let mut policies = ids
            .iter()
            .map(|id| installed(&project, id))
            .collect::<Result<Vec<_>>>()?;
        policies.extend(project.policies.iter().filter(|_| ids.is_empty()));
        let (mut files, mut subjects) = (Pack::default(), Vec::new());
        for policy in policies {
            let id = policy.id();
            if add(policy, &mut files)? {
                subjects.push(json!({"id": id, "path": format!("subjects/{id}.md"), "kind": "instruction-file"}));
            } else {
                out::aside(&format!(
                    "Skipped {id}: it has no rule text, or no case without `execute`."
                ));
            }
        }
        ensure!(
            !folder.is_file(),
            Refusal(format!("{} is not a folder", folder.display()))
        );
        let count = text::count(subjects.len(), "policy");
        let run = json!({
            "contextReportRun": "v0.1", "subjects": subjects, "target": {"name": "claude_code"}, "models": [], "tasks": "evals",
            "arms": {"nPerArm": 2, "seed": 1, "mode": "isolated"}, "judge": null, "out": "out",
        });
        files.insert("run.json", text::pretty(&run)?);
        files.insert("README.md", README);
        files.write_to(&folder)?;
        say!("Exported {count} to {}.", folder.display());
        Ok(Exit::Success)
    }
}
