//! Seeded properties of undo, over random repositories. Every command here is made by this file, and runs in its sandbox.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::json;

use crate::sandbox::Sandbox;

const FILES: [&str; 9] = [
    "a.txt",
    "b c.txt",
    "d/e.txt",
    "d/f.md",
    "d/g/h.txt",
    "i/é.md",
    "i/[j].txt",
    "k.secret",
    "d/l.secret",
];
const FOLDERS: [&str; 3] = ["d", "d/g", "i"];

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

/// A script that leaves commits, branches, stashes and every kind of uncommitted state. No two contents are equal.
fn random_state(rng: &mut Rng) -> String {
    let mut script = String::from("echo '*.secret' >> .git/info/exclude\n");
    let write = |rng: &mut Rng, file: &str| {
        format!(
            "mkdir -p d/g i; rm -f '{file}'; echo {} > '{file}'",
            rng.u64(..)
        )
    };
    for file in &FILES[..7] {
        if rng.u8(..4) > 0 {
            script += &(write(rng, file) + "\n");
        }
    }
    script += "git add -A; git commit -qm base --allow-empty\n";
    for _ in 0..rng.usize(3..12) {
        let file = pick(rng, &FILES);
        let (first, second) = (write(rng, file), write(rng, file));
        let step = match rng.u8(..14) {
            0 => format!("{first}; git add '{file}'"),
            1 => format!("{first}; git add '{file}'; {second}"),
            2 => format!("{first}; git add -N '{file}'"),
            3 => format!(
                "{first}; chmod {} '{file}'",
                pick(rng, &["600", "755", "444"])
            ),
            4 => format!("rm -f '{file}'; ln -s {} '{file}'", rng.u64(..)),
            5 => format!("rm -f '{file}'"),
            6 => format!("{first}; git stash -q {}", pick(rng, &["", "-u"])),
            7 => format!("{first}; git add '{file}'; git commit -qm more"),
            8 => format!(
                "git switch -qC side; {first}; git add '{file}'; git commit -qm side; git switch -q main"
            ),
            9 => format!("git rm -q --cached '{file}'"),
            10 => format!(
                "mkdir -p {0}/empty; chmod 700 {0}/empty",
                pick(rng, &FOLDERS)
            ),
            _ => first,
        };
        script.extend([&step, "\n"]);
    }
    script
}

fn random_command(rng: &mut Rng) -> String {
    let (file, other, folder) = (pick(rng, &FILES), pick(rng, &FILES), pick(rng, &FOLDERS));
    let (revision, ending) = (
        pick(rng, &["HEAD", "HEAD~1", "side"]),
        pick(rng, &["txt", "md", "secret"]),
    );
    let choices = [
        format!("rm -f '{file}' '{other}'"),
        format!("rm -rf {folder}"),
        format!("cd {folder} && rm -rf ./*"),
        format!("rm -f {folder}/*.{ending}"),
        format!("find d i -name '*.{ending}' -delete"),
        format!("find {folder} -type f -print0 | xargs -0 rm -f"),
        "find d -mindepth 1 -maxdepth 1 -exec rm -rf {} +".into(),
        format!("mv {folder} gone && rm -rf gone"),
        format!("test -f '{file}' && test -f '{other}' && mv -f '{file}' '{other}'"),
        format!("test -f '{other}' && cp '{file}' '{other}'"),
        format!("test -f '{file}' && echo other > '{file}'"),
        format!("git reset -q --hard {revision}"),
        format!("git checkout -q -f {}", pick(rng, &["", "side", "HEAD~1"])),
        "git switch -q --discard-changes side".into(),
        format!("git checkout -q -- {folder}"),
        format!("git checkout -q {revision} -- {folder}"),
        format!("git restore '{file}'"),
        format!(
            "git restore --source={revision} {} {folder}",
            pick(rng, &["", "-SW", "-S"])
        ),
        format!("git read-tree --reset -u {revision}"),
        "git checkout-index -f -a".into(),
        format!("git rm -qrf {folder}"),
        format!(
            "git clean -qf{} -e .chock {}",
            pick(rng, &["", "d", "dx"]),
            pick(rng, &["", folder])
        ),
        format!(
            "git stash {}",
            pick(rng, &["drop", "drop stash@{1}", "clear"])
        ),
        "git branch -D side".into(),
        "git rev-parse side && git branch -f side main".into(),
    ];
    choices[rng.usize(..choices.len())].clone()
}

/// Each file's mode and bytes, or link target. Of folders, only the empty ones count.
fn files(repo: &Sandbox) -> BTreeMap<String, (u32, String)> {
    let entries = walkdir::WalkDir::new(&repo.repo).min_depth(1).into_iter();
    let entries = entries
        .filter_entry(|entry| {
            ![".git", ".chock", ".agents", ".claude"]
                .iter()
                .any(|own| entry.file_name() == *own)
        })
        .map(Result::unwrap);
    let described = entries
        .filter(|entry| !entry.file_type().is_dir() || entry.file_name() == "empty")
        .map(|entry| {
            let content = match entry.path().read_link() {
                Ok(target) => target.display().to_string(),
                Err(_) => std::fs::read_to_string(entry.path()).unwrap_or_default(),
            };
            (
                entry.path().display().to_string(),
                (
                    entry
                        .path()
                        .symlink_metadata()
                        .unwrap()
                        .permissions()
                        .mode(),
                    content.trim().to_owned(),
                ),
            )
        });
    described.collect()
}

fn git_state(repo: &Sandbox) -> String {
    repo.sh("git ls-files -s; git status --porcelain -b; git show-ref --head; git stash list --format='%H %gs'").ok().stdout
}

/// Every content that a person could get at: in a file, in the index, or from a branch or a stash.
fn contents(repo: &Sandbox) -> BTreeSet<String> {
    let in_git = "(git ls-files -s | cut -d' ' -f2; git rev-list --objects --no-object-names --all $(git stash list --format=%H)) \
        | git cat-file --batch-check | grep blob | cut -d' ' -f1 | git cat-file --batch='' | tr -c '0-9\\n' '\\n'";
    let in_git = repo.sh(in_git).ok().stdout;
    let on_disk = files(repo).into_values().map(|(_, content)| content);
    in_git
        .lines()
        .map(str::to_owned)
        .chain(on_disk)
        .filter(|content| content.len() > 12 && content.parse::<u64>().is_ok())
        .collect()
}

/// `CHOCK_SEEDS=100..900` tries other seeds.
#[test]
fn whatever_a_command_destroys_is_asked_about_and_comes_back_exactly() {
    let seeds = std::env::var("CHOCK_SEEDS").unwrap_or_else(|_| "0..120".into());
    let (first, last) = seeds.split_once("..").unwrap();
    let template = Sandbox::with("protect-work");
    template
        .sh("rm -r .git/hooks; git commit -q --allow-empty -m second")
        .ok();
    let (mut changed, mut lost) = (0, 0);
    for seed in first.parse().unwrap()..last.parse().unwrap() {
        let (mut rng, repo) = (Rng::with_seed(seed), Sandbox::new());
        repo.sh(&format!(
            "rm -r .git; cp -a '{}/.' .",
            template.repo.display()
        ))
        .ok();
        repo.sh(&random_state(&mut rng));
        let line = random_command(&mut rng);
        let (before, had) = ((files(&repo), git_state(&repo)), contents(&repo));
        let judged = repo.shell(&line);
        assert!(
            ["allow", "ask"].contains(&judged.verdict()),
            "seed {seed}: {line}: {}",
            judged.said
        );
        repo.sh(&line);
        let gone = had.difference(&contents(&repo)).count();
        // An ordinary overwrite and an unstaging are saved without a question.
        let is_ordinary = line.starts_with("test") || line.contains(" -S ");
        assert!(
            gone == 0 || is_ordinary || judged.verdict() == "ask",
            "seed {seed}: `{line}` lost work unasked"
        );
        changed += usize::from(before != (files(&repo), git_state(&repo)));
        lost += usize::from(gone > 0);
        let undone =
            repo.sh("git reflog expire --expire-unreachable=now HEAD main; git prune; chock undo");
        assert_eq!(
            (files(&repo), git_state(&repo)),
            before,
            "seed {seed}: {line}\n{}",
            undone.said
        );
    }
    eprintln!(
        "seeds {seeds}: {changed} commands changed something, and {lost} destroyed an only copy"
    );
    assert!(
        lost * 4 > changed && changed > 0,
        "the commands hardly destroy anything"
    );
}

/// Starts the line in a process group of its own, and kills that group after `delay`. True when it was still running.
fn killed(repo: &Sandbox, line: &str, stdin: &str, delay: Duration) -> bool {
    let mut command = repo.command("sh");
    let mut child = command
        .args(["-c", line])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(stdin.as_bytes())
        .unwrap();
    std::thread::sleep(delay);
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::KILL,
    );
    child.wait().unwrap().code().is_none()
}

#[test]
fn two_hundred_kills_during_a_save_or_an_undo_lose_nothing() {
    let (repo, mut rng) = (Sandbox::with("protect-work"), Rng::with_seed(7));
    let (hook, payload) = (
        repo.entry("PreToolUse"),
        repo.payload(
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": "rm -r work"}}),
        ),
    );
    let fill = |round: usize, side: &str| {
        (0..30).for_each(|n| {
            repo.write(
                &format!("work/{}/{n}", n % 5),
                format!("{side} {round} {n}\n").repeat(400),
            )
        })
    };
    let timed = |run: &dyn Fn()| {
        let start = Instant::now();
        run();
        start.elapsed()
    };
    let newest = || {
        repo.sh("chock undo --list --json").ok().json()[0]["id"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let (mut kills, mut round, mut undo_time) = ([0, 0], 0, Duration::from_millis(50));
    while kills.iter().any(|count| *count < 100) {
        round += 1;
        assert!(round < 600, "the kills keep coming too late: {kills:?}");
        repo.sh("rm -rf .git/chock/undo/saves");
        fill(round, "old");
        let old = files(&repo);
        // A killed save changes nothing, and does not spoil the next.
        let save_time = undo_time.min(Duration::from_millis(500));
        kills[0] += usize::from(killed(&repo, &hook, &payload, save_time.mul_f64(rng.f64())));
        assert_eq!(files(&repo), old);
        repo.shell("rm -r work").is("ask");
        let saved = newest();
        fill(round, "new");
        let new = files(&repo);
        kills[1] += usize::from(killed(
            &repo,
            &format!("chock undo {saved}"),
            "",
            undo_time.mul_f64(rng.f64()),
        ));
        // Each file is whole, and both versions of all can be had.
        let between = files(&repo);
        assert!(
            between.keys().eq(old.keys())
                && between
                    .iter()
                    .all(|(path, file)| [&old[path], &new[path]].contains(&file))
        );
        if between != new {
            repo.sh(&format!("chock undo {}", newest())).ok();
            assert_eq!(files(&repo), new);
        }
        undo_time = timed(&|| drop(repo.sh(&format!("chock undo {saved}")).ok()));
        assert_eq!(files(&repo), old);
    }
}
