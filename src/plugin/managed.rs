//! Claude Code's managed settings: a drop-in and a bundle for an administrator to deploy. Nothing is installed here.

use anyhow::{Result, ensure};
use serde_json::json;

use super::package;
use crate::agents::{self, Hooks};
use crate::policy::{Pack, Policy};
use crate::util::text::pretty;

pub const ADMIN_FOLDERS: [&str; 3] = [
    "/etc/claude-code",
    "/Library/Application Support/ClaudeCode",
    "C:/Program Files/ClaudeCode",
];
const DROP_IN: &str = "managed-settings.d/50-chock.json";

pub struct Deployment {
    /// Where Claude Code reads managed settings on the target machines.
    pub admin_folder: String,
    /// The chock binary on those machines.
    pub binary: String,
    pub fails_closed: bool,
    /// Switch off every hook that is not managed.
    pub lock: bool,
}

pub fn build(policies: &[&Policy], deployment: &Deployment) -> Result<Pack> {
    let Deployment {
        admin_folder,
        binary,
        fails_closed,
        lock,
    } = deployment;
    for path in [admin_folder, binary] {
        ensure!(
            crate::util::paths::is_absolute(path) && !path.contains(['"', '$', '`', '\\', '\n']),
            "{path} must be an absolute path without quotes, `$` or backslashes"
        );
    }
    let (agent, mut bundle) = (agents::AgentId::Claude.row(), Pack::default());
    let plan = package::plan_of(policies, &mut bundle)?;
    let hooks = agent
        .hooks
        .filter(|_| !plan.gates.is_empty())
        .map(|hooks| Hooks {
            fail_closed: hooks.fail_closed.filter(|_| *fails_closed),
            ..hooks
        });
    let hooks = hooks.ok_or_else(|| {
        anyhow::anyhow!("no enabled policy has a hook that Claude Code could run")
    })?;
    let mut settings = package::add_runtime(
        &mut bundle,
        &plan,
        agent,
        &hooks,
        &format!("{admin_folder}/chock"),
        *fails_closed,
    )?;
    if *lock {
        settings["allowManagedHooksOnly"] = true.into();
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
    let steps = json!({
        "placement": {"bundle": format!("{admin_folder}/chock"), DROP_IN: format!("{admin_folder}/{DROP_IN}")},
        "needs": [format!("the chock binary at {binary}"), "sh and git", "the bundle in place before the drop-in, both writable only by an administrator"],
        "limits": ["Server-managed or MDM settings win, and these files are then skipped silently.", "No git hook or CI gate is covered."],
        "undo": "Delete the drop-in, then the bundle.",
    });
    pack.insert(DROP_IN, pretty(&settings)?);
    pack.insert("deploy.json", pretty(&steps)?);
    pack.insert("labels.json", pretty(&labels)?);
    Ok(pack)
}
