//! `chock explain`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::Args;
use serde_json::{Value, json};

use super::findings::{self, Format};
use super::{Exit, Repo, out, refusal, scan};
use crate::check::Context;
use crate::compile::Project;
use crate::enforce::Source;
use crate::enforce::{self, Edge, Request, Route, Subject};
use crate::engine;
use crate::git::Git;
use crate::lint::validate;
use crate::model::{Actor, Change, File, Point, ToolCall, verdict_of};
use crate::plan::Part;
use crate::secrets::redact::excerpt;
use crate::shell::{Command, CommandLine};
use crate::util::{paths, text};

const MAX_SHOWN_COMMANDS: usize = 200;

#[derive(Args)]
pub struct Explain {
    /// A shell line, quoted as one argument
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    command: Option<String>,
    /// Explain this file instead
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Only these policies, from the catalog when they are not installed
    #[arg(long, value_delimiter = ',', value_name = "ID")]
    policy: Vec<String>,
    /// Read the line as PowerShell
    #[arg(long)]
    powershell: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    repo: Repo,
}

impl Explain {
    /// Exits 0 whatever the verdict: explaining is not enforcing.
    pub fn run(self) -> Result<Exit> {
        let root = self.repo.root()?;
        let is_stale = |project: Project| {
            validate::drift(&project, true).map_or(true, |edits| {
                edits
                    .changes()
                    .any(|edit| edit.path.starts_with(paths::COMPILED))
            })
        };
        if self.policy.is_empty()
            && paths::is_adopted(&root)
            && Project::load(&root).map_or(true, is_stale)
        {
            out::warn(
                "the policies have changed since they were compiled, and this is the old answer; run `chock sync`",
            );
        }
        match &self.file {
            Some(file) => self.file(&root, file),
            None => self.command(&root, self.command.as_deref().unwrap_or_default()),
        }
        .map_err(refusal)
    }

    /// As the agent's hook would find it, unless policies are named.
    fn route(&self, root: &Path) -> Result<Route> {
        let git = Git::at(root);
        let source = match (paths::is_adopted(root), paths::global_root()) {
            (true, None) if self.policy.is_empty() => Source::Repository,
            (is_adopted, Some(_)) if self.policy.is_empty() => {
                if is_adopted && crate::state::clone::is_vouched_for(&git) {
                    Source::Repository
                } else {
                    Source::Global
                }
            }
            _ => {
                return Ok(Route::given(
                    scan::plan_for(root, &self.policy, Part::Calls)?,
                    root,
                ));
            }
        };
        Ok(Route::new(source, git).with_global())
    }

    fn command(&self, root: &Path, line: &str) -> Result<Exit> {
        let call = ToolCall::shell(
            if self.powershell {
                "PowerShell"
            } else {
                "Bash"
            },
            line,
        );
        let dir = std::env::current_dir()
            .ok()
            .filter(|dir| dir.starts_with(root))
            .unwrap_or_else(|| root.to_owned());
        let (actor, route) = (
            Actor::Agent("explain".into()),
            self.route(root)?.working_in(dir),
        );
        let mut cx = Context::new(Git::at(root), Point::Shell, actor.clone());
        cx.tool.clone_from(&call.tool);
        let script = cx.read_command(line, &route.directory)?;
        let decision = enforce::decide(&Request::new(
            Edge::Explain,
            &route,
            actor,
            Subject::Call {
                call: &call,
                is_remote: false,
            },
        ));
        let (verdict, findings) = (decision.verdict(), &decision.findings);
        let commands = script.commands.iter().take(MAX_SHOWN_COMMANDS);
        if self.json {
            let commands: Vec<Value> = commands
                .map(|command| described(command, &script))
                .collect();
            return out::json(
                &json!({"verdict": verdict, "commands": commands, "unread": script.unread, "loose": script.is_loose, "findings": findings}),
            );
        }
        if script.is_loose {
            say!(
                "Part of this line is not valid bash. That part was read loosely, as plain commands in a row."
            );
        }
        say!("Commands seen:");
        for command in commands {
            let indent = "  ".repeat(1 + script.launchers(command).count());
            say!(
                "{indent}{}",
                text::printable(&excerpt(&command.shown(), 160))
            );
            for access in command.accesses().iter().take(20) {
                say!(
                    "{indent}  {}: {}",
                    format!("{:?}", access.how).to_lowercase(),
                    text::printable(&excerpt(&access.path, 160))
                );
            }
        }
        say!(
            "{}",
            format!(
                "Verdict: {}\n{}",
                verdict.as_str(),
                decision.words(usize::MAX)
            )
            .trim_end()
        );
        Ok(Exit::Success)
    }

    fn file(&self, root: &Path, typed: &Path) -> Result<Exit> {
        let (path, plan) = (
            scan::from_root(root, typed)?,
            scan::plan_for(root, &self.policy, Part::Changes)?,
        );
        let file = File::read(&root.join(&path), &path)?
            .with_context(|| format!("{path} is not a file"))?;
        let mut policies: Vec<&str> = plan
            .at(Point::Scan)
            .filter(|gate| engine::in_scope(gate, &path))
            .map(|gate| gate.policy.as_str())
            .collect();
        policies.dedup();
        let findings = scan::judge(
            &Route::given(plan.clone(), root),
            &[Change::new(None, Some(file))],
        );
        if !self.json {
            say!(
                "In the scope of: {}\nVerdict if it were new: {}\n",
                policies.join(", "),
                verdict_of(&findings).as_str()
            );
        }
        findings::write(
            &findings,
            if self.json {
                Format::Json
            } else {
                Format::Text
            },
            None,
            &json!({"path": path, "policies": policies}),
        )?;
        Ok(Exit::Success)
    }
}

fn described(command: &Command, script: &CommandLine) -> Value {
    let paths = command
        .accesses()
        .iter()
        .map(|access| json!({"use": format!("{:?}", access.how).to_lowercase(), "path": excerpt(&access.path, 400)}));
    json!({
        "program": excerpt(&command.name, 100),
        "text": excerpt(&command.shown(), 400),
        "started_by": script.launchers(command).map(|launcher| excerpt(&launcher.name, 100)).collect::<Vec<_>>(),
        "directory": command.dir.as_deref().map(|dir| excerpt(dir, 400)),
        "paths": paths.collect::<Vec<_>>(),
    })
}
