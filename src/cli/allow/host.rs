//! `chock allow --host`.

use std::path::Path;

use anyhow::{Context, Result};

use crate::cli::workspace::Workspace;
use crate::cli::{Exit, refusal};
use crate::formats::hosts::{ALLOWLIST, Host, HostList};
use crate::sync::block;
use crate::util::{paths, text, words};

/// The machine has no allowlist file, so its guard's own list gains the hosts.
const PLACE: [&str; 6] = [
    "policies",
    "overrides",
    "block-unapproved-egress",
    "params",
    "builtin_hosts",
    "add",
];

/// A host's name as it is listed, from a URL too, and the host unless the name is a pattern.
fn entry_of(name: &str) -> (String, Option<Host>) {
    let host = Host::of_url(name).filter(|_| !name.contains('*'));
    (host.as_ref().map_or(name, Host::as_str).to_owned(), host)
}

pub fn remove(root: &Path, names: &[String]) -> Result<Exit> {
    let (mut workspace, is_global) = (Workspace::open(root, &[])?, paths::is_global(root));
    let mut lines: Vec<String> = if is_global {
        workspace.project.config.list_at(&PLACE.join("."))?
    } else {
        let list = workspace.edits.text(ALLOWLIST)?.unwrap_or_default();
        list.split_inclusive('\n').map(str::to_owned).collect()
    };
    for (entry, _) in names.iter().map(|name| entry_of(name)) {
        let is_meant = |line: &mut String| text::uncommented(line) == entry;
        anyhow::ensure!(
            lines.extract_if(.., is_meant).count() > 0,
            refusal(format!(
                "{} is not among the hosts that were listed",
                text::printable(&entry)
            ))
        );
    }
    if is_global {
        workspace.set(&PLACE, &lines.into())?;
        return workspace.sync(crate::sync::Options::default());
    }
    workspace
        .edits
        .write(ALLOWLIST, lines.concat().as_bytes(), false)?;
    workspace.apply()?;
    say!(
        "Removed {} from {ALLOWLIST}.",
        text::count(names.len(), "host")
    );
    Ok(Exit::Success)
}

fn list_everywhere(home: &Path, names: &[String]) -> Result<Exit> {
    HostList::of(names.iter().map(String::as_str)).map_err(refusal)?;
    let mut workspace = Workspace::open(home, &[])?;
    let mut hosts = workspace.project.config.list_at(&PLACE.join("."))?;
    hosts.extend(
        names
            .iter()
            .filter(|name| !hosts.contains(name))
            .cloned()
            .collect::<Vec<_>>(),
    );
    workspace.set(&PLACE, &hosts.into())?;
    workspace.sync(crate::sync::Options::default())
}

pub fn list(root: &Path, names: &[String], reason: Option<&str>) -> Result<Exit> {
    if paths::is_global(root) {
        return list_everywhere(root, names);
    }
    anyhow::ensure!(
        paths::is_adopted(root),
        refusal("chock is not set up here; run this in the repository that was refused")
    );
    let mut workspace = Workspace::open(root, &[])?;
    let mut list = match workspace.edits.text(ALLOWLIST)? {
        Some(list) => list,
        None => built_in(&workspace)?,
    };
    let eol = block::newline(&list);
    for name in names {
        let (entry, host) = entry_of(name);
        let entry = entry.as_str();
        HostList::of([entry]).map_err(refusal)?;
        let known = HostList::parse(&list).context(ALLOWLIST)?;
        if host.as_ref().is_some_and(|host| known.allows(host))
            || list.lines().any(|line| line.trim() == entry)
        {
            say!("{} is listed already.", text::printable(entry));
            continue;
        }
        let comment = reason
            .map(|reason| format!("  # {}", text::printable(&text::one_line(reason))))
            .unwrap_or_default();
        list.extend([
            if list.is_empty() || list.ends_with('\n') {
                ""
            } else {
                eol
            },
            entry,
            &comment,
            eol,
        ]);
        say!(
            "Added {} to {ALLOWLIST}. Commit it, so that your team gets it too.",
            text::printable(entry)
        );
    }
    workspace.edits.write(ALLOWLIST, list.as_bytes(), false)?;
    workspace.apply()?;
    #[cfg(unix)]
    {
        // The guard distrusts a new list that others can write to, as a umask of 002 would leave it.
        use std::os::unix::fs::PermissionsExt;
        let mode = root.join(ALLOWLIST).metadata()?.permissions().mode();
        std::fs::set_permissions(
            root.join(ALLOWLIST),
            PermissionsExt::from_mode(mode & !0o022),
        )?;
    }
    Ok(Exit::Success)
}

/// The file replaces the guard's own list, so a new one starts with the hosts that are in force.
fn built_in(workspace: &Workspace) -> Result<String> {
    let mut list = "# Hosts that agents may send data to, one a line. `*.example.com` covers what is below it.\n".to_owned();
    for gate in workspace.project.plan()?.gates {
        let params: serde_json::Value = serde_json::from_str(gate.params.get())?;
        list.extend(
            words::items(&params["builtin_hosts"])
                .unwrap_or_default()
                .iter()
                .flat_map(|host| [host, "\n"]),
        );
    }
    Ok(list)
}
