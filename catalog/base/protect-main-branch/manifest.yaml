id: protect-main-branch
name: Protect Main Branch
version: 1.0.0
description: >
  Refuses a direct commit or push to a protected branch, so that every change arrives by review. The branches come from
  chock.defaults.protected_branches in the config. Misses: tags, a detached HEAD, and a repository's very first commit
  and push.
artifact: hook
enforcement: block
mandatory: true
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: forbidden_ref
    on: [commit, push]
    action: block
    message: Do not commit or push to {refs}. Run `git switch -c my-change` and open a pull request.
    params:
      refs: [main, master]
      config_key: chock.defaults.protected_branches
