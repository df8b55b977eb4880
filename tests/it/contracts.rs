//! What a manifest or the config says is what happens, at every edge alike.

use crate::sandbox::{Sandbox, leak};

#[test]
fn a_gate_that_would_judge_nothing_is_an_error_and_in_a_base_only_a_warning() {
    let repo = Sandbox::with("");
    let flaws = [
        (
            "{kind: builtin, on: [command], params: {check: scan-secrets}}",
            "cannot run on `command`",
        ),
        (
            "{kind: builtin, on: [command], params: {check: block-curl-pipe-sh, rules: [{id: no-such}]}}",
            "has no rule `no-such`",
        ),
        (
            "{kind: builtin, on: [command], params: {check: guard-script, script: bin/x.sh}}",
            "no builtin check",
        ),
        (
            "{kind: patterns, on: [commit], params: {rules: [{id: a, pattern: {regex: '(a'}}]}}",
            "a regular expression",
        ),
        (
            "{kind: command, files: [src/], params: {rules: [{id: a, program: x}]}}",
            "judges no files",
        ),
    ];
    for (gate, fix) in flaws {
        repo.policy("flawed", &format!("hook: {{gate: {gate}}}\n"))
            .exits(1)
            .says("manifest.yaml:")
            .says(fix);
    }
    repo.commit_unchecked();
    repo.sh("git switch -qc mend && sed -i.old 's|files: .src/., ||' .agents/policies/flawed/manifest.yaml && rm .agents/policies/flawed/*.old && chock sync").ok();
    repo.commit().ok();
    repo.sh("chock check --event ci --base main")
        .ok()
        .says("in the base");
}

#[test]
fn an_agent_cannot_reuse_a_committed_waiver() {
    let repo = Sandbox::with("scan-secrets");
    let waived = leak().replace('\n', "  # pragma: allowlist secret\n");
    repo.write("a.py", &waived);
    repo.commit().silent();
    repo.agent_writes("a.py", &format!("import os\n{waived}"))
        .is("allow");
    repo.agent_writes("a.py", &waived.repeat(2)).is("block");
    repo.agent_writes(
        "a.py",
        &format!("{waived}{}", waived.replace("abc123", "xyz789")),
    )
    .is("block");
}

#[test]
fn a_named_agent_stays_one_whatever_is_wrong_with_the_config() {
    let repo = Sandbox::with("scan-secrets block-no-verify");
    repo.append(".chock/config.yaml", "agent_commit_env: [TEAM_BOT]\n");
    repo.sh("chock sync").ok();
    repo.commit().silent();
    repo.shell("env -u TEAM_BOT git commit -m x").is("block");
    repo.write(".chock/config.yaml", "polices: [\n");
    repo.write(
        "a.py",
        leak().replace('\n', "  # pragma: allowlist secret\n"),
    );
    repo.sh("git add a.py && TEAM_BOT=1 git commit -qm x")
        .exits(1)
        .says("TEAM_BOT is set");
}

#[test]
fn the_rollout_level_is_read_as_yaml_and_explain_agrees_with_the_hook() {
    let repo = Sandbox::with("scan-secrets");
    repo.policy("no-make", "hook: {gate: {kind: content_regex, on: [tool_call], params: {tools: [Bash], content_pattern: 'make deploy'}}}\n").ok();
    repo.shell("make deploy").is("block");
    repo.sh("chock explain 'make deploy'")
        .ok()
        .says("Verdict: block");
    repo.append(".chock/config.yaml", "\"rollout\": 'Observe'\n");
    repo.write("a.py", leak());
    repo.commit().ok().says("would block");
}

#[test]
fn a_gate_that_cannot_load_or_decide_is_a_fault_at_every_edge() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("git switch -qc work && chock new policy own --kind script")
        .ok();
    repo.write(
        ".agents/policies/own/implementations/gate.py",
        "import os\nos.abort()\n",
    );
    repo.write("a.py", "x = 1\n");
    repo.sh("chock sync").ok();
    repo.commit_unchecked();
    repo.sh("chock scan").exits(2);
    repo.sh("chock check --event ci --base main").exits(2);
    repo.sh("chock remove own && sed -i.old 's/\"params\":{/\"params\":{\"later\":1,/' .chock/compiled/plan.changes.json").ok();
    let call = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search","arguments":{"q":"MARK"}}}"#;
    repo.feed("chock gateway run -- cat", format!("{call}\n"))
        .says("does not fit")
        .omits("MARK");
}
