id: memory-discipline
name: Memory Discipline
version: 1.0.0
description: >
  Tells an agent what belongs in its lasting memory and how to keep it tidy. Applies when it writes or relies on a
  memory. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  mitre_atlas: [{control: AML.T0080, coverage: partial}]
rule:
  text: |
    Remember only decisions, preferences and facts the repository cannot tell you, never file contents, git history or scratch work.
    Keep one fact per entry, merge near-duplicates, retire stale ones, and recheck an entry before you rely on it.
