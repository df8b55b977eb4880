//! Reads what a client sends to a hook. Clients spell the same few facts in many ways, so each is a list of places.

use anyhow::{Context, Result, bail, ensure};
use regex::bytes::{Captures, Regex};
use serde_json::Value;

use super::{Agent, Dialect, Guest, Moment};
use crate::model::{Session, ToolCall};

pub const MAX_BYTES: u64 = 256 << 20;

const EVENT: &[&str] = &[
    "/hook_event_name",
    "/hookEventName",
    "/event",
    "/event_type",
    "/agent_action_name",
    "/hookName",
];
const SESSION: &[&str] = &[
    "/session_id",
    "/sessionId",
    "/conversation_id",
    "/conversationId",
    "/trajectory_id",
    "/taskId",
];
const CALL_ID: &[&str] = &[
    "/tool_use_id",
    "/toolUseId",
    "/tool_call_id",
    "/tool_call/id",
    "/tool_result/id",
];
const DIRECTORY: &[&str] = &[
    "/cwd",
    "/working_dir",
    "/tool_info/cwd",
    "/workspaceRoot",
    "/project_path",
    "/workspace_roots/0",
    "/workspacePaths/0",
    "/workspaceRoots/0",
];
const PROMPT: &[&str] = &[
    "/prompt",
    "/message",
    "/tool_info/user_prompt",
    "/userPromptSubmit/prompt",
];
/// Where a tool's name stands, and its input beside it.
const CALLS: &[(&str, &str)] = &[
    ("/tool_name", "/tool_input"),
    ("/toolName", "/toolInput"),
    ("/toolName", "/toolArgs"),
    ("/toolCall/name", "/toolCall/args"),
    ("/tool_call/name", "/tool_call/input"),
    ("/tool_result/name", "/tool_result/input"),
    ("/preToolUse/toolName", "/preToolUse/parameters"),
    ("/postToolUse/toolName", "/postToolUse/parameters"),
    ("/tool_info/mcp_tool_name", "/tool_info/mcp_tool_arguments"),
    ("/agent_action_name", "/tool_info"),
];

/// Where the part of a result stands that the model is shown.
const RESULT: &[&str] = &[
    "/tool_response/llmContent",
    "/tool_response",
    "/tool_result/text_result_for_llm",
    "/tool_result/output",
    "/toolResult",
    "/tool_output",
    "/postToolUse/result",
    "/content",
    "/error",
];

/// JavaScript writes half a surrogate pair when it cuts a string inside an emoji. That half is read as U+FFFD.
pub fn parse_json(json: &[u8]) -> Result<Value> {
    serde_json::from_slice(json).or_else(|_| {
        let escapes = Regex::new(r"(?i-u)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][0-9a-f]{2}")?;
        let whole = |found: &Captures| {
            found
                .get(1)
                .map_or(&br"\ufffd"[..], |kept| kept.as_bytes())
                .to_vec()
        };
        Ok(serde_json::from_slice(&escapes.replace_all(json, whole))?)
    })
}

#[derive(Debug, Default)]
pub struct Payload(Value);

impl Payload {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() as u64 <= MAX_BYTES,
            "the hook's payload is over the limit of {} MiB",
            MAX_BYTES >> 20
        );
        let json = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        ensure!(!json.trim_ascii().is_empty(), "the hook's payload is empty");
        match parse_json(json).context("the hook's payload is not JSON in UTF-8")? {
            object @ Value::Object(_) => Ok(Self(object)),
            _ => bail!("the hook's payload is not a JSON object"),
        }
    }

    fn at(&self, place: &str) -> Option<&Value> {
        let step =
            |value: &'_ Value, key: &str| key.parse::<usize>().ok().filter(|_| value.is_array());
        let mut steps = place.split('/').skip(1);
        steps
            .try_fold(&self.0, |value, key| {
                step(value, key).map_or_else(|| value.get(key), |index| value.get(index))
            })
            .filter(|value| !value.is_null())
    }

    pub(super) fn text(&self, places: &[&str]) -> Option<&str> {
        places
            .iter()
            .find_map(|place| self.at(place)?.as_str().filter(|text| !text.is_empty()))
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.get(key).is_some()
    }

    pub fn event(&self) -> Option<&str> {
        self.text(EVENT)
    }

    pub fn mode(&self) -> Option<&str> {
        self.text(&["/permission_mode"])
    }

    /// The client that really sent this. Some run another client's hook file, and must be answered in their own dialect.
    pub fn sender(&self, wired_for: &'static Agent) -> &'static Agent {
        let guests = super::AGENTS
            .iter()
            .filter_map(|agent| Some((agent, agent.hooks.as_ref()?.guest?)));
        let sent_it = |guest: &Guest| {
            guest.of.iter().any(|host| host.row() == wired_for) && (guest.sent)(self)
        };
        guests
            .filter(|(_, guest)| sent_it(guest))
            .min_by_key(|(_, guest)| guest.rank)
            .map_or(wired_for, |(agent, _)| agent)
    }

    /// What this payload is about. Nothing for an event that chock has no use for.
    pub fn moment(&self, sender: &Agent, wired_at: Moment) -> Result<Option<Moment>> {
        let Some(event) = self.event() else {
            let sends_none = sender.hooks.is_some_and(|hooks| {
                matches!(
                    hooks.dialect,
                    Dialect::Copilot | Dialect::Antigravity | Dialect::Script
                )
            });
            ensure!(sends_none, "the hook's payload names no event");
            return Ok(Some(wired_at));
        };
        let fold = |name: &str| name.replace(['_', '.'], "").to_lowercase();
        let folded = fold(event);
        let events = sender
            .hooks
            .iter()
            .chain(
                super::AGENTS
                    .iter()
                    .filter_map(|agent| agent.hooks.as_ref()),
            )
            .flat_map(|hooks| hooks.events);
        let known = events
            .into_iter()
            .find(|(name, _)| *name == event || fold(name) == folded)
            .map(|(_, moment)| *moment);
        let ends_turn = sender.hooks.is_none_or(|hooks| (hooks.ends_turn)(self));
        Ok(known.filter(|moment| *moment != Moment::Stop || ends_turn))
    }

    /// Whether the client would put an ask to the person at this event.
    pub fn can_ask(&self, sender: &Agent) -> bool {
        sender
            .hooks
            .is_some_and(|hooks| hooks.asks && (hooks.asks_at)(self))
    }

    pub fn session(&self) -> Session {
        Session {
            id: self.text(SESSION).unwrap_or_default().to_owned(),
            tool_use_id: self.text(CALL_ID).map(str::to_owned),
        }
    }

    /// The agent's working directory. Cursor on Windows writes `/C:/…`.
    pub fn directory(&self) -> Option<&str> {
        self.text(DIRECTORY).map(|dir| {
            if dir.as_bytes().get(2) == Some(&b':') {
                dir.trim_start_matches('/')
            } else {
                dir
            }
        })
    }

    pub fn prompt(&self) -> Result<&str> {
        PROMPT
            .iter()
            .find_map(|place| self.at(place)?.as_str())
            .context("the hook's payload holds no prompt")
    }

    pub fn call(&self) -> Result<ToolCall> {
        ensure!(
            self.0["toolInputTruncated"] != true,
            "the client cut this call's input short; make the call smaller"
        );
        if self.event() == Some("beforeShellExecution") {
            return Ok(ToolCall {
                tool: "Shell".into(),
                input: serde_json::json!({"command": self.0["command"]}),
            });
        }
        if self.is_early_result() {
            return Ok(ToolCall {
                tool: "Read".into(),
                input: serde_json::json!({"file_path": self.0["file_path"]}),
            });
        }
        let named = || {
            CALLS
                .iter()
                .filter_map(|(name, input)| Some((self.text(&[name])?, self.at(input))))
        };
        let (tool, input) = named()
            .find(|(_, input)| input.is_some())
            .or_else(|| named().next())
            .context("the hook's payload names no tool")?;
        let from_text = input
            .and_then(Value::as_str)
            .and_then(|json| serde_json::from_str(json).ok())
            .filter(Value::is_object);
        let server = self.text(&["/mcp_server_name", "/tool_info/mcp_server_name"]);
        let tool = server.map_or_else(
            || tool.to_owned(),
            |server| format!("mcp__{server}__{tool}"),
        );
        Ok(ToolCall {
            tool,
            input: from_text.or_else(|| input.cloned()).unwrap_or_default(),
        })
    }

    pub fn result(&self) -> Option<&Value> {
        RESULT.iter().find_map(|place| self.at(place))
    }

    /// Cursor shows a file's text before the read, and waits for permission. The call's own end is reported later.
    pub fn is_early_result(&self) -> bool {
        self.event() == Some("beforeReadFile")
    }

    pub fn is_subagents_stop(&self) -> bool {
        self.event()
            .is_some_and(|event| event.eq_ignore_ascii_case("SubagentStop"))
    }

    /// The file that the call writes is on another machine.
    pub fn is_remote(&self) -> bool {
        self.0["tool_target_is_remote"] == true
    }

    /// After a call: whether it failed.
    pub fn call_failed(&self) -> bool {
        let is_set = |value: &Value| {
            !matches!(value, Value::Null | Value::Bool(false)) && *value != "" && *value != 0
        };
        let response = self
            .at("/tool_response")
            .or(self.at("/postToolUse"))
            .unwrap_or(&self.0);
        self.event().is_some_and(|event| event.ends_with("Failure"))
            || response["success"] == false
            || ["is_error", "isError", "error", "exit_code", "exitCode"]
                .iter()
                .any(|key| is_set(&response[key]))
    }

    pub fn turn(&self) -> Option<&str> {
        self.text(&["/turn_id", "/generation_id"])
    }

    /// The client's own count of refused turn ends.
    pub fn loop_count(&self) -> Option<u64> {
        self.0["loop_count"].as_u64()
    }

    /// The client's word on whether this turn end follows a refused one.
    pub fn is_reentry(&self) -> Option<bool> {
        self.0["stop_hook_active"]
            .as_bool()
            .or(self.0["stopHookActive"].as_bool())
    }
}
