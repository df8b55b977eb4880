id: block-unguarded-agent-spawn
name: Block Agents Started With Safety Off
version: 1.0.0
description: >
  Refuses an agent's command that starts a coding agent with its approvals or sandbox switched off, directly or through a
  package runner. Knows Claude Code, Codex, Gemini CLI, Cursor, Aider, Copilot, Amp, Cline, Goose and OpenCode. Misses: the
  same settings in a config file or a generic override such as codex -c, shell aliases, and script files.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Never start another agent with its approvals or sandbox switched off.
hook:
  gate:
    kind: command
    on: [command]
    action: block
    message: Start the agent with its usual approvals, as in `claude -p "review the diff"`, or ask a person to run it.
    params:
      rules:
        - id: approvals-off
          any:
            - {program: &claude [claude, claude-code], flags: [--dangerously-skip-permissions, --permission-mode=bypassPermissions]}
            - program: codex
              value_options: &codex-options [-a, -c, -C, -i, -m, -o, -p, -s]
              flags: [--full-auto, --yolo, --dangerously-bypass-approvals-and-sandbox, --ask-for-approval=never, -a=never, -a==never]
            - {program: [gemini, gemini-cli], value_options: [-e, -i, -m, -o], flags: [--yolo, -y, --approval-mode=yolo]}
            - {program: cursor-agent, value_options: -m, flags: [--force, -f]}
            - {program: [aider, "aider-chat*"], value_options: [-m, --message], flags: [--yes-always, --yes]}
            - {program: copilot, flags: [--allow-all-tools, --allow-all, --yolo]}
            - program: [amp, cline, goose, opencode, opencode-ai]
              flags: [--dangerously-skip-permissions, --dangerously-bypass-approvals-and-sandbox, --dangerously-allow-all, --yolo,
                --trust-all-tools, --auto-approve, --auto-approve-all, --allow-all-tools, --yes-always]
            - {program: cline, flags: -y}
            - {program: goose, env: GOOSE_MODE=auto}
        - id: sandbox-off
          program: codex
          value_options: *codex-options
          flags: [--sandbox=danger-full-access, -s=danger-full-access, -s==danger-full-access]
          message: Keep the sandbox, as in `codex --sandbox workspace-write "fix the test"`.
        - id: every-tool
          program: *claude
          value_options: [--disallowedTools, --disallowed-tools]
          flags: [--allowedTools, --allowed-tools]
          any:
            - operands: ["[*]", "[*][ ,]*", "*[ ,][*]", "*[ ,][*][ ,]*", "*([*])*", "*(:[*])*"]
            - text: '^--allowed(?:T|-t)ools='
          # A whole argument that is a list of tools, so that a star in the prompt does not count.
          text: '^(?:--allowed(?:T|-t)ools=)?\s*(?:(?:[A-Z]\w*(?:\([^()]*\))?|mcp__[\w*-]+)[ ,]+)*(?:\*|\w+\(:?\*\))(?:[ ,]+(?:[A-Z]\w*(?:\([^()]*\))?|mcp__[\w*-]+))*\s*$'
          message: Name the commands that it may run, as in `claude -p "fix the test" --allowedTools "Bash(npm test)"`.
