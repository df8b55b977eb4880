//! token-efficiency: notices an agent reading the same file, or retrying the same failure, again and again.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule, Trait};
use crate::model::ToolCall;
use crate::state::session_log::{History, Record, Summary};
use crate::util::list::List;
use crate::util::text;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TokenEfficiency {
    read_tools: List<String>,
    edit_tools: List<String>,
    /// How often a file may be read between edits.
    max_reads: usize,
    /// How often a command may fail before another try is pointed out.
    max_failures: usize,
}

impl Check for TokenEfficiency {
    fn meta() -> Meta {
        Meta::builtin("token-efficiency", &[Input::ToolCall])
            .formerly(&["token_efficiency"])
            .with(&[Trait::ReadsSessionLog])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("repeated-read repeated-failure")
    }

    fn tool_call(&self, call: &ToolCall, cx: &Context) -> Hits {
        let Some(session) = &cx.session else {
            return Ok(Vec::new());
        };
        let (log, now) = (|| History::of(cx.root(), session), Summary::of(&call.input));
        // The log keeps only a command's first line, so a longer one cannot be compared.
        let is_one_line = call.input["command"]
            .as_str()
            .is_some_and(|command| !command.trim().contains('\n'));
        let hit = match (&now.path, &now.command) {
            (Some(path), _) if self.read_tools.has(&call.tool) => self.reread(&log(), path),
            (_, Some(command)) if is_one_line => self.retry(&log(), command),
            _ => None,
        };
        Ok(hit.into_iter().collect())
    }
}

impl TokenEfficiency {
    fn reread(&self, log: &History, path: &str) -> Option<Hit> {
        let made = log
            .mentioning("pre", path)
            .filter(|record| record.outcome.is_none());
        let reads = made
            .filter(|record| record.input.path.as_deref() == Some(path))
            .take_while(|record| !self.edit_tools.has(&record.tool))
            .filter(|record| self.read_tools.has(&record.tool))
            .count();
        let detail = format!(
            "{} was read {} since its last edit",
            text::printable(path),
            text::count(reads, "time")
        );
        (reads >= self.max_reads).then(|| Hit::new("repeated-read").detail(detail))
    }

    fn retry(&self, log: &History, command: &str) -> Option<Hit> {
        let runs = log
            .mentioning("post", command)
            .filter(|record| record.input.command.as_deref() == Some(command));
        let failures = runs.take_while(Record::failed).count();
        let detail = format!(
            "this command has failed {} in a row",
            text::count(failures, "time")
        );
        (failures >= self.max_failures).then(|| Hit::new("repeated-failure").detail(detail))
    }
}
