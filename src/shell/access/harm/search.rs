//! A `find` expression as a test of one file. What depends on more than a name and a type counts as possibly true.

use std::iter::Peekable;
use std::rc::Rc;

use glob::{MatchOptions, Pattern};
use regex::Regex;

use crate::shell::Word;
use crate::util::text::{base_name, listed};

/// A longer expression is taken to select everything, as is one with a comma. That also bounds its depth.
const MAX_WORDS: usize = 400;
const TAKE_A_VALUE: &str = "-amin -anewer -atime -cmin -cnewer -ctime -mmin -mtime -newer -newermt -newerct -size -perm -user \
    -group -uid -gid -links -inum -regextype -lname -ilname -samefile -used -fstype -xtype";
const ALWAYS_TRUE: &str =
    "-true -depth -d -xdev -mount -follow -noleaf -daystart -ignore_readdir_race";

#[derive(Debug)]
enum Test {
    Name {
        glob: Pattern,
        is_of_path: bool,
        folds_case: bool,
    },
    Regex {
        regex: Regex,
        is_of_path: bool,
    },
    Shared(Rc<Test>),
    Type(String),
    Prune,
    /// Deletes, prints or runs something.
    Action,
    /// Nothing where it cannot be told.
    Constant(Option<bool>),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(Debug, Clone)]
pub struct Search {
    test: Rc<Test>,
    min_depth: usize,
    max_depth: usize,
}

/// One file as the search meets it.
#[derive(Debug, Clone, Copy)]
pub struct Entry<'p> {
    /// From the starting point as it was typed.
    pub path: &'p str,
    pub depth: usize,
    /// `f`, `d` or `l`.
    pub kind: char,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub may_select: bool,
    pub descends: bool,
}

impl Search {
    /// The starting points and the expression of `find`'s arguments.
    pub fn of_find(words: &[Word]) -> (Vec<Word>, Self) {
        let (starts, expression) = crate::shell::access::find::split(words);
        let is_read =
            expression.len() <= MAX_WORDS && expression.iter().all(|word| word.text != ",");
        let mut parser = Parser {
            words: expression.iter().filter(|_| is_read).peekable(),
            min_depth: 0,
            max_depth: usize::MAX,
            has_action: false,
        };
        let test = parser.any();
        let test = if parser.has_action {
            test
        } else {
            Test::All(vec![test, Test::Action])
        };
        (
            starts,
            Self {
                test: test.into(),
                min_depth: parser.min_depth,
                max_depth: parser.max_depth,
            },
        )
    }

    /// What has one of these names, in any case, below the starting point.
    pub fn by_names(globs: &[&str], max_depth: usize) -> Self {
        let names = globs
            .iter()
            .map(|glob| name(&Word::literal(*glob), "-iname"))
            .collect();
        Self {
            test: Test::All(vec![Test::Any(names), Test::Action]).into(),
            min_depth: 1,
            max_depth,
        }
    }

    /// Only what also has a match of this in its path, or else in its name.
    pub fn matching(&self, regex: &str, is_of_path: bool) -> Option<Self> {
        let tests = vec![
            matching(regex, is_of_path)?,
            Test::Shared(self.test.clone()),
        ];
        Some(Self {
            test: Test::All(tests).into(),
            ..self.clone()
        })
    }

    /// For the file at `below` from a starting point that was typed as `start`.
    pub fn meets_below(&self, start: &str, below: &str, kind: char) -> Outcome {
        let start = start.trim_end_matches('/');
        let (path, depth) = if below.is_empty() {
            (start.to_owned(), 0)
        } else {
            (format!("{start}/{below}"), below.split('/').count())
        };
        self.meets(Entry {
            path: &path,
            depth,
            kind,
        })
    }

    pub fn meets(&self, entry: Entry) -> Outcome {
        let mut outcome = Outcome {
            may_select: false,
            descends: entry.depth < self.max_depth,
        };
        if (self.min_depth..=self.max_depth).contains(&entry.depth) {
            self.test.run(entry, true, &mut outcome);
        }
        outcome
    }
}

impl Test {
    /// `is_sure` is whether `find` certainly gets this far.
    fn run(&self, entry: Entry, mut is_sure: bool, outcome: &mut Outcome) -> Option<bool> {
        let subject = |is_of_path| {
            if is_of_path {
                entry.path
            } else {
                base_name(entry.path)
            }
        };
        match self {
            Self::Name {
                glob,
                is_of_path,
                folds_case,
            } => {
                let options = MatchOptions {
                    case_sensitive: !folds_case,
                    ..MatchOptions::new()
                };
                Some(glob.matches_with(subject(*is_of_path), options))
            }
            Self::Regex { regex, is_of_path } => Some(regex.is_match(subject(*is_of_path))),
            Self::Shared(test) => test.run(entry, is_sure, outcome),
            Self::Type(kinds) => Some(kinds.contains(entry.kind)),
            Self::Prune => {
                outcome.descends &= !is_sure;
                Some(true)
            }
            Self::Action => {
                outcome.may_select = true;
                None
            }
            Self::Constant(value) => *value,
            Self::Not(test) => test.run(entry, is_sure, outcome).map(|value| !value),
            Self::All(tests) | Self::Any(tests) => {
                let decisive = matches!(self, Self::Any(_));
                let mut result = Some(!decisive);
                for test in tests {
                    match test.run(entry, is_sure, outcome) {
                        Some(value) if value == decisive => return Some(decisive),
                        Some(_) => {}
                        None => (is_sure, result) = (false, None),
                    }
                }
                result
            }
        }
    }
}

fn matching(regex: &str, is_of_path: bool) -> Option<Test> {
    let regex = regex::RegexBuilder::new(regex)
        .size_limit(1 << 16)
        .build()
        .ok()?;
    Some(Test::Regex { regex, is_of_path })
}

/// A group's brackets and bars are taken for operators with or without a backslash, as `-regextype` may have them.
fn whole_path(regex: &Word, test: &str) -> Option<Test> {
    let case = if test == "-iregex" { "(?i)" } else { "" };
    let extended = regex
        .text
        .replace("\\(", "(")
        .replace("\\)", ")")
        .replace("\\|", "|");
    (regex.is_literal() && !extended.contains('{'))
        .then(|| matching(&format!("{case}^(?:{extended})$"), true))?
}

fn name(glob: &Word, test: &str) -> Test {
    let mut single_stars: Vec<char> = glob.text.chars().collect();
    single_stars.dedup_by(|a, b| *a == '*' && *b == '*');
    match Pattern::new(&String::from_iter(single_stars).replace("[^", "[!")) {
        Ok(pattern) if glob.is_literal() && !glob.text.contains("[:") => Test::Name {
            glob: pattern,
            is_of_path: !listed("-name -iname", test),
            folds_case: test.starts_with("-i"),
        },
        _ => Test::Constant(None),
    }
}

struct Parser<I: Iterator> {
    words: Peekable<I>,
    min_depth: usize,
    max_depth: usize,
    has_action: bool,
}

impl<'w, I: Iterator<Item = &'w Word>> Parser<I> {
    fn takes(&mut self, spellings: &str) -> bool {
        self.words
            .next_if(|word| listed(spellings, &word.text))
            .is_some()
    }

    fn any(&mut self) -> Test {
        let mut choices = vec![self.all()];
        while self.takes("-o -or") {
            choices.push(self.all());
        }
        Test::Any(choices)
    }

    fn all(&mut self) -> Test {
        let mut tests = Vec::new();
        while self
            .words
            .peek()
            .is_some_and(|word| !listed("-o -or )", &word.text))
        {
            tests.push(self.one());
        }
        Test::All(tests)
    }

    fn one(&mut self) -> Test {
        let word = self.words.next().map_or("", |word| word.text.as_str());
        match word {
            "!" | "-not" => Test::Not(self.one().into()),
            "(" => {
                let group = self.any();
                self.takes(")");
                group
            }
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-iwholename" => self
                .words
                .next()
                .map_or(Test::Constant(None), |glob| name(glob, word)),
            "-regex" | "-iregex" => {
                let regex = self.words.next().and_then(|regex| whole_path(regex, word));
                regex.unwrap_or(Test::Constant(None))
            }
            "-type" => self
                .words
                .next()
                .filter(|kinds| kinds.is_literal())
                .map_or(Test::Constant(None), |kinds| Test::Type(kinds.text.clone())),
            "-mindepth" | "-maxdepth" => {
                let depth = self.words.next().and_then(|depth| depth.text.parse().ok());
                let bound = if word == "-mindepth" {
                    &mut self.min_depth
                } else {
                    &mut self.max_depth
                };
                *bound = depth.unwrap_or(*bound);
                Test::Constant(Some(true))
            }
            "-prune" => Test::Prune,
            // What is empty holds no work.
            "-empty" | "-false" => Test::Constant(Some(false)),
            "-delete" | "-print" | "-print0" | "-printf" | "-exec" | "-execdir" | "-ok"
            | "-okdir" => {
                if word == "-printf" {
                    self.words.next();
                } else if !listed("-delete -print -print0", word) {
                    self.words.find(|word| listed("; +", &word.text));
                }
                self.has_action = true;
                Test::Action
            }
            _ if listed(ALWAYS_TRUE, word) || listed("-a -and", word) => Test::Constant(Some(true)),
            _ => {
                self.words.next_if(|_| listed(TAKE_A_VALUE, word));
                Test::Constant(None)
            }
        }
    }
}
