//! Tells from the environment whether an agent runs this process, and which.

use std::path::PathBuf;

use super::{AGENTS, Agent};
use crate::util::env;

/// Marks an agent unless it is set to `0`, `false` or the like.
const EXPLICIT: &str = "CHOCK_AGENT_COMMIT";
/// Several clients set this one, to their own name.
const SHARED: &str = "AI_AGENT";

fn name_of(marker: &str) -> &str {
    marker.split('=').next().unwrap_or(marker)
}

fn is_set(marker: &str) -> bool {
    env::var(name_of(marker)).is_some_and(|found| {
        marker
            .split_once('=')
            .is_none_or(|(_, wanted)| found == wanted)
    })
}

fn markers() -> impl Iterator<Item = &'static str> {
    AGENTS
        .iter()
        .flat_map(|agent| agent.markers.iter().copied())
        .chain([SHARED])
}

/// The name of every variable that marks an agent.
pub fn variables() -> impl Iterator<Item = &'static str> {
    std::iter::once(EXPLICIT).chain(markers().map(name_of))
}

/// The variable that shows an agent is running this process. `configured` is the repository's `agent_commit_env`.
pub fn in_environment(configured: &[String]) -> Option<String> {
    let known = markers().find(|marker| is_set(marker)).map(name_of);
    let own = || {
        configured
            .iter()
            .map(String::as_str)
            .find(|name| env::var(name).is_some())
    };
    env::is_truthy(EXPLICIT)
        .then_some(EXPLICIT)
        .or(known)
        .or_else(own)
        .map(str::to_owned)
}

/// Every variable that says who is acting or answers for them. Evals run without these.
pub fn actor_variables() -> impl Iterator<Item = &'static str> {
    variables().chain(["CHOCK_ALLOW", "CHOCK_ROLLOUT", "CHOCK_TOOL"])
}

/// The client that sets this variable. One that several clients share holds the name itself.
pub fn client_behind(variable: &str) -> String {
    let sets_it = |agent: &&Agent| {
        agent
            .markers
            .iter()
            .any(|marker| name_of(marker) == variable)
    };
    AGENTS.iter().find(sets_it).map_or_else(
        || env::var(variable).unwrap_or_default(),
        |agent| agent.id.to_owned(),
    )
}

/// The folder that the client was opened in, where it tells its hooks.
pub fn project_dir() -> Option<PathBuf> {
    AGENTS
        .iter()
        .find_map(|agent| env::var(agent.project_variable?))
        .map(PathBuf::from)
}
