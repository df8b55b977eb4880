//! A repository with a home and an environment of its own.

use std::collections::BTreeMap;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

pub const CHOCK: &str = env!("CARGO_BIN_EXE_chock");
/// The system's programs and the git that the tests use, but no chock.
pub const BARE_PATH: &str = "PATH=$HOME/bin:/usr/bin:/bin; ";
/// In two pieces, so that this file holds no token.
pub const KEY: &str = concat!("ghp_", "FAKE0test1FAKE0test1FAKE0test1abc123");

pub fn leak() -> String {
    format!("TOKEN = \"{KEY}\"\n")
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    /// Standard output, then standard error.
    pub said: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.said);
        assert!(
            !self.said.contains(KEY),
            "a secret was printed: {}",
            self.said
        );
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.said.contains(text),
            "expected `{text}` in:\n{}",
            self.said
        );
        self
    }

    /// The reply, or else the report, with `CODE` in the place of its random code.
    pub fn without_code(&self) -> String {
        let shown = if self.stdout.is_empty() {
            &self.said
        } else {
            &self.stdout
        };
        let (before, after) = shown.split_once("chock allow ").unwrap();
        format!(
            "{before}chock allow CODE{}",
            after.trim_start_matches(char::is_alphanumeric)
        )
    }

    #[track_caller]
    pub fn silent(self) {
        assert_eq!(self.ok().said, "");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {}", self.said))
    }

    /// The code that a refusal ends with.
    #[track_caller]
    pub fn grant_code(&self) -> String {
        let (_, code) = self
            .said
            .trim_end()
            .rsplit_once("chock allow ")
            .unwrap_or_else(|| panic!("no code in:\n{}", self.said));
        let code = code.lines().next().unwrap();
        assert!(
            code.len() == 6 && code.chars().all(|c| c.is_ascii_alphanumeric()),
            "{}",
            self.said
        );
        code.to_owned()
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(
            !self.said.contains(text),
            "did not expect `{text}` in:\n{}",
            self.said
        );
        self
    }

    /// What Claude Code makes of a hook's reply.
    pub fn verdict(&self) -> &'static str {
        let reply: Value = serde_json::from_str(&self.stdout).unwrap_or_default();
        match reply["hookSpecificOutput"]["permissionDecision"]
            .as_str()
            .or(reply["decision"].as_str())
        {
            _ if self.code == 2 => "block",
            _ if self.code != 0 => "error",
            Some("deny" | "block") => "block",
            Some("ask") => "ask",
            Some(_) => "error",
            None if reply.is_null() => "allow",
            None => "warn",
        }
    }

    #[track_caller]
    pub fn is(self, verdict: &str) -> Self {
        assert_eq!(self.verdict(), verdict, "{}", self.said);
        assert!(
            !self.said.contains(KEY),
            "a secret was printed: {}",
            self.said
        );
        self
    }
}

pub struct Sandbox {
    _folder: tempfile::TempDir,
    pub top: PathBuf,
    pub repo: PathBuf,
}

impl Sandbox {
    /// An empty git repository. `chock` is on the test's PATH and not on the hooks'.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        // On Windows the canonical form has a prefix that git does not take.
        let top = if cfg!(windows) {
            folder.path().to_owned()
        } else {
            folder.path().canonicalize().unwrap()
        };
        let sandbox = Self {
            repo: top.join("my repo"),
            top,
            _folder: folder,
        };
        sandbox.write("../home/.gitconfig", "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n");
        sandbox
            .sh("git init -q; mkdir ~/bin; ln -s \"$(command -v git)\" ~/bin/")
            .ok();
        sandbox
    }

    /// Set up for Claude Code with these policies, and committed.
    pub fn with(policies: &str) -> Self {
        let sandbox = Self::new();
        sandbox.sh("chock init --agents claude").ok();
        if !policies.is_empty() {
            sandbox.sh(&format!("chock add {policies}")).ok();
        }
        sandbox.commit().silent();
        sandbox
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let inherited = std::env::var_os("PATH").unwrap();
        let folders = Path::new(CHOCK)
            .parent()
            .map(Path::to_owned)
            .into_iter()
            .chain(std::env::split_paths(&inherited));
        // Programs on Windows do not start without these.
        let system = ["SYSTEMROOT", "TEMP", "PATHEXT"]
            .into_iter()
            .filter(|_| cfg!(windows))
            .filter_map(|name| Some((name, std::env::var_os(name)?)));
        command
            .current_dir(&self.repo)
            .env_clear()
            .envs(system)
            .env("PATH", std::env::join_paths(folders).unwrap())
            .env("HOME", self.top.join("home"))
            .envs(cfg!(windows).then(|| ("USERPROFILE", self.top.join("home"))))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    pub fn feed(&self, script: &str, stdin: impl Into<Vec<u8>>) -> Run {
        let mut command = self.command("sh");
        command.args(["-c", script]);
        let output = assert_cmd::Command::from_std(command)
            .write_stdin(stdin)
            .timeout(std::time::Duration::from_mins(3))
            .output()
            .unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        Run {
            code: output.status.code().unwrap_or(-1),
            said: stdout.clone() + &String::from_utf8_lossy(&output.stderr),
            stdout,
        }
    }

    pub fn sh(&self, script: &str) -> Run {
        self.feed(script, "")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.repo.join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, &content).unwrap();
        // Windows has no modes, and git's shell runs whatever starts with `#!`.
        #[cfg(unix)]
        {
            let mode = if content.as_ref().starts_with(b"#!") {
                0o755
            } else {
                0o644
            };
            std::fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(mode))
                .unwrap();
        }
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.repo.join(path)).unwrap()
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// Replaces the config's empty `overrides`, and syncs.
    pub fn tune(&self, overrides: &str) -> Run {
        let config = self.read(".chock/config.yaml");
        let line = config
            .lines()
            .find(|line| line.starts_with("  overrides:"))
            .unwrap();
        self.write(
            ".chock/config.yaml",
            config.replace(line, &format!("  overrides: {overrides}")),
        );
        self.sh("chock sync")
    }

    pub fn prompt(&self, text: &str) -> Run {
        self.hook("UserPromptSubmit", json!({"prompt": text}))
    }

    pub fn has(&self, path: &str) -> bool {
        self.repo.join(path).exists()
    }

    /// Writes a policy, without its `id` line, and syncs.
    pub fn policy(&self, id: &str, manifest: &str) -> Run {
        self.write(
            &format!(".agents/policies/{id}/manifest.yaml"),
            format!("id: {id}\n{manifest}"),
        );
        self.sh("chock sync")
    }

    pub fn commit(&self) -> Run {
        self.sh("git add -A && git commit -q --allow-empty -m change")
    }

    pub fn commit_unchecked(&self) {
        self.sh("git add -A && git commit -q --no-verify --allow-empty -m unchecked")
            .ok();
    }

    /// Writes a key, expects the commit to be refused, and takes the key away again.
    #[track_caller]
    pub fn refuses_a_key(&self) {
        self.write("leak.py", leak());
        self.commit()
            .exits(1)
            .says("[scan-secrets]")
            .says("leak.py:1");
        self.sh("git rm -qf leak.py").ok();
    }

    /// Every file outside `.git`.
    pub fn tree(&self) -> BTreeMap<PathBuf, String> {
        let entries = walkdir::WalkDir::new(&self.repo)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git")
            .flatten();
        let content = |path: &Path| {
            String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
        };
        entries
            .map(|entry| {
                (
                    entry.path().strip_prefix(&self.repo).unwrap().to_owned(),
                    content(entry.path()),
                )
            })
            .collect()
    }

    /// The line that Claude Code would run for this event, with a bare PATH.
    pub fn entry(&self, event: &str) -> String {
        let settings =
            chock::testing::json_with_comments(&self.read(".claude/settings.json")).unwrap();
        let handlers = settings["hooks"][event]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|group| group["hooks"][0]["command"].as_str());
        format!(
            "{BARE_PATH}{}",
            handlers
                .into_iter()
                .find(|line| line.contains("hook.sh"))
                .unwrap()
        )
    }

    pub fn payload(&self, event: &str, fields: Value) -> String {
        let mut payload = json!({"session_id": "s1", "transcript_path": "t", "cwd": self.repo, "hook_event_name": event});
        payload
            .as_object_mut()
            .unwrap()
            .extend(serde_json::from_value::<serde_json::Map<_, _>>(fields).unwrap());
        payload.to_string()
    }

    pub fn hook(&self, event: &str, fields: Value) -> Run {
        self.feed(&self.entry(event), self.payload(event, fields))
    }

    pub fn tool(&self, name: &str, input: Value) -> Run {
        self.hook(
            "PreToolUse",
            Value::from_iter([("tool_name", name.into()), ("tool_input", input)]),
        )
    }

    pub fn shell(&self, line: &str) -> Run {
        self.tool("Bash", json!({"command": line}))
    }

    pub fn agent_writes(&self, path: &str, content: &str) -> Run {
        self.tool(
            "Write",
            json!({"file_path": self.repo.join(path), "content": content}),
        )
    }

    pub fn turn_ends(&self, again: bool) -> Run {
        self.hook("Stop", json!({"stop_hook_active": again}))
    }
}
