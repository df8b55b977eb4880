//! A word after quote removal, with its unknown parts kept apart from its literal ones.

use std::ops::Range;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Word {
    /// An unknown variable stands as `$NAME` and a substitution as `$(...)`. What the line itself sets is filled in.
    pub text: String,
    /// The parts of `text` that only running the line would tell.
    pub expansions: Vec<Expansion>,
    /// It holds an unquoted `*`, `?` or `[`.
    pub is_glob: bool,
    /// Some of the text was filled in from a variable or from a substitution such as `$(echo x)`.
    pub was_expanded: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expansion {
    pub span: Range<usize>,
    pub source: Source,
}

/// Ranges index `CommandLine::commands`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    Variable(String),
    /// `$( )` or backticks.
    Output(Range<usize>),
    /// `<( )` or `>( )`.
    Process(Range<usize>),
    /// Arithmetic, or a parameter with an operator.
    Other,
}

impl Word {
    pub fn literal(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// The unknown value of this variable.
    pub fn variable(name: &str) -> Self {
        Self::unknown(format!("${name}"), Source::Variable(name.into()))
    }

    pub fn unknown(shown: String, source: Source) -> Self {
        Self {
            expansions: vec![Expansion {
                span: 0..shown.len(),
                source,
            }],
            text: shown,
            ..Self::default()
        }
    }

    pub fn is_literal(&self) -> bool {
        self.expansions.is_empty()
    }

    /// The source of a word that is one expansion and nothing else.
    pub fn sole_expansion(&self) -> Option<&Source> {
        self.expansions
            .first()
            .filter(|only| only.span == (0..self.text.len()))
            .map(|only| &only.source)
    }

    /// The stretches of literal text between the expansions.
    pub fn literal_parts(&self) -> impl Iterator<Item = &str> {
        let starts =
            std::iter::once(0).chain(self.expansions.iter().map(|expansion| expansion.span.end));
        let ends = self
            .expansions
            .iter()
            .map(|expansion| expansion.span.start)
            .chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| &self.text[start..end])
    }

    /// The part of the word at these byte offsets of its text.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let first = self
            .expansions
            .partition_point(|expansion| expansion.span.end <= range.start);
        let overlapping = self.expansions[first..]
            .iter()
            .take_while(|expansion| expansion.span.start < range.end);
        let expansions = overlapping.map(|expansion| Expansion {
            span: expansion.span.start.saturating_sub(range.start)
                ..expansion.span.end.min(range.end) - range.start,
            source: expansion.source.clone(),
        });
        Self {
            expansions: expansions.collect(),
            text: self.text[range].to_owned(),
            ..*self
        }
    }

    pub fn strip_prefix(&self, prefix: &str) -> Option<Self> {
        self.text
            .starts_with(prefix)
            .then(|| self.slice(prefix.len()..self.text.len()))
    }

    /// `name=value`, split at the first `separator`.
    pub fn split_once(&self, separator: char) -> Option<(&str, Self)> {
        let (name, value) = self.text.split_once(separator)?;
        Some((
            name,
            self.slice(self.text.len() - value.len()..self.text.len()),
        ))
    }

    pub fn push(&mut self, other: &Self) {
        let offset = self.text.len();
        self.expansions
            .extend(other.expansions.iter().map(|expansion| Expansion {
                span: expansion.span.start + offset..expansion.span.end + offset,
                source: expansion.source.clone(),
            }));
        self.text.push_str(&other.text);
        self.is_glob |= other.is_glob;
        self.was_expanded |= other.was_expanded;
    }

    /// The words with a space between each two, as `eval` and `ssh` join them.
    pub fn joined(words: &[Self]) -> Self {
        let mut all = Self::default();
        for (index, word) in words.iter().enumerate() {
            all.text.push_str(if index == 0 { "" } else { " " });
            all.push(word);
        }
        all
    }
}
