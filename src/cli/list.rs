//! `chock list`.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Exit, Repo, out, reference};
use crate::policy::remote::Remote;
use crate::policy::{Policy, catalog};
use crate::util::{paths, text};

#[derive(Args)]
pub struct List {
    /// One policy, in full
    id: Option<String>,
    /// List the presets instead
    #[arg(long, conflicts_with = "id")]
    presets: bool,
    /// Only this preset's policies
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// List another catalog: a folder or a git URL
    #[arg(long, value_name = "SOURCE", conflicts_with_all = ["presets", "preset"])]
    from: Option<String>,
    /// A full commit id, branch or tag of that catalog
    #[arg(long = "ref", value_name = "REF", requires = "from")]
    revision: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    repo: Repo,
}

impl List {
    pub fn run(self) -> Result<Exit> {
        let root = self.repo.root()?;
        let installed = |id: &str| {
            Some(format!("{}/{id}", paths::POLICIES))
                .filter(|dir| crate::policy::is_valid_id(id) && root.join(dir).is_dir())
        };
        if self.presets {
            let presets = catalog::presets()?;
            if self.json {
                return out::json(&presets);
            }
            presets.iter().for_each(|preset| {
                say!(
                    "{}: {}\n  {}",
                    preset.id,
                    preset.summary,
                    preset.members.join(" ")
                )
            });
            return Ok(Exit::Success);
        }
        let policies = match (&self.id, &self.preset) {
            (id, _) if let Some(source) = &self.from => {
                let remote = Remote::fetch(source, self.revision.as_deref())?;
                let listed = remote.listing()?.into_iter().filter(|(_, dir)| {
                    remote.root.join(dir).join(crate::policy::MANIFEST).exists()
                });
                let ids = id
                    .clone()
                    .map_or_else(|| listed.map(|(id, _)| id).collect(), |id| vec![id]);
                ids.iter()
                    .map(|id| {
                        remote
                            .pack(id)
                            .and_then(|(dir, pack)| Policy::new(dir, pack))
                    })
                    .collect::<Result<_>>()?
            }
            (Some(id), _) => vec![
                catalog::policy(id)
                    .or_else(|unknown| Policy::read(&root, &installed(id).ok_or(unknown)?))
                    .map_err(super::refusal)?,
            ],
            (_, Some(name)) => catalog::preset(name)
                .map_err(super::refusal)?
                .members
                .iter()
                .map(|id| catalog::policy(id))
                .collect::<Result<_>>()?,
            _ => catalog::policies()?,
        };
        let described = |policy: &Policy| {
            let (summary, misses) = policy.manifest.summary_and_misses();
            Ok(
                json!({"id": policy.id(), "name": policy.manifest.name(), "label": reference::label(policy)?, "installed": installed(policy.id()).is_some(), "summary": summary, "misses": misses}),
            )
        };
        if self.json {
            return out::json(&policies.iter().map(described).collect::<Result<Vec<_>>>()?);
        }
        if self.id.is_some() {
            reference::policy_section(&policies[0])?
                .trim_end()
                .lines()
                .for_each(|line| say!("{}", text::printable(line)));
            return Ok(Exit::Success);
        }
        let row = |policy: &Policy| {
            Ok(vec![
                policy.id().into(),
                reference::label(policy)?.into(),
                installed(policy.id()).map_or("", |_| "yes").into(),
                policy.manifest.name().into(),
            ])
        };
        out::table(
            std::iter::once(Ok(out::header("id label installed name")))
                .chain(policies.iter().map(row))
                .collect::<Result<Vec<Vec<String>>>>()?,
        );
        say!("\n`chock list ID` describes one, and `chock list --presets` shows the presets.");
        Ok(Exit::Success)
    }
}
