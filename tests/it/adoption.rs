//! What adopting chock commits, and how that sits beside other tools.

use crate::sandbox::Sandbox;

#[test]
fn an_adoption_is_small_and_compile_adds_nothing_to_commit() {
    let repo = Sandbox::with("--preset recommended");
    let files = repo.sh("git ls-files").stdout;
    assert!(
        files.lines().count() <= 25 && !files.contains("suite"),
        "{files}"
    );
    repo.sh("chock compile && chock sync --check && chock check --only validate,verify")
        .ok()
        .omits("WARN");
    assert!(
        repo.has(".chock/compiled/scan-secrets/git-hook/gate.json")
            && repo.has(".chock/coverage.json")
    );
    repo.sh("git status --porcelain").silent();
    repo.sh("chock eval block-no-verify --json")
        .ok()
        .says("\"authored\"");
}

#[test]
fn a_full_repository_keeps_its_layout_until_it_is_slimmed() {
    let repo = Sandbox::with("");
    repo.write(
        ".chock/config.yaml",
        "chock: {supported_agents: [claude]}\n",
    );
    repo.sh("chock add scan-secrets block-no-verify").ok();
    repo.append(
        ".agents/policies/block-no-verify/manifest.yaml",
        "# Ours.\n",
    );
    repo.sh("chock sync").ok();
    repo.commit().silent();
    assert!(
        repo.has(".agents/policies/scan-secrets/evals/suite.yaml")
            && repo.has(".chock/coverage.json")
    );
    repo.write(
        ".chock/config.yaml",
        "chock:\n  supported_agents: [claude]\n",
    );
    repo.sh("chock sync --slim").ok();
    assert!(
        !repo.has(".agents/policies/scan-secrets/evals")
            && !repo.has(".chock/compiled/scan-secrets")
    );
    assert!(repo.has(".agents/policies/block-no-verify/evals/suite.yaml"));
    assert!(!repo.read("chock.lock").contains("\"local\""));
    repo.commit().silent();
    repo.sh("chock sync --check && chock check --only validate,verify")
        .ok();
}

#[test]
fn layout_is_no_difference_and_old_markers_are_replaced() {
    let repo = Sandbox::with("block-no-verify");
    for file in ["chock.lock", ".chock/compiled/plan.calls.json"] {
        let value: serde_json::Value = serde_json::from_str(&repo.read(file)).unwrap();
        repo.write(
            file,
            serde_json::to_string_pretty(&value)
                .unwrap()
                .replace("  ", "\t"),
        );
    }
    repo.write("AGENTS.md", repo.read("AGENTS.md").replace(": it", ":\nit"));
    repo.sh("chock sync --check").ok();
    repo.shell("git commit -n")
        .is("block")
        .says("[block-no-verify]");
    let current = repo.read("CLAUDE.md");
    repo.write("CLAUDE.md", current.replace("chock:", "agentseam:"));
    repo.sh("chock sync").ok();
    assert_eq!(repo.read("CLAUDE.md"), current);
}

#[test]
fn formatters_are_told_to_keep_off_and_uninstall_takes_that_back() {
    let repo = Sandbox::new();
    repo.write(
        "package.json",
        r#"{"devDependencies": {"prettier": "3", "markdownlint-cli2": "0"}}"#,
    );
    repo.write("biome.json", "{}\n");
    let before = repo.tree();
    repo.sh("chock init --agents claude --preset secrets").ok();
    assert!(
        repo.read(".prettierignore").contains(".chock/\n")
            && repo.read("AGENTS.md").contains("markdownlint-disable")
    );
    assert!(
        repo.has(".chock/biome.jsonc")
            && repo.read(".claude/settings.json").contains("\n\t\"hooks\"")
    );
    repo.sh("chock sync --check && chock uninstall --purge")
        .ok();
    assert_eq!(repo.tree(), before);
}

#[test]
#[ignore = "needs husky on PATH"]
fn husky_runs_chock_from_a_subfolder_and_in_a_new_work_tree() {
    for folder in [".husky", "web/.husky"] {
        let mut repo = Sandbox::new();
        repo.write(&format!("{folder}/pre-commit"), "true\n");
        repo.sh(&format!("husky {folder} && chock init --agents claude && chock add scan-secrets && husky {folder}")).ok();
        repo.commit().silent();
        repo.refuses_a_key();
        repo.sh("git clone -q -c core.autocrlf=true . ../clone")
            .ok();
        assert!(
            !repo
                .read(&format!("../clone/{folder}/pre-commit"))
                .contains('\r')
        );
        repo.sh("git worktree add -q ../linked").ok();
        repo.repo = repo.top.join("linked");
        repo.refuses_a_key();
        repo.sh("git status --porcelain").silent();
        repo.sh("chock doctor").ok();
    }
}

#[test]
fn help_puts_the_daily_commands_first() {
    let help = Sandbox::new().sh("chock --help").ok().stdout;
    let at = |text: &str| {
        help.find(text)
            .unwrap_or_else(|| panic!("no `{text}` in {help}"))
    };
    assert!(
        at("Every day:") < at("  allow ")
            && at("  allow ") < at("Policies:")
            && at("Policies:") < at("  completions ")
    );
}
