//! Plugins, marketplaces and bundles.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const BUNDLE: &str = "$HOME/.chock/marketplace/claude-code/claude/chock-guardrails";

/// Runs the entry in `hooks_file` for the payload's event, after `setup`.
fn fire(repo: &Sandbox, hooks_file: &str, setup: &str, payload: &Value) -> Run {
    let hooks = repo.sh(&format!("cat \"{hooks_file}\"")).json();
    let entry =
        &hooks["hooks"][payload["hook_event_name"].as_str().unwrap()][0]["hooks"][0]["command"];
    repo.feed(
        &format!("{setup}; {}", entry.as_str().unwrap()),
        payload.to_string(),
    )
}

/// Runs a package's hook as Claude Code or Codex would, from `dir`.
fn send(repo: &Sandbox, package: &str, dir: &str, payload: &Value) -> Run {
    let setup =
        format!("export PLUGIN_ROOT=\"{package}\" CLAUDE_PLUGIN_ROOT=\"{package}\"; cd {dir}");
    fire(
        repo,
        &format!("{package}/hooks/hooks.json"),
        &setup,
        payload,
    )
}

fn shell(session: &str, line: &str) -> Value {
    json!({"hook_event_name": "PreToolUse", "session_id": session, "tool_name": "Bash", "tool_input": {"command": line}})
}

fn through(repo: &Sandbox, package: &str, dir: &str, session: &str, line: &str) -> Run {
    send(repo, package, dir, &shell(session, line))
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
    through(&repo, package, "~", "s", "helm uninstall prod")
        .is("block")
        .says("[block-destructive-commands]");
    through(&repo, package, "~", "s", "helm list").is("allow");
    through(&repo, package, "~; PATH=/usr/bin:/bin", "s", "helm list")
        .is("block")
        .says("cargo install");
    repo.sh("chock remove agent-discipline").ok();
    build("~/one", "--check")
        .exits(1)
        .says("stale: codex/agent-discipline");
    repo.sh("chock plugin build --format all --out-dir ~/all && ls ~/all | wc -l")
        .ok()
        .says("12");
}

#[test]
fn an_off_needs_a_person_a_new_session_and_in_a_repository_a_commit() {
    let repo = Sandbox::new();
    repo.sh("chock install --client claude-code block-no-verify && chock doctor")
        .ok()
        .says("claude plugin install chock-guardrails@chock-local");
    let call = |session: &str, line: &str| through(&repo, BUNDLE, ".", session, line);
    call("first", "chock bundle off block-no-verify")
        .is("block")
        .says("[chock-guardrails-protect]");
    call("first", "echo {} > .chock/guardrails.json").is("block");
    repo.sh("CLAUDECODE=1 chock bundle off block-no-verify")
        .exits(2);
    repo.sh("chock bundle off chock-guardrails-protect")
        .exits(2);
    repo.sh("chock bundle off block-no-verify").ok();
    call("uncommitted", "git commit -n").is("block");
    repo.commit().ok();
    call("first", "git commit -n").is("block");
    call("later", "git commit -n").is("allow");
    let logged = repo.sh("tail -n 1 ~/.chock/log/claude/events.jsonl").json();
    assert_eq!(logged["switched_off"], json!(["block-no-verify"]));
    repo.sh("chock bundle on block-no-verify --scope user")
        .ok()
        .says("does not apply here");
    let start = || {
        send(
            &repo,
            BUNDLE,
            ".",
            &json!({"hook_event_name": "SessionStart", "session_id": "new"}),
        )
    };
    assert!(
        !start()
            .says("switched off: block-no-verify")
            .said
            .contains("--adopt")
    );
    repo.sh("echo >> .chock/guardrails.json").ok();
    start().says("did not write .chock/guardrails.json, so every policy stays on");
    call("later", "git commit -n").is("block");
}

#[test]
fn a_local_policy_runs_nothing_until_it_is_accepted() {
    let repo = Sandbox::new();
    repo.write("mine/manifest.yaml", "id: my-guard\n");
    repo.write(
        "mine/implementations/my-guard.sh",
        "touch ~/ran\ntoken=\"x9Kq2LmZ8vB4nR7t;more${IFS}code\" # \x1b[8m\r\n",
    );
    repo.write(
        "mine/evals/suite.yaml",
        "suite: {cases: [{id: a, execute: {command: ls, expect: allow}}]}",
    );
    repo.write(
        "chock.selection.yaml",
        "schema: 2\nclient: codex\npolicies: [{from: local, id: my-guard, path: mine}]",
    );
    let said = repo
        .sh("chock install --selection chock.selection.yaml")
        .exits(1)
        .says("touch ~/ran")
        .said;
    assert!(
        said.contains(r#"token="x9Kq2LmZ8vB4nR7t;more${IFS}code" # \u{1b}[8m\r"#),
        "{said}"
    );
    assert!(!repo.has("../home/ran"));
    repo.sh(&format!(
        "chock install --selection chock.selection.yaml --trust-local {}",
        said.rsplit(' ').next().unwrap()
    ))
    .ok()
    .says("not reviewed");
    assert!(repo.has("../home/ran"));
    let bundle = "~/.chock/marketplace/codex/codex/chock-guardrails";
    let again = format!("chock install --selection {bundle}/chock.selection.json");
    repo.sh(&format!(
        "rm -r mine {bundle}/scripts && {again} && test -f {bundle}/scripts/launch.sh"
    ))
    .ok();
    repo.sh(&format!(
        "echo >> {bundle}/local/my-guard/manifest.yaml; {again}"
    ))
    .exits(1)
    .says("not the selection's");
}

#[test]
fn a_bundle_protects_itself_and_nothing_else() {
    let repo = Sandbox::new();
    repo.sh("chock install --client claude-code block-no-verify")
        .ok();
    for (line, verdict) in [
        ("chock bundle --scope user off block-no-verify", "block"),
        ("chock bundle --repo . off block-no-verify", "block"),
        (
            "claude plugin disable chock-guardrails@chock-local",
            "block",
        ),
        (
            "claude plugin uninstall --scope user chock-guardrails",
            "block",
        ),
        ("claude plugin disable --all", "block"),
        ("codex plugin marketplace remove chock-local", "block"),
        ("rm -rf ~/.cursor/plugins/local/chock-guardrails", "block"),
        ("chock install --help", "allow"),
        ("chock bundle --scope user status", "allow"),
        ("claude plugin uninstall another", "allow"),
    ] {
        assert_eq!(
            through(&repo, BUNDLE, ".", "s", line).verdict(),
            verdict,
            "{line}"
        );
    }
    for (path, verdict) in [
        (
            "home/.cursor/plugins/local/chock-guardrails/scripts/launch.sh",
            "block",
        ),
        (
            "home/.agents/plugins/chock-guardrails/hooks/hooks.json",
            "block",
        ),
        (
            "home/.claude/plugins/cache/chock-local/chock-guardrails/1.0.0/scripts/binary",
            "block",
        ),
        ("home/.chock/log/claude/events.jsonl", "block"),
        ("home/.chock/stops/_everywhere.json", "block"),
        ("elsewhere/scripts/plan.calls.json", "block"),
        ("elsewhere/scripts/plan.changes.json", "block"),
        (
            "home/.cursor/plugins/local/another/scripts/launch.sh",
            "allow",
        ),
        ("my repo/scripts/plan.prod.json", "allow"),
    ] {
        let file = repo.top.join(path);
        let by_shell = shell("s", &format!("echo x > '{}'", file.display()));
        let by_tool = json!({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": file, "content": "x"}});
        for payload in [by_shell, by_tool] {
            assert_eq!(
                send(&repo, BUNDLE, ".", &payload).verdict(),
                verdict,
                "{payload}"
            );
        }
    }
}

#[test]
fn install_says_what_a_bundle_does_and_needs() {
    let repo = Sandbox::new();
    repo.sh("chock install --selection nofile.yaml")
        .exits(1)
        .says("`nofile.yaml` is neither a file nor a selection code\n");
    repo.sh("chock install --client cursor agent-discipline verify-dependency-exists verify-mcp-allowlist")
        .ok()
        .says("verify-dependency-exists needs .chock/dependency-allowlist.txt")
        .says("verify-mcp-allowlist needs .chock/mcp-allowlist.json")
        .says("\nTo use it, reload the window.");
    repo.sh("cat ~/.cursor/plugins/local/chock-guardrails/.cursor-plugin/plugin.json")
        .says("verify-mcp-allowlist, chock-guardrails-protect; ")
        .says("only advises with agent-discipline.");
    repo.sh("cd; chock status")
        .ok()
        .says("`chock bundle status` shows what your bundles enforce");
}

#[test]
fn a_build_keeps_to_its_own_files() {
    let repo = Sandbox::with("scan-secrets");
    let build = || repo.sh("chock plugin build --format claude --policy scan-secrets --out mine");
    for own in ["mine/scripts/my.sh", "mine/LICENSE"] {
        repo.write(own, "keep");
        build().exits(2).says("is not from a build of scan-secrets");
        assert_eq!(repo.read(own), "keep");
        repo.sh("rm -r mine").ok();
    }
    repo.write("mine/README.md", "keep");
    build().ok();
    build().ok();
    assert_eq!(repo.read("mine/README.md"), "keep");
    repo.sh("chock plugin build --policies-dir nope")
        .ok()
        .says("nope does not exist");
    repo.sh("mkdir -p node_modules/x && ln -s . node_modules/x/l && chock plugin build --format claude --out-dir .")
        .ok();
    repo.sh("chock marketplace build --name 'Bad Name!'")
        .exits(2)
        .says("a marketplace's name is");
    repo.sh("chock marketplace build").ok();
    let lock = repo.sh("cat chock-market.lock").json();
    assert_eq!(
        lock["plugins"]
            .as_object()
            .unwrap()
            .keys()
            .collect::<Vec<_>>(),
        ["claude/scan-secrets"]
    );
}

#[test]
fn a_package_built_in_place_must_follow_its_manifest() {
    let repo = Sandbox::with("");
    repo.policy("my-rule", "version: 1.0.0\nrule: {text: Be brief.}\n")
        .ok();
    repo.sh("chock plugin build").ok().says("run `chock sync`");
    let file = ".agents/policies/my-rule/plugin.json";
    repo.write(
        file,
        repo.read(file).replace("policy-as-code", "another-keyword"),
    );
    repo.sh("chock sync && chock check --only validate").ok();
    repo.policy("my-rule", "version: 1.1.0\nrule: {text: Be brief.}\n")
        .ok();
    repo.sh("chock check --only validate")
        .exits(1)
        .says("my-rule/plugin.json")
        .says("run `chock plugin build`");
}

#[test]
fn the_copilot_format_claims_only_what_it_has() {
    let repo = Sandbox::with("agent-discipline scan-secrets");
    repo.sh("chock plugin build --format copilot --out-dir dist")
        .ok();
    assert_eq!(
        repo.sh("cat dist/copilot/agent-discipline/plugin.json")
            .json()["extensions"]["io.github.open-coder-ai"],
        json!({"artifact": "rule", "enforcement": "advise", "coverage_without_chock": "advisory"})
    );
    repo.sh("cat dist/copilot/scan-secrets/plugin.json")
        .says("In the GitHub Copilot CLI it blocks");
    let in_vs_code = |payload| {
        fire(
            &repo,
            "dist/copilot/scan-secrets/com.github.copilot/hooks/hooks.json",
            "unset PLUGIN_ROOT",
            &payload,
        )
    };
    in_vs_code(shell("s", "ls"))
        .exits(2)
        .says("VS Code needs the claude format");
    // Exit 2 here would send the agent back for ever.
    in_vs_code(json!({"hook_event_name": "Stop"})).exits(1);
}

#[test]
fn a_managed_hook_that_cannot_run_does_what_on_failure_says() {
    for (on_failure, refuses) in [("block", true), ("allow", false)] {
        let repo = Sandbox::with("block-no-verify");
        repo.sh(&format!("chock emit --managed claude_code --out ~/out --admin-dir ~/admin --binary ~/bin/managed --on-failure {on_failure}")).ok();
        let is_refused = |setup: &str, line: &str| {
            let (drop_in, setup) = (
                "$HOME/out/claude_code/managed-settings.d/50-chock.json",
                format!("{setup}; PATH=/usr/bin:/bin"),
            );
            fire(&repo, drop_in, &setup, &shell("s", line)).verdict() == "block"
        };
        assert_eq!(is_refused("mkdir ~/admin", "ls"), refuses, "no launcher");
        assert_eq!(
            is_refused("cp -r ~/out/claude_code/bundle ~/admin/chock", "ls"),
            refuses,
            "no binary"
        );
        repo.write("../home/bin/managed", "#!/bin/sh\nexit 139\n");
        assert_eq!(is_refused("true", "ls"), refuses, "a crash");
        assert!(is_refused(
            "ln -sf \"$(command -v chock)\" ~/bin/managed",
            "git commit -n"
        ));
    }
}

#[test]
fn managed_hooks_are_written_in_each_clients_own_file() {
    let repo = Sandbox::with("block-no-verify");
    for (client, file, handler) in [
        ("codex", "requirements.toml", "/hooks/PreToolUse/0/hooks/0"),
        ("copilot", "policy.d/50-chock.json", "/hooks/PreToolUse/0"),
        ("gemini", "settings.json", "/hooks/BeforeTool/0/hooks/0"),
        ("cursor", "hooks.json", "/hooks/preToolUse/0"),
    ] {
        let deploy = format!("mkdir ~/{client}; cp -r ~/out/{client}/bundle ~/{client}/chock");
        repo.sh(&format!(
            "chock emit --managed {client} --out ~/out --admin-dir ~/{client} && {deploy}"
        ))
        .ok();
        let text = repo.read(&format!("../home/out/{client}/{file}"));
        let settings: serde_json::Value = serde_json::from_str(&text)
            .or_else(|_| toml::from_str(&text))
            .unwrap();
        let line = settings.pointer(handler).unwrap()["command"]
            .as_str()
            .unwrap();
        let call =
            serde_json::json!({"tool_name": "Bash", "tool_input": {"command": "git commit -n"}});
        let reply = repo
            .feed(line, repo.payload("PreToolUse", call))
            .ok()
            .stdout;
        assert!(
            reply.contains("\"deny\"") && reply.contains("[block-no-verify]"),
            "{client}: {reply}"
        );
    }
    repo.sh("chock emit --managed gemini --out ~/locked --lock")
        .exits(1)
        .says("leave --lock out");
}
