//! One of git's hooks.

use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use serde_json::json;

use super::changes::Judge;
use super::{ITSELF, guarded};
use crate::agents::reply::Reply;
use crate::checks::{Actor, CommitMessage, Context, RefUpdate, scripts};
use crate::compile::emit::FROM_SHIM;
use crate::engine::log::{self, Log, Record};
use crate::engine::{self, Event, Finding, report, rollout, stop};
use crate::git::Git;
use crate::plan::{Part, Plan, Point, Verdict};
use crate::policy::config::Config;
use crate::{compile, env, paths, sync, text};

pub fn run(hook: &str, args: &[String]) -> Reply {
    let subject = if hook == "pre-push" { "this push" } else { "this commit" };
    let reply = |(verdict, report): (Verdict, String)| Reply {
        stderr: if report.is_empty() { report } else { report + "\n" },
        code: u8::from(verdict >= Verdict::Ask),
        ..Reply::default()
    };
    let fault = move |cause: &anyhow::Error| {
        reply((Verdict::Block, report::render(&[Finding::fault(ITSELF, cause)], subject, 1)))
    };
    guarded(|| judge(hook, args, subject).map(reply), fault)
}

/// Who is acting, counting the variables that the config names as an agent's.
pub fn actor(git: &Git) -> Actor {
    let named_in =
        |bytes: &[u8]| text::decode(bytes).contains("agent_commit_env").then(|| Config::parse(bytes).ok()).flatten();
    let config = std::fs::read(git.root.join(paths::CONFIG)).ok().and_then(|bytes| named_in(&bytes));
    let marker = env::agent_marker(&config.map(|config| config.settings.agent_commit_env.0).unwrap_or_default());
    marker.map_or(Actor::Person, Actor::Agent)
}

fn judge(hook: &str, args: &[String], subject: &str) -> Result<(Verdict, String)> {
    let here = std::env::current_dir()?;
    let git = Git::in_hook(paths::project_root(&here).unwrap_or(&here));
    let point = match hook {
        "pre-commit" | "pre-merge-commit" => Point::Commit,
        "commit-msg" => Point::CommitMsg,
        "pre-push" => Point::Push,
        _ => bail!("chock has no git hook named {hook}"),
    };
    let args = args.strip_prefix(&[FROM_SHIM.to_owned()]).map_or(args, |rest| {
        // This replaces the calling hooks with ours. If it fails they stay, and keep coming here.
        let _ = sync::clone::arm(&git);
        rest
    });
    if !paths::is_adopted(&git.root) {
        return Ok((Verdict::Allow, String::new()));
    }
    let cx = Context::new(git.clone(), point, actor(&git));
    let log = Log::of_repository(&git.root);
    if let Actor::Agent(marker) = &cx.actor
        && let Some(stop) = stop::in_force(&env::client_behind(marker), &[&git.root], &serde_json::Value::Null)
    {
        log.decisions(&cx, &[stop.finding()], &Record::new());
        return Ok((Verdict::Block, stop.refusal()));
    }
    // A branch from before the takeover has policies but no plan.
    let is_pythons = git.root.join(".chock/bin/gate.py").exists() && !git.root.join(paths::LAUNCHER).exists();
    let plan = if is_pythons {
        compile::Project::load(&git.root)?.plan()?
    } else {
        Plan::installed(&git.root, Part::Changes)?
    };
    if !plan.has(point) {
        return Ok((Verdict::Allow, String::new()));
    }
    let mut findings = match point {
        Point::Commit => commit(&plan, &cx)?,
        Point::Push => push(&plan, &cx, args)?,
        _ => {
            let file = args.first().map(|file| here.join(file)).or_else(|| Some(git.git_dir()?.join("COMMIT_EDITMSG")));
            let file = file.context("git named no message file")?;
            let text = text::decode(&std::fs::read(&file).context("cannot read the commit message")?).into_owned();
            engine::judge(&plan, Event::CommitMessage(&CommitMessage { text, file }), &cx)
        }
    };
    let fields = Record::from_iter(rollout::apply(&mut findings, &cx).logged());
    answer_asks(&mut findings, &cx, &log);
    if point != Point::CommitMsg || !findings.is_empty() {
        log.decisions(&cx, &findings, &fields);
    }
    Ok((engine::verdict_of(&findings), report::render(&findings, subject, usize::MAX) + &footnote(&findings, &cx)))
}

/// Drops the asks that a person has answered with `CHOCK_ALLOW`. It lifts no block.
fn answer_asks(findings: &mut Vec<Finding>, cx: &Context, log: &Log) {
    let allowed = cx.persons_variable("CHOCK_ALLOW").unwrap_or_default();
    let is_answered = |finding: &mut Finding| {
        finding.action == Verdict::Ask && allowed.split(',').any(|id| id.trim() == finding.policy)
    };
    let answered: Vec<Finding> = findings.extract_if(.., is_answered).collect();
    if !answered.is_empty() {
        let approver = cx.git.config("user.email").ok().flatten();
        log.decisions(
            cx,
            &answered,
            &log::record(
                json!({"verdict": "allow", "reason": "override", "override": "CHOCK_ALLOW", "approver": approver}),
            ),
        );
    }
}

fn footnote(findings: &[Finding], cx: &Context) -> String {
    let mut asking: Vec<&str> = findings
        .iter()
        .filter(|finding| finding.action == Verdict::Ask)
        .map(|finding| finding.policy.as_str())
        .collect();
    asking.dedup();
    match &cx.actor {
        Actor::Agent(marker) if engine::verdict_of(findings) >= Verdict::Ask => {
            format!(
                "\n{marker} is set, so this is judged as an agent's work: new waivers and CHOCK_ALLOW do not count. Fix it, or ask a person."
            )
        }
        Actor::Person if !asking.is_empty() => {
            format!("\nTo approve what is only asked, run the same command with CHOCK_ALLOW={}", asking.join(","))
        }
        _ => String::new(),
    }
}

/// The gates at this point that look at files, or those that do not. Each sort costs a git process to prepare for.
fn needs(plan: &Plan, point: Point, files: bool) -> Plan {
    plan.only(|gate| {
        gate.at.contains(&point) && (gate.check == "forbidden_ref" || gate.check == scripts::GIT_EVENT) != files
    })
}

fn commit(plan: &Plan, cx: &Context) -> Result<Vec<Finding>> {
    let (of_act, of_files) = (needs(plan, cx.point, false), needs(plan, cx.point, true));
    let mut findings = Vec::new();
    if !of_act.gates.is_empty() {
        findings = engine::judge(&of_act, Event::Commit(cx.git.branch()?.as_deref()), cx);
    }
    if !of_files.gates.is_empty() {
        let merging = cx.git.git_dir().and_then(|dir| std::fs::read_to_string(dir.join("MERGE_HEAD")).ok());
        let others = merging.map_or_else(env::merge_heads, |ids| ids.lines().map(str::to_owned).collect());
        let parents = std::iter::once("HEAD").chain(others.iter().map(String::as_str));
        findings.extend(
            Judge::new(&of_files, cx)
                .change(&parents.map(|parent| cx.git.staged(parent)).collect::<Result<Vec<_>>>()?)?,
        );
    }
    Ok(findings)
}

fn push(plan: &Plan, cx: &Context, args: &[String]) -> Result<Vec<Finding>> {
    let mut stdin = Vec::new();
    std::io::stdin().read_to_end(&mut stdin)?;
    let mut updates: Vec<RefUpdate> = text::decode(&stdin).lines().filter_map(RefUpdate::parse).collect();
    if updates.is_empty() {
        updates.extend(from_pre_commit(&cx.git)?);
    }
    if updates.iter().all(RefUpdate::creates) && remote_is_empty(&cx.git, args)? {
        updates.iter_mut().for_each(|update| update.first_push = true);
    }
    let mut findings = engine::judge(plan, Event::Push(&updates), cx);
    let of_files = needs(plan, cx.point, true);
    let judge = Judge::new(&of_files, cx);
    let mut known = vec!["--remotes", "--ignore-missing"];
    known.extend(updates.iter().filter(|update| !update.creates()).map(|update| update.remote_id.as_str()));
    for update in updates.iter().filter(|update| !update.deletes() && !of_files.gates.is_empty()) {
        // A tag may name a blob or a tree, which has no history to judge.
        if cx.git.commit_id(&update.local_id).is_ok_and(|commit| commit.is_some())
            || !update.remote_ref.starts_with("refs/tags/")
        {
            findings.extend(judge.range(&update.local_id, &known)?);
            known.push(&update.local_id);
        }
    }
    Ok(findings)
}

/// pre-commit and prek keep git's lines to themselves, and pass the first update in variables.
fn from_pre_commit(git: &Git) -> Result<Option<RefUpdate>> {
    let (Some(local_ref), Some(remote_ref)) =
        (env::var("PRE_COMMIT_LOCAL_BRANCH"), env::var("PRE_COMMIT_REMOTE_BRANCH"))
    else {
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
    Ok(Some(RefUpdate { local_ref, local_id, remote_ref, remote_id, first_push: false }))
}

/// Told without the network: a local remote is asked, and another is empty when nothing was ever fetched from it.
fn remote_is_empty(git: &Git, args: &[String]) -> Result<bool> {
    let given = |index: usize, variable: &str| args.get(index).cloned().or_else(|| env::var(variable));
    let (Some(name), Some(url)) = (given(0, "PRE_COMMIT_REMOTE_NAME"), given(1, "PRE_COMMIT_REMOTE_URL")) else {
        return Ok(false);
    };
    if git.root.join(Path::new(url.trim_start_matches("file://"))).is_dir() {
        return Ok(Git::at(&git.root).text(&["ls-remote", "--heads", "--", &url])?.is_empty());
    }
    let tracking = if name == url { "refs/remotes".to_owned() } else { format!("refs/remotes/{name}") };
    Ok(git.text(&["for-each-ref", "--count=1", &tracking])?.is_empty())
}
