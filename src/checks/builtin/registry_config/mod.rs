//! `registry-config`: the settings that tell a package manager where to fetch from and what to trust.
//!
//! Every file is read into flat settings, and the manifest's table says what each tool's settings mean.

mod go_env;
mod settings;

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::registry_hosts;
use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::dockerfile::substitute;
use crate::formats::hosts::{self, Host};
use crate::model::{Change, File};
use crate::util::globs::{Glob, Globs};
use crate::util::text::listed;
use crate::util::words::Words;
use settings::{Setting, Syntax};

const MAX_FINDINGS: usize = 2000;
/// A shorter login without a password is a user's name rather than a token.
const TOKEN_FROM_BYTES: usize = 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RegistryConfig {
    /// From the repository's root; one host a line.
    allowlist_file: String,
    managers: Vec<Tool>,
}

/// Keys are dotted, in lower case and with `-` for `_`. Each field below is a space-separated list of `key` or
/// `key=value` globs, where `true` and `false` stand for all their spellings and a leading `!` makes an exception.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tool {
    files: Globs,
    syntax: Syntax,
    /// Addresses whose host must be known.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    registries: Words,
    /// Addresses of single packages, which only must be encrypted.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    addresses: Words,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    credentials: Words,
    /// A setting that must be a positive number.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    cooldown: Words,
    /// A setting of which a second value lets two registries compete for a name.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    only_one: Words,
    /// By rule.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    refused: BTreeMap<String, Words>,
}

impl Setting {
    /// The value in lower case, with one spelling for each boolean.
    fn plain_value(&self) -> String {
        match self.value.to_lowercase() {
            value if listed("true yes on 1", &value) => "true".into(),
            value if listed("false no off 0", &value) => "false".into(),
            value => value,
        }
    }

    fn is_among(&self, globs: &str) -> bool {
        let matches = |glob: &str| {
            let (key, value) = glob.split_once('=').unwrap_or((glob, "?*"));
            Glob::matches_once(key, &self.key) && Glob::matches_once(value, &self.plain_value())
        };
        let mut all = globs.split_ascii_whitespace();
        all.clone()
            .any(|glob| !glob.starts_with('!') && matches(glob))
            && !all.any(|glob| glob.strip_prefix('!').is_some_and(matches))
    }

    fn hit(&self, rule: &str) -> Hit {
        Hit::new(rule)
            .detail(&self.key)
            .line(self.line)
            .key(format!("{}={}", self.key, self.plain_value()))
    }

    /// The transport of its address: `https` for `sparse+https`.
    fn transport(&self) -> Option<String> {
        hosts::scheme(&self.value)?
            .rsplit('+')
            .next()
            .map(str::to_lowercase)
    }

    fn has_literal_login(&self) -> bool {
        self.value
            .split("://")
            .skip(1)
            .filter_map(|rest| rest.split('/').next()?.rsplit_once('@'))
            .any(|(login, _)| {
                let (user, password) = login
                    .split_once(':')
                    .filter(|(user, _)| !user.starts_with("${{"))
                    .unwrap_or((login, ""));
                if password.is_empty() {
                    user.len() >= TOKEN_FROM_BYTES && is_literal(user)
                } else {
                    is_literal(password)
                }
            })
    }
}

/// Neither a reference to the environment or a vault, nor Maven's encrypted `{...}`.
fn is_literal(value: &str) -> bool {
    let is_enclosed =
        |open, close| value.len() > 1 && value.starts_with(open) && value.ends_with(close);
    let is_reference = value.starts_with('$')
        || value.contains("${")
        || value.starts_with("#{")
        || value.contains("{{");
    !(value.is_empty()
        || is_reference
        || is_enclosed('%', '%')
        || is_enclosed('{', '}')
        || is_enclosed('<', '>'))
}

impl Tool {
    /// The settings as they are when no variable is set, and the hits that reading them gave.
    fn read(&self, file: &File) -> (Vec<Setting>, Vec<Hit>) {
        let (mut settings, hits) = settings::read(self.syntax, file).unwrap_or_else(|fault| {
            (
                Vec::new(),
                vec![
                    Hit::new("reg-unreadable")
                        .detail(fault.reason)
                        .line(fault.line)
                        .key(file.text()),
                ],
            )
        });
        for setting in &mut settings {
            setting.value = substitute(setting.value.trim(), &HashMap::new());
        }
        (settings, hits)
    }

    /// Each registry's address that is not on this machine, and its host when that is clear.
    fn remote_registries<'s>(
        &self,
        settings: &'s [Setting],
    ) -> impl Iterator<Item = (&'s Setting, Option<Host>)> {
        let remote = settings
            .iter()
            .filter(|setting| setting.transport().is_some_and(|scheme| scheme != "file"));
        let hosts = remote
            .filter(|setting| setting.is_among(&self.registries))
            .map(|setting| (setting, Host::of_url(&setting.value)));
        hosts.filter(|(_, host)| !host.as_ref().is_some_and(registry_hosts::is_loopback))
    }

    fn judge(&self, settings: &[Setting]) -> Vec<Hit> {
        let mut hits = Vec::new();
        for setting in settings {
            let has_secret = setting.has_literal_login()
                || (setting.is_among(&self.credentials) && is_literal(&setting.value));
            let is_cleartext = setting
                .transport()
                .is_some_and(|scheme| listed("http ws ftp git svn", &scheme))
                && (setting.is_among(&self.registries) || setting.is_among(&self.addresses))
                && !Host::of_url(&setting.value)
                    .is_some_and(|host| registry_hosts::is_loopback(&host));
            let refused = self
                .refused
                .iter()
                .filter(|(_, globs)| setting.is_among(globs))
                .map(|(rule, _)| rule.as_str());
            let rules = refused
                .chain(has_secret.then_some("reg-npmrc-token"))
                .chain(is_cleartext.then_some("reg-http-registry"));
            hits.extend(rules.map(|rule| {
                if has_secret {
                    setting.hit(rule).key(&setting.value).secret()
                } else {
                    setting.hit(rule)
                }
            }));
        }
        let mut values = HashSet::new();
        let sources = settings
            .iter()
            .filter(|setting| setting.is_among(&self.only_one) && values.insert(&setting.value));
        hits.extend(
            sources
                .skip(1)
                .map(|setting| setting.hit("reg-confusion").key("a further source")),
        );
        let waits = || {
            settings
                .iter()
                .rfind(|setting| setting.is_among(&self.cooldown))
                .is_some_and(|setting| settings::is_positive(&setting.value))
        };
        if !self.cooldown.is_empty() && !waits() {
            hits.push(
                Hit::new("reg-cooldown-absent")
                    .detail(format!("no {}", &*self.cooldown))
                    .key(""),
            );
        }
        hits
    }
}

impl RegistryConfig {
    fn tools_for<'s>(&'s self, path: &'s str) -> impl Iterator<Item = &'s Tool> {
        self.managers
            .iter()
            .filter(move |tool| tool.files.selects_file_any_case(path))
    }

    pub fn reads(&self, path: &str) -> bool {
        self.tools_for(path).next().is_some()
    }

    /// The hosts that a file's settings name as registries.
    pub fn registries(&self, file: &File) -> Vec<Host> {
        let of_tool = |tool: &Tool| {
            tool.remote_registries(&tool.read(file).0)
                .filter_map(|(_, host)| host)
                .collect::<Vec<_>>()
        };
        self.tools_for(&file.path).flat_map(of_tool).collect()
    }

    /// One hit for each host, so that the baseline cancels every use of a host that it has.
    fn unknown_hosts(&self, tool: &Tool, settings: &[Setting], cx: &Context) -> Hits {
        let mut remotes = tool.remote_registries(settings).peekable();
        let list = if remotes.peek().is_some() {
            cx.trusted(&self.allowlist_file)?
        } else {
            None
        };
        let (list, mut seen) = (registry_hosts::listed(list.as_deref()), HashSet::new());
        let hits = remotes.filter_map(|(setting, host)| {
            let hit = match host {
                Some(host) if list.allows(&host) || !seen.insert(host.clone()) => return None,
                Some(host) => {
                    let advice = format!(
                        "If {host} is trusted, a person adds this line to {}: {host}",
                        self.allowlist_file
                    );
                    setting
                        .hit("reg-registry-host")
                        .detail(host.as_str())
                        .key(host.as_str())
                        .advice(&advice)
                }
                None if setting.value[hosts::authority_span(&setting.value)]
                    .contains(['$', '%', '{']) =>
                {
                    setting.hit("reg-indirect")
                }
                None => setting
                    .hit("reg-registry-host")
                    .detail("an address that programs could read in different ways"),
            };
            Some(if setting.has_literal_login() {
                hit.secret()
            } else {
                hit
            })
        });
        Ok(hits.collect())
    }

    fn is_list(&self, change: &Change) -> bool {
        change
            .old
            .iter()
            .chain(&change.new)
            .any(|file| file.path.eq_ignore_ascii_case(&self.allowlist_file))
    }
}

impl Check for RegistryConfig {
    fn meta() -> Meta {
        Meta::builtin("registry-config", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::with_configured(
            Rule::all(
                "reg-npmrc-token reg-http-registry reg-registry-host reg-unreadable reg-confusion \
                 reg-cooldown-absent reg-indirect reg-hosts-changed",
            ),
            self.managers
                .iter()
                .flat_map(|tool| tool.refused.keys())
                .map(|id| Rule::named(id)),
        )
    }

    fn wants(&self, change: &Change) -> bool {
        self.reads(change.path()) || self.is_list(change)
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        let mut all = Vec::new();
        for tool in self.tools_for(&file.path).filter(|_| !file.is_symlink) {
            let (settings, hits) = tool.read(file);
            all.extend(
                hits.into_iter()
                    .chain(tool.judge(&settings))
                    .chain(self.unknown_hosts(tool, &settings, cx)?),
            );
        }
        if all.len() > MAX_FINDINGS {
            all = vec![
                Hit::new("reg-unreadable")
                    .detail(format!("over {MAX_FINDINGS} findings"))
                    .key(file.text()),
            ];
        }
        Ok(all)
    }

    fn change(&self, change: &Change, cx: &Context) -> Hits {
        let is_edit = self.is_list(change)
            && !change.hunks()?.is_empty()
            && !registry_hosts::only_records(change, cx)?;
        Ok(is_edit
            .then(|| Hit::new("reg-hosts-changed"))
            .into_iter()
            .collect())
    }
}
