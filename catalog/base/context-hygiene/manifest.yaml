id: context-hygiene
name: Context Hygiene
version: 1.0.0
description: >
  Tells an agent to keep its context small by holding paths and decisions rather than content. Applies to long sessions
  and wide searches. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
rule:
  text: |
    Once a matter is settled, keep the path, not the content. Hand noisy searches to a subagent.
    Drop observations over three turns old. When context grows, summarise it and keep decisions and results.
