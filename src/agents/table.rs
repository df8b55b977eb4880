//! Everything that differs between agents, as data. `docs/agents.md` is generated from it.

use super::Moment::{PostTool, PreTool, Prompt, SessionStart, Stop};
use super::{Agent, Dialect, Hooks, Moment, Runner, Shape};

type Events = &'static [(&'static str, Moment)];

const USUAL_EVENTS: Events = &[
    ("PreToolUse", PreTool),
    ("PostToolUse", PostTool),
    ("Stop", Stop),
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
};

const GEMINI: Hooks = Hooks {
    dialect: Dialect::Flat { deny: "deny", block: "deny", says_allow: true, warning: Some("systemMessage") },
    events: GEMINI_EVENTS,
    timeout: (&["timeout"], 1000),
    ..USUAL
};

const SCRIPTED: Hooks = Hooks { dialect: Dialect::Script, timeout: (&[], 1), flags_reentry: false, ..USUAL };
const OPENCODE_EVENTS: Events = &[("tool.execute.before", PreTool), ("tool.execute.after", PostTool)];
const TRUSTED_FOLDER: Option<&str> = Some("trust the folder when the client asks");

const fn flat(deny: &'static str, block: &'static str) -> Dialect {
    Dialect::Flat { deny, block, says_allow: false, warning: None }
}

const fn agent(id: &'static str, title: &'static str, traces: &'static [&'static str], hooks: Option<Hooks>) -> Agent {
    Agent { id, title, aliases: &[], traces, instructions: None, hooks }
}

#[rustfmt::skip]
pub static AGENTS: &[Agent] = &[
    Agent { aliases: &["claude-code"], instructions: Some("CLAUDE.md"), ..agent("claude", "Claude Code", &[".claude"], Some(Hooks {
        file: ".claude/settings.json",
        runner: Runner::ProjectShell,
        events: &[
            ("PreToolUse", PreTool), ("PostToolUse", PostTool), ("PostToolUseFailure", PostTool), ("Stop", Stop),
            ("UserPromptSubmit", Prompt), ("SessionStart", SessionStart),
        ],
        fail_closed: Some(("onFailure", "\"block\"")),
        asks: true,
        run_in: Some("2.1.358"),
        ..USUAL
    })) },
    Agent { aliases: &["codex-cli"], ..agent("codex", "Codex", &[".codex"], Some(Hooks {
        file: ".codex/hooks.json",
        runner: Runner::UserShell { windows_keys: &["commandWindows"] },
        fail_closed: Some(("onFailure", "\"block\"")),
        trust: Some("approve the hooks in /hooks; until then they are skipped silently"),
        run_in: Some("0.177.3"),
        ..USUAL
    })) },
    agent("cursor", "Cursor", &[".cursor", ".cursorrules"], Some(Hooks {
        file: ".cursor/hooks.json",
        shape: Shape::Flat { version: Some(1) },
        dialect: Dialect::Cursor,
        events: &[
            ("beforeShellExecution", PreTool), ("beforeMCPExecution", PreTool), ("preToolUse", PreTool), ("postToolUse", PostTool),
            ("stop", Stop), ("beforeSubmitPrompt", Prompt), ("sessionStart", SessionStart),
        ],
        fail_closed: Some(("failClosed", "true")),
        asks: true,
        trust: TRUSTED_FOLDER,
        ..USUAL
    })),
    Agent { aliases: &["vscode", "vscode-copilot"], ..agent("copilot", "GitHub Copilot (VS Code and CLI)", &[".github/copilot-instructions.md"], Some(Hooks {
        file: ".github/hooks/chock.json",
        shape: Shape::Flat { version: Some(1) },
        dialect: Dialect::Copilot,
        runner: Runner::UserShell { windows_keys: &["powershell", "windows"] },
        timeout: (&["timeout", "timeoutSec"], 1),
        asks: true,
        trust: TRUSTED_FOLDER,
        run_in: Some("CLI 1.0.102"),
        ..USUAL
    })) },
    Agent { aliases: &["gemini-cli"], instructions: Some("GEMINI.md"), ..agent("gemini", "Gemini CLI", &[".gemini"], Some(Hooks {
        file: ".gemini/settings.json",
        asks: true,
        trust: TRUSTED_FOLDER,
        run_in: Some("0.72.0"),
        ..GEMINI
    })) },
    Agent { instructions: Some("guidelines.md"), ..agent("tabnine", "Tabnine", &[".tabnine"], Some(Hooks {
        file: ".tabnine/agent/settings.json",
        dialect: Dialect::Flat { deny: "deny", block: "deny", says_allow: true, warning: None },
        ..GEMINI
    })) },
    Agent { instructions: Some(".devin/README.md"), ..agent("devin", "Devin", &[".devin"], Some(Hooks {
        file: ".devin/hooks.v1.json",
        shape: Shape::BareGrouped,
        dialect: flat("block", "block"),
        ..USUAL
    })) },
    agent("grok", "Grok", &[".grok"], Some(Hooks {
        file: ".grok/hooks/agentseam.json",
        dialect: flat("deny", "block"),
        asks: true,
        trust: Some("run /hooks-trust; until then the hooks are skipped silently"),
        run_in: Some("1.0.41"),
        ..USUAL
    })),
    agent("goose", "goose", &[".goose", ".goosehints"], Some(Hooks {
        file: ".agents/plugins/chock/hooks/hooks.json",
        dialect: flat("block", "block"),
        runner: Runner::UserShell { windows_keys: &[] },
        events: &[("PreToolUse", PreTool), ("PostToolUse", PostTool), ("Stop", Stop), ("SessionStart", SessionStart)],
        fail_closed: Some(("on_failure", "\"block\"")),
        ..USUAL
    })),
    agent("openhands", "OpenHands", &[".openhands"], Some(Hooks { file: ".openhands/hooks.json", dialect: flat("deny", "deny"), ..USUAL })),
    Agent { aliases: &["vibe"], ..agent("mistral-vibe", "Mistral Vibe", &[".vibe"], Some(Hooks {
        file: ".vibe/hooks.toml",
        shape: Shape::Toml { event_key: "type" },
        dialect: Dialect::Flat { deny: "deny", block: "deny", says_allow: false, warning: Some("system_message") },
        events: &[("pre_tool", PreTool), ("post_agent", Stop)],
        fail_closed: Some(("strict", "true")),
        trust: TRUSTED_FOLDER,
        ..USUAL
    })) },
    Agent { instructions: Some(".agents/rules/agentseam.md"), ..agent("antigravity", "Antigravity", &[".agents/hooks.json"], Some(Hooks {
        file: ".agents/hooks.json",
        shape: Shape::Named,
        dialect: Dialect::Antigravity,
        events: &[("PreToolUse", PreTool), ("Stop", Stop)],
        asks: true,
        ..USUAL
    })) },
    agent("windsurf", "Windsurf", &[".windsurf", ".windsurfrules"], Some(Hooks {
        file: ".windsurf/hooks.json",
        shape: Shape::Flat { version: None },
        dialect: Dialect::ExitCode,
        runner: Runner::UserShell { windows_keys: &["powershell"] },
        events: &[
            ("pre_run_command", PreTool), ("pre_write_code", PreTool), ("pre_read_code", PreTool), ("pre_mcp_tool_use", PreTool),
            ("pre_user_prompt", Prompt),
        ],
        timeout: (&[], 1),
        ..USUAL
    })),
    Agent { aliases: &["droid"], ..agent("factory-droid", "Factory Droid", &[".factory"], Some(Hooks {
        file: ".factory/hooks.json",
        shape: Shape::BareGrouped,
        ..USUAL
    })) },
    agent("cline", "Cline", &[".clinerules/"], Some(Hooks {
        file: ".clinerules/hooks",
        shape: Shape::Executables,
        dialect: Dialect::Cline,
        events: &[("PreToolUse", PreTool), ("PostToolUse", PostTool)],
        timeout: (&[], 1),
        trust: Some("enable hooks in the extension's settings"),
        ..USUAL
    })),
    agent("kiro", "Kiro", &[".kiro"], Some(Hooks {
        file: ".kiro/hooks/chock.json",
        shape: Shape::Triggers,
        dialect: Dialect::ExitCode,
        events: &[("PreToolUse", PreTool)],
        ..USUAL
    })),
    agent("opencode", "OpenCode", &[".opencode", "opencode.json"], Some(Hooks {
        file: ".opencode/plugin/chock.js",
        shape: Shape::Plugin(concat!(include_str!("plugins/call.js"), include_str!("plugins/opencode.js"), "\nexport const Chock = server;\n")),
        events: OPENCODE_EVENTS,
        run_in: Some("1.19.5"),
        ..SCRIPTED
    })),
    Agent { aliases: &["kilo"], ..agent("kilo-code", "Kilo Code", &[".kilo", ".kilocode"], Some(Hooks {
        file: ".kilo/plugin/chock.js",
        shape: Shape::Plugin(concat!(include_str!("plugins/call.js"), include_str!("plugins/opencode.js"), "\nexport default { id: \"chock\", server };\n")),
        events: OPENCODE_EVENTS,
        ..SCRIPTED
    })) },
    agent("amp", "Amp", &[".amp"], Some(Hooks {
        file: ".amp/plugins/chock.ts",
        shape: Shape::Plugin(concat!(include_str!("plugins/call.js"), include_str!("plugins/amp.js"))),
        events: &[("tool.call", PreTool), ("agent.end", Stop)],
        asks: true,
        ..SCRIPTED
    })),
    Agent { aliases: &["kimi"], ..agent("kimi-code", "Kimi Code", &[".kimi-code"], Some(Hooks {
        file: "~/.kimi-code/config.toml",
        shape: Shape::Toml { event_key: "event" },
        dialect: Dialect::Kimi,
        flags_reentry: false,
        run_in: Some("2.1.0"),
        ..USUAL
    })) },
    Agent { instructions: Some(".junie/guidelines.md"), ..agent("junie", "Junie", &[".junie"], Some(Hooks {
        file: "~/.junie/config.json",
        dialect: Dialect::Flat { deny: "block", block: "block", says_allow: true, warning: None },
        events: &[("PreToolUse", PreTool), ("Stop", Stop), ("UserPromptSubmit", Prompt), ("SessionStart", SessionStart)],
        asks: true,
        ..USUAL
    })) },
    agent("dsh", "DeepSeek Harness", &[], Some(Hooks {
        file: "~/.dsh/chock-hooks.json",
        asks: true,
        flags_reentry: false,
        trust: Some("add the plugin @deepseek-ai/dsh-hooks-claude-code to your profile, with configPath naming that file"),
        ..USUAL
    })),
    Agent { instructions: Some("CONVENTIONS.md"), ..agent("aider", "Aider", &[".aider.conf.yml"], None) },
    Agent { instructions: Some("replit.md"), ..agent("replit", "Replit", &[".replit"], None) },
    agent("zed", "Zed", &[".zed"], None),
];
