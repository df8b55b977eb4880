//! `chock check`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::findings::Format;
use super::history::History;
use super::{Exit, Refusal, Repo, ci_gate, eval, floor, out, refusal};
use crate::compile::Project;
use crate::git::Git;
use crate::lint::baseline::Base;
use crate::lint::{Problem, Severity, conflicts, skills, validate, verify};
use crate::util::{paths, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    Validate,
    Verify,
    Evals,
    Index,
    Conflicts,
    Baseline,
    #[value(hide = true, alias = "mechanisms")]
    Matrix,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Occasion {
    /// In a commit hook: stale output only warns
    Commit,
    /// Judge a pull request instead
    Ci,
}

#[derive(Args, Default)]
pub struct Check {
    /// Only these checks
    #[arg(long, value_delimiter = ',', value_name = "CHECKS")]
    pub only: Vec<Target>,
    /// Why it is being run
    #[arg(long)]
    pub event: Option<Occasion>,
    /// What the pull request would merge into
    #[arg(long, value_name = "REF", required_if_eq("event", "ci"))]
    pub base: Option<String>,
    /// With --event ci, the pull request's branch
    #[arg(long, value_name = "NAME")]
    pub head_ref: Option<String>,
    /// With --event ci or --history, only these policies
    #[arg(long, value_name = "ID")]
    pub policy: Vec<String>,
    /// How findings are written
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// With --event ci, --history or --floor, write the findings to this file
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub history: History,
    /// With `frontier-` and a client's name, also hold skills to that client's limits
    #[arg(long)]
    pub mode: Option<String>,
    /// Judge --head by the policies of --base alone, and list its changes to what governs agents and CI
    #[arg(long, requires_all = ["base", "head"], conflicts_with_all = ["only", "event", "policy", "history", "mode", "head_ref"])]
    pub floor: bool,
    /// With --floor, the merge result
    #[arg(long, value_name = "REF", requires = "floor")]
    pub head: Option<String>,
    /// With --floor, also write SARIF here, whatever the outcome
    #[arg(long, value_name = "FILE", requires = "floor")]
    pub sarif: Option<PathBuf>,
    #[command(flatten)]
    pub repo: Repo,
}

impl Check {
    pub fn run(mut self) -> Result<Exit> {
        self.base = self.base.map(super::ci_host::base);
        self.mode
            .as_deref()
            .map(skills::is_asked_for)
            .transpose()
            .map_err(refusal)?;
        self.warn_of_idle_flags();
        let root = self.repo.root()?;
        if self.floor {
            return floor::run(&root, &self).map_err(refusal);
        }
        if self.history.history {
            ensure!(
                self.base.is_none() && self.only.is_empty(),
                Refusal(
                    "--history takes neither --base nor --only; --since and --max-commits bound it"
                        .into()
                )
            );
            return self.history.run(&root, &self).map_err(refusal);
        }
        if self.event == Some(Occasion::Ci) {
            return ci_gate::run(&root, &self).map_err(refusal);
        }
        ensure!(self.format == Format::Text && !self.history.json, Refusal("--format and --json go with --event ci or --history; `chock validate --json` and `chock eval --json` cover the rest".into()));
        ensure!(
            self.base.is_some() || !self.only.contains(&Target::Baseline),
            Refusal("the baseline check needs --base".into())
        );
        let is_wanted = |target: &&Target| {
            self.only.contains(target)
                || (self.only.is_empty()
                    && **target != Target::Matrix
                    && (**target != Target::Baseline || self.base.is_some()))
        };
        let mut exit = Exit::Success;
        for target in Target::value_variants().iter().filter(is_wanted) {
            say!("== {}", format!("{target:?}").to_lowercase());
            exit = exit.max(
                self.target(*target, &root)
                    .unwrap_or_else(|cause| report(&Problem::from_error("schema", &cause))),
            );
        }
        Ok(exit)
    }

    /// The first release took these combinations, so they only warn.
    fn warn_of_idle_flags(&self) {
        let is_ci = self.event == Some(Occasion::Ci) && !self.history.history;
        let is_plain = !is_ci && !self.history.history && !self.floor;
        let own = [
            ("--output", self.output.is_some() && is_plain),
            ("--policy", !self.policy.is_empty() && is_plain),
            ("--only", !self.only.is_empty() && is_ci),
            ("--head-ref", self.head_ref.is_some() && !is_ci),
            ("--mode", self.mode.is_some() && !is_plain),
        ];
        for (flag, _) in own
            .iter()
            .chain(&self.history.idle_flags())
            .filter(|(_, is_idle)| *is_idle)
        {
            out::warn(&format!(
                "{flag} has no effect on this check; `chock check --help` says what it goes with"
            ));
        }
    }

    fn target(&self, target: Target, root: &Path) -> Result<Exit> {
        let problems = match target {
            Target::Validate => {
                let mut problems = validate::run(root, self.event == Some(Occasion::Commit));
                problems.extend(skills::run(root, self.mode.as_deref())?);
                problems
            }
            Target::Verify => verify::run(root)?,
            Target::Evals => {
                let results = eval::results(
                    root,
                    paths::POLICIES,
                    None,
                    self.base.is_some() && crate::util::env::is_truthy("CI"),
                )?;
                eval::print(&results, false);
                return Ok(if results.is_empty() && !self.only.is_empty() {
                    Exit::Refused
                } else {
                    Exit::failing_if(results.iter().any(crate::eval::SuiteResult::failed))
                });
            }
            Target::Index => {
                let stale = |edit: &crate::sync::edit::Edit| {
                    Problem::error(
                        &edit.path,
                        "index_freshness",
                        format!("{}; run `chock sync`", validate::drift_word(edit)),
                    )
                };
                validate::drift(&Project::load(root)?, true)?
                    .changes()
                    .filter(|edit| validate::is_index(edit))
                    .map(stale)
                    .collect()
            }
            Target::Conflicts => conflicts::run(&Project::load(root)?),
            Target::Baseline => {
                Base::load(&Git::at(root), self.base.as_deref().unwrap_or_default())?
                    .weakenings(&Project::load(root)?)?
            }
            Target::Matrix => {
                say!("skipped: it concerns only the Python implementation's own repository");
                return Ok(Exit::Success);
            }
        };
        Ok(report(&problems))
    }
}

pub fn report(problems: &[Problem]) -> Exit {
    let failed = problems
        .iter()
        .any(|problem| problem.severity == Severity::Error);
    say!("[{}]", out::tag(if failed { "FAIL" } else { "PASS" }));
    for Problem {
        path,
        check,
        severity,
        message,
    } in problems
    {
        say!(
            "  [{}] {}",
            out::tag(if *severity == Severity::Error {
                "ERROR"
            } else {
                "WARN"
            }),
            text::printable(&format!("{path} :: {check}: {message}"))
        );
    }
    Exit::failing_if(failed)
}
