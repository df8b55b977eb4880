//! What `chock replay` found, by rule. It holds findings' own words and none of a call's input, so no secret.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::Past;
use super::judge::Stop;
use crate::cli::allow;
use crate::enforce::grants;
use crate::model::{Finding, Verdict, verdict_of};
use crate::secrets::redact::excerpt;
use crate::util::text::{count, printable};

const EXAMPLES: usize = 3;

#[derive(Serialize)]
pub struct Report {
    calls: usize,
    calls_by_agent: BTreeMap<&'static str, usize>,
    transcripts: usize,
    broken_lines: usize,
    refused: usize,
    asked: usize,
    rules: Vec<Rule>,
    stops: Vec<Call>,
}

#[derive(Serialize, Default)]
struct Rule {
    #[serde(rename = "rule")]
    name: String,
    action: Verdict,
    calls: usize,
    /// Of those calls, the ones whose files have changed since.
    unsure: usize,
    /// The most frequent.
    examples: Vec<Example>,
}

#[derive(Serialize)]
struct Example {
    finding: String,
    calls: usize,
    /// The command that would let it through. Nothing for what cannot be lifted.
    exception: Option<String>,
}

#[derive(Serialize)]
struct Call {
    agent: &'static str,
    id: String,
    time: Option<String>,
    tool: String,
    verdict: Verdict,
    rules: Vec<String>,
    unsure: bool,
}

/// The first finding of each rule.
fn by_rule<'s>(stop: &'s Stop) -> BTreeMap<String, &'s Finding> {
    let named = |finding: &'s Finding| (format!("{}/{}", finding.policy, finding.rule), finding);
    stop.findings.iter().rev().map(named).collect()
}

fn rules(stops: &[Stop]) -> Vec<Rule> {
    let mut all: BTreeMap<String, (Rule, BTreeMap<String, Example>)> = BTreeMap::new();
    for stop in stops {
        for (name, finding) in by_rule(stop) {
            let (rule, examples) = all.entry(name).or_default();
            rule.action = rule.action.max(finding.action);
            rule.calls += 1;
            rule.unsure += usize::from(stop.is_unsure);
            let summary = grants::summary(finding, &stop.root);
            let example = examples
                .entry(summary.headline.clone())
                .or_insert_with(|| Example {
                    exception: allow::lasting(&summary).filter(|_| finding.is_liftable()),
                    finding: summary.headline,
                    calls: 0,
                });
            example.calls += 1;
        }
    }
    let finish = |(name, (rule, examples)): (String, (Rule, BTreeMap<String, Example>))| {
        let mut examples: Vec<Example> = examples.into_values().collect();
        examples.sort_by_key(|example| Reverse(example.calls));
        examples.truncate(EXAMPLES);
        Rule {
            name,
            examples,
            ..rule
        }
    };
    let mut rules: Vec<Rule> = all.into_iter().map(finish).collect();
    rules.sort_by_key(|rule| Reverse(rule.calls));
    rules
}

impl Report {
    pub fn of(past: &Past, stops: &[Stop]) -> Self {
        let call = |stop: &Stop| Call {
            agent: stop.recorded.agent.id,
            id: excerpt(&stop.recorded.id, 100),
            time: stop
                .recorded
                .time
                .map(|time| humantime::format_rfc3339_seconds(time).to_string()),
            tool: excerpt(&stop.recorded.call.tool, 100),
            verdict: verdict_of(&stop.findings),
            rules: by_rule(stop).into_keys().collect(),
            unsure: stop.is_unsure,
        };
        let calls: Vec<Call> = stops.iter().map(call).collect();
        let asked = calls
            .iter()
            .filter(|call| call.verdict == Verdict::Ask)
            .count();
        let mut calls_by_agent = BTreeMap::new();
        for recorded in &past.calls {
            *calls_by_agent.entry(recorded.agent.id).or_default() += 1;
        }
        Self {
            calls: past.calls.len(),
            calls_by_agent,
            transcripts: past.transcripts,
            broken_lines: past.broken_lines,
            refused: calls.len() - asked,
            asked,
            rules: rules(stops),
            stops: calls,
        }
    }

    pub fn print(&self) {
        if self.calls == 0 {
            say!(
                "No recorded call was found. Name the transcripts, or their folder, if they are elsewhere."
            );
        } else {
            let agents = self
                .calls_by_agent
                .iter()
                .map(|(id, calls)| format!("{id} {calls}"));
            say!(
                "{} in {} ({}): {} would have been refused, and {} asked about.",
                count(self.calls, "call"),
                count(self.transcripts, "transcript"),
                agents.collect::<Vec<_>>().join(", "),
                self.refused,
                self.asked
            );
        }
        self.rules.iter().for_each(Rule::print);
        if self.calls > 0 {
            say!(
                "\nCalls are judged against today's files, so one that passes now may have been stopped then."
            );
        }
        if self.broken_lines > 0 {
            say!("Skipped {}.", count(self.broken_lines, "broken line"));
        }
    }
}

impl Rule {
    fn print(&self) {
        let does = if self.action == Verdict::Ask {
            "asks about"
        } else {
            "refuses"
        };
        say!(
            "\n{} {does} {}",
            printable(&self.name),
            count(self.calls, "call")
        );
        if self.unsure > 0 {
            say!(
                "  For {} of them the files have changed since, and the verdict may depend on that.",
                self.unsure
            );
        }
        for example in &self.examples {
            say!("  {} x {}", example.calls, example.finding);
            let way = example.exception.as_deref();
            say!(
                "      {}",
                printable(way.unwrap_or("No exception fits this."))
            );
        }
    }
}
