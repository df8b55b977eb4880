//! Bicep, cut into its top-level declarations. Their insides stay text.

#[derive(Debug, PartialEq, Eq)]
pub struct Declaration {
    pub line: usize,
    /// Without comments, and with its line breaks.
    pub text: String,
}

impl Declaration {
    /// The keyword is word 0, and what it declares is word 1.
    pub fn word(&self, index: usize) -> &str {
        self.text
            .split(|c: char| c.is_whitespace() || c == '=')
            .filter(|word| !word.is_empty())
            .nth(index)
            .unwrap_or("")
    }

    /// The line and the text of the first `name: value` that starts a line or follows a brace or a comma.
    pub fn property(&self, name: &str) -> Option<(usize, &str)> {
        (self.line..)
            .zip(self.text.lines())
            .find_map(|(line, text)| {
                let starts =
                    std::iter::once(0).chain(text.match_indices(['{', ',']).map(|(at, _)| at + 1));
                let mut values = starts.filter_map(|at| {
                    text[at..]
                        .trim_start()
                        .strip_prefix(name)?
                        .trim_start()
                        .strip_prefix(':')
                });
                Some((line, values.next()?.trim()))
            })
    }
}

/// Nothing when a string, a comment or a bracket is left open.
pub fn declarations(text: &str) -> Option<Vec<Declaration>> {
    let (mut found, mut current) = (
        Vec::new(),
        Declaration {
            line: 1,
            text: String::new(),
        },
    );
    let (mut rest, mut depth, mut line) = (text, 0usize, 1);
    while let Some(first) = rest.chars().next() {
        let is_comment = rest.starts_with("//") || rest.starts_with("/*");
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(inside) = rest.strip_prefix("/*") {
            inside.find("*/")? + 4
        } else if let Some(inside) = rest.strip_prefix("'''") {
            inside.find("'''")? + 6
        } else if let Some(inside) = rest.strip_prefix('\'') {
            let mut escaped = false;
            let closes = |c| {
                let is_end = c == '\'' && !escaped;
                escaped = c == '\\' && !escaped;
                is_end
            };
            inside.find(closes)? + 2
        } else {
            first.len_utf8()
        };
        let (piece, after) = rest.split_at(length);
        let breaks = piece.matches('\n').count();
        (rest, line) = (after, line + breaks);
        match first {
            '{' | '[' | '(' => depth += 1,
            '}' | ']' | ')' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if first == '\n' && depth == 0 {
            found.push(std::mem::replace(
                &mut current,
                Declaration {
                    line,
                    text: String::new(),
                },
            ));
        } else if is_comment {
            current.text.push_str(&"\n".repeat(breaks));
        } else {
            current.text.push_str(piece);
        }
    }
    found.push(current);
    found.retain(|declaration| !declaration.text.trim().is_empty());
    (depth == 0).then_some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_strings_hide_brackets() {
        let found =
            declarations("// {\nvar a = '}\\''\nresource b 'c' = { /* ) */\n  d: { e: f }\n}\n")
                .unwrap_or_default();
        assert_eq!(
            found
                .iter()
                .map(|one| (one.line, one.word(1)))
                .collect::<Vec<_>>(),
            [(2, "a"), (3, "b")]
        );
        assert_eq!(found[1].property("e"), Some((4, "f }")));
    }

    #[test]
    fn any_text_gives_lines_that_lie_in_it() {
        let pieces = [
            "'", "'''", "\\", "//", "/*", "*/", "\n", "{", "}", "é", "a:",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..12))
                .filter_map(|_| random.choice(pieces))
                .collect();
            for declaration in declarations(&text).unwrap_or_default() {
                assert!(
                    declaration
                        .property("a")
                        .map_or(declaration.line, |(line, _)| line)
                        <= text.lines().count()
                );
            }
        }
    }
}
