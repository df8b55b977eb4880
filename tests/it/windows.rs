//! The lines that clients run on Windows, under PowerShell 7. That proves their syntax, and nothing else of Windows.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};
use chock::testing::shell_quote;

const PWSH: &str = "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 POWERSHELL_TELEMETRY_OPTOUT=1 pwsh -NoProfile -NonInteractive";

fn send(repo: &Sandbox, launch: &str, event: &str, line: &str) -> Run {
    let call = json!({"tool_name": "Bash", "tool_input": {"command": line}});
    repo.feed(launch, repo.payload(event, call))
}

/// The line under `key` in the first handler of the event.
fn in_powershell(repo: &Sandbox, file: &str, event: &str, key: &str) -> String {
    let settings: Value = serde_json::from_str(&repo.read(file)).unwrap();
    let entry = &settings["hooks"][event][0];
    let line = entry[key].as_str().or(entry["hooks"][0][key].as_str());
    format!("{PWSH} -Command {}", shell_quote(line.unwrap()))
}

#[track_caller]
fn allows_and_refuses(repo: &Sandbox, launch: &str, event: &str) {
    let allowed = send(repo, launch, event, "ls").ok();
    assert!(!allowed.said.contains("chock"), "{}", allowed.said);
    let refused = send(repo, launch, event, "git commit -n").ok();
    assert!(refused.json().to_string().contains("[block-no-verify]"));
}

#[test]
#[ignore = "needs PowerShell 7"]
fn a_repositorys_hook_lines_work_in_powershell() {
    let repo = Sandbox::with("block-no-verify");
    repo.sh("chock sync --agents claude codex copilot gemini cursor cline; mkdir sub")
        .ok();
    for (file, event, key) in [
        (".claude/settings.json", "PreToolUse", "command"),
        (".codex/hooks.json", "PreToolUse", "commandWindows"),
        (".github/hooks/chock.json", "PreToolUse", "powershell"),
        (".gemini/settings.json", "BeforeTool", "command"),
        (".cursor/hooks.json", "preToolUse", "command"),
    ] {
        let launch = format!("cd sub; {}", in_powershell(&repo, file, event, key));
        allows_and_refuses(&repo, &launch, event);
    }
    let cline = format!("{PWSH} -File .clinerules/hooks/PreToolUse.ps1");
    allows_and_refuses(&repo, &cline, "PreToolUse");
    repo.sh("rm .git/chock/binary").ok();
    let claude = in_powershell(&repo, ".claude/settings.json", "PreToolUse", "command");
    repo.write("../home/bin/chock", "#!/bin/sh\nexit 1\n");
    send(
        &repo,
        &format!("PATH=~/bin:$PATH; {claude}"),
        "PreToolUse",
        "ls",
    )
    .exits(2)
    .says("chock is not installed");
}

#[test]
#[ignore = "needs PowerShell 7"]
fn a_bundles_hook_lines_work_in_powershell() {
    let repo = Sandbox::new();
    for (client, format, variable, key) in [
        ("claude-code", "claude", "CLAUDE_PLUGIN_ROOT", "command"),
        ("codex", "codex", "PLUGIN_ROOT", "commandWindows"),
    ] {
        repo.sh(&format!(
            "chock install --client {client} --name mini block-no-verify"
        ))
        .ok();
        let package = format!(".chock/marketplace/{client}/{format}/mini");
        let line = in_powershell(
            &repo,
            &format!("../home/{package}/hooks/hooks.json"),
            "PreToolUse",
            key,
        );
        allows_and_refuses(
            &repo,
            &format!("export {variable}=~/{package}; {line}"),
            "PreToolUse",
        );
        send(
            &repo,
            &format!("export {variable}=~/gone; {line}"),
            "PreToolUse",
            "ls",
        )
        .exits(2);
    }
}
