//! The docs stay true: generated pages are current, and examples run.

use std::path::Path;

use crate::sandbox::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn generated_pages_are_current() {
    let pages = [
        ("docs/cli.md", chock::testing::cli_page()),
        ("docs/policies.md", chock::testing::policies_page()),
        ("docs/agent-reference.md", chock::testing::agents_page()),
        ("catalog/registry.yaml", chock::testing::catalog_registry()),
    ];
    for (name, page) in pages.map(|(name, page)| (name, page.unwrap())) {
        let file = Path::new(ROOT).join(name);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&file, &page).unwrap();
        }
        assert!(
            std::fs::read_to_string(file).unwrap() == page,
            "{name} is stale; run `UPDATE_DOCS=1 cargo test generated_pages`"
        );
    }
}

/// Each page's examples run in order in one new repository. A `yaml` block whose first line is a comment with a path is
/// written there; in a `console` block each `$` line is run, and must print every line that follows it.
#[test]
fn examples_print_what_they_show() {
    let pages = std::fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        let (text, repo) = (std::fs::read_to_string(&page).unwrap(), Sandbox::new());
        if page.ends_with("README.md") {
            repo.sh("chock init --preset recommended").ok();
        }
        for block in text.split("```").skip(1).step_by(2) {
            if let Some((path, content)) = block
                .strip_prefix("yaml\n# .")
                .and_then(|rest| rest.split_once('\n'))
            {
                repo.write(&format!(".{path}"), content);
            }
            for example in block
                .strip_prefix("console")
                .unwrap_or_default()
                .split("\n$ ")
                .skip(1)
            {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let run = repo.sh(command);
                assert!(
                    run.code == 0 || !shown.trim().is_empty(),
                    "{}: {command}: {}",
                    page.display(),
                    run.said
                );
                shown
                    .lines()
                    .map(|line| line.trim().trim_end_matches("..."))
                    .fold(run, crate::sandbox::Run::says);
                commands += 1;
            }
        }
    }
    assert!(commands > 15);
}

#[test]
fn every_command_has_an_example_and_the_binary_documents_itself() {
    let page = chock::testing::cli_page().unwrap();
    assert_eq!(
        page.matches("\n## chock ").count(),
        page.matches("\nExample:\n").count()
    );
    let repo = Sandbox::new();
    repo.sh("chock completions bash").ok().says("--verify-sha");
    repo.sh("chock man").ok().says(".TH chock");
    assert_eq!(
        repo.sh("chock schema manifest").ok().json()["required"],
        serde_json::json!(["id"])
    );
}
