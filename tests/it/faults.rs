//! Kills, races and hostile input.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::sandbox::Sandbox;

#[test]
fn a_killed_switch_never_leaves_another_guard_off() {
    let repo = Sandbox::with("block-no-verify agent-discipline protect-commit-privacy");
    let start = Instant::now();
    repo.sh("chock disable protect-commit-privacy").ok();
    let (whole_run, mut random) = (start.elapsed(), fastrand::Rng::with_seed(9));
    for round in 0..200 {
        let mut command = repo.command("chock");
        let mut child = command
            .args([["enable", "disable"][round % 2], "protect-commit-privacy"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole_run.mul_f64(random.f64() * 1.2));
        child.kill().and_then(|()| child.wait()).unwrap();
        repo.shell("git commit -n")
            .is("block")
            .says("[block-no-verify]");
        repo.shell("ls").is("allow");
    }
    repo.sh("chock enable protect-commit-privacy >/dev/null && git status --porcelain")
        .silent();
}

#[test]
fn eight_syncs_at_once_all_succeed() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("rm -r .chock/compiled .claude").ok();
    std::thread::scope(|scope| {
        (0..8).for_each(|_| drop(scope.spawn(|| repo.sh("chock sync").ok())))
    });
    repo.sh("git status --porcelain").silent();
}

#[test]
fn a_full_disk_changes_nothing() {
    let repo = Sandbox::with("block-no-verify");
    let before = repo.tree();
    repo.sh("trap '' XFSZ; ulimit -f 2; chock add scan-secrets")
        .exits(1)
        .says("nothing was changed");
    assert_eq!(repo.tree(), before);
}

#[test]
fn a_hanging_script_is_killed_with_its_children() {
    let repo = Sandbox::with("");
    repo.write(
        ".agents/policies/hangs/implementations/hangs.sh",
        "(sleep 32; touch survived) & sleep 300",
    );
    repo.policy("hangs", "").ok();
    repo.shell("ls").is("ask").says("ran out of time");
    std::thread::sleep(Duration::from_secs(4));
    assert!(!repo.has("survived"));
}

#[test]
fn backtracking_and_alias_bombs_are_bounded() {
    let repo = Sandbox::with("");
    let gate = |pattern: &str| {
        format!(
            "hook: {{gate: {{kind: content_regex, on: [tool_use], params: {{content_pattern: '{pattern}'}}}}}}"
        )
    };
    let line = format!("{}!", "a".repeat(60));
    repo.policy("slow", &gate("(a+)+$")).ok();
    repo.agent_writes("f", &line).is("allow");
    repo.policy("slow", &gate(r"^(a+)+\1(?<!b)$")).ok();
    repo.agent_writes("f", &line)
        .is("block")
        .says("backtracked too far");
    let bomb = format!(
        "tags: &a [{}]\nconcerns: [{}]",
        vec!["x"; 5000].join(","),
        vec!["*a"; 5000].join(",")
    );
    repo.policy("slow", &bomb).exits(1).says("it expands past");
}

#[test]
fn huge_and_deep_commands_get_a_verdict() {
    let repo = Sandbox::with("--preset recommended");
    let megabyte = "word ".repeat(200_000);
    repo.shell(&format!("echo {megabyte}")).is("allow");
    repo.shell(&format!("echo {megabyte}; git commit -n"))
        .is("block");
    repo.shell(&format!(
        "{}git commit -n{}",
        "echo $(".repeat(20_000),
        ")".repeat(20_000)
    ))
    .is("block");
    for unreadable in [
        "$(".repeat(20_000),
        format!("echo {}", "{a,b}".repeat(60)),
        format!("{}true", "eval ".repeat(5000)),
        "a=$a$a-; ".repeat(60),
    ] {
        assert!(matches!(
            repo.shell(&unreadable)
                .says("could not be read whole")
                .verdict(),
            "ask" | "block"
        ));
    }
    repo.shell(&"x".repeat(5 << 20))
        .is("block")
        .says("over the limit");
}

#[test]
fn deep_yaml_is_refused_at_once() {
    let (repo, start) = (Sandbox::with(""), Instant::now());
    repo.policy("deep", &format!("runtime: {}", "[".repeat(200_000)))
        .exits(1)
        .says("deep/manifest.yaml:2");
    assert!(start.elapsed() < Duration::from_mins(1));
}

#[test]
fn an_interrupt_reaches_a_running_script() {
    let repo = Sandbox::with("");
    repo.write(
        ".agents/policies/hangs/implementations/hangs.sh",
        "(sleep 3; touch survived) & sleep 1; kill -INT $PPID; wait",
    );
    repo.policy("hangs", "").ok();
    repo.shell("ls").is("error");
    std::thread::sleep(Duration::from_secs(3));
    assert!(!repo.has("survived"));
}

#[test]
fn output_that_is_lost_is_no_success() {
    Sandbox::with("")
        .sh("test ! -e /dev/full || ! chock list >/dev/full")
        .ok();
}
