//! The model's reading of whole lines.

use super::*;

fn read(line: &str) -> CommandLine {
    CommandLine::parse(
        line,
        Syntax::Posix,
        &Origin {
            dir: "/repo/src".into(),
            root: "/repo".into(),
            home: "/home/dev".into(),
        },
    )
}

fn shown(line: &str) -> Vec<String> {
    read(line)
        .commands
        .iter()
        .filter(|command| !command.name.is_empty())
        .map(Command::shown)
        .collect()
}

fn changed(line: &str) -> Vec<String> {
    read(line)
        .commands
        .iter()
        .flat_map(Command::accesses)
        .filter(|access| access.changes())
        .map(|access| access.path.clone())
        .collect()
}

#[test]
fn a_command_is_found_wherever_it_would_run() {
    let lines = [
        "a && target -x || b",
        "echo \"$(target -x)\"",
        "echo `echo \\`target -x\\``",
        "echo $((a); target -x)",
        "echo ${a:-${b:-${c:-${d:-${e:-${f:-${g:-${h:-${i:-${j:-$(target -x)}}}}}}}}}}",
        "diff <(target -x) b",
        "cat <<END\n$(target -x)\nEND",
        "cat <<END\ntext\nEND\ntarget -x",
        "bash <<'END'\ntarget -x\nEND",
        "sh <<< 'target -x'",
        "echo 'target -x' | sh",
        "sudo -u root env A=1 timeout 5 nice -n 1 target -x",
        "bash -o pipefail -lc \"eval 'target -x'\"",
        "find . -name a -exec target -x \\;",
        "ssh -p 22 host target -x",
        "docker compose -f c.yml exec -u root web target -x",
        "npx -y target@1.2.3 -x",
        "uv run --with a python3 -m target -x",
        "c='target -x'; $c",
        "for flag in -w -x; do target $flag; done",
        "{target,-x}",
        "a=''; [ -n \"$b\" ] && a=sudo; $a target -x",
        "if b; then a=-x; elif c; then a=-y; else exit; fi; d=$a; target $d",
        "case $b in c) a=-x;; *) a=-y;; esac; target $a",
        "echo {a; target -x ;b}",
        "t\\arget $'\\x2dx'",
        "if [[ $(target -x) ]]; then :; fi",
        "f() { target -x; }",
        "git rebase -x 'target -x' main",
        "pwsh -Command \"Write-Host a; & target -x\"",
        "cmd /c \"echo a & target -x\"",
        "echo 'unclosed; target -x",
        "sh -c 'target \"$1\"' sh -x",
    ];
    for line in lines {
        assert!(
            shown(line).contains(&"target -x".to_owned()),
            "{line}: {:?}",
            shown(line)
        );
    }
}

#[test]
fn text_is_never_taken_for_a_command() {
    let lines = [
        "echo 'target -x' # target -x",
        "git commit -m \"$(cat <<'END'\nIt's `target -x` (really\n$(target -x)\nEND\n)\"",
        "cat > notes <<END\ntarget -x\nEND",
        "python3 - <<END\ntarget -x\nEND",
        "grep -e 'a; target -x' file",
        "command -v target",
        "echo \"\\$(target -x)\"",
    ];
    for line in lines {
        let padded = format!("{line}\necho {}", "a".repeat(70_000));
        for script in [read(line), read(&padded)] {
            assert!(
                script
                    .commands
                    .iter()
                    .all(|command| command.name != "target"),
                "{line}"
            );
            assert!(!script.unbalanced, "{line}");
        }
    }
}

#[test]
fn paths_follow_the_directory_and_the_direction() {
    assert_eq!(
        changed("cd .. && echo x>a 2>&1; (cd /etc); rm b"),
        ["/repo/a", "/repo/b"]
    );
    assert_eq!(
        changed("cp a b; cp a ~/; wc -l c"),
        ["/repo/src/b", "/home/dev/a"]
    );
    assert_eq!(
        changed("d=$HOME/x; sed -i s/a/b/ \"$d\"/{1,2}"),
        ["/home/dev/x/1", "/home/dev/x/2"]
    );
    assert_eq!(changed("cd $somewhere; touch a"), ["$PWD/a"]);
    assert_eq!(
        changed(&format!("cd {}; touch a", "b/".repeat(MAX_PATH_BYTES))),
        ["$PWD/a"]
    );
    assert!(changed("Set-Content -Path .cfg\\a -Value x").contains(&"/repo/src/.cfg/a".to_owned()));
}

#[test]
fn a_write_is_found_in_programs_archives_and_downloads() {
    for line in [
        "sed -n 's/a/b/w out' in",
        "sed -i '' s/a/b/ out",
        "awk '$1 > 2 { print > \"out\" }' in",
        "tar xf a.tar -C .. src/out",
        "curl -O https://example.com/files/out?v=1",
        "robocopy /a/b . out /E",
        "New-Item -Path . -Name out",
        "git -C .. restore src/out",
        "find out -exec sudo rm {} +",
        "chmod -x out",
    ] {
        assert_eq!(
            changed(line).first().map(String::as_str),
            Some("/repo/src/out"),
            "{line}"
        );
    }
    for line in [
        "sed 's/new file/x/' in",
        "awk '$1 > \"m\"' in",
        "git checkout $branch",
        "find . -exec grep rm {} +",
    ] {
        assert!(changed(line).is_empty(), "{line}");
    }
}

#[test]
fn find_reaches_only_what_every_alternative_names() {
    let reach = |line: &str| read(line).commands[0].accesses()[0].reach.clone();
    assert_eq!(
        reach(r"find \( -name a -o -iname b \) -delete"),
        Reach::Named(vec!["a".into(), "b".into()])
    );
    assert_eq!(
        reach("find . -name a -prune -o -type f -delete"),
        Reach::Tree
    );
    assert_eq!(reach("find . ! -name a -delete"), Reach::Tree);
}

#[test]
fn a_word_remembers_which_commands_produce_it() {
    let script = read("code=$(fetch a); sh -c \"eval $code\"");
    let runner = script.commands.last().expect("a command");
    assert_eq!(
        script
            .sources(&runner.program)
            .map(|source| source.name.as_str())
            .collect::<Vec<_>>(),
        ["fetch"]
    );
    assert_eq!(
        script
            .launchers(runner)
            .map(|launcher| launcher.name.as_str())
            .collect::<Vec<_>>(),
        ["eval", "sh"]
    );
}

#[test]
fn any_text_is_read_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(11);
    let parts = [
        "$(",
        ")",
        "`",
        "\"",
        "'",
        "\\",
        "<<",
        "<<'",
        "E\n",
        "\n",
        "|",
        "&",
        ";",
        "{",
        "}",
        ",",
        "${",
        "$((",
        "a",
        "é",
        " ",
        " ",
        "=",
        "sh -c ",
        "eval ",
        "<(",
        ">",
        "-",
        "$env:",
        "iex ",
        "cp ",
        "sed ",
        "awk ",
        "find ",
        "jq --arg ",
        "w ",
        "/",
        "print",
        "git -c ",
        "$x",
        "x=",
        "for x in ",
        "; do ",
        "; done",
        "cmd /c ",
        "%",
    ];
    for _ in 0..5000 {
        let line: String = (0..random.usize(1..14))
            .filter_map(|_| random.choice(parts))
            .collect();
        for command in &read(&line).commands {
            assert!(
                command.parsed().operands.len() <= command.args.len(),
                "{line}"
            );
            assert!(
                command
                    .accesses()
                    .iter()
                    .all(|access| !access.word.text.is_empty()),
                "{line}"
            );
        }
    }
}

#[test]
fn a_download_lands_where_its_options_and_url_say() {
    for line in [
        "aria2c -x 4 -d /opt -o tool https://a.example/b",
        "aria2c -d /opt https://a.example/tool?v=1",
        "curl --output-dir /opt -o tool https://a.example/b",
        "xh -o /opt/tool a.example/b",
    ] {
        assert!(changed(line).contains(&"/opt/tool".to_owned()), "{line}");
    }
}

#[test]
fn a_shared_input_is_the_program_of_the_first_interpreter_only() {
    let script = read("{ date; python3; python3; } <<< 'print(1)'; node <<< 'print(1)'");
    let fed: Vec<bool> = script
        .commands
        .iter()
        .map(|command| command.stdin.is_some())
        .collect();
    assert_eq!(fed, [true, true, false, true]);
}
