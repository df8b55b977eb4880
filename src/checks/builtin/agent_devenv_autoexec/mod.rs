//! agent-devenv-autoexec: committed settings that make an agent, an editor or git run code without being asked.

mod agents;
mod commands;
mod editors;
mod git;
mod toolchains;

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::settings::{self, Waivers};
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::tree::{Node, Unreadable};
use crate::model::{Change, File, Verdict};
use crate::shell::CommandLine;
use crate::util::globs::Globs;
use crate::util::paths;
use crate::util::text::{self, listed};
use crate::util::words::{WordGlobs, Words};

/// Which reader a file is for. A file that fits several is for the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    AgentSettings,
    AgentEnv,
    AgentPrompt,
    Vscode,
    Jetbrains,
    Devcontainer,
    Envrc,
    Mise,
    ToolVersions,
    Justfile,
    Taskfile,
    Ruby,
    CloudWorkspace,
    Makefile,
    Procfile,
    HookScript,
    Lefthook,
    PreCommit,
    Package,
    Gitconfig,
    Gitattributes,
    Gitmodules,
    Workflow,
    ShellScript,
}

/// Lists are space-separated globs in lower case.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentDevenvAutoexec {
    kinds: BTreeMap<Kind, Globs>,
    agent_folders: WordGlobs,
    /// Keys of an agent's settings whose value is a command.
    command_keys: Words,
    redirecting_variables: WordGlobs,
    /// By the names of an agent's program, the options that switch its safety off.
    unsafe_options: BTreeMap<String, WordGlobs>,
    fetchers: Words,
    interpreters: WordGlobs,
    program_settings: WordGlobs,
    not_program_settings: WordGlobs,
    wide_container_options: WordGlobs,
    git_program_keys: WordGlobs,
    git_redirecting_keys: WordGlobs,
    known_git_drivers: Words,
    known_hook_folders: Words,
    max_command_characters: usize,
}

impl Check for AgentDevenvAutoexec {
    fn meta() -> Meta {
        Meta::builtin("agent-devenv-autoexec", &[Input::Files]).formerly(&["agent_devenv_autoexec"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "dev-claude-hooks dev-claude-env-override dev-mcp-autoapprove dev-cross-reference \
                 dev-agent-spawn dev-vscode-folderopen dev-vscode-autoapprove \
                 dev-vscode-trust-off dev-exec-path-settings dev-vscode-extension-recs \
                 dev-devcontainer-init dev-shell-toolchain dev-hook-launchers dev-gitconfig-exec \
                 dev-gitattributes-filter dev-gitmodules-untrusted dev-symlink-escape \
                 dev-unparseable",
        )
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        Ok(self.scan(file).map(|scan| scan.hits).unwrap_or_default())
    }

    /// A harmless-looking command is only as safe as the file that it runs.
    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        let written: HashSet<&str> = changes
            .iter()
            .filter_map(|change| Some(change.new.as_ref()?.path.as_str()))
            .collect();
        let mut hits = Vec::new();
        for change in changes {
            let Some(scan) = change
                .new
                .as_ref()
                .and_then(|file| self.scan(file))
                .filter(|scan| !scan.runs.is_empty())
            else {
                continue;
            };
            let before = change
                .old
                .as_ref()
                .and_then(|file| self.scan(file))
                .map(|scan| scan.runs)
                .unwrap_or_default();
            let before: HashSet<_> = before.into_iter().map(|(path, _)| path).collect();
            let agent_folder = |path: &str| {
                path.split('/')
                    .find(|step| self.agent_folders.has(step))
                    .map(str::to_owned)
            };
            for (path, line) in scan.runs.iter().filter(|(path, _)| path != change.path()) {
                let why = if written.contains(path.as_str()) {
                    "this change writes"
                } else if before.contains(path) {
                    continue;
                } else if agent_folder(path)
                    .is_some_and(|folder| Some(folder) != agent_folder(change.path()))
                {
                    "belongs to another agent"
                } else if cx.root().join(path).is_file() && cx.committed(path)?.is_none() {
                    "is not committed"
                } else {
                    continue;
                };
                let hit = Hit::new("dev-cross-reference")
                    .path(change.path())
                    .line(*line)
                    .key(path);
                hits.push(scan.waivers.offer(
                    hit.detail(format!("runs {path}, which {why}")),
                    "dev-cross-reference",
                    &[*line],
                ));
            }
        }
        Ok(hits)
    }
}

impl AgentDevenvAutoexec {
    fn scan<'s>(&'s self, file: &'s File) -> Option<Scan<'s>> {
        let kind = self
            .kinds
            .iter()
            .find(|(_, globs)| globs.selects_file_any_case(&file.path))
            .map(|(kind, _)| *kind);
        if kind.is_none() && !file.is_symlink {
            return None;
        }
        let waivers = Waivers::of(file, "chock: allow");
        let mut scan = Scan {
            lists: self,
            file,
            waivers,
            hits: Vec::new(),
            runs: Vec::new(),
        };
        if file.is_symlink {
            scan.link(kind);
        } else if let Err(fault) = scan.read(kind?) {
            scan.hits
                .push(settings::unreadable("dev-unparseable", file, &fault));
        }
        Some(scan)
    }
}

struct Scan<'s> {
    lists: &'s AgentDevenvAutoexec,
    file: &'s File,
    waivers: Waivers<'s>,
    hits: Vec<Hit>,
    /// The repository's files that the commands run, each with the command's line.
    runs: Vec<(String, usize)>,
}

/// One value of a file: its line, its dotted key path, and its text.
#[derive(Clone, Copy)]
struct Spot<'v>(usize, &'v str, &'v str);

impl Scan<'_> {
    fn read(&mut self, kind: Kind) -> Result<(), Unreadable> {
        let file = self.file;
        let tree = || settings::read(file).and_then(settings::without_repeats);
        match kind {
            Kind::AgentSettings => self.agent_settings(&tree()?),
            Kind::AgentEnv => self.agent_env(),
            Kind::AgentPrompt => self.agent_prompt()?,
            Kind::Vscode => self.vscode(&tree()?),
            Kind::Jetbrains => self.jetbrains(),
            Kind::Devcontainer => self.devcontainer(&tree()?),
            Kind::Mise => self.mise(&tree()?),
            Kind::Taskfile => self.taskfile(&tree()?),
            Kind::CloudWorkspace => self.cloud_workspace(&tree()?),
            Kind::Lefthook => self.lefthook(&tree()?),
            Kind::PreCommit => self.pre_commit(&tree()?),
            Kind::Package if file.mentions(&["hookspath"]) => self.package(&tree()?),
            Kind::Package => {}
            Kind::Gitconfig => self.gitconfig()?,
            Kind::Gitattributes => self.gitattributes(),
            Kind::Gitmodules => self.gitmodules()?,
            Kind::Workflow => self.workflow(),
            Kind::ShellScript => self.spawns(Spot(0, "", file.text())),
            Kind::Envrc
            | Kind::ToolVersions
            | Kind::Justfile
            | Kind::Ruby
            | Kind::Makefile
            | Kind::Procfile
            | Kind::HookScript => {
                self.lines(kind);
            }
        }
        Ok(())
    }

    fn report(&mut self, rule: &str, tier: Verdict, Spot(line, path, value): Spot) {
        let value = text::one_line(value);
        let place = if path.is_empty() {
            String::new()
        } else {
            format!(" at {path}")
        };
        let hit = Hit::new(rule)
            .line(line)
            .detail(format!("`{}`{place}", text::clip(&value, 160)))
            .at_most(tier);
        self.hits.push(
            self.waivers
                .offer(hit.key(format!("{path}\n{value}")), rule, &[line]),
        );
    }

    /// For a value that may be a secret: it is not quoted, and neither is its line.
    fn report_unquoted(&mut self, rule: &str, spot: Spot) {
        self.report(rule, Verdict::Block, spot);
        if let Some(hit) = self.hits.last_mut() {
            (hit.quote, hit.detail) = (crate::check::Quote::Never, spot.1.to_string());
        }
    }

    /// A command that a tool runs by itself. One that hides what it does has the top tier whatever its rule's.
    fn command(&mut self, rule: &str, tier: Verdict, spot: Spot) {
        let Spot(line, _, text) = spot;
        let script = CommandLine::embedded(text);
        if text.trim().is_empty() || commands::is_our_launcher(text) {
            return;
        }
        let is_opaque = text.chars().count() > self.lists.max_command_characters
            || commands::is_encoded(&script)
            || self.lists.fetches_and_runs(&script);
        self.report(rule, if is_opaque { Verdict::Block } else { tier }, spot);
        self.runs.extend(
            self.lists
                .files_run(&script)
                .into_iter()
                .map(|path| (path, line)),
        );
        self.spawns(spot);
    }

    /// A command that asks for a look, and more than that if it reaches the network.
    fn setup_command(&mut self, rule: &str, spot: Spot) {
        let is_online =
            spot.2.contains("://") || self.lists.fetches(&CommandLine::embedded(spot.2));
        self.command(
            rule,
            if is_online {
                Verdict::Block
            } else {
                Verdict::Ask
            },
            spot,
        );
    }

    /// A `spot` with line 0 is a whole script, in which the line is looked up.
    fn spawns(&mut self, Spot(line, path, text): Spot) {
        let file = self.file;
        let mut lines_by_option = HashMap::new();
        for (program, option) in self.lists.unsafe_spawns(text) {
            let line = if line == 0 {
                let mentions = || file.lines_with(&[option.to_ascii_lowercase()]).into_iter();
                let lines = lines_by_option
                    .entry(option.clone())
                    .or_insert_with(mentions);
                lines
                    .find(|line| !line.text.trim_start().starts_with('#'))
                    .map_or(1, |line| line.number)
            } else {
                line
            };
            self.report(
                "dev-agent-spawn",
                Verdict::Block,
                Spot(line, path, &format!("{program} {option}")),
            );
        }
    }

    fn link(&mut self, kind: Option<Kind>) {
        let (path, target) = (
            self.file.path.to_ascii_lowercase(),
            self.file.text().replace('\\', "/"),
        );
        let lands = paths::join(
            path.rsplit_once('/').map_or("", |(folder, _)| folder),
            &target,
        )
        .to_ascii_lowercase();
        let escapes = paths::is_absolute(&lands)
            || target.starts_with('~')
            || lands.split('/').any(|step| listed(".. .git", step));
        let is_config = kind
            .is_some_and(|kind| !matches!(kind, Kind::ShellScript | Kind::Workflow))
            || self.lists.agent_folders.matches(text::base_name(&path))
            || listed(
                ".vscode .devcontainer .husky .githooks",
                text::base_name(&path),
            );
        if escapes || is_config {
            self.report("dev-symlink-escape", Verdict::Block, Spot(1, "", &target));
        }
    }
}

/// Calls `visit` for each scalar below `root`, with its keys and as a `Spot`.
fn each_scalar(root: &Node, mut visit: impl FnMut(&[&str], &Node, Spot)) {
    root.walk(&mut |keys, node| {
        if let Some(value) = node.as_str() {
            visit(keys, node, Spot(node.line, &settings::dotted(keys), value));
        }
    });
}

/// A command given as one string or as a list of words.
fn command_line(node: &Node) -> String {
    let word = |item: &Node| {
        let text = item.as_str().unwrap_or(item.get("value").text());
        if node.is_list() && text.contains(' ') {
            format!("'{}'", text.replace('\'', r"'\''"))
        } else {
            text.to_owned()
        }
    };
    node.one_or_many()
        .iter()
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}
