//! Follows a call step by step, and gathers what it would destroy.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::past::Past;
use super::trees::Trees;
use super::{CANNOT_SAVE, Step};
use crate::check::{Context, Hit, Hits};
use crate::git::Git;
use crate::model::{Holdings, Occasion, Stake, Verdict};
use crate::secrets::redact;
use crate::shell::Command;
use crate::shell::harm::{Extent, Harm, Target};
use crate::state::undo::{MAX_SAVE_BYTES, MAX_SAVE_FILES, Worth};
use crate::util::paths;
use crate::util::text::base_name;

/// Past this many deletes and discards in one line, git is not asked about the rest.
const MAX_QUESTIONS: usize = 200;

/// Something that git could not give back.
pub struct Loss {
    /// Which of the steps destroys it.
    pub step: usize,
    pub rule: &'static str,
    pub top: String,
    pub item: Item,
}

pub enum Item {
    File(LostFile),
    /// `ids` are those that only `tip` reaches and `others` do not.
    Commits {
        name: String,
        tip: String,
        others: BTreeSet<String>,
        ids: Vec<String>,
    },
}

pub struct LostFile {
    pub path: String,
    pub is_tracked: bool,
    /// HEAD's blob for it.
    pub head: Option<String>,
    /// See `Past::set_aside` and `Past::carriers_of`.
    pub set_aside: Option<Extent>,
    pub carriers: Vec<usize>,
}

pub struct Reckoning<'a> {
    pub worth: &'a Worth,
    pub cx: &'a Context,
    pub trees: Trees,
    pub past: Past,
    pub losses: Vec<Loss>,
    /// The steps so far. The last is being followed.
    pub steps: Vec<Step<'a>>,
    /// Folders with a build folder's name that git does not ignore. They are saved, and never asked about.
    pub doubtful_products: Vec<String>,
    stake: Stake,
    doubts: Vec<Hit>,
    /// The steps of which some loss is unknown or cannot be saved.
    unsettled: BTreeSet<usize>,
    /// The steps that put something at stake.
    staking: BTreeSet<usize>,
    /// The bytes and the files to be copied.
    held: (u64, usize),
    questions: usize,
    /// The steps whose own program, rather than a redirect, destroys something that is followed here.
    destructive: BTreeSet<usize>,
}

impl<'a> Reckoning<'a> {
    pub fn new(worth: &'a Worth, cx: &'a Context) -> Option<Self> {
        Some(Self {
            worth,
            cx,
            trees: Trees::of(&cx.git)?,
            past: Past::default(),
            losses: Vec::new(),
            steps: Vec::new(),
            doubtful_products: Vec::new(),
            stake: Stake {
                replaces: worth.replaces.clone(),
                ..Stake::default()
            },
            doubts: Vec::new(),
            unsettled: BTreeSet::new(),
            staking: BTreeSet::new(),
            held: (0, 0),
            questions: 0,
            destructive: BTreeSet::new(),
        })
    }

    pub fn follow(&mut self, step: Step<'a>, harms: &[Harm]) {
        self.steps.push(step);
        for harm in harms {
            let is_destructive = match harm {
                Harm::Delete(_) => true,
                Harm::Git { act, .. } => super::discards::destroys(act).is_some(),
                _ => matches!(step, Step::Command(_, command) if command.is("truncate")),
            };
            if is_destructive {
                self.destructive.insert(self.at());
            }
            let outcome = match harm {
                Harm::Delete(targets) => self.delete(targets),
                Harm::Replace(target) => self.overwrite(target, true),
                Harm::Edit(target) => self.overwrite(target, false),
                Harm::Carry(carry) => self.carry(carry),
                Harm::Git { dir, act } => self.git(dir, act),
            };
            if let Err(cause) = outcome {
                self.doubt(CANNOT_SAVE, &format!("{cause:#}"));
            }
        }
    }

    /// The agent's own where that will do, since it remembers its answers.
    pub fn git_at(&self, folder: &str) -> Git {
        if self.cx.git.root == Path::new(folder) {
            self.cx.git.clone()
        } else {
            Git::at(folder)
        }
    }

    fn at(&self) -> usize {
        self.steps.len() - 1
    }

    pub fn is_temporary(&self, target: &Target) -> bool {
        self.step().is_temporary(target, self.cx)
    }

    fn step(&self) -> Step<'a> {
        self.steps[self.at()]
    }

    /// Bounds the time that one line can cost.
    pub fn before_asking_git(&mut self) -> Result<()> {
        self.questions += 1;
        ensure!(
            self.questions <= MAX_QUESTIONS,
            "the line has over {MAX_QUESTIONS} deletes and discards"
        );
        Ok(())
    }

    /// Leaves the step to the other policies as well.
    pub fn unsettle(&mut self) {
        self.unsettled.insert(self.at());
    }

    /// One doubt a step is enough to show.
    pub fn doubt(&mut self, rule: &str, what: &str) {
        let hit = self.step().hit(rule, what);
        if self.unsettled.insert(self.at()) || self.doubts.is_empty() {
            self.doubts.push(hit);
        }
    }

    pub fn holdings(&mut self, top: &str, occasion: Occasion) -> &mut Holdings {
        self.stake.occasion = self.stake.occasion.max(occasion);
        self.staking.insert(self.at());
        self.stake.trees.entry(top.into()).or_default()
    }

    /// Has the file saved as it is now, there or not. With `blob`, git has its content.
    pub fn hold(
        &mut self,
        top: &str,
        path: &str,
        blob: Option<String>,
        occasion: Occasion,
    ) -> Result<()> {
        let is_held = self
            .stake
            .trees
            .get(Path::new(top))
            .is_some_and(|holdings| holdings.files.contains_key(path));
        if blob.is_none() && !is_held {
            ensure!(
                !path.contains('\u{fffd}'),
                "a name in `{}` is not UTF-8",
                paths::folder(path)
            );
            let found = Path::new(top)
                .join(path)
                .symlink_metadata()
                .ok()
                .filter(std::fs::Metadata::is_file);
            let held = found.map_or(self.held, |found| {
                (self.held.0 + found.len(), self.held.1 + 1)
            });
            ensure!(
                held.0 <= MAX_SAVE_BYTES && held.1 <= MAX_SAVE_FILES,
                "with {path} it is over the limit of {} MiB or {MAX_SAVE_FILES} files",
                MAX_SAVE_BYTES >> 20
            );
            self.held = held;
        }
        self.holdings(top, occasion)
            .files
            .entry(path.to_owned())
            .or_insert(blob);
        Ok(())
    }

    /// Whether an earlier step deletes a `.gitignore`, or puts it back to another version.
    pub fn discards_ignore_rules(&self) -> bool {
        let mut held = self
            .stake
            .trees
            .values()
            .flat_map(|holdings| holdings.files.keys());
        held.any(|path| base_name(path) == ".gitignore")
    }

    pub fn lose(&mut self, rule: &'static str, top: &str, item: Item) {
        self.losses.push(Loss {
            step: self.at(),
            rule,
            top: top.to_owned(),
            item,
        });
    }

    pub fn lose_file(
        &mut self,
        rule: &'static str,
        top: &str,
        path: &str,
        is_tracked: bool,
        head: Option<String>,
    ) {
        let file = paths::join(top, path);
        let (set_aside, carriers) = (self.past.set_aside(&file), self.past.carriers_of(&file));
        self.lose(
            rule,
            top,
            Item::File(LostFile {
                path: path.to_owned(),
                is_tracked,
                head,
                set_aside,
                carriers,
            }),
        );
    }

    pub fn into_hits(mut self) -> Hits {
        let mut hits = self.earlier_work()?;
        hits.append(&mut self.doubts);
        if self.staking.is_empty() && self.destructive.is_empty() {
            return Ok(hits);
        }
        let shown = |index: &usize| match self.steps[*index] {
            Step::Command(_, command) => command.shown(),
            Step::Tool(change) => format!("{} {}", self.cx.tool, change.path()),
        };
        // A `find` is settled with the commands that it runs.
        let with_finds = |index: &usize| {
            let finds: Vec<String> = match self.steps[*index] {
                Step::Command(line, command) => line
                    .launchers(command)
                    .filter(|outer| outer.is("find"))
                    .map(Command::shown)
                    .collect(),
                Step::Tool(_) => Vec::new(),
            };
            finds.into_iter().chain([shown(index)])
        };
        // The same words may stand twice in a line, in different folders.
        let unsettled: BTreeSet<String> = self.unsettled.iter().flat_map(with_finds).collect();
        self.stake.settled = self
            .destructive
            .iter()
            .flat_map(with_finds)
            .filter(|shown| !unsettled.contains(shown))
            .collect();
        self.stake.what = redact::excerpt(
            &self
                .staking
                .iter()
                .take(8)
                .map(shown)
                .collect::<Vec<_>>()
                .join("; "),
            120,
        );
        // If the save fails, a delete or a discard is asked about, and an ordinary edit only warned of.
        let ceiling = match self.stake.occasion {
            Occasion::Edit => Verdict::Warn,
            _ if self.losses.is_empty() => Verdict::Allow,
            _ => Verdict::Block,
        };
        let step = self.steps[self.staking.first().copied().unwrap_or_default()];
        hits.push(Hit {
            stake: Some(Arc::new(self.stake)),
            ..step
                .hit(CANNOT_SAVE, "no copy could be saved")
                .at_most(ceiling)
        });
        Ok(hits)
    }
}
