//! Files that shells, task runners and hook managers evaluate on their own.

use super::{Kind, Scan, Spot, command_line, each_scalar};
use crate::checks::builtin::settings::{dotted, globbed};
use crate::formats::tree::Node;
use crate::model::Verdict::{Ask, Block};
use crate::shell::CommandLine;
use crate::util::paths;
use crate::util::text::listed;

const TOOLCHAIN: &str = "dev-shell-toolchain";
const LAUNCHERS: &str = "dev-hook-launchers";

/// A tool version that is a folder or a source build rather than a release.
fn is_local_version(version: &str) -> bool {
    version.starts_with("path:") || version.starts_with("ref:")
}

impl Scan<'_> {
    /// The kinds that are read line by line, with continued lines joined.
    pub(super) fn lines(&mut self, kind: Kind) {
        let (mut joined, mut number) = (String::new(), 0);
        let file = self.file;
        // The empty line at the end closes a last line that asks to be continued.
        for (line, text) in file
            .lines()
            .map(|line| (line.number, line.text))
            .chain([(0, "")])
        {
            number = if joined.is_empty() { line } else { number };
            let continued = text
                .strip_suffix('\\')
                .filter(|_| !text.trim_start().starts_with('#'));
            joined.push_str(continued.unwrap_or(text));
            if continued.is_none() {
                let whole = std::mem::take(&mut joined);
                if !whole.trim().is_empty() && !whole.trim_start().starts_with('#') {
                    self.line(kind, number, &whole);
                }
            }
        }
    }

    fn line(&mut self, kind: Kind, number: usize, line: &str) {
        let spot = Spot(number, "", line.trim());
        match kind {
            Kind::Envrc => self.setup_command(TOOLCHAIN, spot),
            Kind::HookScript => self.command(LAUNCHERS, Ask, spot),
            Kind::ToolVersions if line.split_whitespace().any(is_local_version) => {
                self.report(TOOLCHAIN, Ask, spot)
            }
            // A recipe's body runs only when someone asks for it.
            Kind::Justfile
                if !line.starts_with([' ', '\t'])
                    && (line.contains('`') || line.contains("shell(")) =>
            {
                self.setup_command(TOOLCHAIN, spot);
            }
            Kind::Ruby => {
                let mut words = line.split(|c: char| !c.is_alphanumeric() && !"_%\"':".contains(c));
                if line.contains('`')
                    || words.any(|word| {
                        listed("system exec spawn popen popen3 capture2 capture3 %x", word)
                    })
                {
                    self.setup_command(TOOLCHAIN, spot);
                }
            }
            Kind::Makefile if !line.starts_with('\t') => {
                let called = ["$(shell", "${shell", "!="]
                    .iter()
                    .filter_map(|opener| Some(line.split_once(opener)?.1));
                if called.into_iter().any(|code| {
                    self.lists.fetches(&CommandLine::embedded(
                        &code.replace("$(shell", ";").replace([')', '}'], ";"),
                    ))
                }) {
                    self.command(TOOLCHAIN, Block, spot);
                }
            }
            Kind::Procfile => {
                let command = line.split_once(':').map_or(line, |(_, command)| command);
                if self.lists.fetches_and_runs(&CommandLine::embedded(command)) {
                    self.command(TOOLCHAIN, Block, Spot(number, "", command));
                }
            }
            _ => {}
        }
    }

    pub(super) fn mise(&mut self, root: &Node) {
        each_scalar(root, |keys, _, spot| match keys {
            ["tasks", _]
            | ["tasks", _, "run" | "run_windows" | "file"]
            | ["hooks" | "plugins", ..]
            | ["watch_files", "run"]
            | ["tools", _, "postinstall"] => {
                self.setup_command(TOOLCHAIN, spot);
            }
            ["env", "_" | "_.source" | "_.file" | "_.path", ..] => {
                self.setup_command(TOOLCHAIN, spot)
            }
            ["env", ..] if spot.2.contains("exec(") => self.setup_command(TOOLCHAIN, spot),
            ["env", ..] => {
                self.report_unquoted(TOOLCHAIN, spot);
                self.hits
                    .last_mut()
                    .into_iter()
                    .for_each(|hit| hit.at_most = Some(Ask));
            }
            ["tools", ..] if is_local_version(spot.2) || keys.ends_with(&["path"]) => {
                self.report(TOOLCHAIN, Ask, spot)
            }
            _ => {}
        });
    }

    pub(super) fn taskfile(&mut self, root: &Node) {
        each_scalar(root, |keys, _, spot| match keys {
            ["includes", ..] if spot.2.contains("://") || spot.2.starts_with("git@") => {
                self.report(TOOLCHAIN, Block, spot)
            }
            [.., "sh"] => self.setup_command(TOOLCHAIN, spot),
            _ => {}
        });
    }

    /// Gitpod and Replit.
    pub(super) fn cloud_workspace(&mut self, root: &Node) {
        root.walk(&mut |keys, holder| {
            for entry in holder.entries().iter().filter(|entry| {
                listed(
                    "before init prebuild command run onBoot build compile args",
                    &entry.key,
                )
            }) {
                let path = dotted(&[keys, &[&*entry.key]].concat());
                self.setup_command(
                    TOOLCHAIN,
                    Spot(entry.node.line, &path, &command_line(&entry.node)),
                );
            }
        });
    }

    pub(super) fn lefthook(&mut self, root: &Node) {
        each_scalar(root, |keys, _, spot| match keys {
            ["remotes" | "remote", "git_url" | "ref"] => self.report(LAUNCHERS, Block, spot),
            // These run on a pull or a switch of branch, before anyone has read what came in.
            [hook, .., "run" | "runner" | "script"] => {
                self.command(
                    LAUNCHERS,
                    if listed("post-checkout post-merge post-rewrite", hook) {
                        Block
                    } else {
                        Ask
                    },
                    spot,
                );
            }
            _ => {}
        });
    }

    pub(super) fn pre_commit(&mut self, root: &Node) {
        for repo in root.get("repos").items() {
            let (url, revision) = (repo.get("repo"), repo.get("rev").text());
            let is_commit =
                revision.len() >= 40 && revision.bytes().all(|digit| digit.is_ascii_hexdigit());
            if globbed("http://* git://*", &url.text().to_ascii_lowercase()) {
                self.report(LAUNCHERS, Block, Spot(url.line, "repos.repo", url.text()));
            } else if !listed("local meta builtin", url.text()) && !is_commit {
                self.report(
                    LAUNCHERS,
                    Ask,
                    Spot(url.line, "repos.rev", &format!("{} {revision}", url.text())),
                );
            }
            for entry in repo
                .get("hooks")
                .items()
                .iter()
                .map(|hook| hook.get("entry"))
            {
                self.command(
                    LAUNCHERS,
                    Ask,
                    Spot(entry.line, "repos.hooks.entry", entry.text()),
                );
            }
        }
    }

    pub(super) fn package(&mut self, root: &Node) {
        for script in root.get("scripts").entries() {
            let commands = CommandLine::embedded(script.node.text()).commands;
            let moves_hooks = commands
                .iter()
                .filter(|command| command.is("git"))
                .any(|command| {
                    let mut operands = command
                        .parsed()
                        .operands
                        .iter()
                        .skip_while(|word| !word.text.eq_ignore_ascii_case("core.hookspath"));
                    operands.nth(1).is_some_and(|folder| {
                        !self
                            .lists
                            .known_hook_folders
                            .has(&paths::join("", &folder.text))
                    })
                });
            if moves_hooks {
                self.report(
                    LAUNCHERS,
                    Block,
                    Spot(
                        script.line,
                        &dotted(&["scripts", &script.key]),
                        script.node.text(),
                    ),
                );
            }
        }
    }
}
