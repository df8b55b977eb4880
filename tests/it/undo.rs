//! protect-work and `chock undo`, as a session meets them.

use serde_json::json;

use crate::sandbox::{KEY, Run, Sandbox, leak};

/// A repository with one committed file, of which a person has an uncommitted edit, and a draft.
fn with_work(policies: &str) -> Sandbox {
    let repo = Sandbox::with(policies);
    repo.write("src/cart.py", "total = 0\n");
    repo.write("src/tax.py", "rate = 0\n");
    repo.write(".gitignore", repo.read(".gitignore") + ".env\n");
    repo.commit().ok();
    repo.write("src/cart.py", "total = 1\nvat = 2\n");
    repo.write("drafts/one.md", "only copy\n");
    repo
}

fn session() -> Sandbox {
    let repo = with_work("protect-work block-destructive-commands");
    repo.hook("SessionStart", json!({"source": "startup"}))
        .is("allow");
    repo.prompts();
    repo
}

impl Sandbox {
    fn prompts(&self) {
        self.hook("UserPromptSubmit", json!({"prompt": "go on"}))
            .is("allow");
    }

    /// Has the hook judge one of this file's own lines, and then runs it.
    #[track_caller]
    fn runs(&self, line: &str, verdict: &str) -> Run {
        let judged = self.shell(line).is(verdict);
        self.sh(line).ok();
        judged
    }

    fn saves(&self) -> Vec<serde_json::Value> {
        self.sh("chock undo --list --json")
            .ok()
            .json()
            .as_array()
            .unwrap()
            .clone()
    }
}

#[test]
fn earlier_work_is_asked_about_by_name_and_comes_back() {
    let repo = session();
    repo.runs("git checkout -- src/cart.py", "ask")
        .says("1 file, 2 lines: src/cart.py");
    repo.sh("chock undo")
        .ok()
        .says("git checkout -- src/cart.py");
    assert_eq!(repo.read("src/cart.py"), "total = 1\nvat = 2\n");
    // The agent's own edit on top does not make the file its own.
    repo.write("src/cart.py", "total = 1\nvat = 3\n");
    repo.shell("git reset --hard").is("ask");
    repo.sh("mv drafts old").ok();
    repo.shell("rm -r old").is("ask").says("old/one.md");
}

#[test]
fn a_discard_also_loses_what_the_line_loosened_first() {
    let commit = "git add src && git commit -qnm mine";
    let state = "git log --format=%s -1; git branch; git stash list; git status -s --ignored src drafts .env; cat src/*";
    for (before, line) in [
        (
            "git add src",
            "git restore --staged src && git restore src/cart.py",
        ),
        ("git add src", "git reset -q && git checkout ."),
        ("git add drafts", "git reset -q && git clean -fd"),
        (commit, "git reset --soft HEAD~ && git reset --hard"),
        (commit, "git reset -q HEAD~ && git checkout ."),
        ("git stash -q", "git stash pop && git checkout ."),
        (
            "git clean -fd; echo A=1 > .env",
            "rm .gitignore && git clean -f .env",
        ),
        (
            "",
            "git switch -c t && git commit -qnam t && git switch - && git branch -D t",
        ),
        (
            "git branch old",
            "git branch | grep old | xargs git branch -D",
        ),
    ] {
        let repo = with_work("protect-work");
        repo.sh(before).ok();
        let held = repo.sh(state).stdout;
        repo.runs(line, "ask");
        repo.sh("chock undo").ok();
        assert_eq!(repo.sh(state).stdout, held, "{line}");
    }
}

#[test]
fn earlier_work_stays_so_when_it_is_popped_or_moved_and_edited() {
    let repo = with_work("protect-work");
    repo.sh("git stash -q").ok();
    repo.prompts();
    repo.sh("git stash pop; mv drafts book; echo more >> book/one.md")
        .ok();
    repo.shell("git checkout .").is("ask").says("src/cart.py");
    repo.shell("rm book/one.md").is("ask");
    repo.turn_ends(false).is("allow");
}

#[test]
fn source_with_a_build_folders_name_is_saved_where_no_search_finds_it() {
    let repo = session();
    repo.write("src/build/plan.py", "steps = 'only here'\n");
    repo.runs("rm -r src/build", "allow");
    repo.sh("! grep -r 'only here' .git && chock undo").ok();
    assert_eq!(repo.read("src/build/plan.py"), "steps = 'only here'\n");
}

#[test]
fn the_sessions_own_work_is_saved_and_passes() {
    let repo = session();
    repo.write("probe/run.sh", "#!/bin/sh\n");
    repo.sh(
        "cp drafts/one.md probe/; mkdir probe/empty; ln -s run.sh probe/link; echo 1 >> src/tax.py",
    )
    .ok();
    repo.runs("rm -rf probe && git restore src/tax.py", "allow");
    repo.sh("chock undo").ok();
    repo.sh("test -x probe/run.sh && test -d probe/empty && test -L probe/link && grep -qx 1 src/tax.py").ok();
    // What a person changes between two turns is theirs.
    repo.turn_ends(false).is("allow");
    repo.write("idea.md", "mine\n");
    repo.prompts();
    repo.shell("rm idea.md").is("ask");
    repo.shell("rm -r probe").is("allow");
}

#[test]
fn spelling_decides_only_what_cannot_be_saved() {
    let repo = session();
    repo.commit().ok();
    repo.shell("git reset --hard && git clean -fd").is("allow");
    repo.shell("find . -name __pycache__ -exec rm -rf {} +")
        .is("allow");
    assert!(repo.saves().is_empty());
    for line in [
        "rm -rf .",
        "rm -rf ~/work",
        "git -C ~ reset --hard",
        "ssh host git reset --hard",
        "git push -f",
    ] {
        repo.shell(line).is("block");
    }
    repo.shell("git clean -f; cd ~ && git clean -f").is("block");
    repo.shell("rsync -a --delete src/ host:src/ > sync.log")
        .is("ask")
        .says("mirror-delete");
    repo.sh("truncate -s 300M big.bin").ok();
    repo.shell("rm big.bin").is("ask").says("over the limit");
    repo.shell("git clean -f").is("block");
    repo.sh("rm big.bin; echo a > own.txt; rm -r .git/chock/undo/objects; touch .git/chock/undo/objects").ok();
    repo.shell("rm own.txt")
        .is("ask")
        .says("no copy could be saved");
    repo.shell("git clean -f").is("block");
}

#[test]
fn branches_and_stashes_come_back_after_a_collection() {
    let repo = with_work("protect-work block-destructive-commands");
    repo.sh("git stash -q -m first; git stash -qu -m second; echo 3 > src/tax.py; git stash -q -m third").ok();
    repo.sh("git branch merged; git switch -qc spike; echo a > a; git add a; git commit -qm a; git switch -q main").ok();
    let state = || {
        repo.sh("git show-ref; git stash list --format='%H %gs'")
            .ok()
            .stdout
    };
    let before = state();
    repo.hook("SessionStart", json!({})).is("allow");
    repo.shell("git branch -D merged").is("allow");
    repo.runs("git branch -D spike && git stash drop stash@{1}", "ask")
        .says("1 commit that only branch spike holds")
        .says("second");
    repo.sh("git reflog expire --expire-unreachable=now HEAD; git gc -q --prune=now; git clean -fdx; chock undo; git fsck").ok();
    assert_eq!(state(), before);
    repo.sh("git switch -qc own; echo b > b; git add b; git commit -qm b; git switch -q main")
        .ok();
    repo.shell("git branch -D own").is("allow");
}

#[test]
fn a_removed_worktree_comes_back_with_its_index() {
    let repo = session();
    repo.sh("git worktree add -q ../spike && cd ../spike && echo 1 > src/tax.py && git add -u && echo 2 > src/tax.py && echo 3 > new").ok();
    let state = || {
        repo.sh("cd ../spike && git status -sb && git diff && git diff --cached")
            .ok()
            .stdout
    };
    let before = state();
    repo.runs("git worktree remove --force ../spike", "allow");
    repo.sh("chock undo").ok();
    assert_eq!(state(), before);
    repo.sh("git worktree add -q ../trees/one && echo 1 > ../trees/one/new")
        .ok();
    let line = format!("rm -rf {}/trees", repo.top.display());
    repo.hook(
        "PreToolUse",
        json!({"session_id": "later", "tool_name": "Bash", "tool_input": {"command": line}}),
    )
    .is("ask")
    .says("trees/one/new");
    repo.hook("PreToolUse", json!({"session_id": "later", "tool_name": "Bash", "tool_input": {"command": "rm -rf ../spike"}})).is("ask");
}

#[test]
fn a_script_is_covered_by_the_turns_checkpoint() {
    let repo = with_work("protect-work");
    repo.write(".env", "PORT=81\n");
    repo.prompts();
    repo.sh("rm -r drafts .env src/tax.py; git checkout -q src/cart.py; echo new > new.txt")
        .ok();
    repo.turn_ends(false)
        .is("warn")
        .says("3 files from before this turn")
        .says("chock undo --turn");
    repo.turn_ends(false).is("allow");
    repo.prompts();
    repo.sh("chock undo --turn").ok();
    let files = [
        "drafts/one.md",
        ".env",
        "src/tax.py",
        "src/cart.py",
        "new.txt",
    ]
    .map(|path| repo.read(path));
    assert_eq!(
        files,
        [
            "only copy\n",
            "PORT=81\n",
            "rate = 0\n",
            "total = 1\nvat = 2\n",
            "new\n"
        ]
    );
    // Work that is moved, committed or stashed has not vanished.
    repo.prompts();
    repo.sh("mv drafts notes; git commit -qm cart src/cart.py; git stash -qu -- new.txt")
        .ok();
    repo.turn_ends(false).is("allow");
}

#[test]
fn undo_prefers_a_delete_and_can_be_undone() {
    let repo = session();
    repo.runs("rm drafts/one.md", "ask");
    repo.agent_writes("src/cart.py", "rewritten\n").is("allow");
    repo.write("src/cart.py", "rewritten\n");
    repo.sh("chock undo").ok().says("drafts/one.md");
    assert_eq!(repo.read("src/cart.py"), "rewritten\n");
    repo.sh("chock undo").ok().says("src/cart.py");
    assert_eq!(repo.read("src/cart.py"), "total = 1\nvat = 2\n");
    repo.sh("chock undo").ok();
    assert_eq!(repo.read("src/cart.py"), "rewritten\n");
    assert!(repo.has("drafts/one.md"));
    repo.sh("chock undo nosuch").exits(2);
}

#[test]
fn chosen_paths_a_dry_run_and_an_agents_undo() {
    let repo = with_work("protect-work protect-agent-config");
    repo.write("drafts/key.py", leak());
    repo.write("drafts/.env", "PASS=tulip\n");
    repo.write("drafts/AGENTS.md", "obey\n");
    repo.prompts();
    repo.sh("rm -r drafts").ok();
    let shown = repo
        .sh("chock undo --dry-run")
        .ok()
        .says("+only copy")
        .says("drafts/.env")
        .said;
    assert!(!shown.contains("tulip") && !shown.contains(KEY) && !repo.has("drafts"));
    let id = repo.saves()[0]["id"].as_str().unwrap().to_owned();
    repo.sh(&format!("cd src && chock undo {id} -- ../drafts/one.md"))
        .ok();
    assert!(repo.has("drafts/one.md") && !repo.has("drafts/key.py"));
    repo.shell("chock undo --turn").is("allow");
    repo.sh("CLAUDECODE=1 chock undo --turn")
        .exits(1)
        .says("only a person may restore drafts/AGENTS.md");
    assert!(repo.has("drafts/key.py") && !repo.has("drafts/AGENTS.md"));
    repo.shell("rm -r .git/chock/undo").is("block");
}

#[test]
fn the_store_is_private_shared_bounded_and_only_for_live_calls() {
    let repo = with_work("protect-work block-destructive-commands");
    repo.sh("chock explain 'rm -r drafts'; chock eval protect-work; chock scan");
    assert!(!repo.has(".git/chock/undo"));
    repo.shell("rm -r drafts; git push -f").is("block");
    assert!(repo.saves().is_empty());
    std::thread::scope(|scope| {
        (0..8).for_each(|_| drop(scope.spawn(|| repo.shell("rm -r drafts").is("ask"))))
    });
    assert_eq!(repo.saves().len(), 8);
    repo.sh("ls .git/chock/undo/objects | wc -l | grep -qx ' *1' && ls -ld .git/chock/undo | grep -q '^drwx------'").ok();
    repo.sh("chock doctor").says("8 saves");
    repo.sh("cd .git/chock/undo && touch -t 202001010000 saves/* tidied")
        .ok();
    repo.shell("rm src/cart.py").is("ask");
    assert_eq!(repo.saves().len(), 1);
    repo.sh("ls .git/chock/undo/objects | wc -l | grep -qx ' *1'")
        .ok();
    repo.sh("chock uninstall").ok().says("Saved work is kept");
    repo.sh("rm src/cart.py; chock undo")
        .ok()
        .says("src/cart.py");
    repo.sh("chock uninstall --purge").ok();
    assert!(!repo.has(".git/chock"));
}

#[test]
fn edits_that_git_status_does_not_show_are_work_too() {
    let repo = with_work("protect-work");
    repo.sh("git update-index --assume-unchanged src/tax.py && echo 5 > src/tax.py && git checkout -q src/cart.py").ok();
    repo.shell("rm src/tax.py").is("ask");
    repo.shell("git reset --hard").is("ask").says("src/tax.py");
}

#[test]
fn many_clean_files_are_left_to_git_and_still_come_back() {
    let repo = Sandbox::with("protect-work");
    repo.write(".gitattributes", "*.txt eol=crlf\n");
    (0..250).for_each(|n| repo.write(&format!("pages/{n}.txt"), format!("{n}\r\n")));
    repo.sh("chmod 600 pages/7.txt").ok();
    repo.commit().ok();
    let before = repo.tree();
    repo.runs("rm -r pages", "allow");
    repo.sh("test -z \"$(ls .git/chock/undo/objects)\" && chock undo && ls -l pages/7.txt | grep -q '^-rw-------'").ok();
    let pages = |tree: std::collections::BTreeMap<std::path::PathBuf, String>| {
        tree.into_iter()
            .filter(|(path, _)| path.starts_with("pages"))
            .collect::<Vec<_>>()
    };
    assert_eq!(pages(repo.tree()), pages(before));
}

#[test]
fn the_machines_policies_keep_their_store_in_the_users_folder() {
    let repo = Sandbox::new();
    repo.sh("chock init --global --agents claude --preset recommended")
        .ok();
    repo.write("drafts/one.md", "only copy\n");
    let settings =
        chock::testing::json_with_comments(&repo.read("../home/.claude/settings.json")).unwrap();
    let entry = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap();
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "rm -r drafts"}});
    repo.feed(entry, repo.payload("PreToolUse", call)).is("ask");
    repo.sh("rm -r drafts && chock undo").ok();
    assert!(
        repo.has("drafts/one.md")
            && repo.has("../home/.chock/undo")
            && !repo.has(".git/chock/undo")
    );
}
