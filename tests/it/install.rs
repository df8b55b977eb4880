//! Getting the binary: a pinned release, the wheel and the npm packages, and what an agent may do meanwhile.

use serde_json::json;

use crate::sandbox::{BARE_PATH, Sandbox, leak};

const INSTALL: &str = "sh .chock/bin/install.sh";

/// A release in `../release`. Its binary only starts the one under test, which spares packing 100 MB.
fn release(repo: &Sandbox) {
    let platform = format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH);
    repo.write(
        "../stand-in",
        format!("#!/bin/sh\nexec '{}' \"$@\"\n", crate::sandbox::CHOCK),
    );
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/src/packaging/package.py");
    repo.sh(&format!(
        "python3 '{script}' --name @team/chock --out ../release --binary {platform}=../stand-in"
    ))
    .ok();
}

fn fresh_clone(mut repo: Sandbox) -> Sandbox {
    repo.commit().silent();
    repo.sh("git clone -q . ../clone").ok();
    repo.repo = repo.top.join("clone");
    repo
}

fn pinned() -> Sandbox {
    let repo = Sandbox::with("scan-secrets");
    release(&repo);
    repo.sh("CLAUDECODE=1 chock sync --pin ../release").exits(2);
    repo.sh("chock sync --pin ../release").ok();
    repo
}

#[test]
fn a_fresh_clone_is_one_command_from_working() {
    let repo = fresh_clone(pinned());
    repo.shell("ls").is("block").says(INSTALL);
    repo.hook("SessionStart", json!({})).says("systemMessage");
    repo.shell(INSTALL).is("allow");
    repo.sh(&format!("{BARE_PATH}{INSTALL}")).ok();
    repo.shell("ls").is("allow");
    repo.refuses_a_key();
    repo.sh("git status --porcelain").silent();
    repo.sh("~/.local/bin/chock doctor")
        .ok()
        .says("the pinned chock");
}

#[test]
fn without_a_binary_only_that_command_and_plain_reads_pass() {
    let repo = fresh_clone(pinned());
    repo.sh("mkdir src; touch src/a.py .env .env.example src/tls.key; ln -s .env notes.txt; ln -s .. up").ok();
    for line in ["; ls", " && ls", "\nls", "\"$(ls)\"", " x"] {
        repo.shell(&format!("{INSTALL}{line}")).is("block");
    }
    repo.tool("Bash", json!({"command": "ls", "x": {"command": INSTALL}}))
        .is("block");
    repo.tool(
        "Write",
        json!({"command": INSTALL, "file_path": "a", "content": "", "x": {"tool_name": "Bash"}}),
    )
    .is("block");
    repo.tool(
        "Bash",
        json!({"command": "ls", "description": format!("\"command\":\"{INSTALL}\"")}),
    )
    .is("block");
    for (path, verdict) in [
        ("src/a.py", "allow"),
        (".env.example", "allow"),
        (".env", "block"),
        ("src/tls.key", "block"),
        ("notes.txt", "block"),
        ("up/stand-in", "block"),
        ("../stand-in", "block"),
        (".git/config", "block"),
    ] {
        repo.tool("Read", json!({"file_path": repo.repo.join(path)}))
            .is(verdict);
    }
}

#[test]
fn a_changed_archive_installs_nothing() {
    let repo = fresh_clone(pinned());
    repo.sh(&format!(
        "for archive in ../release/*.tar.gz; do echo >>$archive; done; {BARE_PATH}{INSTALL}"
    ))
    .exits(1)
    .says("hash");
    repo.sh("find ~/.chock ! -type d").silent();
    repo.shell("ls").is("block");
}

#[test]
fn an_older_binary_says_so_and_lets_the_fix_run() {
    let repo = pinned();
    repo.sh(concat!(
        "sed -i.old 's/-",
        env!("CARGO_PKG_VERSION"),
        "-/-99.0.0-/' ../release/SHA256SUMS; chock sync --pin ../release"
    ))
    .ok();
    repo.shell("ls").is("block").says("needs chock 99.0.0");
    repo.shell(INSTALL).is("allow");
    repo.sh("chock sync").exits(1).says("needs chock 99.0.0");
    repo.sh("chock doctor").exits(1).says(INSTALL);
}

#[test]
#[ignore = "needs npm and python3's venv"]
fn hooks_find_the_file_that_pip_or_npm_installs() {
    for install in [
        "python3 -m venv .venv && .venv/bin/pip install -q --no-index ../release/*.whl && .venv/bin/chock --version",
        "echo {} >package.json && npm install --silent --offline --no-audit ../release/*.tgz && node_modules/.bin/chock --version",
    ] {
        let repo = Sandbox::with("scan-secrets");
        release(&repo);
        let repo = fresh_clone(repo);
        repo.shell("ls").is("block");
        repo.sh(install).ok();
        repo.shell("ls").is("allow");
        repo.agent_writes("a.py", &leak())
            .is("block")
            .says("[scan-secrets]");
    }
}

#[test]
fn cloud_set_up_keeps_what_is_there() {
    let repo = pinned();
    let workflow = "on: workflow_dispatch\njobs:\n  copilot-setup-steps:\n    runs-on: ubuntu-latest\n    steps:\n    - run: |\n        npm ci\n    timeout-minutes: 9\n";
    repo.write(".github/workflows/copilot-setup-steps.yml", workflow);
    repo.write(
        ".cursor/environment.json",
        "{\n  // Ours.\n  \"install\": \"npm ci\"\n}\n",
    );
    repo.sh("chock sync --cloud").ok().says("For Codex");
    repo.sh("chock sync --cloud").ok().says("nothing changed");
    repo.sh("chock sync --check").ok();
    assert!(
        repo.read(".github/workflows/copilot-setup-steps.yml")
            .contains(&format!("      run: {INSTALL}\n"))
    );
    assert!(
        repo.read(".cursor/environment.json")
            .contains(&format!("{INSTALL} && npm ci"))
    );
    assert!(
        repo.read(".claude/settings.json")
            .contains("CLAUDE_CODE_REMOTE")
    );
    repo.sh("chock uninstall").ok();
    assert_eq!(
        repo.read(".github/workflows/copilot-setup-steps.yml"),
        workflow
    );
    assert!(
        !repo.read(".cursor/environment.json").contains("chock")
            && !repo.has(".claude/settings.json")
    );
}

/// The shell steps of a generated file, joined.
fn steps(repo: &Sandbox, file: &str) -> String {
    let document: serde_json::Value = serde_yaml::from_str(&repo.read(file)).unwrap();
    let of_github = document["jobs"]["chock-gate"]["steps"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|step| step["run"].as_str());
    let of_gitlab = document["chock-gate"]["script"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|line| line.as_str());
    let with_path = of_github.map(|step| format!("{step}\nPATH=$(cat \"$GITHUB_PATH\"):$PATH"));
    format!(
        "set -e; {BARE_PATH}\n{}",
        with_path
            .chain(of_gitlab.map(str::to_owned))
            .collect::<Vec<_>>()
            .join("\n")
    )
}

#[test]
fn ci_installs_the_bases_pin_for_a_pull_request_a_queue_and_a_merge_request() {
    let repo = pinned();
    repo.sh("chock sync --ci && chock sync --ci --ci-host gitlab")
        .ok();
    let repo = fresh_clone(repo);
    let base = repo
        .sh("git switch -qc work; git rev-parse HEAD")
        .stdout
        .trim()
        .to_owned();
    repo.write(
        "../queue.json",
        json!({"merge_group": {"base_sha": base}}).to_string(),
    );
    let github = "export RUNNER_TEMP=~ GITHUB_PATH=~/path GITHUB_STEP_SUMMARY=~/summary; rm -f ~/path ~/summary; export";
    let jobs = [
        format!(
            "{github} GITHUB_BASE_REF=main GITHUB_HEAD_REF=work; {}",
            steps(&repo, ".github/workflows/chock.yml")
        ),
        format!(
            "{github} QUEUE_BASE={base} GITHUB_EVENT_PATH=../queue.json; {}",
            steps(&repo, ".github/workflows/chock.yml")
        ),
        format!(
            "export GITLAB_CI=true CI_MERGE_REQUEST_DIFF_BASE_SHA={base} CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=work; {}",
            steps(&repo, ".chock/gitlab-ci.yml")
        ),
    ];
    jobs.iter()
        .for_each(|job| _ = repo.sh(job).ok().says("No findings"));
    repo.write("a|b.py", leak());
    repo.write(".chock/bin/install.sh", "exit 7\n");
    repo.commit_unchecked();
    jobs.iter()
        .for_each(|job| _ = repo.sh(job).exits(1).says("scan-secrets"));
    assert!(repo.read("../home/summary").contains("a\\|b.py:1"));
}

#[test]
fn what_cherry_pick_revert_and_am_commit_is_judged() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("git switch -qc side").ok();
    repo.write("a.py", leak());
    repo.commit_unchecked();
    repo.sh(
        "git format-patch -q -1 -o ..; git rm -q a.py; git commit -qm gone; git switch -q main",
    )
    .ok();
    for (command, abort) in [
        ("cherry-pick side~1", "cherry-pick --abort"),
        ("am ../0001-*", "am --abort"),
        ("revert --no-edit side", "reset -q --hard"),
    ] {
        let refused = repo.sh(&format!("git {command}")).says("[scan-secrets]");
        assert_ne!(refused.code, 0);
        repo.sh(&format!("git {abort}; git log --oneline -- a.py"))
            .silent();
    }
    repo.commit().silent();
    repo.sh("git rebase -q main side").silent();
}
