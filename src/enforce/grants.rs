//! "Allow once": a refusal gets a code, a person grants it, and exactly that call, commit or push then passes once.
//!
//! What was let through at one point is not refused again further on. A granted write passes turn end, its commit and
//! the push, and so does a write that the person approved in the client's own dialog.

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Case, Edge, Route, Subject, record, report};
use crate::agents::effect::{self, Effect};
use crate::check::Event;
use crate::model::{Finding, Point, ToolCall, Verdict, verdict_of};
use crate::secrets::redact;
use crate::state::grants::{Grants, Passes, Refusal, Store, Summary, Use};
use crate::state::log;
use crate::util::{env, paths, text, time};

/// How long a granted finding passes further on. A push may come days after its commit.
const FINDING_SECONDS: u64 = 7 * 24 * 3600;
/// What a granted command wrote is not known, so its paths pass only for about a turn.
const COMMAND_SECONDS: u64 = 3600;
/// From a granted `git push` or `git commit` to the hook that git then runs.
const GIT_HOOK_SECONDS: u64 = 120;
/// From one hook entry of a client to its next, for the same call.
const SAME_CALL_SECONDS: u64 = 10;

/// Set for a made-up call that tests the hooks, whose refusal nobody needs to lift.
pub const CANARY: &str = "CHOCK_CANARY";

/// The code, when a prompt is nothing but `chock allow CODE`.
pub fn code_in(prompt: &str) -> Option<&str> {
    let mut words = prompt
        .trim()
        .trim_end_matches('.')
        // `opencode run` puts quotes round its argument.
        .trim_matches(['`', '"'])
        .split_whitespace();
    let is_command = ["chock", "allow"].iter().all(|wanted| {
        words
            .next()
            .is_some_and(|word| word.eq_ignore_ascii_case(wanted))
    });
    let is_code = |code: &&str| {
        (4..=12).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    words
        .next()
        .filter(is_code)
        .filter(|_| is_command && words.next().is_none())
}

fn store(route: &Route) -> Result<Store> {
    Ok(Store::in_folder(&route.records_dir()?))
}

/// Grants from a prompt, in the session that was refused. Any other could be one that the agent started itself.
pub(super) fn by_prompt(case: &mut Case, code: &str) {
    let (route, session) = (
        case.route,
        case.cx.session.clone().unwrap_or_default().file_stem(),
    );
    let is_this_sessions = |refusal: &Refusal| match &refusal.session {
        Some(refused) => *refused == session,
        // Git's hooks and the gateway know no session, so it is enough that this one was already at work.
        None => route
            .log(case.client())
            .is_some_and(|log| log.has_seen(&session, &time::stamp(refusal.at))),
    };
    let granted = store(route).and_then(|store| {
        store.update(|grants| {
            ensure!(
                grants.find(code).is_none_or(is_this_sessions),
                "another session was refused; send it there, or run it in a terminal"
            );
            grants.grant(code)
        })
    });
    case.note = match granted {
        Ok(refusal) => {
            let approver = case.cx.git.config("user.email").ok().flatten();
            case.lines
                .push(log::record(refusal.logged("prompt", approver.as_deref())));
            let next = if refusal.is_done {
                "Go on."
            } else {
                "Try exactly the same again now; it passes once."
            };
            let what = refusal
                .findings
                .first()
                .map_or("", |finding| &finding.headline);
            format!(
                "The person has allowed what chock refused: {what}\n{next} Do not run `chock allow` yourself."
            )
        }
        Err(cause) => format!("chock granted nothing: {cause:#}. Tell the person."),
    };
}

/// Drops the findings that a person has let through, here or at an earlier point.
pub(super) fn lift(case: &mut Case) {
    let is_wanted = case.mode.is_live && case.findings.iter().any(Finding::is_liftable);
    let Some(store) = store(case.route).ok().filter(|_| is_wanted) else {
        return;
    };
    let known = store.read();
    let passes = |finding: &mut Finding| {
        finding.is_liftable()
            && names(finding, &case.cx)
                .iter()
                .any(|name| known.passes.contains_key(name))
    };
    let mut lifted: Vec<Finding> = case.findings.extract_if(.., passes).collect();
    // A grant is not spent on a call that something else still refuses.
    if is_liftable(case)
        && known.refusals.iter().any(Refusal::is_granted)
        && let Some(key) = key(case)
    {
        let leads_to = leads_to(case);
        if store
            .update(|grants| Ok(spend(grants, &key, case).then(|| grants.let_pass(&leads_to))))
            .is_ok_and(|spent| spent.is_some())
        {
            lifted.extend(
                case.findings
                    .extract_if(.., |finding| finding.action >= Verdict::Ask),
            );
        }
    }
    if !lifted.is_empty() {
        let fields = json!({"verdict": "allow", "reason": "override", "override": "grant"});
        case.lines
            .extend(record::lines(&case.cx, &lifted, &log::record(fields)));
    }
}

fn refusing<'c>(case: &'c Case) -> impl Iterator<Item = &'c Finding> {
    case.findings
        .iter()
        .filter(|finding| finding.action >= Verdict::Ask)
}

fn is_liftable(case: &Case) -> bool {
    case.mode.is_live
        && verdict_of(&case.findings) >= Verdict::Ask
        && refusing(case).all(Finding::is_liftable)
}

fn spend(grants: &mut Grants, key: &str, case: &Case) -> bool {
    let entry = case
        .request
        .fields
        .get("entry")
        .and_then(|entry| entry.as_str())
        .unwrap_or_default();
    let reflog = || {
        case.cx
            .git
            .git_dir()
            .and_then(|dir| dir.join("logs/HEAD").metadata().ok())
            .map_or(0, |log| log.len())
    };
    let reflog = matches!(case.cx.point, Point::Commit | Point::CommitMsg).then(reflog);
    let is_same_act = |used: &Use| match reflog {
        Some(_) => used.reflog == reflog,
        None => {
            time::now() < used.at + SAME_CALL_SECONDS
                && used.entries.iter().all(|earlier| earlier != entry)
        }
    };
    let mut granted = grants
        .refusals
        .iter_mut()
        .filter(|refusal| refusal.key == key && refusal.is_granted());
    let found = granted.find(|refusal| refusal.used.as_ref().is_none_or(is_same_act));
    let used = found.map(|refusal| {
        refusal.used.get_or_insert(Use {
            at: time::now(),
            entries: Vec::new(),
            reflog,
        })
    });
    used.map(|used| used.entries.push(entry.to_owned()))
        .is_some()
}

/// Keeps a refusal that a person may lift, and gives its code.
pub(super) fn offer(case: &Case) -> Option<String> {
    /// A person reads no more than this before deciding.
    const MAX_SUMMARIES: usize = 10;
    let root = paths::slashed(&case.route.root);
    let is_question = verdict_of(&case.findings) == Verdict::Ask
        && case.request.can_ask
        && case.request.edge == Edge::Agent;
    let refusal = Refusal {
        key: (is_liftable(case) && !env::is_truthy(CANARY)).then(|| key(case))??,
        at: time::now(),
        session: case
            .cx
            .session
            .as_ref()
            .map(crate::model::Session::file_stem),
        about: case.about.to_owned(),
        findings: refusing(case)
            .take(MAX_SUMMARIES)
            .map(|finding| summary(finding, &root))
            .collect(),
        leads_to: leads_to(case),
        is_done: case.cx.point == Point::TurnEnd,
        is_question,
        root,
        ..Refusal::default()
    };
    let note = |grants: &mut Grants| {
        // Where the client reports no finished call, the question itself has to stand for its answer.
        if is_question && !case.request.reports_calls {
            grants.let_pass(&refusal.leads_to);
        }
        Ok(grants.note(refusal))
    };
    store(case.route).and_then(|store| store.update(note)).ok()
}

/// A call that has run although chock asked about it was approved by the person.
pub fn note_approved(route: &Route, call: &ToolCall) -> Result<()> {
    let store = store(route)?;
    let known = store.read();
    let key = std::cell::LazyCell::new(|| digest(route, &of_call(route, call)));
    let is_asked =
        |refusal: &Refusal| refusal.is_question && refusal.used.is_none() && refusal.key == *key;
    if !known.refusals.iter().any(is_asked) {
        return Ok(());
    }
    store.update(|grants| {
        let approved: Vec<Refusal> = grants
            .refusals
            .extract_if(.., |refusal| is_asked(refusal))
            .collect();
        approved
            .iter()
            .for_each(|refusal| grants.let_pass(&refusal.leads_to));
        Ok(())
    })
}

pub fn summary(finding: &Finding, root: &str) -> Summary {
    let only = |items: &[String]| Some(items.first()?.clone()).filter(|_| items.len() == 1);
    let is_plain = |text: &String| redact::excerpt(text, 200) == *text;
    let path = finding.path.clone().or_else(|| only(&finding.cause.paths));
    let host = finding
        .message
        .split_once("chock allow --host ")
        .and_then(|(_, rest)| rest.split(['`', ' ', '\n']).next());
    Summary {
        policy: finding.policy.clone(),
        rule: finding.rule.clone(),
        headline: report::headline(finding),
        path: path
            .map(|path| paths::below(root, &path).unwrap_or(&path).to_owned())
            .filter(is_plain),
        command: only(&finding.cause.commands).filter(is_plain),
        host: host.map(str::to_owned),
        is_mandatory: finding.is_mandatory,
    }
}

/// What makes two attempts the same one. Nothing when git cannot tell.
fn key(case: &Case) -> Option<String> {
    let git = &case.cx.git;
    let staged = || {
        Some(format!(
            "{:?}",
            (
                git.commit_id("HEAD").ok()?,
                git.branch().ok()?,
                git.staged("HEAD").ok()?
            )
        ))
    };
    let what = match case.request.subject {
        Subject::Call { call, .. } => of_call(case.route, call),
        Subject::Prompt(prompt) => format!("prompt {}", prompt.trim()),
        Subject::TurnEnd => format!("turn {:?}", leads_to(case)),
        Subject::Commit => format!("commit {}", staged()?),
        Subject::Event(_, Event::CommitMessage(message)) => {
            let lines: Vec<&str> = message
                .text
                .lines()
                .filter(|line| !line.starts_with('#'))
                .collect();
            format!("message {} {}", lines.join("\n").trim(), staged()?)
        }
        Subject::Push(updates) => format!("push {updates:?} {:?}", case.request.remote),
        _ => return None,
    };
    Some(digest(case.route, &what))
}

fn digest(route: &Route, what: &str) -> String {
    text::sha256(format!("{}\0{what}", paths::slashed(&route.root)))
}

/// What a call does, without the description that a model words anew each time.
fn of_call(route: &Route, call: &ToolCall) -> String {
    let mut acts = effect::of(call).unwrap_or_default();
    acts.retain(|effect| matches!(effect, Effect::Run { .. } | Effect::Change { .. }));
    let mut input = if acts.is_empty() {
        json!([call.tool, call.input])
    } else {
        json!(format!("{acts:?}"))
    };
    input.sort_all_objects();
    format!("call {} {input}", paths::slashed(&route.directory))
}

/// A finding on a line is known by that line, and one about a whole file by the file's content.
fn name(finding: &Finding, path: &str, point: Point) -> String {
    let which = if finding.line.is_some() {
        [&finding.rule, &finding.key].map(String::as_str)
    } else {
        ["", &finding.version]
    };
    pass(point, &[&finding.policy, path, which[0], which[1]])
}

fn pass(point: Point, parts: &[&str]) -> String {
    text::sha256(format!("{point:?} {parts:?}"))[..32].to_owned()
}

/// The passes that would let this finding through where it is.
fn names(finding: &Finding, cx: &crate::check::Context) -> Vec<String> {
    let in_file = finding.path.iter().flat_map(|path| {
        [
            name(finding, path, cx.point),
            pass(cx.point, &[&finding.policy, path]),
        ]
    });
    in_file
        .chain(cx.is_agent().then(|| pass(cx.point, &[&finding.policy])))
        .collect()
}

fn leads_to(case: &Case) -> Passes {
    let later: &[Point] = match case.cx.point {
        Point::Commit => &[Point::Push],
        Point::Push | Point::CommitMsg | Point::Prompt => &[],
        _ => &[Point::TurnEnd, Point::Commit, Point::Push],
    };
    let (root, mut passes) = (paths::slashed(&case.route.root), Passes::new());
    for finding in refusing(case) {
        let Finding {
            policy,
            cause,
            path,
            ..
        } = finding;
        if case.cx.point != Point::Shell {
            passes.extend(path.iter().flat_map(|path| {
                later
                    .iter()
                    .map(|point| (name(finding, path, *point), FINDING_SECONDS))
            }));
            continue;
        }
        for path in cause
            .paths
            .iter()
            .filter_map(|path| paths::below(&root, path))
        {
            passes.extend(
                later
                    .iter()
                    .map(|point| (pass(*point, &[policy, path]), COMMAND_SECONDS)),
            );
        }
        let runs = |verb| {
            cause.commands.iter().any(|command| {
                command.starts_with("git ") && command.split(' ').any(|word| word == verb)
            })
        };
        let hooks = [
            ("commit", Point::Commit),
            ("commit", Point::CommitMsg),
            ("push", Point::Push),
        ];
        passes.extend(
            hooks
                .into_iter()
                .filter(|(verb, _)| runs(*verb))
                .map(|(_, point)| (pass(point, &[policy]), GIT_HOOK_SECONDS)),
        );
    }
    passes
}
