//! Where a source file's comments and strings lie. This is no parser: it reads fragments and broken code too.

use std::ops::Range;

use crate::model::File;
use crate::util::text::listed;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Dialect {
    /// Shell, make, YAML, TOML, INI and whatever is not known.
    Script,
    Python,
    Cmake,
    CLike,
    JavaScript,
    Go,
    Rust,
    Php,
    Sql,
    Markup,
}

impl Dialect {
    fn of(name: &str) -> Self {
        let extension = name
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let by_extension = [
            ("py pyi", Self::Python),
            ("cmake", Self::Cmake),
            (
                "c h cc cpp cxx hpp m java kt kts scala groovy gradle cs swift dart css",
                Self::CLike,
            ),
            (
                "js jsx mjs cjs ts tsx mts cts vue svelte json jsonc",
                Self::JavaScript,
            ),
            ("go", Self::Go),
            ("rs", Self::Rust),
            ("php tf hcl", Self::Php),
            ("sql lua", Self::Sql),
            ("html htm xml", Self::Markup),
        ];
        let known = by_extension
            .into_iter()
            .find(|(extensions, _)| listed(extensions, &extension));
        known.map_or(
            if name == "CMakeLists.txt" {
                Self::Cmake
            } else {
                Self::Script
            },
            |(_, dialect)| dialect,
        )
    }

    /// The length of the comment that `rest` starts with.
    fn comment(self, before: &str, rest: &str) -> Option<usize> {
        let line = |opener: &str| {
            rest.starts_with(opener)
                .then(|| rest.find(['\r', '\n']).unwrap_or(rest.len()))
        };
        let block = |opener: &str, closer: &str| {
            let body = rest.strip_prefix(opener)?;
            Some(
                body.find(closer)
                    .map_or(rest.len(), |end| opener.len() + end + closer.len()),
            )
        };
        let slashes = || line("//").or_else(|| block("/*", "*/"));
        match self {
            Self::Script if before.ends_with(|c: char| !c.is_whitespace() && c != '@') => None,
            Self::Script if before.is_empty() || before.ends_with(['\r', '\n']) => line("#")
                .or_else(|| line(";"))
                .or_else(|| line("dnl "))
                .or_else(|| block("=begin", "\n=end")),
            Self::Script | Self::Python => line("#"),
            Self::Cmake => block("#[[", "]]").or_else(|| line("#")),
            Self::CLike | Self::JavaScript | Self::Go | Self::Rust => slashes(),
            Self::Php if rest.starts_with("#[") => None,
            Self::Php => slashes().or_else(|| line("#")),
            Self::Sql => line("--").or_else(|| block("/*", "*/")),
            Self::Markup => block("<!--", "-->"),
        }
    }

    /// The string that `rest` starts with: the lengths of its opener, its content and its closer.
    fn string(self, before: &str, rest: &str) -> Option<[usize; 3]> {
        let raw = |opener: usize, closer: &str| {
            let body = &rest[opener..];
            Some(
                body.find(closer)
                    .map_or([opener, body.len(), 0], |end| [opener, end, closer.len()]),
            )
        };
        let escaped = |quote: &str, spans_lines: bool| {
            let body = rest.as_bytes().strip_prefix(quote.as_bytes())?;
            let mut end = 0;
            while !body.get(end..)?.starts_with(quote.as_bytes()) {
                match body.get(end)? {
                    b'\r' | b'\n' if !spans_lines => return None,
                    b'\\' => end += 2,
                    _ => end += 1,
                }
            }
            Some([quote.len(), end, quote.len()])
        };
        match (self, rest.as_bytes()) {
            (Self::Python | Self::CLike, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
                escaped(&rest[..3], true)
            }
            (Self::Rust, [b'r', b'#' | b'"', ..]) => {
                let hashes = rest[1..].bytes().take_while(|byte| *byte == b'#').count();
                rest[1 + hashes..]
                    .starts_with('"')
                    .then(|| raw(hashes + 2, &format!("\"{}", "#".repeat(hashes))))?
            }
            (Self::Rust, [b'"', ..]) => escaped("\"", true),
            // Anything else is a lifetime, or a character that opens nothing.
            (Self::Rust, [b'\'', b'"', b'\'', ..]) => Some([1, 1, 1]),
            (Self::Rust | Self::Markup, _) => None,
            (Self::Go, [b'`', ..]) => raw(1, "`"),
            (Self::JavaScript, [b'`', ..]) => escaped("`", true),
            (Self::JavaScript, [b'/', ..])
                if before
                    .trim_end()
                    .ends_with(['(', ',', '=', ':', '[', '!', '&', '|']) =>
            {
                escaped("/", false)
            }
            (_, [b'"' | b'\'', ..]) => escaped(&rest[..1], false),
            _ => None,
        }
    }
}

/// Byte ranges of a file's text, in order. A string's range leaves out its quotes.
pub struct Lexed<'f> {
    text: &'f str,
    pub comments: Vec<Range<usize>>,
    pub strings: Vec<Range<usize>>,
}

impl<'f> Lexed<'f> {
    pub fn of(file: &'f File) -> Self {
        let (text, dialect) = (file.text(), Dialect::of(file.name()));
        let mut lexed = Self {
            text,
            comments: Vec::new(),
            strings: Vec::new(),
        };
        // A second byte-order mark would be dropped from a `File` made of the blanked text, and shift its offsets.
        let mut at = text.len() - text.trim_start_matches('\u{feff}').len();
        lexed.comments.extend((at > 0).then_some(0..at));
        while let Some(skipped) = text
            .as_bytes()
            .get(at..)
            .and_then(|rest| rest.iter().copied().position(may_open))
        {
            at += skipped;
            let (before, rest) = text.split_at(at);
            if let Some(length) = dialect.comment(before, rest) {
                lexed.comments.push(at..at + length);
                at += length;
            } else if let Some([opener, content, closer]) = dialect.string(before, rest) {
                lexed.strings.push(at + opener..at + opener + content);
                at += opener + content + closer;
            } else {
                at += if rest.starts_with('\\') { 2 } else { 1 };
            }
        }
        lexed
    }

    /// The text with spaces for its comments. Offsets and line numbers stay as they were.
    pub fn without_comments(&self) -> String {
        blanked(self.text, &self.comments)
    }

    /// As `without_comments`, with spaces inside its strings too.
    pub fn code(&self) -> String {
        blanked(&self.without_comments(), &self.strings)
    }
}

fn may_open(byte: u8) -> bool {
    matches!(
        byte,
        b'#' | b'/' | b'-' | b'<' | b';' | b'=' | b'd' | b'r' | b'"' | b'\'' | b'`' | b'\\'
    )
}

fn blanked(text: &str, ranges: &[Range<usize>]) -> String {
    let mut kept = String::with_capacity(text.len());
    for range in ranges {
        kept.push_str(&text[kept.len()..range.start]);
        kept.extend(text[range.clone()].bytes().map(|byte| {
            if matches!(byte, b'\r' | b'\n') {
                byte.into()
            } else {
                ' '
            }
        }));
    }
    kept.push_str(&text[kept.len()..]);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_is_left() {
        let cases = [
            ("a.py", "a('#') # b\n'''c\n'''d", "a(' ') ''' '''d"),
            ("a.sh", "a $# it's # b", "a $# it's"),
            (
                "a.js",
                "a(/'/, `\n`) /* b */ c / 'd' // e",
                "a(/ /, ` `) c / ' '",
            ),
            (
                "a.rs",
                "f<'a>('\"', r#\"\"b\"#) // 'c",
                "f<'a>(' ', r#\" \"#)",
            ),
            ("a.go", "`\\` a \"\\\"\" b", "` ` a \" \" b"),
            ("CMakeLists.txt", "a #[[ b\n c ]] d", "a d"),
        ];
        for (name, source, code) in cases {
            assert_eq!(
                crate::util::text::one_line(&Lexed::of(&File::new(name, source)).code()),
                code,
                "{name}"
            );
        }
    }

    #[test]
    fn blanking_keeps_every_offset_and_line() {
        let mut random = fastrand::Rng::with_seed(11);
        let pieces = [
            "\"", "'", "`", "\\", "/", "*", "#", "r", "é", "\n", "\r", " ", "(", "--", "<!--",
            "\"\"\"", "[[",
        ];
        for _ in 0..2000 {
            let text: String = (0..random.usize(..14))
                .filter_map(|_| random.choice(pieces))
                .collect();
            for name in [
                "a", "a.py", "a.cmake", "a.c", "a.js", "a.go", "a.rs", "a.php", "a.sql", "a.xml",
            ] {
                let code = Lexed::of(&File::new(name, text.clone())).code();
                assert_eq!(code.len(), text.len(), "{name}: {text:?}");
                assert!(
                    code.match_indices('\n').eq(text.match_indices('\n')),
                    "{name}: {text:?}"
                );
            }
        }
    }
}
