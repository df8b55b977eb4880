//! The files that decide what judges a change, and what a range of commits did to them.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use crate::git::Git;
use crate::model::{Finding, Verdict};
use crate::policy::config::Config;
use crate::shell::{PathSet, Wildcards};
use crate::util::{paths, text};

/// Each counts at any depth and in any case.
const DEFAULTS: &str = ".chock/ chock.lock .agents/ .claude/ .claude-plugin/ .codex/ .cursor/ .gemini/ .windsurf/ .junie/ .devin/ \
    .grok/ .tabnine/ .augment/ .factory/ .openhands/ .vibe/ .kimi-code/ .cline/ .clinerules/ .kiro/ .opencode/ .kilo/ .amp/ \
    .mcp.json .vscode/mcp.json .env .github/workflows/ .github/actions/ .github/hooks/ .devcontainer/ .devcontainer.json CODEOWNERS";

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OnChange {
    #[default]
    Refuse,
    Listed,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Edits {
    add: Vec<String>,
    remove: Vec<String>,
}

/// The config's `floor`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Settings {
    control_plane: OnChange,
    control_plane_paths: Edits,
}

pub struct ControlPlane {
    paths: PathSet,
    on_change: OnChange,
}

impl ControlPlane {
    pub fn of(config: &Config) -> Result<Self> {
        let fault = |message: &str| config.document.error(&["floor"], message);
        let settings = serde_json::from_value::<Option<Settings>>(config.settings.floor.clone());
        let settings = settings
            .map_err(|cause| fault(&cause.to_string()))?
            .unwrap_or_default();
        let Edits { add, remove } = settings.control_plane_paths;
        if let Some(entry) = remove.iter().find(|entry| !text::listed(DEFAULTS, entry)) {
            return Err(fault(&format!(
                "`{entry}` cannot be removed, since it is none of {}",
                text::one_line(DEFAULTS)
            )));
        }
        let added = add.iter().map(|entry| {
            let folder = entry.strip_suffix("/**").or(entry.strip_suffix('/'));
            let is_plain = |folder: &&str| {
                paths::join("", folder) == *folder
                    && !folder.is_empty()
                    && !folder.starts_with(['/', '~'])
                    && !folder.starts_with("..")
                    && !folder.contains(['*', '?', '[', '\\'])
            };
            let unfit = || {
                fault(&format!(
                    "`{entry}` cannot be added; write a folder as `name/` or `name/**`"
                ))
            };
            folder.filter(is_plain).map(str::to_owned).ok_or_else(unfit)
        });
        let kept = DEFAULTS
            .split_ascii_whitespace()
            .filter(|entry| !remove.iter().any(|gone| gone == entry));
        Ok(Self {
            paths: kept
                .map(|entry| Ok(entry.to_owned()))
                .chain(added)
                .collect::<Result<_>>()?,
            on_change: settings.control_plane,
        })
    }

    /// A link in the place of `.github` counts too.
    fn holds(&self, path: &str) -> bool {
        let name = path.to_lowercase();
        self.paths.holds(&name, Wildcards::Literal)
            || self.paths.lies_below(&name, Wildcards::Literal)
    }

    /// Behind such a link, the control plane could change with no change to its own paths.
    fn ensure_no_link_leads_out(&self, git: &Git, head: &str) -> Result<()> {
        let entries = git.between(&git.empty_tree()?, head)?;
        let blobs = entries.iter().flat_map(|entry| &entry.new);
        let links: Vec<_> = blobs
            .filter(|blob| blob.is_symlink && self.holds(&blob.path))
            .collect();
        git.each_blob(&links, |blob, link| {
            let target = paths::join(paths::folder(&blob.path), link.text());
            if paths::is_absolute(&target) || target.starts_with("..") {
                bail!("{} is a link that leads out of the repository", text::printable(&blob.path));
            }
            ensure!(
                self.paths.holds(&target.to_lowercase(), Wildcards::Literal),
                "{} is a link that leads out of the control plane; add its target's folder to `floor.control_plane_paths.add`",
                text::printable(&blob.path)
            );
            Ok(())
        })
    }

    /// One finding for each of its paths that any commit after `base` changed, even if a later one changed it back.
    pub fn changes(&self, git: &Git, base: &str, head: &str) -> Result<Vec<Finding>> {
        self.ensure_no_link_leads_out(git, head)?;
        let names = [
            "--name-only",
            "-z",
            "--no-renames",
            "--ignore-submodules=none",
        ];
        let each = git.text(
            &[
                &["log", "--format=", "-c"],
                &names[..],
                &[head, "--not", base, "--"],
            ]
            .concat(),
        )?;
        let net = git.text(&[&["diff-tree", "-r"], &names[..], &[base, head, "--"]].concat())?;
        let listed = each
            .split('\0')
            .chain(net.split('\0'))
            .map(|path| path.trim_start_matches('\n'));
        let changed: BTreeSet<&str> = listed.filter(|path| self.holds(path)).collect();
        let action = match self.on_change {
            OnChange::Refuse => Verdict::Block,
            OnChange::Listed => Verdict::Warn,
        };
        let finding = |path: &str| {
            Finding {
            policy: "floor".into(),
            rule: "control-plane-changed".into(),
            action,
            path: Some(path.to_owned()),
            message: "This file decides what judges a change. An administrator must review it, and merge past this check.".into(),
            ..Finding::default()
        }
        };
        Ok(changed.into_iter().map(finding).collect())
    }
}
