//! Rebuilds when the embedded catalog changes, sets link flags, and records the source's origin for the CI workflow.

use std::process::Command;

fn git(args: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(args)
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

fn main() {
    println!("cargo::rerun-if-changed=catalog");
    match std::env::var("CARGO_CFG_TARGET_ENV")
        .unwrap_or_default()
        .as_str()
    {
        // Relocating the binary's tables at every start would cost more than judging a command does.
        "gnu" if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") => {
            println!("cargo::rustc-link-arg-bins=-no-pie")
        }
        // Parsers recurse, and the main thread here has an eighth of the stack that it has elsewhere.
        "msvc" => println!("cargo::rustc-link-arg-bins=/STACK:8388608"),
        _ => {}
    }
    // A package unpacked inside someone else's checkout must not take that checkout's origin for its own.
    let is_checkout = git(&["rev-parse", "--show-prefix"]).is_some_and(|prefix| prefix.is_empty());
    let is_remote = |url: &String| {
        (url.starts_with("https://") && !url.contains('@'))
            || url.starts_with("ssh://")
            || url.starts_with("git@")
    };
    let origin =
        git(&["config", "--get", "remote.origin.url"]).filter(|url| is_checkout && is_remote(url));
    if let Some((url, revision)) = origin.zip(git(&["rev-parse", "HEAD"])) {
        println!("cargo::rustc-env=CHOCK_BUILT_FROM={url}@{revision}");
        println!(
            "cargo::rerun-if-changed={}",
            git(&["rev-parse", "--git-path", "logs/HEAD"]).unwrap_or_default()
        );
    }
}
