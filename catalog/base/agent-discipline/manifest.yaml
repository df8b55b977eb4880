id: agent-discipline
name: Agent Discipline
version: 1.0.0
description: >
  Tells an agent to read before it edits, to prove its work before calling it done, and to leave tests honest. Applies
  to every code change. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
rule:
  text: |
    Read a file before you edit it. Say "done" only after you have run the change and tests and lint pass.
    Never skip or weaken a test to make it pass. Delete dead code that you find.
