//! agent-permissions-scan: settings that let a coding agent act without asking.

mod grants;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::settings::{self, dotted, option_among, squashed};
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::tree::{Node, Unreadable};
use crate::model::{Change, File};
use crate::util::paths;
use crate::util::text::{self};
use crate::util::words::{WordGlobs, Words};
pub use grants::{is_unscoped, split_grants};

const SIDECAR: &str = ".chock/devenv.json";

/// Lists are space-separated. Names of keys and modes are in lower case without separators.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentPermissionsScan {
    allow_keys: Words,
    deny_keys: Words,
    mode_keys: WordGlobs,
    bypass_modes: Words,
    approving_keys: WordGlobs,
    skip_flags: WordGlobs,
    /// The settings of VS Code that concern agents.
    editor_keys: WordGlobs,
    grants: grants::Tools,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sidecar {
    waive: Vec<Waiver>,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(deny_unknown_fields)]
struct Waiver {
    file: String,
    path: String,
    value: String,
}

/// One value under one dotted key path.
struct Setting {
    rule: &'static str,
    path: String,
    value: String,
    line: Option<usize>,
}

impl Setting {
    fn new(rule: &'static str, path: &str, value: &str, line: usize) -> Self {
        Self {
            rule,
            path: path.to_owned(),
            value: text::one_line(value),
            line: Some(line),
        }
    }
}

impl Check for AgentPermissionsScan {
    fn meta() -> Meta {
        Meta::builtin("agent-permissions-scan", &[Input::Files])
            .formerly(&["agent_permissions_scan"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "ap-allow-broad ap-deny-removed ap-mode-bypass ap-codex-never-danger \
                 ap-auto-approve ap-vscode-autoapprove ap-skip-flag ap-unreadable ap-unmapped \
                 ap-sidecar-invalid ap-agent-waiver",
        )
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        if file.path.eq_ignore_ascii_case(SIDECAR) {
            return Ok(sidecar_hits(file, cx));
        }
        if file.is_symlink || paths::is_absolute(&file.path) || file.path.starts_with("../") {
            return Ok(vec![
                Hit::new("ap-unmapped")
                    .detail("the settings live elsewhere")
                    .key(file.text()),
            ]);
        }
        match settings::read(file) {
            Ok(root) => unwaived(self.loosened(file, &root), file, cx),
            Err(fault) => Ok(vec![settings::unreadable("ap-unreadable", file, &fault)]),
        }
    }

    fn change(&self, change: &Change, cx: &Context) -> Hits {
        let (Some(old), Some(new)) = (&change.old, &change.new) else {
            return Ok(Vec::new());
        };
        let (Ok(before), Ok(after)) = (settings::read(old), settings::read(new)) else {
            return Ok(Vec::new());
        };
        let kept: HashSet<_> = self
            .denials(new, &after)
            .into_iter()
            .map(|denial| (denial.path, denial.value))
            .collect();
        let mut gone = self.denials(old, &before);
        gone.retain(|denial| !kept.contains(&(denial.path.clone(), denial.value.clone())));
        unwaived(gone, new, cx)
    }
}

impl AgentPermissionsScan {
    fn concerns_agents(&self, file: &File, path: &str) -> bool {
        !file
            .path
            .to_ascii_lowercase()
            .ends_with(".vscode/settings.json")
            || self.editor_keys.matches(&path.to_ascii_lowercase())
    }

    fn loosened(&self, file: &File, root: &Node) -> Vec<Setting> {
        let mut found = codex_without_limits(root);
        root.walk(&mut |keys, node| {
            let path = dotted(keys);
            let restricts = |key: &str| key == "ask" || self.deny_keys.has(key);
            if !self.concerns_agents(file, &path)
                || keys.iter().any(|key| restricts(&squashed(key)))
            {
                return;
            }
            let mut report =
                |rule, value: &str, line| found.push(Setting::new(rule, &path, value, line));
            let lowered = path.to_ascii_lowercase();
            let key = squashed(path.rsplit('.').next().unwrap_or_default());
            if lowered.starts_with("chat.tools.") && key == "autoapprove" {
                for rule in node.entries() {
                    let approves =
                        rule.node.flag().or(rule.node.get("approve").flag()) == Some(true);
                    if approves && self.grants.editor_rule_is_broad(&rule.key) {
                        report("ap-vscode-autoapprove", &rule.key, rule.line);
                    }
                }
            }
            // An option and its value may be two items of a list.
            for pair in node.items().windows(2) {
                let words = [pair[0].text(), pair[1].text()];
                if option_among(&self.skip_flags, &words[..1]).is_none()
                    && option_among(&self.skip_flags, &words) == Some(words[0])
                {
                    report("ap-skip-flag", &words.join(" "), pair[0].line);
                }
            }
            let Some(value) = node.as_str() else { return };
            if self.allow_keys.has(&key) {
                for grant in split_grants(value).filter(|grant| self.grants.is_broad(grant)) {
                    report("ap-allow-broad", grant, node.line);
                }
            }
            if value.eq_ignore_ascii_case("allow") && self.grants.opencode_is_broad(keys) {
                report("ap-allow-broad", "allow", node.line);
            }
            if self.mode_keys.matches(&key) && self.bypass_modes.has(&squashed(value)) {
                report("ap-mode-bypass", value, node.line);
            }
            match node.flag() {
                Some(true) if self.approving_keys.matches(&key) => {
                    report("ap-auto-approve", "true", node.line)
                }
                Some(false) if lowered.ends_with("foldertrust.enabled") => {
                    report("ap-auto-approve", "false", node.line)
                }
                _ => {}
            }
            let words = value.split(|c: char| c.is_whitespace() || "\"'();,:".contains(c));
            if option_among(
                &self.skip_flags,
                &words.filter(|word| !word.is_empty()).collect::<Vec<_>>(),
            )
            .is_some()
            {
                report("ap-skip-flag", value, node.line);
            }
        });
        found
    }

    fn denials(&self, file: &File, root: &Node) -> Vec<Setting> {
        let mut found = Vec::new();
        // Of a repeated key the agent reads only the last, so an earlier list denies nothing.
        let mut pending = vec![(Vec::new(), root)];
        while let Some((keys, node)) = pending.pop() {
            let mut seen = HashSet::new();
            for entry in node
                .entries()
                .iter()
                .rev()
                .filter(|entry| seen.insert(&entry.key))
            {
                let keys = [&keys[..], &[&*entry.key]].concat();
                let path = dotted(&keys);
                let is_denial = self.deny_keys.has(&squashed(&entry.key))
                    || (entry.node.text() == "deny" && keys.contains(&"permission"));
                if is_denial && self.concerns_agents(file, &path) {
                    let values = entry.node.one_or_many().iter().filter_map(Node::as_str);
                    found.extend(values.map(|value| Setting {
                        line: None,
                        ..Setting::new("ap-deny-removed", &path, value, 0)
                    }));
                }
                pending.push((keys, &entry.node));
            }
        }
        found
    }
}

/// Codex with no approvals and no sandbox, at the top or in a profile, which inherits what it leaves out.
fn codex_without_limits(root: &Node) -> Vec<Setting> {
    const UNLIMITED: [(&str, &str); 2] = [
        ("approval_policy", "never"),
        ("sandbox_mode", "dangerfullaccess"),
    ];
    let inherited = UNLIMITED.map(|(key, _)| root.get(key));
    let profiles = root
        .get("profiles")
        .entries()
        .iter()
        .map(|entry| (format!("profiles.{}.", entry.key), &entry.node));
    let judged = std::iter::once((String::new(), root))
        .chain(profiles)
        .filter_map(|(prefix, table)| {
            let own = UNLIMITED.map(|(key, _)| table.get(key));
            let effective = |index: usize| {
                if own[index].exists() {
                    own[index]
                } else {
                    inherited[index]
                }
            };
            let line = own.iter().find(|node| node.exists())?.line;
            (0..2)
                .all(|index| squashed(effective(index).text()) == UNLIMITED[index].1)
                .then(|| {
                    Setting::new(
                        "ap-codex-never-danger",
                        &format!("{prefix}approval_policy"),
                        "never",
                        line,
                    )
                })
        });
    judged.collect()
}

fn waivers(sidecar: &File) -> Result<Vec<Waiver>, Unreadable> {
    let shape = r#"not of the form {"waive": [{"file", "path", "value"}]}"#;
    let read = serde_json::from_str::<Sidecar>(sidecar.text());
    read.map(|sidecar| sidecar.waive)
        .map_err(|fault| Unreadable::new(fault.line(), shape))
}

fn sidecar_hits(sidecar: &File, cx: &Context) -> Vec<Hit> {
    let added_by_agent = |Waiver { file, path, value }| {
        Hit::new("ap-agent-waiver")
            .detail(format!("`{value}` at {path} in {file}"))
            .key([file, path, value].join("\n"))
    };
    match waivers(sidecar) {
        Ok(waivers) => waivers
            .into_iter()
            .filter(|_| cx.is_agent())
            .map(added_by_agent)
            .collect(),
        Err(fault) => vec![settings::unreadable("ap-sidecar-invalid", sidecar, &fault)],
    }
}

fn unwaived(found: Vec<Setting>, file: &File, cx: &Context) -> Hits {
    let sidecar = if found.is_empty() {
        None
    } else {
        cx.trusted(SIDECAR)?
    };
    let waived: HashSet<Waiver> = sidecar
        .iter()
        .flat_map(|sidecar| waivers(sidecar).unwrap_or_default())
        .collect();
    let hits = found.into_iter().filter_map(
        |Setting {
             rule,
             path,
             value,
             line,
         }| {
            let hit = Hit::new(rule)
                .line(line)
                .detail(format!("`{value}` at {path}"))
                .key(format!("{path}\n{value}"));
            (!waived.contains(&Waiver {
                file: file.path.clone(),
                path,
                value,
            }))
            .then_some(hit)
        },
    );
    Ok(hits.collect())
}
