//! The secret policies, where their eval suites cannot reach: wording, links, the environment and results.

use crate::sandbox::{Sandbox, leak};

#[test]
fn only_a_person_is_told_of_the_waiver() {
    const WAIVER: &str = "pragma: allowlist secret";
    let repo = Sandbox::with("scan-secrets");
    let refused = repo.agent_writes("a.js", &leak()).is("block");
    assert!(!refused.said.contains("pragma"), "{}", refused.said);
    repo.write("a.js", leak());
    let refused = repo
        .sh("git add -A; CLAUDECODE=1 git commit -qm a")
        .exits(1);
    assert!(!refused.said.contains("pragma"), "{}", refused.said);
    repo.commit().exits(1).says(WAIVER);
    repo.write("a.js", format!("{} /* {WAIVER} */\n", leak().trim()));
    repo.commit().silent();
}
