//! The hook entries that an agent is given. They name no policy, so they stay byte for byte the same as policies come
//! and go, and a client that trusts a hook by its hash keeps trusting it.

use serde_json::{Map, Value, json};

use super::{Agent, Hooks, Moment, Quirk, Runner, Shape};
use crate::util::paths::{LAUNCHER, LOCK, STAND_IN};
use crate::util::text::shell_quote;

pub const TIMEOUT_SECONDS: u32 = 45;
/// The name of our group in a file whose hooks are grouped by name.
pub const GROUP: &str = "agentseam";
/// The flag of an entry in the user's own config.
pub const USER_FLAG: &str = "--user";

/// Before that flag, in an entry of `chock init --global`.
pub const GLOBAL_FLAG: &str = "--global";

/// A command line, and its PowerShell form where PowerShell would not read the same.
pub struct Line {
    pub posix: String,
    pub powershell: Option<String>,
}

impl Line {
    /// One line that both read, for a client with no second key.
    ///
    /// To `sh`, `\"` is an escaped quote, so all up to `#"` is one argument of a harmless `set`. To PowerShell `"\"` is
    /// a whole string, so it runs its own form, and `#` makes a comment of the rest.
    fn for_either(&self) -> String {
        match &self.powershell {
            Some(powershell) => format!("set \"\\\" 0; {powershell} #\"; {}", self.posix),
            None => self.posix.clone(),
        }
    }
}

/// PowerShell for a command that git runs, which finds `sh` on Windows. It exits with `failed` if that fails or never
/// starts. It holds no `"` and no `$`, so that it can stand inside a string of `sh`.
pub fn through_git_in_powershell(command: &str, arguments: &str, failed: u8) -> String {
    format!(
        "set LASTEXITCODE 1; git -c 'alias.chock-hook=!{command}' chock-hook {arguments}; if (gv LASTEXITCODE -ValueOnly) {{ exit {failed} }}; exit 0"
    )
}

/// Whether a hook's command is one that chock, or the Python implementation before it, installed.
pub fn is_ours(command: &str) -> bool {
    let names_runtime = command.split(".chock/bin/").skip(1).any(|rest| {
        let file = rest
            .split(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c))
            .next()
            .unwrap_or_default();
        file == "hook.sh"
            || file.strip_suffix(".py").is_some_and(|stem| {
                super::named(stem).is_ok() || ["pretooluse", "sessionstart"].contains(&stem)
            })
    });
    names_runtime
        || (command.contains(" hook ") && command.ends_with(&format!("{USER_FLAG} --chock")))
}

/// What a line does in a folder with no launcher. The clone's own record of the binary can still tell a branch from before
/// adoption from lost files, and let the fix run. Only a refused tool call cannot trap the agent in a loop.
fn without_launcher(moment: Moment, arguments: &str) -> String {
    let code = if moment == Moment::PreTool { 2 } else { 1 };
    let on_path =
        format!("chock hook ping </dev/null >/dev/null 2>&1 && exec chock hook {arguments}");
    format!(
        "test -f {STAND_IN} && . ./{STAND_IN}; test -f {LOCK} && {{ {on_path}; echo chock: {LAUNCHER} is missing, run git restore .chock >&2; exit {code}; }}"
    )
}

/// The line for a repository's own hook file. It holds no absolute path, and no `$` that a client could take for its own.
pub fn repository_line(agent: &Agent, hooks: &Hooks, moment: Moment) -> Line {
    let arguments = format!("{} {}", agent.id, moment.as_str());
    let missing = without_launcher(moment, &arguments);
    // Built-ins only, so that the one process started is chock itself.
    let find = format!(
        "until test -f {LAUNCHER}; do {missing}; test . -ef .. && exit 0; cd -P .. || exit 2; done"
    );
    let climb = format!("set -- {arguments}; {find}; . ./{LAUNCHER}");
    // Git runs an alias in its own `sh` at the top of the work tree, and sh, PowerShell and cmd all read this line alike.
    let through_git =
        format!("git -c \"alias.chock-hook=!{find}; sh {LAUNCHER}\" chock-hook {arguments}");
    match hooks.runner {
        Runner::ProjectShell => Line {
            posix: format!("cd \"${{CLAUDE_PROJECT_DIR:-.}}\"; {climb}"),
            powershell: Some(through_git_in_powershell(
                &format!("test -f {LAUNCHER} || test -f {LOCK} || exit 0; sh {LAUNCHER}"),
                &arguments,
                if moment == Moment::PreTool { 2 } else { 1 },
            )),
        },
        Runner::UserShell { .. } => Line {
            posix: format!("sh -c '{climb}'"),
            powershell: Some(format!(
                "& {through_git}; if ($null -eq $LASTEXITCODE) {{ exit 2 }}; exit $LASTEXITCODE"
            )),
        },
        Runner::AnyShell => Line {
            posix: through_git,
            powershell: None,
        },
    }
}

/// The line for the user's own config. It names the binary, because it must not run a script from whatever repository
/// the client is started in.
pub fn user_line(agent: &Agent, moment: Moment, binary: &str, flags: &str) -> Line {
    let program = if cfg!(windows) {
        format!("\"{binary}\"")
    } else {
        shell_quote(binary)
    };
    Line {
        posix: format!(
            "{program} hook {} {} {flags} --chock",
            agent.id,
            moment.as_str()
        ),
        powershell: None,
    }
}

/// One handler, with the client's timeout and, before a tool call, its fail-closed key.
pub fn handler(hooks: &Hooks, moment: Moment, line: &Line) -> Map<String, Value> {
    let mut handler = Map::new();
    let is_copilot = hooks.dialect == super::Dialect::Copilot;
    if is_copilot || !matches!(hooks.shape, Shape::Flat { .. } | Shape::Toml { .. }) {
        handler.insert("type".into(), "command".into());
    }
    let command = if hooks.is(Quirk::MayUsePowerShell) {
        line.for_either()
    } else {
        line.posix.clone()
    };
    handler.insert("command".into(), command.into());
    handler.extend(is_copilot.then(|| ("bash".to_owned(), line.posix.as_str().into())));
    if let (Runner::UserShell { windows_keys }, Some(powershell)) = (hooks.runner, &line.powershell)
    {
        handler.extend(
            windows_keys
                .iter()
                .map(|key| ((*key).to_owned(), powershell.as_str().into())),
        );
    }
    let (timeout_keys, units) = hooks.timeout;
    handler.extend(
        timeout_keys
            .iter()
            .map(|key| ((*key).to_owned(), (TIMEOUT_SECONDS * units).into())),
    );
    let fail_closed = hooks.fail_closed.filter(|_| moment == Moment::PreTool);
    handler.extend(fail_closed.map(|(key, value)| {
        (
            key.to_owned(),
            serde_json::from_str(value).unwrap_or_default(),
        )
    }));
    handler
}

/// A hook file that holds our entries and nothing else, for the shapes that are JSON or TOML.
pub fn document(hooks: &Hooks, line: impl Fn(Moment) -> Line) -> Value {
    document_of(hooks, |_| true, line)
}

/// As `document`, for only some moments.
pub fn document_of(
    hooks: &Hooks,
    is_needed: impl Fn(Moment) -> bool + Copy,
    line: impl Fn(Moment) -> Line,
) -> Value {
    let handlers = hooks
        .events
        .iter()
        .filter(move |(_, moment)| is_needed(*moment))
        .map(|(event, moment)| (*event, *moment, handler(hooks, *moment, &line(*moment))));
    let by_event = |wrap: &dyn Fn(Moment, Value) -> Value| -> Map<String, Value> {
        handlers
            .clone()
            .map(|(event, moment, handler)| {
                (event.to_owned(), json!([wrap(moment, handler.into())]))
            })
            .collect()
    };
    let grouped = |_, handler| json!({"hooks": [handler]});
    match hooks.shape {
        Shape::BareGrouped => by_event(&grouped).into(),
        Shape::Flat {
            version: Some(version),
        } => json!({"version": version, "hooks": by_event(&|_, handler| handler)}),
        Shape::Flat { version: None } => json!({"hooks": by_event(&|_, handler| handler)}),
        Shape::Named => {
            let wrap = |moment, handler| {
                if moment == Moment::PreTool {
                    json!({"matcher": "*", "hooks": [handler]})
                } else {
                    handler
                }
            };
            json!({GROUP: by_event(&wrap)})
        }
        Shape::Triggers => {
            let trigger = |(event, _, mut action): (&str, Moment, Map<String, Value>)| {
                let timeout = action.shift_remove("timeout");
                json!({"name": "chock", "trigger": event, "action": action, "timeout": timeout, "enabled": true})
            };
            json!({"version": "v1", "hooks": handlers.map(trigger).collect::<Vec<_>>()})
        }
        Shape::Toml { event_key } => {
            // The client that calls the event `type` wants a name too; the other rejects a key that it does not know.
            let table = |(event, moment, handler): (&str, Moment, Map<String, Value>)| {
                let name = (event_key == "type").then(|| {
                    (
                        "name".to_owned(),
                        format!("chock-{}", moment.as_str()).into(),
                    )
                });
                name.into_iter()
                    .chain([(event_key.to_owned(), event.into())])
                    .chain(handler)
                    .collect::<Map<String, Value>>()
            };
            json!({"hooks": handlers.map(table).collect::<Vec<_>>()})
        }
        Shape::Grouped | Shape::Executables | Shape::Plugin(_) => {
            json!({"hooks": by_event(&grouped)})
        }
    }
}
