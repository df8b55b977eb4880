//! Made-up payloads in each client's own spelling, for `doctor --live`.

use serde_json::{Value, json};

use super::{Agent, Moment};

pub enum Sample {
    Shell(String),
    Write { path: String, content: String },
}

/// The event that the client would fire, and what it would send. `root` is the repository's absolute path.
pub fn payload(agent: &Agent, sample: &Sample, root: &str) -> (&'static str, Value) {
    let (is_shell, line, path, content) = match sample {
        Sample::Shell(line) => (true, line.as_str(), String::new(), ""),
        Sample::Write { path, content } => (false, "", format!("{root}/{path}"), content.as_str()),
    };
    let pick = |shell: &'static str, write: &'static str| if is_shell { shell } else { write };
    let events = agent.hooks.iter().flat_map(|hooks| hooks.events);
    let event = match agent.id {
        "cursor" => pick("beforeShellExecution", "preToolUse"),
        "windsurf" => pick("pre_run_command", "pre_write_code"),
        _ => events.filter(|(_, moment)| *moment == Moment::PreTool).map(|(name, _)| *name).next().unwrap_or_default(),
    };
    let tool = match agent.id {
        "gemini" | "tabnine" => pick("run_shell_command", "write_file"),
        "factory-droid" => pick("Execute", "Create"),
        "devin" => pick("exec", "write"),
        "goose" => pick("shell", "write"),
        "grok" => pick("run_terminal_command", "write"),
        "openhands" => pick("terminal", "file_editor"),
        "mistral-vibe" => pick("file_system.bash", "file_system.write_file"),
        "kiro" => pick("execute_bash", "fs_write"),
        "cline" => pick("execute_command", "write_to_file"),
        "antigravity" => pick("run_command", "write_to_file"),
        "opencode" | "kilo-code" | "dsh" => pick("bash", "write"),
        _ => pick("Bash", "Write"),
    };
    let input = match (agent.id, is_shell) {
        ("antigravity", true) => json!({"CommandLine": line, "Cwd": root}),
        ("antigravity", false) => json!({"TargetFile": path, "CodeContent": content}),
        ("windsurf", true) => json!({"command_line": line, "cwd": root}),
        ("windsurf", false) => json!({"file_path": path, "edits": [{"old_string": "", "new_string": content}]}),
        (_, true) => json!({"command": line}),
        (_, false) => json!({"file_path": path, "content": content}),
    };
    let payload = match agent.id {
        "cursor" => {
            json!({"hook_event_name": event, "workspace_roots": [root], "command": line, "tool_name": tool, "tool_input": input})
        }
        "windsurf" => json!({"agent_action_name": event, "tool_info": input}),
        "antigravity" => json!({"workspacePaths": [root], "toolCall": {"name": tool, "args": input}}),
        "cline" => {
            json!({"hookName": event, "workspaceRoots": [root], "preToolUse": {"toolName": tool, "parameters": input}})
        }
        "grok" => {
            json!({"hookEventName": "pre_tool_use", "hook_event_name": event, "workspaceRoot": root, "toolName": tool, "toolInput": input})
        }
        "goose" => json!({"event": event, "working_dir": root, "tool_name": tool, "tool_input": input}),
        "openhands" => json!({"event_type": event, "working_dir": root, "tool_name": tool, "tool_input": input}),
        _ => json!({"hook_event_name": event, "cwd": root, "tool_name": tool, "tool_input": input}),
    };
    (event, payload)
}
