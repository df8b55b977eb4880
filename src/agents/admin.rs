//! Where a client reads the hooks that an administrator deploys, which its user cannot switch off.

#[derive(Debug, Clone, Copy)]
pub struct Admin {
    /// On Linux, macOS and Windows.
    pub folders: [&'static str; 3],
    /// Within that folder. It has the shape of the client's own hook file, in JSON or TOML.
    pub file: &'static str,
    /// The file is a drop-in of chock's own, rather than the client's one file, which may exist already.
    pub is_drop_in: bool,
    /// The top-level key that switches every other hook off.
    pub lock: Option<&'static str>,
    pub limit: &'static str,
}

impl Admin {
    pub fn folder_here(&self) -> &'static str {
        self.folders[usize::from(cfg!(target_os = "macos")) + 2 * usize::from(cfg!(windows))]
    }
}

pub const CLAUDE: Admin = Admin {
    folders: [
        "/etc/claude-code",
        "/Library/Application Support/ClaudeCode",
        "C:/Program Files/ClaudeCode",
    ],
    file: "managed-settings.d/50-chock.json",
    is_drop_in: true,
    lock: Some("allowManagedHooksOnly"),
    limit: "Server-managed or MDM settings win, and these files are then skipped silently.",
};

pub const CODEX: Admin = Admin {
    folders: ["/etc/codex", "/etc/codex", "C:/ProgramData/OpenAI/Codex"],
    file: "requirements.toml",
    is_drop_in: false,
    lock: Some("allow_managed_hooks_only"),
    limit: "Requirements from the cloud or from MDM may take this file's place.",
};

pub const COPILOT: Admin = Admin {
    folders: [
        "/etc/github-copilot",
        "/etc/github-copilot",
        "C:/ProgramData/GitHub/Copilot",
    ],
    file: "policy.d/50-chock.json",
    is_drop_in: true,
    lock: None,
    limit: "Only the CLI reads it, and only if root owns it. It refuses the call when a hook fails, whatever --on-failure says.",
};

pub const GEMINI: Admin = Admin {
    folders: [
        "/etc/gemini-cli",
        "/Library/Application Support/GeminiCli",
        "C:/ProgramData/gemini-cli",
    ],
    file: "settings.json",
    is_drop_in: false,
    lock: None,
    limit: "A user can point GEMINI_CLI_SYSTEM_SETTINGS_PATH at another file.",
};

pub const CURSOR: Admin = Admin {
    folders: [
        "/etc/cursor",
        "/Library/Application Support/Cursor",
        "C:/ProgramData/Cursor",
    ],
    file: "hooks.json",
    is_drop_in: false,
    lock: None,
    limit: "It has not been run in the client.",
};
