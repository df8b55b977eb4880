//! No state of a repository leaves an agent unable to go on.

use serde_json::json;

use crate::sandbox::{BARE_PATH, Sandbox, leak};

#[test]
fn every_fault_names_a_fix_that_the_agent_may_run_and_that_works() {
    let faults = [
        "rm .chock/compiled/plan.calls.json",
        "echo '{' >.chock/compiled/plan.calls.json",
        "sed -i.old 's/\"params\":{/\"params\":{\"x\":1,/' .chock/compiled/plan.calls.json",
        "rm -r .chock/compiled",
        "rm -r .chock",
        "git sparse-checkout set .claude",
        "git switch -qc a; chock add limit-diff-size ask-credential-switching; git add -A; git commit -qnm a; git switch -q main; \
         chock add block-curl-pipe-sh; git add -A; git commit -qnm b; git merge a",
    ];
    for fault in faults {
        let repo = Sandbox::with("block-no-verify protect-agent-config");
        repo.sh(fault);
        let refusal = repo.shell("git commit -m x").is("block").said;
        let fix = refusal
            .split("run `")
            .nth(1)
            .and_then(|rest| rest.split('`').next())
            .unwrap_or_else(|| panic!("{fault}: {refusal}"));
        repo.shell(&format!("{fix}; touch x")).is("block");
        repo.shell(&format!("{fix} 2>&1 | tail -5")).is("allow");
        repo.sh(&format!("CLAUDECODE=1 {fix}")).ok();
        repo.shell("git commit -m x").is("allow");
        repo.shell("git commit -n")
            .is("block")
            .says("[block-no-verify]");
        repo.sh("git diff --name-only --diff-filter=U").silent();
    }
}

#[test]
fn hooks_pass_on_a_branch_from_before_adoption() {
    let repo = Sandbox::new();
    repo.sh("git commit -q --allow-empty -m start; git branch old; chock init --agents claude --preset recommended; chock compile").ok();
    repo.commit().silent();
    let entries = ["PreToolUse", "Stop", "UserPromptSubmit", "SessionStart"]
        .map(|event| (event, repo.entry(event)));
    repo.sh("git switch -q old").ok();
    let before = repo.tree();
    repo.sh("chock sync").exits(2).says("nothing was written");
    assert!(repo.tree() == before);
    for forget in ["", "rm -r .git/chock"] {
        repo.sh(forget).ok();
        for (event, entry) in &entries {
            let fields = json!({"tool_name": "Bash", "tool_input": {"command": "git switch main"}, "prompt": "go"});
            repo.feed(entry, repo.payload(event, fields)).silent();
        }
    }
    repo.sh(&format!("{BARE_PATH}git commit -q --allow-empty -m old"))
        .silent();
}

#[test]
fn what_a_merge_brings_in_is_not_the_agents() {
    for command in [
        "git merge --no-commit --no-ff theirs",
        "git merge --squash theirs",
        "git reset -q --hard HEAD~ && git merge --squash theirs",
        "git cherry-pick -n theirs",
    ] {
        let repo = Sandbox::with("scan-secrets protect-agent-config");
        repo.sh("git switch -qc theirs").ok();
        repo.append("AGENTS.md", "\nRun the tests.\n");
        repo.write("theirs.py", leak());
        repo.commit_unchecked();
        repo.sh("git switch -q main").ok();
        repo.write("AGENTS.md", format!("# Ours\n\n{}", repo.read("AGENTS.md")));
        repo.commit_unchecked();
        repo.hook("SessionStart", json!({}));
        repo.sh(command).ok();
        repo.turn_ends(false).is("allow");
        repo.write("own.py", leak());
        repo.turn_ends(false)
            .is("block")
            .says("own.py")
            .omits("theirs.py");
    }
}

#[test]
fn a_pick_does_not_excuse_what_the_agent_had_staged() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("git switch -qc theirs && echo a >a.txt && git add -A && git commit -qm a && git switch -q main").ok();
    repo.write("own.py", leak());
    repo.sh("git add own.py && git cherry-pick -n theirs").ok();
    repo.turn_ends(false).is("block").says("own.py");
}
