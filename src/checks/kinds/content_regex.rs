//! The `content_regex` kind: one pattern for lines and one for paths.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule};
use crate::model::{Change, File, Role, ToolCall};
use crate::pattern::Pattern;

/// Python's `splitlines` ends a line at these too, and `^` and `$` in existing policies rely on it.
const OTHER_LINE_ENDS: [char; 8] = [
    '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}',
];
const RULE: &str = "content-pattern";

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Scan {
    #[default]
    AddedLines,
    StagedBlob,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ContentRegex {
    content_pattern: Pattern,
    #[serde(default)]
    scan: Scan,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    forbidden_path_regex: Option<Pattern>,
    /// Git's letters for the kinds of change to judge. The default is all but deletions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    diff_filter: Option<String>,
}

impl ContentRegex {
    fn matching_lines(&self, file: &File) -> Hits {
        let mut hits = Vec::new();
        for line in self.content_pattern.candidates(file) {
            let mut offset = 0;
            for part in line.text.split_inclusive(OTHER_LINE_ENDS) {
                if let Some(span) = self
                    .content_pattern
                    .find(part.trim_end_matches(OTHER_LINE_ENDS))?
                {
                    hits.push(
                        Hit::new(RULE)
                            .line(line.number)
                            .span(offset + span.start..offset + span.end),
                    );
                    break;
                }
                offset += part.len();
            }
        }
        Ok(hits)
    }

    fn matching_text(&self, text: &str, detail: &str) -> Hits {
        Ok(self
            .content_pattern
            .is_match(text)?
            .then(|| Hit::new(RULE).detail(detail))
            .into_iter()
            .collect())
    }
}

impl Check for ContentRegex {
    fn meta() -> Meta {
        Meta::new(
            Family::Kind,
            "content_regex",
            &[Input::Files, Input::ToolCall, Input::Prompt],
        )
    }

    fn rules(&self) -> Vec<Rule> {
        let of_paths = self
            .forbidden_path_regex
            .as_ref()
            .map(|_| Rule::named("forbidden-path"));
        std::iter::once(Rule::named(RULE)).chain(of_paths).collect()
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        let hits = self.matching_lines(file)?;
        Ok(if self.scan == Scan::StagedBlob {
            hits.into_iter().map(Hit::always_new).collect()
        } else {
            hits
        })
    }

    fn change(&self, change: &Change, _: &Context) -> Hits {
        let forbidden = self
            .forbidden_path_regex
            .as_ref()
            .map(|pattern| pattern.is_match(change.path()))
            .transpose()?;
        Ok(forbidden
            .filter(|forbidden| *forbidden)
            .map(|_| Hit::new("forbidden-path"))
            .into_iter()
            .collect())
    }

    fn wants(&self, change: &Change) -> bool {
        let status = change.status();
        self.diff_filter.as_deref().map_or(status != 'D', |filter| {
            !filter.contains(status.to_ascii_lowercase())
                && (filter.contains(status) || !filter.contains(char::is_uppercase))
        })
    }

    fn tool_call(&self, call: &ToolCall, _: &Context) -> Hits {
        self.matching_text(
            &python_json(&call.input),
            &format!("in the input of {}", call.tool),
        )
    }

    fn text(&self, _: Role, prompt: &str, _: &Context) -> Hits {
        self.matching_text(prompt, "in the prompt")
    }

    fn finds_secrets(&self) -> bool {
        true
    }

    fn validate(&self) -> Result<()> {
        let letters = self.diff_filter.as_deref().unwrap_or_default();
        ensure!(
            letters
                .chars()
                .all(|letter| "ACDMRTUXB".contains(letter.to_ascii_uppercase())),
            "`diff_filter` takes git's letters, such as ACMRT"
        );
        Ok(())
    }
}

/// JSON as Python writes it with sorted keys, which is the text that existing `tool_call` patterns were written against.
fn python_json(value: &Value) -> String {
    match value {
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(python_json).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(fields) => {
            let sorted: std::collections::BTreeMap<_, _> = fields.iter().collect();
            let pairs = sorted.into_iter().map(|(key, value)| {
                format!("{}: {}", Value::from(key.as_str()), python_json(value))
            });
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        scalar => scalar.to_string(),
    }
}
