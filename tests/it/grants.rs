//! `chock allow CODE`.

use serde_json::json;

use crate::sandbox::{Sandbox, leak};

const REFUSED: &str = "kubectl delete namespace dev";

#[test]
fn a_grant_lets_exactly_that_call_through_once() {
    let repo = Sandbox::with("block-destructive-commands");
    let code = repo.shell(REFUSED).is("block").grant_code();
    assert_eq!(repo.shell(REFUSED).grant_code(), code);
    repo.sh("chock allow")
        .ok()
        .says(&code)
        .says("--command 'kubectl delete namespace dev'");
    repo.sh(&format!("CLAUDECODE=1 chock allow {code}"))
        .exits(2)
        .says("only a person");
    repo.sh(&format!("chock allow {}", code.to_lowercase()))
        .ok()
        .says("Allowed once");
    repo.shell("kubectl delete namespace prod").is("block");
    repo.shell(&format!("{REFUSED}; ls")).is("block");
    repo.tool(
        "Bash",
        json!({"command": REFUSED, "description": "worded anew"}),
    )
    .is("allow");
    assert_ne!(repo.shell(REFUSED).is("block").grant_code(), code);
    repo.sh(&format!("chock allow {code}"))
        .exits(2)
        .says("has been used");
    let log = repo.read(".chock/log/gate-events.jsonl");
    assert!(
        log.contains(r#""event":"grant""#) && log.contains(r#""override":"grant""#),
        "{log}"
    );
}

#[test]
fn a_grant_expires() {
    let repo = Sandbox::with("block-destructive-commands");
    repo.sh(&format!("chock allow {}", repo.shell(REFUSED).grant_code()))
        .ok();
    let mut store: serde_json::Value =
        serde_json::from_str(&repo.read(".git/chock/grants.json")).unwrap();
    store["refusals"][0]["granted"] =
        json!(store["refusals"][0]["granted"].as_u64().unwrap() - 15 * 60);
    repo.write(".git/chock/grants.json", store.to_string());
    repo.shell(REFUSED).is("block");
}

#[test]
fn parallel_calls_share_one_grant() {
    let repo = Sandbox::with("block-destructive-commands");
    repo.sh(&format!("chock allow {}", repo.shell(REFUSED).grant_code()))
        .ok();
    let passed = std::thread::scope(|scope| {
        let calls: Vec<_> = (0..6)
            .map(|_| scope.spawn(|| repo.shell(REFUSED).verdict()))
            .collect();
        calls
            .into_iter()
            .map(|call| call.join().unwrap())
            .filter(|verdict| *verdict == "allow")
            .count()
    });
    assert_eq!(passed, 1);
}

#[test]
fn a_prompt_grants_only_as_a_whole_and_in_the_refused_session() {
    let repo = Sandbox::with("block-destructive-commands");
    let words = format!("chock allow {}", repo.shell(REFUSED).grant_code());
    repo.hook(
        "UserPromptSubmit",
        json!({"prompt": words, "session_id": "other"}),
    )
    .says("granted nothing");
    repo.prompt(&format!("what does {words} do?")).is("allow");
    repo.shell(REFUSED).is("block");
    repo.prompt(&format!(" {words}\n")).says("has allowed");
    repo.shell(REFUSED).is("allow");
    repo.shell(REFUSED).is("block");
}

#[test]
fn a_granted_write_passes_turn_end_and_its_commit() {
    let repo = Sandbox::with("scan-secrets");
    let code = repo
        .agent_writes("fixture.py", &leak())
        .is("block")
        .grant_code();
    repo.prompt(&format!("chock allow {code}"));
    repo.agent_writes("fixture.py", &leak()).is("allow");
    repo.write("fixture.py", leak());
    repo.turn_ends(false).is("allow");
    repo.sh("git add -A && CLAUDECODE=1 git commit -qm fixture")
        .silent();
    repo.write("other.py", leak());
    repo.turn_ends(false)
        .is("block")
        .says("other.py")
        .omits("fixture.py");
}

#[test]
fn a_commit_and_a_push_are_granted_once() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("git init -q --bare ../origin.git && git remote add origin ../origin.git && git push -q origin main").ok();
    repo.write("a.py", leak());
    repo.sh(&format!(
        "chock allow {}",
        repo.commit().exits(1).grant_code()
    ))
    .ok();
    repo.write("b.txt", "more\n");
    repo.commit().exits(1);
    repo.sh("git rm -qf b.txt").ok();
    repo.commit().silent();
    repo.sh("git push -q origin main").silent();
    repo.sh("git reset -q --soft HEAD~1").ok();
    repo.commit().exits(1);
    repo.sh("git reset -q --hard origin/main").ok();
    repo.write("c.py", leak());
    repo.commit_unchecked();
    repo.sh(&format!(
        "chock allow {}",
        repo.sh("git push -q origin main").exits(1).grant_code()
    ))
    .ok();
    repo.sh("git push -q origin main").silent();
}

#[test]
fn an_approved_write_passes_turn_end_and_a_declined_one_does_not() {
    let repo = Sandbox::with("protect-agent-config");
    let input = json!({"file_path": repo.repo.join("CLAUDE.md"), "content": repo.read("CLAUDE.md") + "Be brief.\n"});
    repo.tool("Write", input.clone()).is("ask");
    repo.append("CLAUDE.md", "Be brief.\n");
    repo.turn_ends(false).is("block");
    repo.hook(
        "PostToolUse",
        json!({"tool_name": "Write", "tool_input": input, "tool_response": {}}),
    );
    repo.turn_ends(false).is("allow");
    repo.sh("git add -A && CLAUDECODE=1 git commit -qm brief")
        .silent();
}

#[test]
fn a_fault_a_stop_and_chocks_own_protection_have_no_code() {
    let repo = Sandbox::with("protect-agent-config block-destructive-commands");
    repo.agent_writes(".claude/settings.json", "{}")
        .is("block")
        .omits("chock allow");
    repo.sh("chock stop").ok();
    repo.shell(REFUSED).is("block").omits("chock allow");
    repo.sh("rm -r .chock/stop.json ~/.chock/stops .chock/compiled")
        .ok();
    repo.shell(REFUSED).is("block").omits("chock allow");
}

#[test]
fn listing_a_host_keeps_the_others() {
    let repo = Sandbox::with("block-unapproved-egress");
    let upload = "curl -d a=1 https://staging.example.com/api";
    repo.shell(upload)
        .is("block")
        .says("chock allow --host staging.example.com");
    repo.sh("umask 002; chock allow --host staging.example.com")
        .ok();
    for line in [
        upload,
        "curl -d a=1 https://api.github.com/zen",
        "curl -d a=1 http://localhost:3000",
    ] {
        repo.shell(line).is("allow");
    }
    repo.shell("curl -d a=1 https://other.example.com")
        .is("block");
    repo.sh("chock allow --host 'not a host'").exits(2);
}
