//! `chock eval`.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;

use super::draft;
use super::eval_export::Export;
use super::{Exit, Refusal, Repo, out};
use crate::eval::{self, Outcome, SuiteResult};
use crate::policy::{self, Policy};
use crate::util::{paths, text};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Eval {
    #[command(subcommand)]
    export: Option<Export>,
    /// One policy [default: all]
    id: Option<String>,
    /// Where the policies are, from the root; a catalog's tree works too
    #[arg(long, value_name = "DIR", default_value = paths::POLICIES)]
    policies_dir: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Run the policies' scripts although `chock sync` has never run here
    #[arg(long)]
    trust: bool,
    /// List the cases that pass too
    #[arg(long)]
    verbose: bool,
    #[arg(long, hide = true)]
    mode: Option<String>,
    #[command(flatten)]
    repo: Repo,
}

impl Eval {
    pub fn run(self) -> Result<Exit> {
        if self
            .mode
            .as_deref()
            .is_some_and(|mode| mode != "deterministic")
        {
            return Err(super::refusal(
                "chock runs no model; `chock eval export` writes the prose cases for a harness that does",
            ));
        }
        let root = self.repo.root()?;
        if let Some(export) = self.export {
            return export.run(&root);
        }
        let mut results = results(&root, &self.policies_dir, self.id.as_deref(), self.trust)?;
        if results.is_empty() && self.id.as_ref().is_some_and(|id| draft::exists(&root, id)) {
            results = self::results(&root, paths::DRAFTS, self.id.as_deref(), self.trust)?;
        }
        ensure!(
            !results.is_empty(),
            Refusal(format!(
                "there is no policy {}in {}",
                self.id
                    .as_ref()
                    .map(|id| format!("`{id}` "))
                    .unwrap_or_default(),
                self.policies_dir
            ))
        );
        if self.json {
            out::json(&results).map(drop)?
        } else {
            print(&results, self.verbose)
        }
        Ok(Exit::failing_if(results.iter().any(SuiteResult::failed)))
    }
}

pub fn results(
    root: &Path,
    under: &str,
    id: Option<&str>,
    is_vouched_for: bool,
) -> Result<Vec<SuiteResult>> {
    let is_trusted = is_vouched_for || crate::state::clone::is_trusted(&crate::git::Git::at(root));
    let mut dirs = policy::discover(root, under)?;
    dirs.retain(|dir| id.is_none_or(|id| text::base_name(dir) == id));
    policy::collect_all(dirs.iter().enumerate().map(|(done, dir)| {
        let result =
            Policy::read(root, dir).and_then(|policy| eval::run(&policy, root, is_trusted));
        out::progress(done + 1, dirs.len(), "policies");
        result
    }))
}

pub fn print(results: &[SuiteResult], verbose: bool) {
    for result in results {
        let ran =
            result.cases.len() - result.count(Outcome::Skipped) - result.count(Outcome::Pending);
        let summary = if ran == 0 {
            "no case to run".to_owned()
        } else {
            format!("{} of {ran} pass", result.count(Outcome::Pass))
        };
        say!(
            "{}  {}: {summary}",
            out::tag(if result.failed() {
                "FAIL"
            } else if ran == 0 {
                "SKIP"
            } else {
                "PASS"
            }),
            result.policy_id
        );
        for case in result.cases.iter().filter(|case| {
            verbose
                || matches!(
                    case.outcome,
                    Outcome::Fail | Outcome::Error | Outcome::Pending
                )
        }) {
            let word = match case.outcome {
                Outcome::Pass => "PASS",
                Outcome::Fail => "FAIL",
                Outcome::Error => "ERR",
                Outcome::Pending => "PEND",
                Outcome::Skipped => "SKIP",
            };
            say!(
                "  {}  {}",
                out::tag(word),
                text::printable(&format!(
                    "{} ({}): {}",
                    case.id, case.provenance, case.detail
                ))
            );
        }
    }
    let total = |outcome| {
        results
            .iter()
            .map(|result| result.count(outcome))
            .sum::<usize>()
    };
    say!(
        "{} passed and {} did not, in {}.",
        text::count(total(Outcome::Pass), "case"),
        total(Outcome::Fail) + total(Outcome::Error),
        text::count(results.len(), "policy")
    );
}
