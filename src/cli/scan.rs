//! `chock scan`: the commit gates over what is already in the working tree.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::findings::{self, Format};
use super::{Exit, Repo, out, refusal};
use crate::check::Event;
use crate::compile::{Project, gates};
use crate::enforce::{self, Edge, Request, Route, Subject};
use crate::engine;
use crate::git::Git;
use crate::model::{Actor, Change, File, Finding, Point, Verdict, verdict_of};
use crate::plan::{Part, Plan};
use crate::policy::catalog;
use crate::util::{paths, text};

/// Few enough that a batch is still in the processor's cache when the next gate reads it.
const BATCH_FILES: usize = 256;

#[derive(Args)]
pub struct Scan {
    /// Files or folders [default: the whole repository]
    paths: Vec<PathBuf>,
    /// Only these policies, from the catalog when they are not installed
    #[arg(long, value_delimiter = ',', value_name = "ID")]
    policy: Vec<String>,
    /// Also the policies of this preset
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// How findings are written
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write the findings to this file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    repo: Repo,
}

/// The installed plan, or just the policies named: each as installed where it is, else as the catalog has it.
pub fn plan_for(root: &Path, ids: &[String], part: Part) -> Result<Plan> {
    if ids.is_empty() {
        ensure!(
            paths::is_adopted(root),
            "chock is not set up here; run `chock init`, or try a catalog policy with --policy ID"
        );
        return crate::engine::installed_plan(root, part);
    }
    let (project, mut plan) = (Project::load(root)?, Plan::new(Vec::new(), root));
    for id in ids {
        let policy = project
            .policy(id)
            .cloned()
            .map_or_else(|| catalog::policy(id), Ok)?;
        plan.gates.extend(
            gates::of(&policy, &project.config)?
                .into_iter()
                .map(|compiled| compiled.gate),
        );
    }
    Ok(plan)
}

/// The findings of files as if they were new.
pub fn judge(route: &Route, changes: &[Change]) -> Vec<Finding> {
    enforce::decide(&Request::new(
        Edge::Scan,
        route,
        Actor::Person,
        Subject::Event(Point::Scan, Event::Files(changes)),
    ))
    .findings
}

/// A path that was typed, from the root.
pub fn from_root(root: &Path, typed: &Path) -> Result<String> {
    ensure!(
        typed.symlink_metadata().is_ok(),
        "{} does not exist",
        typed.display()
    );
    let absolute = std::path::absolute(typed)?;
    let real = if absolute.is_dir() {
        absolute.canonicalize()?
    } else {
        absolute
            .with_file_name("")
            .canonicalize()?
            .join(absolute.file_name().unwrap_or_default())
    };
    let inside = real.strip_prefix(root).map_err(|_| {
        anyhow::anyhow!(
            "{} is outside {}; name its folder with --repo",
            typed.display(),
            root.display()
        )
    })?;
    Ok(paths::slashed(inside))
}

impl Scan {
    pub fn run(self) -> Result<Exit> {
        let (findings, files) = self.scan().map_err(refusal)?;
        findings::write(
            &findings,
            self.format,
            self.output.as_deref(),
            &serde_json::json!({"files": files}),
        )
        .map_err(refusal)?;
        if self.format == Format::Text {
            out::aside(&format!("Scanned {}.", text::count(files, "file")));
        }
        let undecided = findings.iter().any(|finding| finding.is_fault);
        Ok(if undecided {
            Exit::Refused
        } else {
            Exit::failing_if(verdict_of(&findings) >= Verdict::Ask)
        })
    }

    fn scan(&self) -> Result<(Vec<Finding>, usize)> {
        // A folder that is named decides the repository, so that `chock scan ../other` does what it says.
        let named = self
            .paths
            .first()
            .filter(|_| self.repo.repo.is_none())
            .filter(|first| {
                self.repo
                    .root()
                    .is_ok_and(|root| from_root(&root, first).is_err())
                    && first.is_dir()
            });
        let root = named.map_or_else(
            || self.repo.root(),
            |dir| {
                Repo {
                    repo: Some(dir.clone()),
                }
                .root()
            },
        )?;
        let preset = self
            .preset
            .as_deref()
            .map(catalog::preset)
            .transpose()?
            .map(|preset| preset.members);
        let plan = plan_for(
            &root,
            &[self.policy.clone(), preset.unwrap_or_default()].concat(),
            Part::Changes,
        )?;
        ensure!(
            plan.has(Point::Scan) || self.policy.is_empty(),
            "no file gate to run: those policies judge commands or are only text"
        );
        let route = Route::given(plan, &root);
        let files = self.files(&route.git)?;
        let mut findings = Vec::new();
        for (index, batch) in files.chunks(BATCH_FILES).enumerate() {
            let read: Vec<Result<Option<File>>> = batch
                .par_iter()
                .map(|path| File::read(&root.join(path), &paths::slashed(path)))
                .collect();
            let mut changes = Vec::new();
            for file in read {
                match file {
                    Ok(file) => changes.extend(file.map(|file| Change::new(None, Some(file)))),
                    Err(cause) => findings.push(engine::fault(crate::model::ITSELF, &cause)),
                }
            }
            findings.extend(judge(&route, &changes));
            out::progress(index * BATCH_FILES + batch.len(), files.len(), "files");
        }
        findings.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        Ok((findings, files.len()))
    }

    /// A file that is named is scanned even when git ignores it.
    fn files(&self, git: &Git) -> Result<Vec<PathBuf>> {
        let named = self
            .paths
            .iter()
            .map(|typed| from_root(&git.root, typed))
            .collect::<Result<Vec<_>>>()?;
        let (folders, files): (Vec<&str>, Vec<&str>) = named
            .iter()
            .map(|path| if path.is_empty() { "." } else { path })
            .partition(|path| git.root.join(path).is_dir());
        let mut files: Vec<PathBuf> = files.into_iter().map(PathBuf::from).collect();
        if named.is_empty() || !folders.is_empty() {
            files.extend(git.visible_files(&folders)?);
        }
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }
}
