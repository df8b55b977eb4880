//! Writing, adding, switching and checking policies.

use crate::sandbox::{Sandbox, leak};

const NO_TODO: &str = "hook:\n  gate:\n    kind: content_regex\n    on: [commit]\n    message: No to-dos.\n    params:\n      content_pattern: TODO\n";

#[test]
fn a_manifest_that_cannot_be_understood_names_its_line_and_changes_nothing() {
    let repo = Sandbox::with("");
    repo.policy("no-todo", NO_TODO).ok();
    let faults = [
        (
            "message:",
            "mesage:",
            "manifest.yaml:6: hook.gate.mesage: unknown key `mesage` (did you mean `message`?)",
        ),
        (
            "[commit]",
            "[comit]",
            "manifest.yaml:5: hook.gate.on.0: unknown value `comit` (did you mean `commit`?)",
        ),
        (
            "TODO",
            "'(TODO'",
            "manifest.yaml:8: hook.gate.params.content_pattern: not a valid regular expression",
        ),
        ("content_pattern", "content_patern", "manifest.yaml:8: "),
        (
            "    message",
            "   message",
            "manifest.yaml:6: not valid YAML",
        ),
    ];
    for (good, bad, message) in faults {
        repo.policy("no-todo", &NO_TODO.replace(good, bad))
            .exits(1)
            .says(message);
        repo.sh("chock compile").exits(1).says(message);
    }
    repo.write("a", "TODO\n");
    repo.commit().exits(1).says("No to-dos.");
}

#[test]
fn a_config_that_cannot_be_understood_names_its_line() {
    let repo = Sandbox::with("protect-main-branch");
    let config = repo.read(".chock/config.yaml");
    for (good, bad, code, line) in [
        ("supported_agents", "suported_agents", 1, 3),
        ("[claude]", "[cluade]", 2, 3),
        ("[main, master]", "main", 1, 6),
    ] {
        repo.write(".chock/config.yaml", config.replace(good, bad));
        repo.sh("chock sync")
            .exits(code)
            .says(&format!("config.yaml:{line}: "));
    }
    repo.write(
        ".chock/config.yaml",
        format!(
            "\u{feff}{}",
            config
                .replace("main, master", "release/*")
                .replace('\n', "\r\n")
        ),
    );
    repo.sh("chock sync && chock check").ok();
    repo.commit().ok();
}

#[test]
fn disabling_keeps_the_comments_and_never_touches_a_mandatory_policy() {
    let repo = Sandbox::with("scan-secrets block-no-verify");
    let config = repo.read(".chock/config.yaml");
    repo.sh("mkdir deep; cd deep; chock disable block-no-verify")
        .ok();
    repo.shell("git commit -n").is("allow");
    repo.sh("chock enable block-no-verify").ok();
    assert_eq!(repo.read(".chock/config.yaml"), config);
    repo.sh("chock disable scan-secrets")
        .exits(2)
        .says("mandatory");
    repo.sh("chock remove scan-secrets").exits(2);
    repo.sh("chock disable block-noverify")
        .exits(2)
        .says("did you mean `block-no-verify`");
    repo.write(
        ".chock/config.yaml",
        config
            .replace("{}", "{scan-secrets: {enforcement: advise}}")
            .replace("[]", "[scan-secrets]"),
    );
    repo.sh("chock sync").ok();
    repo.refuses_a_key();
    repo.sh("chock remove block-no-verify && chock sync --check && ! ls .chock/compiled/block-no-verify").ok();
}

#[test]
fn doctor_and_status_read_the_real_wiring() {
    let repo = Sandbox::with("scan-secrets");
    let breakages = [
        ("rm .git/hooks/pre-push", "pre-push is missing"),
        ("chmod -x .git/hooks/pre-commit", "not executable"),
        ("git config core.hooksPath elsewhere", "core.hooksPath"),
        ("echo '{}' > .claude/settings.json", "an entry is missing"),
        ("rm -r .chock/compiled", "missing or stale"),
        (
            "sed -i.bak 's/action: block/action: ask/' .agents/policies/*/manifest.yaml",
            "missing or stale",
        ),
    ];
    for (breakage, message) in breakages {
        repo.sh(&format!("{breakage}; chock doctor"))
            .exits(1)
            .says(message)
            .says("fix: chock sync");
        assert_eq!(
            repo.sh("chock doctor --json").exits(1).json()["armed"],
            "no"
        );
        repo.sh("chock sync && chock doctor").ok();
    }
    repo.sh("rm elsewhere/pre-commit; chock status")
        .ok()
        .says("not wired");
}

#[test]
fn each_new_policy_passes_its_evals_and_none_is_overwritten() {
    let repo = Sandbox::with("");
    for kind in ["command", "patterns", "content_regex", "script", "rule"] {
        repo.sh(&format!(
            "chock new policy my-{} --kind {kind}",
            kind.replace('_', "-")
        ))
        .ok();
    }
    repo.sh("chock check")
        .ok()
        .says("12 cases passed and 0 did not");
    repo.sh("chock new policy my-rule")
        .exits(2)
        .says("never overwritten");
    repo.shell("terraform -chdir=infra apply -auto-approve")
        .is("block")
        .says("[my-command]");
    repo.shell("terraform apply -target module.db").is("allow");

    repo.sh("chock compile my-command && chock compile my-script && chock sync --check")
        .ok();
}

#[test]
fn scripts_keep_their_protocols() {
    let repo = Sandbox::with("");
    let guard = "case \"$1|$2\" in 'boom|a b') echo \"no $CHOCK_TOOL\"; exit 1;; maybe*) echo sure?; exit 3;; odd*) exit 4;; esac";
    repo.write(
        ".agents/policies/old-style/implementations/old-style.sh",
        guard,
    );
    repo.write(
        ".agents/policies/old-style/implementations/old-style-commit-msg.sh",
        "! grep -q wip \"$1\" || { echo unfinished; exit 1; }",
    );
    repo.policy(
        "old-style",
        "rule: {text: Be careful.}\nhook: {script: {on: [commit-msg]}}",
    )
    .ok();
    repo.shell("boom 'a b'").is("block").says("no bash");
    repo.shell("maybe").is("ask").says("sure?");
    repo.shell("odd").is("ask").says("could-not-check");
    repo.shell("ls").is("allow");
    repo.sh("git add -A; git commit -qm wip")
        .exits(1)
        .says("unfinished");
    repo.sh("rm .agents/policies/old-style/implementations/old-style.sh")
        .ok();
    repo.shell("ls").is("block").says("is missing");
}

#[test]
fn another_catalog_is_pinned_and_cannot_reach_outside_itself() {
    let repo = Sandbox::with("");
    repo.write(
        "../theirs/base/no-todo/manifest.yaml",
        format!("id: no-todo\n{NO_TODO}"),
    );
    repo.write(
        "../theirs/registry.yaml",
        "policies: [{id: escapes, path: ../home}]",
    );
    repo.sh("cd ../theirs; mkdir base/linked; echo 'id: linked' > base/linked/manifest.yaml; ln -s /etc/hosts base/linked/x; git init -q; git add -A; git commit -qm x").ok();
    repo.sh("chock add escapes --from ../theirs")
        .exits(1)
        .says("leaves the catalog");
    repo.sh("chock add linked --from ../theirs")
        .exits(1)
        .says("symbolic link");
    repo.sh("chock add no-todo --from ../theirs --ref abc1234")
        .exits(2);
    let hash = repo
        .sh("chock add no-todo --from ../theirs --verify-sha 00")
        .exits(1)
        .said
        .split("hash ")
        .nth(1)
        .unwrap()[..64]
        .to_owned();
    repo.sh("git status --porcelain").silent();
    repo.sh(&format!(
        "chock add no-todo --from ../theirs --ref $(git -C ../theirs rev-parse HEAD) --verify-sha {hash} && chock sync"
    ))
    .ok();
    assert!(repo.read("chock.lock").contains("source_commit"));
    repo.sh("chock add no-todo --from ../theirs")
        .exits(1)
        .says("--force");
    repo.sh("echo '# edited' >> .agents/policies/no-todo/manifest.yaml; chock check --only verify")
        .exits(1)
        .says("differs from its hash");
}

#[test]
fn scan_and_history_find_what_is_already_there() {
    let repo = Sandbox::new();
    repo.write("gone.py", leak());
    repo.commit_unchecked();
    repo.sh("git mv gone.py ignored.py; echo ignored.py > .gitignore; git rm -q --cached ignored.py; chock scan --policy scan-secrets").ok();
    repo.write(
        "src/app.py",
        format!("\n{}", leak().replace("abc123", "xyz789")),
    );
    insta::assert_snapshot!(repo.sh("chock scan src --policy scan-secrets").exits(1).stdout, @"
    block[scan-secrets]: vendor-token: a GitHub token
     --> src/app.py:2:9
      |
    2 | TOKEN = [redacted]
      |         ^^^^^^^^^^
      |
      = help: Read the token from the environment or a secret store. If it is real and was shared, revoke it. If a line is a false alarm, put `pragma: allowlist secret` in a comment on it.

    1 finding.
    ");
    let sarif = repo
        .sh("chock scan --policy scan-secrets --format sarif")
        .exits(1)
        .json();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"],
        2
    );
    assert_eq!(
        repo.sh("chock check --history --policy scan-secrets --json")
            .exits(1)
            .json()["findings"][0]["path"],
        "gone.py"
    );
    assert_eq!(
        repo.sh("chock explain --file src/app.py --policy scan-secrets --json")
            .ok()
            .json()["verdict"],
        "block"
    );
    let explained = repo
        .sh("chock explain --json --policy block-no-verify 'sudo git commit -n'")
        .ok()
        .json();
    assert_eq!(
        (
            &explained["commands"][1]["program"],
            &explained["findings"][0]["rule"]
        ),
        (&"git".into(), &"no-verify".into())
    );
}
