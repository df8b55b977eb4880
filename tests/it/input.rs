//! How file gates get their input: large, binary and unreadable files, many refs, submodules, and a pack's own bytes.

use serde_json::json;

use crate::sandbox::{KEY, Sandbox, leak};

/// Bytes that look like a compressed image.
fn photo(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn oversize(repo: &Sandbox, name: &str) {
    std::fs::File::create(repo.repo.join(name))
        .unwrap()
        .set_len(513 << 20)
        .unwrap();
}

#[test]
fn a_key_is_found_in_a_binary_and_beside_more_binaries_than_one_batch_holds() {
    let repo = Sandbox::with("scan-secrets");
    repo.write(
        "a.db",
        [
            photo(1, 9000),
            format!("\x01{KEY}\x01").into(),
            photo(2, 9000),
        ]
        .concat(),
    );
    for seed in 0..3 {
        repo.write(&format!("m{seed}.jpg"), photo(seed, 7 << 20));
    }
    repo.write("z.py", leak());
    repo.turn_ends(false)
        .is("block")
        .says("a.db")
        .says("z.py:1");
    repo.sh("git -c core.compression=0 add -A && git commit -qm photos")
        .exits(1)
        .says("a.db")
        .says("z.py:1")
        .omits(".jpg");
}

#[test]
fn an_oversized_file_hides_no_finding_and_can_be_moved_and_removed() {
    let repo = Sandbox::with("scan-secrets");
    oversize(&repo, "dump.bin");
    repo.write("leak.py", leak());
    repo.turn_ends(false)
        .is("block")
        .says("leak.py:1")
        .says("dump.bin is over the limit");
    repo.sh("git -c core.compression=1 add -A && rm dump.bin && git commit -qm both")
        .exits(1)
        .says("leak.py:1")
        .says("dump.bin is over the limit");
    repo.sh("git rm -qf leak.py && git commit -qnm dump").ok();
    repo.sh("git update-index --add --cacheinfo 100644,$(git rev-parse :dump.bin),old.bin && git rm -q --cached dump.bin && git commit -qm move").silent();
    repo.sh("git rm -q --cached old.bin && git commit -qm remove")
        .silent();
    assert_eq!(
        repo.sh("chock check --history --json").ok().json()["skipped"],
        2
    );
}

#[test]
fn a_folder_that_moves_with_its_binaries_brings_nothing_new() {
    let repo = Sandbox::with("scan-secrets");
    for seed in 0..3 {
        repo.write(
            &format!("old/{seed}.db"),
            [photo(seed, 7 << 20), format!("\x01{KEY}\x01").into()].concat(),
        );
    }
    repo.write("old/z.py", leak());
    repo.sh("git -c core.compression=0 add -A && git commit -qnm old && mv old new")
        .ok();
    repo.turn_ends(false).is("allow");
}

#[test]
fn one_push_judges_each_branch_and_each_tag_that_is_new() {
    let repo = Sandbox::with("scan-secrets");
    repo.sh("git init -q --bare ../remote && git remote add origin ../remote && git push -q origin main").ok();
    repo.sh("git tag -am one v1 && git tag readme HEAD:AGENTS.md && git push -q --tags")
        .silent();
    repo.write("tagged.py", leak());
    repo.commit_unchecked();
    repo.sh("git tag -am two v2 && git rm -q tagged.py && git commit -qm gone && git tag v3 && git switch -qc side v1").ok();
    repo.write("side.py", leak().replace("abc123", "abc124"));
    repo.commit_unchecked();
    repo.sh("git push -q --tags origin side")
        .exits(1)
        .says("tagged.py:1")
        .says("side.py:1");
}

#[test]
fn history_past_the_default_cap_is_no_pass() {
    let repo = Sandbox::with("scan-secrets");
    let commit = "commit refs/heads/main\ncommitter t <t@example.invalid> 0 +0000\ndata 0\n";
    repo.feed(
        "git fast-import --quiet",
        format!("{commit}from refs/heads/main^0\n{}", commit.repeat(4999)),
    )
    .ok();
    let report = repo
        .sh("chock check --history --json")
        .exits(2)
        .says("--max-commits 5001")
        .json();
    assert_eq!(report["unread_commits"], 1);
    repo.sh("chock check --history --max-commits 10")
        .ok()
        .says("4991 older commits");
}

#[test]
fn a_scan_reads_submodules_and_names_those_that_are_absent() {
    let (library, repo) = (Sandbox::new(), Sandbox::with("scan-secrets"));
    library.write("src/key.py", leak());
    library.commit_unchecked();
    repo.sh(&format!(
        "git submodule -q add '{}' lib && git commit -qm lib",
        library.repo.display()
    ))
    .ok();
    for path in ["", "lib", "lib/src"] {
        repo.sh(&format!("chock scan {path}"))
            .exits(1)
            .says("lib/src/key.py:1");
    }
    repo.sh("git submodule -q deinit lib").ok();
    repo.sh("chock scan lib").exits(2).says("not checked out");
    assert_eq!(
        repo.sh("chock scan --format json")
            .ok()
            .says("lib was not read")
            .json()["unread_submodules"],
        json!(["lib"])
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_scan_reads_a_named_file_whose_name_is_not_utf8() {
    let repo = Sandbox::with("scan-secrets");
    repo.feed(
        r#"name=$(printf 'caf\351.py'); cat > "$name"; chock scan "$name""#,
        leak(),
    )
    .exits(1)
    .says("scan-secrets");
}

#[test]
fn a_pack_has_one_hash_whatever_its_line_endings_and_litter() {
    let (repo, dir) = (
        Sandbox::with("scan-secrets"),
        ".agents/policies/scan-secrets",
    );
    let (lock, manifest) = (repo.read("chock.lock"), format!("{dir}/manifest.yaml"));
    repo.write(&manifest, repo.read(&manifest).replace('\n', "\r\n"));
    repo.sh(&format!("cd {dir} && touch .DS_Store .manifest.yaml.swp manifest.yaml~ && ln -s me@host.1 '.#manifest.yaml'")).ok();
    repo.sh("chock sync && chock check --only verify && git ls-files --others --exclude-standard")
        .ok()
        .omits(dir);
    assert_eq!(repo.read("chock.lock"), lock);
}

#[test]
fn a_package_in_ci_is_known_only_from_the_base() {
    let repo = Sandbox::with("verify-dependency-exists");
    repo.write("api/requirements.txt", "fern\n");
    repo.commit_unchecked();
    repo.sh("git switch -qc work").ok();
    repo.write("cli/requirements.txt", "fern\nmoss\n");
    repo.write("web/requirements.txt", "moss\n");
    repo.commit_unchecked();
    repo.sh("chock check --event ci --base main")
        .exits(1)
        .says("moss")
        .omits("cli/requirements.txt:1");
}

#[test]
fn history_names_the_text_that_it_skipped() {
    let repo = Sandbox::with("scan-secrets");
    repo.write("big.txt", "hello world\n".repeat(100_000) + &leak());
    repo.commit_unchecked();
    for format in ["text", "json", "sarif"] {
        repo.sh(&format!("chock check --history --format {format}"))
            .exits(2)
            .says("big.txt");
    }
    repo.sh("chock check --history --max-blob-bytes 1000000")
        .ok()
        .says("big.txt");
    repo.sh("chock check --history --max-blob-bytes 2000000")
        .exits(1)
        .says("big.txt:100001");
}
