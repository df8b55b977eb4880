//! Dockerfiles as `BuildKit` splits them into instructions. Any text can be read, so templates are judged too.

use std::cell::LazyCell;
use std::collections::HashMap;

use crate::model::File;

/// Variables that refer to each other can double a value on every line, so a longer one stays unknown.
const MAX_VALUE_BYTES: usize = 4096;
const MAX_DEFAULT_DEPTH: usize = 8;

#[derive(Debug, Default)]
pub struct Instruction {
    /// In upper case. For `ONBUILD`, that of the instruction which it holds.
    pub keyword: String,
    pub on_build: bool,
    /// `--name=value`, as `name` in lower case and `value`.
    pub flags: Vec<(String, String)>,
    /// What follows the flags, with its lines joined.
    pub text: String,
    pub heredocs: Vec<Heredoc>,
    pub line: usize,
}

#[derive(Debug)]
pub struct Heredoc {
    pub name: String,
    pub body: String,
}

pub fn parse(file: &File) -> Vec<Instruction> {
    let escape = escape_character(file);
    // Tells whether a heredoc ever ends without a search from each opener.
    let last_seen = LazyCell::new(|| {
        file.lines()
            .map(|line| (line.text.trim_start_matches('\t'), line.number))
            .collect::<HashMap<_, _>>()
    });
    let is_code = |text: &str| !text.trim().is_empty() && !text.trim_start().starts_with('#');
    let (mut instructions, mut lines) = (Vec::new(), file.lines());
    while let Some(first) = lines.find(|line| is_code(line.text)) {
        let (mut joined, mut last) = (String::new(), first);
        loop {
            let continued = last.text.trim_end().strip_suffix(escape);
            joined.push_str(continued.unwrap_or(last.text));
            let Some(next) = continued.and_then(|_| lines.find(|line| is_code(line.text))) else {
                break;
            };
            last = next;
        }
        let mut instruction = Instruction::new(&joined, first.number);
        for (name, strips_tabs) in instruction.heredoc_openers() {
            if last_seen
                .get(name.as_str())
                .is_some_and(|end| *end > last.number)
            {
                let texts = lines.by_ref().map(|line| line.text);
                let texts = texts.map(|text| {
                    if strips_tabs {
                        text.trim_start_matches('\t')
                    } else {
                        text
                    }
                });
                let body = texts
                    .take_while(|text| *text != name)
                    .flat_map(|text| [text, "\n"])
                    .collect();
                instruction.heredocs.push(Heredoc { name, body });
            }
        }
        instructions.push(instruction);
    }
    instructions
}

fn escape_character(file: &File) -> char {
    let mut directives = file
        .lines()
        .map_while(|line| line.text.trim().strip_prefix('#')?.split_once('='));
    if directives
        .any(|(name, value)| name.trim().eq_ignore_ascii_case("escape") && value.trim() == "`")
    {
        '`'
    } else {
        '\\'
    }
}

/// The first word as written, and what follows it. Quotes and backslashes keep white space inside a word.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (mut quote, mut is_escaped) = (None, false);
    let end = text.find(|c: char| {
        let is_literal = std::mem::take(&mut is_escaped);
        match c {
            _ if is_literal => {}
            '\\' if quote != Some('\'') => is_escaped = true,
            _ if quote == Some(c) => quote = None,
            '"' | '\'' if quote.is_none() => quote = Some(c),
            _ => return quote.is_none() && c.is_whitespace(),
        }
        false
    });
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (word, rest.trim_start())
}

fn written_words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let word;
        (word, text) = first_word(text);
        Some(word).filter(|word| !word.is_empty())
    })
}

fn unquoted(word: &str) -> String {
    let (mut text, mut quote, mut characters) = (String::new(), None, word.chars());
    while let Some(c) = characters.next() {
        match c {
            '\\' if quote != Some('\'') => text.extend(characters.next()),
            _ if quote == Some(c) => quote = None,
            '"' | '\'' if quote.is_none() => quote = Some(c),
            _ => text.push(c),
        }
    }
    text
}

/// The words of `text` without their quotes.
pub fn words(text: &str) -> Vec<String> {
    written_words(text).map(unquoted).collect()
}

/// The first of `words`, without reading the rest.
pub fn word(text: &str) -> String {
    unquoted(first_word(text).0)
}

impl Instruction {
    fn new(joined: &str, line: usize) -> Self {
        let (mut keyword, mut rest) = first_word(joined);
        let on_build = keyword.eq_ignore_ascii_case("onbuild");
        if on_build {
            (keyword, rest) = first_word(rest);
        }
        let mut flags = Vec::new();
        while let Some(flag) = rest
            .strip_prefix("--")
            .filter(|flag| flag.starts_with(char::is_alphabetic))
        {
            let (word, after) = first_word(flag);
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            flags.push((name.to_lowercase(), unquoted(value)));
            rest = after;
        }
        Self {
            keyword: keyword.to_uppercase(),
            on_build,
            flags,
            text: rest.trim().into(),
            heredocs: Vec::new(),
            line,
        }
    }

    /// Each terminator, and whether leading tabs are dropped.
    fn heredoc_openers(&self) -> Vec<(String, bool)> {
        let mut openers = Vec::new();
        let may_open =
            matches!(self.keyword.as_str(), "RUN" | "COPY" | "ADD") && self.text.contains("<<");
        let mut words = written_words(if may_open && self.exec_form().is_none() {
            &self.text
        } else {
            ""
        });
        while let Some(word) = words.next() {
            if let Some(rest) = word
                .trim_start_matches(|c: char| c.is_ascii_digit())
                .strip_prefix("<<")
            {
                let attached =
                    Some(rest.strip_prefix('-').unwrap_or(rest)).filter(|name| !name.is_empty());
                let name = attached
                    .or_else(|| words.next())
                    .filter(|name| !name.contains('<'));
                openers.extend(name.map(|name| (unquoted(name), rest.starts_with('-'))));
            }
        }
        openers
    }

    fn exec_form(&self) -> Option<Vec<String>> {
        self.text
            .starts_with('[')
            .then(|| serde_json::from_str(&self.text).ok())?
    }

    pub fn flag(&self, name: &str) -> Option<&str> {
        self.flags
            .iter()
            .rfind(|(flag, _)| flag == name)
            .map(|(_, value)| value.as_str())
    }

    /// Its arguments, in either form.
    pub fn words(&self) -> Vec<String> {
        self.exec_form().unwrap_or_else(|| words(&self.text))
    }

    /// What an `ENV` or `ARG` sets. An `ARG` with no default has no value.
    pub fn assignments(&self) -> Vec<(String, Option<String>)> {
        let (first, rest) = first_word(&self.text);
        if self.keyword == "ENV" && !first.contains('=') {
            return vec![(unquoted(first), Some(unquoted(rest)))];
        }
        let split = |word: String| {
            word.split_once('=')
                .map_or((word.clone(), None), |(name, value)| {
                    (name.into(), Some(value.into()))
                })
        };
        words(&self.text).into_iter().map(split).collect()
    }

    /// The shell text that it runs.
    pub fn shell(&self) -> String {
        if let Some(words) = self.exec_form() {
            return words
                .iter()
                .map(|word| format!("'{}'", word.replace('\'', r"'\''")))
                .collect::<Vec<_>>()
                .join(" ");
        }
        match &self.heredocs[..] {
            [only]
                if self
                    .text
                    .trim_start_matches(['<', '-', ' '])
                    .trim_matches(['"', '\''])
                    == only.name =>
            {
                only.body.clone()
            }
            heredocs => {
                let bodies = heredocs
                    .iter()
                    .flat_map(|heredoc| ["\n", &heredoc.body, &heredoc.name]);
                std::iter::once(self.text.as_str()).chain(bodies).collect()
            }
        }
    }
}

/// Fills in `$NAME` and `${NAME}`, and takes the default of `${NAME:-default}` when nothing is known. Any other
/// expansion stays as it is written. Compose files and shells share this syntax.
pub fn substitute<S: std::hash::BuildHasher>(
    text: &str,
    known: &HashMap<String, String, S>,
) -> String {
    expand(
        text,
        &|name| {
            known
                .get(name)
                .map(String::as_str)
                .filter(|value| value.len() <= MAX_VALUE_BYTES)
        },
        0,
    )
}

fn expand<'v>(text: &str, value_of: &dyn Fn(&str) -> Option<&'v str>, depth: usize) -> String {
    let name_end = |text: &str| {
        text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(text.len())
    };
    let (mut expanded, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        if depth > MAX_DEFAULT_DEPTH || expanded.len() > text.len() + MAX_VALUE_BYTES {
            break;
        }
        let (inner, length) = if let Some(braced) = after.strip_prefix('{') {
            let mut open = 1_usize;
            let Some(end) = braced.find(|c| {
                open = open + usize::from(c == '{') - usize::from(c == '}');
                open == 0
            }) else {
                break;
            };
            (&braced[..end], end + 2)
        } else {
            (&after[..name_end(after)], name_end(after))
        };
        let (name, operator) = inner.split_at(name_end(inner));
        let value = value_of(name).filter(|value| !value.is_empty() || !operator.starts_with(':'));
        let filled = match (
            operator
                .strip_prefix(':')
                .unwrap_or(operator)
                .split_at_checked(1),
            value,
        ) {
            (None | Some(("-" | "=" | "?", _)), Some(value)) => value.to_owned(),
            (Some(("-" | "=", word)), None) | (Some(("+", word)), Some(_)) => {
                expand(word, value_of, depth + 1)
            }
            _ => format!("${}", &after[..length]),
        };
        expanded.extend([before, &filled]);
        rest = &after[length..];
    }
    expanded + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<(usize, String, String)> {
        parse(&File::new("Dockerfile", text))
            .iter()
            .map(|one| (one.line, one.keyword.clone(), one.shell()))
            .collect()
    }

    #[test]
    fn lines_join_with_nothing_between_them_and_comments_drop_out() {
        assert_eq!(
            read("# c\nrun cu\\ \r\n# c\r\n\r\nrl x\r\n"),
            [(2, "RUN".into(), "curl x".into())]
        );
        assert_eq!(read("# escape=`\nRUN a `\n b\\\nUSER x").len(), 2);
    }

    #[test]
    fn a_heredoc_opens_only_at_the_start_of_an_unquoted_word() {
        assert_eq!(
            read("RUN <<-'E'\n\tUSER a\n\tE\n"),
            [(1, "RUN".into(), "USER a\n".into())]
        );
        assert_eq!(
            read("RUN cat << E >f\nUSER a\nE\n"),
            [(1, "RUN".into(), "cat << E >f\nUSER a\nE".into())]
        );
        for opener in [
            "RUN echo \"<<E\"",
            "RUN cat<<E",
            "RUN cat <<<E",
            "RUN echo $((1 << 2))",
        ] {
            assert_eq!(read(&format!("{opener}\nUSER a\nE\n")).len(), 3, "{opener}");
        }
    }

    #[test]
    fn known_values_and_defaults_are_filled_in() {
        let known = HashMap::from([("A".to_owned(), "1".to_owned())]);
        assert_eq!(
            substitute("$A ${A:-x} ${B:-${C:-$A}} ${A:+y} $B ${A%.*} $ ${", &known),
            "1 1 1 y $B ${A%.*} $ ${"
        );
    }

    #[test]
    fn any_text_gives_instructions_in_order() {
        let pieces = [
            "RUN ", "ENV ", "ONBUILD ", "--f", "<<", "E", "\n", "\\", "\"", "'", "é", "${", "}",
            ":-", "=", " ", "#",
        ];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..3000 {
            let text: String = (0..30).filter_map(|_| random.choice(pieces)).collect();
            let instructions = parse(&File::new("Dockerfile", text.as_str()));
            assert!(instructions.is_sorted_by_key(|one| one.line));
            assert!(
                instructions
                    .iter()
                    .all(|one| one.assignments().len() <= one.text.len() + 1)
            );
            assert!(substitute(&text, &HashMap::new()).len() <= text.len());
        }
    }
}
