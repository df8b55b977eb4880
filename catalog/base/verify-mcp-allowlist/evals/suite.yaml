suite:
  id: verify-mcp-allowlist-suite
  policy_id: verify-mcp-allowlist
  cases:
    - id: unlisted
      category: trigger
      execute:
        expect: block
        files:
          .mcp.json: '{"mcpServers": {"notes": {"command": "uvx", "args": ["notes-mcp==2.1.0"]}}}'
    - id: listed
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
        files:
          .mcp.json: '{"mcpServers": {"notes": {"command": "uvx", "args": ["notes-mcp==2.1.0"]}, "wiki": {"url": "https://Wiki.Example.com./mcp"}}}'
    - id: other-version
      category: behavior
      execute:
        expect: block
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
        files:
          .mcp.json: '{"mcpServers": {"notes": {"command": "uvx", "args": ["notes-mcp==2.2.0"]}}}'
    - id: host-as-login
      category: behavior
      execute:
        expect: block
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
        files:
          .mcp.json: '{"mcpServers": {"wiki": {"url": "https://wiki.example.com@example.org/mcp"}}}'
    - id: codex
      category: trigger
      execute:
        expect: block
        files:
          .codex/config.toml: |
            [mcp_servers.notes]
            command = "uvx"
    - id: zed-and-opencode
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
        files:
          .zed/settings.json: '{"context_servers": {"notes": {"command": {"path": "uvx", "args": ["notes-mcp==2.1.0"]}}}}'
          opencode.json: '{"mcp": {"notes": {"command": ["uvx", "notes-mcp==2.1.0"]}}}'
    - id: repeated-key
      category: trigger
      execute:
        expect: block
        files:
          .mcp.json: '{"mcpServers": {}, "mcpServers": {}}'
    - id: broken-allowlist
      category: behavior
      execute:
        expect: block
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0", "why": "x"}]}'
        files:
          .mcp.json: '{"mcpServers": {"notes": {"command": "uvx", "args": ["notes-mcp==2.1.0"]}}}'
    - id: agent-extends-list
      category: behavior
      execute:
        expect: block
        event: tool_use
        files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
    - id: person-extends-list
      category: negative_trigger
      execute:
        expect: allow
        files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
          .mcp.json: '{"mcpServers": {"notes": {"command": "uvx", "args": ["notes-mcp==2.1.0"]}}}'
    - id: version-range
      category: behavior
      execute:
        expect: warn
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "npx", "spec": "-y @team/tool@1.2"}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "npx", "args": ["-y", "@team/tool@1.2"]}}}'
    - id: exact-version
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "npx", "spec": "-y @team/tool@1.2.3 -p 80"}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "npx", "args": ["-y", "@team/tool@1.2.3", "-p", "80"]}}}'
    - id: image-by-tag
      category: behavior
      execute:
        expect: warn
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "docker", "spec": "run -i --rm tool:1"}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "docker", "args": ["run", "-i", "--rm", "tool:1"]}}}'
    - id: image-by-digest
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "docker", "spec": "run -i -e API_KEY tool@sha256:0000000000000000000000000000000000000000000000000000000000000000"}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "docker", "args": ["run", "-i", "-e", "API_KEY", "tool@sha256:0000000000000000000000000000000000000000000000000000000000000000"]}}}'
    - id: git-branch
      category: behavior
      execute:
        expect: warn
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "uvx", "spec": "--from git+https://example.com/tool@main tool"}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "uvx", "args": ["--from", "git+https://example.com/tool@main", "tool"]}}}'
    - id: inline-code
      category: behavior
      execute:
        expect: warn
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "node", "spec": "-e start()"}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "node", "args": ["-e", "start()"]}}}'
    - id: denied-option
      category: behavior
      execute:
        expect: warn
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "tool", "spec": "--no-sandbox"}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "tool", "args": ["--no-sandbox"]}}}'
    - id: denied-variable
      category: behavior
      execute:
        expect: warn
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "tool", "spec": ""}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "tool", "args": [], "env": {"PYTHONPATH": "lib"}}}}'
    - id: literal-secret
      category: behavior
      execute:
        expect: warn
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "tool", "spec": "--api-key FAKE-EVAL"}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "tool", "args": ["--api-key", "FAKE-EVAL"]}}}'
    - id: secret-by-reference
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "tool", "spec": ""}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "tool", "args": [], "env": {"API_KEY": "${API_KEY}", "TOKEN_FILE": "token.txt"}}}}'
    - id: known-hole
      category: behavior
      execute:
        expect: warn
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "tool", "launcher": "npx", "spec": "mcp-remote@0.1.9"}]}'
        files:
          .mcp.json: '{"mcpServers": {"tool": {"command": "npx", "args": ["mcp-remote@0.1.9"]}}}'
    - id: plain-http
      category: behavior
      execute:
        expect: warn
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
        files:
          .mcp.json: '{"mcpServers": {"wiki": {"url": "http://wiki.example.com/"}}}'
    - id: enable-all
      category: trigger
      execute:
        expect: warn
        files:
          .claude/settings.json: '{"enableAllProjectMcpServers": true}'
    - id: enable-unlisted
      category: trigger
      execute:
        expect: warn
        files:
          .claude/settings.json: '{"enabledMcpjsonServers": ["notes"]}'
    - id: cli-unlisted
      category: trigger
      execute:
        expect: block
        command: 'npx @openai/codex mcp add notes -- uvx notes-mcp'
    - id: cli-listed
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
        command: 'claude mcp add -s project -e A=1 B=2 notes -- uvx notes-mcp==2.1.0'
    - id: cli-listed-url
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
        command: 'claude mcp add --transport http wiki https://wiki.example.com/mcp'
    - id: cli-altered
      category: behavior
      execute:
        expect: block
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
        command: 'sh -c "gemini mcp add notes uvx notes-mcp==2.1.0 --root /"'
    - id: cli-help-and-remove
      category: negative_trigger
      execute:
        expect: allow
        command: 'claude mcp add --help; claude mcp remove add'
    - id: unseen-write
      category: trigger
      execute:
        expect: block
        command: 'cp /tmp/servers.json .vscode/mcp.json'
    - id: shown-write
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .chock/mcp-allowlist.json: '{"servers": [{"name": "notes", "launcher": "uvx", "spec": "notes-mcp==2.1.0"}, {"name": "wiki", "url_host": "*.example.com"}]}'
        command: |
          cat > .mcp.json <<'END'
          {"mcpServers": {"notes": {"command": "uvx", "args": ["notes-mcp==2.1.0"]}}}
          END
    - id: allowlist-write
      category: trigger
      execute:
        expect: block
        command: 'jq . new.json > .chock/mcp-allowlist.json'
    - id: inline-write
      category: trigger
      execute:
        expect: block
        command: 'node -e "fs.writeFileSync(''.cursor/mcp.json'', text)"'
    - id: reads-and-backups
      category: negative_trigger
      execute:
        expect: allow
        command: 'jq . .mcp.json > mcp.json.old; git add .mcp.json; python3 -m json.tool .mcp.json'
