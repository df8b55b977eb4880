id: git-safety
name: Git Safety
version: 1.0.0
description: >
  Tells an agent to ask before it destroys work, to let hooks run, and to commit in small steps on a branch. Applies to
  all use of git. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
rule:
  text: |
    Ask before a force push, hard reset, forced branch delete or recursive delete. Never skip hooks.
    Work on a feature branch in small commits. Ask before a diff of more than 500 lines.
