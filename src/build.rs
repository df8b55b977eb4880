//! Rebuilds when the embedded catalog changes, and records where this binary's source came from for the CI workflow.

use std::process::Command;

fn git(args: &[&str]) -> Option<String> {
    let output = Command::new("git").args(args).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

fn main() {
    println!("cargo::rerun-if-changed=catalog");
    // A package unpacked inside someone else's checkout must not take that checkout's origin for its own.
    let is_checkout = git(&["rev-parse", "--show-prefix"]).is_some_and(|prefix| prefix.is_empty());
    let is_remote = |url: &String| {
        (url.starts_with("https://") && !url.contains('@')) || url.starts_with("ssh://") || url.starts_with("git@")
    };
    let origin = git(&["config", "--get", "remote.origin.url"]).filter(|url| is_checkout && is_remote(url));
    if let Some((url, revision)) = origin.zip(git(&["rev-parse", "HEAD"])) {
        println!("cargo::rustc-env=CHOCK_BUILT_FROM={url}@{revision}");
        println!("cargo::rerun-if-changed={}", git(&["rev-parse", "--git-path", "logs/HEAD"]).unwrap_or_default());
    }
}
