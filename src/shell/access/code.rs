//! Paths named in program text: a sed or awk script, or code handed to an interpreter.

use crate::shell::{Command, Program, Word, options};

/// The files of sed's `w` command and of the `w` flag of `s`.
pub fn sed_outputs(script: &Word) -> Vec<Word> {
    let mut start = 0;
    let mut outputs = Vec::new();
    for line in script.text.split_inclusive('\n') {
        let is_command = |(at, _): &(usize, &str)| {
            let address = line[..*at].trim_end_matches([' ', 'g', 'p', 'i', 'I']);
            let name = &line[at + 1..];
            // Inside `s/a/w b/` the delimiter has been seen only twice, and it also ends the command.
            (address.is_empty()
                || address.ends_with(|c: char| c.is_ascii_digit() || "/|#,;{}$!".contains(c)))
                && name.starts_with([' ', '.'])
                && !name
                    .trim_end()
                    .trim_end_matches('g')
                    .ends_with(['/', '|', '#'])
        };
        if let Some((at, _)) = line.match_indices(['w', 'W']).take(64).find(is_command) {
            let name = line[at + 1..].trim_start();
            let from = start + line.len() - name.len();
            outputs.push(script.slice(from..from + name.trim_end().len()));
        }
        start += line.len();
    }
    outputs
}

/// The quoted names that awk's `print` and `printf` are redirected to.
pub fn awk_outputs(program: &Word) -> Vec<Word> {
    let printed = program
        .text
        .split([';', '\n', '}'])
        .filter_map(|statement| Some(statement.split_once("print")?.1));
    let targets = printed.filter_map(|rest| {
        rest.rsplit_once('>')?
            .1
            .trim_start_matches([' ', '('])
            .strip_prefix('"')
    });
    targets
        .filter_map(|quoted| Some(Word::literal(quoted.split_once('"')?.0)))
        .collect()
}

/// The words of an interpreter that runs code written on the line: its arguments, and its input when that is the code.
pub fn inline_code(command: &Command) -> Vec<&Word> {
    let code_options = match options::family(&command.name) {
        "python" | "pypy" | "py" => "-c",
        "node" | "nodejs" | "bun" | "deno" | "tsx" | "ts-node" => "-e -p --eval --print",
        "perl" | "ruby" | "lua" | "rscript" | "osascript" => "-e -E",
        "php" => "-r",
        _ => return Vec::new(),
    };
    // An option after the script's name is the script's own.
    let args = options::parse(&command.name, &command.args, "", true);
    if command.launches {
        Vec::new()
    } else if args.has(code_options) || (command.is("deno") && args.operand(0) == "eval") {
        command.args.iter().collect()
    } else if command.stdin.is_some() && matches!(command.program_source(), Some(Program::Stdin)) {
        command
            .args
            .iter()
            .chain(command.stdin.as_deref())
            .collect()
    } else {
        Vec::new()
    }
}

/// Whatever in `text` could be a path. A member such as the `.cursor` of `connect().cursor()` is not.
pub fn path_words(text: &str) -> impl Iterator<Item = &str> {
    let ends_path = |c: char| c.is_whitespace() || "\"'`()[]{}<>,;=+|&:".contains(c);
    let mut previous = ' ';
    let bare = text.split_inclusive(ends_path).filter_map(move |part| {
        let word = part.trim_end_matches(ends_path);
        let before = std::mem::replace(&mut previous, part.chars().next_back().unwrap_or(' '));
        let is_member =
            part.ends_with('(') || (word.starts_with('.') && matches!(before, ')' | ']'));
        (!is_member && word.contains(['.', '/', '_'])).then_some(word)
    });
    let is_spaced_path = |quoted: &&str| {
        quoted.starts_with(['/', '~']) && quoted.contains(' ') && !quoted.contains('\n')
    };
    bare.chain(text.split(['"', '\'']).filter(is_spaced_path))
}
