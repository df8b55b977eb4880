//! The `patterns` kind: a list of small line rules, each with its own prefilter, action and message.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule};
use crate::model::{File, Role, Verdict};
use crate::pattern::Pattern;
use crate::util::globs::Globs;
use crate::util::list::List;
use crate::util::yaml::Flag;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Patterns {
    rules: Vec<LineRule>,
    /// Lines that no rule applies to, such as comments.
    #[serde(default, skip_serializing_if = "List::is_empty")]
    unless: List<Pattern>,
    /// The rules find secrets: never quote a match, and look in every commit of a push or pull request.
    #[serde(default)]
    secret: Flag,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LineRule {
    id: String,
    /// One pattern, or several of which any may match.
    pattern: List<Pattern>,
    /// File globs. The default is every file in the gate's scope.
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    paths: Globs,
    /// The rule does not apply to a line that matches one of these.
    #[serde(default, skip_serializing_if = "List::is_empty")]
    unless: List<Pattern>,
    #[serde(default, skip_serializing)]
    action: Option<Verdict>,
    #[serde(default, skip_serializing)]
    message: Option<String>,
}

impl Check for Patterns {
    fn meta() -> Meta {
        Meta::new(Family::Kind, "patterns", &[Input::Files, Input::Prompt])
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
        let mut hits = Vec::new();
        for (index, rule) in self
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| rule.paths.covers_file(&file.path))
        {
            let mut matches = Vec::new();
            for pattern in rule.pattern.iter() {
                matches.extend(pattern.lines(file)?);
            }
            matches.sort_by_key(|(line, _)| line.number);
            matches.dedup_by_key(|(line, _)| line.number);
            for (line, span) in matches {
                let mut exceptions = self.unless.iter().chain(rule.unless.iter());
                if !exceptions.try_fold(false, |excepted, pattern| {
                    anyhow::Ok(excepted || pattern.is_match(line.text)?)
                })? {
                    let twin = self.rules[..index]
                        .iter()
                        .filter(|earlier| earlier.id == rule.id)
                        .count();
                    hits.push(Hit {
                        twin,
                        ..Hit::new(&rule.id).line(line.number).span(span)
                    });
                }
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
