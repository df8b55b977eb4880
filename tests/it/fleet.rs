//! From one repository to many: baselines, updates, reports, and the set-up for every folder.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, leak};

fn word_rule(word: &str, mandatory: bool) -> String {
    format!(
        "mandatory: {mandatory}\nhook: {{gate: {{kind: patterns, on: [commit, tool_use], message: Not here., params: {{rules: [{{id: {word}, pattern: {word}}}, {{id: old, pattern: OLDWORD, action: warn}}]}}}}}}\n"
    )
}

fn baseline() -> Sandbox {
    let baseline = Sandbox::with("block-destructive-commands");
    baseline
        .policy("house-rule", &word_rule("alpha", true))
        .ok();
    baseline
        .tune("{block-destructive-commands: {rules: {docker-data: ask}}}")
        .ok();
    baseline
        .sh("chock allow house-rule --path vendor/ --reason Theirs")
        .ok();
    baseline.commit_unchecked();
    baseline
}

fn member(baseline: &Sandbox, name: &str) -> Sandbox {
    let member = Sandbox::new();
    member.sh(&format!("git remote add origin https://git.example.invalid/{name}.git; chock init --agents claude --extends 'file://{}'", baseline.repo.display())).ok();
    member.write("notes.txt", "beta\n");
    member.commit().silent();
    member
}

#[test]
fn a_baseline_and_three_members_adopt_tune_update_and_report() {
    let baseline = baseline();
    let members = ["api", "web", "ops"].map(|name| member(&baseline, name));
    let [api, web, ops] = &members;
    api.agent_writes("a.txt", "alpha\n").is("block");
    api.agent_writes("vendor/a.txt", "alpha\n").is("allow");
    api.shell("docker compose down -v").is("ask");
    web.tune("{block-destructive-commands: {rules: {cluster-delete: ask}}, house-rule: {rules: {old: block}}}").ok();
    web.commit().silent();
    web.sh("chock update --check").ok();

    baseline.policy("house-rule", &word_rule("beta", true)).ok();
    baseline.commit_unchecked();
    let before = web.tree();
    web.sh("chock update --check")
        .exits(1)
        .says("house-rule is behind");
    assert!(web.tree() == before);
    web.sh("CLAUDECODE=1 chock update").exits(2);
    for member in [api, web] {
        member
            .sh("chock update")
            .ok()
            .says("removed alpha")
            .says("added beta (block)")
            .says("1 new finding")
            .says("notes.txt:1");
        member.commit().silent();
        member.sh("chock update --check && chock sync --check").ok();
        member.agent_writes("a.txt", "beta\n").is("block");
    }
    web.agent_writes("a.txt", "OLDWORD\n").is("block");
    web.shell("kubectl delete namespace dev").is("ask");
    web.shell("docker compose down -v").is("ask");

    api.sh(&format!(
        "chock allow {}",
        api.agent_writes("a.txt", "beta\n").grant_code()
    ))
    .ok();
    let mut theirs = ops
        .sh("rm .claude/settings.json; chock report --json")
        .ok()
        .json();
    theirs["repositories"][0]["name"] = "<b>ops".into();
    theirs["repositories"][0]["baseline"]["committed_at"] = 1.into();
    api.write("../ops.json", theirs.to_string());
    let sources = format!(". . '{}' ../ops.json", web.repo.display());
    let merged = api
        .sh(&format!("chock report --json {sources}"))
        .ok()
        .json();
    assert_eq!(
        merged["totals"]["stops"],
        json!({"block-destructive-commands": 3, "house-rule": 5})
    );
    assert_eq!(merged["totals"]["lifted"], json!({"house-rule/beta": 1}));
    api.sh(&format!("chock report --output ../report.html {sources}"))
        .ok()
        .says("3 repositories");
    let page = api.read("../report.html");
    assert!(
        page.contains("&lt;b&gt;ops")
            && page.contains("behind: the baseline; unwired: claude")
            && !page.contains("http:"),
        "{page}"
    );
}

#[test]
fn a_member_cannot_lower_what_is_mandatory_or_leave_the_baseline() {
    let baseline = baseline();
    let member = member(&baseline, "api");
    drop(baseline);
    member.sh("chock sync --check && git switch -qc work").ok();
    member.sh("chock disable house-rule").exits(2);
    member
        .tune("{house-rule: {rules: {alpha: warn}}}")
        .exits(1)
        .says("mandatory");
    member
        .sh("git restore . && rm -r .agents/policies/house-rule && chock sync")
        .exits(1)
        .says("mandatory");
    member
        .sh("git restore . && echo 'rollout: trial' >>.chock/config.yaml && git commit -qam trial")
        .ok();
    member.agent_writes("a.txt", "alpha\n").is("block");
    member.shell("kubectl delete namespace dev").is("warn");
    member
        .sh("git reset -q --hard main && sed -i.old /^extends/d .chock/config.yaml && chock sync")
        .ok();
    member
        .sh("chock check --only baseline --base main")
        .exits(1)
        .says("`extends` is dropped");
}

#[test]
fn a_baselines_script_needs_a_persons_acceptance() {
    let baseline = Sandbox::with("block-no-verify");
    baseline
        .sh("chock new policy own --kind script && chock sync")
        .ok();
    baseline.commit_unchecked();
    let (member, init) = (
        Sandbox::new(),
        format!(
            "chock init --agents claude --extends '{}'",
            baseline.repo.display()
        ),
    );
    let refused = member.sh(&init).exits(1).omits("Added").said;
    assert!(member.tree().keys().all(|path| path.as_os_str().is_empty()));
    let (_, vouch) = refused.trim_end().rsplit_once("pass ").unwrap();
    member.sh(&format!("{init} {vouch}")).ok();
}

#[test]
fn an_update_honours_the_origin_and_keeps_a_hand_edit() {
    let (rules, repo) = (Sandbox::new(), Sandbox::with(""));
    let publish = |word| {
        rules.write(
            "policies/team-rule/manifest.yaml",
            format!("id: team-rule\n{}", word_rule(word, false)),
        );
        rules.commit_unchecked();
    };
    publish("alpha");
    let source = format!("'file://{}'", rules.repo.display());
    repo.sh(&format!(
        "chock list --from {source} && chock add team-rule --from {source}"
    ))
    .ok()
    .says("team-rule");
    assert!(
        !repo
            .read("chock.lock")
            .contains(rules.top.to_str().unwrap())
    );
    publish("beta");
    repo.sh("chock add team-rule --force").ok().omits("edited");
    repo.agent_writes("a.txt", "beta\n").is("block");
    repo.append(".agents/policies/team-rule/manifest.yaml", "# Ours.\n");
    repo.sh("chock sync && chock update --check").ok();
    publish("gamma");
    repo.sh("chock update").exits(1).says("edited by hand");
    assert!(
        repo.read(".agents/policies/team-rule/manifest.yaml")
            .contains("# Ours.")
    );
    repo.sh("chock update --force && chock update --check").ok();
    repo.agent_writes("a.txt", "gamma\n").is("block");
}

#[test]
fn rotation_falsifies_no_number() {
    let repo = Sandbox::with("block-no-verify");
    repo.sh("rm -rf .chock/log").ok();
    repo.write(".chock/chock-log.json", r#"{"max_bytes": 65536}"#);
    repo.shell("git commit -n").is("block");
    repo.write(
        "../call",
        repo.payload(
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": "ls"}}),
        ),
    );
    repo.sh(
        "i=0; while [ $i -lt 400 ]; do chock hook claude pre-tool <../call; i=$((i + 1)); done",
    )
    .silent();
    assert!(
        repo.has(".chock/log/gate-events.kept.jsonl")
            && !repo
                .read(".chock/log/gate-events.1.jsonl")
                .contains("guard-blocked")
    );
    let summary = repo
        .sh("chock status --summary --json --since 7d")
        .ok()
        .json();
    assert_eq!(
        (&summary["allow"], &summary["block"]),
        (&json!(400), &json!(1))
    );
    assert_eq!(
        repo.sh("chock report --json").json()["totals"]["calls"],
        401
    );
    repo.sh("chock incident --since 7")
        .ok()
        .says("block-no-verify");
    repo.sh("chock status --only log")
        .ok()
        .says("The log begins at")
        .omits("Never fired");
    repo.sh("chock status --verify-log").ok();
}

/// What the machine's entry says of a shell call.
fn globally(repo: &Sandbox, event: &str, fields: Value) -> crate::sandbox::Run {
    let settings: Value =
        serde_json::from_str(&repo.read("../home/.claude/settings.json")).unwrap();
    repo.feed(
        settings["hooks"][event][0]["hooks"][0]["command"]
            .as_str()
            .unwrap(),
        repo.payload(event, fields),
    )
}

fn shell_globally(repo: &Sandbox, line: &str) -> crate::sandbox::Run {
    globally(
        repo,
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": line}}),
    )
}

#[test]
fn the_global_set_up_protects_a_plain_folder_and_writes_nothing_there() {
    let mut folder = Sandbox::new();
    folder.repo = folder.top.join("home/plain");
    folder.write("../.claude/settings.json", "{\"model\": \"ours\"}\n");
    folder.write("../plain/a.txt", "");
    folder.sh("ln -s . ../home; chock sync").exits(2);
    let (before, line) = (folder.tree(), "kubectl delete namespace dev");
    folder.sh("chock init --global").ok().says("claude: wired");
    shell_globally(&folder, "ls").is("allow");
    globally(
        &folder,
        "PreToolUse",
        json!({"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": leak()}}),
    )
    .is("block");
    folder
        .sh(&format!(
            "chock allow {}",
            shell_globally(&folder, line).is("block").grant_code()
        ))
        .ok();
    shell_globally(&folder, line).is("allow");
    folder
        .sh(&format!(
            "chock doctor && chock status && chock explain '{line}'"
        ))
        .ok()
        .says("every folder")
        .says("Verdict: block");
    folder.sh("chock allow block-destructive-commands --command 'kubectl delete * dev' --reason Mine && chock allow --host ours.example.com").ok();
    shell_globally(&folder, line).is("allow");
    shell_globally(&folder, "curl -d a=1 https://ours.example.com").is("allow");
    folder
        .sh(&format!("chock explain '{line}'"))
        .says("Verdict: allow");
    assert_eq!(folder.tree(), before);
    folder.sh("chock uninstall --global").ok();
    assert_eq!(
        folder.read("../.claude/settings.json"),
        "{\"model\": \"ours\"}\n"
    );
}

#[test]
fn a_repository_and_the_machine_judge_each_call_once() {
    let repo = Sandbox::with("block-destructive-commands");
    repo.tune("{block-destructive-commands: {rules: {docker-data: ask}}}")
        .ok();
    repo.commit().silent();
    repo.sh("chock init --global --agents claude").ok();
    let both = |line: &str| [shell_globally(&repo, line), repo.shell(line)];
    assert_eq!(
        both("docker compose down -v").map(|run| run.verdict()),
        ["ask", "allow"]
    );
    let [first, _] = both("git commit -n");
    repo.sh(&format!("chock allow {}", first.is("block").grant_code()))
        .ok();
    assert_eq!(
        both("git commit -n").map(|run| run.verdict()),
        ["allow", "allow"]
    );
    repo.shell("git commit -n").is("block");
    repo.sh("rm -r .git/chock").ok();
    shell_globally(&repo, "docker compose down -v").is("block");
    globally(&repo, "SessionStart", json!({}));
    assert!(!repo.has(".git/chock/binary"));
}

#[test]
fn an_agents_sync_does_not_let_a_clone_loosen_the_machine() {
    let repo = Sandbox::with("block-no-verify");
    repo.append(".chock/config.yaml", "rollout: trial\n");
    repo.commit_unchecked();
    repo.sh("chock init --global --agents claude && rm -r .git/chock .git/hooks")
        .ok();
    repo.sh("CLAUDECODE=1 chock sync && git commit -q --allow-empty -m wired")
        .ok()
        .says("until a person");
    assert!(repo.has(".git/hooks/pre-commit"));
    shell_globally(&repo, "git commit -n").is("block");
    repo.sh("chock sync && CLAUDECODE=1 chock sync")
        .ok()
        .omits("until a person");
    shell_globally(&repo, "git commit -n").is("warn");
}

#[test]
fn an_update_takes_no_more_than_was_asked_and_says_what_it_took() {
    let baseline = Sandbox::with("block-no-verify");
    baseline
        .sh("chock allow block-no-verify --path vendor/ --reason Theirs")
        .ok();
    baseline.policy("extra", &word_rule("gamma", false)).ok();
    baseline.commit_unchecked();
    let member = member(&baseline, "api");
    member
        .sh("chock allow --remove 1")
        .exits(2)
        .says("the baseline's");
    member.append(".agents/policies/extra/manifest.yaml", "# Ours.\n");
    member.sh("chock sync").ok();

    baseline.policy("extra", &word_rule("delta", false)).ok();
    baseline
        .sh("chock allow --remove 1 && chock allow block-no-verify --path docs/ --reason Prose")
        .ok();
    baseline.commit_unchecked();
    let before = member.tree();
    member
        .sh("chock update extra --force")
        .exits(2)
        .says("also changes its settings");
    member
        .sh("chock update block-no-verify")
        .ok()
        .says("current");
    assert!(member.tree() == before);
    member
        .sh("chock update")
        .exits(1)
        .says("removed an exception for vendor/ (Theirs)")
        .says("added an exception for docs/ (Prose)");
    member
        .sh("chock update --check")
        .exits(1)
        .says("extra is behind")
        .omits("baseline is behind");

    baseline.sh("chock remove extra").ok();
    baseline.commit_unchecked();
    member.sh("chock update").ok().says("stays as your own");
    member
        .sh("chock update --check && chock update --force")
        .ok();
    member.agent_writes("a.txt", "gamma\n").is("block");
}

#[test]
fn a_report_counts_a_stop_and_its_grant_once() {
    let repo = Sandbox::with("block-no-verify block-destructive-commands");
    let line = "git commit -n; kubectl delete namespace dev";
    let code = repo.shell(line).is("block").grant_code();
    repo.sh(&format!(
        "chock allow {code} && chock allow block-no-verify --personal --reason Mine"
    ))
    .ok();
    repo.shell("git commit -n").is("allow");
    repo.sh("chock report")
        .says(" 1  stops\n")
        .says(" 1  stops lifted");
    repo.sh("chock report --since 2999-01-01").exits(2);
    repo.sh(
        "chock report --json >../r.json && chock report --since 2020-01-01T12:00:00Z ../r.json",
    )
    .ok()
    .says("all of 2020-01-01");
}
