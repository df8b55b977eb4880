//! `chock doctor`: reads the real wiring, and gives the fix for whatever would leave a policy off.

use std::fmt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Exit, Repo, live, log, out, refusal};
use crate::agents::{self, Agent};
use crate::compile::Project;
use crate::git::Git;
use crate::lint::validate;
use crate::model::Moment;
use crate::plan::Part;
use crate::plugin::bundle::{self, Installed};
use crate::plugin::{formats, package};
use crate::policy::pin::Pin;
use crate::state::undo::{KEPT_DAYS, MAX_STORE_BYTES, Store};
use crate::state::{clone, halt};
use crate::sync::{self, git_hooks};
use crate::util::{paths, text};

const DATA_IS_OLD_AFTER: Duration = Duration::from_hours(90 * 24);
const SYNC: &str = "chock sync";

#[derive(Args)]
pub struct Doctor {
    /// Also send a canary through the installed hooks
    #[arg(long)]
    live: bool,
    /// Only this agent
    #[arg(long, value_name = "AGENT")]
    client: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[arg(long, hide = true, alias = "sessions")]
    client_version: Vec<String>,
    #[command(flatten)]
    repo: Repo,
}

#[derive(Debug, Serialize)]
pub struct Row {
    status: &'static str,
    check: String,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

impl Row {
    pub fn new(status: &'static str, check: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            status,
            check: check.into(),
            text: text.into(),
            fix: None,
        }
    }

    pub fn fail(check: impl Into<String>, text: impl Into<String>, fix: &str) -> Self {
        Self {
            fix: Some(fix.into()),
            ..Self::new("FAIL", check, text)
        }
    }

    pub fn either(holds: bool, check: &str, pass: String, fail: String, fix: &str) -> Self {
        if holds {
            Self::new("PASS", check, pass)
        } else {
            Self::fail(check, fail, fix)
        }
    }

    pub fn fails(&self) -> bool {
        self.status == "FAIL"
    }
}

impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "  {}  {}: {}",
            out::tag(self.status),
            self.check,
            text::printable(&self.text)
        )?;
        self.fix
            .iter()
            .try_for_each(|fix| write!(formatter, "\n        fix: {fix}"))
    }
}

#[derive(Serialize)]
struct Section {
    name: String,
    route: &'static str,
    path: String,
    rows: Vec<Row>,
}

impl Doctor {
    pub fn run(self) -> Result<Exit> {
        if !self.client_version.is_empty() {
            out::warn("--client-version and --sessions have no effect");
        }
        let (root, only) = (
            self.repo.root()?,
            self.client
                .as_deref()
                .map(agents::named)
                .transpose()
                .map_err(refusal)?,
        );
        let records = log::digest(&root, None, |_| true);
        let mut sections = if paths::is_adopted(&root) {
            self.repository(&root, only, &records)?
        } else {
            Vec::new()
        };
        let is_chosen = |installed: &&Installed| {
            only.is_none_or(|agent| {
                agents::named(installed.client.name).is_ok_and(|client| client == agent)
            })
        };
        sections.extend(
            bundle::installed()
                .iter()
                .filter(is_chosen)
                .map(|installed| of_bundle(installed, self.live, &records)),
        );
        sections.extend(paths::global_root().map(|home| Section {
            name: "every folder".into(),
            route: "global",
            path: "~/.chock".into(),
            rows: super::global::health(&home),
        }));
        if sections.is_empty() {
            let rows = vec![Row::fail(
                "hooks",
                "chock is not set up here, and no bundle is installed",
                "chock init --preset recommended",
            )];
            sections.push(Section {
                name: "repository".into(),
                route: "sync",
                path: String::new(),
                rows,
            });
        }
        let rows = || sections.iter().flat_map(|section| &section.rows);
        let has_heartbeats = rows().all(|row| row.check != "heartbeat" || row.status == "PASS");
        let armed = if rows().any(Row::fails) {
            "no"
        } else if self.live && has_heartbeats {
            "yes"
        } else {
            "unknown"
        };
        if self.json {
            out::json(&json!({"armed": armed, "ok": armed != "no", "sections": sections}))?;
        } else {
            for Section {
                name,
                route,
                path,
                rows,
            } in &sections
            {
                say!("{name} [{route}] {}", text::printable(path));
                rows.iter().for_each(|row| say!("{row}"));
            }
            say!(
                "armed: {armed}{}",
                if armed == "unknown" {
                    " (nothing is wrong; `yes` needs --live and a session seen from each agent)"
                } else {
                    ""
                }
            );
        }
        Ok(Exit::failing_if(armed == "no"))
    }

    fn repository(
        &self,
        root: &Path,
        only: Option<&'static Agent>,
        records: &[log::Line],
    ) -> Result<Vec<Section>> {
        let section = |name: &str, path: &str, rows| Section {
            name: name.into(),
            route: "sync",
            path: path.into(),
            rows,
        };
        let (git, loaded) = (
            Git::at(root),
            Project::load(root).and_then(|project| Ok((compiled_rows(&project)?, project))),
        );
        let (mut rows, project) = match loaded {
            Ok(loaded) => loaded,
            Err(cause) => {
                return Ok(vec![section(
                    "repository",
                    ".chock",
                    vec![Row::fail(
                        "policies",
                        text::one_line(&format!("{cause:#}")),
                        "mend that file, then chock sync",
                    )],
                )]);
            }
        };
        rows.push(
            project
                .config
                .settings
                .pin
                .as_ref()
                .and_then(pin_row)
                .unwrap_or_else(|| binary_row(&git)),
        );
        rows.extend(store_row(&git));
        rows.extend(
            halt::holding(root)
                .iter()
                .map(|stop| Row::new("WARN", "stopped", stop.summary())),
        );
        let in_git = git_hooks::health(&git)?.into_iter().map(|health| {
            health.state.map_or_else(
                |(problem, fix)| Row::fail(health.hook, problem, fix),
                |how| Row::new("PASS", health.hook, how),
            )
        });
        let is_live = self.live && clone::is_trusted(&git);
        if self.live && !is_live {
            rows.push(Row::fail(
                "live",
                "the hooks came with this clone, so they were not run",
                "chock sync, if you trust this repository",
            ));
        }
        let canaries = if is_live {
            live::Canaries::of(&project)?
        } else {
            live::Canaries::default()
        };
        let mut sections = vec![
            section("repository", ".chock", rows),
            section(
                "git",
                "hooks",
                in_git.chain(canaries.through_git(&git)).collect(),
            ),
        ];
        let selected = project.agents()?;
        for agent in only.map_or_else(|| selected.clone(), |agent| vec![agent]) {
            let Some(hooks) = agent.hooks else {
                sections.push(section(
                    agent.id,
                    "",
                    vec![Row::new(
                        "INFO",
                        "hooks",
                        "this agent has none; it gets rule text, git hooks and CI",
                    )],
                ));
                continue;
            };
            let is_wired = sync::is_wired(agent, root);
            let mut rows = vec![wiring_row(&hooks, is_wired, selected.contains(&agent))];
            rows.extend(switched_off(agent, root));
            rows.extend(
                hooks
                    .trust
                    .map(|step| Row::new("INFO", "trust", step))
                    .into_iter()
                    .chain(activity(agent, "sync", records)),
            );
            if is_wired && is_live {
                rows.extend(canaries.through_agent(agent, root));
            }
            sections.push(section(agent.id, hooks.file, rows));
        }
        Ok(sections)
    }
}

fn compiled_rows(project: &Project) -> Result<Vec<Row>> {
    let drift = validate::drift(project, true)?;
    let stale: Vec<String> = drift
        .changes()
        .filter(|edit| edit.path.starts_with(paths::COMPILED) || edit.path == paths::LAUNCHER)
        .map(|edit| format!("{} ({})", edit.path, validate::drift_word(edit)))
        .collect();
    let enabled = text::count(project.enabled().count(), "policy");
    let problem = format!(
        "{} missing or stale, such as {}",
        text::count(stale.len(), "file"),
        stale.first().map_or("", String::as_str)
    );
    let mut rows = vec![Row::either(
        stale.is_empty(),
        "compiled",
        format!("current, for {enabled}"),
        problem,
        SYNC,
    )];
    for policy in project.enabled() {
        let dates = policy
            .manifest
            .gates()
            .filter_map(|(_, gate)| gate.params.get("as_of")?.as_str());
        let is_old = |date: &&str| {
            humantime::parse_rfc3339(&format!("{date}T00:00:00Z"))
                .is_ok_and(|then| then + DATA_IS_OLD_AFTER < SystemTime::now())
        };
        let old = dates.filter(is_old).map(|date| {
            Row::new(
                "WARN",
                "data",
                format!(
                    "the table of {} dates from {date}, over 90 days ago, so it misses anything since",
                    policy.id()
                ),
            )
        });
        rows.extend(old.map(|row| Row {
            fix: Some(format!(
                "upgrade chock, then chock add {} --force",
                policy.id()
            )),
            ..row
        }));
    }
    Ok(rows)
}

/// Nothing where hooks run this clone's recorded binary.
fn pin_row(pin: &Pin) -> Option<Row> {
    let installed = pin.installed().map(|_| {
        Row::new(
            "PASS",
            "engine",
            format!("hooks run the pinned chock {}", pin.version),
        )
    });
    installed.or_else(|| {
        Some(Row::fail(
            "engine",
            pin.ensure_met().err()?.to_string(),
            paths::INSTALL,
        ))
    })
}

fn store_row(git: &Git) -> Option<Row> {
    let usage = super::undo::usage(&Store::of(git).filter(|store| store.folder.exists())?);
    let limits = format!(
        "it keeps {KEPT_DAYS} days and {} MiB at most",
        MAX_STORE_BYTES >> 20
    );
    Some(Row::new("INFO", "undo store", format!("{usage}; {limits}")))
}

fn binary_row(git: &Git) -> Row {
    match clone::recorded_binary(git).filter(|binary| Path::new(binary).is_file()) {
        Some(binary) if clone::this_binary().is_ok_and(|this| this == binary) => {
            Row::new("PASS", "engine", "hooks run this binary")
        }
        Some(binary) => Row {
            fix: Some(SYNC.into()),
            ..Row::new(
                "WARN",
                "engine",
                format!("hooks run another binary, {binary}"),
            )
        },
        None => Row {
            fix: Some(SYNC.into()),
            ..Row::new(
                "WARN",
                "engine",
                "this clone records no binary, so hooks depend on PATH",
            )
        },
    }
}

pub fn switched_off(agent: &Agent, root: &Path) -> Option<Row> {
    sync::switched_off(agent, root).map(|file| {
        Row::fail(
            "switched off",
            format!("{file} switches all hooks off"),
            "remove that setting",
        )
    })
}

fn activity(agent: &Agent, route: &str, records: &[log::Line]) -> Vec<Row> {
    let own = || {
        records
            .iter()
            .rev()
            .map(|line| &line.record)
            .filter(|record| record["agent"] == agent.id && record["route"] == route)
    };
    let time =
        |record: Option<&Value>| record.and_then(|record| record["ts"].as_str().map(str::to_owned));
    let fired =
        time(own().next()).map_or_else(|| "never, in this log".into(), |time| format!("at {time}"));
    let heartbeat = match time(own().find(|record| record["event"] == "session_start")) {
        Some(time) => Some(Row::new(
            "PASS",
            "heartbeat",
            format!("a session started at {time}"),
        )),
        None => agent
            .hooks
            .filter(|hooks| hooks.has(Moment::SessionStart))
            .map(|_| {
                Row::new(
                    "WARN",
                    "heartbeat",
                    "no session of this agent has been seen yet",
                )
            }),
    };
    std::iter::once(Row::new("INFO", "last fired", fired))
        .chain(heartbeat)
        .collect()
}

fn of_bundle(
    Installed {
        client,
        location,
        listing,
    }: &Installed,
    is_live: bool,
    records: &[log::Line],
) -> Section {
    let (scripts, format) = (location.join("scripts"), formats::named(client.format).ok());
    let holds = |file: &str, text: &str| {
        crate::util::private::read(&location.join(file))
            .is_some_and(|content| content.contains(text))
    };
    let plans = Part::ALL.map(|part| crate::engine::read_plan(&scripts, &scripts, part));
    let has_gates = plans.iter().flatten().any(|plan| !plan.gates.is_empty());
    let is_whole = format.iter().all(|format| {
        format.manifest.is_none_or(|file| holds(file, ""))
            && format
                .hooks_file
                .is_none_or(|file| holds(file, if has_gates { package::LAUNCHER } else { "" }))
    }) && holds(package::LAUNCHER, "\"$chock\" hook")
        && plans.iter().all(Result::is_ok);
    let has_binary = crate::util::private::read(&scripts.join("binary"))
        .is_some_and(|binary| Path::new(binary.trim_end()).is_file());
    let fix = format!(
        "chock install --selection {}",
        location.join(bundle::MARKER).display()
    );
    let members = format!(
        "{} has {}",
        listing.bundle,
        text::count(listing.members.len(), "member")
    );
    let mut rows = vec![
        Row::either(
            is_whole,
            "hooks",
            members,
            format!("{} has lost its hooks or its plan", listing.bundle),
            &fix,
        ),
        Row::either(
            has_binary,
            "engine",
            "its binary is there".into(),
            "the binary that built it is gone".into(),
            &fix,
        ),
    ];
    if let Ok(agent) = agents::named(client.name) {
        rows.extend(activity(agent, "plugin", records));
        rows.extend((is_live && is_whole).then(|| live::through_package(agent, location)));
    }
    Section {
        name: client.name.into(),
        route: "plugin",
        path: paths::slashed(location),
        rows,
    }
}

fn wiring_row(hooks: &crate::agents::Hooks, is_wired: bool, is_selected: bool) -> Row {
    let fix = match () {
        () if !is_selected => "add it to supported_agents in .chock/config.yaml, then chock sync",
        () if hooks.is_users() => "chock sync --user",
        () => SYNC,
    };
    let problem = format!("an entry is missing or changed in {}", hooks.file);
    let mut row = Row::either(
        is_wired,
        "hooks",
        "every entry is in place".into(),
        problem,
        fix,
    );
    if hooks.is_users() && !is_wired {
        row.status = "WARN";
    }
    row
}
