//! One of git's hooks.

use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, Result, bail};

use super::guard::guarded;
use crate::agents::reply::Reply;
use crate::check::Event;
use crate::compile::emit::FROM_SHIM;
use crate::enforce::{self, Edge, Request, Route, Source, Subject, report};
use crate::git::Git;
use crate::model::{CommitMessage, ITSELF, Point, RefUpdate, Verdict};
use crate::util::{env, paths, text};
use crate::{engine, sync};

fn reply(verdict: Verdict, report: String) -> Reply {
    Reply {
        stderr: if report.is_empty() {
            report
        } else {
            report + "\n"
        },
        code: u8::from(verdict >= Verdict::Ask),
        ..Reply::default()
    }
}

pub fn run(hook: &str, args: &[String]) -> Reply {
    let about = if hook == "pre-push" {
        "this push"
    } else {
        "this commit"
    };
    let fault = move |cause: &anyhow::Error| {
        reply(
            Verdict::Block,
            report::render(&[engine::fault(ITSELF, cause)], about, 1),
        )
    };
    guarded(|| judge(hook, args), fault)
}

fn judge(hook: &str, args: &[String]) -> Result<Reply> {
    let here = std::env::current_dir()?;
    let git = Git::in_hook(paths::project_root(&here).unwrap_or(&here));
    let args = args
        .strip_prefix(&[FROM_SHIM.to_owned()])
        .map_or(args, |rest| {
            // This replaces the calling hooks with ours. If it fails they stay, and keep coming here.
            let _ = sync::arming::arm(&git);
            rest
        });
    if !paths::is_adopted(&git.root) {
        return Ok(Reply::default());
    }
    // The process is about to end, and freeing the plan would be a tenth of its work.
    let route = &*Box::leak(Box::new(Route::new(Source::Repository, git)));
    let decide = |subject: Subject| {
        let decision = enforce::decide(&Request {
            remote: args.get(1).map(String::as_str),
            ..Request::new(Edge::Git, route, None, subject)
        });
        reply(decision.verdict(), decision.words(usize::MAX))
    };
    Ok(match hook {
        "prepare-commit-msg" if !route.git.is_replaying_a_commit() => Reply::default(),
        "pre-applypatch" if route.git.is_rebasing() => Reply::default(),
        "pre-commit" | "pre-merge-commit" | "prepare-commit-msg" | "pre-applypatch" => {
            decide(Subject::Commit)
        }
        "pre-push" => decide(Subject::Push(&updates(&route.git, args)?)),
        "post-checkout" => sync::arming::arm(&route.git).map(|_| Reply::default())?,
        "commit-msg" => {
            let file = args
                .first()
                .map(|file| here.join(file))
                .or_else(|| Some(route.git.git_dir()?.join("COMMIT_EDITMSG")));
            let file = file.context("git named no message file")?;
            let text =
                text::decode(&std::fs::read(&file).context("cannot read the commit message")?)
                    .into_owned();
            decide(Subject::Event(
                Point::CommitMsg,
                Event::CommitMessage(&CommitMessage { text, file }),
            ))
        }
        _ => bail!("chock has no git hook named {hook}"),
    })
}

fn updates(git: &Git, args: &[String]) -> Result<Vec<RefUpdate>> {
    let mut stdin = Vec::new();
    std::io::stdin().read_to_end(&mut stdin)?;
    let mut updates: Vec<RefUpdate> = text::decode(&stdin)
        .lines()
        .filter_map(RefUpdate::parse)
        .collect();
    if updates.is_empty() {
        updates.extend(from_pre_commit(git)?);
    }
    if updates.iter().all(RefUpdate::creates) && remote_is_empty(git, args)? {
        updates
            .iter_mut()
            .for_each(|update| update.first_push = true);
    }
    Ok(updates)
}

/// pre-commit and prek keep git's lines to themselves, and pass the first update in variables.
fn from_pre_commit(git: &Git) -> Result<Option<RefUpdate>> {
    let (Some(local_ref), Some(remote_ref)) = (
        env::var("PRE_COMMIT_LOCAL_BRANCH"),
        env::var("PRE_COMMIT_REMOTE_BRANCH"),
    ) else {
        return Ok(None);
    };
    let local_id = git
        .commit_id(&env::var("PRE_COMMIT_TO_REF").unwrap_or_else(|| local_ref.clone()))?
        .context("the pushed commit is unknown")?;
    let remote_id = env::var("PRE_COMMIT_FROM_REF")
        .map(|from| git.commit_id(&from))
        .transpose()?
        .flatten()
        .unwrap_or_else(|| "0".repeat(local_id.len()));
    Ok(Some(RefUpdate {
        local_ref,
        local_id,
        remote_ref,
        remote_id,
        first_push: false,
    }))
}

/// Told without the network: a local remote is asked, and another is empty when nothing was ever fetched from it.
fn remote_is_empty(git: &Git, args: &[String]) -> Result<bool> {
    let given =
        |index: usize, variable: &str| args.get(index).cloned().or_else(|| env::var(variable));
    let (Some(name), Some(url)) = (
        given(0, "PRE_COMMIT_REMOTE_NAME"),
        given(1, "PRE_COMMIT_REMOTE_URL"),
    ) else {
        return Ok(false);
    };
    if git
        .root
        .join(Path::new(url.trim_start_matches("file://")))
        .is_dir()
    {
        return Ok(Git::at(&git.root)
            .text(&["ls-remote", "--heads", "--", &url])?
            .is_empty());
    }
    let tracking = if name == url {
        "refs/remotes".to_owned()
    } else {
        format!("refs/remotes/{name}")
    };
    Ok(git
        .text(&["for-each-ref", "--count=1", &tracking])?
        .is_empty())
}
