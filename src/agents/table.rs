//! Everything that differs between agents, as data. `docs/agent-reference.md` is generated from it.

use super::sample::Spelling;
use super::sight::{Basis, Handover, Sight};
use super::transcript::Store;
use super::{Agent, Dialect, Guest, Hooks, Later, Quirk, Runner, Shape, admin, switch};
use crate::model::Moment::{self, PostTool, PreTool, Prompt, SessionStart, Stop};
use crate::util::text::listed;

type Events = &'static [(&'static str, Moment)];

const USUAL_EVENTS: Events = &[
    ("PreToolUse", PreTool),
    ("PostToolUse", PostTool),
    ("Stop", Stop),
    ("UserPromptSubmit", Prompt),
    ("SessionStart", SessionStart),
];
const WITH_SUBAGENTS: Events = &[
    ("PreToolUse", PreTool),
    ("PostToolUse", PostTool),
    ("Stop", Stop),
    ("SubagentStop", Stop),
    ("UserPromptSubmit", Prompt),
    ("SessionStart", SessionStart),
];
const GEMINI_EVENTS: Events = &[
    ("BeforeTool", PreTool),
    ("AfterTool", PostTool),
    ("AfterAgent", Stop),
    ("BeforeAgent", Prompt),
    ("SessionStart", SessionStart),
];

const USUAL: Hooks = Hooks {
    file: "",
    shape: Shape::Grouped,
    dialect: Dialect::Nested,
    runner: Runner::AnyShell,
    events: USUAL_EVENTS,
    timeout: (&["timeout"], 1),
    fail_closed: None,
    asks: false,
    flags_reentry: true,
    trust: None,
    run_in: None,
    quirks: &[],
    guest: None,
    asks_at: |_| true,
    asks_later: None,
    ends_turn: |_| true,
    switches: &[],
    sight: Sight::ASSUMED,
    admin: None,
    spelling: Spelling::USUAL,
};

const GEMINI: Hooks = Hooks {
    dialect: Dialect::Flat {
        deny: "deny",
        block: "deny",
        says_allow: true,
        warning: Some("systemMessage"),
    },
    events: GEMINI_EVENTS,
    sight: Sight::of(Handover::Withhold, Basis::Assumed, &[]),
    timeout: (&["timeout"], 1000),
    spelling: Spelling {
        tools: ["run_shell_command", "write_file"],
        ..Spelling::USUAL
    },
    ..USUAL
};

const SCRIPTED: Hooks = Hooks {
    dialect: Dialect::Script,
    timeout: (&[], 1),
    flags_reentry: false,
    sight: Sight::of(Handover::Replace, Basis::Assumed, &[]),
    ..USUAL
};
const OPENCODE_EVENTS: Events = &[
    ("tool.execute.before", PreTool),
    ("tool.execute.after", PostTool),
    ("chat.message", Prompt),
];
const TRUSTED_FOLDER: Option<&str> = Some("trust the folder when the client asks");

const fn flat(deny: &'static str, block: &'static str) -> Dialect {
    Dialect::Flat {
        deny,
        block,
        says_allow: false,
        warning: None,
    }
}

#[expect(
    clippy::large_types_passed_by_value,
    reason = "it runs only at compile time"
)]
const fn agent(
    id: &'static str,
    title: &'static str,
    traces: &'static [&'static str],
    hooks: Option<Hooks>,
) -> Agent {
    Agent {
        id,
        title,
        aliases: &[],
        traces,
        instructions: None,
        import: "",
        settings: None,
        markers: &[],
        project_variable: None,
        transcripts: None,
        hooks,
    }
}

/// Makes the table and the enum that names its rows from one list, so that they cannot disagree.
macro_rules! agents {
    ($($id:ident = $row:expr,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[expect(dead_code, reason = "most rows are only ever reached by the name that a user types")]
        pub enum AgentId { $($id,)* }

        pub static AGENTS: &[Agent] = &[$($row,)*];
    };
}

impl AgentId {
    pub fn row(self) -> &'static Agent {
        &AGENTS[self as usize]
    }
}

agents! {
    Claude = Agent { aliases: &["claude-code"], instructions: Some("CLAUDE.md"), import: "@AGENTS.md\n", markers: &["CLAUDECODE=1"], project_variable: Some("CLAUDE_PROJECT_DIR"), transcripts: Some(Store { variable: "CLAUDE_CONFIG_DIR", home: ".claude", within: "projects" }), ..agent("claude", "Claude Code", &[".claude"], Some(Hooks {
        file: ".claude/settings.json",
        runner: Runner::ProjectShell,
        events: &[
            ("PreToolUse", PreTool), ("PreSkillShellCommand", PreTool), ("PostToolUse", PostTool), ("PostToolUseFailure", PostTool),
            ("Stop", Stop), ("SubagentStop", Stop), ("UserPromptSubmit", Prompt), ("SessionStart", SessionStart),
        ],
        fail_closed: Some(("onFailure", "\"block\"")),
        asks: true,
        run_in: Some("2.1.358"),
        // It does so without Git Bash, and Copilot CLI, which also reads its file, always does.
        quirks: &[Quirk::TakesNoteBeforeCall, Quirk::EchoesRefusedPrompt, Quirk::MayUsePowerShell],
        admin: Some(admin::CLAUDE),
        asks_at: |payload| payload.event() != Some("PreSkillShellCommand"),
        switches: &[switch::disable_all(&[".claude/settings.json", ".claude/settings.local.json", "~/.claude/settings.json"])],
        sight: Sight {
            results_at: |payload| (payload.event() == Some("PostToolUseFailure")).then_some(Handover::Warn),
            ..Sight::of(Handover::Replace, Basis::Run, &["The output of a call that fails cannot be changed, so a secret in it is only warned of."])
        },
        ..USUAL
    })) },
    Codex = Agent { aliases: &["codex-cli"], markers: &["CODEX_THREAD_ID", "CODEX_CI", "CODEX_SANDBOX"], transcripts: Some(Store { variable: "CODEX_HOME", home: ".codex", within: "sessions" }), ..agent("codex", "Codex", &[".codex"], Some(Hooks {
        file: ".codex/hooks.json",
        runner: Runner::UserShell { windows_keys: &["commandWindows"] },
        fail_closed: Some(("onFailure", "\"block\"")),
        trust: Some("approve the hooks in /hooks; until then they are skipped silently"),
        run_in: Some("0.177.3"),
        events: WITH_SUBAGENTS,
        quirks: &[Quirk::PluginsNeedTrust, Quirk::HidesTypedInput],
        switches: &[switch::CODEX],
        admin: Some(admin::CODEX),
        sight: Sight::of(Handover::Withhold, Basis::Run, &[
            "The output so far of a command that is still running fires no hook.",
            "Its web search runs at the provider and fires no hook.",
            "What it types into a running program fires no hook. A bare shell is refused for that reason; other interpreters are not.",
        ]),
        guest: Some(Guest { of: &[AgentId::Claude], rank: 3, sent: |payload| payload.has("turn_id") }),
        ..USUAL
    })) },
    Cursor = Agent { markers: &["CURSOR_AGENT"], ..agent("cursor", "Cursor", &[".cursor", ".cursorrules"], Some(Hooks {
        file: ".cursor/hooks.json",
        shape: Shape::Flat { version: Some(1) },
        dialect: Dialect::Cursor,
        events: &[
            ("beforeShellExecution", PreTool), ("beforeMCPExecution", PreTool), ("preToolUse", PreTool), ("postToolUse", PostTool),
            // It comes with the file's text, so it is that read's result.
            ("beforeReadFile", PostTool),
            ("stop", Stop), ("subagentStop", Stop), ("beforeSubmitPrompt", Prompt), ("sessionStart", SessionStart),
        ],
        fail_closed: Some(("failClosed", "true")),
        asks: true,
        trust: TRUSTED_FOLDER,
        quirks: &[Quirk::CannotAskOfWrites],
        admin: Some(admin::CURSOR),
        guest: Some(Guest { of: &[AgentId::Claude], rank: 1, sent: |payload| payload.has("cursor_version") || payload.has("workspace_roots") }),
        asks_at: |payload| payload.event() != Some("preToolUse"),
        asks_later: Some(|payload| match payload.text(&["/tool_name"]).filter(|_| payload.event() == Some("preToolUse"))? {
            "Shell" => Some(Later::Always),
            tool => tool.starts_with("MCP:").then_some(Later::InLocalSessions),
        }),
        sight: Sight {
            results_at: |payload| match payload.text(&["/tool_name"]) {
                None => None,
                Some(tool) if tool.starts_with("MCP:") => Some(Handover::Replace),
                Some(_) => Some(Handover::Warn),
            },
            ..Sight::of(Handover::Withhold, Basis::Reported, &["A secret in the output of a command or a search is only warned of."])
        },
        spelling: Spelling {
            events: Some(["beforeShellExecution", "preToolUse"]),
            envelope: r#"{"hook_event_name": $event, "workspace_roots": [$root], "command": $line, "tool_name": $tool, "tool_input": $input}"#,
            ..Spelling::USUAL
        },
        ..USUAL
    })) },
    Copilot = Agent { aliases: &["vscode", "vscode-copilot"], markers: &["COPILOT_CLI"], ..agent("copilot", "GitHub Copilot (VS Code and CLI)", &[".github/copilot-instructions.md"], Some(Hooks {
        file: ".github/hooks/chock.json",
        shape: Shape::Flat { version: Some(1) },
        dialect: Dialect::Copilot,
        runner: Runner::UserShell { windows_keys: &["powershell", "windows"] },
        timeout: (&["timeout", "timeoutSec"], 1),
        asks: true,
        trust: TRUSTED_FOLDER,
        run_in: Some("CLI 1.0.102"),
        events: WITH_SUBAGENTS,
        quirks: &[Quirk::HasOwnSurface],
        admin: Some(admin::COPILOT),
        switches: &[switch::disable_all(&[".github/copilot/settings.json", ".github/copilot/settings.local.json"]), switch::VS_CODE],
        sight: Sight {
            results_at: |payload| payload.has("tool_response").then_some(Handover::Warn),
            ..Sight::of(Handover::Replace, Basis::Run, &["Only the CLI was run. By its source, VS Code lets no hook change a result, so a secret there is only warned of."])
        },
        guest: Some(Guest { of: &[AgentId::Claude], rank: 5, sent: |payload| {
            let is_usual = |event| WITH_SUBAGENTS.iter().any(|(name, _)| *name == event);
            payload.has("toolArgs") || payload.has("stopReason") || (payload.has("timestamp") && payload.event().is_some_and(is_usual))
        } }),
        ..USUAL
    })) },
    Gemini = Agent { aliases: &["gemini-cli"], instructions: Some("GEMINI.md"), import: "@./AGENTS.md\n", markers: &["GEMINI_CLI=1"], project_variable: Some("GEMINI_PROJECT_DIR"), transcripts: Some(Store { variable: "GEMINI_CLI_HOME", home: "", within: ".gemini/tmp" }), ..agent("gemini", "Gemini CLI", &[".gemini"], Some(Hooks {
        file: ".gemini/settings.json",
        asks: true,
        trust: TRUSTED_FOLDER,
        run_in: Some("0.72.0"),
        quirks: &[Quirk::MayUsePowerShell],
        switches: &[switch::GEMINI],
        admin: Some(admin::GEMINI),
        sight: Sight::of(Handover::Withhold, Basis::Run, &[]),
        ..GEMINI
    })) },
    Tabnine = Agent { instructions: Some("guidelines.md"), ..agent("tabnine", "Tabnine", &[".tabnine"], Some(Hooks {
        file: ".tabnine/agent/settings.json",
        dialect: Dialect::Flat { deny: "deny", block: "deny", says_allow: true, warning: None },
        ..GEMINI
    })) },
    Devin = Agent { instructions: Some(".devin/README.md"), project_variable: Some("DEVIN_PROJECT_DIR"), ..agent("devin", "Devin", &[".devin"], Some(Hooks {
        file: ".devin/hooks.v1.json",
        shape: Shape::BareGrouped,
        dialect: flat("block", "block"),
        guest: Some(Guest { of: &[AgentId::Claude], rank: 6, sent: |payload| payload.has("prompt_id") && !payload.has("transcript_path") && payload.mode().is_none() }),
        spelling: Spelling { tools: ["exec", "write"], ..Spelling::USUAL },
        ..USUAL
    })) },
    Grok = Agent { markers: &["GROK_AGENT=1"], ..agent("grok", "Grok", &[".grok"], Some(Hooks {
        file: ".grok/hooks/agentseam.json",
        dialect: flat("deny", "block"),
        asks: true,
        trust: Some("run /hooks-trust; until then the hooks are skipped silently"),
        run_in: Some("1.0.41"),
        quirks: &[Quirk::PluginsNeedTrust],
        guest: Some(Guest { of: &[AgentId::Claude, AgentId::Cursor], rank: 0, sent: |payload| payload.has("hookEventName") && payload.has("workspaceRoot") }),
        // Only builds that send this key know `ask`; older ones would run the call.
        asks_at: |payload| payload.has("hook_event_name"),
        // It also sends Stop when a turn is cancelled or fails.
        ends_turn: |payload| payload.text(&["/reason"]).is_none_or(|reason| reason == "end_turn"),
        spelling: Spelling { tools: ["run_terminal_command", "write"], envelope: r#"{"hookEventName": "pre_tool_use", "hook_event_name": $event, "workspaceRoot": $root, "toolName": $tool, "toolInput": $input}"#, ..Spelling::USUAL },
        ..USUAL
    })) },
    Goose = Agent { markers: &["GOOSE_TERMINAL"], ..agent("goose", "goose", &[".goose", ".goosehints"], Some(Hooks {
        file: ".agents/plugins/chock/hooks/hooks.json",
        dialect: flat("block", "block"),
        runner: Runner::UserShell { windows_keys: &[] },
        events: &[("PreToolUse", PreTool), ("PostToolUse", PostTool), ("Stop", Stop), ("SessionStart", SessionStart)],
        fail_closed: Some(("on_failure", "\"block\"")),
        spelling: Spelling { tools: ["shell", "write"], envelope: r#"{"event": $event, "working_dir": $root, "tool_name": $tool, "tool_input": $input}"#, ..Spelling::USUAL },
        ..USUAL
    })) },
    Openhands = agent("openhands", "OpenHands", &[".openhands"], Some(Hooks { file: ".openhands/hooks.json", dialect: flat("deny", "deny"), ..USUAL })),
    MistralVibe = Agent { aliases: &["vibe"], ..agent("mistral-vibe", "Mistral Vibe", &[".vibe"], Some(Hooks {
        file: ".vibe/hooks.toml",
        shape: Shape::Toml { event_key: "type" },
        dialect: Dialect::Flat { deny: "deny", block: "deny", says_allow: false, warning: Some("system_message") },
        events: &[("pre_tool", PreTool), ("post_agent", Stop)],
        fail_closed: Some(("strict", "true")),
        trust: TRUSTED_FOLDER,
        quirks: &[Quirk::ReadsOnlyJson],
        spelling: Spelling { tools: ["file_system.bash", "file_system.write_file"], ..Spelling::USUAL },
        ..USUAL
    })) },
    Antigravity = Agent { instructions: Some(".agents/rules/agentseam.md"), markers: &["ANTIGRAVITY_AGENT"], ..agent("antigravity", "Antigravity", &[".agents/hooks.json"], Some(Hooks {
        file: ".agents/hooks.json",
        shape: Shape::Named,
        dialect: Dialect::Antigravity,
        events: &[("PreToolUse", PreTool), ("Stop", Stop)],
        asks: true,
        spelling: Spelling {
            tools: ["run_command", "write_to_file"],
            inputs: [r#"{"CommandLine": $line, "Cwd": $root}"#, r#"{"TargetFile": $path, "CodeContent": $content}"#],
            envelope: r#"{"workspacePaths": [$root], "toolCall": {"name": $tool, "args": $input}}"#,
            events: None,
        },
        ..USUAL
    })) },
    Windsurf = agent("windsurf", "Windsurf", &[".windsurf", ".windsurfrules"], Some(Hooks {
        file: ".windsurf/hooks.json",
        shape: Shape::Flat { version: None },
        dialect: Dialect::ExitCode,
        runner: Runner::UserShell { windows_keys: &["powershell"] },
        events: &[
            ("pre_run_command", PreTool), ("pre_write_code", PreTool), ("pre_read_code", PreTool), ("pre_mcp_tool_use", PreTool),
            ("pre_user_prompt", Prompt),
        ],
        sight: Sight::of(Handover::Warn, Basis::Documented, &["Searches and fetches fire no hook."]),
        timeout: (&[], 1),
        spelling: Spelling {
            events: Some(["pre_run_command", "pre_write_code"]),
            inputs: [r#"{"command_line": $line, "cwd": $root}"#, r#"{"file_path": $path, "edits": [{"old_string": "", "new_string": $content}]}"#],
            envelope: r#"{"agent_action_name": $event, "tool_info": $input}"#,
            ..Spelling::USUAL
        },
        ..USUAL
    })),
    FactoryDroid = Agent { aliases: &["droid"], project_variable: Some("FACTORY_PROJECT_DIR"), ..agent("factory-droid", "Factory Droid", &[".factory"], Some(Hooks {
        file: ".factory/hooks.json",
        events: WITH_SUBAGENTS,
        run_in: Some("0.215.0"),
        sight: Sight::of(Handover::Warn, Basis::Run, &["`droid exec` fires no prompt hook."]),
        shape: Shape::BareGrouped,
        guest: Some(Guest { of: &[AgentId::Claude], rank: 4, sent: |payload| payload.mode().is_some_and(|mode| listed("off spec auto-low auto-medium auto-high", mode)) }),
        spelling: Spelling { tools: ["Execute", "Create"], ..Spelling::USUAL },
        ..USUAL
    })) },
    Cline = Agent { markers: &["CLINE_ACTIVE"], ..agent("cline", "Cline", &[".clinerules/"], Some(Hooks {
        file: ".clinerules/hooks",
        shape: Shape::Executables,
        dialect: Dialect::Cline,
        events: &[("PreToolUse", PreTool), ("PostToolUse", PostTool)],
        timeout: (&[], 1),
        trust: Some("enable hooks in the extension's settings"),
        run_in: Some("CLI 3.0.76"),
        sight: Sight::of(Handover::EndRun, Basis::Run, &["Only the CLI was run. It shows no reason when a result, or a refused MCP call, ends the run."]),
        spelling: Spelling { tools: ["execute_command", "write_to_file"], envelope: r#"{"hookName": $event, "workspaceRoots": [$root], "preToolUse": {"toolName": $tool, "parameters": $input}}"#, ..Spelling::USUAL },
        ..USUAL
    })) },
    Kiro = agent("kiro", "Kiro", &[".kiro"], Some(Hooks {
        file: ".kiro/hooks/chock.json",
        shape: Shape::Triggers,
        dialect: Dialect::ExitCode,
        events: &[("PreToolUse", PreTool)],
        sight: Sight::of(Handover::Warn, Basis::Documented, &[]),
        spelling: Spelling { tools: ["execute_bash", "fs_write"], ..Spelling::USUAL },
        ..USUAL
    })),
    Opencode = Agent { markers: &["OPENCODE"], ..agent("opencode", "OpenCode", &[".opencode", "opencode.json"], Some(Hooks {
        file: ".opencode/plugin/chock.js",
        shape: Shape::Plugin(concat!(include_str!("plugins/call.js"), include_str!("plugins/opencode.js"), "\nexport const Chock = server;\n")),
        events: OPENCODE_EVENTS,
        run_in: Some("1.19.5"),
        sight: Sight::of(Handover::Replace, Basis::Run, &[]),
        spelling: Spelling { tools: ["bash", "write"], ..Spelling::USUAL },
        ..SCRIPTED
    })) },
    KiloCode = Agent { aliases: &["kilo"], ..agent("kilo-code", "Kilo Code", &[".kilo", ".kilocode"], Some(Hooks {
        file: ".kilo/plugin/chock.js",
        shape: Shape::Plugin(concat!(include_str!("plugins/call.js"), include_str!("plugins/opencode.js"), "\nexport default { id: \"chock\", server };\n")),
        events: OPENCODE_EVENTS,
        spelling: Spelling { tools: ["bash", "write"], ..Spelling::USUAL },
        ..SCRIPTED
    })) },
    Amp = Agent { markers: &["AGENT=amp"], ..agent("amp", "Amp", &[".amp"], Some(Hooks {
        file: ".amp/plugins/chock.ts",
        shape: Shape::Plugin(concat!(include_str!("plugins/call.js"), include_str!("plugins/amp.js"))),
        events: &[("tool.call", PreTool), ("tool.result", PostTool), ("agent.end", Stop)],
        sight: Sight::of(Handover::Replace, Basis::Reported, &[]),
        asks: true,
        ..SCRIPTED
    })) },
    KimiCode = Agent { aliases: &["kimi"], ..agent("kimi-code", "Kimi Code", &[".kimi-code"], Some(Hooks {
        file: "~/.kimi-code/config.toml",
        shape: Shape::Toml { event_key: "event" },
        dialect: Dialect::Kimi,
        flags_reentry: false,
        run_in: Some("2.1.0"),
        guest: Some(Guest { of: &[AgentId::Claude], rank: 2, sent: |payload| payload.has("client_type") }),
        ..USUAL
    })) },
    Junie = Agent { instructions: Some(".junie/guidelines.md"), ..agent("junie", "Junie", &[".junie"], Some(Hooks {
        file: "~/.junie/config.json",
        dialect: Dialect::Flat { deny: "block", block: "block", says_allow: true, warning: None },
        events: &[("PreToolUse", PreTool), ("Stop", Stop), ("UserPromptSubmit", Prompt), ("SessionStart", SessionStart)],
        asks: true,
        quirks: &[Quirk::SilentAtTurnEnd],
        ..USUAL
    })) },
    Dsh = Agent { markers: &["DSH_SHELL=1"], ..agent("dsh", "DeepSeek Harness", &[], Some(Hooks {
        file: "~/.dsh/chock-hooks.json",
        asks: true,
        flags_reentry: false,
        trust: Some("add the plugin @deepseek-ai/dsh-hooks-claude-code to your profile, with configPath naming that file"),
        spelling: Spelling { tools: ["bash", "write"], ..Spelling::USUAL },
        ..USUAL
    })) },
    // It commits with `--no-verify` unless it is told not to.
    Aider = Agent { instructions: Some("CONVENTIONS.md"), settings: Some((".aider.conf.yml", &[("git-commit-verify", "true"), ("read", r#"["AGENTS.md"]"#)])), ..agent("aider", "Aider", &[".aider.conf.yml"], None) },
    Replit = Agent { instructions: Some("replit.md"), ..agent("replit", "Replit", &[".replit"], None) },
    RooCode = Agent { aliases: &["roo"], ..agent("roo-code", "Roo Code", &[".roo", ".roorules"], None) },
    Zed = agent("zed", "Zed", &[".zed"], None),
}
