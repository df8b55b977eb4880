//! The CI gate, through the generated workflow's own steps.

use crate::sandbox::{Run, Sandbox, leak};

fn pull_request(policies: &str) -> Sandbox {
    let repo = Sandbox::with(policies);
    repo.sh("git switch -qc ci; chock sync --ci")
        .ok()
        .says("chock-gate");
    repo.commit().silent();
    repo.sh("git update-ref refs/remotes/origin/main HEAD; git switch -qc topic")
        .ok();
    repo
}

fn workflow(repo: &Sandbox, head: &str) -> Run {
    let workflow: serde_json::Value = serde_yaml::from_str(
        &repo
            .sh("git show origin/main:.github/workflows/chock.yml")
            .stdout,
    )
    .unwrap();
    let steps = workflow["jobs"]["chock-gate"]["steps"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|step| step["id"] != "install");
    let script: Vec<&str> = steps.filter_map(|step| step["run"].as_str()).collect();
    repo.sh(&format!(
        "export CI=true GITHUB_ACTIONS=true GITHUB_BASE_REF=main GITHUB_HEAD_REF={head}; {}",
        script.join(" && ")
    ))
}

#[test]
fn a_clean_pull_request_passes_even_from_a_forks_main() {
    let repo = pull_request("scan-secrets protect-main-branch");
    repo.sh("chock add block-no-verify; echo x > a").ok();
    repo.commit().silent();
    workflow(&repo, "main").ok();
    workflow(&repo, "master")
        .exits(1)
        .says("protect-main-branch");
}

#[test]
fn a_secret_that_a_later_commit_removes_is_reported() {
    let repo = pull_request("scan-secrets");
    repo.write("a,b\n::error::.py", leak());
    repo.commit_unchecked();
    repo.sh("git rm -q a,b*; git commit -qm gone").ok();
    let said = workflow(&repo, "topic")
        .exits(1)
        .says("::error file=a%2Cb%0A%3A%3Aerror%3A%3A.py,line=1,title=chock scan-secrets::")
        .said;
    assert_eq!(
        said.lines()
            .filter(|line| line.trim_start().starts_with("::"))
            .count(),
        1
    );
}

#[test]
fn a_pull_request_cannot_remove_or_lower_its_judge() {
    for weakening in [
        "rm -r .agents/policies/scan-secrets",
        "echo 'rollout: observe' >> .chock/config.yaml",
        "echo 'applies_to: {paths: [none]}' >> .agents/policies/scan-secrets/manifest.yaml",
    ] {
        let repo = pull_request("scan-secrets");
        repo.sh(&format!("{weakening}; chock sync")).ok();
        repo.commit().ok();
        workflow(&repo, "topic").exits(1).says(":: baseline:");
        repo.write("leak.py", leak());
        repo.commit().ok();
        workflow(&repo, "topic")
            .exits(1)
            .says("::error file=leak.py");
    }
}

#[test]
fn a_missing_or_unrelated_base_is_no_pass() {
    let repo = pull_request("scan-secrets");
    repo.sh("chock check --event ci --base main --policy scan-secret")
        .exits(2)
        .says("scan-secret`");
    repo.sh("chock check --event ci --base nowhere")
        .exits(2)
        .says("is not a commit");
    repo.sh("git checkout -q --orphan apart; git commit -qm x; chock check --event ci --base main")
        .exits(2)
        .says("share no history");
}

#[test]
fn the_source_is_kept_and_stays_text() {
    let repo = Sandbox::with("");
    repo.sh("chock sync --ci --source 'https://example.com/x/$(id)'")
        .exits(2);
    repo.sh("chock sync --ci --source git@example.com:team/chock.git@0123abc")
        .ok();
    assert!(
        repo.read(".github/workflows/chock.yml")
            .contains("'ssh://git@example.com/team/chock.git@0123abc'")
    );
    assert!(
        repo.read(".chock/bin/hook.sh")
            .contains("--git ssh://git@example.com/team/chock.git --rev 0123abc")
    );
    repo.sh("echo 'name: mine' > .github/workflows/chock.yml; chock sync --ci")
        .exits(1)
        .says("not chock's");
}
