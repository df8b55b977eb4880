//! block-test-skips: no test is newly skipped, focused or expected to fail, in its own file or in the runner's settings.

mod conditions;
mod python;

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::conditions::Runs;
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::lexed::Lexed;
use crate::formats::outline;
use crate::formats::source::closing;
use crate::model::{File, Verdict};
use crate::pattern::Pattern;
use crate::util::globs::Globs;
use crate::util::list::List;
use crate::util::text::{self, listed};
use crate::util::words::Words;

/// Words that declare a function or a class, and calls that declare a test or a group of them.
const DECLARATIONS: &str = "def fn func fun function void class Task";
const TEST_CALLS: &str =
    "it test describe context specify scenario example xit fit xtest xdescribe fdescribe";
/// How much of a line goes into a key, which keeps a minified file from being hashed once a hit.
const KEY_CHARACTERS: usize = 400;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlockTestSkips {
    /// Full dotted names, separated by spaces.
    python_names: Words,
    /// Matched against code alone, without comments or the text of strings.
    markers: Vec<Scoped>,
    /// Options of a test runner. Each match is one exclusion.
    options: Vec<Scoped>,
    /// What opens a list, with its bracket. Each string in the list is one exclusion.
    lists: Vec<Scoped>,
    harmless_entries: List<String>,
    conditions: conditions::Conditions,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Scoped {
    files: Globs,
    pattern: List<Pattern>,
    /// Lines on which a match does not count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unless: Option<Pattern>,
}

/// Where the patterns for this file match its `view`, which is made only if the file as it stands has a match.
fn find<'f>(
    scoped: &[Scoped],
    file: &'f File,
    view: fn(&Lexed<'f>) -> String,
) -> Result<Vec<Range<usize>>> {
    let (mut found, mut viewed) = (Vec::new(), None);
    for scoped in scoped
        .iter()
        .filter(|scoped| scoped.files.selects_file(&file.path))
    {
        for pattern in scoped.pattern.iter() {
            if !pattern.is_match(file.text())? {
                continue;
            }
            let viewed: &File = viewed.get_or_insert_with(|| File::new("", view(&Lexed::of(file))));
            let excepted = scoped
                .unless
                .as_ref()
                .map(|unless| unless.lines(viewed))
                .transpose()?
                .unwrap_or_default();
            for whole in pattern
                .captures(viewed.text())?
                .into_iter()
                .filter_map(|groups| groups.into_iter().next()?)
            {
                let start = whole.end - viewed.text()[whole.clone()].trim_start().len();
                if excepted
                    .binary_search_by_key(&file.line_at(start).number, |(line, _)| line.number)
                    .is_err()
                {
                    found.push(start..whole.end);
                }
            }
        }
    }
    Ok(found)
}

/// The name of the test, function or class that a line declares.
fn declared(line: &str) -> Option<&str> {
    let line = line.trim();
    let head = line.split('(').next().unwrap_or(line);
    if listed(TEST_CALLS, line.split(['(', '.', ' ']).next()?) {
        line.split(['"', '\'', '`']).nth(1)
    } else {
        head.split_whitespace()
            .any(|word| listed(DECLARATIONS, word))
            .then(|| head.split_whitespace().last())?
    }
}

impl BlockTestSkips {
    /// A skip is the same one only while it stays on the same test: the one it annotates, or else the one it is inside.
    /// `marked` gives the offset of a marker by its line.
    fn skips(&self, file: &File, marked: &BTreeMap<usize, usize>) -> Hits {
        let lexed = Lexed::of(file);
        let (code, bare) = (
            File::new("", lexed.without_comments()),
            File::new("", lexed.code()),
        );
        let names: Vec<Option<&str>> = std::iter::once(None)
            .chain(code.lines().map(|line| declared(line.text)))
            .collect();
        let declarations: Vec<usize> = (0..names.len())
            .filter(|number| names[*number].is_some())
            .collect();
        let parents = outline::parents(&code);
        let enclosing = outline::nearest(&parents, |number| names[number].is_some());
        let hit = |(&number, &offset): (&usize, &usize)| {
            let line = code.line(number).text.trim();
            let annotated =
                declarations.get(declarations.partition_point(|declaration| *declaration < number));
            let test = annotated
                .filter(|_| line.starts_with(['@', '#', '[']))
                .unwrap_or(&enclosing[number]);
            let name = text::clip(names[*test].unwrap_or_default(), KEY_CHARACTERS);
            let hit = match self.conditions.of_skip(&code, &bare, &parents, offset)? {
                Runs::Never => Hit::new("skipped-test"),
                Runs::Sometimes => Hit::new("conditional-skip"),
                Runs::WhereItCan => Hit::new("conditional-skip").at_most(Verdict::Warn),
            };
            Ok(hit.line(number).key(format!(
                "{name}\n{}",
                text::one_line(file.line(number).text)
            )))
        };
        marked.iter().map(hit).collect()
    }

    /// The text of each thing that the runner's settings leave out.
    fn exclusions(&self, file: &File) -> Result<Vec<Range<usize>>> {
        let mut found = find(&self.options, file, Lexed::without_comments)?;
        let openers = find(&self.lists, file, Lexed::without_comments)?;
        if openers.is_empty() {
            return Ok(found);
        }
        let lexed = Lexed::of(file);
        let (code, mut end) = (lexed.code(), 0);
        for opener in openers {
            // A list within another has been read already, and one within a string is only text.
            if opener.end <= end || code[..opener.end].ends_with(' ') {
                continue;
            }
            end = closing(&code, opener.end);
            let after = &lexed.strings[lexed
                .strings
                .partition_point(|string| string.start < opener.end)..];
            let entries = after
                .iter()
                .take_while(|string| string.start < end)
                .cloned();
            found.extend(
                entries.filter(|entry| !self.harmless_entries.has(&file.text()[entry.clone()])),
            );
        }
        Ok(found)
    }
}

impl Check for BlockTestSkips {
    fn meta() -> Meta {
        Meta::builtin("block-test-skips", &[Input::Files]).params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        [
            Rule::all("skipped-test excluded-tests"),
            Rule::since(2, "conditional-skip"),
        ]
        .concat()
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        let mut marked: Vec<usize> = find(&self.markers, file, Lexed::code)?
            .iter()
            .map(|at| at.start)
            .collect();
        marked.extend(python::skips(file, &self.python_names));
        marked.sort_unstable();
        let marked: BTreeMap<usize, usize> = marked
            .into_iter()
            .rev()
            .map(|offset| (file.line_at(offset).number, offset))
            .collect();
        let mut hits = if marked.is_empty() {
            Vec::new()
        } else {
            self.skips(file, &marked)?
        };
        hits.extend(self.exclusions(file)?.into_iter().map(|at| {
            let words = file.text()[at.clone()].replace(['=', ',', '[', '"', '\''], " ");
            Hit::new("excluded-tests")
                .line(file.line_at(at.start).number)
                .key(text::one_line(&words))
        }));
        Ok(hits)
    }
}
