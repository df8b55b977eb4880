//! Text that may reach a script by way of outputs. What a step does with its input is not known, so this only warns.

use super::Scan;
use super::scope::Scope;
use crate::formats::actions::{self, Expression};
use crate::formats::tree::Node;

impl Scan<'_> {
    /// Whether it gives the name of a branch or tag, or an output that may repeat someone's text.
    pub(super) fn may_carry_text(&self, expression: &Expression) -> bool {
        let carries = |path: &[String]| match path {
            [context, id, outputs, ..] if outputs == "outputs" => ["steps", "needs"]
                .into_iter()
                .any(|known| known == context && self.tainted.contains(&(known, id.clone()))),
            _ => self.lists.ref_contexts.has(&path.join(".")),
        };
        !expression.is_boolean() && expression.contexts().any(carries)
    }

    /// Marks the outputs of a step or job when any of these parts of it reads such text.
    pub(super) fn follow(
        &mut self,
        context: &'static str,
        id: &str,
        parts: &[&Node],
        scope: &Scope,
    ) {
        let mut reads = false;
        for part in parts.iter().filter(|_| !id.is_empty()) {
            part.walk(&mut |_, node| {
                let is_read = |expression: &Expression| {
                    scope.is_untrusted(expression) || self.may_carry_text(expression)
                };
                reads |= ["GITHUB_REF", "GITHUB_HEAD_REF"]
                    .iter()
                    .any(|name| node.text().contains(name))
                    || actions::expressions(node.text()).iter().any(is_read);
            });
        }
        self.tainted
            .extend(reads.then(|| (context, id.to_ascii_lowercase())));
    }
}
