//! The compiler: policies and the config in; the plan and every generated file out, all in memory.

pub mod coverage;
pub mod emit;
pub mod gates;
pub mod index;
pub mod launcher;
pub mod registry;
mod sets;
pub mod tuning;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use crate::agents::{self, Agent};
use crate::git::Git;
use crate::pattern::Form;
use crate::plan::{Gate, Part, Plan};
use crate::policy::config::Config;
use crate::policy::lock::Lock;
use crate::policy::{self, Pack, Policy, catalog};
use crate::util::paths;
use gates::Compiled;

/// Everything that a repository's generated files follow from.
pub struct Project {
    pub root: PathBuf,
    pub config: Config,
    /// By id, disabled ones included.
    pub policies: Vec<Policy>,
    /// As last written, for where each pack came from.
    pub lock: Lock,
    /// A pull request's base, in which a flawed gate does what it can rather than fail.
    pub is_base: bool,
    pub descriptions: Descriptions,
}

/// Which surfaces and summaries are written in a slim repository. They are for people and other tools: no hook reads them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Descriptions {
    None,
    /// Those that are there are kept current.
    Present,
    All,
}

pub struct Output {
    pub plan: Plan,
    /// The files that are chock's whole, by path from the root.
    pub files: BTreeMap<String, String>,
}

impl Project {
    pub fn load(root: &Path) -> Result<Self> {
        Self::load_except(root, &[])
    }

    /// Leaves out the policies with these ids, which are about to be removed or replaced and so need not be readable.
    pub fn load_except(root: &Path, ids: &[String]) -> Result<Self> {
        ensure_checked_out(root)?;
        let (config, policies) = (
            Config::load(root)?,
            policy::load_all(root, paths::policies_in(root), ids)?,
        );
        Ok(Self {
            root: root.to_owned(),
            config,
            policies,
            lock: Lock::load(root)?,
            is_base: false,
            descriptions: Descriptions::Present,
        })
    }

    pub fn agents(&self) -> Result<Vec<&'static Agent>> {
        agents_of(&self.config)
    }

    pub fn policy(&self, id: &str) -> Option<&Policy> {
        self.policies.iter().find(|policy| policy.id() == id)
    }

    pub fn enabled(&self) -> impl Iterator<Item = &Policy> {
        self.policies
            .iter()
            .filter(|policy| self.config.is_enabled(policy))
    }

    /// A policy's gates, at the points that the config leaves them.
    pub fn gates_of(&self, policy: &Policy) -> Result<Vec<Compiled>> {
        let form = if catalog::holds(policy) {
            Form::Catalog
        } else {
            Form::Manifest
        };
        let of = if self.is_base {
            gates::despite_flaws
        } else {
            gates::of
        };
        let mut compiled = form.read(|| of(policy, &self.config))?;
        for Compiled { gate, .. } in &mut compiled {
            gate.at
                .retain(|point| self.config.allows(policy, point.surface()));
        }
        compiled.retain(|compiled| !compiled.gate.at.is_empty());
        Ok(compiled)
    }

    fn each_enabled(&self) -> Result<Vec<(&Policy, Vec<Compiled>)>> {
        if !self.is_base {
            anyhow::ensure!(
                !self.config.lacks_baseline(),
                self.config.document.error(
                    &["extends"],
                    "this baseline has not been fetched; run `chock sync`"
                )
            );
            self.config
                .baseline
                .iter()
                .try_for_each(|baseline| baseline.ensure_kept(&self.policies))?;
        }
        let enabled: Vec<&Policy> = self.enabled().collect();
        policy::collect_all(
            enabled
                .par_iter()
                .map(|policy| Ok((*policy, self.gates_of(policy)?)))
                .collect::<Vec<_>>(),
        )
    }

    pub fn plan(&self) -> Result<Plan> {
        let gates = self
            .each_enabled()?
            .into_iter()
            .flat_map(|(_, gates)| gates)
            .map(|compiled| compiled.gate);
        Ok(self.plan_of(gates.collect()))
    }

    fn plan_of(&self, gates: Vec<Gate>) -> Plan {
        Plan {
            agent_variables: self.config.settings.agent_commit_env.to_vec(),
            needs: self
                .config
                .settings
                .pin
                .as_ref()
                .map(|pin| pin.version.clone()),
            ..Plan::new(gates, &self.root)
        }
    }

    fn describes(&self, path: &str) -> bool {
        let is_present =
            || self.descriptions == Descriptions::Present && self.root.join(path).exists();
        !self.config.is_slim() || self.descriptions == Descriptions::All || is_present()
    }

    pub fn compile(&self) -> Result<Output> {
        let (agents, mut files) = (self.agents()?, BTreeMap::new());
        let (mut gates, mut artifacts): (Vec<Gate>, BTreeMap<&str, String>) = Default::default();
        for (policy, compiled) in self.each_enabled()? {
            let is_described = self.describes(&format!("{}/{}", paths::COMPILED, policy.id()));
            let surfaces = if is_described {
                emit::surfaces(policy, &compiled, &self.config, &agents)?
            } else {
                Vec::new()
            };
            artifacts.insert(
                policy.id(),
                Pack(
                    surfaces
                        .iter()
                        .map(|(name, text)| (name.clone(), text.clone().into()))
                        .collect(),
                )
                .hash(),
            );
            files.extend(
                surfaces.into_iter().map(|(name, text)| {
                    (format!("{}/{}/{name}", paths::COMPILED, policy.id()), text)
                }),
            );
            gates.extend(compiled.into_iter().map(|compiled| compiled.gate));
        }
        let plan = self.plan_of(gates);
        files.extend(plan_files(&plan)?);
        files.extend(index::files(self, &plan)?);
        files.extend(emit::session_helper(&plan));
        files.extend(
            self.config
                .settings
                .pin
                .iter()
                .flat_map(launcher::installers),
        );
        files.insert(
            paths::LAUNCHER.into(),
            launcher::for_repository(&self.config, &agents)?,
        );
        if self.describes(coverage::FILE) {
            files.insert(
                coverage::FILE.into(),
                coverage::render(self, &plan, &agents)?,
            );
        }
        if self.describes(registry::FILE) {
            files.insert(registry::FILE.into(), registry::render(self)?);
        }
        artifacts.retain(|_, _| !self.config.is_slim());
        let locked = self
            .policies
            .iter()
            .map(|policy| self.lock.entry_for(policy, artifacts.remove(policy.id())));
        files.insert(
            paths::lock_in(&self.root).into(),
            Lock::render(locked.collect(), self.config.baseline.as_ref())?,
        );
        Ok(Output { plan, files })
    }
}

/// Files that are only missing from the disk would be taken for removed, and dropped from the lock and the plan.
fn ensure_checked_out(root: &Path) -> Result<()> {
    Git::at(root)
        .missing_files()
        .map_or(Ok(()), |advice| Err(anyhow::anyhow!(advice)))
}

pub fn plan_files(plan: &Plan) -> Result<Vec<(String, String)>> {
    Part::ALL
        .iter()
        .map(|part| {
            Ok((
                format!("{}/{}", paths::COMPILED, part.file_name()),
                plan.render(*part)?,
            ))
        })
        .collect()
}

pub fn agents_of(config: &Config) -> Result<Vec<&'static Agent>> {
    let names = &config.settings.chock.supported_agents;
    for (index, name) in names.iter().enumerate() {
        let at = ["chock", "supported_agents", &index.to_string()];
        agents::select(&[name]).map_err(|cause| config.document.error(&at, &cause.to_string()))?;
    }
    agents::select(names)
}
