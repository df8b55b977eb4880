//! Reading the decision log.

use serde_json::json;

use crate::sandbox::Sandbox;

const LOG: &str = ".chock/log/gate-events.jsonl";

#[test]
fn an_incident_starts_at_a_time_in_any_zone() {
    let repo = Sandbox::new();
    repo.write(
        LOG,
        "{\"ts\":\"2026-01-31T07:30:00Z\",\"event\":\"session_start\"}\n",
    );
    for (since, entries) in [
        ("2026-01-31", 1),
        ("2026-01-31T07:30Z", 1),
        ("2026-01-31T07:30:01", 0),
        ("2026-01-31T09:30:00+02:00", 1),
        ("2026-01-31T09:30:01+02", 0),
        ("2026-01-31T02:00:00-0530", 1),
        ("2026-01-31T02:00:01-05:30", 0),
    ] {
        let timeline = repo
            .sh(&format!("chock incident --format json --since {since}"))
            .ok()
            .json();
        assert_eq!(
            timeline["entries"].as_array().unwrap().len(),
            entries,
            "{since}"
        );
    }
    for zone in ["+2", "+25:00", "+02:000", "Z1"] {
        repo.sh(&format!("chock incident --since 2026-01-31T09:30:00{zone}"))
            .exits(2)
            .says("give an age");
    }
}

#[test]
fn a_timeline_and_an_empty_table_say_what_happened() {
    let repo = Sandbox::with("block-no-verify");
    repo.sh("rm -rf .chock/log; chock status --only log")
        .ok()
        .says("Nothing is logged yet.");
    repo.hook("SessionStart", json!({})).ok();
    repo.shell("git commit -n").is("block");
    repo.shell("ls").is("allow");
    let hash = &chock::testing::sha256("git commit -n")[..12];
    repo.sh("chock incident --since 1h")
        .ok()
        .says("by claude session s1\n")
        .says(&format!(
            "block block-no-verify for no-verify by agent:claude on git sha256:{hash}... reason guard-blocked"
        ))
        .says("Plain allows: 1 in session s1");
    repo.sh("chock status --only log --policy nope")
        .ok()
        .says("No decision matches.");
}

#[test]
fn the_debug_level_names_the_event_and_never_the_command() {
    let repo = Sandbox::with("block-no-verify");
    repo.write(".chock/chock-log.json", r#"{"level": "debug"}"#);
    repo.shell("echo private words").is("allow");
    assert_eq!(
        repo.sh(&format!("tail -n 1 {LOG}")).json()["trace"],
        json!({"wire_event": "PreToolUse"})
    );
    assert!(!repo.read(LOG).contains("private"));
}

#[test]
fn a_chain_shows_both_its_ends() {
    let repo = Sandbox::with("block-no-verify");
    repo.sh("rm -rf .chock/log").ok();
    repo.shell("ls").is("allow");
    repo.sh("chock status --verify-log")
        .ok()
        .says("1 record from seq 0, intact");
    repo.shell("pwd").is("allow");
    let head = repo.sh("chock status --verify-log --json").json()["chains"][0]["head"].clone();
    let against = |head: &str| repo.sh(&format!("chock status --verify-log --head {head}"));
    against("zz").exits(2).says("as --verify-log printed it");
    repo.sh(&format!(
        "tail -n 1 {LOG} > .chock/log/gate-events.1.jsonl; rm {LOG}"
    ))
    .ok();
    against(&head.to_string())
        .ok()
        .says("1 record from seq 1, intact");
    against(&format!("{head}@another.jsonl"))
        .exits(1)
        .says("cut or rewritten");
}

#[test]
fn counts_say_when_they_include_other_folders() {
    let repo = Sandbox::with("block-no-verify");
    let line = json!({"route": "plugin", "policy_id": "from-elsewhere", "verdict": "block"});
    repo.write(
        "../home/.chock/log/claude/events.jsonl",
        format!("{line}\n"),
    );
    repo.sh("chock status --only log")
        .ok()
        .says("from-elsewhere")
        .says("`--route sync`");
    let own = repo.sh("chock status --only log --route sync").ok().said;
    assert!(
        !own.contains("from-elsewhere") && !own.contains("--route"),
        "{own}"
    );
}
