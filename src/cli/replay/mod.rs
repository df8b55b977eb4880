//! `chock replay`: what the policies would have said to the calls that agents have already made.

mod judge;
mod report;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::{Exit, Refusal, Repo, out, refusal, scan};
use crate::agents::AGENTS;
use crate::agents::transcript::{Recorded, Transcript};
use crate::checks::builtin::guard_chock;
use crate::plan::{Part, Plan, Trait};
use crate::policy::catalog;
use crate::policy::config::Config;
use crate::util::{paths, text, time};

/// What is tried where chock is not set up and no policy is named.
const DEFAULT_PRESET: &str = "recommended";

#[derive(Args)]
pub struct Replay {
    /// Transcripts, or folders of them [default: those that Claude Code, Codex and Gemini CLI keep]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Judge by this preset [default: the repository's policies, or else recommended]
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    preset: Vec<String>,
    /// Judge by these policies, from the catalog when they are not installed
    #[arg(long, value_delimiter = ',', value_name = "ID")]
    policy: Vec<String>,
    /// Only since then: an age such as 7d or 24h, a number of days, or a date
    #[arg(long, value_name = "AGE", value_parser = time::moment)]
    since: Option<SystemTime>,
    /// Print JSON, with every call that would have been stopped
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    repo: Repo,
}

/// What the transcripts hold.
#[derive(Default)]
struct Past {
    calls: Vec<Recorded>,
    transcripts: usize,
    broken_lines: usize,
}

impl Replay {
    /// Exits 0 whatever the verdicts: the calls are long made.
    pub fn run(self) -> Result<Exit> {
        let root = self.repo.root()?;
        let plan = self.plan(&root).map_err(refusal)?;
        let past = self.read()?;
        let stops = judge::all(
            &past.calls,
            plan,
            &Config::on_disk_or_strictest(&root),
            &root,
        );
        let report = report::Report::of(&past, &stops);
        if self.json {
            return out::json(&report);
        }
        report.print();
        Ok(Exit::Success)
    }

    fn plan(&self, root: &Path) -> Result<Plan> {
        let (mut ids, mut presets) = (self.policy.clone(), self.preset.clone());
        if ids.is_empty() && presets.is_empty() && !paths::is_adopted(root) {
            out::aside(&format!(
                "chock is not set up here, so this tries the preset {DEFAULT_PRESET}."
            ));
            presets.push(DEFAULT_PRESET.into());
        }
        for name in &presets {
            ids.extend(catalog::preset(name)?.members);
        }
        ids.sort();
        ids.dedup();
        let mut plan = scan::plan_for(root, &ids, Part::Calls)?;
        if ids.is_empty() {
            plan.gates
                .extend(scan::plan_for(root, &ids, Part::Changes)?.gates);
        }
        if self.policy.is_empty() {
            plan.gates.splice(..0, guard_chock::gates()?);
        }
        let scripted = plan.gates.extract_if(.., |gate| gate.is(Trait::RunsScript));
        let mut scripted: Vec<String> = scripted.map(|gate| gate.policy).collect();
        scripted.dedup();
        if !scripted.is_empty() {
            out::warn(&format!(
                "left out, since replay runs no script: {}",
                scripted.join(", ")
            ));
        }
        Ok(plan)
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        for path in &self.paths {
            ensure!(
                path.exists(),
                Refusal(format!("{} does not exist", path.display()))
            );
        }
        let stores = AGENTS
            .iter()
            .filter_map(|agent| agent.transcripts?.folder());
        let places = self
            .paths
            .iter()
            .cloned()
            .chain(stores.filter(|_| self.paths.is_empty()));
        let is_transcript = |entry: &walkdir::DirEntry| {
            let ending = entry.path().extension().unwrap_or_default();
            let is_session = entry.file_name().to_string_lossy().starts_with("session-");
            let changed = || entry.metadata().ok()?.modified().ok();
            entry.path().is_file()
                && (entry.depth() == 0 || ending == "jsonl" || (ending == "json" && is_session))
                && self.is_recent(changed())
        };
        let walk = |place| walkdir::WalkDir::new(place).sort_by_file_name();
        let entries = places.flat_map(walk).flatten().filter(is_transcript);
        Ok(entries.map(walkdir::DirEntry::into_path).collect())
    }

    fn is_recent(&self, time: Option<SystemTime>) -> bool {
        self.since
            .zip(time)
            .is_none_or(|(since, time)| time >= since)
    }

    fn read(&self) -> Result<Past> {
        let files = self.files()?;
        let read: Vec<_> = files
            .par_iter()
            .map(|file| Transcript::read(file))
            .collect();
        let (mut past, mut seen) = (Past::default(), HashSet::new());
        for (file, transcript) in files.iter().zip(read) {
            let mut transcript = match transcript {
                Ok(transcript) => transcript,
                Err(cause) => {
                    out::warn(&text::printable(&format!(
                        "cannot read {}: {cause:#}",
                        file.display()
                    )));
                    continue;
                }
            };
            transcript.calls.retain(|call| {
                let is_new = call.id.is_empty() || seen.insert((call.id.clone(), call.time));
                is_new && self.is_recent(call.time)
            });
            past.transcripts += usize::from(!transcript.calls.is_empty());
            past.broken_lines += transcript.broken_lines;
            past.calls.append(&mut transcript.calls);
        }
        past.calls.sort_by_key(|call| call.time);
        Ok(past)
    }
}
