//! The `patterns` kind: a list of small line rules, each with its own prefilter, action and message.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule};
use crate::formats::outline;
use crate::formats::source::{self, InlineTests};
use crate::model::{File, Line, Role, Verdict};
use crate::pattern::Pattern;
use crate::util::globs::Globs;
use crate::util::lazy::Lazy;
use crate::util::list::List;
use crate::util::yaml::Flag;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Patterns {
    rules: Vec<LineRule>,
    /// Lines that no rule applies to, such as comments.
    #[serde(default, skip_serializing_if = "List::is_empty")]
    unless: Lazy<List<Pattern>>,
    /// File globs for text that nothing runs, where every rule only warns. Rust's inline tests count as below `tests/`.
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    only_warns_in: Globs,
    /// The rules find secrets: never quote a match, and look in every commit of a push or pull request.
    #[serde(default)]
    secret: Flag,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LineRule {
    id: String,
    /// One pattern, or several of which any may match.
    pattern: Lazy<List<Pattern>>,
    /// File globs. The default is every file in the gate's scope.
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    paths: Globs,
    /// The rule does not apply to a line that matches one of these.
    #[serde(default, skip_serializing_if = "List::is_empty")]
    unless: Lazy<List<Pattern>>,
    /// Nor where a line that matches this stands beside it, or beside a line that it is indented under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unless_in_scope: Option<Lazy<Pattern>>,
    /// Nor where the first group of `pattern` takes a name that the first group of this takes anywhere in the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unless_defined: Option<Lazy<Pattern>>,
    /// The parts of a line that say what a finding is about. Editing an old finding only warns while they stay the same.
    #[serde(default, skip_serializing_if = "List::is_empty")]
    subject: Lazy<List<Pattern>>,
    #[serde(default, skip_serializing)]
    action: Option<Verdict>,
    #[serde(default, skip_serializing)]
    message: Option<String>,
}

/// For each match in the line, the text of the first group that takes part.
fn names<'l>(pattern: &Pattern, line: &'l str) -> Result<Vec<Option<&'l str>>> {
    let matches = pattern.captures(line)?.into_iter();
    Ok(matches
        .map(|groups| Some(&line[groups.into_iter().skip(1).flatten().next()?]))
        .collect())
}

impl LineRule {
    /// Each line that the rule applies to, with the place of its match.
    fn matches<'f>(
        &self,
        file: &'f File,
        for_all: &Lazy<List<Pattern>>,
    ) -> Result<Vec<(Line<'f>, Range<usize>)>> {
        let mut found = Vec::new();
        for pattern in self.pattern.iter() {
            found.extend(pattern.lines(file)?);
        }
        found.sort_by_key(|(line, _)| line.number);
        found.dedup_by_key(|(line, _)| line.number);
        let mut kept = Vec::new();
        'lines: for (line, span) in found {
            for exception in for_all.iter().chain(self.unless.iter()) {
                if exception.is_match(line.text)? {
                    continue 'lines;
                }
            }
            kept.push((line, span));
        }
        if let Some(excuse) = self.unless_in_scope.as_ref().filter(|_| !kept.is_empty()) {
            let parents = outline::parents(file);
            let blocks: HashSet<usize> = excuse
                .lines(file)?
                .iter()
                .map(|(line, _)| parents[line.number])
                .collect();
            let excused = outline::nearest(&parents, |number| blocks.contains(&parents[number]));
            kept.retain(|(line, _)| excused[line.number] == 0);
        }
        if let Some(definition) = self.unless_defined.as_ref().filter(|_| !kept.is_empty()) {
            let mut defined = HashSet::new();
            for (line, _) in definition.lines(file)? {
                defined.extend(names(definition, line.text)?.into_iter().flatten());
            }
            for (line, span) in std::mem::take(&mut kept) {
                let mut used = Vec::new();
                for pattern in self.pattern.iter() {
                    used.extend(names(pattern, line.text)?);
                }
                if !used
                    .iter()
                    .all(|name| name.is_some_and(|name| defined.contains(name)))
                {
                    kept.push((line, span));
                }
            }
        }
        Ok(kept)
    }

    /// The words of the match and of what `subject` finds. Nothing where it finds nothing.
    fn subject_of(&self, line: &str, matched: Range<usize>) -> Result<Option<String>> {
        let spans = self.subject.spans(line)?;
        let parts = spans
            .iter()
            .cloned()
            .chain([matched])
            .flat_map(|span| source::words(&line[span]));
        Ok((!spans.is_empty()).then(|| parts.collect::<Vec<_>>().join(" ")))
    }
}

impl Check for Patterns {
    fn meta() -> Meta {
        Meta::new(Family::Kind, "patterns", &[Input::Files, Input::Prompt]).params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        self.rules
            .iter()
            .map(|rule| Rule {
                action: rule.action,
                message: rule.message.clone(),
                ..Rule::named(&rule.id)
            })
            .collect()
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        let (mut hits, tests) = (Vec::new(), LazyCell::new(|| InlineTests::of(file)));
        let only_warns = |line: usize| {
            self.only_warns_in.selects_file(&file.path)
                || (self
                    .only_warns_in
                    .selects_file(&format!("tests/{}", file.name()))
                    && tests.hold(line))
        };
        for (index, rule) in self
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| rule.paths.covers_file(&file.path))
        {
            for (line, span) in rule.matches(file, &self.unless)? {
                let twin = self.rules[..index]
                    .iter()
                    .filter(|earlier| earlier.id == rule.id)
                    .count();
                hits.push(Hit {
                    twin,
                    subject: rule.subject_of(line.text, span.clone())?,
                    at_most: only_warns(line.number).then_some(Verdict::Warn),
                    ..Hit::new(&rule.id).line(line.number).span(span)
                });
            }
        }
        Ok(hits)
    }

    fn text(&self, _: Role, prompt: &str, cx: &Context) -> Hits {
        self.file(&File::new("", prompt), cx)
    }

    fn finds_secrets(&self) -> bool {
        self.secret.0
    }

    fn validate(&self) -> Result<()> {
        for rule in &self.rules {
            anyhow::ensure!(
                !rule.pattern.is_empty(),
                "rule `{}` has no `pattern`",
                rule.id
            );
        }
        super::ensure_named_rules(self.rules.iter().map(|rule| &rule.id))
    }
}
