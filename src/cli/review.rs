//! `chock review`: evidence that named checks were run on one diff.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Exit, Repo, out, refusal};
use crate::git::Git;
use crate::policy::config::Config;
use crate::secrets::redact;
use crate::state::clone;
use crate::sync::edit::Edits;
use crate::util::{paths, text};

/// Each with the arguments that chock runs itself with.
const BUILT_IN: [(&str, &str); 4] = [
    ("eval", "eval"),
    ("recompile-check", "sync --check"),
    ("validate", "check --only validate"),
    ("verify", "check --only verify"),
];
const UNATTESTABLE: [&str; 2] = [".github/workflows/", "tools/"];

#[derive(Args)]
pub struct Review {
    #[command(subcommand)]
    action: Action,
    /// What the change would merge into
    #[arg(long, value_name = "REF", default_value = "origin/main", global = true)]
    base: String,
    #[command(flatten)]
    repo: Repo,
}

#[derive(Subcommand)]
enum Action {
    /// Run the checks and write their results down
    #[command(after_help = "Example:\n  chock review emit --base origin/main")]
    Emit(Emit),
    /// Run a file's checks again; exit 1 if it is stale, incomplete or wrong
    #[command(after_help = "Example:\n  chock review verify evidence.json")]
    Verify { file: PathBuf },
    /// Exit 1 unless this diff has passing evidence, attested where the config asks for that
    #[command(after_help = "Example:\n  chock review require --base origin/main")]
    Require,
}

#[derive(Args)]
struct Emit {
    /// Only these checks
    #[arg(long, num_args = 1.., value_name = "CHECK")]
    checks: Vec<String>,
    /// Who produced it
    #[arg(long, default_value = "agent", value_parser = ["agent", "human"])]
    kind: String,
    /// Their name
    #[arg(long, value_name = "NAME", default_value = "unknown")]
    by: String,
    /// Where to write it [default: in .chock/evidence]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Accept an empty diff
    #[arg(long)]
    allow_empty: bool,
}

/// The config's `chock.review`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Settings {
    checks: BTreeMap<String, Vec<String>>,
    required_checks: BTreeSet<String>,
    unattestable_paths: Option<BTreeSet<String>>,
    attestation_floor: usize,
    applies_to: Value,
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    check: String,
    #[serde(default)]
    command: String,
    result: String,
    #[serde(default)]
    detail: String,
}

/// What is read back from an evidence file.
#[derive(Deserialize)]
struct Evidence {
    diff_sha: String,
    verified: Vec<Outcome>,
    #[serde(default)]
    attested: Vec<serde_json::Map<String, Value>>,
    command_set_hash: Option<String>,
}

impl Settings {
    fn of(config: &Config) -> Result<Self> {
        let read = serde_json::from_value::<Option<Self>>(config.settings.chock.review.clone());
        let settings = read.map_err(|cause| {
            config
                .document
                .error(&["chock", "review"], &cause.to_string())
        })?;
        Ok(settings.unwrap_or_default())
    }

    fn unattestable(&self) -> BTreeSet<String> {
        self.unattestable_paths
            .clone()
            .unwrap_or_else(|| UNATTESTABLE.map(str::to_owned).into())
    }

    /// A change can add to what its base asks for, and can neither drop nor redefine any of it.
    fn at_least(mut self, base: Self) -> Self {
        self.unattestable_paths = Some(&self.unattestable() | &base.unattestable());
        self.checks.extend(base.checks);
        self.required_checks.extend(base.required_checks);
        self.attestation_floor = self.attestation_floor.max(base.attestation_floor);
        self
    }
}

/// The commits under review.
struct Diff {
    git: Git,
    sha: String,
    changed: Vec<String>,
    settings: Settings,
}

impl Diff {
    fn against(root: &Path, base: &str) -> Result<Self> {
        let git = Git::at(root);
        let unknown = || {
            format!(
                "the base `{}` is not a commit here; fetch it, or give --base",
                text::printable(base)
            )
        };
        let base = git.commit_id(base)?.with_context(unknown)?;
        let (range, without_evidence) =
            (format!("{base}...HEAD"), format!(":!{}", paths::EVIDENCE));
        let diff = |options: &[&str]| {
            let start = [
                "--no-literal-pathspecs",
                "diff",
                "--no-color",
                "--no-ext-diff",
                "--no-textconv",
            ];
            git.run(&[&start[..], options, &[&range, "--", ".", &without_evidence]].concat())
        };
        let names =
            text::decode(&diff(&["--name-only", "-z", "--no-renames", "--relative"])?).into_owned();
        let of_base = git
            .file_at(&base, paths::CONFIG)?
            .map(|file| Config::parse(file.bytes()));
        let settings = Settings::of(&Config::load(root)?)?
            .at_least(Settings::of(&of_base.transpose()?.unwrap_or_default())?);
        if !settings.applies_to.is_null() {
            out::warn("chock.review.applies_to has no effect: every change needs evidence");
        }
        Ok(Self {
            sha: text::sha256(diff(&["--src-prefix=a/", "--dst-prefix=b/"])?),
            changed: names.split_terminator('\0').map(str::to_owned).collect(),
            settings,
            git,
        })
    }

    fn file(&self) -> PathBuf {
        self.git
            .root
            .join(paths::EVIDENCE)
            .join(format!("{}.json", &self.sha[..12]))
    }

    fn command_set_hash(&self) -> String {
        text::sha256(json!(self.settings.checks).to_string())
    }

    /// By the repository's definition of it, never by what an evidence file says.
    fn run(&self, check: &str) -> Result<Outcome> {
        let built_in = BUILT_IN.iter().find(|(name, _)| *name == check);
        let (mut child, command) = match (
            built_in,
            self.settings.checks.get(check).map(Vec::as_slice),
        ) {
            (Some((_, args)), _) => {
                let mut child = self.git.child(std::env::current_exe()?);
                child.args(args.split(' '));
                (child, format!("chock {args}"))
            }
            (None, Some(argv @ [program, args @ ..])) => {
                ensure!(
                    clone::is_trusted(&self.git),
                    "`{}` is this repository's own program, which runs only once a person has run `chock sync` here",
                    text::printable(check)
                );
                let mut child = self.git.child(program);
                child.args(args);
                (child, argv.join(" "))
            }
            _ => anyhow::bail!(
                "there is no check `{}`; define it in chock.review.checks",
                text::printable(check)
            ),
        };
        let (passed, said) = match child.stdin(std::process::Stdio::null()).output() {
            Ok(output) => (
                output.status.success(),
                text::decode(&[output.stderr, output.stdout].concat()).into_owned(),
            ),
            Err(cause) => (false, format!("it did not start: {cause}")),
        };
        Ok(Outcome {
            check: check.to_owned(),
            command,
            result: if passed { "pass" } else { "fail" }.into(),
            detail: redact::excerpt(said.trim_end().lines().next_back().unwrap_or_default(), 200),
        })
    }

    fn emit(&self, base: &str, emit: Emit) -> Result<Exit> {
        let mut checks: BTreeSet<&str> = emit.checks.iter().map(String::as_str).collect();
        if checks.is_empty() {
            checks.extend(BUILT_IN.map(|(name, _)| name));
            checks.extend(self.settings.checks.keys().map(String::as_str));
        }
        let verified = checks
            .into_iter()
            .map(|check| self.run(check))
            .collect::<Result<Vec<_>>>()?;
        let evidence = json!({
            "diff_sha": self.sha, "base_ref": base, "head_sha": self.git.commit_id("HEAD")?, "created_at": text::timestamp(),
            "produced_by": {"kind": emit.kind, "id": emit.by}, "verified": verified, "attested": [],
            "unattestable": self.settings.unattestable(), "command_set_hash": self.command_set_hash(),
        });
        let file = emit
            .out
            .map_or_else(|| Ok(self.file()), std::path::absolute)?;
        let name = paths::slashed(file.strip_prefix(&self.git.root).unwrap_or(&file));
        let mut edits = Edits::new(&self.git.root);
        edits.write(&name, text::pretty(&evidence)?.as_bytes(), false)?;
        edits.apply()?;
        for Outcome {
            check,
            result,
            detail,
            ..
        } in &verified
        {
            say!(
                "{}  {}",
                out::tag(&result.to_uppercase()),
                text::printable(&format!("{check}: {detail}"))
            );
        }
        say!("Wrote {name}. Its `attested` list is for a person to fill in.");
        Ok(Exit::failing_if(
            verified.iter().any(|outcome| outcome.result != "pass"),
        ))
    }

    fn doubts(&self, evidence: &Evidence) -> Result<Vec<String>> {
        if evidence.diff_sha != self.sha {
            return Ok(vec![
                "it is for another diff; run `chock review emit` again".into(),
            ]);
        }
        let mut doubts = Vec::new();
        if evidence
            .command_set_hash
            .as_ref()
            .is_some_and(|hash| *hash != self.command_set_hash())
        {
            doubts.push("the checks were defined differently when it was written".into());
        }
        let is_lacking = |check: &&String| {
            evidence
                .verified
                .iter()
                .all(|outcome| outcome.check != **check)
        };
        doubts.extend(
            self.settings
                .required_checks
                .iter()
                .filter(is_lacking)
                .map(|check| format!("it lacks the required check {check}")),
        );
        doubts.extend(
            evidence
                .verified
                .is_empty()
                .then(|| "it holds no check".to_owned()),
        );
        for Outcome { check, result, .. } in &evidence.verified {
            let now = self.run(check)?.result;
            doubts.extend(
                (now != *result)
                    .then(|| format!("it says {result} for {check}, which now gives {now}")),
            );
        }
        Ok(doubts)
    }

    fn shortfalls(&self, evidence: &Evidence) -> Vec<String> {
        let failed = evidence
            .verified
            .iter()
            .filter(|outcome| outcome.result != "pass");
        let (unattestable, floor) = (
            self.settings.unattestable(),
            self.settings.attestation_floor,
        );
        let needs_a_person = self
            .changed
            .iter()
            .find(|path| unattestable.iter().any(|start| path.starts_with(start)));
        let attested = evidence
            .attested
            .iter()
            .filter(|claim| !claim.is_empty())
            .count();
        let unattested = needs_a_person.filter(|_| attested < floor).map(|path| {
            format!(
                "{path} changed, which needs {} and has {attested}",
                text::count(floor, "attestation")
            )
        });
        failed
            .map(|outcome| format!("{} fails", outcome.check))
            .chain(unattested)
            .collect()
    }
}

fn read(file: &Path) -> Result<Evidence> {
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    // The parser's own words could quote a value.
    serde_json::from_slice(&bytes).map_err(|cause| {
        anyhow::anyhow!(
            "{}:{}: this is not review evidence",
            file.display(),
            cause.line()
        )
    })
}

impl Review {
    pub fn run(self) -> Result<Exit> {
        self.decide().map_err(refusal)
    }

    fn decide(self) -> Result<Exit> {
        let diff = Diff::against(&self.repo.root()?, &self.base)?;
        let problems = match self.action {
            Action::Emit(emit) => {
                ensure!(
                    emit.allow_empty || !diff.changed.is_empty(),
                    "no commit differs from the base; commit first, or give --allow-empty"
                );
                return diff.emit(&self.base, emit);
            }
            Action::Verify { file } => diff.doubts(&read(&file)?)?,
            Action::Require if !diff.file().exists() => {
                vec!["this diff has none; run `chock review emit` and commit the file".into()]
            }
            Action::Require => {
                let evidence = read(&diff.file())?;
                [diff.doubts(&evidence)?, diff.shortfalls(&evidence)].concat()
            }
        };
        problems.iter().for_each(|problem| {
            say!(
                "{}  evidence: {}",
                out::tag("FAIL"),
                text::printable(problem)
            )
        });
        if problems.is_empty() {
            say!("{}  the evidence holds for this diff", out::tag("PASS"));
        }
        Ok(Exit::failing_if(!problems.is_empty()))
    }
}
