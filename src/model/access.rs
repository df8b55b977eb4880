//! What a command or a tool does to one path or URL.

use super::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    Append,
    /// Removed, or moved away.
    Delete,
    /// Created empty, or given another owner, mode or time.
    Touch,
    /// The path is a URL that a tool fetches.
    Fetch,
}

/// How much of a folder an access takes in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reach {
    Itself,
    /// All that lies below it too.
    Tree,
    /// What `find` selects below it by these globs.
    Named(Vec<String>),
}

/// What a search looks for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Search {
    /// A regular expression, which may not compile. It starts with `(?i)` where case may be ignored.
    pub pattern: String,
    /// It looks only in files that match one of these, which hold no braces. With none, it looks in all.
    pub globs: Vec<String>,
    /// Its output holds the lines that match, rather than only names or counts.
    pub shows_lines: bool,
}

#[derive(Debug, Clone)]
pub struct Access {
    pub how: Use,
    /// As typed.
    pub word: Word,
    /// As `Command::path` resolves it.
    pub path: String,
    pub reach: Reach,
    /// For a file that lands in a folder under the name it had, the path that it comes from.
    pub source: Option<String>,
    /// For a read by an agent's search tool, whose `reach` is `Tree`.
    pub search: Option<Search>,
}

impl Access {
    pub fn reading(word: Word, path: String) -> Self {
        Self {
            how: Use::Read,
            word,
            path,
            reach: Reach::Itself,
            source: None,
            search: None,
        }
    }

    pub fn changes(&self) -> bool {
        !matches!(self.how, Use::Read | Use::Fetch)
    }

    /// Whether it puts content in the file.
    pub fn fills(&self) -> bool {
        matches!(self.how, Use::Write | Use::Append)
    }
}
