//! Which `env` and `matrix` values hold an outsider's text, level by level from the workflow down to a step.

use std::collections::{HashMap, HashSet};

use super::CiGithubActionsSecurity;
use crate::formats::actions::{self, COMPUTED, Expression};
use crate::formats::tree::Node;

/// Stands for every name of a context that one expression supplies whole.
const ANY: &str = "*";

pub struct Scope<'s> {
    lists: &'s CiGithubActionsSecurity,
    outer: Option<&'s Scope<'s>>,
    /// `env` or `matrix`.
    context: &'static str,
    /// By name, whether it is untrusted. A safe value hides an outer one.
    values: HashMap<String, bool>,
    has_untrusted: bool,
    /// The inputs that can only be a number, a boolean or one of a list.
    closed_inputs: &'s [String],
    /// A variable that a publishing tool reads is set from a stored secret, here or further out.
    pub has_publishing_token: bool,
}

impl<'s> Scope<'s> {
    pub fn top(lists: &'s CiGithubActionsSecurity) -> Self {
        Self {
            lists,
            outer: None,
            context: "",
            values: HashMap::new(),
            has_untrusted: false,
            closed_inputs: &[],
            has_publishing_token: false,
        }
    }

    pub fn with_closed_inputs(self, closed_inputs: &'s [String]) -> Self {
        Self {
            closed_inputs,
            ..self
        }
    }

    pub fn with_env(&'s self, holder: &Node) -> Self {
        self.with("env", holder.all("env").flat_map(named_values).collect())
    }

    pub fn with_matrix(&'s self, job: &Node) -> Self {
        let matrix = job.at(&["strategy", "matrix"]);
        let included = matrix
            .get("include")
            .one_or_many()
            .iter()
            .flat_map(named_values);
        self.with(
            "matrix",
            named_values(matrix).into_iter().chain(included).collect(),
        )
    }

    fn with(&'s self, context: &'static str, values: Vec<(&str, &Node)>) -> Self {
        let mut inner = Self {
            outer: Some(self),
            context,
            has_publishing_token: self.has_publishing_token,
            closed_inputs: self.closed_inputs,
            ..Self::top(self.lists)
        };
        let mut untrusted = Vec::new();
        let mut readers: HashMap<String, Vec<String>> = HashMap::new();
        for (name, value) in values {
            let name = crate::util::text::clip(name, 200).to_ascii_lowercase();
            value.walk(&mut |_, node| {
                for expression in actions::expressions(node.text())
                    .iter()
                    .filter(|found| !found.is_boolean())
                {
                    untrusted.extend(self.is_untrusted(expression).then(|| name.clone()));
                    inner.has_publishing_token |=
                        self.lists.publishing_tokens.has(&name) && reads_stored_secret(expression);
                    for path in expression
                        .contexts()
                        .filter(|path| path.len() > 1 && path[0] == context)
                    {
                        readers
                            .entry(path[1].clone())
                            .or_default()
                            .push(name.clone());
                    }
                }
            });
            inner.values.insert(name, false);
        }
        inner.has_untrusted = !untrusted.is_empty();
        while let Some(name) = untrusted.pop() {
            untrusted.extend(readers.remove(&name).unwrap_or_default());
            inner.values.insert(name, true);
        }
        inner
    }

    pub fn is_untrusted(&self, expression: &Expression) -> bool {
        !expression.is_boolean()
            && expression
                .contexts()
                .any(|path| self.is_untrusted_path(path))
    }

    fn is_untrusted_path(&self, path: &[String]) -> bool {
        let steps: Vec<&str> = path.iter().map(String::as_str).collect();
        match steps[..] {
            ["inputs", name] | ["github", "event", "inputs", name]
                if self.closed_inputs.iter().any(|closed| closed == name) =>
            {
                false
            }
            [.., COMPUTED]
            | ["inputs", ..]
            | ["github"]
            | ["github", "head_ref" | ANY, ..]
            | ["github", "event", "inputs" | "client_payload", ..] => true,
            ["github", "event", ..] => !self.lists.safe_event_fields.matches(&steps[1..].join(".")),
            [context] | [context, ANY, ..] => self.levels(context).any(|level| level.has_untrusted),
            [context, name, ..] => self
                .levels(context)
                .find_map(|level| level.holds_untrusted(name))
                .unwrap_or(false),
            [] => false,
        }
    }

    fn levels(&self, context: &str) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |level| level.outer)
            .filter(move |level| level.context == context)
    }

    fn holds_untrusted(&self, name: &str) -> Option<bool> {
        self.values
            .get(ANY)
            .filter(|untrusted| **untrusted)
            .or(self.values.get(name))
            .copied()
    }
}

/// The inputs that GitHub holds to their type under every trigger that declares them.
pub fn closed_inputs(workflow: &Node) -> Vec<String> {
    let declared = workflow
        .all("on")
        .flat_map(Node::entries)
        .flat_map(|trigger| trigger.node.get("inputs").entries());
    let (closed, open): (Vec<_>, Vec<_>) = declared.partition(|input| {
        matches!(
            input.node.get("type").text(),
            "boolean" | "number" | "choice"
        )
    });
    let open: HashSet<String> = open
        .iter()
        .map(|input| input.key.to_ascii_lowercase())
        .collect();
    closed
        .iter()
        .map(|input| input.key.to_ascii_lowercase())
        .filter(|name| !open.contains(name))
        .take(100)
        .collect()
}

fn named_values<'n, 't>(table: &'n Node<'t>) -> Vec<(&'n str, &'n Node<'t>)> {
    let whole = table.as_str().map(|_| (ANY, table));
    table
        .entries()
        .iter()
        .map(|entry| (&*entry.key, &entry.node))
        .chain(whole)
        .collect()
}

/// Whether it reads a secret other than the job's own short-lived token.
pub fn reads_stored_secret(expression: &Expression) -> bool {
    expression
        .contexts()
        .any(|path| matches!(path, [context, name, ..] if context == "secrets" && name != "github_token"))
}

pub fn holds_stored_secret(node: &Node) -> bool {
    actions::expressions(node.text())
        .iter()
        .any(reads_stored_secret)
}
