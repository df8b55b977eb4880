//! Git as it is used.

use crate::sandbox::{KEY, Sandbox, leak};

#[test]
fn a_refusal_names_every_finding_and_never_the_secret() {
    let repo = Sandbox::with("scan-secrets");
    repo.write("a.py", format!("x = 1\n{}", leak()));
    repo.write("b.txt", format!("see {KEY}x\n"));
    insta::assert_snapshot!(repo.sh("git add -A && PATH=/usr/bin:/bin git commit -qm leak").exits(1).without_code(), @"
    chock refused this commit:
      [scan-secrets] vendor-token: a.py:2: a GitHub token
      [scan-secrets] vendor-token: b.txt:1: a GitHub token
        Read the token from the environment or a secret store. If it is real and was shared, revoke it.
        If a line is a false alarm, put `pragma: allowlist secret` in a comment on it.
    If this is wrong, you can let it through once. Run this, then try again: chock allow CODE
    ");
}

#[test]
fn no_name_encoding_or_display_setting_hides_a_key() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("git config color.ui always; git config diff.external true; echo '* -diff' > .git/info/attributes").ok();
    let utf16: Vec<u8> = format!("\u{feff}{}", leak())
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let prefixed = ["++", "\x0c", "a\r", "\u{2028}", "\0"]
        .map(|prefix| format!("{prefix}{}", leak()).into_bytes());
    let names = ["a\"b", "a\\b", "a\tb", "a\nb", " a ", ":a", "café"]
        .map(|name| (name, leak().into_bytes()));
    for (name, content) in names.into_iter().chain(
        prefixed
            .into_iter()
            .chain([utf16])
            .map(|content| ("plain", content)),
    ) {
        repo.write(name, content);
        repo.commit().exits(1).says("[scan-secrets]");
        repo.sh("git reset -q --hard").ok();
    }
    repo.feed(
        "cat > \"$(printf 'bad\\377')\"; git add -A; git commit -qm x",
        leak(),
    )
    .exits(1)
    .says("[scan-secrets]");
}

#[test]
fn what_is_committed_is_judged_and_not_what_is_on_disk() {
    let repo = Sandbox::with("scan-secrets");
    repo.write("app.py", "x = 1\n");
    repo.commit().silent();
    repo.write("app.py", leak());
    for command in [
        "git commit -qam x",
        "git commit -qm x app.py",
        "git commit -q --amend -am x",
        "git add app.py; echo clean > app.py; git commit -qm x",
    ] {
        repo.sh(command).exits(1).says("app.py:1");
    }
    repo.sh("git add app.py").ok();
    repo.write("app.py", leak());
    repo.sh("git commit -qm partial").silent();
}

#[test]
fn old_renamed_and_moved_findings_are_not_new() {
    let repo = Sandbox::with("scan-secrets");
    repo.policy(
        "no-todo",
        "hook: {gate: {kind: content_regex, on: [commit], message: m, params: {content_pattern: TODO}}}",
    )
    .ok();
    repo.write("old.py", format!("a = 1\n{}", leak()));
    repo.write("notes", "first\nTODO one\n");
    repo.commit_unchecked();
    repo.sh("git mv old.py new.py; echo 'b = 2' >> new.py; echo first > notes; echo '  TODO one' > elsewhere").ok();
    repo.commit().silent();
    repo.write("new.py", format!("a = 1\n{0}b = 2\n{0}", leak()));
    repo.commit().exits(1).says("new.py:4");
}

#[test]
fn a_waiver_counts_for_a_person_and_not_for_an_agent() {
    let repo = Sandbox::with("scan-secrets");
    let waived = format!("TOKEN = \"{KEY}\"  # pragma: allowlist secret\n");
    repo.write("app.py", &waived);
    for marker in [
        "CLAUDECODE=1",
        "CLAUDECODE=1 CHOCK_AGENT_COMMIT=0",
        "CODEX_THREAD_ID=t",
    ] {
        repo.sh(&format!("git add -A; {marker} git commit -qm x"))
            .exits(1)
            .says("an agent's work");
    }
    repo.commit().silent();
    repo.agent_writes("app.py", &format!("x = 1\n{waived}"))
        .is("allow");
}

#[test]
fn only_a_person_answers_an_ask_and_nobody_lifts_a_block() {
    let repo = Sandbox::with("scan-secrets");
    repo.policy(
        "ask-sql",
        "hook: {gate: {kind: content_regex, on: [commit], action: ask, message: m, params: {content_pattern: DROP}}}",
    )
    .ok();
    repo.write("a.sql", "DROP x\n");
    repo.commit().exits(1).says("CHOCK_ALLOW=ask-sql");
    repo.sh("AI_AGENT=x CHOCK_ALLOW=ask-sql git commit -qm x")
        .exits(1);
    repo.sh("CHOCK_ALLOW=other,ask-sql git commit -qm x")
        .silent();
    repo.feed(
        "cat > k; git add k; CHOCK_ALLOW=scan-secrets git commit -qm x",
        leak(),
    )
    .exits(1);
}

#[test]
fn a_push_is_judged_commit_by_commit_and_the_first_one_passes() {
    let repo = Sandbox::with("scan-secrets protect-main-branch");
    repo.commit().exits(1).says("[protect-main-branch]");
    repo.sh(
        "git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main",
    )
    .silent();
    repo.sh("git switch -qc topic").ok();
    repo.commit().silent();
    repo.sh("git push -q origin topic:main")
        .exits(1)
        .says("branch `main`");
    repo.sh("git push -q origin topic && git tag v1 && git push -q origin v1 && git push -q origin :topic").silent();
    repo.write("leak.py", leak());
    repo.commit_unchecked();
    repo.sh("git rm -q leak.py").ok();
    repo.commit().silent();
    repo.sh("git push -q origin topic")
        .exits(1)
        .says("leak.py:1 (commit ");
}

#[test]
fn a_merge_is_blamed_only_for_its_resolution() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("git switch -qc theirs; echo theirs > shared").ok();
    repo.write("theirs.py", leak());
    repo.commit_unchecked();
    repo.sh("git switch -qc clean main; git commit -q --allow-empty -m x; git merge -q --no-edit theirs").silent();
    repo.sh("git switch -q main; echo ours > shared; git add shared; git commit -qm x; git merge -q theirs").exits(1);
    repo.write("shared", leak().replace("abc123", "xyz789"));
    assert!(
        !repo
            .commit()
            .exits(1)
            .says("shared:1")
            .said
            .contains("theirs.py")
    );
    repo.write("shared", "both\n");
    repo.commit().silent();
}

#[test]
fn each_work_tree_and_branch_has_its_own_policies() {
    let repo = Sandbox::new();
    repo.sh("git commit -q --allow-empty -m start; git branch before; chock init --agents claude")
        .ok();
    repo.policy(
        "no-todo",
        "hook: {gate: {kind: content_regex, on: [commit], message: m, params: {content_pattern: TODO}}}",
    )
    .ok();
    repo.commit().silent();
    repo.sh(
        "git worktree add -q ../linked; cd ../linked; echo TODO > a; git add a; PATH=/usr/bin:/bin git commit -qm x",
    )
    .exits(1)
    .says("[no-todo]");
    repo.sh("cd ../linked; chock disable no-todo && git add -A && git commit -qm x")
        .ok();
    repo.sh("echo TODO > a; git add a; git commit -qm x")
        .exits(1);
    repo.sh("git switch -q before && git commit -qm x && git status --porcelain")
        .silent();
}

#[test]
fn every_repository_format_is_judged() {
    let formats = [
        "rm -rf .git; git init -q --object-format=sha256",
        // Older git has no reftable, and then repeats the default.
        "rm -rf .git; git init -q --ref-format=reftable || git init -q",
        "git config core.splitIndex true; git config core.autocrlf true; git config core.safecrlf false",
        "mkdir far; echo x > far/x; git add far; git commit -qm x; git sparse-checkout set --sparse-index .chock .agents .claude",
    ];
    for setup in formats {
        let repo = Sandbox::new();
        repo.sh(&format!(
            "{setup}; chock init --agents claude && chock add scan-secrets"
        ))
        .ok();
        repo.commit().silent();
        repo.refuses_a_key();
        repo.turn_ends(false).is("allow");
        repo.write("late.py", leak());
        repo.turn_ends(false).is("block");
    }
}

#[test]
fn shallow_partial_and_crlf_clones_stay_clean_and_enforce() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("git config uploadpack.allowFilter true").ok();
    for (index, flags) in ["--depth 1", "--filter=blob:none", "-c core.autocrlf=true"]
        .iter()
        .enumerate()
    {
        let inside = format!("cd ../clone{index}");
        repo.sh(&format!("git clone -q {flags} \"file://$PWD\" ../clone{index}; {inside}; chock sync >/dev/null && chock check --only verify,index >/dev/null && git status --porcelain")).silent();
        repo.feed(
            &format!("{inside}; cat > k.py; git add k.py; git commit -qm x"),
            leak(),
        )
        .exits(1)
        .says("k.py:1");
    }
}

#[test]
fn a_submodule_is_no_fault_and_status_says_it_is_not_covered() {
    let repo = Sandbox::with("scan-secrets block-no-verify");
    repo.sh("git init -q ../lib; git -C ../lib commit -q --allow-empty -m x; git submodule -q add \"$PWD/../lib\" lib")
        .ok();
    repo.commit().silent();
    repo.sh("chock status")
        .ok()
        .says("submodules are not checked");
    let from_inside = |line: &str| {
        repo.feed(
            &format!("cd lib; {}", repo.entry("PreToolUse")),
            repo.payload(
                "PreToolUse",
                serde_json::json!({"tool_name": "Bash", "tool_input": {"command": line}}),
            ),
        )
    };
    from_inside("cd ..").is("allow");
    from_inside("git commit -n").is("block");
}

#[test]
fn many_staged_files_start_no_more_git_processes_than_one() {
    let repo = Sandbox::with("scan-secrets");
    let processes = |files: usize| {
        (0..files).for_each(|index| {
            repo.write(
                &format!("{files}/{index}.txt"),
                format!("line {files} {index}\n"),
            )
        });
        repo.sh("git add -A; GIT_TRACE=1 git commit -qm x")
            .ok()
            .said
            .matches("built-in: git")
            .count()
    };
    assert_eq!(processes(1), processes(300));
}

#[test]
fn a_sparse_checkout_without_the_policies_refuses_and_names_the_fix() {
    let repo = Sandbox::with("scan-secrets");
    repo.write("app/a", "a");
    repo.commit().silent();
    repo.sh("git sparse-checkout set --sparse-index app").ok();
    repo.write("app/k.py", leak());
    repo.commit()
        .exits(1)
        .says("git sparse-checkout add .chock .agents");
    repo.sh("chock sync")
        .exits(1)
        .says("git sparse-checkout add .chock .agents");
    repo.sh("git sparse-checkout add .chock .agents").ok();
    repo.commit().exits(1).says("[scan-secrets]");
}

#[test]
fn a_folder_named_like_a_drive_is_judged() {
    let repo = Sandbox::with("scan-secrets");
    repo.write("C:/k.py", leak());
    repo.commit().exits(1).says("C:/k.py:1");
}

#[test]
fn a_key_is_found_among_many_files_loose_packed_or_large() {
    let repo = Sandbox::with("scan-secrets");
    (0..300).for_each(|number| repo.write(&format!("src/{number}.py"), format!("x = {number}\n")));
    repo.write("src/150.py", leak());
    repo.write("src/200.py", "x = 1\n".repeat(200_000) + &leak());
    for preparation in ["true", "git repack -adq"] {
        repo.sh(&format!("git add -A && {preparation} && git commit -qm x"))
            .exits(1)
            .says("src/150.py:1")
            .says("src/200.py:200001");
    }
}
