//! Where a shell or an interpreter takes its program from.

use super::{Command, Word, is_shell, options, path_words};
use crate::util::text::listed;

const STANDARD_INPUT: &str = "- /dev/stdin /dev/fd/0 /proc/self/fd/0";

/// Interpreters; their options that give code; those that name a program, or only check or describe; other value options.
const INTERPRETERS: &[(&str, &str, &str, &str)] = &[
    (
        "python pypy py ipython",
        "-c",
        "-V --version -h --help",
        "-m -W -X",
    ),
    (
        "perl",
        "-e -E",
        "-c -v --version",
        "-I -M -m -i? -F? -C? -x?",
    ),
    (
        "ruby jruby irb",
        "-e",
        "-c --version",
        "-I -r -C -E -i? -F? -x?",
    ),
    (
        "node nodejs tsx ts-node zx",
        "-e --eval",
        "-c --check -v --version --test",
        "-r --require --import --loader --input-type",
    ),
    (
        "deno bun",
        "-e --eval",
        "-v --version",
        "-c --config --ext --cwd",
    ),
    ("php", "-r -R -B -E", "-l -v --version", "-d -c -S -t"),
    (
        "lua luajit osascript groovy elixir racket julia swift",
        "-e -E --eval",
        "-v --version",
        "-l",
    ),
    ("r rscript", "-e", "--version --file", ""),
    (
        "tclsh wish expect guile jshell nu xonsh elvish",
        "-c",
        "--version",
        "",
    ),
];

#[derive(Debug, Clone)]
pub enum Program {
    /// Code among the arguments.
    Inline(Word),
    File(Word),
    Stdin,
    /// A module, a subcommand, or nothing that runs.
    Other,
}

impl Program {
    fn in_file(file: Option<&Word>) -> Self {
        file.filter(|file| !listed(STANDARD_INPUT, &file.text))
            .cloned()
            .map_or(Self::Stdin, Self::File)
    }
}

impl Command {
    /// Nothing unless the command is a shell or an interpreter.
    pub fn program_source(&self) -> Option<Program> {
        match self.name.as_str() {
            "source" | "." => Some(Program::in_file(self.args.first())),
            // What `uv run -` starts.
            "-" => Some(Program::Stdin),
            "pwsh" | "powershell" => Some(powershell(&self.args)),
            name if is_shell(name) => Some(shell(&self.args)),
            _ => self.interpreted(),
        }
    }

    /// What may be paths in an interpreter's code, resolved. In a script on standard input only whole strings count,
    /// since its text is often prose that it writes to a file.
    pub fn paths_in_code(&self) -> Vec<String> {
        let resolved = |path: &str| self.path(&Word::literal(path.replacen("$HOME", "~", 1)));
        match (self.interpreted(), &self.stdin) {
            (Some(Program::Inline(_)), _) => self
                .args
                .iter()
                .flat_map(|word| path_words(&word.text))
                .map(resolved)
                .collect(),
            (Some(Program::Stdin), Some(script)) => {
                let is_path = |string: &&str| {
                    string.contains(['/', '.']) && !string.contains(char::is_whitespace)
                };
                script
                    .text
                    .split(['"', '\''])
                    .filter(is_path)
                    .map(resolved)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn interpreted(&self) -> Option<Program> {
        let name = options::family(&self.name);
        let row = self.interpreter.get_or_init(|| {
            INTERPRETERS
                .iter()
                .position(|(names, ..)| listed(names, name))
                .and_then(|row| u8::try_from(row).ok())
        });
        let (_, code, idle, others) = INTERPRETERS[usize::from((*row)?)];
        let leading = |words: &[Word]| options::parse("", words, &format!("{code} {others}"), true);
        let mut args = leading(&self.args);
        let has_subcommands = listed("deno bun", name);
        let subcommand = if has_subcommands {
            args.operand(0).to_owned()
        } else {
            String::new()
        };
        if listed("run eval repl", &subcommand) {
            args = leading(args.after(1));
        }
        let inline: Vec<Word> = args.values(code).cloned().collect();
        let operand_is_code =
            subcommand == "eval" || (listed("node nodejs bun", name) && args.has("-p --print"));
        Some(match args.operands.first() {
            _ if !inline.is_empty() => Program::Inline(Word::joined(&inline)),
            Some(code) if operand_is_code => Program::Inline(code.clone()),
            _ if args.has(idle) || (name.contains("py") && args.has("-m")) => Program::Other,
            _ if args.before_dashes == Some(0) && name == "php" => Program::Stdin,
            file => Program::in_file(file),
        })
    }
}

fn shell(words: &[Word]) -> Program {
    let unsigned: Vec<Word> = words
        .iter()
        .skip_while(|word| word.text.starts_with('+'))
        .cloned()
        .collect();
    let args = options::parse("", &unsigned, "-o -O --rcfile --init-file", true);
    match args.operands.first() {
        _ if args.has("-n --version --help") => Program::Other,
        Some(code) if args.has("-c --command") => Program::Inline(code.clone()),
        _ if args.has("-s") => Program::Stdin,
        file => Program::in_file(file),
    }
}

fn powershell(words: &[Word]) -> Program {
    let values =
        "-command -file -encodedcommand -executionpolicy -ep -windowstyle -workingdirectory";
    let args = options::parse("pwsh", words, values, true);
    match args.value("-command") {
        Some(code) if code.text != "-" => Program::Inline(code.clone()),
        _ if args.has("-encodedcommand") => Program::Other,
        _ => Program::in_file(
            args.value("-file")
                .or(args.operands.first().filter(|_| !args.has("-command"))),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::CommandLine;

    #[test]
    fn the_program_is_told_from_its_arguments() {
        for (line, expected) in [
            ("bash -euo pipefail -s -- tool.sh", "stdin"),
            ("sh -n", "other"),
            ("sh -x tool.sh -s", "file tool.sh"),
            ("python3.12 -u - data.json", "stdin"),
            ("python3 -m json.tool", "other"),
            ("python3 tool.py -c x", "file tool.py"),
            ("perl -MJSON -lne code", "inline code"),
            ("node -pe code", "inline code"),
            ("node -p code", "inline code"),
            ("deno run -A -", "stdin"),
            ("deno eval code", "inline code"),
            ("php -- --quiet", "stdin"),
            (
                "pwsh -ExecutionPolicy Bypass -File tool.ps1",
                "file tool.ps1",
            ),
            ("pwsh -NoProfile -c -", "stdin"),
            ("jq .", "none"),
        ] {
            let found = match CommandLine::embedded(line).commands[0].program_source() {
                Some(Program::Inline(code)) => format!("inline {}", code.text),
                Some(Program::File(file)) => format!("file {}", file.text),
                Some(Program::Stdin) => "stdin".into(),
                Some(Program::Other) => "other".into(),
                None => "none".into(),
            };
            assert_eq!(found, expected, "{line}");
        }
    }
}
