//! Other people's files and hooks: kept, taken over from the Python implementation, and given back.

use serde_json::json;

use crate::sandbox::Sandbox;

/// A settings file in one of the many ways that people format one.
fn settings(random: &mut fastrand::Rng) -> String {
    let own_hook =
        json!([{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo caf\u{e9}"}]}]);
    let hooks = [
        json!({}),
        json!({"Stop": []}),
        json!({"PreToolUse": own_hook}),
        json!({"Notification": own_hook}),
    ];
    let value = [
        json!({}),
        json!({"model": "x"}),
        json!({"hooks": random.choice(hooks), "zeta": [1.50, null]}),
    ][random.usize(..3)]
    .clone();
    let mut text = if random.bool() {
        value.to_string()
    } else {
        format!("{value:#}").replace("  ", ["  ", "\t", "    "][random.usize(..3)])
    };
    for (from, to) in [
        ("{", "{ // mine\n"),
        ("null", "null,"),
        ("{", "/* top */\n{"),
    ] {
        text = text.replacen(from, to, usize::from(random.u8(..3) == 0));
    }
    text
}

#[test]
fn init_then_purge_restores_every_byte() {
    let mut random = fastrand::Rng::with_seed(5);
    let repo = Sandbox::new();
    for _ in 0..25 {
        let prose = [
            "",
            "# Notes",
            "# Notes\n\n\n\n## Rules\n- mine\n",
            "text\n\n",
        ];
        let files = [
            (".claude/settings.json", settings(&mut random)),
            (".cursor/hooks.json", "{\"version\": 1}".into()),
            (
                ".aider.conf.yml",
                "read: [a.md] # mine\ngit-commit-verify: false".into(),
            ),
        ];
        let texts = ["AGENTS.md", "CLAUDE.md", ".gitignore", ".gitattributes"]
            .map(|name| (name, prose[random.usize(..4)].to_owned()));
        for (name, text) in files.into_iter().chain(texts) {
            let text = [
                ["", "\u{feff}"][random.usize(..2)],
                &text,
                ["", "\n"][random.usize(..2)],
            ]
            .concat();
            repo.write(
                name,
                if random.bool() {
                    text.replace('\n', "\r\n")
                } else {
                    text
                },
            );
        }
        let before = repo.tree();
        repo.sh(
            "chock init --agents claude cursor aider && chock add agent-discipline && chock sync --ci && chock sync",
        )
        .ok()
        .says("nothing changed");
        assert_eq!(
            repo.read(".claude/settings.json").contains("mine"),
            before[std::path::Path::new(".claude/settings.json")].contains("mine")
        );
        repo.shell("ls").silent();
        repo.sh("chock uninstall --purge").ok();
        assert_eq!(repo.tree(), before);
    }
}

#[test]
fn uninstall_keeps_later_edits_the_policies_and_what_exists_nowhere_else() {
    let repo = Sandbox::with("scan-secrets");
    let mine = repo.read(".claude/settings.json").replacen(
        "\"hooks\": [",
        "\"hooks\": [{\"command\": \"mine\"}, ",
        1,
    );
    repo.write(".claude/settings.json", mine);
    repo.sh("echo later >> AGENTS.md; chock new policy my-rule --kind rule")
        .ok();
    let before = repo.tree();
    repo.sh("chock uninstall --dry-run")
        .ok()
        .says("-<!-- chock:pointer:start -->");
    repo.sh("chock uninstall --purge").exits(2).says("my-rule");
    assert_eq!(repo.tree(), before);
    repo.sh(
        "chock uninstall && ! grep -l chock .git/hooks/* .claude/settings.json && grep -q mine .claude/settings.json",
    )
    .ok();
    assert_eq!(repo.read("AGENTS.md"), "later\n");
    repo.commit().silent();
    repo.sh("chock sync").ok();
    repo.refuses_a_key();
}

#[test]
fn a_file_that_cannot_be_edited_safely_stops_everything() {
    let cases = [
        (
            "printf '{\\n\"a\": }' > .claude/settings.json",
            "settings.json:2: not valid JSON",
        ),
        ("echo '[]' > .claude/settings.json", "not a JSON object"),
        (
            "echo '{\"hooks\": []}' > .claude/settings.json",
            "`hooks` is not an object",
        ),
        (
            "echo '{}' > ../outside; ln -s ../../outside .claude/settings.json",
            "leads out of the repository",
        ),
        (
            "echo '{}' > .claude/settings.json; chmod 444 .claude/settings.json",
            "read-only",
        ),
        (
            "printf 'a\\ncaf\\351' > AGENTS.md",
            "AGENTS.md:2: not UTF-8",
        ),
        (
            "echo '<!-- chock:pointer:start -->' > AGENTS.md",
            "AGENTS.md:1:",
        ),
    ];
    for (setup, message) in cases {
        let repo = Sandbox::new();
        repo.sh(&format!("mkdir .claude; {setup}")).ok();
        let before = repo.tree();
        repo.sh("chock init").exits(1).says(message);
        assert_eq!(repo.tree(), before);
    }
}

#[test]
fn an_instruction_file_may_be_a_link_to_the_other() {
    let repo = Sandbox::new();
    repo.sh("echo mine > AGENTS.md; ln -s AGENTS.md CLAUDE.md; chock init && chock sync --check && test -L CLAUDE.md && ! grep @AGENTS AGENTS.md").ok();
    repo.sh("chock uninstall --purge").ok();
    assert_eq!(repo.read("CLAUDE.md"), "mine\n");
}

#[test]
fn existing_hooks_keep_their_neighbours_arguments_input_and_exit_code() {
    let repo = Sandbox::new();
    let push = "#!/bin/sh\n. \"$(dirname \"$0\")/lib\"\necho \"$(basename \"$0\") $greeting $1 $(cut -d' ' -f3)\"; exit 7\n";
    repo.write(".git/hooks/lib", "greeting=hello\n");
    repo.write(".git/hooks/pre-push", push);
    repo.write(
        "tools/hook",
        "#!/usr/bin/env -S awk -f\nBEGIN { print \"from awk\" }\n",
    );
    repo.sh("ln -s ../../tools/hook .git/hooks/pre-commit; echo 'exit 1' > .git/hooks/commit-msg; git init -q --bare ../remote; chock add scan-secrets").ok();
    assert_eq!(repo.commit().ok().said, "from awk\n");
    repo.refuses_a_key();
    repo.sh("git push -q ../remote main")
        .exits(1)
        .says("pre-push hello ../remote refs/heads/main");
    repo.sh(
        "chock uninstall && test -L .git/hooks/pre-commit && test ! -x .git/hooks/commit-msg && ! ls .git/hooks/*chock",
    )
    .ok();
    assert_eq!(repo.read(".git/hooks/pre-push"), push);
}

#[test]
fn a_shared_hooks_folder_is_written_only_when_asked() {
    let repo = Sandbox::new();
    repo.sh(
        "mkdir ../global-hooks; git config --global core.hooksPath \"$HOME/../global-hooks\"; chock add scan-secrets; chock sync",
    )
    .exits(1)
    .says("--shared-hooks");
    repo.sh("ls ../global-hooks").silent();
    repo.sh("chock sync --shared-hooks && chock sync").ok();
    repo.refuses_a_key();
    repo.sh("git init -q ../other; git -C ../other commit -q --allow-empty -m x")
        .silent();
}

/// Hooks in the layout that the Python implementation leaves in a clone.
fn python_hooks(repo: &Sandbox) {
    let marker = "#!/bin/sh\n# Generated by Chock hook installer.\nset -e\n";
    repo.sh("rm -rf .git/hooks .git/chock").ok();
    repo.write(
        ".git/hooks/pre-commit",
        format!("{marker}for h in \"$0\".d/*; do [ ! -x \"$h\" ] || \"$h\"; done\n"),
    );
    repo.write(
        ".git/hooks/pre-commit.d/00-preexisting",
        "#!/bin/sh\necho mine\n",
    );
    repo.write(
        ".git/hooks/pre-commit.d/50-chock-policy-001",
        format!("{marker}bash .chock/compiled/scan-secrets/git-hook/git-pre-commit.sh\n"),
    );
    repo.write(
        ".git/hooks/pre-commit.d/99-chock-validate",
        "#!/bin/sh\nexit 1\n",
    );
}

#[test]
fn one_sync_takes_over_and_a_teammates_old_hooks_keep_enforcing() {
    let repo = Sandbox::with("scan-secrets");
    repo.write(
        ".chock/config.yaml",
        "chock: {supported_agents: [claude]}\n",
    );
    python_hooks(&repo);
    repo.write(".chock/bin/gate.py", "");
    repo.write(
        ".claude/settings.json",
        json!({"hooks": {"Stop": [{"hooks": [{"command": "sh .chock/bin/launch.sh .chock/bin/claude_code.py"}]}]}})
            .to_string(),
    );
    repo.write(
        ".github/workflows/chock.yml",
        "# Auto-generated by chock sync --ci.\nuses: actions/setup-python\n",
    );
    repo.sh("chock sync && chock doctor && ! grep -r -e claude_code.py -e setup-python .claude .github && test ! -e .chock/bin/gate.py").ok();
    assert_eq!(repo.commit().ok().said, "mine\n");
    python_hooks(&repo);
    repo.refuses_a_key();
    python_hooks(&repo);
    assert_eq!(repo.commit().ok().said, "mine\n");
    repo.sh("chock doctor").ok();
}

#[test]
fn a_hook_that_serves_several_events_keeps_its_name() {
    let repo = Sandbox::new();
    repo.write(".git/hooks/lib", "greeting=hello\n");
    repo.write(
        "tools/hook",
        "#!/bin/sh\n. \"$(dirname \"$0\")/lib\"\necho \"$greeting $(basename \"$0\")\"\n",
    );
    repo.sh(
        "for hook in pre-commit commit-msg; do ln -s ../../tools/hook .git/hooks/$hook; done; chock add scan-secrets",
    )
    .ok();
    assert_eq!(
        repo.commit().ok().said,
        "hello pre-commit\nhello commit-msg\n"
    );
    repo.sh("chock uninstall && test ! -e .git/hooks.before-chock")
        .ok();
    assert_eq!(
        repo.commit().ok().said,
        "hello pre-commit\nhello commit-msg\n"
    );
}

#[test]
fn files_that_chock_never_wrote_outlive_it() {
    let repo = Sandbox::new();
    repo.write(".chock/bin/mine.sh", "mine");
    repo.write(".chock/notes.txt", "mine");
    repo.write(".clinerules", "mine");
    let before = repo.tree();
    repo.sh("chock init && chock uninstall --purge").ok();
    assert_eq!(repo.tree(), before);
    repo.write(".agents/policies/INDEX.md", "mine");
    repo.sh("! chock init && chock uninstall --purge").ok();
    assert_eq!(repo.read(".agents/policies/INDEX.md"), "mine");
}

#[test]
fn the_home_folder_is_no_repository() {
    let repo = Sandbox::new();
    for command in ["init", "sync", "add scan-secrets"] {
        repo.sh(&format!("cd; chock {command}"))
            .exits(2)
            .says("home folder");
    }
    repo.sh("test ! -e ~/.claude && test ! -e ~/.git").ok();
}

#[test]
fn one_repository_does_not_unwire_the_users_config_for_another() {
    let repo = Sandbox::new();
    repo.sh(
        "chock init --agents kimi-code junie; chock sync --user; chock init ../other; cd ../other; chock sync --user",
    )
    .ok();
    repo.sh("grep -q chock ~/.kimi-code/config.toml && cd ../other && chock uninstall --user && ! grep -rs chock ~/.kimi-code ~/.junie").ok();
}

#[test]
fn what_would_leave_policies_off_is_said() {
    let repo = Sandbox::new();
    repo.write(".gitignore", ".claude/\n");
    repo.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
    repo.sh("chock init --agents claude gemini --preset recommended")
        .exits(1)
        .says("switches all hooks off");
    repo.sh("chock status").ok().says("switches all hooks off");
    repo.sh("rm -r .claude; chock sync")
        .ok()
        .says("git ignores .claude/settings.json");
    repo.write(
        ".chock/config.yaml",
        "policies: {disabled: [block-no-verfy, scan-secrets]}\n",
    );
    repo.sh("chock sync")
        .ok()
        .says("did you mean `block-no-verify`")
        .says("scan-secrets is mandatory");
    repo.sh("sed -i.old '1a\\\nexit 0' .git/hooks/pre-commit; chock doctor")
        .exits(1)
        .says("does not run chock");
    repo.sh("chock sync && chock doctor").ok();
    repo.refuses_a_key();
}
