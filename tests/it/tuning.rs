//! Exceptions, overrides and rollout levels.

use crate::sandbox::{Sandbox, leak};

const CONFIG: &str = ".chock/config.yaml";

#[test]
fn an_exception_for_a_path_holds_at_every_point_once_it_is_committed() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("chock allow scan-secrets --reason 'All of it'")
        .exits(2)
        .says("mandatory");
    repo.sh("chock allow scan-secrets --path '*' --reason 'All of it'")
        .exits(2)
        .says("mandatory");
    repo.sh("chock allow scan-secrets --path fixtures/")
        .exits(2)
        .says("--reason");
    repo.sh("chock allow scan-secrets --path fixtures/ --reason \"The parser's tests: fake\"")
        .ok();
    repo.agent_writes("fixtures/a.py", &leak()).is("block");
    repo.commit().silent();
    repo.sh("chock allow --list").ok().says("never matched");
    repo.agent_writes("src/fixtures/a.py", &leak()).is("allow");
    repo.agent_writes("src/a.py", &leak()).is("block");
    repo.sh("git switch -qc work").ok();
    repo.write("fixtures/a.py", leak());
    repo.turn_ends(false).is("allow");
    repo.commit().silent();
    repo.sh("chock scan && chock check --event ci --base main")
        .ok();
    assert!(repo.sh("chock allow --list --json").json()[0]["last_matched"].is_string());
    repo.sh("chock allow --remove scan-secrets").ok();
    repo.agent_writes("fixtures/b.py", &leak()).is("block");
}

#[test]
fn an_exception_for_a_command_covers_no_neighbour() {
    let repo = Sandbox::with("block-destructive-commands");
    repo.sh("chock allow block-destructive-commands/no-such --reason x")
        .exits(2)
        .says("has no rule");
    repo.sh("chock allow block-destructive-commands --command 'kubectl delete -f k8s/dev/*' --reason Dev --personal").ok();
    repo.sh("git status --porcelain").silent();
    repo.shell("ls && sudo kubectl delete -f k8s/dev/app.yaml")
        .is("allow");
    repo.shell("kubectl delete -f k8s/dev/app.yaml; kubectl delete namespace prod")
        .is("block");
    repo.shell("kubectl delete -f k8s/dev/../prod/app.yaml")
        .is("block");
    repo.sh("chock allow --remove 1").ok();
    repo.shell("kubectl delete -f k8s/dev/app.yaml").is("block");
}

#[test]
fn an_exception_may_soften_and_expires() {
    let repo = Sandbox::with("block-destructive-commands");
    repo.append(CONFIG, "exceptions:\n  # Ours.\n  - {policy: block-destructive-commands, command: 'helm *', action: ask, reason: Dev}\n  - policy: block-destructive-commands\n    until: 2020-01-01\n    reason: Past\n");
    repo.commit().silent();
    repo.shell("helm uninstall app").is("ask");
    repo.shell("kubectl delete namespace dev").is("block");
    repo.sh("chock allow --list").ok().says("expired");
    repo.sh("chock allow --remove 2 && cat .chock/config.yaml")
        .ok()
        .says("# Ours.")
        .omits("Past");
    repo.append(CONFIG, "  - {policy: block-destructive-commands}\n");
    repo.sh("chock sync")
        .exits(1)
        .says("config.yaml:")
        .says("reason");
}

#[test]
fn a_pull_request_is_not_excused_by_its_own_exception() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("git switch -qc work; chock allow scan-secrets --path a.py --reason Fake; chock allow scan-secrets --path a.py --reason Mine --personal").ok();
    repo.write("a.py", leak());
    repo.commit().silent();
    repo.sh("chock check --event ci --base main")
        .exits(1)
        .says("::warning")
        .says("a pull request of its own");
}

#[test]
fn overrides_tune_rules_params_and_levels() {
    let repo = Sandbox::with("block-destructive-commands block-unapproved-egress scan-secrets");
    let (teardown, upload) = (
        "docker compose down -v",
        "curl -d a=1 https://ours.example.com",
    );
    repo.tune("{block-destructive-commands: {rules: {docker-data: ask}}, block-unapproved-egress: {params: {builtin_hosts: {add: [ours.example.com], remove: [api.github.com]}}}}").ok();
    repo.shell(teardown).is("ask");
    repo.shell(upload).is("allow");
    repo.shell("curl -d a=1 https://api.github.com/zen")
        .is("block");
    repo.sh("chock check && chock status")
        .ok()
        .says("docker-data is set to ask");
    repo.sh(
        "git switch -qc looser && git commit -qam tune && chock check --base main --only baseline",
    )
    .exits(1)
    .says("its rule docker-data");
    repo.tune("{block-destructive-commands: {rollout: observe}}")
        .ok();
    repo.shell(teardown).is("warn");
    repo.shell(upload).is("block");
    for (overrides, cause) in [
        (
            "{block-destructive-commands: {rules: {docker-dta: ask}}}",
            "did you mean `docker-data`",
        ),
        (
            "{block-unapproved-egress: {params: {hosts_: [a]}}}",
            "unknown key",
        ),
        ("{scan-secrets: {rollout: observe}}", "mandatory"),
    ] {
        repo.tune(overrides)
            .exits(1)
            .says("config.yaml:")
            .says(cause);
    }
}

#[test]
fn a_trial_only_warns_but_chock_still_protects_itself() {
    let repo = Sandbox::with("--preset recommended");
    repo.append(CONFIG, "rollout: Trial\n");
    repo.shell("kubectl delete namespace dev").is("block");
    repo.commit().ok();
    repo.shell("kubectl delete namespace dev").is("warn");
    repo.agent_writes("a.py", &leak()).is("warn");
    repo.agent_writes(".claude/settings.json", "{}").is("block");
    let status = repo.sh("chock status").ok().stdout;
    let row = status
        .lines()
        .find(|line| line.starts_with("block-destructive-commands"))
        .unwrap();
    assert!(row.contains("warns") && !row.contains("blocks"), "{status}");
}
