//! Finds shapes among one file's tokens, each from the rarest of its words.

use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::shape::{Element, Names, Test, fits, parse};
use super::tokens::{Code, Kind, Token};

/// The work that one file may take, so that time stays linear whatever is in it.
const STEPS_PER_TOKEN: usize = 1000;
const STEPS_FOR_ANY_FILE: usize = 5_000_000;

/// One match. All numbers are indices of tokens.
#[derive(Debug, Clone, Default)]
pub struct Found<'f> {
    pub range: Range<usize>,
    /// The token to report: the one after `^`, or else the first.
    pub mark: usize,
    /// What `$X` or `$XS` took, or else the whole match.
    pub subject: Range<usize>,
    /// What `$a` and `$b` took.
    pub words: [Option<&'f str>; 2],
}

/// The matches of some shapes, to ask about by position. One that took a word as `$a` answers only for that word.
pub struct Places<'f>(HashMap<Option<&'f str>, Vec<Range<usize>>>);

impl<'f> Places<'f> {
    pub fn of(found: Vec<Found<'f>>) -> Self {
        let mut by_word: HashMap<_, Vec<Range<usize>>> = HashMap::new();
        for Found { range, words, .. } in found {
            // Each end is the furthest so far, which lets `cover` look at one entry.
            let ranges = by_word.entry(words[0]).or_default();
            let furthest = ranges.last().map_or(0, |last| last.end);
            ranges.push(range.start..range.end.max(furthest));
        }
        Self(by_word)
    }

    fn last_before(
        &self,
        end: usize,
        word: Option<&'f str>,
    ) -> impl Iterator<Item = &Range<usize>> {
        [None, word].into_iter().filter_map(move |word| {
            let ranges = self.0.get(&word)?;
            ranges[..ranges.partition_point(|range| range.start < end)].last()
        })
    }

    pub fn start_in(&self, within: &Range<usize>, word: Option<&'f str>) -> bool {
        self.last_before(within.end, word)
            .any(|range| range.start >= within.start)
    }

    pub fn cover(&self, index: usize, word: Option<&'f str>) -> bool {
        self.last_before(index + 1, word)
            .any(|range| range.end > index)
    }
}

/// One file, indexed for finding shapes in it.
pub struct Search<'f> {
    pub code: &'f Code<'f>,
    names: &'f Names,
    positions: HashMap<&'f str, Vec<usize>>,
    declared: BTreeMap<&'f str, OnceCell<HashSet<&'f str>>>,
    /// Set while a name's own shapes run, in which no name's declarations count.
    is_declaring: Cell<bool>,
    steps_left: Cell<usize>,
}

impl<'f> Search<'f> {
    pub fn new(code: &'f Code<'f>, names: &'f Names) -> Self {
        let mut positions: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, token) in code.tokens.iter().enumerate() {
            if token.kind != Kind::Text {
                positions.entry(token.text).or_default().push(index);
            }
        }
        Self {
            code,
            names,
            positions,
            declared: names
                .keys()
                .map(|name| (name.as_str(), OnceCell::new()))
                .collect(),
            is_declaring: Cell::new(false),
            steps_left: Cell::new(STEPS_FOR_ANY_FILE + STEPS_PER_TOKEN * code.tokens.len()),
        }
    }

    /// Counts work. Once that gives `false`, no answer about this file is complete.
    pub fn spend(&self, steps: usize) -> bool {
        self.steps_left
            .set(self.steps_left.get().saturating_sub(steps));
        self.steps_left.get() > 0
    }

    pub fn positions(&self, word: &str) -> &[usize] {
        self.positions.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn places(&self, shapes: &[String]) -> Places<'f> {
        Places::of(self.find(shapes))
    }

    pub fn has(&self, shapes: &[String]) -> bool {
        shapes.chunks(1).any(|shape| !self.find(shape).is_empty())
    }

    /// The shortest match of each shape from each token, in order. A shape that `validate` refuses finds nothing.
    pub fn find(&self, shapes: &[String]) -> Vec<Found<'f>> {
        let mut all = Vec::new();
        for elements in shapes
            .iter()
            .filter_map(|shape| parse(shape, self.names).ok())
        {
            for start in self.starts(&elements) {
                let mut found = Found {
                    range: start..start,
                    mark: start,
                    ..Found::default()
                };
                if self.matches(&elements, start, &mut found) {
                    found.mark = found.mark.min(self.code.tokens.len() - 1);
                    if found.subject == (0..0) {
                        found.subject = found.range.clone();
                    }
                    all.push(found);
                }
            }
        }
        all.sort_by_key(|found| found.range.start);
        all
    }

    /// Where a match could start, going by the rarest plain word at a known distance from there.
    fn starts(&self, elements: &[Element]) -> Vec<usize> {
        let (mut distance, mut rarest) = (Some(0), None);
        for element in elements {
            match element {
                Element::One(tests) => {
                    let lists = tests.iter().map(|test| match test {
                        Test::Exact(word) => Some(self.positions(word)),
                        _ => None,
                    });
                    if let Some(lists) = lists.collect::<Option<Vec<_>>>() {
                        let count: usize = lists.iter().map(|list| list.len()).sum();
                        if count == 0 {
                            return Vec::new();
                        }
                        let is_rarer = rarest.as_ref().is_none_or(|(least, _, _)| count < *least);
                        if let Some(distance) = distance.filter(|_| is_rarer) {
                            rarest = Some((count, distance, lists));
                        }
                    }
                    distance = distance.map(|tokens| tokens + 1);
                }
                Element::Variable(_) => distance = distance.map(|tokens| tokens + 1),
                Element::Look(..) | Element::Mark => {}
                _ => distance = None,
            }
        }
        let Some((_, distance, lists)) = rarest else {
            return (0..self.code.tokens.len()).collect();
        };
        let anchors = lists.into_iter().flatten();
        anchors
            .filter_map(|index| index.checked_sub(distance))
            .collect()
    }

    fn matches(&self, elements: &[Element], mut at: usize, found: &mut Found<'f>) -> bool {
        let code = self.code;
        if !self.spend(1) {
            return false;
        }
        for (index, element) in elements.iter().enumerate() {
            match element {
                Element::One(tests) if self.passes(tests, at) => at += 1,
                Element::Optional(tests) => at += usize::from(self.passes(tests, at)),
                Element::Look(back, wanted, tests)
                    if self.passes(tests, at.wrapping_sub(*back)) == *wanted => {}
                Element::Group(opener) if code.is(at, opener) => at = code.after(at),
                Element::One(_) | Element::Look(..) | Element::Group(_) => return false,
                Element::Mark => found.mark = at,
                Element::Variable(slot) => match code.tokens.get(at) {
                    Some(Token {
                        kind: Kind::Word,
                        text,
                        ..
                    }) if found.words[*slot].get_or_insert(text) == text => at += 1,
                    _ => return false,
                },
                Element::Expression(stops, is_subject) => {
                    let end = code.end_of(at, stops);
                    if end <= at || !self.spend((end - at) / 8) {
                        return false;
                    }
                    if *is_subject {
                        found.subject = at..end;
                    }
                    at = end;
                }
                Element::Run | Element::DeepRun => {
                    let is_deep = matches!(element, Element::DeepRun);
                    return self.skips(is_deep, &elements[index + 1..], at, found);
                }
            }
        }
        found.range.end = at;
        true
    }

    /// Tries the rest of a shape from each later token of this statement or, when deep, from anywhere in this group.
    fn skips(&self, is_deep: bool, rest: &[Element], mut at: usize, found: &mut Found<'f>) -> bool {
        let (words, mut inner_end) = (found.words, 0);
        while let Some(token) = self.code.tokens.get(at).filter(|_| self.spend(0)) {
            if self.matches(rest, at, found) {
                return true;
            }
            found.words = words;
            if (token.closes() && at >= inner_end) || (!is_deep && token.is(";")) {
                break;
            }
            inner_end = inner_end.max(self.code.after(at));
            at = if is_deep { at + 1 } else { inner_end };
        }
        false
    }

    fn passes(&self, tests: &[Test], index: usize) -> bool {
        let Some(&Token { kind, text, .. }) = self.code.tokens.get(index) else {
            return false;
        };
        let number = || {
            text.trim_end_matches(['l', 'L'])
                .replace('_', "")
                .parse::<u64>()
        };
        tests.iter().any(|test| match (test, kind) {
            (Test::Exact(wanted), _) => *wanted == text && kind != Kind::Text,
            (Test::Word(glob), Kind::Word) | (Test::Number(glob), Kind::Number) => {
                fits(glob, text, false)
            }
            (Test::WordInAnyCase(glob), Kind::Word) | (Test::Text(glob), Kind::Text) => {
                fits(glob, text, true)
            }
            (Test::Below(limit), Kind::Number) => number().is_ok_and(|number| number < *limit),
            (Test::AtLeast(limit), Kind::Number) => number().is_ok_and(|number| number >= *limit),
            (Test::Upper, Kind::Word) => !text.contains(char::is_lowercase),
            (Test::Lower, Kind::Word) => {
                text.trim_start_matches('_').starts_with(char::is_lowercase)
            }
            (Test::WordLike(pattern), Kind::Word) | (Test::TextLike(pattern), Kind::Text) => {
                pattern
                    .is_match(text)
                    .unwrap_or_else(|_| self.spend(usize::MAX))
            }
            (Test::Declared(name), Kind::Word) => self.is_declared(name, text),
            _ => false,
        })
    }

    fn is_declared(&self, name: &str, word: &str) -> bool {
        let declare = || {
            let words = |shapes| {
                self.find(shapes)
                    .into_iter()
                    .filter_map(|found| found.words[0])
            };
            self.is_declaring.set(true);
            let mut declared: HashSet<&str> = words(&self.names[name].declared).collect();
            if !declared.is_empty() {
                words(&self.names[name].unless).for_each(|word| _ = declared.remove(word));
            }
            self.is_declaring.set(false);
            declared
        };
        !self.is_declaring.get() && self.declared[name].get_or_init(declare).contains(word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::File;
    use crate::syntax::shape::validate;
    use crate::syntax::tokens::Language;

    fn subjects(shape: &str, text: &str) -> Vec<String> {
        let (file, names) = (File::new("A.java", text), Names::new());
        let code = Code::read(&file, Language::Java);
        let found = Search::new(&code, &names).find(&[shape.to_owned()]);
        found
            .into_iter()
            .map(|found| code.spelled(found.subject))
            .collect()
    }

    #[test]
    fn shapes_follow_brackets_and_never_read_strings_or_comments_as_code() {
        assert_eq!(
            subjects("f ( _ , $X", "f(g(1, 2), h(3), 4); \"f(1, 2)\"; // f(1, 2)"),
            ["h(3)"]
        );
        assert_eq!(
            subjects("(?<!.) $a = $a ;", "a = b; this.c = c; d = d;"),
            ["d=d;"]
        );
        assert_eq!(
            subjects(
                "if ( ... ) { *** g $X",
                "if (a) { { g(1); } } if (b) {} g(2);"
            ),
            ["(1)"]
        );
        assert_eq!(
            subjects("f ( #<2048|\"des*\"", "f(2_048); f(1024L); f(\"DESede\")"),
            ["f(1024L", "f(DESede"]
        );
    }

    #[test]
    fn a_faulty_shape_is_refused() {
        for shape in ["", "a||b", "$unknown", "#<x"] {
            assert!(
                validate([&shape.to_owned()], &Names::new()).is_err(),
                "{shape}"
            );
        }
    }
}
