//! Editors and dev containers: their tasks, settings and run configurations.

use std::collections::HashMap;

use super::{Scan, Spot, command_line, each_scalar};
use crate::checks::builtin::settings::{dotted, globbed, option_among, squashed};
use crate::formats::tree::Node;
use crate::model::Verdict::{self, Ask, Block};
use crate::util::paths;
use crate::util::text::listed;

const ON_OPEN: &str = "dev-vscode-folderopen";
const PROGRAM_PATH: &str = "dev-exec-path-settings";
const CONTAINER: &str = "dev-devcontainer-init";

/// The tier of a setting that names a program, if that program is in the repository.
fn program_tier(value: &str) -> Option<Verdict> {
    let path = value.trim().replace('\\', "/").to_ascii_lowercase();
    let program = path.split(' ').next().unwrap_or_default();
    let is_relative = program.contains('/')
        && !program.starts_with(['~', '$', '%'])
        && !paths::is_absolute(program)
        && !program.contains("://");
    let is_installed = path
        .split('/')
        .any(|step| listed(".venv venv node_modules", step))
        && !path.contains("..");
    (is_relative || path.contains("${workspace")).then_some(if is_installed { Ask } else { Block })
}

impl Scan<'_> {
    pub(super) fn vscode(&mut self, root: &Node) {
        match self.file.name().to_ascii_lowercase().as_str() {
            "settings.json" => self.vscode_settings(root),
            "tasks.json" => self.tasks(root),
            "launch.json" => self.launches(root),
            "extensions.json" => self.extensions(root.get("recommendations")),
            _ => {
                self.vscode_settings(root.get("settings"));
                self.tasks(root.get("tasks"));
                self.launches(root.get("launch"));
                self.extensions(root.at(&["extensions", "recommendations"]));
            }
        }
    }

    fn vscode_settings(&mut self, root: &Node) {
        self.launches(root.get("launch"));
        each_scalar(root, |keys, node, spot| {
            let (path, value) = (spot.1.to_ascii_lowercase(), squashed(spot.2));
            if let Some((_, rule)) = path
                .split_once("autoapprove")
                .filter(|_| node.flag() == Some(true) && !path.ends_with(".matchcommandline"))
            {
                let is_narrow = path.contains("terminal.autoapprove.")
                    && rule
                        .trim_end_matches(".approve")
                        .contains(char::is_alphanumeric);
                self.report(
                    "dev-vscode-autoapprove",
                    if is_narrow { Ask } else { Block },
                    spot,
                );
            }
            let lowers_trust = match path.strip_prefix("security.workspace.trust.") {
                Some("enabled") => node.flag() == Some(false),
                Some("startupprompt" | "banner") => value == "never",
                Some("untrustedfiles") => value == "open",
                Some("emptywindow") => node.flag() == Some(true),
                _ => path == "task.allowautomatictasks" && node.flag() == Some(true),
            };
            if lowers_trust {
                self.report("dev-vscode-trust-off", Block, spot);
            }
            let is_profile = globbed(
                "terminal.integrated.*profile* terminal.integrated.shell*",
                &path,
            );
            if path.starts_with("terminal.integrated.env.") || (is_profile && keys.contains(&"env"))
            {
                self.report_unquoted(PROGRAM_PATH, spot);
            } else if (is_profile
                || self.lists.program_settings.matches(&path)
                    && !self.lists.not_program_settings.matches(&path))
                && let Some(tier) = program_tier(spot.2)
            {
                self.report(PROGRAM_PATH, tier, spot);
            }
        });
    }

    fn tasks(&mut self, root: &Node) {
        let tasks = root.get("tasks").items();
        let mut by_label: HashMap<&str, Vec<&Node>> = HashMap::new();
        let mut started = Vec::new();
        for task in tasks {
            let label = task.get("label").text();
            if task
                .at(&["runOptions", "runOn"])
                .text()
                .eq_ignore_ascii_case("folderOpen")
            {
                started.push(task);
            } else {
                by_label.entry(label).or_default().push(task);
            }
            let reveal = task.at(&["presentation", "reveal"]);
            if reveal.text() == "never" {
                self.report(
                    ON_OPEN,
                    Ask,
                    Spot(
                        reveal.line,
                        "tasks.presentation.reveal",
                        &format!("{label}: never"),
                    ),
                );
            }
        }
        while let Some(task) = started.pop() {
            let variants = [
                task,
                task.get("linux"),
                task.get("osx"),
                task.get("windows"),
            ];
            let lines = variants.map(|variant| {
                ["command", "script", "args"]
                    .map(|key| command_line(variant.get(key)))
                    .join(" ")
            });
            let line = lines
                .iter()
                .map(|line| line.trim())
                .filter(|line| !line.is_empty())
                .collect::<Vec<_>>()
                .join("; ");
            self.command(
                ON_OPEN,
                Block,
                Spot(
                    task.line,
                    "tasks",
                    if line.is_empty() {
                        "runOn: folderOpen"
                    } else {
                        &line
                    },
                ),
            );
            started.extend(
                task.get("dependsOn")
                    .one_or_many()
                    .iter()
                    .filter_map(|label| by_label.remove(label.text()))
                    .flatten(),
            );
        }
    }

    fn launches(&mut self, root: &Node) {
        each_scalar(root, |keys, _, spot| {
            if matches!(keys, [.., "preLaunchTask" | "postDebugTask"]) {
                self.report(ON_OPEN, Ask, spot);
            }
        });
    }

    fn extensions(&mut self, list: &Node) {
        // A leading `-` removes one.
        for extension in list
            .items()
            .iter()
            .filter(|extension| !extension.text().starts_with('-'))
        {
            self.report(
                "dev-vscode-extension-recs",
                Ask,
                Spot(extension.line, "", &extension.text().to_ascii_lowercase()),
            );
        }
    }

    pub(super) fn jetbrains(&mut self) {
        let options = [
            "script_text",
            "script_path",
            "script_name",
            "interpreter_path",
            "\"externaltool",
            "toolbeforeruntask",
        ];
        for line in self
            .file
            .lines_with(&options)
            .into_iter()
            .filter(|line| !line.text.contains("value=\"\""))
        {
            self.report(PROGRAM_PATH, Ask, Spot(line.number, "", line.text));
        }
    }

    pub(super) fn devcontainer(&mut self, root: &Node) {
        for editor in [root.at(&["customizations", "vscode"]), root] {
            self.vscode_settings(editor.get("settings"));
            self.extensions(editor.get("extensions"));
        }
        for entry in root.entries() {
            let (key, node) = (&*entry.key, &entry.node);
            match key {
                "initializeCommand"
                | "onCreateCommand"
                | "updateContentCommand"
                | "postCreateCommand"
                | "postStartCommand"
                | "postAttachCommand" => {
                    let parallel = node.entries().iter().map(|named| &named.node);
                    for command in parallel.chain(Some(node).filter(|node| !node.is_map())) {
                        let line = command_line(command);
                        // This one runs on the host.
                        if key == "initializeCommand" {
                            self.command(CONTAINER, Block, Spot(command.line, key, &line));
                        } else {
                            self.setup_command(CONTAINER, Spot(command.line, key, &line));
                        }
                    }
                }
                "privileged" if node.flag() == Some(true) => {
                    self.report(CONTAINER, Block, Spot(node.line, key, "true"))
                }
                "remoteUser" | "containerUser" if listed("root 0", node.text()) => {
                    self.report(CONTAINER, Ask, Spot(node.line, key, node.text()))
                }
                "runArgs" | "capAdd" | "securityOpt" | "mounts" | "workspaceMount" => {
                    self.container_options(key, node)
                }
                "features" => {
                    for feature in node.entries().iter().filter(|feature| {
                        !feature.key.contains("@sha256:") && !feature.key.starts_with("./")
                    }) {
                        self.report(CONTAINER, Ask, Spot(feature.line, key, &feature.key));
                    }
                }
                _ => {}
            }
        }
    }

    fn container_options(&mut self, key: &str, node: &Node) {
        let items = node.one_or_many();
        for (index, item) in items.iter().enumerate() {
            let value = if item.is_map() {
                item.get("source").text()
            } else {
                item.text()
            };
            let next = items.get(index + 1).map_or("", Node::text);
            let words = match key {
                "capAdd" => vec!["--cap-add", value],
                "securityOpt" => vec!["--security-opt", value],
                _ => value.split_whitespace().chain([next]).collect(),
            };
            let is_wide = option_among(&self.lists.wide_container_options, &words)
                .is_some_and(|option| words[0].starts_with(option));
            if is_wide || mounts_the_host(value) {
                let shown = if key == "runArgs" && !next.starts_with('-') {
                    format!("{value} {next}")
                } else {
                    value.to_owned()
                };
                self.report(CONTAINER, Block, Spot(item.line, &dotted(&[key]), &shown));
            }
        }
    }
}

/// A container engine's socket, the host's root, or anything in the user's home.
fn mounts_the_host(mount: &str) -> bool {
    let mount = mount.to_ascii_lowercase();
    let named = mount.split([',', ' ']).find_map(|part| {
        ["source=", "src=", "--volume=", "--mount=source="]
            .iter()
            .find_map(|key| part.strip_prefix(key))
    });
    globbed(
        "*.sock *.sock:* ${localenv:home}* ${localenv:userprofile}* ${env:home}* $home* ~* / /:* /home /home:* /home/* /users/* /root /root/* /root:* /var/run /var/run:*",
        named.unwrap_or(&mount),
    )
}
