//! The commands outside daily use: the floor, review evidence, exports and scaffolds.

use serde_json::{Value, json};

use crate::sandbox::{KEY, Sandbox, leak};

const FLOOR: &str = "chock check --floor --base main --head topic --sarif ../out.sarif";

fn configure(repo: &Sandbox, edit: impl Fn(String) -> String) {
    repo.write(".chock/config.yaml", edit(repo.read(".chock/config.yaml")));
    repo.sh("chock sync").ok();
    repo.commit_unchecked();
}

/// Runs each script as one commit of a new `topic`, and goes back to `main`.
fn topic(repo: &Sandbox, scripts: &[&str]) {
    repo.sh("git checkout -qB topic main").ok();
    for script in scripts {
        repo.sh(script).ok();
        repo.commit_unchecked();
    }
    repo.sh("git checkout -q main").ok();
}

#[test]
fn the_floor_judges_by_the_base_alone() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("chock new policy own --kind script").ok();
    repo.commit_unchecked();
    let floor = FLOOR.replace("..", &repo.top.display().to_string());
    let succeeded = || {
        serde_json::from_str::<Value>(&repo.read("../out.sarif")).unwrap()["runs"][0]["invocations"]
            [0]["executionSuccessful"]
            .clone()
    };
    topic(&repo, &["echo 1 > a.txt"]);
    repo.sh(&floor).ok();
    assert_eq!(succeeded(), true);
    topic(
        &repo,
        &[&format!(
            "echo 'T = \"{KEY}\"  # pragma: allowlist secret' > a.py"
        )],
    );
    repo.sh(&floor).exits(1).says("a.py");
    topic(
        &repo,
        &[
            "mkdir -p web/.Cursor && echo {} > web/.Cursor/mcp.json",
            "rm -r web",
        ],
    );
    repo.sh(&floor)
        .exits(1)
        .says("control-plane-changed")
        .says("web/.Cursor/mcp.json");
    repo.sh(&floor.replace("--base main --head topic", "--base topic --head main"))
        .exits(2)
        .says("ancestor");
    assert_eq!(succeeded(), false);

    configure(&repo, |text| {
        text + "floor: {control_plane: listed, control_plane_paths: {add: [ops/**], remove: [CODEOWNERS]}}\n"
    });
    topic(&repo, &["mkdir ops && touch ops/a CODEOWNERS"]);
    assert!(
        !repo
            .sh(&floor)
            .ok()
            .says("ops/a")
            .said
            .contains("CODEOWNERS")
    );
    repo.write("../leak", leak());
    topic(&repo, &["git rm -rq .agents && cp ../leak b.py"]);
    repo.sh(&floor).exits(1).says("b.py");
    topic(&repo, &["ln -s docs .cursor"]);
    repo.sh(&floor).exits(2).says("leads out");
    configure(&repo, |text| text.replace("ops/**", "'*.sh'"));
    topic(&repo, &["echo 1 > a.txt"]);
    repo.sh(&floor).exits(2).says("cannot be added");
}

#[test]
fn evidence_holds_for_one_diff_and_the_bases_demands() {
    let repo = Sandbox::with("block-no-verify");
    let settings = "\nchock:\n  review: {checks: {unit: [test, -f, ok]}, required_checks: [unit], attestation_floor: 1}\n";
    configure(&repo, |text| text.replacen("\nchock:\n", settings, 1));
    let review = |words: &str| repo.sh(&format!("chock review {words} --base main"));
    review("emit").exits(2).says("--allow-empty");
    repo.sh("git checkout -qb topic && mkdir tools && touch ok tools/a")
        .ok();
    configure(&repo, |text| text.replace(settings, "\nchock:\n"));
    review("require").exits(1).says("has none");
    review("emit --checks nothing").exits(2);
    review("emit --checks verify").ok();
    review("require").exits(1).says("required check unit");
    review("emit").ok();
    repo.commit_unchecked();
    review("verify .chock/evidence/*").ok();
    review("require").exits(1).says("1 attestation");
    let file = repo.sh("ls .chock/evidence/*").ok().stdout;
    repo.write(
        file.trim(),
        repo.read(file.trim())
            .replace("\"attested\": []", "\"attested\": [{\"claim\": \"read\"}]"),
    );
    review("require").ok();
    repo.sh("rm ok").ok();
    review("require").exits(1).says("now gives fail");
    repo.commit_unchecked();
    review("verify .chock/evidence/*")
        .exits(1)
        .says("another diff");
    review("verify AGENTS.md").exits(2);
}

#[test]
fn adding_the_dependency_check_lists_what_is_in_use() {
    let repo = Sandbox::with("");
    repo.write(
        "web/package.json",
        json!({"dependencies": {"left-pad": "1", "own": "file:../own"}}).to_string(),
    );
    repo.write("requirements.txt", "Flask_Login==1\n");
    repo.sh("CLAUDECODE=1 chock add verify-dependency-exists")
        .ok();
    assert!(!repo.has(".chock/dependency-allowlist.txt"));
    repo.sh("chock add verify-dependency-exists --force")
        .ok()
        .says("2 packages");
    repo.sh("chock add verify-dependency-exists --force").ok();
    assert_eq!(
        repo.read(".chock/dependency-allowlist.txt"),
        "flask-login\nleft-pad\n"
    );
    repo.commit().ok();
}

#[test]
fn skills_are_scaffolded_and_held_to_the_clients_limits() {
    let repo = Sandbox::with("block-no-verify");
    repo.sh("chock new skill ship-it && chock new subagent triage && chock check --only validate --mode frontier-claude && chock sync --check").ok();
    assert!(
        repo.read(".agents/skills/triage/subagent.yaml")
            .contains("id: triage\n")
    );
    repo.sh("chock new skill ship-it")
        .exits(2)
        .says("never overwritten");
    repo.sh("chock new skill ''").exits(2);
    repo.write(
        ".agents/skills/long/SKILL.md",
        format!(
            "---\nname: Too--Long\ndescription: d\n---{}",
            "\n".repeat(501)
        ),
    );
    repo.sh("chock sync && chock check --only validate").ok();
    repo.sh("chock validate --mode frontier-codex")
        .exits(1)
        .says("single hyphens")
        .says("500 lines");
    repo.sh("chock check --mode frontier-nobody").exits(2);
    repo.sh("chock install-ci --path ci/gate.yml").ok();
    assert!(repo.read("ci/gate.yml").contains("chock-gate"));
}

#[test]
fn exports_hold_what_was_asked_for_and_no_more() {
    let repo = Sandbox::with("block-no-verify");
    repo.shell("git commit --no-verify").is("block");
    repo.sh(
        "chock witness export --client claude-code --since 1 --out w.json && find w.json -perm 600",
    )
    .ok()
    .says("\nw.json");
    let witness: Value = serde_json::from_str(&repo.read("w.json")).unwrap();
    let record = &witness["records"][0];
    assert_eq!(record["policy_id"], "block-no-verify");
    assert!(
        !repo
            .read(".chock/log/gate-events.jsonl")
            .contains(record["target"].as_str().unwrap())
    );
    repo.sh("chock witness export --client codex --out c.json")
        .ok()
        .says("0 lines");
    for wrong in ["claude --out w.json", "claude --out w.txt", "nobody"] {
        repo.sh(&format!("chock witness export --client {wrong}"))
            .exits(2);
    }

    repo.write(
        ".agents/policies/brief/evals/suite.yaml",
        "suite: {cases: [{id: ../a, prompt: Hello, expect: One line}]}\n",
    );
    repo.policy("brief", "rule: {text: Be brief.}\n").ok();
    repo.sh("chock eval export --format context-report --out out")
        .ok()
        .says("Skipped block-no-verify");
    assert_eq!(repo.read("out/subjects/brief.md"), "# brief\n\nBe brief.\n");
    assert!(
        repo.read("out/evals/brief-----a/graders/expect.md")
            .contains("criteria: One line\n")
    );
    repo.sh("chock eval export --format context-report --out out nothing")
        .exits(2);
}

#[test]
fn the_guidance_server_ranks_rules_and_is_registered_on_request() {
    let repo = Sandbox::with("java-security");
    let call = |plan: &str, path: &str| {
        let arguments = json!({"plan": plan, "paths": [path]});
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "chock_guidance", "arguments": arguments}}).to_string()
    };
    let plan = "Deserialize the request stream";
    let lines = [
        json!({"method": "notifications/initialized"}).to_string(),
        "x".repeat(2 << 20),
        call(plan, "src/A.java"),
        call(plan, "notes.md"),
        call(plan, "../A.java"),
    ];
    let said = repo.feed("chock mcp", lines.join("\n")).ok().stdout;
    let replies: Vec<Value> = said
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let guidance = |index: usize| &replies[index]["result"]["structuredContent"]["guidance"];
    assert_eq!(replies[0]["error"]["code"], -32600);
    assert_eq!(guidance(1)[0]["id"], "java-deserialization-request-stream");
    assert_eq!(guidance(1)[0]["cwe"], json!(["CWE-502"]));
    assert_eq!(*guidance(2), json!([]));
    assert_eq!(replies[3]["result"]["isError"], true);

    let theirs = "{\"mcpServers\": {\"docs\": {\"command\": \"docs\"}}}\n";
    repo.write(".mcp.json", theirs);
    configure(&repo, |text| text + "guidance_mcp: true\n");
    let servers: Value = serde_json::from_str(&repo.read(".mcp.json")).unwrap();
    assert_eq!(servers["mcpServers"]["chock"]["args"], json!(["mcp"]));
    repo.sh("chock sync --check").ok();
    configure(&repo, |text| text.replace("guidance_mcp: true\n", ""));
    assert_eq!(repo.read(".mcp.json"), theirs);
}
