//! The engine: a plan and an event in, findings out. It decides nothing else; that is `enforce`'s work.

mod excerpt;
mod files;
mod finding;
mod waivers;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result, ensure};

use crate::check::{Check, Context, Event, Hits};
use crate::checks::{self, settle};
use crate::model::{Finding, ITSELF, Point, Verdict};
use crate::plan::{Gate, Part, Plan, Trait};
use crate::shell::CommandLine;
use crate::util::paths;
use crate::util::version::TooNew;
pub use files::in_scope;
pub use finding::fault;

/// A stored plan, with the gates of an earlier release brought up to date.
pub fn read_plan(dir: &Path, script_root: &Path, part: Part) -> Result<Plan> {
    let mut plan = Plan::stored(dir, script_root, part)?;
    plan.gates.iter_mut().for_each(settle::upgrade);
    Ok(plan)
}

/// The plan that `sync` installed in a repository.
pub fn installed_plan(root: &Path, part: Part) -> Result<Plan> {
    read_plan(&root.join(paths::COMPILED), root, part).map_err(|cause| {
        if cause.is::<TooNew>() {
            cause
        } else {
            let advice = crate::git::Git::at(root).missing_files();
            cause.context(
                advice.unwrap_or_else(|| "run `chock sync` to compile the policies again".into()),
            )
        }
    })
}

pub const UNTRUSTED: &str = "its script came with this clone, so it was not run; if you trust this repository, run `chock sync`";

/// A gate, and its check once the params are parsed, so that a long run compiles each pattern only once.
struct Loaded {
    gate: Gate,
    check: OnceLock<Box<dyn Check>>,
}

/// A plan that is ready to judge. Copies share their loaded checks.
#[derive(Clone)]
pub struct Engine {
    gates: Vec<Arc<Loaded>>,
    script_root: Arc<Path>,
    /// The plan is the machine's rather than a repository's.
    pub is_global: bool,
}

impl From<Plan> for Engine {
    fn from(plan: Plan) -> Self {
        let gates = plan.gates.into_iter().map(|gate| {
            Arc::new(Loaded {
                gate,
                check: OnceLock::new(),
            })
        });
        Self {
            gates: gates.collect(),
            script_root: plan.script_root.into(),
            is_global: false,
        }
    }
}

impl Engine {
    pub fn at(&self, point: Point) -> impl Iterator<Item = &Gate> {
        self.gates
            .iter()
            .map(|loaded| &loaded.gate)
            .filter(move |gate| gate.runs_at(point))
    }

    pub fn has_policy(&self, id: &str) -> bool {
        self.gates.iter().any(|loaded| loaded.gate.policy == id)
    }

    pub fn has(&self, point: Point) -> bool {
        self.at(point).next().is_some()
    }

    pub fn only(&self, keep: impl Fn(&Gate) -> bool) -> Self {
        let gates = self
            .gates
            .iter()
            .filter(|loaded| keep(&loaded.gate))
            .cloned()
            .collect();
        Self {
            gates,
            script_root: Arc::clone(&self.script_root),
            is_global: self.is_global,
        }
    }

    /// Every finding of every gate that runs at the context's point. A gate that cannot judge gives a fault.
    pub fn judge(&self, event: Event, cx: &Context) -> Vec<Finding> {
        let cx = &cx.with_scripts_in(&self.script_root);
        let mut findings = Vec::new();
        for loaded in self
            .gates
            .iter()
            .filter(|loaded| loaded.gate.runs_at(cx.point) && loaded.gate.takes(event.input()))
        {
            let gate = &loaded.gate;
            let may_run = cx.runs_scripts || self.is_global || !gate.is(Trait::RunsScript);
            let found = if may_run {
                loaded.judge(event, cx)
            } else {
                Err(anyhow::anyhow!(UNTRUSTED))
            }
            .unwrap_or_else(|cause| vec![finding::of_error(gate, &cause)]);
            findings.extend(
                found
                    .into_iter()
                    .map(|finding| completed(finding, gate, event)),
            );
        }
        if let Event::Command(line) = event {
            findings.extend(self.unread(line, cx.point));
        }
        findings
            .iter_mut()
            .for_each(|finding| finding.is_global = self.is_global);
        finding::without_repeats(findings)
    }

    /// A line that passed a limit of the shell model may hide anything from the guards that rely on that model.
    fn unread(&self, line: &CommandLine, point: Point) -> Option<Finding> {
        let why = line.unread?;
        let blind: Vec<&Gate> = self
            .at(point)
            .filter(|gate| !gate.is(Trait::RunsScript))
            .collect();
        let strictest = blind.iter().max_by_key(|gate| gate.action)?;
        let others = if blind.len() > 1 {
            " and the other guards"
        } else {
            ""
        };
        Some(Finding {
            policy: ITSELF.into(),
            rule: "unreadable-command".into(),
            action: strictest.action.min(Verdict::Ask),
            detail: format!(
                "{}{others} could not read the whole line: {why}",
                strictest.policy
            ),
            message: "Split it into simpler commands.".into(),
            ..Finding::default()
        })
    }
}

/// Adds what only the gate and the event can tell.
fn completed(mut finding: Finding, gate: &Gate, event: Event) -> Finding {
    /// A longer line is covered by no exception for a command.
    const MAX_COMMANDS: usize = 64;
    finding.follows_rollout = follows_rollout(gate, event, &finding);
    finding.floor = gate.floor;
    if let Some(level) = gate.rollout.filter(|_| finding.is_liftable()) {
        finding.cap(level.ceiling());
    }
    match event {
        Event::Command(line)
            if finding.cause.commands.is_empty() && line.commands.len() <= MAX_COMMANDS =>
        {
            finding.cause =
                crate::check::cause_of(line.commands.iter().filter(|command| !command.launches));
        }
        Event::Access(access) => finding.cause.paths = vec![access.path.clone()],
        _ => {}
    }
    finding
}

fn follows_rollout(gate: &Gate, event: Event, finding: &Finding) -> bool {
    let by_gate = matches!(event, Event::Files(_))
        || (matches!(event, Event::Push(_)) && !gate.is(Trait::RunsScript))
        || gate.is(Trait::FollowsRollout)
        || (gate.is(Trait::AsksFollowRollout) && finding.action == Verdict::Ask);
    by_gate && finding.rule != finding::COULD_NOT_JUDGE
}

impl Loaded {
    fn check(&self) -> Result<&dyn Check> {
        if let Some(check) = self.check.get() {
            return Ok(&**check);
        }
        let Gate {
            check: name,
            params_version,
            policy,
            ..
        } = &self.gate;
        let registered = checks::named(name)
            .with_context(|| format!("this chock has no check named `{name}`; upgrade it"))?;
        let meta = (registered.meta)();
        ensure!(
            *params_version <= meta.params_version,
            TooNew(format!("the compiled gate of {policy}"))
        );
        let check = (registered.load)(self.gate.params_text())
            .context("the compiled plan does not fit this chock; run `chock sync`")?;
        Ok(&**self.check.get_or_init(|| check))
    }

    fn judge(&self, event: Event, cx: &Context) -> Result<Vec<Finding>> {
        let gate = &self.gate;
        let hits: Hits = match event {
            Event::Files(changes) => return files::judge(self, changes, cx),
            Event::ToolCall(call) if !gate.tools.is_empty() && !gate.tools.matches(&call.tool) => {
                Ok(Vec::new())
            }
            Event::Command(line) => self.check()?.command(line, cx),
            Event::Commit(branch) => self.check()?.commit(branch, cx),
            Event::CommitMessage(message) => self.check()?.commit_message(message, cx),
            Event::Push(updates) => self.check()?.push(updates, cx),
            Event::ToolCall(call) => self.check()?.tool_call(call, cx),
            Event::Access(access) => self.check()?.access(access, cx),
            Event::Text(role, text) => self.check()?.text(role, text, cx),
        };
        finding::from_hits(gate, hits?)
    }
}
