//! Managed hooks: a client's settings file and a bundle for an administrator to deploy. Nothing is installed here.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::package;
use crate::agents::{AGENTS, Agent, Hooks};
use crate::policy::{Pack, Policy};
use crate::util::text::pretty;

/// Every client's own folders, on every system.
pub fn admin_folders() -> impl Iterator<Item = &'static str> {
    let known = AGENTS.iter().filter_map(|agent| agent.hooks?.admin);
    known.flat_map(|admin| admin.folders)
}

pub struct Deployment {
    pub agent: &'static Agent,
    /// Where the client reads managed settings on the target machines. By default, where it does on this one.
    pub admin_folder: Option<String>,
    /// The chock binary on those machines.
    pub binary: String,
    pub fails_closed: bool,
    /// Switch off every hook that is not managed.
    pub lock: bool,
}

pub fn build(policies: &[&Policy], deployment: &Deployment) -> Result<Pack> {
    let Deployment {
        agent,
        admin_folder,
        binary,
        fails_closed,
        lock,
    } = deployment;
    let (hooks, admin) = agent
        .hooks
        .and_then(|hooks| Some((hooks, hooks.admin?)))
        .with_context(|| format!("chock builds no managed hooks for {}", agent.title))?;
    let admin_folder = admin_folder.as_deref().unwrap_or(admin.folder_here());
    for path in [admin_folder, binary] {
        ensure!(
            crate::util::paths::is_absolute(path) && !path.contains(['"', '$', '`', '\\', '\n']),
            "{path} must be an absolute path without quotes, `$` or backslashes"
        );
    }
    let mut bundle = Pack::default();
    let plan = package::plan_of(policies, &mut bundle)?;
    ensure!(
        !plan.gates.is_empty(),
        "no enabled policy has a hook that {} could run",
        agent.title
    );
    let hooks = Hooks {
        fail_closed: hooks.fail_closed.filter(|_| *fails_closed),
        ..hooks
    };
    let mut settings = package::add_runtime(
        &mut bundle,
        &plan,
        agent,
        &hooks,
        &format!("{admin_folder}/chock"),
        *fails_closed,
    )?;
    if *lock {
        let key = admin.lock.with_context(|| {
            format!(
                "{} cannot switch other hooks off; leave --lock out",
                agent.title
            )
        })?;
        settings[key] = true.into();
    }
    bundle.insert("scripts/binary", format!("{binary}\n"));
    let mut pack = Pack(
        bundle
            .0
            .into_iter()
            .map(|(name, bytes)| (format!("bundle/{name}"), bytes))
            .collect(),
    );
    let labels: serde_json::Map<_, _> = policies
        .iter()
        .map(|policy| {
            (
                policy.id().to_owned(),
                package::label(&plan, policy.id(), Some(&hooks)).1.into(),
            )
        })
        .collect();
    let file = admin.file;
    let (merging, undo) = if admin.is_drop_in {
        (None, "Delete the drop-in, then the bundle.")
    } else {
        (
            Some(format!(
                "if {file} exists there already, these hooks added to it"
            )),
            "Take these hooks out of that file, then delete the bundle.",
        )
    };
    let needs = [
        format!("the chock binary at {binary}"),
        "sh and git".into(),
        format!("the bundle in place before {file}, both writable only by an administrator"),
    ];
    let steps = json!({
        "placement": {"bundle": format!("{admin_folder}/chock"), file: format!("{admin_folder}/{file}")},
        "needs": needs.into_iter().chain(merging).collect::<Vec<_>>(),
        "limits": [admin.limit, "No git hook or CI gate is covered."],
        "undo": undo,
    });
    let is_toml = std::path::Path::new(file)
        .extension()
        .is_some_and(|it| it == "toml");
    pack.insert(
        file,
        if is_toml {
            toml::to_string(&settings)?
        } else {
            pretty(&settings)?
        },
    );
    pack.insert("deploy.json", pretty(&steps)?);
    pack.insert("labels.json", pretty(&labels)?);
    Ok(pack)
}
