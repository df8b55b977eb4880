//! A marketplace's index files, read from the packages that were built and never from their policies.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::formats::{FORMATS, Format};
use crate::compile::index;
use crate::policy::{self, Pack};
use crate::util::text::{self, pretty};

const DESCRIPTION: &str = "chock policies as plugins. Each says what it enforces in its client.";

pub struct Publisher {
    pub name: String,
    pub owner: String,
    pub owner_url: Option<String>,
    /// The repository that the marketplace is published in.
    pub url: Option<String>,
    /// Each plugin's page is this, a slash and its name.
    pub docs_url: Option<String>,
}

pub fn ensure_name(name: &str) -> Result<()> {
    ensure!(
        policy::is_valid_id(name),
        "a marketplace's name is {}",
        policy::ID_RULE
    );
    Ok(())
}

pub struct Listed {
    pub folder: String,
    pub manifest: Value,
    pub has_hooks: bool,
}

pub fn folders(dir: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(dir)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.path().is_dir());
    let mut names: Vec<String> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !name.starts_with('.'))
        .collect();
    names.sort_unstable();
    names
}

/// The packages in `dir`, by folder.
pub fn listed(dir: &Path, format: &Format) -> Result<Vec<Listed>> {
    let read = |folder: String| {
        let file = dir.join(&folder).join(format.manifest?);
        let manifest = serde_json::from_str(&text::decode(&std::fs::read(&file).ok()?))
            .with_context(|| format!("{} is not valid JSON", file.display()));
        let has_hooks = format
            .hooks_file
            .is_some_and(|hooks| dir.join(&folder).join(hooks).is_file());
        Some(manifest.map(|manifest| Listed {
            folder,
            manifest,
            has_hooks,
        }))
    };
    folders(dir).into_iter().filter_map(read).collect()
}

/// The index in Claude Code's shape, which Codex, Copilot and Droid read too. `within` is the packages' folder.
pub fn index_of(publisher: &Publisher, within: &str, plugins: &[Listed]) -> Value {
    let entry = |Listed {
                     folder, manifest, ..
                 }: &Listed| json!({"name": manifest["name"], "source": format!("./{}", crate::util::paths::join(within, folder)), "description": manifest["description"], "version": manifest["version"]});
    let mut owner = json!({"name": publisher.owner});
    if let Some(url) = &publisher.owner_url {
        owner["url"] = url.as_str().into();
    }
    json!({"name": publisher.name, "owner": owner, "description": DESCRIPTION, "plugins": plugins.iter().map(entry).collect::<Vec<_>>()})
}

pub fn files(
    dist: &Path,
    format: &Format,
    publisher: &Publisher,
    plugins: &[Listed],
) -> Result<BTreeMap<String, String>> {
    let tree = format.name;
    let each = |entry: &dyn Fn(&Listed) -> Value| plugins.iter().map(entry).collect::<Vec<_>>();
    let (names, index): (&[&str], Value) = match tree {
        "cursor" => {
            let plugins = each(
                &|plugin| json!({"name": plugin.manifest["name"], "source": format!("./{tree}/{}", plugin.folder), "description": plugin.manifest["description"]}),
            );
            (
                &[".cursor-plugin/marketplace.json"],
                json!({"name": publisher.name, "owner": {"name": publisher.owner}, "metadata": {"description": DESCRIPTION}, "plugins": plugins}),
            )
        }
        "devin" => {
            let plugins = each(
                &|plugin| json!({"source": "git-subdir", "url": publisher.url, "path": format!("{tree}/{}", plugin.folder)}),
            );
            (
                &[".devin-plugin/plugin.json"],
                json!({"name": publisher.name, "description": DESCRIPTION, "optionalPlugins": plugins}),
            )
        }
        "claude" => (
            &[
                ".claude-plugin/marketplace.json",
                ".github/plugin/marketplace.json",
            ],
            index_of(publisher, tree, plugins),
        ),
        _ => (
            &[".claude-plugin/marketplace.json"],
            index_of(publisher, tree, plugins),
        ),
    };
    let mut files = names
        .iter()
        .map(|name| Ok(((*name).to_owned(), pretty(&index)?)))
        .collect::<Result<BTreeMap<_, _>>>()?;
    let packages = FORMATS.iter().map(|format| format.name).flat_map(|tree| {
        folders(&dist.join(tree))
            .into_iter()
            .map(move |folder| format!("{tree}/{folder}"))
    });
    let hashes = packages
        .map(|path| Ok((path.clone(), Pack::read(&dist.join(&path), &path)?.hash())))
        .collect::<Result<BTreeMap<_, _>>>()?;
    files.insert(
        "chock-market.lock".into(),
        pretty(&json!({"lockfile_version": 1, "plugins": hashes}))?,
    );
    files.insert("PLUGINS.md".into(), page(tree, publisher, plugins)?);
    Ok(files)
}

fn page(tree: &str, publisher: &Publisher, plugins: &[Listed]) -> Result<String> {
    let cell = |value: &Value| {
        index::inert(value.as_str().unwrap_or_default())
            .replace('|', "\\|")
            .replace('<', "&lt;")
            .replace('[', "\\[")
    };
    let enforcing = plugins.iter().filter(|plugin| plugin.has_hooks).count();
    let mut page = format!(
        "# Plugins\n\n{enforcing} enforcing and {} advisory, for `{tree}`.\n\n",
        plugins.len() - enforcing
    );
    page.push_str("| Plugin | Version | In this client | Summary |\n|---|---|---|---|\n");
    for Listed {
        folder,
        manifest,
        has_hooks,
    } in plugins
    {
        let base = publisher
            .docs_url
            .as_deref()
            .unwrap_or(tree)
            .trim_end_matches('/');
        let link = format!("{base}/{folder}")
            .replace(' ', "%20")
            .replace(')', "%29")
            .replace('|', "%7C");
        let posture = match (has_hooks, tree) {
            (false, _) => "advisory",
            (_, "devin") => "best-effort",
            _ => "enforces",
        };
        let summary = manifest["description"]
            .as_str()
            .and_then(|text| text.split(" [").next()?.split_inclusive(". ").next())
            .map(str::trim);
        writeln!(
            page,
            "| [{}]({link}) | {} | {posture} | {} |",
            cell(&manifest["name"]),
            cell(&manifest["version"]),
            cell(&json!(summary))
        )?;
    }
    Ok(page)
}
