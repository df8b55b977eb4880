//! scan-suppression-markers, where a line's meaning depends on what it stands under: scanners' ignore lists, and CI
//! steps that cannot fail. Markers in comments are the policy's other gate.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::lexed::Lexed;
use crate::formats::outline;
use crate::model::File;
use crate::pattern::Pattern;
use crate::util::globs::Globs;
use crate::util::list::List;
use crate::util::words::Words;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScanSuppressionMarkers {
    ignore_lists: Vec<IgnoreList>,
    ci_files: Globs,
    /// A line that names a security scanner.
    scanners: Pattern,
    /// A line that keeps a step or job from failing.
    soft_failures: List<Pattern>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct IgnoreList {
    files: Globs,
    /// Only under a section or table whose name holds this.
    #[serde(default)]
    section: String,
    /// The keys that hold entries, separated by spaces. With none, every line is an entry.
    #[serde(default)]
    keys: Words,
}

/// A line's key and value, when it has a key.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '='])?;
    Some((key.trim_matches([' ', '\t', '-', '"', '\'']), value))
}

impl IgnoreList {
    fn entries(&self, file: &File) -> Vec<Hit> {
        let text = |number: usize| file.line(number).text.trim();
        let parents = outline::parents(file);
        let sections = outline::nearest(&parents, |number| {
            parents[number] == 0 && text(number).contains(&self.section)
        });
        let keys = outline::nearest(&parents, |number| {
            assignment(text(number)).is_some_and(|(key, _)| self.keys.has(key))
        });
        let mut hits = Vec::new();
        for number in (1..parents.len()).filter(|number| sections[*number] > 0) {
            let values = match assignment(text(number)) {
                Some((_, value)) if keys[number] == number => value,
                _ if keys[number] > 0 || self.keys.is_empty() => text(number),
                _ => continue,
            };
            let entries = values
                .split(',')
                .map(|entry| entry.trim_matches(|c| " \t-[]{}\"'".contains(c)));
            // `!` takes a path back out of an ignore file.
            let skipping =
                entries.filter(|entry| !matches!(*entry, "" | "false") && !entry.starts_with('!'));
            hits.extend(skipping.map(|entry| Hit::new("ignore-entry").line(number).key(entry)));
        }
        hits
    }
}

impl ScanSuppressionMarkers {
    fn soft_failed_scans(&self, file: &File) -> Hits {
        let mut softened = Vec::new();
        for pattern in self.soft_failures.iter() {
            softened.extend(pattern.lines(file)?);
        }
        if softened.is_empty() {
            return Ok(Vec::new());
        }
        let parents = outline::parents(file);
        let mut scans = vec![false; parents.len()];
        for (line, _) in self.scanners.lines(file)? {
            scans[line.number] = true;
        }
        for number in (1..parents.len()).rev() {
            scans[parents[number]] |= scans[number];
        }
        let steps_and_jobs = outline::nearest(&parents, |number| {
            let text = file.line(number).text.trim_start();
            let first_word = text
                .strip_prefix("- ")
                .and_then(|item| item.split_whitespace().next());
            first_word.is_some_and(|word| word.ends_with(':') || word.starts_with('{'))
                || text.starts_with("stage(")
                || parents[number] == 0
                || file.line(parents[number]).text.trim_end() == "jobs:"
        });
        softened.retain(|(line, _)| scans[steps_and_jobs[line.number]]);
        Ok(softened
            .into_iter()
            .map(|(line, span)| Hit::new("soft-failure").line(line.number).span(span))
            .collect())
    }
}

impl Check for ScanSuppressionMarkers {
    fn meta() -> Meta {
        Meta::builtin("scan-suppression-markers", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("ignore-entry soft-failure")
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        let uncommented = File::new("", Lexed::of(file).without_comments());
        match self
            .ignore_lists
            .iter()
            .find(|list| list.files.selects_file(&file.path))
        {
            Some(list) => Ok(list.entries(&uncommented)),
            None if self.ci_files.selects_file(&file.path) => self.soft_failed_scans(&uncommented),
            None => Ok(Vec::new()),
        }
    }
}
