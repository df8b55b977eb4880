//! A source file as tokens with paired brackets, and the ways to step over them.

use std::ops::Range;

use crate::model::File;
use crate::util::text::listed;

/// Stands for a line break that was written as a Unicode escape: it ends a comment, and starts no new line.
pub(super) const ESCAPED_BREAK: char = '\x0c';

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    Java,
    Kotlin,
    Groovy,
    Python,
    JavaScript,
}

impl Language {
    pub fn of(name: &str) -> Option<Self> {
        let extension = name.rsplit_once('.')?.1.to_ascii_lowercase();
        [
            ("java", Self::Java),
            ("kt kts", Self::Kotlin),
            ("groovy gradle", Self::Groovy),
            ("py pyw", Self::Python),
            ("js jsx mjs cjs ts tsx mts cts", Self::JavaScript),
        ]
        .into_iter()
        .find_map(|(known, language)| listed(known, &extension).then_some(language))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// In Java, a character too.
    Number,
    /// A string's content as written, without its quotes.
    Text,
    Sign,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'f> {
    pub kind: Kind,
    pub text: &'f str,
    /// The byte offset in the file.
    pub start: usize,
    /// A bracket's other half; the token itself for anything else.
    pub partner: usize,
}

impl Token<'_> {
    /// Whether it is one of these space-separated words or signs. A string never is.
    pub fn is(&self, any_of: &str) -> bool {
        // This is asked many times of each token, with lists too short to repay a real search.
        let (text, list) = (self.text.as_bytes(), any_of.as_bytes());
        let Some(first) = text
            .first()
            .filter(|_| self.kind != Kind::Text && text.len() <= list.len())
        else {
            return false;
        };
        list.contains(first) && list.split(|byte| *byte == b' ').any(|word| word == text)
    }

    pub fn opens(&self) -> bool {
        self.kind == Kind::Sign && matches!(self.text.as_bytes(), [b'(' | b'[' | b'{'])
    }

    pub fn closes(&self) -> bool {
        self.kind == Kind::Sign && matches!(self.text.as_bytes(), [b')' | b']' | b'}'])
    }
}

pub struct Code<'f> {
    pub file: &'f File,
    pub language: Language,
    pub tokens: Vec<Token<'f>>,
    pub comments: Vec<Range<usize>>,
    /// The offset of a bracket, comment or long string that lacks its other end.
    pub unclosed: Option<usize>,
}

impl<'f> Code<'f> {
    pub fn read(file: &'f File, language: Language) -> Self {
        super::lexer::read(file, language)
    }

    pub fn is(&self, index: usize, any_of: &str) -> bool {
        self.tokens.get(index).is_some_and(|token| token.is(any_of))
    }

    /// The index after this token, or after the whole group that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.tokens[index].partner.max(index) + 1
    }

    /// The tokens of a range that are in none of its groups.
    pub fn level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let within = move |index: usize| (index < range.end).then_some(index);
        std::iter::successors(within(range.start), move |index| within(self.after(*index)))
    }

    /// Where the expression that starts here ends: at a closing bracket, or at one of `stops`.
    pub fn end_of(&self, start: usize, stops: &str) -> usize {
        self.level(start..self.tokens.len())
            .find(|index| self.tokens[*index].closes() || self.is(*index, stops))
            .unwrap_or(self.tokens.len())
    }

    pub fn split(&self, range: Range<usize>, separators: &str) -> Vec<Range<usize>> {
        let mut start = range.start;
        let cuts = self.level(range.clone());
        cuts.filter(|index| self.is(*index, separators))
            .chain([range.end])
            .map(|end| std::mem::replace(&mut start, end + 1)..end)
            .filter(|part| !part.is_empty())
            .collect()
    }

    /// Where the chain of names, calls and dots that ends just before `end` starts.
    pub fn receiver(&self, end: usize) -> usize {
        let mut start = end;
        while let Some(before) = start.checked_sub(1) {
            let token = &self.tokens[before];
            let is_joined = start == end || self.is(start, ". ( [");
            if token.closes() && is_joined {
                start = token.partner;
            } else if token.is(". new") || (token.kind != Kind::Sign && is_joined) {
                start = before;
            } else {
                break;
            }
        }
        start
    }

    /// What the innermost braces around this token hold, or else the whole file.
    pub fn block_around(&self, mut index: usize) -> Range<usize> {
        while let Some(before) = index.checked_sub(1) {
            let token = &self.tokens[before];
            if token.is("{") {
                return index..token.partner;
            }
            index = token.partner.min(before);
        }
        0..self.tokens.len()
    }

    /// The tokens that start within these bytes.
    pub fn covering(&self, bytes: &Range<usize>) -> Range<usize> {
        let from = |offset: usize| self.tokens.partition_point(|token| token.start < offset);
        from(bytes.start)..from(bytes.end)
    }

    /// The tokens' texts with nothing between them, so that layout, quotes and comments make no difference.
    pub fn spelled(&self, range: Range<usize>) -> String {
        self.tokens[range].iter().map(|token| token.text).collect()
    }

    /// Whether a comment lies between the first and the last of these tokens.
    pub fn has_comment(&self, range: &Range<usize>) -> bool {
        let before = |token: usize| {
            self.comments
                .partition_point(|comment| comment.start < self.tokens[token].start)
        };
        !range.is_empty() && before(range.start) < before(range.end - 1)
    }

    pub fn without_comments(&self) -> String {
        blanked(self.file.text(), &self.comments)
    }
}

/// The text with spaces for these ranges, which are in order. Offsets and line numbers stay.
pub fn blanked(text: &str, ranges: &[Range<usize>]) -> String {
    let mut kept = String::with_capacity(text.len());
    for range in ranges {
        kept.push_str(&text[kept.len()..range.start]);
        let blank = |byte| {
            if matches!(byte, b'\r' | b'\n') {
                byte as char
            } else {
                ' '
            }
        };
        kept.extend(text[range.clone()].bytes().map(blank));
    }
    kept.push_str(&text[kept.len()..]);
    kept
}

/// A Java file as its compiler reads it, where Unicode escapes make that differ. Line numbers stay.
pub fn unescaped(file: &File) -> Option<File> {
    let mut rest = file.text();
    memchr::memmem::find(rest.as_bytes(), br"\u")?;
    let mut text = String::with_capacity(rest.len());
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let digits = after.trim_start_matches('u');
        let decoded = digits
            .get(..4)
            .filter(|_| digits.len() < after.len())
            .and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
        if let Some(c) = decoded {
            text.push(if matches!(c, '\r' | '\n') {
                ESCAPED_BREAK
            } else {
                c
            });
            rest = &digits[4..];
        } else {
            let is_pair = after.starts_with('\\');
            text.push_str(if is_pair { r"\\" } else { r"\" });
            rest = &after[usize::from(is_pair)..];
        }
    }
    Some(File::new(&file.path, text + rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spaced(name: &str, text: &str) -> String {
        let file = File::new(name, text);
        let file = unescaped(&file).unwrap_or(file);
        let code = Code::read(&file, Language::of(name).unwrap_or(Language::Java));
        let texts: Vec<&str> = code.tokens.iter().map(|token| token.text).collect();
        texts.join(" ")
    }

    #[test]
    fn the_languages_are_evened_out() {
        assert_eq!(
            spaced("a.kt", "f(\"a$b/${c?.d}e\")\r\ng"),
            "f ( a + b + / + c . d + e ) ; g ;"
        );
        assert_eq!(
            spaced("a.py", "def f(a=1): g(a=f'x{b:#x}y')"),
            "def f ( a = 1 ) : g ( a : x + b + y ) ;"
        );
        assert_eq!(
            spaced("a.ts", "q(sql`a${b}c`, /[/']/)"),
            "q ( sql a , b , c , /[/']/ ) ;"
        );
        assert_eq!(spaced("A.java", r"// a \u000a \u0062();"), "b ( ) ; ;");
    }

    #[test]
    fn any_prefix_of_a_text_has_tokens_in_order() {
        let text = "é(f'''{a!r:{w}}\\é''' `${\"$é${[)}\"}` /é\\é/ /* ]} \\u00e9 #";
        for name in ["a.java", "a.kt", "a.py", "a.js"] {
            for (end, _) in text.char_indices() {
                let file = File::new(name, &text[..end]);
                let code = Code::read(&file, Language::of(name).unwrap_or(Language::Java));
                assert!(code.tokens.is_sorted_by_key(|token| token.start));
                assert_eq!(code.without_comments().len(), end);
            }
        }
    }
}
