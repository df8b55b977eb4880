//! AWS statements, in the spelling of policy JSON or of Terraform's `aws_iam_policy_document`.

use std::collections::HashSet;

use super::{Place, Scan};
use crate::checks::builtin::settings::squashed;
use crate::formats::tree::{Node, Value};
use crate::util::text::listed;

const POLICY_KEYS: &str =
    "statement effect action notaction resource notresource principal notprincipal condition";

/// The values of a key in any case, and of its plural, which is Terraform's name for it.
fn field<'n, 't>(statement: &'n Node<'t>, name: &str) -> Vec<&'n Node<'t>> {
    let named = statement
        .entries()
        .iter()
        .filter(|entry| squashed(&entry.key).trim_end_matches('s') == name);
    named
        .map(|entry| &entry.node)
        .filter(|node| !node.is_null())
        .collect()
}

/// The scalars that a value may come to. The parts of a `!Join` and the like are not values of their own.
fn literals<'n, 't>(nodes: impl IntoIterator<Item = &'n Node<'t>>) -> Vec<&'n Node<'t>> {
    let of_one = |node: &'n Node<'t>| match node.entries() {
        _ if node.as_str().is_some() => vec![node],
        [call]
            if listed(
                "Fn::If Fn::Sub concat toset tolist flatten distinct compact",
                &call.key,
            ) =>
        {
            literals([&call.node])
        }
        _ if node.tag.as_deref().is_none_or(|tag| tag == "!If") => literals(node.items()),
        _ => Vec::new(),
    };
    nodes.into_iter().flat_map(of_one).collect()
}

/// Whether a Terraform value is known to hold something. A module that passes on its caller's statements grants nothing
/// itself, so a list of expressions counts only in a statement that is known to allow.
fn is_surely_set(value: &Node, is_allow: bool) -> bool {
    let is_quoted = |node: &Node| matches!(&node.value, Value::Text(text) if !(text.starts_with("${") && text.ends_with('}')));
    let is_listed =
        !value.items().is_empty() && value.items().iter().all(|item| item.as_str().is_some());
    let of_principals = value
        .entries()
        .iter()
        .filter(|entry| listed("identifiers AWS Service Federated", &entry.key));
    literals([value]).into_iter().any(is_quoted)
        || (is_allow && is_listed)
        || of_principals
            .into_iter()
            .any(|entry| is_surely_set(&entry.node, is_allow))
}

struct Condition {
    operator: String,
    key: String,
    has_real_value: bool,
}

impl Condition {
    fn all_of(statement: &Node) -> Vec<Self> {
        let new = |operator: &str, key: &str, values: &Node| Self {
            operator: squashed(operator),
            key: squashed(key.rsplit(':').next().unwrap_or(key)),
            has_real_value: !literals([values])
                .iter()
                .any(|value| listed("* false", &value.text().to_ascii_lowercase())),
        };
        let mut found = Vec::new();
        for block in field(statement, "condition")
            .into_iter()
            .flat_map(Node::one_or_many)
        {
            if let Some(variable) = block.get("variable").as_str() {
                found.push(new(block.get("test").text(), variable, block.get("values")));
            } else if let Some(computed) = block.as_str() {
                found.push(new("", computed, block));
            }
            for test in block.entries() {
                found.extend(
                    test.node
                        .entries()
                        .iter()
                        .map(|entry| new(&test.key, &entry.key, &entry.node)),
                );
            }
        }
        found
    }

    /// Whether it fails unless one of `keys` has a given value. The other operators pass a request that lacks the key.
    fn demands(&self, keys: &str) -> bool {
        let is_lenient = ["not", "null", "ifexists", "forallvalues"]
            .iter()
            .any(|part| self.operator.contains(part));
        listed(keys, &self.key) && self.has_real_value && !is_lenient
    }
}

/// Each principal, and whether it is an AWS identity rather than a service or an identity provider.
fn principals<'n, 't>(statement: &'n Node<'t>) -> Vec<(&'n Node<'t>, bool)> {
    let mut found = Vec::new();
    for principal in field(statement, "principal")
        .into_iter()
        .flat_map(Node::one_or_many)
    {
        let mut add = |kind: &str, names: &'n Node<'t>| {
            found.extend(
                literals([names])
                    .into_iter()
                    .map(|name| (name, listed("aws *", &kind.to_ascii_lowercase()))),
            );
        };
        if principal.get("identifiers").exists() {
            add(principal.get("type").text(), principal.get("identifiers"));
        } else if principal.is_map() {
            principal
                .entries()
                .iter()
                .for_each(|entry| add(&entry.key, &entry.node));
        } else {
            add("aws", principal);
        }
    }
    found
}

fn names_an_account(principal: &str) -> bool {
    let account = if principal.starts_with("arn:") {
        principal.split(':').nth(4).unwrap_or("")
    } else {
        principal
    };
    account.len() == 12 && account.bytes().all(|digit| digit.is_ascii_digit())
}

impl Scan<'_> {
    pub(super) fn statement(&mut self, node: &Node, place: Place) {
        let is_block = place.in_terraform_document && listed("statement content", place.key);
        let has_effect = node.get_any_case("effect").exists();
        let is_policy = node
            .entries()
            .iter()
            .filter(|entry| entry.key.eq_ignore_ascii_case("statement"))
            .any(|entry| {
                entry
                    .node
                    .one_or_many()
                    .iter()
                    .any(|statement| statement.get_any_case("effect").exists())
            });
        // Terraform's blocks repeat by design.
        if (has_effect && !field(node, "action").is_empty() || is_policy)
            && !place.in_terraform_document
        {
            let mut seen = HashSet::new();
            let mut keys = node
                .entries()
                .iter()
                .map(|entry| (entry.key.to_ascii_lowercase(), entry));
            let is_block_name =
                |key: &str| node.get(key).exists() && listed("statement condition principal", key);
            if let Some((_, entry)) = keys
                .find(|(key, _)| listed(POLICY_KEYS, key) && !seen.insert(key.clone()))
                .filter(|(key, _)| !is_block_name(key))
            {
                self.report("iam-duplicate-key", false, node, &entry.node);
            }
        }
        if !has_effect && !is_block {
            return;
        }
        let effects = field(node, "effect");
        if !effects.is_empty()
            && effects
                .iter()
                .all(|effect| effect.text().trim().eq_ignore_ascii_case("deny"))
        {
            return;
        }
        let actions = literals(field(node, "action"));
        let action = |wanted: &dyn Fn(&str) -> bool| {
            actions
                .iter()
                .find(|action| wanted(&action.text().trim().to_ascii_lowercase()))
        };
        let is_everywhere = literals(field(node, "resource"))
            .iter()
            .any(|resource| resource.text().trim() == "*");
        if let Some(at) = action(&|name| listed("* *:*", name)) {
            self.report(
                if is_everywhere {
                    "iam-admin-grant"
                } else {
                    "iam-action-wildcard"
                },
                !is_everywhere,
                node,
                at,
            );
        }
        let services = &self.lists.sensitive_services;
        if let Some(at) = action(&|name| {
            name.strip_suffix(":*")
                .is_some_and(|service| listed(services, service))
        }) {
            self.report("iam-service-wildcard", !is_everywhere, node, at);
        }
        let inverted = ["notaction", "notresource", "notprincipal"]
            .into_iter()
            .flat_map(|name| field(node, name));
        let is_allow = effects
            .iter()
            .all(|effect| effect.text().trim().eq_ignore_ascii_case("allow"));
        if let Some(at) = inverted.into_iter().find(|value| {
            if place.is_hcl {
                is_surely_set(value, is_allow)
            } else {
                !value.one_or_many().is_empty()
            }
        }) {
            self.report("iam-allow-inverted", false, node, at);
        }
        let is_trust =
            action(&|name| name.starts_with("sts:assumerole") || name == "sts:*").is_some();
        self.who(node, is_trust);
    }

    fn who(&mut self, statement: &Node, is_trust: bool) {
        let (principals, conditions) = (principals(statement), Condition::all_of(statement));
        let demands = |keys: &str| conditions.iter().any(|condition| condition.demands(keys));
        if let Some((anyone, _)) = principals
            .iter()
            .find(|(name, _)| name.text().trim() == "*")
        {
            if is_trust && !demands(&self.lists.caller_keys) {
                self.report("iam-trust-wildcard", false, statement, anyone);
            } else if conditions.is_empty() && !statement.at(&["dynamic", "condition"]).exists() {
                self.report("iam-principal-wildcard", false, statement, anyone);
            }
        }
        if let Some((account, _)) = principals
            .iter()
            .find(|(name, is_identity)| *is_identity && names_an_account(name.text()))
            && is_trust
            && !demands(&self.lists.proof_keys)
        {
            self.report("iam-trust-cross-account", true, statement, account);
        }
    }

    /// A managed policy under a key such as `policy_arn` or `ManagedPolicyArns`.
    pub(super) fn managed_policy(&mut self, node: &Node, place: Place) {
        let attaches = place.key.contains("policyarn") || place.key.ends_with("policies");
        let name = node
            .text()
            .rsplit_once(":aws:policy/")
            .map_or(node.text(), |(_, name)| name);
        if attaches
            && !place.in_condition
            && self.lists.admin_policies.has(&name.to_ascii_lowercase())
        {
            self.report("iam-admin-policy", false, node, node);
        }
    }
}
