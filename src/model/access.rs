//! What a command or a tool does to one path or URL.

use super::Word;

const MAX_GLOBS: usize = 256;
const MAX_GLOB_BYTES: usize = 4096;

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
    /// A match may run over several lines.
    pub spans_lines: bool,
    /// How many lines before and after a match are shown too.
    pub context: (usize, usize),
    /// The files to look in and, with a `!`, those to leave out. They hold no braces.
    pub globs: Vec<String>,
    /// ripgrep's names for kinds of file, such as `py`.
    pub types: Vec<String>,
    /// Its output holds the lines that match, rather than only names or counts.
    pub shows_lines: bool,
}

impl Search {
    /// `*.{ts,js} *.md` is three globs.
    pub fn globs_in(text: &str) -> Vec<String> {
        let mut pending: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
        let mut globs = Vec::new();
        while let Some(glob) = pending.pop() {
            if pending.len() + globs.len() > MAX_GLOBS || glob.len() > MAX_GLOB_BYTES {
                return vec!["*".into()];
            }
            let innermost = glob.split_once('}').and_then(|(start, after)| {
                let (before, choices) = start.rsplit_once('{')?;
                Some((before, choices, after))
            });
            match innermost {
                Some((before, choices, after)) => {
                    pending.extend(choices.split(',').map(|it| [before, it, after].concat()));
                }
                None => globs.extend(glob.rsplit(',').map(str::to_owned)),
            }
        }
        globs.retain(|glob| !glob.is_empty());
        globs.reverse();
        globs
    }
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
