//! `chock undo`.

mod preview;
mod protected;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use super::{Exit, Repo, out, refusal};
use crate::enforce::{Route, Source};
use crate::git::Git;
use crate::model::Occasion;
use crate::plan::Part as PlanPart;
use crate::secrets::redact;
use crate::state::undo::restore::Restorer;
use crate::state::undo::turn::Turns;
use crate::state::undo::{Node, Part, Save, Store, Worth};
use crate::util::text::{self, count, listed};
use crate::util::{paths, yaml};

const NAMES_SHOWN: usize = 20;

#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "command-line switches")]
pub struct Undo {
    /// The save to restore, from --list. The default is the latest that differs from the tree
    #[arg(conflicts_with_all = ["turn", "list"])]
    id: Option<String>,
    /// Restore only these files and folders
    #[arg(last = true, value_name = "PATH", conflicts_with = "list")]
    paths: Vec<PathBuf>,
    /// Restore what was deleted or overwritten in the latest turn that changed files
    #[arg(long, conflicts_with = "list")]
    turn: bool,
    /// Show the saves, newest first
    #[arg(long)]
    list: bool,
    /// Print the list as JSON
    #[arg(long, requires = "list")]
    json: bool,
    /// Change nothing, and show the diff
    #[arg(long, conflicts_with = "list")]
    dry_run: bool,
    #[command(flatten)]
    repo: Repo,
}

impl Undo {
    pub fn run(self) -> Result<Exit> {
        let route = Route::new(Source::Repository, Git::at(self.repo.root()?));
        let (Some(store), Some(top)) = (route.store(), paths::git_root(&route.root)) else {
            return Err(refusal(
                "this is not a git repository, and chock saves work only in one",
            ));
        };
        // Saves outlive the policy, and a plan that cannot be read must not stand between a person and their work.
        let worth = route
            .protection(PlanPart::Calls, None)
            .ok()
            .flatten()
            .map_or_else(catalog_worth, |(_, worth)| Ok(worth))?;
        let mut saves = Turns {
            store: &store,
            git: &route.git,
            worth: &worth,
        }
        .unfinished()?;
        saves.extend(store.saves()?);
        saves.sort_by_key(|save| std::cmp::Reverse(save.at));

        if self.list {
            return self.show_list(&saves);
        }
        ensure!(
            !saves.is_empty(),
            "nothing has been saved here; the protect-work policy saves what an agent is about to destroy"
        );
        let restorer = Restorer::new(&store)?;
        for save in self.candidates(&saves, &store, top)? {
            let parts = save
                .parts
                .iter()
                .map(|part| restorer.differing(self.narrowed(part, &store)?));
            let mut parts: Vec<Part> = match parts.collect::<Result<_>>() {
                Err(cause) if self.id.is_none() && !self.turn => {
                    out::warn(&format!("passing over {}: {cause:#}", save.id));
                    continue;
                }
                parts => parts?,
            };
            parts.retain(|part| !part.is_empty());
            if parts.is_empty() {
                continue;
            }
            let withheld = protected::withhold(&route, &store, &mut parts);
            let exit = Exit::failing_if(!withheld.is_empty());
            parts.retain(|part| !part.is_empty());
            if self.dry_run {
                say!("Would restore {}", title(&save));
                parts
                    .iter()
                    .try_for_each(|part| preview::show_diff(&store, part, &worth))?;
            } else if !parts.is_empty() {
                let replaced = restorer.restore(&parts, format!("chock undo {}", save.id), top)?;
                if self.paths.is_empty() && withheld.is_empty() {
                    store.note_restored(&save)?;
                }
                route
                    .log("person")
                    .iter()
                    .for_each(|log| log.note(json!({"event": "undo"})));
                say!("Restored {}", title(&save));
                show_names(&parts.iter().flat_map(Part::names).collect::<Vec<_>>());
                replaced
                    .iter()
                    .for_each(|before| say!("To take this back: chock undo {}", before.id));
            }
            if !withheld.is_empty() {
                out::warn(&format!(
                    "only a person may restore {}, with `chock undo {}`",
                    withheld.join(", "),
                    save.id
                ));
            }
            return Ok(exit);
        }
        say!(
            "Nothing to restore: the tree already has it all. `chock undo --list` shows the saves."
        );
        Ok(Exit::Success)
    }

    /// The saves to try, in order. The first that differs from the tree is restored.
    fn candidates(&self, saves: &[Save], store: &Store, top: &Path) -> Result<Vec<Save>> {
        if let Some(id) = &self.id {
            let save = match saves
                .iter()
                .filter(|save| save.id.starts_with(id))
                .collect::<Vec<_>>()[..]
            {
                [save] => save,
                [] => {
                    return Err(refusal(format!(
                        "no save has the id `{id}`; see `chock undo --list`"
                    )));
                }
                _ => {
                    return Err(refusal(format!(
                        "several saves start with `{id}`; see `chock undo --list`"
                    )));
                }
            };
            let mut parts = save.parts.iter().map(|part| self.narrowed(part, store));
            ensure!(
                parts.any(|part| part.is_ok_and(|part| !part.is_empty())),
                "{} holds none of these paths",
                save.id
            );
            return Ok(vec![save.clone()]);
        }
        let here = store.name_of(top);
        let own = || saves.iter().filter(|save| save.from == here);
        let last_turn = own().find(|save| save.occasion == Occasion::Turn);
        if self.turn {
            return Ok(vec![
                last_turn
                    .context("no turn has deleted or overwritten anything here")?
                    .clone(),
            ]);
        }
        // Of a turn, only what has vanished is taken unasked, or all its edits would go too.
        let vanished = last_turn.map(|save| {
            let gone = |part: &Part| Part {
                files: part
                    .files
                    .clone()
                    .into_iter()
                    .filter(|(path, _)| part.vanished.contains(path))
                    .collect(),
                tree: part.tree.clone(),
                ..Part::default()
            };
            Save {
                parts: save.parts.iter().map(gone).collect(),
                ..save.clone()
            }
        });
        // To take back an undo that only made files would delete them.
        let is_offered = |save: &&Save| match save.occasion {
            Occasion::Turn => false,
            Occasion::Undo => save
                .parts
                .iter()
                .any(|part| part.files.values().any(Node::has_content)),
            _ => true,
        };
        let mut candidates: Vec<Save> = own()
            .filter(is_offered)
            .cloned()
            .chain(vanished)
            .filter(|save| !store.is_restored(save))
            .collect();
        // A delete that was asked about and never ran is no more than an old copy.
        let has_run = |part: &Part| {
            part.files.keys().any(|path| {
                store
                    .tree(&part.tree)
                    .join(path)
                    .symlink_metadata()
                    .is_err()
            })
        };
        let is_loss = |save: &Save| match save.occasion {
            Occasion::Delete => save.parts.iter().any(has_run),
            other => matches!(other, Occasion::Discard | Occasion::Turn),
        };
        candidates.sort_by_cached_key(|save| (!is_loss(save), std::cmp::Reverse(save.at)));
        Ok(candidates)
    }

    /// The part with only the paths that were asked for.
    fn narrowed(&self, part: &Part, store: &Store) -> Result<Part> {
        if self.paths.is_empty() {
            return Ok(part.clone());
        }
        let here = paths::slashed(&match &self.repo.repo {
            Some(dir) => dir.canonicalize()?,
            None => std::env::current_dir()?.canonicalize()?,
        });
        let (wanted, top): (Vec<String>, _) = (
            self.paths
                .iter()
                .map(|path| paths::join(&here, &paths::slashed(path)))
                .collect(),
            paths::slashed(&store.tree(&part.tree)),
        );
        let is_wanted = |path: &String| {
            wanted
                .iter()
                .any(|folder| paths::below(folder, &paths::join(&top, path)).is_some())
        };
        let mut part = Part {
            refs: std::collections::BTreeMap::new(),
            stashes: Vec::new(),
            head: None,
            was_removed: false,
            ..part.clone()
        };
        part.files.retain(|path, _| is_wanted(path));
        part.index.retain(|path, _| is_wanted(path));
        Ok(part)
    }

    fn show_list(&self, saves: &[Save]) -> Result<Exit> {
        let names = |save: &Save| {
            save.names()
                .iter()
                .map(|name| redact::redact(name))
                .collect::<Vec<_>>()
        };
        let time = |save: &Save| humantime::format_rfc3339_seconds(save.time()).to_string();
        if self.json {
            let item = |save: &Save| json!({"id": save.id, "time": time(save), "kind": save.occasion, "what": save.what, "holds": names(save)});
            return out::json(&saves.iter().map(item).collect::<Vec<_>>());
        } else if saves.is_empty() {
            say!("Nothing has been saved here.");
            return Ok(Exit::Success);
        }
        let rows = saves.iter().map(|save| {
            let names = names(save);
            let more = names
                .len()
                .checked_sub(3)
                .filter(|more| *more > 0)
                .map(|more| format!(" and {more} more"))
                .unwrap_or_default();
            let holds = names[..names.len().min(3)].join(", ") + &more;
            vec![
                save.id.clone(),
                time(save),
                yaml::word(&save.occasion),
                text::clip(&save.what, 50).into_owned(),
                holds,
            ]
        });
        out::table(std::iter::once(out::header("ID TIME KIND BEFORE HOLDS")).chain(rows));
        Ok(Exit::Success)
    }
}

/// As in "3 saves, 12 KiB".
pub fn usage(store: &Store) -> String {
    let (saves, bytes) = store.usage();
    let size = if bytes < 1 << 20 {
        format!("{} KiB", bytes.div_ceil(1 << 10))
    } else {
        format!("{} MiB", bytes.div_ceil(1 << 20))
    };
    format!("{}, {size}", count(saves, "save"))
}

fn catalog_worth() -> Result<Worth> {
    let policy = crate::policy::catalog::policy("protect-work")?;
    let mut params = policy
        .manifest
        .gates()
        .next()
        .context("the catalog's protect-work has no gate")?
        .1
        .params
        .clone();
    params.retain(|key, _| !listed("check rules", key));
    Ok(serde_json::from_value(params.into())?)
}

fn title(save: &Save) -> String {
    text::printable(&format!(
        "{} ({}), from before: {}",
        save.id,
        yaml::word(&save.occasion),
        save.what
    ))
}

fn show_names(names: &[String]) {
    names
        .iter()
        .take(NAMES_SHOWN)
        .for_each(|name| say!("  {}", text::printable(&redact::redact(name))));
    if names.len() > NAMES_SHOWN {
        say!("  and {} more", names.len() - NAMES_SHOWN);
    }
}
