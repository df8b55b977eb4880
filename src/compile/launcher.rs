//! The one script between a hook and the binary. It also answers, in each client's grammar, when there is no binary.

use std::fmt::Write;

use anyhow::Result;

use crate::agents::payload::Payload;
use crate::agents::{Agent, Dialect, Quirk, reply};
use crate::model::{Moment, Verdict};
use crate::policy::config::{Config, OnMissing};
use crate::policy::source::Source;
use crate::util::text::shell_quote;

const RECORDED_BINARY: &str = r#"# `chock sync` records the binary's path in git's own folder, so no committed file holds it.
chock=
[ -r .git/chock/binary ] && IFS= read -r chock <.git/chock/binary
[ -x "$chock" ] || chock=$(cat "$(git rev-parse --git-common-dir 2>/dev/null)/chock/binary" 2>/dev/null)
[ -x "$chock" ] && exec "$chock" hook "$@""#;

/// A plugin's hooks pass its folder as the fourth argument.
const PACKAGE_BINARY: &str = r#"# `chock install` records the binary's path beside this script.
chock=
[ -r "$4/scripts/binary" ] && IFS= read -r chock <"$4/scripts/binary"
[ -x "$chock" ] && exec "$chock" hook "$@""#;

fn install_hint(source: Option<Source>) -> String {
    match source {
        Some(source) => format!(
            "Install it with `cargo install --locked {} chock`",
            source.cargo_flags()
        ),
        None => {
            "Install it with `cargo install --locked --path .` in a checkout of its source".into()
        }
    }
}

pub fn for_repository(config: &Config, agents: &[&Agent]) -> Result<String> {
    let how = install_hint(Source::configured(config)?);
    let refuses = config.settings.on_missing == OnMissing::Block;
    let consequence = consequence(refuses);
    let message = format!(
        "chock is not installed here (the Python program of that name does not count), and this repository's policies need it, {consequence}. {how}, then run `chock sync`."
    );
    Ok(script(RECORDED_BINARY, &message, refuses, agents, true))
}

pub fn for_package(agent: &Agent, refuses: bool) -> String {
    let (how, consequence) = (install_hint(Source::built_from()), consequence(refuses));
    let message =
        format!("chock is not installed here, and this plugin needs it, {consequence}. {how}.");
    script(PACKAGE_BINARY, &message, refuses, &[agent], false)
}

fn consequence(refuses: bool) -> &'static str {
    if refuses {
        "so this is refused"
    } else {
        "so this was not checked"
    }
}

fn script(
    fast_path: &str,
    message: &str,
    refuses: bool,
    agents: &[&Agent],
    has_git: bool,
) -> String {
    let mut replies = String::new();
    let say = |agent, moment, verdict, reason| {
        format!(
            "printf '%s\\n' {}",
            shell_quote(
                reply::render(agent, moment, &Payload::default(), verdict, reason)
                    .stdout
                    .trim()
            )
        )
    };
    for (agent, hooks) in agents
        .iter()
        .filter_map(|agent| Some((*agent, agent.hooks?)))
        .filter(|(_, hooks)| !has_git || !hooks.is_users())
    {
        // Exit 2 refuses a call in most clients. These read only JSON, and some need it to allow one too.
        let reads_only_json = matches!(
            hooks.dialect,
            Dialect::Cursor | Dialect::Cline | Dialect::Antigravity | Dialect::Script
        ) || hooks.is(Quirk::ReadsOnlyJson);
        let is_silent = |moment| {
            reply::render(agent, moment, &Payload::default(), Verdict::Allow, "")
                .stdout
                .is_empty()
        };
        if reads_only_json && (refuses || !is_silent(Moment::PreTool)) {
            let verdict = if refuses {
                Verdict::Block
            } else {
                Verdict::Allow
            };
            let _ = writeln!(
                replies,
                "  '{} pre-tool') {} ;;",
                agent.id,
                say(agent, Moment::PreTool, verdict, message)
            );
        }
        if hooks.dialect == Dialect::Cursor {
            let _ = writeln!(
                replies,
                "  '{} prompt') {} ;;",
                agent.id,
                say(agent, Moment::Prompt, Verdict::Allow, "")
            );
        }
        // Refused once, where the client says that this is the turn's first try; never again, or the agent would loop.
        if matches!(hooks.dialect, Dialect::Nested | Dialect::Copilot)
            && hooks.flags_reentry
            && refuses
        {
            let _ = writeln!(
                replies,
                "  '{} stop') grep -Eq '\"stop_hook_active\": *false' && exit 2 ;;",
                agent.id
            );
        }
    }
    if refuses {
        replies.push_str(if has_git {
            "  'git '*) exit 1 ;;\n  *' pre-tool') exit 2 ;;"
        } else {
            "  *' pre-tool') exit 2 ;;"
        });
    }
    // The message goes in last, so that nothing in it is taken for a placeholder.
    let (head, tail) = include_str!("templates/hook.sh")
        .split_once("@MESSAGE@")
        .unwrap_or_default();
    [
        head.replace("@FAST@", fast_path),
        shell_quote(message),
        tail.replace("@REPLIES@", replies.trim_end()),
    ]
    .concat()
}
