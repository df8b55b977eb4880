id: protect-agent-config
name: Protect Agent Config
version: 1.1.0
description: >
  Refuses an agent's write or shell command that changes agent settings, hooks, MCP servers, git hooks, chock's own files,
  its binary or its part of a hook manager's file, or that switches a policy off. An edit to an instruction file asks where
  the person is shown it. Reading passes, as do an agent's memory, plans, drafts and work trees, restoring a file to HEAD's,
  and git discards that change none of these. Misses: script files, hard links, git apply, and edits to ~/.gitconfig.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Never change agent settings, hooks or chock's policies. Edit instruction files only with a person's approval.
hook:
  gates:
    - kind: builtin
      on: [command, tool_use]
      outside_repo: ["~/*", "/*", "C:/*"]
      action: block
      message: Only a person may change what governs an agent. Show them the change that you propose.
      params_version: 2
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
          .cline/hooks ~/.copilot/hooks ~/.copilot/settings.json ~/.config/opencode/plugin* ~/.config/kilo/plugin* ~/.config/amp/plugins
          /etc/windsurf/hooks.json /etc/devin/hooks.json /etc/augment/settings.json /etc/claude-code /etc/codex /etc/github-copilot
          /etc/gemini-cli /etc/cursor
          Application?Support/windsurf/hooks.json Application?Support/devin/hooks.json Application?Support/augment/settings.json
          Application?Support/ClaudeCode ProgramData/windsurf/hooks.json ProgramData/devin/hooks.json ProgramData/augment/settings.json
        instructions: >-
          @agent-instructions *AGENTS.md* *CLAUDE.md* *CLAUDE.local.md* *GEMINI.md* *copilot-instructions.md* *.cursorrules* *.windsurfrules* *.aider.conf.yml*
        instruction_folders: >-
          .claude/rules .claude/skills .claude/commands .claude/agents .claude/output-styles .cursor/rules .cursor/commands .cursor/skills
          .agents/rules .agents/skills .agents/workflows .codex/skills .codex/prompts .gemini/skills .gemini/styleguide.md .windsurf/rules
          .windsurf/workflows .augment/rules .junie/guidelines.md .devin/README.md .factory/skills .openhands/microagents .tabnine/guidelines
        own_stores: >-
          ~/.claude/projects/*/memory ~/.claude/plans ~/.claude/todos .claude/agent-memory .claude/agent-memory-local .claude/plans
          ~/.codex/memories .cursor/plans ~/.gemini/antigravity/brain
        checkouts: .claude/worktrees/* ~/.cursor/worktrees/*/* ~/.codex/worktrees/*/*
        inner_names: >-
          settings.json settings.local.json mcp.json hooks.json hooks.v1.json hooks.toml config.yaml config.toml config hooks
          pre-commit pre-merge-commit prepare-commit-msg commit-msg post-commit pre-push pre-rebase post-checkout post-merge
          post-rewrite applypatch-msg pre-applypatch post-applypatch reference-transaction
        common_names: config config.yaml config.toml hooks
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
          - id: instruction-edit
            action: ask
            message: Agents follow what this file says, so a person must approve the edit.
          - id: discarded-config
            message: >-
              This would drop an uncommitted change to a file that governs agents. Leave that file out. If the change is your own,
              restore the file by name, as in `git restore CLAUDE.md`.
          - id: hook-manager
            message: >-
              This could stop git from running chock. Edit the rest of the file with your edit tool, or append to it, and keep
              chock's part as it is.
          - id: hook-setting
            message: This setting switches hooks off or loads others. Ask a person to change it; the rest of the file is yours to edit.
          - id: switch-off
            message: Only a person may switch a policy off, switch a draft on, or change where policies come from. `chock status` shows what is on.
          - id: swap-binary
            message: Only a person may replace or remove the program that enforces the policies.
    - kind: command
      on: [command]
      action: block
      message: A plugin can bring hooks and permissions of its own. Ask a person to load it.
      params:
        rules:
          - id: plugin-folder
            any: [{sets: CLAUDE_CODE_PLUGIN_DIRS}, {program: [claude, claude-code], flags: --plugin-dir}]
