//! Sets one case up in a temporary repository and asks the engine about it.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use git2::Repository;

use crate::check::Event;
use crate::enforce::{self, Edge, Request, Route, Source, Subject};
use crate::engine::Engine;
use crate::git::Git;
use crate::model::{
    Actor, Change, CommitMessage, File, Finding, Point, RefUpdate, Session, ToolCall, change,
};
use crate::policy::suite::{Execute, Files};
use crate::state::session_log;
use crate::util::{env, paths};

pub fn findings(case: &Execute, engine: &Engine) -> Result<Vec<Finding>> {
    let point = if case.command.is_some() {
        Point::Shell
    } else {
        case.event.point()
    };
    let points = if point == Point::ToolCall {
        &Point::BEFORE_A_CALL[..]
    } else {
        &[point]
    };
    ensure!(
        points.iter().any(|point| engine.has(*point)),
        "the policy has nothing that runs at this event"
    );
    let folder = tempfile::tempdir()?;
    let root = paths::resolve_links(folder.path());
    let scratch = Scratch::new(&root, case)?;
    let route = Route::new(Source::Given(vec![engine.clone()]), Git::at(&root));
    let session = point.moment().map(|_| Session {
        id: "eval".into(),
        tool_use_id: None,
    });
    let decide = |subject: Subject| {
        let actor = if session.is_some() {
            Actor::Agent("eval".into())
        } else {
            Actor::Person
        };
        enforce::decide(&Request {
            session: session.clone(),
            ..Request::new(Edge::Eval, &route, actor, subject)
        })
        .findings
    };
    let judge = |event: Event| decide(Subject::Event(point, event));
    let call = |call: ToolCall| {
        decide(Subject::Call {
            call: &call,
            is_remote: false,
        })
    };
    Ok(match point {
        Point::Shell => call(ToolCall::shell(
            "Bash",
            case.command.as_deref().unwrap_or_default(),
        )),
        Point::Prompt => decide(Subject::Prompt(
            case.prompt
                .as_deref()
                .context("this case needs a `prompt`")?,
        )),
        Point::Result => decide(Subject::Result {
            call: &ToolCall::shell("Bash", ""),
            result: case.result.as_ref().context("this case needs a `result`")?,
        }),
        Point::ToolCall => call(replay_session(
            case,
            &root,
            &session.clone().unwrap_or_default(),
        )?),
        Point::CommitMsg => {
            let message = CommitMessage {
                text: case
                    .message
                    .clone()
                    .context("this case needs a `message`")?,
                file: root.join(".git/COMMIT_EDITMSG"),
            };
            std::fs::write(&message.file, &message.text)?;
            judge(Event::CommitMessage(&message))
        }
        Point::Write => judge(Event::Files(&changes(
            case,
            &[&case.repo_files, &case.head_files],
        )?)),
        Point::TurnEnd => {
            scratch.write(case.writes.as_ref().unwrap_or(&case.files), &case.deletes)?;
            judge(Event::Files(&changes(case, &[&case.head_files])?))
        }
        _ => {
            scratch.stage(&case.files, &case.deletes)?;
            let act = if point == Point::Push {
                judge(Event::Push(&scratch.updates(case)?))
            } else {
                judge(Event::Commit(Some(scratch.branch)))
            };
            [
                act,
                judge(Event::Files(&changes(case, &[&case.head_files])?)),
            ]
            .concat()
        }
    })
}

/// The case's files against the first of `baselines` that has each.
fn changes(case: &Execute, baselines: &[&Files]) -> Result<Vec<Change>> {
    let home = paths::slashed(&env::home().context("there is no home folder")?);
    let file = |path: &str, text: &str| {
        File::new(
            path.strip_prefix("~/")
                .map_or_else(|| path.to_owned(), |rest| paths::join(&home, rest)),
            text,
        )
    };
    let before = |path: &str| {
        baselines
            .iter()
            .find_map(|files| files.get(path))
            .map(|text| file(path, text))
    };
    let written = case
        .writes
        .as_ref()
        .unwrap_or(&case.files)
        .iter()
        .map(|(path, text)| {
            let without_edit = || {
                case.added
                    .get(path)
                    .map(|added| file(path, &text.replacen(added.as_str(), "", 1)))
            };
            Change::new(before(path).or_else(without_edit), Some(file(path, text)))
        });
    Ok(change::pair_renames(
        written
            .chain(
                case.deletes
                    .iter()
                    .map(|path| Change::new(before(path), None)),
            )
            .collect(),
    ))
}

/// Logs all the calls but the last, and gives that one.
fn replay_session(case: &Execute, root: &Path, session: &Session) -> Result<ToolCall> {
    let call = |call: &crate::policy::suite::Call| ToolCall {
        tool: call.tool.clone(),
        input: call.input.clone(),
    };
    let (last, earlier) = case.calls.split_last().context("this case needs `calls`")?;

    for past in earlier {
        session_log::append(root, session, &call(past), "pre", None)?;
        session_log::append(
            root,
            session,
            &call(past),
            "post",
            Some(if past.failed { "error" } else { "ok" }),
        )?;
    }
    Ok(call(last))
}

/// Built in process, since a suite has hundreds of cases and each would otherwise start git several times.
struct Scratch<'a> {
    root: &'a Path,
    branch: &'a str,
    repository: Repository,
}

impl<'a> Scratch<'a> {
    fn new(root: &'a Path, case: &'a Execute) -> Result<Self> {
        let branch = case.branch.as_deref().unwrap_or("main");
        let mut options = git2::RepositoryInitOptions::new();
        let scratch = Self {
            root,
            branch,
            repository: Repository::init_opts(
                root,
                options.initial_head(branch)?.external_template(false),
            )?,
        };
        if case.command.is_none() || !case.head_files.is_empty() {
            scratch.stage(&case.head_files, &[])?;
            scratch.commit()?;
        }
        scratch.write(&case.repo_files, &[])?;
        Ok(scratch)
    }

    fn write(&self, files: &Files, deletes: &[String]) -> Result<()> {
        for path in files.keys().chain(deletes) {
            let stays_inside =
                paths::join("", path) == *path && !paths::is_absolute(path) && !path.contains('\\');
            let first = path.split('/').next().unwrap_or_default();
            ensure!(
                stays_inside && first != ".." && !first.eq_ignore_ascii_case(".git"),
                "`{path}` is not a plain path inside the case's repository"
            );
        }
        let pack = crate::policy::Pack(
            files
                .iter()
                .map(|(path, text)| (path.clone(), text.clone().into_bytes()))
                .collect(),
        );
        pack.write_to(self.root)?;
        // Some gates refuse a list that others can write, which must not depend on the user's umask.
        #[cfg(unix)]
        for path in files.keys() {
            std::fs::set_permissions(
                self.root.join(path),
                std::os::unix::fs::PermissionsExt::from_mode(0o644),
            )?;
        }
        deletes
            .iter()
            .try_for_each(|path| crate::util::private::remove(&self.root.join(path)))
    }

    fn stage(&self, files: &Files, deletes: &[String]) -> Result<()> {
        self.write(files, deletes)?;
        let mut index = self.repository.index()?;
        files
            .keys()
            .try_for_each(|path| index.add_path(Path::new(path)))?;
        deletes
            .iter()
            .try_for_each(|path| index.remove_path(Path::new(path)))?;
        Ok(index.write()?)
    }

    fn commit(&self) -> Result<git2::Oid> {
        let tree = self
            .repository
            .find_tree(self.repository.index()?.write_tree()?)?;
        let author = git2::Signature::now("eval", "eval@example.invalid")?;
        let parent = self
            .repository
            .head()
            .and_then(|head| head.peel_to_commit())
            .ok();
        Ok(self.repository.commit(
            Some("HEAD"),
            &author,
            &author,
            "eval",
            &tree,
            &parent.iter().collect::<Vec<_>>(),
        )?)
    }

    /// Commits the staged change, and pushes it in the ways that the case lists.
    fn updates(&self, case: &Execute) -> Result<Vec<RefUpdate>> {
        let (base, head) = (
            self.repository.refname_to_id("HEAD")?.to_string(),
            self.commit()?.to_string(),
        );
        let own = (case.push_refs.is_empty() && case.stdin.is_empty())
            .then(|| format!("refs/heads/{}", self.branch));
        let listed = case
            .push_refs
            .iter()
            .chain(&own)
            .map(|remote| format!("refs/heads/{} {head} {remote} {base}", self.branch));
        let raw = case
            .stdin
            .iter()
            .map(|line| line.replace("{head}", &head).replace("{base}", &base));
        Ok(listed
            .chain(raw)
            .filter_map(|line| RefUpdate::parse(&line))
            .collect())
    }
}
