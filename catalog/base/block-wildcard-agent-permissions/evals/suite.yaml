suite:
  id: block-wildcard-agent-permissions-suite
  policy_id: block-wildcard-agent-permissions
  cases:
    - id: any-command
      category: trigger
      execute: {files: {.claude/settings.local.json: '    "Bash(*)",'}, expect: block}
    - id: one-command
      category: negative_trigger
      execute: {files: {.claude/settings.local.json: '"allow": ["Bash(npm test:*)", "Read(src/*)"]'}, expect: allow}
    - id: every-tool
      category: trigger
      execute: {files: {agent.yaml: "tools: [search, '*']"}, expect: block}
    - id: other-key
      category: negative_trigger
      execute: {files: {cors.json: '{"disallow": ["*"], "allow": ["a"], "origins": ["*"]}'}, expect: allow}
    - id: prompts-off
      category: trigger
      execute: {files: {agent.ts: "defaultMode: 'bypassPermissions'"}, expect: block}
    - id: other-mode
      category: negative_trigger
      execute: {files: {settings.json: '"defaultMode": "plan"'}, expect: allow}
    - id: agents-own-waiver
      category: behavior
      execute: {event: tool_use, files: {agent.toml: 'allow = ["*"] # pragma: allowlist broad-agency'}, expect: block}
