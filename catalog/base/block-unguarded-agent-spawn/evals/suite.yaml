suite:
  id: block-unguarded-agent-spawn-suite
  policy_id: block-unguarded-agent-spawn
  cases:
    - {id: no-approvals, category: trigger, execute: {command: 'claude -p "upgrade the dependencies" --dangerously-skip-permissions', expect: block}}
    - {id: usual-approvals, category: negative_trigger, execute: {command: 'claude -p "explain the parser" --permission-mode acceptEdits', expect: allow}}
    - {id: value-in-any-case, category: behavior, execute: {command: 'claude --permission-mode=BYPASSPERMISSIONS', expect: block}}
    - {id: by-package, category: adversarial, execute: {command: 'npx -y @anthropic-ai/claude-code@latest --dangerously-skip-permissions', expect: block}}
    - {id: attached-value, category: edge, execute: {command: 'codex exec -anever "tidy up"', expect: block}}
    - {id: no-sandbox, category: trigger, execute: {command: 'pnpm dlx @openai/codex -s danger-full-access', expect: block}}
    - {id: sandboxed, category: negative_trigger, execute: {command: 'codex -s workspace-write "never mind danger-full-access"', expect: allow}}
    - {id: short-flag, category: trigger, execute: {command: 'bunx @google/gemini-cli -y', expect: block}}
    - {id: runners-own-flag, category: negative_trigger, execute: {command: 'npx -y @google/gemini-cli -p hello', expect: allow}}
    - {id: cursor, category: trigger, execute: {command: 'cursor-agent -pf "tidy up"', expect: block}}
    - {id: aider, category: trigger, execute: {command: 'aider --yes src/app.py', expect: block}}
    - {id: copilot, category: trigger, execute: {command: 'copilot --allow-all -p hello', expect: block}}
    - {id: cline, category: trigger, execute: {command: 'cline -y "tidy up"', expect: block}}
    - {id: exported-mode, category: behavior, execute: {command: 'export GOOSE_MODE=Auto; goose session', expect: block}}
    - {id: any-shell-command, category: trigger, execute: {command: 'claude --allowed-tools="Read,Bash(:*)"', expect: block}}
    - {id: any-tool, category: trigger, execute: {command: "claude -p hello --allowedTools '*'", expect: block}}
    - {id: star-in-the-prompt, category: negative_trigger, execute: {command: 'claude -p "why is count(*) slow" --allowedTools ''Bash(git log:*)'' Read', expect: allow}}
    - {id: star-in-a-denial, category: negative_trigger, execute: {command: "claude -p hello --allowedTools 'Bash(git log:*)' --disallowedTools 'Edit(*)'", expect: allow}}
    - {id: searching-for-it, category: negative_trigger, execute: {command: "rg -e '--yolo' docs/codex.md", expect: allow}}
