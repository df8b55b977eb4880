//! `chock check --history`: the commit gates over every version of every file in past commits.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context as _, Result, anyhow, ensure};
use clap::Args;

use super::check::Check;
use super::findings::{self, Format};
use super::{Exit, out, scan};
use crate::enforce::Route;
use crate::engine;
use crate::git::{Blob, Commit, Git};
use crate::model::{Change, Finding, ITSELF, Point, Verdict, change, verdict_of};
use crate::plan::{Input, Part, Trait};
use crate::util::text;

const MAX_COMMITS: usize = 5000;
const MAX_BLOB_BYTES: u64 = 1 << 20;
const BATCH_FILES: usize = 256;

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
    /// Only the newest commits [default: 5000, and exit 2 when there are more]
    #[arg(long, value_name = "N")]
    max_commits: Option<usize>,
    /// Skip larger files [default: 1048576, and exit 2 when one is text]
    #[arg(long, value_name = "N")]
    max_blob_bytes: Option<u64>,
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
    /// The commits to read, oldest first, and how many older ones the cap leaves out.
    fn commits(&self, git: &Git) -> Result<(Vec<Commit>, usize)> {
        let since = self
            .since
            .as_ref()
            .map(|name| {
                git.commit_id(name)?
                    .with_context(|| format!("`{name}` is not a commit"))
            })
            .transpose()?;
        let range = since.map_or_else(|| "HEAD".to_owned(), |since| format!("{since}..HEAD"));
        let listed = git.text(&["rev-list", "--reverse", "--topo-order", &range, "--"])?;
        let mut ids: Vec<String> = listed.lines().map(str::to_owned).collect();
        let unread = ids
            .len()
            .saturating_sub(self.max_commits.unwrap_or(MAX_COMMITS));
        Ok((git.commits(&ids.split_off(unread))?, unread))
    }

    /// The flags that were given and mean something only with `--history`.
    pub fn idle_flags(&self) -> [(&'static str, bool); 5] {
        [
            ("--max-commits", self.max_commits.is_some()),
            ("--max-blob-bytes", self.max_blob_bytes.is_some()),
            ("--time-budget", self.time_budget.is_some()),
            ("--allow-shallow", self.allow_shallow),
            ("--report-only", self.report_only),
        ]
        .map(|(flag, is_given)| (flag, is_given && !self.history))
    }

    /// One finding for each text file that was skipped, at its largest. A limit that was asked for only warns.
    fn unread_text(
        &self,
        git: &Git,
        mut large: Vec<((&Blob, u64), &String)>,
    ) -> Result<Vec<Finding>> {
        large.sort_by_key(|((blob, size), _)| (&blob.path, Reverse(*size)));
        large.dedup_by_key(|((blob, _), _)| &blob.path);
        let (is_asked_for, mut found) = (self.max_blob_bytes.is_some(), Vec::new());
        for ((blob, size), commit) in large {
            if !git.is_data(blob)? {
                found.push(Finding {
                    action: if is_asked_for { Verdict::Warn } else { Verdict::Block },
                    is_fault: !is_asked_for,
                    path: Some(blob.path.clone()),
                    commit: Some(commit.clone()),
                    message: format!("Read it with --max-blob-bytes {size}. A lower number accepts that it goes unread."),
                    ..engine::fault(ITSELF, &anyhow!("{size} bytes of text went unread"))
                });
            }
        }
        Ok(found)
    }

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
        let (commits, unread) = self.commits(&git)?;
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
        let limit = self
            .max_blob_bytes
            .unwrap_or(MAX_BLOB_BYTES)
            .min(change::MAX_FILE_BYTES);
        let (wanted, large): (Vec<_>, Vec<_>) = git
            .measure(&blobs)?
            .into_iter()
            .zip(owners)
            .partition(|((_, size), _)| *size <= limit);
        let (route, skipped) = (Route::given(plan, root), large.len());
        let (mut found, mut seen, mut done) = (Vec::new(), HashSet::new(), 0);
        for batch in change::batches(&wanted, BATCH_FILES, |((_, size), _)| *size) {
            let (measured, owners): (Vec<_>, Vec<&String>) = batch.iter().copied().unzip();
            for (file, owner) in git.read(&measured)?.into_iter().zip(owners) {
                ensure!(
                    self.time_budget
                        .is_none_or(|budget| start.elapsed().as_secs_f64() <= budget),
                    "the time budget ran out after {}",
                    text::count(done, "file")
                );
                let fresh = scan::judge(&route, &[Change::new(None, Some(file))])
                    .into_iter()
                    .filter(|finding| seen.insert(finding.identity()));
                found.extend(fresh.map(|finding| Finding {
                    commit: Some(owner.clone()),
                    ..finding
                }));
                done += 1;
            }
            out::progress(done, wanted.len(), "file versions");
        }
        found.extend(self.unread_text(&git, large)?);
        // A cap that was asked for is only reported, but the default one must not pass for the whole history.
        if unread > 0 && self.max_commits.is_none() {
            let advice = format!(
                "Read them with --max-commits {}, or accept the cap with --max-commits {MAX_COMMITS}.",
                unread + commits.len()
            );
            let cause = anyhow!("{} went unread", text::count(unread, "older commit"));
            found.push(Finding {
                message: advice,
                ..engine::fault(ITSELF, &cause)
            });
        }
        let facts = serde_json::json!({"commits": commits.len(), "blobs": blobs.len(), "skipped": skipped, "unread_commits": unread});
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
            "Read {} in {}; skipped {skipped} over {limit} bytes, and {}.",
            text::count(done, "file version"),
            text::count(commits.len(), "commit"),
            text::count(unread, "older commit")
        ));
        let undecided = found.iter().any(|finding| finding.is_fault);
        Ok(if undecided {
            Exit::Refused
        } else {
            Exit::failing_if(!self.report_only && verdict_of(&found) >= Verdict::Ask)
        })
    }
}
