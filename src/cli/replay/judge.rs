//! Judges recorded calls, each in the folder where it was made, as that folder is today.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::agents::effect::{self, Effect};
use crate::agents::transcript::Recorded;
use crate::check::{Context, Event};
use crate::cli::out;
use crate::enforce::{self, Edge, Request, Route, Source, Subject};
use crate::engine::Engine;
use crate::git::Git;
use crate::model::{Actor, Finding, Point, Rollout, ToolCall, Use, Verdict};
use crate::plan::Plan;
use crate::policy::config::Config;
use crate::util::paths;

/// Between two steps of the progress line.
const BATCH: usize = 2048;

/// A call that would have been refused or asked about.
pub struct Stop<'r> {
    pub recorded: &'r Recorded,
    pub root: String,
    pub findings: Vec<Finding>,
    /// A file that it names has changed since, or its folder is gone, so the verdict may have been another then.
    pub is_unsure: bool,
}

struct Judge<'a> {
    route: Route,
    config: &'a Config,
    /// By tool and input. Agents make the same reads and commands over and over.
    known: Mutex<HashMap<String, Vec<Finding>>>,
}

/// `config` holds the exceptions, and `here` stands in for a folder that was not recorded.
pub fn all<'r>(calls: &'r [Recorded], plan: Plan, config: &Config, here: &Path) -> Vec<Stop<'r>> {
    let engine = Engine::from(plan);
    let mut judges: HashMap<&Option<PathBuf>, Judge> = HashMap::new();
    for recorded in calls {
        judges.entry(&recorded.directory).or_insert_with(|| {
            let directory = recorded.directory.as_deref().unwrap_or(here);
            let git = Git::at(paths::project_root(directory).unwrap_or(directory));
            let route = Route::new(Source::Given(vec![engine.clone()]), git.at_one_moment());
            let route = route.working_in(directory.to_owned());
            Judge {
                route,
                config,
                known: Mutex::default(),
            }
        });
    }
    let (mut stops, mut done) = (Vec::new(), 0);
    for batch in calls.chunks(BATCH) {
        stops.par_extend(
            batch
                .par_iter()
                .filter_map(|call| judges[&call.directory].stop(call)),
        );
        done += batch.len();
        out::progress(done, calls.len(), "calls");
    }
    stops
}

impl Judge<'_> {
    fn stop<'r>(&self, recorded: &'r Recorded) -> Option<Stop<'r>> {
        let Route {
            root, directory, ..
        } = &self.route;
        let actor = Actor::Agent(recorded.agent.id.into());
        let effects = effect::of(&recorded.call).unwrap_or_default();
        // Against the file that it left, a write would add nothing.
        let is_made = |effect: &Effect| matches!(effect, Effect::Change { path, .. } if self.has_changed(path, recorded));
        let findings = if effects.iter().any(is_made) {
            let edits = effect::edits_alone(&effects, directory, root);
            self.stopping(&actor, Subject::Event(Point::Write, Event::Files(&edits)))
        } else {
            self.of_call(&actor, &recorded.call)
        };
        if findings.is_empty() {
            return None;
        }
        let cx = Context::new(self.route.git.clone(), Point::Shell, actor);
        let mut named = effects.iter().flat_map(|effect| self.paths_of(effect, &cx));
        Some(Stop {
            recorded,
            root: paths::slashed(root),
            findings,
            is_unsure: !directory.is_dir() || named.any(|path| self.has_changed(&path, recorded)),
        })
    }

    fn of_call(&self, actor: &Actor, call: &ToolCall) -> Vec<Finding> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let key = format!("{actor:?} {} {}", call.tool, call.input);
        if let Some(findings) = known().get(&key) {
            return findings.clone();
        }
        let findings = self.stopping(
            actor,
            Subject::Call {
                call,
                is_remote: false,
            },
        );
        known().insert(key, findings.clone());
        findings
    }

    fn stopping(&self, actor: &Actor, subject: Subject) -> Vec<Finding> {
        let request = Request {
            rollout: Some(Rollout::Enforce),
            config: Some(self.config),
            ..Request::new(Edge::Explain, &self.route, actor.clone(), subject)
        };
        let mut findings = enforce::decide(&request).findings;
        findings.retain(|finding| finding.action >= Verdict::Ask);
        findings
    }

    fn paths_of(&self, effect: &Effect, cx: &Context) -> Vec<String> {
        match effect {
            Effect::Run { line, directory } => {
                let folder = self
                    .route
                    .directory
                    .join(directory.as_deref().unwrap_or_default());
                let line = cx.read_command(line, &folder);
                let commands = line.iter().flat_map(|line| &line.commands);
                let accesses = commands.flat_map(crate::shell::Command::accesses);
                accesses.map(|access| access.path.clone()).collect()
            }
            Effect::Change { path, .. } => vec![path.clone()],
            Effect::Access { how, target, .. } if *how != Use::Fetch => vec![target.clone()],
            _ => Vec::new(),
        }
    }

    /// A file that is gone may have been there then.
    fn has_changed(&self, path: &str, recorded: &Recorded) -> bool {
        let file = std::fs::metadata(paths::as_given(path, &self.route.directory));
        let changed = file.and_then(|file| file.modified()).ok();
        changed
            .zip(recorded.time)
            .is_none_or(|(changed, then)| changed >= then)
    }
}
