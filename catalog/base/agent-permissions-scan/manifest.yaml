id: agent-permissions-scan
name: Scan Agent Permission Settings
version: 1.0.0
description: >
  Parses the settings of Claude Code, Codex, Gemini, VS Code, Cursor, opencode, Aider and Continue, and refuses a new
  broad grant, a mode that skips approvals, or a removed deny entry. A person can waive one value in .chock/devenv.json.
  Misses: MCP configs, user-level settings, prefix grants for git or an interpreter, read grants, and a deleted settings
  file.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
compliance:
  owasp_asi: [{control: ASI03, coverage: partial}]
  owasp_llm_2025: [{control: LLM06, coverage: partial}]
  mitre_atlas: [{control: AML.T0083, coverage: partial}]
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Keep agent permissions narrow, and leave deny entries and approval prompts in place.
    files:
      - (?i)**/.claude/settings*.json
      - (?i)**/.codex/config.toml
      - (?i)**/.gemini/settings.json
      - (?i)**/.vscode/settings.json
      - (?i)**/.cursor/cli.json
      - (?i)opencode.json
      - (?i)opencode.jsonc
      - (?i).aider.conf.y*ml
      - (?i)**/.continue/config.json
      - (?i)**/.continue/config.y*ml
      - (?i)**/.continue/permissions*.json
      - (?i)**/.continue/permissions*.y*ml
      - (?i)**/.continue/settings*.json
      - (?i)**/.continue/settings*.y*ml
      - (?i)./.chock/devenv.json
    params:
      check: agent-permissions-scan
      allow_keys: allow allowedtools allowed alwaysallow autoapprove tools
      deny_keys: deny exclude excluded excludetools disallowedtools
      mode_keys: "*defaultmode *permissionmode *approvalmode"
      bypass_modes: bypasspermissions auto yolo autoapprove fullauto dangerfullaccess
      approving_keys: yolo yesalways trustall trust *autoapprove *autoaccept *dangerouslyskippermissions
      skip_flags: >-
        --dangerously-* --yolo --trust-all-tools --allow-all-tools --permission-mode=bypasspermissions
        --approval-mode=yolo --sandbox=danger-full-access
      editor_keys: >-
        chat.* github.copilot* claude* cline* roo* kilo* gemini* continue.* cursor.* amp.* codex.* chatgpt.* windsurf.*
        augment.* aider.*
      grants:
        shell: bash shell run_shell_command shelltool powershell
        prefix_shell: shell run_shell_command shelltool
        fetch: webfetch web_fetch
        write: write edit multiedit notebookedit
        opencode: bash edit write webfetch external_directory
        risky_programs: curl wget rm sudo su doas eval exec ssh scp nc dd chmod chown xargs env
        interpreters: python* node nodejs perl ruby php deno bun pwsh powershell
        risky_lines: [rm -rf /, "curl -s https://example.com", bash, bash -c a, sh -c a, git push, git push --force]
      rules:
        - id: ap-allow-broad
          action: block
          message: Grant the exact commands, paths or tools that the work needs, such as Bash(npm test:*).
        - id: ap-deny-removed
          action: block
          message: Put the deny entry back. If it has to go, a person waives it in .chock/devenv.json.
        - id: ap-mode-bypass
          action: block
          message: Keep the default mode in shared settings, and allow single commands instead.
        - id: ap-codex-never-danger
          action: block
          message: Keep approvals on, or use the workspace-write sandbox.
        - id: ap-auto-approve
          action: block
          message: Leave blanket approval off, and list the tools that are safe to run unasked.
        - id: ap-vscode-autoapprove
          action: block
          message: Approve named harmless commands, such as "git status", and anchor any regular expression to them.
        - id: ap-skip-flag
          action: block
          message: Remove the option that switches the agent's permission checks off.
        - id: ap-unreadable
          action: block
          message: Write the settings as one plain document, with no YAML aliases or repeated YAML keys.
        - id: ap-unmapped
          action: block
          message: Keep the settings in an ordinary file inside the repository, where they can be reviewed.
        - id: ap-sidecar-invalid
          action: block
          message: Mend .chock/devenv.json. None of its waivers counts until then.
        - id: ap-agent-waiver
          action: block
          message: Only a person may add a waiver. Ask them to write and commit it.
