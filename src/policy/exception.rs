//! An exception: a narrow, reasoned way past one policy, at every hook point.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Finding, ITSELF, Verdict};
use crate::util::globs::{Glob, Globs};
use crate::util::{env, paths, text, time};

/// Lets some findings of one policy pass.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Exception {
    pub policy: String,
    /// Only this rule of the policy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// Only in these files. Of a command, every path that it reads or writes must be among them.
    #[serde(default, alias = "path", skip_serializing_if = "Globs::is_empty")]
    pub paths: Globs,
    /// Only this command: a glob over one parsed command, never over a whole line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Glob>,
    /// What happens instead: `allow`, `warn` or `ask`.
    #[serde(default, skip_serializing_if = "is_allow")]
    pub action: Verdict,
    pub reason: String,
    /// The last day on which it holds, in UTC, such as 2027-03-01.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
}

#[expect(
    clippy::trivially_copy_pass_by_ref,
    reason = "serde passes a reference"
)]
fn is_allow(action: &Verdict) -> bool {
    *action == Verdict::Allow
}

impl Exception {
    pub fn validate(&self) -> Result<()> {
        ensure!(
            !self.reason.trim().is_empty(),
            "an exception needs a `reason`, for whoever reads it later"
        );
        ensure!(
            self.policy != ITSELF,
            "chock's protection of itself takes no exception"
        );
        ensure!(
            self.action < Verdict::Block,
            "`action` is allow, warn or ask; to tighten a rule, use `policies.overrides`"
        );
        ensure!(
            self.until
                .as_deref()
                .is_none_or(|date| time::day(date).is_some()),
            "`until` is a date, such as 2027-03-01"
        );
        Ok(())
    }

    /// The same for equal exceptions, wherever they are kept.
    pub fn digest(&self) -> String {
        text::sha256(serde_json::to_string(self).unwrap_or_default())
    }

    /// `policy` or `policy/rule`.
    pub fn target(&self) -> String {
        self.rule.as_ref().map_or_else(
            || self.policy.clone(),
            |rule| format!("{}/{rule}", self.policy),
        )
    }

    /// Its paths and its command, for people to read.
    pub fn scope(&self) -> String {
        let globs: Vec<&str> = self
            .paths
            .iter()
            .chain(&self.command)
            .map(Glob::as_str)
            .collect();
        if globs.is_empty() {
            "everything".into()
        } else {
            globs.join(", ")
        }
    }

    pub fn has_expired(&self) -> bool {
        self.until
            .as_ref()
            .is_some_and(|until| *until < time::today())
    }

    /// Whether it names a path or a command, as a mandatory policy demands. A glob of wildcards alone names nothing.
    pub fn is_narrow(&self) -> bool {
        let names_something = |glob: &Glob| glob.as_str().contains(char::is_alphanumeric);
        let mut included = self
            .paths
            .iter()
            .filter(|glob| !glob.as_str().starts_with('!'))
            .peekable();
        self.command.as_ref().is_some_and(names_something)
            || (included.peek().is_some() && included.all(names_something))
    }

    /// `root` is the repository's.
    pub fn covers(&self, finding: &Finding, root: &str) -> bool {
        let all_of = |items: &[String], holds: &dyn Fn(&str) -> bool| {
            !items.is_empty() && items.iter().all(|item| holds(item))
        };
        let places = finding
            .path
            .as_ref()
            .map_or(&finding.cause.paths[..], std::slice::from_ref);
        self.policy == finding.policy
            && self.rule.as_ref().is_none_or(|rule| *rule == finding.rule)
            && finding.is_liftable()
            && (self.is_narrow() || !finding.is_mandatory)
            && !self.has_expired()
            && (self.paths.is_empty() || all_of(places, &|path| self.has_path(path, root)))
            && self.command.as_ref().is_none_or(|glob| {
                all_of(&finding.cause.commands, &|command| {
                    is_command(glob, command)
                })
            })
    }

    /// A path outside the repository is matched only by a glob that starts with `/` or `~`.
    fn has_path(&self, path: &str, root: &str) -> bool {
        let path = paths::below(root, path).unwrap_or(path);
        if !paths::is_absolute(path) {
            return !path.starts_with('$')
                && (self.paths.selects_file(path) || self.paths.selects_file(&format!("{path}/")));
        }
        let from_home = env::home()
            .and_then(|home| Some(format!("~/{}", paths::below(&paths::slashed(&home), path)?)));
        let outside = self
            .paths
            .iter()
            .map(Glob::as_str)
            .filter(|glob| glob.starts_with('~') || paths::is_absolute(glob));
        let mut globs = outside.map(|glob| {
            if glob.ends_with('/') {
                format!("{glob}*")
            } else {
                glob.to_owned()
            }
        });
        globs.any(|glob| {
            Glob::matches_once(&glob, path)
                || from_home
                    .as_ref()
                    .is_some_and(|path| Glob::matches_once(&glob, path))
        })
    }
}

/// A wildcard never stands for `..`, which would lead out of the folder that the glob names.
fn is_command(glob: &Glob, command: &str) -> bool {
    let climbs = |text: &str| {
        text.split([' ', '/', '=', '\''])
            .filter(|part| *part == "..")
            .count()
    };
    glob.matches(command) && climbs(command) <= climbs(glob.as_str())
}
