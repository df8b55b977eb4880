//! Rules about a whole workflow or job: triggers, permissions, runners, variables and conditions.

use super::caches::Releases;
use super::permissions::lacks_identity;
use super::scope::{Scope, closed_inputs};
use super::{Scan, is_false, own};
use crate::formats::actions::{self, COMPUTED, Token};
use crate::formats::tree::Node;
use crate::util::text::{self, listed};

impl Scan<'_> {
    pub(super) fn workflow(&mut self, root: &Node) {
        let lists = self.lists;
        (self.job, self.triggers, self.is_action) = (String::new(), Vec::new(), false);
        let (mut releases, mut is_only_called) = (Releases::Never, root.get("on").exists());
        for on in root.all("on") {
            let keyed = on
                .entries()
                .iter()
                .map(|entry| (&*entry.key, entry.line, &entry.node));
            for (name, line, filter) in keyed.chain(
                on.one_or_many()
                    .iter()
                    .filter_map(|on| Some((on.as_str()?, on.line, on))),
            ) {
                let name = name.trim().to_ascii_lowercase();
                releases = releases.max(Releases::on(&name, filter));
                is_only_called &= name == "workflow_call";
                if lists.dangerous_triggers.has(&name) {
                    self.report("gha-dangerous-trigger", line, &name);
                }
                let known = [
                    &lists.dangerous_triggers,
                    &lists.risky_triggers,
                    &lists.pull_request_triggers,
                ];
                if known.iter().any(|list| listed(list, &name)) && !self.triggers.contains(&name) {
                    self.triggers.push(name);
                }
            }
        }
        self.settings(root);
        self.shared_permissions(root);
        for env in root.all("env") {
            self.expressions(env);
        }
        let closed = closed_inputs(root);
        let top = Scope::top(lists).with_closed_inputs(&closed);
        let scope = top.with_env(root);
        let needs_permissions = !is_only_called && own(root, "permissions").is_none();
        for entry in root.all("jobs").flat_map(Node::entries) {
            let job = &entry.node;
            self.job = format!("job {}", text::clip(&entry.key, 200));
            if needs_permissions && own(job, "permissions").is_none() {
                self.report("gha-excessive-permissions", entry.line, "no permissions");
            }
            self.settings(job);
            self.expressions(job);
            self.runner(job);
            self.called_workflow(job);
            let with_matrix = scope.with_matrix(job);
            self.images(job);
            self.steps(
                job,
                &with_matrix.with_env(job),
                releases,
                !lacks_identity(root, job),
            );
            self.follow("needs", &entry.key, &[job.get("outputs")], &with_matrix);
        }
    }

    pub(super) fn composite(&mut self, runs: &Node) {
        (self.job, self.triggers, self.is_action) = (String::new(), Vec::new(), true);
        self.settings(runs);
        self.expressions(runs);
        self.steps(runs, &Scope::top(self.lists), Releases::Never, true);
    }

    /// The keys that a workflow, a job and a step have in common.
    pub(super) fn settings(&mut self, holder: &Node) {
        self.permissions(holder);
        for variable in holder
            .all("env")
            .flat_map(Node::entries)
            .filter(|variable| !is_false(&variable.node))
        {
            match variable.key.to_ascii_uppercase().as_str() {
                name @ "ACTIONS_ALLOW_UNSECURE_COMMANDS" => {
                    self.report("gha-insecure-commands", variable.line, name)
                }
                name @ ("ACTIONS_STEP_DEBUG" | "ACTIONS_RUNNER_DEBUG") => {
                    self.report("gha-secret-echo", variable.line, name)
                }
                name @ "AWS_SECRET_ACCESS_KEY" => {
                    self.report_secret("gha-static-cloud-keys", name, &variable.node)
                }
                _ => {}
            }
        }
        for shell in holder
            .all("shell")
            .chain([holder.at(&["defaults", "run", "shell"])])
        {
            if listed(
                "cmd cmd.exe",
                &shell
                    .text()
                    .split(' ')
                    .next()
                    .unwrap_or_default()
                    .to_ascii_lowercase(),
            ) {
                self.report("gha-obfuscation", shell.line, "shell: cmd");
            }
        }
        for uses in holder.all("uses") {
            let name = uses.text().trim();
            let path = name
                .split('@')
                .next()
                .filter(|path| path.len() < name.len() && !path.starts_with("docker://"));
            let has_idle_step =
                path.is_some_and(|path| path.split('/').any(|step| matches!(step, "" | ".")));
            if has_idle_step
                || name.contains("${{")
                || name.contains("..")
                || name.contains([' ', '\t', '\n', '"', '\''])
            {
                self.report("gha-obfuscation", uses.line, name);
            }
        }
        for condition in holder.all("if") {
            self.condition(condition);
        }
    }

    fn condition(&mut self, node: &Node) {
        let expressions = actions::condition(node.text());
        let names_an_account = |token: &Token| {
            let Token::Context(path) = token else {
                return false;
            };
            let path = path.join(".");
            // A pull request's author is who opened it, whoever pushed to it last.
            listed(
                "github.actor github.actor_id github.triggering_actor",
                &path,
            ) || ([".user.login", ".sender.login", ".sender.id", ".actor.login"]
                .iter()
                .any(|end| path.ends_with(end))
                && !path.ends_with("pull_request.user.login"))
        };
        let is_bot = |token: &Token| matches!(token, Token::Text(name) | Token::Other(name) if name.to_ascii_lowercase().ends_with("[bot]") || self.lists.bot_ids.has(name));
        let mut is_unsound = expressions
            .iter()
            .any(|expression| expression.span.len() != node.text().len());
        let mut trusts_a_bot = false;
        for three in expressions
            .iter()
            .flat_map(|expression| expression.tokens.windows(3))
        {
            match three {
                // Leaving a bot out gives an outsider nothing, unless the test is negated.
                [left, Token::Other(test), right]
                    if *test == "==" || (*test == "!=" && node.text().contains("!(")) =>
                {
                    trusts_a_bot |= (names_an_account(left) && is_bot(right))
                        || (is_bot(left) && names_an_account(right));
                }
                [Token::Call(name), _, Token::Text(_)] => is_unsound |= name == "contains",
                _ => {}
            }
        }
        for (rule, applies) in [
            ("gha-bot-conditions", trusts_a_bot),
            ("gha-unsound-condition", is_unsound),
        ] {
            if applies {
                self.report(rule, node.line, node.text());
            }
        }
    }

    /// Rules about an expression wherever it stands.
    fn expressions(&mut self, within: &Node) {
        within.walk(&mut |_, node| {
            for (line, expression) in super::scripts::located(node) {
                let takes_all = |path: &[String]| {
                    path[0] == "secrets"
                        && path
                            .get(1)
                            .is_none_or(|name| name == COMPUTED || name == "*")
                };
                if expression.contexts().any(takes_all) {
                    self.report("gha-overprovisioned-secrets", line, expression.source);
                }
                if matches!(expression.tokens[..], [Token::Text(_)]) {
                    self.report("gha-obfuscation", line, expression.source);
                } else if expression.is_constant() {
                    self.warn("gha-obfuscation", line, expression.source);
                }
                let parses_a_secret = |three: &[Token]| matches!(three, [Token::Call(name), _, Token::Context(path)] if name == "fromjson" && path[0] == "secrets");
                if expression.tokens.windows(3).any(parses_a_secret) {
                    self.report("gha-unredacted-secret", line, expression.source);
                }
            }
        });
    }

    fn runner(&mut self, job: &Node) {
        if self.runs_for_forks() {
            for runs_on in job.all("runs-on") {
                let labels = runs_on.canonical().to_ascii_lowercase();
                let from_matrix = || {
                    job.get("strategy")
                        .canonical()
                        .to_ascii_lowercase()
                        .contains("\"self-hosted\"")
                };
                if labels.contains("self-hosted") || (labels.contains("matrix.") && from_matrix()) {
                    self.report("gha-self-hosted-pr", runs_on.line, "self-hosted");
                    break;
                }
            }
        }
        let services = job
            .all("services")
            .flat_map(Node::entries)
            .map(|service| &service.node);
        for container in job.all("container").chain(services) {
            self.settings(container);
            for password in container
                .all("credentials")
                .flat_map(|credentials| credentials.all("password"))
            {
                if !password.text().is_empty() && !password.text().contains("${{") {
                    self.report_secret(
                        "gha-container-credentials",
                        "credentials.password",
                        password,
                    );
                }
            }
        }
    }

    fn called_workflow(&mut self, job: &Node) {
        let inherit = job
            .all("secrets")
            .find(|secrets| secrets.text().trim().eq_ignore_ascii_case("inherit"));
        let elsewhere = job.all("uses").find(|uses| {
            !["./", "$/"]
                .iter()
                .any(|here| uses.text().trim().starts_with(here))
        });
        if let Some((inherit, uses)) = inherit.zip(elsewhere) {
            self.report_within(
                "gha-secrets-inherit",
                uses.line,
                inherit.line,
                uses.text().split('@').next().unwrap_or_default(),
            );
        }
    }
}
