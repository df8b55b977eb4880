//! Rollout, the decision log and the emergency stop.

use serde_json::json;

use crate::sandbox::{KEY, Sandbox, leak};

const LOG: &str = ".chock/log/gate-events.jsonl";

#[test]
fn only_a_committed_rollout_lowers_an_agents_verdict() {
    let repo = Sandbox::with("scan-secrets block-no-verify");
    repo.feed(
        "cat > k.py; git add k.py; CLAUDECODE=1 CHOCK_ROLLOUT=observe git commit -qm x",
        leak(),
    )
    .exits(1);
    repo.sh("CHOCK_ROLLOUT=observe git commit -qm x")
        .ok()
        .says("would block");
    repo.sh("echo 'rollout: observe # for now' >> .chock/config.yaml")
        .ok();
    repo.agent_writes("app.py", &leak()).is("block");
    repo.commit().silent();
    repo.agent_writes("app.py", &leak())
        .is("warn")
        .says("[scan-secrets]");
    assert!(
        repo.read(LOG)
            .lines()
            .last()
            .unwrap()
            .contains(r#""would_block":true"#)
    );
    repo.shell("git commit -n").is("block");
    repo.sh("chock status").ok().says("ROLLOUT: observe");
}

#[test]
fn parallel_hooks_leave_a_chain_that_shows_any_edit() {
    let repo = Sandbox::with("scan-secrets block-no-verify");
    std::thread::scope(|scope| {
        (0..16).for_each(|_| {
            drop(scope.spawn(|| repo.shell(&format!("git commit -nm {KEY}")).is("block")))
        })
    });
    let report = repo
        .sh("chock status --only log --policy block-no-verify --json")
        .ok()
        .json();
    assert_eq!(report["summary"][0]["block"], 16);
    let (log, head) = (
        repo.read(LOG),
        repo.sh("chock status --verify-log --json").ok().json()["chains"][0]["head"].clone(),
    );
    assert!(!log.contains(KEY) && !log.contains("commit -n"));
    repo.sh(&format!("find {LOG} ! -perm 600")).silent();
    for edit in ["1d", "5d", "5s/block/allow/", "$d"] {
        repo.feed(
            &format!("sed '{edit}' > {LOG}; chock status --verify-log --head {head}"),
            log.clone(),
        )
        .exits(1);
    }
    repo.sh("chock incident --since 1h")
        .ok()
        .says("block-no-verify");
}

#[test]
fn the_chain_runs_on_across_rotation_and_a_broken_log_changes_no_verdict() {
    let repo = Sandbox::with("block-no-verify");
    repo.write(".chock/chock-log.json", r#"{"max_bytes": 65536}"#);
    repo.write(
        "call.json",
        repo.payload(
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": "ls"}}),
        ),
    );
    repo.sh("for i in $(seq 320); do chock hook claude pre-tool < call.json; done; chock status --verify-log").ok();
    assert!(repo.has(".chock/log/gate-events.1.jsonl"));
    repo.sh(&format!("rm {LOG}; mkfifo {LOG}")).ok();
    repo.shell("ls").is("allow");
    repo.shell("git commit -n").is("block");
}

#[test]
fn a_stop_refuses_every_call_until_a_person_resumes() {
    let repo = Sandbox::with("");
    repo.sh("chock stop --agent codex").ok();
    repo.shell("ls").is("allow");
    repo.sh("CLAUDECODE=1 chock stop").exits(2);
    repo.sh("chock stop --reason 'under review' && rm .chock/stop.json && chock status")
        .ok()
        .says("STOPPED");
    repo.tool("Read", json!({"file_path": "a"}))
        .is("block")
        .says("stopped: under review");
    repo.sh("CLAUDECODE=1 git commit -q --allow-empty -m x")
        .exits(1)
        .says("stopped: ");
    repo.commit().silent();
    repo.sh("echo 'my repo' | chock resume")
        .exits(2)
        .says("terminal");
    repo.sh("python3 -c 'import pty; pty.spawn([\"chock\", \"resume\"])' <<END\nmy repo\nEND")
        .ok()
        .says("Resumed");
    repo.shell("ls").is("allow");
    repo.sh("cd ..; chock stop --everywhere").ok();
    repo.shell("ls").is("block");
}

#[test]
fn managed_settings_are_written_for_an_administrator_and_work_where_they_say() {
    let repo = Sandbox::with("block-no-verify");
    repo.sh("chock emit --managed claude_code --out ../out --admin-dir \"$HOME/admin\" --lock && mkdir ~/admin && cp -r ../out/claude_code/bundle ~/admin/chock").ok();
    let settings = repo
        .sh("cat ../out/claude_code/managed-settings.d/50-chock.json")
        .json();
    assert_eq!(settings["allowManagedHooksOnly"], true);
    let call = json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git commit -n"}});
    repo.feed(
        &format!(
            "cd /; {}",
            settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
                .as_str()
                .unwrap()
        ),
        call.to_string(),
    )
    .is("block");
    repo.sh("chock emit --managed claude_code --out ../out")
        .exits(2);
}

#[test]
fn a_stop_is_gone_with_its_repository() {
    let repo = Sandbox::with("");
    repo.sh("chock init ../other && cd ../other && chock stop && chock doctor")
        .ok()
        .says("stopped: every agent");
    repo.sh("mv ../other ../moved").ok();
    repo.agent_writes("large.txt", &"text\n".repeat(20_000))
        .is("allow");
}
