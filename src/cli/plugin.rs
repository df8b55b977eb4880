//! `chock plugin build`, `chock marketplace build` and `chock emit`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, Subcommand};

use super::{Exit, Refusal, Repo, out, refusal};
use crate::compile::Project;
use crate::lint::validate::drift_word;
use crate::plugin::formats::{self, FORMATS, Format};
use crate::plugin::managed::{self, Deployment};
use crate::plugin::marketplace::{self, Publisher};
use crate::plugin::package::{self, Identity};
use crate::policy::{self, Pack, Policy};
use crate::state::clone;
use crate::sync::edit::Edits;
use crate::util::{paths, text};

/// What the builder owns inside a package. Anything else there is the publisher's, and is kept.
const OWNED: [&str; 6] = [
    "hooks",
    "hooks.json",
    "com.github.copilot",
    "scripts",
    "skills",
    "assets",
];

#[derive(Subcommand)]
pub enum Plugin {
    /// Write one package per policy
    #[command(
        after_help = "Example:\n  chock plugin build --repo catalog --policies-dir base --format codex --out-dir dist"
    )]
    Build(Build),
}

#[derive(Args)]
pub struct Build {
    /// The folder that --policies-dir starts from [default: the repository's root]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// Where the policies are
    #[arg(long, value_name = "DIR", default_value = paths::POLICIES)]
    policies_dir: String,
    /// A format's name, or `all`; the default has no hooks and is written into each policy
    #[arg(long, default_value = "agent-plugins")]
    format: String,
    /// Write DIR/FORMAT/ID
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Only these policies
    #[arg(long, value_name = "ID")]
    policy: Vec<String>,
    /// Write one policy's package here
    #[arg(long, value_name = "DIR", conflicts_with = "out_dir")]
    out: Option<PathBuf>,
    /// Write nothing; exit 1 if a package is stale
    #[arg(long)]
    check: bool,
}

#[derive(Subcommand)]
pub enum Marketplace {
    /// Write the index files, PLUGINS.md and chock-market.lock
    #[command(
        after_help = "Example:\n  chock marketplace build --dist dist --tree codex --owner my-team"
    )]
    Build {
        /// The --out-dir of `plugin build`
        #[arg(long, value_name = "DIR", default_value = ".")]
        dist: PathBuf,
        /// Which format to index
        #[arg(long, default_value = "claude", value_parser = ["claude", "codex", "cursor", "devin"])]
        tree: String,
        /// The marketplace's name
        #[arg(long, default_value = "chock")]
        name: String,
        /// Who publishes it [default: its name]
        #[arg(long)]
        owner: Option<String>,
        /// The publisher's page
        #[arg(long, value_name = "URL")]
        owner_url: Option<String>,
        /// The git repository that it is published in
        #[arg(long, required_if_eq("tree", "devin"))]
        url: Option<String>,
        /// Link each plugin to URL/ID
        #[arg(long, value_name = "URL")]
        docs_url: Option<String>,
        /// Write nothing; exit 1 if a file is stale
        #[arg(long)]
        check: bool,
    },
}

#[derive(Args)]
pub struct Emit {
    /// The client
    #[arg(long, value_parser = ["claude_code", "codex", "copilot", "gemini", "cursor"])]
    managed: String,
    /// Write into this folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What a crashed or missing hook does to the call
    #[arg(long, default_value = "block", value_parser = ["block", "allow"])]
    on_failure: String,
    /// Switch off every hook that is not managed, a repository's chock hooks included
    #[arg(long)]
    lock: bool,
    /// The chock binary on the target machines [default: this one]
    #[arg(long, value_name = "PATH")]
    binary: Option<String>,
    /// The client's managed folder on those machines [default: this system's]
    #[arg(long, value_name = "DIR")]
    admin_dir: Option<String>,
    #[arg(long, hide = true)]
    python: Option<String>,
    #[command(flatten)]
    repo: Repo,
}

fn real(path: &Path) -> Result<PathBuf> {
    Ok(paths::resolve_links(&std::path::absolute(path)?))
}

/// Applies the edits, or with `check` lists them.
fn finish(edits: &Edits, check: bool, done: &str) -> Result<Exit> {
    if !check {
        edits.apply()?;
    }
    let stale = edits
        .changes()
        .filter(|_| check)
        .inspect(|edit| say!("{}: {}", drift_word(edit), text::printable(&edit.path)))
        .count();
    say!(
        "{}",
        if stale > 0 {
            "Build again without --check."
        } else if check {
            "Everything is current."
        } else {
            done
        }
    );
    Ok(Exit::failing_if(stale > 0))
}

impl Plugin {
    pub fn run(self) -> Result<Exit> {
        let Self::Build(build) = self;
        let root = build.repo.as_ref().map_or_else(
            || Repo::default().root(),
            |dir| {
                dir.canonicalize()
                    .map_err(|cause| refusal(format!("cannot open {}: {cause}", dir.display())))
            },
        )?;
        let formats: Vec<&Format> = if build.format == "all" {
            FORMATS.iter().collect()
        } else {
            vec![formats::named(&build.format).map_err(refusal)?]
        };
        let mut policies =
            policy::load_all(&root, &paths::join("", &build.policies_dir), &[]).map_err(refusal)?;
        if !root.join(&build.policies_dir).exists() {
            out::warn(&format!(
                "{} does not exist, so there is nothing to build",
                build.policies_dir
            ));
        }
        for id in &build.policy {
            ensure!(
                policies.iter().any(|policy| policy.id() == id),
                Refusal(format!(
                    "there is no policy `{id}` in {}",
                    build.policies_dir
                ))
            );
        }
        policies.retain(|policy| {
            build.policy.is_empty() || build.policy.iter().any(|id| id == policy.id())
        });
        ensure!(
            build.out.is_none() || (build.policy.len() == 1 && formats.len() == 1),
            Refusal("--out takes exactly one --policy and one format".into())
        );
        let target = build
            .out
            .as_ref()
            .or(build.out_dir.as_ref())
            .map(|dir| real(dir))
            .transpose()?;
        ensure!(
            target.is_some() || formats.iter().all(|format| format.agent.is_none()),
            Refusal("a format with hooks needs --out-dir".into())
        );
        let mut edits = Edits::new(target.as_ref().unwrap_or(&root));
        for format in &formats {
            if build.out_dir.is_some() && build.policy.is_empty() && !policies.is_empty() {
                let orphans = marketplace::folders(&edits.root.join(format.name))
                    .into_iter()
                    .filter(|folder| !policies.iter().any(|policy| policy.id() == folder));
                // Only a folder that this command built is deleted.
                for folder in orphans
                    .filter(|folder| {
                        edits
                            .root
                            .join(format.name)
                            .join(folder)
                            .join("skills")
                            .join(folder)
                            .join("SKILL.md")
                            .is_file()
                    })
                    .collect::<Vec<_>>()
                {
                    edits.delete_tree(&format!("{}/{folder}", format.name))?;
                }
            }
            for policy in &policies {
                let dir = if build.out_dir.is_some() {
                    format!("{}/{}", format.name, policy.id())
                } else if build.out.is_some() {
                    String::new()
                } else {
                    policy.dir.clone()
                };
                build
                    .write_package(format, policy, &dir, &mut edits)
                    .map_err(refusal)?;
            }
        }
        let outdates_lock = target.is_none()
            && root.join(paths::LOCK).exists()
            && edits
                .changes()
                .any(|edit| paths::below(paths::POLICIES, &edit.path).is_some());
        let next = if outdates_lock {
            " That changed the policies' hashes, so run `chock sync`."
        } else {
            ""
        };
        finish(
            &edits,
            build.check,
            &format!(
                "Built {}.{next}",
                text::count(policies.len() * formats.len(), "package")
            ),
        )
    }
}

impl Build {
    fn write_package(
        &self,
        format: &Format,
        policy: &Policy,
        dir: &str,
        edits: &mut Edits,
    ) -> Result<()> {
        ensure!(
            !policy.id().contains("--") && !policy.id().ends_with('-'),
            "`{}` cannot name a plugin: it has `--` or ends in a dash",
            policy.id()
        );
        let location = edits.root.join(dir);
        let (mut pack, _) = package::build(format, &Identity::of(policy), &[policy], &location)?;
        if self.out.is_none() && self.out_dir.is_none() {
            pack.0.remove("LICENSE");
        } else if location
            .join("skills")
            .join(policy.id())
            .join("SKILL.md")
            .is_file()
        {
            OWNED
                .iter()
                .try_for_each(|owned| edits.delete_tree(&paths::join(dir, owned)))?;
        } else if self.out.is_some() && !self.check {
            // No earlier build is here, so these are someone's own, which this build or the next would destroy.
            let mut names = OWNED.into_iter().chain(pack.0.keys().map(String::as_str));
            if let Some(name) = names.find(|name| location.join(name).symlink_metadata().is_ok()) {
                bail!(
                    "{} is not from a build of {}; move it, or choose another --out",
                    location.join(name).display(),
                    policy.id()
                );
            }
        }
        pack.0
            .iter()
            .try_for_each(|(name, bytes)| edits.write(&paths::join(dir, name), bytes, false))
    }
}

impl Marketplace {
    pub fn run(self) -> Result<Exit> {
        let Self::Build {
            dist,
            tree,
            name,
            owner,
            owner_url,
            url,
            docs_url,
            check,
        } = self;
        marketplace::ensure_name(&name).map_err(refusal)?;
        let (dist, format) = (real(&dist)?, formats::named(&tree)?);
        let plugins = marketplace::listed(&dist.join(&tree), format)?;
        ensure!(
            !plugins.is_empty(),
            Refusal(format!(
                "there is no plugin in {}; run `chock plugin build --format {tree}` first",
                dist.join(&tree).display()
            ))
        );
        let publisher = Publisher {
            owner: owner.unwrap_or_else(|| name.clone()),
            name,
            owner_url,
            url,
            docs_url,
        };
        let mut edits = Edits::new(&dist);
        for (path, text) in marketplace::files(&dist, format, &publisher, &plugins)? {
            edits.write(&path, text.as_bytes(), false)?;
        }
        finish(
            &edits,
            check,
            &format!("Indexed {}.", text::count(plugins.len(), "plugin")),
        )
    }
}

impl Emit {
    pub fn run(self) -> Result<Exit> {
        let (project, target) = (
            Project::load(&self.repo.root()?)?,
            real(&self.out)?.join(&self.managed),
        );
        ensure!(
            !managed::admin_folders().any(|folder| target.starts_with(folder)),
            Refusal("chock deploys nothing; write to another folder and copy from there".into())
        );
        ensure!(
            !target.exists(),
            Refusal(format!(
                "{} already exists; remove it or choose another --out",
                target.display()
            ))
        );
        let deployment = Deployment {
            agent: crate::agents::named(&self.managed)?,
            admin_folder: self.admin_dir,
            binary: self.binary.map_or_else(clone::this_binary, Ok)?,
            fails_closed: self.on_failure == "block",
            lock: self.lock,
        };
        let pack: Pack = managed::build(&project.enabled().collect::<Vec<_>>(), &deployment)?;
        pack.write_to(&target)?;
        say!(
            "Wrote {}. Nothing is installed: deploy.json says where an administrator puts each part.",
            target.display()
        );
        Ok(Exit::Success)
    }
}
