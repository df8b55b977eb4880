//! `chock new policy` and `chock install-skills`.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::aliases::{self, Folder};
use super::workspace::Workspace;
use super::{Exit, Refusal, Repo};
use crate::policy::{self, Pack, Policy, skill, suite};
use crate::sync::Options;
use crate::sync::edit::Edits;
use crate::util::paths;

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Template {
    /// Shell commands that agents must not run
    Command,
    /// Lines that must not be added
    Patterns,
    /// One regular expression for added lines
    #[value(name = "content_regex", alias = "content-regex")]
    ContentRegex,
    /// Your own Python
    Script,
    /// Advice that nothing enforces
    Rule,
}

#[derive(Args)]
pub struct New {
    /// Always `policy`
    what: String,
    /// Its id and folder name
    id: String,
    /// What it judges
    #[arg(long, default_value = "content_regex")]
    kind: Template,
    #[command(flatten)]
    repo: Repo,
}

impl New {
    pub fn run(self) -> Result<Exit> {
        if self.what != "policy" {
            return aliases::lacks(&format!("new {}", self.what));
        }
        ensure!(
            policy::is_valid_id(&self.id),
            Refusal(format!("an id is {}", policy::ID_RULE))
        );
        let (mut workspace, dir) = (
            Workspace::open(&self.repo.root()?, &[])?,
            format!("{}/{}", paths::POLICIES, self.id),
        );
        let is_taken = workspace.project.policy(&self.id).is_some()
            || workspace.git.root.join(&dir).symlink_metadata().is_ok();
        ensure!(
            !is_taken,
            Refusal(format!(
                "{} already exists, and is never overwritten; choose another id",
                self.id
            ))
        );
        let (body, cases) = match self.kind {
            Template::Command => (
                include_str!("templates/command.yaml"),
                include_str!("templates/command_cases.yaml"),
            ),
            Template::Patterns => (
                include_str!("templates/patterns.yaml"),
                include_str!("templates/file_cases.yaml"),
            ),
            Template::ContentRegex => (
                include_str!("templates/content_regex.yaml"),
                include_str!("templates/file_cases.yaml"),
            ),
            Template::Script => (
                include_str!("templates/script.yaml"),
                include_str!("templates/file_cases.yaml"),
            ),
            Template::Rule => (
                include_str!("templates/rule.yaml"),
                include_str!("templates/rule_cases.yaml"),
            ),
        };
        let mut pack = Pack::default();
        pack.insert(policy::MANIFEST, format!("id: {}\n{body}", self.id));
        pack.insert(
            suite::FILE,
            format!(
                "suite:\n  id: {0}-suite\n  policy_id: {0}\n  cases:\n{cases}",
                self.id
            ),
        );
        if matches!(self.kind, Template::Script) {
            pack.insert("implementations/gate.py", include_str!("templates/gate.py"));
        }
        workspace.ensure_set_up()?;
        workspace.install(Policy::new(dir.clone(), pack)?)?;
        workspace.sync(Options::default())?;
        say!(
            "Wrote {dir}, a working example. Edit it, run `chock eval {}`, then `chock sync`.",
            self.id
        );
        Ok(Exit::Success)
    }
}

#[derive(Args)]
pub struct InstallSkills {
    #[command(flatten)]
    folder: Folder,
    /// Write nothing; exit 1 if the skill is missing or different
    #[arg(long)]
    check: bool,
    #[arg(long, hide = true, num_args = 1..)]
    skills: Vec<String>,
}

fn skill_edits(root: &Path) -> Result<Edits> {
    let ((name, text), mut edits) = (skill::AUTHORING, Edits::new(root));
    edits.write(
        &format!("{}/{name}/SKILL.md", paths::SKILLS),
        text.as_bytes(),
        false,
    )?;
    Ok(edits)
}

pub fn write_skill(root: &Path) -> Result<()> {
    let _held = crate::state::clone::lock(&crate::git::Git::at(root))?;
    skill_edits(root)?.apply()
}

impl InstallSkills {
    pub fn run(self) -> Result<Exit> {
        let root = self.folder.repo().root()?;
        if self.check {
            let stale = skill_edits(&root)?
                .changes()
                .inspect(|edit| say!("{} is missing or different.", edit.path))
                .count();
            return Ok(Exit::failing_if(stale > 0));
        }
        write_skill(&root)?;
        say!("Wrote {}/{}.", paths::SKILLS, skill::AUTHORING.0);
        if paths::is_adopted(&root) {
            Workspace::open(&root, &[])?.sync(Options {
                skip_hooks: true,
                ..Options::default()
            })
        } else {
            Ok(Exit::Success)
        }
    }
}
