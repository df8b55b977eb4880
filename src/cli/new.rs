//! `chock new` and `chock install-skills`.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::aliases::Folder;
use super::draft;
use super::workspace::Workspace;
use super::{Exit, Refusal, Repo};
use crate::enforce;
use crate::lint::skills;
use crate::model::Actor;
use crate::policy::{self, Pack, Policy, skill, suite};
use crate::sync::Options;
use crate::sync::edit::Edits;
use crate::util::paths;

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Template {
    /// Shell commands that agents must not run
    Command,
    /// Files that agents must not read or change
    Paths,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Artifact {
    Policy,
    Skill,
    Subagent,
}

#[derive(Args)]
pub struct New {
    /// What to write
    what: Artifact,
    /// Its id and folder name
    id: String,
    /// What a policy judges [default: one regular expression]
    #[arg(long)]
    kind: Option<Template>,
    /// Write it in .agents/drafts, for `chock enable` to switch on. An agent always gets a draft
    #[arg(long)]
    draft: bool,
    #[command(flatten)]
    repo: Repo,
}

impl New {
    fn write_in_skills(&self, name: &str, template: &str) -> Result<Exit> {
        ensure!(
            self.kind.is_none() && !self.draft,
            Refusal("--kind and --draft are for a policy".into())
        );
        ensure!(
            skills::is_valid_name(&self.id),
            Refusal("an id is lower-case letters, digits and single hyphens".into())
        );
        let (root, path) = (
            self.repo.root()?,
            format!("{}/{}/{name}", paths::SKILLS, self.id),
        );
        ensure!(
            root.join(&path).symlink_metadata().is_err(),
            Refusal(format!(
                "{path} already exists, and is never overwritten; choose another id"
            ))
        );
        let mut workspace = Workspace::open(&root, &[])?;
        workspace
            .edits
            .write(&path, template.replace("@ID@", &self.id).as_bytes(), false)?;
        workspace.apply()?;
        drop(workspace);
        say!("Wrote {path}. Edit it, then run `chock sync`.");
        list_skills(&root)
    }

    pub fn run(self) -> Result<Exit> {
        match self.what {
            Artifact::Policy => self.write_policy(),
            Artifact::Skill => self.write_in_skills("SKILL.md", include_str!("templates/skill.md")),
            Artifact::Subagent => {
                self.write_in_skills("subagent.yaml", include_str!("templates/subagent.yaml"))
            }
        }
    }

    fn write_policy(self) -> Result<Exit> {
        ensure!(
            policy::is_valid_id(&self.id),
            Refusal(format!("an id is {}", policy::ID_RULE))
        );
        let (mut workspace, dir) = (
            Workspace::open(&self.repo.root()?, &[])?,
            format!("{}/{}", paths::POLICIES, self.id),
        );
        let is_taken = workspace.project.policy(&self.id).is_some()
            || draft::exists(&workspace.git.root, &self.id)
            || workspace.git.root.join(&dir).symlink_metadata().is_ok();
        ensure!(
            !is_taken,
            Refusal(format!(
                "{} already exists, and is never overwritten; choose another id",
                self.id
            ))
        );
        let (body, cases) = match self.kind.unwrap_or(Template::ContentRegex) {
            Template::Command => (
                include_str!("templates/command.yaml"),
                include_str!("templates/command_cases.yaml"),
            ),
            Template::Paths => (
                include_str!("templates/paths.yaml"),
                include_str!("templates/paths_cases.yaml"),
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
        if matches!(self.kind, Some(Template::Script)) {
            pack.insert("implementations/gate.py", include_str!("templates/gate.py"));
        }
        if self.draft || enforce::actor(&workspace.git.root) != Actor::Person {
            return draft::write(&mut workspace, &self.id, &pack);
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

/// Brings INDEX.md and the registry up to date with the skills on disk.
fn list_skills(root: &Path) -> Result<Exit> {
    if paths::is_adopted(root) {
        Workspace::open(root, &[])?.sync(Options {
            skip_hooks: true,
            ..Options::default()
        })
    } else {
        Ok(Exit::Success)
    }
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
        if self.skills.iter().any(|name| name != skill::AUTHORING.0) {
            super::out::warn(&format!(
                "--skills has no effect: the only skill is {}",
                skill::AUTHORING.0
            ));
        }
        if self.check {
            let stale = skill_edits(&root)?
                .changes()
                .inspect(|edit| say!("{} is missing or different.", edit.path))
                .count();
            return Ok(Exit::failing_if(stale > 0));
        }
        write_skill(&root)?;
        say!("Wrote {}/{}.", paths::SKILLS, skill::AUTHORING.0);
        list_skills(&root)
    }
}
