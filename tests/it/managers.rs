//! Real hook managers. `.ci/run` installs them and passes `--include-ignored`.

use crate::sandbox::{Sandbox, leak};

/// `config` makes the manager print `manager ran` at commit.
fn both_run_once(install: &str, file: &str, config: &str) {
    for manager_first in [true, false] {
        let repo = Sandbox::new();
        repo.write(file, config);
        repo.sh(&format!(
            "git add -A; git commit -qm start; git init -q --bare ../remote; git remote add origin ../remote; {}",
            if manager_first { install } else { "" }
        ))
        .ok();
        repo.sh("chock init --agents claude && chock add scan-secrets")
            .ok();
        for _ in 0..2 {
            repo.sh(&format!(
                "{install} && chock doctor && chock sync --check && rm -f .chock/log/*.jsonl && date +%N >> work"
            ))
            .ok();
            assert_eq!(repo.commit().ok().said.matches("manager ran").count(), 1);
            assert_eq!(repo.read(".chock/log/gate-events.jsonl").lines().count(), 1);
            repo.refuses_a_key();
        }
        repo.sh("git push -q origin main").ok();
        repo.write("leak.py", leak());
        repo.commit_unchecked();
        repo.sh("git push -q origin main")
            .exits(1)
            .says("[scan-secrets]");
        repo.sh("chock uninstall").ok();
        assert_eq!(repo.read(file), config);
        assert_eq!(repo.commit().ok().said.matches("manager ran").count(), 1);
    }
}

const PRE_COMMIT: &str = "# mine\nrepos:\n- repo: local\n  hooks:\n  - {id: mine, name: mine, entry: printf 'manager %s' ran, language: system, always_run: true, verbose: true, pass_filenames: false}\n";

#[test]
#[ignore = "needs the hook manager on PATH"]
fn husky() {
    both_run_once("husky", ".husky/pre-commit", "echo manager ran\n");
}

#[test]
#[ignore = "needs the hook manager on PATH"]
fn lefthook() {
    both_run_once(
        "lefthook install --force",
        "lefthook.yml",
        "# mine\npre-commit:\n  commands:\n    mine:\n      run: printf 'manager %s' ran\n",
    );
}

#[test]
#[ignore = "needs the hook manager on PATH"]
fn pre_commit() {
    both_run_once(
        "pre-commit install -t pre-commit -t pre-push",
        ".pre-commit-config.yaml",
        PRE_COMMIT,
    );
}

#[test]
#[ignore = "needs the hook manager on PATH"]
fn prek() {
    both_run_once(
        "prek install -t pre-commit -t pre-push",
        ".pre-commit-config.yaml",
        PRE_COMMIT,
    );
}
