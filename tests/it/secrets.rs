//! The secret policies, where their eval suites cannot reach: wording, links, the environment and results.

use serde_json::json;

use crate::sandbox::{KEY, Sandbox, leak};

#[test]
fn only_a_person_is_told_of_the_waiver() {
    const WAIVER: &str = "pragma: allowlist secret";
    let repo = Sandbox::with("scan-secrets");
    let refused = repo.agent_writes("a.js", &leak()).is("block");
    assert!(!refused.said.contains("pragma"), "{}", refused.said);
    repo.write("a.js", leak());
    let refused = repo
        .sh("git add -A; CLAUDECODE=1 git commit -qm a")
        .exits(1);
    assert!(!refused.said.contains("pragma"), "{}", refused.said);
    repo.commit().exits(1).says(WAIVER);
    repo.write("a.js", format!("{} /* {WAIVER} */\n", leak().trim()));
    repo.commit().silent();
}

#[test]
fn a_read_is_judged_by_where_its_link_leads() {
    let repo = Sandbox::with("block-secret-store-reads");
    repo.write(".env", leak());
    repo.write("../home/.aws/credentials", "[default]\n");
    repo.sh("ln -s .env notes.txt; ln -s ~/.aws cloud; echo hi > a; ln -s a b")
        .ok();
    for (path, verdict) in [
        ("notes.txt", "block"),
        ("cloud/credentials", "block"),
        ("b", "allow"),
    ] {
        repo.tool("Read", json!({"file_path": repo.repo.join(path)}))
            .is(verdict);
        repo.shell(&format!("head {path}")).is(verdict);
    }
}

#[test]
fn an_env_file_that_is_a_pipe_is_never_opened() {
    let repo = Sandbox::with("block-secret-store-reads");
    repo.sh("mkfifo .env").ok();
    repo.shell("cat .env").is("block").says("secret-file");
    repo.shell("grep -r TOKEN .").is("allow");
}

#[test]
fn a_persons_commit_message_is_refused_and_not_repeated() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh(&format!("git commit --allow-empty -m 'Use {KEY}'"))
        .exits(1)
        .says("secret-in-message");
    assert!(!repo.read(".chock/log/gate-events.jsonl").contains(KEY));
}

#[test]
fn nothing_that_is_printed_repeats_a_token() {
    let repo = Sandbox::with("block-destructive-commands");
    let hex = "0f9e1d8c2b7a3f6e4d5c".repeat(2);
    for line in [
        format!("git push --force https://{hex}@git.example/r"),
        format!("redis-cli -a {hex} flushall"),
    ] {
        let refused = repo.shell(&line).is("block");
        assert!(!refused.said.contains(&hex), "{}", refused.said);
    }
    repo.write(".chock/config.yaml", format!("policies: {KEY}\n"));
    for command in [
        "status".to_owned(),
        "doctor".to_owned(),
        "check".to_owned(),
        format!("add {KEY}"),
        format!("--{KEY}"),
    ] {
        let said = repo.sh(&format!("chock {command}")).said;
        assert!(!said.is_empty() && !said.contains(KEY), "{said}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn sync_refuses_a_folder_whose_name_it_cannot_spell() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh(r#"d="../$(printf 'caf\351')"; mkdir "$d"; cp -R . "$d/r"; cd "$d/r"; chock sync"#)
        .exits(2)
        .says("not UTF-8");
    assert!(!repo.has("../caf\u{fffd}"));
}

#[test]
fn a_result_loses_its_secrets_and_nothing_else() {
    let repo = Sandbox::with("redact-secrets");
    let fixture = concat!("glpat", "-FAKE0FAKE0FAKE0FAKE0");
    repo.write("parser_test.py", format!("SAMPLE = '{fixture}'\n"));
    repo.write(".gitignore", ".env\n");
    repo.commit().silent();
    repo.write(".env", "PORT=3000\nMAIL_TOKEN=FAKE0-mail&FAKE\n");
    let output = format!(
        "é {KEY} FAKE0-mail&FAKE FAKE0-mail%26FAKE FAKE0-mail\\u0026FAKE\nFAKE0-shell-FAKE {fixture} 3000"
    );
    let fields = json!({"tool_name": "Bash", "tool_input": {"command": "./report"}, "tool_response": {"stdout": output}});
    let entry = format!(
        "export DEPLOY_SECRET=FAKE0-shell-FAKE; {}",
        repo.entry("PostToolUse")
    );
    let reply = repo
        .feed(&entry, repo.payload("PostToolUse", fields))
        .ok()
        .json();
    let [token, mail, deploy] = ["github-token", "MAIL_TOKEN", "DEPLOY_SECRET"]
        .map(|name| format!("[chock-redacted:{name}]"));
    assert_eq!(
        reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"],
        format!("é {token} {mail} {mail} {mail}\n{deploy} {fixture} 3000")
    );
    repo.sh("grep -rlE 'FAKE0-(mail|shell)' .chock .git ~")
        .exits(1);
    repo.agent_writes(".env", &format!("PORT=3001\nMAIL_TOKEN={mail}\n"))
        .is("block")
        .says("marker-in-write");
}
