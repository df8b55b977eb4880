//! `chock check --floor`: judges one commit by its base alone. Nothing of the head's is checked out, loaded or run.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;

use super::check::Check;
use super::findings::{self, Format};
use super::{Exit, out};
use crate::enforce::{self, Edge, Request, Route, Subject};
use crate::engine;
use crate::git::Git;
use crate::lint::baseline::Base;
use crate::lint::control_plane::ControlPlane;
use crate::model::{Actor, Finding, Point, Verdict};
use crate::plan::Trait;
use crate::state::clone;
use crate::util::{env, paths, text};

/// A repository that borrows this one's objects and has `commit` checked out. Whatever a check reads from disk or from
/// HEAD there, such as an allowlist, a waiver or a git attribute, is the base's.
fn checkout(git: &Git, commit: &str) -> Result<(TempDir, Git)> {
    let folder = tempfile::tempdir()?;
    let scratch = Git::at(paths::resolve_links(folder.path()));
    let format = format!(
        "--object-format={}",
        git.text(&["rev-parse", "--show-object-format"])?
    );
    scratch.run(&["init", "-q", "--template=", &format])?;
    let (common, own) = (
        git.common_dir().context("this is not a git repository")?,
        scratch.root.join(".git"),
    );
    std::fs::write(
        own.join("objects/info/alternates"),
        paths::slashed(&common.join("objects")) + "\n",
    )?;
    if common.join("shallow").exists() {
        std::fs::copy(common.join("shallow"), own.join("shallow"))?;
    }
    scratch.run(&[
        "-c",
        "core.hooksPath=/dev/null",
        "checkout",
        "-q",
        "--detach",
        commit,
    ])?;
    let project = scratch
        .root
        .join(git.text(&["rev-parse", "--show-prefix"])?);
    Ok((
        folder,
        Git::at(project.components().collect::<std::path::PathBuf>()),
    ))
}

fn judge(git: &Git, base_name: &str, head_name: &str, found: &mut Vec<Finding>) -> Result<()> {
    let base = Base::load(git, base_name)?;
    let unknown = || {
        format!(
            "the head `{}` is not a commit here",
            text::printable(head_name)
        )
    };
    let head = git.commit_id(head_name)?.with_context(unknown)?;
    git.ask(&["merge-base", "--is-ancestor", &base.commit, &head])?
        .context("the base is not an ancestor of the head; give the merge result as --head, with full history")?;
    let (_folder, scratch) = checkout(git, &base.commit)?;
    let mut plan = base
        .project
        .plan()
        .context("the base's policies do not compile")?;
    if !clone::is_trusted(git) && !env::is_truthy("CI") {
        let scripted = plan.gates.extract_if(.., |gate| {
            gate.is(Trait::RunsScript) && gate.runs_at(Point::Ci)
        });
        found.extend(scripted.map(|gate| engine::fault(&gate.policy, &anyhow!(engine::UNTRUSTED))));
    }
    let route = Route::given(plan, &scratch.root);
    let subject = Subject::Range {
        base: &base.commit,
        head: &head,
    };
    // For an agent, a waiver counts only where HEAD has it already.
    let request = Request::new(Edge::Ci, &route, Actor::Agent("floor".into()), subject);
    let rollout = Some(base.project.config.settings.rollout);
    found.extend(
        enforce::decide(&Request {
            rollout,
            config: Some(&base.project.config),
            ..request
        })
        .findings,
    );
    found.extend(ControlPlane::of(&base.project.config)?.changes(&scratch, &base.commit, &head)?);
    Ok(())
}

pub fn run(root: &Path, check: &Check) -> Result<Exit> {
    let [base, head] = [&check.base, &check.head].map(|name| name.as_deref().unwrap_or_default());
    let mut found = Vec::new();
    if let Err(cause) = judge(&Git::at(root), base, head, &mut found) {
        found.push(engine::fault("floor", &cause));
    }
    // There is nobody to ask.
    for finding in found
        .iter_mut()
        .filter(|finding| finding.action == Verdict::Ask)
    {
        finding.action = Verdict::Block;
    }
    let facts = serde_json::json!({"base": base, "head": head});
    if let Some(file) = &check.sarif {
        findings::write(&found, Format::Sarif, Some(file), &facts)?;
    }
    if check.format == Format::Text || check.output.is_some() {
        found
            .iter()
            .for_each(|finding| out::line(&findings::annotation(finding)));
    }
    findings::write(&found, check.format, check.output.as_deref(), &facts)?;
    Ok(if found.iter().any(|finding| finding.is_fault) {
        Exit::Refused
    } else {
        Exit::failing_if(found.iter().any(|finding| finding.action == Verdict::Block))
    })
}
