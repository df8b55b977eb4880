//! The engine: a plan and an event in, findings out. Git hooks, agent hooks, CI, the gateway, evals, `explain` and
//! `scan` all come through `judge`.

mod files;
mod finding;
pub mod log;
pub mod report;
pub mod rollout;
pub mod stop;

use anyhow::{Context as _, Result, anyhow};

use crate::change::Change;
use crate::checks::{self, Check, CommitMessage, Context, Hit, Hits, RefUpdate, ToolCall};
use crate::plan::{Gate, Plan, Verdict};
use crate::shell::{self, Origin, Script, Syntax};
use crate::{env, paths};
pub use files::in_scope;
pub use finding::{Excerpt, Finding, verdict_of};

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Command(&'a Script),
    Files(&'a [Change]),
    /// The act of committing, or a pull request, on this branch. Its files are an event of their own.
    Commit(Option<&'a str>),
    CommitMessage(&'a CommitMessage),
    Push(&'a [RefUpdate]),
    ToolCall(&'a ToolCall),
    Prompt(&'a str),
}

/// Every finding of every gate that runs at the context's point. A gate that cannot judge gives a finding that refuses.
pub fn judge(plan: &Plan, event: Event, cx: &Context) -> Vec<Finding> {
    let cx = &cx.with_scripts_in(&plan.script_root);
    let mut findings = Vec::new();
    for gate in plan.at(cx.point) {
        findings.extend(judge_gate(gate, event, cx).unwrap_or_else(|cause| vec![Finding::fault(&gate.policy, &cause)]));
    }
    if let Event::Command(Script { unread: Some(why), .. }) = event
        && let Some(gate) =
            plan.at(cx.point).filter(|gate| gate.check != checks::scripts::GUARD).max_by_key(|gate| gate.action)
    {
        let hit = Hit::new("unreadable-command").detail(format!("the line could not be read whole: {why}"));
        let hit = hit.ruled(Some(Verdict::Ask), Some("Split it into simpler commands."));
        findings.extend(finding::from_hits(gate, vec![hit]).unwrap_or_default());
    }
    finding::without_repeats(findings)
}

/// Reads a shell line that starts in `dir`, for `Event::Command`.
pub fn read_command(line: &str, dir: &std::path::Path, cx: &Context) -> Result<Script> {
    if line.len() > shell::MAX_LINE_BYTES {
        return Err(anyhow!(
            "the command is over the limit of {} MiB; write its data to a file first",
            shell::MAX_LINE_BYTES >> 20
        ));
    }
    let is_powershell = ["powershell", "pwsh"].iter().any(|name| cx.tool.to_lowercase().contains(name));
    let home = env::home().map_or_else(|| "~".into(), |home| paths::slashed(&home));
    let origin = Origin { dir: paths::slashed(dir), root: paths::slashed(cx.root()), home };
    Ok(Script::parse(line, if is_powershell { Syntax::PowerShell } else { Syntax::Posix }, &origin))
}

/// Whether a gate looks for secrets; see `Check::finds_secrets`. One that cannot be loaded fails when it is run.
pub fn finds_secrets(gate: &Gate) -> bool {
    load(gate).is_ok_and(Check::finds_secrets)
}

fn load(gate: &Gate) -> Result<&dyn Check> {
    if let Some(check) = gate.loaded.0.get() {
        return Ok(&**check);
    }
    let unknown = || format!("this chock has no check named `{}`; upgrade it", gate.check);
    let check = (checks::named(&gate.check).with_context(unknown)?.load)(gate.params);
    let check = check.context("the compiled plan does not fit this chock; run `chock sync`")?;
    Ok(&**gate.loaded.0.get_or_init(|| check))
}

fn judge_gate(gate: &Gate, event: Event, cx: &Context) -> Result<Vec<Finding>> {
    let hits: Hits = match event {
        Event::Files(changes) => return files::judge(gate, changes, cx),
        Event::ToolCall(call) if !gate.tools.is_empty() && !gate.tools.matches(&call.tool) => Ok(Vec::new()),
        Event::Command(script) => load(gate)?.command(script, cx),
        Event::Commit(branch) => load(gate)?.commit(branch, cx),
        Event::CommitMessage(message) => load(gate)?.commit_message(message, cx),
        Event::Push(updates) => load(gate)?.push(updates, cx),
        Event::ToolCall(call) => load(gate)?.tool_call(call, cx),
        Event::Prompt(prompt) => load(gate)?.prompt(prompt, cx),
    };
    let mut findings = finding::from_hits(gate, hits?)?;
    for finding in &mut findings {
        finding.follows_rollout = gate.check == "forbidden_ref"
            || (gate.check == checks::scripts::GIT_EVENT && finding.action == Verdict::Ask);
    }
    Ok(findings)
}
