//! `chock report`: what chock did, in one repository or many. It holds counts and names, never content.

mod data;
mod page;
mod totals;

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::{Exit, Repo, out, refusal};
use crate::util::{text, time};
use data::Data;
use totals::Totals;

#[derive(Args)]
pub struct Report {
    /// Repositories, and files that `chock report --json` wrote [default: this repository]
    #[arg(value_name = "REPO_OR_JSON")]
    sources: Vec<PathBuf>,
    /// Only since then: an age such as 7d or 24h, a number of days, or a date
    #[arg(long, value_name = "AGE", value_parser = time::moment)]
    since: Option<SystemTime>,
    /// Print JSON, to be merged elsewhere
    #[arg(long, conflicts_with = "output")]
    json: bool,
    /// Write one self-contained page
    #[arg(long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    repo: Repo,
}

impl Report {
    pub fn run(self) -> Result<Exit> {
        ensure!(
            self.since.is_none_or(|since| since <= SystemTime::now()),
            refusal("--since is in the future")
        );
        let since = self
            .since
            .map(|since| humantime::format_rfc3339_seconds(since).to_string());
        let read = |source: &PathBuf| {
            let data = if source.is_dir() {
                Repo {
                    repo: Some(source.clone()),
                }
                .root()
                .map(|root| Data::of_repository(&root, since.as_deref()))
            } else {
                Data::of_file(source)
            };
            data.with_context(|| format!("cannot read {}", source.display()))
        };
        let sources = if self.sources.is_empty() {
            vec![self.here()?]
        } else {
            self.sources.clone()
        };
        let parts = crate::policy::collect_all(sources.par_iter().map(read).collect::<Vec<_>>())
            .map_err(refusal)?;
        let midday = since
            .as_ref()
            .filter(|since| !since.ends_with("T00:00:00Z"));
        if let Some(since) = midday.filter(|_| sources.iter().any(|source| source.is_file())) {
            out::warn(&format!(
                "a JSON report holds whole days, so all of {} (UTC) is counted",
                &since[..10]
            ));
        }
        let data = Data::merged(parts, since);
        let totals = Totals::of(&data);
        if self.json {
            let mut whole = serde_json::to_value(&data)?;
            whole["totals"] = serde_json::to_value(&totals.all)?;
            return out::json(&whole);
        }
        match &self.output {
            Some(file) => {
                std::fs::write(file, page::render(&data, &totals))
                    .with_context(|| format!("cannot write {}", file.display()))?;
                say!(
                    "Wrote {}, for {}.",
                    file.display(),
                    text::count(totals.repositories.len(), "repository")
                );
            }
            None => print(&data, &totals),
        }
        Ok(Exit::Success)
    }

    /// Outside any repository with chock, the machine's own set-up.
    fn here(&self) -> Result<PathBuf> {
        let root = self.repo.root()?;
        Ok(crate::util::paths::global_root()
            .filter(|_| !crate::util::paths::is_adopted(&root))
            .unwrap_or(root))
    }
}

fn print(data: &Data, totals: &Totals) {
    say!("{}", text::printable(&totals.period(data)));
    out::table(
        totals
            .headline()
            .map(|(number, label)| [format!("  {number}"), label.to_owned()]),
    );
    for (title, counts) in [
        ("Stops by policy", &totals.all.stops),
        ("Rules most often lifted", &totals.all.lifted),
    ] {
        if !counts.is_empty() {
            say!("\n{title}:");
            out::table(
                totals::most(counts, 10)
                    .into_iter()
                    .map(|(name, count)| [format!("  {count}"), name.to_owned()]),
            );
        }
    }
    for (name, exception, until) in &totals.expiring {
        say!(
            "{}",
            text::printable(&format!(
                "{name}: the exception to {exception} ends on {until}."
            ))
        );
    }
    for repository in totals
        .repositories
        .iter()
        .filter(|repository| repository.needs_attention())
    {
        say!(
            "{}",
            text::printable(&format!("{}: {}.", repository.name, repository.state()))
        );
    }
    say!("\n`--output report.html` writes this as a page, with charts.");
}
