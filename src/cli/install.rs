//! `chock install`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use super::{Exit, out, refusal};
use crate::formats::mcp;
use crate::plugin::formats::{self, Client};
use crate::plugin::marketplace::{self, Publisher};
use crate::plugin::selection::{Member, Origin, Selection};
use crate::plugin::{bundle, package};
use crate::policy::remote::{self, BadPin, Remote};
use crate::policy::{Pack, Policy, catalog};
use crate::sync::edit::Edits;
use crate::util::text::{self, pretty};
use crate::util::{env, paths};

#[derive(Args)]
pub struct Install {
    /// Catalog policies
    #[arg(required_unless_present_any = ["preset", "selection"])]
    ids: Vec<String>,
    /// Every policy of this preset
    #[arg(long, value_name = "NAME")]
    preset: Vec<String>,
    /// The agent, such as claude-code or codex
    #[arg(long, required_unless_present = "selection")]
    client: Option<String>,
    /// A chock.selection.yaml, or a link or code that holds one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ids", "preset"])]
    selection: Option<String>,
    /// The bundle's name [default: chock-guardrails]
    #[arg(long)]
    name: Option<String>,
    /// Build it here rather than in the client's usual folder
    #[arg(long, value_name = "DIR")]
    dest: Option<PathBuf>,
    /// The local marketplace's name
    #[arg(long, value_name = "NAME", default_value = "chock-local")]
    marketplace_name: String,
    /// Also run the client's own install commands
    #[arg(long)]
    apply: bool,
    /// Accept a selection that fetches from this catalog
    #[arg(long, value_name = "URL")]
    allow_source: Vec<String>,
    /// Accept a local policy with this hash without being asked
    #[arg(long, value_name = "ID=SHA256")]
    trust_local: Vec<String>,
}

impl Install {
    pub fn run(self) -> Result<Exit> {
        let selection = self.selection()?;
        let client = formats::client(selection.client.as_deref().unwrap_or("claude-code"))?;
        marketplace::ensure_name(&self.marketplace_name)?;
        let remote = self.remote(&selection)?;
        let policies = selection
            .policies
            .iter()
            .map(|member| self.policy(member, &selection, remote.as_ref()))
            .collect::<Result<Vec<_>>>()?;
        let usual = || {
            env::home()
                .map(|home| home.join(client.dest))
                .context("there is no home folder; give --dest")
        };
        let dest = paths::resolve_links(&std::path::absolute(
            self.dest.clone().map_or_else(usual, Ok)?,
        )?);
        let folder = paths::join(client.within, &selection.bundle.name);
        let location = dest.join(&folder);
        ensure!(
            !location.exists() || location.join(bundle::MARKER).is_file(),
            "{} is not a bundle of chock's, so it was left untouched",
            location.display()
        );
        let (pack, listing) = bundle::build(
            client,
            &selection,
            &policies,
            &location,
            &self.marketplace_name,
        )?;
        let mut edits = Edits::new(&dest);
        edits.delete_tree(&folder)?;
        pack.0
            .iter()
            .try_for_each(|(name, bytes)| edits.write(&format!("{folder}/{name}"), bytes, false))?;
        edits.apply()?;
        self.write_index(client, &dest)?;
        say!(
            "Built {} for {} in {}:",
            listing.bundle,
            client.name,
            location.display()
        );
        out::table(
            listing
                .members
                .iter()
                .map(|member| [format!("  {}", member.id), member.label.clone()]),
        );
        for other in bundle::installed()
            .iter()
            .filter(|other| other.client.name == client.name && other.location != location)
        {
            let shared = other
                .listing
                .members
                .iter()
                .filter(|member| policies.iter().any(|policy| policy.id() == member.id));
            shared.for_each(|member| {
                out::warn(&format!(
                    "{} is also in the bundle {}, so it runs twice",
                    member.id, other.listing.bundle
                ))
            });
        }
        for (id, list) in policies
            .iter()
            .filter_map(|policy| Some((policy.id(), allowlist_of(policy)?)))
        {
            out::warn(&format!(
                "{id} needs {list} in each project first; without it, nothing new is approved"
            ));
        }
        package::hooks_of(formats::named(client.format)?)
            .iter()
            .for_each(|(_, hooks)| say!("{}", package::caveats(hooks)));
        say!("Guards are friction, not a security boundary.");
        self.steps(
            client,
            &[
                ("{dest}", &paths::slashed(&dest)),
                ("{dir}", &paths::slashed(&location)),
                ("{name}", &listing.bundle),
                ("{market}", &self.marketplace_name),
            ],
        )
    }

    fn selection(&self) -> Result<Selection> {
        let mut selection = self.selection.as_deref().map_or_else(
            || {
                Ok(Selection {
                    schema: 2,
                    ..Selection::default()
                })
            },
            Selection::read,
        )?;
        let presets = self
            .preset
            .iter()
            .map(|name| Ok(catalog::preset(name)?.members))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let ids: std::collections::BTreeSet<&String> = self.ids.iter().chain(&presets).collect();
        selection.policies.extend(ids.into_iter().map(|id| Member {
            id: id.clone(),
            ..Member::default()
        }));
        selection.client = self.client.clone().or(selection.client);
        selection.bundle.name = self.name.clone().unwrap_or(selection.bundle.name);
        selection.validate().map(|()| selection)
    }

    fn remote(&self, selection: &Selection) -> Result<Option<Remote>> {
        let Some(pin) = selection.catalog.as_ref().filter(|_| {
            selection
                .policies
                .iter()
                .any(|member| member.from == Origin::Catalog)
        }) else {
            return Ok(None);
        };
        ensure!(
            remote::is_commit_id(&pin.commit),
            BadPin("a selection pins its catalog with a full commit id".into())
        );
        let source = crate::secrets::redact::excerpt(&pin.source, 200);
        ensure!(
            self.allow_source.contains(&pin.source),
            BadPin(format!(
                "this selection fetches policies from {source}; if you trust that, repeat it in --allow-source"
            ))
        );
        say!("Fetching {} at {}", text::printable(&source), pin.commit);
        let remote = Remote::fetch(&pin.source, Some(&pin.commit))?;
        ensure!(
            remote.is_published()?,
            BadPin("that commit is not on the catalog's default branch".into())
        );
        Ok(Some(remote))
    }

    fn policy(
        &self,
        member: &Member,
        selection: &Selection,
        remote: Option<&Remote>,
    ) -> Result<Policy> {
        let id = &member.id;
        let pack = if member.from == Origin::Local {
            local_pack(member, selection)?
        } else {
            remote::pack(remote, id)?.1
        };
        let policy = Policy::new(id.clone(), pack)?;
        ensure!(
            member
                .sha256
                .as_ref()
                .is_none_or(|hash| policy.pack.hashes_to(hash)),
            "{id} has the hash {}, not the selection's",
            policy.pack.hash()
        );
        ensure!(
            member
                .version
                .as_ref()
                .is_none_or(|version| version == policy.manifest.version()),
            "{id} is at version {}, not the selection's",
            policy.manifest.version()
        );
        if member.from == Origin::Local {
            self.accept(&policy)?;
        }
        Ok(policy)
    }

    /// None of a local policy's code runs, not even for its evals, until a person has seen and accepted it.
    fn accept(&self, policy: &Policy) -> Result<()> {
        let id = policy.id();
        super::accept::ensure_accepted(policy, "a local policy", &self.trust_local)?;
        let scratch = tempfile::tempdir()?;
        policy.pack.write_to(&scratch.path().join(id))?;
        ensure!(
            !crate::eval::run(policy, scratch.path(), true)?.failed(),
            "{id} fails its own evals, so nothing was installed"
        );
        Ok(())
    }

    fn write_index(&self, client: &Client, dest: &Path) -> Result<()> {
        let Some(file) = client.index else {
            return Ok(());
        };
        let publisher = Publisher {
            name: self.marketplace_name.clone(),
            owner: "chock".into(),
            owner_url: None,
            url: None,
            docs_url: None,
        };
        let mut index = marketplace::index_of(
            &publisher,
            client.within,
            &marketplace::listed(&dest.join(client.within), formats::named(client.format)?)?,
        );
        for entry in index["plugins"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .filter(|_| client.name == "codex")
        {
            (entry["policy"], entry["category"]) = (
                json!({"installation": "AVAILABLE", "authentication": "ON_INSTALL"}),
                json!("Productivity"),
            );
        }
        let mut edits = Edits::new(dest);
        edits.write(file, pretty(&index)?.as_bytes(), false)?;
        edits.apply()
    }

    fn steps(&self, client: &Client, values: &[(&str, &str)]) -> Result<Exit> {
        let filled = |template: &str| {
            values
                .iter()
                .fold(template.to_owned(), |text, (name, value)| {
                    text.replace(name, value)
                })
        };
        let has_commands = !client.commands.is_empty();
        if has_commands {
            say!("\nTo install it:");
        }
        for command in client.commands {
            let words: Vec<String> = command.split(' ').map(filled).collect();
            let quoted = |word: &String| {
                if word.contains([' ', '\'', '"', '$', '`', ';', '&']) {
                    crate::util::text::shell_quote(word)
                } else {
                    word.clone()
                }
            };
            say!(
                "  {}",
                words.iter().map(quoted).collect::<Vec<_>>().join(" ")
            );
            if self.apply {
                let status = std::process::Command::new(&words[0])
                    .args(&words[1..])
                    .status()
                    .with_context(|| {
                        format!("cannot run `{}`; run the steps yourself", words[0])
                    })?;
                if !status.success() {
                    return Ok(Exit::Child(
                        status
                            .code()
                            .and_then(|code| u8::try_from(code).ok())
                            .unwrap_or(1),
                    ));
                }
            }
        }
        let lead = if has_commands {
            "  Then"
        } else {
            "\nTo use it,"
        };
        say!(
            "{lead} {}.\nTo remove it: {}",
            filled(client.then),
            filled(client.removal)
        );
        Ok(Exit::Success)
    }
}

/// The project's file without which this policy approves nothing.
fn allowlist_of(policy: &Policy) -> Option<&str> {
    policy.manifest.gates().find_map(|(_, gate)| {
        let param = |name| gate.params.get(name).and_then(serde_json::Value::as_str);
        param("allowlist_file").or_else(|| {
            gate.files
                .iter()
                .any(|glob| glob.as_str().ends_with(mcp::ALLOWLIST))
                .then_some(mcp::ALLOWLIST)
        })
    })
}

fn local_pack(member: &Member, selection: &Selection) -> Result<Pack> {
    let (id, path) = (&member.id, member.path.as_deref().unwrap_or_default());
    let folder = selection
        .folder
        .as_ref()
        .ok_or_else(|| refusal("a local policy can come only from a selection file"))?;
    ensure!(
        id.starts_with("my-"),
        "a local policy's id starts with `my-`, so that it cannot pass for the catalog's; rename {id}"
    );
    let location = folder.join(paths::join("", path));
    let stays_inside = !paths::is_absolute(path)
        && !path.contains("..")
        && location
            .canonicalize()
            .is_ok_and(|real| real == location && real != *folder);
    ensure!(
        stays_inside,
        "the path of {id} must be a real folder below the selection's own"
    );
    let pack = Pack::read(&location, path)?;
    ensure!(
        pack.0
            .values()
            .all(|bytes| std::str::from_utf8(bytes).is_ok() && !bytes.contains(&0)),
        "{id} holds a file that is not text, which nobody could review"
    );
    Ok(pack)
}
