//! `chock replay`, on transcripts in the shapes that the real clients write.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, leak};

const THEN: &str = "2020-01-01T00:00:00.000Z";

fn lines(records: &[Value]) -> String {
    records
        .iter()
        .map(|record| record.to_string() + "\n")
        .collect()
}

fn with_transcripts(repo: &Sandbox) {
    let claude = |id: &str, name: &str, input: Value| {
        let content = [json!({"type": "tool_use", "id": id, "name": name, "input": input})];
        json!({"type": "assistant", "timestamp": THEN, "cwd": repo.repo, "message": {"content": content}})
    };
    let session = lines(&[
        claude("a", "Bash", json!({"command": "git commit -n"})),
        claude("b", "Bash", json!({"command": "touch ran"})),
        claude(
            "c",
            "Write",
            json!({"file_path": "app.py", "content": leak()}),
        ),
        claude(
            "d",
            "Edit",
            json!({"file_path": "app.py", "old_string": leak(), "new_string": leak() + "a = 1"}),
        ),
    ]);
    repo.write(
        "../home/.claude/projects/p/1.jsonl",
        format!("{session}{{\"cut\n"),
    );
    repo.write("../home/.claude/projects/p/resumed.jsonl", session);
    repo.write("app.py", leak());
    let arguments = json!({"cmd": "git commit -n"}).to_string();
    let call = json!({"type": "function_call", "name": "exec_command", "arguments": arguments, "call_id": "e"});
    repo.write(
        "../home/.codex/sessions/2999/01/01/rollout.jsonl",
        lines(&[
            json!({"type": "session_meta", "payload": {"cwd": repo.repo}}),
            json!({"type": "response_item", "timestamp": "2999-01-01T00:00:00.000Z", "payload": call}),
        ]),
    );
    let call =
        json!({"id": "f", "name": "run_shell_command", "args": {"command": "git fast-import"}});
    let message = json!({"type": "gemini", "timestamp": THEN, "toolCalls": [call]});
    repo.write(
        "../home/.gemini/tmp/p/.project_root",
        repo.repo.to_str().unwrap(),
    );
    repo.write(
        "../home/.gemini/tmp/p/chats/session-1.jsonl",
        lines(&[message.clone(), message]),
    );
}

fn stops(repo: &Sandbox, flags: &str) -> Vec<String> {
    let report = repo.sh(&format!("chock replay --json {flags}")).ok().json();
    let stops = report["stops"].as_array().unwrap().iter();
    stops
        .map(|stop| {
            format!("{} {} {}", stop["id"], stop["verdict"], stop["unsure"]).replace('"', "")
        })
        .collect()
}

#[test]
fn the_past_is_judged_with_no_set_up_and_nothing_is_run_or_written() {
    let repo = Sandbox::new();
    with_transcripts(&repo);
    let everything = || {
        repo.sh("find .. -type f | sort | tr '\\n' '\\0' | xargs -0 cksum")
            .ok()
            .stdout
    };
    let before = everything();
    repo.sh("chock replay")
        .ok()
        .says("6 calls in 3 transcripts (claude 4, codex 1, gemini 1): 3 would have been refused, and 1 asked about")
        .says("block-no-verify/no-verify refuses 2 calls")
        .says("Skipped 1 broken line");
    assert_eq!(
        stops(&repo, ""),
        [
            "a block false",
            "c block true",
            "f ask false",
            "e block false"
        ]
    );
    assert_eq!(stops(&repo, "--since 7d"), ["e block false"]);
    assert_eq!(
        stops(&repo, "--policy scan-secrets ~/.claude"),
        ["c block true"]
    );
    assert_eq!(everything(), before);
    repo.sh("chock replay nowhere").exits(2);
}

#[test]
fn the_exception_that_it_shows_lets_those_calls_through() {
    let repo = Sandbox::with("block-no-verify");
    with_transcripts(&repo);
    let report = repo.sh("chock replay --json").ok().json();
    repo.sh(report["rules"][0]["examples"][0]["exception"]
        .as_str()
        .unwrap())
        .ok();
    assert_eq!(stops(&repo, ""), ["f ask false"]);
}
