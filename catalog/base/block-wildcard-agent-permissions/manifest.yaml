id: block-wildcard-agent-permissions
name: Block Wildcard Agent Permissions
version: 1.0.0
description: >
  Refuses a new line that lets an agent run any shell command, approves every tool, or turns its permission prompts off
  by default. A wildcard within one command's arguments passes. Misses: lists that span lines and an unquoted mode,
  which agent-permissions-scan reads.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: patterns
    on: [commit, tool_use]
    action: block
    message: |
      Do not give an agent blanket permissions.
      List the tools and commands that it needs, such as Bash(npm test:*).
    params:
      allowlist_pragma: 'pragma:\s*allowlist\s+broad-agency'
      rules:
        - id: any-command
          pattern: '\bBash\(\s*\*\s*\)'
        - id: every-tool
          pattern: |-
            \b(?:allow|alwaysAllow|tools)\b["']?\s*[:=]\s*\[(?:[^\]"']|"(?:[^"\\]|\\.)*"|'[^']*')*["']\*["']
        - id: prompts-off
          pattern: |-
            \bdefaultMode["']?\s*[:=]\s*["']bypassPermissions["']
          message: Keep the default mode, and allow the tools that the agent needs by name.
