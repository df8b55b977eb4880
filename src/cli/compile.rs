//! `chock compile`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::workspace::{Workspace, agents_named};
use super::{Exit, Refusal, Repo, refusal};
use crate::compile::{self, coverage, emit};
use crate::model::Surface;
use crate::plan::{Part, Plan};
use crate::policy::{self, Pack, Policy};
use crate::sync;
use crate::util::list::List;
use crate::util::{paths, text};

#[derive(Args)]
pub struct Compile {
    /// One policy [default: every enabled one]
    id: Option<String>,
    /// Only these surfaces
    #[arg(long, num_args = 1.., value_delimiter = ',', value_name = "SURFACE")]
    targets: Vec<Surface>,
    /// Compile for these agents rather than the config's
    #[arg(long, num_args = 1.., value_name = "AGENT")]
    agents: Vec<String>,
    /// The policy's folder, when it is not installed
    #[arg(long, value_name = "DIR", requires = "id")]
    policy_dir: Option<PathBuf>,
    /// Write the surfaces here, and change nothing in the repository
    #[arg(long, value_name = "DIR")]
    output_root: Option<PathBuf>,
    #[command(flatten)]
    repo: Repo,
}

impl Compile {
    /// Puts `--agents` and `--targets` in the place of the config's.
    fn narrow(&self, project: &mut compile::Project) -> Result<()> {
        if !self.agents.is_empty() {
            project.config.settings.chock.supported_agents = List(
                agents_named(&self.agents)?
                    .iter()
                    .map(|agent| agent.id.to_owned())
                    .collect(),
            );
        }
        for policy in project.policies.iter().filter(|_| !self.targets.is_empty()) {
            let chosen = project
                .config
                .settings
                .policies
                .overrides
                .entry(policy.id().to_owned())
                .or_default();
            chosen.surfaces = Some(List(self.targets.clone()));
        }
        project.agents().map_err(refusal)?;
        Ok(())
    }

    pub fn run(self) -> Result<Exit> {
        let root = self.repo.root()?;
        let installed: Vec<String> = policy::discover(&root, paths::POLICIES)?
            .iter()
            .map(|dir| text::base_name(dir).to_owned())
            .collect();
        // One policy compiles even while another is broken.
        let unread: Vec<String> = installed
            .iter()
            .filter(|other| {
                self.id
                    .as_ref()
                    .is_some_and(|id| id != *other || self.policy_dir.is_some())
            })
            .cloned()
            .collect();
        let mut workspace = Workspace::open(&root, &unread)?;
        let project = &mut workspace.project;
        if let Some(dir) = &self.policy_dir {
            let location = dir
                .canonicalize()
                .map_err(|cause| refusal(format!("cannot open {}: {cause}", dir.display())))?;
            let shown = paths::slashed(location.strip_prefix(&root).unwrap_or(&location));
            project
                .policies
                .push(Policy::new(shown.clone(), Pack::read(&location, &shown)?)?);
        }
        if let Some(id) = &self.id {
            ensure!(
                project.policy(id).is_some(),
                Refusal(format!(
                    "`{id}` is not an installed policy{}",
                    text::did_you_mean(id, installed.iter().map(String::as_str))
                ))
            );
        }
        self.narrow(project)?;
        project.descriptions = compile::Descriptions::All;
        let output = project.compile()?;
        let prefix = format!(
            "{}/{}",
            paths::COMPILED,
            self.id
                .as_ref()
                .map(|id| format!("{id}/"))
                .unwrap_or_default()
        );
        let in_reach = |path: &str| {
            path.starts_with(&prefix)
                || (self.id.is_none() && [coverage::FILE, compile::registry::FILE].contains(&path))
        };
        let mut files: BTreeMap<String, String> = output
            .files
            .into_iter()
            .filter(|(path, _)| in_reach(path))
            .collect();
        let listing = files
            .keys()
            .filter(|_| self.id.is_some())
            .cloned()
            .collect::<Vec<_>>();
        if let Some(folder) = &self.output_root {
            Pack(
                files
                    .into_iter()
                    .filter_map(|(path, text)| {
                        Some((
                            paths::below(paths::COMPILED, &path)?.to_owned(),
                            text.into_bytes(),
                        ))
                    })
                    .collect(),
            )
            .write_to(folder)?;
        } else {
            let plan = self.id.as_ref().map_or(Ok(output.plan.clone()), |id| {
                merged(&root, id, &output.plan, installed.len())
            })?;
            files.extend(
                compile::plan_files(&plan)?
                    .into_iter()
                    .chain(emit::session_helper(&plan)),
            );
            sync::replace_generated(&root, &files, in_reach, &mut workspace.edits)?;
            workspace.apply()?;
        }
        listing.iter().for_each(|path| say!("{path}"));
        say!(
            "Compiled {}. `chock sync` wires the hooks and updates the lock.",
            text::count(workspace.project.enabled().count(), "policy")
        );
        Ok(Exit::Success)
    }
}

/// The installed plan with one policy's gates replaced.
fn merged(root: &std::path::Path, id: &str, fresh: &Plan, policy_count: usize) -> Result<Plan> {
    let mut plan = fresh.clone();
    for part in Part::ALL.into_iter().filter(|_| policy_count > 1) {
        match crate::engine::installed_plan(root, part) {
            Ok(installed) => plan
                .gates
                .extend(installed.gates.into_iter().filter(|gate| gate.policy != id)),
            // A plan with this policy alone would leave the others silently off.
            Err(_) => return compile::Project::load(root)?.plan(),
        }
    }
    plan.gates.sort_by(|a, b| a.policy.cmp(&b.policy));
    Ok(plan)
}
