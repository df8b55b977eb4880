id: pin-github-actions
name: Pin GitHub Actions
version: 1.0.0
description: >
  Refuses a new `uses:` in a workflow or action unless it is local, pinned to a full commit id, or an image pinned by
  digest, since whoever owns a tag or branch can move it. A value that one line cannot settle, such as an alias or a
  block scalar, is refused too. Moving an action that was already unpinned to another tag only warns. Misses: container
  and service image tags, and a commit id that belongs to a fork.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: patterns
    on: [commit, tool_use]
    action: block
    files: [./.github/workflows/*, ./.github/actions/*, action.yml, action.yaml]
    message: |
      Pin each action to its full commit id.
      Write it on one line as owner/repo@<40 lower-case hex digits>, with the version in a comment after it.
    params:
      allowlist_pragma: 'pragma:\s*allowlist\s+unpinned-action'
      unless: '^\s*#'
      rules:
        - id: unpinned-action
          pattern:
            # In block style only a comment or the line's end closes a plain value; in a flow collection `,` and `}` do too.
            - |-
              ^[\s-]*(?:[&!]\S*\s+)*["']?uses["']?\s*:(?!\s*(?:[&!]\S*\s+)*(?:["']?[.$]/|"\w[\w./:-]*@(?:[0-9a-f]{40}|sha256:[0-9a-f]{64})"|'\w[\w./:-]*@(?:[0-9a-f]{40}|sha256:[0-9a-f]{64})'(?!')|\w[\w./:-]*@(?:[0-9a-f]{40}|sha256:[0-9a-f]{64})(?:\s+#|\s*$)))
            - |-
              [{\[,]\s*(?:[&!]\S*\s+)*["']?uses["']?\s*:(?!\s*(?:[&!]\S*\s+)*(?:["']?[.$]/|"\w[\w./:-]*@(?:[0-9a-f]{40}|sha256:[0-9a-f]{64})"|'\w[\w./:-]*@(?:[0-9a-f]{40}|sha256:[0-9a-f]{64})'(?!')|\w[\w./:-]*@(?:[0-9a-f]{40}|sha256:[0-9a-f]{64})(?:\s+#|\s*(?:[,}\]]|$))))
          subject: |-
            \buses["']?\s*:\s*["']?(?:docker://[\w./-]+|[\w./-]+@)
        - id: unpinned-image
          pattern: |-
            \bimage["']?\s*:\s*(?:[&!]\S*\s+)*["']?docker://(?![^\s@"'\\,}]+@sha256:[0-9a-f]{64}(?:$|[\s"',}]))
          message: Pin the image by digest, as in docker://name@sha256:<64 hex digits>.
        - id: disguised-key
          pattern:
            - |-
              (?:^[\s-]*|[{,]\s*)\?(?:\s*$|\s+(?:[&!]\S*\s+)*(?:["']?uses\b|[|>*#]|"\w*\\))
            - '(?:^[\s-]*|[{,]\s*)"\w*(?:\\[xuU]\w+)+"\s*:'
          message: Write keys plainly, with no escapes and no explicit-key mark, so that each action's pin can be read.
