//! The one script between a hook and the binary. It also answers, in each client's grammar, when there is no binary.

use std::fmt::Write;

use anyhow::Result;

use crate::agents::payload::Payload;
use crate::agents::{Agent, Dialect, Quirk, reply};
use crate::model::{Moment, Verdict};
use crate::policy::config::{Config, OnMissing};
use crate::policy::pin::Pin;
use crate::policy::source::Source;
use crate::util::paths;
use crate::util::text::shell_quote;

const RECORDED_BINARY: &str = r#"# `chock sync` records the binary's path in git's own folder, so no committed file holds it.
chock=
[ -r .git/chock/binary ] && IFS= read -r chock <.git/chock/binary
[ -f .git ] && read -r _ chock <.git && [ -r "$chock/../../chock/binary" ] && IFS= read -r chock <"$chock/../../chock/binary"
[ -f "$chock" ] || chock=$(cat "$(git rev-parse --git-common-dir 2>/dev/null)/chock/binary" 2>/dev/null)
[ -x "$chock" ] && exec "$chock" hook "$@""#;
/// A plugin's hooks pass its folder as the fourth argument.
const PACKAGE_BINARY: &str = r#"# `chock install` records the binary's path beside this script.
chock=
[ -r "$4/scripts/binary" ] && IFS= read -r chock <"$4/scripts/binary"
[ -x "$chock" ] && exec "$chock" hook "$@""#;
/// Where the wheel and the npm packages put the native file, whatever name they were published under.
const IN_PROJECT: &str = ".venv/bin/chock .venv/Scripts/chock.exe venv/bin/chock node_modules/*/chock-native/chock* \\\n  node_modules/@*/*/chock-native/chock* node_modules/.pnpm/node_modules/*/chock-native/chock* \\\n  node_modules/.pnpm/node_modules/@*/*/chock-native/chock* ";
/// Paths that no agent reads unjudged. Only names can tell here, so this errs on the side of refusing.
const SECRETS: &str = r"/\.(git|ssh|aws|azure|gnupg|kube|docker)/|/\.env|\.env$|/[._]?(netrc|npmrc|pypirc|pgpass|htpasswd|dev\.vars)$|/id_[^/]*$|(secret|credential|service.?account|kubeconfig)[^/]*$|/\.?secrets?/|\.(pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfstate|tfvars)(\.[^/]*)?$";

/// What a launcher does on a machine without chock.
struct Missing<'a> {
    message: String,
    refuses: bool,
    agents: Vec<&'a Agent>,
}

fn cargo_install(source: &Source) -> String {
    format!("cargo install --locked {} chock", source.cargo_flags())
}

fn install_hint(command: Option<&str>) -> String {
    command.map_or_else(
        || "Install it with `cargo install --locked --path .` in a checkout of its source".into(),
        |command| format!("Install it by running exactly `{command}`"),
    )
}

fn consequence(refuses: bool) -> &'static str {
    if refuses {
        "so this is refused"
    } else {
        "so nothing is checked"
    }
}

pub fn for_repository(config: &Config, agents: &[&Agent]) -> Result<String> {
    let (pin, refuses) = (
        config.settings.pin.as_ref(),
        config.settings.on_missing == OnMissing::Block,
    );
    let command = pin
        .map(|_| paths::INSTALL.to_owned())
        .or(Source::configured(config)?.as_ref().map(cargo_install));
    let then = if pin.is_some() {
        "at the repository's top"
    } else {
        "and then `chock sync`"
    };
    let missing = Missing {
        message: format!(
            "chock is not installed here (the Python program of that name does not count), and this repository's policies need it, {}. {} {then}.",
            consequence(refuses),
            install_hint(command.as_deref())
        ),
        refuses,
        agents: agents
            .iter()
            .copied()
            .filter(|agent| agent.hooks.is_some_and(|hooks| !hooks.is_users()))
            .collect(),
    };
    let pinned = pin.map(|pin| format!("chock=$HOME/.chock/versions/{}/chock\n[ -x \"$chock\" ] && exec \"$chock\" hook \"$@\"\n", pin.folder_name()));
    let admit = if refuses {
        missing.admission(command.as_deref())
    } else {
        String::new()
    };
    let in_git = if refuses {
        "  'git '*) exit 1 ;;\n"
    } else {
        ""
    };
    Ok(missing.script(
        &(pinned.unwrap_or_default() + RECORDED_BINARY),
        IN_PROJECT,
        &admit,
        in_git,
    ))
}

pub fn for_package(agent: &Agent, refuses: bool) -> String {
    let how = install_hint(Source::built_from().as_ref().map(cargo_install).as_deref());
    let message = format!(
        "chock is not installed here, and this plugin needs it, {}. {how}.",
        consequence(refuses)
    );
    Missing {
        message,
        refuses,
        agents: vec![agent],
    }
    .script(PACKAGE_BINARY, "", "", "")
}

/// The scripts that install a pinned release.
pub fn installers(pin: &Pin) -> [(String, String); 2] {
    let filled = |template: &str, row: fn(&str, &str, &str) -> String| {
        let rows: Vec<String> = pin
            .sha256
            .iter()
            .map(|(platform, hash)| row(platform, &pin.archive(platform), &hash.to_lowercase()))
            .collect();
        let script = template
            .replace("@FOLDER@", &pin.folder_name())
            .replace("@ARCHIVES@", &rows.join("\n"));
        script.replace("@LOCATION@", &shell_quote(&pin.location))
    };
    [
        (
            paths::INSTALLER.into(),
            filled(
                include_str!("templates/install.sh"),
                |platform, archive, hash| format!("  {platform}) archive={archive} hash={hash} ;;"),
            ),
        ),
        (
            ".chock/bin/install.ps1".into(),
            filled(
                include_str!("templates/install.ps1"),
                |platform, archive, hash| format!("  '{platform}' = '{archive}', '{hash}'"),
            ),
        ),
    ]
}

fn reply_of(agent: &Agent, moment: Moment, verdict: Verdict, reason: &str) -> String {
    reply::render(agent, moment, &Payload::default(), verdict, reason)
        .stdout
        .trim()
        .to_owned()
}

fn print(text: &str) -> String {
    format!("printf '%s\\n' {}", shell_quote(text))
}

impl Missing<'_> {
    fn admission(&self, command: Option<&str>) -> String {
        let mut allowances = String::new();
        for agent in &self.agents {
            let allow = reply_of(agent, Moment::PreTool, Verdict::Allow, "");
            if !allow.is_empty() {
                let _ = writeln!(
                    allowances,
                    "  [ \"$1\" != {} ] || {}",
                    agent.id,
                    print(&allow)
                );
            }
        }
        let script = include_str!("templates/admit.sh")
            .replace("@SECRETS@", SECRETS)
            .replace("@ALLOWANCES@", &allowances);
        script.replace("@COMMAND@", &shell_quote(command.unwrap_or("true")))
    }

    fn replies(&self) -> String {
        let mut replies = String::new();
        for (agent, hooks) in self
            .agents
            .iter()
            .filter_map(|agent| Some((*agent, agent.hooks?)))
        {
            let mut on = |moment: Moment, action: &str| {
                _ = writeln!(replies, "  '{} {}') {action} ;;", agent.id, moment.as_str())
            };
            // Exit 2 refuses a call in most clients. These read only JSON, and some need it to allow one too.
            let reads_only_json = matches!(
                hooks.dialect,
                Dialect::Cursor | Dialect::Cline | Dialect::Antigravity | Dialect::Script
            ) || hooks.is(Quirk::ReadsOnlyJson);
            let before_a_call = reply_of(
                agent,
                Moment::PreTool,
                if self.refuses {
                    Verdict::Block
                } else {
                    Verdict::Allow
                },
                &self.message,
            );
            if reads_only_json && !before_a_call.is_empty() {
                on(Moment::PreTool, &print(&before_a_call));
            }
            if hooks.dialect == Dialect::Cursor {
                on(
                    Moment::Prompt,
                    &print(&reply_of(agent, Moment::Prompt, Verdict::Allow, "")),
                );
            }
            let is_nested = matches!(hooks.dialect, Dialect::Nested | Dialect::Copilot);
            // Refused once, where the client says that this is the turn's first try; never again, or the agent would loop.
            if is_nested && hooks.flags_reentry && self.refuses {
                on(
                    Moment::Stop,
                    "grep -Eq '\"stop_hook_active\": *false' && exit 2",
                );
            }
            // The model gets a note, and where the client can show one, so does the person.
            let at_start = serde_json::from_str::<serde_json::Value>(&reply_of(
                agent,
                Moment::SessionStart,
                Verdict::Warn,
                &self.message,
            ));
            if let Some(mut note) = at_start
                .ok()
                .filter(|note| note.is_object() && hooks.has(Moment::SessionStart))
            {
                if is_nested {
                    note["systemMessage"] = self.message.as_str().into();
                }
                on(Moment::SessionStart, &print(&note.to_string()));
            }
        }
        replies
    }

    fn script(&self, fast_path: &str, places: &str, admit: &str, in_git: &str) -> String {
        let replies = self.replies()
            + in_git
            + if self.refuses {
                "  *' pre-tool') exit 2 ;;"
            } else {
                ""
            };
        // Each part is filled in on its own, so that nothing in it is taken for a placeholder.
        let parts = [
            ("@FAST@", fast_path),
            ("@PLACES@", places),
            ("@ADMIT@", admit),
            ("@MESSAGE@", &shell_quote(&self.message)),
            ("@REPLIES@", replies.trim_end()),
        ];
        let (mut script, mut rest) = (String::new(), include_str!("templates/hook.sh"));
        for (placeholder, part) in parts {
            let (before, after) = rest.split_once(placeholder).unwrap_or_default();
            script.extend([before, part]);
            rest = after;
        }
        script + rest
    }
}
