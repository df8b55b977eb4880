//! firecrawl-fallback-only: notices a fallback fetcher being used before any ordinary fetch has failed.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule, Trait};
use crate::model::ToolCall;
use crate::state::session_log::{History, Record};
use crate::util::list::List;
use crate::util::text;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FirecrawlFallbackOnly {
    native_tools: List<String>,
    native_programs: List<String>,
}

impl Check for FirecrawlFallbackOnly {
    fn meta() -> Meta {
        Meta::builtin("firecrawl-fallback-only", &[Input::ToolCall])
            .formerly(&["firecrawl_fallback_only"])
            .with(&[Trait::ReadsSessionLog])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("no-failed-fetch")
    }

    fn tool_call(&self, _: &ToolCall, cx: &Context) -> Hits {
        let log = cx
            .session
            .as_ref()
            .map(|session| History::of(cx.root(), session));
        if log.is_some_and(|log| {
            log.mentioning("post", "error")
                .any(|record| record.failed() && self.is_native_fetch(&record))
        }) {
            return Ok(Vec::new());
        }
        Ok(vec![
            Hit::new("no-failed-fetch").detail("no ordinary fetch has failed in this session"),
        ])
    }
}

impl FirecrawlFallbackOnly {
    /// A logged command is cut short and redacted, so it is split into words rather than parsed.
    fn is_native_fetch(&self, record: &Record) -> bool {
        let command = record.input.command.as_deref().unwrap_or_default();
        let mut words = command.split(|c: char| c.is_whitespace() || ";|&(`".contains(c));
        self.native_tools.has(&record.tool)
            || words.any(|word| {
                self.native_programs
                    .has(text::base_name(word).trim_end_matches(".exe"))
            })
    }
}
