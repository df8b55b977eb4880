//! Coding agents' own settings, hook files, commands and skills.

use super::{Scan, Spot, command_line, each_scalar};
use crate::checks::builtin::agent_permissions_scan::{is_unscoped, split_grants};
use crate::checks::builtin::settings::{self, dotted, squashed};
use crate::formats::tree::{self, Node, Unreadable};
use crate::model::Verdict::{Ask, Block};
use crate::util::text::listed;

const HOOKS: &str = "dev-claude-hooks";
const APPROVES: &str = "dev-mcp-autoapprove";
const ENVIRONMENT: &str = "dev-claude-env-override";

impl Scan<'_> {
    pub(super) fn agent_settings(&mut self, root: &Node) {
        let path = self.file.path.to_ascii_lowercase();
        self.hooks(
            root,
            path.contains("hooks") || path.ends_with("environment.json"),
        );
        each_scalar(root, |keys, node, spot| {
            let key = squashed(keys.last().unwrap_or(&""));
            let value = squashed(spot.2);
            if matches!(
                keys,
                ["env", _] | [.., "shell_environment_policy", "set", _]
            ) {
                self.variable(keys[keys.len() - 1], spot);
            }
            let is_on = node.flag() == Some(true);
            let approves = match key.as_str() {
                "enableallprojectmcpservers"
                | "disableallhooks"
                | "autoaccept"
                | "trust"
                | "yolo"
                | "yesalways" => is_on,
                "enabledmcpjsonservers" | "autoapprove" | "alwaysallow" => {
                    node.flag() != Some(false)
                }
                "approvalpolicy" => value == "never",
                "sandboxmode" => value == "dangerfullaccess",
                "approvalmode" | "defaultapprovalmode" => value == "yolo",
                _ => {
                    value == "allow"
                        && matches!(
                            keys,
                            [.., "permission"]
                                | [.., "permission", "bash" | "*"]
                                | [.., "permission", "bash", "*"]
                        )
                }
            };
            if approves {
                self.report(APPROVES, Block, spot);
            }
            if listed("testcmd lintcmd", &key) {
                self.command(HOOKS, Ask, spot);
            }
        });
        root.walk(&mut |keys, node| {
            if node.get("args").exists() && !keys.contains(&"hooks") {
                let line = format!(
                    "{} {}",
                    command_line(node.get("command")),
                    command_line(node.get("args"))
                );
                self.spawns(Spot(node.line, &dotted(keys), &line));
            }
        });
    }

    /// Hooks, credential helpers and every other key whose value is run. In a hook file they may be at any place.
    fn hooks(&mut self, root: &Node, is_hook_file: bool) {
        root.walk(&mut |keys, holder| {
            let among_hooks = is_hook_file
                || keys.first().is_some_and(|key| listed("hooks statusLine fileSuggestion subagentStatusLine", key));
            for entry in holder.entries().iter().filter(|entry| !entry.node.is_map()) {
                let key = squashed(&entry.key);
                let is_run = among_hooks
                    && listed("command commandwindows bash powershell windows linux osx install start update", &key);
                if is_run || self.lists.command_keys.has(&key) && entry.node.flag().is_none() {
                    let line = format!("{} {}", command_line(&entry.node), command_line(holder.get("args")));
                    self.command(
                        HOOKS,
                        Block,
                        Spot(entry.node.line, &dotted(&[keys, &[&*entry.key]].concat()), line.trim()),
                    );
                } else if among_hooks && key == "url" {
                    self.report(HOOKS, Block, Spot(entry.node.line, &dotted(keys), entry.node.text()));
                }
            }
        });
    }

    fn variable(&mut self, name: &str, spot: Spot) {
        if self
            .lists
            .redirecting_variables
            .matches(&name.to_ascii_lowercase())
        {
            self.report_unquoted(ENVIRONMENT, spot);
        }
    }

    pub(super) fn agent_env(&mut self) {
        for line in self.file.lines() {
            if let Some((name, value)) = line
                .text
                .trim()
                .trim_start_matches("export ")
                .split_once('=')
                .filter(|(name, _)| !name.starts_with('#'))
            {
                self.variable(name.trim(), Spot(line.number, name.trim(), value));
            }
        }
    }

    pub(super) fn agent_prompt(&mut self) -> Result<(), Unreadable> {
        let mut in_shell_fence = false;
        for line in self.file.lines() {
            if line.text.trim_start().starts_with("```") {
                in_shell_fence = line.text.trim() == "```!";
            } else if in_shell_fence {
                self.command(HOOKS, Block, Spot(line.number, "", line.text));
            }
            for (at, _) in line.text.match_indices("!`").filter(|(at, _)| {
                line.text[..*at]
                    .chars()
                    .next_back()
                    .is_none_or(char::is_whitespace)
            }) {
                if let Some((command, _)) = line.text[at + 2..].split_once('`') {
                    self.command(HOOKS, Block, Spot(line.number, "", command));
                }
            }
        }
        let front_matter = self.front_matter();
        let root = settings::plain_yaml(&front_matter)?;
        self.hooks(&root, false);
        for tools in root.get("allowed-tools").one_or_many() {
            for grant in
                split_grants(tools.text()).filter(|grant| is_unscoped(grant, "bash powershell"))
            {
                self.report(APPROVES, Block, Spot(tools.line, "allowed-tools", grant));
            }
        }
        let mode = root.get("permissionMode");
        if squashed(mode.text()) == "bypasspermissions" {
            self.report(
                APPROVES,
                Block,
                Spot(mode.line, "permissionMode", mode.text()),
            );
        }
        Ok(())
    }

    /// The front matter with only the keys that are judged, since agents accept prose there that is not YAML.
    fn front_matter(&self) -> String {
        let mut lines = self.file.lines().map(|line| line.text);
        if lines.next().map(str::trim_end) != Some("---") {
            return String::new();
        }
        let mut is_judged = false;
        let kept = lines
            .take_while(|line| line.trim_end() != "---")
            .map(|line| {
                if !line.is_empty() && !line.starts_with([' ', '\t', '-', '#']) {
                    is_judged = listed(
                        "hooks allowed-tools permissionMode",
                        line.split(':')
                            .next()
                            .unwrap_or(line)
                            .trim_matches(['"', '\'', ' ']),
                    );
                }
                if is_judged { line } else { "" }
            });
        std::iter::once("")
            .chain(kept)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// A workflow that cannot be read is left to the scanner of workflows.
    pub(super) fn workflow(&mut self) {
        let file = self.file;
        let names: Vec<_> = self
            .lists
            .unsafe_options
            .keys()
            .flat_map(|programs| programs.split(' '))
            .collect();
        let read = file
            .mentions(&names)
            .then(|| tree::yaml(file.text()).ok())
            .flatten();
        for root in read.iter().flat_map(|read| &read.documents) {
            each_scalar(root, |keys, _, Spot(line, path, value)| match keys.last() {
                Some(&"run") => self.spawns(Spot(line, path, value)),
                Some(&"claude_args") => self.spawns(Spot(
                    line,
                    path,
                    &format!("claude {}", value.replace('\n', " ")),
                )),
                _ => {}
            });
        }
    }
}
