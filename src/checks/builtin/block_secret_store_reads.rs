//! Reads of the files, the environment and the cloud endpoints that hold a machine's credentials.

use std::net::{IpAddr, Ipv6Addr};

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::shell::{
    Access, Command, CommandLine, PathSet, Place, Reach, Wildcards, Word, inline_code, path_words,
};
use crate::util::globs::Glob;
use crate::util::paths;
use crate::util::text::{base_name, listed};
use crate::util::words::Words;

/// How code spells the home folder that it joins a relative name to.
const HOME_IN_CODE: [&str; 7] = [
    "~",
    "HOME",
    "USERPROFILE",
    "homedir",
    "home()",
    "Dir.home",
    "expanduser",
];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlockSecretStoreReads {
    stores: PathSet,
    /// What holds no credential although it lies in a store.
    not_stores: PathSet,
    /// File names, in any folder.
    secret_files: PathSet,
    /// File names that are never secret.
    public_files: PathSet,
    browser_profiles: PathSet,
    /// The secret file names within a profile.
    browser_files: PathSet,
    /// Globs in upper case.
    secret_variables: Words,
    network_clients: Words,
    metadata_hosts: Words,
    /// Globs in lower case for the metadata paths that give out no credential.
    public_metadata: Words,
}

fn any_glob(globs: &str, text: &str) -> bool {
    globs
        .split_ascii_whitespace()
        .any(|glob| Glob::matches_once(glob, text))
}

impl BlockSecretStoreReads {
    /// For a name as `Origin::name_of` spells it.
    fn is_secret(&self, name: &str, wildcards: Wildcards) -> bool {
        let file = base_name(name);
        let in_store = || {
            self.stores.holds(name, wildcards) && !self.not_stores.holds(name, Wildcards::Literal)
        };
        let in_browser = || {
            name.starts_with('~')
                && self.browser_profiles.holds(name, wildcards)
                && self.browser_files.holds(file, Wildcards::Broad)
        };
        (self.secret_files.holds(file, wildcards) || in_store() || in_browser())
            && !self.public_files.holds(file, Wildcards::Literal)
    }

    fn holds_a_store(&self, command: &Command, path: &str, name: &str) -> bool {
        paths::below(path, &command.origin().home).is_some()
            || listed("/home /users c:/users", name)
            || (name.starts_with('~')
                && (self.stores.lies_below(name, Wildcards::Literal)
                    || self.browser_profiles.lies_below(name, Wildcards::Literal)
                    || self
                        .browser_profiles
                        .rest_of(name, Wildcards::Literal)
                        .is_some_and(|rest| !rest.contains('/'))))
    }

    fn read(&self, command: &Command, access: &Access) -> Option<&'static str> {
        let name = command.origin().name_of(&access.path);
        let wildcards = if access.word.is_glob {
            Wildcards::Telling
        } else {
            Wildcards::Literal
        };
        let selects_secret = |glob: &String| {
            self.is_secret(
                &format!("{name}/{}", glob.to_lowercase()),
                Wildcards::Telling,
            )
        };
        match &access.reach {
            Reach::Named(globs) if globs.iter().any(selects_secret) => Some("secret-file"),
            Reach::Named(globs) if !globs.is_empty() => None,
            _ if self.is_secret(&name, wildcards) => Some("secret-file"),
            Reach::Tree
                if !command.is("find") && self.holds_a_store(command, &access.path, &name) =>
            {
                Some("folder-of-stores")
            }
            _ => {
                (name.starts_with("/proc/") && name.ends_with("/environ")).then_some("environment")
            }
        }
    }

    fn named_in_code<'w>(&self, command: &Command, code: &'w Word) -> Option<&'w str> {
        let names_home = HOME_IN_CODE
            .iter()
            .any(|spelling| code.text.contains(spelling));
        let is_secret = |text: &str| {
            self.is_secret(
                &command
                    .origin()
                    .name_of(&command.path(&Word::literal(text))),
                Wildcards::Literal,
            )
        };
        path_words(&code.text).find(|text| {
            is_secret(text)
                || (names_home && is_secret(&format!("~/{}", text.trim_start_matches("$HOME"))))
        })
    }

    fn prints_environment(&self, command: &Command) -> bool {
        let args = || command.parsed();
        let shows_secret = || {
            let names = &args().operands;
            names.is_empty()
                || names
                    .iter()
                    .any(|name| any_glob(&self.secret_variables, &name.text.to_uppercase()))
        };
        match command.name.as_str() {
            "env" => {
                !command.launches
                    && command.code.is_none()
                    && !args().has("-i --ignore-environment --help --version")
            }
            "printenv" => shows_secret(),
            "set" => command.args.is_empty(),
            "export" | "declare" | "typeset" => {
                (args().has("-p") || args().operands.is_empty())
                    && !args().has("-f -F")
                    && shows_secret()
            }
            "get-childitem" | "gci" | "dir" | "ls" => command
                .args
                .iter()
                .any(|arg| listed("env: env:/ env:*", &arg.text.to_lowercase())),
            _ => false,
        }
    }

    /// Whether `text`, a URL or a bare host, asks a metadata service for more than its public facts.
    fn is_metadata(&self, text: &str) -> bool {
        if text.contains("AWS_CONTAINER_CREDENTIALS_") {
            return true;
        }
        let text = text
            .split_once("/dev/tcp/")
            .map_or(text, |(_, socket)| socket);
        let known = text.split('$').next().unwrap_or_default();
        let url = match known.split_once("://") {
            // Only under a web scheme does the parser fold every numeric spelling of an address.
            Some((_, rest)) => format!("http://{rest}"),
            None if known.parse::<Ipv6Addr>().is_ok() => format!("http://[{known}]"),
            None if known.starts_with(|c: char| c.is_ascii_digit() || "[mM".contains(c)) => {
                format!("http://{known}")
            }
            None => return false,
        };
        let Ok(url) = Url::parse(&url) else {
            return false;
        };
        let host = match url.host() {
            Some(Host::Ipv6(address)) => IpAddr::V6(address).to_canonical().to_string(),
            _ => url
                .host_str()
                .unwrap_or_default()
                .trim_end_matches('.')
                .to_owned(),
        };
        let is_public = || {
            known.len() == text.len()
                && !url.path().contains('%')
                && any_glob(
                    &self.public_metadata,
                    url.path().to_lowercase().trim_end_matches('/'),
                )
        };
        self.metadata_hosts.has(&host) && !is_public()
    }

    fn metadata_request<'c>(&self, command: &'c Command, code: &[&'c Word]) -> Option<&'c str> {
        let addressed = command.is(&self.network_clients).then(|| {
            command.parsed().operands.iter().chain(
                command
                    .parsed()
                    .values("--url -uri --connect-to --resolve -x --proxy"),
            )
        });
        let redirects = command.redirects.iter().map(|redirect| &redirect.target);
        let sockets = redirects
            .chain(&command.args)
            .filter(|word| word.text.starts_with("/dev/tcp/"));
        let words = addressed
            .into_iter()
            .flatten()
            .chain(sockets)
            .chain(code.iter().copied());
        let mut texts = words.flat_map(|word| {
            word.text
                .split(|c: char| c.is_whitespace() || "\"'`(),;".contains(c))
        });
        texts.find(|text| self.is_metadata(text))
    }
}

impl Check for BlockSecretStoreReads {
    fn meta() -> Meta {
        Meta::builtin("block-secret-store-reads", &[Input::Command])
            .formerly(&["block_secret_store_reads"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("secret-file folder-of-stores cloud-metadata environment")
    }

    fn command(&self, script: &CommandLine, _: &Context) -> Hits {
        let mut hits = Vec::new();
        for command in &script.commands {
            let code = inline_code(command);
            let reads = command.accesses().iter().filter(|access| !access.changes());
            let by_path = reads.filter_map(|access| {
                Some((self.read(command, access)?, access.word.text.as_str()))
            });
            let found = [
                by_path.min_by_key(|(rule, _)| *rule == "environment"),
                code.iter()
                    .find_map(|code| self.named_in_code(command, code))
                    .map(|path| ("secret-file", path)),
                self.metadata_request(command, &code)
                    .map(|address| ("cloud-metadata", address)),
                (command.place == Place::Local && self.prints_environment(command))
                    .then_some(("environment", "")),
            ];
            hits.extend(
                found
                    .into_iter()
                    .flatten()
                    .map(|(rule, matched)| Hit::in_command(rule, command, matched)),
            );
        }
        Ok(hits)
    }
}
