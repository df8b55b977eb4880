//! Judges a delete, an overwrite or a discard by what git could not give back, and reports what to save first.

mod commits;
mod deletes;
mod discards;
mod past;
mod reckoning;
mod sequel;
mod summary;
mod trees;
mod walk;
mod writes;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::{Change, Point, Trigger};
use crate::plan::Gate;
use crate::shell::harm::{self, Carry, Clobbers, Harm, Pick, Target};
use crate::shell::{Command, CommandLine};
use crate::state::undo::Worth;
use crate::util::paths;
use reckoning::Reckoning;
pub use walk::takes;

const NAME: &str = "protect-work";
/// The hit that carries the stake has this rule. It stands only when saving fails.
pub const CANNOT_SAVE: &str = "cannot-save";
/// Reported at a turn's end, by the stage that keeps the checkpoints.
pub const VANISHED: &str = "work-vanished";

/// A tool with one of these in its name changes a part of a file, and shows which.
const EDITING_TOOLS: [&str; 4] = ["edit", "replace", "patch", "insert"];

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct ProtectWork(Worth);

/// The lists of a gate that runs this check.
pub fn worth_in(gate: &Gate) -> Option<Result<Worth>> {
    (gate.check == NAME).then(|| Ok(serde_json::from_str(gate.params.get())?))
}

/// One command, or one change by a file tool.
#[derive(Clone, Copy)]
enum Step<'a> {
    Command(&'a CommandLine, &'a Command),
    Tool(&'a Change),
}

impl ProtectWork {
    fn judge<'a>(&'a self, steps: Vec<(Step<'a>, Vec<Harm>)>, cx: &'a Context) -> Hits {
        // Outside a repository there is no store, and nothing to compare with.
        let Some(mut reckoning) = (!steps.is_empty())
            .then(|| Reckoning::new(&self.0, cx))
            .flatten()
        else {
            return Ok(Vec::new());
        };
        for (step, harms) in steps {
            reckoning.follow(step, &harms);
        }
        reckoning.into_hits()
    }
}

fn steps_of<'a>(
    line: &'a CommandLine,
    commands: impl Iterator<Item = &'a Command>,
) -> Vec<(Step<'a>, Vec<Harm>)> {
    commands
        .map(|command| (Step::Command(line, command), harm::of(line, command)))
        .filter(|(_, harms)| !harms.is_empty())
        .collect()
}

fn harms_of(change: &Change, cx: &Context) -> Vec<Harm> {
    let target =
        |path: &str, pick| Target::at(&paths::join(&paths::slashed(cx.root()), path), pick);
    let is_edit = EDITING_TOOLS
        .iter()
        .any(|verb| cx.tool.to_lowercase().contains(verb));
    vec![match (&change.old, &change.new) {
        (Some(old), None) => Harm::Delete(vec![target(&old.path, Pick::Tree)]),
        (Some(old), Some(new)) if old.path != new.path => Harm::Carry(Carry {
            from: target(&old.path, Pick::Tree),
            to: target(&new.path, Pick::File),
            is_into: false,
            is_move: true,
            clobbers: Clobbers::Always,
        }),
        (Some(old), Some(new)) if is_edit || new.text().contains(old.text().trim()) => {
            Harm::Edit(target(&new.path, Pick::File))
        }
        (Some(_), Some(new)) => Harm::Replace(target(&new.path, Pick::File)),
        (None, _) => return Vec::new(),
    }]
}

impl Check for ProtectWork {
    fn meta() -> Meta {
        // A server's files may be on another machine, so the gateway is left out.
        Meta::builtin(NAME, &[Input::Command, Input::Files])
            .rerouting(&[(Trigger::ToolUse, &[Point::Write, Point::TurnEnd])])
            .without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "earlier-work only-copy unknown-target outside-repository git-folder cannot-save work-vanished",
        )
    }

    fn command(&self, line: &CommandLine, cx: &Context) -> Hits {
        let mut steps = steps_of(line, line.commands.iter());
        let astray = (!steps.is_empty())
            .then(|| line.with_failing_cd())
            .flatten();
        if let Some(astray) = &astray {
            let pairs = astray.commands.iter().zip(&line.commands);
            let moved = pairs.filter(|(real, meant)| real.dir != meant.dir);
            steps.extend(steps_of(astray, moved.map(|(real, _)| real)));
        }
        self.judge(steps, cx)
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        if cx.point != Point::Write {
            return Ok(Vec::new());
        }
        let steps = changes
            .iter()
            .map(|change| (Step::Tool(change), harms_of(change, cx)));
        self.judge(steps.filter(|(_, harms)| !harms.is_empty()).collect(), cx)
    }
}

impl Step<'_> {
    fn hit(self, rule: &str, what: &str) -> Hit {
        match self {
            Self::Command(_, command) => {
                let hit = Hit::in_command(rule, command, "");
                let detail = format!("{what}, by {}", hit.detail);
                hit.detail(detail)
            }
            Self::Tool(change) => Hit::new(rule).path(change.path()).detail(what),
        }
    }

    fn is_temporary(self, target: &Target, cx: &Context) -> bool {
        let origin = cx.origin(cx.root());
        // A search of a whole temporary folder, for names of its own that leave the repository and the home folder alone.
        let is_narrow_search = || {
            let reaches = |kept: &&String| {
                paths::below(&target.path, kept).is_some_and(|below| {
                    walk::takes(target, below, 'd') || walk::enters(target, below)
                })
            };
            matches!(target.pick, Pick::Found { .. })
                && target.is_known
                && crate::shell::is_scratch_path(&format!("{}/any", target.path), false, &origin)
                && !walk::takes(target, "any", 'f')
                && !walk::takes(target, "any", 'd')
                && ![&origin.root, &origin.home].iter().any(reaches)
        };
        match self {
            Self::Command(line, command) => {
                crate::shell::is_temporary(line, command, &target.word) || is_narrow_search()
            }
            Self::Tool(_) => crate::shell::is_scratch_path(&target.path, false, &origin),
        }
    }
}
