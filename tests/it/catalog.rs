//! The catalog as a whole.

use chock::testing::{Verdict, catalog, judge_line, suite, verdict_of};

use crate::sandbox::Sandbox;

#[test]
fn everything_installs_passes_its_suites_and_commits() {
    let repo = Sandbox::new();
    repo.sh(
        "git commit -q --allow-empty -m start; git switch -qc adopt; chock init && chock add --all && chock sync --ci",
    )
    .ok();
    assert!(
        !repo
            .sh("chock check")
            .ok()
            .says(&format!("in {} policies", catalog::ids().len()))
            .said
            .contains("WARN")
    );
    repo.sh("rm .git/chock/written.json").ok();
    repo.turn_ends(false).is("allow");
    repo.commit().silent();
    repo.sh("chock check --event ci --base main")
        .ok()
        .says("No findings");
    assert!(repo.read(".agents/policies/INDEX.md").chars().count() / 4 <= 2000);
    assert_eq!(
        repo.sh("chock compliance report --json").ok().json()["owasp_asi"]["ASI10"]["state"],
        "partial"
    );
}

#[test]
fn every_policy_says_what_it_misses_and_every_preset_is_whole() {
    for policy in catalog::policies().unwrap() {
        assert!(
            policy.manifest.summary_and_misses().1.is_some(),
            "{}",
            policy.id()
        );
    }
    for member in catalog::presets()
        .unwrap()
        .iter()
        .flat_map(|preset| &preset.members)
    {
        assert!(catalog::ids().contains(&member.as_str()), "{member}");
    }
    Sandbox::with(concat!(
        "block-wildcard-iam --from '",
        env!("CARGO_MANIFEST_DIR"),
        "/catalog'"
    ))
    .sh("chock check")
    .ok();
}

#[test]
fn every_command_that_a_message_suggests_is_allowed() {
    fn messages(value: &serde_json::Value) -> Vec<&str> {
        let inner = value.as_array().into_iter().flatten().chain(
            value
                .as_object()
                .into_iter()
                .flat_map(|fields| fields.values()),
        );
        value["message"]
            .as_str()
            .into_iter()
            .chain(inner.flat_map(messages))
            .collect()
    }
    let (repo, policies) = (Sandbox::new(), catalog::policies().unwrap());
    let suggested: Vec<&str> = policies
        .iter()
        .flat_map(|policy| messages(&policy.document.value))
        .flat_map(|message| message.split('`').skip(1).step_by(2))
        .collect();
    assert!(suggested.len() > 20);
    for line in suggested.into_iter().chain([
        "chock explain 'rm -rf / && git commit -n'",
        "chock sync",
        "chock doctor",
    ]) {
        assert!(
            verdict_of(&judge_line(line, &repo.repo)) == Verdict::Allow,
            "{line}: {:?}",
            judge_line(line, &repo.repo)
        );
    }
}

#[test]
fn a_refused_command_stays_refused_when_wrapped_and_passes_as_a_message() {
    let (repo, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(13));
    let quote = chock::testing::shell_quote;
    let wrappers: [&dyn Fn(&str) -> String; 8] = [
        &|line| format!("true && {{ {line}\n}} || ls"),
        &|line| format!("echo \"$({line}\n)\""),
        &|line| format!("sudo -E bash -c {}", quote(line)),
        &|line| format!("eval {}", quote(line)),
        &|line| format!("if true; then {line}\nfi"),
        &|line| format!("A=1 timeout 5 sh -c {}", quote(line)),
        &|line| format!("({line}\n) 2>&1"),
        &|line| format!("bash <<< {}", quote(line)),
    ];
    for policy in catalog::policies().unwrap() {
        let cases = suite::cases_of(&policy)
            .unwrap()
            .into_iter()
            .flatten()
            .filter(|case| case.category == "trigger")
            .filter_map(|case| case.execute);
        for line in cases
            .filter(|case| case.expect == Verdict::Block && case.repo_files.is_empty())
            .filter_map(|case| case.command)
            .take(6)
        {
            let refuses = |line: &str| {
                judge_line(line, &repo.repo).iter().any(|finding| {
                    finding.policy == policy.id() && finding.action == Verdict::Block
                })
            };
            for _ in 0..4 {
                let wrapped = (0..random.usize(1..4)).fold(line.clone(), |line, _| {
                    wrappers[random.usize(..wrappers.len())](&line)
                });
                assert!(refuses(&wrapped), "{}: {wrapped}", policy.id());
            }
            // That policy is about the text of messages.
            if policy.id() != "protect-commit-privacy" {
                for message in [
                    quote(&line),
                    format!("\"$(cat <<'MESSAGE'\n{line}\nMESSAGE\n)\""),
                ] {
                    assert!(
                        !refuses(&format!("git commit -m {message}")),
                        "{}: {message}",
                        policy.id()
                    );
                }
            }
        }
    }
}

#[test]
fn every_eval_passes_without_the_plans_index_too() {
    let failures = |policy| chock::testing::failures_without_index(policy).unwrap();
    assert_eq!(
        catalog::policies()
            .unwrap()
            .iter()
            .flat_map(failures)
            .collect::<Vec<_>>(),
        [""; 0]
    );
}
