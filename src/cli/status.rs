//! `chock status`: what is enforced where, by the installed plan and the real wiring rather than by the config's wishes.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::{Exit, Refusal, Repo, log, out, registry};
use crate::agents::{Agent, Hooks};
use crate::check::Context;
use crate::compile::{Project, coverage};
use crate::enforce::rollout;
use crate::git::Git;
use crate::model::{Actor, Point, Rollout, Verdict};
use crate::plan::{Part, Plan, Trait};
use crate::policy::catalog;
use crate::policy::config::Config;
use crate::state::halt;
use crate::sync::{self, git_hooks, workflow};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Section {
    Policies,
    Registry,
    Log,
}

#[derive(Args)]
pub struct Status {
    /// Which sections [default: policies]
    #[arg(long, value_delimiter = ',', value_name = "SECTIONS")]
    only: Vec<Section>,
    #[command(flatten)]
    repo: Repo,
    #[command(flatten)]
    log: log::View,
}

impl Status {
    pub fn run(self) -> Result<Exit> {
        let root = self.repo.root()?;
        let sections = if self.only.is_empty() {
            vec![if self.log.is_asked_for() {
                Section::Log
            } else {
                Section::Policies
            }]
        } else {
            self.only
        };
        ensure!(
            !self.log.is_for_programs() || sections == [Section::Log],
            Refusal(
                "--json and --format go with --only log; `chock doctor --json` covers the wiring"
                    .into()
            )
        );
        if !self.log.is_for_programs() {
            headlines(&root);
        }
        let mut exit = Exit::Success;
        for section in sections {
            match section {
                Section::Policies => match Project::load(&root) {
                    Ok(project) => details(&project)?,
                    Err(cause) => last_compiled(&root, &cause),
                },
                Section::Registry => registry::list(&Project::load(&root)?, None),
                Section::Log => exit = self.log.run(&root)?,
            }
        }
        Ok(exit)
    }
}

fn headlines(root: &Path) {
    for stop in halt::holding(root) {
        say!("{}: {}", out::tag("STOPPED"), stop.summary());
    }
    let level = Config::on_disk_or_strictest(root).settings.rollout;
    if level < Rollout::Enforce {
        say!(
            "{}: {}. File and branch gates do not block. Agents are held to the level in HEAD where that is stricter.",
            out::tag("ROLLOUT"),
            level.as_str()
        );
    }
}

fn installed_plan(root: &Path) -> Plan {
    let parts = Part::ALL
        .iter()
        .filter_map(|part| crate::engine::installed_plan(root, *part).ok());
    parts
        .reduce(|first, second| Plan {
            gates: [first.gates, second.gates].concat(),
            ..first
        })
        .unwrap_or_default()
}

fn last_compiled(root: &Path, cause: &anyhow::Error) {
    out::warn(&format!("{cause:#}"));
    let ids: BTreeSet<String> = installed_plan(root)
        .gates
        .into_iter()
        .map(|gate| gate.policy)
        .collect();
    let ids = if ids.is_empty() {
        "nothing".into()
    } else {
        Vec::from_iter(ids).join(", ")
    };
    say!(
        "The policies cannot be read. Hooks keep to what was last compiled: {}.",
        crate::util::text::printable(&ids)
    );
}

/// What is really in place in this clone.
struct Wiring {
    plan: Plan,
    /// The most that file and branch gates do to a person's commit, and to an agent.
    ceiling: Verdict,
    agents_ceiling: Verdict,
    has_git_hooks: bool,
    has_workflow: bool,
    agents: Vec<(&'static Agent, Option<Hooks>)>,
}

impl Wiring {
    fn of(project: &Project) -> Result<Self> {
        let root = &project.root;
        let as_agent = Context::new(Git::at(root), Point::Write, Actor::Agent(String::new()));
        Ok(Self {
            plan: installed_plan(root),
            ceiling: project.config.settings.rollout.ceiling(),
            agents_ceiling: rollout::in_force(&as_agent).ceiling(),
            has_git_hooks: git_hooks::health(&Git::at(root))?
                .iter()
                .all(|health| health.state.is_ok()),
            has_workflow: workflow::is_installed(root),
            agents: project
                .agents()?
                .into_iter()
                .map(|agent| {
                    (
                        agent,
                        agent.hooks.filter(|_| {
                            sync::is_wired(agent, root) && sync::switched_off(agent, root).is_none()
                        }),
                    )
                })
                .collect(),
        })
    }

    fn ceiling_at(&self, point: Point) -> Verdict {
        match point {
            Point::Write => self.agents_ceiling,
            Point::TurnEnd if self.agents_ceiling < Verdict::Block => Verdict::Warn,
            Point::Commit | Point::Push | Point::Ci => self.ceiling,
            _ => Verdict::Block,
        }
    }

    fn cell(&self, id: &str, points: &[Point], is_wired: bool) -> String {
        match coverage::strictest(&self.plan, id, points).min(self.ceiling_at(points[0])) {
            Verdict::Allow => "-",
            _ if !is_wired => "not wired",
            Verdict::Ask if points == [Point::Ci] || points == [Point::TurnEnd] => "warns",
            verdict => coverage::label(verdict),
        }
        .into()
    }

    fn git_cells(&self, id: &str) -> [String; 3] {
        [
            self.cell(id, &[Point::Commit, Point::CommitMsg], self.has_git_hooks),
            self.cell(id, &[Point::Push], self.has_git_hooks),
            self.cell(id, &[Point::Ci], self.has_workflow),
        ]
    }
}

const NOTHING: &str =
    "No policy is installed, so nothing is enforced. Start with `chock add --preset recommended`.";

/// One table for all agents, as `init` ends with.
pub fn overview(project: &Project) -> Result<()> {
    if project.policies.is_empty() {
        say!("{NOTHING}");
        return Ok(());
    }
    let wiring = Wiring::of(project)?;
    let has_agent = wiring.agents.iter().any(|(_, hooks)| hooks.is_some());
    let row = |id: &str| {
        let in_agent = [Point::Shell, Point::Write, Point::TurnEnd]
            .map(|point| wiring.cell(id, &[point], has_agent));
        std::iter::once(id.to_owned())
            .chain(in_agent)
            .chain(wiring.git_cells(id))
            .collect()
    };
    out::table(
        std::iter::once(out::header("policy shell write turn_end commit push CI"))
            .chain(project.enabled().map(|policy| row(policy.id()))),
    );
    if !wiring.has_workflow && wiring.plan.has(Point::Ci) {
        say!("`chock sync --ci` wires CI.");
    }
    Ok(())
}

fn details(project: &Project) -> Result<()> {
    if project.policies.is_empty() {
        let elsewhere = "No policy is installed in this folder. `chock bundle status` shows what your bundles enforce.";
        say!(
            "{}",
            if crate::plugin::bundle::installed().is_empty() {
                NOTHING
            } else {
                elsewhere
            }
        );
        return Ok(());
    }
    let wiring = Wiring::of(project)?;
    let rows = project.policies.iter().map(|policy| {
        let state = match project.config.surfaces_of(policy) {
            _ if !project.config.is_enabled(policy) => "disabled",
            Some(_) => "overridden",
            None => "enabled",
        };
        let own = wiring.plan.only(|gate| gate.policy == policy.id());
        let mut levels: Vec<&str> = wiring
            .agents
            .iter()
            .map(|(_, hooks)| {
                coverage::level(project, &own, policy, hooks.as_ref(), wiring.has_git_hooks)
            })
            .collect();
        levels.sort_unstable();
        levels.dedup();
        let cells = [
            policy.id(),
            state,
            &levels.join(" or "),
            if policy.manifest.mandatory.0 {
                "yes"
            } else {
                "no"
            },
        ]
        .map(str::to_owned);
        cells
            .into_iter()
            .chain(wiring.git_cells(policy.id()))
            .collect()
    });
    out::table(
        std::iter::once(out::header("id state coverage mandatory commit push CI")).chain(rows),
    );
    for (agent, hooks) in &wiring.agents {
        match (hooks, agent.hooks) {
            (Some(hooks), _) => in_agent(project, &wiring, agent, hooks),
            _ if let Some(file) = sync::switched_off(agent, &project.root) => {
                say!(
                    "\n{}: {file} switches all hooks off, so advisory only.",
                    agent.id
                )
            }
            (None, Some(hooks)) => say!(
                "\n{}: not wired, so advisory only. Run `chock sync{}`.",
                agent.id,
                if hooks.is_users() { " --user" } else { "" }
            ),
            (None, None) => {
                say!(
                    "\n{}: has no hooks, so advisory in the agent. It gets rule text, git hooks and CI.",
                    agent.id
                )
            }
        }
    }
    notes(project, &wiring)
}

fn in_agent(project: &Project, wiring: &Wiring, agent: &Agent, hooks: &Hooks) {
    let trust = hooks
        .trust
        .map(|step| format!("; needs trust: {step}"))
        .unwrap_or_default();
    say!(
        "\n{} ({}): {}{trust}",
        agent.id,
        hooks.file,
        if hooks.fails_closed() {
            "fails closed"
        } else {
            "fails open"
        }
    );
    let rows = project.enabled().map(|policy| {
        let verdicts = [Point::Shell, Point::Write, Point::TurnEnd, Point::ToolCall].map(|point| {
            coverage::in_client(&wiring.plan, policy.id(), point, hooks)
                .min(wiring.ceiling_at(point))
        });
        let before = verdicts[0].max(verdicts[1]).max(verdicts[3]);
        let label = if before == Verdict::Allow && verdicts[2] > before {
            format!("{} at turn end only", coverage::label(verdicts[2]))
        } else {
            coverage::label(before).into()
        };
        let cells = verdicts.map(|verdict| {
            if verdict == Verdict::Allow {
                "-"
            } else {
                coverage::label(verdict)
            }
            .to_owned()
        });
        [format!("  {}", policy.id()), label]
            .into_iter()
            .chain(cells)
            .collect()
    });
    out::table(
        std::iter::once(out::header("__policy label shell write turn_end tool_call")).chain(rows),
    );
}

fn notes(project: &Project, wiring: &Wiring) -> Result<()> {
    if !wiring.has_git_hooks {
        out::warn(
            "this clone's git hooks are missing or bypassed, so commits and pushes are not checked; `chock doctor` says why",
        );
    }
    let fresh = project.plan()?;
    if Part::ALL
        .iter()
        .any(|part| fresh.render(*part).ok() != wiring.plan.render(*part).ok())
    {
        out::warn("the compiled plan is missing or stale; run `chock sync`");
    }
    let has_scripts = |id: &str| {
        fresh
            .gates
            .iter()
            .any(|gate| gate.policy == id && gate.is(Trait::RunsScript))
    };
    for id in project
        .policies
        .iter()
        .map(crate::policy::Policy::id)
        .filter(|id| has_scripts(id) && catalog::ids().contains(id))
    {
        say!(
            "\n{id} runs scripts and has a native twin, which is faster and needs no interpreter: `chock add {id} --force`"
        );
    }
    if project.root.join(".gitmodules").exists() {
        say!(
            "\nCommits inside submodules are not checked by these hooks. Run `chock init` in each submodule that needs it."
        );
    }
    Ok(())
}
