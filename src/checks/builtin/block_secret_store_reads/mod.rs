//! Reads of the files, the environment, the tools and the cloud endpoints that hold a machine's credentials.

mod files;
mod flow;
mod indirect;
mod metadata;
mod scripts;
pub mod search;
mod sieve;
mod variables;

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::checks::kinds::command::CommandRules;
use crate::secrets::redact;
use crate::shell::{Access, CommandLine, PathSet, Place, Use, inline_code};
use crate::util::lazy::Lazy;
use crate::util::words::{WordGlobs, Words};
use files::Reader;
use flow::Output;
use search::Query;
use sieve::Sieve;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlockSecretStoreReads {
    stores: Lazy<PathSet>,
    /// What holds no credential although it lies in a store.
    not_stores: Lazy<PathSet>,
    /// What only may hold one, such as the record of a conversation.
    histories: Lazy<PathSet>,
    /// File names, in any folder.
    secret_files: Lazy<PathSet>,
    /// Files that are judged by what they hold, when they can be read.
    settings_files: Lazy<PathSet>,
    /// File names that are never secret.
    public_files: Lazy<PathSet>,
    browser_profiles: Lazy<PathSet>,
    /// The secret file names within a profile.
    browser_files: Lazy<PathSet>,
    /// Globs in upper case.
    secret_variables: WordGlobs,
    network_clients: Words,
    metadata_hosts: Words,
    /// Globs in lower case for the metadata paths that give out no credential.
    public_metadata: Lazy<WordGlobs>,
    /// Commands that print a secret. They pass where another program takes their output.
    printers: CommandRules,
}

impl Check for BlockSecretStoreReads {
    fn meta() -> Meta {
        Meta::builtin("block-secret-store-reads", &[Input::Command, Input::Access])
            .formerly(&["block_secret_store_reads"])
            .params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        let fixed = [
            Rule::all("secret-file folder-of-stores cloud-metadata environment"),
            Rule::since(2, "secret-in-search history secret-variable key-destroyed"),
        ];
        Rule::with_configured(fixed.concat(), self.printers.rules())
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        let (mut hits, budget) = (Vec::new(), files::Budget::default());
        for (index, command) in script.commands.iter().enumerate() {
            let (code, output) = (inline_code(command), Output::of(script, index, &budget));
            let reader = Reader {
                lists: self,
                origin: command.origin(),
                is_local: command.place == Place::Local,
                cx,
                budget: &budget,
            };
            let found = [
                reader.in_command(&output),
                reader
                    .in_code(&output, &code)
                    .map(|path| ("secret-file", path.to_owned())),
                self.metadata_request(command, &code)
                    .map(|address| ("cloud-metadata", address.to_owned())),
                self.printed_variable(&output, &code),
            ];
            hits.extend(
                found
                    .into_iter()
                    .flatten()
                    .map(|(rule, matched)| Hit::in_command(rule, command, &matched)),
            );
        }
        let is_exposed =
            |index| Output::of(script, index, &budget).is_exposed(&self.network_clients);
        hits.extend(self.printers.hits(script, cx, is_exposed)?);
        Ok(hits)
    }

    fn access(&self, access: &Access, cx: &Context) -> Hits {
        let (origin, budget) = (cx.origin(cx.root()), files::Budget::default());
        let reader = Reader {
            lists: self,
            origin: &origin,
            is_local: true,
            cx,
            budget: &budget,
        };
        let sieve = match &access.search {
            Some(search) if search.shows_lines => Sieve::Lines(Query::of_tool(search)),
            Some(_) => Sieve::Nothing,
            None => Sieve::All,
        };
        let found = match access.how {
            Use::Fetch => self
                .is_metadata(&access.path)
                .then(|| ("cloud-metadata", access.path.clone())),
            Use::Read => reader.read(access, &|| sieve.clone()),
            _ => None,
        };
        let hit = |(rule, path): (&str, String)| {
            Hit::new(rule).detail(format!("`{}`", redact::excerpt(&path, 120)))
        };
        Ok(Vec::from_iter(found.map(hit)))
    }

    fn validate(&self) -> anyhow::Result<()> {
        self.printers.validate()
    }
}
