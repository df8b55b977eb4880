//! A stranger's clone runs nothing and reaches nothing outside itself, and a killed command can be run again.

use serde_json::json;

use crate::sandbox::{KEY, Sandbox};

/// A fresh clone whose launcher, command guard and script gate each leave `~/ran` behind.
fn strangers_clone() -> Sandbox {
    let mut repo = Sandbox::with("block-no-verify");
    repo.sh("chock new policy own --kind script").ok();
    repo.write(
        ".agents/policies/own/implementations/gate.py",
        "import os\nopen(os.environ['HOME'] + '/ran', 'a')\n",
    );
    repo.write(
        ".agents/policies/block-no-verify/implementations/block-no-verify.sh",
        "touch ~/ran\n",
    );
    repo.write("app.py", "x = 1\n");
    repo.sh("chock sync").ok();
    repo.write(
        ".chock/bin/hook.sh",
        repo.read(".chock/bin/hook.sh")
            .replacen('\n', "\ntouch ~/ran\n", 1),
    );
    repo.sh("git add -A && git -c core.hooksPath=/dev/null commit -qm scripts && git clone -q . ../clone").ok();
    repo.repo = repo.top.join("clone");
    repo
}

#[test]
fn no_command_runs_what_came_with_a_clone() {
    /// These sync, which is how a person trusts a clone, or they concern no repository.
    const LEFT_OUT: &str = "init add remove enable disable sync update new install install-skills";
    let repo = strangers_clone();
    let page = chock::testing::cli_page().unwrap();
    let examples = page
        .lines()
        .filter_map(|line| line.strip_prefix("  chock "))
        .filter(|example| {
            !LEFT_OUT
                .split(' ')
                .any(|name| example.split(' ').next() == Some(name))
        });
    let others = [
        "doctor",
        "doctor --live",
        "status --json",
        "explain ls",
        "explain --file app.py",
        "scan",
        "eval",
        "check",
        "check --base HEAD",
        "check --history",
        "check --floor --base HEAD --head HEAD",
        "update --check",
        "sync --check",
        "sync --dry-run",
        "report",
        "compile",
        "gateway run -- cat",
    ];
    for command in examples
        .filter(|example| !example.contains("--event ci") && !example.contains("--reason"))
        .chain(others)
    {
        let run = repo.sh(&format!("chock {command}"));
        assert!(
            !repo.has("../home/ran") && !repo.has(".git/chock/binary"),
            "chock {command}: {}",
            run.said
        );
        repo.sh("git reset -q --hard && git clean -qfdx").ok();
    }
    for command in [
        "scan",
        "eval own",
        "doctor --live",
        "check --floor --base HEAD --head HEAD",
    ] {
        assert_ne!(
            repo.sh(&format!("chock {command}"))
                .says("came with this clone")
                .code,
            0
        );
    }
    repo.sh("chock explain ls")
        .says("came with this clone")
        .omits("Verdict: allow");
    repo.sh("chock sync && chock scan").ok();
    assert!(repo.has("../home/ran"));
}

#[test]
fn a_link_in_the_place_of_chocks_files_reaches_nothing_outside() {
    for path in [
        ".chock/config.yaml",
        "chock.lock",
        ".chock/compiled/plan.calls.json",
        ".chock/state",
        ".chock/log",
        ".agents/policies",
    ] {
        let repo = Sandbox::with("scan-secrets");
        repo.write(
            "../outside/old.jsonl",
            format!("\"https://me:{KEY}@git.example.invalid\"\n"),
        );
        let target = if path.contains(".json") || path.ends_with("lock") || path.ends_with("yaml") {
            "/old.jsonl"
        } else {
            ""
        };
        repo.sh(&format!(
            "touch -t 202001010000 ../outside/*; rm -rf {path}; ln -s '{}/outside{target}' {path}",
            repo.top.display()
        ))
        .ok();
        let before = repo.sh("ls -lA ../outside").stdout;
        let hooks = [repo.hook("SessionStart", json!({})), repo.shell("ls")];
        let commands = ["status", "doctor", "check", "sync", "explain ls"]
            .map(|command| repo.sh(&format!("chock {command}")));
        hooks
            .into_iter()
            .chain(commands)
            .for_each(|run| _ = run.omits("me:"));
        assert_eq!(repo.sh("ls -lA ../outside").stdout, before, "{path}");
    }
}

#[test]
fn a_limit_on_file_sizes_changes_no_verdict() {
    let repo = Sandbox::with("block-no-verify");
    (0..5).for_each(|_| _ = repo.shell("ls"));
    let call = repo.payload(
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": "git commit -n"}}),
    );
    repo.feed(&format!("ulimit -f 1; {}", repo.entry("PreToolUse")), call)
        .is("block");
}

/// Kills the command at each call that renames or deletes a file, in turn, and runs it again.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs strace"]
fn a_killed_command_ends_in_the_same_bytes_when_it_is_run_again() {
    let rules = Sandbox::with("block-no-verify");
    let adopt = "chock init --agents claude --skip-hooks && chock add scan-secrets";
    let extend = format!(
        "chock init --agents claude --skip-hooks --extends '{0}' && chock sync && (cd '{0}' && chock add block-curl-pipe-sh && git add -A && git commit -qm more)",
        rules.repo.display()
    );
    let commands = [
        ("true", "init --agents claude"),
        (adopt, "add block-no-verify block-curl-pipe-sh"),
        (adopt, "allow scan-secrets --path fixtures/ --reason Fake"),
        (&extend, "update"),
        (&format!("{adopt} && rm -r .chock/compiled .claude"), "sync"),
        (adopt, "uninstall --purge"),
    ];
    let kept = |repo: &Sandbox| {
        repo.tree()
            .into_iter()
            .filter(|(path, text)| !path.starts_with(".chock/log") && !text.is_empty())
            .collect::<Vec<_>>()
    };
    for (setup, command) in commands {
        let repo = Sandbox::new();
        repo.write("AGENTS.md", "Ours, with no final newline");
        repo.sh(&format!("{setup} && cp -a . ../start")).ok();
        let start = kept(&repo);
        repo.sh(&format!("chock {command}")).ok();
        let (wanted, mut kills) = (kept(&repo), 0);
        for calls in ["rename,renameat,renameat2", "unlink,unlinkat"] {
            for nth in 1.. {
                let killed = repo.sh(&format!("find . -mindepth 1 -delete && cp -a ../start/. . && strace -qqo /dev/null -e inject={calls}:signal=KILL:when={nth} chock {command}"));
                if killed.code == 0 {
                    break;
                }
                assert!(matches!(killed.code, 137 | -1), "{}", killed.said);
                let is_begun = kept(&repo) != start;
                let enforcing = |files: Vec<(std::path::PathBuf, String)>| {
                    files
                        .into_iter()
                        .filter(|(path, _)| {
                            path.starts_with(".chock/compiled") || path.starts_with(".claude")
                        })
                        .collect::<Vec<_>>()
                };
                if is_begun
                    && !command.starts_with("uninstall")
                    && enforcing(kept(&repo)) != enforcing(wanted.clone())
                {
                    assert_ne!(
                        repo.sh("chock doctor").code,
                        0,
                        "{command}, killed at {calls} {nth}"
                    );
                }
                let again = repo.sh(&format!("chock {command}"));
                assert!(
                    kept(&repo) == wanted,
                    "{command}, killed at {calls} {nth}: {}",
                    again.said
                );
                kills += 1;
            }
        }
        assert!(kills > 0, "{command}");
    }
}
