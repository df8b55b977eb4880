//! `chock bundle`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand};

use super::{Exit, Repo, out, refusal, stop};
use crate::plugin::bundle::{self, PROTECT};
use crate::plugin::toggles::{Switch, Switches, ToggleFile};
use crate::sync::edit::Edits;
use crate::util::paths;
use crate::util::text::{self, pretty};

#[derive(Args)]
pub struct Bundle {
    #[command(subcommand)]
    action: Action,
    /// Whose switches [default: repo inside a repository, else user]
    #[arg(long, global = true, value_parser = ["repo", "user"])]
    scope: Option<String>,
    #[command(flatten)]
    repo: Repo,
}

#[derive(Args)]
struct Member {
    /// A policy in the bundle
    id: String,
    /// Needed unless exactly one installed bundle has the policy
    #[arg(long, value_name = "NAME")]
    bundle: Option<String>,
}

#[derive(Subcommand)]
enum Action {
    /// Switch a member back on
    #[command(after_help = "Example:\n  chock bundle on block-no-verify")]
    On(Member),
    /// Switch a member off, from the agent's next session
    #[command(after_help = "Example:\n  chock bundle off block-no-verify --scope user")]
    Off(Member),
    /// List each installed bundle's members
    #[command(after_help = "Example:\n  chock bundle status")]
    Status {
        /// Trust the switches as they now are in the file
        #[arg(long)]
        adopt: bool,
        /// With --adopt, switch everything on first
        #[arg(long, requires = "adopt")]
        reset: bool,
    },
}

impl Bundle {
    pub fn run(self) -> Result<Exit> {
        self.act().map(|()| Exit::Success).map_err(refusal)
    }

    fn act(&self) -> Result<()> {
        let root = self.repo.root()?;
        let in_repository = root.join(".git").exists();
        ensure!(
            in_repository || self.scope.as_deref() != Some("repo"),
            "this is not a repository; use --scope user"
        );
        let file = if in_repository && self.scope.as_deref() != Some("user") {
            ToggleFile::of_repository(&root)
        } else {
            ToggleFile::of_user()?
        };
        match &self.action {
            Action::On(member) => switch(&root, &file, member, Switch::On),
            Action::Off(member) => switch(&root, &file, member, Switch::Off),
            Action::Status { adopt, reset } => {
                if *adopt {
                    stop::ensure_person(&root, "bundle status --adopt")?;
                    let file = ToggleFile::in_force(&root)
                        .filter(|_| self.scope.is_none())
                        .unwrap_or(file);
                    let text = if *reset {
                        pretty(&Switches::default())?
                    } else {
                        file.text()
                            .context("there is no guardrails.json to adopt")?
                    };
                    Switches::parse(&text)
                        .context("guardrails.json is not valid; add --reset to start again with everything on")?;
                    save(&file, &text)?;
                }
                status(&root);
                Ok(())
            }
        }
    }
}

fn save(file: &ToggleFile, text: &str) -> Result<()> {
    let mut edits = Edits::new(&paths::resolve_links(&file.location.with_file_name("")));
    edits.write("guardrails.json", text.as_bytes(), false)?;
    edits.apply()?;
    file.record(text)
}

fn switch(
    root: &Path,
    file: &ToggleFile,
    Member { id, bundle }: &Member,
    state: Switch,
) -> Result<()> {
    stop::ensure_person(root, "bundle on|off")?;
    ensure!(id != PROTECT, "{PROTECT} is always on");
    let installed = bundle::installed();
    let holders = installed.iter().filter(|installed| {
        installed
            .listing
            .members
            .iter()
            .any(|member| member.id == *id)
    });
    let holders: std::collections::BTreeSet<&String> =
        holders.map(|installed| &installed.listing.bundle).collect();
    // A bundle that was built with --dest is not known here, so its name is taken on trust.
    let is_known = |name: &String| {
        installed
            .iter()
            .any(|installed| installed.listing.bundle == *name)
    };
    let name = match (bundle, holders.first()) {
        (Some(name), _) if holders.contains(name) || !is_known(name) => name,
        (None, Some(only)) if holders.len() == 1 => only,
        (None, Some(_)) => bail!("several bundles have {id}; name one with --bundle"),
        _ => bail!("no such bundle has `{id}`; `chock bundle status` lists the members"),
    };
    ensure!(
        file.location.symlink_metadata().is_err() || file.is_recorded(),
        "{} was changed outside chock; review it, then run `chock bundle status --adopt`",
        file.location.display()
    );
    let mut switches = file
        .text()
        .map(|text| Switches::parse(&text))
        .transpose()?
        .unwrap_or_default();
    switches
        .bundles
        .entry(name.clone())
        .or_default()
        .insert(id.clone(), state);
    save(file, &pretty(&switches)?)?;
    let condition = if file.location.starts_with(root) && root.join(".git").exists() {
        ", once .chock/guardrails.json is committed"
    } else {
        ""
    };
    if state == Switch::On {
        say!("{id} is on in {name}.")
    } else {
        say!("{id} is off in {name} from the agent's next session{condition}.")
    }
    if let Some(other) = ToggleFile::in_force(root).filter(|other| other.location != file.location)
    {
        out::warn(&format!(
            "that does not apply here, since {} hides your own switches",
            other.location.display()
        ));
    }
    Ok(())
}

fn status(root: &Path) {
    let (file, installed) = (ToggleFile::in_force(root), bundle::installed());
    match &file {
        Some(file) if !file.is_recorded() => out::warn(&format!(
            "{} was changed outside chock, so everything stays on; review it, then add --adopt",
            file.location.display()
        )),
        Some(file) => say!("Switches: {}", file.location.display()),
        None => say!("No switch is set, so every member is on."),
    }
    if installed.is_empty() {
        say!(
            "No bundle is installed. Start with `chock install --client claude-code --preset recommended`."
        );
    }
    let written = file
        .as_ref()
        .filter(|file| file.is_recorded())
        .and_then(|file| Switches::parse(&file.text()?).ok())
        .unwrap_or_default();
    for bundle::Installed {
        client,
        location,
        listing,
    } in &installed
    {
        say!(
            "\n{} for {}, in {}",
            text::printable(&listing.bundle),
            client.name,
            location.display()
        );
        let (off, pending) = (
            file.as_ref()
                .map(|file| file.off(&listing.bundle))
                .unwrap_or_default(),
            written.off(&listing.bundle),
        );
        let state = |id: &String| {
            if off.contains(id) {
                "off"
            } else if pending.contains(id) {
                "on until committed"
            } else {
                "on"
            }
        };
        out::table(listing.members.iter().map(|member| {
            [
                format!("  {}", member.id),
                state(&member.id).into(),
                member.label.clone(),
            ]
        }));
    }
}
