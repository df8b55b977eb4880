id: block-no-verify
name: Block Skipping Git Hooks
version: 1.0.0
description: >
  Refuses an agent's command that skips or removes git hooks, or that answers a gate in a person's place, and asks before
  plumbing that writes commits without hooks. Misses: shell aliases and functions, script files, and variables set
  outside the line.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Never skip, redirect or uninstall git hooks. When one refuses, fix the cause or ask a person.
hook:
  gate:
    kind: command
    on: [command]
    action: block
    message: Let the hooks run, as in `git commit -m "message"`. If one refuses, fix what it reports or ask a person.
    params:
      rules:
        - id: no-verify
          program: git
          any:
            - subcommand: &runs-hooks [commit, push, merge, am, rebase, pull, cherry-pick, revert]
              flags: "--no-veri[fy]"
            - {subcommand: [commit, am], flags: -n}
        - id: hooks-path
          any:
            - {program: git, flags: ["-c=core.hookspath=*", "-c=core.hookspath", "--config-env=core.hookspath=*"]}
            - {program: git, subcommand: ["config core.hookspath *", "config set core.hookspath *"], unless: {flags: [--get, --get-all, --unset, --unset-all]}}
            - sets: ["GIT_CONFIG_KEY_*=core.hookspath", "GIT_CONFIG_PARAMETERS=*core.hookspath*"]
          message: Leave core.hooksPath as it is; reading it with `git config --get core.hooksPath` is fine.
        - id: manager-switch
          any:
            - {program: git, subcommand: *runs-hooks, env: &switches [HUSKY, LEFTHOOK], unless: {env: &on [HUSKY=1, HUSKY=true, LEFTHOOK=1, LEFTHOOK=true]}}
            - {exports: *switches, unless: {exports: *on}}
            - program: git
              subcommand: *runs-hooks
              env: &skips ["SKIP=?*", "HUSKY_SKIP_HOOKS=?*", "LEFTHOOK_EXCLUDE=?*", "LEFTHOOK_CONFIG=?*", "PRE_COMMIT_ALLOW_NO_CONFIG=?*"]
            - exports: *skips
        - id: manager-uninstall
          any:
            - {program: [pre-commit, prek, lefthook, husky], subcommand: uninstall}
            - {program: [yarn, pnpm, bun], subcommand: [lefthook uninstall, husky uninstall, run lefthook uninstall, run husky uninstall]}
        - id: answers-for-a-person
          any:
            - sets: [CHOCK_ALLOW, CHOCK_ALLOW_LARGE_DIFF, CHOCK_DIFF_LIMIT, CHOCK_ROLLOUT, CHOCK_GATE_LOG, CHOCK_LOG_LEVEL]
            # Every variable that marks an agent, those of `agent_commit_env` too.
            - sets: ["@agent-markers"]
            - unsets: ["@agent-markers"]
            - {program: git, subcommand: *runs-hooks, env_wiped: true}
          message: Only a person may answer a gate or change the variables that say who is acting. Ask them to run it.
        - id: hookless-plumbing
          program: git
          any:
            - subcommand: [commit-tree, fast-import, send-pack]
            - {subcommand: update-ref, unless: {flags: -d}}
          action: ask
          message: This writes history without running any hook. Prefer `git commit` and `git push`.
        - id: hook-config
          program: git
          any:
            - {subcommand: config core.hookspath, flags: [--unset, --unset-all]}
            - {subcommand: config core, flags: [--remove-section, --rename-section]}
            - subcommand: [config unset core.hookspath, config remove-section core, config rename-section core]
            - subcommand: ["config include.path *", "config includeif.* *", "config help.autocorrect *",
                "config set include.path", "config set includeif.*", "config set help.autocorrect"]
            - flags: ["-c=include.path=*", "-c=includeif.*", "-c=help.autocorrect=*", "--config-env=include*"]
            - subcommand: *runs-hooks
              any: [{env: [GIT_DIR, GIT_COMMON_DIR, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, HOME, XDG_CONFIG_HOME]}, {flags: --git-dir}]
              unless: {env: [GIT_DIR=.git, GIT_DIR=./.git]}
          unless: {flags: [--git-dir=.git, --git-dir=./.git]}
          action: ask
          message: This can change which hooks git finds. Use the repository's own settings, as in `git commit -m "message"`.
