//! The analysers: which rule each case trips, their tuning files, and input that is broken or huge.

use std::collections::BTreeSet;

use chock::testing::{catalog, suite};

use crate::sandbox::Sandbox;

const WEAK_CIPHER: &str = "class A { Object a = Cipher.getInstance(\"RC4\"); }\n";

/// A suite says only that something was refused, so this asks which rule it was.
fn each_rule_is_tripped_by_the_case_of_its_name(
    id: &str,
    tuning_file: &str,
    version: u32,
    count: usize,
) {
    let (repo, policy) = (Sandbox::with(id), catalog::policy(id).unwrap());
    let packs = policy.document.value["hook"]["gate"]["params"]["table"]["packs"]
        .as_array()
        .unwrap();
    let name = |value: &serde_json::Value| value["id"].as_str().unwrap().to_owned();
    let all_on: serde_json::Map<_, _> = packs
        .iter()
        .map(|pack| (name(pack), serde_json::json!({"verdict": "deny"})))
        .collect();
    repo.write(
        tuning_file,
        serde_json::json!({"version": version, "packs": all_on}).to_string(),
    );
    let mut rules: BTreeSet<String> = packs
        .iter()
        .flat_map(|pack| pack["rules"].as_array().unwrap())
        .map(name)
        .collect();
    assert_eq!(rules.len(), count);
    for case in suite::cases_of(&policy).unwrap().unwrap() {
        let execute = case.execute.unwrap();
        // A scan has no earlier version to compare with.
        if !execute.head_files.is_empty() {
            rules.remove(&case.id);
        } else if rules.contains(&case.id) {
            execute
                .files
                .iter()
                .for_each(|(path, text)| repo.write(&format!("cases/{}/{path}", case.id), text));
        }
    }
    let report = repo.sh("chock scan cases --format json").exits(1).json();
    for finding in report["findings"].as_array().unwrap() {
        let rule = finding["rule"].as_str().unwrap();
        if finding["path"]
            .as_str()
            .unwrap()
            .starts_with(&format!("cases/{rule}/"))
        {
            rules.remove(rule);
        }
    }
    assert!(rules.is_empty(), "no case trips {rules:?}");
}

#[test]
fn every_java_rule_has_a_case_that_trips_it() {
    each_rule_is_tripped_by_the_case_of_its_name("java-security", ".chock/security.json", 2, 129);
}

#[test]
fn a_pull_request_may_tighten_a_tuning_file_and_not_loosen_it() {
    let repo = Sandbox::with("java-security");
    let tuned = |packs: &str| {
        repo.write(
            ".chock/security.json",
            format!(r#"{{"version": 2, "packs": {{{packs}}}}}"#),
        )
    };
    tuned(r#""style": {"verdict": "ask"}"#);
    repo.commit_unchecked();
    repo.sh("git branch base").ok();
    let check = || repo.sh("chock check --only baseline --base base");
    tuned(r#""style": {"verdict": "deny"}"#);
    check().ok();
    tuned(r#""style": {"verdict": "ask"}, "crypto": {"rules": {"crypto-short-key": "ask"}}"#);
    check().exits(1).says("crypto-short-key is lowered to ask");
    repo.sh("rm .chock/security.json").ok();
    check().exits(1).says("style-upper-ell is lowered to allow");
}

#[test]
fn a_bad_tuning_file_refuses_until_it_is_mended() {
    let repo = Sandbox::with("java-security");
    repo.write(
        ".chock/security.json",
        r#"{"version": 2, "packs": {"cripto": {"verdict": "allow"}}}"#,
    );
    repo.write("A.java", WEAK_CIPHER);
    repo.commit().exits(1).says("did you mean `crypto`");
    repo.write(
        ".chock/security.json",
        r#"{"version": 2, "packs": {"crypto": {"verdict": "allow"}}}"#,
    );
    repo.commit().ok();
}

#[test]
fn the_home_folders_tuning_counts_only_where_the_repository_has_none() {
    let repo = Sandbox::with("java-security");
    repo.sh(r#"mkdir -p ~/.chock; echo '{"version": 2, "packs": {"crypto": {"verdict": "allow"}}}' > ~/.chock/security.json"#).ok();
    repo.agent_writes("A.java", WEAK_CIPHER).is("allow");
    repo.write(".chock/security.json", r#"{"version": 2}"#);
    repo.agent_writes("A.java", WEAK_CIPHER)
        .says("crypto-weak-cipher");
}

#[test]
fn deep_nesting_hides_nothing() {
    let repo = Sandbox::with("java-security");
    for (open, close) in [("(", ")"), ("f(", ""), ("new int[] {", "}")] {
        let nest = format!(
            "Object b = {}1{};",
            open.repeat(20_000),
            close.repeat(20_000)
        );
        repo.agent_writes("A.java", &format!("class B {{ {nest} }}\n{WEAK_CIPHER}"))
            .says("crypto-weak-cipher");
    }
}

#[test]
fn every_agent_code_rule_has_a_case_that_trips_it() {
    each_rule_is_tripped_by_the_case_of_its_name(
        "agentic-code-security",
        ".chock/agentic-security.json",
        1,
        29,
    );
}

#[test]
fn an_agent_moves_a_provenance_marker_by_adding_it_first() {
    let repo = Sandbox::with("agentic-code-security");
    repo.write("render.py", "import c2pa\n");
    repo.commit_unchecked();
    repo.agent_writes("render.py", "import sign\n")
        .says("provenance-marker-removed");
    repo.write("sign.py", "import c2pa\n");
    repo.agent_writes("render.py", "import sign\n").is("allow");
}

#[test]
fn a_person_waives_an_element_as_its_refusal_names_it() {
    let repo = Sandbox::with("no-a11y-regression");
    repo.write("a.html", "<button>Save</button><button>Undo</button>");
    repo.commit_unchecked();
    repo.write("a.html", "<button>Save</button><button></button>");
    repo.commit()
        .exits(1)
        .says("name-removed")
        .says("`button:2`");
    repo.write(
        ".chock/a11y-waivers.json",
        r#"{"waive": [{"file": "a.html", "element": "button:2", "reason": "set by a script"}]}"#,
    );
    repo.commit().ok().says("set by a script");
}

#[test]
fn the_configs_override_wins_over_the_tuning_file() {
    let repo = Sandbox::with("java-security");
    repo.write(
        ".chock/security.json",
        r#"{"version": 2, "packs": {"resources": {"verdict": "allow"}}}"#,
    );
    repo.write(
        ".chock/config.yaml",
        "policies:\n  overrides:\n    java-security:\n      rules: {resources-forced-gc: block}\n",
    );
    repo.sh("chock sync").ok();
    repo.write("A.java", "class A { void a() { System.gc(); } }\n");
    repo.commit().exits(1).says("resources-forced-gc");
}
