//! `ask-credential-switching`: asks before a command acts as another cloud identity, unless the team has listed it.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule, Trait};
use crate::model::Verdict;
use crate::shell::{Args, Command, CommandLine, PathSet, Wildcards, Word};
use crate::util::globs::Globs;
use crate::util::text::listed;
use crate::util::words::Words;

const ALLOWLIST: &str = ".chock/credential-allowlist.json";
const PROVIDERS: &str = "aws gcloud azure kubernetes";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CredentialSwitching {
    /// Space-separated variables that name an AWS profile.
    profile_variables: Words,
    /// Space-separated variables that hold an AWS key.
    key_variables: Words,
    /// The keys of `aws configure set` that change who a profile is.
    identity_settings: Globs,
    /// Where the cloud tools keep identities.
    credential_paths: PathSet,
}

struct Switch {
    /// The allowlist's key.
    provider: &'static str,
    what: String,
    /// Never a secret. A switch without one cannot be listed.
    name: Option<Word>,
}

impl Switch {
    fn new(provider: &'static str, what: &str, name: Option<&Word>) -> Self {
        Self {
            provider,
            what: what.into(),
            name: name.cloned(),
        }
    }
}

/// Up to four operands from `first` on, to match subcommands against.
fn words(args: &Args, first: usize) -> Vec<&str> {
    args.after(first)
        .iter()
        .take(4)
        .map(|word| word.text.as_str())
        .collect()
}

fn gcloud(args: &Args) -> Vec<Switch> {
    let first = usize::from(listed("alpha beta", args.operand(0)));
    let operand = |index: usize| args.operands.get(first + index);
    let switch = match words(args, first)[..] {
        [
            "config",
            "set",
            "account" | "core/account" | "auth/impersonate_service_account",
            ..,
        ] => Some(("a gcloud account", operand(3))),
        ["config", "configurations", "activate", ..] => {
            Some(("a gcloud configuration", operand(3)))
        }
        ["auth", "login", ..] if !args.has("--no-activate") => Some(("a gcloud login", operand(2))),
        ["auth", "application-default", "login", ..] => Some(("a gcloud login", operand(3))),
        ["auth", "activate-service-account", ..] => Some(("a service account", operand(2))),
        _ => None,
    };
    let impersonated = args
        .values("--impersonate-service-account")
        .map(|name| ("a service account", Some(name)));
    switch
        .into_iter()
        .chain(impersonated)
        .map(|(what, name)| Switch::new("gcloud", what, name))
        .collect()
}

fn azure(args: &Args) -> Option<Switch> {
    match words(args, 0)[..] {
        ["account", "set", ..] => Some(Switch::new(
            "azure",
            "an Azure subscription",
            args.value("-s -n --subscription --name"),
        )),
        ["login", ..] if args.has("--service-principal --identity -i") => Some(Switch::new(
            "azure",
            "an Azure login",
            args.value("-u --username --client-id"),
        )),
        _ => None,
    }
}

fn kubernetes(args: &Args) -> Option<Switch> {
    let what = match words(args, 0)[..] {
        ["config", "use-context" | "use", ..] => "a Kubernetes context",
        ["config", "set-credentials", ..] => "a Kubernetes user",
        _ => return None,
    };
    Some(Switch::new("kubernetes", what, args.operands.get(2)))
}

impl CredentialSwitching {
    fn aws(&self, args: &Args) -> Vec<Switch> {
        let switch = match words(args, 0)[..] {
            ["configure", "set", key, ..]
                if self
                    .identity_settings
                    .matches_any_case(key.rsplit('.').next().unwrap_or(key)) =>
            {
                Some(Switch::new("aws", &format!("a new {key}"), None))
            }
            ["configure", "list" | "list-profiles" | "get" | "set", ..]
            | ["sts", "get-caller-identity", ..] => {
                return Vec::new();
            }
            ["sts", verb, ..] if verb.starts_with("assume-role") => {
                Some(Switch::new("aws", "an AWS role", args.value("--role-arn")))
            }
            _ => None,
        };
        let profiles = args
            .values("--prof[ile]")
            .map(|name| Switch::new("aws", "an AWS profile", Some(name)));
        switch.into_iter().chain(profiles).collect()
    }

    fn switches(&self, command: &Command) -> Vec<Switch> {
        let mut found = match command.name.as_str() {
            "aws" => self.aws(&command.parse_with("--prof[ile] --role-arn")),
            "gcloud" => gcloud(
                &command
                    .parse_with("--key-file --cred-file --scopes --client-id-file --login-config"),
            ),
            "az" => Vec::from_iter(azure(&command.parse_with("--client-id"))),
            "kubectl" => Vec::from_iter(kubernetes(command.parsed())),
            _ => Vec::new(),
        };
        for (variable, value) in command
            .sets
            .iter()
            .filter(|(_, value)| !value.text.is_empty())
        {
            if self.profile_variables.has(variable) {
                found.push(Switch::new("aws", "an AWS profile", Some(value)));
            } else if self.key_variables.has(variable) {
                found.push(Switch::new("aws", &format!("a new {variable}"), None));
            }
        }
        let changed = command
            .accesses()
            .iter()
            .filter(|access| access.changes() && !command.is("mkdir md"));
        let paths = changed
            .map(|access| access.path.clone())
            .chain(command.paths_in_code());
        let names = paths.map(|path| command.origin().name_of(&path));
        let stores = names.filter(|name| self.credential_paths.holds(name, Wildcards::Literal));
        found.extend(stores.map(|store| Switch::new("", &format!("a change to {store}"), None)));
        found
    }
}

/// Names by provider, as committed, so that the agent cannot list one itself. Any other shape lists nothing.
fn allowlist(cx: &Context) -> Result<BTreeMap<String, Vec<String>>> {
    let names: Option<BTreeMap<String, Vec<String>>> = cx
        .committed(ALLOWLIST)?
        .and_then(|file| serde_json::from_str(file.text()).ok());
    Ok(names
        .filter(|names| names.keys().all(|provider| listed(PROVIDERS, provider)))
        .unwrap_or_default())
}

impl Check for CredentialSwitching {
    fn meta() -> Meta {
        Meta::builtin("ask-credential-switching", &[Input::Command])
            .formerly(&["ask_credential_switching"])
            .with(&[Trait::WarnsIfUnasked])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("identity-switch")
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        let allowed = LazyCell::new(|| allowlist(cx));
        let mut hits = Vec::new();
        for Switch {
            provider,
            what,
            name,
        } in script
            .commands
            .iter()
            .flat_map(|command| self.switches(command))
        {
            if let Some(name) = name.as_ref().filter(|name| name.is_literal()) {
                let allowed = allowed
                    .as_ref()
                    .map_err(|cause| anyhow!("cannot read {ALLOWLIST}: {cause:#}"))?;
                if allowed
                    .get(provider)
                    .is_some_and(|names| names.contains(&name.text))
                {
                    continue;
                }
            }
            let hit = Hit::new("identity-switch")
                .detail(name.map_or_else(|| what.clone(), |name| format!("{what}: {}", name.text)));
            // A question that cannot be put would become a refusal, and this policy refuses nothing.
            hits.push(if cx.can_ask {
                hit
            } else {
                hit.at_most(Verdict::Warn)
            });
        }
        Ok(hits)
    }
}
