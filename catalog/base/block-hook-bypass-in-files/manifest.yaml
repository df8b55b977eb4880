id: block-hook-bypass-in-files
name: Block Files That Skip Git Hooks
version: 1.0.0
description: >
  Refuses a new line in a script, make file, hook or package.json that skips git hooks, points git at other hooks,
  switches a hook manager off or uninstalls it. Reading or testing those settings passes, and CI files are not judged.
  Misses: the short -n flag, and commands split over lines.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: patterns
    on: [commit, tool_use]
    action: block
    files: ["**/.husky/*", "**/.githooks/*", "**/.hooks/*", "**/git-hooks/*", "**/.lefthook/*", "**/.lefthook-local/*",
      lefthook.*, lefthook-local.*, .lefthook.*, .lefthook-local.*, package.json, "[Mm]akefile", "[Mm]akefile.*", GNUmakefile,
      "[Jj]ustfile", .justfile, .envrc, "*.mk", "*.just", "*.sh", "*.bash", "*.zsh", "!*.md"]
    message: |
      Scripts must let git hooks run.
      If a hook refuses, fix what it reports or ask a person.
    params:
      allowlist_pragma: 'pragma:\s*allowlist\s+hook-bypass'
      unless: '^\s*(?:@?#|//)'
      rules:
        - id: no-verify
          pattern: |-
            (?:\bgit(?:\.exe)?|\$[({]?GIT[)}]?)["']?(?:\s+(?:\$\S+|-\S+(?:\s+(?:"[^"]*"|'[^']*'|[^\s"';&|])+)?))*\s+(?:commit|push|merge|am|rebase|pull|cherry-pick|revert)(?:\s(?:[^;&|"'#\\]|\S#|>&|\\[^"]|\\"(?:[^"\\]|\\[^"])*\\"|"(?:[^"\\]|\\.)*"|'[^']*')*)?\s--no-veri(?:fy?)?(?:$|[^\w-])
        - id: hooks-path
          pattern:
            - |-
              \bconfig\s+(?:(?:set|(?:-f|--file|--type)\s+\S+|--(?!get|unset)\S+)\s+)*\\?["']?(?i:core\.hookspath)\\?["']?\s+(?!\d?>|--(?:get|unset))[^\s;&|)}<#`]
            - |-
              (?:\s-c\s*|--config-env[=\s]+)\\?["']?(?i:core\.hookspath)\\?["']?=
            - |-
              \bGIT_CONFIG_KEY_\w+["']?\s*[:?=]+\s*\\?["']?(?i:core\.hookspath)
            - |-
              \bGIT_CONFIG_PARAMETERS["']?\s*[:?=].*(?i:core\.hookspath)
          message: Leave core.hooksPath to the person who sets the repository up.
        - id: manager-switch
          pattern:
            - |-
              (?<![\w$])(?:HUSKY|LEFTHOOK)(?:=|\s+=\s*|\s*[:?+]=\s*)\\?["']?(?i:0|false|off|no)(?:$|[^\w.-])
            - |-
              (?<![\w$])(?:HUSKY|LEFTHOOK)["']?:\s+["']?(?i:0|false|off|no)["']?\s*(?:$|[,}#])
            - |-
              (?<![\w$])(?:HUSKY_SKIP_HOOKS|LEFTHOOK_EXCLUDE|LEFTHOOK_CONFIG|PRE_COMMIT_ALLOW_NO_CONFIG)(?:(?:=|\s+=\s*|\s*[:?+]=\s*)\\?["']?|["']?:\s+["']?)[^\s"'=;\\]
            - |-
              (?<![\w$])SKIP(?:=|\s+=\s*|\s*[:?+]=\s*)\\?["']?(?!(?i:true|false|yes|no|on|off|y|n)(?![\w-]))[A-Za-z]
        - id: manager-uninstall
          pattern: '\b(?:pre[-_]commit|lefthook|husky)(?:@\S+)?\s+uninstall\b'
