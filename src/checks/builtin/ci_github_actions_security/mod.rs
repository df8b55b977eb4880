//! ci-github-actions-security: workflows, composite actions and Dependabot settings that an outsider could turn.

mod caches;
mod images;
mod jobs;
mod outputs;
mod permissions;
mod scope;
mod scripts;
mod steps;

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::settings::{self, Waivers};
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::tree::{self, Node};
use crate::model::{File, Verdict};
use crate::util::text::{self, listed};
use crate::util::words::{WordGlobs, Words};

/// Lists are space-separated and in lower case. Those of actions, commands and event fields are globs.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CiGithubActionsSecurity {
    /// They run with the repository's secrets, for a fork too.
    dangerous_triggers: Words,
    /// They carry an outsider's text.
    risky_triggers: Words,
    pull_request_triggers: Words,
    /// The paths below `github.event` whose text an outsider cannot choose.
    safe_event_fields: WordGlobs,
    base_contexts: Words,
    agent_actions: WordGlobs,
    cache_actions: WordGlobs,
    /// They restore a cache when given a `cache` input.
    caching_setup_actions: WordGlobs,
    publishing_actions: WordGlobs,
    merging_actions: WordGlobs,
    /// As `program:subcommand`.
    publishing_commands: WordGlobs,
    publishing_tokens: Words,
    /// By action, the inputs that take a long-lived key.
    cloud_key_inputs: BTreeMap<String, Words>,
    /// Words that mark a step as a scan, an audit, a lint or a test.
    check_words: Words,
    /// By action, the inputs that it runs as code.
    script_inputs: BTreeMap<String, Words>,
    /// By action, the inputs that take a registry's long-lived token.
    token_inputs: BTreeMap<String, Words>,
    /// By action, the inputs that switch a cache on.
    cache_inputs: BTreeMap<String, Words>,
    /// By action that caches unless told not to, the input that does so when it is false.
    default_caches: BTreeMap<String, Words>,
    /// Inputs that switch a cache off when they are true.
    no_cache_inputs: Words,
    /// Programs that start another from among their operands.
    launchers: WordGlobs,
    /// The account numbers of well-known bots.
    bot_ids: Words,
    /// Names of branches and tags, which those who can push choose.
    ref_contexts: Words,
}

impl Check for CiGithubActionsSecurity {
    fn meta() -> Meta {
        Meta::builtin("ci-github-actions-security", &[Input::Files])
            .formerly(&["ci_github_actions_security"])
            .params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        let first = Rule::all(
            "gha-unreadable gha-template-injection gha-github-env-injection \
                 gha-insecure-commands gha-dangerous-trigger gha-prt-head-checkout \
                 gha-workflow-run-artifact gha-self-hosted-pr gha-bot-conditions \
                 gha-excessive-permissions gha-agent-step-untrusted gha-secrets-inherit \
                 gha-overprovisioned-secrets gha-secret-echo gha-artipacked \
                 gha-checkout-token-pat gha-container-credentials gha-trusted-publishing \
                 gha-static-cloud-keys gha-cache-poisoning gha-dependabot-weaken \
                 gha-dependabot-cooldown gha-unsound-condition gha-security-step-weakened \
                 gha-obfuscation gha-auto-merge-bot",
        );
        let later = "gha-persisted-credentials gha-unpinned-image gha-broad-permissions gha-unredacted-secret";
        [first, Rule::since(2, later)].concat()
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        let documents = match tree::yaml(file.text()) {
            Ok(read) => read.documents,
            Err(fault) => return Ok(vec![settings::unreadable("gha-unreadable", file, &fault)]),
        };
        let waivers = Waivers::of(file, "chock: allow");
        let mut scan = Scan {
            lists: self,
            waivers,
            triggers: Vec::new(),
            job: String::new(),
            step_line: 0,
            is_action: false,
            tainted: HashSet::new(),
            hits: Vec::new(),
        };
        let path = file.path.to_ascii_lowercase();
        for root in &documents {
            if path.contains(".github/workflows/") && root.get("jobs").exists()
                || root.get("on").exists()
            {
                scan.workflow(root);
            }
            for runs in root.all("runs") {
                scan.composite(runs);
            }
            if text::base_name(&path).starts_with("dependabot.") {
                scan.dependabot(root);
            }
        }
        Ok(scan.hits)
    }
}

struct Scan<'s> {
    lists: &'s CiGithubActionsSecurity,
    waivers: Waivers<'s>,
    /// Those of the workflow's triggers that some list names.
    triggers: Vec<String>,
    /// The job being read, which is part of each hit's key.
    job: String,
    /// Where the step being read starts, since a waiver may stand there too.
    step_line: usize,
    /// A composite action, whose triggers and permissions are its caller's.
    is_action: bool,
    /// The steps and jobs read so far whose outputs may repeat someone's text, as `steps` or `needs` and an id.
    tainted: HashSet<(&'static str, String)>,
    hits: Vec<Hit>,
}

impl Scan<'_> {
    fn under(&self, triggers: &str) -> bool {
        self.triggers
            .iter()
            .any(|trigger| listed(triggers, trigger))
    }

    fn under_risky(&self) -> bool {
        self.under(&self.lists.dangerous_triggers) || self.under(&self.lists.risky_triggers)
    }

    fn runs_for_forks(&self) -> bool {
        self.under(&self.lists.pull_request_triggers) || self.under("issue_comment")
    }

    fn report(&mut self, rule: &str, line: usize, flagged: &str) {
        self.report_within(rule, line, line, flagged);
    }

    /// For a line of a script, where the key's own line may hold the waiver.
    fn report_within(&mut self, rule: &str, key_line: usize, line: usize, flagged: &str) {
        let flagged = text::one_line(flagged);
        let place = if self.job.is_empty() {
            String::new()
        } else {
            format!(" in {}", self.job)
        };
        let hit = Hit::new(rule)
            .line(line)
            .detail(format!("`{}`{place}", text::clip(&flagged, 160)));
        let hit = hit.key(format!("{}\n{flagged}", self.job));
        self.hits.push(
            self.waivers
                .offer(hit, rule, &[line, key_line, self.step_line]),
        );
    }

    /// For a weaker form of what the rule is about.
    fn warn(&mut self, rule: &str, line: usize, flagged: &str) {
        self.report(rule, line, flagged);
        self.soften_last();
    }

    fn soften_last(&mut self) {
        if let Some(hit) = self.hits.last_mut() {
            hit.at_most = Some(Verdict::Warn);
        }
    }

    fn report_secret(&mut self, rule: &str, name: &str, value: &Node) {
        self.report(rule, value.line, name);
        if !value.text().contains("${{")
            && let Some(hit) = self.hits.pop()
        {
            self.hits.push(
                hit.unquoted()
                    .key([&self.job, name, value.text()].join("\n")),
            );
        }
    }

    fn dependabot(&mut self, root: &Node) {
        for update in root.all("updates").flat_map(Node::items) {
            let folders = update
                .get("directory")
                .one_or_many()
                .iter()
                .chain(update.get("directories").items());
            let names: Vec<_> = std::iter::once(update.get("package-ecosystem"))
                .chain(folders)
                .map(Node::text)
                .collect();
            (self.job, self.step_line) =
                (text::clip(&names.join(" "), 200).into_owned(), update.line);
            for switch in update.all("insecure-external-code-execution") {
                if switch.text().eq_ignore_ascii_case("allow") {
                    self.report(
                        "gha-dependabot-weaken",
                        switch.line,
                        "insecure-external-code-execution: allow",
                    );
                }
            }
            for ignored in update.all("ignore").flat_map(Node::items) {
                let is_narrowed = ["versions", "update-types"]
                    .iter()
                    .filter_map(|key| own(ignored, key));
                if ignored.get("dependency-name").text() == "*"
                    && is_narrowed.flat_map(Node::one_or_many).count() == 0
                {
                    self.report("gha-dependabot-weaken", ignored.line, "ignore: *");
                }
            }
            if own(update, "cooldown").is_none_or(|cooldown| cooldown.entries().is_empty()) {
                self.report("gha-dependabot-cooldown", update.line, "no cooldown");
            }
        }
    }
}

/// A value that may satisfy a rule: GitHub does not apply `<<`, so one that came through it does not count.
fn own<'n, 't>(node: &'n Node<'t>, key: &str) -> Option<&'n Node<'t>> {
    let entry = node
        .entries()
        .iter()
        .rfind(|entry| entry.key.eq_ignore_ascii_case(key))?;
    (!entry.merged && !entry.node.is_null()).then_some(&entry.node)
}

/// A scalar without the braces of an expression that is all of it.
fn unbraced<'n>(node: &'n Node) -> &'n str {
    let text = node.text().trim();
    text.strip_prefix("${{")
        .and_then(|rest| rest.strip_suffix("}}"))
        .unwrap_or(text)
        .trim()
}

fn is_false(node: &Node) -> bool {
    let word = unbraced(node).to_ascii_lowercase();
    word.is_empty() || listed("false 0 no off", &word)
}
