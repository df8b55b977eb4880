//! `chock status`: what is enforced where, by the installed plan and the real wiring rather than by the config's wishes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::inventory::Inventory;
use super::{Exit, Refusal, Repo, log, out, registry};
use crate::agents::{Agent, Hooks};
use crate::check::Context;
use crate::compile::{Project, coverage};
use crate::enforce::rollout;
use crate::git::Git;
use crate::model::{Actor, Point, Rollout, Verdict};
use crate::plan::Gate;
use crate::plan::{Part, Plan, Trait};
use crate::policy::Policy;
use crate::policy::catalog;
use crate::policy::config::Config;
use crate::state::halt;
use crate::state::{clone, exceptions};
use crate::sync::{self, git_hooks, workflow};
use crate::util::paths;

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
    /// The policies that protect every folder
    #[arg(long)]
    global: bool,
    #[command(flatten)]
    repo: Repo,
    #[command(flatten)]
    log: log::View,
}

impl Status {
    pub fn run(self) -> Result<Exit> {
        let root = self.repo.root_or_global(self.global)?;
        let sections = if self.only.is_empty() {
            vec![if self.log.is_asked_for() {
                Section::Log
            } else {
                Section::Policies
            }]
        } else {
            self.only
        };
        let home = paths::global_root();
        if self.log.is_json() && sections == [Section::Policies] {
            let inventory = |root: &Path| {
                Ok::<_, anyhow::Error>(serde_json::to_value(Inventory::of(&Project::load(root)?)?)?)
            };
            let mut whole = if paths::is_adopted(&root) {
                inventory(&root)?
            } else {
                serde_json::to_value(Inventory::default())?
            };
            whole["global"] = home.as_deref().map(inventory).transpose()?.into();
            return out::json(&whole);
        }
        ensure!(
            !self.log.is_for_programs() || sections == [Section::Log],
            Refusal(
                "--json goes with one section, policies or log, and --format with --only log"
                    .into()
            )
        );
        if !self.log.is_for_programs() {
            headlines(&root);
        }
        let mut exit = Exit::Success;
        for section in sections {
            match section {
                Section::Policies => {
                    match Project::load(&root) {
                        _ if home.is_some() && !paths::is_adopted(&root) => {}
                        Ok(project) => details(&project)?,
                        Err(cause) => last_compiled(&root, &cause),
                    }
                    home.as_deref().map(super::global::status).transpose()?;
                }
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
        let effect = if level == Rollout::Trial {
            "Everything only warns, except chock's protection of itself"
        } else {
            "File and branch gates do not block"
        };
        say!(
            "{}: {}. {effect}. Agents are held to the level in HEAD where that is stricter.",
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
    /// As installed.
    installed: Plan,
    /// A gate for each point, capped by the rollout level that holds there.
    plan: Plan,
    has_git_hooks: bool,
    has_workflow: bool,
    agents: Vec<(&'static Agent, Option<Hooks>)>,
}

impl Wiring {
    fn of(project: &Project) -> Result<Self> {
        let root = &project.root;
        let as_agent = Context::new(Git::at(root), Point::Write, Actor::Agent(String::new()));
        let for_agents = if paths::is_global(root) {
            project.config.settings.rollout
        } else {
            rollout::in_force(&as_agent)
        };
        let installed = installed_plan(root);
        let capped = |gate: &Gate, point: Point| {
            let level = if point.moment().is_some() {
                for_agents
            } else {
                project.config.settings.rollout
            };
            Gate {
                at: vec![point],
                rollout: Some(rollout::of_gate(level, gate, point)),
                ..gate.clone()
            }
        };
        let gates = installed
            .gates
            .iter()
            .flat_map(|gate| gate.at.iter().map(move |point| capped(gate, *point)));
        Ok(Self {
            plan: Plan::new(gates.collect(), root),
            installed,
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
                            is_wired(agent, root) && sync::switched_off(agent, root).is_none()
                        }),
                    )
                })
                .collect(),
        })
    }

    fn cell(&self, id: &str, points: &[Point], is_wired: bool) -> String {
        match coverage::strictest(&self.plan, id, points) {
            Verdict::Allow => "-",
            _ if !is_wired => "not wired",
            Verdict::Ask if points == [Point::Ci] || points == [Point::TurnEnd] => "warns",
            verdict => coverage::label(verdict),
        }
        .into()
    }

    /// What a policy does at each of `COLUMNS`.
    fn row(&self, id: &str) -> [String; 7] {
        let has_agent = self.agents.iter().any(|(_, hooks)| hooks.is_some());
        [
            self.cell(id, &[Point::Shell], has_agent),
            self.cell(id, &[Point::Write], has_agent),
            self.cell(
                id,
                &[
                    Point::Read,
                    Point::Send,
                    Point::ToolCall,
                    Point::Prompt,
                    Point::Result,
                ],
                has_agent,
            ),
            self.cell(id, &[Point::TurnEnd], has_agent),
            self.cell(id, &[Point::Commit, Point::CommitMsg], self.has_git_hooks),
            self.cell(id, &[Point::Push], self.has_git_hooks),
            self.cell(id, &[Point::Ci], self.has_workflow),
        ]
    }
}

pub fn is_wired(agent: &'static Agent, root: &Path) -> bool {
    if paths::is_global(root) {
        super::global::is_wired(agent, root)
    } else {
        sync::is_wired(agent, root)
    }
}

/// The table of `overview`, by policy and column.
pub fn cells(project: &Project) -> Result<BTreeMap<String, BTreeMap<String, String>>> {
    let wiring = Wiring::of(project)?;
    let row = |id: &str| {
        COLUMNS
            .to_lowercase()
            .split(' ')
            .map(str::to_owned)
            .zip(wiring.row(id))
            .collect()
    };
    Ok(project
        .enabled()
        .map(|policy| (policy.id().to_owned(), row(policy.id())))
        .collect())
}

/// `other` is an agent's reads, other calls, prompts and results.
const COLUMNS: &str = "shell write other turn_end commit push CI";
const NOTHING: &str =
    "No policy is installed, so nothing is enforced. Start with `chock add --preset recommended`.";

/// One table for all agents, as `init` ends with.
pub fn overview(project: &Project) -> Result<()> {
    if project.policies.is_empty() {
        say!("{NOTHING}");
        return Ok(());
    }
    let wiring = Wiring::of(project)?;
    // The machine's policies run in agents alone.
    let columns = if paths::is_global(&project.root) {
        5
    } else {
        usize::MAX
    };
    let row = |policy: &Policy| {
        std::iter::once(policy.id().to_owned())
            .chain(wiring.row(policy.id()))
            .collect()
    };
    let rows = std::iter::once(out::header(&format!("policy {COLUMNS}")))
        .chain(project.enabled().map(row));
    out::table(rows.map(|row| row.into_iter().take(columns)));
    if !wiring.has_workflow && wiring.plan.has(Point::Ci) && !paths::is_global(&project.root) {
        say!("`chock sync --ci` wires CI.");
    }
    Ok(())
}

/// Whatever makes a policy do something else than its manifest says.
fn remarks(project: &Project, policy: &Policy) -> Vec<String> {
    let (config, id) = (&project.config, policy.id());
    let chosen = || config.overrides_of(id).map(|(_, chosen)| chosen);
    let level = chosen()
        .filter_map(|chosen| chosen.rollout)
        .next_back()
        .unwrap_or_default();
    let actions: BTreeMap<_, _> = chosen().flat_map(|chosen| &chosen.rules).collect();
    let personal = clone::records_dir(&Git::at(&project.root))
        .and_then(|folder| exceptions::personal(&folder))
        .unwrap_or_default();
    let exceptions = config
        .exceptions()
        .chain(&personal)
        .filter(|exception| exception.policy == id && !exception.has_expired())
        .count();
    let mut remarks: Vec<String> = actions
        .iter()
        .map(|(rule, action)| format!("{rule} is set to {}", action.as_str()))
        .collect();
    remarks.extend(
        chosen()
            .flat_map(|chosen| chosen.params.keys())
            .map(|name| format!("{name} is tuned")),
    );
    let states = [
        (policy.manifest.mandatory.0, "mandatory".to_owned()),
        (!config.is_enabled(policy), "disabled".to_owned()),
        (
            config.surfaces_of(policy).is_some(),
            "overridden to fewer surfaces".to_owned(),
        ),
        (
            level < Rollout::Enforce,
            format!("its rollout is {}", level.as_str()),
        ),
        (
            exceptions > 0,
            format!(
                "{} (`chock allow --list`)",
                crate::util::text::count(exceptions, "exception")
            ),
        ),
    ];
    states
        .into_iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, remark)| remark)
        .chain(remarks)
        .collect()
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
    overview(project)?;
    let wiring = Wiring::of(project)?;
    for policy in &project.policies {
        let remarks = remarks(project, policy);
        if !remarks.is_empty() {
            say!(
                "{}: {}",
                policy.id(),
                crate::util::text::printable(&remarks.join("; "))
            );
        }
    }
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
    let [reads, prompts, results] = hooks.covers();
    let basis = hooks.sight.basis.words();
    say!("  reads: {reads}; prompts: {prompts}; results: {results} ({basis})");
    hooks.sight.gaps.iter().for_each(|gap| say!("  {gap}"));
    let points = [
        Point::Shell,
        Point::Write,
        Point::TurnEnd,
        Point::ToolCall,
        Point::Read,
        Point::Send,
        Point::Prompt,
        Point::Result,
    ];
    let rows = project.enabled().map(|policy| {
        let verdicts =
            points.map(|point| coverage::in_client(&wiring.plan, policy.id(), point, hooks));
        let others = verdicts[..2].iter().chain(&verdicts[3..]);
        let before = others.copied().max().unwrap_or_default();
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
        std::iter::once(out::header(
            "__policy label shell write turn_end tool_call read send prompt result",
        ))
        .chain(rows),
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
        .any(|part| fresh.render(*part).ok() != wiring.installed.render(*part).ok())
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
        .map(Policy::id)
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
