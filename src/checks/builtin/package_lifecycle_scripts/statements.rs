//! Python source as statements and their blocks: enough to tell what runs on import. Any text can be read.

use crate::model::File;

#[derive(Debug, Default)]
pub struct Statement {
    pub line: usize,
    /// As written, without comments.
    pub text: String,
    /// On one line, with each string emptied except for the expressions of an f-string.
    pub code: String,
    /// The index after the last statement of its block.
    pub end: usize,
    indent: usize,
}

fn in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl Statement {
    /// The name that follows `def` or `class`.
    pub fn defines(&self, keyword: &str) -> Option<&str> {
        let rest = self
            .code
            .trim_start_matches("async ")
            .strip_prefix(keyword)?
            .strip_prefix(' ')?;
        rest.split(|c| !in_name(c)).next()
    }

    pub fn is_docstring(&self) -> bool {
        self.code == "''"
    }

    /// The dotted names that it calls. A method of a computed value starts with its dot.
    pub fn calls(&self) -> impl Iterator<Item = &str> {
        let callees = self
            .code
            .split_inclusive('(')
            .filter_map(|part| part.strip_suffix('('));
        let is_definition = self.defines("def").or(self.defines("class")).is_some();
        callees
            .skip(usize::from(is_definition))
            .filter_map(|part| part.trim_end().rsplit(|c| !in_name(c) && c != '.').next())
            .filter(|name| !name.is_empty())
    }
}

/// The length of the string that `text` starts with.
fn string_length(text: &str) -> usize {
    let quote = if text.starts_with("\"\"\"") || text.starts_with("'''") {
        &text[..3]
    } else {
        &text[..1]
    };
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => drop(characters.next()),
            '\n' if quote.len() == 1 => return at,
            _ if text[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
    }
    text.len()
}

pub fn read(file: &File) -> Vec<Statement> {
    let source: String = file.lines().flat_map(|line| [line.text, "\n"]).collect();
    let (mut all, mut current) = (Vec::<Statement>::new(), Statement::default());
    let (mut rest, mut line, mut depth, mut indent) = (source.as_str(), 1, 0_usize, 0);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => string_length(rest),
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '\\' if rest.starts_with("\\\n") => 2,
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        let opens_block = first == ':' && depth == 0 && {
            let keyword = current
                .code
                .split(|c| !in_name(c))
                .next()
                .unwrap_or_default();
            crate::util::text::listed(
                "def class async if elif else for while with try except finally",
                keyword,
            )
        };
        match first {
            '#' => {}
            '\n' | ';' | ':' if depth == 0 && (first != ':' || opens_block) => {
                if !current.code.is_empty() {
                    current.code = crate::util::text::one_line(&current.code)
                        .replace(" .", ".")
                        .replace(". ", ".");
                    all.push(Statement {
                        indent,
                        ..std::mem::take(&mut current)
                    });
                }
                // What follows a colon on its line is a block of its own.
                indent = if first == '\n' {
                    rest.len() - rest.trim_start_matches([' ', '\t']).len()
                } else {
                    indent + usize::from(opens_block)
                };
            }
            _ if current.code.is_empty() && first.is_whitespace() => {}
            _ => {
                if current.code.is_empty() {
                    current.line = line;
                }
                current.text.push_str(token);
                match first {
                    '"' | '\'' if current.code.ends_with(['f', 'F']) => {
                        current.code.extend(
                            token.split('{').skip(1).flat_map(|field| {
                                [" ", field.split('}').next().unwrap_or_default()]
                            }),
                        );
                    }
                    '"' | '\'' => current.code.push_str("''"),
                    '\\' => current.code.push(' '),
                    _ => current.code.push(first),
                }
                depth = (depth + usize::from("([{".contains(first)))
                    .saturating_sub(usize::from(")]}".contains(first)));
            }
        }
        line += token.matches('\n').count();
    }
    all.extend((!current.code.is_empty()).then_some(current));
    let mut open: Vec<usize> = Vec::new();
    for index in 0..=all.len() {
        while let Some(closed) = open.pop_if(|outer| {
            all.get(index)
                .is_none_or(|next| next.indent <= all[*outer].indent)
        }) {
            all[closed].end = index;
        }
        open.push(index);
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_end_where_the_indentation_does_and_strings_call_nothing() {
        let all = read(&File::new(
            "f.py",
            "def a(x=b()): c('d()')\n'''\ne()\n'''\nif f:\n  g . h(\n1); i()  # j()\n",
        ));
        let read: Vec<_> = all
            .iter()
            .map(|one| (one.line, one.end, one.calls().collect::<Vec<_>>().join(" ")))
            .collect();
        let expected = [
            (1, 2, "b"),
            (1, 2, "c"),
            (2, 3, ""),
            (5, 6, ""),
            (6, 5, "g.h"),
            (7, 6, "i"),
        ];
        assert_eq!(
            read,
            expected.map(|(line, end, calls)| (line, end, calls.to_owned()))
        );
    }

    #[test]
    fn every_block_of_any_text_lies_within_it() {
        let pieces = [
            "def a", "if ", ":", ";", "(", ")", "\n", "  ", "'", "\"\"\"", "f", "{", "\\", "#", "é",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let all = read(&File::new(
                "f.py",
                (0..30)
                    .filter_map(|_| random.choice(pieces))
                    .collect::<String>(),
            ));
            assert!(
                all.iter()
                    .enumerate()
                    .all(|(index, statement)| (index + 1..=all.len()).contains(&statement.end))
            );
        }
    }
}
