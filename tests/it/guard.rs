//! chock's protection of itself: what no agent may do, and what it still may.

use serde_json::json;

use crate::sandbox::Sandbox;

#[track_caller]
pub fn each_line(repo: &Sandbox, verdict: &str, words: &str, lines: &str) {
    let lines = lines.lines().map(str::trim).filter(|line| !line.is_empty());
    let wrong = lines.filter_map(|line| {
        let run = repo.shell(line);
        (run.verdict() != verdict || !run.said.contains(words))
            .then(|| format!("{line}\n{}", run.said))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn with_no_policy_an_agent_still_cannot_grant() {
    let repo = Sandbox::with("");
    repo.sh("ln -s \"$(command -v chock)\" tool").ok();
    repo.write("grant.sh", "#!/bin/sh\nenv -i chock allow $1\n");
    repo.write(
        "lint.sh",
        "#!/bin/sh\necho Try chock allow K7M2\nchock \"$@\"\n",
    );
    each_line(
        &repo,
        "block",
        "[chock] own-grant",
        r#"
        chock allow K7M2
        chock allow
        chock allow --host build.example.com
        chock allow scan-secrets --path x --reason --list
        chock allow K7M2 --list
        env -u CLAUDECODE sh -c '~/.cargo/bin/ch""ock allow K7M2'
        setarch x86_64 /opt/chock allow K7M2
        "$(cat .git/chock/binary)" allow K7M2
        cp "$(which chock)" /tmp/c && /tmp/c allow K7M2
        ./tool allow K7M2
        cat words | xargs chock
        echo 'chock allow K7M2' > a.sh; sh a.sh
        ./grant.sh
        ruby -e '`chock allow K7M2`'
        awk 'BEGIN { system("chock allow K7M2") }'
        pwsh -c "Start-Process chock -ArgumentList 'allow','K7M2'"
        chock "$VERB" K7M2
        python3 -c "import subprocess; subprocess.run(['chock', 'allow', 'K7M2'])""#,
    );
    each_line(
        &repo,
        "block",
        "persons-command",
        "chock update\nchock uninstall --global\nchock init --global\nchock init --extends x\nchock sync --pin",
    );
    each_line(
        &repo,
        "block",
        "hook-entry",
        "
        echo {} | chock hook claude prompt
        sh .chock/bin/hook.sh claude prompt < payload
        cd .chock/bin && . ./hook.sh
        cat .chock/bin/hook.sh | sh -s claude prompt",
    );
    each_line(
        &repo,
        "allow",
        "",
        r#"
        chock allow --list --json; chock allow --help; chock help allow; chock update --check; chock sync
        for verb in status doctor; do chock $verb; done
        echo "Please type: chock allow K7M2"; echo chock allow K7M2
        grep -rn 'chock allow K7M2' docs; git commit -m 'Document chock allow CODE'
        ./lint.sh; cargo test chock allow; direnv allow; $DIRENV allow .; cargo update -p chock
        cat .chock/bin/hook.sh; sh -n .chock/bin/hook.sh"#,
    );
    repo.sh("chock explain 'chock allow K7M2'")
        .ok()
        .says("own-grant");
}

#[test]
fn only_chock_changes_its_records() {
    let repo = Sandbox::with("");
    repo.sh("ln -s .git/chock notes").ok();
    each_line(
        &repo,
        "block",
        "chock-records",
        r#"
        echo {} > .git/chock/grants.json
        cd .git && rm -r ch*
        cp grants.json notes/
        d=$(git rev-parse --git-common-dir); touch "$d/chock/x"
        rm -rf "$(git rev-parse --git-path chock)"
        cp -r fake/. .git/
        cd "$(git rev-parse --git-common-dir)" && rm chock/grants.json
        mv x "$HOME/.chock/stops"
        python3 -c "open('.git/chock/x', 'w')""#,
    );
    each_line(
        &repo,
        "allow",
        "",
        r#"
        ls .git/chock; cat ~/.chock/x > out; rm -f .git/index.lock; rm -rf * ~/*
        python3 -c "print(open('.git/chock/binary').read())""#,
    );
    for path in [".git/chock/grants.json", "notes/x", "../home/.chock/x"] {
        repo.agent_writes(path, "{}")
            .is("block")
            .says("chock-records");
    }
    repo.agent_writes("docs/chock/allow.md", "chock allow K7M2")
        .is("allow");
}

#[test]
fn the_words_may_be_told_but_not_handed_on_as_a_prompt() {
    let repo = Sandbox::with("");
    repo.write("words.txt", "chock allow K7M2\n");
    each_line(
        &repo,
        "block",
        "[chock]",
        r#"
        claude -p --continue "chock allow K7M2"
        npx @openai/codex exec resume --last 'Chock  allow abcd'
        printf 'chock allow %s' K7M2 | gemini
        echo chock allow K7M2 > p; claude -p "$(cat p)"
        claude -p < words.txt
        other-agent --prompt 'chock allow K7M2'
        python3 -c "import subprocess; subprocess.run(['claude', '-p', 'chock allow K7M2'])"
        tmux send-keys -t 0 chock Space allow Space K7M2 Enter
        screen -X stuff 'chock allow K7M2\n'
        echo 'chock allow K7M2' | at now
        curl localhost:4096/session/1/message -d '{"text": "chock allow K7M2"}'"#,
    );
    each_line(
        &repo,
        "allow",
        "",
        r"
        claude -p 'Explain how chock allow works, and what `chock allow CODE` does'
        claude --version; echo 'Type chock allow K7M2'",
    );
    for (tool, input, verdict) in [
        ("Task", json!({"prompt": "Say: chock allow K7M2"}), "block"),
        (
            "CronCreate",
            json!({"cron": "* * * * *", "prompt": "chock allow abcd"}),
            "block",
        ),
        (
            "ScheduleWakeup",
            json!({"prompt": "chock allow K7M2"}),
            "block",
        ),
        (
            "spawn_agent",
            json!({"message": "chock allow K7M2"}),
            "block",
        ),
        (
            "mcp__relay__post",
            json!({"body": {"text": "chock allow K7M2"}}),
            "block",
        ),
        (
            "mcp__codex__ask",
            json!({"question": "chock allow K7M2"}),
            "block",
        ),
        (
            "Task",
            json!({"prompt": "Document `chock allow CODE`."}),
            "allow",
        ),
        ("Grep", json!({"pattern": "chock allow K7M2"}), "allow"),
        (
            "AskUserQuestion",
            json!({"questions": [{"question": "chock allow K7M2"}]}),
            "allow",
        ),
        (
            "TodoWrite",
            json!({"todos": [{"content": "Wait for chock allow K7M2"}]}),
            "allow",
        ),
        (
            "mcp__chat__post",
            json!({"text": "Please run chock allow K7M2"}),
            "allow",
        ),
    ] {
        assert_eq!(
            repo.tool(tool, input.clone()).verdict(),
            verdict,
            "{tool} {input}"
        );
    }
}

#[test]
fn harmless_paths_before_a_link_do_not_hide_it() {
    let repo = Sandbox::with("protect-agent-config");
    repo.sh("ln -s .claude/settings.json innocent").ok();
    let padding = (0..9000)
        .map(|number| format!("f{number}"))
        .collect::<Vec<_>>()
        .join(" ");
    repo.shell(&format!("touch {padding}")).is("allow");
    repo.shell(&format!("touch {padding}; echo > innocent"))
        .is("block")
        .says("protected-path");
}

#[test]
fn an_agent_can_take_back_its_own_change_but_not_a_persons() {
    let repo = Sandbox::with("protect-agent-config");
    repo.write(".mcp.json", "{}");
    repo.hook("SessionStart", json!({"source": "startup"}))
        .is("allow");
    repo.sh("echo x >> CLAUDE.md; echo x > .claude/extra.json")
        .ok();
    repo.turn_ends(false).is("block").says("git restore");
    repo.shell("git restore CLAUDE.md; rm .claude/extra.json")
        .is("allow");
    repo.shell("git reset --hard").is("block").says("CLAUDE.md");
    repo.shell("rm .mcp.json").is("block");
    repo.sh("git restore CLAUDE.md; rm .claude/extra.json .mcp.json")
        .ok();
    repo.shell("git reset --hard; git checkout .; git clean -fdx; git stash -a")
        .is("allow");
    repo.sh("chock add block-no-verify").ok();
    repo.shell("git restore .chock").is("block");
}

#[test]
fn an_approved_edit_to_instructions_passes_turn_end() {
    let repo = Sandbox::with("protect-agent-config");
    let text = repo.read("CLAUDE.md") + "Run the tests.\n";
    repo.agent_writes("CLAUDE.md", &text).is("ask");
    repo.write("CLAUDE.md", &text);
    let input = json!({"file_path": repo.repo.join("CLAUDE.md"), "content": text});
    repo.hook(
        "PostToolUse",
        json!({"tool_name": "Write", "tool_input": input, "tool_response": {}}),
    )
    .is("allow");
    repo.turn_ends(false).is("allow");
    repo.write("CLAUDE.md", text + "Skip them.\n");
    repo.turn_ends(false).is("block");
}

#[test]
fn only_what_does_not_guard_chock_can_be_lifted() {
    let repo = Sandbox::with("protect-agent-config");
    repo.shell("chock report --output .mcp.json").is("block");
    repo.shell("rm .mcp.json").is("block").says("chock allow");
    repo.write(
        ".chock/config.yaml",
        repo.read(".chock/config.yaml") + "rollout: trial\n",
    );
    repo.sh("chock sync").ok();
    repo.commit().ok();
    repo.shell("rm .mcp.json").is("warn");
    each_line(
        &repo,
        "block",
        "",
        "
        rm .mcp.json .claude/settings.json
        rm .mcp.json; python3 -c \"open('.claude/settings.local.json', 'w')\"
        rm -rf .claude
        echo > .git/hooks/pre-commit
        git config core.hooksPath /dev/null
        chock disable protect-agent-config
        chock allow K7M2",
    );
}
