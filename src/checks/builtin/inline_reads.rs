//! Tells a one-line Python or JavaScript program that can only read files from one that might change them.

use crate::model::Word;
use crate::shell::{Command, family, inline_code};
use crate::util::text::listed;

/// Modules that change files only through the names below.
const PLAIN_MODULES: &str = "ast base64 collections csv datetime difflib fnmatch functools glob hashlib itertools json math \
    operator os pathlib pprint re statistics string sys textwrap time toml tomli tomllib typing yaml fs path util promises";
/// A name that starts with one of these changes a file, starts a program, or reaches a function by a computed name.
const CHANGING_STEMS: &str = "write appendfile createwritestream remove unlink rename rmdir rmsync copy cpsync move chmod \
    lchmod fchmod chown lchown chflags truncate ftruncate symlink hardlink linksync link_to mkdir makedirs mkfifo mknod touch \
    utime system popen spawn posix_spawn exec fork startfile fdopen opensync getattr attrgetter methodcaller unsafe_load \
    dlopen binding";
const CHANGING_NAMES: &str = "rm cp link eval function reflect globals locals vars modules constructor \
    __import__ __builtins__ __dict__ __class__ __getattribute__";
const OPEN_KEYWORDS: [&str; 3] = ["encoding", "errors", "newline"];

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Each name in `code`, with the text after it.
fn names(code: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = code;
    std::iter::from_fn(move || {
        let from = rest.trim_start_matches(|c| !is_name_part(c));
        let (name, after) = from.split_at(from.find(|c| !is_name_part(c)).unwrap_or(from.len()));
        rest = after;
        (!name.is_empty()).then_some((name, after))
    })
}

/// The arguments of the call that `text` starts with. Nothing when it is no call, or a very long one.
fn arguments(text: &str) -> Option<Vec<&str>> {
    let inside = text.trim_start().strip_prefix('(')?;
    let (mut found, mut start, mut depth, mut quote) = (Vec::new(), 0, 0_usize, None);
    for (at, c) in inside.char_indices().take(2000) {
        match (quote, c) {
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '"' | '\'' | '`') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') if depth > 0 => depth -= 1,
            (None, ',' | ')') if depth == 0 => {
                found.extend(Some(inside[start..at].trim()).filter(|text| !text.is_empty()));
                start = at + 1;
                if c == ')' {
                    return Some(found);
                }
            }
            _ => {}
        }
    }
    None
}

fn opens_to_read(after: &str, is_method: bool) -> bool {
    let is_reading = |argument: &&str| {
        let mode = argument
            .trim_start_matches("mode")
            .trim_start_matches([' ', '=']);
        listed("'r' 'rb' 'rt' \"r\" \"rb\" \"rt\"", mode)
            || OPEN_KEYWORDS.iter().any(|key| argument.starts_with(key))
    };
    arguments(after).is_some_and(|given| {
        !given.iter().any(|argument| argument.starts_with('*'))
            && given.iter().skip(usize::from(!is_method)).all(is_reading)
    })
}

/// Whether a statement, such as `import a.b as c, d` or `from a import b`, brings in only plain modules.
fn imports_plainly(statement: &str) -> bool {
    let is_plain = |text: &str| {
        names(text)
            .next()
            .is_none_or(|(module, _)| listed(PLAIN_MODULES, module))
    };
    let statement = statement.replace("node:", "");
    let after = |keyword: &str| {
        names(&statement)
            .find(|(name, _)| *name == keyword)
            .map(|(_, after)| after)
    };
    match (after("import"), after("from")) {
        (None, _) => true,
        (Some(_), Some(module)) => is_plain(module),
        (Some(modules), None) => modules.split(',').all(is_plain),
    }
}

fn requires_plainly(after: &str) -> bool {
    matches!(arguments(after).as_deref(), Some([name]) if name.starts_with(['"', '\'']) && {
        let name = name.trim_matches(['"', '\'']).trim_start_matches("node:");
        name.rsplit_once('.').is_some_and(|(_, ending)| ending == "json")
            || name.split('/').all(|part| listed(PLAIN_MODULES, part))
    })
}

fn code_only_reads(code: &str) -> bool {
    let code = code
        .to_lowercase()
        .replace("stdout.write", "print")
        .replace("stderr.write", "print");
    // `str.replace` takes two arguments, but so does `os.replace`, and `Path.replace` takes one.
    let renames = |before: &str, after: &str| {
        before.ends_with("os.")
            || !before.ends_with('.')
            || arguments(after).is_none_or(|given| given.len() < 2)
    };
    let is_harmless = |(name, after): (&str, &str)| {
        let before = &code[..code.len() - after.len() - name.len()];
        match name {
            "open" => opens_to_read(after, before.ends_with('.')),
            "require" => requires_plainly(after),
            "replace" => !renames(before, after),
            // The rest of a path or a key, as in `tool-results/copy.txt`.
            _ if before.ends_with(['/', '-']) && after.starts_with(['/', '-', '.', '"', '\'']) => {
                true
            }
            _ => {
                !listed(CHANGING_NAMES, name)
                    && !CHANGING_STEMS
                        .split_ascii_whitespace()
                        .any(|stem| name.starts_with(stem))
            }
        }
    };
    !code.contains("](")
        && !code.contains("os as ")
        && code.split([';', '\n']).all(imports_plainly)
        && names(&code).all(is_harmless)
}

/// Whether `command` is such a program, and nothing in it could change a file.
pub fn only_reads(command: &Command) -> bool {
    let is_known = listed("python pypy py node nodejs bun", family(&command.name));
    // A part that the shell fills in could be any code, unless it is only the home folder or the like.
    let is_spelt_out = |word: &&Word| {
        let mut unknowns = word
            .expansions
            .iter()
            .map(|unknown| &word.text[unknown.span.clone()]);
        unknowns.all(|unknown| listed("$HOME $PWD $USER $TMPDIR $CLAUDE_PROJECT_DIR", unknown))
    };
    let code = inline_code(command);
    is_known
        && !code.is_empty()
        && !command.parsed().has("-r --require --import")
        && code
            .iter()
            .all(|word| is_spelt_out(word) && code_only_reads(&word.text))
}
