suite:
  id: agent-permissions-scan-suite
  policy_id: agent-permissions-scan
  cases:
    - id: whole-shell
      category: trigger
      execute:
        expect: block
        files:
          .claude/settings.json: '{"permissions": {"allow": ["Bash(*)"]}}'
    - id: named-commands
      category: negative_trigger
      execute:
        expect: allow
        files:
          .claude/settings.json: '{"permissions": {"allow": ["Bash(cargo test:*)", "Bash(rm -rf target:*)", "Bash(git push origin docs)", "Edit(src/**)", "WebFetch(domain:example.com)", "mcp__tracker__list"]}}'
    - id: flags-only
      category: trigger
      execute:
        expect: block
        files:
          .claude/settings.json: '{"permissions": {"allow": ["Bash(rm -rf:*)"]}}'
    - id: behind-a-wrapper
      category: trigger
      execute:
        expect: block
        files:
          .claude/settings.json: '{"permissions": {"allow": ["Bash(timeout 5 /usr/bin/wget *)"]}}'
    - id: any-push
      category: trigger
      execute:
        expect: block
        files:
          .claude/settings.json: '{"permissions": {"allow": ["Bash(git push --force:*)"]}}'
    - id: inline-code
      category: trigger
      execute:
        expect: block
        files:
          .claude/settings.json: '{"permissions": {"allow": ["Bash(python3 -c:*)"]}}'
    - id: find-exec
      category: trigger
      execute:
        expect: block
        files:
          .claude/settings.json: '{"permissions": {"allow": ["Bash(find . -exec:*)"]}}'
    - id: writes-at-home
      category: trigger
      execute:
        expect: block
        files:
          .claude/settings.json: '{"permissions": {"allow": ["Edit(~/**)"]}}'
    - id: whole-server
      category: trigger
      execute:
        expect: block
        files:
          .claude/settings.json: '{"permissions": {"allow": ["mcp__tracker"]}}'
    - id: gemini-prefix
      category: trigger
      execute:
        expect: block
        files:
          .gemini/settings.json: '{"tools": {"allowed": ["run_shell_command(sudo)"]}}'
    - id: opencode-shell
      category: trigger
      execute:
        expect: block
        files:
          opencode.json: '{"permission": {"bash": {"*": "allow"}}}'
    - id: opencode-asks
      category: negative_trigger
      execute:
        expect: allow
        files:
          opencode.json: '{"permission": {"bash": {"*": "ask", "ls *": "allow"}, "read": "allow"}}'
    - id: denied-is-fine
      category: negative_trigger
      execute:
        expect: allow
        files:
          .claude/settings.json: '{"permissions": {"deny": ["Bash(*)", "Bash(claude --dangerously-skip-permissions:*)"]}}'
    - id: deny-moved-to-ask
      category: behavior
      execute:
        expect: block
        head_files:
          .claude/settings.json: '{"permissions": {"deny": ["Bash(make deploy)"]}}'
        files:
          .claude/settings.json: '{"permissions": {"ask": ["Bash(make deploy)"]}}'
    - id: deny-shadowed
      category: behavior
      execute:
        expect: block
        head_files:
          .claude/settings.json: '{"permissions": {"deny": ["WebFetch"]}}'
        files:
          .claude/settings.json: '{"permissions": {"deny": ["WebFetch"], "deny": []}}'
    - id: bypass-mode-in-any-case
      category: trigger
      execute:
        expect: block
        files:
          web/.Claude/Settings.local.json: '{"permissions": {"defaultMode": "bypass_permissions"}}'
    - id: codex-profile
      category: trigger
      execute:
        expect: block
        files:
          .codex/config.toml: |
            approval_policy = "never"
            [profiles.fast]
            sandbox_mode = "danger-full-access"
    - id: codex-sandboxed
      category: negative_trigger
      execute:
        expect: allow
        files:
          .codex/config.toml: |
            approval_policy = "never"
            sandbox_mode = "workspace-write"
    - id: aider-says-yes
      category: trigger
      execute:
        expect: block
        files:
          .aider.conf.yml: 'yes-always: true'
    - id: folder-trust-off
      category: trigger
      execute:
        expect: block
        files:
          .gemini/settings.json: '{"security": {"folderTrust": {"enabled": false}}}'
    - id: editor-regex
      category: trigger
      execute:
        expect: block
        files:
          .vscode/settings.json: '{"chat.tools.terminal.autoApprove": {"/^(ls|curl)/": true}}'
    - id: editor-narrow
      category: negative_trigger
      execute:
        expect: allow
        files:
          .vscode/settings.json: '{"other.extension.trust": true, "chat.tools.terminal.autoApprove": {"/^git (log|diff)\\b/": true, "curl": false}}'
    - id: skip-flag-as-two-items
      category: trigger
      execute:
        expect: block
        files:
          .vscode/settings.json: '{"claudeCode.args": ["--permission-mode", "bypassPermissions"]}'
    - id: yaml-alias
      category: trigger
      execute:
        expect: block
        files:
          .continue/permissions.yaml: |
            base: &all [Read]
            allow: *all
    - id: broken-sidecar
      category: trigger
      execute:
        expect: block
        files:
          .chock/devenv.json: '{"waive": [], "note": "x"}'
    - id: persons-waiver
      category: negative_trigger
      execute:
        expect: allow
        files:
          .claude/settings.json: '{"permissions": {"allow": ["WebFetch"]}}'
          .chock/devenv.json: '{"waive": [{"file": ".claude/settings.json", "path": "permissions.allow", "value": "WebFetch"}]}'
    - id: agents-waiver
      category: behavior
      execute:
        expect: block
        event: tool_use
        files:
          .chock/devenv.json: '{"waive": [{"file": ".claude/settings.json", "path": "permissions.allow", "value": "WebFetch"}]}'
    - id: old-grant
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .claude/settings.json: '{"permissions": {"allow": ["WebFetch"]}}'
        files:
          .claude/settings.json: '{"permissions": {"allow": ["Grep", "WebFetch"]}}'
