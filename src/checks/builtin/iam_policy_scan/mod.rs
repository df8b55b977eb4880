//! iam-policy-scan: grants in AWS, Azure and Kubernetes definitions that amount to full control.

mod aws;
mod azure;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::settings::{self, Waivers, squashed};
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::tree::{self, Node, Unreadable, Value};
use crate::model::{File, Verdict};
use crate::pattern::Pattern;
use crate::util::text::{self, listed};
use crate::util::words::Words;

const SIDECAR: &str = ".chock/iam-policy-scan.json";
const MAX_BYTES: usize = 1 << 20;
/// How many times a policy may be wrapped in a string.
const MAX_STRING_DEPTH: usize = 3;
/// A file with none of these holds no grant. The escapes could spell any of the others.
const CLUES: [&str; 10] = [
    "effect",
    "iam_policy_document",
    "administratoraccess",
    "roleassignments",
    "role_assignment",
    "cluster-admin",
    "verbs",
    "statement",
    r"\u00",
    r"\x",
];

/// Lists are space-separated and in lower case.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IamPolicyScan {
    sensitive_services: Words,
    /// Condition keys that say who the caller is.
    caller_keys: Words,
    /// Condition keys that make trusting another account safe.
    proof_keys: Words,
    admin_policies: Words,
    /// Names and ids.
    azure_roles: Words,
    /// Text that cannot be parsed is a finding only when it matches this.
    grant_words: Pattern,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sidecar {
    version: u8,
    waive: Vec<Waiver>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Waiver {
    path: String,
    rule: String,
    id: String,
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

struct Grant {
    rule: &'static str,
    /// Limited to named resources or one namespace, so it asks rather than blocks.
    is_narrow: bool,
    id: String,
    /// Where it is shown, then the other lines on which a waiver may stand.
    lines: Vec<usize>,
}

impl Check for IamPolicyScan {
    fn meta() -> Meta {
        Meta::builtin("iam-policy-scan", &[Input::Files]).formerly(&["iam_policy_scan"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "iam-admin-grant iam-action-wildcard iam-service-wildcard iam-admin-policy \
                 iam-allow-inverted iam-principal-wildcard iam-trust-wildcard \
                 iam-trust-cross-account azure-subscription-owner k8s-cluster-admin-binding \
                 k8s-rbac-wildcard iam-duplicate-key iam-unreadable",
        )
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        if file.path.eq_ignore_ascii_case(SIDECAR) {
            return Ok(waivers(file)
                .err()
                .map(|fault| settings::unreadable("iam-unreadable", file, &fault))
                .into_iter()
                .collect());
        }
        if file.is_symlink || !file.mentions(&CLUES) {
            return Ok(Vec::new());
        }
        let mut scan = Scan {
            lists: self,
            grants: Vec::new(),
            unread: Vec::new(),
        };
        let mut hits = Vec::new();
        if let Err(fault) = scan.file(file)
            && self.grant_words.is_match(file.text())?
        {
            hits.push(settings::unreadable("iam-unreadable", file, &fault));
        }
        for (line, text) in std::mem::take(&mut scan.unread) {
            if self.grant_words.is_match(&text)? {
                scan.grants.push(Grant {
                    rule: "iam-unreadable",
                    is_narrow: false,
                    id: short_digest(&text),
                    lines: vec![line],
                });
            }
        }
        if scan.grants.is_empty() {
            return Ok(hits);
        }
        let listed = cx
            .trusted(SIDECAR)?
            .and_then(|sidecar| waivers(&sidecar).ok())
            .unwrap_or_default();
        let waived: HashSet<_> = listed
            .iter()
            .filter(|waiver| waiver.path == file.path)
            .map(|waiver| (&*waiver.rule, &*waiver.id))
            .collect();
        let comments = Waivers::of(file, "pragma: allowlist");
        hits.extend(
            scan.grants
                .iter()
                .filter(|grant| !waived.contains(&(grant.rule, &*grant.id)))
                .map(|grant| {
                    let hit = Hit::new(grant.rule)
                        .line(grant.lines[0])
                        .detail(format!("grant {}", grant.id))
                        .key(&grant.id);
                    comments.offer(
                        hit.at_most(if grant.is_narrow {
                            Verdict::Ask
                        } else {
                            Verdict::Block
                        }),
                        "broad-privilege",
                        &grant.lines,
                    )
                }),
        );
        Ok(hits)
    }
}

fn waivers(sidecar: &File) -> Result<Vec<Waiver>, Unreadable> {
    let shape = r#"not of the form {"version": 1, "waive": [{"path", "rule", "id", "reason"}]}"#;
    match serde_json::from_str(sidecar.text()) {
        Ok(Sidecar { version: 1, waive }) => Ok(waive),
        other => Err(Unreadable::new(
            other.err().map_or(1, |fault| fault.line()),
            shape,
        )),
    }
}

fn short_digest(text: &str) -> String {
    text::sha256(text)[..12].to_owned()
}

struct Scan<'s> {
    lists: &'s IamPolicyScan,
    grants: Vec<Grant>,
    /// Strings that look like JSON and are not, with their lines.
    unread: Vec<(usize, String)>,
}

/// What the nodes above tell about a node.
#[derive(Clone, Copy)]
struct Place<'n> {
    /// The nearest key above, squashed.
    key: &'n str,
    in_terraform_document: bool,
    in_condition: bool,
    /// Text without quotes is an expression there.
    is_hcl: bool,
    /// The nearest Azure template around it.
    template: Option<&'n azure::Template<'n>>,
    string_depth: usize,
}

impl Scan<'_> {
    fn file(&mut self, file: &File) -> Result<(), Unreadable> {
        let text = file.text();
        if text.len() > MAX_BYTES {
            return Err(Unreadable::new(1, format!("over {} MiB", MAX_BYTES >> 20)));
        }
        let filled;
        let documents = match file.extension().as_str() {
            "bicep" => return self.bicep(text),
            "tf" | "tfvars" | "hcl" => vec![tree::hcl(text)?],
            "json" | "jsonc" => vec![tree::json(text)?],
            _ => match tree::yaml(text) {
                Ok(read) => read.documents,
                // A chart is not YAML until it is rendered: judge what can be read of it.
                Err(_) if text.contains("{{") => {
                    filled = without_template_actions(text);
                    tree::yaml(&filled)
                        .map(|read| read.documents)
                        .unwrap_or_default()
                }
                Err(fault) => vec![tree::json(text).map_err(|_| fault)?],
            },
        };
        let top = Place {
            key: "",
            in_terraform_document: false,
            in_condition: false,
            is_hcl: listed("tf tfvars hcl", &file.extension()),
            template: None,
            string_depth: 0,
        };
        for document in &documents {
            self.visit(document, top);
        }
        Ok(())
    }

    fn report(&mut self, rule: &'static str, is_narrow: bool, holder: &Node, at: &Node) {
        let mut unnamed = holder.clone();
        if let Value::Map(entries) = &mut unnamed.value {
            entries.retain(|entry| !entry.key.eq_ignore_ascii_case("sid"));
        }
        let key_line = holder
            .entries()
            .iter()
            .map(|entry| entry.line)
            .filter(|line| *line <= at.line)
            .max();
        let lines = [at.line, holder.line].into_iter().chain(key_line).collect();
        self.grants.push(Grant {
            rule,
            is_narrow,
            id: short_digest(&unnamed.canonical()),
            lines,
        });
    }

    fn visit(&mut self, node: &Node, place: Place) {
        if let Some(text) = node.as_str() {
            self.managed_policy(node, place);
            return self.policy_in_string(text, node.line, place);
        }
        for item in node.items() {
            self.visit(item, place);
        }
        if !node.is_map() {
            return;
        }
        let template = azure::Template::of(node);
        let place = Place {
            template: template.as_ref().or(place.template),
            ..place
        };
        self.statement(node, place);
        self.kubernetes(node);
        self.role_assignment(node, place);
        for entry in node.entries() {
            let key = squashed(&entry.key);
            let below = Place {
                key: &key,
                in_terraform_document: place.in_terraform_document || key == "awsiampolicydocument",
                in_condition: place.in_condition || key == "condition",
                ..place
            };
            if key == "azurermroleassignment" {
                entry
                    .node
                    .entries()
                    .iter()
                    .for_each(|named| self.terraform_role_assignment(&named.node));
            }
            // A function of CloudFormation or Terraform stands for its value under the key above it.
            let is_function = listed("fnsub fnif concat toset tolist", &key);
            self.visit(&entry.node, if is_function { place } else { below });
        }
    }

    fn policy_in_string(&mut self, text: &str, line: usize, place: Place) {
        let start = text.trim_start();
        let looks_like_json = start.starts_with(['{', '['])
            && start[1..].trim_start().starts_with(['"', '{'])
            && !start.starts_with("{{");
        if !looks_like_json
            || !text.to_ascii_lowercase().contains("effect") && !text.contains(r"\u00")
        {
            return;
        }
        let quoted = with_interpolations_quoted(text);
        let Some(inner) = tree::json(&quoted)
            .ok()
            .filter(|_| place.string_depth < MAX_STRING_DEPTH)
        else {
            return self.unread.push((line, text.to_owned()));
        };
        let (grants, unread) = (self.grants.len(), self.unread.len());
        self.visit(
            &inner,
            Place {
                string_depth: place.string_depth + 1,
                ..place
            },
        );
        for grant in &mut self.grants[grants..] {
            grant.lines = grant
                .lines
                .iter()
                .map(|inner| line + inner - 1)
                .chain([line.max(2) - 1])
                .collect();
        }
        for (inner, _) in &mut self.unread[unread..] {
            *inner += line - 1;
        }
    }

    fn kubernetes(&mut self, object: &Node) {
        let kind = object.get("kind").text();
        if listed("ClusterRoleBinding RoleBinding", kind) {
            for role in object
                .all("roleRef")
                .flat_map(|role| role.all("name"))
                .filter(|name| name.text() == "cluster-admin")
                .take(1)
            {
                self.report(
                    "k8s-cluster-admin-binding",
                    kind == "RoleBinding",
                    object,
                    role,
                );
            }
        }
        for rule in object
            .all("rules")
            .filter(|_| listed("ClusterRole Role", kind))
            .flat_map(Node::items)
        {
            let wildcard = |key| {
                rule.all(key)
                    .flat_map(Node::one_or_many)
                    .find(|item| item.text() == "*")
            };
            let broad = wildcard("verbs").or(wildcard("resources"));
            if let Some(at) = broad.or(wildcard("apiGroups")) {
                self.report("k8s-rbac-wildcard", broad.is_none(), rule, at);
            }
        }
    }
}

/// Each `{{ }}` as a word, and a line that starts with one as a blank.
fn without_template_actions(text: &str) -> String {
    let lines = text.lines().map(|line| match line.split_once("{{") {
        Some((before, _)) if before.trim().is_empty() => "\n".to_owned(),
        Some((before, rest)) => format!(
            "{before}computed{}\n",
            rest.rsplit_once("}}").map_or("", |(_, after)| after)
        ),
        None => format!("{line}\n"),
    });
    lines.collect()
}

/// Makes a string of each `${...}` that stands for a whole JSON value.
fn with_interpolations_quoted(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let (mut in_string, mut escaped, mut in_interpolation) = (false, false, false);
    for (at, c) in text.char_indices() {
        if !in_string && !in_interpolation && text[at..].starts_with("${") {
            in_interpolation = true;
            result.push('"');
        }
        result.push(c);
        if in_interpolation && c == '}' {
            in_interpolation = false;
            result.push('"');
        }
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
    }
    result
}
