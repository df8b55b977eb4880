//! Writing, listing and removing exceptions.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::{Value, json};

use super::Allow;
use crate::cli::toggle::installed;
use crate::cli::workspace::Workspace;
use crate::cli::{Exit, Refusal, out, refusal};
use crate::git::Git;
use crate::policy::config::Config;
use crate::policy::exception::Exception;
use crate::secrets::redact;
use crate::state::log::Log;
use crate::state::{clone, exceptions as stored};
use crate::sync::Options;
use crate::util::globs::Glob;
use crate::util::list::List;
use crate::util::{paths, text};

#[derive(Serialize)]
struct Row {
    number: usize,
    #[serde(flatten)]
    exception: Exception,
    personal: bool,
    /// The baseline has it, so only the baseline can remove it.
    inherited: bool,
    expired: bool,
    /// The day on which it last let something pass in this clone.
    last_matched: Option<String>,
}

/// The team's, the baseline's, then the person's.
fn rows(root: &Path, config: &Config) -> Result<Vec<Row>> {
    let folder = clone::records_dir(&Git::at(root))?;
    let (used, personal) = (stored::last_used(&folder), stored::personal(&folder)?);
    let (own, inherited) = (
        config.settings.exceptions.len(),
        config.exceptions().count() - config.settings.exceptions.len(),
    );
    let all = config
        .settings
        .exceptions
        .iter()
        .chain(config.exceptions().take(inherited))
        .map(|exception| (exception, false));
    let all = all.chain(personal.iter().map(|exception| (exception, true)));
    let row = |(number, (exception, personal)): (usize, (&Exception, bool))| Row {
        number,
        personal,
        inherited: !personal && number > own,
        expired: exception.has_expired(),
        last_matched: used.get(&exception.digest()).cloned(),
        exception: exception.clone(),
    };
    Ok((1..).zip(all).map(row).collect())
}

pub fn list(root: &Path, as_json: bool) -> Result<Exit> {
    let rows = rows(root, &Config::load(root)?)?;
    if as_json {
        return out::json(&rows);
    } else if rows.is_empty() {
        say!("There are no exceptions.");
        return Ok(Exit::Success);
    }
    let cells = |Row {
                     number,
                     exception,
                     personal,
                     inherited,
                     expired,
                     last_matched,
                 }: &Row| {
        let state = match last_matched {
            _ if *expired => "expired".to_owned(),
            Some(day) => format!("last matched {day}"),
            None => "never matched here".to_owned(),
        };
        vec![
            number.to_string(),
            exception.target(),
            redact::redact(&exception.scope()),
            exception.action.as_str().into(),
            if *personal {
                "personal"
            } else if *inherited {
                "baseline"
            } else if paths::is_global(root) {
                "machine"
            } else {
                "team"
            }
            .into(),
            exception.until.clone().unwrap_or_else(|| "-".into()),
            state,
            redact::excerpt(&exception.reason, 200),
        ]
    };
    out::table(
        std::iter::once(out::header(
            "# policy covers action whose until state reason",
        ))
        .chain(rows.iter().map(cells)),
    );
    Ok(Exit::Success)
}

/// A glob as exceptions match it, from the root. Nothing when it reads so already, as one copied from a refusal does.
pub fn from_root(glob: &str, root: &str, typed_in: &str) -> Option<String> {
    let depth = |dir: &str| {
        let found = |part: &&Path| Path::new(dir).join(part).exists();
        Path::new(glob).ancestors().filter(found).count()
    };
    let is_from_here = glob.trim_end_matches('/').contains('/') && depth(typed_in) > depth(root);
    let whole = if paths::is_absolute(glob) {
        paths::real(glob)
    } else {
        (is_from_here || glob.starts_with("../")).then(|| paths::join(typed_in, glob))?
    };
    let inside = paths::below(root, &whole)?;
    let is_folder = !inside.is_empty() && (glob.ends_with('/') || Path::new(&whole).is_dir());
    let start = if inside.contains('/') { "" } else { "./" };
    Some([start, inside, if is_folder { "/" } else { "" }].concat())
}

fn described(target: &str, given: &Allow) -> Exception {
    let (policy, rule) = target
        .split_once('/')
        .map_or((target, None), |(policy, rule)| (policy, Some(rule)));
    Exception {
        policy: policy.to_owned(),
        rule: rule.map(str::to_owned),
        paths: List(given.path.iter().cloned().map(Glob::from).collect()),
        command: given.command.clone().map(Glob::from),
        action: given.action.unwrap_or_default(),
        reason: given.reason.clone().unwrap_or_default(),
        until: given.until.clone(),
    }
}

/// The config's exceptions as they are written, so that an edit leaves the others' text alone.
fn as_written(config: &Config) -> Vec<Value> {
    serde_json::from_value::<List<Value>>(config.document.value["exceptions"].clone())
        .unwrap_or_default()
        .0
}

pub fn add(root: &Path, target: &str, given: &Allow) -> Result<Exit> {
    let (exception, mut workspace) = (described(target, given), Workspace::open(root, &[])?);
    ensure!(
        given.reason.is_some(),
        Refusal("an exception needs --reason TEXT, for whoever reads it later".into())
    );
    exception.validate().map_err(refusal)?;
    ensure!(
        !exception.has_expired(),
        Refusal("that day has passed".into())
    );
    let policy = installed(&workspace.project, &exception.policy)?;
    crate::compile::tuning::ensure_fits(policy, &workspace.project.config, &exception)
        .map_err(refusal)?;
    let rows = rows(root, &workspace.project.config)?;
    let is_new = rows
        .iter()
        .all(|row| row.personal != given.personal || row.exception.digest() != exception.digest());
    let added = is_new.then_some(&exception);
    if given.personal && !paths::is_global(root) {
        let kept = rows
            .iter()
            .filter(|row| row.personal)
            .map(|row| &row.exception);
        stored::save_personal(
            &clone::records_dir(&workspace.git)?,
            &kept.chain(added).cloned().collect::<Vec<_>>(),
        )?;
        say!(
            "Added an exception to {} for this clone. It holds now. CI ignores it.",
            text::printable(target)
        );
    } else {
        let all: Vec<Value> = as_written(&workspace.project.config)
            .into_iter()
            .chain(added.map(|added| json!(added)))
            .collect();
        workspace.set(&["exceptions"], &all.into())?;
        workspace.sync(Options::default())?;
        let (place, reach) = if paths::is_global(root) {
            ("~/", "now, in every folder")
        } else {
            (
                "",
                "for you now, for agents once it is committed, and in CI once it is merged",
            )
        };
        say!(
            "Added an exception to {} in {place}{}. It holds {reach}.",
            text::printable(target),
            paths::CONFIG
        );
    }
    Log::of_repository(root).note(json!({"event": "exception", "added": redact::excerpt(target, 200), "personal": given.personal}));
    Ok(Exit::Success)
}

pub fn remove(root: &Path, target: &str, given: &Allow) -> Result<Exit> {
    let (wanted, mut workspace) = (described(target, given), Workspace::open(root, &[])?);
    let is_meant = |Row {
                        number,
                        exception,
                        personal,
                        ..
                    }: &Row| {
        let globs = |exception: &Exception| {
            exception
                .paths
                .iter()
                .chain(&exception.command)
                .map(|glob| glob.as_str().to_owned())
                .collect::<Vec<_>>()
        };
        let is_named = exception.policy == wanted.policy
            && (wanted.rule.is_none() || exception.rule == wanted.rule);
        number.to_string() == target
            || (is_named
                && (*personal || !given.personal)
                && globs(&wanted)
                    .iter()
                    .all(|glob| globs(exception).contains(glob)))
    };
    let (inherited, own): (Vec<Row>, Vec<Row>) = rows(root, &workspace.project.config)?
        .into_iter()
        .partition(|row| row.inherited);
    let (removed, kept): (Vec<Row>, Vec<Row>) = own.into_iter().partition(is_meant);
    ensure!(
        !removed.is_empty() || !inherited.iter().any(is_meant),
        refusal("that exception is the baseline's; remove it there, then run `chock update`")
    );
    ensure!(
        !removed.is_empty(),
        Refusal("no exception matches that; `chock allow --list` shows them".into())
    );
    if removed.iter().any(|row| !row.personal) {
        let written = as_written(&workspace.project.config);
        workspace.set(
            &["exceptions"],
            &kept
                .iter()
                .filter(|row| !row.personal)
                .map(|row| written[row.number - 1].clone())
                .collect(),
        )?;
        workspace.sync(Options::default())?;
    }
    if removed.iter().any(|row| row.personal) {
        let personal: Vec<Exception> = kept
            .into_iter()
            .filter(|row| row.personal)
            .map(|row| row.exception)
            .collect();
        stored::save_personal(&clone::records_dir(&workspace.git)?, &personal)?;
    }
    say!("Removed {}.", text::count(removed.len(), "exception"));
    Ok(Exit::Success)
}
