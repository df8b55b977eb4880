id: block-unpinned-agent-components
name: Block Unpinned Agent Components
version: 1.0.0
description: >
  Refuses a new line that fetches a package, tool or image by a name that can move: a floating tag such as latest, a
  pre-release switch, an untagged image path, a crate with no version, or a git source with no commit id. In tests, and
  in documents other than an agent's instructions, it only warns. Misses: launchers given no version at all, untagged
  `image:` values and container runs, and commands split over lines.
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
      Pin packages, tools and images to an exact version.
      A floating tag runs whatever was published last; write name@1.2.3 instead.
    params:
      allowlist_pragma: 'pragma:\s*allowlist\s+unpinned(?:$|[^\w-])'
      only_warns_in: ["*.md", "*.mdx", "*.rst", "*.adoc", "*_test.go", "test_*.py", "*_test.py", "*.test.*", "*.spec.*", "*_spec.rb",
        "*Test.java", "*Tests.java", "**/tests/*.rs", "**/testdata/*", "**/fixtures/*", "*.snap",
        # An agent runs what its instructions tell it to.
        "!AGENTS*.md", "!CLAUDE*.md", "!GEMINI.md", "!SKILL.md", "!*instructions.md", "!*.prompt.md", "!*.agent.md", "!**/skills/*",
        "!**/.agents/*", "!**/.claude/*", "!**/.cursor/*", "!**/.codex/*", "!**/.gemini/*", "!**/.windsurf/*", "!**/.clinerules/*", "!**/.kiro/*"]
      # Comments, and a program's advice to its user.
      unless:
        - '^\s*(?:#\s|//[/!]?\s|/?\*\*\s|(?:console\.(?:log|warn|error|info)|fmt\.F?[pP]rint\w*|e?println!)\()'
        - |-
          ^\s*(?:print(?:ln|f)?|(?:click|typer)\.s?echo|console\.print|System\.(?:out|err)\.print\w*|Console\.WriteLine|(?:log|logger|logging)\.(?:[iI]nfo|[wW]arn(?:ing)?|[eE]rror|Print\w*))\(\s*[f$]?(?:"[^"]*"|'[^']*')\s*\);?\s*$
        - |-
          ^\s*@?(?:echo|puts|Write-Host)\s+(?:"(?:[^"$`#]|\$\w)*"|'[^']*')\s*(?:>&2\s*)?$
      rules:
        - id: floating-package
          pattern:
            - '\b(?:npx|pnpx|uvx|bunx|dlx|pipx\s+run|uv\s+tool|(?:npm|pnpm|yarn|bun)\s+(?:-\S+\s+(?:\S+\s+)?|global\s+|workspace\s+\S+\s+)*(?:i|install|add|exec|x))\b[^;&|#]*\w@(?:latest|next|canary|beta|rc|nightly|alpha|experimental)(?:$|[^\w./@-]|\.(?:$|\W))'
            - |-
              ["'](?:npm:)?(?:@[\w.-]+/)?[\w.-]+@(?:latest|next|canary|beta|rc|nightly|alpha|experimental)\\?["']
            - '\bgo\s+(?:install|run)\s[^;&|#]*@latest(?:$|[^\w./@-]|\.(?:$|\W))'
            - '\bpip[\d.]*\s+(?:-\S+\s+)*install\b[^;&|#]*\s--pre(?:$|[^\w./@-]|\.(?:$|\W))'
          subject: '[\w@/.-]+@[a-z]+\b'
        - id: floating-image
          pattern:
            - '(?i)^\s*from\s+(?:--\S+\s+)*\S+:latest(?:\s|$)'
            - '(?i)^\s*from\s+(?:--\S+\s+)*\w[\w.-]*(?::\d+)?(?:/[\w.-]+)+(?:\s+as\s+\S+)?\s*(?:#|$)'
            - |-
              \b(?:docker|podman|nerdctl)\s+(?:-\S+\s+|container\s+|image\s+)*(?:run|pull|create)\s(?:[^;&|#]*\s)?["']?([\w$][\w./:${}-]*):(?:latest|edge|nightly|canary)(?:$|[^\w./@-]|\.(?:$|\W))
            - |-
              ["'](?:run|pull|create)["']\s*,(?:[^\]]*,)?\s*["']([\w$][\w./:${}-]*):(?:latest|edge|nightly|canary)["']
            - |-
              docker://(?:[\w.-]+:\d+/)?\w[\w./-]*(?:$|[\s"'`,)}\]]|:(?:latest|edge|nightly|canary|next|main|master)(?:$|[^\w./@-]|\.(?:$|\W)))
          # An image that the same file builds is fetched from nowhere.
          unless_defined: |-
            \b(?:docker|podman|nerdctl)\s+(?:buildx\s+|image\s+)?build\s(?:[^;&|#]*?\s)??(?:-t|--tag)[\s=]+["']?([\w$][\w./${}-]*)(?::latest)?(?:$|[\s"'])
          message: &image Name the image by an exact version or by digest, as in name:1.2.3 or name@sha256:<digest>.
        - id: floating-image
          pattern:
            - |-
              \bimage["']?\s*:\s*["']?(?:[^\s"']|\{\{[^}]*\}\})+:latest(?:$|[^\w./@-]|\.(?:$|\W))
          # A Compose service that builds its image only gives it this name.
          unless_in_scope: '^\s{3,}build\s*:'
          message: *image
        - id: unpinned-crate
          pattern: |-
            \bcargo\s+(?:\+\S+\s+)?install(?![^;&|#]{0,300}?\s--(?:locked|vers|path|list|rev))(?:[^;&|#]{0,300}?\s--git\b|(?:\s+(?:(?:-[FjZ]|--(?:features|root|bin|example|target|target-dir|registry|index|profile|jobs|config|color))\s+(?:"[^"]*"|'[^']*'|\S+)|-[\w=,./-]+|[\w-]+@[\w.=^~+-]+))*+\s+["']?[A-Za-z][\w-]*(?:@latest)?(?![\w@-]))
          message: Give the crate's version, as in name@1.2.3, or add --locked; for a git source add --rev with a commit id.
        - id: unpinned-git-source
          pattern:
            - |-
              \b(?:pip[\d.]*|pipx|uvx?)\b[^;&|#]*\bgit\+(?:https?|ssh|git)://(?![^\s"'#]{0,300}?@[0-9a-f]{40}(?:$|[^\w./@-]|\.(?:$|\W)))
            - |-
              ^\s*(?:(?:-e|--editable)[\s=]*)?\bgit\+(?:https?|ssh|git)://(?![^\s"'#]{0,300}?@[0-9a-f]{40}(?:$|[^\w./@-]|\.(?:$|\W)))
            - |-
              (?:^\s*|["'])[\w.-]+(?:\[[^\]]*\])?\s*@\s*\bgit\+(?:https?|ssh|git)://(?![^\s"'#]{0,300}?@[0-9a-f]{40}(?:$|[^\w./@-]|\.(?:$|\W)))
            - |-
              ["']--(?:from|spec|with)["']\s*,\s*["']\bgit\+(?:https?|ssh|git)://(?![^\s"'#]{0,300}?@[0-9a-f]{40}(?:$|[^\w./@-]|\.(?:$|\W)))
            - |-
              (?:\b(?:npx|pnpx|uvx|bunx|dlx|pipx\s+run|uv\s+tool|(?:npm|pnpm|yarn|bun)\s+(?:-\S+\s+(?:\S+\s+)?|global\s+|workspace\s+\S+\s+)*(?:i|install|add|exec|x))\b[^;&|#]*|(?<!repository)["']\s*:\s*["']|[\[,]\s*")\bgithub:[\w.-]+/(?![\w.-]+#[0-9a-f]{40}(?:$|[^\w./@-]|\.(?:$|\W)))\w
          message: End the git source with the full 40-digit commit id. A branch, a tag or a short id can be moved or forged.
