id: limit-diff-size
name: Limit Diff Size
version: 1.0.0
description: >
  Asks before a commit that adds and removes more than 500 lines in all, since a large change gets a shallow review.
  Binaries, lockfiles, snapshots, and vendored or built files are not counted. A person can set CHOCK_DIFF_LIMIT for
  another limit, or CHOCK_ALLOW_LARGE_DIFF=1 for one commit. Misses: a large pull request made of small commits, and
  very long lines.
artifact: hook
enforcement: verify
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit]
    action: ask
    files: ["!./.chock/*", "!**/vendor/*", "!**/node_modules/*", "!**/dist/*", "!**/build/*", "!*.lock", "!*.min.js", "!*.min.css",
      "!*.snap", "!package-lock.json", "!pnpm-lock.yaml", "!go.sum"]
    message: Keep each commit within {limit} changed lines.
    params:
      check: limit-diff-size
      limit: 500
      rules:
        - id: large-diff
          action: ask
          message: Split the change into commits that each do one thing; `git add -p` stages part of a file.
