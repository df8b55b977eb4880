//! `chock witness export`: one client's lines of the log, fit to attach to a bug report. Nothing is uploaded.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use serde_json::{Value, json};

use super::{chain, field};
use crate::agents;
use crate::cli::{Exit, Refusal, Repo, refusal};
use crate::secrets::redact;
use crate::util::{text, time};

/// Fields that say who someone is.
const PERSONAL: [&str; 2] = ["approver", "who"];
const HASH: &str = "sha256:";

#[derive(Subcommand)]
pub enum Witness {
    /// Write one client's log lines to a new private file
    #[command(after_help = "Example:\n  chock witness export --client claude --since 7d")]
    Export {
        /// The agent whose lines are wanted
        #[arg(long, value_name = "ID")]
        client: String,
        /// Only lines after this: a number of days, an age such as 24h, or a date
        #[arg(long, value_name = "TIME")]
        since: Option<String>,
        /// A file that does not exist yet [default: chock-witness-CLIENT-DATE.json]
        #[arg(long, value_name = "FILE.json")]
        out: Option<PathBuf>,
        #[command(flatten)]
        repo: Repo,
    },
}

/// Equal hashes stay equal, and with `key` thrown away none can be checked against a guess.
fn scrubbed(value: &Value, key: &str) -> Value {
    match value {
        Value::String(words) => {
            let word = |word: &str| match word.split_once(HASH) {
                Some((start, rest)) => {
                    let (hash, end) = rest.split_at(rest.find(':').unwrap_or(rest.len()));
                    format!("{start}{HASH}{}{end}", text::sha256([key, hash].concat()))
                }
                None if word
                    .split_once('@')
                    .is_some_and(|(name, host)| !name.is_empty() && host.contains('.')) =>
                {
                    "[address]".into()
                }
                None => redact::redact(word),
            };
            words
                .split(' ')
                .map(word)
                .collect::<Vec<_>>()
                .join(" ")
                .into()
        }
        Value::Array(items) => items.iter().map(|item| scrubbed(item, key)).collect(),
        Value::Object(fields) => {
            // With the line before it, `prev` would confirm a guess too.
            let kept = fields
                .iter()
                .filter(|(name, _)| !PERSONAL.contains(&name.as_str()) && *name != "prev");
            kept.map(|(name, value)| (name.clone(), scrubbed(value, key)))
                .collect()
        }
        other => other.clone(),
    }
}

impl Witness {
    pub fn run(self) -> Result<Exit> {
        let Self::Export {
            client,
            since,
            out,
            repo,
        } = self;
        let client = agents::named(&client).map_err(refusal)?.id;
        let since: Option<SystemTime> = since
            .as_deref()
            .map(time::moment)
            .transpose()
            .map_err(refusal)?;
        let dated = || {
            format!(
                "chock-witness-{client}-{}.json",
                text::timestamp()[..10].replace('-', "")
            )
            .into()
        };
        let file: PathBuf = out.unwrap_or_else(dated);
        ensure!(
            file.extension().is_some_and(|ending| ending == "json")
                && file.symlink_metadata().is_err(),
            Refusal(format!(
                "{} must end in .json and not exist yet",
                file.display()
            ))
        );
        let key = format!(
            "{:?}",
            [0, 1].map(|half: u8| RandomState::new().hash_one(half))
        );
        let is_wanted = |record: &&Value| {
            let time = humantime::parse_rfc3339(field(record, "ts"));
            record["agent"] == client
                && since.is_none_or(|since| time.is_ok_and(|time| time >= since))
        };
        let (mut records, mut heads) = (Vec::new(), Vec::new());
        for lines in super::logs(&repo.root()?, None)
            .iter()
            .map(|log| super::read(log))
        {
            records.extend(
                lines
                    .iter()
                    .map(|line| &line.record)
                    .filter(is_wanted)
                    .map(|record| scrubbed(record, &key)),
            );
            heads.extend(lines.last().and_then(chain::link));
        }
        let count = text::count(records.len(), "line");
        let witness = json!({
            "client": client, "chock_version": env!("CARGO_PKG_VERSION"), "created_at": text::timestamp(),
            "platform": format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH), "chain_heads": heads, "records": records,
        });
        let unwritable = || format!("cannot write {}", file.display());
        // A temporary file is its owner's alone.
        let mut staged =
            tempfile::NamedTempFile::new_in(std::path::absolute(&file)?.with_file_name(""))
                .with_context(unwritable)?;
        staged.write_all(text::pretty(&witness)?.as_bytes())?;
        staged.persist_noclobber(&file).with_context(unwritable)?;
        say!(
            "Wrote {count} to {}. Read it before you share it.",
            file.display()
        );
        Ok(Exit::Success)
    }
}
