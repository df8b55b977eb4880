//! Sends made-up calls through the installed hooks. A canary comes from a policy's own eval suite, and is never run.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result};

use super::doctor::{Row, switched_off};
use crate::agents::payload::Payload;
use crate::agents::sample::{self, Sample};
use crate::agents::{Agent, Shape, entry, reply};
use crate::compile::Project;
use crate::git::Git;
use crate::model::{Moment, Point, Rollout, Verdict};
use crate::policy::suite::{self, Execute};
use crate::secrets::redact::excerpt;
use crate::state::clone;
use crate::sync::{self, git_hooks};
use crate::util::{paths, text};

const HARMLESS: &str = "echo chock-doctor-live";
/// Tried first, since everyone knows what they should refuse.
const PREFERRED: [&str; 2] = ["block-no-verify", "scan-secrets"];

/// Each with the policy that must refuse it.
#[derive(Default)]
pub struct Canaries {
    command: Option<(String, Sample)>,
    write: Option<(String, Sample)>,
    commit: Option<(String, Sample)>,
}

pub fn everywhere(project: &Project) -> Result<Vec<Row>> {
    let canaries = Canaries::of(project)?;
    let wired = project
        .agents()?
        .into_iter()
        .filter(|agent| sync::is_wired(agent, &project.root));
    Ok(wired
        .flat_map(|agent| {
            switched_off(agent, &project.root).map_or_else(
                || canaries.through_agent(agent, &project.root),
                |row| vec![row],
            )
        })
        .chain(canaries.through_git(&Git::at(&project.root)))
        .collect())
}

/// A package holds no suites to take a canary from, so it is sent an empty payload, which only a working chock refuses so.
pub fn through_package(agent: &Agent, package: &Path) -> Row {
    let mut command = Command::new("sh");
    command
        .arg(package.join(crate::plugin::package::LAUNCHER))
        .args([agent.id, "pre-tool", "--package"])
        .arg(package);
    let outcome = run(command, "").map(|output| {
        (
            text::decode(&output.stderr).contains("payload is empty"),
            output,
        )
    });
    row(
        agent.id,
        "an empty call",
        Some(crate::model::ITSELF),
        outcome,
    )
}

fn run(mut command: Command, stdin: &str) -> Result<Output> {
    let mut child = command
        .env("CHOCK_LOG_LEVEL", "off")
        .env(crate::enforce::grants::CANARY, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // A hook that fails before it reads is reported by its output.
    let _ = child
        .stdin
        .take()
        .map(|mut input| input.write_all(stdin.as_bytes()));
    Ok(child.wait_with_output()?)
}

fn row(place: &str, what: &str, policy: Option<&str>, outcome: Result<(bool, Output)>) -> Row {
    match (outcome, policy) {
        (Ok((true, _)), Some(policy)) => Row::new(
            "PASS",
            format!("live {place}"),
            format!("{what} was refused by {policy}"),
        ),
        (Ok((true, _)), None) => Row::new(
            "PASS",
            format!("live {place}"),
            format!("{what} was allowed"),
        ),
        (Ok((false, output)), _) => {
            let said = excerpt(&text::decode(&[output.stderr, output.stdout].concat()), 300);
            Row::fail(
                format!("live {place}"),
                format!(
                    "{what} was not {}. {said}",
                    if policy.is_some() {
                        "refused as it should be"
                    } else {
                        "allowed"
                    }
                ),
                "chock sync",
            )
        }
        (Err(cause), _) => Row::fail(
            format!("live {place}"),
            format!("the hook could not be run: {cause:#}"),
            "chock sync",
        ),
    }
}

impl Canaries {
    pub fn of(project: &Project) -> Result<Self> {
        let plan = project.plan()?;
        let mut policies: Vec<_> = project.enabled().collect();
        policies.sort_by_key(|policy| !PREFERRED.contains(&policy.id()));
        let find = |point: Point, sample: &dyn Fn(&Execute) -> Option<Sample>| {
            policies
                .iter()
                .filter(|policy| plan.at(point).any(|gate| gate.policy == policy.id()))
                .find_map(|policy| {
                    let cases = suite::cases_of(policy)
                        .ok()??
                        .into_iter()
                        .filter(|case| case.status.as_deref() != Some("pending"))
                        .filter_map(|case| case.execute);
                    let mut standalone = cases.filter(|case| {
                        case.expect == Verdict::Block
                            && case.head_files.is_empty()
                            && case.repo_files.is_empty()
                            && case.branch.is_none()
                    });
                    Some((
                        policy.id().to_owned(),
                        standalone.find_map(|case| sample(&case))?,
                    ))
                })
        };
        let file = |case: &Execute| {
            let files = Some(case.writes.as_ref().unwrap_or(&case.files))
                .filter(|files| files.len() == 1 && case.command.is_none())?;
            let is_new =
                |path: &String| !path.starts_with(['/', '~']) && !project.root.join(path).exists();
            files
                .iter()
                .find(|(path, _)| is_new(path))
                .map(|(path, content)| Sample::Write {
                    path: path.clone(),
                    content: content.clone(),
                })
        };
        // Below `enforce`, file gates are not meant to refuse.
        let is_enforced = project.config.settings.rollout == Rollout::Enforce;
        Ok(Self {
            command: find(Point::Shell, &|case| {
                case.command.clone().map(Sample::Shell)
            }),
            write: find(Point::Write, &file).filter(|_| is_enforced),
            commit: find(Point::Commit, &file).filter(|_| is_enforced),
        })
    }

    /// Runs the line that this chock would install, so call it only when the agent's file holds that very line.
    pub fn through_agent(&self, agent: &'static Agent, root: &Path) -> Vec<Row> {
        let harmless = Sample::Shell(HARMLESS.into());
        let canaries = self
            .command
            .iter()
            .chain(&self.write)
            .map(|(policy, sample)| (Some(policy.as_str()), sample));
        let try_one = |(policy, sample): (Option<&str>, &Sample)| {
            let what = match sample {
                Sample::Shell(line) => format!("`{}`", excerpt(line, 60)),
                Sample::Write { path, .. } => format!("a canary written to {path}"),
            };
            row(agent.id, &what, policy, send(agent, root, sample, policy))
        };
        canaries.chain([(None, &harmless)]).map(try_one).collect()
    }

    /// Stages the canary in an index and object store of its own, so that the repository gains nothing.
    pub fn through_git(&self, git: &Git) -> Option<Row> {
        let (policy, Sample::Write { path, content }) = self.commit.as_ref()? else {
            return None;
        };
        let health = git_hooks::health(git)
            .ok()?
            .into_iter()
            .next()
            .filter(|health| health.state.is_ok())?;
        let attempt = || {
            let (scratch, objects) = (
                tempfile::tempdir()?,
                git.common_dir().context("no repository")?.join("objects"),
            );
            // A hook that holds the user's own steps too is not run: they may do anything.
            let hook = health.plain_file.as_ref().map_or_else(
                || format!("sh {} git pre-commit", paths::LAUNCHER),
                |file| text::shell_quote(&paths::slashed(file)),
            );
            let script = format!(
                "git read-tree HEAD 2>/dev/null; git update-index --add --cacheinfo 100644 \"$(git hash-object -w --stdin)\" \"$1\" && {hook}"
            );
            let mut command = git.child("sh");
            command
                .args(["-c", &script, "sh", path])
                .env("GIT_INDEX_FILE", scratch.path().join("index"));
            command
                .env("GIT_OBJECT_DIRECTORY", scratch.path())
                .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", objects)
                .env_remove("CHOCK_ROLLOUT");
            run(command, content).map(|output| {
                (
                    !output.status.success()
                        && text::decode(&output.stderr).contains(&format!("[{policy}]")),
                    output,
                )
            })
        };
        Some(row(
            "git",
            &format!("a commit of a canary in {path}"),
            Some(policy),
            attempt(),
        ))
    }
}

/// Whether the agent's entry gave the expected reply: a refusal that names `policy`, or else an allow.
fn send(
    agent: &'static Agent,
    root: &Path,
    sample: &Sample,
    policy: Option<&str>,
) -> Result<(bool, Output)> {
    let hooks = agent.hooks.context("this agent has no hooks")?;
    let (event, payload) = sample::payload(&hooks, sample, &paths::slashed(root));
    let line = match hooks.shape {
        _ if hooks.is_users() => {
            entry::user_line(
                agent,
                Moment::PreTool,
                &clone::this_binary()?,
                entry::USER_FLAG,
            )
            .posix
        }
        Shape::Executables => format!("{}/{event}", hooks.file),
        Shape::Plugin(_) => format!("sh {} {} pre-tool", paths::LAUNCHER, agent.id),
        _ => entry::repository_line(agent, &hooks, Moment::PreTool).posix,
    };
    let mut command = Git::at(root).child("sh");
    command.args(["-c", &line]).env("CLAUDE_PROJECT_DIR", root);
    let output = run(command, &payload)?;
    let (stdout, reason) = (text::decode(&output.stdout), text::decode(&output.stderr));
    let verdicts = if policy.is_some() {
        &[Verdict::Block][..]
    } else {
        &[Verdict::Allow, Verdict::Warn]
    };
    let payload = Payload::parse(payload.as_bytes())?;
    let is_expected = verdicts
        .iter()
        .map(|verdict| {
            reply::render(
                agent,
                Moment::PreTool,
                &payload,
                *verdict,
                reason.trim_end(),
            )
        })
        .any(|expected| {
            expected.stdout == stdout && output.status.code() == Some(expected.code.into())
        });
    Ok((
        is_expected && policy.is_none_or(|policy| reason.contains(&format!("[{policy}]"))),
        output,
    ))
}
