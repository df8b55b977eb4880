//! `chock scan`: the commit gates over what is already in the working tree.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use rayon::prelude::*;

use super::findings::{self, Format};
use super::{Exit, Repo, out, refusal};
use crate::check::Event;
use crate::compile::{Project, gates};
use crate::enforce::{self, Edge, Request, Route, Subject};
use crate::engine;
use crate::git::Git;
use crate::model::{Actor, Change, File, Finding, Point, Verdict, change, verdict_of};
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
        if let Some(home) = paths::global_root().filter(|_| !paths::is_adopted(root)) {
            return crate::engine::installed_plan(&home, part);
        }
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
    Ok(paths::slashed(&below_root(root, typed)?))
}

fn below_root(root: &Path, typed: &Path) -> Result<PathBuf> {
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
    Ok(inside.to_owned())
}

/// What a scan is to read.
#[derive(Default)]
struct Listing {
    files: Vec<PathBuf>,
    /// Submodules that are not checked out.
    unread: Vec<PathBuf>,
}

impl Listing {
    /// Adds the files below `folder`, asking the innermost repository that holds each.
    fn add(&mut self, root: &Path, folder: &Path) -> Result<()> {
        let is_top =
            |dir: &&Path| dir.as_os_str().is_empty() || root.join(dir).join(".git").exists();
        let top = folder.ancestors().find(is_top).unwrap_or(folder);
        let inside = folder
            .strip_prefix(top)?
            .to_str()
            .filter(|inside| !inside.is_empty());
        let listed = Git::at(root.join(top)).visible_files(inside.as_slice())?;
        for path in listed
            .iter()
            .map(|path| top.join(path))
            .filter(|path| path.starts_with(folder))
        {
            let location = root.join(&path);
            if !location
                .symlink_metadata()
                .is_ok_and(|found| found.is_dir())
            {
                self.files.push(path);
            } else if location.join(".git").exists() && path != top {
                self.add(root, &path)?;
            } else if location.read_dir()?.next().is_none() {
                self.unread.push(path);
            }
        }
        Ok(())
    }
}

impl Scan {
    pub fn run(self) -> Result<Exit> {
        let (findings, listing) = self.scan().map_err(refusal)?;
        let (files, unread) = (
            listing.files.len(),
            listing
                .unread
                .iter()
                .map(|path| paths::slashed(path))
                .collect::<Vec<_>>(),
        );
        findings::write(
            &findings,
            self.format,
            self.output.as_deref(),
            &serde_json::json!({"files": files, "unread_submodules": unread}),
        )
        .map_err(refusal)?;
        for path in &unread {
            out::warn(&format!(
                "{} was not read: the submodule is not checked out",
                text::printable(path)
            ));
        }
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

    fn scan(&self) -> Result<(Vec<Finding>, Listing)> {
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
        let (mut findings, mut done) = (Vec::new(), 0);
        let listing = self.files(&root, &mut findings)?;
        let size = |path: &PathBuf| {
            root.join(path)
                .symlink_metadata()
                .map_or(0, |found| found.len())
        };
        for batch in change::batches(&listing.files, BATCH_FILES, size) {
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
            done += batch.len();
            out::progress(done, listing.files.len(), "files");
        }
        findings.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        Ok((findings, listing))
    }

    /// A file that is named is scanned even when git ignores it, and a submodule that is named has to be there.
    fn files(&self, root: &Path, faults: &mut Vec<Finding>) -> Result<Listing> {
        let mut listing = Listing::default();
        if self.paths.is_empty() {
            listing.add(root, Path::new(""))?;
        }
        for typed in &self.paths {
            let path = below_root(root, typed)?;
            if root.join(&path).is_dir() {
                listing.add(root, &path)?;
            } else {
                listing.files.push(path.clone());
            }
            if listing.unread.contains(&path) {
                let cause = anyhow!("the submodule {} is not checked out", paths::slashed(&path));
                faults.push(Finding {
                    message: "Run `git submodule update --init` first.".into(),
                    ..engine::fault(crate::model::ITSELF, &cause)
                });
            }
        }
        listing.files.sort_unstable();
        listing.files.dedup();
        Ok(listing)
    }
}
