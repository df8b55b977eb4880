//! Agents' hooks, through the entries that `sync` installs.

use serde_json::json;

use crate::sandbox::{BARE_PATH, KEY, Sandbox, leak};

#[test]
fn one_command_sets_up_a_repository_whose_first_turn_and_commit_pass() {
    let repo = Sandbox::new();
    repo.sh("rm -rf .git; chock init . --preset recommended")
        .ok()
        .says("was refused by block-no-verify")
        .says("was refused by scan-secrets");
    repo.turn_ends(false).is("allow");
    repo.sh("rm .git/chock/written.json").ok();
    repo.turn_ends(false).is("allow");
    repo.sh("git add -A; CLAUDECODE=1 git commit -qm adopt")
        .silent();
    repo.sh("git grep -lF -e \"$PWD\" -e \"$(command -v chock)\"")
        .exits(1);
    repo.shell("git status").silent();
    insta::assert_snapshot!(repo.shell("git add -A && git commit -nm wip").is("block").without_code(), @r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"chock refused this command:\n  [block-no-verify] no-verify: `-n` in `git commit -nm wip`\n    Let the hooks run, as in `git commit -m \"message\"`. If one refuses, fix what it reports or ask a person.\nIf this is wrong, only the person can let it through once, by sending this as their whole message or running it in a terminal: chock allow CODE"}}"#);
}

#[test]
fn writes_edits_and_turn_ends_are_judged_on_what_is_new() {
    let repo = Sandbox::with("scan-secrets");
    repo.agent_writes("app.py", &leak())
        .is("block")
        .says("app.py:1");
    repo.write("app.py", format!("a = 1\r\nb = 2\r\n{}", leak()));
    let edit = |old: &str, new: &str| {
        repo.tool(
            "Edit",
            json!({"file_path": "app.py", "old_string": old, "new_string": new}),
        )
    };
    edit("a = 1\nb = 2", "a = 2").is("allow");
    edit("b = 2", &leak()).is("block").says("app.py:2");
    edit("not there", &leak()).is("block");
    repo.turn_ends(false).is("block");
}

#[test]
fn a_link_is_no_way_round_a_protected_path() {
    let repo = Sandbox::with("protect-agent-config");
    repo.sh("ln -s .claude/settings.json innocent; ln -s .chock/new dangling")
        .ok();
    repo.agent_writes("innocent", "{}").is("block");
    repo.agent_writes("dangling", "{}").is("block");
    repo.agent_writes("notes.md", "{}").is("allow");
}

#[test]
fn work_from_before_the_session_is_not_the_agents() {
    let repo = Sandbox::with("scan-secrets");
    repo.write("mine.py", leak());
    repo.hook("SessionStart", json!({"source": "startup"}))
        .is("allow");
    repo.sh("echo 'x = 1' >> mine.py").ok();
    repo.turn_ends(false).is("allow");
    repo.write("agents.py", leak());
    repo.hook("SessionStart", json!({"source": "compact"}))
        .is("allow");
    assert!(
        !repo
            .turn_ends(false)
            .is("block")
            .says("agents.py")
            .said
            .contains("mine.py")
    );
}

#[test]
fn a_turn_end_is_refused_four_times_and_a_fault_only_once() {
    let repo = Sandbox::with("scan-secrets");
    repo.write("app.py", leak());
    let verdicts = || [false, true, true, true, true].map(|again| repo.turn_ends(again).verdict());
    assert_eq!(verdicts(), ["block", "block", "block", "block", "warn"]);
    assert_eq!(verdicts(), ["block", "block", "block", "block", "warn"]);
    repo.sh("rm .chock/compiled/plan.*").ok();
    assert_eq!(verdicts(), ["block", "warn", "warn", "warn", "warn"]);
    repo.shell("ls").is("block").says("chock sync");
}

#[test]
fn a_payload_that_cannot_be_read_is_refused() {
    let repo = Sandbox::with("block-no-verify");
    let deep = "[".repeat(100_000);
    for payload in [
        &b""[..],
        b"{\"hook_event_name\":",
        b"[]",
        b"{}",
        b"\xff\xfe{\0}\0",
        deep.as_bytes(),
        br#"{"hook_event_name":"PreToolUse","tool_name":"Bash"}"#,
    ] {
        repo.feed(&repo.entry("PreToolUse"), payload)
            .is("block")
            .says("payload");
    }
    repo.feed(
        &repo.entry("PreToolUse"),
        "\u{feff}{\"hook_event_name\":\"Notification\"}",
    )
    .silent();
    assert_eq!(
        [0; 4].map(|_| repo.feed(&repo.entry("Stop"), "").verdict()),
        ["block", "block", "block", "warn"]
    );
}

#[test]
fn a_clone_refuses_without_chock_and_is_armed_by_a_session_with_it() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("rm -r .git/chock .git/hooks").ok();
    repo.shell("ls").is("block").says("chock is not installed");
    assert_eq!(
        [false, true].map(|again| repo.turn_ends(again).verdict()),
        ["block", "allow"]
    );
    let with_path = repo.entry("SessionStart").replace(BARE_PATH, "");
    repo.feed(&with_path, repo.payload("SessionStart", json!({})))
        .ok()
        .says("installed this clone's git hooks");
    repo.sh("git status --porcelain").silent();
    repo.refuses_a_key();
    repo.sh("echo 'on_missing: warn' >> .chock/config.yaml; chock sync; rm -r .git/chock")
        .ok();
    repo.shell("ls").is("allow").says("nothing is checked");
    repo.commit().ok();
}

#[test]
fn every_agent_refuses_in_its_own_dialect_and_its_file_ignores_the_policies() {
    let repo = Sandbox::new();
    repo.sh("chock init --agent-agnostic && chock sync --user")
        .ok();
    let hook_files = || {
        let files = chock::testing::hook_files()
            .filter_map(|(_, file)| Some(file?.replace('~', "../home")));
        files
            .map(|file| {
                repo.sh(&format!("find '{file}' -type f -exec cat {{}} +"))
                    .ok()
                    .stdout
            })
            .collect::<Vec<_>>()
    };
    let before = hook_files();
    repo.sh(
        "chock add scan-secrets block-no-verify token-efficiency && chock disable token-efficiency",
    )
    .ok();
    assert_eq!(hook_files(), before);
    let said = repo.sh("chock doctor --live").ok().said;
    assert_eq!(
        said.matches("was refused by block-no-verify").count(),
        before.len()
    );
    repo.sh("chock sync --agents claude --user").ok();
    assert_eq!(
        repo.sh("ls -A | tr '\\n' ' '")
            .stdout
            .split(' ')
            .filter(|name| name.starts_with('.'))
            .collect::<Vec<_>>(),
        [
            ".agents",
            ".chock",
            ".claude",
            ".git",
            ".gitattributes",
            ".gitignore"
        ]
    );
}

#[test]
fn a_client_that_runs_claudes_file_is_answered_in_its_own_dialect() {
    let repo = Sandbox::with("block-no-verify");
    let answer = |payload: serde_json::Value| {
        repo.feed(&repo.entry("PreToolUse"), payload.to_string())
            .ok()
            .json()
    };
    let cursor = |line: &str| json!({"hook_event_name": "preToolUse", "cursor_version": "3", "tool_name": "Shell", "tool_input": {"command": line}});
    assert_eq!(answer(cursor("git push --no-verify"))["permission"], "deny");
    assert_eq!(answer(cursor("git fast-import"))["permission"], "deny");
    assert_eq!(answer(cursor("ls")), json!({"permission": "allow"}));
    let grok = json!({"hookEventName": "pre_tool_use", "workspaceRoot": repo.repo, "toolName": "run_terminal_command", "toolInput": {"command": "git commit -n"}});
    assert_eq!(answer(grok)["decision"], "deny");
}

#[test]
fn a_patch_is_judged_as_the_files_it_would_leave() {
    let repo = Sandbox::with("scan-secrets");
    repo.write("app.py", format!("a = 1\n{}", leak()));
    let patch = |body: &str| {
        repo.tool(
            "apply_patch",
            json!({"command": format!("*** Begin Patch\n{body}\n*** End Patch")}),
        )
    };
    patch("*** Update File: app.py\n*** Move to: main.py\n@@\n-a = 1\n+a = 2").is("allow");
    patch(&format!("*** Add File: new.py\n+key = '{KEY}'"))
        .is("block")
        .says("new.py:1");
    patch("nonsense").is("block").says("line 2 of the patch");
}

#[test]
fn tool_call_gates_see_the_sessions_earlier_calls() {
    let repo = Sandbox::with("token-efficiency");
    let read = |id: usize| {
        let call = json!({"tool_name": "Read", "tool_input": {"file_path": "a.txt"}, "tool_use_id": id.to_string()});
        let verdict = repo.hook("PreToolUse", call.clone()).verdict();
        repo.hook("PostToolUse", call).silent();
        verdict
    };
    assert_eq!([1, 2, 3].map(read), ["allow", "allow", "warn"]);
}

#[test]
fn inputs_of_unusual_shape_are_still_judged() {
    let repo = Sandbox::with("scan-secrets block-no-verify");
    for (tool, input) in [
        ("run", json!({"command": "git", "args": ["commit", "-n"]})),
        ("write_stdin", json!({"chars": "git commit -n\n"})),
        (
            "file_editor",
            json!({"command": "create", "path": "k.py", "file_text": leak(), "old_str": "", "new_str": ""}),
        ),
        (
            "Write",
            json!({"file_path": "k.json", "content": {"k": leak()}}),
        ),
        (
            "edit_notebook_file",
            json!({"filePath": "k.ipynb", "newCode": [leak()]}),
        ),
        (
            "push_files",
            json!({"files": [{"path": "k.py", "content": leak()}]}),
        ),
    ] {
        repo.tool(tool, input).is("block").says(
            if tool.contains("run") || tool.contains("stdin") {
                "[block-no-verify]"
            } else {
                "[scan-secrets]"
            },
        );
    }
    let cut_emoji = repo.payload(
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": "echo HALF"}}),
    );
    repo.feed(
        &repo.entry("PreToolUse"),
        cut_emoji.replace("HALF", r"\\ud83d \ud83d\ude00 \ud83d"),
    )
    .silent();
}

#[test]
fn what_a_person_does_between_turns_is_not_the_agents() {
    let repo = Sandbox::with("scan-secrets");
    let prompt = || {
        repo.hook("UserPromptSubmit", json!({"prompt": "go on"}))
            .silent()
    };
    repo.sh("dd if=/dev/null of=large.iso bs=1 seek=600000000")
        .ok();
    repo.hook("SessionStart", json!({})).silent();
    repo.turn_ends(false).silent();
    repo.write("persons.py", leak());
    prompt();
    repo.turn_ends(false).silent();
    // Another hook sends the agent on, and then it is cut off, so no end is seen.
    repo.shell("make").silent();
    repo.write("agents.py", leak());
    prompt();
    assert!(
        !repo
            .turn_ends(false)
            .is("block")
            .says("agents.py:1")
            .said
            .contains("persons.py")
    );
}

#[test]
fn a_bundle_guards_the_project_from_any_folder_and_whatever_its_rollout() {
    let repo = Sandbox::new();
    repo.write(".chock/config.yaml", "rollout: observe\n");
    repo.commit_unchecked();
    repo.sh("chock install --client claude-code --name mini scan-secrets")
        .ok();
    let package = "~/.chock/marketplace/claude-code/claude/mini";
    let send = |project: &str, moment: &str, event: &str, mut fields: serde_json::Value| {
        fields["cwd"] = json!(repo.top);
        let line = format!(
            "CLAUDE_PROJECT_DIR={project} sh {package}/scripts/launch.sh claude {moment} --package {package}"
        );
        repo.feed(&line, repo.payload(event, fields))
            .is("block")
            .says("[scan-secrets]");
    };
    let write = json!({"tool_name": "Write", "tool_input": {"file_path": repo.repo.join("k.py"), "content": leak()}});
    send("~/bin", "pre-tool", "PreToolUse", write);
    repo.write("k.py", leak());
    send(
        "\"$PWD\"",
        "stop",
        "Stop",
        json!({"stop_hook_active": false}),
    );
    repo.sh("cd; chock doctor --live")
        .ok()
        .says("an empty call was refused");
    repo.sh(&format!(
        "cd; echo '{{}}' > {package}/hooks/hooks.json; chock doctor"
    ))
    .exits(1);
}

#[test]
fn a_subagents_own_work_tree_is_judged_when_it_stops() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("git worktree add -q .claude/worktrees/a").ok();
    let stops = || {
        let cwd = repo.repo.join(".claude/worktrees/a");
        repo.hook(
            "SubagentStop",
            json!({"cwd": cwd, "stop_hook_active": false}),
        )
    };
    stops().silent();
    repo.write(".claude/worktrees/a/k.py", leak());
    stops().is("block").says("k.py:1");
}

#[test]
fn cursor_asks_about_an_mcp_call_only_in_a_session_that_was_seen_to_start() {
    let repo = Sandbox::with("block-no-verify");
    let send = |moment: &str, event: &str| {
        let payload = json!({"hook_event_name": event, "conversation_id": "c", "workspace_roots": [repo.repo],
            "tool_name": "MCP:run", "tool_input": {"command": "git fast-import"}});
        repo.feed(&format!("chock hook cursor {moment}"), payload.to_string())
    };
    assert_eq!(send("pre-tool", "preToolUse").json()["permission"], "deny");
    send("session-start", "sessionStart").ok();
    assert_eq!(send("pre-tool", "preToolUse").json()["permission"], "allow");
    assert_eq!(
        send("pre-tool", "beforeMCPExecution").json()["permission"],
        "ask"
    );
}

#[test]
fn doctor_fails_on_each_setting_that_switches_hooks_off() {
    let repo = Sandbox::with("block-no-verify");
    repo.sh("chock sync --agents codex copilot gemini && chock doctor")
        .ok();
    for (file, setting) in [
        (".codex/config.toml", "[features]\nhooks = false\n"),
        ("../home/.codex/config.toml", "features.hooks = false\n"),
        (
            ".github/copilot/settings.local.json",
            r#"{"disableAllHooks": true}"#,
        ),
        (
            "../home/.gemini/settings.json",
            r#"{"hooksConfig": {"disabled": ["sh .chock/bin/hook.sh"]}}"#,
        ),
        (".vscode/settings.json", r#"{"chat.useHooks": false}"#),
        (
            ".vscode/settings.json",
            r#"{"chat.hookFilesLocations": {".github/hooks": false}}"#,
        ),
    ] {
        repo.write(file, setting);
        let shown = file.replace("../home", "~");
        repo.sh("chock doctor")
            .exits(1)
            .says(&format!("{shown} switches all hooks off"));
        repo.sh(&format!("rm {file}")).ok();
    }
}
