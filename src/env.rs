//! The only place that reads this process's environment.

use std::path::PathBuf;

/// Variables that mark an agent by being set at all.
const AGENT_MARKERS: [&str; 10] = [
    "AI_AGENT",
    "CODEX_THREAD_ID",
    "CODEX_CI",
    "CODEX_SANDBOX",
    "CURSOR_AGENT",
    "ANTIGRAVITY_AGENT",
    "OPENCODE",
    "GOOSE_TERMINAL",
    "CLINE_ACTIVE",
    "COPILOT_CLI",
];

/// Variables that mark an agent by one value only; others are a person's settings.
const AGENT_MARKER_VALUES: [(&str, &str); 5] =
    [("CLAUDECODE", "1"), ("GEMINI_CLI", "1"), ("GROK_AGENT", "1"), ("DSH_SHELL", "1"), ("AGENT", "amp")];

/// A variable's value, unless it is unset or empty.
pub fn var(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()).filter(|value| !value.is_empty())
}

pub fn is_truthy(name: &str) -> bool {
    var(name).is_some_and(|value| !matches!(value.trim().to_lowercase().as_str(), "" | "0" | "false" | "no" | "off"))
}

pub fn home() -> Option<PathBuf> {
    std::env::home_dir()
}

/// The system's temporary folder, and `/tmp`, which commands name wherever `TMPDIR` points.
pub fn temp_dirs() -> [PathBuf; 2] {
    [std::env::temp_dir(), "/tmp".into()]
}

/// Where chock keeps what belongs to the user rather than to a repository.
pub fn user_dir() -> Option<PathBuf> {
    home().map(|home| home.join(".chock"))
}

/// The variable that shows an agent is running this process. `configured` is the repository's `agent_commit_env`.
pub fn agent_marker(configured: &[String]) -> Option<String> {
    let explicit = is_truthy("CHOCK_AGENT_COMMIT").then_some("CHOCK_AGENT_COMMIT");
    let by_value =
        AGENT_MARKER_VALUES.iter().filter(|(name, value)| var(name).as_deref() == Some(value)).map(|(name, _)| *name);
    let by_presence =
        AGENT_MARKERS.into_iter().chain(configured.iter().map(String::as_str)).filter(|name| var(name).is_some());
    explicit.into_iter().chain(by_value).chain(by_presence).next().map(str::to_owned)
}

/// Every variable that says who is acting or answers for them. Evals run without these.
pub fn actor_variables() -> impl Iterator<Item = &'static str> {
    let own = ["CHOCK_AGENT_COMMIT", "CHOCK_ALLOW", "CHOCK_ROLLOUT", "CHOCK_TOOL"];
    AGENT_MARKERS.into_iter().chain(AGENT_MARKER_VALUES.map(|(name, _)| name)).chain(own)
}

/// The commits being merged. Git names them only this way while `pre-merge-commit` runs.
pub fn merge_heads() -> Vec<String> {
    std::env::vars_os().filter_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned())).collect()
}

/// The folder that the client was opened in, where it tells its hooks.
pub fn project_dir() -> Option<PathBuf> {
    ["CLAUDE", "GEMINI", "DEVIN", "FACTORY"]
        .iter()
        .find_map(|client| var(&format!("{client}_PROJECT_DIR")))
        .map(PathBuf::from)
}

/// The client that sets this marker. A marker that several clients share holds the name itself.
pub fn client_behind(marker: &str) -> String {
    const CLIENTS: [(&str, &str); 11] = [
        ("CLAUDE", "claude"),
        ("CODEX", "codex"),
        ("CURSOR", "cursor"),
        ("GEMINI", "gemini"),
        ("GROK", "grok"),
        ("DSH", "dsh"),
        ("ANTIGRAVITY", "antigravity"),
        ("OPENCODE", "opencode"),
        ("GOOSE", "goose"),
        ("CLINE", "cline"),
        ("COPILOT", "copilot"),
    ];
    let known = CLIENTS.iter().find(|(prefix, _)| marker.starts_with(prefix));
    known.map_or_else(|| var(marker).unwrap_or_default(), |(_, client)| (*client).to_owned())
}
