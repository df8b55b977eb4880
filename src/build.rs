//! Rebuilds when the embedded catalog changes, sets link flags, and records the source's origin for the CI workflow.

use std::process::Command;

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

fn git(args: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(args)
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

/// Loading the C library and its kin would be a fifth of a hook's time, so a release links them in where the C compiler
/// can. `cargo install` offers no way to ask for that, hence linker scripts in the place of the libraries that rustc names.
fn link_statically() -> Option<()> {
    let is_native = variable("HOST") == variable("TARGET") && variable("RUSTC_LINKER").is_empty();
    let is_wanted = is_native
        && variable("PROFILE") == "release"
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    let folder = std::path::PathBuf::from(Some(variable("OUT_DIR")).filter(|_| is_wanted)?);
    let libraries = [
        ("c", "-l:libc.a -l:libgcc.a -l:libgcc_eh.a"),
        ("m", "-l:libm.a"),
        ("gcc_s", "-l:libgcc_eh.a"),
    ];
    for (name, archives) in libraries {
        std::fs::write(
            folder.join(format!("lib{name}.so")),
            format!("GROUP({archives})\n"),
        )
        .ok()?;
    }
    std::fs::write(folder.join("probe.c"), "int main(void) { return 0; }\n").ok()?;
    let flags = [
        "-static",
        "-no-pie",
        "-L.",
        "-nodefaultlibs",
        "-o",
        "probe",
        "probe.c",
        "-Wl,-Bdynamic",
        "-lgcc_s",
        "-lm",
        "-lc",
    ];
    let succeeds = |command: &mut Command| {
        command
            .current_dir(&folder)
            .output()
            .is_ok_and(|output| output.status.success())
    };
    (succeeds(Command::new("cc").args(flags)) && succeeds(&mut Command::new(folder.join("probe"))))
        .then(|| {
            println!("cargo::rustc-link-arg-bins=-static");
            println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
        })
}

/// A hook runs about a tenth of the code. Lying together, that takes half the page faults. `tests/bench/hot.py` lists it.
/// A name's hash changes with the compiler and the dependencies, so each name is also matched without it.
fn gather_hot_code() -> Option<()> {
    // Some linkers that people choose cannot read such a script.
    let is_usual_linker = variable("RUSTC_LINKER").is_empty()
        && !variable("CARGO_ENCODED_RUSTFLAGS").contains("link");
    let folder = Some(variable("OUT_DIR"))
        .filter(|_| is_usual_linker && variable("PROFILE") == "release")?;
    let symbols = include_str!("packaging/hot.txt").lines();
    let stems = symbols
        .clone()
        .filter_map(|symbol| Some(format!("{}17h*", symbol.rsplit_once("17h")?.0)));
    let patterns: Vec<String> = symbols
        .map(|symbol| format!("{symbol}*"))
        .chain(stems)
        .map(|name| format!("*(.text.{name} .text.unlikely.{name})"))
        .collect();
    let script = format!(
        "SECTIONS {{ .text.hook : {{\n{}\n}} }} INSERT BEFORE .text;\n",
        patterns.join("\n")
    );
    std::fs::write(format!("{folder}/hot.ld"), script).ok()?;
    println!("cargo::rustc-link-arg-bins=-T{folder}/hot.ld");
    Some(())
}

fn main() {
    println!("cargo::rerun-if-changed=catalog");
    match std::env::var("CARGO_CFG_TARGET_ENV")
        .unwrap_or_default()
        .as_str()
    {
        // Relocating the binary's tables at every start would cost more than judging a command does.
        "gnu" if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") => {
            println!("cargo::rustc-link-arg-bins=-no-pie");
            link_statically();
            gather_hot_code();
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
