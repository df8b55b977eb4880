//! A tool call: decoded once into effects, each of which is judged at its own point.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Case, Edge, Subject, report};
use crate::agents::effect::{self, Effect};
use crate::agents::{self, Quirk, access, typed};
use crate::check::Event;
use crate::model::{
    Access, Actor, Change, File, Point, Reach, Role, ToolCall, Use, Verdict, Word, verdict_of,
};
use crate::plan::{Input, Trait};
use crate::secrets::redact;
use crate::shell::CommandLine;
use crate::state::{log, session_log};
use crate::util::paths;

/// The name that a call's strings are judged under in the gateway.
const ARGUMENTS: &str = "arguments";

pub(super) fn judge(case: &mut Case, call: &ToolCall, is_remote: bool) -> Result<()> {
    let is_gateway = case.request.edge == Edge::Gateway;
    let tool = redact::excerpt(&call.tool, 100);
    case.cx.tool.clone_from(&call.tool);
    case.fields.extend([
        ("tool".to_owned(), tool.as_str().into()),
        ("target".to_owned(), tool.into()),
    ]);
    case.is_judged = true;
    if is_gateway {
        case.cx.point = Point::Gateway;
        case.each_plan(Point::Gateway, |engine, cx| {
            Ok(engine
                .only(|gate| !gate.takes(Input::Files))
                .judge(Event::ToolCall(call), cx))
        })?;
    } else {
        case.event(Point::ToolCall, Event::ToolCall(call))?;
    }
    let mut effects = match effect::of(call) {
        Err(_) if !case.mode.knows_the_tools => effect::of_other(call),
        effects => effects?,
    };
    effects.extend(patches_in_lines(case, &effects)?);
    let lines = judge_all_but_changes(case, &effects)?;
    let changes = effect::changes(
        &effects,
        &case.route.directory,
        &case.route.root,
        !is_remote,
    )?;
    if !changes.is_empty() {
        case.event(
            if is_gateway {
                Point::Gateway
            } else {
                Point::Write
            },
            Event::Files(&changes),
        )?;
    }
    if is_gateway {
        return judge_as_a_file(case, call, changes);
    }
    let (point, target) = match changes.first() {
        Some(change) => (Point::Write, log::file_target(change.path())),
        None if !lines.is_empty() => (Point::Shell, log::command_target(&lines.join("\n"))),
        None => return Ok(()),
    };
    (case.cx.point, case.about) = (point, report::about(point));
    case.fields.insert("target".into(), target.into());
    Ok(())
}

/// The prompt's own text, and the files that it pulls in.
pub(super) fn judge_prompt(case: &mut Case, prompt: &str) -> Result<()> {
    case.event(Point::Prompt, Event::Text(Role::Prompt, prompt))?;
    judge_all_but_changes(case, &access::mentioned(prompt, &case.route.directory)).map(drop)
}

fn folder_of(case: &Case, given: Option<&str>) -> PathBuf {
    let folder = case.route.directory.join(given.unwrap_or_default());
    folder.components().collect()
}

fn patches_in_lines(case: &Case, effects: &[Effect]) -> Result<Vec<Effect>> {
    let mut patches = Vec::new();
    for effect in effects {
        if let Effect::Run { line, directory } = effect
            && typed::may_patch(line)
        {
            let line = case
                .cx
                .read_command(line, &folder_of(case, directory.as_deref()))?;
            patches.extend(typed::patches(&line)?);
        }
    }
    Ok(patches)
}

fn refuse_hidden_input(line: &CommandLine, actor: &Actor) -> Result<()> {
    if let Some(shell) = typed::waiting_shell(line)
        && let Actor::Agent(id) = actor
        && let Ok(agent) = agents::named(id)
        && agent
            .hooks
            .is_some_and(|hooks| hooks.is(Quirk::HidesTypedInput))
    {
        bail!(
            "`{}` would wait for commands, and {} shows no hook what is typed into it; run each command as a call of its own",
            shell.name,
            agent.title
        );
    }
    Ok(())
}

/// Gives the shell lines among the effects.
fn judge_all_but_changes<'e>(case: &mut Case, effects: &'e [Effect]) -> Result<Vec<&'e str>> {
    let (route, mut lines) = (case.route, Vec::new());
    for effect in effects {
        match effect {
            Effect::Run { line, directory } => {
                let directory = folder_of(case, directory.as_deref());
                case.each_plan(Point::Shell, |engine, cx| {
                    let line = cx.read_command(line, &directory)?;
                    refuse_hidden_input(&line, &cx.actor)?;
                    Ok(engine.judge(Event::Command(&line), cx))
                })?;
                lines.push(line.as_str());
            }
            Effect::Access {
                how,
                target,
                search,
            } => {
                let path = if *how == Use::Fetch {
                    target.clone()
                } else {
                    paths::as_given(target, &route.directory)
                };
                let access = Access {
                    how: *how,
                    word: Word {
                        is_glob: *how != Use::Fetch && target.contains('*'),
                        ..Word::literal(target)
                    },
                    path,
                    reach: if search.is_some() {
                        Reach::Tree
                    } else {
                        Reach::Itself
                    },
                    source: None,
                    search: search.clone(),
                };
                case.event(Point::Read, Event::Access(&access))?;
            }
            Effect::Text { role, text } => case.event(Point::Send, Event::Text(*role, text))?,
            Effect::Change { .. } => {}
        }
    }
    Ok(lines)
}

/// The gateway also has the file gates that find secrets look at any call's strings. Other file gates judge only
/// writes, or a search for `eval(` would be refused.
fn judge_as_a_file(case: &mut Case, call: &ToolCall, changes: Vec<Change>) -> Result<()> {
    // Text that an edit quotes from the file, in order to remove it, is not new.
    let baseline = changes
        .into_iter()
        .find_map(|change| change.old)
        .map(|old| File::new(ARGUMENTS, old.text()));
    let change = [Change::new(
        baseline,
        Some(File::new(ARGUMENTS, effect::strings_in(&call.input))),
    )];
    let heard: Vec<String> = case
        .findings
        .iter()
        .map(|finding| finding.policy.clone())
        .collect();
    case.each_plan(Point::Gateway, |engine, cx| {
        let applying = engine.only(|gate| {
            let is_unscoped = gate.paths.is_empty() && gate.files.is_empty();
            let is_for_tool = gate.tools.is_empty() || gate.tools.matches(&call.tool);
            gate.is(Trait::FindsSecrets)
                && is_unscoped
                && is_for_tool
                && !heard.contains(&gate.policy)
        });
        let mut found = applying.judge(Event::Files(&change), cx);
        found.retain(|finding| finding.line.is_some() || finding.is_fault);
        Ok(found)
    })
}

/// Keeps the session's record of calls, where a gate reads it. Like the log, this never changes a verdict.
pub(super) fn note_outcome(case: &Case) {
    if let (Subject::Call { call, .. }, Some(session)) = (case.request.subject, &case.cx.session)
        && case.mode.is_live
        && case.route.reads_session_log(session)
    {
        let outcome = (verdict_of(&case.findings) == Verdict::Block).then_some("blocked");
        let _ = session_log::append(&case.route.root, session, call, "pre", outcome);
    }
}
