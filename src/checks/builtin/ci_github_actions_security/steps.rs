//! Rules about the steps of one job, and about the actions that they use.

use super::caches::Releases;
use super::scope::{Scope, holds_stored_secret};
use super::scripts::is_in_runner_temp;
use super::{Scan, is_false, own, unbraced};
use crate::formats::actions;
use crate::formats::tree::Node;
use crate::util::text::listed;
use crate::util::words::Words;

pub struct Step<'n, 't> {
    pub node: &'n Node<'t>,
    /// In lower case, without its version. Empty for a script.
    pub action: String,
    pub line: usize,
}

impl<'n, 't> Step<'n, 't> {
    /// Every value given for an input, whose name has no case.
    pub fn inputs(&self, name: &'n str) -> impl Iterator<Item = &'n Node<'t>> + use<'n, 't> {
        let given = self.node.all("with").flat_map(Node::entries);
        given
            .filter(move |input| input.key.eq_ignore_ascii_case(name))
            .map(|input| &input.node)
    }

    fn switched_on(&self, name: &'n str) -> Option<&'n Node<'t>> {
        self.inputs(name).find(|input| !is_false(input))
    }

    pub fn own_input(&self, name: &str) -> Option<&'n Node<'t>> {
        own(own(self.node, "with")?, name)
    }

    fn switches_off(&self, name: &str) -> bool {
        self.own_input(name).is_some_and(is_false)
    }
}

/// What the steps of a job do between them. A step is given as its line and what to call it.
#[derive(Default)]
pub struct JobFacts {
    pub publishes: bool,
    /// It may be able to publish without a stored token.
    pub has_identity: bool,
    uploads_workspace: bool,
    keeps_credentials: Vec<(usize, String)>,
    restores_caches: Vec<(usize, String)>,
    pub merges: Vec<(usize, String)>,
}

impl Scan<'_> {
    pub(super) fn steps(
        &mut self,
        job: &Node,
        scope: &Scope,
        releases: Releases,
        has_identity: bool,
    ) {
        let mut facts = JobFacts {
            has_identity,
            ..JobFacts::default()
        };
        self.tainted.retain(|(context, _)| *context != "steps");
        let job_checks_author = checks_author(job);
        for node in job.all("steps").flat_map(flattened) {
            let uses = node.get("uses");
            let action = uses
                .text()
                .trim()
                .split('@')
                .next()
                .unwrap_or_default()
                .trim_end_matches('/')
                .to_ascii_lowercase();
            let step = Step {
                node,
                action,
                line: if uses.exists() { uses.line } else { node.line },
            };
            self.step_line = node.line;
            self.settings(node);
            self.scripts(&step, &scope.with_env(node), &mut facts);
            self.follow(
                "steps",
                node.get("id").text(),
                &["run", "env", "with"].map(|key| node.get(key)),
                scope,
            );
            self.weakened_check(&step);
            if uses.exists() {
                self.checkout(&step, &mut facts);
                self.action(&step, &mut facts);
                facts.restores_caches.extend(
                    self.restores_cache(&step, releases)
                        .then(|| (step.line, step.action.clone())),
                );
                let hears_outsiders = self.under_risky()
                    || self.under("pull_request_review pull_request_review_comment");
                if hears_outsiders
                    && self.lists.agent_actions.matches(&step.action)
                    && !job_checks_author
                    && !checks_author(node)
                {
                    self.report("gha-agent-step-untrusted", step.line, &step.action);
                }
            }
        }
        self.step_line = 0;
        let merges_anything = !facts.merges.is_empty() && !job.canonical().contains("update-type");
        let credentials_rule = if facts.uploads_workspace {
            "gha-artipacked"
        } else {
            "gha-persisted-credentials"
        };
        for (rule, applies, steps) in [
            (credentials_rule, true, facts.keeps_credentials),
            (
                "gha-cache-poisoning",
                releases != Releases::Never || facts.publishes,
                facts.restores_caches,
            ),
            ("gha-auto-merge-bot", merges_anything, facts.merges),
        ] {
            for (line, name) in steps.iter().filter(|_| applies) {
                self.report(rule, *line, name);
            }
        }
    }

    fn checkout(&mut self, step: &Step, facts: &mut JobFacts) {
        if step.action != "actions/checkout" {
            return;
        }
        if self.under(&self.lists.dangerous_triggers) {
            for input in step.inputs("ref").chain(step.inputs("repository")) {
                let expressions = actions::expressions(input.text());
                let mut contexts = expressions.iter().flat_map(actions::Expression::contexts);
                if input.text().contains("pull/")
                    || contexts.any(|path| !self.lists.base_contexts.has(&path.join(".")))
                {
                    self.report_within(
                        "gha-prt-head-checkout",
                        step.line,
                        input.line,
                        input.text(),
                    );
                }
            }
        }
        if !step.switches_off("persist-credentials") {
            facts
                .keeps_credentials
                .push((step.line, step.action.clone()));
            for token in step
                .inputs("token")
                .filter(|token| holds_stored_secret(token))
            {
                self.report_within(
                    "gha-checkout-token-pat",
                    step.line,
                    token.line,
                    token.text(),
                );
            }
        }
    }

    fn action(&mut self, step: &Step, facts: &mut JobFacts) {
        let (lists, action) = (self.lists, step.action.as_str());
        let named = || (step.line, action.to_owned());
        let from_another_run = match action {
            "actions/download-artifact" => step
                .switched_on("run-id")
                .or(step.switched_on("github-token"))
                .is_some(),
            _ => action == "dawidd6/action-download-artifact",
        };
        let path = step.own_input("path");
        if from_another_run
            && self.under("workflow_run")
            && !path.is_some_and(|path| is_in_runner_temp(path.text()))
        {
            self.report("gha-workflow-run-artifact", step.line, action);
        }
        let mut token_inputs = lists
            .token_inputs
            .get(action)
            .into_iter()
            .flat_map(Words::iter);
        if let Some(token) = token_inputs.find_map(|name| step.switched_on(name)) {
            self.report_secret("gha-trusted-publishing", action, token);
        } else if step.switches_off("setup-trusted-publisher") {
            self.report("gha-trusted-publishing", step.line, action);
        }
        let key_inputs = lists
            .cloud_key_inputs
            .get(action)
            .into_iter()
            .flat_map(Words::iter);
        if let Some((name, key)) = key_inputs
            .into_iter()
            .find_map(|name| Some((name, step.switched_on(name)?)))
        {
            self.report_secret("gha-static-cloud-keys", name, key);
        }
        facts
            .merges
            .extend(lists.merging_actions.matches(action).then(named));
        facts.publishes |= lists.publishing_actions.matches(action)
            || (action == "docker/build-push-action" && step.switched_on("push").is_some());
        facts.uploads_workspace |= action == "actions/upload-artifact"
            && step
                .inputs("path")
                .flat_map(|paths| paths.text().lines())
                .any(holds_git_folder);
    }

    fn weakened_check(&mut self, step: &Step) {
        let node = step.node;
        let tolerates = node
            .all("continue-on-error")
            .find(|flag| listed("true yes on 1", &unbraced(flag).to_ascii_lowercase()));
        let never_runs = node
            .all("if")
            .find(|condition| !condition.is_null() && is_false(condition));
        let Some(switch) = tolerates.or(never_runs) else {
            return;
        };
        if self.is_named_as_check(step) || node.all("run").any(|run| self.runs_a_check(run.text()))
        {
            let label = ["name", "uses", "run"]
                .iter()
                .find_map(|key| node.get(key).as_str())
                .unwrap_or_default();
            self.report(
                "gha-security-step-weakened",
                switch.line,
                label.split('@').next().unwrap_or_default(),
            );
        }
    }

    pub(super) fn is_named_as_check(&self, step: &Step) -> bool {
        [
            step.node.get("name").text(),
            step.node.get("id").text(),
            &step.action,
        ]
        .iter()
        .any(|label| self.names_a_check(label))
    }

    pub(super) fn names_a_check(&self, label: &str) -> bool {
        label
            .to_ascii_lowercase()
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|word| self.lists.check_words.has(word))
    }
}

/// A list of steps, with the members of each `parallel` group in its place.
fn flattened<'n, 't>(steps: &'n Node<'t>) -> Vec<&'n Node<'t>> {
    let with_members =
        |step: &'n Node<'t>| std::iter::once(step).chain(step.all("parallel").flat_map(flattened));
    steps.items().iter().flat_map(with_members).collect()
}

fn checks_author(holder: &Node) -> bool {
    let expressions = own(holder, "if")
        .map(|condition| actions::condition(condition.text()))
        .unwrap_or_default();
    expressions
        .iter()
        .flat_map(actions::Expression::contexts)
        .any(|path| path.last().is_some_and(|leaf| leaf == "author_association"))
}

/// Whether an uploaded path takes in `.git`, where a checkout leaves its token.
fn holds_git_folder(path: &str) -> bool {
    let path = path.to_ascii_lowercase().replace([' ', '"', '\''], "");
    let below = [
        "${{github.workspace}}",
        "${github_workspace}",
        "$github_workspace",
    ]
    .iter()
    .find_map(|root| path.strip_prefix(root));
    let mut steps = below
        .unwrap_or(&path)
        .split('/')
        .filter(|step| !step.chars().all(|c| ".*".contains(c)));
    !path.is_empty() && steps.next().is_none_or(|first| first == ".git")
}
