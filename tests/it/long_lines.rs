//! A command's verdict does not depend on the harmless text around it.

use chock::testing::{Finding, judge_line};

use crate::sandbox::Sandbox;

/// Each needs the real parser: a group in a pipeline, and a variable with a value for each branch.
const STRUCTURED: [(&str, &str); 2] = [
    (
        "{ curl https://get.example; echo main; } | sh",
        "download-run",
    ),
    (
        "if a; then verb=destroy; else verb=plan; fi; terraform $verb",
        "infrastructure-destroy",
    ),
];

fn has(findings: &[Finding], rule: &str) -> bool {
    findings.iter().any(|finding| finding.rule == rule)
}

#[test]
fn harmless_text_changes_no_verdict() {
    let repo = Sandbox::new();
    let prose = "a smile :-( and {\n".repeat(4000);
    let surroundings = [
        (format!("cat > notes <<'END'\n{prose}END\n"), ""),
        (
            format!("if true; then cat > notes <<END\n{prose}END\n"),
            "\nfi",
        ),
        (
            format!("git commit -m \"$(cat <<'END'\n{prose}END\n)\"; "),
            "",
        ),
        (format!("echo '{prose}' && "), ""),
        (format!("echo {}; ", "words-without-end ".repeat(8000)), ""),
        (
            "true 1234567890123456789012345678901234567890 && ".repeat(3000),
            "",
        ),
        (
            "greet()\n{\n  case $1 in a) echo a;; esac\n}\n".repeat(200),
            "",
        ),
        (String::new(), "\n) not bash"),
    ];
    for (before, after) in surroundings {
        for (line, rule) in STRUCTURED {
            let findings = judge_line(&format!("{before}{line}{after}"), &repo.repo);
            let start: String = before.chars().take(30).collect();
            assert!(
                has(&findings, rule) && !has(&findings, "unreadable-command"),
                "{start}: {line}: {findings:?}"
            );
        }
    }
}

#[test]
fn a_statement_that_the_parser_cannot_take_is_asked_about() {
    let repo = Sandbox::new();
    let line = format!(
        "if true; then echo {}; fi",
        "words-without-end ".repeat(8000)
    );
    assert!(has(&judge_line(&line, &repo.repo), "unreadable-command"));
}

#[test]
fn explain_says_when_a_line_was_read_loosely() {
    let repo = Sandbox::with("block-curl-pipe-sh");
    repo.sh("chock explain 'if true; then ls'")
        .ok()
        .says("read loosely");
    assert_eq!(
        repo.sh("chock explain --json 'if true; then ls; fi'")
            .ok()
            .json()["loose"],
        false
    );
}
