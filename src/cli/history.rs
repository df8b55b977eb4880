//! `chock check --history`: the commit gates over every version of every file in past commits.

use std::collections::HashSet;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::check::Check;
use super::findings::{self, Format};
use super::{Exit, out, scan};
use crate::enforce::Route;
use crate::git::{Blob, Git};
use crate::model::{Change, Finding, Point, Verdict, verdict_of};
use crate::plan::{Input, Part, Trait};
use crate::util::text;

#[derive(Args, Default)]
#[expect(
    clippy::struct_excessive_bools,
    clippy::struct_field_names,
    reason = "command-line switches"
)]
#[command(next_help_heading = "History")]
pub struct History {
    /// Look for findings in past commits instead
    #[arg(long)]
    pub history: bool,
    /// Only commits after this one
    #[arg(long, value_name = "REV", requires = "history")]
    since: Option<String>,
    /// Only the newest commits
    #[arg(long, value_name = "N", default_value_t = 5000)]
    max_commits: usize,
    /// Count larger files as skipped
    #[arg(long, value_name = "N", default_value_t = 1 << 20)]
    max_blob_bytes: usize,
    /// Give up, with exit 2, after this many seconds
    #[arg(long, value_name = "S")]
    time_budget: Option<f64>,
    /// Accept a shallow clone, whose older commits go unseen
    #[arg(long)]
    allow_shallow: bool,
    /// Exit 0 even with findings
    #[arg(long)]
    report_only: bool,
    /// The same as --format json
    #[arg(long)]
    pub json: bool,
}

impl History {
    pub fn run(&self, root: &Path, check: &Check) -> Result<Exit> {
        let (git, start) = (Git::at(root), Instant::now());
        let is_shallow = git.text(&["rev-parse", "--is-shallow-repository"])? == "true";
        ensure!(
            self.allow_shallow || !is_shallow,
            "this clone is shallow; run `git fetch --unshallow`, or add --allow-shallow"
        );
        let plan = scan::plan_for(root, &check.policy, Part::Changes)?
            .only(|gate| gate.takes(Input::Files) && !gate.is(Trait::RunsScript));
        ensure!(
            plan.has(Point::Scan),
            "no installed policy judges file contents; try --policy scan-secrets"
        );
        let since = self
            .since
            .as_ref()
            .map(|name| {
                git.commit_id(name)?
                    .with_context(|| format!("`{name}` is not a commit"))
            })
            .transpose()?;
        let range = since.map_or_else(|| "HEAD".to_owned(), |since| format!("{since}..HEAD"));
        let listed = git.text(&[
            "rev-list",
            "--reverse",
            "--topo-order",
            &format!("--max-count={}", self.max_commits),
            &range,
            "--",
        ])?;
        let commits = git.commits(&listed.lines().map(str::to_owned).collect::<Vec<_>>())?;
        let mut known = HashSet::new();
        let added = commits.iter().flat_map(|commit| {
            commit
                .against_parents
                .iter()
                .flatten()
                .filter_map(move |entry| Some((&commit.id, entry.new.as_ref()?)))
        });
        let (owners, blobs): (Vec<&String>, Vec<&Blob>) = added
            .filter(|(_, blob)| known.insert((&blob.id, &blob.path)))
            .unzip();
        let route = Route::given(plan, root);
        let (mut found, mut seen, mut done, mut skipped) = (Vec::new(), HashSet::new(), 0, 0);
        git.each_blob(&blobs, |_, file| {
            ensure!(
                self.time_budget
                    .is_none_or(|budget| start.elapsed().as_secs_f64() <= budget),
                "the time budget ran out after {}",
                text::count(done, "file")
            );
            let is_oversize = file.bytes().len() > self.max_blob_bytes;
            let change = Change::new(None, Some(file));
            if !is_oversize {
                let fresh = scan::judge(&route, &[change])
                    .into_iter()
                    .filter(|finding| seen.insert(finding.identity()));
                found.extend(fresh.map(|finding| Finding {
                    commit: Some(owners[done].clone()),
                    ..finding
                }));
            }
            (done, skipped) = (done + 1, skipped + usize::from(is_oversize));
            if done % 64 == 0 || done == blobs.len() {
                out::progress(done, blobs.len(), "file versions");
            }
            Ok(())
        })?;
        let facts =
            serde_json::json!({"commits": commits.len(), "blobs": blobs.len(), "skipped": skipped});
        findings::write(
            &found,
            if self.json {
                Format::Json
            } else {
                check.format
            },
            check.output.as_deref(),
            &facts,
        )?;
        out::aside(&format!(
            "Read {} in {}; skipped {skipped} over {} bytes.",
            text::count(done, "file version"),
            text::count(commits.len(), "commit"),
            self.max_blob_bytes
        ));
        let undecided = found.iter().any(|finding| finding.is_fault);
        Ok(if undecided {
            Exit::Refused
        } else {
            Exit::failing_if(!self.report_only && verdict_of(&found) >= Verdict::Ask)
        })
    }
}
