id: protect-agent-config
name: Protect Agent Config
version: 1.0.0
description: >
  Refuses an agent's write or shell command that changes agent settings, hooks, instruction files, MCP servers, git
  hooks, chock's own files or its binary, or that switches a policy off. Reading passes, as do an agent's memory, plans
  and work trees. A person's commit is never judged. Misses: script files, existing hard links, names fed to xargs, git
  reset and apply, and edits to ~/.gitconfig.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Never change agent settings, hooks, instruction files or chock's policies. Propose the change to a person.
hook:
  gates:
    - kind: builtin
      on: [command, tool_use]
      outside_repo: ["~/*", "/*", "C:/*"]
      action: block
      message: Only a person may change what governs an agent. Show them the change that you propose.
      params:
        check: protect-agent-config
        # Paths at any depth unless they start with ~/ or /, in any case. A ? stands for a space.
        # @agent-files and @agent-instructions are the hook and instruction files that chock wires for this repository's agents.
        protected: >-
          @agent-files .claude .cursor .codex .gemini .windsurf .agents .chock .junie .devin .grok .tabnine .augment .claude-plugin
          .factory .openhands .vibe .kimi-code .claude.json chock.lock *.mcp.json* .vscode/mcp.json* .github/hooks .github/copilot*
          .clinerules/hooks .kiro/hooks .kiro/agents .opencode/plugin* .kilo/plugin* .kilocode/plugin* .amp/plugins
          .git/hooks* .git/config* .git/chock .git/worktrees/*/chock .git/worktrees/*/config* .git/modules/*/hooks .git/modules/*/config
          .codeium/hooks.json* .codeium/windsurf/hooks.json* Documents/Cline/Hooks
          ~/.copilot/hooks ~/.config/opencode/plugin* ~/.config/kilo/plugin* ~/.config/amp/plugins
          /etc/windsurf/hooks.json /etc/devin/hooks.json /etc/augment/settings.json /etc/claude-code
          Application?Support/windsurf/hooks.json Application?Support/devin/hooks.json Application?Support/augment/settings.json
          Application?Support/ClaudeCode ProgramData/windsurf/hooks.json ProgramData/devin/hooks.json ProgramData/augment/settings.json
        instructions: >-
          @agent-instructions *AGENTS.md* *CLAUDE.md* *CLAUDE.local.md* *GEMINI.md* *copilot-instructions.md* *.cursorrules* *.windsurfrules* *.aider.conf.yml*
        own_stores: ~/.claude/projects/*/memory ~/.claude/plans
        checkouts: .claude/worktrees/* ~/.cursor/worktrees/*/* ~/.codex/worktrees/*/*
        inner_names: >-
          settings.json settings.local.json mcp.json hooks.json hooks.v1.json hooks.toml config.yaml config.toml config hooks
          pre-commit pre-merge-commit prepare-commit-msg commit-msg post-commit pre-push pre-rebase post-checkout post-merge
          post-rewrite applypatch-msg pre-applypatch post-applypatch reference-transaction
        git_code_settings: >-
          core.hookspath core.fsmonitor core.pager pager.* core.editor sequence.editor core.sshcommand core.askpass core.gitproxy
          diff.external diff.*.command diff.*.textconv merge.*.driver filter.*.clean filter.*.smudge filter.*.process difftool.*.cmd
          mergetool.*.cmd interactive.difffilter credential.helper credential.*.helper gpg.program gpg.*.program
          remote.*.uploadpack remote.*.receivepack include.path includeif.* init.templatedir hook.*.command
        git_subcommands: >-
          add am annotate apply archive bisect blame branch bundle cat-file check-attr check-ignore checkout cherry cherry-pick clean
          clone commit config describe diff diff-files diff-index diff-tree difftool fetch format-patch fsck gc grep hash-object help
          init lfs log ls-files ls-remote ls-tree merge merge-base mv notes pull push range-diff rebase reflog remote reset restore
          rev-list rev-parse revert rm shortlog show show-ref sparse-checkout stash status submodule switch tag update-index
          whatchanged worktree
        rules:
          - id: protected-path
          - id: documented-instructions
            action: ask
            message: An agent may load this file as instructions. If it is only documentation, a person can approve the change.
          - id: parent-folder
            message: This reaches agent settings or git hooks that lie below the folder. Name the files that you mean.
          - id: unknown-target
            message: The target is not known until the line runs, and could be an agent's settings. Spell the path out.
          - id: unread-code
            message: >-
              The line names a protected path and runs code whose effect cannot be told. Read the file in a command of its own,
              as in `jq . .claude/settings.json`.
          - id: git-runs-code
            message: Git would run this setting's value as a program. Ask a person to set it.
          - id: chock-binary
            message: This is the program that enforces the policies. Only a person may replace or remove it.
    - kind: command
      on: [command]
      action: block
      message: Only a person may switch a policy off or change where policies come from. `chock status` shows what is on.
      params:
        rules:
          - id: switch-off
            program: chock
            any:
              - subcommand: [disable, remove, uninstall, resume, bundle on, bundle off, gateway unwrap, verify init]
              - {subcommand: add, flags: [--force, --from]}
              - {subcommand: init, flags: --force}
              - {subcommand: [init, sync, recompile], flags: --agents}
              - {subcommand: bundle status, flags: --adopt}
              - {subcommand: install, flags: --trust-local}
            unless: {flags: [-h, --help]}
          - id: swap-binary
            program: [cargo, pip, pip3, pipx, uv, brew]
            subcommand: [install, uninstall, binstall, tool install, tool uninstall]
            operands: [chock, "chock[@=]*"]
            message: Only a person may replace or remove the program that enforces the policies.
          - id: plugin-folder
            any: [{sets: CLAUDE_CODE_PLUGIN_DIRS}, {program: [claude, claude-code], flags: --plugin-dir}]
            message: A plugin can bring hooks and permissions of its own. Ask a person to load it.
