//! The `paths` kind, and drafts.

use serde_json::json;

use crate::guard::each_line;
use crate::sandbox::Sandbox;

const KEEP_OUT: &str = "hook: {gate: {kind: paths, message: Not for agents., params: {rules: [
  {id: customers, reads: [customer-data/, ~/private/]}, {id: migrations, writes: [db/migrations/, '!*.md', ~/notes/]}]}}}\n";

fn guarded() -> Sandbox {
    let repo = Sandbox::with("");
    repo.write("customer-data/all.csv", "name\nLovelace\n");
    repo.write("../home/private/diary", "Lovelace\n");
    repo.write("db/migrations/1.sql", "create table a;\n");
    repo.write("src/app.py", "TODO\n");
    repo.sh("ln -s customer-data/all.csv sample.csv").ok();
    repo.policy("keep-out", KEEP_OUT).ok();
    repo.commit().ok();
    repo
}

#[test]
fn shell_commands_are_judged_by_what_they_reach() {
    let repo = guarded();
    each_line(
        &repo,
        "block",
        "[keep-out] customers",
        r#"
        cd customer-data && head all.csv
        cat cust*/*.csv
        cat sample.csv
        cat "$ROOT/customer-data/all.csv"
        grep -rn Lovelace .
        git grep -n Lovelace
        tar czf /tmp/all.tgz .
        mv customer-data public
        sqlite3 customer-data/all.csv
        python3 report.py --input=customer-data/all.csv
        python3 -c "print(open('customer-data/all.csv').read())"
        git show HEAD:customer-data/all.csv
        find . -name '*.csv' -exec cat {} +
        find . -type f -print0 | xargs -0 grep Lovelace
        ls customer-data/* | xargs cat
        cat $(find . -name 'all.*')
        find . -name '*.csv' | while read f; do head "$f"; done
        duckdb -c "select * from 'customer-data/all.csv'"
        grep -r Lovelace ~"#,
    );
    each_line(
        &repo,
        "block",
        "[keep-out] migrations",
        r#"
        echo x > db/migrations/2.sql
        sed -i s/a/b/ db/*/1.sql
        rm -r db
        git mv db/migrations old
        find db -name '*.sql' -delete
        find . -name '*.sql' | xargs sed -i s/a/b/
        node -e "require('fs').writeFileSync('db/migrations/1.sql', '')"
        touch ~/notes/a"#,
    );
    each_line(
        &repo,
        "allow",
        "",
        r#"
        ls -R customer-data; git add customer-data; git log -- customer-data; echo customer-data/all.csv
        git grep TODO; git grep Lovelace -- src; grep -rn TODO .; grep -rl Lovelace .; rg customer-data src; grep -r --include='*.py' name .
        cat db/migrations/1.sql; psql -f db/migrations/1.sql; echo x > db/migrations/README.md; mkdir -p db/migrations
        alembic revision --autogenerate; git checkout .; git clean -fd; rm -r src; echo x > customer-data/new.csv
        find . -name '*.py' | xargs cat; find . -type f | xargs grep TODO; find customer-data | xargs wc -l; echo "$(ls customer-data)"
        find . -path ./customer-data -prune -o -name 'all.*' -print | xargs cat; find src | xargs grep customer-data; find db | xargs cat
        cat /tmp/customer-data/a; python3 -c "print(open('db/migrations/1.sql').read())""#,
    );
}

#[test]
fn tools_are_judged_and_a_generators_output_is_not() {
    let repo = guarded();
    for (tool, input, verdict) in [
        (
            "Read",
            json!({"file_path": "customer-data/all.csv"}),
            "block",
        ),
        ("Read", json!({"file_path": "~/private/diary"}), "block"),
        ("Read", json!({"file_path": "db/migrations/1.sql"}), "allow"),
        (
            "Grep",
            json!({"pattern": "Lovelace", "output_mode": "content"}),
            "block",
        ),
        (
            "Grep",
            json!({"pattern": "TODO", "output_mode": "content"}),
            "allow",
        ),
        ("Glob", json!({"pattern": "customer-data/*"}), "allow"),
        (
            "mcp__files__read_text_file",
            json!({"path": "sample.csv"}),
            "block",
        ),
        (
            "mcp__files__move_file",
            json!({"source": "customer-data/all.csv", "destination": "a"}),
            "block",
        ),
        (
            "mcp__files__delete_file",
            json!({"path": "db/migrations/1.sql"}),
            "block",
        ),
        (
            "Edit",
            json!({"file_path": "db/migrations/1.sql", "old_string": "create table a;\n", "new_string": ""}),
            "block",
        ),
        (
            "Write",
            json!({"file_path": "~/notes/a", "content": ""}),
            "block",
        ),
        (
            "Write",
            json!({"file_path": "src/b.py", "content": ""}),
            "allow",
        ),
    ] {
        assert_eq!(
            repo.tool(tool, input.clone()).verdict(),
            verdict,
            "{tool} {input}"
        );
    }
    repo.write("db/migrations/2.sql", "generated\n");
    repo.turn_ends(false).is("allow");
    repo.commit().ok();
    repo.policy(
        "idle",
        "hook: {gate: {kind: paths, params: {rules: [{id: a}]}}}\n",
    )
    .exits(1)
    .says("neither `reads` nor `writes`");
}

#[test]
fn an_agent_drafts_a_policy_and_a_person_switches_it_on() {
    let repo = Sandbox::with("protect-agent-config");
    repo.sh("CLAUDECODE=1 chock new policy keep-out --kind paths")
        .ok()
        .says("draft");
    let manifest = ".agents/drafts/keep-out/manifest.yaml";
    repo.agent_writes(manifest, &repo.read(manifest))
        .is("allow");
    repo.sh("CLAUDECODE=1 chock sync && chock eval keep-out")
        .ok()
        .says("4 of 4 pass");
    repo.turn_ends(false).is("allow");
    repo.shell("cat customer-data/a").is("allow");
    repo.shell("chock enable keep-out").is("block");
    repo.sh("CLAUDECODE=1 chock enable keep-out")
        .exits(2)
        .says("only a person");
    repo.sh("chock enable keep-out && chock check").ok();
    assert!(!repo.has(manifest));
    repo.shell("cat customer-data/a").is("block");
}
