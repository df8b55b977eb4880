//! Plugins, marketplaces and bundles.

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

/// Runs a package's pre-tool hook as Claude Code or Codex would, from `dir`.
fn through(repo: &Sandbox, package: &str, dir: &str, session: &str, line: &str) -> Run {
    let hooks = repo.sh(&format!("cat \"{package}/hooks/hooks.json\"")).json();
    let entry = hooks["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap().to_owned();
    let payload = json!({"hook_event_name": "PreToolUse", "session_id": session, "tool_name": "Bash", "tool_input": {"command": line}});
    repo.feed(
        &format!("export PLUGIN_ROOT=\"{package}\" CLAUDE_PLUGIN_ROOT=\"{package}\"; cd {dir}; {entry}"),
        payload.to_string(),
    )
}

#[test]
fn packages_are_reproducible_and_guard_outside_any_repository() {
    let repo = Sandbox::with("block-destructive-commands agent-discipline");
    let build = |out: &str, flag: &str| {
        repo.sh(&format!("chock plugin build --format codex --out-dir {out} {flag} && chock marketplace build --dist {out} --tree codex {flag}"))
    };
    build("~/one", "").ok();
    build("~/two", "").ok();
    repo.sh("diff -r ~/one ~/two").silent();
    build("~/one", "--check").ok();
    let package = "$HOME/one/codex/block-destructive-commands";
    through(&repo, package, "~", "s", "helm uninstall prod").is("block").says("[block-destructive-commands]");
    through(&repo, package, "~", "s", "helm list").is("allow");
    through(&repo, package, "~; PATH=/usr/bin:/bin", "s", "helm list").is("block").says("cargo install");
    repo.sh("chock remove agent-discipline").ok();
    build("~/one", "--check").exits(1).says("stale: codex/agent-discipline");
    repo.sh("chock plugin build --format all --out-dir ~/all && ls ~/all | wc -l").ok().says("12");
}

#[test]
fn an_off_needs_a_person_a_new_session_and_in_a_repository_a_commit() {
    let repo = Sandbox::new();
    repo.sh("chock install --client claude-code block-no-verify && chock doctor")
        .ok()
        .says("claude plugin install chock-guardrails@chock-local");
    let call = |session: &str, line: &str| {
        through(&repo, "$HOME/.chock/marketplace/claude-code/claude/chock-guardrails", ".", session, line)
    };
    call("first", "chock bundle off block-no-verify").is("block").says("[chock-guardrails-protect]");
    call("first", "echo {} > .chock/guardrails.json").is("block");
    repo.sh("CLAUDECODE=1 chock bundle off block-no-verify").exits(2);
    repo.sh("chock bundle off chock-guardrails-protect").exits(2);
    repo.sh("chock bundle off block-no-verify").ok();
    call("uncommitted", "git commit -n").is("block");
    repo.commit().ok();
    call("first", "git commit -n").is("block");
    call("later", "git commit -n").is("allow");
    repo.sh("echo >> .chock/guardrails.json").ok();
    call("later", "git commit -n").is("block");
}

#[test]
fn a_local_policy_runs_nothing_until_it_is_accepted() {
    let repo = Sandbox::new();
    repo.write("mine/manifest.yaml", "id: my-guard\n");
    repo.write("mine/implementations/my-guard.sh", "touch ~/ran\n");
    repo.write("mine/evals/suite.yaml", "suite: {cases: [{id: a, execute: {command: ls, expect: allow}}]}");
    repo.write("chock.selection.yaml", "schema: 2\nclient: codex\npolicies: [{from: local, id: my-guard, path: mine}]");
    let said = repo.sh("chock install --selection chock.selection.yaml").exits(1).says("touch ~/ran").said;
    assert!(!repo.has("../home/ran"));
    repo.sh(&format!(
        "chock install --selection chock.selection.yaml --trust-local {}",
        said.rsplit(' ').next().unwrap()
    ))
    .ok()
    .says("not reviewed");
    assert!(repo.has("../home/ran"));
}
