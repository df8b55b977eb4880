//! Azure role assignments in Terraform, ARM templates and Bicep.

use std::collections::HashSet;

use super::{Grant, Place, Scan, short_digest};
use crate::formats::bicep::{self, Declaration};
use crate::formats::tree::{Node, Unreadable};
use crate::util::text::{self};

const RULE: &str = "azure-subscription-owner";
const ASSIGNMENT: &str = "microsoft.authorization/roleassignments";
/// How many names may stand between an assignment and its role's id.
const MAX_HOPS: usize = 3;

pub struct Template<'n> {
    /// It is deployed to a subscription, a management group or a tenant.
    is_wide: bool,
    root: &'n Node<'n>,
}

impl<'n> Template<'n> {
    pub fn of(root: &'n Node<'n>) -> Option<Self> {
        let schema = root.get("$schema").as_str()?.to_ascii_lowercase();
        let is_wide = ["subscription", "managementgroup", "tenant"]
            .iter()
            .any(|level| schema.contains(&format!("{level}deploymenttemplate")));
        Some(Self { is_wide, root })
    }

    /// An expression, followed by the text of the first few variables and parameters that it names.
    fn expanded(&self, expression: &str) -> String {
        let mut layers = vec![expression.to_owned()];
        for hop in 0..MAX_HOPS {
            let named = layers[hop]
                .split('\'')
                .skip(1)
                .step_by(2)
                .take(8)
                .flat_map(|name| {
                    [
                        self.root.at(&["variables", name]),
                        self.root.at(&["parameters", name, "defaultValue"]),
                    ]
                });
            let values: Vec<_> = named.map(|value| text::clip(value.text(), 400)).collect();
            layers.push(values.join(" "));
        }
        layers.join(" ")
    }
}

/// Whether a scope, literal or an expression, is a subscription or wider.
fn is_wide(scope: &str) -> bool {
    let scope = scope.trim().to_ascii_lowercase();
    let path = scope.trim_matches(['\'', '"']);
    if let Some(below) = path
        .strip_prefix("/subscriptions/")
        .or(path.strip_prefix("subscriptions/"))
    {
        return !below.trim_end_matches('/').contains('/');
    }
    let wide = [
        "managementgroup",
        "management_group",
        "azurerm_subscription.",
        "subscription()",
        "tenant()",
    ];
    let narrow = ["resourcegroup", "resource_group", "resourceid("];
    path == "/"
        || (wide.iter().any(|word| path.contains(word))
            && !narrow.iter().any(|word| path.contains(word)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c))
        .filter(|word| !word.is_empty())
}

impl Scan<'_> {
    fn holds_role_id(&self, text: &str) -> bool {
        words(text).any(|word| {
            word.contains('-') && self.lists.azure_roles.has(&word.to_ascii_lowercase())
        })
    }

    pub(super) fn terraform_role_assignment(&mut self, assignment: &Node) {
        let names_role = |name: &&Node| {
            self.lists
                .azure_roles
                .has(&name.text().trim().to_ascii_lowercase())
        };
        let by_name = assignment
            .get("role_definition_name")
            .one_or_many()
            .iter()
            .find(names_role);
        let by_id = Some(assignment.get("role_definition_id"))
            .filter(|id| self.holds_role_id(&id.canonical()));
        if let Some(role) = by_name.or(by_id).filter(|_| {
            assignment
                .get("scope")
                .one_or_many()
                .iter()
                .any(|scope| is_wide(scope.text()))
        }) {
            self.report(RULE, false, assignment, role);
        }
    }

    pub(super) fn role_assignment(&mut self, resource: &Node, place: Place) {
        if !resource
            .get_any_case("type")
            .text()
            .eq_ignore_ascii_case(ASSIGNMENT)
        {
            return;
        }
        let properties = resource.get_any_case("properties");
        let role = properties.get_any_case("roleDefinitionId");
        let expanded = |node: &Node| {
            place.template.map_or_else(
                || node.text().to_owned(),
                |template| template.expanded(node.text()),
            )
        };
        let scope = [resource, properties]
            .into_iter()
            .map(|holder| holder.get_any_case("scope"))
            .find(|scope| scope.exists());
        let at_wide_scope = scope.map_or(
            place.template.is_some_and(|template| template.is_wide),
            |scope| is_wide(&expanded(scope)),
        );
        if at_wide_scope && self.holds_role_id(&expanded(role)) {
            self.report(RULE, false, resource, role);
        }
    }

    pub(super) fn bicep(&mut self, text: &str) -> Result<(), Unreadable> {
        let declarations = bicep::declarations(text)
            .ok_or_else(|| Unreadable::new(1, "a string or a bracket is left open"))?;
        let is_assignment = |one: &&Declaration| {
            one.word(0) == "resource" && one.word(2).to_ascii_lowercase().contains(ASSIGNMENT)
        };
        let targets_wide = declarations
            .iter()
            .any(|one| one.word(0) == "targetScope" && one.word(1) != "'resourceGroup'");
        let mut role_names = HashSet::new();
        let names_role = |text: &str, names: &HashSet<&str>| {
            self.holds_role_id(text) || words(text).any(|word| names.contains(word))
        };
        for _ in 0..MAX_HOPS {
            // A table of many roles says nothing of which one is meant.
            let single = declarations
                .iter()
                .filter(|one| one.word(0) == "resource" || !one.text.contains('\n'));
            let more: Vec<_> = single
                .filter(|one| !is_assignment(one) && names_role(&one.text, &role_names))
                .map(|one| one.word(1))
                .collect();
            role_names.extend(more);
        }
        let grants = declarations
            .iter()
            .filter(is_assignment)
            .filter_map(|assignment| {
                let (line, role) = assignment.property("roleDefinitionId")?;
                let at_wide_scope = assignment
                    .property("scope")
                    .map_or(targets_wide, |(_, scope)| is_wide(scope));
                (at_wide_scope
                    && (names_role(role, &role_names) || self.holds_role_id(&assignment.text)))
                .then(|| Grant {
                    rule: RULE,
                    is_narrow: false,
                    id: short_digest(&text::one_line(&assignment.text)),
                    lines: vec![line, assignment.line],
                })
            });
        let grants: Vec<_> = grants.collect();
        self.grants.extend(grants);
        Ok(())
    }
}
